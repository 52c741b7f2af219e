//! Acquire and release as commands: their events, and their place among other commands.

use std::collections::BTreeSet;
use std::sync::mpsc;

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{Event, Memory, Queue, Value};
use clgl_helpers::sharing::Access;
use clgl_helpers::{Format, Result, calls};
use opencl_sys::cl_egl::{CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR, CL_COMMAND_RELEASE_EGL_OBJECTS_KHR};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::gate::{ACQUIRE, Gate, RELEASE};
use crate::kernels::GLOBAL_SIZE;
use crate::rules;
use crate::spec::{Spec, TARGETS};
use crate::stop::{Checked, during, equal, require, require_that};
use crate::subject::Subject;
use crate::trial::{Trial, without_gl};
use crate::view::{Route, View};

/// Which thread enqueues. A driver may treat the one that has GL current in a way of its own.
#[derive(Clone, Copy)]
enum Thread {
    WithGl,
    WithoutGl,
}

impl Thread {
    fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::WithGl => work(),
            Self::WithoutGl => without_gl(work),
        }
    }
}

type Body = fn(&Subject<'_>, &View<'_>, Thread) -> Checked;

pub fn list(catalog: &mut Catalog) {
    let checks: [(&str, _, Body); 8] = [
        ("acquire_waits_for_its_list", rules::ORDER, acquire_waits),
        ("release_waits_for_its_list", rules::ORDER, release_waits_for_its_list),
        ("release_waits_for_its_queue", rules::ORDER, release_waits_for_its_queue),
        ("out_of_order_queue", rules::ORDER, out_of_order),
        ("three_queues", rules::ALL_QUEUES, three_queues),
        ("event_info", rules::EVENTS, event_info),
        ("event_times", rules::EVENTS, event_times),
        ("event_callback", rules::EVENTS, event_callback),
    ];
    for (object, spec) in [("texture", catalog.texture(33, 17)), ("buffer", Spec::buffer(1001))] {
        for (place, thread) in [("gl_thread", Thread::WithGl), ("other_thread", Thread::WithoutGl)]
        {
            for (name, rule, body) in checks {
                catalog.add(
                    format_args!("order/{name}/{object}/{place}"),
                    rule,
                    Repeat::InOpencl,
                    spec,
                    move |trial, spec| {
                        let access =
                            if rule == rules::EVENTS { Access::Read } else { Access::ReadWrite };
                        let subject = Subject::new(trial, spec, access)?;
                        let view = View::in_use(&subject)?;
                        subject.upload()?;
                        trial.finish_gl()?;
                        body(&subject, &view, thread)
                    },
                );
            }
        }
    }
    // A driver may move data in another way when it cannot do so at once.
    for target in catalog.targets(&TARGETS) {
        let name = format!("order/behind_a_user_event/{}", target.word);
        let spec = (target.make)(Format::RGBA8);
        catalog.add(name, rules::ORDER, Repeat::InOpencl, spec, behind_a_user_event);
    }
    for (name, rule, views) in
        [("frames_pile_up", rules::ORDER, 1), ("two_objects_take_turns", rules::SHARED_TWICE, 2)]
    {
        let body = move |trial: &Trial<'_>, spec| frames_pile_up(trial, spec, views);
        catalog.add(format_args!("order/{name}"), rule, Repeat::InOpencl, Spec::buffer(64), body);
    }
}

/// Plain buffers with which commands that do not block take data out of and into an object.
struct Staging {
    seen: Memory,
    next: Memory,
}

impl Staging {
    fn new(subject: &Subject<'_>) -> Result<Self> {
        let buffer = || subject.trial.plain_buffer(subject.fresh()?.bytes());
        Ok(Self { seen: buffer()?, next: buffer()? })
    }

    fn exchange(&self, queue: &Queue, memory: &Memory, after: &[&Event]) -> Result<Event> {
        let read = queue.copy(memory, &self.seen, after)?;
        queue.copy(&self.next, memory, &[&read])
    }

    /// Fails unless the exchange saw GL's data, and GL now has the new data.
    fn verify(&self, subject: &Subject<'_>, view: &View<'_>) -> Checked {
        let read = |memory| {
            let mut pixels = subject.expected();
            subject.trial.queue().read(memory, pixels.bytes_mut()).map(|()| view.reordered(pixels))
        };
        // GL reads first: a blocking command could do what the release has left undone.
        let in_gl = subject.read()?;
        subject.compare("OpenCL reads", &read(&self.seen)?, Tolerance::EXACT)?;
        subject.expect(read(&self.next)?);
        subject.compare("GL reads", &in_gl, Tolerance::EXACT)
    }
}

