//! Build script of each shared library: its soname, which is the file name that `cmake/systems` gives
//! it. In the core it would leak into all of them. And for `cxx_twin`, the C++ code of `size_t`.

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
    let version = match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => return,
        "android" => {
            // Such a library loads with pages of 4 KiB too. It is the NDK's default only from r28.
            println!("cargo::rustc-cdylib-link-arg=-Wl,-z,max-page-size=16384");
            ""
        }
        _ => ".0",
    };
    let library = variable("CARGO_PKG_NAME").replace('-', "_");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,lib{library}.so{version}");
}
