//! Turning placed elements into draw changes.

use std::sync::Arc;

use glam::Vec2;
use loam_scene::draw::{DrawChange, DrawId, Graphic, Mark, Quad, Rect, Surface};
use loam_scene::{Color, Key, World};

use super::image::ring;
use super::layout::Placed;
use super::{Interface, Node, Press};
use crate::drawing::Drawing;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct ButtonState {
    pub is_hovered: bool,
    pub is_pressed: bool,
    pub is_focused: bool,
}

/// The picture that an interface is drawn into.
#[derive(Clone, Copy)]
pub(crate) struct Viewing<'a> {
    /// Of the same world.
    pub drawing: &'a Drawing,
    pub has_screen: bool,
}

const RING_WIDTH: f32 = 3.0;
const RING_GAP: f32 = 2.0;

impl Interface {
    /// Lays out what has changed, and sends it.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        Viewing { drawing, has_screen }: Viewing<'_>,
        press: &mut Press<'_>,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        self.lay_out(world, press);
        self.released.drain(..).for_each(|id| drawing.release_id(id, draw));
        if self.unpainted.is_empty() {
            return;
        }
        for key in std::mem::take(&mut self.unpainted) {
            let Some((node, placed)) = self.nodes.get_mut(&key).and_then(|it| it.placed.map(|placed| (it, placed)))
            else {
                continue;
            };
            let surface = match placed.plane {
                Some(plane) => Some(drawing.carry(plane)).filter(|it| it.matrix.is_finite()).map(Surface::World),
                None => has_screen.then_some(Surface::Screen(self.screen.size)),
            };
            let is_seen = placed.opacity > 0.0 && placed.matrix.is_finite() && !node.element.look.is_blank();
            let Some((surface, stored)) = surface.filter(|_| is_seen).zip(drawing.stand_in(world, key)) else {
                node.id.take().into_iter().for_each(|id| drawing.release_id(id, draw));
                continue;
            };
            // Edges and letters are crisp only on whole pixels.
            let (mut matrix, mut area) = (placed.matrix, Rect::from_size(Vec2::ZERO, placed.size));
            if let Some(pixels) = placed.pixels {
                matrix.translation = matrix.translation.round();
                area.max = (area.max * pixels).round().max(area.max.ceil().min(Vec2::ONE)) / pixels;
            }
            let graphic = Graphic {
                entity: stored.filter(|_| !node.is_locked),
                matrix,
                clip: placed.inner_clip(&node.element),
                order: u64::from(self.layer) << 48 | node.order,
                tint: Color([1.0, 1.0, 1.0, placed.opacity]),
                ..Graphic::new(surface, area, node.marks(area, placed, press))
            };
            draw(DrawChange::Graphic(*node.id.get_or_insert_with(|| drawing.take_id()), Box::new(graphic)));
        }
    }

    /// What it has in the picture.
    pub(crate) fn into_ids(self) -> impl Iterator<Item = DrawId> {
        self.nodes.into_values().filter_map(|node| node.id).chain(self.released)
    }

    pub(crate) fn id_of(&self, key: Key) -> Option<DrawId> {
        self.nodes.get(&key)?.id
    }

    pub(crate) fn set_state(&mut self, key: Key, state: ButtonState) {
        if let Some(node) = self.nodes.get_mut(&key).filter(|node| node.state != state) {
            (node.state, node.marks) = (state, None);
            self.unpainted.insert(key);
        }
    }
}

impl Node {
    fn marks(&mut self, area: Rect, placed: Placed, press: &mut Press<'_>) -> Arc<[Mark]> {
        if let Some(marks) = &self.marks {
            return marks.clone();
        }
        let (look, mut marks) = (&self.element.look, Vec::new());
        look.image.iter().for_each(|image| image.paint(area, &mut marks));
        if let Some(button) = look.button {
            let shaped = look.image.as_ref().filter(|image| image.texture.is_none() || image.corner_radius > 0.0);
            let corner_radius = shaped.map_or(button.corner_radius, |image| image.corner_radius);
            let ButtonState { is_hovered, is_pressed, is_focused } = self.state;
            let face = look.image.is_none().then_some(button.color);
            let glow = (is_hovered || is_focused).then_some(button.hover_color);
            let layers = face.into_iter().chain(is_pressed.then_some(button.pressed_color).or(glow));
            marks.extend(layers.map(|color| Mark::Quad(Quad { corner_radius, ..Quad::plain(area, color) })));
            let reach = RING_GAP + RING_WIDTH;
            let around = Rect { min: area.min - reach, max: area.max + reach };
            let radius = if corner_radius > 0.0 { corner_radius + reach } else { 0.0 };
            marks.extend(is_focused.then(|| Mark::Quad(ring(around, radius, RING_WIDTH, button.focus_color))));
        }
        if let Some(label) = &look.label {
            let padding = self.element.padding().min(placed.size / 2.0);
            let room = placed.size - padding * 2.0;
            let layout = self.setting.within(&label.words, room.x, press);
            marks.extend(label.paint(&layout, Rect::from_size(padding, room), placed.pixels, press));
        }
        self.marks.insert(marks.into()).clone()
    }
}
