//! The thread that owns the private context, and does all of the layer's GL work.

use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{process, ptr};

use clgl_core::sys::gl::Gl;
use clgl_core::sys::os;
use opencl_sys::*;

use super::jobs::{self, Backlog, Job, Jobs, Message, Progress, Trigger};
use super::{Share, bad_share};
use crate::driver::{ContextReference, PendingEvent, wait_until};
use crate::report::{Refusal, Result};
use crate::table::lock;
use crate::user_events::{self, UserEvent};

/// What a main thread has: GL drivers compile shaders on the calling thread.
const STACK: usize = 8 << 20;
/// How long the end of a context, of a display or of a thread waits for copies in flight.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The workers whose threads run.
static WORKERS: Mutex<Vec<Arc<Worker>>> = Mutex::new(Vec::new());
static NEXT_JOB: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// On a worker's own thread: the worker and its private context.
    static PRIVATE: Cell<Option<(*const Worker, Gl)>> = const { Cell::new(None) };
    static THREAD_END: ThreadEnd = ThreadEnd { process: process::id() };
}

/// Waits for the copies in flight when a thread that used the layer ends. `exit` drops it before it
/// runs any handler or destructor, among which the drivers take themselves apart; neither `atexit`
/// nor `clDeinitLayer` comes that early.
struct ThreadEnd {
    process: u32,
}

impl Drop for ThreadEnd {
    fn drop(&mut self) {
        // The child of a fork has no workers, and may have a lock that one of them held.
        if self.process == process::id() && !is_this_thread() {
            Worker::all().iter().for_each(|worker| worker.wait_for_jobs());
        }
    }
}

fn wait_when_this_thread_ends() {
    if os::THREADS_OUTLAST_EXIT {
        // This fails only on a thread that is past that point.
        let _ = THREAD_END.try_with(|_| ());
    }
}

pub fn is_this_thread() -> bool {
    PRIVATE.get().is_some()
}

