//! Choosing what becomes of a field's stranded values, with a preview of what that does to each world.

mod choices;
mod preview;

use egui::{Align, Id, Layout, Modal, RichText, Ui};
use loam_edit::Command;
use loam_runtime::{Migration, Stranding};
use loam_scene::{ClassId, Key, Library, Name};
use loam_ui_assets::{Tokens, primary_button, strong};
use preview::{Preview, Question};

use crate::looks::{counted, stranding_sentence};
use crate::question;
use crate::session::{Context, Derived};

pub(super) struct MigrationDialog {
    /// The class that it was opened for, which may extend the one whose field it was.
    script: Key,
    path: Vec<Name>,
    choices: Option<choices::Choices>,
    preview: Derived<Question, Result<Preview, String>>,
}

const WIDTH: f32 = 720.0;

impl MigrationDialog {
    pub(super) fn new(script: Key, path: Vec<Name>) -> Self {
        Self { script, path, choices: None, preview: Derived::default() }
    }

    /// Tells whether it stays open.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>) -> bool {
        let scan = &cx.session.problems.stranded;
        let ancestors = cx.assets().class(&ClassId::Script(self.script)).map(|class| class.ancestors.clone());
        let mut family = std::iter::once(self.script).chain(ancestors.unwrap_or_default());
        let stranding =
            family.find_map(|script| scan.fields().iter().find(|it| it.script == script && it.path == self.path));
        // It hangs from a fixed point, so that the choices stay under the pointer as the preview changes.
        let area = Modal::default_area(Id::new("migration")).anchor(egui::Align2::CENTER_TOP, [0.0, 90.0]);
        let shown = question::dialog(ui.ctx(), "migration").area(area).show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            let class = cx.assets().class_name(&ClassId::Script(stranding.map_or(self.script, |it| it.script)));
            let subject = format!("{} of {class}", self.path.join("."));
            ui.label(strong(format!("Migrate {subject}")).size(Tokens::TEXT_HEADING));
            ui.add_space(Tokens::SPACE_SMALL);
            let note = match stranding {
                Some(stranding) => stranding_sentence(cx.assets(), stranding),
                None if scan.is_running() => "Looking through the worlds…".to_owned(),
                None => "The project has no stranded values of this field.".to_owned(),
            };
            ui.label(RichText::new(note).color(Tokens::of(ui.ctx()).text_dim));
            ui.add_space(Tokens::SPACE);
            let question = stranding.map(|stranding| self.show_choices(ui, cx, stranding));
            self.show_preview(ui, cx, question.filter(|_| !scan.is_running()), &subject);
        });
        !shown.should_close()
    }

    fn show_choices(&mut self, ui: &mut Ui, cx: &Context<'_>, stranding: &Stranding) -> Question {
        let choices = self.choices.get_or_insert_with(|| choices::Choices::likely(stranding));
        choices.show(ui, cx, stranding);
        let (to, map) = choices.outcome();
        let migration = Migration { script: stranding.script, from: stranding.path.clone(), to, map };
        // The classes that extend this one may have been listed by themselves.
        let alike = cx.session.problems.stranded.fields().iter().filter(|other| {
            other.path == stranding.path
                && cx.assets().is_a(&ClassId::Script(other.script), &ClassId::Script(stranding.script))
        });
        let mut worlds = Vec::from_iter(alike.flat_map(|other| other.assets.iter().copied()));
        worlds.sort_unstable();
        worlds.dedup();
        Question::new(cx, migration, worlds)
    }

    fn show_preview(&mut self, ui: &mut Ui, cx: &Context<'_>, question: Option<Question>, subject: &str) {
        question.iter().for_each(|question| _ = self.preview.ask(cx, question.clone(), |_, it| Preview::of(it)));
        let answer = self.preview.get(|answered| Some(answered) == question.as_ref());
        let (tokens, preview) = (Tokens::of(ui.ctx()), answer.and_then(|answer| answer.as_ref().ok()));
        ui.add_space(Tokens::SPACE);
        preview::show_table(ui, preview);
        ui.add_space(Tokens::SPACE_LARGE);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let count = preview.map_or(0, |preview| preview.totals.changed);
            let verb =
                if question.as_ref().is_some_and(|it| it.migration.to.is_none()) { "Discard" } else { "Migrate" };
            let text = format!("{verb} {}", counted(count, "value", "values"));
            let agrees = ui.add_enabled_ui(count > 0 && cx.session.play.is_none(), |ui| primary_button(ui, &text));
            if ui.button("Cancel").clicked() {
                ui.close();
            } else if let (true, Some(Question { migration, worlds, .. })) = (agrees.inner.clicked(), question.clone())
            {
                let label = format!("{verb} {subject}");
                cx.request(Command::new(label, move |transaction| transaction.migrate(&migration, &worlds).map(drop)));
                ui.close();
            }
            let (status, color) = match answer {
                _ if cx.session.play.is_some() => ("Stop the game to migrate.".to_owned(), tokens.warning),
                Some(Ok(preview)) if preview.totals.is_clean() => {
                    ("Nothing is lost. It is one step to undo.".to_owned(), tokens.text_dim)
                }
                Some(Ok(preview)) => (format!("{}. It is one step to undo.", preview.totals.warning()), tokens.warning),
                Some(Err(error)) => (error.clone(), tokens.error),
                None if question.is_some() => ("Reading the worlds…".to_owned(), tokens.text_dim),
                None => (String::new(), tokens.text_dim),
            };
            let line = egui::vec2(ui.available_width(), Tokens::ROW_HEIGHT);
            ui.allocate_ui_with_layout(line, Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(status).color(color)).truncate());
            });
        });
    }
}
