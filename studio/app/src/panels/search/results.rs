//! The list of what was found, by script.

use egui::text::LayoutJob;
use egui::{Align2, FontId, Sense, Stroke, TextFormat, Ui, WidgetInfo, WidgetType, pos2, vec2};
use loam_scene::Key;
use loam_ui_assets::{ListRow, RowToggle, Tokens, VirtualList, icons};
use rustc_hash::FxHashSet;

use super::findings::{Findings, Found, FoundScript};
use crate::looks::counted;
use crate::session::{Context, ScriptPlace, ScriptRequest};

const NUMBER_WIDTH: f32 = 62.0;

#[derive(Default)]
pub(super) struct Results {
    /// The scripts that replacing is to spare.
    pub(super) left_out: FxHashSet<Key>,
    folded: FxHashSet<Key>,
    visited: Option<ScriptPlace>,
}

impl Results {
    /// `steps` is how many results onward to go.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, findings: &Findings, replaces: bool, steps: isize) {
        let rows = Vec::from_iter(findings.scripts.iter().flat_map(|script| {
            let listed = if self.folded.contains(&script.key) { &[][..] } else { &script.listed };
            std::iter::once((script, None)).chain(listed.iter().map(move |found| (script, Some(found))))
        }));
        let reached = (steps != 0).then(|| self.step(cx, &rows, steps)).flatten();
        VirtualList::new("search", rows.len()).scroll_to_row(reached).show(ui, |ui, shown| {
            for &(script, found) in &rows[shown] {
                let Some(found) = found else {
                    self.show_script(ui, script, replaces);
                    continue;
                };
                let is_replaced = replaces && !self.left_out.contains(&script.key);
                if show_found(ui, found, is_replaced, self.visited.as_ref() == Some(&found.place)) {
                    self.visited = Some(found.place.clone());
                    cx.request(ScriptRequest::GoTo(found.place.clone()));
                }
            }
        });
    }

    fn step(&mut self, cx: &Context<'_>, rows: &[(&FoundScript, Option<&Found>)], steps: isize) -> Option<usize> {
        let all = Vec::from_iter(rows.iter().enumerate().filter_map(|(row, (_, found))| Some((row, (*found)?))));
        let now = all.iter().position(|(_, found)| Some(&found.place) == self.visited.as_ref());
        let next = now.map_or(steps.min(0), |now| now as isize + steps).checked_rem_euclid(all.len() as isize)?;
        let (row, found) = all[next as usize];
        self.visited = Some(found.place.clone());
        cx.request(ScriptRequest::Show(found.place.clone()));
        Some(row)
    }

    fn show_script(&mut self, ui: &mut Ui, script: &FoundScript, replaces: bool) {
        let is_left_out = replaces && self.left_out.contains(&script.key);
        let note = counted(script.count, "place", "places") + if script.is_draft { ", unsaved" } else { "" };
        let mut row = ListRow::new(script.key, &script.path)
            .expander(Some(!self.folded.contains(&script.key)))
            .icon(icons::FILE_CODE, Tokens::of(ui.ctx()).text_dim)
            .trailing_text(&note)
            .dimmed(is_left_out);
        if replaces {
            row = row.toggle(RowToggle { icon: icons::PROHIBIT, label: "Leave out", active: is_left_out });
        }
        let row = row.show(ui);
        let flipped = match row.toggle_clicked {
            Some(_) => &mut self.left_out,
            None if row.expander_clicked || row.response.clicked() => &mut self.folded,
            None => return,
        };
        if !flipped.remove(&script.key) {
            flipped.insert(script.key);
        }
        ui.ctx().request_repaint();
    }
}

/// Tells whether it was clicked. Its accessible name is the line's number and its text, as replacing would leave that.
fn show_found(ui: &mut Ui, found: &Found, is_replaced: bool, is_selected: bool) -> bool {
    let tokens = Tokens::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), Tokens::ROW_HEIGHT), Sense::CLICK);
    let middle = if is_replaced { &found.replacement } else { &found.text };
    let name = || format!("{}: {}{middle}{}", found.place.line, found.before, found.after);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_selected, name()));
    if is_selected || response.hovered() {
        let fill = if is_selected { tokens.selection } else { tokens.hover };
        ui.painter().rect_filled(rect.shrink2(vec2(2.0, 0.5)), Tokens::RADIUS, fill);
    }

    let font = FontId::monospace(Tokens::TEXT_BODY);
    let plain = TextFormat::simple(font.clone(), tokens.text_dim);
    let marked = |color: egui::Color32| TextFormat {
        color: tokens.text,
        background: color.gamma_multiply(0.28),
        ..plain.clone()
    };
    let mut job = LayoutJob::default();
    job.append(&found.before, 0.0, plain.clone());
    if is_replaced {
        job.append(
            &found.text,
            0.0,
            TextFormat { strikethrough: Stroke::new(1.0, tokens.error), ..marked(tokens.error) },
        );
        job.append(&found.replacement, 0.0, marked(tokens.success));
    } else {
        job.append(&found.text, 0.0, marked(tokens.warning));
    }
    job.append(&found.after, 0.0, plain);
    let (left, y) = (rect.left() + NUMBER_WIDTH, rect.center().y);
    ui.painter().text(pos2(left - Tokens::SPACE, y), Align2::RIGHT_CENTER, found.place.line, font, tokens.text_faint);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(pos2(left, y - galley.size().y / 2.0), galley, tokens.text);
    response.clicked()
}
