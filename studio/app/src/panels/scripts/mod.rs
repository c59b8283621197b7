//! The script tabs. Text that has not been saved is a draft: the project keeps it outside the history, so it survives
//! a crash and a closed tab.

mod debugging;

use std::sync::Arc;

use egui::{Id, Modifiers, RichText, Ui};
use loam_edit::{Command, Project};
use loam_scene::{ContentHash, Key, Library, ScriptError};
use loam_ui_assets::code_editor::{CodeEditor, Decorations, Marker, float_by};
use loam_ui_assets::{Severity, Tokens, banner, icons};
use rustc_hash::FxHashMap;

use crate::session::{Context, Line, Session, ViewRequest};

#[derive(Default)]
pub(crate) struct ScriptTabs {
    open: FxHashMap<Key, ScriptTab>,
}

struct ScriptTab {
    editor: CodeEditor,
    debugging: debugging::Debugging,
    /// The project's text, as last seen.
    saved: Arc<str>,
    /// The text that the draft began from. It differs from `saved` if the script changed meanwhile.
    base: ContentHash,
    has_draft: bool,
    draft_error: Option<ScriptError>,
    /// The editor's revision when the draft was last stored.
    stored_revision: Option<u64>,
}

impl ScriptTabs {
    pub(crate) fn has_draft(&self, key: Key) -> bool {
        self.open.get(&key).is_some_and(|tab| tab.has_draft)
    }

    /// Reads the drafts of the scripts whose tabs were open last time.
    pub(crate) fn restore(&mut self, project: &Project, keys: &[Key]) {
        for key in keys.iter().filter(|key| project.assets().script(**key).is_some()) {
            self.tab(project, *key);
        }
    }

    pub(crate) fn open(&mut self, project: &Project, key: Key, line: Option<u32>) {
        let editor = &mut self.tab(project, key).editor;
        editor.focus();
        if let Some(line) = line {
            editor.go_to_line(line as usize);
        }
    }

    /// Stores the draft as the script, which reloads it.
    pub(crate) fn save(&mut self, session: &mut Session, key: Key) {
        let (Some(tab), Some(asset)) = (self.open.get_mut(&key), session.project.assets().get(key)) else { return };
        let text = tab.editor.text();
        let command =
            Command::new(format!("Edit {}", asset.name), move |transaction| transaction.save_script(key, &text));
        if let Some(script) = session.run(command).and_then(|()| session.project.assets().script(key)) {
            tab.adopt(&script.text);
            match &script.error {
                Some(error) => session.log.push(Line::script_error(error)),
                None => session.log.announce(format_args!("Saved and reloaded {}", asset.name)),
            }
        }
        self.store_drafts(&mut session.project);
    }

