//! Search and replace across the project's scripts, drafts included, and the uses of a name.

mod findings;
mod results;

use std::sync::Arc;

use egui::{Button, Label, Layout, RichText, Ui, vec2};
use findings::{Findings, MOST_LISTED, Question};
use loam_edit::TextQuery;
use loam_ui_assets::{Tokens, empty_state, icon_button, icon_toggle, icons, live_field};

use super::scripts::Drafts;
use super::toolbar;
use crate::looks::counted;
use crate::session::{Context, Latest, ScriptPlace, ScriptRequest};

#[derive(Default)]
pub(crate) struct SearchPanel {
    query: TextQuery,
    replaces: bool,
    takes_focus: bool,
    replacement_takes_focus: bool,
    /// While set, it is what the panel shows, with the name that it is about.
    uses: Option<(Question, String)>,
    searching: Latest<Question, Findings>,
    answer: Option<(Question, Findings)>,
    results: results::Results,
}

impl SearchPanel {
    /// `word` is what to look for, unless it is empty.
    pub(crate) fn begin(&mut self, word: String, replaces: bool) {
        if !word.is_empty() {
            (self.query.text, self.query.is_regex) = (word, false);
        }
        (self.replaces, self.takes_focus, self.uses) = (replaces, true, None);
        self.results = Default::default();
    }

    pub(crate) fn find_uses(&mut self, place: ScriptPlace, name: String, drafts: Drafts) {
        (self.uses, self.answer) = (Some((Question::Uses(place, drafts), name)), None);
        (self.searching, self.results) = Default::default();
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, drafts: Drafts) {
        let mut steps = 0;
        toolbar(ui, Layout::left_to_right, |ui| match &self.uses {
            Some((_, name)) => {
                let title = format!("Uses of “{name}”");
                if icon_button(ui, icons::ARROW_LEFT, "Back to searching", None).clicked() {
                    self.begin(String::new(), self.replaces);
                }
                ui.add(Label::new(title).truncate());
                self.show_count(ui, "use", "uses");
            }
            None => steps = self.show_search_row(ui),
        });
        let text = || Question::Text(self.query.clone(), drafts, cx.session.asset_revision);
        let uses = self.uses.as_ref().map(|(question, _)| question.clone());
        let question = uses.or_else(|| (!self.query.text.is_empty()).then(text));
        let prepare = |question: &Question| {
            let (assets, question) = (Arc::clone(cx.session.project.assets()), question.clone());
            move || Findings::of(&assets, &question)
        };
        let arrived = self.searching.ask(cx, question.clone(), prepare);
        self.answer = arrived.or(self.answer.take()).filter(|_| question.is_some());
        let replaces = self.replaces && self.uses.is_none();
        if replaces {
            ui.add_space(-Tokens::SPACE_SMALL);
            toolbar(ui, Layout::left_to_right, |ui| self.show_replace_row(ui, cx, question.as_ref()));
        }

        let icon = icons::MAGNIFYING_GLASS;
        match self.answer.as_ref().map(|(_, findings)| findings) {
            None if question.is_some() => {}
            None => empty_state(ui, icon, "Search the scripts", "Type above to look in all of them, drafts too."),
            Some(Findings { error: Some(error), .. }) => empty_state(ui, icons::X_CIRCLE, "Cannot search", error),
            Some(findings) if findings.scripts.is_empty() => {
                let hint = match self.uses {
                    Some(_) => "Put the cursor on the name of a variable, field, function or script.",
                    None if self.query.matches_case || self.query.is_whole_word || self.query.is_regex => {
                        "No script matches, with the buttons beside the text as they are."
                    }
                    None => "No script holds this text.",
                };
                empty_state(ui, icon, "Nothing found", hint);
            }
            Some(findings) => self.results.show(ui, cx, findings, replaces, steps),
        }
    }

