//! Both versions of a script side by side, to choose from.

use std::time::Duration;

use egui::{Align, Align2, FontId, Layout, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use loam_edit::{Conflict, Keep};
use loam_ui_assets::{Tokens, strong};
use similar::{DiffTag, TextDiff};

use crate::question;
use crate::session::{Context, ViewRequest};

pub(super) struct Comparison {
    pub(super) conflict: Conflict,
    /// A row for each pair of whole lines.
    lines: Vec<Row>,
    /// The same, wrapped at `columns`.
    rows: Vec<Row>,
    columns: usize,
    /// The row to scroll to.
    goal: Option<usize>,
    last_goal: Option<usize>,
}

struct Row {
    is_changed: bool,
    /// Each side's text, with its number if a line starts there.
    sides: [Option<(Option<usize>, String)>; 2],
}

const ROW_HEIGHT: f32 = 17.0;
const GUTTER: f32 = 44.0;
const FEWEST_COLUMNS: usize = 12;

impl Comparison {
    pub(super) fn new(conflict: Conflict) -> Self {
        let texts = [&conflict.in_project, &conflict.in_file].map(|text| text.as_deref().unwrap_or_default());
        let lines = texts.map(|text| Vec::from_iter(text.lines()));
        let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(texts[0], texts[1]);
        let mut rows = Vec::new();
        for (tag, old, new) in diff.ops().iter().map(|operation| operation.as_tag_tuple()) {
            let line = |side: usize, index: Option<usize>| {
                Some((Some(index? + 1), lines[side].get(index?)?.replace('\t', "    ")))
            };
            rows.extend((0..old.len().max(new.len())).map(|offset| Row {
                is_changed: tag != DiffTag::Equal,
                sides: [line(0, old.clone().nth(offset)), line(1, new.clone().nth(offset))],
            }));
        }
        Self { conflict, lines: rows, rows: Vec::new(), columns: 0, goal: None, last_goal: None }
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
            let tints = tints(ui);
            ui.columns(2, |columns| {
                for ((ui, (keep, title, button)), tint) in columns.iter_mut().zip(choices).zip(tints) {
                    ui.horizontal(|ui| {
                        ui.label(strong(title).color(tint));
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

    fn wrap_at(&mut self, columns: usize) {
        if std::mem::replace(&mut self.columns, columns) != columns {
            self.rows = self.lines.iter().flat_map(|line| line.wrapped(columns)).collect();
            self.last_goal = None;
            self.go_to_next_change();
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, height: f32) {
        let (tokens, font) = (Tokens::of(ui.ctx()), FontId::monospace(12.0));
        let letter = ui.ctx().fonts_mut(|fonts| fonts.glyph_width(&font, 'm'));
        let room = ui.available_width() / 2.0 - GUTTER - Tokens::SPACE_LARGE;
        self.wrap_at(((room / letter) as usize).max(FEWEST_COLUMNS));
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
                for ((half, line), tint) in halves.into_iter().zip(&row.sides).zip(tints(ui)) {
                    let (painter, is_marked) = (ui.painter_at(half), row.is_changed && line.is_some());
                    painter.rect_filled(
                        half,
                        0.0,
                        tokens.field.lerp_to_gamma(tint, if is_marked { 0.16 } else { 0.0 }),
                    );
                    let color = if row.is_changed { tokens.text } else { tokens.text_dim };
                    let Some((number, text)) = line else { continue };
                    let start = pos2(half.left() + GUTTER, half.center().y);
                    painter.text(start, Align2::LEFT_CENTER, text, font.clone(), color);
                    if let Some(number) = number {
                        let end = start - vec2(Tokens::SPACE, 0.0);
                        painter.text(end, Align2::RIGHT_CENTER, number, font.clone(), tokens.text_dim);
                    }
                }
                let texts = row.sides.each_ref().map(|side| side.as_ref().map_or("", |(_, text)| text.as_str()));
                response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, texts.join(" | ")));
            }
        });
    }
}

impl Row {
    fn wrapped(&self, columns: usize) -> Vec<Self> {
        let sides =
            self.sides.each_ref().map(|side| side.as_ref().map(|(number, text)| (*number, pieces(text, columns))));
        let count = sides.iter().flatten().map(|(_, pieces)| pieces.len()).max().unwrap_or(0);
        let piece = |side: usize, index: usize| {
            let (number, pieces) = sides[side].as_ref()?;
            Some((number.filter(|_| index == 0), pieces.get(index)?.to_string()))
        };
        (0..count)
            .map(|index| Self { is_changed: self.is_changed, sides: [piece(0, index), piece(1, index)] })
            .collect()
    }
}

/// Breaks after a space where there is one. A letter outside ASCII may be two columns wide.
fn pieces(mut text: &str, columns: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let mut width = 0;
        let overflow = text.char_indices().find(|(_, letter)| {
            width += if letter.is_ascii() { 1 } else { 2 };
            width > columns
        });
        let Some((end, _)) = overflow else { break };
        let (piece, rest) = text.split_at(text[..end].rfind(' ').filter(|at| *at > end / 2).map_or(end, |at| at + 1));
        pieces.push(piece);
        text = rest;
    }
    pieces.push(text);
    pieces
}

/// Those of a conflict's sides in the Team panel.
fn tints(ui: &Ui) -> [egui::Color32; 2] {
    let tokens = Tokens::of(ui.ctx());
    [tokens.mine, tokens.theirs]
}
