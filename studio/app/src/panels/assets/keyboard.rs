use egui::{Key as Button, Modifiers, Popup, Ui};
use loam_scene::Key;

use crate::actions::assets;
use crate::panels::list_selection;
use crate::session::{Context, Edit, ViewRequest};

/// Follows the keys while an asset is selected, unless something else has the keyboard. Gives the asset to scroll to.
pub(super) fn navigate(ui: &Ui, cx: &Context<'_>, listed: &[Key], columns: usize) -> Option<Key> {
    let selected = &cx.session.selected_assets;
    let is_taken = ui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
        || Popup::is_any_open(ui.ctx());
    let has_keys = ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Key { .. })));
    let anchor = *selected.last().filter(|_| has_keys && !is_taken)?;
    // The settings are selected without being listed, but a folder that was just opened still has the keyboard.
    let place_of = |key: Key| listed.iter().position(|listed| *listed == key);
    if place_of(anchor).is_none() && cx.session.folder != Some(anchor) {
        return None;
    }
    let modifiers = Modifiers { shift: ui.input(|input| input.modifiers.shift), ..Modifiers::NONE };
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    if presses(Button::Enter) > 0 {
        assets::open(cx, anchor);
    }
    if let Some(folder) = cx.session.folder.filter(|_| presses(Button::Backspace) > 0) {
        cx.request(ViewRequest::RevealAsset(folder));
    }
    if !modifiers.shift && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Button::A)) {
        cx.request(Edit::SelectAssets(listed.to_vec()));
    }

    let forward =
        presses(Button::ArrowRight) + presses(Button::ArrowDown) * columns + presses(Button::End) * listed.len();
    let back = presses(Button::ArrowLeft) + presses(Button::ArrowUp) * columns + presses(Button::Home) * listed.len();
    // A range has its anchor last, so its moving end is first.
    let from = place_of(if modifiers.shift { selected[0] } else { anchor });
    let to = from.map_or(0, |from| (from + forward).saturating_sub(back)).min(listed.len().checked_sub(1)?);
    let target = Some(listed[to]).filter(|_| forward != back)?;
    cx.request(Edit::SelectAssets(list_selection::after_click(target, modifiers, selected, listed.iter().copied())));
    Some(target)
}
