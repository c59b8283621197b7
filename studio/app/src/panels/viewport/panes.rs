//! The one picture, or the four of a split: where they lie, which has the pointer, and drawing them.

use egui::{Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use loam_render::{Options, ViewMode};
use loam_ui_assets::Tokens;

use super::ViewportPanel;
use super::game_view::game_camera;
use super::picture::Picture;
use super::view::View;
use crate::session::Session;

#[derive(Default)]
pub(super) struct Pane {
    /// `None` until it is first shown, and where there is no GPU device, as in tests.
    pub(super) picture: Option<Picture>,
    pub(super) view: Option<View>,
    /// Whether it was on screen in this frame, and so needs its picture.
    is_shown: bool,
}

const GAP: f32 = 2.0;

impl ViewportPanel {
    /// Draws the world. It comes after this frame's edits, so that the picture never lags behind the gizmo.
    pub(crate) fn draw(&mut self, ctx: &egui::Context, session: &mut Session) {
        let pixels_per_point = ctx.pixels_per_point();
        let ghosts = self.ghosts.prepare(ctx, session);
        if let Some(bounds) = self.ghosts.take_framing(session) {
            self.frame(bounds);
            ctx.request_repaint();
        }
        for index in 0..self.panes.len() {
            let (true, Some(view)) = (std::mem::take(&mut self.panes[index].is_shown), self.panes[index].view) else {
                continue;
            };
            let edited = self.canvas.prepare(ctx, session, index);
            let played = session.play.as_ref().filter(|play| !play.is_inspected);
            let screen = if played.is_some() { Options::default().screen } else { edited };
            let own = || session.open_world().map_or(view.camera, |open| self.camera_of(index, &open));
            let camera = played.and_then(game_camera).unwrap_or_else(own);
            let is_side_view = self.cameras.panes[index].side.is_some() && self.pilot_of(index).is_none();
            let options = Options {
                view: if played.is_some() { ViewMode::Shaded } else { session.tools.view },
                grid: session.tools.grid && played.is_none(),
                sky: played.is_some() || !is_side_view,
                effects: played.is_some() || (session.tools.effects && !is_side_view),
                ghosts,
                outline_color: Tokens::DARK.accent.to_normalized_gamma_f32(),
                outline_width: 2.0 * pixels_per_point,
                screen,
            };
            let size = (view.rect.size() * pixels_per_point).round();
            if let Some(picture) = &mut self.panes[index].picture {
                picture.set_measured(ctx, session.tools.statistics);
                picture.draw(ctx, &mut session.stage.scene, [size.x as u32, size.y as u32], camera, options);
            }
        }
    }

    /// The pane that has the tool or gizmo, and that menus and keys are about.
    pub(super) fn live_pane(&self) -> usize {
        self.hovered_pane.unwrap_or(self.cameras.chosen())
    }

    /// Fills `room` with panes, and returns the number and area of each.
    pub(super) fn show_panes(&mut self, ui: &mut Ui, room: Rect, is_split: bool) -> Vec<(usize, Response)> {
        let room = Rect::from_min_size(room.min, room.size().max(Vec2::splat(4.0 * GAP)));
        ui.advance_cursor_after_rect(room);
        if !is_split {
            let pane = self.live_pane();
            self.hovered_pane = None;
            self.cameras.choose(pane);
            return vec![(pane, self.show_pane(ui, pane, room, "3D view"))];
        }
        self.cameras.split();
        let size = ((room.size() - Vec2::splat(GAP)) / 2.0).floor();
        let areas = Vec::from_iter((0..4).map(|pane| {
            let corner = room.min + (size + Vec2::splat(GAP)) * Vec2::new((pane % 2) as f32, (pane / 2) as f32);
            (pane, self.show_pane(ui, pane, Rect::from_min_size(corner, size), &format!("3D view {}", pane + 1)))
        }));
        let find = |test: fn(&Response) -> bool| areas.iter().position(|(_, area)| test(area));
        let under_pointer = find(Response::contains_pointer);
        // A gesture stays in the pane where it began, and a menu with the pane that opened it.
        let holder = find(|area| area.is_pointer_button_down_on() || area.drag_stopped());
        if let Some(pane) = holder.or(under_pointer).filter(|_| ui.input(|input| input.pointer.any_pressed())) {
            self.cameras.choose(pane);
        }
        self.hovered_pane = holder.or(under_pointer.filter(|_| !egui::Popup::is_any_open(ui.ctx())));
        areas
    }

    /// Shows the texture that [`Self::draw`] will draw into.
    fn show_pane(&mut self, ui: &Ui, index: usize, rect: Rect, label: &str) -> Response {
        let area = ui.interact(rect, ui.id().with(("pane", index)), Sense::CLICK | Sense::DRAG);
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, label));
        if self.panes[index].picture.is_none() {
            self.panes[index].picture = self.panes.iter().find_map(|pane| pane.picture.as_ref()).map(Picture::another);
        }
        let pane = &mut self.panes[index];
        pane.picture.iter_mut().for_each(|picture| picture.paint(ui.painter(), rect));
        pane.is_shown = true;
        area
    }
}
