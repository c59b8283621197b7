//! A label and its value, in two columns that line up down a whole panel.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Galley, Id, Layout, Rect, Response, Sense, TextStyle, Ui, UiBuilder, WidgetType, pos2, vec2};

use crate::{Tokens, buttons, card, icons, paint};

const RESET_WIDTH: f32 = 20.0;
const FLAG_WIDTH: f32 = 16.0;
const NUMBER_WIDTH: f32 = 24.0;
/// Of a label that takes two lines.
const LINE_HEIGHT: f32 = 13.0;

const WIDE_LABELS: &str = "wide labels";

/// Gives the labels of the rows within more of the width, for long names beside narrow values.
pub fn with_wide_labels<R>(ui: &mut Ui, add_rows: impl FnOnce(&mut Ui) -> R) -> R {
    ui.scope_builder(UiBuilder::new().ui_stack_info(egui::UiStackInfo::default().with_tag(WIDE_LABELS)), add_rows).inner
}

/// A heading above some rows, which a click folds. Its accessible name is "Expand" or "Collapse", and the title.
pub fn property_heading(ui: &mut Ui, title: &str, is_open: bool, is_flagged: bool) -> Response {
    let tokens = Tokens::of(ui.ctx());
    let (mut rest, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(0.0), Tokens::ROW_HEIGHT), Sense::click());
    let (icon, verb) = if is_open { (icons::CARET_DOWN, "Collapse") } else { (icons::CARET_RIGHT, "Expand") };
    paint::describe(&response, WidgetType::Button, || format!("{verb} {title}"));
    ui.painter().rect_filled(
        rest,
        Tokens::RADIUS,
        tokens.hover.gamma_multiply(if response.hovered() { 1.4 } else { 0.7 }),
    );
    paint::icon(ui, paint::take_left(&mut rest, Tokens::INDENT + Tokens::SPACE_SMALL), icon, 11.0, tokens.text_dim);
    if is_flagged {
        paint::icon(ui, paint::take_right(&mut rest, RESET_WIDTH), icons::WARNING, 13.0, tokens.warning);
    }
    paint::text_in(ui, rest, paint::truncated(ui, crate::strong(paint::clipped(title)), rest.width()), tokens.text);
    response
}

/// Starts a row. `label` must be unique in its `Ui`, unless the row is given an `id_salt`.
pub fn property_row(label: &str) -> PropertyRow<'_> {
    let (id_salt, room) = (Id::NULL, LabelRoom::Column);
    PropertyRow { label, room, id_salt, tooltip: "", depth: 0, open: None, is_set: false, problem: None }
}

/// Accessible names: "Speed property" for the label, which leaves "Speed" for the value's widget, "Reset Speed",
/// "Expand Speed" and "Collapse Speed".
#[must_use]
pub struct PropertyRow<'a> {
    label: &'a str,
    room: LabelRoom,
    id_salt: Id,
    tooltip: &'a str,
    depth: usize,
    open: Option<bool>,
    is_set: bool,
    problem: Option<&'a str>,
}

/// How much of its row a label takes. One that is longer goes on in a second line.
#[derive(Clone, Copy)]
pub enum LabelRoom {
    Column,
    /// Only this number is shown, which leaves the most room for a list's item.
    Number(usize),
    /// All but so many points, for a row with little or nothing beside its label.
    AllBut(f32),
}

pub struct PropertyRowResponse<R> {
    pub inner: R,
    /// For a context menu.
    pub label: Response,
    pub reset_clicked: bool,
    /// The expander, or the label beside it, was clicked.
    pub expander_clicked: bool,
}

impl<'a> PropertyRow<'a> {
    pub fn id_salt(self, salt: impl std::hash::Hash) -> Self {
        Self { id_salt: Id::new(salt), ..self }
    }

    pub fn room(self, room: LabelRoom) -> Self {
        Self { room, ..self }
    }

    pub fn tooltip(self, tooltip: &'a str) -> Self {
        Self { tooltip, ..self }
    }

    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// For a record or a list: whether its members are shown.
    pub fn expander(self, open: Option<bool>) -> Self {
        Self { open, ..self }
    }

    /// Marks a value that the user set, and offers to reset it.
    pub fn is_set(self, is_set: bool) -> Self {
        Self { is_set, ..self }
    }

    /// Flags the value, with a message as the flag's tooltip and accessible name.
    pub fn problem(self, problem: Option<&'a str>) -> Self {
        Self { problem, ..self }
    }

