//! Turns the Khronos registry into the names of GL's enums, and the window systems' constants.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

/// Below this, values are reused for unrelated things (`GL_ONE`, `GL_LINES`, `GL_TRUE`).
const FIRST_UNIQUE_VALUE: u32 = 0x100;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let folder = std::env::var("OUT_DIR")?;
    std::fs::write(Path::new(&folder).join("gl_names.rs"), gl_names()?)?;
    std::fs::write(Path::new(&folder).join("window_constants.rs"), window_constants()?)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

/// Every constant of EGL, GLX and WGL that is a plain `int`.
fn window_constants() -> Result<String> {
    let mut constants = BTreeMap::new();
    for xml in [khronos_api::EGL_XML, khronos_api::GLX_XML, khronos_api::WGL_XML] {
        let registry = roxmltree::Document::parse(std::str::from_utf8(xml)?)?;
        for entry in registry.descendants().filter(|node| node.has_tag_name("enum")) {
            let value = entry.attribute("value").and_then(|text| match text.strip_prefix("0x") {
                Some(hex) => i32::from_str_radix(hex, 16).ok(),
                None => text.parse().ok(),
            });
            constants.extend(entry.attribute("name").map(str::to_owned).zip(value));
        }
    }
    Ok(constants
        .iter()
        .map(|(name, value)| format!("pub const {name}: i32 = {value};\n"))
        .collect())
}

/// A table from each GL enum to its name.
fn gl_names() -> Result<String> {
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
    Ok(format!("static TEXT: &str = {text:?};\nstatic INDEX: &[(u32, u32)] = &[{index}];\n"))
}
