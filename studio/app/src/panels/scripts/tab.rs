//! One script's tab: its toolbar, its text and what is drawn over that.

use egui::{Id, Label, Modifiers, PointerButton, RichText, Ui};
use loam_runtime::language::Place;
use loam_scene::{Key, Library, Script, ScriptError, ScriptRole};
use loam_ui_assets::code_editor::{CodeEditorResponse, Decorations, Marker, Spot, float_by};
use loam_ui_assets::{Severity, Tokens, banner, icons};

use super::analysis::{Analysis, Drafts, Subject};
use super::debugging::Debugging;
use super::draft::Draft;
use crate::actions::{self, scripts};
use crate::session::{Context, ScriptRequest, ViewRequest};

const NOTICE_SECONDS: f64 = 4.0;

pub(super) struct ScriptTab {
    pub(super) draft: Draft,
    /// Set when the project's text changes, until the tab has said so.
    pub(super) has_reloaded: bool,
    /// The script is new, and its name is being typed in another panel.
    pub(super) awaits_name: bool,
    analysis: Analysis,
    debugging: Debugging,
    notice: Option<Notice>,
}

/// A few words in the toolbar, for a few seconds.
struct Notice {
    text: &'static str,
    is_success: bool,
    since: f64,
}

impl ScriptTab {
    pub(super) fn new(draft: Draft) -> Self {
        Self {
            draft,
            has_reloaded: false,
            awaits_name: false,
            analysis: Analysis::default(),
            debugging: Debugging::default(),
            notice: None,
        }
    }

    pub(super) fn seek_definition(&mut self) {
        let editor = &mut self.draft.editor;
        let place = Place { line: editor.cursor_line() - 1, column: editor.cursor_column() };
        self.analysis.sought = Some((editor.revision(), place));
        editor.focus();
    }

    /// Tells whether it has the keyboard.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key, script: &Script, others: &Drafts) -> bool {
        let (subject, now) = (Subject { cx, key, others }, ui.input(|input| input.time));
        if std::mem::take(&mut self.has_reloaded) {
            let notice = Notice { text: reload_words(cx, key), is_success: true, since: now };
            self.notice = script.error.is_none().then_some(notice);
        }
        let mut wants_save = self.show_toolbar(ui, cx, key, script);
        if self.draft.is_outdated() {
            let message = "This script has changed in the project since you began typing.";
            match banner(ui, Severity::Warning, message, &["Save mine", "Take the new version"]) {
                Some(0) => wants_save = true,
                Some(_) => self.draft.adopt(&script.text),
                None => {}
            }
        }

        let markers = self.markers(cx, key, script);
        self.debugging.follow(cx, key, &mut self.draft.editor);
        let (breakpoints, stopped_line) = (self.debugging.breakpoints(cx, key), self.debugging.stopped_line(cx, key));
        let decorations = Decorations { markers: &markers, breakpoints: &breakpoints, stopped_line };
        let response = self.draft.editor.show(ui, Id::new(("script", key)), decorations);
        self.debugging.respond(ui, cx, key, &response, self.draft.editor.cursor_line());
        if response.changed {
            (self.draft.is_unsaved, self.analysis.typed_at) = (true, Some(now));
        }
        self.analysis.follow(&response.moves, response.changed.then(|| self.draft.editor.cursor_line()));
        self.analysis.advise(&subject, &mut self.draft);
        self.analysis.check(ui, &subject, &mut self.draft);
        self.show_hover(ui, &subject, response.resting.as_ref(), &markers);
        self.navigate(&subject, &response, now);
        self.take_keyboard_once_named(ui);

