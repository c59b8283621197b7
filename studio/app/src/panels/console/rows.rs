//! An entry of the log as rows of the list: one, or when it is open, its whole text and its stack.

use egui::{Align, FontId, Layout, Link, RichText, Ui, vec2};
use loam_runtime::StackLine;
use loam_scene::Library;
use loam_ui_assets::{ListRow, Severity, Tokens, icons};

use crate::panels::layout::offer_copy;
use crate::session::{Context, Entry, Line, ViewRequest, Voice};

pub(super) struct Row<'a> {
    pub(super) entry: &'a Entry,
    part: Part<'a>,
}

enum Part<'a> {
    /// With whether it can be opened.
    Closed(bool),
    /// The first row of an open entry.
    Head(String),
    Text(usize, String),
    Call(usize, &'a StackLine),
}

/// The expander, the icon, the count and the scroll bar.
const MARGINS: f32 = 110.0;
const LINK_WIDTH: f32 = 110.0;
/// Few texts are wider, so one that may be cut short can be opened.
const CHARACTER_WIDTH: f32 = 7.0;

pub(super) fn add<'a>(ui: &Ui, entry: &'a Entry, is_open: bool, width: f32, rows: &mut Vec<Row<'a>>) {
    let (line, text) = (&*entry.line, entry.text());
    let links = u8::from(has_script_link(line)) + u8::from(line.entity.is_some());
    let room = (width - MARGINS - f32::from(links) * LINK_WIDTH).max(LINK_WIDTH);
    let calls = if line.stack.len() > 1 { &line.stack[..] } else { &[] };
    let has_more = text.len() as f32 * CHARACTER_WIDTH > room || !calls.is_empty() || text.contains('\n');
    if !(has_more && is_open) {
        return rows.push(Row { entry, part: Part::Closed(has_more) });
    }
    let color = Tokens::of(ui.ctx()).text;
    let galley = ui.painter().layout(text.to_owned(), FontId::proportional(Tokens::TEXT_BODY), color, room);
    let texts = galley.rows.iter().enumerate().map(|(index, row)| match index {
        0 => Part::Head(row.text()),
        _ => Part::Text(index, row.text()),
    });
    let calls = calls.iter().enumerate().map(|(index, call)| Part::Call(index, call));
    rows.extend(texts.chain(calls).map(|part| Row { entry, part }));
}

/// An error's text begins with its place.
fn has_script_link(line: &Line) -> bool {
    line.script.is_some() && line.severity == Severity::Info
}

impl Row<'_> {
    /// Tells whether the entry is to be opened or closed.
    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>) -> bool {
        let (entry, tokens) = (self.entry, Tokens::of(ui.ctx()));
        let (text, is_open) = match &self.part {
            Part::Closed(has_more) => (one_line(entry.text()), has_more.then_some(false)),
            Part::Head(text) => (text.clone(), Some(true)),
            Part::Text(index, text) => {
                let row = ListRow::new((entry.id, "text", index), text).expander(None).icon("", tokens.text);
                self.show_menu(&row.show(ui).response, cx);
                return false;
            }
            Part::Call(index, call) => {
                show_call(ui, cx, (entry.id, *index), call);
                return false;
            }
        };
        let line = &*entry.line;
        let (icon, color) = match (line.voice, line.severity) {
            (Voice::Entry, _) => (icons::CARET_DOUBLE_RIGHT, tokens.accent),
            (Voice::Answer, _) => (icons::EQUALS, tokens.success),
            (_, Severity::Info) => (Severity::Info.icon(), tokens.text_faint),
            (_, severity) => (severity.icon(), severity.color(tokens)),
        };
        let text_color = if line.voice == Voice::Entry { tokens.text_dim } else { tokens.text };
        let count = if entry.count > 1 { format!("×{}", entry.count) } else { String::new() };
        let show = |ui: &mut Ui| {
            ui.add_space(Tokens::SPACE);
            if !count.is_empty() {
                ui.label(RichText::new(&count).small().color(tokens.text));
            }
            show_links(ui, cx, entry);
            ListRow::new(entry.id, &text).expander(is_open).icon(icon, color).text_color(text_color).show(ui)
        };
        let size = vec2(ui.available_width(), Tokens::ROW_HEIGHT);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), show).inner;
        self.show_menu(&row.response, cx);
        let leads_somewhere = line.script.is_some() || line.entity.is_some() || line.is_about_import;
        if row.response.clicked() {
            cx.follow(line);
        }
        row.expander_clicked || (row.response.clicked() && is_open.is_some() && !leads_somewhere)
    }

    fn show_menu(&self, response: &egui::Response, cx: &Context<'_>) {
        offer_copy(response, cx, || {
            let stack = &self.entry.line.stack;
            let calls = stack.iter().filter(|_| stack.len() > 1).map(|call| format!("\n    {}", call_text(call)));
            self.entry.text().to_owned() + &String::from_iter(calls)
        });
    }
}

fn show_links(ui: &mut Ui, cx: &Context<'_>, Entry { line, entities, .. }: &Entry) {
    const LONGEST_NAME: usize = 16;
    let link = |ui: &mut Ui, name: &str, suffix: &str, tip: &str| {
        let start = String::from_iter(name.chars().take(LONGEST_NAME));
        let text = format!("{start}{}{suffix}", if start.len() < name.len() { "…" } else { "" });
        ui.add(Link::new(RichText::new(text).small())).on_hover_text(tip).clicked()
    };
    let found = |key: &_| cx.open.as_ref()?.world.entity(*key);
    if let count @ 2.. = entities.len() {
        let count = format!("{count}{}", if count == Entry::MOST_ENTITIES { "+" } else { "" });
        if link(ui, &count, " entities", "Select those that are in this world") {
            cx.select(entities.iter().copied().filter(|key| found(key).is_some()));
        }
    } else if let Some((key, entity)) = entities.first().and_then(|key| Some((*key, found(key)?)))
        && link(ui, &format!("'{}'", entity.name()), "", "Select it")
    {
        cx.select([key]);
    }
    if let Some((script, number)) = line.script.filter(|_| has_script_link(line))
        && let Some(info) = cx.assets().info(script)
        && link(ui, &info.name, &format!(":{number}"), "Go to the line that printed it")
    {
        cx.request(ViewRequest::OpenScript(script, Some(number)));
    }
}

fn show_call(ui: &mut Ui, cx: &Context<'_>, id: (u64, usize), call: &StackLine) {
    let (tokens, text) = (Tokens::of(ui.ctx()), call_text(call));
    let script = call.script.filter(|script| cx.assets().get(*script).is_some());
    let row = ListRow::new(("call", id), &text).expander(None).icon(icons::ARROW_ELBOW_DOWN_RIGHT, tokens.text_faint);
    let row = row.text_color(if script.is_some() { tokens.accent } else { tokens.text_dim });
    if let (true, Some(script)) = (row.show(ui).response.clicked(), script) {
        cx.request(ViewRequest::OpenScript(script, Some(call.line)));
    }
}

fn call_text(StackLine { script_name, line, function, .. }: &StackLine) -> String {
    let function = function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
    format!("{script_name}:{line}{function}")
}

/// As much of a text as a row could show.
fn one_line(text: &str) -> String {
    const LONGEST: usize = 600;
    let start = &text[..text.floor_char_boundary(LONGEST)];
    let lines = start.lines().enumerate().map(|(index, line)| if index == 0 { line } else { line.trim() });
    Vec::from_iter(lines).join(" ") + if start.len() < text.len() { "…" } else { "" }
}
