//! The kinds of GL context, as the command line names them.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// The kinds of context, the most capable first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Profile {
    /// Desktop OpenGL, core profile
    Core,
    /// Desktop OpenGL, compatibility profile
    Compatibility,
    /// OpenGL ES 3
    Gles3,
    /// OpenGL ES 2
    Gles2,
}

impl Profile {
    /// Its name on the command line.
    pub fn word(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().to_owned()
    }
}

impl From<Profile> for clgl_helpers::Profile {
    fn from(profile: Profile) -> Self {
        match profile {
            Profile::Core => Self::Core,
            Profile::Compatibility => Self::Compatibility,
            Profile::Gles3 => Self::Gles3,
            Profile::Gles2 => Self::Gles2,
        }
    }
}
