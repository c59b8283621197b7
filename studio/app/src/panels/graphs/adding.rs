//! The menu that adds a node.

use egui::{Pos2, Response};
use loam_scene::graph::{GraphEdit, Node, new_id};
use loam_scene::{Library, MessageKind, MessageValue, Traits};
use loam_ui_assets::SearchPicker;

use super::diagram::{Diagram, snapped};
use super::figure::Outlet;
use crate::actions::graphs;
use crate::messages;
use crate::session::{Context, ViewRequest};

/// Where a node is to be added.
pub(super) struct Opening {
    /// Of the node, in the graph.
    pub(super) corner: Pos2,
    /// The exit that is to lead to it. What that leads to now then follows the new node.
    pub(super) from: Option<Outlet>,
}

pub(super) struct AddMenu {
    pub(super) opening: Opening,
    /// On the screen.
    at: Pos2,
    is_new: bool,
}

impl AddMenu {
    pub(super) fn new(opening: Opening, at: Pos2) -> Self {
        Self { opening, at, is_new: true }
    }

    /// Tells whether it is still open.
    pub(super) fn show(&mut self, cx: &Context<'_>, diagram: &Diagram, canvas: &Response) -> bool {
        let picker = SearchPicker::new(canvas, "Find a message").at(self.at, std::mem::take(&mut self.is_new));
        let describe = |kind: &MessageKind| messages::picker_item(cx.assets(), kind);
        if let Some(kind) = picker.show(|typed| messages::find(cx.assets(), typed), describe) {
            self.opening.add(cx, diagram, kind);
        }
        egui::Popup::is_id_open(&canvas.ctx, egui::Popup::default_response_id(canvas))
    }
}

impl Opening {
    pub(super) fn after(diagram: &Diagram, outlet: Outlet) -> Option<Self> {
        Some(Self { corner: diagram.place_after(&outlet)?, from: Some(outlet) })
    }

    pub(super) fn add(&self, cx: &Context<'_>, diagram: &Diagram, kind: MessageKind) {
        let (id, label) = (new_id(), format!("Add {}", cx.assets().message_name(&kind)));
        let mut node = Node::new(MessageValue::new(kind), snapped(self.corner));
        let exit = self.from.as_ref().and_then(|outlet| diagram.exit(outlet));
        let displaced = exit.and_then(|(figure, exit)| figure.exits[exit].next.clone());
        let onward = node.exits(cx.assets()).into_iter().next().filter(|exit| exit != Traits::REFUSED);
        node.next.extend(onward.zip(displaced));
        let wire = self.from.iter().map(|outlet| outlet.wired_to(Some(id.clone())));
        let edits = std::iter::once(GraphEdit::AddNodes(vec![(id.clone(), node)])).chain(wire).collect();
        cx.request(graphs::edit(label, diagram.key, edits));
        cx.request(ViewRequest::OpenGraph(diagram.key, vec![id]));
    }
}
