//! The script tabs. Text that has not been saved is a draft: the project keeps it outside the history, so it survives
//! a crash and a closed tab.

mod analysis;
mod debugging;
mod draft;
mod replacing;
mod tab;
mod trail;

use std::sync::Arc;

pub(crate) use analysis::{Drafts, suggestion, surroundings};
use draft::Draft;
use egui::Ui;
use loam_edit::{Command, Project};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::Severity;
use rustc_hash::FxHashMap;
use tab::ScriptTab;

use crate::looks::counted;
use crate::session::{Context, Line, ScriptState, Session};

#[derive(Default)]
pub(crate) struct ScriptTabs {
    open: FxHashMap<Key, ScriptTab>,
    /// Whether `open` also has the drafts whose tabs were closed before the project was opened.
    has_every_draft: bool,
    in_front: Option<Key>,
    /// Those drawn in this frame.
    shown: Vec<Key>,
    trail: trail::Trail,
    replacements: Vec<replacing::Replacement>,
}

impl ScriptTabs {
    pub(crate) fn has_draft(&self, key: Key) -> bool {
        self.open.get(&key).is_some_and(|tab| tab.draft.is_unsaved)
    }

    /// Reads the drafts of the scripts whose tabs were open last time.
    pub(crate) fn restore(&mut self, project: &Project, keys: &[Key]) {
        for key in keys.iter().filter(|key| project.assets().script(**key).is_some()) {
            self.tab(project, *key);
        }
    }

    pub(crate) fn open(&mut self, project: &Project, key: Key, line: Option<u32>) {
        if line.is_some() {
            self.note_departure();
        }
        let editor = &mut self.tab(project, key).draft.editor;
        editor.focus();
        if let Some(line) = line {
            editor.go_to_line(line as usize);
        }
    }

    /// Its text gets the keyboard when Enter ends the naming.
    pub(crate) fn open_new(&mut self, project: &Project, key: Key) {
        self.tab(project, key).awaits_name = true;
    }

    /// Stores the draft as the script, which reloads it.
    pub(crate) fn save(&mut self, session: &mut Session, key: Key) {
        self.save_together(session, &[key]);
    }

    /// In one step, so that a running game never sees a class without the module that it was changed for.
    pub(crate) fn save_all(&mut self, session: &mut Session) {
        let keys = Vec::from_iter(self.drafts(&session.project).into_iter().map(|(key, _)| key));
        // Its tab may be out of sight, and with it the question of which version to keep.
        match keys.iter().find(|key| self.tab(&session.project, **key).draft.is_outdated()) {
            Some(&key) => {
                let path = session.project.assets().path(key);
                let text = format!(
                    "Nothing was saved: {path} has changed since you began typing. Choose a version in its tab."
                );
                session.log.push(Line { script: Some((key, 1)), ..Line::new(Severity::Warning, text) });
            }
            None if keys.is_empty() => session.log.status = "Every script is saved".to_owned(),
            None => self.save_together(session, &keys),
        }
    }

    /// Shows the saved text, if the project no longer keeps a draft of it.
    pub(crate) fn drop_ended_draft(&mut self, project: &Project, key: Key) {
        let ended = self.open.get_mut(&key).filter(|_| !Draft::is_stored(project, key));
        if let Some((tab, script)) = ended.zip(project.assets().script(key)) {
            tab.draft.adopt(&script.text);
        }
    }

    pub(crate) fn store_drafts(&mut self, project: &mut Project) {
        self.open.iter_mut().for_each(|(key, tab)| tab.draft.store(project, *key));
    }

    /// Forgets all about a tab but its draft.
    pub(crate) fn reload(&mut self, project: &mut Project, key: Key) {
        self.store_drafts(project);
        self.open.remove(&key);
        self.restore(project, &[key]);
    }

    /// The unsaved text of every script that has one, in order of keys.
    pub(crate) fn drafts(&mut self, project: &Project) -> Drafts {
        if !std::mem::replace(&mut self.has_every_draft, true) {
            let mut scripts = project.assets().of_kind(AssetKind::Script);
            scripts.retain(|key| Draft::is_stored(project, *key));
            self.restore(project, &scripts);
        }
        self.open_drafts(project, None)
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key) {
        let Some(script) = cx.assets().script(key) else { return };
        let others = self.open_drafts(&cx.session.project, Some(key));
        self.shown.push(key);
        if self.tab(&cx.session.project, key).show(ui, cx, key, &script, &others) {
            self.in_front = Some(key);
        }
    }

    pub(crate) fn end_frame(&mut self) -> ScriptState {
        self.in_front = self.in_front.filter(|key| self.shown.contains(key)).or(self.shown.first().copied());
        self.shown.clear();
        self.trail.state(self.in_front)
    }

    pub(crate) fn complete(&mut self) {
        self.front_tab().into_iter().for_each(|tab| tab.draft.editor.complete());
    }

    pub(crate) fn seek_definition(&mut self) {
        self.front_tab().into_iter().for_each(ScriptTab::seek_definition);
    }

    pub(crate) fn selected_word(&mut self) -> String {
        self.front_tab().map(|tab| tab.draft.editor.selected_word()).unwrap_or_default()
    }

    fn save_together(&mut self, session: &mut Session, keys: &[Key]) {
        let text_of = |key: &Key| Some((*key, self.open.get_mut(key)?.draft.text()));
        let texts = Vec::from_iter(keys.iter().filter_map(text_of));
        let subject = match &texts[..] {
            [] => return,
            [(only, _)] => session.project.assets().info(*only).map(|info| info.name.to_string()).unwrap_or_default(),
            all => counted(all.len(), "script", "scripts"),
        };
        if session.run(saving(format!("Edit {subject}"), texts)).is_none() {
            return;
        }
        let mut has_failed = false;
        for key in keys {
            let (Some(tab), Some(script)) = (self.open.get_mut(key), session.project.assets().script(*key)) else {
                continue;
            };
            tab.draft.adopt(&script.text);
            tab.has_reloaded = true;
            if let Some(error) = &script.error {
                session.log.push(Line::script_error(error));
                has_failed = true;
            }
        }
        if has_failed {
            session.log.status = format!("Saved {subject}, with an error");
        } else if session.current_stop().is_some() {
            session.log.announce(format_args!("Saved {subject}; the game reloads when it continues"));
        } else {
            session.log.announce(format_args!("Saved and reloaded {subject}"));
        }
        self.store_drafts(&mut session.project);
    }

    fn open_drafts(&mut self, project: &Project, except: Option<Key>) -> Drafts {
        let is_wanted = |key: Key| Some(key) != except && project.assets().script(key).is_some();
        let unsaved = self.open.iter_mut().filter(|(key, tab)| tab.draft.is_unsaved && is_wanted(**key));
        let mut drafts = Vec::from_iter(unsaved.map(|(key, tab)| (*key, tab.draft.text())));
        drafts.sort_by_key(|(key, _)| *key);
        drafts
    }

    fn front_tab(&mut self) -> Option<&mut ScriptTab> {
        self.open.get_mut(&self.in_front?)
    }

    fn tab(&mut self, project: &Project, key: Key) -> &mut ScriptTab {
        let tab = self.open.entry(key).or_insert_with(|| ScriptTab::new(Draft::load(project, key)));
        if let Some(script) = project.assets().script(key) {
            tab.has_reloaded |= tab.draft.follow(&script.text);
        }
        tab
    }
}

fn saving(label: String, texts: Vec<(Key, Arc<str>)>) -> Command {
    Command::new(label, move |transaction| texts.iter().try_for_each(|(key, text)| transaction.save_script(*key, text)))
}
