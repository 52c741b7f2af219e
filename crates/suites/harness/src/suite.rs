//! The front end: the conformance suite's set-up, log and results file.

use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::Relaxed;
use std::time::UNIX_EPOCH;

use clgl_core::sys::cl::{api, check};
use clgl_core::{log, settings};
use clgl_helpers::opencl::{Choice, Device};
use clgl_runner::{Case, FAILURE, Log, Outcome, Report, Setup, Suite, Verdict};
use clgl_suites::failure;
use clgl_suites::ffi::{arguments, c_slice, c_text, release};
use clgl_suites::options::{self, CommandLine, usage_error};
use opencl_sys::*;

use crate::command_line::{self, HELP, Words};
use crate::device::{self, Version};
use crate::globals;
use crate::status::{PASS, SKIP, SKIPPED_ITSELF};

const DEFAULT_ELEMENTS: c_int = 0x4000;

/// `test_definition`.
#[repr(C)]
struct Definition {
    function: *const c_void,
    name: *const c_char,
    least_version: Version,
}

/// `clgl_harness::Program` in `harness/testHarness.h`. Its functions let no exception out.
#[repr(C)]
struct Program {
    tests: *const Definition,
    count: c_int,
    without_context: c_int,
    queue_properties: cl_command_queue_properties,
    /// Not null when the caller has chosen the device, and done the set-up.
    device: cl_device_id,
    elements: c_int,
    call: extern "C" fn(&Definition, cl_device_id, cl_context, cl_command_queue, c_int) -> c_int,
    check: extern "C" fn(&Program, cl_device_id) -> c_int,
    parse:
        extern "C" fn(&Program, &mut c_int, *mut *const c_char, &mut [*const c_char; 2]) -> c_int,
}

struct Harness<'a> {
    program: &'a Program,
    tests: &'a [Definition],
    names: Vec<String>,
    words: Words,
    /// The arguments, but for the runner's options.
    own_arguments: Vec<OsString>,
    /// The options, for the results file.
    recorded_options: String,
    device: Option<Device>,
}

/// The context and queue of one test.
struct ContextAndQueue {
    context: cl_context,
    queue: cl_command_queue,
}

impl ContextAndQueue {
    fn open(
        &mut self,
        device: Device,
        properties: cl_command_queue_properties,
    ) -> clgl_helpers::Result<()> {
        let (create, raw) = (api::clCreateContext()?, device.raw());
        // SAFETY: the device is valid.
        self.context = api::create("clCreateContext", |status| unsafe {
            create(null(), 1, &raw, Some(notify_callback), null_mut(), status)
        })?;
        self.queue = if device::version(device)? < Version(2, 0) {
            let create = api::clCreateCommandQueue()?;
            // SAFETY: the handles are valid.
            api::create("clCreateCommandQueue", |status| unsafe {
                create(self.context, raw, properties, status)
            })
        } else {
            let create = api::clCreateCommandQueueWithProperties()?;
            let list =
                [if properties == 0 { 0 } else { CL_QUEUE_PROPERTIES.into() }, properties, 0];
            // SAFETY: the handles are valid, and the list ends in 0.
            api::create("clCreateCommandQueueWithProperties", |status| unsafe {
                create(self.context, raw, list.as_ptr(), status)
            })
        }?;
        Ok(())
    }
}

impl Drop for ContextAndQueue {
    fn drop(&mut self) {
        // SAFETY: each handle is null or ours.
        unsafe {
            release(api::clReleaseCommandQueue(), self.queue);
            release(api::clReleaseContext(), self.context);
        }
    }
}

/// # Safety
/// `message` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn notify_callback(
    message: *const c_char,
    _: *const c_void,
    _: usize,
    _: *mut c_void,
) {
    // SAFETY: passed on to the caller.
    log!("{}", unsafe { c_text(message) }.unwrap_or_default().to_string_lossy());
}

