//! The widget, which is a scrubber until it has keyboard focus and a line of text while it does.

use std::ops::RangeInclusive;

use egui::{CornerRadius, CursorIcon, Id, Key, PointerButton, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::edit::{Limits, NumberEdit, Operation};
use super::format;
use crate::text_input::{self, Draft};
use crate::{Axis, Tokens, paint, strong};

/// A field that fills the available width. Dragging scrubs it, finely with Shift and coarsely with Ctrl.
#[must_use]
pub struct NumberField<'a> {
    label: &'a str,
    value: Option<f64>,
    limits: Limits,
    speed: Option<f64>,
    step: Option<f64>,
    suffix: &'a str,
    axis: Option<Axis>,
    shows_fill: bool,
    id_salt: Id,
    width: Option<f32>,
}

pub struct NumberFieldResponse {
    pub response: Response,
    pub event: Option<NumberEvent>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NumberEvent {
    /// The whole change since the drag began, to apply to the values as they were then.
    Scrub(NumberEdit),
    ScrubEnded,
    /// Escape was pressed during the drag.
    ScrubCancelled,
    Commit(NumberEdit),
    /// What was typed is no number; this says why.
    Invalid(String),
}

#[derive(Clone, Copy)]
struct Scrub {
    start: Option<f64>,
    total: f64,
}

impl NumberFieldResponse {
    /// The new value, for a plain setting that has no undo. A cancelled scrub gives back the value that it began with.
    pub fn edited(&self, ui: &Ui, current: f64) -> Option<f64> {
        let before = self.response.id.with("before scrub");
        match self.event.as_ref()? {
            NumberEvent::Scrub(edit) => Some(edit.apply(ui.data_mut(|data| *data.get_temp_mut_or(before, current)))),
            NumberEvent::Commit(edit) => Some(edit.apply(current)),
            ended => ui.data_mut(|data| data.remove_temp(before)).filter(|_| *ended == NumberEvent::ScrubCancelled),
        }
    }
}

impl<'a> NumberField<'a> {
    /// `label` is the accessible name, and must be unique in its `Ui`. A `value` of `None` is mixed.
    pub fn new(label: &'a str, value: Option<f64>) -> Self {
        let (limits, id_salt) = (Limits::NONE, Id::NULL);
        Self {
            label,
            value,
            limits,
            speed: None,
            step: None,
            suffix: "",
            axis: None,
            shows_fill: true,
            id_salt,
            width: None,
        }
    }

    /// Either end may be infinite. With ends at most 1,000 apart the field shows how full it is.
    pub fn range(self, range: RangeInclusive<f64>) -> Self {
        Self { limits: Limits { min: *range.start(), max: *range.end(), ..self.limits }, ..self }
    }

    pub fn integer(self, integer: bool) -> Self {
        Self { limits: Limits { integer, ..self.limits }, ..self }
    }

    /// The change for each point dragged.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(speed).filter(|speed| speed.is_normal() && *speed > 0.0), ..self }
    }

    /// Scrubbing moves in multiples of this. Typed values are not rounded.
    pub fn step(self, step: f64) -> Self {
        Self { step: Some(step).filter(|step| step.is_normal() && *step > 0.0), ..self }
    }

    /// A unit, shown straight after the number: `"°"` or `" m"`.
    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    pub fn axis(self, axis: Axis) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// Does not show how full it is, for a field beside a slider that does.
    pub fn unfilled(self) -> Self {
        Self { shows_fill: false, ..self }
    }

