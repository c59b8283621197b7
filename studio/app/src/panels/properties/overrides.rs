//! What the grid says of an instance: its type, and a card that lists its overrides.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use loam_edit::commands::FieldOwner;
use loam_scene::bulk::BULK;
use loam_scene::{Key, Library, Name, Override, OverrideScope, Role};
use loam_ui_assets::{Card, Severity, Tokens, banner, icon_button, icons, property_row};

use crate::actions::{menu_button, types};
use crate::looks::counted;
use crate::session::{Context, OpenWorld, ViewRequest};

/// Those at and beneath the one selected entity.
#[derive(Default)]
pub(super) struct Overrides {
    /// The orphans come first.
    listed: Vec<(Override, String)>,
    count: usize,
    orphans: usize,
}

const MOST_LISTED: usize = 50;

impl Overrides {
    pub(super) fn of(cx: &Context<'_>) -> Self {
        let (Some(OpenWorld { world, live: None, .. }), [only]) = (&cx.open, cx.selection().entities()) else {
            return Self::default();
        };
        let mut all = world.overrides(&OverrideScope::Entity(*only));
        all.dedup_by_key(|it| scope_of(it));
        all.sort_by_key(|it| !it.is_orphaned);
        let listed = all.iter().take(MOST_LISTED).map(|it| (it.clone(), it.describe(world, cx.assets()))).collect();
        Self { listed, count: all.len(), orphans: all.iter().filter(|it| it.is_orphaned).count() }
    }

    /// It comes after the fields, so that they stay where they are when the first is overridden.
    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>) {
        if self.count == 0 {
            return;
        }
        let count = self.count.to_string();
        let card = Card::new("overrides", icons::GIT_DIFF, "Overrides").subtitle(&count);
        card.show(ui, |ui| {
            if self.orphans > 0 {
                let orphans = counted(self.orphans, "override has", "overrides have");
                let message = format!("{orphans} no target in the type now, and will apply again if it returns.");
                if banner(ui, Severity::Warning, &message, &["Remove orphans"]).is_some() {
                    types::REMOVE_ORPHANS.trigger(cx);
                }
            }
            self.listed.iter().for_each(|(it, text)| show_line(ui, cx, it, text));
            ui.horizontal(|ui| {
                ui.add_space(Tokens::SPACE);
                for (text, action) in [("Apply all", &types::APPLY), ("Revert all", &types::REVERT)] {
                    if ui.button(text).clicked() {
                        action.trigger(cx);
                    }
                }
                if self.count > MOST_LISTED {
                    ui.weak(format!("and {} more", self.count - MOST_LISTED));
                }
            });
        });
    }
}

/// Names the type that the entity is an instance or a part of.
pub(super) fn show_type(ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld, key: Key) {
    let instance = open.world.instance_around(key);
    let Some(source) = instance.and_then(|instance| open.world.entity(instance)?.instance_of()) else { return };
    let relation = match instance == Some(key) {
        true if cx.session.is_type(open.key) && open.world.root() == instance => "Extends",
        true => "Instance of",
        false => "Part of",
    };
    property_row(relation).show(ui, |ui| {
        let path = RichText::new(cx.assets().path(source)).color(Tokens::of(ui.ctx()).axis_z);
        let add_buttons =
            |ui: &mut Ui| [types::EDIT_IN_PLACE, types::EDIT].iter().for_each(|it| it.tool_button(ui, cx));
        let path = before_buttons(ui, add_buttons, egui::Button::new(path).frame(false).truncate());
        if path.on_hover_text("Show it in Assets").clicked() {
            cx.request(ViewRequest::RevealAsset(source));
        }
    });
}

/// Outside a game, where whatever moves is an override.
pub(super) fn is_in_instance(cx: &Context<'_>) -> bool {
    cx.session.play.is_none() && has_fields_to_apply(cx)
}

/// A single field can be applied in a game too.
pub(super) fn has_fields_to_apply(cx: &Context<'_>) -> bool {
    let open = cx.open.as_ref().filter(|_| cx.session.selected_assets.is_empty());
    open.zip(cx.selection().active()).is_some_and(|(open, key)| open.world.instance_around(key).is_some())
}

/// How the active entity's component differs from its type's, for its card.
pub(super) fn mark_of(cx: &Context<'_>, component: Key) -> Option<&'static str> {
    let (world, key) = (&cx.open.as_ref()?.world, cx.selection().active().filter(|_| is_in_instance(cx))?);
    Some(if world.row(key)?.component(component)?.role == Role::Own { "added" } else { "overridden" })
}

/// The menu items for a field of these components, or with an empty path for the whole of them.
pub(super) fn show_items(ui: &mut Ui, cx: &Context<'_>, owner: &FieldOwner, path: &[Name], what: &str) {
    let (FieldOwner::Components(_, components), Some(open)) = (owner, &cx.open) else { return };
    let scopes = || components.iter().map(|&(entity, key)| OverrideScope::Component(entity, key, path.to_vec()));
    ui.add_enabled_ui(scopes().any(|scope| !open.world.overrides(&scope).is_empty()), |ui| {
        if menu_button(ui, icons::ARROW_LINE_UP, "Apply to the type", "") {
            types::apply(cx, what, scopes().collect());
        }
        if menu_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Revert to the type", "") {
            types::revert(cx, format!("Revert {what}"), scopes().collect());
        }
    });
}

/// What an override's line stands for. All the tiles of a terrain share one.
fn scope_of(it: &Override) -> OverrideScope {
    match it.component().filter(|_| it.is_bulk()) {
        Some(component) => OverrideScope::Component(it.tweak.entity, component, vec![BULK.into()]),
        None => OverrideScope::Only(it.clone()),
    }
}

fn show_line(ui: &mut Ui, cx: &Context<'_>, it: &Override, text: &str) {
    let (tokens, scope) = (Tokens::of(ui.ctx()), || vec![scope_of(it)]);
    let add_buttons = |ui: &mut Ui| {
        let (icon, verb) =
            if it.is_orphaned { (icons::TRASH, "Remove") } else { (icons::ARROW_COUNTER_CLOCKWISE, "Revert") };
        if icon_button(ui, icon, &format!("{verb} {text}"), None).clicked() {
            types::revert(cx, format!("{verb} {text}"), scope());
        }
        if !it.is_orphaned && icon_button(ui, icons::ARROW_LINE_UP, &format!("Apply {text}"), None).clicked() {
            types::apply(cx, text, scope());
        }
    };
    ui.horizontal(|ui| {
        ui.add_space(Tokens::SPACE);
        let color = if it.is_orphaned { tokens.warning } else { tokens.text };
        let label =
            Label::new(RichText::new(text).color(color)).truncate().selectable(false).sense(egui::Sense::click());
        let exists = cx.open.as_ref().is_some_and(|open| open.world.entity(it.tweak.entity).is_some());
        if before_buttons(ui, add_buttons, label).clicked() && exists {
            cx.select([it.tweak.entity]);
        }
    });
}

/// Fills a row with buttons from the right, and a widget in the room that they leave.
fn before_buttons(ui: &mut Ui, add_buttons: impl FnOnce(&mut Ui), widget: impl egui::Widget) -> egui::Response {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        add_buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(widget)).inner
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), Tokens::ROW_HEIGHT),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}