/// Which command waits for a user event.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Acquire,
    Exchange,
    Release,
}

/// An acquire, an exchange and a release, on a queue each. If `is_chained`, each waits for the
/// event of the one before it.
fn held_frame(
    subject: &Subject<'_>,
    view: &View<'_>,
    thread: Thread,
    queues: [&Queue; 3],
    held: Held,
    is_chained: bool,
) -> Checked {
    let (trial, memory) = (subject.trial, view.memory());
    let (staging, hand_over) = (Staging::new(subject)?, trial.hand_over());
    let gate = Gate::new(trial.context())?;
    let waits = |command, before: Option<_>| -> Vec<&Event> {
        (held == command)
            .then(|| gate.event())
            .into_iter()
            .chain(before.filter(|_| is_chained))
            .collect()
    };
    let acquire = || hand_over.acquire(queues[0], &[memory], &waits(Held::Acquire, None));
    let acquired = thread.run(|| gate.allowing(ACQUIRE, acquire))?;
    match held {
        Held::Acquire => gate.holds(queues[0], &acquired, "the acquire")?,
        _ => queues[0].flush()?,
    }
    let exchanged = staging.exchange(queues[1], memory, &waits(Held::Exchange, Some(&acquired)))?;
    gate.allowing(RELEASE, || queues[1].flush())?;
    let release =
        || hand_over.release(queues[2], &[memory], &waits(Held::Release, Some(&exchanged)));
    let released = thread.run(|| gate.allowing(RELEASE, release))?;
    gate.holds(queues[2], &released, "the release")?;
    gate.open()?;
    released.wait()?;
    staging.verify(subject, view)
}

fn in_order(subject: &Subject<'_>, view: &View<'_>, thread: Thread, held: Held) -> Checked {
    held_frame(subject, view, thread, [&subject.trial.new_queue(0)?; 3], held, false)
}

fn acquire_waits(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    in_order(subject, view, thread, Held::Acquire)
}

fn release_waits_for_its_list(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    in_order(subject, view, thread, Held::Release)
}

fn release_waits_for_its_queue(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    in_order(subject, view, thread, Held::Exchange)
}

fn out_of_order(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    let queue = subject.trial.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
    held_frame(subject, view, thread, [&queue; 3], Held::Acquire, true)
}

fn three_queues(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    let queue = || subject.trial.new_queue(0);
    held_frame(subject, view, thread, [&queue()?, &queue()?, &queue()?], Held::Exchange, true)
}

fn behind_a_user_event(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let view = View::in_use(&subject)?;
    let (queue, memory, hand_over) = (trial.queue(), view.memory(), trial.hand_over());
    subject.upload()?;
    trial.finish_gl()?;
    let gate = Gate::new(trial.context())?;
    without_gl(|| gate.allowing(ACQUIRE, || hand_over.acquire(queue, &[memory], &[gate.event()])))?;
    gate.open()?;
    let exchanged = view.verify(Route::Host).and_then(|()| view.write(Route::Host));
    let gate = Gate::new(trial.context())?;
    let release = || hand_over.release(queue, &[memory], &[gate.event()]);
    let released = without_gl(|| gate.allowing(RELEASE, release))?;
    gate.open()?;
    released.wait()?;
    exchanged.and_then(|()| subject.verify())
}

