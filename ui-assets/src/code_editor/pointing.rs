//! What the pointer does in the text and in the margin, and what it rests on.

use std::ops::Range;

use egui::{CursorIcon, Event, PointerButton, Pos2, Rect, Response, Ui};

use super::document::Position;
use super::lexer::{Lexer, TokenKind};
use super::view::Grid;
use super::{CodeEditor, cells};

const REST_SECONDS: f32 = 0.4;

/// The token under a resting pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// Counted from 1.
    pub line: usize,
    /// In bytes.
    pub columns: Range<usize>,
    /// The name with what leads up to it, such as `self.target.name`. Empty unless that is made of names and dots alone.
    pub expression: String,
    pub rect: Rect,
}

#[derive(Default)]
pub(super) struct Pointing {
    pub resting: Option<Spot>,
    /// The name that a click would follow.
    pub link: Option<Rect>,
    /// The line of the last press in the margin, counted from 1.
    pub margin_line: usize,
    /// A key or a click ends a rest, until the pointer moves again.
    pub is_disturbed: bool,
}

impl CodeEditor {
    /// Tells whether a name was clicked with Ctrl held.
    pub(super) fn handle_pointer(&mut self, ui: &Ui, response: &Response, grid: &Grid) -> bool {
        let Some(pointer) = response.interact_pointer_pos() else { return false };
        let position = self.position_at(grid, pointer);
        let (pressed, modifiers) = ui.input(|input| (input.pointer.primary_pressed(), input.modifiers));
        let follows = response.clicked() && modifiers.command && !grid.gutter.contains(pointer);
        let selected = self.buffer.selection.range();
        if follows || (response.secondary_clicked() && !(selected.start..=selected.end).contains(&position)) {
            self.buffer.move_cursor(position, false);
        } else if response.triple_clicked() || (response.clicked() && grid.gutter.contains(pointer)) {
            self.buffer.select(self.buffer.document.whole_line(position.line));
        } else if response.double_clicked() {
            self.buffer.select(self.buffer.word_at(position));
        } else if pressed {
            self.buffer.move_cursor(position, modifiers.shift);
        } else if response.dragged_by(PointerButton::Primary) {
            self.buffer.move_cursor(position, true);
        }
        // The pointer scrolls by leaving the area; chasing the cursor as well would run away from it.
        self.buffer.cursor_moved = false;
        self.view.take_focus |= !crate::text_input::has_focus(ui, response.id);
        self.pointing.is_disturbed = true;
        self.assistance.close();
        follows
    }

    pub(super) fn handle_margin(&mut self, margin: &Response, grid: &Grid) {
        if let Some(pointer) = margin.interact_pointer_pos() {
            self.pointing.margin_line = grid.line_at(pointer.y).min(self.buffer.document.last_line()) + 1;
        }
        self.view.take_focus |= margin.clicked();
    }

    pub(super) fn watch_pointer(&mut self, ui: &Ui, response: &Response, grid: &Grid) {
        let (has_moved, still_for, holds_command) = ui.input(|input| {
            let has_moved = input.events.iter().any(|event| matches!(event, Event::PointerMoved(_)));
            let still_for = input.pointer.time_since_last_movement().min(input.time_since_last_scroll());
            (
                has_moved && !input.pointer.any_down() && !input.pointer.any_released(),
                still_for,
                input.modifiers.command,
            )
        });
        self.pointing.is_disturbed &= !has_moved;
        let pointer = response.hover_pos().filter(|at| grid.area.contains(*at) && !response.context_menu_opened());
        let spot = pointer.filter(|_| !self.pointing.is_disturbed).and_then(|pointer| self.spot_at(grid, pointer));
        self.pointing.link = spot.as_ref().filter(|_| holds_command).map(|spot| spot.rect);
        if self.pointing.link.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        if spot.is_none() || still_for >= REST_SECONDS {
            self.pointing.resting = spot;
        } else if spot != self.pointing.resting {
            self.pointing.resting = None;
            ui.ctx().request_repaint_after_secs(REST_SECONDS - still_for);
        }
    }

    fn position_at(&self, grid: &Grid, pointer: Pos2) -> Position {
        let (document, line) = (&self.buffer.document, grid.line_at(pointer.y));
        if line > document.last_line() {
            return document.everything().end;
        }
        Position { line, column: cells::column_at(document.line(line), grid.cell_at(pointer.x)) }
    }

    fn spot_at(&mut self, grid: &Grid, pointer: Pos2) -> Option<Spot> {
        let line = Some(grid.line_at(pointer.y)).filter(|line| *line <= self.buffer.document.last_line())?;
        let state = self.buffer.document.state_before(line);
        let text = self.buffer.document.line(line);
        let column = cells::column_at(text, grid.cell_at(pointer.x) - 0.5);
        let (mut chain_start, mut previous) = (None, "");
        for (kind, columns) in Lexer::new(text, state) {
            let token = &text[columns.clone()];
            let is_name = matches!(kind, TokenKind::Name | TokenKind::Function | TokenKind::Global);
            chain_start = match previous {
                "." if is_name => chain_start,
                ":" if is_name => None,
                _ if is_name => Some(columns.start),
                _ => chain_start.filter(|_| token == "." && previous != "."),
            };
            // The second dot of `..` leads to no member.
            previous = if (previous, token) == (".", ".") { ".." } else { token };
            if columns.contains(&column) {
                let [left, right] = [columns.start, columns.end].map(|at| grid.x_of(cells::cell_of(text, at)));
                let expression = chain_start.filter(|_| is_name).map_or("", |start| &text[start..columns.end]);
                let rect = Rect::from_x_y_ranges(left.max(grid.area.left())..=right, grid.row(line).y_range());
                let spot = Spot { line: line + 1, columns, expression: expression.to_owned(), rect };
                return (!matches!(kind, TokenKind::Space | TokenKind::Comment)).then_some(spot);
            }
        }
        None
    }
}
