//! What the accessibility tree offers to the pointer.

use std::collections::HashMap;

use egui::accesskit::Role;
use egui::{Id, Order, Rect};
use egui_kittest::kittest::NodeT;

use crate::support::Window;

#[derive(Clone)]
pub(super) struct Control {
    pub(super) role: Role,
    pub(super) name: String,
    /// The part that is in view.
    pub(super) rect: Rect,
    /// It is in a menu, a popup or a dialog.
    pub(super) floats: bool,
}

impl Control {
    /// An icon is a character for private use, which a screen reader cannot say.
    pub(super) fn has_name(&self) -> bool {
        self.name.chars().any(|letter| !letter.is_whitespace() && !('\u{e000}'..='\u{f8ff}').contains(&letter))
    }

    /// It may lack a name, as do the backdrops, scroll bars, dividers and window frames that egui and its dock make.
    pub(super) fn is_scenery(&self) -> bool {
        use Role::{GenericContainer, Label, ScrollBar, Splitter, Unknown, Window};
        matches!(self.role, Unknown | GenericContainer | Label | ScrollBar | Splitter | Window)
    }

    pub(super) fn takes_text(&self) -> bool {
        matches!(self.role, Role::TextInput | Role::MultilineTextInput | Role::SpinButton)
    }

    pub(super) fn is_canvas(&self) -> bool {
        self.name.starts_with("3D view") || self.name == "Graph canvas"
    }
}

/// The enabled controls whose middle is neither scrolled away nor under another layer, in the order of the tree.
pub(super) fn on_offer(window: &Window) -> Vec<Control> {
    let ctx = &window.harness.ctx;
    let widgets: HashMap<_, _> = ctx.viewport(|viewport| {
        let all = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        all.filter(|it| it.enabled && it.sense.interactive()).map(|it| (it.id.accesskit_id(), *it)).collect()
    });
    let controls = window.harness.root().children_recursive().filter_map(|node| {
        let node = node.accesskit_node();
        let widget = widgets.get(&node.locate().0)?;
        let rect = widget.interact_rect.intersect(ctx.content_rect());
        let is_reached = rect.is_positive() && ctx.layer_id_at(rect.center()).is_none_or(|top| top == widget.layer_id);
        let name = if node.role() == Role::Label { node.value() } else { node.label() };
        let floats = widget.layer_id.order >= Order::Foreground && widget.layer_id.id != Id::new("alert");
        is_reached.then(|| Control { role: node.role(), name: name.unwrap_or_default(), rect, floats })
    });
    controls.collect()
}
