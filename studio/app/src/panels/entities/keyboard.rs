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
    let all = outline.row_count();
    // Elsewhere, End drops the selection to the floor.
    let ends = if ui.rect_contains_pointer(ui.max_rect()) { presses(Key::End) } else { 0 };
    let (down, up) = (presses(Key::ArrowDown) + ends * all, presses(Key::ArrowUp) + presses(Key::Home) * all);
    if down != up
        && let Some(index) = outline.index_of(&open.world, active)
    {
        let row = (index + down).saturating_sub(up).min(all.saturating_sub(1));
        let rows_from = |index| outline.rows_from(&open.world, index).map(|(key, _)| key);
        let target = rows_from(row).next();
        let passed = extends.then(|| rows_from(index.min(row)).take(index.abs_diff(row) + 1));
        let kept = passed.into_iter().flat_map(|passed| cx.selection().entities().iter().copied().chain(passed));
        cx.select(kept.filter(|key| Some(*key) != target).chain(target));
    }
    let parents =
        || cx.selection().entities().iter().copied().filter(|key| !open.world.children(Some(*key)).is_empty());
    if presses(Key::ArrowRight) > 0 {
        outline.set_expanded(parents(), true);
    }
    if presses(Key::ArrowLeft) > 0 {
        if parents().any(|key| outline.is_expanded(key)) {
            outline.set_expanded(parents(), false);
        } else {
            cx.select([open.world.parent(active).unwrap_or(active)]);
        }
    }
}
