//! Which part of a graph the canvas shows, and how large.

use egui::emath::TSTransform;
use egui::{PointerButton, Rect, Response, Ui, Vec2};

#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// The point of the graph that is in the middle of the canvas.
    middle: Vec2,
    zoom: f32,
}

const LEAST_ZOOM: f32 = 0.2;
const MOST_ZOOM: f32 = 2.0;
const MARGIN: f32 = 28.0;

impl Camera {
    /// Takes in `bounds`, but never makes them larger than life. What is small lies high, with room to grow downwards.
    pub(super) fn framing(bounds: Rect, canvas: Rect) -> Self {
        let fit = (canvas.size() - Vec2::splat(2.0 * MARGIN)) / bounds.size().max(Vec2::splat(1.0));
        let zoom = fit.min_elem().clamp(LEAST_ZOOM, 1.0);
        let spare = ((canvas.height() - 2.0 * MARGIN) / zoom - bounds.height()).max(0.0);
        Self { middle: bounds.center().to_vec2() + Vec2::Y * spare * 0.4, zoom }
    }

    /// Moves no more than it must to show `bounds`.
    pub(super) fn reveal(&mut self, bounds: Rect, canvas: Rect) {
        let seen = self.to_screen(canvas).inverse() * canvas.shrink(MARGIN / 2.0);
        if bounds.width() > seen.width() || bounds.height() > seen.height() {
            *self = Self::framing(bounds, canvas);
        } else {
            self.middle += (bounds.min - seen.min).min(Vec2::ZERO) + (bounds.max - seen.max).max(Vec2::ZERO);
        }
    }

    pub(super) fn to_screen(self, canvas: Rect) -> TSTransform {
        TSTransform::new((canvas.center().to_vec2() - self.middle * self.zoom).round(), self.zoom)
    }

    /// The wheel zooms about the pointer. The middle and right buttons pan, and so does the left one with Alt.
    pub(super) fn follow_input(&mut self, ui: &Ui, canvas: &Response) {
        let (pointer, is_alt) = ui.input(|input| (input.pointer.clone(), input.modifiers.alt));
        let began_here = pointer.press_origin().is_some_and(|origin| {
            canvas.rect.contains(origin) && ui.ctx().layer_id_at(origin).is_none_or(|layer| layer == ui.layer_id())
        });
        let pans = pointer.middle_down()
            || pointer.secondary_down()
            || (is_alt && pointer.button_down(PointerButton::Primary));
        if began_here && pans && pointer.is_decidedly_dragging() {
            self.middle -= pointer.delta() / self.zoom;
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if let Some(at) = pointer.hover_pos().filter(|_| ui.rect_contains_pointer(canvas.rect)) {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            let zoom = (self.zoom * pinch * (scroll.y / 300.0).exp()).clamp(LEAST_ZOOM, MOST_ZOOM);
            self.middle += (at - canvas.rect.center()) * (1.0 / self.zoom - 1.0 / zoom);
            self.middle.x -= scroll.x / zoom;
            self.zoom = zoom;
        }
    }
}
