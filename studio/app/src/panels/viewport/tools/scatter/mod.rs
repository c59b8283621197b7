//! The scatter brush. Each frame of a stroke adds only its own dabs to the step, so a long one costs no more than a short one.

mod memory;
mod options;

use egui::{Color32, CursorIcon, PointerButton, Pos2, Response, Shape, Ui};
use glam::Vec3;
use loam_edit::Command;
use loam_render::Ray;
use loam_scene::draw::DrawId;
use loam_scene::scatter::{self, Dab, Eraser, Settings, Stroke, Surface};
use loam_scene::{EditError, Key, Random, WorldEditor};
use loam_ui_assets::Tokens;
use rustc_hash::FxHashSet;

use super::Tool;
use crate::actions::assets;
use crate::panels::viewport::picking::Picker;
use crate::session::{Context, Edit};

#[derive(Default)]
pub(super) struct ScatterTool {
    settings: Settings,
    /// The types and models to place.
    things: Vec<Key>,
    memory: Option<memory::Memory>,
    is_erasing: bool,
    gesture: Option<Gesture>,
    /// What was scattered and then locked, which the draw scene knows no entities for.
    locked: FxHashSet<DrawId>,
}

struct Gesture {
    world: Key,
    work: Work,
    /// Where the pointer was at the last dab.
    last: Option<Pos2>,
}

enum Work {
    Place(Stroke),
    Erase(Eraser),
}

/// Each is a ray, in one frame. Scripts have no such limit.
const MOST_TRIES: f32 = 2000.0;
const MOST_DABS_IN_A_FRAME: f32 = 12.0;
/// In radii.
const DAB_DISTANCE: f32 = 0.4;

impl Tool for ScatterTool {
    fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        if self.memory.is_none() || !ui.input(|input| input.pointer.any_down()) {
            self.remember(cx);
        }
        self.things.retain(|thing| options::is_thing(cx, *thing));
        self.show_bar(ui, cx);
    }

    fn hint(&self, _: &Context<'_>) -> &'static str {
        match (self.is_erasing, self.things.is_empty()) {
            (true, _) => "Drag to erase what was scattered",
            (false, true) => "Click Add, or drag types and models onto the bar",
            (false, false) => "Drag over a surface. Shift erases",
        }
    }

    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let (pointer, modifiers, is_cancelled) =
            ui.input(|input| (input.pointer.clone(), input.modifiers, input.key_pressed(egui::Key::Escape)));
        let is_erasing = self.is_erasing != modifiers.shift;
        if area.hovered() && pointer.button_pressed(PointerButton::Primary) && !modifiers.alt {
            self.gesture = self.begin(picker, is_erasing);
        }
        let at = pointer.latest_pos().filter(|at| area.rect.contains(*at) && (area.hovered() || self.is_busy()));
        if let Some(mut gesture) = self.gesture.take().filter(|it| !is_cancelled && it.world == picker.open.key) {
            match at {
                Some(at) => self.go_on(&mut gesture, picker, at),
                None => gesture.last = None,
            }
            self.gesture = pointer.primary_down().then_some(gesture);
        }
        if let Some(at) = at.filter(|_| !modifiers.alt && !egui::DragAndDrop::has_any_payload(ui.ctx())) {
            let is_erasing = self.gesture.as_ref().map_or(is_erasing, |it| matches!(it.work, Work::Erase(_)));
            self.paint_ring(ui, picker, at, if is_erasing { Tokens::DARK.error } else { Tokens::DARK.success });
        }
        true
    }

    fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    fn put_down(&mut self) {
        self.gesture = None;
    }
}

impl ScatterTool {
    fn begin(&mut self, Picker { cx, open, .. }: &Picker<'_>, is_erasing: bool) -> Option<Gesture> {
        if !is_erasing && self.things.is_empty() {
            cx.warn("Choose something to scatter: click Add, or drag a type or model from Assets onto the bar");
            return None;
        }
        if !is_erasing && self.settings.tries() > MOST_TRIES {
            cx.warn(format_args!("The brush would hold over {MOST_TRIES} things. Lower its radius or density"));
            return None;
        }
        let (world, groups) = (&*open.world, scatter::groups(&open.world));
        let closed = Vec::from_iter(groups.iter().copied().filter(|group| !scatter::is_open(world, *group)));
        self.locked = cx.session.draw_ids(&closed).into_iter().collect();
        let (settings, things, random) = (self.settings.clone(), self.things.clone(), Random(Key::generate().bits()));
        let work = match is_erasing {
            true => Work::Erase(Eraser::new(world, &groups, &things)),
            false => Work::Place(Stroke::new(world, &groups, settings, things, random)),
        };
        Some(Gesture { world: open.key, work, last: None })
    }

