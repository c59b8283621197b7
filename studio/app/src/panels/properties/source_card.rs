//! The file that an asset came from, and the images that it lacks.

use egui::{Label, Ui};
use loam_edit::{Asset, ImportOptions};
use loam_scene::{AssetKind, Key};
use loam_ui_assets::{Card, Severity, Tokens, banner, icons, property_row};

use crate::actions::sources;
use crate::looks::counted;
use crate::session::{Context, ImportRequest, ShellRequest, ViewRequest};

/// Says so when an asset differs from its file.
#[derive(Default)]
pub(super) struct Staleness {
    /// The asset, the session's revision of assets, and the last import, which may have changed nothing.
    asked: Option<(Key, u64, Option<usize>)>,
    differs: bool,
}

impl Staleness {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key) {
        let last_import = cx.session.imports.reports.last().map(|report| report.number);
        if self.asked.replace((key, cx.session.asset_revision, last_import)) != self.asked {
            self.differs = cx.session.project.differs_from_source(key);
        }
        let message = "It differs from its file, as after a reimport is undone.";
        if self.differs && banner(ui, Severity::Warning, message, &["Reimport now"]).is_some() {
            sources::REIMPORT.trigger(cx);
        }
    }
}

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>, key: Key, asset: &Asset) {
    let file = cx.assets().source_file(key);
    let is_importable = matches!(
        asset.kind,
        AssetKind::Model | AssetKind::Texture | AssetKind::Sound | AssetKind::Font | AssetKind::Source
    );
    if file.is_none() && (!is_importable || cx.assets().owning_model(key).is_some()) {
        return;
    }
    Card::new("source file", icons::FILE, "Source file").show(ui, |ui| {
        let is_there = file.as_ref().is_some_and(|file| file.exists());
        if let Some(file) = &file {
            let parts =
                [("File", file.file_name()), ("Directory", file.parent().map(|directory| directory.as_os_str()))];
            for (label, text) in parts {
                property_row(label)
                    .show(ui, |ui| ui.add(Label::new(text.unwrap_or_default().to_string_lossy()).truncate()));
            }
        }
        let converter = file.as_ref().and_then(|file| cx.session.imports.converters.for_file(file));
        let is_foreign = file.as_ref().is_some_and(|file| loam_formats::FileKind::of(file).is_err());
        if !is_there && asset.kind == AssetKind::Source {
            banner(ui, Severity::Info, "The file is gone. Open writes the project's copy out again.", &[]);
        } else if !is_there && file.is_some() {
            banner(
                ui,
                Severity::Warning,
                "The file is gone. The asset stays as it is, and its settings still work.",
                &[],
            );
        } else if is_foreign && converter.is_none() {
            let message = "With a converter for such files, each save is imported.";
            if banner(ui, Severity::Info, message, &["Set one up…"]).is_some() {
                cx.request(ViewRequest::ShowPreferences);
            }
        }
        ui.horizontal_wrapped(|ui| {
            ui.add_space(Tokens::SPACE);
            let mut button = |label: &str, tip: &str| ui.button(label).on_hover_text(tip).clicked();
            if let Some(file) = file.filter(|_| is_there) {
                if button("Reimport", "Read the file again now") {
                    cx.request(ImportRequest::Link(vec![(key, file.clone())]));
                }
                let is_source = asset.kind == AssetKind::Source;
                if is_source && converter.is_some() && button("Convert", "Import what the converter makes of it") {
                    cx.request(ImportRequest::Files(vec![file], ImportOptions::default()));
                }
            }
            let has_program =
                asset.kind == AssetKind::Source || (asset.kind != AssetKind::Script && asset.source.is_some());
            if has_program && button("Open", "Open the file in its own program") {
                cx.request(ImportRequest::Open(key));
            }
            if button("Choose a file…", "Import another file into this asset. References and overrides hold") {
                cx.request(ShellRequest::ChooseFileFor(key));
            }
        });
    });
}

pub(super) fn show_missing_images(ui: &mut Ui, cx: &Context<'_>, key: Key, asset: &Asset) {
    let is_its_own = |texture: &&Key| match asset.kind {
        AssetKind::Material => asset.values.iter().any(|(_, value)| value.as_asset() == Some(**texture)),
        _ => **texture == key || cx.assets().owning_model(**texture) == Some(key),
    };
    let all = &cx.session.problems.missing_textures;
    let own = Vec::from_iter(all.iter().filter(is_its_own).copied());
    let (message, buttons): (_, &[&str]) = match own[..] {
        [] => return,
        [only] => {
            let reference = cx.assets().get(only).and_then(|texture| Some(texture.missing_image()?.to_owned()));
            (format!("The image '{}' is missing.", reference.unwrap_or_default()), &["Search a folder…", "Choose it…"])
        }
        _ => (format!("{} missing.", counted(own.len(), "image is", "images are")), &["Search a folder…"]),
    };
    match banner(ui, Severity::Warning, &message, buttons) {
        Some(0) => sources::relink(cx, &own),
        Some(_) => cx.request(ShellRequest::ChooseFileFor(own[0])),
        None => {}
    }
}