    pub(crate) fn store_drafts(&mut self, project: &mut Project) {
        for (key, tab) in self.open.iter_mut().filter(|(_, tab)| tab.stored_revision != Some(tab.editor.revision())) {
            let text = tab.editor.text();
            tab.stored_revision = Some(tab.editor.revision());
            tab.has_draft = *text != *tab.saved;
            tab.draft_error = tab.has_draft.then(|| loam_runtime::check_syntax("", &text)).flatten();
            let draft = tab.has_draft.then(|| [&tab.base.0, text.as_bytes()].concat());
            project.set_local(&draft_name(*key), draft.as_deref());
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key) {
        let Some(script) = cx.assets().script(key) else { return };
        let tab = self.tab(&cx.session.project, key);
        if !Arc::ptr_eq(&tab.saved, &script.text) {
            if tab.has_draft { tab.saved = script.text.clone() } else { tab.adopt(&script.text) }
        }
        let mut wants_save = tab.show_toolbar(ui, cx, key);
        if tab.has_draft && tab.base != ContentHash::of(tab.saved.as_bytes()) {
            let message = "This script has changed in the project since you began typing.";
            match banner(ui, Severity::Warning, message, &["Save mine", "Take the new version"]) {
                Some(0) => wants_save = true,
                Some(_) => tab.adopt(&script.text),
                None => {}
            }
        }

        let preview_error = cx.session.preview_errors.values().find(|error| error.script == Some(key));
        let saved_error = script.error.as_ref().or(preview_error);
        let error = if tab.has_draft { tab.draft_error.as_ref() } else { saved_error };
        let marker = error.map(|error| match error.script {
            Some(other) if other != key => Marker::error(1, error.to_string()),
            _ => Marker::error(error.line.unwrap_or(1) as usize, &error.message),
        });
        tab.debugging.follow(cx, key, &mut tab.editor);
        let (breakpoints, stopped_line) = (tab.debugging.breakpoints(cx, key), tab.debugging.stopped_line(cx, key));
        let decorations = Decorations { markers: marker.as_slice(), breakpoints: &breakpoints, stopped_line };
        let response = tab.editor.show(ui, Id::new(("script", key)), decorations);
        tab.debugging.respond(ui, cx, key, &response, tab.editor.cursor_line());
        if let Some(spot) = &response.resting
            && let Some(value) = tab.debugging.value_at(cx, key, spot)
        {
            float_by(ui, Id::new("hover"), spot.rect, |ui| drop(ui.monospace(value)));
        }
        tab.has_draft |= response.changed;
        let is_meant = response.has_focus || tab.has_draft;
        if wants_save || (is_meant && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, egui::Key::S))) {
            cx.request(ViewRequest::SaveScript(key));
        }
    }

    fn tab(&mut self, project: &Project, key: Key) -> &mut ScriptTab {
        self.open.entry(key).or_insert_with(|| {
            let saved = project.assets().script(key).map(|script| script.text.clone()).unwrap_or_default();
            let (mut editor, mut base) = (CodeEditor::new(&saved), ContentHash::of(saved.as_bytes()));
            let draft = project.local(&draft_name(key));
            if let Some((hash, text)) = draft.as_deref().and_then(<[u8]>::split_first_chunk) {
                editor.replace_text(&String::from_utf8_lossy(text));
                base = ContentHash(*hash);
            }
            ScriptTab {
                editor,
                debugging: Default::default(),
                saved,
                base,
                has_draft: draft.is_some(),
                draft_error: None,
                stored_revision: None,
            }
        })
    }
}

impl ScriptTab {
    /// Shows the project's text. What was there stays within reach of the editor's own undo.
    fn adopt(&mut self, text: &Arc<str>) {
        if *self.editor.text() != **text {
            self.editor.replace_text(text);
        }
        (self.saved, self.base) = (text.clone(), ContentHash::of(text.as_bytes()));
        (self.has_draft, self.draft_error, self.stored_revision) = (false, None, None);
    }

    /// Tells whether Save was clicked.
    fn show_toolbar(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key) -> bool {
        let has_draft = self.has_draft;
        let source = cx.assets().get(key).and_then(|asset| Some(asset.source.as_ref()?.file(cx.assets().directory())));
        let (save, discard) = self.editor.toolbar(ui, |ui| {
            let save = ui.add_enabled(has_draft, egui::Button::new("Save")).on_hover_text("Save and reload (Ctrl+S)");
            let discard =
                ui.add_enabled(has_draft, egui::Button::new("Discard")).on_hover_text("Go back to the saved text");
            if let Some(file) = source {
                let text = format!("{} {}", icons::LINK, file.file_name().unwrap_or_default().display());
                ui.label(RichText::new(text).color(Tokens::of(ui.ctx()).text_dim)).on_hover_text(format!(
                    "Linked to {}. Saving that file replaces this text; saving here leaves the file alone.",
                    file.display()
                ));
            }
            (save.clicked(), discard.clicked())
        });
        if discard {
            self.adopt(&self.saved.clone());
        }
        save
    }
}

fn draft_name(script: Key) -> String {
    format!("draft/{script}")
}
