//! Showing each GL and OpenCL call to an observer.

use std::fmt::{self, Display};
use std::sync::OnceLock;

/// A GL or OpenCL call that is about to be made, or has returned.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The function, such as `glTexImage2D`.
    pub name: &'a str,
    /// The arguments that matter, with constants by name and handles as addresses.
    pub arguments: &'a dyn Display,
    /// What it gave, or its error; `None` until it has returned.
    pub result: Option<&'a str>,
}

/// Shows `name(arguments)`, followed by ` = result` if it has one.
impl Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.arguments)?;
        self.result.filter(|it| !it.is_empty()).map_or(Ok(()), |result| write!(f, " = {result}"))
    }
}

static OBSERVER: OnceLock<fn(&Call<'_>)> = OnceLock::new();

/// Has `observer` called before and after each call from now on, on the calling thread. A process
/// has one observer: the first stays.
pub fn observe(observer: fn(&Call<'_>)) {
    OBSERVER.get_or_init(|| observer);
}

#[inline]
pub(crate) fn is_observed() -> bool {
    OBSERVER.get().is_some()
}

pub(crate) fn show(name: &str, arguments: &dyn Display, result: Option<&str>) {
    OBSERVER.get().inspect(|observer| observer(&Call { name, arguments, result }));
}

/// Makes a call of your own where the observer sees it. `describe` puts its result into words.
pub fn report<T>(
    name: &str,
    arguments: impl Display,
    call: impl FnOnce() -> T,
    describe: impl FnOnce(&T) -> String,
) -> T {
    show(name, &arguments, None);
    let result = call();
    if is_observed() {
        show(name, &arguments, Some(&describe(&result)));
    }
    result
}
