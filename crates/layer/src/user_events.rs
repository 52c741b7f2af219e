//! The application's user events that are not set yet. Waiting for a queue that waits for one of
//! them could be waiting for ever.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use opencl_sys::CL_EVENT_COMMAND_QUEUE;

use crate::driver::{self, Handle};
use crate::table::{Table, lock};

pub struct UserEvent {
    context: Handle,
    /// The queues with a command that waits for it, directly or through other commands.
    /// Empty again once it is set.
    queues: Mutex<BTreeSet<Handle>>,
}

impl UserEvent {
    pub fn holds_commands(&self) -> bool {
        !lock(&self.queues).is_empty()
    }
}

pub static USER_EVENTS: Table<Arc<UserEvent>> = Table::new();

thread_local! {
    static SETTING: Cell<bool> = const { Cell::new(false) };
}

pub fn note_created(event: Handle, context: Handle) {
    USER_EVENTS.enter(event, Arc::new(UserEvent { context, queues: Mutex::default() }));
}

/// Notes the wait list of a command in `queue`.
pub fn note_awaited(queue: Handle, wait_list: &[Handle]) {
    for &event in wait_list {
        if let Some(user_event) = USER_EVENTS.get(event) {
            if !user_event.holds_commands() {
                // The command holds it now, whether or not the application does.
                USER_EVENTS.retain(event);
            }
            lock(&user_event.queues).insert(queue);
        } else if !USER_EVENTS.select(|it| it.holds_commands()).is_empty()
            && !driver::has_ended(event)
            && let Ok(other) = driver::info(next!(clGetEventInfo), event, CL_EVENT_COMMAND_QUEUE)
        {
            for user_event in holding(other) {
                lock(&user_event.queues).insert(queue);
            }
        }
    }
}

/// Runs the call that sets `event`. The driver may run callbacks inside it, before it has let the
/// waiting commands go, so until it returns the event counts as unset on this thread alone.
pub fn set<T>(event: Handle, call: impl FnOnce() -> T) -> T {
    if let Some(user_event) = USER_EVENTS.remove(event) {
        lock(&user_event.queues).clear();
    }
    let outer = SETTING.replace(true);
    let result = call();
    SETTING.set(outer);
    result
}

/// Whether this thread is inside the call that sets a user event.
pub fn is_setting() -> bool {
    SETTING.get()
}

/// The unset user events that a command in `queue` is known to wait for.
pub fn holding(queue: Handle) -> Vec<Arc<UserEvent>> {
    USER_EVENTS.select(|event| lock(&event.queues).contains(&queue))
}

/// Whether a context has an unset user event. The wait lists of extensions pass us by, so any
/// queue might wait for it.
pub fn any_unset_in(context: Handle) -> bool {
    !USER_EVENTS.select(|event| event.context == context).is_empty()
}
