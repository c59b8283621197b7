use egui::{Key, Modifiers, Popup, Ui};

use super::outline::Outline;
use crate::session::{Context, OpenWorld};

/// Lets the arrow keys walk the tree, unless something else has the keyboard.
pub(super) fn navigate(ui: &Ui, cx: &Context<'_>, open: &OpenWorld, outline: &mut Outline) {
    let is_taken = ui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
        || Popup::is_any_open(ui.ctx())
        || crate::interface::has_arrows(ui.ctx())
        || !cx.session.selected_assets.is_empty();
    let Some(active) = cx.selection().active().filter(|_| !is_taken) else { return };
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));

    let extends = ui.input(|input| input.modifiers.shift);
    let all = outline.rows.len();
    // Elsewhere, End drops the selection to the floor.
    let ends = if ui.rect_contains_pointer(ui.max_rect()) { presses(Key::End) } else { 0 };
    let (down, up) = (presses(Key::ArrowDown) + ends * all, presses(Key::ArrowUp) + presses(Key::Home) * all);
    if down != up
        && let Some(index) = outline.index_of(active)
    {
        let target = (index + down).saturating_sub(up).min(all - 1);
        let passed = outline.rows[index.min(target)..=index.max(target)].iter().map(|(key, _)| *key);
        let kept = cx
            .selection()
            .entities()
            .iter()
            .copied()
            .chain(passed)
            .filter(|key| extends && *key != outline.rows[target].0);
        cx.select(kept.chain([outline.rows[target].0]));
    }
    if presses(Key::ArrowRight) > 0 {
        outline.set_expanded([active], true);
    }
    if presses(Key::ArrowLeft) > 0 {
        if outline.is_expanded(active) && !open.world.children(Some(active)).is_empty() {
            outline.set_expanded([active], false);
        } else {
            cx.select([open.world.parent(active).unwrap_or(active)]);
        }
    }
}
