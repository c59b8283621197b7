//! Dragging the vector fields that are declared as handles.

use egui::{Color32, CursorIcon, Modifiers, Painter, Pos2, Response, Shape, Ui, vec2};
use glam::{DAffine3, Vec3};
use loam_edit::commands::{self, FieldOwner};
use loam_scene::{Field, FieldKind, Key, Library, Value};
use loam_ui_assets::{Tokens, format_number};

use super::links::{origin, paint_label};
use super::picking::Picker;
use super::pointing::take_nearest;
use super::view::View;
use crate::looks::field_label;
use crate::panels::field_place::FieldPlace;
use crate::session::Edit;

#[derive(Default)]
pub(super) struct Points {
    drag: Option<Drag>,
}

struct Drag {
    /// As it was at the press.
    held: Point,
    press: Pos2,
    value: Option<Vec3>,
    is_cancelled: bool,
}

struct Point {
    /// The entity and its component.
    owner: (Key, Key),
    place: FieldPlace,
    value: Vec3,
    bounds: [f32; 2],
    to_world: DAffine3,
}

const MOST_ENTITIES: usize = 50;
const MOST_ITEMS: usize = 500;
const GRAB_RADIUS: f32 = 10.0;
const COLOR: Color32 = Tokens::DARK.success;

impl Points {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Follows the pointer. Tells whether it is theirs.
    pub(super) fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let (view, painter, mut points) = (picker.view, ui.painter_at(picker.view.rect), find(picker));
        let mut take_under = |at: Pos2| {
            take_nearest(&mut points, GRAB_RADIUS, |point| point.on_screen(view).map_or(f32::MAX, |it| it.distance(at)))
        };
        let press = pointer.press_origin().filter(|_| pointer.primary_pressed() && area.is_pointer_button_down_on());
        if let Some(press) = press.filter(|_| !modifiers.alt) {
            self.drag = take_under(press).map(|held| Drag { held, press, value: None, is_cancelled: false });
        }
        let Some(drag) = &mut self.drag else {
            if let Some(point) = area.hover_pos().filter(|_| !pointer.any_down()).and_then(take_under) {
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
                point.paint_held(&painter, view, point.value, "  ·  Shift: up and down");
            }
            return false;
        };
        drag.is_cancelled |= drag.value.is_some() && picker.cx.session.project.gesture().is_none();
        let has_moved = area.dragged() || area.drag_stopped() || drag.value.is_some();
        if let Some(at) = pointer.latest_pos().filter(|at| has_moved && *at != drag.press && !drag.is_cancelled) {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            drag.follow(picker, at, modifiers);
            drag.value.inspect(|value| drag.held.paint_held(&painter, view, *value, ""));
        }
        self.drag.take_if(|_| !pointer.primary_down());
        true
    }
}

impl Drag {
    fn follow(&mut self, Picker { cx, open, view, .. }: &Picker<'_>, pointer: Pos2, modifiers: Modifiers) {
        let (held, tools, forward) = (&self.held, cx.session.tools, view.camera.forward());
        let start = held.in_world(held.value);
        // Seen from the side, the level plane is too thin to aim at.
        let is_upright = modifiers.shift || view.ray(self.press).direction.y.abs() < 0.1;
        let normal = if is_upright { forward.with_y(0.0).normalize_or_zero() } else { Vec3::Y };
        let hit = |at: Pos2| {
            let ray = view.ray(at);
            let distance = (start - ray.origin).dot(normal) / ray.direction.dot(normal);
            (0.0..1e5).contains(&distance).then(|| ray.at(distance))
        };
        let Some(shift) = hit(pointer).zip(hit(self.press)).map(|(to, from)| to - from) else { return };
        let shift = if modifiers.shift { shift * Vec3::Y } else { shift };
        let shift = held.to_world.inverse().transform_vector3(shift.as_dvec3()).as_vec3();
        let steps = 1.0 / if tools.snapping != modifiers.command { tools.snap_metres } else { 0.01 };
        let rounded = ((held.value + shift) * steps).round() / steps;
        let [least, most] = held.bounds.map(Vec3::splat);
        let value = Vec3::select(shift.abs().cmplt(Vec3::splat(1e-3)), held.value, rounded.clamp(least, most));
        if shift.is_finite() && self.value.replace(value) != Some(value) {
            let owner = FieldOwner::Components(open.key, [held.owner].into());
            let subject = commands::subject(&open.world, &[held.owner.0]);
            cx.request(Edit::Drag(held.place.command(owner, &subject, move |_| value.into())));
        }
    }
}

