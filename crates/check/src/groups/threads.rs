//! Several threads, and several contexts of either API.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::sharing::Access;
use clgl_helpers::{Pixels, Result};
use opencl_sys::CL_MEM_READ_WRITE;

use crate::catalog::{Catalog, Repeat, frame, round_trips};
use crate::rules;
use crate::spec::Spec;
use crate::stop::{Checked, during};
use crate::subject::Subject;
use crate::trial::{Contexts, Trial};
use crate::view::{Route, View};

pub fn list(catalog: &mut Catalog) {
    for (word, spec) in [("texture", catalog.texture(33, 17)), ("buffer", Spec::buffer(1001))] {
        catalog.add(
            format_args!("threads/eight_without_gl/{word}"),
            rules::THREADS,
            Repeat::InOpencl,
            spec,
            without_gl,
        );
        catalog.add(
            format_args!("context/share_group/{word}"),
            rules::CONTEXT,
            Repeat::Nowhere,
            spec,
            share_group,
        );
    }
    let spec = catalog.texture(7, 5);
    catalog.add(
        "threads/three_with_contexts_of_their_own",
        rules::THREADS,
        Repeat::Nowhere,
        spec,
        own_contexts,
    );
    catalog.add(
        "context/equal_names_in_two_share_groups",
        rules::CONTEXT,
        Repeat::Nowhere,
        spec,
        equal_names,
    );
}

/// A new GL context like the trial's, and a session on it.
fn opener(trial: &Trial<'_>) -> impl Fn() -> Result<Contexts> + Sync + use<> {
    let (place, profile, device) = (trial.place().clone(), trial.profile, trial.device());
    move || Contexts::shared_again(&place, profile, device)
}

fn joined<T>(threads: Vec<std::thread::ScopedJoinHandle<'_, Checked<T>>>) -> Checked<Vec<T>> {
    let outcomes: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
    let panicked = |panic| std::panic::resume_unwind(panic);
    let named = |(index, outcome): (usize, std::thread::Result<_>)| {
        during(format_args!("thread {index}"), outcome.unwrap_or_else(panicked))
    };
    outcomes.into_iter().enumerate().map(named).collect()
}

/// Each thread shares an object of its own anew for each frame. Half of them use one queue together.
fn without_gl(trial: &Trial<'_>, spec: Spec) -> Checked {
    const THREADS: usize = 8;
    const FRAMES: usize = 20;
    let subjects = (0..THREADS)
        .map(|_| Subject::new(trial, spec, Access::ReadWrite))
        .collect::<Checked<Vec<_>>>()?;
    let views = subjects.iter().map(View::new).collect::<Checked<Vec<_>>>()?;
    let queues = (0..=THREADS / 2).map(|_| trial.new_queue(0)).collect::<Checked<Vec<_>>>()?;
    let frames = || (0..FRAMES).map(|_| trial.random(spec)).collect::<Result<Vec<_>>>();
    let written = subjects.iter().map(|_| frames()).collect::<Result<Vec<_>>>()?;
    let raw = trial.alone().is_none().then(|| trial.raw()).transpose()?;
    trial.finish_gl()?;
    let seen: Vec<Vec<Pixels>> = std::thread::scope(|scope| {
        let spawn = |index: usize| {
            let (queue, hand_over, raw) =
                (&queues[index.min(THREADS / 2)], trial.hand_over(), &raw);
            let (plain, object, written) =
                (views[index].memory(), subjects[index].object, &written[index]);
            let frame = move |next: &Pixels| {
                let memory = raw
                    .as_ref()
                    .map_or(Ok(plain.clone()), |raw| raw.share(CL_MEM_READ_WRITE, object))?;
                let mut seen = next.clone();
                hand_over.acquire(queue, &[&memory], &[])?;
                queue.read(&memory, seen.bytes_mut())?;
                queue.write(&memory, next.bytes())?;
                hand_over.release(queue, &[&memory], &[])?.wait()?;
                Ok(seen)
            };
            scope.spawn(move || written.iter().map(frame).collect())
        };
        joined((0..THREADS).map(spawn).collect())
    })?;
    for (index, ((subject, view), (seen, written))) in
        subjects.iter().zip(&views).zip(seen.into_iter().zip(written)).enumerate()
    {
        for (number, (seen, written)) in (1..).zip(seen.into_iter().zip(written)) {
            let outcome = subject.compare("OpenCL reads", &view.reordered(seen), Tolerance::EXACT);
            during(format_args!("thread {index}, frame {number}"), outcome)?;
            subject.expect(view.reordered(written));
        }
        during(format_args!("thread {index}"), subject.verify())?;
    }
    Ok(())
}

fn own_contexts(trial: &Trial<'_>, spec: Spec) -> Checked {
    let (open, seeds) = (opener(trial), [trial.seed(), trial.seed(), trial.seed()]);
    let profile = trial.profile;
    let work = |seed| {
        let contexts = open()?;
        let trial = Trial::new(&contexts, profile, seed)?;
        (0..5).try_for_each(|_| round_trips(&trial, spec, Route::Host))
    };
    std::thread::scope(|scope| joined(seeds.map(|seed| scope.spawn(move || work(seed))).into()))
        .map(drop)
}

/// The first object of each new context has the same name, and the other context is the current one.
fn equal_names(trial: &Trial<'_>, spec: Spec) -> Checked {
    let open = opener(trial);
    let contexts = [open()?, open()?];
    let within = |contexts| Trial::new(contexts, trial.profile, trial.seed());
    let trials = [within(&contexts[0])?, within(&contexts[1])?];
    let subjects = [
        Subject::new(&trials[0], spec, Access::ReadWrite)?,
        Subject::new(&trials[1], spec, Access::ReadWrite)?,
    ];
    let views = [View::new(&subjects[0])?, View::new(&subjects[1])?];
    for (index, view) in views.iter().enumerate() {
        trials[1 - index].gl().make_current()?;
        let queue = trials[index].queue();
        queue.acquire(&[view.memory()])?;
        view.verify(Route::Host)?;
        view.write(Route::Host)?;
        queue.release_after(&[view.memory()], &[])?.wait()?;
    }
    subjects.iter().try_for_each(Subject::verify)
}

/// An object that one GL context made goes through an OpenCL context that names another.
fn share_group(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let view = View::new(&subject)?;
    let other = trial.gl().in_share_group()?.share_with(trial.device())?;
    let queue = clgl_helpers::opencl::Queue::new(&other, trial.device())?;
    let memory = clgl_helpers::opencl::Memory::from_gl(&other, CL_MEM_READ_WRITE, subject.object)?;
    for _ in 0..2 {
        frame(&subject, &view, Route::Host)?;
        trial.finish_gl()?;
        let (mut seen, next) = (subject.fresh()?, subject.fresh()?);
        queue.acquire(&[&memory])?;
        queue.read(&memory, seen.bytes_mut())?;
        queue.write(&memory, next.bytes())?;
        queue.release_after(&[&memory], &[])?.wait()?;
        subject.compare("the other context reads", &view.reordered(seen), Tolerance::EXACT)?;
        subject.expect(view.reordered(next));
        subject.verify()?;
    }
    Ok(())
}
