//! What a world's interface needs of its drawing, to appear in the same picture.

use loam_scene::draw::{DrawChange, DrawId, Plane};
use loam_scene::{Key, World};

use super::Drawing;

impl Drawing {
    pub(crate) fn take_id(&self) -> DrawId {
        self.ids.borrow_mut().take()
    }

    pub(crate) fn release_id(&self, id: DrawId, draw: &mut dyn FnMut(DrawChange)) {
        self.ids.borrow_mut().release(id, draw);
    }

    /// Moves a plane with the backdrop.
    pub(crate) fn carry(&self, plane: Plane) -> Plane {
        self.backdrop.map_or(plane, |backdrop| Plane { matrix: backdrop.matrix * plane.matrix, ..plane })
    }

    /// `None` if the entity is left out of the picture, and otherwise what a click on it selects.
    pub(crate) fn stand_in(&self, world: &World, key: Key) -> Option<Option<Key>> {
        if let Some(backdrop) = self.backdrop {
            return world.lineage(key).all(|key| key != backdrop.left_out).then_some(None);
        }
        let stored = world.lineage(key).find(|key| !self.unstored.contains(key));
        let is_concealed = self.concealed().zip(stored).is_some_and(|(concealed, key)| concealed.contains(&key));
        (!is_concealed).then_some(stored)
    }
}
