//! The thread that owns the private context, and does all of the layer's GL work.

use std::process;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use clgl_core::sys::gl::Gl;
use clgl_core::sys::os;
use opencl_sys::*;

use super::home::Home;
use super::jobs::{self, Backlog, Entry, Job, Jobs, Message, Progress, Trigger};
use super::setters::{self, is_the_layers_thread};
use super::source::Source;
use crate::event::{PendingEvent, wait_until};
use crate::patience;
use crate::report::{Refusal, Result};
use crate::table::lock;
use crate::user_events::UserEvent;

/// How long the end of a context, of a display or of a thread waits for copies in flight.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The workers whose threads run.
static WORKERS: Mutex<Vec<Arc<Worker>>> = Mutex::new(Vec::new());
static NEXT_JOB: AtomicUsize = AtomicUsize::new(0);

thread_local! {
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
        if self.process == process::id() {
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

pub struct Worker {
    pub home: Home,
    messages: Sender<Message>,
    backlog: Backlog,
    process: u32,
    is_finishing: AtomicBool,
    has_ended: AtomicBool,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Worker {
    /// The thread runs until [`Worker::finish`] or [`Worker::stop`].
    pub fn start(home: Home) -> Result<Arc<Self>> {
        let make_context = home.prepare()?;
        // Finding the loader keeps it loaded, for the jobs that outlast a `dlclose`.
        os::OPENCL.is_loaded();
        let ((messages, inbox), (started, start)) = (channel(), channel());
        let worker = Arc::new(Self {
            home,
            messages,
            backlog: Backlog::default(),
            process: process::id(),
            is_finishing: false.into(),
            has_ended: false.into(),
            thread: Mutex::new(None),
        });
        let own = Arc::clone(&worker);
        let body = move || {
            match make_context().and_then(|context| Ok((context, Gl::current()?))) {
                Ok((_context, gl)) => {
                    lock(&WORKERS).push(Arc::clone(&own));
                    let _ = started.send(Ok(()));
                    Jobs::new(gl).serve(inbox);
                }
                Err(error) => drop(started.send(Err(home.refusal(error)))),
            }
            lock(&WORKERS).retain(|other| !Arc::ptr_eq(other, &own));
            own.has_ended.store(true, SeqCst);
        };
        let thread = setters::spawn("clgl-sharing", body);
        let no_thread = |cause| Refusal::new(CL_OUT_OF_HOST_MEMORY, format!("no thread: {cause}"));
        *lock(&worker.thread) = Some(thread.map_err(no_thread)?);
        start.recv().map_err(|_| gone())?.inspect_err(|_| worker.join())?;
        if let Home::ShareGroup(share) = home {
            // Toolkits close the display at exit, before the application releases its OpenCL context.
            let weak = Arc::downgrade(&worker);
            let stop = move || weak.upgrade().iter().for_each(|worker| worker.stop());
            share.validate().inspect_err(|_| worker.stop())?.before_close(stop);
        }
        wait_when_this_thread_ends();
        Ok(worker)
    }

    pub fn all() -> Vec<Arc<Self>> {
        if os::threads_are_gone() { Vec::new() } else { lock(&WORKERS).clone() }
    }

    /// Whether this process has the worker's data but not its thread: after a fork, or at its end.
    fn has_lost_its_thread(&self) -> bool {
        self.process != process::id() || os::threads_are_gone()
    }

    pub fn check_thread(&self) -> Result {
        if self.has_lost_its_thread() {
            refuse!(CL_OUT_OF_RESOURCES, "the layer's GL context does not survive a fork");
        }
        Ok(())
    }

    /// Has `work` run on the private context, if that is still there.
    fn post(&self, work: impl FnOnce(Gl) + Send + 'static) {
        if !self.has_lost_its_thread() {
            let _ = self.messages.send(Message::Call(Box::new(work)));
        }
    }

    /// Lets go of what the private context holds of `source`.
    pub fn close(&self, source: Source) {
        if source.egl_image.is_some() {
            self.post(move |gl| source.close(gl));
        }
    }

    /// Runs `work` on the private context, and waits for it.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(Gl) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = channel();
        self.post(move |gl| drop(answer.send(work(gl))));
        answered.recv().map_err(|_| gone())?
    }

    /// Runs `work` on the private context after `trigger`, which is `held_by` these user events,
    /// and then sets `done` to its status.
    pub fn schedule(
        &self,
        trigger: Trigger,
        held_by: Vec<Arc<UserEvent>>,
        done: PendingEvent,
        work: impl FnMut(Gl) -> Result + Send + 'static,
    ) {
        wait_when_this_thread_ends();
        let number = NEXT_JOB.fetch_add(1, SeqCst);
        if let Trigger::Event(event, quirks) = &trigger
            && !quirks.deadlocks_on_callbacks
        {
            jobs::check_when_ended(event, number, self.messages.clone());
        }
        lock(&self.backlog).insert(number, Progress::Waits(held_by));
        let entry = Entry { number, backlog: Arc::clone(&self.backlog) };
        let job = Job { trigger, work: Box::new(work), done, entry };
        if self.messages.send(Message::Schedule(job)).is_err() {
            gone().logged("a queued copy failed");
        }
    }

    pub fn has_jobs_waiting(&self) -> bool {
        lock(&self.backlog).values().any(|job| matches!(job, Progress::Waits(_)))
    }

    /// Waits for the jobs so far, but for those that an unset user event holds back; and for the
    /// thread to end, if that is all that it has left to do.
    fn wait_for_jobs(&self) {
        if self.has_lost_its_thread() || is_the_layers_thread() || patience::is_setting() {
            return;
        }
        let later = NEXT_JOB.load(SeqCst);
        let is_held = |job: &Progress| match job {
            Progress::Waits(events) => events.iter().any(|it| !it.is_set()),
            Progress::Ran => false,
        };
        let is_idle = || {
            let backlog = lock(&self.backlog);
            let is_ending = backlog.is_empty() && self.is_finishing.load(SeqCst);
            backlog.range(..later).all(|(_, job)| is_held(job))
                && (!is_ending || self.has_ended.load(SeqCst))
        };
        if !wait_until(LONGEST_WAIT, is_idle) {
            say!("gave up waiting for an acquire or release in flight after {LONGEST_WAIT:?}");
        }
    }

    /// Destroys the private context once the jobs are done, which as a rule is before this returns.
    pub fn finish(&self) {
        if self.has_lost_its_thread() {
            return;
        }
        self.is_finishing.store(true, SeqCst);
        let _ = self.messages.send(Message::Finish);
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
            self.wait_for_jobs();
        }
    }

    fn join(&self) {
        let thread = lock(&self.thread).take();
        let _ = thread.map(JoinHandle::join);
    }
}

fn gone() -> Refusal {
    Refusal::new(CL_OUT_OF_RESOURCES, "the layer's GL context is gone")
}