impl Harness<'_> {
    fn main(&mut self, program_name: *const c_char, args: Vec<OsString>) -> Result<c_int, String> {
        let mut line = CommandLine::new(args);
        let mut own = CommandLine::new(line.words.clone());
        own.take_rest();
        self.own_arguments = own.words;
        let help = line.flag(&["-h", "--help"]);
        let wimpy = line.flag(&["-w", "--wimpy"]) || std::env::var_os("CL_WIMPY_MODE").is_some();
        globals::WIMPY.fetch_or(wimpy, Relaxed);
        let modes = line.values("--compilation-mode", None)?;
        if let Some(mode) = modes.iter().find(|&mode| mode != "online") {
            return Err(format!(
                "the compilation mode '{mode}' is not supported: only 'online' is"
            ));
        }
        if line.flag(&["--list", "-list"]) {
            globals::LISTING.store(true, Relaxed);
            let mut names = self.names();
            names.sort_unstable();
            names.iter().for_each(|name| log!("\t{name}"));
            return Ok(0);
        }

        let (mut words, mut own_help) = self.offer_to_program(program_name, &line.words);
        if words.is_none() && line.take_rest() {
            (words, own_help) = self.offer_to_program(program_name, &line.words);
        }
        if help {
            log!("{HELP}\n{}\n{own_help}", options::help());
            return Ok(0);
        }
        line.words = words.ok_or("the program does not accept these arguments")?;
        line.take_rest();
        let mut options = line.options()?;
        options.in_process |= !self.program.device.is_null();
        self.words = command_line::read(&line.words, &self.names())?;
        let selected = match &self.words.patterns[..] {
            [] => Ok((0..self.names.len()).collect()),
            patterns => clgl_runner::matching(&self.names(), patterns),
        };
        Ok(clgl_runner::run(self, selected, &options).exit_status)
    }

    /// The words that the program's own parser leaves, unless it refuses them, and its help text.
    fn offer_to_program(
        &mut self,
        name: *const c_char,
        words: &[OsString],
    ) -> (Option<Vec<OsString>>, String) {
        let to_c = |word: &OsString| CString::new(word.as_encoded_bytes()).unwrap_or_default();
        let texts_given: Vec<CString> = words.iter().map(to_c).collect();
        let pointers = texts_given.iter().map(|word| word.as_ptr());
        let mut argv: Vec<_> = [name].into_iter().chain(pointers).chain([null()]).collect();
        let (mut argc, mut texts) = (argv.len() as c_int - 1, [null(); 2]);
        let status = (self.program.parse)(self.program, &mut argc, argv.as_mut_ptr(), &mut texts);
        // SAFETY: `parse` gives C strings that last as long as the program's description.
        let [help, taken] = texts.map(|text| unsafe { c_text(text) }.unwrap_or_default());
        self.recorded_options = taken.to_string_lossy().into_owned();
        if globals::WIMPY.load(Relaxed) {
            self.recorded_options = format!("--wimpy {}", self.recorded_options).trim().into();
        }
        let left = argv.iter().take(argc.max(0) as usize).skip(1).flat_map(|&left| {
            match texts_given.iter().position(|word| word.as_ptr() == left) {
                Some(index) => vec![words[index].clone()],
                // SAFETY: `parse` leaves `argc` C strings in the array.
                None => unsafe { arguments(2, [name, left].as_ptr()) },
            }
        });
        let left = left.collect();
        ((status == PASS).then_some(left), help.to_string_lossy().into_owned())
    }

    fn choose_device(&self) -> clgl_helpers::Result<Device> {
        if !self.program.device.is_null() {
            // SAFETY: the caller's device is valid.
            return Ok(unsafe { Device::from_raw(self.program.device) });
        }
        let (asked, otherwise) = (self.words.choice, Choice::from_env()?);
        let choice = Choice {
            platform_index: asked.platform_index.or(otherwise.platform_index),
            device_index: asked.device_index.or(otherwise.device_index),
            device_type: asked.device_type.or(otherwise.device_type),
        };
        let device = choice.device()?;
        device::print_header(device)?;
        Ok(device)
    }

    fn try_run(&self, index: usize, device: Device) -> clgl_helpers::Result<Verdict> {
        let (test, program) = (&self.tests[index], self.program);
        let (least, version) = (test.least_version, device::version(device)?);
        let obstacle = match test.function.is_null() {
            true => Some("it has no function".into()),
            false => {
                (version < least).then(|| format!("needs OpenCL {least}; the device has {version}"))
            }
        };
        if let Some(reason) = obstacle {
            log!("{} skipped ({reason})", self.names[index]);
            return Ok(Verdict::new(Outcome::Skipped, reason));
        }
        if self.words.randomize {
            let seed = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
            globals::RANDOM_SEED.store(seed, Relaxed);
            globals::RESEED.store(1, Relaxed);
            log!("Random seed: {seed}.");
        }

        let mut handles = ContextAndQueue { context: null_mut(), queue: null_mut() };
        if program.without_context == 0 {
            handles.open(device, program.queue_properties)?;
        }
        let elements = self.words.elements.or((program.elements > 0).then_some(program.elements));
        let elements = elements.unwrap_or(DEFAULT_ELEMENTS);
        let returned = (program.call)(test, device.raw(), handles.context, handles.queue, elements);
        let (count, failed) =
            (globals::SUB_TESTS.swap(0, Relaxed), globals::FAILED_SUB_TESTS.swap(0, Relaxed));
        if count > 0 || failed > 0 {
            log!("{}", tally(failed.max(0) as usize, count.max(failed) as usize, "sub-test"));
        }
        if !handles.queue.is_null() {
            // SAFETY: the queue is valid.
            check("clFinish", unsafe { api::clFinish()?(handles.queue) })?;
        }
        Ok(match returned {
            PASS => Verdict::new(Outcome::Passed, ""),
            SKIPPED_ITSELF => Verdict::new(Outcome::Skipped, ""),
            other => Verdict::new(Outcome::Failed, format!("the test returned {other}")),
        })
    }

    fn save_results(&self, report: &Report) -> Result<(), String> {
        let Some(file) = settings::text("CL_CONFORMANCE_RESULTS_FILENAME") else { return Ok(()) };
        let program = report.command.first().map_or("", String::as_str);
        report.write_for_cts(file.as_ref(), program, &self.recorded_options)
    }
}

