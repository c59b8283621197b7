//! The card of one side of a conflict: what choosing it gives, and the button that does.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Button, FontId, Frame, Label, Layout, RichText, TextureHandle, Ui, WidgetInfo, WidgetType, vec2};
use loam_edit::team::Operation;
use loam_team::{Conflict, Side};
use loam_ui_assets::{Tokens, icons, strong};

use super::pictures::Picture;
use crate::looks::counted;
use crate::session::Context;

pub(super) struct SideCard<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) conflict: &'a Conflict,
    pub(super) side: Side,
    pub(super) picture: Option<&'a Picture>,
    /// The height that shows without scrolling.
    pub(super) room: f32,
}

/// These bound what a frame lays out.
const MOST_ROWS: usize = 200;
const LONGEST_TEXT: usize = 1000;

impl SideCard<'_> {
    pub(super) fn show(&self, ui: &mut Ui) {
        let tokens = Tokens::of(ui.ctx());
        let (name, color, own) = match self.side {
            Side::Mine => ("Mine", tokens.mine, &self.conflict.mine),
            Side::Theirs => ("Theirs", tokens.theirs, &self.conflict.theirs),
        };
        let is_chosen = self.conflict.choice == Some(self.side);
        let frame = Frame::NONE
            .fill(tokens.field.lerp_to_gamma(color, if is_chosen { 0.16 } else { 0.05 }))
            .stroke((1.0, if is_chosen { color } else { color.gamma_multiply(0.35) }))
            .corner_radius(Tokens::RADIUS_LARGE)
            .inner_margin(vec2(Tokens::SPACE, 6.0));
        let contents = |ui: &mut Ui| {
            let line = vec2(ui.available_width(), Tokens::ROW_HEIGHT);
            ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Center), |ui| {
                if is_chosen {
                    let sign = ui.label(strong(format!("{}  Chosen", icons::CHECK)).color(color));
                    sign.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{name} is chosen")));
                } else {
                    self.show_button(ui);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(strong(name).color(color)));
            });
            match &own.lines {
                Some((first, text)) if !text.is_empty() => show_lines(ui, *first, text, self.shared_indent()),
                _ if matches!(self.picture, Some(Picture::Awaited | Picture::Ready(..))) => {}
                _ => _ = ui.add(Label::new(cut(&own.summary)).wrap()),
            }
            show_details(ui, &own.details);
            match self.picture {
                Some(Picture::Awaited) => _ = ui.spinner(),
                Some(Picture::Ready(texture, size)) => self.show_image(ui, texture, &format!("{name}, {size}"), size),
                Some(Picture::Failed(cause)) => _ = ui.add(Label::new(RichText::new(cause).color(tokens.error)).wrap()),
                None => {}
            }
        };
        frame.show(ui, |ui| ui.with_layout(Layout::top_down(Align::Min), contents));
    }

    /// How many bytes of indentation every disputed line has, on both sides.
    fn shared_indent(&self) -> usize {
        let texts = [&self.conflict.mine, &self.conflict.theirs].into_iter().filter_map(|side| side.lines.as_ref());
        let lines = texts.flat_map(|(_, text)| text.lines().take(MOST_ROWS)).filter(|line| !line.trim().is_empty());
        lines.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0)
    }

    fn show_button(&self, ui: &mut Ui) {
        let (team, conflict) = (&self.cx.session.team, self.conflict);
        let label = if self.side == Side::Mine { "Keep mine" } else { "Take theirs" };
        let button = ui.add_enabled(team.is_free(), Button::new(label));
        let button = button.on_disabled_hover_text("Wait for the work under way to end").on_hover_ui(|ui| {
            ui.label(match team.conflicts().iter().any(|other| other.choice.is_none() && other.id != conflict.id) {
                true => "Nothing changes until every conflict has a choice, and until then you can choose again",
                false => "This last choice brings the merge in, as one step that you can undo",
            });
        });
        // By the second click of a double one, the next conflict may have taken this one's place.
        if button.clicked() && !button.double_clicked() && !button.triple_clicked() {
            self.cx.request(Operation::Resolve { side: self.side, conflicts: vec![conflict.id.clone()] });
        }
    }

    fn show_image(&self, ui: &mut Ui, texture: &TextureHandle, label: &str, caption: &str) {
        let free_height = self.room - ui.min_rect().height() - 2.0 * Tokens::SPACE_LARGE;
        let most = vec2(ui.available_width() * 0.7, free_height.clamp(44.0, 256.0));
        let size = texture.size_vec2() * (most / texture.size_vec2()).min_elem();
        ui.horizontal_top(|ui| {
            ui.add(egui::Image::new((texture.id(), size)).alt_text(label).corner_radius(Tokens::RADIUS));
            ui.add(Label::new(RichText::new(caption).color(Tokens::of(ui.ctx()).text_dim)).wrap());
        });
    }
}

fn show_lines(ui: &mut Ui, first: usize, text: &str, indent: usize) {
    let code = |text: String| RichText::new(text).monospace().size(Tokens::TEXT_SMALL);
    let (faint, count) = (Tokens::of(ui.ctx()).text_faint, text.lines().count());
    let digits = (first + count).to_string().len();
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 0.0);
        for (number, line) in (first..).zip(text.lines().take(MOST_ROWS)) {
            ui.horizontal_top(|ui| {
                ui.label(code(format!("{number:>digits$}")).color(faint));
                ui.add(Label::new(code(cut(line.get(indent..).unwrap_or_default()).replace('\t', "    "))).wrap());
            });
        }
    });
    show_rest(ui, count, ["more line", "more lines"]);
}

fn show_details(ui: &mut Ui, details: &[(String, String)]) {
    let (tokens, font) = (Tokens::of(ui.ctx()), FontId::proportional(Tokens::TEXT_BODY));
    for (label, value) in details.iter().take(MOST_ROWS) {
        let mut line = LayoutJob::default();
        line.append(&format!("{}  ", cut(label)), 0.0, TextFormat::simple(font.clone(), tokens.text_dim));
        line.append(&cut(value), 0.0, TextFormat::simple(font.clone(), tokens.text));
        ui.add(Label::new(line).wrap());
    }
    show_rest(ui, details.len(), ["more", "more"]);
}

fn show_rest(ui: &mut Ui, count: usize, [one, many]: [&str; 2]) {
    if count > MOST_ROWS {
        ui.weak(format!("and {}", counted(count - MOST_ROWS, one, many)));
    }
}

fn cut(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_TEXT)];
    format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" })
}
