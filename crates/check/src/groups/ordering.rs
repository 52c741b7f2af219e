//! Acquire and release as commands: their events, and their place among other commands.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{Event, Memory, Queue, UserEvent};
use clgl_helpers::sharing::Access;
use clgl_helpers::{Format, Result};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::outcome::{Outcome, Stop, during, equal, require};
use crate::rules;
use crate::spec::{Spec, TARGETS};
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

type Body = fn(&Subject<'_>, &View<'_>, Thread) -> Outcome;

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
    for (object, spec) in [("texture", Spec::texture(33, 17)), ("buffer", Spec::buffer(1001))] {
        for (place, thread) in [("gl_thread", Thread::WithGl), ("other_thread", Thread::WithoutGl)]
        {
            for (name, rule, body) in checks {
                catalog.add(
                    format_args!("order/{name}/{object}/{place}"),
                    rule,
                    Repeat::InOpencl,
                    spec,
                    move |trial, spec| {
                        let subject = Subject::new(trial, spec, Access::ReadWrite)?;
                        let view = View::new(&subject)?;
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
    catalog.add(
        "order/frames_pile_up",
        rules::ORDER,
        Repeat::InOpencl,
        Spec::buffer(64),
        frames_pile_up,
    );
}

/// Fails if `event` completes although a user event holds it. The pause only gives a wrong driver time.
fn held_back(queue: &Queue, event: &Event, what: &str) -> Outcome {
    queue.flush()?;
    std::thread::sleep(Duration::from_millis(5));
    require(
        event.status()? > CL_COMPLETE,
        format_args!("{what} ended before the event that it waits for"),
    )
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
    fn verify(&self, subject: &Subject<'_>, view: &View<'_>) -> Outcome {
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
) -> Outcome {
    let (trial, memory) = (subject.trial, view.memory());
    let (staging, gate, hand_over) =
        (Staging::new(subject)?, UserEvent::new(trial.context())?, trial.hand_over());
    let (acquired, released) = thread.run(|| {
        fn waits<'a>(gate: Option<&'a Event>, before: Option<&'a Event>) -> Vec<&'a Event> {
            gate.into_iter().chain(before).collect()
        }
        let gate = |command| (held == command).then_some(&*gate);
        let acquired =
            hand_over.acquire(queues[0], &[memory], &waits(gate(Held::Acquire), None))?;
        queues[0].flush()?;
        let after = waits(gate(Held::Exchange), is_chained.then_some(&acquired));
        let exchanged = staging.exchange(queues[1], memory, &after)?;
        queues[1].flush()?;
        let after = waits(gate(Held::Release), is_chained.then_some(&exchanged));
        let released = hand_over.release(queues[2], &[memory], &after)?;
        Ok::<_, Stop>((acquired, released))
    })?;
    if held == Held::Acquire {
        held_back(queues[0], &acquired, "the acquire")?;
    }
    held_back(queues[2], &released, "the release")?;
    gate.set(CL_COMPLETE)?;
    released.wait()?;
    staging.verify(subject, view)
}

fn in_order(subject: &Subject<'_>, view: &View<'_>, thread: Thread, held: Held) -> Outcome {
    held_frame(subject, view, thread, [&subject.trial.new_queue(0)?; 3], held, false)
}

fn acquire_waits(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    in_order(subject, view, thread, Held::Acquire)
}

fn release_waits_for_its_list(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    in_order(subject, view, thread, Held::Release)
}

fn release_waits_for_its_queue(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    in_order(subject, view, thread, Held::Exchange)
}

fn out_of_order(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    let queue = subject.trial.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
    held_frame(subject, view, thread, [&queue; 3], Held::Acquire, true)
}

fn three_queues(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    let queue = || subject.trial.new_queue(0);
    held_frame(subject, view, thread, [&queue()?, &queue()?, &queue()?], Held::Exchange, true)
}

fn behind_a_user_event(trial: &Trial<'_>, spec: Spec) -> Outcome {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let view = View::new(&subject)?;
    let (queue, memory, hand_over) = (trial.queue(), view.memory(), trial.hand_over());
    subject.upload()?;
    trial.finish_gl()?;
    let gates = [UserEvent::new(trial.context())?, UserEvent::new(trial.context())?];
    without_gl(|| hand_over.acquire(queue, &[memory], &[&gates[0]]))?;
    gates[0].set(CL_COMPLETE)?;
    let exchanged = view.verify(Route::Host).and_then(|()| view.write(Route::Host));
    let released = without_gl(|| hand_over.release(queue, &[memory], &[&gates[1]]))?;
    gates[1].set(CL_COMPLETE)?;
    released.wait()?;
    exchanged.and_then(|()| subject.verify())
}

/// The complete events of an acquire and a release, each with the command type that it must have.
fn events(
    subject: &Subject<'_>,
    view: &View<'_>,
    thread: Thread,
    queue: &Queue,
) -> Outcome<[(&'static str, Event, u32); 2]> {
    let (hand_over, memory) = (subject.trial.hand_over(), view.memory());
    let acquired = thread.run(|| hand_over.acquire(queue, &[memory], &[]))?;
    let released = thread.run(|| hand_over.release(queue, &[memory], &[]))?;
    released.wait()?;
    let kind = |real| if subject.trial.alone().is_none() { real } else { CL_COMMAND_MARKER };
    Ok([
        ("the acquire", acquired, kind(CL_COMMAND_ACQUIRE_GL_OBJECTS)),
        ("the release", released, kind(CL_COMMAND_RELEASE_GL_OBJECTS)),
    ])
}

fn event_info(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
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

fn event_times(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    let queue = subject.trial.new_queue(CL_QUEUE_PROFILING_ENABLE)?;
    for (command, event, _) in events(subject, view, thread, &queue)? {
        event.wait()?;
        let stages = CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END;
        let times = stages.map(|stage| event.time(stage)).collect::<Result<Vec<_>>>()?;
        let complaint = format!("{command} was queued, submitted, started and ended at {times:?}");
        require(times.is_sorted() && times[3] > 0, complaint)?;
    }
    Ok(())
}

/// A callback that never comes ends the check at its time limit.
fn event_callback(subject: &Subject<'_>, view: &View<'_>, thread: Thread) -> Outcome {
    let (trial, memory) = (subject.trial, view.memory());
    let (queue, gate, hand_over) =
        (trial.new_queue(0)?, UserEvent::new(trial.context())?, trial.hand_over());
    let (sender, receiver) = mpsc::channel();
    let acquired = thread.run(|| hand_over.acquire(&queue, &[memory], &[&gate]))?;
    let released = thread.run(|| hand_over.release(&queue, &[memory], &[]))?;
    for event in [&acquired, &released] {
        let sender = sender.clone();
        event.on_complete(move |event| _ = sender.send(event.raw().addr()))?;
    }
    held_back(&queue, &released, "the release")?;
    require(
        receiver.try_recv().is_err(),
        "a callback came before the event that the acquire waits for",
    )?;
    gate.set(CL_COMPLETE)?;
    released.wait()?;
    let seen: BTreeSet<_> = receiver.iter().take(2).collect();
    let expected = [&acquired, &released].map(|event| event.raw().addr());
    equal("the set of events that callbacks were given", seen, expected.into())
}

/// Two objects of one buffer take turns, so each frame's result has to pass through GL's.
fn frames_pile_up(trial: &Trial<'_>, spec: Spec) -> Outcome {
    const FRAMES: u8 = 100;
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let (views, queue) = ([View::new(&subject)?, View::new(&subject)?], trial.new_queue(0)?);
    let (gate, hand_over) = (UserEvent::new(trial.context())?, trial.hand_over());
    queue.marker(&[&gate])?;
    for (number, view) in (0..FRAMES).zip(views.iter().cycle()) {
        if number == FRAMES / 2 {
            gate.set(CL_COMPLETE)?;
        }
        let memory = view.memory();
        without_gl(|| hand_over.acquire(&queue, &[memory], &[]))?;
        view.run(&queue, "increment", &[memory])?;
        without_gl(|| hand_over.release(&queue, &[memory], &[]))?;
    }
    queue.finish()?;
    let mut pixels = subject.expected();
    pixels.bytes_mut().iter_mut().for_each(|byte| *byte = byte.wrapping_add(FRAMES));
    subject.expect(pixels);
    subject.verify()
}
