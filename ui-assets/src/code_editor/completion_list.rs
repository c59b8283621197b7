//! The list of completions, for the code editor and for any one-line prompt.

use egui::{
    Align2, Area, Color32, FontId, Frame, Id, Key, Label, Margin, Modifiers, Order, Rect, RichText, Sense, Ui,
    WidgetInfo, WidgetType, vec2,
};

use super::tips;
use crate::scrolling::SCROLL_BAR_WIDTH;
use crate::{Tokens, VirtualList, icons, paint};

const WIDTH: f32 = 520.0;
const ICON_WIDTH: f32 = 24.0;
const MOST_ROWS: usize = 8;
/// The rows, a few lines of doc and the hint.
const TALLEST: f32 = MOST_ROWS as f32 * Tokens::ROW_HEIGHT + 110.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub label: String,
    /// What takes the place of the typed word.
    pub insert: String,
    pub kind: SuggestionKind,
    /// What follows the label in a signature.
    pub detail: String,
    /// Sentences, with code between backticks.
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuggestionKind {
    Keyword,
    Variable,
    Function,
    Callback,
    Field,
    Class,
    Module,
    Value,
}

/// It never has the keyboard: the text's owner passes keys on to it. A row's accessible name is "Complete" and its label.
#[derive(Default)]
pub struct CompletionList {
    offered: Vec<Suggestion>,
    /// What had been typed when they were offered.
    offered_for: String,
    /// Indices of `offered`.
    shown: Vec<usize>,
    selected: usize,
    is_chosen: bool,
    reveals_selected: bool,
}

impl CompletionList {
    /// `suggestions` fit `typed`, and come best first.
    pub fn offer(&mut self, suggestions: Vec<Suggestion>, typed: &str) {
        let chosen = self.selected().filter(|_| self.is_chosen);
        let chosen = chosen.and_then(|chosen| suggestions.iter().position(|it| it.label == chosen.label));
        *self = Self {
            shown: (0..suggestions.len()).collect(),
            offered: suggestions,
            offered_for: typed.to_owned(),
            selected: chosen.unwrap_or(0),
            is_chosen: chosen.is_some(),
            reveals_selected: true,
        };
    }

    /// Shows those that still fit, without waiting for a new offer.
    pub fn narrow(&mut self, typed: &str) {
        let is_as_offered = typed == self.offered_for;
        let rank = |index: &usize| if is_as_offered { Some(0) } else { fit(&self.offered[*index].label, typed) };
        let mut shown = Vec::from_iter((0..self.offered.len()).filter(|index| rank(index).is_some()));
        shown.sort_by_cached_key(rank);
        if shown != self.shown {
            (self.shown, self.selected, self.is_chosen, self.reveals_selected) = (shown, 0, false, true);
        }
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    pub fn is_open(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn selected(&self) -> Option<&Suggestion> {
        self.shown.get(self.selected).map(|index| &self.offered[*index])
    }

    /// Whether the user has moved to the selected one, so that Enter can only mean it.
    pub fn is_chosen(&self) -> bool {
        self.is_chosen
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.offered.iter().any(|suggestion| suggestion.label == label)
    }

    /// Moves through the list if this is a key for that, and tells whether it was.
    pub fn navigate(&mut self, key: Key, modifiers: Modifiers) -> bool {
        let count = self.shown.len();
        self.selected = match key {
            _ if count == 0 || !modifiers.is_none() => return false,
            Key::ArrowDown => (self.selected + 1) % count,
            Key::ArrowUp => (self.selected + count - 1) % count,
            Key::PageDown => (self.selected + MOST_ROWS).min(count - 1),
            Key::PageUp => self.selected.saturating_sub(MOST_ROWS),
            _ => return false,
        };
        (self.is_chosen, self.reveals_selected) = (true, true);
        true
    }

    /// A click on the list takes the keyboard from the text. While this holds, that is no reason to close it.
    pub fn is_under_pointer(ui: &Ui, id: Id) -> bool {
        let layer = ui.ctx().pointer_interact_pos().and_then(|pointer| ui.ctx().layer_id_at(pointer));
        layer.is_some_and(|layer| layer.id == id)
    }

    /// Whether the list has to go above `word`.
    pub(super) fn is_above(ui: &Ui, word: Rect) -> bool {
        let window = ui.ctx().content_rect();
        window.bottom() - word.bottom() < TALLEST.min(word.top() - window.top())
    }

    /// Draws the list by the typed `word`, and returns what was clicked. Tab should insert; say whether Enter does too.
    pub fn show(&mut self, ui: &Ui, id: Id, word: Rect, takes_enter: bool) -> Option<Suggestion> {
        let (doc, signature) = self.selected().map(|it| (it.doc.clone(), long_signature(ui, it)))?;
        let (tokens, is_above) = (Tokens::of(ui.ctx()), Self::is_above(ui, word));
        let (pivot, corner) =
            if is_above { (Align2::LEFT_BOTTOM, word.left_top()) } else { (Align2::LEFT_TOP, word.left_bottom()) };
        let show_notes = |ui: &mut Ui| {
            Frame::NONE.inner_margin(Margin::symmetric(6, 2)).show(ui, |ui| {
                if let Some(signature) = &signature {
                    ui.add(Label::new(signature.clone().size(Tokens::TEXT_SMALL)).wrap().selectable(false));
                }
                if !doc.is_empty() {
                    ui.add(Label::new(tips::prose(&doc, tokens.text_dim, tokens)).wrap().selectable(false));
                }
                let hint = if takes_enter { "Enter or Tab inserts" } else { "Tab inserts" };
                ui.add(Label::new(RichText::new(hint).small().color(tokens.text_faint)).selectable(false));
            });
        };
        let mut clicked = None;
        let area = Area::new(id).order(Order::Foreground).pivot(pivot).fixed_pos(corner - vec2(28.0, 0.0));
        area.fade_in(false).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
                ui.set_width(WIDTH);
                // The notes go on the far side, so that the rows keep still as the doc changes.
                if is_above {
                    show_notes(ui);
                }
                clicked = self.show_rows(ui, takes_enter);
                if !is_above {
                    show_notes(ui);
                }
            });
        });
        clicked
    }

    fn show_rows(&mut self, ui: &mut Ui, takes_enter: bool) -> Option<Suggestion> {
        let tokens = Tokens::of(ui.ctx());
        let list = VirtualList::new("completions", self.shown.len())
            .max_height(self.shown.len().min(MOST_ROWS) as f32 * Tokens::ROW_HEIGHT)
            .scroll_to_row(std::mem::take(&mut self.reveals_selected).then_some(self.selected));
        let mut clicked = None;
        list.show(ui, |ui, rows| {
            for row in rows {
                let (suggestion, is_selected) = (&self.offered[self.shown[row]], row == self.selected);
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), Tokens::ROW_HEIGHT));
                let response = ui.interact(rect, ui.id().with(row), Sense::CLICK);
                let name = || format!("Complete {}", suggestion.label);
                response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_selected, name()));
                let fill = match (is_selected, response.hovered()) {
                    (true, _) => tokens.selection.gamma_multiply(if takes_enter { 1.0 } else { 0.55 }),
                    (false, true) => tokens.hover,
                    (false, false) => Color32::TRANSPARENT,
                };
                ui.painter().rect_filled(rect, Tokens::RADIUS, fill);
                paint_row(ui, rect, suggestion);
                if response.clicked() {
                    clicked = Some(suggestion.clone());
                }
            }
        });
        clicked
    }
}

