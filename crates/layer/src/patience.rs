//! How a thread with GL current waits for a release that depends on unset user events.
//!
//! If another thread is to set them, it has to wait. If it is to set them itself, it must not, and
//! waits inside `clSetUserEventStatus` instead. Nothing tells the two apart in advance, so it waits
//! for a limited time, unless it has set the events of its last such release itself.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use clgl_core::settings;

use crate::event::{ContextReference, Event, wait_until};
use crate::handle::{ContextId, EventId};
use crate::table::lock;
use crate::user_events::{self, UserEvent};

/// `CLGL_SHARING_WAIT`.
static LIMIT: LazyLock<Duration> = LazyLock::new(|| {
    let given = settings::text("CLGL_SHARING_WAIT").and_then(|text| {
        let limit = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
        if limit.is_none() {
            say!("ignoring CLGL_SHARING_WAIT={text}: it takes a number of seconds");
        }
        limit
    });
    given.unwrap_or(Duration::from_secs(5))
});

/// A release that has returned before it was complete.
struct Unfinished {
    thread: ThreadId,
    holders: Vec<Arc<UserEvent>>,
    event: Event,
    _context: ContextReference,
}

static UNFINISHED: Mutex<Vec<Unfinished>> = Mutex::new(Vec::new());

thread_local! {
    static SETTING: Cell<bool> = const { Cell::new(false) };
}

/// What each thread has shown in one context.
#[derive(Default)]
pub struct Habits(Mutex<HashMap<ThreadId, Habit>>);

#[derive(Default)]
struct Habit {
    sets_its_own: bool,
    /// The events of its last release, if that returned early.
    last: Vec<Arc<UserEvent>>,
}

fn are_set(events: &[Arc<UserEvent>]) -> bool {
    events.iter().all(|event| event.is_set())
}

impl Habits {
    /// Waits for the release of `event`, which `holders` hold. False if it is not complete.
    pub fn wait(&self, context: ContextId, event: &Event, holders: Vec<Arc<UserEvent>>) -> bool {
        let thread = thread::current().id();
        let Habit { sets_its_own, last } = lock(&self.0).remove(&thread).unwrap_or_default();
        let sets_its_own =
            last.iter().any(|it| it.setter() == Some(thread)) || sets_its_own && !are_set(&last);
        let in_vain =
            is_setting() || sets_its_own || holders.iter().any(|it| it.is_overdue.load(SeqCst));
        let limit = if in_vain { Duration::ZERO } else { *LIMIT };
        let is_free = wait_until(limit, || are_set(&holders) || event.handle().has_ended());
        if is_free && !is_setting() {
            // A failure is for the event to tell.
            let _ = event.wait();
            return true;
        }
        if !in_vain {
            holders.iter().for_each(|it| it.is_overdue.store(true, SeqCst));
        }
        let last = if holders.is_empty() { last } else { holders.clone() };
        lock(&self.0).insert(thread, Habit { sets_its_own, last });
        let (event, _context) = (event.clone(), ContextReference::new(context));
        lock(&UNFINISHED).push(Unfinished { thread, holders, event, _context });
        false
    }
}

/// Runs the `call` that sets a user event, and then waits for this thread's releases that it frees.
pub fn set<T>(event: EventId, call: impl FnOnce() -> T) -> T {
    let event = user_events::note_set(event);
    let is_nested = SETTING.replace(true);
    let result = call();
    SETTING.set(is_nested);
    let thread = thread::current().id();
    let is_due = |release: &mut Unfinished| {
        let was_held = || event.iter().any(|it| release.holders.iter().any(|h| Arc::ptr_eq(h, it)));
        are_set(&release.holders) && if release.thread == thread { !is_nested } else { was_held() }
    };
    let freed: Vec<_> = lock(&UNFINISHED).extract_if(.., is_due).collect();
    for release in freed.iter().filter(|release| release.thread == thread) {
        let _ = release.event.wait();
    }
    result
}

/// Whether this thread is inside the call that sets a user event. A driver may run callbacks there
/// before it lets the waiting commands go, so they must not wait for any.
pub fn is_setting() -> bool {
    SETTING.get()
}
