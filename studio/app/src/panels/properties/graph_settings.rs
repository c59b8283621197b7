//! The cards of a graph itself: one for each parameter, and its budget and network settings.

use std::sync::Arc;

use egui::{Popup, Ui};
use loam_edit::{Command, Error};
use loam_scene::graph::{self, GraphEdit, MOST_BUDGET, MessageGraph, PARAMETER_KINDS, Parameter, new_id};
use loam_scene::{Field, Key, Library, Name, NetworkTraits, Record, Value};
use loam_ui_assets::{Card, Tokens, format_number, icons, property_row};

use super::binding::{Binding, Form};
use super::node_page::show_note;
use super::sheet::Row;
use super::{parameter_form, rows, sources};
use crate::actions::{graphs, menu_button};
use crate::panels::layout::add_button;
use crate::session::Context;

pub(super) struct GraphSettings {
    key: Key,
    graph: Arc<MessageGraph>,
    parameters: Vec<(Name, Sheet)>,
    general: Sheet,
    network: Sheet,
    cost: String,
}

struct Sheet {
    rows: Vec<Row>,
    form: Form,
}

impl GraphSettings {
    pub(super) fn of(cx: &Context<'_>, key: Key, graph: Arc<MessageGraph>) -> Self {
        let parameter = |id: &Name| {
            let (read, written) = (id.clone(), id.clone());
            let fields = move |graph: &MessageGraph| {
                graph.parameters.get(&read).map(|it| parameter_form::fields(&it.field)).unwrap_or_default()
            };
            let edits = move |graph: &MessageGraph, values: &Record| {
                let old = graph.parameters.get(&written).ok_or("The parameter no longer exists")?;
                Ok(vec![GraphEdit::SetParameter {
                    id: written.clone(),
                    field: parameter_form::read(&old.field, values)?,
                }])
            };
            (id.clone(), Sheet::new(cx, key, &graph, fields, edits))
        };
        let measure = graph::measure(&graph, Some(key), cx.assets());
        Self {
            key,
            parameters: graph.ordered_parameters().into_iter().map(|(id, _)| parameter(id)).collect(),
            general: Sheet::new(cx, key, &graph, general_fields, |_, values| Ok(general_edits(values))),
            network: Sheet::new(cx, key, &graph, network_fields, |graph, values| Ok(network_edits(graph, values))),
            cost: format!(
                "{} at most{}",
                format_number(measure.cost),
                if measure.is_endless { ", each pass" } else { "" }
            ),
            graph,
        }
    }

    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>, subject: &str) {
        self.general.show(ui, cx, subject);
        let tip = "What the messages of one run cost together";
        property_row("Cost").tooltip(tip).show(ui, |ui| ui.add(egui::Label::new(&self.cost).truncate()));
        ui.add_space(Tokens::SPACE_SMALL);
        if self.parameters.is_empty() {
            show_note(
                ui,
                "A parameter is a field of the graph, such as a door or a speed. It is set wherever the graph is used.",
            );
        }
        for (index, (id, sheet)) in self.parameters.iter().enumerate() {
            self.show_parameter(ui, cx, index, id, sheet);
        }
        self.show_add_button(ui, cx);
        ui.add_space(Tokens::SPACE_SMALL);
        let network = Card::new("network", icons::SHARE_NETWORK, "Network").default_open(false);
        network.show(ui, |ui| self.network.show(ui, cx, subject));
    }

    fn show_parameter(&self, ui: &mut Ui, cx: &Context<'_>, index: usize, id: &Name, sheet: &Sheet) {
        let Some(Parameter { field, .. }) = self.graph.parameters.get(id) else { return };
        let mut card = Card::new(id, icons::LINK_SIMPLE, &field.name).subtitle("Parameter");
        if index > 0 {
            card = card.button(icons::ARROW_UP, "Move up");
        }
        let shown = card.button(icons::TRASH, "Remove").show(ui, |ui| sheet.show(ui, cx, &field.name));
        let (verb, edit) = match shown.buttons.iter().rev().position(egui::Response::clicked) {
            Some(0) => ("Remove", GraphEdit::RemoveParameter(id.clone())),
            Some(_) => ("Move", GraphEdit::MoveParameter { id: id.clone(), index: index - 1 }),
            None => return,
        };
        cx.request(graphs::edit(format!("{verb} the parameter {}", field.name), self.key, vec![edit]));
    }

    fn show_add_button(&self, ui: &mut Ui, cx: &Context<'_>) {
        let button = add_button(ui, "Add parameter");
        Popup::menu(&button).width(button.rect.width()).show(|ui| {
            for kind in PARAMETER_KINDS {
                if menu_button(ui, parameter_form::icon(kind), kind, "")
                    && let name = sources::free_name(&self.graph, kind.to_lowercase().trim_end_matches('3'))
                    && let Some(field) = Parameter::field_of_kind(&name, kind)
                {
                    let edits = vec![GraphEdit::SetParameter { id: new_id(), field }];
                    cx.request(graphs::edit(format!("Add the parameter {name}"), self.key, edits));
                }
            }
        });
    }
}

