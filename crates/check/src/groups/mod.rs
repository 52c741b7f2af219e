//! The checks, a file for each group.

mod buffers;
mod contexts;
mod egl_images;
mod errors;
mod fences;
mod frames;
mod hand_over_errors;
mod images;
mod lifetime;
mod ordering;
mod queries;
mod threads;

pub use images::format_name;

use clgl_probe::Profile;

use super::catalog::{Catalog, Check};
use super::rules;
use super::spec::UNSIZED_RGBA;
use super::trial::Way;

/// Every check for `profile`. The list depends on no driver, so that baselines can be compared.
pub fn all(profile: Profile) -> Vec<Check> {
    let mut catalog = Catalog { profile, way: Way::Gl, checks: Vec::new() };
    let groups = [
        contexts::list,
        buffers::list,
        images::list,
        frames::list,
        errors::list,
        hand_over_errors::list,
        ordering::list,
        fences::list,
        threads::list,
        lifetime::list,
        // Drivers crash most in these, and the process after a crash builds its programs again.
        queries::list,
        images::commands,
    ];
    groups.into_iter().for_each(|list| list(&mut catalog));
    // The drivers that have EGL images have only GLES.
    if !catalog.is_desktop() {
        for list in
            [images::list, frames::list, hand_over_errors::list, ordering::list, images::commands]
        {
            catalog.add_for_egl_images(list);
        }
        catalog.way = Way::EglEvent;
        fences::list(&mut catalog);
        catalog.way = Way::EglImage;
        egl_images::list(&mut catalog);
    }
    // With EGL images, GLES 2 differs from GLES 3 only in the objects that it makes.
    for check in
        catalog.checks.iter_mut().filter(|it| profile == Profile::Gles2 && it.way != Way::Gl)
    {
        check.is_quick &= check.spec.format() == UNSIZED_RGBA && check.rule == rules::EGL_IMAGE;
    }
    // Each of these costs a process.
    catalog.checks.sort_by_key(|check| check.is_undefined);
    catalog.checks
}

/// For each way of sharing, a check that does little but make the contexts.
pub fn first_checks(profile: Profile) -> [String; 2] {
    [format!("{}/context/functions", profile.word()), "gles3/egl_image/functions".into()]
}