/// The complete events of an acquire and a release, each with the command type that it must have.
fn events(
    subject: &Subject<'_>,
    view: &View<'_>,
    thread: Thread,
    queue: &Queue,
) -> Checked<[(&'static str, Event, u32); 2]> {
    let (hand_over, memory) = (subject.trial.hand_over(), view.memory());
    let acquired = thread.run(|| hand_over.acquire(queue, &[memory], &[]))?;
    let released = thread.run(|| hand_over.release(queue, &[memory], &[]))?;
    released.wait()?;
    let kinds = match subject.trial.alone() {
        Some(_) => [CL_COMMAND_MARKER; 2],
        None if subject.trial.is_egl() => {
            [CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR, CL_COMMAND_RELEASE_EGL_OBJECTS_KHR]
        }
        None => [CL_COMMAND_ACQUIRE_GL_OBJECTS, CL_COMMAND_RELEASE_GL_OBJECTS],
    };
    Ok([("the acquire", acquired, kinds[0]), ("the release", released, kinds[1])])
}

fn event_info(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    let queue = subject.trial.new_queue(0)?;
    events(subject, view, thread, &queue)?.iter().try_for_each(|(command, event, kind)| {
        let queries = || {
            event.wait()?;
            equal("CL_EVENT_COMMAND_TYPE", event.value(CL_EVENT_COMMAND_TYPE)?, *kind)?;
            equal(
                "CL_EVENT_COMMAND_QUEUE",
                event.value(CL_EVENT_COMMAND_QUEUE)?,
                queue.raw().addr(),
            )?;
            equal(
                "CL_EVENT_CONTEXT",
                event.value(CL_EVENT_CONTEXT)?,
                subject.trial.context().raw().addr(),
            )?;
            equal("CL_EVENT_COMMAND_EXECUTION_STATUS", event.status()?, CL_COMPLETE)
        };
        during(command, queries())
    })
}

fn event_times(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    let queue = subject.trial.new_queue(CL_QUEUE_PROFILING_ENABLE)?;
    for (command, event, _) in events(subject, view, thread, &queue)? {
        event.wait()?;
        let stages = CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END;
        let times = stages.map(|stage| event.time(stage)).collect::<Result<Vec<_>>>()?;
        let complaint = format!("{command} was queued, submitted, started and ended at {times:?}");
        require_that(times.is_sorted() && times[3] > 0, "the times are out of order", complaint)?;
    }
    Ok(())
}

/// A callback that never comes ends the check at its time limit.
fn event_callback(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Checked {
    let (trial, memory) = (subject.trial, view.memory());
    let (queue, hand_over, (sender, receiver)) =
        (trial.new_queue(0)?, trial.hand_over(), mpsc::channel());
    let watched = |event: Event| {
        let sender = sender.clone();
        event.on_complete(move |event| _ = sender.send(event.raw().addr())).map(|()| event)
    };
    let gate = Gate::new(trial.context())?;
    let acquire = || hand_over.acquire(&queue, &[memory], &[gate.event()]);
    let acquired = watched(thread.run(|| gate.allowing(ACQUIRE, acquire))?)?;
    gate.holds(&queue, &acquired, "the acquire")?;
    let mut seen: BTreeSet<usize> = receiver.try_iter().collect();
    require(
        seen.is_empty() || gate.is_open(),
        "a callback came before the event that the acquire waits for",
    )?;
    let release = || hand_over.release(&queue, &[memory], &[]);
    let released = watched(thread.run(|| gate.allowing(RELEASE, release))?)?;
    gate.open()?;
    queue.finish()?;
    // A callback is due only before its event is deleted.
    let expected = [acquired, released].map(|event| event.raw().addr());
    drop(queue);
    let wait = || seen.extend(receiver.iter().take(2 - seen.len()));
    calls::report("a wait for callbacks", "", wait, |()| String::new());
    equal("the set of events that callbacks were given", seen, expected.into())
}

/// Frames wait behind a user event. Where two `views` take turns, each result has to pass through GL.
fn frames_pile_up(trial: &Trial<'_>, spec: Spec, views: usize) -> Checked {
    const FRAMES: u8 = 100;
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let views = (0..views).map(|_| View::new(&subject)).collect::<Checked<Vec<_>>>()?;
    let (queue, hand_over) = (trial.new_queue(0)?, trial.hand_over());
    let (kernel, size) = (trial.kernel(spec, "increment")?, views[0].size());
    let gate = Gate::new(trial.context())?;
    queue.marker(&[gate.event()])?;
    for (number, view) in (0..FRAMES).zip(views.iter().cycle()) {
        if number == FRAMES / 2 {
            gate.open()?;
        }
        let memory = view.memory();
        without_gl(|| gate.allowing(ACQUIRE, || hand_over.acquire(&queue, &[memory], &[])))?;
        let arguments = [Value::Memory(memory), Value::Bytes(bytemuck::bytes_of(&size))];
        queue.run(&kernel, &GLOBAL_SIZE, &arguments, &[])?;
        without_gl(|| gate.allowing(RELEASE, || hand_over.release(&queue, &[memory], &[])))?;
    }
    queue.finish()?;
    let mut pixels = subject.expected();
    pixels.bytes_mut().iter_mut().for_each(|byte| *byte = byte.wrapping_add(FRAMES));
    subject.expect(pixels);
    subject.verify()
}