/// The whole of a signature for which a row may be too short.
fn long_signature(ui: &Ui, suggestion: &Suggestion) -> Option<RichText> {
    let whole = format!("{}{}", paint::clipped(&suggestion.label), paint::clipped(&suggestion.detail));
    let text = RichText::new(whole).font(FontId::monospace(Tokens::TEXT_CODE));
    let room = WIDTH - ICON_WIDTH - SCROLL_BAR_WIDTH - Tokens::SPACE;
    paint::truncated(ui, text.clone(), room).elided.then_some(text)
}

fn paint_row(ui: &Ui, mut rect: Rect, suggestion: &Suggestion) {
    let tokens = Tokens::of(ui.ctx());
    let (icon, color) = match suggestion.kind {
        SuggestionKind::Keyword => (icons::TEXT_T, tokens.syntax.keyword),
        SuggestionKind::Variable => (icons::TAG_SIMPLE, tokens.text_dim),
        SuggestionKind::Function => (icons::FUNCTION, tokens.syntax.function),
        SuggestionKind::Callback => (icons::LIGHTNING, tokens.warning),
        SuggestionKind::Field => (icons::SLIDERS_HORIZONTAL, tokens.syntax.string),
        SuggestionKind::Class => (icons::PUZZLE_PIECE, tokens.syntax.global),
        SuggestionKind::Module => (icons::PACKAGE, tokens.syntax.global),
        SuggestionKind::Value => (icons::HASH, tokens.syntax.constant),
    };
    paint::icon(ui, paint::take_left(&mut rect, ICON_WIDTH), icon, 14.0, color);
    for (text, color) in [(&suggestion.label, tokens.text), (&suggestion.detail, tokens.text_dim)] {
        let text = RichText::new(paint::clipped(text)).font(FontId::monospace(Tokens::TEXT_CODE));
        let galley = paint::truncated(ui, text, rect.width() - Tokens::SPACE_SMALL);
        paint::text_in(ui, paint::take_left(&mut rect, galley.size().x), galley, color);
    }
}

/// Lower is better. The typed letters must all come in the label, in order.
fn fit(label: &str, typed: &str) -> Option<u8> {
    let (lower_label, lower_typed) = (label.to_lowercase(), typed.to_lowercase());
    let mut letters = lower_label.chars();
    let is_scattered = lower_typed.chars().all(|wanted| letters.any(|letter| letter == wanted));
    let ways = [label == typed, label.starts_with(typed), lower_label.starts_with(&lower_typed), is_scattered];
    (0..).zip(ways).find_map(|(rank, holds)| holds.then_some(rank))
}
