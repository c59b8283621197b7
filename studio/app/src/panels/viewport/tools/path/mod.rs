//! Drawing and editing paths.

mod course;

use course::Course;
pub(in crate::panels::viewport) use course::paint_paths;
use egui::{Button, Color32, CursorIcon, Label, Modifiers, Pos2, Response, RichText, Ui};
use glam::Vec3;
use loam_edit::commands::{self, Blueprint};
use loam_render::Among;
use loam_scene::builtin::PATH;
use loam_scene::{Key, Place, Record, Value};
use loam_ui_assets::{Tokens, checkbox};

use super::super::pointing::{Aim, metres, paint_dot, press};
use super::{Picker, Tool};
use crate::session::{Context, Edit};

#[derive(Default)]
pub(super) struct PathTool {
    /// The entity and the index of the point that Delete takes.
    chosen: Option<(Key, usize)>,
    drag: Option<Drag>,
}

struct Drag {
    /// With the held point in it. `None` while the first point of a new path is held.
    course: Option<Course>,
    index: usize,
    verb: &'static str,
    start: Vec3,
    /// A point that is added follows surfaces; any other keeps its height.
    follows_surfaces: bool,
    /// Where the point was last put.
    asked: Option<Vec3>,
}

impl Tool for PathTool {
    fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let mut length = "No path is selected".to_owned();
        if let Some(mut course) = Course::selected(cx) {
            for (field, label, verbs) in
                [("closed", "Closed", ["Open", "Close"]), ("smooth", "Smooth", ["Straighten", "Smooth"])]
            {
                if let Some(is_on) = checkbox(ui, PATH.value(&course.values, field).as_bool(), &format!("{label} path"))
                {
                    cx.request(course.set(verbs[usize::from(is_on)], field, is_on.into()));
                }
                ui.label(label);
                ui.add_space(Tokens::SPACE_SMALL);
            }
            let chosen = self.chosen_in(&course).filter(|_| self.drag.is_none());
            let has_keys =
                chosen.is_some() && cx.session.selected_assets.is_empty() && !ui.ctx().egui_wants_keyboard_input();
            let is_pressed = has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, egui::Key::Delete));
            let is_clicked = ui.add_enabled(chosen.is_some(), Button::new("Delete point")).clicked();
            if let Some(index) = chosen.filter(|_| is_pressed || is_clicked) {
                course.points.remove(index);
                self.chosen = Some((course.entity(), index.saturating_sub(1)));
                cx.request(course.store("Delete a point of"));
            }
            if ui.button("New path").clicked() {
                cx.select([]);
            }
            length = metres(course.spline().length());
        }
        ui.add_space(Tokens::SPACE_SMALL);
        ui.add(Label::new(RichText::new(length).color(Tokens::of(ui.ctx()).text_dim)).truncate());
    }

    fn hint(&self, cx: &Context<'_>) -> &'static str {
        match Course::selected(cx) {
            Some(_) => "Click to add a point, or on the curve to insert one. Drag a point; Shift lifts it",
            None => "Click to start a path, or select one to edit it",
        }
    }

    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let (&Picker { cx, view, .. }, aim) = (picker, Aim::new(ui, picker.cx, picker.view));
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if let Some(press) = press(ui, area) {
            self.drag = Drag::begin(picker, &aim, press);
        }
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        self.drag.take_if(|drag| is_escaped || (drag.asked.is_some() && cx.session.project.gesture().is_none()));
        if let Some(drag) = &mut self.drag {
            let at = pointer.latest_pos().filter(|_| area.dragged() || area.drag_stopped());
            let place = at.map_or(Some(drag.start), |at| drag.place_under(cx, &aim, at, modifiers.shift));
            place.inspect(|place| drag.put(picker, *place));
            self.chosen = drag.course.as_ref().map(|course| (course.entity(), drag.index));
        }
        self.drag.take_if(|_| !pointer.primary_down());

        let (painter, course) = (ui.painter_at(view.rect), Course::selected(cx));
        let hover = area.hover_pos().filter(|_| !pointer.any_down());
        let hovered = course.as_ref().zip(hover).and_then(|(course, at)| course.point_under(view, at));
        if let Some(at) = hover.filter(|_| hovered.is_none()) {
            let on_curve = course.as_ref().and_then(|course| course.curve_under(view, at));
            paint_dot(&painter, view, on_curve.map_or_else(|| aim.spot(at), |(_, place)| place), Color32::GRAY);
        }
        hover.inspect(|_| ui.ctx().set_cursor_icon(hovered.map_or(CursorIcon::Crosshair, |_| CursorIcon::Grab)));
        if let Some(course) = &course {
            for (index, place) in course.places().enumerate() {
                let is_chosen = self.chosen_in(course) == Some(index);
                paint_dot(&painter, view, place, if is_chosen { Color32::WHITE } else { Tokens::DARK.accent });
            }
        }
        true
    }

    fn is_busy(&self) -> bool {
        self.drag.is_some()
    }

    fn put_down(&mut self) {
        *self = Self::default();
    }
}

