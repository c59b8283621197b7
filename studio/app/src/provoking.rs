//! Faults on demand, for tests. A debug build has one wherever the project has a top-level asset named `!fault in PLACE`.

use std::fmt::Display;

use loam_edit::Assets;

pub(crate) fn is_wanted(assets: &Assets, place: impl Display) -> bool {
    cfg!(debug_assertions) && assets.child(None, &format!("!fault in {place}")).is_some()
}

pub(crate) fn panic_if_wanted(assets: &Assets, place: impl Display) {
    assert!(!is_wanted(assets, place), "provoked");
}
