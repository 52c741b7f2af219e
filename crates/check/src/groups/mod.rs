//! The checks, a file for each group.

mod buffers;
mod contexts;
mod errors;
mod fences;
mod frames;
mod images;
mod lifetime;
mod ordering;
mod queries;
mod threads;

pub use images::format_name;

use clgl_probe::Profile;

use super::catalog::{Catalog, Check};

/// Every check for `profile`. The list depends on no driver, so that baselines can be compared.
pub fn all(profile: Profile) -> Vec<Check> {
    let mut catalog = Catalog { profile, checks: Vec::new() };
    let groups = [
        contexts::list,
        buffers::list,
        images::list,
        frames::list,
        queries::list,
        errors::list,
        ordering::list,
        fences::list,
        threads::list,
        lifetime::list,
    ];
    groups.into_iter().for_each(|list| list(&mut catalog));
    catalog.checks
}
