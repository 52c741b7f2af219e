//! The worker's own side: the loop that runs calls at once, and jobs when their time has come.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clgl_core::guard;
use clgl_core::sys::gl::Gl;
use opencl_sys::*;

use super::fence::Fence;
use super::setters::Setters;
use crate::driver::Declared;
use crate::event::{Event, EventCallback, PendingEvent};
use crate::handle::Handle;
use crate::quirks::Quirks;
use crate::report::{Result, check};
use crate::table::lock;
use crate::user_events::UserEvent;

/// Events are polled as well as called back: GL fences have no callbacks, some drivers deliver
/// theirs late, and some never for a failed command. The pause grows while nothing happens.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// How many of the oldest jobs are polled each time. The others are, once per longest pause.
const OLDEST: usize = 4;

/// What a job waits for.
pub enum Trigger {
    Event(Event, Quirks),
    Fence(Fence),
}

/// Its parts drop in this order, since the context that `done` keeps has to outlast the events.
pub struct Job {
    pub trigger: Trigger,
    pub work: Box<dyn FnMut(Gl) -> Result + Send>,
    pub done: PendingEvent,
    pub entry: Entry,
}

pub enum Message {
    Call(Box<dyn FnOnce(Gl) + Send>),
    Schedule(Job),
    Check(usize),
    /// End once no job is left.
    Finish,
    /// End now, and fail the jobs that are left.
    Stop,
}

/// What other threads can know of a job that has not ended.
pub enum Progress {
    /// With the user events that it may depend on.
    Waits(Vec<Arc<UserEvent>>),
    /// Its work is done, and its event is being set.
    Ran,
}

pub type Backlog = Arc<Mutex<BTreeMap<usize, Progress>>>;

/// A job's place in a backlog, which it leaves on drop.
pub struct Entry {
    pub number: usize,
    pub backlog: Backlog,
}

impl Drop for Entry {
    fn drop(&mut self) {
        lock(&self.backlog).remove(&self.number);
    }
}

/// Whom a driver's callback wakes, by job. It gets a number, as it may come late or never.
static CALLBACKS: Mutex<BTreeMap<usize, Sender<Message>>> = Mutex::new(BTreeMap::new());

/// Has the driver send `worker` a check of job `number` when `event` ends.
pub fn check_when_ended(event: &Event, number: usize, worker: Sender<Message>) {
    unsafe extern "system" fn ended(_: cl_event, _: cl_int, job: *mut c_void) {
        let worker = lock(&CALLBACKS).remove(&(job as usize));
        if let Some(worker) = worker {
            let _ = worker.send(Message::Check(job as usize));
        }
    }
    lock(&CALLBACKS).insert(number, worker);
    let (event, data) = (event.handle().raw(), number as *mut c_void);
    // SAFETY: the callback takes its data as a number. If it is refused, polling remains.
    unsafe { next!(clSetEventCallback)(event, CL_COMPLETE, EventCallback::of(ended), data) };
}

/// How a command ended, if it has. A wait is for drivers that tell in no other way: elsewhere it may
/// need a queue's lock, which a blocking call of the application's holds until this very job is done.
fn outcome_of(event: &Event, quirks: Quirks) -> Option<Result> {
    match event.handle().info::<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS) {
        Ok(state) if state > CL_COMPLETE => None,
        Ok(CL_COMPLETE) if quirks.hides_termination => Some(event.wait()),
        Ok(CL_COMPLETE) => Some(Ok(())),
        _ => Some(check(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)),
    }
}

pub struct Jobs {
    gl: Gl,
    waiting: BTreeMap<usize, Job>,
    setters: Setters,
    /// When the last message came, or the last job ran.
    last_news: Instant,
}

impl Jobs {
    pub fn new(gl: Gl) -> Self {
        Self { gl, waiting: BTreeMap::new(), setters: Setters::new(), last_news: Instant::now() }
    }

    pub fn serve(mut self, inbox: Receiver<Message>) {
        let (mut last_sweep, mut is_finishing) = (Instant::now(), false);
        while !is_finishing || !self.waiting.is_empty() {
            let message = if self.waiting.is_empty() {
                inbox.recv().map_err(RecvTimeoutError::from)
            } else {
                let pause = self.last_news.elapsed() / 8;
                inbox.recv_timeout(pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE))
            };
            let heard = message.is_ok();
            match message {
                Ok(Message::Call(work)) => guard("clgl-sharing", (), || work(self.gl)),
                Ok(Message::Schedule(job)) => {
                    let number = job.entry.number;
                    self.waiting.insert(number, job);
                    self.check(number);
                }
                Ok(Message::Check(number)) => self.check(number),
                Ok(Message::Finish) => is_finishing = true,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if heard {
                self.last_news = Instant::now();
            }
            let sweep = last_sweep.elapsed() >= LONGEST_PAUSE;
            let count = if sweep { usize::MAX } else { OLDEST };
            let polled: Vec<usize> = self.waiting.keys().copied().take(count).collect();
            polled.into_iter().for_each(|number| self.check(number));
            if sweep {
                last_sweep = Instant::now();
            }
        }
        std::mem::take(&mut self.waiting)
            .into_values()
            .for_each(|job| self.end(job, CL_OUT_OF_RESOURCES));
    }

    /// Runs a job if its time has come.
    fn check(&mut self, number: usize) {
        let outcome = self.waiting.get(&number).and_then(|job| match &job.trigger {
            Trigger::Event(event, quirks) => outcome_of(event, *quirks),
            Trigger::Fence(fence) => fence.poll().then_some(Ok(())),
        });
        let Some(outcome) = outcome else { return };
        let Some(mut job) = self.waiting.remove(&number) else { return };
        let run = || match outcome {
            Ok(()) => (job.work)(self.gl).map_err(|it| it.logged("a queued copy failed")),
            Err(failure) => Err(failure.code),
        };
        let result = guard("clgl-sharing", Err(CL_OUT_OF_RESOURCES), run);
        self.end(job, result.err().unwrap_or(CL_COMPLETE));
        self.last_news = Instant::now();
    }

    /// Letting go of an event or an object can run the application's callbacks too.
    fn end(&self, Job { trigger, work, done, entry }: Job, status: cl_int) {
        lock(&CALLBACKS).remove(&entry.number);
        lock(&entry.backlog).insert(entry.number, Progress::Ran);
        self.setters.run(move || {
            drop((trigger, work));
            done.set(status);
            drop(entry);
        });
    }
}
