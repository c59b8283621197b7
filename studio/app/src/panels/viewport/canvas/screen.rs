//! The frame that stands for the game's window in the viewport.

use egui::{Color32, Painter, Pos2, Rect, StrokeKind, Vec2, vec2};
use loam_edit::Asset;
use loam_runtime::Screen;
use loam_scene::{Library, builtin};

use crate::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ScreenFrame {
    /// In the editor's window, on whole pixels.
    pub(crate) rect: Rect,
    /// The pixels of the game's window that it stands for.
    pub(crate) window: [u32; 2],
    pub(super) pixels_per_point: f32,
}

/// A closer look at a part of the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Zoom {
    factor: f32,
    /// What is in the middle of the pane, from 0 to 1.
    center: Vec2,
}

/// Room for the handles at its edges, and above it for the signs.
const MARGIN: f32 = 10.0;
const HEADROOM: f32 = 32.0;
const CLOSEST: f32 = 4.0;

impl ScreenFrame {
    pub(super) fn fitted(session: &Session, pane: Rect, zoom: Option<Zoom>, pixels_per_point: f32) -> Self {
        let own = || builtin::window_size(&session.project.assets().values(Asset::SETTINGS));
        let window = session.tools.screen_shape.size().unwrap_or_else(own);
        let room = pane.shrink(MARGIN).with_min_y(pane.top() + HEADROOM);
        let shape = vec2(window[0] as f32, window[1] as f32).max(Vec2::splat(1.0));
        let Zoom { factor, center } = zoom.unwrap_or(Zoom { factor: 1.0, center: Vec2::splat(0.5) });
        let size = (shape * (room.size() / shape).min_elem() * factor).max(Vec2::splat(8.0));
        let whole = |points: Vec2| (points * pixels_per_point).round() / pixels_per_point;
        let corner = pane.min + whole(room.center() - size * center - pane.min);
        Self { rect: Rect::from_min_size(corner, whole(size)), window, pixels_per_point }
    }

    /// What to lay the interface out for: its own pixels, so that text is sharp, at a scale that keeps the proportions.
    pub(super) fn screen(&self) -> Screen {
        let size = (self.rect.size() * self.pixels_per_point).round();
        Screen { size: glam::Vec2::new(size.x, size.y), scale: size.y / self.window[1].max(1) as f32 }
    }

    /// Its left, top, right and bottom as shares of the pane.
    pub(super) fn shares_of(&self, pane: Rect) -> [f32; 4] {
        let [min, max] = [self.rect.min, self.rect.max].map(|corner| (corner - pane.min) / pane.size());
        [min.x, min.y, max.x, max.y]
    }

    /// `None` for a part that is nearly the whole screen.
    pub(super) fn zoom_on(&self, part: Rect) -> Option<Zoom> {
        let factor = (0.8 * (self.rect.size() / part.size()).min_elem()).min(CLOSEST);
        let center = ((part.center() - self.rect.min) / self.rect.size()).clamp(Vec2::ZERO, Vec2::splat(1.0));
        (factor > 1.1).then_some(Zoom { factor, center })
    }

    pub(super) fn to_window(self, pixel: glam::Vec2) -> Pos2 {
        self.rect.min + vec2(pixel.x, pixel.y) / self.pixels_per_point
    }

    pub(super) fn to_pixel(self, point: Pos2) -> glam::Vec2 {
        let pixel = (point - self.rect.min) * self.pixels_per_point;
        glam::Vec2::new(pixel.x, pixel.y)
    }

    pub(super) fn paint(&self, painter: &Painter) {
        painter.rect_stroke(self.rect.expand(1.0), 0, (1.0, Color32::from_black_alpha(110)), StrokeKind::Outside);
        painter.rect_stroke(self.rect, 0, (1.0, Color32::from_white_alpha(190)), StrokeKind::Outside);
    }
}

impl Zoom {
    /// A layout is not quite the same at another size.
    pub(super) fn is_like(self, other: Self) -> bool {
        (self.factor / other.factor - 1.0).abs() < 0.05 && (self.center - other.center).length() < 0.01
    }
}
