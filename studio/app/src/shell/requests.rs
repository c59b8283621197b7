//! Carrying out what only the window can do: choosing files, and going from one project to another.

use std::path::{Path, PathBuf};

use egui::ViewportCommand;
use loam_edit::{Export, ImportOptions, Project};
use loam_ui_assets::Severity;

use super::Studio;
use super::cloning::{CloneDialog, Outcome};
use super::files::Chosen;
use crate::editor::Editor;
use crate::session::{BuildRequest, ImportRequest, Line, ShellRequest};
use crate::templates;

impl Studio {
    pub(super) fn carry_out(&mut self, ctx: &egui::Context, request: ShellRequest) {
        let beside = self.preferences.recent_projects.first().and_then(|project| project.parent()).map(Path::to_owned);
        let (art, converters) =
            (self.preferences.import_directory.clone().or(beside.clone()), self.preferences.converters.clone());
        match request {
            ShellRequest::ChooseImports(into) => {
                self.files.choose_imports(art, ImportOptions { into, converters, ..Default::default() });
            }
            ShellRequest::ChooseSources => {
                self.files.choose_imports(art, ImportOptions { sources: true, ..Default::default() })
            }
            ShellRequest::ChooseImageFolder(textures) => self.files.choose_image_folder(art, textures),
            ShellRequest::ChooseFileFor(key) => {
                let Some(asset) = self.project().and_then(|project| project.assets().get(key)) else { return };
                self.files.choose_file_for(art, key, &asset, converters);
            }
            ShellRequest::ChooseScriptFolder => self.files.choose_script_folder(beside),
            ShellRequest::ChooseBuildPlace(place) => self.files.choose_build_place(beside, place),
            ShellRequest::CloneProject => _ = self.cloning.get_or_insert_with(|| CloneDialog::new(beside)),
            ShellRequest::SaveCopy => self.files.choose_copy(beside),
            ShellRequest::ShowRecovery => self.offer_recovery(),
            ShellRequest::ChooseExport(export, name) => {
                let extensions = self.project().map(|project| Export::extensions(project.assets(), export.asset));
                let mut extensions = extensions.unwrap_or_default();
                extensions.retain(|extension| extension != "xml" || export.selection.is_none());
                let directory = self.export_directory.clone().or(beside);
                self.files.choose_export(directory, export, &name, extensions);
            }
            // A field commits what was typed once it loses the keyboard.
            leaving if ctx.egui_wants_keyboard_input() => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.postponed = Some(leaving);
            }
            leaving if self.risk_of(&leaving).is_some() => self.risky_request = Some(leaving),
            ShellRequest::Reopen { in_safe_mode } => self.reopen(ctx, in_safe_mode),
            ShellRequest::NewProject(template) => self.files.choose_new(beside, template),
            ShellRequest::ChooseProject => self.files.choose_project(beside),
            ShellRequest::Open(path) if self.project().is_some_and(|open| same_file(open.path(), &path)) => {}
            ShellRequest::Open(path) => self.open_path(ctx, &path),
            ShellRequest::CloseProject => self.close_project(ctx),
            ShellRequest::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
        }
        ctx.request_repaint();
    }

    pub(super) fn use_chosen(&mut self, ctx: &egui::Context, chosen: Chosen) {
        match (chosen, &mut self.editor) {
            (Chosen::Project(path), _) => self.carry_out(ctx, ShellRequest::Open(path)),
            (Chosen::New(path, template), _) => self.open_or_report(ctx, templates::create(&path, template)),
            (Chosen::ClonePlace(path), _) => self.cloning.iter_mut().for_each(|cloning| cloning.set_place(&path)),
            (Chosen::Import(request, directory), Some(editor)) => {
                self.preferences.import_directory = directory;
                editor.session.import(request);
            }
            (Chosen::Export(path, export), Some(editor)) => {
                self.export_directory = path.parent().map(Path::to_owned);
                editor.session.start_export(export, path);
            }
            (Chosen::Copy(path), _) => self.save_copy(path),
            (Chosen::RescuePlace(path, rescue), _) => self.start_rescue(ctx, rescue, path),
            (Chosen::BuildPlace(place, path), Some(editor)) => {
                editor.session.control_build(BuildRequest::Set(place, path.display().to_string()), Vec::new());
            }
            (Chosen::BuildPlace(..), None) => {}
            (Chosen::ScriptFolder(path), Some(editor)) => {
                editor.session.outside.proposed = Some(path.display().to_string());
            }
            (Chosen::Import(..) | Chosen::ScriptFolder(_) | Chosen::Export(..), None) => {}
        }
        ctx.request_repaint();
    }

    pub(super) fn show_cloning(&mut self, ctx: &egui::Context) {
        let shown = self.cloning.as_mut().filter(|_| !self.files.is_open());
        match shown.and_then(|cloning| cloning.show(ctx)) {
            None => return,
            Some(Outcome::Closed) => self.cloning = None,
            Some(Outcome::Browse(proposed)) => self.files.choose_clone_place(&proposed),
            Some(Outcome::Cloned(path, warnings)) => {
                self.cloning = None;
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.carry_out(ctx, ShellRequest::Open(path));
                if let Some(Editor { session, .. }) = &mut self.editor {
                    warnings.into_iter().for_each(|warning| session.log.push(Line::new(Severity::Warning, warning)));
                }
            }
        }
        ctx.request_repaint();
    }

    /// A dropped project is opened, and anything else imported.
    pub(super) fn take_dropped_files(&mut self, ctx: &egui::Context) -> Option<ShellRequest> {
        let paths =
            ctx.input(|input| Vec::from_iter(input.raw.dropped_files.iter().filter_map(|file| file.path.clone())));
        let is_project =
            |path: &&PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mud"));
        if let Some(project) = paths.iter().find(is_project) {
            return Some(ShellRequest::Open(project.clone()));
        }
        if !paths.is_empty() {
            match &mut self.editor {
                Some(editor) => editor.session.import(ImportRequest::Files(paths, ImportOptions::default())),
                None => self.error = Some("Make or open a project first, then drop files to import them.".to_owned()),
            }
            ctx.request_repaint();
        }
        None
    }

    fn open_or_report(&mut self, ctx: &egui::Context, project: anyhow::Result<Project>) {
        match project {
            Ok(project) => self.open(ctx, project),
            Err(error) => self.report(error),
        }
    }
}

fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
