use egui::{Pos2, Rect, pos2};
use glam::{Vec2, Vec3};
use loam_render::{Camera, Ray};

/// A camera and the part of the window that shows its picture.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct View {
    pub(crate) camera: Camera,
    pub(crate) rect: Rect,
}

impl View {
    pub(crate) fn aspect(&self) -> f32 {
        self.rect.width().max(1.0) / self.rect.height().max(1.0)
    }

    pub(crate) fn device_coordinates(&self, point: Pos2) -> Vec2 {
        let offset = (point - self.rect.center()) * 2.0 / self.rect.size().max(egui::Vec2::splat(1.0));
        Vec2::new(offset.x, -offset.y)
    }

    pub(crate) fn ray(&self, point: Pos2) -> Ray {
        self.camera.ray(self.device_coordinates(point), self.aspect())
    }

    /// `None` for a point behind the camera.
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        let place = self.camera.project(point, self.aspect())?;
        Some(pos2(place.x * self.rect.width(), -place.y * self.rect.height()) / 2.0 + self.rect.center().to_vec2())
    }

    /// The part of a line that is in front of the camera.
    pub(crate) fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let depth =
            |point: Vec3| (point - self.camera.position).dot(self.camera.forward()) - self.camera.lens.near * 1.01;
        let clipped = |end: Vec3, other: Vec3| match depth(end) {
            behind @ ..0.0 => end.lerp(other, behind / (behind - depth(other))),
            _ => end,
        };
        let is_visible = depth(from).max(depth(to)) > 0.0;
        is_visible.then(|| Some([self.project(clipped(from, to))?, self.project(clipped(to, from))?]))?
    }
}
