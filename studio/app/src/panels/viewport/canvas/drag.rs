//! One drag of elements, from press to release: a move, a resize, or a change of order in a row or column.

use egui::{Color32, Painter, Pos2, vec2};
use glam::Vec2;
use loam_edit::{Command, commands};
use loam_scene::builtin::LAYOUT;
use loam_scene::draw::Rect;
use loam_scene::{Key, Place, Record, World};

use super::super::picking::Picker;
use super::super::pointing::paint_readout;
use super::element::Element;
use super::guides::{Guide, Guides};
use crate::interface::{self, Placement, to_halves};
use crate::session::Edit;

/// An element as it was at the press.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) element: Element,
    pub(super) placement: Placement,
}

pub(super) struct Drag {
    /// The one under the pointer, and all that follow it, itself included.
    lead: Held,
    held: Vec<Held>,
    /// The edges that are pulled, or `None` to move the whole.
    pub(super) sides: Option<Vec2>,
    press: Pos2,
    guides: Guides,
    /// The rest of the lead's row or column, each with its middle.
    neighbours: Vec<(Key, Vec2)>,
    asked: Option<Outcome>,
    pub(super) is_cancelled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// To multiples of [`GRID`], in place of the guides.
    pub(super) on_grid: bool,
    /// A move keeps to one axis, and a corner keeps the proportions.
    pub(super) is_constrained: bool,
}

#[derive(Clone, PartialEq)]
enum Outcome {
    Rects(&'static str, Vec<(Key, Record)>),
    Order(Option<Place>),
}

/// In the interface's points.
pub(super) const GRID: f32 = 10.0;
/// In the window's points.
const GUIDE_REACH: f32 = 5.0;

impl Held {
    pub(super) fn key(&self) -> Key {
        self.element.frame.entity
    }
}

impl Drag {
    pub(super) fn new(picker: &Picker<'_>, lead: Held, mut held: Vec<Held>, sides: Option<Vec2>, press: Pos2) -> Self {
        let (world, frame) = (&picker.open.world, lead.element.frame);
        let is_sibling = |key: Key| world.parent(key) == world.parent(lead.key());
        held.retain(|other| match (sides, other.element.frame.is_laid_out) {
            (Some(_), _) => true,
            (None, true) => frame.is_laid_out && is_sibling(other.key()),
            (None, false) => !frame.is_laid_out && other.element.frame.place == frame.place,
        });
        let is_held = |key: Key| world.lineage(key).any(|key| held.iter().any(|it| it.key() == key));
        let still =
            picker.elements.iter().map(|it| it.frame).filter(|it| it.place == frame.place && !is_held(it.entity));
        let still = Vec::from_iter(still);
        let [min, max] = [Vec2::ZERO, frame.parent_size].map(|corner| frame.parent_matrix.transform_point2(corner));
        let parent = Rect { min: min.min(max), max: min.max(max) };
        let others =
            [parent].into_iter().chain(still.iter().filter(|it| it.is_visible).map(|it| it.bounds())).collect();
        let [here, near] =
            [0.0, GUIDE_REACH].map(|x| lead.element.to_surface(press + vec2(x, 0.0)).unwrap_or_default());
        let neighbours = still.iter().filter(|it| it.is_laid_out && is_sibling(it.entity));
        let neighbours = neighbours.map(|it| (it.entity, it.bounds().center())).collect();
        let guides = Guides { others, reach: here.distance(near) };
        Self { lead, held, sides, press, guides, neighbours, asked: None, is_cancelled: false }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.asked.is_some()
    }

    pub(super) fn follow(&mut self, painter: &Painter, picker: &Picker<'_>, pointer: Pos2, manner: Manner) {
        let (&Picker { cx, open, .. }, lead) = (picker, self.lead.element);
        let Some((from, to)) = lead.to_surface(self.press).zip(lead.to_surface(pointer)) else { return };
        let (outcome, readout) = match self.sides {
            Some(sides) => self.resize(painter, sides, to - from, manner),
            None if lead.frame.is_laid_out => self.reorder(&open.world, to),
            None => self.shift(painter, to - from, manner),
        };
        paint_readout(painter, pointer + vec2(0.0, 56.0), readout, Color32::WHITE);
        if self.asked.as_ref() == Some(&outcome) {
            return;
        }
        if let (false, [only]) = (self.has_begun(), &self.held[..]) {
            cx.select([only.key()]);
        }
        let (world, mut keys) = (open.key, Vec::from_iter(self.held.iter().map(Held::key)));
        open.world.sort_in_tree_order(&mut keys);
        let subject = commands::subject(&open.world, &keys);
        cx.request(Edit::Drag(match self.asked.insert(outcome).clone() {
            Outcome::Rects(verb, rects) => interface::set_rects(format!("{verb} {subject}"), world, rects),
            Outcome::Order(place) => Command::new(format!("Reorder {subject}"), move |transaction| {
                transaction.edit_world(world, |editor| place.map_or(Ok(()), |place| editor.reparent(&keys, place)))
            }),
        }));
    }

