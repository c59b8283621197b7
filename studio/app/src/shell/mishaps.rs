//! What the window does when the file, the graphics device or the editor itself lets the user down.

use std::path::{Path, PathBuf};

use egui::{CentralPanel, Ui};
use loam_edit::{Bug, Project, SaveState, contain};
use loam_ui_assets::{Severity, Tokens, empty_state, icons, primary_button};

use super::Studio;
use super::recovery_dialog::{Outcome, RecoveryDialog, Rescue, Trouble};
use super::start_mark::StartMark;
use crate::looks::unix_time;
use crate::preferences::Preferences;
use crate::session::{Line, Session, ShellRequest};

/// Opens a project, or else gives the dialog that offers a way on.
pub(super) fn open_carefully(
    path: &Path,
    preferences: &Preferences,
    is_safe_mode: bool,
) -> loam_edit::Result<Result<Project, Box<RecoveryDialog>>> {
    let has_crashed = || StartMark::of(path, preferences).is_some_and(|mark| mark.is_set());
    let trouble = match Project::open(path) {
        Ok(_) if !is_safe_mode && has_crashed() => Trouble::CrashedStart,
        Ok(project) => return Ok(Ok(project)),
        Err(error) => Trouble::of(&error, path).ok_or(error)?,
    };
    Ok(Err(Box::new(RecoveryDialog::new(path.to_owned(), Some(trouble)))))
}

impl Studio {
    pub(super) fn open_path(&mut self, ctx: &egui::Context, path: &Path) {
        match open_carefully(path, &self.preferences, self.is_safe_mode) {
            Ok(Ok(project)) => self.open(ctx, project),
            Ok(Err(dialog)) => self.recovery = Some(*dialog),
            Err(error) => self.report(error),
        }
    }

    pub(super) fn reopen(&mut self, ctx: &egui::Context, in_safe_mode: bool) {
        self.wind_down();
        let Some(mut project) = self.editor.take().map(|mut editor| editor.session.project.lend()) else { return };
        // Whatever stopped the editor may stop the next one as it starts, and take the project along.
        let rescue = project.flush().err().and_then(|_| save_rescue_copy(&project, &self.preferences));
        project.show_mirror(None);
        (*project.mirrors_mut(), self.is_safe_mode) = (Default::default(), in_safe_mode);
        self.open(ctx, project);
        if let Some((editor, copy)) = self.editor.as_mut().zip(rescue) {
            editor.session.log.announce(format_args!("The edits that wait are also in {}", copy.display()));
        }
    }

    pub(super) fn save_copy(&mut self, path: PathBuf) {
        self.store();
        if let Some(editor) = &mut self.editor {
            editor.session.start_copy(path);
        }
    }

    /// If the project's own file takes no more edits, the work goes on in the copy.
    pub(super) fn follow_copy(&mut self, ctx: &egui::Context) {
        let Some((path, copy)) = self.editor.as_mut().and_then(|it| it.session.take_filled_copy()) else { return };
        self.store();
        let Some(saved) = self.editor.as_mut().and_then(|it| it.session.finish_copy(path, copy)) else { return };
        let is_stuck =
            saved.is_rescue && self.project().is_some_and(|it| matches!(it.save_state(), SaveState::Failed(_)));
        let news = match (is_stuck && self.running_work().is_none()).then(|| Project::open(&saved.path)) {
            Some(Ok(copy)) => {
                self.open(ctx, copy);
                "You are now working in the copy,"
            }
            _ => "Saved a copy as",
        };
        let Some(editor) = &mut self.editor else { return };
        editor.session.log.announce(format_args!("{news} {}", saved.path.display()));
        saved.lacks.into_iter().for_each(|lack| editor.session.log.push(Line::new(Severity::Warning, lack)));
        ctx.request_repaint();
    }

    pub(super) fn offer_recovery(&mut self) {
        self.recovery = self.project().map(|project| RecoveryDialog::new(project.path().to_owned(), None));
    }

