//! Windows: job objects, console events and exceptions.

use std::ffi::{CStr, OsStr, OsString, c_char, c_int, c_uint, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::process::{ChildStdin, Command};
use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, WideCharToMultiByte};
use windows_sys::Win32::Security::{
    GetSidSubAuthority, GetTokenInformation, TOKEN_MANDATORY_LABEL, TOKEN_QUERY,
    TokenIntegrityLevel,
};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, STD_INPUT_HANDLE, SetConsoleCtrlHandler, SetStdHandle,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
    GetModuleFileNameW, GetModuleHandleExW,
};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::common::{End, INTERRUPT, Role, Stream};

/// The numbers that Unix has for these signals, so that exit statuses are the same everywhere.
const SIGINT: i32 = 2;
const SIGILL: i32 = 4;
const SIGTRAP: i32 = 5;
const SIGABRT: i32 = 6;
const SIGFPE: i32 = 8;
const SIGSEGV: i32 = 11;
const SIGTERM: i32 = 15;

/// The exit status of a process that an exception has ended is the exception's code.
const EXCEPTIONS: [(u32, &str, i32); 15] = [
    (0x8000_0002, "EXCEPTION_DATATYPE_MISALIGNMENT", SIGSEGV),
    (0x8000_0003, "EXCEPTION_BREAKPOINT", SIGTRAP),
    (0xC000_0005, "EXCEPTION_ACCESS_VIOLATION", SIGSEGV),
    (0xC000_0006, "EXCEPTION_IN_PAGE_ERROR", SIGSEGV),
    (0xC000_001D, "EXCEPTION_ILLEGAL_INSTRUCTION", SIGILL),
    (0xC000_008E, "EXCEPTION_FLT_DIVIDE_BY_ZERO", SIGFPE),
    (0xC000_0094, "EXCEPTION_INT_DIVIDE_BY_ZERO", SIGFPE),
    (0xC000_0096, "EXCEPTION_PRIV_INSTRUCTION", SIGILL),
    (0xC000_00FD, "EXCEPTION_STACK_OVERFLOW", SIGSEGV),
    (0xC000_0135, "STATUS_DLL_NOT_FOUND", SIGABRT),
    (0xC000_0139, "STATUS_ENTRYPOINT_NOT_FOUND", SIGABRT),
    (0xC000_013A, "STATUS_CONTROL_C_EXIT", SIGINT),
    (0xC000_0374, "STATUS_HEAP_CORRUPTION", SIGABRT),
    (0xC000_0409, "STATUS_STACK_BUFFER_OVERRUN", SIGABRT),
    (0xE06D_7363, "an uncaught C++ exception", SIGABRT),
];

fn exception(code: i32) -> Option<(&'static str, i32)> {
    let known = EXCEPTIONS.iter().find(|known| known.0 == code as u32);
    known.map(|&(_, name, signal)| (name, signal))
}

unsafe extern "C" {
    fn __acrt_iob_func(index: c_uint) -> *mut c_void;
    fn fflush(file: *mut c_void) -> c_int;
    fn setvbuf(file: *mut c_void, buffer: *mut c_char, mode: c_int, size: usize) -> c_int;
    fn freopen(name: *const c_char, mode: *const c_char, file: *mut c_void) -> *mut c_void;
}

/// A child, and the processes that it starts.
pub struct Tree {
    child: Box<dyn ChildWrapper>,
}

impl Tree {
    pub fn spawn(command: Command, _: Role) -> io::Result<Self> {
        // The second wrapper makes the job end with our handle on it, even if we are killed. It is
        // taken off again, since its drop would wait for a child that is stuck in a driver.
        let wrapped = CommandWrap::from(command).wrap(JobObject).wrap(KillOnDrop).spawn()?;
        Ok(Self { child: wrapped.into_inner() })
    }

    pub fn input(&mut self) -> Option<ChildStdin> {
        self.child.stdin().take()
    }

    /// How the child itself has ended, if it has.
    pub fn end(&mut self) -> io::Result<Option<End>> {
        Ok(self.child.inner_mut().try_wait()?.map(|status| match status.code().unwrap_or(1) {
            code if code as u32 >> 28 == 0xC || exception(code).is_some() => End::Crashed(code),
            code => End::Exited(code),
        }))
    }

    /// Asks the tree to stop, and says whether it is to be killed if it does not.
    pub fn ask_to_stop(&mut self, why: End) -> bool {
        // A console event has reached the whole tree already. There is no other way to ask.
        if !matches!(why, End::Interrupted(_)) {
            self.kill();
        }
        true
    }

    /// Windows cannot ask a process to end, so there is nobody to wait for.
    pub fn has_others(&self, _ask_to_end: bool) -> bool {
        false
    }

    pub fn kill(&mut self) {
        // It may have ended already.
        let _ = self.child.start_kill();
    }
}

/// Nothing needs to watch here: a job object ends its processes when we end.
pub struct Watcher;