impl PathTool {
    fn chosen_in(&self, course: &Course) -> Option<usize> {
        self.chosen.filter(|(entity, index)| *entity == course.entity() && *index < course.points.len()).map(|it| it.1)
    }
}

impl Drag {
    /// A press on the icon of another path selects that instead.
    fn begin(picker: &Picker<'_>, aim: &Aim<'_>, press: Pos2) -> Option<Self> {
        let (course, view) = (Course::selected(picker.cx), picker.view);
        if let Some((index, start)) = course.as_ref().and_then(|course| course.point_under(view, press)) {
            return Some(Self { course, index, verb: "Move a point of", start, follows_surfaces: false, asked: None });
        }
        let is_path = |key: &Key| picker.open.world.entity(*key).is_some_and(|it| it.component_of(&PATH.id).is_some());
        if let Some(other) = picker.part_at(press).filter(|key| is_path(key) && !picker.cx.selection().contains(*key)) {
            picker.cx.select([other]);
            return None;
        }
        let on_curve = course.as_ref().and_then(|course| course.curve_under(view, press));
        let last = course.as_ref().and_then(|course| course.places().last());
        let at_end = || (course.as_ref().map_or(0, |course| course.points.len()), spot_after(aim, press, last));
        let ((index, start), mut course) = (on_curve.unwrap_or_else(at_end), course);
        course
            .iter_mut()
            .for_each(|course| course.points.insert(index.min(course.points.len()), course.point_at(start)));
        Some(Self { course, index, verb: "Add a point to", start, follows_surfaces: on_curve.is_none(), asked: None })
    }

    fn place_under(&self, cx: &Context<'_>, aim: &Aim<'_>, pointer: Pos2, lifts: bool) -> Option<Vec3> {
        if lifts {
            aim.plumb_with(pointer, self.start)
        } else if self.follows_surfaces || cx.session.tools.placing.to_surfaces {
            Some(spot_after(aim, pointer, Some(self.start)))
        } else {
            aim.vertex(pointer, Among::All).or_else(|| aim.level_with(pointer, self.start))
        }
    }

    fn put(&mut self, picker: &Picker<'_>, place: Vec3) {
        if self.asked.replace(place) == self.asked {
            return;
        }
        let command = match self.course.clone() {
            Some(mut course) => {
                let point = course.point_at(place);
                // Going to the world and back would leave noise in a point that was only clicked.
                course
                    .points
                    .get_mut(self.index)
                    .filter(|_| place != self.start)
                    .into_iter()
                    .for_each(|held| *held = point);
                course.store(self.verb)
            }
            None => {
                let values = Record::EMPTY.with("points", Value::from_iter([Value::Vector(Vec3::ZERO)]));
                let blueprint = Blueprint::Component(PATH.id.clone(), values);
                commands::create(picker.open.key, "Path", blueprint, Place::LastIn(None), Some(place))
            }
        };
        picker.cx.request(Edit::Drag(command));
    }
}

/// Seen from the front or a side, a point stays as deep as the one before it, unless it snaps to a vertex.
fn spot_after(aim: &Aim<'_>, pointer: Pos2, before: Option<Vec3>) -> Vec3 {
    let spot = aim.spot(pointer);
    let before = before.filter(|_| aim.vertex(pointer, Among::All).is_none());
    before.map_or(spot, |before| aim.at_depth_of(spot, before).with_y(spot.y))
}
