//! Rows of the kinds that a project declares. Their code runs once for each value, when the sheet is made.

use std::time::{Duration, Instant};

use egui::Ui;
use loam_runtime::{KindError, Kinds};
use loam_scene::codec::Codec;
use loam_scene::{CustomKind, Field, Value};
use loam_ui_assets::TextField;
use rustc_hash::FxHashMap;

use super::binding::Binding;
use super::sheet::{Row, Section};
use crate::session::Context;

#[derive(Default)]
pub(super) struct KindReadings {
    /// With the revision of the assets that it was made for.
    kinds: Option<(u64, Kinds)>,
    known: FxHashMap<(CustomKind, Vec<u8>), KindReading>,
}

#[derive(Clone)]
struct KindReading {
    text: Option<String>,
    problem: Option<String>,
}

const MOST_KNOWN: usize = 4096;
/// After this long, the rest of a sheet shows its values plainly.
const PATIENCE: Duration = Duration::from_millis(500);

impl KindReadings {
    /// Gives the rows their texts and problems.
    pub(super) fn annotate(&mut self, cx: &Context<'_>, sections: &mut [Section]) {
        let revision = cx.session.asset_revision;
        if self.known.len() > MOST_KNOWN || self.kinds.as_ref().is_none_or(|(made_for, _)| *made_for != revision) {
            self.kinds = Some((revision, Kinds::new(cx.session.project.library())));
            self.known.clear();
        }
        let deadline = Instant::now() + PATIENCE;
        sections.iter_mut().flat_map(|section| &mut section.rows).for_each(|row| self.annotate_row(row, deadline));
    }

    fn annotate_row(&mut self, row: &mut Row, deadline: Instant) {
        if let Some(reading) = self.read(&row.field, &row.value, deadline) {
            row.problem = row.problem.take().or(reading.problem);
            row.text = reading.text;
            row.members.retain(|_| row.text.is_none());
        } else if row.field.has_custom_kind() {
            row.members.iter_mut().for_each(|member| self.annotate_row(member, deadline));
            let within =
                || row.members.iter().find_map(|member| Some(format!("has a part that {}", member.problem.as_ref()?)));
            row.problem = row.problem.take().or_else(within);
        }
    }

    fn read(&mut self, field: &Field, value: &Value, deadline: Instant) -> Option<KindReading> {
        let (kind, (_, kinds)) = field.custom.as_ref().zip(self.kinds.as_ref())?;
        let key = (kind.clone(), value.to_bytes());
        if !self.known.contains_key(&key) && Instant::now() > deadline {
            return None;
        }
        let read = || {
            let text = kind.is_text.then(|| kinds.format(kind, value)).transpose();
            let problem = kinds.validate(field, value, &[]).err().or(text.clone().err());
            KindReading { text: text.ok().flatten(), problem: problem.as_ref().map(KindError::to_string) }
        };
        Some(self.known.entry(key).or_insert_with(read).clone())
    }
}

/// The editor of a value that its kind has formatted.
pub(super) fn show_text(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, text: &str) {
    let field = TextField::new(label, row.shared_value().map(|_| text)).show(ui);
    if binding.wants_keyboard(ui) {
        field.response.request_focus();
    }
    match field.committed.map(|text| Kinds::new(binding.cx.session.project.library()).parse(&row.field, text.trim())) {
        Some(Ok(value)) => binding.set(value),
        Some(Err(why)) => binding.cx.warn(format_args!("{label} {why}")),
        None => {}
    }
}
