//! Tables of C functions that are found at run time.

/// Declares functions, each of which is looked up by its name on first use.
///
/// `struct NAME from FIND;` makes a table with a method for each; `from FIND;` makes plain
/// functions, for what is the same in the whole process. `FIND` turns a name into a
/// `Result<Address>`. An entry is `fn name(ARGUMENTS) -> RESULT;` or `name: POINTER_TYPE;`, and
/// whoever lists it vouches for that signature.
#[macro_export]
macro_rules! functions {
    (from $find:expr; $($vis:vis fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)+) => {
        $crate::functions!(from $find;
            $($vis $name: unsafe extern "system" fn($($argument),*) $(-> $result)?;)+);
    };
    (from $find:expr; $($vis:vis $name:ident: $ty:ty;)+) => {$(
        #[doc = concat!("`", stringify!($name), "`.")]
        #[allow(non_snake_case)]
        #[track_caller]
        $vis fn $name() -> $crate::Result<$ty> {
            $crate::functions!(struct Table from $find; $name: $ty;);
            static TABLE: Table = Table::new();
            TABLE.$name()
        }
    )+};
    ($vis:vis struct $table:ident from $find:expr; $($name:ident: $ty:ty;)+) => {
        #[allow(non_snake_case)]
        $vis struct $table {
            $($name: std::sync::OnceLock<$ty>,)+
        }

        #[allow(non_snake_case)]
        impl $table {
            $vis const fn new() -> Self {
                Self { $($name: std::sync::OnceLock::new(),)+ }
            }

            $(#[inline]
            #[track_caller]
            fn $name(&self) -> $crate::Result<$ty> {
                if let Some(&function) = self.$name.get() {
                    return Ok(function);
                }
                let name = concat!(stringify!($name), "\0").as_bytes();
                let address = $find(std::ffi::CStr::from_bytes_with_nul(name).unwrap_or_default())?;
                // SAFETY: the entry gives the signature that this name has.
                let function = unsafe { std::mem::transmute::<$crate::sys::os::Address, $ty>(address) };
                Ok(*self.$name.get_or_init(|| function))
            })+
        }
    };
}
