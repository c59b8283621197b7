//! The lines and labels that scripts draw for whoever debugs them.

use std::collections::{BTreeMap, VecDeque};

use glam::{Quat, Vec3};
use loam_scene::{Color, Key, Name};

#[derive(Clone, Debug, PartialEq)]
pub struct DebugShape {
    pub form: DebugForm,
    pub color: Color,
}

/// In world space.
#[derive(Clone, Debug, PartialEq)]
pub enum DebugForm {
    Line(Vec3, Vec3),
    Arrow(Vec3, Vec3),
    Box { center: Vec3, size: Vec3, rotation: Quat },
    Sphere { center: Vec3, radius: f32 },
    Label(Vec3, Name),
}

/// A game's shapes, with the seconds that each has left. The oldest makes way for one too many.
#[derive(Default)]
pub(crate) struct TimedShapes {
    shapes: VecDeque<(DebugShape, f64)>,
    has_changed: bool,
}

/// A preview's shapes, by the entity whose `OnInit` drew them. One too many is left out.
#[derive(Default)]
pub(crate) struct OwnedShapes {
    shapes: BTreeMap<Key, Vec<DebugShape>>,
    count: usize,
}

impl DebugShape {
    /// How many are kept at once.
    pub const MOST: usize = 10_000;
}

impl TimedShapes {
    pub(crate) fn add(&mut self, shape: DebugShape, seconds: f64) {
        if self.shapes.len() == DebugShape::MOST {
            self.shapes.pop_front();
        }
        self.shapes.push_back((shape, seconds));
        self.has_changed = true;
    }

    pub(crate) fn age(&mut self, seconds: f64) {
        const ROUNDING: f64 = 1e-6;
        let count = self.shapes.len();
        self.shapes.retain_mut(|(_, left)| {
            *left -= seconds;
            *left > ROUNDING
        });
        self.has_changed |= self.shapes.len() < count;
    }

    pub(crate) fn take_if_changed(&mut self) -> Option<Vec<DebugShape>> {
        std::mem::take(&mut self.has_changed).then(|| self.shapes.iter().map(|(shape, _)| shape.clone()).collect())
    }
}

impl OwnedShapes {
    pub(crate) fn add(&mut self, owner: Key, shape: DebugShape) {
        if self.count < DebugShape::MOST {
            self.shapes.entry(owner).or_default().push(shape);
            self.count += 1;
        }
    }

    pub(crate) fn erase(&mut self, owner: Key) {
        self.count -= self.shapes.remove(&owner).map_or(0, |shapes| shapes.len());
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, &DebugShape)> {
        self.shapes.iter().flat_map(|(owner, shapes)| shapes.iter().map(|shape| (*owner, shape)))
    }
}