    fn shift(&self, painter: &Painter, travel: Vec2, manner: Manner) -> (Outcome, String) {
        let main_axis = if travel.x.abs() >= travel.y.abs() { Vec2::X } else { Vec2::Y };
        let free = if manner.is_constrained { main_axis } else { Vec2::ONE };
        let all = self.held.iter().map(|it| it.element.frame.bounds()).reduce(Rect::union).unwrap_or_default();
        let moved = Rect::from_size(all.min + travel * free, all.size());
        let (travel, guides) = self.snapped(painter, moved, None, travel * free, free, manner);

        // The lead lands on round numbers, and the others keep their distance from it.
        let (start, parent) = (self.lead.placement.offset, self.lead.element.frame.parent_matrix);
        let wanted = start + parent.inverse().transform_vector2(travel);
        let offset = Vec2::select(travel.cmpeq(Vec2::ZERO), start, rounded(wanted, guides, manner));
        let travel = parent.transform_vector2(offset - start);
        let values = |held: &Held| {
            let shift = held.element.frame.parent_matrix.inverse().transform_vector2(travel);
            (held.key(), Placement::offset_values((held.placement.offset + shift).map(to_halves)))
        };
        (
            Outcome::Rects("Move", self.held.iter().map(values).collect()),
            format!("X {}   Y {}", offset.x + 0.0, 0.0 - offset.y),
        )
    }

    fn resize(&self, painter: &Painter, sides: Vec2, travel: Vec2, manner: Manner) -> (Outcome, String) {
        let frame = self.lead.element.frame;
        let (bounds, axes) = (frame.bounds(), frame.matrix.matrix2);
        let is_upright = axes.x_axis.y == 0.0 && axes.x_axis.x > 0.0;
        let keeps_shape = manner.is_constrained && sides.x * sides.y != 0.0 && frame.size.min_element() > 0.0;
        let free = if is_upright && !keeps_shape && !frame.is_laid_out { sides.abs() } else { Vec2::ZERO };
        let pulled = Rect {
            min: bounds.min + travel * -sides.min(Vec2::ZERO),
            max: bounds.max + travel * sides.max(Vec2::ZERO),
        };
        let (travel, guides) = self.snapped(painter, pulled, Some(sides), travel, free, manner);

        let mut wanted = frame.size + frame.matrix.inverse().transform_vector2(travel) * sides;
        if keeps_shape {
            wanted = frame.size * (wanted / frame.size).max_element();
        }
        let sized = |old: Vec2, new: Vec2| Vec2::select(sides.cmpeq(Vec2::ZERO), old, new.max(Vec2::ONE));
        let size = sized(frame.size, rounded(wanted, guides, manner));
        let values = |held: &Held| {
            let old = held.element.frame.size;
            (held.key(), held.placement.resized(sides, sized(old, (old + size - frame.size).map(to_halves))))
        };
        (
            Outcome::Rects("Resize", self.held.iter().map(values).collect()),
            format!("{} × {}", size.x.round(), size.y.round()),
        )
    }

    fn reorder(&self, world: &World, pointer: Vec2) -> (Outcome, String) {
        let line = world
            .lineage(self.lead.key())
            .skip(1)
            .filter_map(|key| world.entity(key))
            .find(|it| interface::has(it, &LAYOUT));
        let is_row = line.is_some_and(|line| interface::value(line, &LAYOUT, "direction").as_str() == Some("Row"));
        let inwards = self.lead.element.frame.parent_matrix.inverse();
        let along = |point: Vec2| inwards.transform_point2(point)[usize::from(!is_row)];
        let rank = |point: Vec2| self.neighbours.iter().filter(|(_, middle)| along(*middle) < along(point)).count();
        let index = rank(pointer);
        let place = match self.neighbours.get(index) {
            _ if index == rank(self.lead.element.frame.bounds().center()) => None,
            Some((next, _)) => Some(Place::Before(*next)),
            None => self.neighbours.last().map(|(last, _)| Place::After(*last)),
        };
        (Outcome::Order(place), format!("{} of {}", index + 1, self.neighbours.len() + self.held.len()))
    }

    /// Adds to `travel` what puts `rect` on guides along the `free` axes, and draws those.
    fn snapped(
        &self,
        painter: &Painter,
        rect: Rect,
        sides: Option<Vec2>,
        mut travel: Vec2,
        free: Vec2,
        manner: Manner,
    ) -> (Vec2, [Option<Guide>; 2]) {
        let mut guides = self.guides.nearest(rect, sides);
        for (axis, guide) in guides.iter_mut().enumerate() {
            guide.take_if(|_| manner.on_grid || free[axis] == 0.0);
            guide.inspect(|guide| {
                travel[axis] += guide.shift;
                guide.paint(painter, &self.lead.element, rect);
            });
        }
        (travel, guides)
    }
}

fn rounded(points: Vec2, guides: [Option<Guide>; 2], manner: Manner) -> Vec2 {
    let usual = if manner.on_grid { GRID } else { 1.0 };
    let steps = Vec2::from(guides.map(|guide| guide.map_or(usual, |_| 0.5)));
    (points / steps).round() * steps
}
