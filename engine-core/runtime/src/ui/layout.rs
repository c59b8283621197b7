//! Placing elements, from each canvas downwards.

use glam::{Affine2, Affine3A, Vec2, Vec3};
use loam_scene::draw::{Plane, Rect};
use loam_scene::{Key, World};

use super::element::{Canvas, Element, Line};
use super::frame::bounds;
use super::measuring::{Item, extent, share_out};
use super::{Interface, Press};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placed {
    pub size: Vec2,
    /// From its own points to the screen's pixels, or to the points of its plane.
    pub matrix: Affine2,
    pub plane: Option<Plane>,
    /// What its ancestors leave of the surface.
    pub clip: Option<Rect>,
    pub opacity: f32,
    /// The pixels for each point, if it lies on the screen and is neither turned nor scaled.
    pub pixels: Option<f32>,
}

/// What an element's children are placed in.
#[derive(Clone, Copy)]
struct Holder {
    placed: Placed,
    padding: Vec2,
    line: Option<Line>,
    /// A canvas in the world is a mere point, which leaves its children all the room that they like.
    is_boundless: bool,
}

/// How much of its opacity a button keeps while it is switched off.
const DIMMED: f32 = 0.45;

impl Interface {
    /// Brings every rectangle up to date.
    pub(crate) fn lay_out(&mut self, world: &World, press: &mut Press<'_>) {
        self.catch_up(world, press.library);
        if self.stale_roots.is_empty() {
            return;
        }
        for key in std::mem::take(&mut self.stale_roots) {
            let Some(root) = self.nodes.get(&key).filter(|node| node.parent.is_none()) else { continue };
            let (matrix, size) = self.canvas_frame(&root.element);
            let plane = match root.element.canvas {
                Some(Canvas::World { metres_per_point, turning, on_top }) => {
                    let scale = Affine3A::from_scale(Vec3::splat(metres_per_point));
                    Some(Plane { matrix: world.world_matrix(Some(key)).as_affine3a() * scale, turning, on_top })
                }
                _ => None,
            };
            let pixels = plane.is_none().then_some(matrix.matrix2.x_axis.x);
            let placed = Placed { size, matrix, plane, clip: None, opacity: 1.0, pixels };
            if root.element.is_bare_canvas {
                self.place(key, placed, press);
            } else {
                let holder = Holder { placed, padding: Vec2::ZERO, line: None, is_boundless: plane.is_some() };
                self.place_children(&[key], holder, press);
            }
        }
    }

    /// The matrix and size of the canvas that a root lies on.
    pub(super) fn canvas_frame(&self, root: &Element) -> (Affine2, Vec2) {
        match root.canvas.unwrap_or_default() {
            Canvas::World { .. } => (Affine2::IDENTITY, Vec2::ZERO),
            canvas => {
                let scale = canvas.scale(self.screen);
                (Affine2::from_scale(Vec2::splat(scale)), self.screen.size / scale)
            }
        }
    }

    fn place(&mut self, key: Key, mut placed: Placed, press: &mut Press<'_>) {
        let Some(node) = self.nodes.get_mut(&key) else { return };
        if node.element.look.button.is_some_and(|button| !button.is_enabled) {
            placed.opacity *= DIMMED;
        }
        let old = node.placed.replace(placed);
        if old.is_none_or(|old| (old.size, old.pixels) != (placed.size, placed.pixels)) {
            node.marks = None;
        }
        let has_changed = old != Some(placed);
        self.revision += u64::from(has_changed && node.element.is_control());
        self.unpainted.extend(has_changed.then_some(key));
        if (std::mem::take(&mut node.is_stale) || has_changed) && !node.children.is_empty() {
            let element = &node.element;
            let holder = Holder {
                placed: Placed { clip: placed.inner_clip(element), ..placed },
                padding: element.padding(),
                line: element.line,
                is_boundless: element.is_bare_canvas && placed.plane.is_some(),
            };
            let children = node.children.clone();
            self.place_children(&children, holder, press);
        }
    }

    fn place_children(&mut self, children: &[Key], holder: Holder, press: &mut Press<'_>) {
        let Holder { placed: above, padding, line, is_boundless } = holder;
        let whole = if is_boundless { Vec2::INFINITY } else { above.size };
        let room = (whole - padding * 2.0).max(Vec2::ZERO);
        let mut across = self.items_across(children, press);
        share_out(&mut across, 0, line, room.x, whole.x);
        let mut down = self.items_down(&across, press);
        share_out(&mut down, 1, line, room.y, whole.y);

        let (lefts, tops) = (holder.starts(&across, 0), holder.starts(&down, 1));
        for ((across, down), (left, top)) in across.iter().zip(&down).zip(lefts.zip(tops)) {
            let (rect, size) = (across.rect, Vec2::new(across.size, down.size));
            let mut matrix = above.matrix * Affine2::from_translation(Vec2::new(left, top) + rect.offset);
            let is_square = rect.radians == 0.0 && rect.scale == 1.0;
            if !is_square {
                let pivot = size * rect.pivot;
                matrix *= Affine2::from_scale_angle_translation(Vec2::splat(rect.scale), rect.radians, pivot)
                    * Affine2::from_translation(-pivot);
            }
            let (opacity, pixels) = (above.opacity * rect.opacity, above.pixels.filter(|_| is_square));
            self.place(across.key, Placed { size, matrix, opacity, pixels, ..above }, press);
        }
    }
}

impl Placed {
    /// What is left of the surface for the element's own content.
    pub(super) fn inner_clip(&self, element: &Element) -> Option<Rect> {
        let own = element.rect.clips.then(|| bounds(self.matrix, self.size));
        own.into_iter().chain(self.clip).reduce(Rect::intersection)
    }
}

impl Holder {
    /// Where each item begins along an axis, before its own offset.
    fn starts(self, items: &[Item], axis: usize) -> impl Iterator<Item = f32> {
        let (whole, padding) = (self.placed.size[axis], self.padding[axis]);
        let room = (whole - padding * 2.0).max(0.0);
        let (mut next, mut gap) = (padding, 0.0);
        if let Some(line) = self.line.filter(|line| line.axis == axis) {
            let spare = room - extent(items, axis, self.line, |item| item.size).unwrap_or(0.0);
            let gaps = items.iter().filter(|item| !item.rect.is_floating).count().max(2) - 1;
            next += spare * line.justify.unwrap_or(0.0);
            gap = line.gap + if line.justify.is_none() { spare.max(0.0) / gaps as f32 } else { 0.0 };
        }
        items.iter().map(move |&Item { rect, size, .. }| {
            let margin = rect.margin[axis];
            let (start, room) = if rect.is_floating { (0.0, whole) } else { (padding, room) };
            let (anchor, pivot) = match self.line.filter(|_| !rect.is_floating) {
                Some(line) if line.axis == axis => {
                    let start = next + margin;
                    next = start + size + margin + gap;
                    return start;
                }
                Some(line) => (line.align.unwrap_or(0.5), line.align.unwrap_or(0.5)),
                None if rect.stretch.test(axis) => (rect.anchor[axis], rect.anchor[axis]),
                None => (rect.anchor[axis], rect.pivot[axis]),
            };
            start + margin + (room - margin * 2.0) * anchor - size * pivot
        })
    }
}
