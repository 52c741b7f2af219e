//! Build script of each shared library: its soname, which is the name of cargo's file, or of the one
//! that CMake makes of it. In the core it would leak into all of them. And for `cxx_twin`, the C++
//! code of `size_t`.

fn main() {
    let variable = |name: &str| std::env::var(name).expect("cargo sets it");
    let size_t = match (
        variable("CARGO_CFG_TARGET_POINTER_WIDTH").as_str(),
        variable("CARGO_CFG_TARGET_OS").as_str(),
    ) {
        ("32", _) => "j",
        (_, "windows") => "y",
        _ => "m",
    };
    println!("cargo::rustc-env=CLGL_SIZE_T={size_t}");
    println!("cargo::rerun-if-env-changed=CLGL_SONAME_SUFFIX");
    match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => return,
        // Such a library loads with pages of 4 KiB too. It is the NDK's default only from r28.
        "android" => println!("cargo::rustc-cdylib-link-arg=-Wl,-z,max-page-size=16384"),
        _ => {}
    }
    let library = variable("CARGO_PKG_NAME").replace('-', "_");
    let suffix = std::env::var("CLGL_SONAME_SUFFIX").unwrap_or_default();
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,lib{library}.so{suffix}");
}
