//! The values of a card that its class no longer has a place for.

use egui::{Align, Label, Layout, RichText, Ui};
use loam_edit::{Stray, sound_class, strays};
use loam_runtime::StrandedBy;
use loam_scene::{Class, ClassId, Library, Record};
use loam_ui_assets::{Tokens, property_row};

use super::binding::Binding;
use super::sheet::Section;
use crate::session::{ViewRequest, describe_value};

/// One for each field, and whether Reset can let it go.
pub(super) type Stranded = Vec<(Stray, bool)>;

/// Problems has those of a larger selection.
const MOST_OWNERS: usize = 1000;

/// `owners` gives what each stores, and what is in force for it.
pub(super) fn find<'a>(
    library: &dyn Library,
    class: &Class,
    owners: impl Iterator<Item = (&'a Record, &'a Record)>,
) -> Stranded {
    let mut found = Stranded::new();
    if matches!(class.id, ClassId::Script(script) if sound_class(library, script).is_none()) {
        return found;
    }
    for (stored, in_force) in owners.take(MOST_OWNERS) {
        let own = strays(&class.fields, stored, in_force).into_iter().map(|stray| (stray.path.len() == 1, stray));
        // What is inherited under a former name is rightly hidden by an override under the new one.
        let inherited =
            strays(&class.fields, in_force, in_force).into_iter().filter(|it| it.cause != StrandedBy::Hidden);
        for (is_own, stray) in own.chain(inherited.map(|stray| (false, stray))) {
            if found.iter().all(|(known, _)| known.path != stray.path) {
                let has_no_row = matches!(stray.cause, StrandedBy::NoField | StrandedBy::Hidden);
                found.push((stray, is_own && has_no_row));
            }
        }
    }
    found
}

pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, section: &Section) {
    let (cx, tokens) = (binding.cx, Tokens::of(ui.ctx()));
    if !section.stranded.is_empty() {
        ui.add_space(Tokens::SPACE_SMALL);
        ui.label(RichText::new("  Stranded values").color(tokens.text_faint));
    }
    for (stray, can_reset) in &section.stranded {
        let name = stray.path.join(".");
        let problem = match stray.cause {
            StrandedBy::NoField => "The class has no such field now. The value is kept in case it returns.",
            StrandedBy::Hidden => "This override has the field's former name, and the type's value now hides it.",
            StrandedBy::OtherKind => "The field is of another kind now. This value is kept, and the default is used.",
            StrandedBy::NoMember => "The enum has no such member now. The value is kept.",
        };
        let text = cx.open.as_ref().map(|open| describe_value(&stray.value, &open.world, cx.assets()));
        let text = RichText::new(text.unwrap_or_else(|| stray.value.to_string())).color(tokens.text_dim);
        let add_value = |ui: &mut Ui| {
            if let ClassId::Script(script) = section.class_id {
                let button =
                    ui.button("Migrate…").on_hover_text("Move, convert or discard it, in all worlds and types");
                button.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Migrate {name}"))
                });
                if button.clicked() {
                    cx.request(ViewRequest::Migrate(script, stray.path.clone()));
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        };
        let row = property_row(&name).id_salt("stranded").is_set(*can_reset).problem(Some(problem));
        if row.show(ui, |ui| ui.with_layout(Layout::right_to_left(Align::Center), add_value)).reset_clicked {
            binding.member(&stray.path[0]).reset();
        }
    }
}
