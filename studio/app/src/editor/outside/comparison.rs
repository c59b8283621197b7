//! Both versions of a script side by side, to choose from.

use std::time::Duration;

use egui::{Align, Align2, FontId, Layout, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use loam_edit::{Conflict, Keep};
use loam_ui_assets::{Tokens, strong};
use similar::{DiffTag, TextDiff};

use crate::question;
use crate::session::{Context, ViewRequest};

pub(super) struct Comparison {
    pub(super) conflict: Conflict,
    rows: Vec<Row>,
    /// The row to scroll to.
    goal: Option<usize>,
    last_goal: Option<usize>,
}

struct Row {
    is_changed: bool,
    /// Each side's line, with its number.
    sides: [Option<String>; 2],
}

const ROW_HEIGHT: f32 = 17.0;
const LONGEST_LINE: usize = 2000;

impl Comparison {
    pub(super) fn new(conflict: Conflict) -> Self {
        let texts = [&conflict.in_project, &conflict.in_file].map(|text| text.as_deref().unwrap_or_default());
        let lines = texts.map(|text| Vec::from_iter(text.lines()));
        let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(texts[0], texts[1]);
        let mut rows = Vec::new();
        for (tag, old, new) in diff.ops().iter().map(|operation| operation.as_tag_tuple()) {
            let line = |side: usize, index: Option<usize>| {
                let text = lines[side].get(index?)?;
                let text = text[..text.floor_char_boundary(LONGEST_LINE)].replace('\t', "    ");
                Some(format!("{:>4}  {text}", index? + 1))
            };
            rows.extend((0..old.len().max(new.len())).map(|offset| Row {
                is_changed: tag != DiffTag::Equal,
                sides: [line(0, old.clone().nth(offset)), line(1, new.clone().nth(offset))],
            }));
        }
        let mut comparison = Self { conflict, rows, goal: None, last_goal: None };
        comparison.go_to_next_change();
        comparison
    }

    /// Tells whether it stays open.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>, others: usize) -> bool {
        let size = (ui.ctx().content_rect().size() - vec2(80.0, 240.0)).clamp(vec2(400.0, 100.0), vec2(1200.0, 520.0));
        let modal = question::dialog(ui.ctx(), "comparison").show(ui.ctx(), |ui| {
            ui.set_width(size.x);
            let more = if others > 0 { format!(" ({others} more to go)") } else { String::new() };
            ui.label(strong(format!("Which {} stays?{more}", self.conflict.file)).size(Tokens::TEXT_HEADING));
            ui.label(RichText::new(self.explanation()).color(Tokens::of(ui.ctx()).text_dim));
            ui.add_space(Tokens::SPACE);
            let Conflict { in_project, in_file, .. } = &self.conflict;
            let choices = [
                (Keep::Project, "In Loam", if in_project.is_some() { "Keep Loam's" } else { "Delete the file" }),
                (Keep::File, "In the folder", if in_file.is_some() { "Keep the file's" } else { "Delete the script" }),
            ];
            ui.columns(2, |columns| {
                for (ui, (keep, title, button)) in columns.iter_mut().zip(choices) {
                    ui.horizontal(|ui| {
                        ui.label(strong(title));
                        if ui.button(button).clicked() {
                            cx.request(ViewRequest::ResolveConflict(Box::new(self.conflict.clone()), keep));
                        }
                    });
                }
            });
            ui.add_space(Tokens::SPACE_SMALL);
            ui.scope(|ui| self.show_rows(ui, size.y));
            ui.add_space(Tokens::SPACE);
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if ui.button("Decide later").clicked() {
                    ui.close();
                }
                if ui.button("Next difference").clicked() {
                    self.go_to_next_change();
                }
            });
        });
        !modal.should_close()
    }

    fn explanation(&self) -> String {
        let what = match &self.conflict {
            Conflict { in_project: None, .. } => "It was deleted in Loam, and changed in the folder.".to_owned(),
            Conflict { in_file: None, users, .. } if !users.is_empty() => {
                format!("Its file was deleted, but it is used by {}.", users[..users.len().min(5)].join(", "))
            }
            Conflict { in_file: None, .. } => "It was changed in Loam, and its file was deleted.".to_owned(),
            _ => "It was changed on both sides.".to_owned(),
        };
        format!("{what} A copy of the version that goes is put in .loam/replaced.")
    }

    fn go_to_next_change(&mut self) {
        let is_start =
            |index: &usize| self.rows[*index].is_changed && (*index == 0 || !self.rows[index - 1].is_changed);
        let mut starts = (0..self.rows.len()).filter(is_start);
        self.goal = starts.clone().find(|index| Some(*index) > self.last_goal).or_else(|| starts.next());
        self.last_goal = self.goal;
    }

    fn show_rows(&mut self, ui: &mut Ui, height: f32) {
        let tokens = Tokens::of(ui.ctx());
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
        if let Some(goal) = self.goal.take() {
            area = area.vertical_scroll_offset(goal.saturating_sub(3) as f32 * ROW_HEIGHT);
        }
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, shown| {
            for row in &self.rows[shown] {
                let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
                let (left, right) = whole.split_left_right_at_fraction(0.5);
                let halves: [Rect; 2] = [left.with_max_x(left.right() - 4.0), right.with_min_x(right.left() + 4.0)];
                for ((half, line), tint) in halves.into_iter().zip(&row.sides).zip([tokens.accent, tokens.success]) {
                    let (painter, is_marked) = (ui.painter_at(half), row.is_changed && line.is_some());
                    painter.rect_filled(
                        half,
                        0.0,
                        tokens.field.lerp_to_gamma(tint, if is_marked { 0.25 } else { 0.0 }),
                    );
                    let color = if row.is_changed { tokens.text } else { tokens.text_dim };
                    let text = line.as_deref().unwrap_or_default();
                    painter.text(half.left_center(), Align2::LEFT_CENTER, text, FontId::monospace(12.0), color);
                }
                if row.is_changed {
                    // A long line does not fit in its half.
                    response.on_hover_ui(|ui| row.sides.iter().flatten().for_each(|line| drop(ui.monospace(line))));
                }
            }
        });
    }
}
