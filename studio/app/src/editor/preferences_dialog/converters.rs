//! The programs that turn files into ones that Loam reads.

use egui::{Align, Frame, Layout, RichText, ScrollArea, Ui};
use loam_edit::{Converter, Converters};
use loam_ui_assets::{NumberEvent, NumberField, Severity, TextField, Tokens, icon_button, icons, text_box};

use crate::session::{Context, ImportRequest};

/// The name, the two extensions and the command.
const EXAMPLES: [[&str; 4]; 3] = [
    [
        "Blender",
        "blend",
        "glb",
        "blender --background --disable-autoexec {input} --python-exit-code 1 --python-expr \
         'import bpy, sys; bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_apply=True, export_extras=True, \
         export_cameras=True, export_lights=True)' -- {output}",
    ],
    ["ImageMagick", "psd", "png", "magick psd:{input}[0] {output}"],
    ["another program", "", "glb", ""],
];

const EXPLANATION: &str = "A converter turns files that Loam does not read into ones that it does, at the import and at \
    each save. In a command, {input} and {output} stand for the two files; no shell is involved. Converters are kept in \
    your preferences, and never in a project.";

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let mut converters = cx.session.imports.converters.0.clone();
    ui.label(RichText::new(EXPLANATION).color(Tokens::of(ui.ctx()).text_dim));
    ui.add_space(Tokens::SPACE);
    ui.horizontal(|ui| {
        for [name, from, to, command] in EXAMPLES.map(|example| example.map(str::to_owned)) {
            if ui.button(format!("Add {name}")).clicked() {
                converters.push(Converter { from, to, command: as_installed(command), ..Converter::default() });
            }
        }
    });
    ui.add_space(Tokens::SPACE);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let mut numbers = 1..;
        converters.retain_mut(|converter| ui.push_id(numbers.next(), |ui| show_converter(ui, converter)).inner);
    });
    if converters != cx.session.imports.converters.0 {
        cx.request(ImportRequest::SetConverters(Converters(converters)));
    }
}

/// Before version 7, ImageMagick's program was `convert`. On Windows that is a disk tool.
fn as_installed(command: String) -> String {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let has = |program: &str| std::env::split_paths(&path).any(|directory| directory.join(program).is_file());
    match command.strip_prefix("magick ") {
        Some(rest) if cfg!(unix) && !has("magick") && has("convert") => format!("convert {rest}"),
        _ => command,
    }
}

/// Tells whether it is kept.
fn show_converter(ui: &mut Ui, converter: &mut Converter) -> bool {
    let tokens = Tokens::of(ui.ctx());
    let edit = |ui: &mut Ui, label: &str, text: &mut String| {
        if let Some(typed) = TextField::new(label, Some(text)).width(80.0).show(ui).committed {
            *text = typed;
        }
    };
    let frame = Frame::group(ui.style()).corner_radius(Tokens::RADIUS_LARGE).inner_margin(Tokens::SPACE);
    let shown = frame.show(ui, |ui| {
        let top = ui.horizontal(|ui| {
            ui.label("Turn");
            edit(ui, "From extension", &mut converter.from);
            ui.label("files into");
            edit(ui, "To extension", &mut converter.to);
            ui.label("within");
            let limit =
                NumberField::new("Time limit", Some(converter.seconds.into())).integer(true).range(1.0..=86_400.0);
            if let Some(NumberEvent::Commit(change)) = limit.suffix(" s").width(70.0).show(ui).event {
                converter.seconds = change.apply(converter.seconds.into()) as u32;
            }
            let remove = |ui: &mut Ui| icon_button(ui, icons::TRASH, "Remove the converter", None).clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), remove).inner
        });
        let command =
            egui::TextEdit::multiline(&mut converter.command).font(egui::TextStyle::Monospace).desired_rows(1);
        let command = text_box(ui, command.return_key(None).hint_text("program {input} {output}")).response;
        ui.ctx().accesskit_node_builder(command.id, |node| node.set_label("Command"));
        if let Some(problem) = converter.problem() {
            let text = format!("{}  Not usable yet: {problem}", Severity::Warning.icon());
            ui.label(RichText::new(text).color(tokens.warning));
        }
        !top.inner
    });
    shown.inner
}
