//! The one row of every tree and list.

use egui::{Color32, Id, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2};

use crate::text_input::{self, Ending};
use crate::{ChangeMark, Tokens, buttons, icons, paint};

const EXPANDER_WIDTH: f32 = 16.0;
const ICON_WIDTH: f32 = 20.0;
/// Indenting stops here, so that a very deep row still shows its name.
const LEAST_CONTENT_WIDTH: f32 = 130.0;

/// A row, [`Tokens::ROW_HEIGHT`] high, that fills the available width and senses clicks and drags.
///
/// Accessible names: the row is its text; its parts are "Expand Crate", "Collapse Crate", "Hide Crate" (a toggle's
/// label, then the text) and "New name".
#[must_use]
#[derive(Default)]
pub struct ListRow<'a> {
    id_salt: Option<Id>,
    text: &'a str,
    text_color: Option<Color32>,
    depth: Option<usize>,
    open: Option<bool>,
    icon: Option<(&'a str, Color32)>,
    picture: Option<egui::TextureId>,
    trailing_text: &'a str,
    columns: &'a [(&'a str, f32)],
    selected: bool,
    dimmed: bool,
    badge: Option<(&'a str, Color32, &'a str)>,
    change: Option<ChangeMark>,
    toggles: Vec<RowToggle<'a>>,
    rename: Option<&'a mut String>,
}

/// A button at the end of a row, shown while it is active or the pointer is on the row.
#[derive(Clone, Copy)]
pub struct RowToggle<'a> {
    pub icon: &'a str,
    pub label: &'a str,
    pub active: bool,
}

pub struct ListRowResponse {
    pub response: Response,
    pub expander_clicked: bool,
    /// Counted in the order in which the toggles were added.
    pub toggle_clicked: Option<usize>,
    /// Set in the frame in which renaming ends.
    pub rename: Option<RenameOutcome>,
    pub(crate) content_left: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenameOutcome {
    Committed,
    Cancelled,
}

/// Where, relative to a row, something dragged would land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropPosition {
    Before,
    Inside,
    After,
}

impl<'a> ListRow<'a> {
    /// `id_salt` identifies the item, not its place, so that a drag or a menu follows it as the list changes.
    pub fn new(id_salt: impl std::hash::Hash, text: &'a str) -> Self {
        Self { id_salt: Some(Id::new(id_salt)), text, ..Self::default() }
    }

    /// Makes this a row of a tree: indented, with room for an expander.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether the row is open; `None` for a row without children.
    pub fn expander(self, open: Option<bool>) -> Self {
        Self { open, depth: self.depth.or(Some(0)), ..self }
    }

    pub fn icon(self, icon: &'a str, color: Color32) -> Self {
        Self { icon: Some((icon, color)), ..self }
    }

    /// A square picture, shown in place of the icon.
    pub fn picture(self, picture: Option<egui::TextureId>) -> Self {
        Self { picture, ..self }
    }

