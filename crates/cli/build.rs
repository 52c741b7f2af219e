//! On Android, lets the command load where pages have 16 KiB. It is the NDK's default only from r28.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "android") {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,max-page-size=16384");
    }
}