    /// `add_value` gets the value column, laid out left to right. The row grows if the value is taller.
    pub fn show<R>(self, ui: &mut Ui, add_value: impl FnOnce(&mut Ui) -> R) -> PropertyRowResponse<R> {
        let id = ui.id().with(("property row", self.label, self.id_salt));
        let is_within = |tag| ui.stack().iter().any(|outer| outer.tags().contains(tag));
        let margin = if is_within(card::BODY) { 0.0 } else { f32::from(card::MARGIN) };
        let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width().max(0.0), Tokens::ROW_HEIGHT));
        let mut rest = row.shrink2(vec2(margin.min(row.width() / 2.0), 0.0));
        let (share, whole_steps) = if is_within(WIDE_LABELS) { (0.44, 4) } else { (0.36, 2) };
        let column = (rest.width() * share).clamp(64.0, 200.0).round();
        let indent = self.indent(whole_steps).min(column / 2.0);
        let trimmings = Tokens::SPACE
            + indent
            + self.open.map_or(0.0, |_| Tokens::INDENT)
            + self.problem.map_or(0.0, |_| FLAG_WIDTH)
            + Tokens::SPACE_SMALL;
        let label_width = match self.room {
            LabelRoom::Column => column,
            LabelRoom::Number(_) => column.min(trimmings + NUMBER_WIDTH),
            LabelRoom::AllBut(value) => column.max(rest.width() - RESET_WIDTH - value),
        };
        let text = self.lay_out_label(ui, label_width - trimmings);
        let growth = if text.rows.len() > 1 { 3.0 } else { 0.0 };
        let row = row.with_max_y(row.bottom() + 2.0 * growth);
        rest = rest.translate(vec2(0.0, growth));
        let label_rect = paint::take_left(&mut rest, label_width).expand2(vec2(0.0, growth));
        let reset_rect = paint::take_right(&mut rest, RESET_WIDTH).shrink2(vec2(1.0, 2.0)).translate(vec2(1.0, 0.0));
        rest.max.x = rest.max.x.max(rest.min.x);

        let (label, expander_clicked) = self.show_label(ui, id, label_rect, indent, text);
        let mut value =
            ui.new_child(UiBuilder::new().id(id).max_rect(rest).layout(Layout::left_to_right(Align::Center)));
        value.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
        value.spacing_mut().combo_width = rest.width();
        let inner = add_value(&mut value);
        ui.advance_cursor_after_rect(row.with_max_y(row.bottom().max(value.min_rect().bottom())));

        let reset_clicked = self.is_set && {
            let reset = ui.interact(reset_rect, id.with("reset"), Sense::click());
            paint::describe(&reset, WidgetType::Button, || format!("Reset {}", self.label));
            buttons::paint_icon_button(ui, &reset, icons::ARROW_COUNTER_CLOCKWISE, false);
            reset.on_hover_text("Reset to the default").clicked()
        };
        PropertyRowResponse { inner, label, reset_clicked, expander_clicked }
    }

    /// Levels past the first few take half steps, which leaves room for the labels of a nested list.
    fn indent(&self, whole_steps: usize) -> f32 {
        (self.depth + self.depth.min(whole_steps)) as f32 * Tokens::INDENT / 2.0
    }

    fn lay_out_label(&self, ui: &Ui, width: f32) -> Arc<Galley> {
        let text = match self.room {
            LabelRoom::Number(number) => number.to_string(),
            _ => paint::clipped(self.label).to_owned(),
        };
        let line = paint::truncated(ui, text.as_str(), width);
        if !line.elided {
            return line;
        }
        let (font, color) = (TextStyle::Body.resolve(ui.style()), ui.visuals().text_color());
        let mut job = LayoutJob::simple(text, font, color, width.max(0.0));
        job.wrap.max_rows = 2;
        job.sections.iter_mut().for_each(|section| section.format.line_height = Some(LINE_HEIGHT));
        ui.painter().layout_job(job)
    }

    fn show_label(&self, ui: &Ui, id: Id, mut rest: Rect, indent: f32, galley: Arc<Galley>) -> (Response, bool) {
        let tokens = Tokens::of(ui.ctx());
        let mut label = ui.interact(rest, id.with("label"), Sense::CLICK);
        paint::describe(&label, WidgetType::Label, || format!("{} property", self.label));
        if self.is_set {
            let mark = Rect::from_center_size(pos2(rest.left() + 1.0, rest.center().y), vec2(2.0, 12.0));
            ui.painter().rect_filled(mark, 1, tokens.accent);
        }
        paint::take_left(&mut rest, Tokens::SPACE + indent);
        paint::take_right(&mut rest, Tokens::SPACE_SMALL);

        let expander_clicked = self.open.is_some_and(|open| {
            let (icon, verb) = if open { (icons::CARET_DOWN, "Collapse") } else { (icons::CARET_RIGHT, "Expand") };
            let rect = paint::take_left(&mut rest, Tokens::INDENT).translate(vec2(-2.0, 0.0));
            let expander = ui.interact(rect, id.with("expander"), Sense::click());
            paint::describe(&expander, WidgetType::Button, || format!("{verb} {}", self.label));
            paint::icon(ui, rect, icon, 11.0, tokens.text_dim);
            expander.clicked() || label.clicked()
        });
        if let Some(problem) = self.problem {
            let rect = paint::take_right(&mut rest, FLAG_WIDTH);
            paint::icon(ui, rect, icons::WARNING, 13.0, tokens.warning);
            let flag = ui.interact(rect, id.with("problem"), Sense::hover());
            paint::describe(&flag, WidgetType::Image, || problem.to_owned());
        }
        let color = match (self.problem, self.is_set) {
            (Some(_), _) => tokens.warning,
            (None, true) => tokens.text,
            (None, false) => tokens.text_dim,
        };
        if galley.elided || !self.tooltip.is_empty() || self.problem.is_some() {
            label = label.on_hover_ui(|ui| self.show_tooltip(ui));
        }
        paint::text_in(ui, rest, galley, color);
        (label, expander_clicked)
    }

    fn show_tooltip(&self, ui: &mut Ui) {
        ui.label(crate::strong(self.label));
        if !self.tooltip.is_empty() {
            ui.label(self.tooltip);
        }
        if let Some(problem) = self.problem {
            ui.colored_label(Tokens::of(ui.ctx()).warning, problem);
        }
    }
}