    /// Dim texts at the end of the row, each with its width.
    pub fn columns(self, columns: &'a [(&'a str, f32)]) -> Self {
        Self { columns, ..self }
    }

    pub fn text_color(self, color: Color32) -> Self {
        Self { text_color: Some(color), ..self }
    }

    pub fn trailing_text(self, trailing_text: &'a str) -> Self {
        Self { trailing_text, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    pub fn badge(self, icon: &'a str, color: Color32, tooltip: &'a str) -> Self {
        Self { badge: Some((icon, color, tooltip)), ..self }
    }

    /// It stands at the end of the row, so that the marks of a list form a column.
    pub fn change(self, change: Option<ChangeMark>) -> Self {
        Self { change, ..self }
    }

    pub fn toggle(mut self, toggle: RowToggle<'a>) -> Self {
        self.toggles.push(toggle);
        self
    }

    /// Edits `name` in place of the text. Pass it every frame until the response reports an outcome.
    pub fn rename(self, name: &'a mut String) -> Self {
        Self { rename: Some(name), ..self }
    }

    pub fn show(mut self, ui: &mut Ui) -> ListRowResponse {
        let tokens = Tokens::of(ui.ctx());
        let id = ui.id().with(("list row", self.id_salt));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), Tokens::ROW_HEIGHT));
        // Rows take no keyboard focus: their panel handles the arrow keys, and tool keys keep working.
        let mut response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), self.selected, self.text));
        let hovered = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        let background = rect.shrink2(vec2(2.0, 0.5));
        if self.selected {
            ui.painter().rect_filled(background, Tokens::RADIUS, tokens.selection);
        } else if hovered || response.context_menu_opened() {
            ui.painter().rect_filled(background, Tokens::RADIUS, tokens.hover);
        }

        let mut rest = rect.shrink2(vec2(Tokens::SPACE_SMALL, 0.0));
        let expander_clicked = self.show_indent(ui, id, &mut rest);
        let content_left = rest.left();
        for (text, width) in self.columns.iter().rev() {
            let galley = paint::truncated(ui, paint::clipped(text), width - Tokens::SPACE);
            paint::text_in(ui, paint::take_right(&mut rest, *width), galley, tokens.text_dim);
        }
        if let Some(picture) = self.picture {
            paint::picture(ui, paint::take_left(&mut rest, ICON_WIDTH).shrink2(vec2(1.0, 2.0)), picture, 3);
        } else if let Some((icon, color)) = self.icon {
            let color = if self.dimmed { color.gamma_multiply(0.45) } else { color };
            paint::icon(ui, paint::take_left(&mut rest, ICON_WIDTH), icon, Tokens::ICON_SIZE, color);
        }
        paint::take_left(&mut rest, Tokens::SPACE_SMALL);

        let (mut toggle_clicked, mut rename) = (None, None);
        if let Some(name) = self.rename.take() {
            rename = show_rename(ui, id.with("rename"), rest, name);
        } else {
            self.change.inspect(|change| change.show(ui, id, paint::take_right(&mut rest, ICON_WIDTH), self.text));
            toggle_clicked = self.show_toggles(ui, id, &mut rest, hovered);
            self.show_badge(ui, id, &mut rest);
            if self.paint_text(ui, rest) {
                response = response.on_hover_text(paint::clipped(self.text));
            }
        }
        ListRowResponse { response, expander_clicked, toggle_clicked, rename, content_left }
    }

    fn show_indent(&self, ui: &Ui, id: Id, rest: &mut Rect) -> bool {
        let Some(depth) = self.depth else { return false };
        let tokens = Tokens::of(ui.ctx());
        let deepest = ((rest.width() - LEAST_CONTENT_WIDTH) / Tokens::INDENT).max(2.0) as usize;
        for _ in 0..depth.min(deepest) {
            let level = paint::take_left(rest, Tokens::INDENT);
            ui.painter().vline(level.left() + EXPANDER_WIDTH / 2.0, level.y_range(), Stroke::new(1.0, tokens.hover));
        }
        let rect = paint::take_left(rest, EXPANDER_WIDTH);
        let Some(open) = self.open else { return false };
        let (icon, verb) = if open { (icons::CARET_DOWN, "Collapse") } else { (icons::CARET_RIGHT, "Expand") };
        let response = ui.interact(rect, id.with("expander"), Sense::CLICK);
        paint::describe(&response, WidgetType::Button, || format!("{verb} {}", self.text));
        paint::icon(ui, rect, icon, 11.0, if response.hovered() { tokens.text } else { tokens.text_dim });
        response.clicked()
    }

    fn show_toggles(&self, ui: &Ui, id: Id, rest: &mut Rect, row_hovered: bool) -> Option<usize> {
        let (mut clicked, mut columns) = (None, *rest);
        for (index, toggle) in self.toggles.iter().enumerate().rev() {
            let rect = paint::take_right(&mut columns, ICON_WIDTH).shrink2(vec2(0.5, 2.0));
            let response = ui.interact(rect, id.with(index), Sense::CLICK);
            response.widget_info(|| {
                let label = format!("{} {}", toggle.label, self.text);
                WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), toggle.active, label)
            });
            if toggle.active || row_hovered {
                buttons::paint_icon_button(ui, &response, toggle.icon, false);
                *rest = columns;
            }
            if response.on_hover_text(toggle.label).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    }

    fn show_badge(&self, ui: &Ui, id: Id, rest: &mut Rect) {
        let Some((icon, color, tooltip)) = self.badge else { return };
        let rect = paint::take_right(rest, ICON_WIDTH);
        paint::icon(ui, rect, icon, 14.0, color);
        let response = ui.interact(rect, id.with("badge"), Sense::hover());
        paint::describe(&response, WidgetType::Image, || tooltip.to_owned());
        response.on_hover_text(tooltip);
    }

    /// Returns whether the text was cut short.
    fn paint_text(&self, ui: &Ui, mut rest: Rect) -> bool {
        let tokens = Tokens::of(ui.ctx());
        paint::take_right(&mut rest, Tokens::SPACE_SMALL);
        let mut galley = paint::truncated(ui, paint::clipped(self.text), rest.width());
        if !self.trailing_text.is_empty() {
            let room = (rest.width() - galley.size().x - Tokens::SPACE).max(rest.width() * 0.3);
            let trailing = paint::truncated(ui, RichText::new(paint::clipped(self.trailing_text)).small(), room);
            paint::text_in(ui, paint::take_right(&mut rest, trailing.size().x), trailing, tokens.text_dim);
            if galley.size().x > rest.width() - Tokens::SPACE_SMALL {
                galley = paint::truncated(ui, paint::clipped(self.text), rest.width() - Tokens::SPACE);
            }
        }
        let color = match (self.dimmed, self.selected) {
            (true, true) => tokens.text_dim,
            (true, false) => tokens.text_faint,
            (false, _) => self.text_color.unwrap_or(tokens.text),
        };
        let elided = galley.elided;
        paint::text_in(ui, rest, galley, color);
        elided
    }
}

