//! Keeps the layer loaded for good: its threads and the drivers' callbacks outlive a loader's `dlclose`.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