    pub(super) fn show_recovery(&mut self, ctx: &egui::Context) {
        let Some(dialog) = self.recovery.as_mut().filter(|_| !self.files.is_open()) else { return };
        let session = self.editor.as_mut().map(|editor| &mut editor.session);
        let session = session.filter(|session| session.project.path() == dialog.project);
        session.iter().for_each(|session| dialog.follow(&session.safety));
        match dialog.show(ctx, session.as_ref().map(|session| session.safety.is_backing_up())) {
            None => return,
            Some(Outcome::Closed) => self.recovery = None,
            Some(Outcome::BackUp) => session.into_iter().for_each(|session| session.back_up(true)),
            Some(Outcome::ChoosePlace(proposed, rescue)) => self.files.choose_rescue_place(&proposed, rescue),
            Some(Outcome::Open(path)) => {
                self.recovery = None;
                self.carry_out(ctx, ShellRequest::Open(path));
            }
            Some(Outcome::OpenAnyway { in_safe_mode }) => {
                let path = dialog.project.clone();
                StartMark::of(&path, &self.preferences).into_iter().for_each(StartMark::clear);
                (self.recovery, self.is_safe_mode) = (None, in_safe_mode);
                self.carry_out(ctx, ShellRequest::Open(path));
            }
        }
        ctx.request_repaint();
    }

    pub(super) fn start_rescue(&mut self, ctx: &egui::Context, rescue: Rescue, path: PathBuf) {
        let Some(mut dialog) = self.recovery.take() else { return };
        let must_close =
            matches!(rescue, Rescue::Recover) && self.project().is_some_and(|it| it.path() == dialog.project);
        if must_close && self.work_at_risk().is_some() {
            let why = "Recovery closes the project, which has unsaved edits or work that is running. Save a copy or let that end.";
            dialog.error = Some(why.to_owned());
        } else {
            if must_close {
                self.close_project(ctx);
            }
            dialog.start(ctx, rescue, path);
        }
        self.recovery = Some(dialog);
    }

    /// For when the window has gone without being asked to. Tells where the user's work is.
    pub(super) fn end_abruptly(mut self) -> String {
        self.wind_down();
        let Some(project) = self.editor.as_mut().map(|editor| &mut editor.session.project) else {
            return String::new();
        };
        contain(|| project.commit_gesture()).ok();
        project.retry_saving();
        let Err(failure) = project.flush() else {
            return format!("Every edit is saved in '{}'.", project.path().display());
        };
        match save_rescue_copy(project, &self.preferences) {
            Some(copy) => format!("The project's own file failed, so your work is saved in '{}'.", copy.display()),
            None => format!("The latest edits are lost, since {failure}."),
        }
    }
}

fn save_rescue_copy(project: &Project, preferences: &Preferences) -> Option<PathBuf> {
    let name = format!("{} {}.mud", project.path().file_stem().unwrap_or_default().display(), unix_time());
    let own = preferences.directory().map(|directory| directory.join("rescued"));
    let folders = own.into_iter().chain([std::env::temp_dir().join("loam")]);
    folders.map(|folder| folder.join(&name)).find(|copy| project.save_copy(copy).is_ok())
}

/// Stands in for an editor that has panicked outside its panels.
pub(super) fn show_breakdown(ui: &mut Ui, bug: &Bug, session: &Session) -> Option<ShellRequest> {
    let state = match session.project.save_state() {
        SaveState::Failed(_) => "Your latest edits are not in the file, but reloading keeps them",
        _ => "Every edit is saved",
    };
    let page = |ui: &mut Ui| {
        empty_state(ui, icons::BUG, "The editor has stopped", &format!("It met {bug}.\n{state}."));
        let column = egui::Layout::top_down_justified(egui::Align::Center);
        let request = ui.allocate_ui_with_layout(egui::vec2(180.0, 0.0), column, show_ways_on).inner;
        // There is no status bar to tell what became of a copy.
        ui.add_space(Tokens::SPACE);
        ui.weak(if session.safety.copy.is_some() { "Saving a copy…" } else { session.log.status.as_str() });
        request
    };
    CentralPanel::default().show_inside(ui, |ui| ui.vertical_centered(page).inner).inner
}

fn show_ways_on(ui: &mut Ui) -> Option<ShellRequest> {
    let mut request = primary_button(ui, "Reload").clicked().then_some(ShellRequest::Reopen { in_safe_mode: false });
    for (label, way) in [
        ("Reload in safe mode", ShellRequest::Reopen { in_safe_mode: true }),
        ("Save a copy…", ShellRequest::SaveCopy),
        ("Backups and recovery…", ShellRequest::ShowRecovery),
        ("Close project", ShellRequest::CloseProject),
    ] {
        ui.add_space(Tokens::SPACE_SMALL);
        request = ui.button(label).clicked().then_some(way).or(request);
    }
    request
}
