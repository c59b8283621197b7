//! What scripts and the editor have said, above a prompt.

mod completing;
mod prompt;
mod rows;

use egui::{Frame, Layout, Margin, Panel, Rect, Ui};
use loam_ui_assets::{Severity, VirtualList, empty_state, icon_button, icon_toggle, icons, search_field};
use rustc_hash::FxHashSet;

use super::toolbar;
use crate::looks::Query;
use crate::session::{Context, Edit, Entry, Voice};

#[derive(Default)]
pub(crate) struct ConsolePanel {
    search: String,
    problems_only: bool,
    keeps_order: bool,
    /// The entries that the user has opened, or closed if they start open.
    toggled: FxHashSet<u64>,
    prompt: prompt::PromptField,
    /// Where it has been drawn in this frame.
    pub(crate) area: Option<Rect>,
}

impl ConsolePanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.area = Some(ui.max_rect());
        self.show_toolbar(ui, cx);
        let frame = Frame::new().inner_margin(Margin::symmetric(6, 5));
        let bottom = Panel::bottom("prompt").frame(frame).resizable(false).show_separator_line(false);
        let has_entered = bottom.show_inside(ui, |ui| self.prompt.show(ui, cx)).inner;
        if has_entered {
            (self.search, self.problems_only) = Default::default();
        }

        let (log, query) = (&cx.session.log, Query::new(&self.search));
        let is_shown = |entry: &&Entry| {
            (!self.problems_only || entry.line.severity != Severity::Info)
                && (self.search.is_empty() || query.matches(&entry.line.text))
        };
        let journal = if self.keeps_order { &log.in_order } else { &log.collapsed };
        let (mut rows, width) = (Vec::new(), ui.available_width());
        for entry in journal.entries().filter(is_shown) {
            let is_open = (entry.line.voice == Voice::Answer) != self.toggled.contains(&entry.id);
            rows::add(ui, entry, is_open, width, &mut rows);
        }
        if rows.is_empty() {
            let hint = "What scripts print, and their errors, appear here.";
            return empty_state(ui, icons::TERMINAL_WINDOW, "Nothing to show", hint);
        }
        let list = VirtualList::new("console", rows.len()).scroll_to_row(has_entered.then(|| rows.len() - 1));
        list.stick_to_bottom(true).show(ui, |ui, shown| {
            for row in &rows[shown] {
                if row.show(ui, cx) && !self.toggled.remove(&row.entry.id) {
                    self.toggled.insert(row.entry.id);
                }
            }
        });
    }

    fn show_toolbar(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        toolbar(ui, Layout::right_to_left, |ui| {
            if icon_button(ui, icons::BROOM, "Clear the console", None).clicked() {
                cx.request(Edit::ClearLog);
            }
            self.problems_only ^=
                icon_toggle(ui, icons::WARNING, "Only warnings and errors", None, self.problems_only).clicked();
            if icon_toggle(ui, icons::STACK, "Collapse repeats", None, !self.keeps_order).clicked() {
                self.keeps_order ^= true;
                self.toggled.clear();
            }
            search_field(ui, &mut self.search, "Search the console");
        });
    }
}
