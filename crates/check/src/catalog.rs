//! What a check is, and the list that each group adds its own to.

use std::rc::Rc;

use clgl_helpers::sharing::Access;
use clgl_probe::Profile;

use super::outcome::{Outcome, Stop, during};
use super::rules::Rule;
use super::spec::{Spec, Target};
use super::subject::Subject;
use super::trial::{Side, Trial};
use super::view::{Route, View};

/// Where the steps of a check can be repeated. Elsewhere a round trip of its object stands for them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    OnEitherSide,
    InOpencl,
    Nowhere,
}

type Body = Rc<dyn Fn(&Trial<'_>, Spec) -> Outcome>;

#[derive(Clone)]
pub struct Check {
    pub name: String,
    pub profile: Profile,
    pub rule: Rule,
    /// Whether `--quick` runs it.
    pub is_quick: bool,
    spec: Spec,
    repeat: Repeat,
    body: Body,
}

impl Check {
    pub fn run(&self, trial: &Trial<'_>) -> Outcome {
        match (trial.alone(), self.repeat) {
            (None, _) | (_, Repeat::OnEitherSide) | (Some(Side::Opencl), Repeat::InOpencl) => {
                (self.body)(trial, self.spec)
            }
            _ => round_trips(trial, self.spec, Route::Host),
        }
    }
}

/// The checks of one profile, as they are being listed.
pub struct Catalog {
    pub profile: Profile,
    pub checks: Vec<Check>,
}

impl Catalog {
    pub fn is_desktop(&self) -> bool {
        matches!(self.profile, Profile::Core | Profile::Compatibility)
    }

    /// Those of `all` that the profile can have.
    pub fn targets(&self, all: &[Target]) -> Vec<Target> {
        all.iter().copied().filter(|target| self.is_desktop() || !target.is_desktop_only).collect()
    }

    /// Adds a quick check, whose `body` is given `spec`.
    pub fn add(
        &mut self,
        name: impl std::fmt::Display,
        rule: Rule,
        repeat: Repeat,
        spec: Spec,
        body: impl Fn(&Trial<'_>, Spec) -> Outcome + 'static,
    ) -> &mut Check {
        let (profile, body) = (self.profile, Rc::new(body));
        let name = format!("{}/{name}", profile.word());
        self.checks.push(Check { name, profile, rule, is_quick: true, spec, repeat, body });
        self.checks.last_mut().expect("it has just been added")
    }

    /// Adds the [`round_trips`] of one object.
    pub fn add_trips(
        &mut self,
        name: impl std::fmt::Display,
        rule: Rule,
        spec: Spec,
        route: Route,
    ) -> &mut Check {
        let name = format!("{name}/{}", route.word());
        self.add(name, rule, Repeat::OnEitherSide, spec, move |trial, spec| {
            round_trips(trial, spec, route)
        })
    }
}

/// Takes data both ways through `route`, with each access flag as far as that allows. A large
/// object takes only the last, which covers both ways.
pub fn round_trips(trial: &Trial<'_>, spec: Spec, route: Route) -> Outcome {
    let flags = [
        (Access::Read, "CL_MEM_READ_ONLY"),
        (Access::Write, "CL_MEM_WRITE_ONLY"),
        (Access::ReadWrite, "CL_MEM_READ_WRITE"),
    ];
    let flags = match spec.is_for_kernels_only() {
        true => &flags[..1],
        false if spec.is_large() => &flags[2..],
        false => &flags,
    };
    for &(access, flag) in flags {
        match during(flag, round_trip(trial, spec, route, access)) {
            // A device may have a format for reading only.
            Err(Stop::Skip(reason)) if access != flags[0].0 => println!("no {flag}: {reason}"),
            outcome => outcome?,
        }
    }
    Ok(())
}

/// The first frame has the data from before the object was shared, and the second has later data.
fn round_trip(trial: &Trial<'_>, spec: Spec, route: Route, access: Access) -> Outcome {
    let subject = Subject::new(trial, spec, access)?;
    let view = View::new(&subject)?;
    during("frame 1", frame(&subject, &view, route))?;
    subject.upload()?;
    during("frame 2", frame(&subject, &view, route))?;
    drop(view);
    subject.verify_others()
}

/// OpenCL must read what GL has, and GL must then read what OpenCL wrote.
pub fn frame(subject: &Subject<'_>, view: &View<'_>, route: Route) -> Outcome {
    view.acquired(|| {
        // The access flag binds kernels, and not the host.
        if subject.access != Access::Write || route != Route::Kernel {
            view.verify(route)?;
        }
        if view.is_writable(route)? { view.write(route) } else { Ok(()) }
    })?;
    subject.verify()
}
