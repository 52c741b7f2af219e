//! The worker's own side: the loop that runs calls at once, and jobs when their time has come.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clgl_core::guard;
use clgl_core::sys::gl::Gl;
use opencl_sys::*;

use super::Fence;
use crate::device;
use crate::driver::{self, ContextReference, Declared, Event, EventCallback, PendingEvent};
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
    Event(Event),
    /// An event that must not get a callback.
    PolledEvent(Event),
    Fence(Fence),
}

pub struct Job {
    pub trigger: Trigger,
    pub work: Box<dyn FnOnce(Gl) -> Result + Send>,
    pub done: PendingEvent,
}

pub enum Message {
    Call(Box<dyn FnOnce(Gl) + Send>),
    Schedule(usize, Job),
    Check(usize),
    /// End once no job is left, and keep the context until then.
    Finish(Option<ContextReference>),
    /// End now, and fail the jobs that are left.
    Stop,
}

/// What other threads can know of a job that has not ended.
pub enum Progress {
    WaitsForFence,
    /// With the user events that its queue waited for when it was enqueued.
    WaitsForCommand(Vec<Arc<UserEvent>>),
    /// Its work is done, and its event is being set.
    Ran,
}

pub type Backlog = Mutex<BTreeMap<usize, Progress>>;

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

/// How a command ended, if it has. Only Intel's runtime, which calls a terminated command complete,
/// is asked with a wait: elsewhere that may need a queue's lock, which a blocking call of the
/// application's holds until this very job is done.
fn outcome_of(event: &Event) -> Option<Result> {
    let info = next!(clGetEventInfo);
    let is_intels = || {
        let devices =
            driver::info(info, event.handle(), CL_EVENT_CONTEXT).and_then(device::of_context);
        devices.is_ok_and(|devices| devices.into_iter().any(device::has_intels_runtime))
    };
    match driver::info::<cl_int>(info, event.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS) {
        Ok(state) if state > CL_COMPLETE => None,
        Ok(CL_COMPLETE) if is_intels() => Some(event.wait()),
        Ok(CL_COMPLETE) => Some(Ok(())),
        _ => Some(check(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)),
    }
}

pub struct Jobs<'a> {
    gl: Gl,
    waiting: BTreeMap<usize, Job>,
    backlog: &'a Backlog,
    /// When the last message came, or the last job ran.
    last_news: Instant,
    /// After `waiting`, since the context has to outlast the events.
    finishing: Option<Option<ContextReference>>,
}

impl<'a> Jobs<'a> {
    pub fn new(gl: Gl, backlog: &'a Backlog) -> Self {
        Self { gl, waiting: BTreeMap::new(), backlog, last_news: Instant::now(), finishing: None }
    }

    pub fn serve(mut self, inbox: Receiver<Message>) {
        let mut last_sweep = Instant::now();
        while self.finishing.is_none() || !self.waiting.is_empty() {
            let message = if self.waiting.is_empty() {
                inbox.recv().map_err(RecvTimeoutError::from)
            } else {
                let pause = self.last_news.elapsed() / 8;
                inbox.recv_timeout(pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE))
            };
            let heard = message.is_ok();
            match message {
                Ok(Message::Call(work)) => guard("clgl-sharing", (), || work(self.gl)),
                Ok(Message::Schedule(number, job)) => {
                    self.waiting.insert(number, job);
                    self.check(number);
                }
                Ok(Message::Check(number)) => self.check(number),
                Ok(Message::Finish(context)) => self.finishing = Some(context),
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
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
    }

    /// Runs a job if its time has come.
    fn check(&mut self, number: usize) {
        let outcome = self.waiting.get(&number).and_then(|job| match &job.trigger {
            Trigger::Event(event) | Trigger::PolledEvent(event) => outcome_of(event),
            Trigger::Fence(fence) => fence.poll().then_some(Ok(())),
        });
        let Some(outcome) = outcome else { return };
        let Some(Job { trigger, work, done }) = self.waiting.remove(&number) else { return };
        lock(&CALLBACKS).remove(&number);
        let run = || match outcome {
            Ok(()) => work(self.gl).map_err(|refusal| refusal.logged("a queued copy failed")),
            Err(failure) => Err(failure.code),
        };
        let result = guard("clgl-sharing", Err(CL_OUT_OF_RESOURCES), run);
        lock(self.backlog).insert(number, Progress::Ran);
        drop(trigger);
        done.set(result.err().unwrap_or(CL_COMPLETE));
        lock(self.backlog).remove(&number);
        self.last_news = Instant::now();
    }
}