impl ListRowResponse {
    /// The part of the row under the pointer, during a drag too: its top quarter, its middle or its bottom quarter.
    pub fn drop_position(&self) -> Option<DropPosition> {
        let pointer = self.response.ctx.pointer_latest_pos().filter(|_| self.response.contains_pointer())?;
        Some(match (pointer.y - self.response.rect.top()) / self.response.rect.height() {
            ..0.25 => DropPosition::Before,
            0.75.. => DropPosition::After,
            _ => DropPosition::Inside,
        })
    }

    pub fn paint_drop_indicator(&self, ui: &Ui, position: DropPosition) {
        let (rect, accent) = (self.response.rect.shrink2(vec2(2.0, 0.0)), Tokens::of(ui.ctx()).accent);
        let y = match position {
            DropPosition::Before => rect.top(),
            DropPosition::After => rect.bottom(),
            DropPosition::Inside => {
                let wash = accent.gamma_multiply(0.15);
                ui.painter().rect(rect, Tokens::RADIUS, wash, Stroke::new(1.5, accent), StrokeKind::Inside);
                return;
            }
        };
        ui.painter().hline(self.content_left..=rect.right(), y, Stroke::new(2.0, accent));
        ui.painter().circle_filled(pos2(self.content_left, y), 3.0, accent);
    }
}

pub(crate) fn show_rename(ui: &mut Ui, id: Id, rect: Rect, name: &mut String) -> Option<RenameOutcome> {
    let starting = text_input::take_kept::<()>(ui, id).is_none();
    if starting {
        ui.memory_mut(|memory| memory.request_focus(id));
        text_input::select_all(ui, id, name);
    }
    paint::field_background(ui, rect.with_min_x(rect.left() - Tokens::SPACE_SMALL), true);
    let response =
        text_input::text_input(ui, id, rect.with_max_x(rect.right() - Tokens::SPACE_SMALL), name, "New name", "");
    if starting {
        // The click or key that began the rename must not also end it.
        response.request_focus();
    }
    match text_input::ending(ui, id) {
        Some(Ending::Committed) => Some(RenameOutcome::Committed),
        Some(Ending::Cancelled) => Some(RenameOutcome::Cancelled),
        None => {
            text_input::keep(ui, id, ());
            None
        }
    }
}
