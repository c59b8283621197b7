//! Selecting by click and by box.

use egui::{PointerButton, Pos2, Rect, Response, StrokeKind, Ui};
use loam_scene::Key;
use loam_ui_assets::Tokens;

use super::canvas::Element;
use super::markers;
use super::view::View;
use crate::session::{Context, OpenWorld};

/// What can be picked in one frame.
pub(super) struct Picker<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) open: &'a OpenWorld,
    pub(super) view: View,
    pub(super) icons: Vec<(Key, Pos2)>,
    /// The interface, from back to front.
    pub(super) elements: Vec<Element>,
}

const LAST_CLICK: &str = "last click";
/// A box that is more times as large as the interface in it is meant for the level.
const LOOSEST_BOX: f32 = 5.0;
const MOST_OVERLAPS: usize = 64;

impl Picker<'_> {
    /// The entity under a point, which may be one part of an instance.
    pub(super) fn part_at(&self, point: Pos2) -> Option<Key> {
        self.icons_at(point)
            .next()
            .or_else(|| self.cx.session.stage.scene.pick_seen(&self.view.camera, self.view.ray(point), |_| true))
    }

    /// The instance that a part belongs to: what a click means, unless it is a double click.
    pub(super) fn whole(&self, part: Key) -> Key {
        self.open.world.entity(part).and_then(|entity| entity.owning_instance()).unwrap_or(part)
    }

    pub(super) fn follow_clicks(&self, ui: &Ui, area: &Response) {
        let modifiers = ui.input(|input| input.modifiers);
        let Some(point) = area.interact_pointer_pos().filter(|_| area.clicked() && !modifiers.alt) else { return };
        match (self.part_at(point), modifiers.shift || modifiers.command) {
            (Some(part), true) => self.cx.toggle_selected(self.whole(part)),
            (Some(part), false) if area.double_clicked() => self.cx.select([part]),
            (Some(_), false) if self.repeats_click(ui, area) => self.cx.select(self.next_at(point)),
            (part, false) => self.cx.select(part.map(|part| self.whole(part))),
            (None, true) => {}
        }
        ui.data_mut(|data| data.insert_temp(area.id.with(LAST_CLICK), point));
    }

    /// Whether this frame has a click where the last one was.
    pub(super) fn repeats_click(&self, ui: &Ui, area: &Response) -> bool {
        let last = ui.data(|data| data.get_temp::<Pos2>(area.id.with(LAST_CLICK)));
        area.clicked() && last.zip(area.interact_pointer_pos()).is_some_and(|(last, now)| last.distance(now) <= 4.0)
    }

    /// What lies under a point behind the selected entity; after the last, the first again.
    fn next_at(&self, point: Pos2) -> Option<Key> {
        let (scene, ray) = (&self.cx.session.stage.scene, self.view.ray(point));
        let mut passed = Vec::new();
        while passed.len() < MOST_OVERLAPS {
            let is_new = |part: Key| !passed.contains(&self.whole(part));
            let Some(part) = self
                .icons_at(point)
                .find(|key| is_new(*key))
                .or_else(|| scene.pick_seen(&self.view.camera, ray, is_new))
            else {
                break;
            };
            if passed.last().is_some_and(|last| self.cx.selection().entities() == [*last]) {
                return Some(self.whole(part));
            }
            passed.push(self.whole(part));
        }
        passed.first().copied()
    }

    /// What the game's screen shows at a point, from front to back.
    pub(super) fn elements_at(&self, point: Pos2) -> impl Iterator<Item = &Element> {
        self.elements.iter().rev().filter(move |element| element.is_in_front() && element.contains(point))
    }

    /// What is drawn over the world: icons, and then the game's screen.
    fn icons_at(&self, point: Pos2) -> impl Iterator<Item = Key> {
        let icons = self.icons.iter().filter(move |(_, at)| at.distance(point) <= markers::RADIUS).map(|(key, _)| *key);
        icons.chain(self.elements_at(point).map(|element| element.frame.entity))
    }

    /// The elements of the screen that lie wholly in a box, and whether they fill enough of it to be what it is for.
    fn elements_in(&self, rect: Rect) -> (Vec<Key>, bool) {
        let shown = self.elements.iter().filter(|element| element.is_in_front());
        let placed = shown.filter_map(|element| Some((element.frame.entity, element.bounds()?)));
        let (keys, bounds): (Vec<Key>, Vec<Rect>) = placed.filter(|(_, bounds)| rect.contains_rect(*bounds)).unzip();
        let area = bounds.into_iter().reduce(Rect::union).map_or(0.0, |bounds| bounds.area());
        (self.open.world.topmost(&keys), area * LOOSEST_BOX > rect.area())
    }

    /// `corner` is where the box began, for as long as it is being dragged.
    pub(super) fn follow_box(&self, ui: &Ui, area: &Response, corner: &mut Option<Pos2>) {
        let (modifiers, pointer, escape) =
            ui.input(|i| (i.modifiers, i.pointer.clone(), i.key_pressed(egui::Key::Escape)));
        if area.drag_started_by(PointerButton::Primary) && !modifiers.alt {
            *corner = pointer.press_origin();
        }
        let Some((from, to)) = corner.zip(pointer.latest_pos()).filter(|_| !escape) else { return *corner = None };
        let rect = Rect::from_two_pos(from, to).intersect(self.view.rect);
        if pointer.primary_down() {
            let accent = Tokens::DARK.accent;
            ui.painter().rect(rect, 0, accent.gamma_multiply(0.15), (1.0, accent), StrokeKind::Inside);
            return;
        }
        *corner = None;
        let [min, max] = [rect.left_bottom(), rect.right_top()].map(|corner| self.view.device_coordinates(corner));
        let meshes = self.cx.session.stage.scene.pick_box(&self.view.camera, self.view.aspect(), min, max);
        let icons = self.icons.iter().filter(|(_, at)| rect.contains(*at)).map(|(key, _)| *key);
        let kept = if modifiers.shift || modifiers.command { self.cx.selection().entities() } else { &[] };
        let (level, (elements, fills_box)) = (Vec::from_iter(meshes.into_iter().chain(icons)), self.elements_in(rect));
        let parts = if fills_box || level.is_empty() { elements } else { level };
        self.cx.select(kept.iter().copied().chain(parts.into_iter().map(|part| self.whole(part))));
    }
}
