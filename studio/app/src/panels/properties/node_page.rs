//! What Properties shows of a graph: its selected node, or else its parameters and settings.

use std::sync::Arc;

use egui::{Label, RichText, Ui};
use loam_edit::commands::FieldOwner;
use loam_scene::graph::{self, Fault, GraphEdit, MessageGraph, Node};
use loam_scene::{Field, Key, Library, MessageValue, Name};
use loam_ui_assets::{Card, Severity, Tokens, banner, icons, property_row};

use super::binding::Binding;
use super::graph_settings::GraphSettings;
use super::message::{self, Choice};
use super::sheet::Row;
use super::sources::{Socket, pattern_for};
use super::{rows, scrolling, show_heading};
use crate::actions::{edit, graphs};
use crate::messages;
use crate::session::{Context, NodeSelection};

pub(super) struct NodePage {
    icon: &'static str,
    title: String,
    faults: Vec<Fault>,
    body: Body,
}

enum Body {
    Graph(GraphSettings),
    Node(Box<NodeSheet>),
    Several,
}

struct NodeSheet {
    key: Key,
    id: Name,
    message: Option<MessageValue>,
    doc: String,
    recipient: Option<Socket>,
    rows: Vec<Row>,
}

impl NodePage {
    pub(super) fn of(cx: &Context<'_>, NodeSelection { graph: key, nodes }: &NodeSelection) -> Option<Self> {
        let (assets, graph) = (cx.assets(), cx.assets().graph(*key)?);
        let mut faults = graph::check(&graph, Some(*key), assets);
        faults.retain(|fault| fault.node.as_ref().map_or(nodes.is_empty(), |node| nodes[..] == [node.clone()]));
        let (icon, title, body) = match &nodes[..] {
            [] => (icons::FLOW_ARROW, assets.info(*key)?.name.into(), Body::Graph(GraphSettings::of(cx, *key, graph))),
            [id] => {
                let node = graph.nodes.get(id)?;
                let icon = node.message.as_ref().map_or(icons::QUESTION, |it| messages::icon(&it.kind, assets));
                (icon, graph.label(id, assets), Body::Node(NodeSheet::of(cx, *key, &graph, id, node).into()))
            }
            _ => (icons::STACK, graphs::subject(cx, &graph, nodes), Body::Several),
        };
        Some(Self { icon, title, faults, body })
    }

    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>) {
        scrolling(ui, "graph", 6, |ui| {
            show_heading(ui, self.icon, &self.title);
            match &self.body {
                Body::Graph(settings) => settings.show(ui, cx, &self.title),
                Body::Node(sheet) => drop(ui.push_id(&sheet.id, |ui| sheet.show(ui, cx, &self.title))),
                Body::Several => {
                    show_note(ui, "Select one node to see its fields.");
                    ui.horizontal(|ui| {
                        ui.add_space(Tokens::SPACE + Tokens::SPACE_SMALL);
                        edit::DUPLICATE.text_button(ui, cx, "Copy them, with the wires among them", false);
                        edit::DELETE.text_button(ui, cx, "Remove them from the graph", false);
                    });
                }
            }
            // Beneath the fields, which must not jump when a fault comes or goes.
            for fault in &self.faults {
                banner(ui, if fault.is_error { Severity::Error } else { Severity::Warning }, &fault.message, &[]);
            }
        });
    }
}

impl NodeSheet {
    fn of(cx: &Context<'_>, key: Key, graph: &Arc<MessageGraph>, id: &Name, node: &Node) -> Self {
        let (library, message) = (cx.assets(), node.message.clone());
        let socket =
            |field, source, pattern| Socket { key, graph: graph.clone(), node: id.clone(), field, source, pattern };
        let class = message.as_ref().and_then(|message| library.message_class(&message.kind));
        let is_bound = |name: &str| node.bindings.contains_key(name);
        let rows = message.iter().flat_map(|it| Row::of_message(it, &[&it.fields], &[&it.fields], library, is_bound));
        let with_socket = |row: Row| {
            let source = node.binding(&row.field).cloned();
            let row =
                if source.is_some() { Row { problem: None, is_set: false, members: Vec::new(), ..row } } else { row };
            let pattern = pattern_for(&row.field, &row.value, library).filter(|_| node.exit_name().is_none());
            Row { socket: pattern.map(|pattern| socket(Some(row.field.name.clone()), source, pattern).into()), ..row }
        };
        let has_recipient = message.as_ref().is_some_and(|message| messages::has_recipient(&message.kind));
        Self {
            key,
            id: id.clone(),
            doc: class.map(|class| class.doc.clone()).unwrap_or_default(),
            recipient: has_recipient.then(|| socket(None, Some(node.to.clone()), Field::entity("entity"))),
            rows: rows.map(with_socket).collect(),
            message,
        }
    }

    fn show(&self, ui: &mut Ui, cx: &Context<'_>, subject: &str) {
        if !self.doc.is_empty() {
            show_note(ui, &self.doc);
        }
        let find = |typed: &str| messages::find(cx.assets(), typed).into_iter().map(Choice::Message).collect();
        let kind = self.message.as_ref().map(|message| &message.kind);
        let row = property_row("Message").show(ui, |ui| message::pick(ui, cx, kind, ("Message", "None"), find));
        if let Some(Choice::Message(kind)) = row.inner {
            let label = format!("Change {subject} to {}", cx.assets().message_name(&kind));
            let edit = GraphEdit::SetMessage { node: self.id.clone(), message: MessageValue::new(kind) };
            cx.request(graphs::edit(label, self.key, vec![edit]));
        }
        if let Some(recipient) = &self.recipient {
            property_row("To").tooltip("Who gets the message").show(ui, |ui| recipient.show(ui, cx, "To", |_| ()));
        }
        ui.add_space(Tokens::SPACE_SMALL);
        if !self.rows.is_empty() {
            let owner = FieldOwner::Node(self.key, self.id.clone());
            let binding = Binding::new(cx, &owner, subject);
            let card = Card::new("fields", icons::SLIDERS_HORIZONTAL, "Fields");
            card.show(ui, |ui| self.rows.iter().for_each(|row| rows::show_field(ui, &binding, row, 0)));
        }
    }
}

pub(super) fn show_note(ui: &mut Ui, text: &str) {
    let note = Label::new(RichText::new(text).color(Tokens::of(ui.ctx()).text_dim)).wrap();
    egui::Frame::new()
        .inner_margin(egui::Margin { left: 12, right: 12, top: 0, bottom: 4 })
        .show(ui, |ui| ui.add(note));
}
