//! The threads that set the layer's user events. A driver may run the application's callbacks inside
//! that call, and they can take any time: so it is not made on the GL thread, nor behind another.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use clgl_core::guard;

use crate::table::lock;

/// What a main thread has: drivers compile shaders and kernels on the calling thread.
const STACK: usize = 8 << 20;
/// How many stay for later tasks.
const MOST_IDLE: usize = 4;

type Task = Box<dyn FnOnce() + Send>;

thread_local! {
    static IS_OURS: Cell<bool> = const { Cell::new(false) };
}

/// Starts a thread of the layer's.
pub fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.into()).stack_size(STACK).spawn(|| {
        IS_OURS.set(true);
        body();
    })
}

pub fn is_the_layers_thread() -> bool {
    IS_OURS.get()
}

/// The threads end when this drops and their tasks are done.
pub struct Setters {
    tasks: Sender<Task>,
    shared: Arc<Shared>,
}

struct Shared {
    tasks: Mutex<Receiver<Task>>,
    /// The threads that no task is meant for yet.
    idle: AtomicUsize,
}

impl Setters {
    pub fn new() -> Self {
        let (tasks, inbox) = channel();
        Self { tasks, shared: Arc::new(Shared { tasks: Mutex::new(inbox), idle: 0.into() }) }
    }

    /// Runs `task` on an idle thread, or on a new one.
    pub fn run(&self, task: impl FnOnce() + Send + 'static) {
        let shared = Arc::clone(&self.shared);
        if shared.idle.fetch_update(SeqCst, SeqCst, |idle| idle.checked_sub(1)).is_ok()
            || spawn("clgl-events", move || shared.serve()).is_ok()
        {
            let _ = self.tasks.send(Box::new(task));
        } else {
            task();
        }
    }
}

impl Shared {
    fn serve(&self) {
        loop {
            let Ok(task) = lock(&self.tasks).recv() else { return };
            guard("clgl-sharing", (), task);
            let stay = |idle| (idle < MOST_IDLE).then_some(idle + 1);
            if self.idle.fetch_update(SeqCst, SeqCst, stay).is_err() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn no_task_waits_behind_one_that_blocks() {
        let setters = Setters::new();
        for count in [3 * MOST_IDLE, 1, 2 * MOST_IDLE] {
            let (all_running, (ended, endings)) = (Arc::new(Barrier::new(count)), channel());
            for _ in 0..count {
                let (all_running, ended) = (Arc::clone(&all_running), ended.clone());
                setters.run(move || ended.send(all_running.wait()).unwrap());
            }
            assert_eq!(endings.iter().take(count).count(), count);
        }
    }
}
