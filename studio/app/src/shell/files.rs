//! Choosing files. The dialog is drawn by egui, so it needs nothing of the desktop.

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};
use loam_edit::{Asset, Converters, Export, ImportOptions};
use loam_formats::FileKind;
use loam_scene::{AssetKind, Key};

use super::file_dialog::{self, dialog, listing};
use super::recovery_dialog::Rescue;
use crate::session::{BuildPlace, ImportRequest};
use crate::templates::TEMPLATES;

#[derive(Default)]
pub(super) struct FileChooser(Option<(FileDialog, Purpose)>);

pub(super) enum Chosen {
    Project(PathBuf),
    /// With the name of the template.
    New(PathBuf, &'static str),
    Copy(PathBuf),
    ClonePlace(PathBuf),
    RescuePlace(PathBuf, Rescue),
    ScriptFolder(PathBuf),
    BuildPlace(BuildPlace, PathBuf),
    Export(PathBuf, Export),
    /// With the directory to start in next time.
    Import(ImportRequest, Option<PathBuf>),
}

enum Purpose {
    One(Box<dyn Fn(PathBuf) -> Chosen>),
    Imports(ImportOptions),
}

impl FileChooser {
    pub(super) fn choose_project(&mut self, directory: Option<PathBuf>) {
        let mut dialog = dialog("Open a project", "Open", directory)
            .add_file_filter_extensions("Loam projects", vec!["mud"])
            .default_file_filter("Loam projects");
        dialog.pick_file();
        self.0 = Some((dialog, Purpose::One(Box::new(Chosen::Project))));
    }

    pub(super) fn choose_new(&mut self, directory: Option<PathBuf>, template: &'static str) {
        let title = TEMPLATES.iter().find(|it| it.name == template).map_or(template, |it| it.title);
        let dialog = dialog(&format!("New project: {title}"), "Create", directory);
        self.choose_unused(dialog, "My game.mud", move |path| Chosen::New(path, template));
    }

    pub(super) fn choose_copy(&mut self, directory: Option<PathBuf>) {
        self.choose_unused(dialog("Save a copy", "Save", directory), "Copy.mud", Chosen::Copy);
    }

    pub(super) fn choose_clone_place(&mut self, proposed: &Path) {
        let dialog = dialog("Save the clone as", "Use", proposed.parent().map(Path::to_owned));
        self.choose_unused(dialog, &proposed.file_name().unwrap_or_default().to_string_lossy(), Chosen::ClonePlace);
    }

    pub(super) fn choose_rescue_place(&mut self, proposed: &Path, rescue: Rescue) {
        let dialog = dialog("Save the new project as", "Save", proposed.parent().map(Path::to_owned));
        let name = proposed.file_name().unwrap_or_default().to_string_lossy();
        self.choose_unused(dialog, &name, move |path| Chosen::RescuePlace(path, rescue.clone()));
    }

    pub(super) fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn choose_imports(&mut self, directory: Option<PathBuf>, options: ImportOptions) {
        let mut dialog = match options.sources {
            true => any_file(dialog("Store source files", "Store", directory)),
            false => {
                importable(dialog("Import files or folders", "Import", directory), options.converters.clone(), None)
            }
        };
        dialog.pick_multiple();
        self.0 = Some((dialog, Purpose::Imports(options)));
    }

    pub(super) fn choose_file_for(
        &mut self,
        directory: Option<PathBuf>,
        asset: Key,
        Asset { name, kind, .. }: &Asset,
        converters: Converters,
    ) {
        let dialog = dialog(&format!("Choose the file for {name}"), "Use", directory);
        let wanted = match kind {
            AssetKind::Model => Some(FileKind::Model),
            AssetKind::Texture => Some(FileKind::Texture),
            AssetKind::Sound => Some(FileKind::Sound),
            AssetKind::Font => Some(FileKind::Font),
            AssetKind::Script => Some(FileKind::Script),
            _ => None,
        };
        let mut dialog = if wanted.is_some() { importable(dialog, converters, wanted) } else { any_file(dialog) };
        dialog.pick_file();
        let link = move |path: PathBuf| {
            let directory = path.parent().map(Path::to_owned);
            Chosen::Import(ImportRequest::Link(vec![(asset, path)]), directory)
        };
        self.0 = Some((dialog, Purpose::One(Box::new(link))));
    }

