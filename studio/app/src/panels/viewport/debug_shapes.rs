//! What scripts draw with `Debug`, over the picture.

use std::borrow::Cow;
use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use glam::{Quat, Vec3};
use loam_runtime::DebugForm;
use loam_ui_assets::Tokens;

use super::view::View;
use crate::session::Context;

/// Text costs far more to paint than lines, and more than this cannot be read.
const MOST_LABELS: usize = 300;

pub(super) fn paint(ui: &Ui, cx: &Context<'_>, view: View) {
    let shapes = match &cx.session.play {
        _ if !cx.session.tools.debug_shapes => return,
        Some(play) => Cow::Borrowed(&play.shown.debug_shapes),
        None => Cow::Owned(cx.session.stage.preview.debug_shapes()),
    };
    let painter = &ui.painter_at(view.rect);
    let mut labels = Vec::new();
    for shape in shapes.iter() {
        let [r, g, b, a] = shape.color.0.map(|part| (part * 255.0).round() as u8);
        let pen = Pen { painter, view, color: Color32::from_rgba_unmultiplied(r, g, b, a) };
        match &shape.form {
            &DebugForm::Line(from, to) => pen.line(from, to),
            &DebugForm::Arrow(from, to) => pen.arrow(from, to),
            &DebugForm::Box { center, size, rotation } => pen.cuboid(center, size, rotation),
            &DebugForm::Sphere { center, radius } => pen.sphere(center, radius),
            DebugForm::Label(at, text) => {
                labels
                    .extend(view.project(*at).filter(|foot| view.rect.contains(*foot)).map(|at| (at, text, pen.color)));
            }
        }
    }
    for (index, (foot, text, color)) in labels.into_iter().enumerate().rev().take(MOST_LABELS).rev() {
        let galley = painter.layout_no_wrap(text.to_string(), FontId::proportional(Tokens::TEXT_BODY), color);
        let rect = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
        painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), Tokens::RADIUS, Color32::from_black_alpha(170));
        painter.galley(rect.min, galley, color);
        // It has no size, so that it never takes the pointer from the picture.
        let id = ui.id().with(("debug label", view.rect.min.x as i32, view.rect.min.y as i32, index));
        let response = ui.interact(Rect::from_pos(foot), id, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text.as_str()));
    }
}

struct Pen<'a> {
    painter: &'a Painter,
    view: View,
    color: Color32,
}

impl Pen<'_> {
    const WIDTH: f32 = 1.5;

    fn line(&self, from: Vec3, to: Vec3) {
        let is_seen = |[a, b]: &[egui::Pos2; 2]| {
            a.is_finite() && b.is_finite() && self.view.rect.intersects(Rect::from_two_pos(*a, *b))
        };
        if let Some(ends) = self.view.project_line(from, to).filter(is_seen) {
            self.painter.line_segment(ends, (Self::WIDTH, self.color));
        }
    }

    fn arrow(&self, from: Vec3, to: Vec3) {
        self.line(from, to);
        let Some([tail, tip]) = self.view.project(to).and(self.view.project_line(from, to)) else { return };
        let back = (tail - tip).normalized() * (tail.distance(tip) / 2.0).min(10.0);
        for side in [-0.45, 0.45] {
            self.painter.line_segment([tip, tip + back + back.rot90() * side], (Self::WIDTH, self.color));
        }
    }

    fn cuboid(&self, center: Vec3, size: Vec3, rotation: Quat) {
        let corner = |bits: u8| {
            let side = Vec3::from_array([1, 2, 4].map(|axis| if bits & axis == 0 { -0.5 } else { 0.5 }));
            center + rotation * (size * side)
        };
        for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if bits & axis == 0 {
                self.line(corner(bits), corner(bits | axis));
            }
        }
    }

    fn sphere(&self, center: Vec3, radius: f32) {
        let apparent = radius / center.distance(self.view.camera.position).max(f32::EPSILON);
        let sides = (apparent.sqrt() * 100.0).clamp(8.0, 48.0) as u16;
        for (across, along) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let point = |side: u16| {
                let (sin, cos) = (f32::from(side) / f32::from(sides) * TAU).sin_cos();
                center + (across * cos + along * sin) * radius
            };
            (0..sides).for_each(|side| self.line(point(side), point(side + 1)));
        }
    }
}
