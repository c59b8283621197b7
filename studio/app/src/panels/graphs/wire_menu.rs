//! The menu that wires a node to another by name, for the keyboard and for nodes that are far apart.

use egui::{Pos2, Response};
use loam_scene::Name;
use loam_ui_assets::{PickerItem, SearchPicker, icons};

use super::diagram::Diagram;
use super::figure::{Figure, Outlet};
use crate::actions::graphs;
use crate::looks::Query;
use crate::session::Context;

pub(super) struct WireMenu {
    /// The entry is `None`.
    from: Option<Name>,
    /// On the screen.
    at: Pos2,
    is_new: bool,
}

#[derive(Clone)]
struct Choice {
    /// It also names the step.
    text: String,
    icon: &'static str,
    outlet: Outlet,
    to: Option<Name>,
}

impl WireMenu {
    pub(super) fn new(from: Option<Name>, at: Pos2) -> Self {
        Self { from, at, is_new: true }
    }

    /// Tells whether it is still open.
    pub(super) fn show(&mut self, cx: &Context<'_>, diagram: &Diagram, canvas: &Response) -> bool {
        let Some(from) = diagram.figure(self.from.as_ref()) else { return false };
        let picker = SearchPicker::new(canvas, "Find a node").at(self.at, std::mem::take(&mut self.is_new));
        let find = |typed: &str| {
            let query = Query::new(typed);
            choices(diagram, from).into_iter().filter(|choice| query.matches(&choice.text)).collect()
        };
        let describe =
            |choice: &Choice| PickerItem { icon: choice.icon, text: choice.text.clone(), detail: String::new() };
        if let Some(Choice { text, outlet, to, .. }) = picker.show(find, describe) {
            cx.request(graphs::edit(text, diagram.key, vec![outlet.wired_to(to)]));
        }
        egui::Popup::is_id_open(&canvas.ctx, egui::Popup::default_response_id(canvas))
    }
}

fn choices(diagram: &Diagram, from: &Figure) -> Vec<Choice> {
    let mut choices = Vec::new();
    for exit in &from.exits {
        let (title, outlet) = (from.exit_title(exit), from.outlet(exit));
        let targets =
            diagram.figures.iter().filter(|to| to.node.is_some() && to.node != from.node && to.node != exit.next);
        choices.extend(targets.map(|to| Choice {
            text: format!("Wire {title} to {}", to.label),
            icon: to.icon,
            outlet: outlet.clone(),
            to: to.node.clone(),
        }));
        if exit.next.is_some() {
            choices.push(Choice { text: format!("Unwire {title}"), icon: icons::LINK_BREAK, outlet, to: None });
        }
    }
    choices
}
