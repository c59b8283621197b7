//! Storing drafts, the view and the preferences soon after they change.

use loam_edit::contain;

use super::Studio;

/// How long after input what it changed is stored. It bounds the typing that a crash can cost.
const REMEMBER_SECONDS: f64 = 0.3;

impl Studio {
    pub(super) fn remember_when_due(&mut self, ctx: &egui::Context) {
        let now = ctx.input(|input| input.time);
        if self.remember_at.is_some_and(|due| due <= now) {
            self.note_window_size(ctx);
            self.store();
            self.remember_at = None;
            ctx.request_repaint();
        }
        let is_input =
            |event: &egui::Event| !matches!(event, egui::Event::PointerMoved(_) | egui::Event::MouseMoved(_));
        if ctx.input(|input| input.raw.events.iter().any(is_input)) {
            self.remember_at.get_or_insert(now + REMEMBER_SECONDS);
        }
        self.remember_at.inspect(|due| ctx.request_repaint_after_secs((due - now) as f32));
    }

    pub(super) fn note_window_size(&mut self, ctx: &egui::Context) {
        self.preferences.window_size = Some((ctx.content_rect().size() * ctx.zoom_factor()).into());
    }

    pub(super) fn store(&mut self) {
        if let Some(Err(bug)) = self.editor.as_mut().map(|editor| contain(|| editor.remember(&mut self.preferences))) {
            self.breakdown.get_or_insert(bug);
        }
        if let (Err(error), Some(editor)) = (self.preferences.save(), &mut self.editor) {
            editor.session.log.status = format!("Your layout and preferences cannot be stored: {error}");
        }
    }
}
