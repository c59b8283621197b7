//! "Backups and recovery": the ways on when a project is damaged, will not open, or crashed the last start. Each makes
//! a new file, so none can make matters worse.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use egui::{Align, Layout, RichText, ScrollArea, Ui, WidgetInfo, WidgetType};
use loam_edit::{Backup, Backups, Error, Project};
use loam_ui_assets::{Severity, Tokens, banner, primary_button, strong};

use crate::looks::{age, byte_size, recovery_summary};
use crate::question;
use crate::session::{Safety, in_background};

pub(super) struct RecoveryDialog {
    pub(super) project: PathBuf,
    trouble: Option<Trouble>,
    backups: Vec<Backup>,
    /// The session's, when they were listed.
    backup_revision: u64,
    pub(super) error: Option<String>,
    running: Option<Receiver<Result<Rescued, Error>>>,
    recovered: Option<Rescued>,
}

pub(super) enum Trouble {
    Damaged(String),
    Unwritable(String),
    Missing(String),
    CrashedStart,
}

#[derive(Clone)]
pub(super) enum Rescue {
    Recover,
    /// The project or one of its backups.
    Copy(PathBuf),
}

pub(super) enum Outcome {
    Closed,
    /// With the path to propose.
    ChoosePlace(PathBuf, Rescue),
    Open(PathBuf),
    OpenAnyway {
        in_safe_mode: bool,
    },
    BackUp,
}

struct Rescued {
    path: PathBuf,
    /// Empty for a copy, which is opened at once.
    report: Vec<String>,
}

impl Trouble {
    /// `None` if this dialog cannot help.
    pub(super) fn of(error: &Error, project: &Path) -> Option<Self> {
        const SMALLEST_PAGE: u64 = 4096;
        let has_backups = || !Backups::of(project).list().is_empty();
        match project.metadata() {
            Err(_) => has_backups().then(|| Self::Missing(error.to_string())),
            Ok(file) if error.may_be_damage() => {
                (file.len() >= SMALLEST_PAGE || has_backups()).then(|| Self::Damaged(error.to_string()))
            }
            Ok(_) => error.is_unwritable().then(|| Self::Unwritable(error.to_string())),
        }
    }
}

impl RecoveryDialog {
    pub(super) fn new(project: PathBuf, trouble: Option<Trouble>) -> Self {
        let (backup_revision, error, running, recovered) = Default::default();
        Self { backups: Backups::of(&project).list(), project, trouble, backup_revision, error, running, recovered }
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// While the project is open.
    pub(super) fn follow(&mut self, safety: &Safety) {
        if self.trouble.is_none() {
            self.trouble = safety.damage.clone().map(Trouble::Damaged);
        }
        if std::mem::replace(&mut self.backup_revision, safety.backup_revision) != safety.backup_revision {
            self.backups = Backups::of(&self.project).list();
        }
    }

    /// For recovery, the project must be closed.
    pub(super) fn start(&mut self, ctx: &egui::Context, rescue: Rescue, path: PathBuf) {
        let (ctx, project) = (ctx.clone(), self.project.clone());
        let work = move || {
            let report = match rescue {
                Rescue::Copy(original) => Project::open_read_only(&original)?.save_copy(&path)?,
                Rescue::Recover => {
                    let recovery = Project::recover(&project, &path)?;
                    let losses = recovery.losses.iter().map(|loss| format!("{loss}."));
                    let errors = recovery.errors.iter().map(|error| format!("Still to mend, {error}"));
                    std::iter::once(recovery_summary(&recovery)).chain(losses).chain(errors).collect()
                }
            };
            Ok(Rescued { path, report })
        };
        (self.running, self.error) = (Some(in_background(Arc::new(move || ctx.request_repaint()), work)), None);
    }

    /// `is_backing_up` is `None` unless the project is open.
    pub(super) fn show(&mut self, ctx: &egui::Context, is_backing_up: Option<bool>) -> Option<Outcome> {
        match self.running.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(Ok(Ok(copy))) if copy.report.is_empty() => return Some(Outcome::Open(copy.path)),
            Some(Ok(Ok(recovered))) => (self.running, self.recovered) = (None, Some(recovered)),
            Some(Ok(Err(error))) => (self.running, self.error) = (None, Some(error.to_string())),
            Some(Err(TryRecvError::Disconnected)) => {
                (self.running, self.error) = (None, Some("The work stopped unexpectedly.".to_owned()));
            }
        }
        let modal = question::dialog(ctx, "recovery").show(ctx, |ui| {
            ui.set_width(540.0);
            match &self.recovered {
                Some(recovered) => show_report(ui, recovered),
                None => ui.add_enabled_ui(!self.is_running(), |ui| self.show_choices(ui, is_backing_up)).inner,
            }
        });
        let is_dismissed = modal.should_close() && !self.is_running();
        modal.inner.or(is_dismissed.then_some(Outcome::Closed))
    }

