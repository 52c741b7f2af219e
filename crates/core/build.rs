//! Turns the Khronos registry into a table from each GL enum to its name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

/// Below this, values are reused for unrelated things (`GL_ONE`, `GL_LINES`, `GL_TRUE`).
const FIRST_UNIQUE_VALUE: u32 = 0x100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let registry = roxmltree::Document::parse(std::str::from_utf8(khronos_api::GL_XML)?)?;
    let root = registry.root_element();
    let vendors: Vec<&str> = (root.descendants().filter(|node| node.has_tag_name("extension")))
        .filter_map(|extension| extension.attribute("name")?.split('_').nth(1))
        .collect();
    // A core name first, then the multi-vendor ones; among equals, the first in the registry.
    let rank = |name: &str| match name.rsplit('_').next().unwrap_or_default() {
        "KHR" | "ARB" | "OES" => 1,
        "EXT" => 2,
        suffix if vendors.contains(&suffix) => 3,
        _ => 0,
    };

    let mut names = BTreeMap::from([(0, "GL_NONE")]);
    let groups = root.children().filter(|node| {
        node.has_tag_name("enums")
            && node.attribute("namespace") == Some("GL")
            && node.attribute("start").is_some()
    });
    for entry in groups.flat_map(|group| group.children()) {
        let hex = entry.attribute("value").and_then(|value| value.strip_prefix("0x"));
        let value = hex.and_then(|hex| u32::from_str_radix(hex, 16).ok());
        if let (Some(name), Some(value @ FIRST_UNIQUE_VALUE..)) = (entry.attribute("name"), value) {
            let best = names.entry(value).or_insert(name);
            if rank(name) < rank(best) {
                *best = name;
            }
        }
    }

    // Offsets into one string, since thousands of pointers would each need a relocation at load.
    let (mut text, mut index) = (String::new(), String::new());
    for (value, name) in &names {
        write!(index, "({value},{}),", text.len())?;
        write!(text, "{name}\0")?;
    }
    let table =
        format!("static TEXT: &str = {text:?};\nstatic INDEX: &[(u32, u32)] = &[{index}];\n");
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("gl_names.rs"), table)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