impl Watcher {
    pub fn start(_: Command, _folder: &std::path::Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn watch(_folder: &std::path::Path) {}
}

/// Each user has a temporary folder that is private already.
pub fn make_private(_folder: &mut tempfile::Builder) {}

/// `EXCEPTION_ACCESS_VIOLATION`.
pub fn crash_name(code: i32) -> String {
    exception(code).map_or_else(|| format!("exception {code:#X}"), |(name, _)| name.into())
}

/// `exception 0xC0000005 (EXCEPTION_ACCESS_VIOLATION)`.
pub fn crash_description(code: i32) -> String {
    let name = exception(code).map(|(name, _)| format!(" ({name})"));
    format!("exception {code:#X}{}", name.unwrap_or_default())
}

/// The exit status that stands for a crash.
pub fn crash_status(code: i32) -> i32 {
    128 + exception(code).map_or(SIGABRT, |(_, signal)| signal)
}

/// `Ctrl+C`.
pub fn interrupt_name(signal: i32) -> String {
    if signal == SIGINT { "Ctrl+C" } else { "Ctrl+Break or a closed console" }.into()
}

/// While it lives, a request to stop is noted, so that the run still gets its reports, and a child
/// that crashes opens no dialog.
pub struct Signals {
    error_mode: u32,
}

extern "system" fn note(event: u32) -> i32 {
    INTERRUPT.store(if event == CTRL_C_EVENT { SIGINT } else { SIGTERM }, Relaxed);
    if event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT {
        // After these events the system ends the process as soon as we return.
        std::thread::sleep(Duration::from_secs(60));
    }
    1
}

impl Signals {
    pub fn catch() -> Self {
        // SAFETY: the calls take no memory, and the handler is removed on drop.
        unsafe {
            SetConsoleCtrlHandler(Some(note), 1);
            // Children inherit the mode.
            let quiet = GetErrorMode() | SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX;
            Self { error_mode: SetErrorMode(quiet) }
        }
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        // SAFETY: the calls take no memory.
        unsafe {
            SetErrorMode(self.error_mode);
            SetConsoleCtrlHandler(Some(note), 0);
        }
    }
}

/// Our end and the child's end of a pipe. A console would rewrite the output, so there is none.
pub fn channel(_terminal: bool) -> io::Result<(File, File)> {
    let (mut ours, mut theirs) = (null_mut(), null_mut());
    // SAFETY: on success both handles are new. The default size would hold a child up between polls.
    unsafe {
        if CreatePipe(&mut ours, &mut theirs, null(), 1 << 18) == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((File::from_raw_handle(ours), File::from_raw_handle(theirs)))
    }
}

fn available(channel: &File) -> io::Result<u32> {
    let (handle, mut count) = (channel.as_raw_handle(), 0);
    // SAFETY: the handle is open, and only the count is asked for.
    match unsafe { PeekNamedPipe(handle, null_mut(), 0, null_mut(), &mut count, null_mut()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(count),
    }
}

/// Reads from our end of a channel, and fails with `WouldBlock` rather than wait.
pub fn read_now(mut channel: &File, buffer: &mut [u8]) -> io::Result<usize> {
    match available(channel)? {
        0 => Err(io::ErrorKind::WouldBlock.into()),
        _ => channel.read(buffer),
    }
}

/// Writes to a child's input.
pub fn write_to_child(mut input: &ChildStdin, bytes: &[u8]) -> io::Result<()> {
    input.write_all(bytes)
}

/// Sleeps until one of the channels has output, or for `at_most`.
pub fn wait_for_output(channels: &[&File], at_most: Duration) {
    let start = Instant::now();
    while start.elapsed() < at_most && channels.iter().all(|file| matches!(available(file), Ok(0)))
    {
        // Anonymous pipes cannot be waited on.
        std::thread::sleep(Duration::from_millis(1).max(start.elapsed() / 4));
    }
}

/// A handle of our own on a standard stream, with no buffer or lock.
pub fn standard(stream: Stream) -> io::Result<File> {
    match stream {
        Stream::Out => io::stdout().as_handle().try_clone_to_owned(),
        Stream::Err => io::stderr().as_handle().try_clone_to_owned(),
    }
    .map(File::from)
}

/// Makes this process a worker, and gives what was its standard input, which is now empty.
pub fn become_worker() -> io::Result<File> {
    const UNBUFFERED: c_int = 4;
    let input: OwnedHandle = io::stdin().as_handle().try_clone_to_owned()?;
    let nothing = std::mem::ManuallyDrop::new(File::open("NUL")?);
    // SAFETY: the strings end in NUL, the C library keeps its streams valid, and `nothing` stays open.
    unsafe {
        SetHandleInformation(input.as_raw_handle(), HANDLE_FLAG_INHERIT, 0);
        freopen(c"NUL".as_ptr(), c"r".as_ptr(), __acrt_iob_func(0));
        SetStdHandle(STD_INPUT_HANDLE, nothing.as_raw_handle());
        // The last words before a crash matter most.
        fflush(__acrt_iob_func(1));
        setvbuf(__acrt_iob_func(1), null_mut(), UNBUFFERED, 0);
    }
    Ok(input.into())
}

/// Ends this process without its destructors.
pub fn exit_at_once(status: i32) -> ! {
    std::process::exit(status)
}

/// A program's first argument is always its file here.
pub fn set_program_name(_: &mut Command, _: &OsStr) {}

/// A path or an argument that C code has given. C's `main` gets its arguments in the system's code
/// page, which loses characters, so one that came from this process's own is taken from there.
pub fn from_c(text: &CStr) -> OsString {
    let bytes = text.to_bytes();
    let is_source = |argument: &&OsString| {
        let (wide, mut narrow) = (Vec::from_iter(argument.encode_wide()), vec![0; bytes.len() + 1]);
        let (from, to) = (wide.len() as i32, narrow.len() as i32);
        // SAFETY: it is told the length of each buffer.
        let count = unsafe {
            WideCharToMultiByte(
                CP_ACP,
                0,
                wide.as_ptr(),
                from,
                narrow.as_mut_ptr(),
                to,
                null(),
                null_mut(),
            )
        };
        count > 0 && narrow[..count as usize] == *bytes
    };
    super::common::START.arguments.iter().find(is_source).cloned().unwrap_or_else(|| {
        let (mut wide, length) = (vec![0; bytes.len()], bytes.len() as i32);
        // SAFETY: it is told the length of each buffer.
        let count = unsafe {
            MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), length, wide.as_mut_ptr(), length)
        };
        OsString::from_wide(&wide[..count as usize])
    })
}

