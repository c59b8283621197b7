//! The axes in a pane's corner. Clicking the end of one looks from that side.

use egui::{Align2, Color32, FontId, Id, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use glam::Vec3;
use loam_ui_assets::{Axis, Tokens};

use super::canvas::Element;
use super::view::View;
use crate::session::{CameraRequest, Context, Side};

/// For each axis, where its positive and its negative end look from.
const ENDS: [[Side; 2]; 3] = [[Side::Right, Side::Left], [Side::Top, Side::Bottom], [Side::Front, Side::Back]];

pub(super) fn show(ui: &Ui, cx: &Context<'_>, id: Id, view: View, elements: &[Element]) {
    let scale = (view.rect.size().min_elem() / 260.0).clamp(0.65, 1.0);
    let corner = Rect::from_center_size(view.rect.right_top() + vec2(-42.0, 42.0) * scale, Vec2::splat(76.0 * scale));
    let (center, radius) = (clear_of(elements, corner, view.rect).center(), 8.0 * scale.max(0.8));
    let painter = ui.painter_at(view.rect);
    let end = |(axis, is_negative): (usize, bool)| {
        (axis, is_negative, view.camera.rotation.inverse() * Vec3::AXES[axis] * if is_negative { -1.0 } else { 1.0 })
    };
    let mut ends = Vec::from_iter((0..3).flat_map(|axis| [(axis, false), (axis, true)]).map(end));
    ends.sort_by(|a, b| a.2.z.total_cmp(&b.2.z));
    for (index, is_negative, direction) in ends {
        let (axis, tip) = (Axis::ALL[index], center + vec2(direction.x, -direction.y) * 26.0 * scale);
        // The end that points at the eye hides the other, and so stands for it.
        let side = ENDS[index][usize::from(is_negative != (direction.z > 0.9999))];
        let rect = Rect::from_center_size(tip, Vec2::splat(2.0 * radius));
        let ball = ui.interact(rect, id.with((index, is_negative)), Sense::CLICK | Sense::DRAG);
        let label = || format!("Look from the {}", side.name().to_lowercase());
        ball.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label()));
        let color = Tokens::DARK.axis(axis);
        let rim = (1.5, if ball.hovered() { Color32::WHITE } else { color });
        if is_negative {
            painter.circle(tip, radius - 2.0, color.lerp_to_gamma(Color32::BLACK, 0.6), rim);
        } else {
            painter.line_segment([center, tip], (2.0, color));
            painter.circle(tip, radius - 1.0, color, rim);
            let font = FontId::proportional(Tokens::TEXT_SMALL);
            painter.text(tip, Align2::CENTER_CENTER, axis.letter(), font, Color32::BLACK);
        }
        if ball.on_hover_ui(|ui| drop(ui.label(label()))).clicked() {
            cx.request(CameraRequest::LookFrom(Some(side)));
        }
    }
}

/// Moves down past what the game's screen has in the corner, since the axes would take its clicks. They stay in the
/// upper half, and so on top of a backdrop.
fn clear_of(elements: &[Element], corner: Rect, pane: Rect) -> Rect {
    let in_front = elements.iter().filter(|it| it.is_in_front()).filter_map(Element::bounds);
    let mut taken = Vec::from_iter(in_front.filter(|it| it.bottom() < pane.center().y));
    taken.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let dodge =
        |at: Rect, it: Rect| if at.intersects(it) { at.translate(vec2(0.0, it.bottom() - at.top())) } else { at };
    taken.into_iter().fold(corner, dodge)
}
