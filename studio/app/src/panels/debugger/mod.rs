//! Where a script has stopped: its call stack, its variables and the watches, with the breakpoints of all scripts.

mod breakpoints;
mod variables;

pub(super) use breakpoints::{mark_menu, mark_popup};
use egui::{Align, Label, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use loam_runtime::debug::Reason;
use loam_scene::{Key, Library};
use loam_ui_assets::{ListRow, Severity, Tokens, banner, checkbox, icons, strong};

use super::toolbar;
use crate::actions::{debug, play};
use crate::session::{Context, DebugRequest, Line, Stop};

/// Where the second and third columns begin, as parts of the width.
const DIVISIONS: [f32; 2] = [0.25, 0.63];
const DIVISIONS_WITHOUT_WATCHES: [f32; 2] = [0.25, 0.78];

#[derive(Default)]
pub(crate) struct DebuggerPanel;

impl DebuggerPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let stop = cx.session.debugging.stop.as_ref();
        toolbar(ui, Layout::left_to_right, |ui| show_toolbar(ui, cx, stop));
        if let Some(Reason::Error(message) | Reason::BrokenCondition(message)) = stop.map(|stop| &stop.halt.reason) {
            let first_line = message.lines().next().unwrap_or_default();
            let shown = &first_line[..first_line.floor_char_boundary(300)];
            egui::Frame::new().inner_margin(4).show(ui, |ui| banner(ui, Severity::Error, shown, &[]));
        }
        let (area, line) = (ui.available_rect_before_wrap(), (1.0, Tokens::of(ui.ctx()).border));
        let divisions = if cx.session.debugging.watches().is_empty() { DIVISIONS_WITHOUT_WATCHES } else { DIVISIONS };
        let [second, third] = divisions.map(|part| (area.left() + area.width() * part).round());
        ui.painter().hline(area.x_range(), area.top(), line);
        let mut column = |name: &str, left: f32, right: f32| {
            ui.painter().vline(right, area.y_range(), line);
            let rect = Rect::from_x_y_ranges(left..=right, area.y_range()).shrink2(vec2(2.0, 1.0));
            let mut column = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
            column.shrink_clip_rect(rect);
            column.spacing_mut().item_spacing.y = 0.0;
            column
        };
        ScrollArea::vertical().auto_shrink(false).show(&mut column("places", area.left(), second), |ui| {
            stop.into_iter().for_each(|stop| show_stack(ui, cx, stop));
            breakpoints::show(ui, cx);
        });
        variables::show_variables(&mut column("variables", second, third), cx, stop);
        variables::show_watches(&mut column("watches", third, area.right()), cx, stop);
    }
}

fn show_toolbar(ui: &mut Ui, cx: &Context<'_>, stop: Option<&Stop>) {
    let tokens = Tokens::of(ui.ctx());
    play::CONTINUE.tool_button(ui, cx);
    debug::STEPS.iter().for_each(|action| action.tool_button(ui, cx));
    ui.add_space(Tokens::SPACE);
    let state = match (stop.map(|stop| &stop.halt.reason), &cx.session.play) {
        (Some(Reason::Breakpoint), _) => "Stopped at a breakpoint",
        (Some(Reason::Step | Reason::Break), _) => "Stopped",
        (Some(Reason::Error(_)), _) => "Stopped at an error",
        (Some(Reason::BrokenCondition(_)), _) => "Stopped at a condition that fails",
        (None, Some(play)) if play.is_at_stop => "Waiting for a game in another tab",
        (None, Some(play)) if play.is_paused => "Paused between steps",
        (None, Some(_)) => "Running",
        (None, None) => "Not playing",
    };
    let who = cx.session.play.as_ref().filter(|play| play.has_server()).map(|play| play.shown.who);
    let state = who.map_or_else(|| state.to_owned(), |who| format!("{who}: {state}"));
    ui.label(RichText::new(state).color(if stop.is_some() { tokens.warning } else { tokens.text_dim }));
    if let Some((entity, name)) = stop.and_then(|stop| stop.frame()?.entity.as_ref()) {
        ui.label(RichText::new("for").color(tokens.text_dim));
        let link = ui.link(&name[..name.floor_char_boundary(60)]).on_hover_text("Select it");
        link.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Link, true, format!("Select {name}")));
        if link.clicked() {
            select(cx, *entity);
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (action, is_on) = (&debug::BREAK_ON_ERROR, cx.session.debugging.breaks_on_error());
        ui.add_space(Tokens::SPACE_SMALL);
        ui.add(Label::new(RichText::new(action.name).color(tokens.text_dim)).truncate());
        if checkbox(ui, Some(is_on), action.name).is_some() {
            action.trigger(cx);
        }
    });
}

fn show_stack(ui: &mut Ui, cx: &Context<'_>, stop: &Stop) {
    let tokens = Tokens::of(ui.ctx());
    heading(ui, "Call stack");
    for (index, frame) in stop.halt.frames.iter().enumerate() {
        let is_old = cx.assets().script(frame.script).is_some_and(|script| script.text != frame.text);
        let place = format!("{}{}:{}", if is_old { "old " } else { "" }, script_name(cx, frame.script), frame.line);
        let (icon, color) = if index == 0 { (icons::ARROW_RIGHT, tokens.warning) } else { ("", tokens.text_dim) };
        let row = ListRow::new(("frame", index), &frame.function).icon(icon, color).trailing_text(&place);
        if row.selected(index == stop.chosen).show(ui).response.clicked() {
            cx.request(DebugRequest::ChooseFrame(index));
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), Tokens::ROW_HEIGHT),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.add_space(6.0);
            ui.label(strong(text).size(Tokens::TEXT_SMALL).color(Tokens::of(ui.ctx()).text_dim));
        },
    );
}

/// Says what an empty column is for.
fn hint(ui: &mut Ui, text: &str) {
    let label = Label::new(RichText::new(text).color(Tokens::of(ui.ctx()).text_faint)).wrap();
    egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 2)).show(ui, |ui| ui.add(label));
}

fn script_name(cx: &Context<'_>, script: Key) -> String {
    cx.assets().info(script).map_or_else(|| "Deleted script".to_owned(), |info| info.name.to_string())
}

fn select(cx: &Context<'_>, entity: Key) {
    cx.follow(&Line { entity: Some(entity), ..Line::new(Severity::Info, "") });
}