/// The program or library that this code is part of.
pub fn own_file() -> Option<PathBuf> {
    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut name) = (null_mut(), vec![0; 1 << 15]);
    // SAFETY: the address is only looked up, and it is told how much room there is.
    let count = unsafe {
        (GetModuleHandleExW(flags, own_file as *const u16, &mut module) != 0)
            .then(|| GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32))
    }?;
    Some(OsString::from_wide(&name[..count as usize]).into())
}

/// A word as the system's shell reads it.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || r"_-./\:*".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_owned();
    }
    // A backslash is special only before a quote, and `cmd` expands `%` even between quotes.
    let mut quoted = String::from('"');
    for c in word.chars().map(Some).chain([None]) {
        if matches!(c, Some('"' | '%') | None) {
            quoted += &"\\".repeat(quoted.len() - quoted.trim_end_matches('\\').len());
        }
        match c {
            Some('"') => quoted += "\"\"",
            Some('%') => quoted += "\"^%\"",
            other => quoted.push(other.unwrap_or('"')),
        }
    }
    quoted
}

/// Runs `body` with an environment variable set, and then puts back what was there.
pub fn with_variable<T>(name: &str, value: &OsStr, body: impl FnOnce() -> T) -> T {
    let before = std::env::var_os(name);
    // SAFETY: Windows locks its environment, so these calls are safe beside any thread.
    unsafe {
        std::env::set_var(name, value);
        let result = body();
        before.map_or_else(|| std::env::remove_var(name), |old| std::env::set_var(name, old));
        result
    }
}

/// Whether this process is above medium integrity, which is what the Khronos loader asks.
fn is_elevated() -> bool {
    const MEDIUM: u32 = 0x2000;
    // The label, and after it the identifier that it points to.
    let (mut token, mut answer) = (null_mut(), [0usize; 32]);
    let (room, label) = (size_of_val(&answer) as u32, answer.as_mut_ptr());
    // SAFETY: the token is new, and the answer has room. An integrity label has one sub-authority.
    unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token) == 0 {
            return false;
        }
        let _token = OwnedHandle::from_raw_handle(token);
        GetTokenInformation(token, TokenIntegrityLevel, label.cast(), room, &mut 0) != 0
            && *GetSidSubAuthority((*label.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid, 0) > MEDIUM
    }
}

/// What to do if the OpenCL loader ignores `OPENCL_LAYERS` because of what this process is.
pub fn layer_remedy(layer: &std::path::Path) -> Option<String> {
    is_elevated().then(|| {
        format!(
            "this process is elevated, so the loader ignores OPENCL_LAYERS. Run it from a prompt that is \
             not an administrator's, or name the layer to every OpenCL program on this machine with: \
             reg add HKLM\\SOFTWARE\\Khronos\\OpenCL\\Layers /v {} /t REG_DWORD /d 0",
            quote(&layer.to_string_lossy())
        )
    })
}

/// Windows does not tell when a file is opened.
pub enum Openings {}

impl Openings {
    pub fn watch(_folder: &std::path::Path) -> Option<Self> {
        None
    }

    pub fn count(&self, _name: &str) -> (usize, usize) {
        match *self {}
    }
}
