//! The GL contexts that can be had without a window.

use serde::Serialize;

use crate::profile::Profile;
use crate::question;

/// What one profile gave.
#[derive(Serialize)]
pub struct GlContext {
    /// The kind of context that was asked for.
    pub profile: Profile,
    /// `GL_VERSION`.
    pub version: Option<String>,
    /// `GL_RENDERER`.
    pub renderer: Option<String>,
    /// Why there is no such context.
    pub error: Option<String>,
}

/// Makes a context of `profile` in a process of its own.
pub fn ask(profile: Profile) -> GlContext {
    let answer = question::ask::<(String, String)>(&["context", &profile.word()], &Vec::new());
    let error = answer.as_ref().err().cloned();
    let (version, renderer) = answer.ok().unzip();
    GlContext { profile, version, renderer, error }
}
