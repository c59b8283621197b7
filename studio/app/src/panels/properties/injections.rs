//! What a card says of its component's needs: what each `Inject` finds, and how to mend one that finds nothing.

use egui::{Label, RichText, Ui};
use loam_edit::commands::FieldOwner;
use loam_scene::problems::{Problem, ProblemKind};
use loam_scene::{Injection, Key, Library, builtin, find_injected};
use loam_ui_assets::{Severity, Tokens, banner, icon_button, icons, property_row};

use super::sheet::Section;
use crate::looks::{class_icon, field_label};
use crate::session::Context;

/// The problems of the first of a card's components, but for those of values, which their own rows flag.
pub(super) fn show_problems(ui: &mut Ui, cx: &Context<'_>, section: &Section) {
    let problems = &cx.session.problems;
    let of = |&(entity, component): &(Key, Key)| {
        problems.in_world.of_entity(entity).filter(move |problem| problem.component == component)
    };
    let components = components_of(section);
    let has_script_banner =
        matches!(section.class_id, loam_scene::ClassId::Script(key) if cx.assets().script(key).is_some());
    let is_shown = |problem: &&Problem| match problem.kind {
        ProblemKind::Unmet(_) | ProblemKind::Cycle => true,
        ProblemKind::NotLoaded => !has_script_banner,
        ProblemKind::Value(_) => false,
    };
    for problem in components.first().into_iter().flat_map(of).filter(is_shown) {
        let action = problem.mend.as_ref().map(|mend| mend.label.as_str());
        if banner(ui, Severity::Warning, &problem.message, action.as_slice()).is_some() {
            let alike = components.iter().flat_map(of).filter(|other| other.kind == problem.kind);
            problems.mend(alike).into_iter().for_each(|command| cx.request(command));
        }
    }
}

pub(super) fn show_injection(ui: &mut Ui, cx: &Context<'_>, section: &Section, injection: &Injection) {
    let tokens = Tokens::of(ui.ctx());
    let found = components_of(section).first().and_then(|asker| describe_found(cx, *asker, injection));
    let label = field_label(&injection.name);
    let problem = format!("{label} finds no {}", injection.class);
    let row = property_row(&label)
        .tooltip("Injected: the script is handed this component")
        .problem((found.is_none() && !injection.optional).then_some(&problem));
    row.show(ui, |ui| {
        let (text, color) = match &found {
            Some(found) => (format!("{}  {}", found.icon, found.text), tokens.text_dim),
            None if injection.optional => (format!("No {} (optional)", injection.class), tokens.text_faint),
            None => (format!("Needs {}", injection.class), tokens.warning),
        };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if let Some(Found { elsewhere: Some(holder), text, .. }) = &found
                && icon_button(ui, icons::ARROW_RIGHT, &format!("Go to {text}"), None).clicked()
            {
                cx.select([*holder]);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(text).color(color)).truncate());
            });
        });
    });
}

struct Found {
    icon: &'static str,
    text: String,
    /// The entity that holds it, if that is another.
    elsewhere: Option<Key>,
}

fn describe_found(cx: &Context<'_>, (entity, component): (Key, Key), injection: &Injection) -> Option<Found> {
    let world = &cx.open.as_ref()?.world;
    let asker = world.entity(entity)?.component(component)?;
    let (holder_key, found) = find_injected(world, cx.assets(), entity, asker, injection)?;
    let holder = world.entity(holder_key)?;
    let found = holder.component(found);
    let class = found.map_or(&builtin::TRANSFORM.id, |found| &found.class);
    let label = found.and_then(|found| found.label.as_ref()).map(|label| format!(" “{label}”")).unwrap_or_default();
    let elsewhere = (holder_key != entity).then_some(holder_key);
    let place = elsewhere.map(|_| format!(" of {}", holder.name())).unwrap_or_default();
    Some(Found { icon: class_icon(class), text: format!("{}{label}{place}", cx.assets().class_name(class)), elsewhere })
}

fn components_of(section: &Section) -> &[(Key, Key)] {
    if let FieldOwner::Components(_, components) = &section.owner { components } else { &[] }
}