    /// Tells apart fields of one label. Typing in progress is dropped when the salt changes.
    pub fn id_salt(self, salt: impl std::hash::Hash) -> Self {
        Self { id_salt: Id::new(salt), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn show(self, ui: &mut Ui) -> NumberFieldResponse {
        let id = ui.id().with(("number field", self.label, self.id_salt));
        let (_, rect) =
            ui.allocate_space(vec2(self.width.unwrap_or(ui.available_width()).max(0.0), Tokens::ROW_HEIGHT));
        let has_focus = text_input::has_focus(ui, id);
        paint::field_background(ui, rect, has_focus || ui.ctx().is_being_dragged(id));
        let text_rect = self.paint_axis(ui, rect);

        let draft = text_input::take_kept::<Draft>(ui, id).or_else(|| {
            let text = has_focus.then(|| self.value.map(format::for_editing).unwrap_or_default())?;
            text_input::select_all(ui, id, &text);
            Some(Draft::new(text))
        });
        if let Some(mut draft) = draft {
            let response = text_input::text_input(ui, id, text_rect, &mut draft.text, self.label, "");
            let event = draft.settle(ui, id).filter(|text| !text.trim().is_empty()).map(|text| self.read(&text));
            return NumberFieldResponse { response, event };
        }

        let response =
            ui.interact(rect, id, Sense::click_and_drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo {
            value: self.value,
            current_text_value: Some(self.value.map_or_else(|| paint::MIXED.to_owned(), format::format_number)),
            ..WidgetInfo::labeled(WidgetType::DragValue, ui.is_enabled(), self.label)
        });
        self.paint_fill(ui, rect);
        self.paint_value(ui, text_rect);
        if response.clicked() || response.gained_focus() {
            response.request_focus();
            ui.ctx().request_repaint();
        }
        NumberFieldResponse { event: self.scrub(ui, &response), response }
    }

    fn read(&self, text: &str) -> NumberEvent {
        let text = text.trim_end();
        match NumberEdit::parse(text.strip_suffix(self.suffix.trim()).unwrap_or(text)) {
            Ok(edit) if self.value.is_some_and(|value| !edit.unlimited(value).is_finite()) => {
                NumberEvent::Invalid("The result is not a finite number.".to_owned())
            }
            Ok(edit) => NumberEvent::Commit(NumberEdit { limits: self.limits, ..edit }),
            Err(message) => NumberEvent::Invalid(message),
        }
    }

    fn scrub(&self, ui: &Ui, response: &Response) -> Option<NumberEvent> {
        let kept = text_input::take_kept::<Scrub>(ui, response.id);
        if !response.dragged_by(PointerButton::Primary) {
            kept?;
            let cancelled = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
            return Some(if cancelled { NumberEvent::ScrubCancelled } else { NumberEvent::ScrubEnded });
        }
        let mut scrub = kept.unwrap_or(Scrub { start: self.value, total: 0.0 });
        let moved = response.drag_delta().x;
        let modifiers = ui.input(|input| input.modifiers);
        let gear = match (modifiers.shift, modifiers.command) {
            (true, _) => 0.1,
            (false, true) => 10.0,
            (false, false) => 1.0,
        };
        let speed = self.speed.unwrap_or_else(|| self.default_speed()) * gear;
        scrub.total += f64::from(moved) * speed;
        if let Some(start) = scrub.start.filter(|start| (self.limits.min..=self.limits.max).contains(start)) {
            // Dragging past a limit stores up nothing, so turning back takes effect at once.
            scrub.total = scrub.total.min(self.limits.max - start).max(self.limits.min - start);
        }
        text_input::keep(ui, response.id, scrub);

        let step = self.step.unwrap_or_else(|| 10_f64.powf((speed.log10() + 1e-9).floor()));
        let stepped = |value: f64| format::significant((value / step).round() * step, 15);
        let operation = match scrub.start {
            Some(start) => Operation::Set(stepped(start + scrub.total)),
            None => Operation::Add(stepped(scrub.total)),
        };
        (moved != 0.0).then_some(NumberEvent::Scrub(NumberEdit { operation, limits: self.limits }))
    }

    /// A wider range only guards against absurd values, and says nothing of the usual ones.
    fn span(&self) -> Option<f64> {
        Some(self.limits.max - self.limits.min).filter(|span| (1e-9..=1e3).contains(span))
    }

    fn default_speed(&self) -> f64 {
        match (self.span(), self.step) {
            (Some(span), step) => (span / 200.0).min(step.unwrap_or(f64::INFINITY)),
            (_, Some(step)) => step / 5.0,
            _ if self.limits.integer => 0.2,
            _ => 0.02,
        }
    }

    /// Returns the room that is left for the number.
    fn paint_axis(&self, ui: &Ui, mut rect: Rect) -> Rect {
        let Some(axis) = self.axis else { return rect.shrink2(vec2(6.0, 0.0)) };
        let color = Tokens::of(ui.ctx()).axis(axis);
        let corners = CornerRadius { nw: Tokens::RADIUS - 1, sw: Tokens::RADIUS - 1, ne: 0, se: 0 };
        // A narrow field needs the letter's room for its number, and the colour alone tells the axis.
        if rect.width() < 48.0 {
            ui.painter().rect_filled(paint::take_left(&mut rect, 4.0).shrink(1.0), corners, color);
            return rect.shrink2(vec2(1.0, 0.0));
        }
        let strip = paint::take_left(&mut rect, 16.0).shrink(1.0);
        ui.painter().rect_filled(strip, corners, color.gamma_multiply(0.18));
        let letter = paint::truncated(ui, strong(axis.letter()).size(10.0), f32::INFINITY);
        paint::text_in(ui, Rect::from_center_size(strip.center(), letter.size()), letter, color);
        rect.shrink2(vec2(3.0, 0.0))
    }

    fn paint_fill(&self, ui: &Ui, rect: Rect) {
        let (Some(value), Some(span), None) = (self.value, self.span(), self.axis) else { return };
        let fraction = ((value - self.limits.min) / span) as f32;
        if self.shows_fill && fraction > 0.0 {
            let inside = rect.shrink(1.0);
            let filled = inside.with_max_x(inside.left() + inside.width() * fraction.min(1.0));
            ui.painter().rect_filled(filled, Tokens::RADIUS - 1, Tokens::of(ui.ctx()).selection.gamma_multiply(0.7));
        }
    }

    fn paint_value(&self, ui: &Ui, rect: Rect) {
        let tokens = Tokens::of(ui.ctx());
        let Some(value) = self.value else {
            return paint::text_in(ui, rect, paint::truncated(ui, paint::MIXED, rect.width()), tokens.text_dim);
        };
        // A narrow field gives up decimals, and writes smaller to keep the last, before it resorts to an ellipsis.
        let text = |decimals| egui::RichText::new(format::with_decimals(value, decimals) + self.suffix);
        let lay_out = |text: egui::RichText| paint::truncated(ui, text, rect.width());
        let forms = (1..=4).rev().map(text).chain(std::iter::once_with(|| text(1).size(Tokens::TEXT_SMALL)));
        let galley = forms.map(lay_out).find(|galley| !galley.elided).unwrap_or_else(|| lay_out(text(0)));
        paint::text_in(ui, rect, galley, tokens.text);
    }
}