    pub(super) fn choose_image_folder(&mut self, directory: Option<PathBuf>, textures: Vec<Key>) {
        let mut dialog = dialog("Choose a folder with the missing images", "Search", directory);
        dialog.pick_directory();
        let relink =
            move |path: PathBuf| Chosen::Import(ImportRequest::Relink(textures.clone(), path.clone()), Some(path));
        self.0 = Some((dialog, Purpose::One(Box::new(relink))));
    }

    pub(super) fn choose_script_folder(&mut self, directory: Option<PathBuf>) {
        let mut dialog = dialog("Choose a folder for the scripts", "Use", directory);
        dialog.pick_directory();
        self.0 = Some((dialog, Purpose::One(Box::new(Chosen::ScriptFolder))));
    }

    pub(super) fn choose_build_place(&mut self, directory: Option<PathBuf>, place: BuildPlace) {
        let is_folder = matches!(place, BuildPlace::Folder);
        let title = if is_folder { "Choose a folder for the game" } else { "Choose the player of another system" };
        let mut dialog = dialog(title, "Use", directory);
        if is_folder {
            dialog.pick_directory()
        } else {
            dialog = any_file(dialog);
            dialog.pick_file()
        }
        self.0 = Some((dialog, Purpose::One(Box::new(move |path| Chosen::BuildPlace(place, path)))));
    }

    /// A name that ends in none of the `extensions` gets the first.
    pub(super) fn choose_export(
        &mut self,
        directory: Option<PathBuf>,
        export: Export,
        name: &str,
        extensions: Vec<String>,
    ) {
        let Some(usual) = extensions.first().cloned() else { return };
        // The dialog adds the extension to each.
        let label = |extension: &str| match extension {
            "glb" => "glTF".to_owned(),
            other => other.to_uppercase(),
        };
        let name = format!("{}.{usual}", name.replace(['/', '\\'], "_"));
        let dialog =
            dialog("Export", "Export", directory).default_file_name(&name).default_save_extension(&label(&usual));
        let mut dialog = extensions.iter().fold(dialog, |dialog, it| dialog.add_save_extension(&label(it), it));
        dialog.save_file();
        let with_extension = move |path: PathBuf| {
            let is_known =
                extensions.iter().any(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
            Chosen::Export(if is_known { path } else { path.with_added_extension(&usual) }, export.clone())
        };
        self.0 = Some((dialog, Purpose::One(Box::new(with_extension))));
    }

    pub(super) fn show(&mut self, ctx: &egui::Context) -> Option<Chosen> {
        let (dialog, purpose) = self.0.as_mut()?;
        let is_cancelled = file_dialog::show(dialog, ctx);
        let state = file_dialog::outcome(dialog);
        let chosen = match (&state, purpose) {
            (DialogState::Open, _) if !is_cancelled => return None,
            (DialogState::Picked(path), Purpose::One(chosen)) => Some(chosen(path.clone())),
            (DialogState::PickedMultiple(paths), Purpose::Imports(options)) => {
                let directory = paths.first().and_then(|path| path.parent()).map(Path::to_owned);
                Some(Chosen::Import(ImportRequest::Files(paths.clone(), options.clone()), directory))
            }
            _ => None,
        };
        self.0 = None;
        chosen
    }

    fn choose_unused(&mut self, dialog: FileDialog, name: &str, chosen: impl Fn(PathBuf) -> Chosen + 'static) {
        const PROJECT: &str = "Loam project";
        let dialog = dialog.add_save_extension(PROJECT, "mud").default_save_extension(PROJECT);
        let mut dialog = dialog.default_file_name(name).allow_file_overwrite(false);
        dialog.save_file();
        self.0 = Some((dialog, Purpose::One(Box::new(move |path| chosen(as_project_file(path))))));
    }
}

pub(super) fn as_project_file(path: PathBuf) -> PathBuf {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("mud") => path,
        _ => path.with_added_extension("mud"),
    }
}

fn importable(dialog: FileDialog, converters: Converters, only: Option<FileKind>) -> FileDialog {
    let is_importable = move |path: &Path| {
        FileKind::of(path).is_ok_and(|kind| only.is_none_or(|only| only == kind)) || converters.for_file(path).is_some()
    };
    listing(dialog, "Importable files", is_importable)
}

fn any_file(dialog: FileDialog) -> FileDialog {
    listing(dialog, "All files", |_| true)
}
