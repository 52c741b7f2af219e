//! The application's user events that are not set yet, and the commands that depend on each.
//! A thread that waits for such a command could be waiting for itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};

use opencl_sys::CL_QUEUE_DEVICE;

use crate::handle::{ContextId, EventId, Handle, QueueId};
use crate::quirks::Quirks;
use crate::table::{Table, lock};

pub static UNSET: Table<EventId, Arc<UserEvent>> = Table::new();
/// The application has the address of a command that does not come through the layer.
static HAS_UNSEEN_COMMANDS: AtomicBool = AtomicBool::new(false);

pub struct UserEvent {
    handle: EventId,
    context: ContextId,
    set_by: OnceLock<ThreadId>,
    /// A release has given up waiting for it.
    pub is_overdue: AtomicBool,
    held: Mutex<Held>,
}

impl UserEvent {
    pub fn setter(&self) -> Option<ThreadId> {
        self.set_by.get().copied()
    }

    pub fn is_set(&self) -> bool {
        self.setter().is_some()
    }
}

/// The commands that wait for one user event, directly or through others.
#[derive(Default)]
struct Held {
    events: BTreeSet<EventId>,
    /// How many of each order a queue has.
    commands: BTreeMap<(QueueId, Order), usize>,
}

impl Held {
    fn holds(&self, queue: QueueId, wait_list: &[EventId], order: Order) -> bool {
        let has = |order| self.commands.get(&(queue, order)).is_some_and(|&count| count > 0);
        wait_list.iter().any(|event| self.events.contains(event))
            || has(Order::Barrier)
            || order != Order::Free && (has(Order::Free) || has(Order::Marker))
    }
}

/// How a command stands to the others in its queue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// It waits for its wait list, and for barriers.
    Free,
    /// It waits for all earlier commands: on some drivers even a marker with a wait list does.
    Marker,
    /// Later ones wait for it too. In a queue that keeps its order, each command is one.
    Barrier,
}

pub fn note_created(handle: EventId, context: ContextId) {
    let held = Mutex::new(Held { events: [handle].into(), ..Held::default() });
    let event =
        UserEvent { handle, context, set_by: OnceLock::new(), is_overdue: false.into(), held };
    UNSET.enter(handle, Arc::new(event));
}

pub fn note_set(handle: EventId) -> Option<Arc<UserEvent>> {
    UNSET.remove(handle).inspect(|event| _ = event.set_by.set(thread::current().id()))
}

pub fn note_unseen_commands() {
    HAS_UNSEEN_COMMANDS.store(true, SeqCst);
}

/// A command that is being enqueued. It counts from before the call, which may block, and stops
/// counting if it drops without [`Self::enqueued`].
pub struct Dependent {
    place: (QueueId, Order),
    holders: Vec<Arc<UserEvent>>,
    others: Vec<Arc<UserEvent>>,
}

impl Dependent {
    pub fn new(queue: QueueId, wait_list: &[EventId], order: Order) -> Self {
        let unset = UNSET.select(|_| true);
        let overtakes = || queue.info(CL_QUEUE_DEVICE).is_ok_and(|it| Quirks::of(it).overtakes);
        let is_free = !unset.is_empty() && queue.is_unordered() && overtakes();
        let order = if is_free { order } else { Order::Barrier };
        let (holders, others): (Vec<_>, _) =
            unset.into_iter().partition(|it| lock(&it.held).holds(queue, wait_list, order));
        for holder in &holders {
            let mut held = lock(&holder.held);
            let is_first = held.commands.is_empty();
            *held.commands.entry((queue, order)).or_default() += 1;
            drop(held);
            if is_first {
                // The command holds it now, whether or not the application does.
                UNSET.retain(holder.handle);
            }
        }
        Self { place: (queue, order), holders, others }
    }

    /// The unset user events that it may wait for.
    pub fn holders(&self, context: ContextId) -> Vec<Arc<UserEvent>> {
        let is_possible =
            |it: &&Arc<UserEvent>| it.context == context && HAS_UNSEEN_COMMANDS.load(SeqCst);
        self.holders.iter().chain(self.others.iter().filter(is_possible)).cloned().collect()
    }

    /// Notes that the driver has taken the command, and given it `event`.
    pub fn enqueued(mut self, event: Option<EventId>) {
        let holders = std::mem::take(&mut self.holders);
        if let Some(event) = event {
            holders.iter().for_each(|it| _ = lock(&it.held).events.insert(event));
            // The handle may be that of a held command which has failed and gone.
            self.others.iter().for_each(|it| _ = lock(&it.held).events.remove(&event));
        }
    }
}

impl Drop for Dependent {
    fn drop(&mut self) {
        for holder in &self.holders {
            lock(&holder.held).commands.entry(self.place).and_modify(|count| *count -= 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::cast;

    use super::*;

    #[test]
    fn a_command_is_held_by_its_wait_list_and_by_the_order_of_its_queue() {
        let ([queue, other_queue], [event, other_event]) = (cast([1usize, 2]), cast([3usize, 4]));
        let orders = [Order::Free, Order::Marker, Order::Barrier];
        for earlier in orders {
            let held = Held { events: [event].into(), commands: [((queue, earlier), 1)].into() };
            for later in orders {
                let passes = later == Order::Free && earlier != Order::Barrier;
                assert_eq!(held.holds(queue, &[], later), !passes);
                assert!(held.holds(other_queue, &[other_event, event], later));
                assert!(!held.holds(other_queue, &[other_event], later));
            }
        }
    }
}