    fn show_choices(&self, ui: &mut Ui, is_backing_up: Option<bool>) -> Option<Outcome> {
        let name = self.project.file_name().unwrap_or_default().display();
        let (title, cause) = match &self.trouble {
            None => (format!("Backups and recovery of {name}"), None),
            Some(Trouble::Damaged(cause)) => (format!("{name} is damaged"), Some(cause)),
            Some(Trouble::Unwritable(cause) | Trouble::Missing(cause)) => {
                (format!("{name} cannot be opened"), Some(cause))
            }
            Some(Trouble::CrashedStart) => (format!("{name} did not finish opening last time"), None),
        };
        ui.label(strong(title).size(Tokens::TEXT_HEADING));
        ui.add_space(Tokens::SPACE);
        if let Some(cause) = self.error.as_ref().or(cause) {
            banner(ui, Severity::Error, cause, &[]);
            ui.add_space(Tokens::SPACE);
        }
        let mut outcome = match self.trouble {
            Some(Trouble::Missing(_)) => None,
            Some(Trouble::CrashedStart) => {
                note(ui, "Safe mode opens it with its scripts off, in case one of them was the cause.");
                let choices = ui.horizontal(|ui| [primary_button(ui, "Open in safe mode"), ui.button("Open as usual")]);
                let chosen = choices.inner.iter().position(egui::Response::clicked);
                chosen.map(|index| Outcome::OpenAnyway { in_safe_mode: index == 0 })
            }
            Some(Trouble::Unwritable(_)) => {
                note(ui, "You can work in a copy, with the whole history.");
                let copy = || self.choose_place("copy", Rescue::Copy(self.project.clone()));
                primary_button(ui, "Open a copy…").clicked().then(copy)
            }
            _ => {
                let opening = if self.trouble.is_some() { "Recovery" } else { "If the project is damaged, recovery" };
                note(ui, &format!("{opening} saves all that can be read into a new file, and tells what was lost."));
                let button =
                    if self.trouble.is_some() { primary_button(ui, "Recover…") } else { ui.button("Recover…") };
                button.clicked().then(|| self.choose_place("recovered", Rescue::Recover))
            }
        };
        outcome = self.show_backups(ui).or(outcome);
        ui.add_space(Tokens::SPACE_LARGE);
        let footer = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let closes = ui.button("Close").clicked();
            // A damaged project would be refused.
            let backs_up = is_backing_up
                .filter(|_| self.trouble.is_none())
                .is_some_and(|is_busy| ui.add_enabled(!is_busy, egui::Button::new("Back up now")).clicked());
            if self.is_running() || is_backing_up == Some(true) {
                ui.spinner();
            }
            closes.then_some(Outcome::Closed).or(backs_up.then_some(Outcome::BackUp))
        });
        footer.inner.or(outcome)
    }

    fn show_backups(&self, ui: &mut Ui) -> Option<Outcome> {
        ui.add_space(Tokens::SPACE_LARGE);
        ui.label(strong("Backups"));
        if self.backups.is_empty() {
            note(ui, "There are none yet.");
            return None;
        }
        note(ui, "A backup is restored as a new file, so nothing is replaced.");
        let mut outcome = None;
        ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).show(ui, |ui| {
            egui::Grid::new("backups").spacing([2.0 * Tokens::SPACE_LARGE, Tokens::SPACE_SMALL]).show(ui, |ui| {
                for (backup, number) in self.backups.iter().zip(1..) {
                    let dim = Tokens::of(ui.ctx()).text_dim;
                    ui.label(age(backup.time));
                    ui.label(RichText::new(backup.path.file_stem().unwrap_or_default().to_string_lossy()).color(dim));
                    ui.label(RichText::new(byte_size(backup.bytes)).color(dim));
                    let button = ui.button("Restore…");
                    button.widget_info(|| {
                        WidgetInfo::labeled(WidgetType::Button, true, format!("Restore backup {number}"))
                    });
                    if button.clicked() {
                        outcome = Some(self.choose_place("restored", Rescue::Copy(backup.path.clone())));
                    }
                    ui.end_row();
                }
            });
        });
        outcome
    }

    /// Beside the project, so that its links to source files hold.
    fn choose_place(&self, suffix: &str, rescue: Rescue) -> Outcome {
        let project = std::path::absolute(&self.project).unwrap_or_else(|_| self.project.clone());
        let name = format!("{} {suffix}.mud", project.file_stem().unwrap_or_default().display());
        Outcome::ChoosePlace(project.with_file_name(name), rescue)
    }
}

fn show_report(ui: &mut Ui, Rescued { path, report }: &Rescued) -> Option<Outcome> {
    const MOST_LINES: usize = 200;
    ui.label(strong(format!("Saved as {}", path.file_name().unwrap_or_default().display())).size(Tokens::TEXT_HEADING));
    ui.add_space(Tokens::SPACE);
    ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).show(ui, |ui| {
        report.iter().take(MOST_LINES).for_each(|line| drop(ui.label(line)));
        if report.len() > MOST_LINES {
            note(ui, "Copy the report to see the rest.");
        }
    });
    ui.add_space(Tokens::SPACE_LARGE);
    let buttons = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let (opens, closes) = (primary_button(ui, "Open it").clicked(), ui.button("Close").clicked());
        if ui.button("Copy the report").clicked() {
            ui.ctx().copy_text(report.join("\n"));
        }
        opens.then(|| Outcome::Open(path.clone())).or(closes.then_some(Outcome::Closed))
    });
    buttons.inner
}

fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).color(Tokens::of(ui.ctx()).text_dim));
    ui.add_space(Tokens::SPACE_SMALL);
}
