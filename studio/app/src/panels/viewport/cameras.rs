use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::orbit::Orbit;
use crate::session::Side;

/// The editor's cameras in one world, which the project keeps.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cameras {
    /// In reading order.
    pub(super) panes: [Orbit; 4],
    /// The pane that was clicked last. It is the one that is shown when there is no split.
    chosen: usize,
    has_been_split: bool,
    /// By number, from 1. The first nine have a digit key.
    pub(super) bookmarks: BTreeMap<usize, Bookmark>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Bookmark {
    pub(super) name: String,
    pub(super) orbit: Orbit,
}

const SIDES: [Option<Side>; 4] = [Some(Side::Top), Some(Side::Front), Some(Side::Right), None];

impl Default for Cameras {
    fn default() -> Self {
        Self { panes: [Orbit::default(); 4], chosen: 3, has_been_split: false, bookmarks: BTreeMap::new() }
    }
}

impl Cameras {
    /// Aims the perspective view, which the other panes will start from.
    pub(crate) fn start_from(&mut self, aim: impl FnOnce(&mut Orbit)) {
        *self = Self { bookmarks: std::mem::take(&mut self.bookmarks), ..Self::default() };
        aim(self.chosen_orbit());
    }

    /// Takes on the views of another world, which `crossing` moves into this one's space.
    pub(crate) fn carry_over(&mut self, other: Self, crossing: glam::Affine3A) {
        let panes = other.panes.map(|orbit| orbit.carried(crossing));
        *self = Self { panes, bookmarks: std::mem::take(&mut self.bookmarks), ..other };
    }

    pub(super) fn chosen_orbit(&mut self) -> &mut Orbit {
        &mut self.panes[self.chosen()]
    }

    pub(super) fn chosen(&self) -> usize {
        self.chosen.min(self.panes.len() - 1)
    }

    pub(super) fn choose(&mut self, pane: usize) {
        self.chosen = pane;
    }

    /// The first time, aims every pane at what the single view showed.
    pub(super) fn split(&mut self) {
        if !std::mem::replace(&mut self.has_been_split, true) {
            let single = *self.chosen_orbit();
            self.panes = SIDES.map(|side| single.seen_from(side));
        }
    }

    /// A bookmark that is set again keeps its name.
    pub(super) fn set_bookmark(&mut self, number: usize, orbit: Orbit) -> &Bookmark {
        let bookmark = self.bookmarks.entry(number).or_insert(Bookmark { name: format!("View {number}"), orbit });
        bookmark.orbit = orbit;
        bookmark
    }

    pub(super) fn free_bookmark(&self) -> usize {
        (1..).find(|number| !self.bookmarks.contains_key(number)).unwrap_or_default()
    }
}