    fn go_on(&self, gesture: &mut Gesture, picker: &Picker<'_>, at: Pos2) {
        let (Picker { cx, open, .. }, radius) = (picker, self.settings.radius);
        let dabs = self.dabs_up_to(picker, &mut gesture.last, at);
        match &mut gesture.work {
            Work::Place(stroke) => {
                let mut batch = stroke.batch(open.key);
                dabs.into_iter().for_each(|dab| stroke.dab(dab, |from, way| self.cast(picker, from, way), &mut batch));
                if batch.count() > 0 {
                    let label = format!("Scatter {}", assets::subject(cx, &self.things));
                    add_to_step(picker, label, move |editor| batch.apply(editor).map(drop));
                }
            }
            Work::Erase(eraser) => {
                let doomed = Vec::from_iter(dabs.iter().flat_map(|dab| eraser.take_within(dab.center.point, radius)));
                if !doomed.is_empty() {
                    let erase =
                        move |editor: &mut WorldEditor<'_>| doomed.iter().try_for_each(|key| editor.destroy(*key));
                    add_to_step(picker, "Erase scattered things".to_owned(), erase);
                }
            }
        }
    }

    /// The dabs on the pointer's way from `last`, so that a quick stroke leaves no gaps.
    fn dabs_up_to(&self, picker: &Picker<'_>, last: &mut Option<Pos2>, at: Pos2) -> Vec<Dab> {
        let (from, end) = (last.and_then(|last| self.dab_under(picker, last)), self.dab_under(picker, at));
        let Some(((start, from), end)) = last.zip(from).zip(end) else {
            *last = Some(at);
            return Vec::from_iter(end);
        };
        let steps = from.center.point.distance(end.center.point) / (self.settings.radius * DAB_DISTANCE);
        let steps = steps.min(MOST_DABS_IN_A_FRAME).floor();
        if steps > 0.0 {
            *last = Some(at);
        }
        (1..=steps as usize).filter_map(|step| self.dab_under(picker, start.lerp(at, step as f32 / steps))).collect()
    }

    /// Its rays begin beneath any ceiling, so that painting a floor does not paint the roof.
    fn dab_under(&self, picker: &Picker<'_>, point: Pos2) -> Option<Dab> {
        let (ray, radius) = (picker.view.ray(point), self.settings.radius);
        let center = self.cast(picker, ray.origin, ray.direction)?;
        let ceiling = self.cast(picker, center.point + center.normal * 0.01, center.normal);
        let headroom = ceiling.map_or(radius, |ceiling| radius.min(0.9 * ceiling.point.distance(center.point)));
        Some(Dab { center, reach: [headroom, radius] })
    }

    fn cast(&self, Picker { cx, open, .. }: &Picker<'_>, origin: Vec3, direction: Vec3) -> Option<Surface> {
        let is_ground = |id, entity: Option<Key>| match entity {
            Some(entity) => !scatter::is_scattered(&open.world, entity),
            None => !self.locked.contains(&id),
        };
        let hit = cx.session.stage.scene.surface_among(Ray { origin, direction }, is_ground)?;
        Some(Surface { point: hit.point, normal: hit.normal })
    }

    fn paint_ring(&self, ui: &Ui, picker: &Picker<'_>, at: Pos2, color: Color32) {
        const CORNERS: usize = 40;
        let Some(dab) = self.dab_under(picker, at) else { return ui.ctx().set_cursor_icon(CursorIcon::NotAllowed) };
        let corner = |index: usize| {
            let offset = dab.offset(index as f32 / CORNERS as f32, self.settings.radius);
            let draped = dab.surface_at(offset, |from, way| self.cast(picker, from, way));
            draped.map_or(dab.center.point + offset, |surface| surface.point)
        };
        let (corners, Surface { point, normal }) = (Vec::from_iter((0..=CORNERS).map(corner)), dab.center);
        let stem = [point, point + normal * self.settings.radius * 0.2];
        let lines = corners.windows(2).chain([&stem[..]]).filter_map(|ends| picker.view.project_line(ends[0], ends[1]));
        ui.painter_at(picker.view.rect).extend(lines.map(|line| Shape::line_segment(line, (2.0, color))));
    }
}

fn add_to_step(
    picker: &Picker<'_>,
    label: String,
    edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<(), EditError> + Send + 'static,
) {
    let world = picker.open.key;
    picker.cx.request(Edit::Stroke(Command::new(label, move |transaction| transaction.edit_world(world, edit))));
}
