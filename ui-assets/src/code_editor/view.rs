//! The text area: where the grid lies on screen, and focus and scrolling.

use std::ops::Range;

use egui::{CursorIcon, EventFilter, FontId, Id, Key, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::painting::Painting;
use super::{Bar, CodeEditor, CodeEditorResponse, Decorations, cells};
use crate::scrolling::{Direction, SCROLL_BAR_WIDTH, Scroll};
use crate::{Tokens, paint};

pub(super) const LINE_HEIGHT: f32 = 19.0;
/// Kept clear around the cursor, and past the end of the text.
const CLEAR_CELLS: usize = 4;
const CLEAR_LINES: usize = 2;
const GUTTER_PADDING: f32 = 38.0;
const MARGIN_WIDTH: f32 = 22.0;

#[derive(Default)]
pub(super) struct View {
    /// Text that an input method has not yet committed. It is drawn at the cursor, and is no part of the document.
    pub composition: String,
    pub take_focus: bool,
    pub centre_cursor: bool,
    offset: [f64; 2],
    /// The longest line seen since the last edit. Measuring them all would cost as much as the file is long.
    widest_cells: usize,
    widest_revision: u64,
}

/// Maps lines and cells to the screen for one frame.
pub(super) struct Grid {
    pub gutter: Rect,
    pub area: Rect,
    pub font: FontId,
    cell_width: f64,
    offset: [f64; 2],
}

impl Grid {
    /// The part of the gutter before the line numbers.
    pub(super) fn margin(&self) -> Rect {
        self.gutter.with_max_x(self.gutter.left() + MARGIN_WIDTH)
    }

    pub(super) fn x_of(&self, cell: usize) -> f32 {
        self.area.left() + (cell as f64 * self.cell_width - self.offset[0]) as f32
    }

    /// The band that a line takes, across the text area.
    pub(super) fn row(&self, line: usize) -> Rect {
        let top = self.area.top() + (line as f64 * f64::from(LINE_HEIGHT) - self.offset[1].round()) as f32;
        Rect::from_min_size(pos2(self.area.left(), top), vec2(self.area.width(), LINE_HEIGHT))
    }

    pub(super) fn visible_cells(&self) -> Range<usize> {
        self.cell_at(self.area.left()) as usize..self.cell_at(self.area.right()) as usize + 1
    }

    fn visible_lines(&self, count: usize) -> Range<usize> {
        self.line_at(self.area.top()).min(count)..(self.line_at(self.area.bottom()) + 1).min(count)
    }

    pub(super) fn cell_at(&self, x: f32) -> f64 {
        (f64::from(x - self.area.left()) + self.offset[0]) / self.cell_width
    }

    pub(super) fn line_at(&self, y: f32) -> usize {
        ((f64::from(y - self.area.top()) + self.offset[1]) / f64::from(LINE_HEIGHT)) as usize
    }
}

impl View {
    /// Scrolls by a page along with the cursor, so that it stays where it is on screen.
    pub(super) fn turn_page(&mut self, key: Key, page_lines: isize) {
        let page = page_lines as f64 * f64::from(LINE_HEIGHT);
        match key {
            Key::PageUp => self.offset[1] -= page,
            Key::PageDown => self.offset[1] += page,
            _ => {}
        }
    }
}

impl CodeEditor {
    pub(super) fn show_text(&mut self, ui: &mut Ui, id: Id, decorations: Decorations<'_>) -> CodeEditorResponse {
        let (_, rect) = ui.allocate_space(ui.available_size().max(vec2(120.0, 2.0 * LINE_HEIGHT)));
        ui.painter().rect_filled(rect, 0, Tokens::of(ui.ctx()).field);
        let response = ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::Text);
        let mut grid = self.grid(ui, rect);
        let margin =
            ui.interact(grid.margin(), id.with("margin"), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        paint::describe(&margin, WidgetType::Other, || "Breakpoint margin".to_owned());

        let before = (self.revision(), self.buffer.selection);
        let wants_definition = self.handle_pointer(ui, &response, &grid);
        self.handle_margin(&margin, &grid);
        let has_focus = self.keep_focus(ui, &response);
        if has_focus {
            self.handle_keyboard(ui, (grid.area.height() / LINE_HEIGHT - 1.0).max(1.0) as isize);
        } else {
            self.view.composition.clear();
        }
        if before != (self.revision(), self.buffer.selection) {
            // The toolbar and the bars were drawn before this change.
            ui.ctx().request_repaint();
        }
        self.scroll(ui, &response, &mut grid);
        self.watch_pointer(ui, &response, &grid);

        let lines = grid.visible_lines(self.buffer.document.lines().len());
        let is_searching = matches!(self.bars.open, Some(Bar::Find | Bar::Replace));
        let cursor = Some(self.buffer.selection.cursor).filter(|_| has_focus && self.view.composition.is_empty());
        let painting = Painting {
            ui,
            id,
            grid: &grid,
            decorations,
            brackets: cursor.and_then(|cursor| self.brackets.at(&mut self.buffer.document, cursor)),
            matches: if is_searching { self.bars.search.matches(&self.buffer.document) } else { &[] },
            composition: &self.view.composition,
            link: self.pointing.link,
            pointed_in_margin: margin.hover_pos().map(|pointer| grid.line_at(pointer.y)),
            has_focus,
        };
        painting.paint(&mut self.buffer, lines);
        self.show_assistance(ui, id, &grid, has_focus);

        response.widget_info(|| WidgetInfo {
            current_text_value: Some(paint::clipped(self.buffer.document.line(self.cursor_line() - 1)).to_owned()),
            ..WidgetInfo::labeled(WidgetType::TextEdit, ui.is_enabled(), "Code")
        });
        CodeEditorResponse {
            changed: std::mem::replace(&mut self.reported_revision, self.buffer.document.revision()) != self.revision(),
            has_focus: has_focus || super::bars::has_focus(ui, id),
            wants_definition,
            text: response,
            margin,
            margin_line: self.pointing.margin_line,
            resting: self.pointing.resting.clone(),
            moves: std::mem::take(&mut self.buffer.document.moves),
        }
    }

    fn grid(&self, ui: &Ui, mut area: Rect) -> Grid {
        let font = FontId::monospace(Tokens::TEXT_CODE);
        let cell_width = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0')).max(1.0);
        let digits = (self.buffer.document.lines().len().ilog10() + 1).max(2);
        let gutter = paint::take_left(&mut area, (digits as f32 * cell_width).round() + GUTTER_PADDING);
        paint::take_right(&mut area, SCROLL_BAR_WIDTH);
        Grid { gutter, area, font, cell_width: f64::from(cell_width), offset: self.view.offset }
    }

    fn keep_focus(&mut self, ui: &Ui, response: &Response) -> bool {
        if std::mem::take(&mut self.view.take_focus) {
            response.request_focus();
            // A tap elsewhere, as on its tab, is over within a frame, and egui takes the focus away for the press.
            if !response.hovered() && ui.input(|input| input.pointer.any_pressed()) {
                self.view.take_focus = true;
                ui.ctx().request_repaint();
            }
        }
        if response.gained_focus() {
            // egui accepts the filter only from the second frame of focus on.
            ui.ctx().request_repaint();
        }
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(response.id, filter);
            memory.has_focus(response.id)
        })
    }

    fn scroll(&mut self, ui: &Ui, response: &Response, grid: &mut Grid) {
        let (rect, line_height) = (response.rect, f64::from(LINE_HEIGHT));
        let (cursor, line_count) = (self.buffer.selection.cursor, self.buffer.document.lines().len());
        let centre = std::mem::take(&mut self.view.centre_cursor);
        let reveal = std::mem::take(&mut self.buffer.cursor_moved);
        let area = grid.area;
        let settle = |mut scroll: Scroll, calm, track| {
            scroll.move_to(scroll.offset);
            scroll.follow_wheel(ui, rect);
            if response.dragged_by(egui::PointerButton::Primary) {
                scroll.follow_pointer_outside(ui, calm);
            }
            scroll.show_bar(ui, response.id, track);
            scroll.offset
        };

        let content = (line_count + CLEAR_LINES) as f64 * line_height;
        let viewport = f64::from(area.height());
        let mut down = Scroll { direction: Direction::Vertical, offset: self.view.offset[1], content, viewport };
        let middle = (cursor.line as f64 + 0.5) * line_height;
        if centre {
            down.move_to(middle - viewport / 2.0);
        } else if reveal {
            let reach = ((CLEAR_LINES as f64 + 0.5) * line_height).min(viewport / 2.0);
            down.reveal(middle - reach, middle + reach);
        }
        grid.offset[1] = settle(down, area.y_range(), rect.with_min_x(area.right()));

        let content = (self.widest_cells(grid.visible_lines(line_count)) + CLEAR_CELLS) as f64 * grid.cell_width;
        let viewport = f64::from(area.width());
        let mut across = Scroll { direction: Direction::Horizontal, offset: self.view.offset[0], content, viewport };
        if reveal {
            let x = cells::cell_of(self.buffer.document.line(cursor.line), cursor.column) as f64 * grid.cell_width;
            let reach = (CLEAR_CELLS as f64 * grid.cell_width).min(viewport / 2.0);
            across.reveal(x - reach, x + reach);
        }
        grid.offset[0] = settle(across, area.x_range(), area.with_min_y(area.bottom() - SCROLL_BAR_WIDTH));
        self.view.offset = grid.offset;
    }

    fn widest_cells(&mut self, visible: Range<usize>) -> usize {
        let (view, document) = (&mut self.view, &self.buffer.document);
        if std::mem::replace(&mut view.widest_revision, document.revision()) != document.revision() {
            view.widest_cells = 0;
        }
        let widths = document.lines()[visible].iter().map(|line| cells::cell_of(line, line.len()));
        view.widest_cells = widths.fold(view.widest_cells, usize::max);
        view.widest_cells
    }
}
