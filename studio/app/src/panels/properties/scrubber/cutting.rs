//! Cutting a clip out of a longer one.

use egui::{Button, Rangef, Ui};
use loam_edit::Command;
use loam_scene::Key;
use loam_scene::animation::Span;
use loam_ui_assets::{NumberEvent, NumberField, TextField, Tokens};

use super::{LEAST_FIELD_WIDTH, Scrubber};
use crate::session::Context;

impl Scrubber {
    pub(super) fn show_cut(&mut self, ui: &mut Ui, cx: &Context<'_>, source: Key, span: &Span) {
        let Some((range, name)) = &mut self.cut else { return };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
            for (label, end) in [("Range start", &mut range.min), ("Range finish", &mut range.max)] {
                let field = NumberField::new(label, Some((*end).into())).range(span.start.into()..=span.end.into());
                if let Some(NumberEvent::Scrub(edit) | NumberEvent::Commit(edit)) = field.width(52.0).show(ui).event {
                    *end = *self.time.insert(edit.apply((*end).into()) as f32);
                }
            }
            let width = (ui.available_size_before_wrap().x - 78.0).max(LEAST_FIELD_WIDTH);
            if let Some(typed) =
                TextField::new("Name of the clip", Some(name)).hint("Name").width(width).show(ui).committed
            {
                *name = typed;
            }
            if ui.add_enabled(range.span() > 0.0, Button::new("Cut clip").selected(true)).clicked() {
                let name = std::mem::take(name);
                let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Clip").to_owned();
                let Rangef { min, max } = std::mem::replace(range, Rangef::new(range.max, span.end));
                cx.request(Command::new(format!("Cut clip {name}"), move |transaction| {
                    transaction.add_cut_clip(source, &name, decimal(min), decimal(max)).map(drop)
                }));
            }
        });
    }
}

/// The shortest decimal that gives the same 32-bit number, so that 0.8 is not stored as 0.800000011920929.
fn decimal(seconds: f32) -> f64 {
    seconds.to_string().parse().unwrap_or(seconds.into())
}
