//! Painting the grid, the nodes and the wires.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::Shadow;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, CornerRadius, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2,
};
use loam_ui_assets::{Severity, Tokens};

use super::figure::{Figure, HEADER, LINE, Line};

pub(super) struct Brush {
    pub(super) painter: Painter,
    pub(super) tokens: &'static Tokens,
    pub(super) to_screen: TSTransform,
}

/// What sets a node apart just now.
#[derive(Clone, Copy)]
pub(super) struct Emphasis {
    pub(super) is_selected: bool,
    pub(super) is_hovered: bool,
    /// From 0 to 1: how lately the running game was there.
    pub(super) glow: f32,
}

const RADIUS: f32 = 7.0;
const PIN_RADIUS: f32 = 4.5;
const INSET: f32 = 10.0;
/// Text is left out below this size.
const SMALLEST_TEXT: f32 = 5.5;
const CAPTION_TEXT: f32 = 9.0;

impl Brush {
    pub(super) fn grid(&self) {
        let area = self.painter.clip_rect();
        self.painter.rect_filled(area, 0, self.tokens.window.lerp_to_gamma(self.tokens.panel, 0.4));
        let step = self.scaled(if self.to_screen.scaling < 0.6 { 160.0 } else { 40.0 });
        let stroke = Stroke::new(1.0, self.tokens.border.gamma_multiply(0.35));
        let lines = |from: f32, to: f32, origin: f32| {
            let first = from + (origin - from).rem_euclid(step);
            (0..).map(move |index| (first + index as f32 * step).round() + 0.5).take_while(move |at| *at < to)
        };
        for x in lines(area.left(), area.right(), self.to_screen.translation.x) {
            self.painter.vline(x, area.y_range(), stroke);
        }
        for y in lines(area.top(), area.bottom(), self.to_screen.translation.y) {
            self.painter.hline(area.x_range(), y, stroke);
        }
    }

    pub(super) fn wire(&self, points: &[Pos2], color: Color32, is_bold: bool) {
        let width = self.scaled(if is_bold { 3.0 } else { 2.0 }).max(1.0);
        let points = points.iter().map(|point| self.to_screen * *point).collect();
        self.painter.add(Shape::line(points, Stroke::new(width, color)));
    }

    pub(super) fn figure(&self, figure: &Figure, emphasis: Emphasis) {
        let (tokens, rect) = (self.tokens, self.to_screen * figure.rect());
        let radius = self.scaled(RADIUS).round() as u8;
        let tint = if figure.is_reached { figure.family.color(tokens) } else { tokens.text_faint };
        let shadow = match emphasis.glow {
            0.0 => Shadow { offset: [0, 2], blur: 8, spread: 0, color: Color32::from_black_alpha(40) },
            glow => Shadow { offset: [0, 0], blur: 18, spread: 4, color: tokens.success.gamma_multiply(0.7 * glow) },
        };
        self.painter.add(shadow.as_shape(rect, radius));
        self.painter.rect_filled(rect, radius, tokens.raised);
        let header = rect.with_max_y(rect.top() + self.scaled(HEADER));
        let lower = if figure.rect().height() > HEADER { 0 } else { radius };
        let fill = tokens.raised.lerp_to_gamma(tint, 0.22).lerp_to_gamma(tokens.success, 0.3 * emphasis.glow);
        self.painter.rect_filled(header, CornerRadius { nw: radius, ne: radius, sw: lower, se: lower }, fill);
        let outline = match emphasis {
            Emphasis { is_selected: true, .. } => Stroke::new(2.0, tokens.accent),
            _ if figure.severity() == Some(Severity::Error) => Stroke::new(1.5, tokens.error),
            Emphasis { is_hovered: true, .. } => Stroke::new(1.0, tokens.text_faint),
            _ => Stroke::new(1.0, tokens.border.lerp_to_gamma(tokens.success, emphasis.glow)),
        };
        self.painter.rect_stroke(rect, radius, outline, StrokeKind::Outside);
        if self.scaled(Tokens::TEXT_SMALL) < SMALLEST_TEXT {
            return self.caption(&figure.title, header);
        }
        self.title(figure, tint);
        for (row, line) in figure.lines.iter().enumerate() {
            self.line(figure, row, line);
        }
        if figure.exits.len() > 1 && !figure.lines.is_empty() {
            let height = (self.to_screen * (figure.pin(0) - Vec2::Y * LINE / 2.0)).y;
            self.painter.hline(rect.x_range(), height, (1.0, tokens.border));
        }
        for (index, exit) in figure.exits.iter().enumerate().filter(|_| !figure.has_exit_in_header()) {
            let name = self.lay_out(&exit.name, Tokens::TEXT_SMALL + 0.5, figure.rect().width() - 2.0 * INSET);
            self.text(figure.pin(index) - vec2(INSET + 2.0, 0.0), Align2::RIGHT_CENTER, name, tokens.text);
        }
    }

