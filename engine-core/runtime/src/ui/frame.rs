//! Where things have come to lie.

use glam::{Affine2, Vec2};
use loam_scene::Key;
use loam_scene::draw::{Plane, Rect};

use super::Interface;

/// The picture that an interface is laid out for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    /// In pixels.
    pub size: Vec2,
    /// The display's pixels for each of its own points.
    pub scale: f32,
}

/// An element's rectangle. Its own points run from its top left corner, with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UiFrame {
    /// The nearest entity that exists in the project.
    pub entity: Key,
    pub pickable: bool,
    /// Whether it has anything to draw.
    pub is_visible: bool,
    /// Whether a `Layout` places it.
    pub is_laid_out: bool,
    pub size: Vec2,
    /// From its own points to the screen's pixels, or to the points of its plane.
    pub matrix: Affine2,
    /// The rectangle that its anchor refers to: the parent's, less any padding.
    pub parent_size: Vec2,
    pub parent_matrix: Affine2,
    /// `None` on the screen.
    pub place: Option<Plane>,
    clip: Option<Rect>,
}

impl Screen {
    /// A minimised window has no size.
    pub(crate) fn usable(self) -> Self {
        let or_one = |number: f32| if number > 0.0 && number.is_finite() { number } else { 1.0 };
        Self { size: self.size.map(or_one), scale: or_one(self.scale) }
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self { size: Vec2::new(1280.0, 720.0), scale: 1.0 }
    }
}

impl UiFrame {
    /// Whether it covers this pixel of the screen, or point of its plane, and is not clipped there.
    pub fn contains(&self, point: Vec2) -> bool {
        self.clip.is_none_or(|clip| clip.contains(point))
            && self.matrix.matrix2.determinant() != 0.0
            && Rect::from_size(Vec2::ZERO, self.size).contains(self.matrix.inverse().transform_point2(point))
    }

    /// The upright rectangle around it.
    pub fn bounds(&self) -> Rect {
        bounds(self.matrix, self.size)
    }
}

impl Interface {
    /// As of the last layout.
    pub(crate) fn frame(&self, key: Key) -> Option<UiFrame> {
        let node = self.nodes.get(&key)?;
        let (placed, parent) = (node.placed?, node.parent.and_then(|parent| self.nodes.get(&parent)));
        let (parent_matrix, parent_size) = match parent.and_then(|parent| Some((parent, parent.placed?))) {
            Some((parent, above)) => {
                let padding = if node.element.rect.is_floating { Vec2::ZERO } else { parent.element.padding() };
                (above.matrix * Affine2::from_translation(padding), (above.size - padding * 2.0).max(Vec2::ZERO))
            }
            None => self.canvas_frame(&node.element),
        };
        Some(UiFrame {
            entity: key,
            pickable: !node.is_locked,
            is_visible: !node.element.look.is_blank(),
            is_laid_out: !node.element.rect.is_floating && parent.is_some_and(|parent| parent.element.line.is_some()),
            size: placed.size,
            matrix: placed.matrix,
            parent_size,
            parent_matrix,
            place: placed.plane,
            clip: placed.clip,
        })
    }

    /// The elements that are shown, from back to front.
    pub(crate) fn in_order(&self) -> Vec<Key> {
        let mut keys = Vec::from_iter(self.nodes.iter().map(|(key, node)| (node.order, *key)));
        keys.sort_unstable();
        keys.into_iter().map(|(_, key)| key).collect()
    }
}

pub(super) fn bounds(matrix: Affine2, size: Vec2) -> Rect {
    let corners = Rect::from_size(Vec2::ZERO, size).corners().map(|corner| matrix.transform_point2(corner));
    corners.into_iter().map(|at| Rect { min: at, max: at }).reduce(Rect::union).unwrap_or_default()
}
