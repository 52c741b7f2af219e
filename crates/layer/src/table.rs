//! What the layer knows about the driver's handles.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex. A panic that the guard caught earlier must not fail every later call.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Values that last as long as the application holds a reference to their handle.
///
/// Drivers reuse handles, and their own counts include references that they took themselves. So we
/// count the application's, and forget a handle before the driver hears of its last release.
pub struct Table<H, T>(Mutex<BTreeMap<H, Entry<T>>>);

struct Entry<T> {
    references: usize,
    value: T,
}

impl<H: Ord, T: Clone> Table<H, T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Counts a reference to `handle`. The first one brings its value.
    pub fn enter(&self, handle: H, value: T) {
        lock(&self.0).entry(handle).or_insert(Entry { references: 0, value }).references += 1;
    }

    pub fn get(&self, handle: H) -> Option<T> {
        lock(&self.0).get(&handle).map(|entry| entry.value.clone())
    }

    /// Counts one more reference to `handle`, if it is here.
    pub fn retain(&self, handle: H) {
        if let Some(entry) = lock(&self.0).get_mut(&handle) {
            entry.references += 1;
        }
    }

    /// Counts one less. The value drops outside the lock, since that may end a thread.
    pub fn release(&self, handle: H) {
        let mut entries = lock(&self.0);
        let Some(entry) = entries.get_mut(&handle) else { return };
        entry.references -= 1;
        if entry.references == 0 {
            let last = entries.remove(&handle);
            drop(entries);
            drop(last);
        }
    }

    /// Forgets `handle`, whatever its count.
    pub fn remove(&self, handle: H) -> Option<T> {
        lock(&self.0).remove(&handle).map(|entry| entry.value)
    }

    /// The values that `wanted` picks.
    pub fn select(&self, wanted: impl Fn(&T) -> bool) -> Vec<T> {
        let entries = lock(&self.0);
        entries.values().map(|entry| &entry.value).filter(|value| wanted(value)).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_lasts_until_the_last_release_and_its_handle_can_be_reused() {
        let table = Table::new();
        table.retain(1);
        table.enter(1, "first");
        table.enter(1, "ignored");
        table.retain(1);
        for _ in 0..3 {
            assert_eq!(table.get(1), Some("first"));
            table.release(1);
        }
        assert_eq!(table.get(1), None);
        table.release(1);
        table.enter(1, "second");
        assert_eq!(table.select(|_| true), ["second"]);
    }
}
