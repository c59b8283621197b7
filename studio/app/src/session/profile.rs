//! The latest frames of the game's profile. They stay after Stop, until another game is profiled.

use std::cell::Cell;
use std::collections::VecDeque;

use loam_runtime::FrameProfile;

#[derive(Default)]
pub(crate) struct Profile {
    /// Oldest first.
    pub(crate) frames: VecDeque<FrameProfile>,
    /// Whether the panel has asked for frames since the game was last told.
    is_wanted: Cell<bool>,
    is_on: bool,
    /// The frames are of an earlier game, and go when this one's first arrives.
    is_outdated: bool,
}

impl Profile {
    pub(crate) const MOST_FRAMES: usize = 300;

    /// The game is profiled for as long as each of the window's frames calls this.
    pub(crate) fn want(&self) {
        self.is_wanted.set(true);
    }

    pub(super) fn note_new_game(&mut self) {
        (self.is_on, self.is_outdated) = (false, true);
    }

    /// Whether the game should profile from now on, if it must be told.
    pub(super) fn take_switch(&mut self) -> Option<bool> {
        let is_wanted = self.is_wanted.take();
        (std::mem::replace(&mut self.is_on, is_wanted) != is_wanted).then_some(is_wanted)
    }

    /// Frames that were on their way when the panel stopped asking are dropped, so that what it holds keeps still.
    pub(super) fn extend(&mut self, frames: Vec<FrameProfile>) {
        if self.is_on && !frames.is_empty() {
            if std::mem::take(&mut self.is_outdated) {
                self.frames.clear();
            }
            self.frames.extend(frames);
            self.frames.drain(..self.frames.len().saturating_sub(Self::MOST_FRAMES));
        }
    }
}
