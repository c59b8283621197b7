//! The sign in a corner of the viewport that says what the ghosts are.

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Rect, Response, Sense, TextFormat, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use loam_team::Side;
use loam_ui_assets::{Tokens, icons};

use super::Subject;
use super::figures::{Figures, MOST_FIGURES, Role};
use crate::looks::counted;
use crate::session::{Context, TeamRequest};

const PADDING: Vec2 = vec2(7.0, 3.0);
const MARGIN: f32 = 6.0;
const CLOSE_WIDTH: f32 = 20.0;
const HIDE: &str = "Hide the ghosts";

pub(super) fn show(ui: &Ui, cx: &Context<'_>, area: &Response, subject: &Subject, figures: &Figures) {
    let (mut job, mut words) = (LayoutJob::default(), Vec::new());
    for (text, role) in entries(subject, figures) {
        let format = |color| TextFormat::simple(FontId::proportional(Tokens::TEXT_SMALL), color);
        let gap = if words.is_empty() { 0.0 } else { Tokens::SPACE };
        match role {
            Some(role) => job.append(&format!("{}\u{a0}{text}", icons::GHOST), gap, format(role.color())),
            None => job.append(&text, gap, format(Color32::WHITE)),
        }
        words.push(text);
    }
    job.wrap.max_width = area.rect.width() - 2.0 * (MARGIN + PADDING.x) - CLOSE_WIDTH;
    let painter = ui.painter_at(area.rect);
    let galley = painter.layout_job(job);
    let size = galley.size() + 2.0 * PADDING + vec2(CLOSE_WIDTH, 0.0);
    let plate = Align2::RIGHT_BOTTOM.anchor_size(area.rect.max - Vec2::splat(MARGIN), size);
    painter.rect_filled(plate, Tokens::RADIUS, Color32::from_black_alpha(190));
    painter.galley(plate.min + PADDING, galley, Color32::WHITE);
    let sign = ui.interact(plate, area.id.with("legend"), Sense::hover());
    sign.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, words.join(" ")));

    let corner = Rect::from_min_max(plate.right_top() - vec2(CLOSE_WIDTH + 2.0, 0.0), plate.max);
    // It senses drags too, so that a press on it is not the pane's.
    let close = ui.interact(corner, sign.id.with("close"), Sense::CLICK | Sense::DRAG);
    close.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, HIDE));
    let color = if close.hovered() { Color32::WHITE } else { Color32::LIGHT_GRAY };
    painter.text(corner.center(), Align2::CENTER_CENTER, icons::X, FontId::proportional(Tokens::TEXT_SMALL), color);
    if close.on_hover_text(HIDE).clicked() {
        cx.request(TeamRequest::ShowGhosts(false));
    }
}

fn entries(subject: &Subject, figures: &Figures) -> Vec<(String, Option<Role>)> {
    let title = match subject {
        Subject::Uncommitted => "Since the last commit:".to_owned(),
        Subject::Commit(id) => format!("In commit {id:.7}:"),
        Subject::Conflict(_) => {
            let name = figures.list.first().map_or("", |figure| &figure.name);
            let sides = [("Mine", Side::Mine), ("Theirs", Side::Theirs)];
            let sides = sides.map(|(name, side)| (name.to_owned(), Some(Role::Side(side))));
            return [(format!("Conflict over {name:.40}:"), None)].into_iter().chain(sides).collect();
        }
    };
    let counts = figures.counts.into_iter().zip([("moved", Role::Moved), ("deleted", Role::Deleted)]);
    let counts = counts.filter(|(count, _)| *count > 0);
    let counts = counts.map(|(count, (verb, role))| (counted(count, verb, verb), Some(role)));
    let shortfall = match figures.counts.iter().sum::<usize>() {
        total if total > MOST_FIGURES => Some(format!("({MOST_FIGURES} shown)")),
        _ => figures.lacks_parts.then(|| "(shown in part)".to_owned()),
    };
    [(title, None)].into_iter().chain(counts).chain(shortfall.map(|text| (text, None))).collect()
}
