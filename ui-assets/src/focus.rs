//! The keyboard's focus: a ring around whichever control has it, and the ways that it moves.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Context, FocusDirection, Id, Key, Modifiers, Order, Popup, Response, StrokeKind, Ui};

use crate::Tokens;

/// How this pass began.
#[derive(Clone, Copy, Default)]
struct Start {
    /// The user last went somewhere with the keys, not the pointer.
    is_by_keys: bool,
    focused: Option<Id>,
}

const WALKING_KEYS: [Key; 5] = [Key::Tab, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
const THICKEST_DIVIDER: f32 = 8.0;

/// Whether the keyboard is on something that takes no text, so that shortcuts with Ctrl mean what they usually do.
pub fn is_button_focused(ctx: &Context) -> bool {
    // Text is selected by dragging.
    focused(ctx).is_some_and(|control| !control.sense.senses_drag())
}

/// Makes these contents the place where Tab goes while nothing has the keyboard: back to the control that last had it,
/// or else to the first.
pub fn tab_home(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) {
    let (id, area) = (ui.id().with("last focused"), ui.max_rect());
    let is_free = start(ui.ctx()).focused.is_none()
        && ui.memory(|memory| memory.top_modal_layer().is_none())
        && !Popup::is_any_open(ui.ctx());
    if is_free && ui.input(|it| it.key_pressed(Key::Tab) && it.modifiers.is_none() && !it.pointer.any_down()) {
        let last = ui.data(|data| data.get_temp::<Id>(id)).filter(|last| ui.ctx().read_response(*last).is_some());
        ui.memory_mut(|memory| {
            memory.stop_text_input();
            last.inspect(|last| memory.request_focus(*last));
            memory.move_focus(if last.is_some() { FocusDirection::None } else { FocusDirection::Next });
        });
    }
    add_contents(ui);
    if let Some(control) = focused(ui.ctx()).filter(|it| it.layer_id == ui.layer_id() && area.contains_rect(it.rect)) {
        ui.data_mut(|data| data.insert_temp(id, control.id));
    }
}

/// Scrolls to a control that the keys have reached. Call it in a scroll area, after its contents.
pub fn reveal_focus(ui: &Ui) {
    let (id, contents) = (ui.id().with("revealed"), ui.min_rect().expand(1.0));
    let control = focused(ui.ctx()).filter(|it| it.layer_id == ui.layer_id() && contents.contains_rect(it.rect));
    let now = control.as_ref().map(|it| it.id);
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<Option<Id>>(id), now));
    if let Some(control) = control.filter(|_| before != now && start(ui.ctx()).is_by_keys) {
        ui.scroll_to_rect(control.rect.expand2(egui::vec2(0.0, Tokens::ROW_HEIGHT)), None);
    }
}

/// Adds an item of a menu. Once the keys are in use, the menu takes the keyboard, and Up and Down walk it.
pub fn menu_entry(ui: &mut Ui, add_item: impl FnOnce(&mut Ui) -> Response) -> Response {
    let layer = focused(ui.ctx()).map(|control| control.layer_id);
    // Left to egui, an arrow goes to the nearest control, even one behind the menu.
    for (key, direction) in [(Key::ArrowDown, FocusDirection::Next), (Key::ArrowUp, FocusDirection::Previous)] {
        if layer == Some(ui.layer_id()) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
            ui.memory_mut(|memory| memory.move_focus(direction));
        }
    }
    let item = add_item(ui);
    let is_left_out = start(ui.ctx()).is_by_keys && layer.is_none_or(|layer| layer.order < Order::Foreground);
    if is_left_out && item.enabled() && item.layer_id.order == Order::Foreground && !ui.input(is_leaving) {
        item.request_focus();
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    item
}

pub(crate) fn install(ctx: &Context) {
    ctx.on_begin_pass("focus", Arc::new(|ui: &mut Ui| note_start(ui.ctx())));
    ctx.on_end_pass("focus ring", Arc::new(|ui: &mut Ui| paint_ring(ui.ctx())));
    ctx.on_end_pass("dividers", Arc::new(|ui: &mut Ui| name_dividers(ui.ctx())));
}

/// The focus may be between two items in such a pass.
fn is_leaving(input: &egui::InputState) -> bool {
    input.key_pressed(Key::Escape) || input.key_pressed(Key::Tab)
}

fn focused(ctx: &Context) -> Option<Response> {
    ctx.read_response(ctx.memory(|memory| memory.focused())?)
}

fn start(ctx: &Context) -> Start {
    ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

fn note_start(ctx: &Context) {
    let (is_walking, is_pointing) =
        ctx.input(|input| (WALKING_KEYS.iter().any(|key| input.key_pressed(*key)), input.pointer.any_pressed()));
    let is_by_keys = is_walking || (start(ctx).is_by_keys && !is_pointing);
    let start = Start { is_by_keys, focused: ctx.memory(|memory| memory.focused()) };
    ctx.data_mut(|data| data.insert_temp(Id::NULL, start));
}

/// A text that is being edited has a cursor and an outline of its own.
fn paint_ring(ctx: &Context) {
    let is_wanted = start(ctx).is_by_keys && ctx.input(|it| it.focused) && ctx.output(|it| it.ime.is_none());
    if let Some(control) = focused(ctx).filter(|_| is_wanted) {
        let painter = ctx.layer_painter(control.layer_id).with_clip_rect(control.interact_rect.expand(2.0));
        painter.rect_stroke(control.rect, Tokens::RADIUS, (1.5, Tokens::of(ctx).accent), StrokeKind::Outside);
    }
}

/// egui and its dock let Tab stop at the lines between panels, but say nothing of what they are.
fn name_dividers(ctx: &Context) {
    let lines = ctx.viewport(|viewport| {
        let all = viewport.this_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        let thin = all.filter(|it| it.sense.senses_drag() && it.rect.size().min_elem() <= THICKEST_DIVIDER);
        Vec::from_iter(thin.filter(|it| it.sense.is_focusable()).map(|it| it.id))
    });
    for id in lines {
        ctx.accesskit_node_builder(id, |node| {
            if node.label().is_none() && matches!(node.role(), Role::Unknown | Role::Splitter) {
                node.set_role(Role::Splitter);
                node.set_label("Divider");
            }
        });
    }
}
