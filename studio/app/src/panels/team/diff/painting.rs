//! The rows of a diff that are no list rows: a field before and after, and a line of a script.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Rect, Response, Sense, TextFormat, Ui, WidgetInfo, WidgetType, pos2, vec2};
use loam_team::{FieldDiff, Mark};
use loam_ui_assets::{Tokens, icons};

use super::outline::Part;
use crate::panels::team::change_mark;

/// Where the icon of a list row at the top level begins.
const FIRST_INDENT: f32 = 24.0;
const WIDEST_LABELS: f32 = 260.0;
const GUTTER: f32 = 56.0;
const FEWEST_COLUMNS: usize = 12;
const LONGEST_VALUE: usize = 600;

/// `owner` is the mark of its entity or asset.
pub(super) fn field(ui: &mut Ui, place: usize, field: &FieldDiff, owner: Mark, depth: usize, part: Part) -> Response {
    let tokens = Tokens::of(ui.ctx());
    let (rect, response) = allocate(ui, place, Color32::TRANSPARENT);
    let mut rest = rect.with_min_x(rect.left() + FIRST_INDENT + depth as f32 * Tokens::INDENT + Tokens::SPACE_SMALL);
    let (font, mut is_cut) = (FontId::proportional(Tokens::TEXT_BODY), false);
    if part != Part::Values {
        let column = (rect.width() * 0.42).min(WIDEST_LABELS) - (rest.left() - rect.left());
        let width = if part == Part::Whole { column } else { rest.width() };
        is_cut |= paint(ui, rest.with_max_x(rest.left() + width), &font, &[(&field.label, tokens.text_dim)]);
        rest.min.x += width;
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, field.line(owner)));
    }
    if part != Part::Label {
        rest.min.x += Tokens::SPACE;
        let (line, arrow) = (field.line(owner), format!("  {}  ", icons::ARROW_RIGHT));
        let (words, unset) =
            (line.strip_prefix(&format!("{}: ", field.label)).unwrap_or_default(), ("default", tokens.text_faint));
        // The words for a component that comes or goes, or for a field of something that does, have one side.
        is_cut |= if words.contains(" -> ") && owner == Mark::Changed {
            let old = field.before.as_deref().map_or(unset, |text| (text, tokens.deleted));
            let new = field.after.as_deref().map_or(unset, |text| (text, tokens.added));
            paint(ui, rest, &font, &[old, (&arrow, tokens.text_faint), new])
        } else {
            paint(ui, rest, &font, &[(words, tokens.text)])
        };
    }
    if is_cut { response.on_hover_text(clipped(&field.line(owner))) } else { response }
}

pub(super) fn line(ui: &mut Ui, place: usize, mark: Option<Mark>, number: Option<usize>, text: &str) -> Response {
    let (tokens, font) = (Tokens::of(ui.ctx()), FontId::monospace(Tokens::TEXT_BODY));
    let tint = mark.map(|mark| change_mark(mark).color(tokens));
    let (rect, response) =
        allocate(ui, place, tint.map_or(tokens.field, |tint| tokens.field.lerp_to_gamma(tint, 0.16)));
    let sign = match mark {
        Some(Mark::Deleted) => '-',
        Some(_) => '+',
        None => ' ',
    };
    let start = number.map(|number| format!("{number} {sign}")).unwrap_or_default();
    let gutter = pos2(rect.left() + GUTTER - Tokens::SPACE, rect.center().y);
    ui.painter().text(gutter, Align2::RIGHT_CENTER, &start, font.clone(), tint.unwrap_or(tokens.text_faint));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{start} {text}")));
    let color = if mark.is_some() { tokens.text } else { tokens.text_dim };
    let is_cut = paint(ui, rect.with_min_x(rect.left() + GUTTER), &font, &[(text, color)]);
    if is_cut { response.on_hover_text(egui::RichText::new(text).monospace()) } else { response }
}

/// How many characters of a script fit in a row, beside a scroll bar.
pub(super) fn columns(ui: &Ui) -> usize {
    let letter = ui.ctx().fonts_mut(|fonts| fonts.glyph_width(&FontId::monospace(Tokens::TEXT_BODY), 'm'));
    (((ui.available_width() - GUTTER - 2.0 * Tokens::SPACE_LARGE) / letter) as usize).max(FEWEST_COLUMNS)
}

fn allocate(ui: &mut Ui, place: usize, fill: Color32) -> (Rect, Response) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), Tokens::ROW_HEIGHT));
    let response = ui.interact(rect, ui.id().with(("diff row", place)), Sense::CLICK);
    ui.painter().rect_filled(rect, 0, fill);
    if response.hovered() {
        ui.painter().rect_filled(rect.shrink2(vec2(2.0, 0.5)), Tokens::RADIUS, Tokens::of(ui.ctx()).hover);
    }
    (rect, response)
}

/// Paints pieces of text as one line. Tells whether that was cut short.
fn paint(ui: &Ui, rect: Rect, font: &FontId, pieces: &[(&str, Color32)]) -> bool {
    let width = (rect.width() - Tokens::SPACE_SMALL).max(1.0);
    let mut job =
        LayoutJob { wrap: TextWrapping::truncate_at_width(width), break_on_newline: false, ..Default::default() };
    for (text, color) in pieces {
        job.append(clipped(text), 0.0, TextFormat::simple(font.clone(), *color));
    }
    let galley = ui.painter().layout_job(job);
    let is_cut = galley.elided;
    ui.painter().galley(pos2(rect.left(), rect.center().y - galley.size().y / 2.0), galley, Color32::PLACEHOLDER);
    is_cut
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_VALUE)]
}
