//! What the accessibility tree offers to the pointer.

use std::collections::HashMap;

use egui::accesskit::Role;
use egui::{Id, Order, Rect};
use egui_kittest::kittest::NodeT;

use crate::support::Window;

#[derive(Clone)]
pub(crate) struct Control {
    pub(crate) role: Role,
    pub(crate) name: String,
    /// The part that is in view.
    pub(crate) rect: Rect,
    /// It is in a menu, a popup or a dialog.
    pub(crate) floats: bool,
    pub(crate) takes_keyboard: bool,
}

impl Control {
    /// An icon is a character for private use, which a screen reader cannot say.
    pub(crate) fn has_name(&self) -> bool {
        self.name.chars().any(|letter| !letter.is_whitespace() && !('\u{e000}'..='\u{f8ff}').contains(&letter))
    }

    /// It may lack a name, as do the backdrops, scroll bars, dividers and window frames that egui and its dock make.
    pub(crate) fn is_scenery(&self) -> bool {
        use Role::{GenericContainer, Label, ScrollBar, Splitter, Unknown, Window};
        matches!(self.role, Unknown | GenericContainer | Label | ScrollBar | Splitter | Window)
    }

    pub(crate) fn takes_text(&self) -> bool {
        matches!(self.role, Role::TextInput | Role::MultilineTextInput | Role::SpinButton)
    }

    pub(crate) fn is_canvas(&self) -> bool {
        self.name.starts_with("3D view") || self.name == "Graph canvas"
    }
}

/// The enabled controls whose middle is neither scrolled away nor under another layer, in the order of the tree.
pub(crate) fn on_offer(window: &Window) -> Vec<Control> {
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
        let takes_keyboard = widget.sense.is_focusable();
        is_reached.then(|| Control { role: node.role(), name: name.unwrap_or_default(), rect, floats, takes_keyboard })
    });
    controls.collect()
}
