//! "Open scripts in…": the user's editor, and the folder for the scripts.

use egui::{Align, Layout, RichText, TextEdit, Ui};
use loam_ui_assets::{Tokens, primary_button, strong, text_box};

use crate::question;
use crate::session::{Context, OutsideRequest, ShellRequest};

const EDITORS: [(&str, &str); 4] =
    [("File manager", ""), ("VS Code", "code {folder}"), ("Zed", "zed {folder}"), ("Sublime Text", "subl {folder}")];

pub(super) fn show(ui: &Ui, cx: &Context<'_>) {
    let Some(mut folder) = cx.session.outside.proposed.clone() else { return };
    let modal = question::dialog(ui.ctx(), "script folder").show(ui.ctx(), |ui| {
        ui.set_width(520.0);
        ui.label(strong("Open scripts in another editor").size(Tokens::TEXT_HEADING));
        ui.add_space(Tokens::SPACE_SMALL);
        let note = "Each script becomes a file, beside stubs of the API for the Lua Language Server. Changes flow \
                    both ways, and each Lua file in the folder becomes a script.";
        ui.label(RichText::new(note).color(Tokens::of(ui.ctx()).text_dim));
        show_editor_command(ui, cx);
        ui.add_space(Tokens::SPACE);
        ui.label(strong("Folder"));
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if ui.button("Choose…").clicked() {
                cx.request(OutsideRequest::Propose(None));
                cx.request(ShellRequest::ChooseScriptFolder);
            }
            let field = text_box(ui, TextEdit::singleline(&mut folder)).response;
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Folder"));
            if field.changed() {
                cx.request(OutsideRequest::Propose(Some(folder.clone())));
            }
        });
        ui.add_space(Tokens::SPACE_LARGE);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if ui.add_enabled_ui(!folder.trim().is_empty(), |ui| primary_button(ui, "Mirror and open")).inner.clicked()
            {
                let in_home = folder.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
                cx.request(OutsideRequest::Open(in_home.unwrap_or_else(|| folder.trim().into())));
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    if modal.should_close() {
        cx.request(OutsideRequest::Propose(None));
    }
}

pub(in crate::editor) fn show_editor_command(ui: &mut Ui, cx: &Context<'_>) {
    let mut command = cx.session.outside.editor.clone();
    ui.add_space(Tokens::SPACE);
    ui.label(strong("Script editor"));
    ui.horizontal(|ui| {
        for (name, usual) in EDITORS {
            if question::option_button(ui, name, command == usual).clicked() {
                usual.clone_into(&mut command);
            }
        }
    });
    let field = TextEdit::singleline(&mut command).code_editor().lock_focus(false);
    let field = text_box(ui, field.hint_text("Or a command, such as: kitty nvim {folder}")).response;
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Editor command"));
    if command != cx.session.outside.editor {
        cx.request(OutsideRequest::SetEditor(command));
    }
}
