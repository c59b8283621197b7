//! Tools that take over the pointer in the viewport. One is in hand at a time, and each keeps its own state.

mod arranging;
mod blockout;
mod path;
mod ruler;
mod scatter;
mod terrain;

use std::collections::BTreeMap;

use egui::{Response, Ui};
pub(super) use path::paint_paths;

use super::picking::Picker;
use crate::preferences::ToolKind;
use crate::session::Context;

pub(super) trait Tool {
    /// Its settings, in a bar beneath the toolbar.
    fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>);

    /// What to do with it. This is written on the picture, since the bar has no room.
    fn hint(&self, cx: &Context<'_>) -> &'static str;

    /// Draws over the picture and follows the pointer. Tells whether the pointer is its own; if not, a click selects.
    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool;

    /// Draws over a pane of the split that does not have the pointer.
    fn echo(&self, _ui: &Ui, _picker: &Picker<'_>, _area: &Response) {}

    /// Whether a gesture is under way. Escape then cancels that, and otherwise puts the tool down.
    fn is_busy(&self) -> bool;

    /// Forgets any unfinished gesture, as the tool is put down.
    fn put_down(&mut self) {}
}

#[derive(Default)]
pub(super) struct Toolbox {
    tools: BTreeMap<ToolKind, Box<dyn Tool>>,
    in_hand: ToolKind,
}

impl ToolKind {
    fn make(self) -> Option<Box<dyn Tool>> {
        match self {
            Self::Select => None,
            Self::Scatter => Some(Box::<scatter::ScatterTool>::default()),
            Self::Blockout(mode) => Some(Box::new(blockout::Blockout::new(mode))),
            Self::Terrain => Some(Box::<terrain::TerrainTool>::default()),
            Self::Ruler => Some(Box::<ruler::Ruler>::default()),
            Self::Path => Some(Box::<path::PathTool>::default()),
            Self::Array => Some(arranging::tool::<arranging::Array>()),
            Self::Mirror => Some(arranging::tool::<arranging::Mirror>()),
            Self::Align => Some(arranging::tool::<arranging::Align>()),
            Self::Vary => Some(arranging::tool::<arranging::Vary>()),
        }
    }
}

impl Toolbox {
    /// Takes up the tool that the session names, and shows its options.
    pub(super) fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let wanted = cx.session.tools.in_hand;
        if wanted != self.in_hand {
            self.in_hand().into_iter().for_each(|tool| tool.put_down());
            self.in_hand = wanted;
            if !self.tools.contains_key(&wanted) {
                self.tools.extend(wanted.make().map(|tool| (wanted, tool)));
            }
        }
        let Some(tool) = self.in_hand() else { return };
        let is_idle = !tool.is_busy()
            && !ui.ctx().egui_wants_keyboard_input()
            && !egui::Popup::is_any_open(ui.ctx())
            && ui.memory(|memory| memory.top_modal_layer().is_none());
        if is_idle && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            crate::actions::view::change(cx, |tools| tools.in_hand = ToolKind::Select);
        }
        super::bars::show_row(ui, "tool options", |ui| tool.show_options(ui, cx));
    }

    pub(super) fn in_hand(&mut self) -> Option<&mut Box<dyn Tool>> {
        self.tools.get_mut(&self.in_hand)
    }
}
