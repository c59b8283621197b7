//! The question after Stop: which of the changes made by hand to keep.

use egui::{Align, Key, Layout, RichText, Sense, Ui, vec2};
use loam_ui_assets::{Tokens, VirtualList, checkbox, icons, primary_button, strong};

use super::cells;
use crate::looks::counted;
use crate::question;
use crate::session::{Context, Offer, OfferedChange, PlayRequest};

#[derive(Default)]
pub(super) struct KeepDialog {
    /// For each change on offer.
    chosen: Vec<bool>,
}

/// The headings, and each column's share of the width.
const COLUMNS: [(&str, f32); 5] =
    [("Entity", 0.18), ("Component", 0.17), ("Field", 0.19), ("Was", 0.23), ("Now", 0.23)];
const WIDTH: f32 = 700.0;
const CHECKBOX_WIDTH: f32 = 28.0;

impl KeepDialog {
    /// Only its buttons close it: a stray click or Escape must not throw tuning away.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>) {
        let Some(offer) = &cx.session.offer else { return self.chosen.clear() };
        if self.chosen.len() != offer.changes.len() {
            self.choose_all(offer, true);
        }
        question::dialog(ui.ctx(), "keep changes").show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            ui.label(strong("Keep the changes that you made while playing?").size(Tokens::TEXT_HEADING));
            ui.add_space(Tokens::SPACE_SMALL);
            let note = "The world is as it was before Play. What you keep is one step, which you can undo.";
            ui.label(RichText::new(note).color(Tokens::of(ui.ctx()).text_dim));
            ui.add_space(Tokens::SPACE);
            self.show_table(ui, offer);
            ui.add_space(Tokens::SPACE_LARGE);
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let count = self.chosen.iter().filter(|chosen| **chosen).count();
                let text = format!("Keep {}", counted(count, "change", "changes"));
                let keeps = ui.add_enabled_ui(count > 0, |ui| primary_button(ui, &text)).inner.clicked();
                if ui.button("Discard all").clicked() {
                    cx.request(PlayRequest::Keep(Vec::new()));
                } else if keeps || (count > 0 && ui.input(|input| input.key_pressed(Key::Enter))) {
                    cx.request(PlayRequest::Keep(self.chosen.clone()));
                }
            });
        });
    }

    fn choose_all(&mut self, offer: &Offer, chosen: bool) {
        self.chosen = offer.changes.iter().map(|change| chosen && change.obstacle.is_none()).collect();
    }

    fn show_table(&mut self, ui: &mut Ui, offer: &Offer) {
        const MOST_ROWS: usize = 12;
        let has_any = self.chosen.contains(&true);
        let has_all =
            offer.changes.iter().zip(&self.chosen).all(|(change, chosen)| *chosen || change.obstacle.is_some());
        let headings = COLUMNS.map(|(heading, _)| RichText::new(heading).color(Tokens::of(ui.ctx()).text_faint));
        let state = (has_all || !has_any).then_some(has_any);
        if let Some(chosen) = show_row(ui, |ui| checkbox(ui, state, "Keep all"), &headings) {
            self.choose_all(offer, chosen);
        }
        ui.separator();
        let height = offer.changes.len().min(MOST_ROWS) as f32 * Tokens::ROW_HEIGHT;
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_height(height);
            VirtualList::new("changes to keep", offer.changes.len()).max_height(height).show(ui, |ui, rows| {
                for index in rows {
                    ui.push_id(index, |ui| show_change(ui, &offer.changes[index], &mut self.chosen[index]));
                }
            });
        });
    }
}

fn show_change(ui: &mut Ui, change: &OfferedChange, chosen: &mut bool) {
    let tokens = Tokens::of(ui.ctx());
    let OfferedChange { entity, component, field, old, new, obstacle, .. } = change;
    let colored = |text: &str, color| RichText::new(text).color(color);
    let color = if obstacle.is_some() { tokens.text_faint } else { tokens.text };
    let mut cells = Vec::from([entity, component, field].map(|text| colored(text, color)));
    match obstacle {
        Some(obstacle) => {
            cells.push(colored(&format!("Cannot be kept. {obstacle}"), tokens.warning));
            show_row(ui, |ui| ui.label(colored(icons::PROHIBIT, tokens.text_faint)), &cells);
        }
        None => {
            cells.extend([colored(old, tokens.text_dim), colored(new, tokens.text)]);
            let words = Vec::from_iter([entity, component, field].into_iter().filter(|word| !word.is_empty()).cloned());
            let label = format!("Keep {}", words.join(" "));
            *chosen = show_row(ui, |ui| checkbox(ui, Some(*chosen), &label), &cells).unwrap_or(*chosen);
        }
    }
}

fn show_row<R>(ui: &mut Ui, add_checkbox: impl FnOnce(&mut Ui) -> R, cells: &[RichText]) -> R {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), Tokens::ROW_HEIGHT), Sense::hover());
    let (first, rest) = row.split_left_right_at_x(row.left() + CHECKBOX_WIDTH);
    let result = add_checkbox(&mut cells::part(ui, first));
    cells::show(ui, rest, 0.0, &COLUMNS.map(|(_, share)| share * (WIDTH - CHECKBOX_WIDTH)), cells);
    result
}
