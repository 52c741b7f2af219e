//! Acquire and release as commands in a queue.
//!
//! In general a copy is a job for the worker, between two commands: the first tells it when to
//! start, and the second waits for a user event until it is done. The caller never waits.
//!
//! When GL is current on the calling thread, and nothing in the queue can depend on what the
//! application does next, the calling thread asks the worker directly. That saves the user events,
//! and keeps the promise of `cl_khr_gl_event` that later GL calls come after a release.
//! A large acquire is faster the general way.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use clgl_core::sys::gl::Gl;
use opencl_sys::*;

use crate::context::Context;
use crate::driver::{self, Event, Handle, PendingEvent};
use crate::gl::{self, Trigger, Worker};
use crate::object::{Change, Object};
use crate::report::Result;
use crate::{device, user_events};

/// How long a release waits where it cannot tell whether its caller is what holds the queue up.
const BRIEFLY: Duration = Duration::from_secs(1);

/// The size from which a faster copy outweighs the mapping, and a user event.
const WORTH_MAPPING: usize = 1 << 20;

/// Why the calling thread cannot wait for the queue as long as it takes: it might wait for itself.
struct Obstacle {
    limit: Duration,
    cause: &'static str,
}

/// One acquire or release, while it is being enqueued as a chain of the driver's commands.
pub struct Command<'a> {
    context: &'a Context,
    worker: &'a Worker,
    queue: Handle,
    wait_list: &'a [Handle],
    chain: Vec<Event>,
}

/// The events of a chain. The last one stands for the whole.
pub struct Span {
    pub earlier: Vec<Event>,
    pub last: Event,
}

impl<'a> Command<'a> {
    pub fn new(context: &'a Context, queue: Handle, wait_list: &'a [Handle]) -> Result<Self> {
        Ok(Self { context, worker: context.worker()?, queue, wait_list, chain: Vec::new() })
    }

    /// For a thread with GL current; any other has no reason to wait.
    fn obstacle(&self) -> Option<Obstacle> {
        let (limit, cause) = if user_events::is_setting() {
            (Duration::ZERO, "it is enqueued from inside clSetUserEventStatus")
        } else if !user_events::holding(self.queue).is_empty() {
            (Duration::ZERO, "its queue waits for a user event that is not set")
        } else if user_events::any_unset_in(self.context.handle) {
            (BRIEFLY, "it is slow, and might wait for a user event that is not set")
        } else if self.worker.has_fences_waiting() {
            (BRIEFLY, "it is slow, and might wait for a GL fence that is not signalled")
        } else if self.context.has_run_native_kernels.load(SeqCst)
            && !self.wait_list.iter().copied().all(driver::has_ended)
        {
            (BRIEFLY, "it is slow, and might wait for a native kernel")
        } else {
            return None;
        };
        Some(Obstacle { limit, cause })
    }

    /// What the next link waits for.
    fn after(&self) -> Vec<Handle> {
        self.chain.last().map_or_else(|| self.wait_list.to_vec(), |last| vec![last.handle()])
    }

    fn link(&mut self, last: Event) {
        self.chain.push(last);
    }

    /// Enqueues a command that only waits. In a queue without order that cannot be a marker, which
    /// on some drivers waits for everything before it. Moving an object to where it is does nothing.
    fn idle(&self, object: Option<&Arc<Object>>, after: &[Handle]) -> Result<Event> {
        let properties: cl_command_queue_properties =
            driver::info(next!(clGetCommandQueueInfo), self.queue, CL_QUEUE_PROPERTIES)?;
        // NVIDIA's queues keep their order anyway, and its driver can crash on such a move.
        let unordered =
            properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 && !self.context.is_on_nvidia;
        match object.filter(|_| unordered) {
            Some(object) => object.memory.migrate(self.queue, after),
            None => Event::marker(self.queue, after),
        }
    }

    /// rusticl 22 completes no command until all that were flushed with it have started, so the one
    /// that starts a job must not go with the one that waits for it.
    fn end_batch(&self) -> Result {
        if self.context.is_on_rusticl { driver::flush(self.queue) } else { Ok(()) }
    }

    /// Has the worker do `work` once the command of `event` has ended, and then set `done`.
    fn schedule(
        &self,
        event: Event,
        done: PendingEvent,
        work: impl FnOnce(Gl) -> Result + Send + 'static,
    ) {
        // NVIDIA's driver can deadlock when a thread frees a buffer while an event has a callback.
        let trigger = match self.context.is_on_nvidia {
            true => Trigger::PolledEvent(event),
            false => Trigger::Event(event),
        };
        self.worker.schedule(trigger, user_events::holding(self.queue), done, work);
    }

    /// Ends the chain, which needs a link even if there was nothing to copy.
    fn close(mut self, objects: &[Arc<Object>]) -> Result<Span> {
        let last = match self.chain.pop() {
            Some(last) => last,
            None => self.idle(objects.first(), self.wait_list)?,
        };
        driver::flush(self.queue)?;
        Ok(Span { earlier: self.chain, last })
    }

