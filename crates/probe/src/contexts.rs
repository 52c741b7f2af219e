//! The GL contexts that can be had without a window.

use serde::Serialize;

use crate::{Profile, question};

/// What one profile gave.
#[derive(Serialize)]
pub struct GlContext {
    pub profile: Profile,
    pub version: Option<String>,
    pub renderer: Option<String>,
    pub error: Option<String>,
}

/// Makes a context of `profile` in a process of its own.
pub fn ask(profile: Profile) -> GlContext {
    let answer = question::ask::<(String, String)>(&["context", &profile.word()], &Vec::new());
    let error = answer.as_ref().err().cloned();
    let (version, renderer) = answer.ok().unzip();
    GlContext { profile, version, renderer, error }
}
