//! "Clone from Git…": the form, and the clone that runs behind it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use egui::{Align, Key, Layout, ProgressBar, RichText, ScrollArea, TextEdit, Ui};
use loam_edit::team::{Report, Team};
use loam_team::Progress;
use loam_team::git::Remote;
use loam_ui_assets::{Severity, Tokens, banner, primary_button, strong, text_box};

use super::files::as_project_file;
use crate::question;
use crate::session::in_background;

pub(super) struct CloneDialog {
    url: String,
    branch: String,
    place: String,
    /// Until the user gives a place, it follows the URL.
    is_place_given: bool,
    /// What a relative path counts from.
    directory: PathBuf,
    error: Option<String>,
    running: Option<Running>,
}

pub(super) enum Outcome {
    Closed,
    /// The user wants to browse for a place, starting from this one.
    Browse(PathBuf),
    /// With the warnings.
    Cloned(PathBuf, Vec<String>),
}

struct Running {
    path: PathBuf,
    progress: Arc<Progress>,
    result: Receiver<Result<Report, String>>,
}

impl CloneDialog {
    pub(super) fn new(directory: Option<PathBuf>) -> Self {
        let directory = directory.filter(|it| it.is_dir()).or_else(dirs::home_dir).unwrap_or_default();
        let (url, branch, place, is_place_given, error, running) = Default::default();
        Self { url, branch, place, is_place_given, directory, error, running }
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn set_place(&mut self, path: &Path) {
        (self.place, self.is_place_given) = (path.display().to_string(), true);
    }

    pub(super) fn show(&mut self, ctx: &egui::Context) -> Option<Outcome> {
        if let Some(cloned) = self.poll() {
            return Some(cloned);
        }
        // A stray click outside must not end a long clone, so only Cancel and Escape do.
        let modal = question::dialog(ctx, "clone").show(ctx, |ui| {
            ui.set_width(520.0);
            ui.label(strong("Clone from Git").size(Tokens::TEXT_HEADING));
            ui.add_space(Tokens::SPACE_SMALL);
            let note = "Makes your own copy of a shared project, through your Git and its login.";
            ui.label(RichText::new(note).color(Tokens::of(ctx).text_dim));
            let browses = ui.add_enabled_ui(self.running.is_none(), |ui| self.show_fields(ui)).inner;
            ui.add_space(Tokens::SPACE);
            if let Some(error) = &self.error {
                let copies = |ui: &mut Ui| banner(ui, Severity::Error, error, &["Copy"]);
                let area = ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0);
                area.show(ui, copies).inner.inspect(|_| ctx.copy_text(error.clone()));
            }
            self.running.iter().for_each(|running| running.show(ui));
            ui.add_space(Tokens::SPACE);
            let closes = ui.with_layout(Layout::right_to_left(Align::Min), |ui| self.show_buttons(ui, browses)).inner;
            closes.then_some(Outcome::Closed).or(browses.then(|| Outcome::Browse(self.path())))
        });
        modal.inner
    }

    /// Tells whether the user wants to browse.
    fn show_fields(&mut self, ui: &mut Ui) -> bool {
        heading(ui, "Remote URL");
        let url = field(ui, &mut self.url, "Remote URL", "git@example.com:team/game.git, https://… or a folder");
        if self.url.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
            url.request_focus();
        }
        if !self.is_place_given {
            self.place = self.directory.join(format!("{}.mud", name_in(&self.url))).display().to_string();
        }
        heading(ui, "Branch");
        field(ui, &mut self.branch, "Branch", "The remote's default");
        heading(ui, "Save as");
        let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let browses = ui.button("Choose…").clicked();
            self.is_place_given |= field(ui, &mut self.place, "Save as", "").changed();
            browses
        });
        row.inner
    }

    /// Tells whether to close.
    fn show_buttons(&mut self, ui: &mut Ui, is_enter_used: bool) -> bool {
        let is_ready = self.running.is_none() && !self.url.trim().is_empty() && !self.place.trim().is_empty();
        let starts = ui.add_enabled_ui(is_ready, |ui| primary_button(ui, "Clone")).inner.clicked();
        let cancels = ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(Key::Escape));
        if cancels {
            return self.running.as_ref().inspect(|running| running.progress.cancel()).is_none();
        }
        if starts || (is_ready && !is_enter_used && ui.input(|input| input.key_pressed(Key::Enter))) {
            self.start(ui.ctx().clone());
        }
        false
    }

    fn path(&self) -> PathBuf {
        as_project_file(self.directory.join(in_home(self.place.trim())))
    }

    fn start(&mut self, ctx: egui::Context) {
        let (path, progress) = (self.path(), Arc::<Progress>::default());
        let (url, directory) = (in_home(self.url.trim()), self.directory.clone());
        let branch = Some(self.branch.trim().to_owned()).filter(|branch| !branch.is_empty());
        let (place, told) = (path.clone(), progress.clone());
        let result = in_background(Arc::new(move || ctx.request_repaint()), move || {
            let remote = Remote::new(&url, &directory, false).map_err(|error| error.to_string())?;
            Team::clone_project(&remote, branch.as_deref(), &place, &told).map_err(|error| error.to_string())
        });
        (self.running, self.error) = (Some(Running { path, progress, result }), None);
    }

    fn poll(&mut self) -> Option<Outcome> {
        let result = match self.running.as_ref()?.result.try_recv() {
            Err(TryRecvError::Empty) => return None,
            ended => ended.unwrap_or_else(|_| Err("The clone stopped unexpectedly.".to_owned())),
        };
        let running = self.running.take()?;
        match result {
            Ok(report) => return Some(Outcome::Cloned(running.path.clone(), report.warnings)),
            Err(error) => self.error = running.progress.go_on().is_ok().then(|| format!("Cloning failed: {error}")),
        }
        None
    }
}

impl Running {
    fn show(&self, ui: &mut Ui) {
        let (stage, share) = match self.progress.report() {
            _ if self.progress.go_on().is_err() => ("Cancelling".to_owned(), None),
            (stage, _) if stage.is_empty() => ("Connecting".to_owned(), None),
            report => report,
        };
        ui.horizontal(|ui| {
            ui.spinner();
            ui.label(format!("{stage}…"));
        });
        let bar = ProgressBar::new(share.unwrap_or(0.0)).fill(Tokens::of(ui.ctx()).accent).desired_height(6.0);
        ui.add_visible(share.is_some(), bar);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(Tokens::SPACE);
    ui.label(strong(text));
}

fn field(ui: &mut Ui, text: &mut String, label: &str, hint: &str) -> egui::Response {
    let field = text_box(ui, TextEdit::singleline(text).hint_text(hint)).response.response;
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(label));
    field
}

fn in_home(typed: &str) -> String {
    let path = typed.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
    path.map_or_else(|| typed.to_owned(), |path| path.display().to_string())
}

/// The name that Git would give the folder of a clone.
fn name_in(url: &str) -> &str {
    let mut parts = url.trim().rsplit(['/', '\\', ':', '@']).map(|part| part.trim_end_matches(".git"));
    parts.find(|part| !part.trim_matches('.').is_empty()).unwrap_or("Game")
}
