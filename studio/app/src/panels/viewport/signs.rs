//! What is written over a pane: its name, the modes that it is in with the way out of each, and the statistics.

use egui::{Align2, Color32, FontId, Id, Pos2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use loam_ui_assets::{Tokens, icons};

use super::picture::Picture;
use super::{ViewportPanel, pilot};
use crate::actions::{self, camera};
use crate::looks::counted;
use crate::session::{Context, MeshState, OpenWorld, Side};

const PADDING: egui::Vec2 = vec2(7.0, 3.0);
const MARGIN: f32 = 6.0;

/// Signs that are stacked in a pane's top left corner.
struct Stack<'a> {
    ui: &'a Ui,
    area: &'a Response,
    corner: Pos2,
}

impl ViewportPanel {
    pub(super) fn show_signs(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, pane: usize, area: &Response) {
        let mut stack = Stack { ui, area, corner: area.rect.min + egui::Vec2::splat(MARGIN) };
        let piloted = self.pilot_of(pane).and_then(|pilot| Some((pilot.entity, open.world.entity(pilot.entity)?)));
        let side = self.cameras.panes[pane].side.map_or("Perspective", Side::name);
        let name = piloted.map_or(side, |(_, entity)| entity.name());
        let label = stack.add(&format!("{name}  {}", icons::CARET_DOWN), &format!("View: {name}"), false);
        egui::Popup::menu(&label).show(|ui| actions::show_menu(ui, camera::PANE_MENU, cx));
        if let Some((entity, _)) = piloted {
            let effect = if pilot::is_locked(&open.world, entity) { "Locked camera" } else { "Moving this camera" };
            if stack.add_way_out(effect, "Leave the camera") {
                camera::LOOK_THROUGH.trigger(cx);
            }
        }
        let is_first = pane == 0 || !cx.session.tools.four_views;
        if is_first && cx.session.is_isolating() && stack.add_way_out("Isolated", "Show everything again") {
            actions::selecting::ISOLATE.trigger(cx);
        }
        if is_first && (actions::navigation::BAKE.is_enabled)(cx) {
            stack.offer_bake(cx);
        }
        if let Some(screen) = self.canvas.frame_in(pane) {
            if self.canvas.is_zoomed() && stack.add_way_out("Zoomed", "Show the whole screen") {
                self.canvas.zoom_out();
            }
            stack.corner = label.rect.right_top() + vec2(Tokens::SPACE_SMALL, 0.0);
            let size = format!("{} × {}", screen.window[0], screen.window[1]);
            let text = format!("{}  {size}  {}", icons::MONITOR, icons::CARET_DOWN);
            let sign = stack.add(&text, &format!("Screen shape: {size}"), false);
            egui::Popup::menu(&sign).show(|ui| actions::interface::SHAPES.iter().for_each(|it| it.menu_item(ui, cx)));
        }
        self.show_statistics(ui, cx, pane, area.rect);
    }

    pub(super) fn show_statistics(&self, ui: &Ui, cx: &Context<'_>, pane: usize, rect: Rect) {
        let is_low = rect.height() < 200.0;
        let is_wanted = cx.session.tools.statistics && (!is_low || pane == self.live_pane());
        let picture = self.panes[pane].picture.as_ref().filter(|_| is_wanted);
        let Some((stats, time)) = picture.and_then(Picture::measurements) else { return };
        let lines = [
            format!("{:.1} ms", time.as_secs_f32() * 1000.0),
            counted(stats.draw_calls as usize, "draw call", "draw calls"),
            counted(stats.triangles as usize, "triangle", "triangles"),
            counted((stats.instances + stats.dots) as usize, "instance", "instances"),
            counted(stats.lights as usize, "light", "lights"),
        ];
        let text = lines.map(|line| line.replace(' ', "\u{a0}")).join(if is_low { " · " } else { "\n" });
        let (painter, width) = (ui.painter_at(rect), rect.width() - 2.0 * (MARGIN + PADDING.x));
        let galley = painter.layout(text, FontId::proportional(Tokens::TEXT_SMALL), Color32::WHITE, width);
        let corner = rect.left_bottom() + vec2(MARGIN, -MARGIN);
        let plate = Align2::LEFT_BOTTOM.anchor_size(corner, galley.size() + 2.0 * PADDING);
        painter.rect_filled(plate, Tokens::RADIUS, Color32::from_black_alpha(150));
        painter.galley(plate.min + PADDING, galley, Color32::WHITE);
    }
}

/// Says what to do, at the foot of a pane.
pub(super) fn show_hint(ui: &Ui, area: &Response, text: &str) {
    if text.is_empty() {
        return;
    }
    let (painter, width) = (ui.painter_at(area.rect), area.rect.width() - 2.0 * (MARGIN + PADDING.x));
    let galley = painter.layout(text.to_owned(), FontId::proportional(Tokens::TEXT_BODY), Color32::WHITE, width);
    let foot = area.rect.center_bottom() - vec2(0.0, MARGIN);
    let plate = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size() + 2.0 * PADDING);
    painter.rect_filled(plate, Tokens::RADIUS, Color32::from_black_alpha(170));
    painter.galley(plate.min + PADDING, galley, Color32::WHITE);
    let sign = ui.interact(plate, area.id.with("hint"), Sense::hover());
    sign.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
}

impl Stack<'_> {
    fn offer_bake(&mut self, cx: &Context<'_>) {
        let navigation = &cx.session.navigation;
        let (text, tip) = match navigation.report().map(|report| &report.state) {
            Some(MeshState::Stale(count)) => {
                ("Navigation is stale: bake", format!("The ground has changed in {}", counted(*count, "tile", "tiles")))
            }
            Some(MeshState::Refused(why)) => ("Navigation cannot be baked", why.clone()),
            Some(MeshState::Unbaked) => ("No navigation mesh: bake", "Finds where agents can walk".to_owned()),
            None if cx.session.tools.navigation_mesh && !navigation.has_mesh() => {
                ("No navigation mesh: bake", "Adds a NavMesh, and finds where agents can walk".to_owned())
            }
            Some(MeshState::Current) | None => return,
        };
        if self.add(&format!("{}  {text}", icons::MAP_TRIFOLD), text, true).on_hover_text(tip).clicked() {
            actions::navigation::BAKE.trigger(cx);
        }
    }

    fn add_way_out(&mut self, text: &str, label: &str) -> bool {
        self.add(&format!("{text}  {}", icons::X), label, true).on_hover_text(label).clicked()
    }

    fn add(&mut self, text: &str, label: &str, stands_out: bool) -> Response {
        let painter = self.ui.painter_at(self.area.rect);
        let color = if stands_out { Tokens::DARK.text_on_accent } else { Color32::WHITE };
        let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(Tokens::TEXT_BODY), color);
        let rect = Rect::from_min_size(self.corner, galley.size() + 2.0 * PADDING).intersect(self.area.rect);
        self.corner.y += galley.size().y + 2.0 * PADDING.y + Tokens::SPACE_SMALL;
        // It senses drags too, so that a press on it is not the pane's.
        let id = Id::new((self.area.id, label.split(':').next()));
        let sign = self.ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        sign.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        // White is hard to read on the dark theme's accent, which is also the colour of the sky.
        let fill = if stands_out { Tokens::LIGHT.accent } else { Color32::from_black_alpha(150) };
        let fill = if sign.hovered() { fill.lerp_to_gamma(Color32::GRAY, 0.25) } else { fill };
        painter.rect_filled(rect, Tokens::RADIUS, fill);
        painter.galley(rect.min + PADDING, galley, color);
        sign
    }
}
