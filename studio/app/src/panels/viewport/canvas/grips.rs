//! Which elements the pointer and the arrow keys take hold of, and where.

use egui::{CursorIcon, Modifiers, Pos2, Ui};
use glam::Vec2;
use loam_edit::commands;
use loam_scene::Key;

use super::super::picking::Picker;
use super::drag::{GRID, Held};
use super::element::Element;
use crate::interface::{self, Placement};

/// The side of a handle, in the window's points.
pub(super) const HANDLE: f32 = 7.0;

/// An element of the project that can be changed.
fn hold(picker: &Picker<'_>, key: Key) -> Option<Held> {
    let frame = picker.cx.session.stage.preview.ui_frame(key).filter(|frame| frame.pickable)?;
    let element = *picker.elements.iter().find(|element| element.frame == frame)?;
    let entity = picker.open.world.entity(key).filter(|entity| interface::has_rectangle(entity))?;
    Some(Held { element, placement: Placement::new(entity, &frame)? })
}

/// The outermost selected elements. A plain group on the screen stands for the elements in it.
pub(super) fn selected<'a>(picker: &'a Picker<'_>) -> impl Iterator<Item = Held> + 'a {
    let (world, selection) = (&picker.open.world, picker.cx.selection());
    let is_group = |key: &Key| world.entity(*key).is_some_and(|entity| !interface::has_rectangle(entity));
    let is_meant = |element: &&Element| {
        let groups = world.lineage(element.frame.entity).skip(1).take_while(is_group);
        selection.contains(element.frame.entity)
            || (element.frame.place.is_none() && groups.into_iter().any(|key| selection.contains(key)))
    };
    let keys = picker.elements.iter().filter(is_meant).map(|element| element.frame.entity).filter(|key| !is_group(key));
    world.topmost(&Vec::from_iter(keys)).into_iter().filter_map(|key| hold(picker, key))
}

/// Whether dragging it would make sense. A backdrop that fills its parent leaves drags to the selection box, and a canvas
/// in the world leaves them to the gizmo.
fn is_movable(picker: &Picker<'_>, held: &Held) -> bool {
    let is_backdrop = held.placement.stretch == [true; 2] && !held.element.frame.is_laid_out;
    !is_backdrop && picker.open.world.entity(held.key()).is_some_and(|entity| !interface::is_world_canvas(entity))
}

/// What a press that misses the handles takes hold of: the selection if it is on that, or else the element there.
pub(super) fn grip(picker: &Picker<'_>, selected: &[Held], press: Pos2) -> Option<(Held, Vec<Held>)> {
    let movable = Vec::from_iter(selected.iter().copied().filter(|held| is_movable(picker, held)));
    let top = picker.elements_at(press).next().map(|element| element.frame.entity);
    let rank = |key: Key| picker.elements.iter().position(|element| element.frame.entity == key);
    let is_under = |held: &&Held| match top {
        Some(top) if picker.open.world.lineage(top).any(|key| key == held.key()) => true,
        _ => held.element.contains(press) && top.and_then(rank) <= rank(held.key()),
    };
    if let Some(lead) = movable.iter().rev().find(is_under) {
        return Some((*lead, movable));
    }
    let lead =
        [picker.whole(top?), top?].into_iter().filter_map(|key| hold(picker, key)).find(|it| is_movable(picker, it))?;
    Some((lead, vec![lead]))
}

/// Each with the sides that it pulls. A short edge has none in its middle, which leaves room to take hold of the body.
pub(super) fn handles(held: &Held) -> impl Iterator<Item = (Held, Vec2, Pos2)> {
    const SIDES: [[f32; 2]; 8] = [[1., 1.], [-1., 1.], [1., -1.], [-1., -1.], [1., 0.], [-1., 0.], [0., 1.], [0., -1.]];
    SIDES.into_iter().map(Vec2::from).filter_map(move |sides| {
        let (at, corner) =
            (held.element.spot(sides)?, held.element.spot(Vec2::select(sides.cmpeq(Vec2::ZERO), Vec2::ONE, sides))?);
        (at == corner || at.distance(corner) > HANDLE + 1.0).then_some((*held, sides, at))
    })
}

pub(super) fn resize_cursor(held: &Held, handle: Pos2) -> CursorIcon {
    use CursorIcon::{ResizeHorizontal, ResizeNeSw, ResizeNwSe, ResizeVertical};
    let Some(bounds) = held.element.bounds() else { return CursorIcon::Grab };
    let eighths = ((handle - bounds.center()) / bounds.size()).angle() / std::f32::consts::FRAC_PI_4;
    [ResizeHorizontal, ResizeNwSe, ResizeVertical, ResizeNeSw][(eighths.round() as i32).rem_euclid(4) as usize]
}

/// The arrow keys move by a point, and with Shift by the grid's step.
pub(super) fn nudge(ui: &Ui, picker: &Picker<'_>, selected: &[Held]) {
    use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    let free =
        Vec::from_iter(selected.iter().filter(|held| is_movable(picker, held) && !held.element.frame.is_laid_out));
    if free.is_empty() {
        return;
    }
    interface::claim_arrows(ui.ctx());
    let presses = |key| {
        ui.input_mut(|input| {
            let large = input.count_and_consume_key(Modifiers::SHIFT, key) as f32;
            large * GRID + input.count_and_consume_key(Modifiers::NONE, key) as f32
        })
    };
    let shift = Vec2::new(presses(ArrowRight) - presses(ArrowLeft), presses(ArrowDown) - presses(ArrowUp));
    if shift != Vec2::ZERO {
        let rects = Vec::from_iter(
            free.iter().map(|held| (held.key(), Placement::offset_values(held.placement.offset + shift))),
        );
        let subject = commands::subject(&picker.open.world, &Vec::from_iter(free.iter().map(|held| held.key())));
        picker.cx.request(interface::set_rects(format!("Move {subject}"), picker.open.key, rects));
    }
}
