//! References between entities: drawn as lines, and picked with a click.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Response, Shape, Ui, vec2};
use glam::Vec3;
use loam_scene::{Key, World, builtin};
use loam_ui_assets::Tokens;

use super::picking::Picker;

/// Only this many of the selected entities and their parts show their lines.
const MOST_SOURCES: usize = 300;
const MOST_LINES: usize = 1000;
const COLOR: Color32 = Tokens::DARK.warning;

/// Draws what the selected entities and their parts refer to, and more faintly what refers to them.
pub(super) fn paint(painter: &Painter, picker: &Picker<'_>) {
    let (world, selection) = (&*picker.open.world, picker.cx.selection());
    let is_instance = |key: Key| world.instance_around(key) == Some(key);
    let with_parts = |key: &Key| world.subtree(*key).take(if is_instance(*key) { MOST_SOURCES } else { 1 });
    let mut lines = Vec::new();
    for key in selection.entities().iter().flat_map(with_parts).take(MOST_SOURCES) {
        let inward = world.referrers(key).filter(|from| !selection.contains(*from)).take(MOST_SOURCES);
        let inward = inward.filter(|from| targets(world, *from).contains(&key));
        lines.extend(inward.map(|from| (from, key, COLOR.gamma_multiply(0.45))));
        lines.extend(targets(world, key).into_iter().map(|target| (key, target, COLOR)));
    }
    let exists = |(from, to, _): &(Key, Key, Color32)| world.entity(*from).and(world.entity(*to)).is_some();
    for (from, to, color) in lines.into_iter().filter(exists).take(MOST_LINES) {
        picker
            .view
            .project_line(origin(world, from), origin(world, to))
            .inspect(|ends| paint_arrow(painter, *ends, color));
    }
}

/// A skin's joints are left out: arrows to them all would bury the figure.
fn targets(world: &World, key: Key) -> Vec<Key> {
    let components = world.entity(key).into_iter().flat_map(|entity| &entity.components);
    let mut targets = Vec::new();
    for component in components.filter(|component| component.class != builtin::SKIN.id) {
        component.values.for_each_leaf(&mut |leaf| targets.extend(leaf.as_entity()));
    }
    targets
}

/// Follows the pointer for the field that waits for an entity. Tells whether there is one.
pub(super) fn follow_pick(ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
    let (cx, world) = (picker.cx, &*picker.open.world);
    let Some(pick) = &cx.session.reference_pick else { return false };
    let (painter, modifiers) = (ui.painter_at(picker.view.rect), ui.input(|input| input.modifiers));
    let hint = format!("Click the entity for {}. With Ctrl, a part of an instance. Escape cancels.", pick.label);
    super::signs::show_hint(ui, area, &hint);

    let Some(pointer) = area.hover_pos() else { return true };
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    let owner = cx.selection().active();
    // Within one instance, the whole is seldom what is meant.
    let wants_part =
        |part: Key| modifiers.command || owner.is_some_and(|owner| picker.whole(owner) == picker.whole(part));
    let part = picker.part_at(pointer);
    let target = part.map(|part| if wants_part(part) { part } else { picker.whole(part) });
    let tip = target.and_then(|target| picker.view.project(origin(world, target))).unwrap_or(pointer);
    owner
        .and_then(|owner| picker.view.project(origin(world, owner)))
        .inspect(|from| paint_arrow(&painter, [*from, tip], COLOR));
    if let Some(target) = target {
        let other = part.filter(|part| *part != target).and_then(|part| world.entity(part));
        let other = other.map(|part| format!("  ·  with Ctrl, {}", part.name())).unwrap_or_default();
        paint_label(&painter, pointer - vec2(0.0, 14.0), world.path(target) + &other);
        if area.clicked() && !modifiers.alt {
            cx.pick_reference(target);
        }
    }
    true
}

pub(super) fn origin(world: &World, key: Key) -> Vec3 {
    world.world_matrix(Some(key)).translation.as_vec3()
}

/// White text on a dark plate, which stands on `foot`.
pub(super) fn paint_label(painter: &Painter, foot: Pos2, text: String) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(Tokens::TEXT_SMALL), Color32::WHITE);
    let rect = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
    painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(190));
    painter.galley(rect.min, galley, Color32::WHITE);
}

pub(super) fn paint_arrow(painter: &Painter, [from, to]: [Pos2; 2], color: Color32) {
    let along = (to - from).normalized();
    let (neck, across) = (to - along * 11.0, along.rot90() * 4.5);
    if from.distance(to) > 12.0 {
        painter.line_segment([from, neck], (3.5, Color32::from_black_alpha(color.a() / 3)));
        painter.line_segment([from, neck], (1.5, color));
        painter.add(Shape::convex_polygon(
            vec![to, neck + across, neck - across],
            color,
            (1.0, Color32::from_black_alpha(90)),
        ));
    }
}
