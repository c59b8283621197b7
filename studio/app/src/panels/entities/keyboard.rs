//! Walking the tree with the keys. Rows take no focus, so that the viewport's keys go on working.

use egui::{FocusDirection, Key as Button, Modifiers, Popup, Response, SetOpenCommand, Ui};
use loam_scene::{Key, KeySet};
use loam_ui_assets::Tokens;

use super::outline::Outline;
use crate::actions::{self, Menu};
use crate::session::{Context, OpenWorld};

#[derive(Default)]
pub(super) struct Keyboard {
    /// The rows where a range that is made with Shift began, and where it has got to.
    range: Option<[Key; 2]>,
    /// A key has walked the tree since the pointer last moved.
    is_walking: bool,
    /// Shift+F10 was pressed in this frame.
    pub(super) opens_menu: bool,
}

impl Keyboard {
    /// Does nothing while something else has the keyboard.
    pub(super) fn follow(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, outline: &mut Outline) {
        self.is_walking &= ui.input(|input| input.pointer.delta() == egui::Vec2::ZERO && !input.pointer.any_pressed());
        let is_taken = ui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
            || Popup::is_any_open(ui.ctx())
            || crate::interface::has_arrows(ui.ctx())
            || !cx.session.selected_assets.is_empty()
            || cx.session.graphs.selection.is_some();
        self.opens_menu = !is_taken && ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, Button::F10));
        if !is_taken {
            self.walk(ui, cx, open, outline);
            self.fold(ui, cx, open, outline);
        }
    }

    fn walk(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, outline: &Outline) {
        let (all, page) = (outline.row_count(), ((ui.available_height() / Tokens::ROW_HEIGHT) as usize).max(2) - 1);
        // Otherwise End drops the selection to the floor.
        let has_end = self.is_walking || ui.rect_contains_pointer(ui.max_rect());
        let ends = if has_end { presses(ui, Button::End) } else { 0 };
        let down = presses(ui, Button::ArrowDown) + presses(ui, Button::PageDown) * page + ends * all;
        let homes = presses(ui, Button::Home);
        let up = presses(ui, Button::ArrowUp) + presses(ui, Button::PageUp) * page + homes * all;
        if down == up || all == 0 {
            return;
        }
        self.is_walking = true;
        let index_of = |key| outline.index_of(&open.world, key);
        let between =
            |a: usize, b: usize| outline.rows_from(&open.world, a.min(b)).take(a.abs_diff(b) + 1).map(|(key, _)| key);
        let range = self.range.take();
        let Some((active, from)) = cx.selection().active().and_then(|key| Some((key, index_of(key)?))) else {
            let to = if ends > 0 || (homes == 0 && up > down) { all - 1 } else { 0 };
            return cx.select(between(to, to));
        };
        let to = (from + down).saturating_sub(up).min(all - 1);
        let Some(target) = between(to, to).next() else { return };
        if !ui.input(|input| input.modifiers.shift) {
            return cx.select([target]);
        }
        let anchor = range.filter(|[_, end]| *end == active).map_or(active, |[anchor, _]| anchor);
        self.range = Some([anchor, target]);
        // What was passed on the way back to the anchor is let go.
        let passed = KeySet::from_iter(between(from, to));
        let others = cx.selection().entities().iter().copied().filter(|key| !passed.contains(key));
        let spanned = between(index_of(anchor).unwrap_or(from), to).filter(|key| *key != target);
        cx.select(others.chain(spanned).chain([target]));
    }

    fn fold(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, outline: &mut Outline) {
        let (right, left) = (presses(ui, Button::ArrowRight) > 0, presses(ui, Button::ArrowLeft) > 0);
        let Some(active) = cx.selection().active().filter(|_| right != left) else { return };
        self.is_walking = true;
        let selected = cx.selection().entities();
        let parents = || selected.iter().copied().filter(|key| !open.world.children(Some(*key)).is_empty());
        if parents().any(|key| outline.is_expanded(key) != right) {
            outline.set_expanded(parents(), right);
        } else if left {
            cx.select([open.world.parent(active).unwrap_or(active)]);
        } else if let ([_], Some(first)) = (selected, open.world.children(Some(active)).first()) {
            cx.select([*first]);
        }
    }

    /// The menu of a right click, beneath `anchor` and with the keyboard in it.
    pub(super) fn show_menu(&self, anchor: &Response, menu: Menu, cx: &Context<'_>) {
        let popup = Popup::menu(anchor).id(anchor.id.with("menu by keys"));
        popup.open_memory(self.opens_menu.then_some(SetOpenCommand::Bool(true))).show(|ui| {
            let layer = ui.layer_id();
            ui.memory_mut(|memory| {
                // The arrows must not lead out of it.
                memory.set_modal_layer(layer);
                if memory.focused().is_none() {
                    memory.move_focus(FocusDirection::Next);
                }
            });
            actions::show_menu(ui, menu, cx);
            if ui.memory(|memory| memory.focused().is_none()) {
                // A menu is only measured in its first frame, and then no widget takes the focus that was offered.
                ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            }
        });
    }
}

fn presses(ui: &Ui, button: Button) -> usize {
    ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, button))
}
