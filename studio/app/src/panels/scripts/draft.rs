//! A script's text in its editor, and how that stands to the project's.

use std::sync::Arc;

use loam_edit::Project;
use loam_scene::{ContentHash, Key, Library};
use loam_ui_assets::code_editor::CodeEditor;

pub(super) struct Draft {
    pub(super) editor: CodeEditor,
    /// Set by any typing, and put right when the draft is next stored.
    pub(super) is_unsaved: bool,
    /// The project's text, as last seen.
    pub(super) saved: Arc<str>,
    saved_hash: ContentHash,
    /// The text that the draft began from. It differs from `saved_hash` if the script changed meanwhile.
    base: ContentHash,
    /// The editor's revision when the draft was last stored.
    stored_revision: Option<u64>,
    /// The editor's text at a revision.
    joined: Option<(u64, Arc<str>)>,
}

impl Draft {
    pub(super) fn load(project: &Project, key: Key) -> Self {
        let saved = project.assets().script(key).map(|script| script.text.clone()).unwrap_or_default();
        let saved_hash = ContentHash::of(saved.as_bytes());
        let (mut editor, mut base) = (CodeEditor::new(&saved), saved_hash);
        let stored = project.draft(key);
        if let Some((hash, text)) = &stored {
            editor.replace_text(text);
            base = *hash;
        }
        Self { editor, is_unsaved: stored.is_some(), saved, saved_hash, base, stored_revision: None, joined: None }
    }

    pub(super) fn is_stored(project: &Project, key: Key) -> bool {
        project.draft(key).is_some()
    }

    pub(super) fn store(&mut self, project: &mut Project, key: Key) {
        let revision = self.editor.revision();
        if self.stored_revision.replace(revision) != Some(revision) {
            let text = self.text();
            self.is_unsaved = text != self.saved;
            project.set_draft(key, self.is_unsaved.then_some((self.base, &text)));
        }
    }

    pub(super) fn text(&mut self) -> Arc<str> {
        let revision = self.editor.revision();
        self.joined.take_if(|(joined_at, _)| *joined_at != revision);
        self.joined.get_or_insert_with(|| (revision, self.editor.text().into())).1.clone()
    }

    /// Whether the project's text has changed since the draft began.
    pub(super) fn is_outdated(&self) -> bool {
        self.is_unsaved && self.base != self.saved_hash
    }

    /// Takes note of the project's text, and shows it unless something is unsaved. Tells whether it is a new one.
    pub(super) fn follow(&mut self, text: &Arc<str>) -> bool {
        if Arc::ptr_eq(&self.saved, text) {
            return false;
        }
        let is_new = self.saved != *text;
        if self.is_unsaved && self.text() != *text {
            (self.saved, self.saved_hash) = (text.clone(), ContentHash::of(text.as_bytes()));
        } else {
            self.adopt(text);
        }
        is_new
    }

    /// Shows the project's text. What was there stays within reach of the editor's own undo.
    pub(super) fn adopt(&mut self, text: &Arc<str>) {
        if self.text() != *text {
            self.editor.replace_text(text);
        }
        (self.saved, self.saved_hash) = (text.clone(), ContentHash::of(text.as_bytes()));
        (self.base, self.is_unsaved, self.stored_revision) = (self.saved_hash, false, None);
    }

    /// Changes the draft to `text`, because the same change has made `saved` of the project's text.
    pub(super) fn change_along(&mut self, text: &str, saved: &Arc<str>) {
        let (was_outdated, base) = (self.is_outdated(), self.base);
        self.editor.replace_text(text);
        (self.saved, self.saved_hash) = (saved.clone(), ContentHash::of(saved.as_bytes()));
        self.base = if was_outdated { base } else { self.saved_hash };
        (self.is_unsaved, self.stored_revision) = (*text != **saved, None);
    }
}
