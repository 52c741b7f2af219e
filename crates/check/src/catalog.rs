//! What a check is, and the list that each group adds its own to.

use std::rc::Rc;

use clgl_helpers::sharing::Access;
use clgl_probe::Profile;
use clgl_runner::{Cell, Diagnosis};

use super::rules::Rule;
use super::spec::{Spec, Target, format_word};
use super::stop::{Checked, Side, Stop, during};
use super::subject::Subject;
use super::trial::{Trial, Way};
use super::view::{Route, View};

/// Where the steps of a check can be repeated. Elsewhere a round trip of its object stands for them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    OnEitherSide,
    InOpencl,
    Nowhere,
}

type Body = Rc<dyn Fn(&Trial<'_>, Spec) -> Checked>;

#[derive(Clone)]
pub struct Check {
    pub name: String,
    pub profile: Profile,
    pub rule: Rule,
    /// Whether `--quick` runs it.
    pub is_quick: bool,
    pub way: Way,
    /// Whether it does what the specification leaves undefined, so that no check may follow it.
    pub is_undefined: bool,
    /// Its row and column in the table of formats.
    pub cell: Option<[String; 2]>,
    pub spec: Spec,
    /// That of a check which is only round trips.
    route: Option<Route>,
    repeat: Repeat,
    body: Body,
}

impl Check {
    pub fn run(&self, trial: &Trial<'_>) -> Checked {
        match (trial.alone(), self.repeat) {
            (None, _) | (_, Repeat::OnEitherSide) | (Some(Side::Opencl), Repeat::InOpencl) => {
                (self.body)(trial, self.spec)
            }
            _ => round_trips(trial, self.spec, Route::Host),
        }
    }

    /// What is wrong with the call, in a check of an error code.
    pub fn bad_argument(&self) -> Option<&str> {
        self.name.contains("/error/").then(|| self.name.rsplit('/').next()).flatten()
    }

    /// What the findings need to know, however it ends.
    pub fn diagnosis(&self) -> Diagnosis {
        let (spec, words) = (self.spec, Vec::from_iter(self.name.split('/')));
        let format = match spec.format().layout.format {
            gl::BGRA => "bgra".to_owned(),
            _ => format_word(spec.format()),
        };
        let mut traits = vec![("profile", words[0].to_owned())];
        if let Some(argument) = self.bad_argument() {
            traits.extend([("case", argument.into()), ("call", words[words.len() - 2].into())]);
        } else {
            traits.push(("target", spec.target_word().into()));
            let is_step = |word: &&str| ![spec.target_word(), "texture", &format].contains(word);
            let steps = Vec::from_iter(words[2..].iter().copied().filter(is_step));
            traits.push(
                self.route.map_or(("case", steps.join("/")), |it| ("route", it.word().into())),
            );
            traits.extend(spec.face().map(|face| ("face", face.into())));
            let [width, height, _] = spec.size();
            traits.push(("width", width.to_string()));
            if !spec.is_buffer() {
                traits.extend([("format", format.clone()), ("height", height.to_string())]);
            }
            // Drivers pad sides to a power of two.
            let alignment = |side: usize| (1 << side.trailing_zeros().min(4)).to_string();
            traits.extend([
                ("width aligned to", alignment(width)),
                ("height aligned to", alignment(height)),
            ]);
            traits.extend(match spec {
                Spec::Texture { level, base, .. } if level < base => {
                    Some(("level", "below the base".into()))
                }
                Spec::Texture { level, .. } => {
                    Some(("level", if level > 0 { "above 0" } else { "0" }.into()))
                }
                Spec::View { .. } => Some(("level", "of a view".into())),
                Spec::Slice { slice, .. } => Some(("slice", slice.to_string())),
                Spec::Range(_) => Some(("store", "a range".into())),
                _ => None,
            });
        }
        // A few plain calls on a few bytes of a usual format are the easiest to follow.
        let texels = spec.pixels_size().iter().product::<usize>();
        let size = texels * spec.desc().map_or(1, |desc| desc.levels)
            + self.route.map_or(1000, |route| if route == Route::Host { 0 } else { 100 })
            + if spec.format() == clgl_helpers::Format::RGBA8 { 0 } else { 50 }
            + self.profile as usize;
        Diagnosis {
            family: self.rule.name.to_lowercase(),
            traits: traits.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            size: size as u64,
            cell: self.cell.clone().map(|[row, column]| Cell {
                table: words[0].into(),
                row,
                column,
            }),
            ..Diagnosis::default()
        }
    }
}

/// The checks of one profile, as they are being listed.
pub struct Catalog {
    pub profile: Profile,
    /// That of the checks which are added next.
    pub way: Way,
    pub checks: Vec<Check>,
}

impl Catalog {
    pub fn is_desktop(&self) -> bool {
        matches!(self.profile, Profile::Core | Profile::Compatibility)
    }

    /// An ordinary 2D texture.
    pub fn texture(&self, width: usize, height: usize) -> Spec {
        Spec::texture(self.profile, width, height)
    }

    /// Those of `all` that the profile can have.
    pub fn targets(&self, all: &[Target]) -> Vec<Target> {
        all.iter().copied().filter(|target| self.is_desktop() || !target.is_desktop_only).collect()
    }

    /// Has `list` add its checks for EGL images. Those stay that are quick, and that apply to them.
    pub fn add_for_egl_images(&mut self, list: fn(&mut Self)) {
        let mut all = Self { checks: Vec::new(), way: Way::EglImage, ..*self };
        list(&mut all);
        let applying = |check: Check| {
            let rule = check.rule.for_egl_images()?;
            (check.is_quick && check.spec.can_be_egl_image()).then_some(Check {
                rule,
                cell: None,
                ..check
            })
        };
        self.checks.extend(all.checks.into_iter().filter_map(applying));
    }

    /// Adds a quick check, whose `body` is given `spec`.
    pub fn add(
        &mut self,
        name: impl std::fmt::Display,
        rule: Rule,
        repeat: Repeat,
        spec: Spec,
        body: impl Fn(&Trial<'_>, Spec) -> Checked + 'static,
    ) -> &mut Check {
        let (profile, body) = (self.profile, Rc::new(body));
        let group = ["", "egl_image/", "egl_event/"][self.way as usize];
        let name = format!("{}/{group}{name}", profile.word());
        self.checks.push(Check {
            name,
            profile,
            rule,
            is_quick: true,
            way: self.way,
            is_undefined: false,
            cell: None,
            spec,
            route: None,
            repeat,
            body,
        });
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
        let check = self.add(name, rule, Repeat::OnEitherSide, spec, move |trial, spec| {
            round_trips(trial, spec, route)
        });
        check.route = Some(route);
        check
    }
}

/// Takes data both ways through `route`, with each access flag as far as that allows. A large
/// object takes only the last, which covers both ways.
pub fn round_trips(trial: &Trial<'_>, spec: Spec, route: Route) -> Checked {
    let flags = [
        (Access::Read, "CL_MEM_READ_ONLY"),
        (Access::Write, "CL_MEM_WRITE_ONLY"),
        (Access::ReadWrite, "CL_MEM_READ_WRITE"),
    ];
    let flags = match spec.is_for_kernels_only() || route == Route::Sampler {
        true => &flags[..1],
        false if spec.is_large() => &flags[2..],
        false => &flags,
    };
    for &(access, flag) in flags {
        match during(flag, round_trip(trial, spec, route, access)) {
            // A device may have a format for reading only.
            Err(Stop::Skip(_, reason)) if access != flags[0].0 => println!("no {flag}: {reason}"),
            checked => checked?,
        }
    }
    Ok(())
}

/// The first frame has the data from before the object was shared, and the second has later data.
fn round_trip(trial: &Trial<'_>, spec: Spec, route: Route, access: Access) -> Checked {
    let subject = Subject::new(trial, spec, access)?;
    let view = View::new(&subject)?;
    if matches!(route, Route::Host | Route::Fill) {
        view.need_host()?;
    }
    during("frame 1", frame(&subject, &view, route))?;
    subject.upload()?;
    during("frame 2", frame(&subject, &view, route))?;
    drop(view);
    subject.verify_others()
}

/// OpenCL must read what GL has, and GL must then read what OpenCL wrote.
pub fn frame(subject: &Subject<'_>, view: &View<'_>, route: Route) -> Checked {
    view.acquired(|| {
        // The access flag binds kernels, and not the host.
        if subject.access != Access::Write || route != Route::Kernel {
            view.verify(route)?;
        }
        if view.is_writable(route)? { view.write(route) } else { Ok(()) }
    })?;
    subject.verify()
}
