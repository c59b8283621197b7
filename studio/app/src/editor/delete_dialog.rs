//! The question before assets are deleted. Their users are found on another thread, since a folder may hold a million.

use std::sync::Arc;

use egui::Ui;
use loam_scene::Key;

use crate::actions::assets;
use crate::question::{Answer, ask};
use crate::session::{Context, Derived};

pub(super) struct DeleteDialog {
    keys: Arc<[Key]>,
    users: Derived<Arc<[Key]>, Vec<Key>>,
}

impl DeleteDialog {
    pub(super) fn new(keys: Arc<[Key]>) -> Self {
        Self { keys, users: Derived::default() }
    }

    /// Tells whether it stays open.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>) -> bool {
        self.users.ask(cx, self.keys.clone(), |all, keys| all.outside_users(keys));
        let title = format!("Delete {}?", assets::subject(cx, &self.keys));
        let message = assets::deletion_question(cx, &self.keys, self.users.get(|_| true).map(Vec::as_slice));
        let answer = ask(ui.ctx(), &title, &message, "Delete");
        if let Some(Answer::Yes) = answer {
            cx.request(assets::deletion(cx, &self.keys));
        }
        answer.is_none()
    }
}
