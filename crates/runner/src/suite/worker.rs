//! The process that runs cases.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, process};

use super::interface::{Suite, Verdict};
use super::protocol::{self, Appointment, Message, Task, WORKER_VARIABLE};
use crate::os;
use crate::process::Stream;
use crate::report::{FAILURE, Outcome};

static APPOINTMENT: LazyLock<Option<Appointment>> = LazyLock::new(|| {
    let file = env::var_os(WORKER_VARIABLE)?;
    let appointment = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
    fs::remove_file(file).ok().map(|()| appointment)
});

/// Whether a runner has started this process to run its cases.
pub fn is_worker() -> bool {
    APPOINTMENT.is_some()
}

/// In the program that the user started, the number of this call to the runner. In a worker,
/// `None` for the calls before the one that it serves, and that one does not return.
pub fn serve_if_asked(suite: &mut dyn Suite) -> Option<usize> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    let served = match &*APPOINTMENT {
        None => return Some(call),
        Some(appointment) if call < appointment.call => return None,
        Some(appointment) if call == appointment.call => serve(suite, &appointment.word),
        Some(_) => Err(io::Error::other("a test can run other tests only with --in-process")),
    };
    if let Err(cause) = &served {
        let _ = writeln!(io::stderr(), "ERROR: {cause}");
    }
    // Exit handlers run, so that sanitizers and coverage tools see every case.
    process::exit(if served.is_ok() { 0 } else { FAILURE })
}

/// Runs a case. A copy of this process that it forked, and that comes back here, gives no verdict:
/// it may report a failure, and then ends.
pub fn run_case(suite: &mut dyn Suite, index: usize, copy_failed: impl FnOnce(String)) -> Verdict {
    let original = process::id();
    let verdict = suite.run(index);
    flush(suite);
    if process::id() != original {
        let failed = verdict.outcome.is_failure();
        if failed {
            copy_failed(format!("a process that the test forked failed: {}", verdict.message));
        }
        os::exit_at_once(failed.into());
    }
    verdict
}

pub fn flush(suite: &dyn Suite) {
    let _ = io::stdout().flush();
    suite.log().inspect(|log| log.flush());
}

fn serve(suite: &mut dyn Suite, word: &str) -> io::Result<()> {
    let tasks = BufReader::new(os::become_worker()?);
    let output = os::standard(Stream::Out)?;
    let mut output = &output;
    let send = move |message| protocol::send(output, word, &message);
    let names: Vec<String> = suite.names().into_iter().map(str::to_owned).collect();
    for (count, line) in tasks.lines().enumerate() {
        let task: Task = serde_json::from_str(&line?)?;
        if names.get(task.index) != Some(&task.name) {
            let message = "the program's list of tests changes when it starts again";
            writeln!(output, "ERROR: {message}")?;
            return send(Message::Done(Verdict {
                restart: true,
                ..Verdict::new(Outcome::Failed, message)
            }));
        }
        if count == 0 {
            let setup = suite.set_up();
            flush(suite);
            match setup {
                Ok(setup) => send(Message::Ready(setup))?,
                Err(verdict) => return send(Message::Done(verdict)),
            }
        }
        let verdict = run_case(suite, task.index, |why| drop(send(Message::CopyFailed(why))));
        send(Message::Done(verdict))?;
    }
    Ok(())
}
