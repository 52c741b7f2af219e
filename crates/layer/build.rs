//! Link options of the layer as an ELF library.

fn main() {
    if std::env::var_os("CARGO_CFG_UNIX").is_none() {
        return;
    }
    // Its threads and the drivers' callbacks outlive a loader's `dlclose`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // Every layer exports the same names, and another one may be in the global scope.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic-functions");
}
