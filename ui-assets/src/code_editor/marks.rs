//! Draws the caller's decorations: underlines with their messages, and the signs in the margin.

use egui::{Align2, Painter, Rect, RichText, Sense, Shape, Stroke, WidgetType, pos2};

use super::painting::{Painting, Row};
use super::{Breakpoint, Marker, indentation};
use crate::{Severity, Tokens, icons, paint};

const BREAKPOINT_RADIUS: f32 = 5.0;

impl Painting<'_> {
    pub(super) fn paint_markers(&self, row: &Row, markers: &[&Marker]) {
        let Some(first) = markers.first() else { return };
        let code = indentation::leading_space(row.text).len()..row.text.len();
        for marker in markers.iter().rev() {
            let span = self.span(row, marker.columns.clone().unwrap_or(code.clone()));
            let point = |step| pos2(span.left() + step as f32 * 2.5, span.bottom() - [1.0, 3.0][step % 2]);
            let wave = (0..=(span.width() / 2.5) as usize).map(point).collect();
            row.painter.add(Shape::line(wave, Stroke::new(1.0, marker.severity.color(row.tokens))));
        }
        let color = first.severity.color(row.tokens);
        let beside = row.rect.with_min_x(self.span(row, code).right() + Tokens::SPACE_LARGE);
        let message = RichText::new(paint::clipped(&first.message)).color(color);
        let galley = paint::truncated(self.ui, message, beside.width());
        row.painter.galley(pos2(beside.left(), beside.center().y - galley.size().y / 2.0), galley, color);
    }

    pub(super) fn paint_margin(&self, row: &Row, gutter: &Painter, markers: &[&Marker]) {
        let (tokens, number) = (row.tokens, row.line + 1);
        let place = Rect::from_x_y_ranges(self.grid.margin().x_range(), row.rect.y_range());
        let breakpoint = self.decorations.breakpoints.iter().find(|breakpoint| breakpoint.line == number);
        let sign = |icon: &str, color| {
            gutter.text(place.center(), Align2::CENTER_CENTER, icon, icons::filled_font(13.0), color);
        };
        let name = |what: &str, label: &dyn Fn() -> String| {
            let id = self.id.with((what, number));
            let response = self.ui.interact(place.intersect(self.grid.gutter), id, Sense::hover());
            paint::describe(&response, WidgetType::Image, label);
            response
        };

        // There is room for one sign. On a breakpoint, the arrow takes its colour.
        let is_stopped = self.decorations.stopped_line == Some(number);
        if is_stopped {
            let is_on_breakpoint = breakpoint.is_some_and(|breakpoint| breakpoint.is_active);
            sign(icons::ARROW_FAT_RIGHT, if is_on_breakpoint { tokens.error } else { tokens.warning });
        } else if let Some(breakpoint) = breakpoint {
            paint_breakpoint(gutter, place, breakpoint, tokens);
        } else if let Some(marker) = markers.first() {
            sign(marker.severity.icon(), marker.severity.color(tokens));
        } else if self.pointed_in_margin == Some(row.line) {
            gutter.circle_filled(place.center(), BREAKPOINT_RADIUS, tokens.error.gamma_multiply(0.35));
        }
        if breakpoint.is_some() {
            name("breakpoint", &|| format!("Breakpoint on line {number}"));
        }
        if is_stopped {
            name("stop", &|| format!("Stopped on line {number}"));
        }
        if let Some(first) = markers.first() {
            let kind = if first.severity == Severity::Error { "Error" } else { "Warning" };
            let response = name("marker", &|| format!("{kind} on line {number}: {}", first.message));
            response.on_hover_ui(|ui| markers.iter().for_each(|marker| drop(ui.label(&marker.message))));
        }
    }
}

fn paint_breakpoint(gutter: &Painter, place: Rect, breakpoint: &Breakpoint, tokens: &Tokens) {
    let centre = place.center();
    if breakpoint.is_active {
        gutter.circle_filled(centre, BREAKPOINT_RADIUS, tokens.error);
    } else {
        gutter.circle_stroke(centre, BREAKPOINT_RADIUS - 0.5, Stroke::new(1.5, tokens.text_faint));
    }
    if breakpoint.has_condition {
        let stroke = Stroke::new(1.2, if breakpoint.is_active { tokens.field } else { tokens.text_faint });
        for y in [-1.3, 1.3] {
            gutter.hline(centre.x - 2.5..=centre.x + 2.5, centre.y + y, stroke);
        }
    }
}
