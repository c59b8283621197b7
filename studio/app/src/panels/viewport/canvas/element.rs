//! An element as one pane shows it, on the game's screen or on a plane in the world.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};
use glam::Vec2;
use loam_runtime::UiFrame;

use super::super::view::View;
use super::screen::ScreenFrame;

#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub(crate) frame: UiFrame,
    view: View,
    screen: Option<ScreenFrame>,
}

impl Element {
    /// `None` for one on the screen, if this pane does not show that.
    pub(super) fn new(frame: UiFrame, view: View, screen: Option<ScreenFrame>) -> Option<Self> {
        let screen = screen.filter(|_| frame.place.is_none());
        (frame.place.is_some() || screen.is_some()).then_some(Self { frame, view, screen })
    }

    /// Whether a click can mean it, before anything in the world. What draws nothing lets clicks through.
    pub(crate) fn is_in_front(&self) -> bool {
        self.screen.is_some() && self.frame.pickable && self.frame.is_visible
    }

    pub(crate) fn contains(&self, point: Pos2) -> bool {
        self.screen.is_none_or(|screen| screen.rect.contains(point))
            && self.to_surface(point).is_some_and(|point| self.frame.contains(point))
    }

    /// The upright rectangle around it in the window.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        Some(Rect::from_points(&self.corners()?))
    }

    /// Where a point of it lies in the window. `sides` run from -1 at the top left to 1.
    pub(super) fn spot(&self, sides: Vec2) -> Option<Pos2> {
        self.to_window(self.frame.matrix.transform_point2(self.frame.size * (sides + 1.0) / 2.0))
    }

    /// From the screen's pixels or the plane's points.
    pub(super) fn to_window(self, point: Vec2) -> Option<Pos2> {
        match self.frame.place {
            Some(plane) => {
                self.view.project(plane.seen_by(self.view.camera.rotation).transform_point3(point.extend(0.0)))
            }
            None => Some(self.screen?.to_window(point)),
        }
    }

    pub(super) fn to_surface(self, point: Pos2) -> Option<Vec2> {
        let Some(plane) = self.frame.place else { return Some(self.screen?.to_pixel(point)) };
        let (ray, inwards) = (self.view.ray(point), plane.seen_by(self.view.camera.rotation).inverse());
        let (origin, direction) = (inwards.transform_point3(ray.origin), inwards.transform_vector3(ray.direction));
        let length = -origin.z / direction.z;
        Some((origin + direction * length).truncate()).filter(|point| length >= 0.0 && point.is_finite())
    }

    pub(super) fn paint_outline(&self, painter: &Painter, stroke: Stroke) {
        let Some(corners) = self.corners() else { return };
        painter.add(Shape::closed_line(corners.into(), (stroke.width + 2.0, Color32::from_black_alpha(70))));
        painter.add(Shape::closed_line(corners.into(), stroke));
    }

    fn corners(&self) -> Option<[Pos2; 4]> {
        let spot = |x, y| self.spot(Vec2::new(x, y));
        Some([spot(-1.0, -1.0)?, spot(1.0, -1.0)?, spot(1.0, 1.0)?, spot(-1.0, 1.0)?])
    }
}
