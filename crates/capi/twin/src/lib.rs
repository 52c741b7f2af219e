//! Existing suites call the helpers with C++ linkage, so each needs its mangled name as well.
//! Only a second function survives into a `cdylib`: aliases and linker definitions do not.

use proc_macro::{Delimiter, TokenStream, TokenTree};

/// Adds a twin of an `extern "C"` function, exported under its Itanium C++ ABI name.
#[proc_macro_attribute]
pub fn cxx_twin(_arguments: TokenStream, mut function: TokenStream) -> TokenStream {
    let mut tokens =
        function.clone().into_iter().skip_while(|token| token.to_string() != "fn").skip(1);
    let (Some(name), Some(TokenTree::Group(parameters))) = (tokens.next(), tokens.next()) else {
        panic!("cxx_twin goes on a function without generics");
    };
    let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let result: TokenStream = tokens.take_while(|token| !is_body(token)).collect();

    let list: String = parameters.stream().to_string().split_whitespace().collect();
    let (names, types): (Vec<&str>, Vec<&str>) =
        list.split(',').filter_map(|parameter| parameter.split_once(':')).unzip();
    let (name, arguments) = (name.to_string(), names.join(","));
    let size_t =
        std::env::var("CLGL_SIZE_T").expect("the crate's build script is the top-level build.rs");
    let mangled = mangle(&name, &types, &size_t);
    let twin = format!(
        r#"const _: () = {{
            #[unsafe(export_name = "{mangled}")]
            #[allow(unused_unsafe, clippy::undocumented_unsafe_blocks)]
            unsafe extern "C" fn twin{parameters} {result} {{ unsafe {{ {name}({arguments}) }} }}
        }};"#
    );
    function.extend(twin.parse::<TokenStream>().expect("the twin is valid Rust"));
    function
}

fn mangle(name: &str, types: &[&str], size_t: &str) -> String {
    let mut mangled = format!("_Z{}{name}", name.len());
    let mut seen = Vec::new();
    for ty in types {
        mangled += &encode(&codes(ty, size_t), &mut seen);
    }
    if types.is_empty() { mangled + "v" } else { mangled }
}

/// The codes of a type (written without spaces), outermost first.
fn codes<'a>(ty: &str, size_t: &'a str) -> Vec<&'a str> {
    if let Some(pointee) = ty.strip_prefix("*mut") {
        return [vec!["P"], codes(pointee, size_t)].concat();
    }
    if let Some(pointee) = ty.strip_prefix("*const") {
        return [vec!["P", "K"], codes(pointee, size_t)].concat();
    }
    match ty {
        "bool" => vec!["b"],
        "c_char" => vec!["c"],
        "c_uchar" => vec!["h"],
        "c_void" => vec!["v"],
        "c_int" | "GLint" | "GLsizei" => vec!["i"],
        "u32" | "GLenum" | "GLuint" => vec!["j"],
        "usize" => vec![size_t],
        "ExplicitType" => vec!["13ExplicitTypes"],
        "MTdata" => vec!["P", "7_MTdata"],
        "cl_platform_id" => vec!["P", "15_cl_platform_id"],
        _ => panic!("cxx_twin does not know the C++ name of `{ty}`"),
    }
}

/// A type that has come before, unless it is built in, is written as a reference back to it.
fn encode(codes: &[&str], seen: &mut Vec<String>) -> String {
    let whole = codes.concat();
    match seen.iter().position(|earlier| *earlier == whole) {
        _ if whole.len() <= 1 => whole,
        Some(0) => "S_".to_owned(),
        Some(index) => format!("S{}_", base_36(index - 1)),
        None => {
            let encoded = codes[0].to_owned() + &encode(&codes[1..], seen);
            seen.push(whole);
            encoded
        }
    }
}

fn base_36(number: usize) -> String {
    let last = char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]);
    if number < 36 { last.into() } else { format!("{}{last}", base_36(number / 36)) }
}

/// The expected names are GCC 12's, for x86-64 Linux, x86-64 MinGW and i686 Linux.
#[cfg(test)]
mod tests {
    use super::mangle;

    #[test]
    fn size_t_is_the_targets_own_type() {
        let types = ["usize", "*mutusize", "*mutGLuint", "*mutusize"];
        assert_eq!(
            ["m", "y", "j"].map(|size_t| mangle("sizes", &types, size_t)),
            ["_Z5sizesmPmPjS_", "_Z5sizesyPyPjS_", "_Z5sizesjPjS_S_"]
        );
    }

    #[test]
    fn substitutions_are_numbered_in_base_36() {
        let pointers = [40, 11, 12, 37, 38].map(|depth| "*mut".repeat(depth) + "c_int");
        assert_eq!(
            mangle("many", &pointers.each_ref().map(String::as_str), "m"),
            format!("_Z4many{}iS9_SA_SZ_S10_", "P".repeat(40))
        );
    }
}
