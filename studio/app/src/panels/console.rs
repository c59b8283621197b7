use egui::{Layout, Ui};
use loam_ui_assets::{
    ListRow, Severity, Tokens, VirtualList, empty_state, icon_button, icon_toggle, icons, search_field,
};

use super::toolbar;
use crate::looks::Query;
use crate::session::{Context, Edit, Line, ViewRequest};

#[derive(Default)]
pub(crate) struct ConsolePanel {
    search: String,
    problems_only: bool,
}

impl ConsolePanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        toolbar(ui, Layout::right_to_left, |ui| {
            if icon_button(ui, icons::BROOM, "Clear the console", None).clicked() {
                cx.request(Edit::ClearLog);
            }
            self.problems_only ^=
                icon_toggle(ui, icons::WARNING, "Only warnings and errors", None, self.problems_only).clicked();
            search_field(ui, &mut self.search, "Search the console");
        });
        let query = Query::new(&self.search);
        let is_shown =
            |line: &Line| (!self.problems_only || line.severity != Severity::Info) && query.matches(&line.text);
        let lines = Vec::from_iter(cx.session.log.lines.iter().filter(|(line, _)| is_shown(line)));
        if lines.is_empty() {
            let hint = "What scripts print, and their errors, appear here.";
            return empty_state(ui, icons::TERMINAL_WINDOW, "Nothing to show", hint);
        }
        VirtualList::new("console", lines.len()).stick_to_bottom(true).show(ui, |ui, rows| {
            rows.for_each(|index| show_line(ui, cx, index, &lines[index].0, lines[index].1));
        });
    }
}

fn show_line(ui: &mut Ui, cx: &Context<'_>, index: usize, line: &Line, count: usize) {
    let tokens = Tokens::of(ui.ctx());
    let entity = line.entity.and_then(|key| cx.open.as_ref()?.world.entity(key));
    let repeats = if count > 1 { format!("  ×{count}") } else { String::new() };
    let trailing = format!("{}{repeats}", entity.map_or("", |entity| entity.name()));
    let color = if line.severity == Severity::Info { tokens.text_faint } else { line.severity.color(tokens) };
    let row = ListRow::new(index, &line.text).icon(line.severity.icon(), color).trailing_text(&trailing);
    let response = row.show(ui).response;
    if response.clicked() {
        cx.follow(line);
    }
    response.context_menu(|ui| {
        if crate::actions::menu_button(ui, icons::COPY, "Copy text", "") {
            cx.request(ViewRequest::CopyText(line.text.clone()));
        }
    });
}