        let is_meant = response.has_focus || self.draft.is_unsaved;
        let is_save = |input: &mut egui::InputState| {
            !input.modifiers.shift && input.consume_key(Modifiers::COMMAND, egui::Key::S)
        };
        if wants_save || (is_meant && ui.input_mut(is_save)) {
            cx.request(ViewRequest::SaveScript(key));
        }
        response.has_focus
    }

    /// Otherwise the first letters of code would be taken for the keys of tools.
    fn take_keyboard_once_named(&mut self, ui: &Ui) {
        let is_enter =
            |event: &egui::Event| matches!(event, egui::Event::Key { key: egui::Key::Enter, pressed: true, .. });
        if self.awaits_name && ui.input(|input| input.raw.events.iter().any(is_enter)) {
            self.awaits_name = false;
            self.draft.editor.focus();
        }
        self.awaits_name &= !ui.input(|input| input.pointer.any_pressed());
    }

    /// An error of loading or running is about the saved text, so it is not shown on a draft.
    fn markers(&self, cx: &Context<'_>, key: Key, script: &Script) -> Vec<Marker> {
        if self.draft.is_unsaved {
            let editor = &self.draft.editor;
            let is_unfinished = |marker: &Marker| editor.is_advising() && marker.line == editor.cursor_line();
            return self.analysis.markers.iter().filter(|marker| !is_unfinished(marker)).cloned().collect();
        }
        let preview_error = cx.session.preview_errors.values().find(|error| error.script == Some(key));
        let error = script.error.as_ref().or(preview_error).map(|error: &ScriptError| match error.script {
            Some(other) if other != key => Marker::error(1, error.to_string()),
            _ => Marker::error(error.line.unwrap_or(1) as usize, &error.message),
        });
        let warnings = self.analysis.markers.iter().filter(|marker| marker.severity == Severity::Warning);
        error.into_iter().chain(warnings.cloned()).collect()
    }

    fn show_hover(&mut self, ui: &Ui, subject: &Subject<'_>, spot: Option<&Spot>, markers: &[Marker]) {
        let tip = self.analysis.hover(subject, &mut self.draft, spot);
        let Some(spot) = spot else { return };
        let value = self.debugging.value_at(subject.cx, subject.key, spot);
        let is_under = |marker: &&Marker| {
            let overlaps =
                |columns: &std::ops::Range<usize>| columns.start < spot.columns.end && spot.columns.start < columns.end;
            marker.line == spot.line && marker.columns.as_ref().is_none_or(overlaps)
        };
        let markers = Vec::from_iter(markers.iter().filter(is_under));
        if tip.is_none() && value.is_none() && markers.is_empty() {
            return;
        }
        float_by(ui, Id::new(("hover", subject.key, spot.line, spot.columns.start)), spot.rect, |ui| {
            for marker in markers {
                ui.colored_label(marker.severity.color(Tokens::of(ui.ctx())), &marker.message);
            }
            if let Some(value) = value {
                ui.label(RichText::new(value).monospace().color(Tokens::of(ui.ctx()).syntax.constant));
            }
            tip.into_iter().for_each(|tip| tip.show(ui));
        });
    }

    fn navigate(&mut self, subject: &Subject<'_>, response: &CodeEditorResponse, now: f64) {
        let cx = subject.cx;
        response.text.context_menu(|ui| {
            actions::show_menu(ui, scripts::TEXT_MENU, cx);
            ui.separator();
            self.draft.editor.menu_items(ui, actions::menu_button);
        });
        for (button, action) in
            [(PointerButton::Extra1, scripts::GO_BACK), (PointerButton::Extra2, scripts::GO_FORWARD)]
        {
            if response.text.clicked_by(button) {
                action.trigger(cx);
            }
        }
        if response.wants_definition {
            self.seek_definition();
        }
        match self.analysis.definition(subject, &mut self.draft) {
            Some(Some(place)) => cx.request(ScriptRequest::GoTo(place)),
            Some(None) => {
                self.notice = Some(Notice { text: "No script defines this", is_success: false, since: now });
            }
            None => {}
        }
    }

    /// Tells whether Save was clicked.
    fn show_toolbar(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key, script: &Script) -> bool {
        let (tokens, is_unsaved) = (Tokens::of(ui.ctx()), self.draft.is_unsaved);
        let source = cx.assets().get(key).and_then(|asset| Some(asset.source.as_ref()?.file(cx.assets().directory())));
        let state = self.state(ui, script);
        let add_buttons = |ui: &mut Ui| {
            let save = ui.add_enabled(is_unsaved, egui::Button::new("Save")).on_hover_text("Save and reload (Ctrl+S)");
            let discard =
                ui.add_enabled(is_unsaved, egui::Button::new("Discard")).on_hover_text("Go back to the saved text");
            if let Some(file) = source {
                let text = format!("{} {}", icons::LINK, file.file_name().unwrap_or_default().display());
                ui.label(RichText::new(text).color(tokens.text_dim)).on_hover_text(format!(
                    "Linked to {}. Saving that file replaces this text; saving here leaves the file alone.",
                    file.display()
                ));
            }
            (save.clicked(), discard.clicked())
        };
        let add_state = |ui: &mut Ui| state.into_iter().for_each(|state| drop(ui.add(Label::new(state).truncate())));
        let (save, discard) = self.draft.editor.toolbar(ui, add_buttons, add_state);
        if discard {
            self.draft.adopt(&self.draft.saved.clone());
        }
        if save || discard {
            self.draft.editor.focus();
        }
        save
    }

    fn state(&mut self, ui: &Ui, script: &Script) -> Option<RichText> {
        let (tokens, now) = (Tokens::of(ui.ctx()), ui.input(|input| input.time));
        self.notice.take_if(|notice| notice.since + NOTICE_SECONDS <= now);
        if let Some(Notice { text, is_success, since }) = self.notice {
            ui.ctx().request_repaint_after_secs((since + NOTICE_SECONDS - now) as f32);
            let (icon, color) =
                if is_success { (icons::CHECK_CIRCLE, tokens.success) } else { (icons::INFO, tokens.text) };
            return Some(RichText::new(format!("{icon} {text}")).color(color));
        }
        let text = if script.loaded.is_some() { "Not reloaded: the old code stays in force" } else { "Not loaded" };
        script.error.as_ref().map(|_| RichText::new(format!("{} {text}", icons::X_CIRCLE)).color(tokens.error))
    }
}

fn reload_words(cx: &Context<'_>, key: Key) -> &'static str {
    match cx.assets().info(key).map(|info| ScriptRole::of(&info.name)) {
        Some(ScriptRole::Class) if cx.session.current_stop().is_some() => "Takes effect when the game continues",
        Some(ScriptRole::Class) if cx.session.play.is_some() => "Reloaded into the game",
        Some(ScriptRole::Class) => "Reloaded",
        _ => "Ready to run",
    }
}
