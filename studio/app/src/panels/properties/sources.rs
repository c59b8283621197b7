//! Choosing where a node's recipient, or the value of one of its fields, comes from.

use std::sync::Arc;

use egui::{Button, Popup, RichText, Ui};
use loam_scene::graph::{GraphEdit, MessageGraph, Parameter, Source, new_id};
use loam_scene::{Field, FieldKind, Key, Library, Name, Value};
use loam_ui_assets::{Tokens, icon_toggle, icons};

use super::references::show_field;
use crate::actions::{graphs, menu_button};
use crate::messages::source_name;
use crate::session::Context;

/// A field of a node that can be bound, or its recipient.
pub(super) struct Socket {
    pub(super) key: Key,
    pub(super) graph: Arc<MessageGraph>,
    pub(super) node: Name,
    /// `None` for the recipient.
    pub(super) field: Option<Name>,
    pub(super) source: Option<Source>,
    /// What a new parameter for it is like.
    pub(super) pattern: Field,
}

impl Socket {
    /// Shows its source if it has one, and otherwise its own value beside a button that binds it.
    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>, label: &str, show_value: impl FnOnce(&mut Ui)) {
        let tokens = Tokens::of(ui.ctx());
        let text = match &self.source {
            Some(source @ Source::Parameter(_)) => {
                RichText::new(format!("{}  {}", icon(source), source_name(&self.graph, source)))
                    .color(tokens.syntax.global)
            }
            Some(source) => RichText::new(format!("{}  {}", icon(source), source_name(&self.graph, source))),
            None if self.pattern.kind == FieldKind::Entity => RichText::new("None").color(tokens.text_faint),
            None => {
                let width = (ui.available_width() - Tokens::ROW_HEIGHT - Tokens::SPACE_SMALL).max(0.0);
                ui.allocate_ui(egui::vec2(width, Tokens::ROW_HEIGHT), |ui| {
                    ui.set_min_width(width);
                    show_value(ui);
                });
                let bind = icon_toggle(ui, icons::LINK_SIMPLE, &format!("Take {label} from a parameter"), None, false);
                Popup::menu(&bind).show(|ui| self.show_menu(ui, cx));
                return;
            }
        };
        let field = show_field(ui, Button::new(text), ui.available_width(), label);
        Popup::menu(&field).show(|ui| self.show_menu(ui, cx));
    }

    fn show_menu(&self, ui: &mut Ui, cx: &Context<'_>) {
        ui.set_min_width(190.0);
        let own = if self.pattern.kind == FieldKind::Entity { "None" } else { "A value of its own" };
        if self.field.is_some() && self.source.is_some() && menu_button(ui, icons::LINK_SIMPLE_BREAK, own, "") {
            self.set(cx, None, None);
        }
        let parameters = self.graph.ordered_parameters().into_iter().map(|(id, _)| Source::Parameter(id.clone()));
        let fits = |source: &Source| {
            self.graph.field_of(source).is_some_and(|given| Parameter::can_feed(&given.kind, &self.pattern.kind))
        };
        for source in [Source::Target, Source::Sender, Source::Current].into_iter().chain(parameters).filter(fits) {
            let icon = if self.source.as_ref() == Some(&source) { icons::CHECK } else { icon(&source) };
            let row = ui.scope(|ui| menu_button(ui, icon, &source_name(&self.graph, &source), ""));
            row.response.on_hover_text(explanation(&source));
            if row.inner {
                self.set(cx, None, Some(source));
            }
        }
        if menu_button(ui, icons::PLUS, "New parameter", "") {
            let (id, field) = (new_id(), self.pattern.clone());
            let field = Field { name: free_name(&self.graph, &field.name), ..field };
            self.set(cx, Some(GraphEdit::SetParameter { id: id.clone(), field }), Some(Source::Parameter(id)));
        }
    }

    fn set(&self, cx: &Context<'_>, first: Option<GraphEdit>, source: Option<Source>) {
        let (node, subject) = (self.node.clone(), self.graph.label(&self.node, cx.assets()));
        let verb = if source.is_some() { "Bind" } else { "Unbind" };
        let (label, edit) = match self.field.clone() {
            Some(field) => (format!("{verb} {field} of {subject}"), GraphEdit::Bind { node, field, source }),
            None => (
                format!("Set the recipient of {subject}"),
                GraphEdit::SetRecipient { node, to: source.unwrap_or_default() },
            ),
        };
        cx.request(graphs::edit(label, self.key, first.into_iter().chain([edit]).collect()));
    }
}

/// A parameter that can feed this field, with its present value as the default. `None` if no parameter can.
pub(super) fn pattern_for(field: &Field, value: &Value, library: &dyn Library) -> Option<Field> {
    let plain = Parameter::field_of_kind(&field.name, Parameter::kind_name(&field.kind)?)?;
    let kind = if field.kind == FieldKind::Control { plain.kind.clone() } else { field.kind.clone() };
    let Field { min, max, max_length, required, .. } = *field;
    let pattern = Field { kind, min, max, max_length, tip: field.tip.clone(), ..plain };
    let default = pattern.accept(value.clone(), library).unwrap_or_else(|_| field.default.clone());
    Some(Field { default, required, ..pattern })
}

pub(super) fn free_name(graph: &MessageGraph, name: &str) -> Name {
    let mut names = (1..).map(|number| if number == 1 { name.into() } else { Name::from(format!("{name}{number}")) });
    names.find(|name: &Name| graph.parameters.values().all(|it| it.field.name != *name)).unwrap_or_default()
}

fn icon(source: &Source) -> &'static str {
    match source {
        Source::Target => icons::CROSSHAIR_SIMPLE,
        Source::Sender => icons::PAPER_PLANE_TILT,
        Source::Current => icons::BROADCAST,
        Source::Parameter(_) => icons::LINK_SIMPLE,
    }
}

fn explanation(source: &Source) -> &'static str {
    match source {
        Source::Target => "The entity that the graph is sent to, such as a Trigger's target",
        Source::Sender => "The entity that sends the graph",
        Source::Current => "After the exit Each of a ForEach, the entity whose turn it is",
        Source::Parameter(_) => "A parameter, which is set wherever the graph is used",
    }
}
