//! The list of breakpoints, and the menu that one has there and in a script's margin.

use egui::{Popup, PopupCloseBehavior, Response, RichText, Ui};
use loam_scene::Library;
use loam_ui_assets::{ListRow, RowToggle, TextField, Tokens, icons};

use super::{heading, hint, script_name};
use crate::actions::menu_button;
use crate::session::{Context, DebugRequest, Mark, ViewRequest};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let tokens = Tokens::of(ui.ctx());
    heading(ui, "Breakpoints");
    let scripts = cx.session.debugging.all_marks().filter(|(script, _)| cx.assets().info(*script).is_some());
    let mut scripts = Vec::from_iter(scripts.map(|(script, marks)| (script_name(cx, script), script, marks)));
    scripts.sort_by(|a, b| a.0.cmp(&b.0));
    if scripts.is_empty() {
        hint(ui, "Click left of a line's number in a script to set one.");
    }
    for (name, script, marks) in scripts {
        for (&line, mark) in &marks.lines {
            let place = format!("{name}:{line}");
            let row = ListRow::new((script, line), &place)
                .icon(if mark.is_off { icons::CIRCLE } else { icons::RECORD }, tokens.error)
                .trailing_text(&mark.condition)
                .dimmed(mark.is_off)
                .toggle(RowToggle { icon: icons::X, label: "Remove", active: false })
                .show(ui);
            let chosen = mark_popup(&row.response).show(|ui| mark_menu(ui, Some(mark))).and_then(|menu| menu.inner);
            if let Some(mark) = chosen.or(row.toggle_clicked.map(|_| None)) {
                cx.request(DebugRequest::SetMarks(script, marks.with(line, mark)));
            } else if row.response.clicked() {
                cx.request(ViewRequest::OpenScript(script, Some(line)));
            }
        }
    }
}

/// A right-click menu that stays open while its field is clicked.
pub(in crate::panels) fn mark_popup(response: &Response) -> Popup<'_> {
    Popup::context_menu(response).gap(Tokens::SPACE_LARGE).close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

/// Gives what the user has chosen to have on the line, which may be no breakpoint.
pub(in crate::panels) fn mark_menu(ui: &mut Ui, mark: Option<&Mark>) -> Option<Option<Mark>> {
    ui.set_width(300.0);
    let current = mark.cloned().unwrap_or_default();
    ui.label(RichText::new("Stop here only if").color(Tokens::of(ui.ctx()).text_dim));
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    let field = TextField::new("Condition", Some(&current.condition)).hint("self.health < 10, then Enter").show(ui);
    if is_entered {
        ui.close();
    } else if !ui.is_sizing_pass() && has_just_opened(ui) {
        field.response.request_focus();
    }
    ui.separator();
    let mut chosen = field.committed.map(|text| Some(Mark { condition: text.trim().to_owned(), is_off: false }));
    let switch = if current.is_off { "Enable breakpoint" } else { "Disable breakpoint" };
    if mark.is_none() {
        chosen = chosen.or(menu_button(ui, icons::RECORD, "Add breakpoint", "").then_some(Some(current)));
    } else if menu_button(ui, icons::CIRCLE, switch, "") {
        chosen = Some(Some(Mark { is_off: !current.is_off, ..current }));
    } else if menu_button(ui, icons::TRASH, "Remove breakpoint", "") {
        chosen = Some(None);
    }
    chosen
}

fn has_just_opened(ui: &Ui) -> bool {
    let (id, pass) = (ui.id().with("last shown"), ui.ctx().cumulative_pass_nr());
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, 0), pass)) + 1 < pass
}