    pub fn acquire(mut self, objects: &[Arc<Object>]) -> Result<Span> {
        let on_gl_thread = !objects.is_empty() && self.worker.share.is_gl_current();
        if on_gl_thread {
            gl::finish_callers_work();
        }
        let direct = on_gl_thread && self.obstacle().is_none() && !self.worker.has_copies_waiting();
        for (index, object) in objects.iter().enumerate() {
            let copied = match object.note_acquire() {
                true if direct
                    && !self.is_faster_mapped(object)
                    && !object.memory.is_uploading() =>
                {
                    self.fetch_now(object)
                }
                true => self.fetch_later(object),
                false => Ok(()),
            };
            copied.inspect_err(|_| objects[..=index].iter().for_each(|it| it.forget_acquire()))?;
        }
        self.close(objects)
    }

    /// A mapping is the object itself on a device that uses host memory, which saves a copy. Any
    /// other device maps into pinned pages, which it copies from much faster.
    fn is_faster_mapped(&self, object: &Object) -> bool {
        object.memory.shape.bytes() >= WORTH_MAPPING && !self.context.is_on_rusticl
    }

    fn fetch_now(&mut self, object: &Arc<Object>) -> Result {
        let shared = Arc::clone(object);
        // SAFETY: no copy waits, and no upload runs.
        if self.worker.call(move |gl| unsafe { shared.fetch(gl, shared.memory.staging()) })? {
            self.link(object.memory.upload(self.queue, &self.after())?);
        }
        Ok(())
    }

    /// A mapping, since a driver may read the source of a write as soon as that is enqueued.
    fn fetch_later(&mut self, object: &Arc<Object>) -> Result {
        // rusticl 22 refuses an unmap whose map has not run.
        if self.context.is_on_rusticl {
            return self.upload_later(object);
        }
        let mut done = PendingEvent::new(self.context.handle)?;
        let (mapping, mapped) = object.memory.map(self.queue, &self.after())?;
        let unmapped =
            done.hold(&mapped, |after| object.memory.unmap(self.queue, &mapping, after))?;
        self.link(mapped.clone());
        self.link(unmapped);
        let object = Arc::clone(object);
        // SAFETY: the job runs after the map, and the unmap waits for its user event.
        let work = move |gl| unsafe { object.fetch_mapped(gl, &mapping) };
        self.schedule(mapped, done, work);
        Ok(())
    }

    fn upload_later(&mut self, object: &Arc<Object>) -> Result {
        let mut done = PendingEvent::new(self.context.handle)?;
        let ready = self.idle(Some(object), &self.after())?;
        self.end_batch()?;
        let uploaded = done.hold(&ready, |after| object.memory.upload(self.queue, after))?;
        self.link(ready.clone());
        self.link(uploaded);
        let object = Arc::clone(object);
        // SAFETY: the job runs after the commands before it, and the upload waits for its user event.
        let work = move |gl| unsafe { object.fetch(gl, object.memory.staging()) }.map(drop);
        self.schedule(ready, done, work);
        Ok(())
    }

    pub fn release(mut self, objects: &[Arc<Object>]) -> Result<Span> {
        let must_wait =
            !objects.is_empty() && device::offers_gl_event() && self.worker.share.is_gl_current();
        let obstacle = must_wait.then(|| self.obstacle());
        for object in objects {
            match (object.note_release(), &obstacle) {
                (Some(change), Some(None)) => self.store_now(object, change)?,
                (Some(change), _) => self.store_later(object, change)?,
                (None, _) => {}
            }
        }
        let span = self.close(objects)?;
        if let Some(Some(Obstacle { limit, cause })) = obstacle {
            if !driver::wait_until(limit, || driver::has_ended(span.last.handle())) {
                objects.iter().for_each(|object| object.note_late_release(cause));
            }
        } else if must_wait {
            // A failure is for the event to tell.
            let _ = span.last.wait();
        }
        Ok(span)
    }

    /// Copies objects to GL that stay acquired, for a program that takes a flush for a release.
    pub fn flush(mut self, objects: &[Arc<Object>]) -> Result {
        if self.worker.share.is_gl_current() && self.obstacle().is_none() {
            for object in objects.iter().filter(|object| object.note_flush()) {
                // Even in a queue without order, this comes after the kernels.
                self.link(Event::marker(self.queue, &[])?);
                self.store_now(object, Change::Flushed)?;
            }
        }
        Ok(())
    }

    fn store_now(&mut self, object: &Arc<Object>, change: Change) -> Result {
        let (bytes, read) = object.memory.download(self.queue, &self.after())?;
        let arrived = read.wait().is_ok();
        self.link(read);
        if arrived {
            let shared = Arc::clone(object);
            // SAFETY: the download has completed, and the release that it is part of has not.
            self.worker.call(move |gl| unsafe { shared.store(gl, bytes, change) })?;
            // So that the command's profile includes the time in GL.
            self.link(self.idle(Some(object), &self.after())?);
        }
        Ok(())
    }

    fn store_later(&mut self, object: &Arc<Object>, change: Change) -> Result {
        let mut done = PendingEvent::new(self.context.handle)?;
        let (bytes, read) = object.memory.download(self.queue, &self.after())?;
        self.end_batch()?;
        let stored = done.hold(&read, |after| self.idle(Some(object), after))?;
        self.link(read.clone());
        self.link(stored);
        let object = Arc::clone(object);
        // SAFETY: the job runs after the download, and the release waits for its user event.
        let work = move |gl| unsafe { object.store(gl, bytes, change) };
        self.schedule(read, done, work);
        Ok(())
    }
}
