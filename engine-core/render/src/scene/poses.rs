//! The poses of the few instances that have one. They are kept apart, so that the rest take no more memory.

use std::sync::{Arc, OnceLock};

use loam_scene::{Bounds, Pose};
use rustc_hash::FxHashMap;

use super::instances::is_sound;

#[derive(Default)]
pub(crate) struct Poses {
    by_id: FxHashMap<u32, Posed>,
    stamps: u64,
}

pub(crate) struct Posed {
    pub(crate) pose: Arc<Pose>,
    /// Changes with the pose, and with the instance's matrix and mesh.
    pub(crate) stamp: u64,
    pub(super) bounds: OnceLock<Option<Bounds>>,
}

impl Poses {
    pub(crate) fn get(&self, id: u32) -> Option<&Posed> {
        self.by_id.get(&id)
    }

    pub(crate) fn count(&self) -> usize {
        self.by_id.len()
    }

    /// An empty pose is the same as none, and so is one whose numbers are not finite. Returns whether it changed.
    pub(super) fn set(&mut self, id: u32, pose: Arc<Pose>) -> bool {
        let joints_are_sound = pose.joints.iter().all(|joint| is_sound(&joint.to_cols_array()));
        if *pose == Pose::default() || !(joints_are_sound && is_sound(&pose.weights)) {
            return self.remove(id);
        } else if self.get(id).is_some_and(|posed| posed.pose == pose) {
            return false;
        }
        self.stamps += 1;
        self.by_id.insert(id, Posed { pose, stamp: self.stamps, bounds: OnceLock::new() });
        true
    }

    /// Outdates whatever was worked out from the pose.
    pub(super) fn touch(&mut self, id: u32) {
        if let Some(posed) = self.by_id.get_mut(&id) {
            self.stamps += 1;
            (posed.stamp, posed.bounds) = (self.stamps, OnceLock::new());
        }
    }

    pub(super) fn remove(&mut self, id: u32) -> bool {
        self.by_id.remove(&id).is_some()
    }

    /// None at all, and with stamps that these never had.
    pub(super) fn emptied(&self) -> Self {
        Self { by_id: FxHashMap::default(), stamps: self.stamps }
    }
}
