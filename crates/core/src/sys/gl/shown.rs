//! GL's arguments and results, as an observer of calls sees them.

use crate::format::{name, registry_name};
use crate::{ErrorKind, Result, calls};

/// A value, given its declaration such as `target: GLenum`.
pub(super) trait Shown {
    fn shown(&self, declared: &str) -> String;
}

impl Shown for () {
    fn shown(&self, _: &str) -> String {
        String::new()
    }
}

impl Shown for u32 {
    fn shown(&self, declared: &str) -> String {
        match declared.ends_with("GLenum") {
            true if declared.starts_with("mask") || declared.starts_with("flags") => {
                format!("{self:#x}")
            }
            true => name(*self).into(),
            false => self.to_string(),
        }
    }
}

impl Shown for i32 {
    fn shown(&self, declared: &str) -> String {
        // A parameter's value may be a constant.
        let constant = registry_name(*self as u32);
        match constant.filter(|_| declared.starts_with("value") && *self >= gl::NEAREST as i32) {
            Some(constant) => constant.to_string_lossy().into(),
            None => self.to_string(),
        }
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Shown for $number {
            fn shown(&self, _: &str) -> String {
                self.to_string()
            }
        }
    )*};
}

numbers!(u8 u64 isize f32);

impl<T> Shown for *const T {
    fn shown(&self, declared: &str) -> String {
        match declared.split_once(':') {
            _ if self.is_null() => "NULL".into(),
            Some((parameter, _)) => parameter.trim().into(),
            None => format!("{self:p}"),
        }
    }
}

impl<T> Shown for *mut T {
    fn shown(&self, declared: &str) -> String {
        self.cast_const().shown(declared)
    }
}

type Declared<'a> = (&'a dyn Shown, &'static str);

/// Shows a call before it is made, or with its `result` and the outcome of its check.
#[cold]
pub(super) fn show(
    function: &str,
    arguments: &[Declared<'_>],
    result: Option<(Declared<'_>, &Result<()>)>,
) {
    let text = |(value, declared): &Declared<'_>| value.shown(declared);
    let result = result.map(|(value, checked)| match checked.as_ref().map_err(|it| it.kind()) {
        Err(ErrorKind::Gl { code, .. }) => name(code).into(),
        _ => text(&value),
    });
    let arguments: Vec<_> = arguments.iter().map(text).collect();
    calls::show(function, &arguments.join(", "), result.as_deref());
}
