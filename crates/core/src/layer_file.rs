//! Finding the sharing layer's file, and naming it to the OpenCL loader.

use std::env::{self, consts};
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use crate::{Error, Result, settings};

/// The loader reads it once, at the first OpenCL call.
pub const VARIABLE: &str = "OPENCL_LAYERS";

/// The layer's absolute path, which stays right when the program changes its folder. It is `named`,
/// or `CLGL_LAYER`, or installed with `own_file`, a program or library of ours, or in the system.
pub fn find(named: Option<&Path>, own_file: &Path) -> Result<PathBuf> {
    let file = format!("{}clgl_sharing{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let folders = match named.map(Path::to_owned).or(settings::text("CLGL_LAYER").map(Into::into)) {
        Some(folder) if folder.is_dir() => vec![folder],
        Some(named) => {
            let missing = |cause| format!("no sharing layer at {}: {cause}", named.display());
            let found = named.metadata().and_then(|_| absolute(&named));
            return found.map_err(|cause| Error::unavailable(missing(cause)));
        }
        None => installed_with(own_file).into_iter().chain(system_folders()).collect(),
    };
    let found = folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file());
    found.and_then(|path| absolute(path).ok()).ok_or_else(|| {
        let searched: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
        Error::unavailable(format!(
            "the sharing layer {file} is not in {}. `cargo install` does not install it: run \
             `cargo build --release -p clgl-sharing` in a clone of clgl-helpers, then copy \
             target/release/{file} there, or name it with --layer or CLGL_LAYER",
            searched.join(", ")
        ))
    })
}

/// The folder of `own_file`, then that of the libraries. Where those are not in `../lib`, CMake puts
/// the command into `clgl-helpers` among them, and a link to it into `bin`.
fn installed_with(own_file: &Path) -> Vec<PathBuf> {
    let Some(own) = own_file.parent() else { return Vec::new() };
    let libraries = own.parent().map(|above| match own.ends_with("clgl-helpers") {
        true => above.to_owned(),
        false => above.join("lib"),
    });
    [own.to_owned()].into_iter().chain(libraries.filter(|folder| folder != own)).collect()
}

/// `LD_LIBRARY_PATH`, then where distributions put libraries. The folder for this processor comes
/// before `/usr/lib`, which may be for 32 bits.
fn system_folders() -> Vec<PathBuf> {
    let multiarch = match consts::ARCH {
        "arm" => "/usr/lib/arm-linux-gnueabihf".to_owned(),
        "x86" => "/usr/lib/i386-linux-gnu".to_owned(),
        processor => format!("/usr/lib/{processor}-linux-gnu"),
    };
    let lib64 = (usize::BITS == 64).then_some("/usr/lib64");
    let standard = ["/usr/local/lib", &multiarch].into_iter().chain(lib64).chain(["/usr/lib"]);
    let library_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = env::split_paths(&library_path).chain(standard.map(PathBuf::from));
    folders.filter(|folder| folder.is_absolute()).collect()
}

/// The value of [`VARIABLE`] with `layer` added to the user's own layers, in place of another copy.
pub fn with_users_layers(layer: &Path) -> Result<OsString> {
    let theirs = env::var_os(VARIABLE).unwrap_or_default();
    let is_other = |path: &PathBuf| path != Path::new("") && path.file_name() != layer.file_name();
    // The first is nearest the driver, so the user's tracers see the program's own sharing calls.
    let layers = [layer.to_owned()].into_iter().chain(env::split_paths(&theirs).filter(is_other));
    env::join_paths(layers).map_err(|cause| {
        Error::invalid(format!("{VARIABLE} cannot hold {}: {cause}", layer.display()))
    })
}