impl Sheet {
    /// `fields` gives each field with its present value as its default, and `edits` makes the graph fit changed values.
    fn new(
        cx: &Context<'_>,
        key: Key,
        graph: &MessageGraph,
        fields: impl Fn(&MessageGraph) -> Vec<Field> + Send + Sync + 'static,
        edits: impl Fn(&MessageGraph, &Record) -> Result<Vec<GraphEdit>, String> + Send + Sync + 'static,
    ) -> Self {
        let rows = fields(graph).iter().map(|field| Row::new(field, &[], &[], cx.assets())).collect();
        let shared = Arc::new((fields, edits));
        let form: Form = Arc::new(move |label, path, change| {
            let shared = shared.clone();
            Command::new(label, move |transaction| {
                let ((fields, edits), graph) = (&*shared, transaction.assets().graph(key).unwrap_or_default());
                let value = |field: Field| {
                    let changed = (path.first() == Some(&field.name)).then(|| change(&field.default)).flatten();
                    (field.name, changed.unwrap_or(field.default))
                };
                let values = fields(&graph).into_iter().map(value).collect();
                transaction.edit_graph(key, &edits(&graph, &values).map_err(Error::Refused)?)
            })
        });
        Self { rows, form }
    }

    fn show(&self, ui: &mut Ui, cx: &Context<'_>, subject: &str) {
        let binding = Binding::of_form(cx, &self.form, subject);
        self.rows.iter().for_each(|row| rows::show_field(ui, &binding, row, 0));
    }
}

fn general_fields(graph: &MessageGraph) -> Vec<Field> {
    let budget = Field::integer("budget", graph.budget.into()).within(1.0, MOST_BUDGET.into());
    vec![
        Field::string("about", &graph.description).tip("What it does, for those who use it"),
        budget.tip("What one run may spend within a step"),
    ]
}

fn general_edits(values: &Record) -> Vec<GraphEdit> {
    let about = values.get("about").and_then(Value::as_str).map(|text| GraphEdit::SetDescription(text.to_owned()));
    let budget = values.get("budget").and_then(Value::as_number).map(|budget| GraphEdit::SetBudget(budget as u32));
    about.into_iter().chain(budget).collect()
}

fn network_fields(MessageGraph { network, .. }: &MessageGraph) -> Vec<Field> {
    let rate = Field::number("rate", network.rate).within(0.01, NetworkTraits::MOST_RATE);
    vec![
        Field::bool("fromClients", network.from_clients).tip("A server accepts it from clients"),
        rate.tip("How many a server accepts from one client in a second"),
        Field::bool("predicted", network.predicted).tip("A client also applies it to its own avatar at once"),
        Field::bool("toClients", network.to_clients).tip("The clients that see its target hear of it"),
    ]
}

fn network_edits(graph: &MessageGraph, values: &Record) -> Vec<GraphEdit> {
    let flag = |name| values.get(name) == Some(&Value::Bool(true));
    vec![GraphEdit::SetNetwork(NetworkTraits {
        from_clients: flag("fromClients"),
        to_clients: flag("toClients"),
        predicted: flag("predicted"),
        rate: values.get("rate").and_then(Value::as_number).unwrap_or(graph.network.rate),
        ..graph.network.clone()
    })]
}
