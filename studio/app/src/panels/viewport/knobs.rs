//! Dragging the knobs of the light or camera that was selected last.

use egui::{Color32, CursorIcon, Painter, Pos2, Response, Ui, vec2};
use loam_edit::commands::{self, FieldOwner};
use loam_runtime::MarkerKind;
use loam_scene::{Key, Value, builtin};
use loam_ui_assets::Tokens;

use super::pointing::take_nearest;
use super::reach::{Knob, Reach};
use super::view::View;
use crate::session::{Context, Edit, OpenWorld};

#[derive(Default)]
pub(super) struct Knobs {
    drag: Option<Drag>,
}

struct Drag {
    /// As it was at the press.
    held: Placed,
    /// From the pointer to the knob.
    grip: egui::Vec2,
    value: Option<f64>,
    is_cancelled: bool,
}

struct Placed {
    knob: Knob,
    /// The entity and its component.
    owner: (Key, Key),
    at: Pos2,
}

const RADIUS: f32 = 4.5;
const GRAB_RADIUS: f32 = 9.0;
/// Knobs nearer to their icon than this would get in the way of the gizmo's middle.
const CLEARANCE: f32 = 28.0;

impl Knobs {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Draws the knobs and follows the pointer. Tells whether the pointer is theirs.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, view: View, area: &Response) -> bool {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let (painter, mut knobs) = (ui.painter_at(view.rect), find(cx, open, view).unwrap_or_default());
        knobs.iter().for_each(|placed| paint(&painter, placed.at, Tokens::DARK.accent));
        let mut take_under = |at: Pos2| take_nearest(&mut knobs, GRAB_RADIUS, |knob| knob.at.distance(at));
        let press = pointer.press_origin().filter(|_| pointer.primary_pressed() && area.is_pointer_button_down_on());
        if let Some(press) = press.filter(|_| !modifiers.alt) {
            self.drag =
                take_under(press).map(|held| Drag { grip: held.at - press, held, value: None, is_cancelled: false });
        }
        let Some(drag) = &mut self.drag else {
            if let Some(Placed { knob, at, .. }) = area.hover_pos().filter(|_| !pointer.any_down()).and_then(take_under)
            {
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
                paint_held(&painter, at, &knob, knob.value.into());
            }
            return false;
        };
        drag.is_cancelled |= drag.value.is_some() && cx.session.project.gesture().is_none();
        let has_moved = area.dragged() || area.drag_stopped() || drag.value.is_some();
        if let Some(at) = pointer.latest_pos().filter(|_| has_moved && !drag.is_cancelled) {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            drag.follow(&painter, cx, open, view, at, cx.session.tools.snapping != modifiers.command);
        }
        self.drag.take_if(|_| !pointer.primary_down());
        true
    }
}

impl Drag {
    fn follow(
        &mut self,
        painter: &Painter,
        cx: &Context<'_>,
        open: &OpenWorld,
        view: View,
        pointer: Pos2,
        snaps: bool,
    ) {
        let (Placed { knob, owner, .. }, tools) = (&self.held, cx.session.tools);
        let (least, most, fine_step, snap_step) = if knob.is_angle {
            (1.0, 179.0, 0.1, tools.snap_degrees)
        } else {
            (0.01, 2.0 * knob.value + 4.0 * view.camera.position.distance((knob.place)(0.0)), 0.01, tools.snap_metres)
        };
        let free = f64::from(value_nearest(knob, view, pointer + self.grip, least, most));
        let steps = 1.0 / if snaps { f64::from(snap_step) } else { fine_step };
        let value = ((free * steps).round().max(1.0) / steps).min(most.into());
        let value = if knob.is_angle { value.max(least.into()) } else { value };
        view.project((knob.place)(value as f32)).inspect(|at| paint_held(painter, *at, knob, value));
        if self.value.replace(value) != Some(value) {
            let label = format!("Set {} of {}", knob.field, commands::subject(&open.world, &[owner.0]));
            let (owner, path) = (FieldOwner::Components(open.key, [*owner].into()), vec![knob.field.into()]);
            cx.request(Edit::Drag(commands::set_field(label, owner, path, move |_| Some(Value::Number(value)))));
        }
    }
}

/// A light that a script made has no component to change, and so no knobs.
fn find(cx: &Context<'_>, open: &OpenWorld, view: View) -> Option<Vec<Placed>> {
    let key = cx.selection().active()?;
    let (entity, mut knobs) = (open.world.entity(key)?, Vec::new());
    for marker in cx.session.stage.preview.markers().filter(|marker| marker.entity == key && marker.pickable) {
        let class = if marker.kind == MarkerKind::Camera { &builtin::CAMERA.id } else { &builtin::LIGHT.id };
        let is_its =
            |component: &&loam_scene::Component| component.class == *class && component.values == marker.values;
        let Some(component) = entity.components.iter().find(is_its) else { continue };
        let placed = |knob: Knob| {
            Some(Placed { at: view.project((knob.place)(knob.value))?, knob, owner: (key, component.key) })
        };
        let icon = view.project(marker.matrix.translation.into());
        let is_clear = |placed: &Placed| icon.is_none_or(|icon| icon.distance(placed.at) > CLEARANCE);
        knobs.extend(Reach::of(&marker).knobs().into_iter().filter_map(placed).filter(is_clear));
    }
    Some(knobs)
}

/// Searching on the screen serves a straight track and a curved one alike, from any side.
fn value_nearest(knob: &Knob, view: View, target: Pos2, mut least: f32, mut most: f32) -> f32 {
    const SAMPLES: u32 = 64;
    let distance = |value: &f32| view.project((knob.place)(*value)).map_or(f32::INFINITY, |at| at.distance(target));
    let mut best = knob.value;
    for _ in 0..3 {
        let step = (most - least) / SAMPLES as f32;
        let values = (0..=SAMPLES).map(|sample| least + step * sample as f32);
        best = values.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(best);
        (least, most) = ((best - step).max(least), (best + step).min(most));
    }
    best
}

fn paint(painter: &Painter, at: Pos2, color: Color32) {
    painter.circle(at, RADIUS, color, (1.5, Color32::from_black_alpha(200)));
}

fn paint_held(painter: &Painter, at: Pos2, knob: &Knob, value: f64) {
    paint(painter, at, Color32::WHITE);
    let text =
        if knob.is_angle { format!("{} {value:.1}°", knob.label) } else { format!("{} {value:.2} m", knob.label) };
    super::links::paint_label(painter, at - vec2(0.0, 14.0), text);
}
