//! Acquire and release as commands in a queue.
//!
//! In general a copy is a job for the worker, between two commands: the first tells it when to
//! start, and the second waits for a user event until it is done. The caller never waits.
//!
//! When GL is current on the calling thread, and nothing in the queue can depend on what the
//! application does next, the calling thread asks the worker directly. That saves the user events,
//! and keeps the promise of `cl_khr_gl_event` that later GL calls come after a release.
//! A large acquire is faster the general way. EGL images promise no order, and always go that way.

use std::sync::Arc;

use clgl_core::sys::gl::Gl;

use crate::context::Context;
use crate::event::{Event, PendingEvent};
use crate::gl::{self, Trigger};
use crate::handle::{EventId, QueueId};
use crate::object::{Change, Object};
use crate::report::Result;
use crate::user_events::UserEvent;
use crate::{device, patience};

/// The size from which a faster copy outweighs the mapping, and a user event.
const WORTH_MAPPING: usize = 1 << 20;

/// One acquire or release, while it is being enqueued as a chain of the driver's commands.
pub struct Command<'a> {
    context: &'a Context,
    queue: QueueId,
    wait_list: &'a [EventId],
    /// The unset user events that it may depend on.
    holders: Vec<Arc<UserEvent>>,
    chain: Vec<Event>,
}

/// The events of a chain. The last one stands for the whole.
pub struct Span {
    pub earlier: Vec<Event>,
    pub last: Event,
}

impl<'a> Command<'a> {
    pub fn new(
        context: &'a Context,
        queue: QueueId,
        wait_list: &'a [EventId],
        holders: Vec<Arc<UserEvent>>,
    ) -> Self {
        Self { context, queue, wait_list, holders, chain: Vec::new() }
    }

    /// Whether a wait for it could be a wait for the calling thread itself.
    fn may_need_its_caller(&self) -> bool {
        !self.holders.is_empty() || patience::is_setting()
    }

    /// What the next link waits for.
    fn after(&self) -> Vec<EventId> {
        self.chain.last().map_or_else(|| self.wait_list.to_vec(), |last| vec![last.handle()])
    }

    fn link(&mut self, last: Event) {
        self.chain.push(last);
    }

    /// Enqueues a command that only waits. In a queue without order that cannot be a marker, which
    /// on some drivers waits for everything before it. Moving an object to where it is does nothing.
    fn idle(&self, object: Option<&Arc<Object>>, after: &[EventId]) -> Result<Event> {
        let unordered = self.queue.is_unordered() && !self.context.quirks.crashes_on_idle_migration;
        match object.filter(|_| unordered) {
            Some(object) => object.memory.migrate(self.queue, after),
            None => Event::marker(self.queue, after),
        }
    }

    /// Keeps the command that starts a job out of the batch of the one that waits for it.
    fn end_batch(&self) -> Result {
        if self.context.quirks.completes_in_batches { self.queue.flush() } else { Ok(()) }
    }

    /// Has the object's worker do `work` once the command of `event` has ended, and then set `done`.
    fn schedule(
        &self,
        object: &Arc<Object>,
        event: Event,
        done: PendingEvent,
        work: impl Fn(&Object, Gl) -> Result + Send + 'static,
    ) {
        let (trigger, kept) = (Trigger::Event(event, self.context.quirks), Arc::clone(object));
        object.worker.schedule(trigger, self.holders.clone(), done, move |gl| work(&kept, gl));
    }

    /// Ends the chain, which needs a link even if there was nothing to copy.
    fn close(mut self, objects: &[Arc<Object>]) -> Result<Span> {
        let last = match self.chain.pop() {
            Some(last) => last,
            None => self.idle(objects.first(), self.wait_list)?,
        };
        self.queue.flush()?;
        Ok(Span { earlier: self.chain, last })
    }

