//! A user event that holds commands back, also on a driver whose acquire or release blocks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use clgl_helpers::Result;
use clgl_helpers::opencl::{Context, Event, Queue, UserEvent};
use opencl_sys::CL_COMPLETE;

use super::stop::{Checked, require};

/// How long a call may block before the gate opens for it. Either wait only gives a wrong driver
/// time to show itself. Many drivers' releases block, and few acquires do.
pub const ACQUIRE: Duration = Duration::from_secs(1);
pub const RELEASE: Duration = Duration::from_millis(25);

/// While a command waits for it, OpenCL lets no object but an event be released. So declare it
/// after the others: a drop opens it.
pub struct Gate {
    event: UserEvent,
    is_open: AtomicBool,
}

impl Gate {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self { event: UserEvent::new(context)?, is_open: AtomicBool::new(false) })
    }

    pub fn event(&self) -> &Event {
        &self.event
    }

    pub fn is_open(&self) -> bool {
        self.is_open.load(Ordering::SeqCst)
    }

    pub fn open(&self) -> Result<()> {
        if self.is_open.swap(true, Ordering::SeqCst) { Ok(()) } else { self.event.set(CL_COMPLETE) }
    }

    /// Makes a `call` that may wait for this gate, which another thread opens after `patience`.
    pub fn allowing<T>(&self, patience: Duration, call: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_open() {
            return call();
        }
        let (returned, watched) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let opener = scope.spawn(move || match watched.recv_timeout(patience) {
                Err(RecvTimeoutError::Timeout) => self.open(),
                _ => Ok(()),
            });
            let result = call();
            drop(returned);
            opener.join().expect("it does not panic").and(result)
        })
    }

    /// Fails if `event` completes while the gate is shut. The pause only gives a wrong driver time.
    pub fn holds(&self, queue: &Queue, event: &Event, what: &str) -> Checked {
        self.allowing(RELEASE, || queue.flush())?;
        thread::sleep(Duration::from_millis(5));
        require(
            event.status()? > CL_COMPLETE || self.is_open(),
            format_args!("{what} ended before the event that it waits for"),
        )
    }
}
