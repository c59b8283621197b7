//! The trees of variables and of watches. The game sends only the rows that are open.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Ui, WidgetInfo, WidgetType, pos2};
use loam_runtime::debug::{Variable, VariableKind};
use loam_ui_assets::{ListRow, RowToggle, TextField, Tokens, VirtualList, icons};

use super::{heading, hint, select};
use crate::actions::menu_button;
use crate::session::{Context, DebugRequest, Stop, ViewRequest};

/// A row opens with this many members.
const PAGE: usize = 100;
/// The part of a row that its value has.
const VALUE_SHARE: f32 = 0.58;
const WATCH_VALUE_SHARE: f32 = 0.4;

pub(super) fn show_variables(ui: &mut Ui, cx: &Context<'_>, stop: Option<&Stop>) {
    heading(ui, "Variables");
    match stop {
        Some(stop) => show_tree(ui, cx, &stop.inspection.variables, false),
        None => hint(ui, "When a script stops, its locals, upvalues and self show here."),
    }
}

pub(super) fn show_watches(ui: &mut Ui, cx: &Context<'_>, stop: Option<&Stop>) {
    let watches = cx.session.debugging.watches();
    heading(ui, "Watches");
    let field = TextField::new("Add a watch", Some("")).hint("Add an expression");
    let typed = egui::Frame::new().inner_margin(egui::Margin::symmetric(4, 2)).show(ui, |ui| field.show(ui)).inner;
    if let Some(text) = typed.committed {
        add_watch(cx, text.trim());
    }
    let unread = |watch: &String| Variable {
        path: vec![watch.clone()],
        name: watch.clone(),
        value: String::new(),
        kind: VariableKind::Other,
        entity: None,
        is_upvalue: false,
    };
    match stop {
        Some(stop) => show_tree(ui, cx, &stop.inspection.watches, true),
        None => show_tree(ui, cx, &Vec::from_iter(watches.iter().map(unread)), true),
    }
}

fn add_watch(cx: &Context<'_>, expression: &str) {
    let watches = cx.session.debugging.watches();
    if !expression.is_empty() && !watches.iter().any(|watch| watch == expression) {
        cx.request(DebugRequest::SetWatches([watches, &[expression.to_owned()]].concat()));
    }
}

fn show_tree(ui: &mut Ui, cx: &Context<'_>, rows: &[Variable], are_watches: bool) {
    VirtualList::new("rows", rows.len()).show(ui, |ui, visible| {
        for (index, row) in visible.clone().zip(&rows[visible]) {
            match row.kind {
                VariableKind::More => show_more(ui, cx, index, row),
                _ => show_row(ui, cx, index, row, are_watches),
            }
        }
    });
}

fn show_more(ui: &mut Ui, cx: &Context<'_>, index: usize, row: &Variable) {
    let parent = &row.path[..row.path.len() - 1];
    let more = ListRow::new(index, "Show more").depth(parent.len()).text_color(Tokens::of(ui.ctx()).accent);
    if more.show(ui).response.clicked() {
        let shown = cx.session.debugging.open.get(parent).copied().unwrap_or(PAGE);
        cx.request(DebugRequest::Open(parent.to_vec(), Some(shown * 2)));
    }
}

fn show_row(ui: &mut Ui, cx: &Context<'_>, index: usize, row: &Variable, is_in_watches: bool) {
    let is_watch = is_in_watches && row.path.len() == 1;
    let share = if is_in_watches { WATCH_VALUE_SHARE } else { VALUE_SHARE };
    let (tokens, debugging) = (Tokens::of(ui.ctx()), &cx.session.debugging);
    let is_open = (row.kind == VariableKind::Branch).then(|| debugging.open.contains_key(&row.path));
    let value_width = if row.value.is_empty() { 0.0 } else { ui.available_width() * share };
    let columns = [("", value_width)];
    let mut list_row = ListRow::new(index, &row.name).depth(row.path.len() - 1).expander(is_open).columns(&columns);
    if is_watch {
        list_row = list_row.toggle(RowToggle { icon: icons::X, label: "Remove the watch", active: false });
    } else if row.entity.is_some() {
        list_row = list_row.toggle(RowToggle { icon: icons::CROSSHAIR, label: "Select the entity of", active: false });
    }
    let shown = list_row.trailing_text(if row.is_upvalue { "upvalue" } else { "" }).show(ui);
    let (response, label) = (shown.response, || format!("{} = {}", row.name, row.value));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label()));

    let font = FontId::monospace(Tokens::TEXT_BODY - 0.5);
    let mut job = LayoutJob::simple_singleline(row.value.clone(), font, color_of(row.kind, tokens));
    job.wrap = TextWrapping::truncate_at_width((value_width - Tokens::SPACE_SMALL).max(0.0));
    let galley = ui.painter().layout_job(job);
    let corner = pos2(response.rect.right() - value_width, response.rect.center().y - galley.size().y / 2.0);
    let response = if galley.elided { response.on_hover_text(&row.value) } else { response };
    ui.painter().galley(corner, galley, tokens.text);

    if shown.toggle_clicked.is_some() && is_watch {
        let others = debugging.watches().iter().filter(|watch| **watch != row.name);
        cx.request(DebugRequest::SetWatches(others.cloned().collect()));
    } else if let Some(entity) = row.entity.filter(|_| shown.toggle_clicked.is_some()) {
        select(cx, entity);
    } else if let Some(is_open) = is_open.filter(|_| shown.expander_clicked || response.clicked()) {
        cx.request(DebugRequest::Open(row.path.clone(), (!is_open).then_some(PAGE)));
    }
    response.context_menu(|ui| {
        if menu_button(ui, icons::COPY, "Copy value", "") {
            cx.request(ViewRequest::CopyText(row.value.clone()));
        }
    });
}

fn color_of(kind: VariableKind, tokens: &Tokens) -> Color32 {
    match kind {
        VariableKind::Constant | VariableKind::Number => tokens.syntax.constant,
        VariableKind::String => tokens.syntax.string,
        VariableKind::Error => tokens.error,
        VariableKind::Branch | VariableKind::Other | VariableKind::More => tokens.text_dim,
    }
}