impl Point {
    fn in_world(&self, value: Vec3) -> Vec3 {
        self.to_world.transform_point3(value.as_dvec3()).as_vec3()
    }

    fn on_screen(&self, view: View) -> Option<Pos2> {
        view.project(self.in_world(self.value))
    }

    fn paint_held(&self, painter: &Painter, view: View, value: Vec3, hint: &str) {
        let Some(at) = view.project(self.in_world(value)) else { return };
        let name = self.place.path.last().map(|name| field_label(name)).unwrap_or_default();
        let parts = value.to_array().map(|part| format_number(part.into())).join(", ");
        paint_diamond(painter, at, Color32::WHITE);
        paint_label(painter, at - vec2(0.0, 16.0), format!("{name} {parts}{hint}"));
    }
}

fn find(Picker { cx, open, .. }: &Picker<'_>) -> Vec<Point> {
    let mut points = Vec::new();
    for &key in cx.selection().entities().iter().rev().take(MOST_ENTITIES) {
        for component in open.world.entity(key).into_iter().flat_map(|entity| &entity.components) {
            let Some(class) = cx.assets().class(&component.class) else { continue };
            let mut add = |field: &Field, value: Vec3, place: FieldPlace| {
                let bounds = [field.min.unwrap_or(f64::NEG_INFINITY) as f32, field.max.unwrap_or(f64::INFINITY) as f32];
                let to_world = field.handle.map(|space| space.matrix(&open.world, key));
                points.extend(to_world.map(|to_world| Point {
                    owner: (key, component.key),
                    place,
                    value,
                    bounds,
                    to_world,
                }));
            };
            for field in class.fields.iter().filter(|field| has_handles(field)) {
                visit(field, &field.value_in(&component.values), FieldPlace::default().member(&field.name), &mut add);
            }
        }
    }
    points
}

fn has_handles(field: &Field) -> bool {
    match &field.kind {
        FieldKind::List(item) => has_handles(item),
        _ => field.handle.is_some() || field.members().iter().any(has_handles),
    }
}

fn visit(field: &Field, value: &Value, place: FieldPlace, found: &mut impl FnMut(&Field, Vec3, FieldPlace)) {
    match (&field.kind, value) {
        (FieldKind::List(item), Value::List(items)) => {
            (0..).zip(items.iter().take(MOST_ITEMS)).for_each(|(index, it)| visit(item, it, place.item(index), found));
        }
        (FieldKind::Record(members), Value::Record(record)) => {
            members.iter().for_each(|it| visit(it, &it.value_in(record), place.member(&it.name), found));
        }
        (_, Value::Vector(vector)) => found(field, *vector, place),
        _ => {}
    }
}

/// The points of one list are joined in order, and every other to its entity.
pub(super) fn paint(painter: &Painter, picker @ Picker { open, view, .. }: &Picker<'_>) {
    let points = find(picker);
    for chain in points.chunk_by(|a, b| a.owner == b.owner && a.place.path == b.place.path) {
        let mut from = origin(&open.world, chain[0].owner.0);
        for to in chain.iter().map(|point| point.in_world(point.value)) {
            view.project_line(std::mem::replace(&mut from, to), to)
                .map(|line| painter.line_segment(line, (1.5, COLOR)));
        }
    }
    points.iter().filter_map(|point| point.on_screen(*view)).for_each(|at| paint_diamond(painter, at, COLOR));
}

fn paint_diamond(painter: &Painter, at: Pos2, color: Color32) {
    let corners = [vec2(0.0, -7.0), vec2(7.0, 0.0), vec2(0.0, 7.0), vec2(-7.0, 0.0)].map(|corner| at + corner);
    painter.add(Shape::convex_polygon(corners.into(), color, (1.5, Color32::from_black_alpha(200))));
}