    pub fn acquire(mut self, objects: &[Arc<Object>]) -> Result<Span> {
        let on_gl_thread = is_on_gl_thread(objects);
        if on_gl_thread {
            gl::finish_callers_work();
        }
        let direct = on_gl_thread
            && !self.may_need_its_caller()
            && !objects[0].worker.has_jobs_waiting()
            && self.wait_list.iter().all(|event| event.has_ended());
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
    /// other device maps into pinned pages, which it copies from much faster; but pinning them
    /// takes longer than one copy saves, and many objects are acquired only once.
    fn is_faster_mapped(&self, object: &Object) -> bool {
        object.memory.shape.bytes() >= WORTH_MAPPING
            && !self.context.quirks.refuses_early_unmap
            && (self.context.devices[0].is_cpu() || object.memory.has_uploaded())
    }

    fn fetch_now(&mut self, object: &Arc<Object>) -> Result {
        let (shared, staging) = (Arc::clone(object), object.memory.staging()?);
        // SAFETY: no copy waits, and no upload runs.
        if object.worker.call(move |gl| shared.fetch(gl, unsafe { staging.get() }))? {
            self.link(object.memory.upload(self.queue, &self.after())?);
        }
        Ok(())
    }

    /// A mapping, since a driver may read the source of a write as soon as that is enqueued.
    fn fetch_later(&mut self, object: &Arc<Object>) -> Result {
        if self.context.quirks.refuses_early_unmap {
            return self.upload_later(object);
        }
        let mut done = PendingEvent::new(self.context.handle)?;
        let (mapping, mapped) = object.memory.map(self.queue, &self.after())?;
        let unmapped =
            done.hold(&mapped, |after| object.memory.unmap(self.queue, &mapping, after))?;
        self.link(mapped.clone());
        self.link(unmapped);
        // SAFETY: the job runs after the map, and the unmap waits for its user event.
        let work = move |it: &Object, gl| unsafe { it.fetch_mapped(gl, &mapping) };
        self.schedule(object, mapped, done, work);
        Ok(())
    }

    fn upload_later(&mut self, object: &Arc<Object>) -> Result {
        let mut done = PendingEvent::new(self.context.handle)?;
        let staging = object.memory.staging()?;
        let ready = self.idle(Some(object), &self.after())?;
        self.end_batch()?;
        let uploaded = done.hold(&ready, |after| object.memory.upload(self.queue, after))?;
        self.link(ready.clone());
        self.link(uploaded);
        // SAFETY: the job runs after the commands before it, and the upload waits for its user event.
        let work = move |it: &Object, gl| it.fetch(gl, unsafe { staging.get() }).map(drop);
        self.schedule(object, ready, done, work);
        Ok(())
    }

    pub fn release(mut self, objects: &[Arc<Object>]) -> Result<Span> {
        let must_wait = device::offers_gl_event() && is_on_gl_thread(objects);
        let direct = must_wait && !self.may_need_its_caller();
        for object in objects {
            match object.note_release() {
                Some(change) if direct => self.store_now(object, change)?,
                Some(change) => self.store_later(object, change)?,
                None => {}
            }
        }
        let (context, holders) = (self.context, self.holders.clone());
        let span = self.close(objects)?;
        if direct {
            // A failure is for the event to tell.
            let _ = span.last.wait();
        } else if must_wait && !context.habits.wait(context.handle, &span.last, holders) {
            objects.iter().for_each(|object| object.note_late_release());
        }
        Ok(span)
    }

    /// Copies objects to GL that stay acquired, for a program that takes a flush for a release.
    pub fn flush(mut self, objects: &[Arc<Object>]) -> Result {
        if is_on_gl_thread(objects) && !self.may_need_its_caller() {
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
            object.worker.call(move |gl| unsafe { shared.store(gl, bytes, change) })?;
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
        // SAFETY: the job runs after the download, and the release waits for its user event.
        let work = move |it: &Object, gl| unsafe { it.store(gl, bytes, change) };
        self.schedule(object, read, done, work);
        Ok(())
    }
}

/// Whether `objects` are GL's, and this thread has a context that is promised their order.
fn is_on_gl_thread(objects: &[Arc<Object>]) -> bool {
    objects
        .first()
        .is_some_and(|it| it.source.egl_image.is_none() && it.worker.home.is_gl_current())
}