    /// Returns how many matches onward the user asked to go.
    fn show_search_row(&mut self, ui: &mut Ui) -> isize {
        let (query, takes_focus) = (&mut self.query, std::mem::take(&mut self.takes_focus));
        let (field, is_entered) = live_field(ui, "Search for", &mut query.text, field_width(ui), takes_focus);
        // Tab goes straight to the replacement, past the buttons between the two fields.
        let is_tab = |input: &mut egui::InputState| {
            input.modifiers.is_none() && input.consume_key(egui::Modifiers::NONE, egui::Key::Tab)
        };
        if self.replaces && ui.memory(|memory| memory.had_focus_last_frame(field.id)) && ui.input_mut(is_tab) {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            self.replacement_takes_focus = true;
        }
        if field.changed() {
            self.results = Default::default();
        }
        for (icon, label, is_on) in [
            (icons::TEXT_AA, "Match case", &mut query.matches_case),
            (icons::TEXT_UNDERLINE, "Whole word", &mut query.is_whole_word),
            (icons::ASTERISK, "Regular expression", &mut query.is_regex),
            (icons::SWAP, "Replace", &mut self.replaces),
        ] {
            *is_on ^= icon_toggle(ui, icon, label, None, *is_on).clicked();
        }
        let previous = icon_button(ui, icons::ARROW_UP, "Previous result", None).clicked();
        let next = icon_button(ui, icons::ARROW_DOWN, "Next result", Some("Enter")).clicked();
        self.show_count(ui, "match", "matches");
        isize::from(next || is_entered) - isize::from(previous)
    }

    fn show_count(&self, ui: &mut Ui, one: &str, many: &str) {
        let Some((_, findings)) = self.answer.as_ref().filter(|(_, findings)| !findings.scripts.is_empty()) else {
            return;
        };
        let count: usize = findings.scripts.iter().map(|script| script.count).sum();
        let listed: usize = findings.scripts.iter().map(|script| script.listed.len()).sum();
        let cut = if listed < count { format!("; the first {MOST_LISTED} are listed") } else { String::new() };
        let text =
            format!("{} in {}{cut}", counted(count, one, many), counted(findings.scripts.len(), "script", "scripts"));
        ui.add(Label::new(RichText::new(text).color(Tokens::of(ui.ctx()).text_dim)).truncate());
    }

    fn show_replace_row(&mut self, ui: &mut Ui, cx: &Context<'_>, question: Option<&Question>) {
        let takes_focus = std::mem::take(&mut self.replacement_takes_focus);
        let (field, _) = live_field(ui, "Replacement", &mut self.query.replacement, field_width(ui), takes_focus);
        let is_retyped = field.changed();
        // Only what the list shows may be replaced.
        let current = self.answer.as_ref().filter(|(asked, _)| Some(asked) == question && !is_retyped);
        let scripts = current.iter().flat_map(|(_, findings)| &findings.scripts);
        let scripts = Vec::from_iter(scripts.filter(|script| !self.results.left_out.contains(&script.key)));
        let count = counted(scripts.iter().map(|script| script.count).sum(), "match", "matches");
        let text = if scripts.is_empty() { "Replace matches".to_owned() } else { format!("Replace {count}") };
        let button = ui.add_enabled(!scripts.is_empty(), Button::new(text).min_size(vec2(0.0, Tokens::ROW_HEIGHT)));
        if is_retyped {
            ui.ctx().request_repaint();
        }
        if button.on_hover_text("Changes and reloads the scripts, as one undo step").clicked()
            && let Some(pattern) = current.and_then(|(_, findings)| findings.pattern.clone())
        {
            let label = format!("Replace {count} in {}", counted(scripts.len(), "script", "scripts"));
            cx.request(ScriptRequest::Replace(pattern, scripts.iter().map(|script| script.key).collect(), label));
        }
    }
}

fn field_width(ui: &Ui) -> f32 {
    (ui.available_width() - 330.0).clamp(100.0, 340.0)
}
