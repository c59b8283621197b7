//! A bar for each frame, stacked by system, above a line for Lua's memory.

use egui::{Align2, FontId, Mesh, Painter, Rangef, Rect, Sense, Shape, Ui, WidgetInfo, WidgetType, pos2, vec2};
use loam_runtime::{FrameProfile, STEP_SECONDS, System};
use loam_ui_assets::Tokens;

use super::look_of;
use crate::looks::byte_size;
use crate::session::Profile;

/// Gives the frame under the pointer, and whether it was clicked.
pub(super) fn show(ui: &Ui, rect: Rect, frames: &[&FrameProfile], chosen: Option<usize>) -> (Option<usize>, bool) {
    let (tokens, painter) = (Tokens::of(ui.ctx()), ui.painter_at(rect));
    let response = ui.interact(rect, ui.id().with("frames"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Graph of frames"));
    // The newest frame is at the right edge.
    let width = rect.width() / Profile::MOST_FRAMES as f32;
    let left = rect.right() - width * frames.len() as f32;
    let span = |index: usize| Rangef::new(left + width * index as f32, left + width * (index + 1) as f32);
    let pointer = response.hover_pos().filter(|pointer| pointer.x >= left);
    // A bar may be a pixel wide, so the pointer takes the tallest that is near it.
    let hovered = pointer.and_then(|pointer| {
        let near = (0..frames.len()).filter(|index| span(*index).expand(2.0).contains(pointer.x));
        near.max_by_key(|index| frames[*index].total())
    });

    let (times, memory) = rect.split_top_bottom_at_fraction(0.74);
    let memory = memory.with_min_y(memory.top() + Tokens::SPACE_SMALL);
    for area in [times, memory] {
        painter.rect_filled(area, Tokens::RADIUS, tokens.field);
    }
    for (index, color) in [(hovered, tokens.text_faint), (chosen, tokens.text)] {
        if let Some(index) = index {
            painter.rect_filled(
                Rect::from_x_y_ranges(span(index).expand(1.0), rect.y_range()),
                0,
                color.gamma_multiply(0.45),
            );
        }
    }
    paint_times(&painter, times, frames, span);
    paint_memory(&painter, memory, frames, span);
    (hovered, response.clicked())
}

fn paint_times(painter: &Painter, area: Rect, frames: &[&FrameProfile], span: impl Fn(usize) -> Rangef) {
    let tokens = Tokens::of(painter.ctx());
    let worst = frames.iter().map(|frame| frame.total()).max().unwrap_or_default().as_secs_f32() * 1000.0;
    // The scale moves in steps, so that the graph does not heave.
    let mut steps = (-1..8).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f32.powi(power)));
    let top = steps.find(|top| *top >= worst).unwrap_or(worst);
    let y_of = |milliseconds: f32| area.bottom() - area.height() * milliseconds / top;
    let mut mesh = Mesh::default();
    for (index, frame) in frames.iter().enumerate() {
        let mut sum = 0.0;
        for (system, time) in System::ALL.into_iter().zip(frame.systems) {
            let foot = y_of(sum);
            sum += time.as_secs_f32() * 1000.0;
            mesh.add_colored_rect(Rect::from_x_y_ranges(span(index), y_of(sum)..=foot), look_of(system, tokens).1);
        }
    }
    painter.add(mesh);
    let budget = STEP_SECONDS as f32 * 1000.0;
    if budget < top {
        painter.hline(area.x_range(), y_of(budget), (1.0, tokens.error));
    }
    caption(painter, area, Align2::LEFT_TOP, format!("{top} ms"));
}

fn paint_memory(painter: &Painter, area: Rect, frames: &[&FrameProfile], span: impl Fn(usize) -> Rangef) {
    let most = frames.iter().map(|frame| frame.lua_bytes).max().unwrap_or_default().max(1);
    let y_of = |bytes: usize| area.bottom() - 0.9 * area.height() * bytes as f32 / most as f32;
    let points = frames.iter().enumerate().map(|(index, frame)| pos2(span(index).center(), y_of(frame.lua_bytes)));
    painter.add(Shape::line(points.collect(), (1.5, Tokens::of(painter.ctx()).syntax.global)));
    caption(painter, area, Align2::LEFT_BOTTOM, format!("Lua, up to {}", byte_size(most as u64)));
}

fn caption(painter: &Painter, area: Rect, corner: Align2, text: String) {
    let tokens = Tokens::of(painter.ctx());
    let galley = painter.layout_no_wrap(text, FontId::proportional(Tokens::TEXT_SMALL), tokens.text_dim);
    let rect = corner.align_size_within_rect(galley.size(), area.shrink2(vec2(5.0, 2.0)));
    painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), Tokens::RADIUS, tokens.field.gamma_multiply(0.85));
    painter.galley(rect.min, galley, tokens.text_dim);
}
