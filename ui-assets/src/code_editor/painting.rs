//! Draws the visible lines, with their numbers, selection, matches and the cursor.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Align2, Color32, Id, Painter, Rect, Stroke, TextFormat, Ui, pos2, vec2};

use super::buffer::{Buffer, Selection};
use super::document::Position;
use super::lexer::{Lexer, State, TokenKind};
use super::view::Grid;
use super::{Decorations, Marker, cells};
use crate::{Severity, Tokens, paint};

pub(super) struct Painting<'a> {
    pub ui: &'a Ui,
    pub id: Id,
    pub grid: &'a Grid,
    pub decorations: Decorations<'a>,
    pub brackets: Option<[Position; 2]>,
    pub matches: &'a [Range<Position>],
    pub composition: &'a str,
    pub link: Option<Rect>,
    pub pointed_in_margin: Option<usize>,
    pub has_focus: bool,
}

/// One line as it is shown.
pub(super) struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    pub rect: Rect,
    pub painter: &'a Painter,
    pub tokens: &'static Tokens,
}

impl Painting<'_> {
    pub(super) fn paint(&self, buffer: &mut Buffer, lines: Range<usize>) {
        let (tokens, selection) = (Tokens::of(self.ui.ctx()), buffer.selection);
        let painter = &self.ui.painter_at(self.grid.area.with_min_x(self.grid.area.left() - 1.0));
        let gutter = self.ui.painter_at(self.grid.gutter);
        let last_line = buffer.document.last_line();
        let line_of = |marker: &Marker| marker.line.saturating_sub(1).min(last_line);
        let markers = Vec::from_iter(self.decorations.markers.iter().filter(|marker| lines.contains(&line_of(marker))));
        for line in lines {
            let state = buffer.document.state_before(line);
            let is_current = line == selection.cursor.line;
            let (mut text, mut composed) = (buffer.document.line(line), String::new());
            if is_current && !self.composition.is_empty() {
                let (before, after) = text.split_at(selection.cursor.column);
                composed.extend([before, self.composition, after]);
                text = &composed;
            }
            let row = Row { line, text, rect: self.grid.row(line), painter, tokens };
            let markers = Vec::from_iter(markers.iter().copied().filter(|marker| line_of(marker) == line));

            let tint = if self.decorations.stopped_line == Some(line + 1) {
                Some(tokens.warning.gamma_multiply(0.2))
            } else if markers.iter().any(|marker| marker.severity == Severity::Error) {
                Some(tokens.error.gamma_multiply(0.09))
            } else {
                (is_current && selection.is_empty()).then(|| tokens.hover.gamma_multiply(0.6))
            };
            if let Some(tint) = tint {
                gutter.rect_filled(row.rect.with_min_x(self.grid.gutter.left()), 0, tint);
                self.ui.painter_at(self.grid.area).rect_filled(row.rect, 0, tint);
            }
            let number_color = if is_current { tokens.text } else { tokens.text_faint };
            let number_at = pos2(self.grid.gutter.right() - 14.0, row.rect.center().y);
            gutter.text(number_at, Align2::RIGHT_CENTER, line + 1, self.grid.font.clone(), number_color);

            self.paint_highlights(&row, selection);
            self.paint_code(&row, state);
            self.paint_markers(&row, &markers);
            self.paint_margin(&row, &gutter, &markers);
        }
        if let Some(link) = self.link {
            painter.hline(link.x_range(), link.bottom() - 2.0, Stroke::new(1.0, tokens.accent));
        }
        if self.has_focus {
            self.paint_cursor(painter, buffer);
        }
    }

    /// The part of a row that some of its bytes cover, cut down to about what is visible.
    pub(super) fn span(&self, row: &Row, columns: Range<usize>) -> Rect {
        let x_of = |column| {
            let x = self.grid.x_of(cells::cell_of(row.text, row.text.floor_char_boundary(column)));
            x.clamp(row.rect.left() - 8.0, row.rect.right() + 8.0)
        };
        Rect::from_x_y_ranges(x_of(columns.start)..=x_of(columns.end), row.rect.y_range())
    }

    fn paint_highlights(&self, row: &Row, selection: Selection) {
        let Range { start, end } = selection.range();
        if start != end && (start.line..=end.line).contains(&row.line) {
            let first = if row.line == start.line { start.column } else { 0 };
            let mut span = self.span(row, first..if row.line == end.line { end.column } else { row.text.len() });
            if row.line != end.line {
                span.max.x += Tokens::SPACE_SMALL;
            }
            row.painter.rect_filled(span, 0, row.tokens.selection);
        }
        for bracket in self.brackets.iter().flatten().filter(|bracket| bracket.line == row.line) {
            let span = self.span(row, bracket.column..bracket.column + 1).shrink2(vec2(0.0, 1.0));
            let outline = Stroke::new(1.0, row.tokens.text_faint);
            row.painter.rect(span, 2, row.tokens.hover, outline, egui::StrokeKind::Middle);
        }
        if self.matches.is_empty() {
            return;
        }
        let Range { start: first_cell, end: last_cell } = self.grid.visible_cells();
        let [left, right] = [first_cell, last_cell]
            .map(|cell| Position { line: row.line, column: cells::column_at(row.text, cell as f64) });
        let visible = &self.matches[self.matches.partition_point(|found| found.end <= left)..];
        for found in visible.iter().take_while(|found| found.start < right) {
            let span = self.span(row, found.start.column..found.end.column).shrink2(vec2(0.0, 1.0));
            if *found == (start..end) {
                row.painter.rect_stroke(span, 2, Stroke::new(1.0, row.tokens.warning), egui::StrokeKind::Inside);
            } else {
                row.painter.rect_filled(span, 2, row.tokens.warning.gamma_multiply(0.25));
            }
        }
    }

    /// ASCII is laid out as one run. Other characters may come from any font, so each is centred in its own cells.
    fn paint_code(&self, row: &Row, state: State) {
        let (visible, font) = (self.grid.visible_cells(), &self.grid.font);
        let mut lexer = Lexer::new(row.text, state);
        let (mut color, mut token_end) = (row.tokens.text, 0);
        let (mut job, mut first_cell) = (LayoutJob::default(), None);
        let shown = cells::clusters(row.text).skip_while(|cluster| cluster.cell + cluster.width <= visible.start);
        for cluster in shown.take_while(|cluster| cluster.cell < visible.end) {
            first_cell.get_or_insert(cluster.cell);
            if cluster.column >= token_end
                && let Some((kind, range)) = lexer.find(|(_, range)| range.end > cluster.column)
            {
                (color, token_end) = (color_of(kind, row.tokens), range.end);
                job.append("", 0.0, TextFormat::simple(font.clone(), color));
            }
            if matches!(cluster.text.as_bytes(), [b' '..=b'~']) {
                job.text.push_str(cluster.text);
            } else {
                job.text.extend(std::iter::repeat_n(' ', cluster.width));
                if cluster.text != "\t" {
                    let x = (self.grid.x_of(cluster.cell) + self.grid.x_of(cluster.cell + cluster.width)) / 2.0;
                    let text =
                        if cluster.text.starts_with(char::is_control) { "¤" } else { paint::clipped(cluster.text) };
                    row.painter.text(pos2(x, row.rect.center().y), Align2::CENTER_CENTER, text, font.clone(), color);
                }
            }
            if let Some(section) = job.sections.last_mut() {
                section.byte_range.end = job.text.len();
            }
        }
        if let Some(first_cell) = first_cell {
            let galley = row.painter.layout_job(job);
            let position = pos2(self.grid.x_of(first_cell), row.rect.center().y - galley.size().y / 2.0);
            row.painter.galley(position, galley, color);
        }
    }

    fn paint_cursor(&self, painter: &Painter, buffer: &Buffer) {
        let (tokens, Position { line, column }) = (Tokens::of(self.ui.ctx()), buffer.selection.cursor);
        let (row, cell) = (self.grid.row(line), cells::cell_of(buffer.document.line(line), column));
        let x = self.grid.x_of(cell + cells::cell_of(self.composition, self.composition.len()));
        if !self.composition.is_empty() {
            painter.hline(self.grid.x_of(cell)..=x, row.bottom() - 1.5, Stroke::new(1.0, tokens.text));
        }
        let cursor_rect = Rect::from_center_size(pos2(x, row.center().y), vec2(2.0, row.height() - 2.0));
        painter.rect_filled(cursor_rect, 0, tokens.accent);
        // The windowing layer puts an input method's candidates beside `rect`, so that is the cursor too.
        self.ui.output_mut(|output| output.ime = Some(egui::output::IMEOutput { rect: cursor_rect, cursor_rect }));
    }
}

fn color_of(kind: TokenKind, tokens: &Tokens) -> Color32 {
    match kind {
        TokenKind::Space | TokenKind::Name => tokens.text,
        TokenKind::Keyword => tokens.syntax.keyword,
        TokenKind::Constant => tokens.syntax.constant,
        TokenKind::String => tokens.syntax.string,
        TokenKind::Comment => tokens.syntax.comment,
        TokenKind::Function => tokens.syntax.function,
        TokenKind::Global => tokens.syntax.global,
        TokenKind::Punctuation => tokens.syntax.punctuation,
    }
}