    /// Solid once it has a wire.
    pub(super) fn pin(&self, at: Pos2, is_wired: bool, is_hovered: bool) {
        let color = if is_hovered { self.tokens.accent } else { self.tokens.text_dim };
        let fill = if is_wired || is_hovered { color } else { self.tokens.raised };
        let radius = self.scaled(PIN_RADIUS + if is_hovered { 1.5 } else { 0.0 });
        self.painter.circle(self.to_screen * at, radius, fill, (self.scaled(1.5), color));
    }

    /// The head of an arrow, where wires arrive.
    pub(super) fn inlet(&self, at: Pos2, is_wired: bool) {
        let corners = [vec2(-5.0, -5.5), vec2(4.5, 0.0), vec2(-5.0, 5.5)].map(|corner| self.to_screen * (at + corner));
        let fill = if is_wired { self.tokens.text_dim } else { self.tokens.raised };
        self.painter.add(Shape::convex_polygon(corners.into(), fill, (self.scaled(1.2), self.tokens.text_dim)));
    }

    /// A few words above a node, kept within the canvas.
    pub(super) fn remark(&self, node: Rect, text: &str, color: Color32) {
        let font = FontId::proportional(Tokens::TEXT_BODY);
        let galley = self.painter.layout(text.to_owned(), font, self.tokens.text, 280.0);
        let plate = Align2::CENTER_BOTTOM.anchor_size(
            self.to_screen * node.center_top() - vec2(0.0, Tokens::SPACE),
            galley.size() + vec2(16.0, 10.0),
        );
        let room = self.painter.clip_rect().shrink(Tokens::SPACE_SMALL);
        let plate = plate.translate((room.max - plate.max).min(Vec2::ZERO) + (room.min - plate.min).max(Vec2::ZERO));
        let fill = self.tokens.raised.lerp_to_gamma(color, 0.15);
        self.painter.rect(plate, Tokens::RADIUS_LARGE, fill, (1.0, color), StrokeKind::Inside);
        self.painter.galley(plate.min + vec2(8.0, 5.0), galley, self.tokens.text);
    }

    /// From afar a node shows only its title, at a size that can still be read.
    fn caption(&self, title: &str, header: Rect) {
        let font = FontId::proportional(CAPTION_TEXT);
        let mut job = LayoutJob::simple_singleline(title.to_owned(), font, self.tokens.text);
        job.wrap = TextWrapping::truncate_at_width(header.width() + Tokens::SPACE_SMALL);
        let galley = self.painter.layout_job(job);
        self.painter.galley(header.center() - galley.size() / 2.0, galley, self.tokens.text);
    }

    fn title(&self, figure: &Figure, tint: Color32) {
        let (left, right) = (figure.inlet() + vec2(INSET, 0.0), figure.rect().right() - INSET);
        self.text(left, Align2::LEFT_CENTER, self.lay_out(figure.icon, Tokens::ICON_SIZE, f32::INFINITY), tint);
        let badge = if figure.faults.is_empty() { 0.0 } else { 18.0 };
        let title = self.lay_out(&figure.title, Tokens::TEXT_BODY + 0.5, right - badge - left.x - 21.0);
        let color = if figure.is_reached { self.tokens.text } else { self.tokens.text_dim };
        self.text(left + vec2(21.0, 0.0), Align2::LEFT_CENTER, title, color);
        if let Some(severity) = figure.severity() {
            let sign = self.lay_out(severity.icon(), Tokens::ICON_SIZE, f32::INFINITY);
            self.text(pos2(right, left.y), Align2::RIGHT_CENTER, sign, severity.color(self.tokens));
        }
    }

    fn line(&self, figure: &Figure, row: usize, line: &Line) {
        let (inside, height) = (figure.rect().shrink(INSET), figure.row_height(row));
        let label = self.lay_out(&line.label, Tokens::TEXT_SMALL + 0.5, inside.width() / 2.0);
        let taken = label.as_ref().map_or(0.0, |label| label.size().x / self.to_screen.scaling) + Tokens::SPACE;
        self.text(pos2(inside.left(), height), Align2::LEFT_CENTER, label, self.tokens.text_dim);
        let value = self.lay_out(&line.value, Tokens::TEXT_SMALL + 0.5, inside.width() - taken);
        let color = if line.is_parameter { self.tokens.syntax.global } else { self.tokens.text };
        self.text(pos2(inside.right(), height), Align2::RIGHT_CENTER, value, color);
    }

    /// Sizes go in steps, since each one takes room in the atlas of glyphs.
    fn lay_out(&self, text: &str, size: f32, width: f32) -> Option<Arc<Galley>> {
        let size = (self.scaled(size) * 2.0).floor() / 2.0;
        let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), Color32::PLACEHOLDER);
        job.wrap = TextWrapping::truncate_at_width(self.scaled(width));
        (size >= SMALLEST_TEXT).then(|| self.painter.layout_job(job))
    }

    fn text(&self, at: Pos2, anchor: Align2, galley: Option<Arc<Galley>>, color: Color32) {
        if let Some(galley) = galley {
            self.painter.galley(anchor.anchor_size(self.to_screen * at, galley.size()).min, galley, color);
        }
    }

    fn scaled(&self, length: f32) -> f32 {
        length * self.to_screen.scaling
    }
}