fn tally(failed: usize, count: usize, noun: &str) -> String {
    match (failed, count) {
        (0, 1) => format!("PASSED {noun}."),
        (0, _) => format!("PASSED {count} of {count} {noun}s."),
        (_, 1) => format!("FAILED {noun}."),
        _ => format!("FAILED {failed} of {count} {noun}s."),
    }
}

impl Suite for Harness<'_> {
    fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    fn set_up(&mut self) -> Result<Setup, Verdict> {
        let device = *self.device.insert(self.choose_device().map_err(failure)?);
        globals::describe(device).map_err(failure)?;
        if globals::WIMPY.load(Relaxed) {
            log!("Wimpy mode enabled: this is no conformance run.");
        }
        match (self.program.check)(self.program, device.raw()) {
            PASS => setup(device).map_err(failure),
            SKIP | SKIPPED_ITSELF => {
                Err(Verdict::new(Outcome::Skipped, "the device check says so"))
            }
            _ => Err(Verdict::new(Outcome::Failed, "the device check failed")),
        }
    }

    fn run(&mut self, index: usize) -> Verdict {
        self.try_run(index, self.device.expect("set-up comes first")).unwrap_or_else(|error| {
            log!("ERROR: {}", error.message());
            failure(error)
        })
    }

    /// A test gives its reason only in its log.
    fn review(&self, case: &mut Case) {
        let mut lines = case.output.lines().map(str::trim).filter(|line| !line.is_empty());
        let reason = match case.outcome {
            Outcome::Failed => lines.find(|line| line.starts_with("ERROR")),
            Outcome::Skipped if case.message.is_empty() => lines.next_back(),
            _ => None,
        };
        if let Some(reason) = reason {
            case.message = reason.to_owned();
        }
    }

    fn repeat(&self, name: &str) -> Vec<String> {
        options::repeat(&self.own_arguments, name)
    }

    fn log(&self) -> Option<&dyn Log> {
        Some(self)
    }
}

impl Log for Harness<'_> {
    fn opening(&self, name: &str) -> String {
        format!("{name}...\n")
    }

    fn closing(&self, Case { name, outcome, message, .. }: &Case) -> String {
        match outcome {
            Outcome::Passed => format!("{name} passed\n"),
            Outcome::Skipped => format!("{name} test not supported\n"),
            Outcome::Failed => format!("{name} FAILED\n"),
            Outcome::Crashed | Outcome::TimedOut => format!("ERROR: {message}\n{name} FAILED\n"),
        }
    }

    fn conclusion(&self, report: &Report) -> String {
        let (totals, mut lines) = (report.totals(), String::new());
        if totals.skipped > 0 {
            lines += &format!("SKIPPED {} of {} tests.\n", totals.skipped, report.cases.len());
        }
        // A run that was cut short must not end its log with PASSED.
        if totals.failed > 0 || (totals.passed > 0 && report.error.is_none()) {
            lines += &(tally(totals.failed, totals.passed + totals.failed, "test") + "\n");
        }
        lines
    }

    fn save(&self, report: &Report) -> Result<(), String> {
        self.save_results(report)
    }

    fn flush(&self) {
        clgl_core::sys::os::flush_stdout();
    }
}

/// Does what the command line says, and returns the exit status.
///
/// # Safety
/// `argc` and `argv` are as `main` gets them, and `program` describes its tests truly.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_main(
    argc: c_int,
    argv: *const *const c_char,
    program: *const Program,
) -> c_int {
    clgl_core::guard("runTestHarness", FAILURE, || {
        // SAFETY: passed on to the caller.
        let (program, own_name, args) =
            unsafe { (&*program, c_slice(argv, argc).first(), arguments(argc, argv)) };
        // SAFETY: as above.
        let tests = unsafe { c_slice(program.tests, program.count) };
        // SAFETY: a test's name is null or a C string.
        let name = |test: &Definition| unsafe { c_text(test.name) }.unwrap_or_default();
        let names = tests.iter().map(|test| name(test).to_string_lossy().into()).collect();
        let (words, own_arguments, recorded_options) = Default::default();
        Harness { program, tests, names, words, own_arguments, recorded_options, device: None }
            .main(own_name.copied().unwrap_or(c"".as_ptr()), args)
            .unwrap_or_else(|message| usage_error(&message))
    })
}

/// What a report records of the device.
fn setup(device: Device) -> clgl_core::Result<Setup> {
    let version = device.text(opencl_sys::CL_DRIVER_VERSION)?;
    let extensions = device.text(opencl_sys::CL_DEVICE_EXTENSIONS)?;
    let driver = clgl_runner::Driver::new(device.platform()?.name()?, version, &extensions);
    Ok(Setup { device: device.name()?, driver, ..Setup::default() })
}
