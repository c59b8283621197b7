//! Measuring between two places, by a drag or by two clicks.

use egui::{Color32, CursorIcon, Response, Ui};
use glam::Vec3;
use loam_ui_assets::{Axis, Tokens, strong};

use super::super::pointing::{Aim, metres, paint_dot, paint_line, paint_readout, press};
use super::{Picker, Tool};
use crate::session::Context;

#[derive(Default)]
pub(super) struct Ruler {
    ends: Option<[Vec3; 2]>,
    /// Whether the second end follows the pointer.
    is_open: bool,
}

/// A part of the length that is shorter than this on the screen has no room for its figure.
const SHORTEST_LABELLED: f32 = 50.0;

impl Tool for Ruler {
    fn show_options(&mut self, ui: &mut Ui, _: &Context<'_>) {
        let tokens = Tokens::of(ui.ctx());
        ui.spacing_mut().item_spacing.x = Tokens::SPACE_LARGE;
        if let Some([from, to]) = self.ends {
            ui.label(strong(format!("Length {}", metres(from.distance(to)))));
            for (axis, part) in Axis::ALL.into_iter().zip((to - from).abs().to_array()) {
                ui.colored_label(tokens.axis(axis), format!("{} {}", axis.letter(), metres(part)));
            }
        } else {
            ui.colored_label(tokens.text_dim, "Nothing is measured yet");
        }
    }

    fn hint(&self, _: &Context<'_>) -> &'static str {
        "Drag, or click both ends. V snaps to vertices, and Shift measures a height"
    }

    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let (view, aim) = (picker.view, Aim::new(ui, picker.cx, picker.view));
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let before = (self.ends, self.is_open);
        if self.is_open && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.put_down();
        }
        let press = press(ui, area);
        if let Some(([from, to], at)) = self.ends.as_mut().filter(|_| self.is_open).zip(pointer.latest_pos()) {
            let spot = if modifiers.shift { aim.plumb_with(at, *from).unwrap_or(*to) } else { aim.spot(at) };
            *to = aim.at_depth_of(spot, *from);
            self.is_open = press.is_none() && !(area.drag_stopped_by(egui::PointerButton::Primary) && from != to);
        } else if let Some(press) = press {
            (self.ends, self.is_open) = (Some([aim.spot(press); 2]), true);
        }
        if before != (self.ends, self.is_open) {
            ui.ctx().request_repaint();
        }

        let painter = ui.painter_at(view.rect);
        if let Some(at) = area.hover_pos() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            (!self.is_open).then(|| paint_dot(&painter, view, aim.spot(at), Tokens::DARK.accent));
        }
        self.echo(ui, picker, area);
        true
    }

    fn echo(&self, ui: &Ui, &Picker { view, .. }: &Picker<'_>, _: &Response) {
        let Some([from, to]) = self.ends else { return };
        let painter = ui.painter_at(view.rect);
        let corners = [from, from.with_x(to.x), to.with_y(from.y), to];
        for (axis, leg) in [Axis::X, Axis::Z, Axis::Y].into_iter().zip(corners.array_windows::<2>()) {
            let (color, length) = (Tokens::DARK.axis(axis), leg[0].distance(leg[1]));
            paint_line(&painter, view, *leg, (1.5, color));
            let line = view.project_line(leg[0], leg[1]).filter(|[a, b]| a.distance(*b) > SHORTEST_LABELLED);
            if let Some([a, b]) = line.filter(|_| length < from.distance(to) * 0.98) {
                paint_readout(&painter, a.lerp(b, 0.5) + egui::vec2(0.0, 22.0), metres(length), color);
            }
        }
        paint_line(&painter, view, [from, to], (2.0, Color32::WHITE));
        [from, to].into_iter().for_each(|end| paint_dot(&painter, view, end, Color32::WHITE));
        if let Some([a, b]) = view.project_line(from, to) {
            paint_readout(&painter, a.lerp(b, 0.5), metres(from.distance(to)), Color32::WHITE);
        }
    }

    fn is_busy(&self) -> bool {
        self.is_open
    }

    fn put_down(&mut self) {
        *self = Self::default();
    }
}
