//! The time of each class and each system, over some frames.

use std::time::Duration;

use egui::{Align2, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use loam_runtime::{FrameProfile, System};
use loam_scene::{Key, Library};
use loam_ui_assets::{ListRow, Tokens, VirtualList, icons};
use rustc_hash::FxHashMap;

use super::{look_of, milliseconds};
use crate::session::{Context, ViewRequest};

#[derive(Default)]
pub(super) struct Table {
    order: Column,
    is_reversed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Column {
    Name,
    Calls,
    #[default]
    Mean,
    Worst,
}

struct Row {
    subject: Subject,
    name: String,
    calls: u64,
    total: Duration,
    worst: Duration,
}

#[derive(Clone, Copy)]
enum Subject {
    System(System),
    Class(Key),
}

const COLUMN_WIDTH: f32 = 74.0;
/// That of the list's rows.
const RIGHT_MARGIN: f32 = 4.0;

impl Table {
    /// The systems that show in the graph come first, as its legend. `is_one` tells a chosen frame from a recording of just one.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, frames: &[&FrameProfile], is_one: bool) {
        let tokens = Tokens::of(ui.ctx());
        let [systems, classes] = [system_rows(frames, tokens), class_rows(cx, frames)].map(|rows| self.sorted(rows));
        // A system that did little would only push the classes out of sight.
        let whole: Duration = systems.iter().map(|row| row.total).sum();
        let systems = systems.into_iter().filter(|row| row.worst >= Duration::from_micros(5));
        let (large, small): (Vec<_>, Vec<_>) = systems.partition(|row| row.total * 10 >= whole);
        let rows = Vec::from_iter(large.into_iter().chain(classes).chain(small));
        self.show_header(ui, is_one);
        let (count, width) = (frames.len() as u32, ui.available_width());
        VirtualList::new("profile", rows.len()).show(ui, |ui, shown| {
            let last_width = COLUMN_WIDTH - (width - ui.available_width());
            for row in &rows[shown] {
                let (id, icon, color, calls) = match row.subject {
                    Subject::System(system) => {
                        ((system as u64, true), icons::CHART_BAR, look_of(system, tokens).1, None)
                    }
                    Subject::Class(key) => ((key.bits(), false), icons::CODE, tokens.text_dim, Some(row.calls)),
                };
                let calls = calls.map(|calls| per_frame(calls, count)).unwrap_or_default();
                let [mean, worst] = [row.total / count, row.worst].map(milliseconds);
                let worst = if is_one { "" } else { &worst };
                let columns = [(&*calls, COLUMN_WIDTH), (&*mean, COLUMN_WIDTH), (worst, last_width)];
                let response = ListRow::new(id, &row.name).icon(icon, color).columns(&columns).show(ui).response;
                if let Subject::Class(script) = row.subject
                    && response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
                    && cx.assets().get(script).is_some()
                {
                    cx.request(ViewRequest::OpenScript(script, None));
                }
            }
        });
    }

    fn sorted(&self, mut rows: Vec<Row>) -> Vec<Row> {
        rows.sort_by_cached_key(|row| row.name.to_lowercase());
        match self.order {
            Column::Name => {}
            Column::Calls => rows.sort_by_key(|row| std::cmp::Reverse(row.calls)),
            Column::Mean => rows.sort_by_key(|row| std::cmp::Reverse(row.total)),
            Column::Worst => rows.sort_by_key(|row| std::cmp::Reverse(row.worst)),
        }
        if self.is_reversed {
            rows.reverse();
        }
        rows
    }

    fn show_header(&mut self, ui: &mut Ui, is_one: bool) {
        let tokens = Tokens::of(ui.ctx());
        let (_, bar) = ui.allocate_space(vec2(ui.available_width(), Tokens::ROW_HEIGHT - Tokens::SPACE_SMALL));
        let [mean, worst] = if is_one { ["Time, ms", ""] } else { ["Mean, ms", "Worst, ms"] };
        let edge = |columns: f32| bar.right() - RIGHT_MARGIN - columns * COLUMN_WIDTH;
        for (column, title, left, right) in [
            (Column::Name, "System or class", bar.left() + Tokens::SPACE, edge(3.0)),
            (Column::Calls, "Calls", edge(3.0), edge(2.0)),
            (Column::Mean, mean, edge(2.0), edge(1.0)),
            (Column::Worst, worst, edge(1.0), edge(0.0)),
        ] {
            let rect = Rect::from_x_y_ranges(left..=right.max(left), bar.y_range());
            let response = ui.interact(rect, ui.id().with(("sort", column as u8)), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}")));
            if response.clicked() {
                (self.is_reversed, self.order) = (self.order == column && !self.is_reversed, column);
            }
            let is_order = self.order == column && !title.is_empty();
            let caret = if self.is_reversed == (column == Column::Name) { icons::CARET_DOWN } else { icons::CARET_UP };
            let text = if is_order { format!("{title} {caret}") } else { title.to_owned() };
            let color = if is_order || response.hovered() { tokens.text } else { tokens.text_dim };
            let font = FontId::proportional(Tokens::TEXT_SMALL);
            ui.painter_at(rect).text(rect.left_center(), Align2::LEFT_CENTER, text, font, color);
        }
    }
}

fn per_frame(calls: u64, frames: u32) -> String {
    let mean = calls as f64 / f64::from(frames);
    if mean.fract() == 0.0 || mean >= 100.0 { format!("{mean:.0}") } else { format!("{mean:.2}") }
}

fn system_rows(frames: &[&FrameProfile], tokens: &Tokens) -> Vec<Row> {
    let row = |system: System| {
        let mut row = Row::new(Subject::System(system), look_of(system, tokens).0.to_owned());
        frames.iter().for_each(|frame| row.add(0, frame.systems[system as usize]));
        row
    };
    System::ALL.map(row).into()
}

fn class_rows(cx: &Context<'_>, frames: &[&FrameProfile]) -> Vec<Row> {
    let name = |script| cx.assets().info(script).map_or_else(|| "(deleted)".to_owned(), |info| info.name.to_string());
    let mut rows = FxHashMap::default();
    for class in frames.iter().flat_map(|frame| &frame.classes) {
        let new_row = || Row::new(Subject::Class(class.script), name(class.script));
        rows.entry(class.script).or_insert_with(new_row).add(class.calls, class.time);
    }
    rows.into_values().collect()
}

impl Row {
    fn new(subject: Subject, name: String) -> Self {
        Self { subject, name, calls: 0, total: Duration::ZERO, worst: Duration::ZERO }
    }

    fn add(&mut self, calls: u32, time: Duration) {
        (self.calls, self.total, self.worst) = (self.calls + u64::from(calls), self.total + time, self.worst.max(time));
    }
}
