//! A list that costs the same at ten rows and at a billion, because only the visible ones are drawn.

use std::ops::Range;

use egui::{Align, DragAndDrop, Id, InnerResponse, Layout, Rect, Sense, Ui, UiBuilder, pos2, vec2};

use crate::scrolling::{Direction, SCROLL_BAR_WIDTH, Scroll};
use crate::{Tokens, paint};

/// Rows of one height, filling the available space.
///
/// It scrolls by itself near its top and bottom while egui's drag-and-drop holds a payload.
#[must_use]
pub struct VirtualList {
    id_salt: Id,
    row_count: usize,
    row_height: f32,
    max_height: f32,
    scroll_to_row: Option<usize>,
    stick_to_bottom: bool,
    bottom_padding: f32,
}

#[derive(Clone, Copy)]
struct Position {
    offset: f64,
    at_bottom: bool,
}

impl VirtualList {
    pub fn new(id_salt: impl std::hash::Hash, row_count: usize) -> Self {
        Self {
            id_salt: Id::new(id_salt),
            row_count,
            row_height: Tokens::ROW_HEIGHT,
            max_height: f32::INFINITY,
            scroll_to_row: None,
            stick_to_bottom: false,
            bottom_padding: 0.0,
        }
    }

    pub fn row_height(self, row_height: f32) -> Self {
        Self { row_height: row_height.max(1.0), ..self }
    }

    pub fn max_height(self, max_height: f32) -> Self {
        Self { max_height, ..self }
    }

    /// Scrolls, in this frame, just far enough to show a row.
    pub fn scroll_to_row(self, row: Option<usize>) -> Self {
        Self { scroll_to_row: row, ..self }
    }

    /// Follows new rows for as long as the user has not scrolled up.
    pub fn stick_to_bottom(self, stick_to_bottom: bool) -> Self {
        Self { stick_to_bottom, ..self }
    }

    /// Leaves empty space after the last row even in a full list, to click or drop on.
    pub fn bottom_padding(self, bottom_padding: f32) -> Self {
        Self { bottom_padding, ..self }
    }

    /// `add_rows` adds one widget of the row height for each index. The response is of the space below the rows.
    pub fn show<R>(self, ui: &mut Ui, add_rows: impl FnOnce(&mut Ui, Range<usize>) -> R) -> InnerResponse<R> {
        let id = ui.id().with(("virtual list", self.id_salt));
        let height = if self.max_height.is_finite() { self.max_height } else { ui.available_height() };
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height).max(egui::Vec2::ZERO));
        let mut area = rect;
        let scroll = self.scroll(ui, id, &mut area);

        let row_height = f64::from(self.row_height);
        let offset = (scroll.offset * f64::from(ui.pixels_per_point())).round() / f64::from(ui.pixels_per_point());
        let end = (((offset + scroll.viewport) / row_height).ceil() as usize).min(self.row_count);
        let first = ((offset / row_height) as usize).min(end);
        let top_of = |row: usize| area.top() + (row as f64 * row_height - offset) as f32;

        let below = area.with_min_y(top_of(end).min(area.bottom()));
        let empty_space = ui.interact(below, id.with("empty space"), Sense::CLICK);

        let rows_rect = Rect::from_min_max(pos2(area.left(), top_of(first)), pos2(area.right(), top_of(end)));
        let mut rows = ui.new_child(UiBuilder::new().id(id).max_rect(rows_rect).layout(Layout::top_down(Align::Min)));
        rows.shrink_clip_rect(area);
        rows.spacing_mut().item_spacing.y = 0.0;
        InnerResponse::new(add_rows(&mut rows, first..end), empty_space)
    }

    /// Applies everything that moves the list, and cuts the scroll bar off `area`.
    fn scroll(&self, ui: &Ui, id: Id, area: &mut Rect) -> Scroll {
        let row_height = f64::from(self.row_height);
        let position = ui.data(|data| data.get_temp(id)).unwrap_or(Position { offset: 0.0, at_bottom: true });
        let mut scroll = Scroll {
            direction: Direction::Vertical,
            offset: 0.0,
            content: self.row_count as f64 * row_height + f64::from(self.bottom_padding),
            viewport: f64::from(area.height()),
        };
        scroll.move_to(if self.stick_to_bottom && position.at_bottom { f64::INFINITY } else { position.offset });
        if let Some(row) = self.scroll_to_row {
            scroll.reveal(row as f64 * row_height, (row as f64 + 1.0) * row_height);
        }
        scroll.follow_wheel(ui, *area);
        if DragAndDrop::has_any_payload(ui.ctx()) && ui.rect_contains_pointer(*area) {
            scroll.follow_pointer_outside(ui, area.y_range().shrink(Tokens::ROW_HEIGHT.min(area.height() / 4.0)));
        }
        if scroll.limit() > 0.0 {
            scroll.show_bar(ui, id, paint::take_right(area, SCROLL_BAR_WIDTH));
        }
        let position = Position { offset: scroll.offset, at_bottom: scroll.offset >= scroll.limit() - 0.5 };
        ui.data_mut(|data| data.insert_temp(id, position));
        scroll
    }
}
