//! The small boxes that float beside a place in the text.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Align2, Area, Color32, FontId, Frame, Id, Label, Order, Rect, Stroke, TextFormat, Ui, pos2};

use crate::{Tokens, paint};

const WIDEST: f32 = 560.0;
/// A box goes above its place if there is this much room, since the code below is what is being written.
const ROOM_ABOVE: f32 = 130.0;

/// A line of code and what it does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tip {
    pub signature: String,
    /// The bytes of the signature to stress: the parameter that is being typed.
    pub active: Option<Range<usize>>,
    /// Sentences, with code between backticks.
    pub doc: String,
}

impl Tip {
    pub fn show(&self, ui: &mut Ui) {
        let (tokens, signature) = (Tokens::of(ui.ctx()), paint::clipped(&self.signature));
        let active = self.active.clone().filter(|active| signature.get(active.clone()).is_some()).unwrap_or(0..0);
        let plain = TextFormat::simple(FontId::monospace(Tokens::TEXT_BODY), tokens.text);
        let stressed = TextFormat { color: tokens.accent, underline: Stroke::new(1.0, tokens.accent), ..plain.clone() };
        let mut job = LayoutJob::default();
        job.append(&signature[..active.start], 0.0, plain.clone());
        job.append(&signature[active.clone()], 0.0, stressed);
        job.append(&signature[active.end..], 0.0, plain);
        ui.add(Label::new(job).wrap().selectable(false));
        if !self.doc.is_empty() {
            ui.add(Label::new(prose(&self.doc, tokens.text_dim, tokens)).wrap().selectable(false));
        }
    }
}

/// Shows a box above `place`, or below it near the window's top. The pointer passes through it.
pub fn float_by(ui: &Ui, id: Id, place: Rect, add_contents: impl FnOnce(&mut Ui)) {
    let (pivot, y) = if place.top() - ui.ctx().content_rect().top() >= ROOM_ABOVE {
        (Align2::LEFT_BOTTOM, place.top() - 2.0)
    } else {
        (Align2::LEFT_TOP, place.bottom() + 2.0)
    };
    let area = Area::new(id).order(Order::Foreground).pivot(pivot).fixed_pos(pos2(place.left() - Tokens::SPACE, y));
    area.interactable(false).fade_in(false).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(WIDEST);
            add_contents(ui);
        });
    });
}

/// Sentences, with what is between backticks set as code.
pub(super) fn prose(text: &str, color: Color32, tokens: &Tokens) -> LayoutJob {
    let formats = [
        TextFormat::simple(FontId::proportional(Tokens::TEXT_BODY), color),
        TextFormat::simple(FontId::monospace(Tokens::TEXT_BODY - 0.5), tokens.syntax.global),
    ];
    let mut job = LayoutJob::default();
    for (part, format) in paint::clipped(text).split('`').zip(formats.iter().cycle()) {
        job.append(part, 0.0, TextFormat { valign: egui::Align::Center, ..format.clone() });
    }
    job
}