pub struct Worker {
    pub share: Share,
    messages: Sender<Message>,
    backlog: Backlog,
    process: u32,
    is_finishing: AtomicBool,
    has_ended: AtomicBool,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Worker {
    /// The thread runs until [`Worker::finish`] or [`Worker::stop`].
    pub fn start(share: Share) -> Result<Arc<Self>> {
        let handles = share.validate()?;
        let join = handles.prepare_share().map_err(|error| bad_share(error.message()))?;
        // Finding the loader keeps it loaded, for the jobs that outlast a `dlclose`.
        os::OPENCL.is_loaded();
        let ((messages, inbox), (started, start)) = (channel(), channel());
        let worker = Arc::new(Self {
            share,
            messages,
            backlog: Backlog::default(),
            process: process::id(),
            is_finishing: false.into(),
            has_ended: false.into(),
            thread: Mutex::new(None),
        });
        let own = Arc::clone(&worker);
        let body = move || {
            match join().and_then(|context| Ok((context, Gl::current()?))) {
                Ok((_context, gl)) => {
                    PRIVATE.set(Some((Arc::as_ptr(&own), gl)));
                    lock(&WORKERS).push(Arc::clone(&own));
                    let _ = started.send(Ok(()));
                    Jobs::new(gl, &own.backlog).serve(inbox);
                }
                Err(error) => drop(started.send(Err(bad_share(error.message())))),
            }
            lock(&own.backlog).clear();
            lock(&WORKERS).retain(|other| !Arc::ptr_eq(other, &own));
            own.has_ended.store(true, SeqCst);
        };
        let thread =
            thread::Builder::new().name("clgl-sharing".into()).stack_size(STACK).spawn(body);
        let no_thread = |cause| Refusal::new(CL_OUT_OF_HOST_MEMORY, format!("no thread: {cause}"));
        *lock(&worker.thread) = Some(thread.map_err(no_thread)?);
        start.recv().map_err(|_| gone())?.inspect_err(|_| worker.join())?;
        // Toolkits close the display at exit, before the application releases its OpenCL context.
        let weak = Arc::downgrade(&worker);
        handles.before_close(move || weak.upgrade().iter().for_each(|worker| worker.stop()));
        wait_when_this_thread_ends();
        Ok(worker)
    }

    pub fn all() -> Vec<Arc<Self>> {
        if os::threads_are_gone() { Vec::new() } else { lock(&WORKERS).clone() }
    }

    /// Whether this process has the worker's data but not its thread: after a fork, or at its end.
    pub fn has_lost_its_thread(&self) -> bool {
        self.process != process::id() || os::threads_are_gone()
    }

    /// The private context, on this worker's own thread. A driver may run the application's event
    /// callbacks there, as it is the one that sets our user events.
    fn own_context(&self) -> Option<Gl> {
        PRIVATE.get().filter(|&(worker, _)| ptr::eq(worker, self)).map(|(_, gl)| gl)
    }

    /// Runs `work` on the private context, and waits for it.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(Gl) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if let Some(gl) = self.own_context() {
            return work(gl);
        }
        let (answer, answered) = channel();
        let _ = self.messages.send(Message::Call(Box::new(move |gl| drop(answer.send(work(gl))))));
        answered.recv().map_err(|_| gone())?
    }

    /// Runs `work` on the private context after `trigger`, which is `held_by` these user events,
    /// and then sets `done` to its status.
    pub fn schedule(
        &self,
        trigger: Trigger,
        held_by: Vec<Arc<UserEvent>>,
        done: PendingEvent,
        work: impl FnOnce(Gl) -> Result + Send + 'static,
    ) {
        wait_when_this_thread_ends();
        let number = NEXT_JOB.fetch_add(1, SeqCst);
        let progress = match &trigger {
            Trigger::Fence(_) => Progress::WaitsForFence,
            Trigger::PolledEvent(_) => Progress::WaitsForCommand(held_by),
            Trigger::Event(event) => {
                jobs::check_when_ended(event, number, self.messages.clone());
                Progress::WaitsForCommand(held_by)
            }
        };
        lock(&self.backlog).insert(number, progress);
        let job = Job { trigger, work: Box::new(work), done };
        if self.messages.send(Message::Schedule(number, job)).is_err() {
            lock(&self.backlog).remove(&number);
            gone().logged("a queued copy failed");
        }
    }

    pub fn has_copies_waiting(&self) -> bool {
        lock(&self.backlog).values().any(|job| matches!(job, Progress::WaitsForCommand(_)))
    }

    pub fn has_fences_waiting(&self) -> bool {
        lock(&self.backlog).values().any(|job| matches!(job, Progress::WaitsForFence))
    }

    /// Waits for the jobs so far, but for those that an unset user event holds back; and for the
    /// thread to end, if that is all that it has left to do.
    fn wait_for_jobs(&self) {
        if self.has_lost_its_thread() || self.own_context().is_some() || user_events::is_setting() {
            return;
        }
        let later = NEXT_JOB.load(SeqCst);
        let is_held = |job: &Progress| matches!(job, Progress::WaitsForCommand(events) if events.iter().any(|it| it.holds_commands()));
        let is_idle = || {
            let backlog = lock(&self.backlog);
            let is_ending = backlog.is_empty() && self.is_finishing.load(SeqCst);
            self.has_ended.load(SeqCst)
                || !is_ending && backlog.range(..later).all(|(_, job)| is_held(job))
        };
        if !wait_until(LONGEST_WAIT, is_idle) {
            say!("gave up waiting for an acquire or release in flight after {LONGEST_WAIT:?}");
        }
    }

    /// Destroys the private context once the jobs are done, which as a rule is before this returns.
    /// `context` is kept until the worker has let go of its last event.
    pub fn finish(&self, context: Option<ContextReference>) {
        if self.has_lost_its_thread() {
            return;
        }
        self.is_finishing.store(true, SeqCst);
        let _ = self.messages.send(Message::Finish(context));
        self.wait_for_jobs();
        if self.has_ended.load(SeqCst) {
            self.join();
        }
    }

    /// Destroys the private context before it returns. Jobs that cannot run fail, and so do later ones.
    pub fn stop(&self) {
        if !self.has_lost_its_thread() {
            self.wait_for_jobs();
            let _ = self.messages.send(Message::Stop);
            self.join();
        }
    }

    fn join(&self) {
        let thread = lock(&self.thread).take_if(|_| self.own_context().is_none());
        let _ = thread.map(JoinHandle::join);
    }
}

fn gone() -> Refusal {
    Refusal::new(CL_OUT_OF_RESOURCES, "the layer's GL context is gone")
}
