//! Who gets the pointer in the live pane: the camera, a tool, a handle or the selection.

use egui::{Response, Ui};

use super::navigation::Seen;
use super::picking::Picker;
use super::{Orbit, View, ViewportPanel, dropping, links, signs};
use crate::actions::{self, create, edit};
use crate::session::{Context, Edit, OpenWorld};

impl ViewportPanel {
    pub(super) fn navigate(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, area: &Response) {
        // From here on, Delete and the like must mean the entities that are outlined.
        if area.contains_pointer()
            && ui.input(|input| input.pointer.primary_pressed() || input.pointer.secondary_pressed())
        {
            cx.request(Edit::SelectAssets(Vec::new()));
        }
        let is_tool_dragging =
            self.toolbox.in_hand().is_some_and(|tool| tool.is_busy()) && area.dragged_by(egui::PointerButton::Primary);
        let is_dragging = is_tool_dragging
            || self.handles.is_dragging()
            || self.canvas.is_dragging()
            || self.knobs.is_dragging()
            || self.points.is_dragging()
            || self.box_corner.is_some();
        let pane = self.live_pane();
        let seen =
            Seen { area, view: View { camera: self.camera_of(pane, open), rect: area.rect }, session: cx.session };
        let mut navigate = |orbit: &mut Orbit| self.navigation.update(ui, seen, orbit, !is_dragging);
        match self.pilot.as_mut().filter(|pilot| pilot.pane == pane) {
            Some(pilot) => pilot.steer(ui, cx, open, navigate),
            None => _ = navigate(&mut self.cameras.panes[pane]),
        }
    }

    /// Gives the pointer to the tool, the handles or the selection, in the live pane.
    pub(super) fn follow_pointer(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) {
        let Picker { cx, open, view, .. } = *picker;
        let (play, distance) = (cx.session.play.as_ref(), self.live_orbit(Some(open)).distance());
        let has_handles_at_eye =
            self.pilot_of(self.live_pane()).is_some_and(|pilot| cx.selection().entities() == [pilot.entity]);
        let has_tool = self.toolbox.in_hand().is_some();
        let handles_have_pointer = match self.toolbox.in_hand() {
            _ if links::follow_pick(ui, picker, area) => true,
            None if !self.handles.is_dragging() && self.canvas.follow(ui, picker, area) => true,
            None if self.points.show(ui, picker, area) => true,
            Some(tool) => {
                if !tool.is_busy() && !egui::DragAndDrop::has_any_payload(ui.ctx()) {
                    signs::show_hint(ui, area, tool.hint(cx));
                }
                tool.show(ui, picker, area)
            }
            None if has_handles_at_eye => false,
            None => {
                (play.is_none() && self.knobs.show(ui, cx, open, view, area))
                    || self.handles.show(ui, cx, open, view, area)
            }
        };
        if !handles_have_pointer {
            picker.follow_box(ui, area, &mut self.box_corner);
        }
        // A second click reaches through the handles, which the first click may have put under the pointer.
        if !handles_have_pointer || (!has_tool && (area.double_clicked() || picker.repeats_click(ui, area))) {
            picker.follow_clicks(ui, area);
        }
        self.show_menu(area, picker);
        dropping::accept_assets(ui, area, picker, distance);
    }

    fn show_menu(&self, area: &Response, picker: &Picker<'_>) {
        let cx = picker.cx;
        if area.secondary_clicked() && self.navigation.has_flown {
            return;
        }
        if let Some(point) = area.interact_pointer_pos().filter(|_| area.secondary_clicked()) {
            let entity = picker.part_at(point).map(|part| picker.whole(part));
            if entity.is_none_or(|entity| !cx.selection().contains(entity)) {
                cx.select(entity);
            }
        }
        let menu = if cx.selection().active().is_some() { edit::ENTITY_MENU } else { create::ENTITY_MENU };
        area.context_menu(|ui| actions::show_menu(ui, menu, cx));
    }
}
