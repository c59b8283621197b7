use egui::text::CCursorRange;
use egui::{Align, Button, Id, Key, Layout, Modal, Response, RichText, StrokeKind, TextEdit, Ui};
use loam_ui_assets::{Tokens, primary_button, strong, text_box};

pub(crate) enum Answer {
    Yes,
    No,
}

pub(crate) enum Parting {
    Leave,
    Stay,
    Rescue,
}

/// Shows a question over everything else, until it is answered. Enter means yes and Escape no.
pub(crate) fn ask(ctx: &egui::Context, title: &str, message: &str, yes: &str) -> Option<Answer> {
    ask_with(ctx, title, message, yes, |_| ())
}

/// As [`ask`], with a name to type. It starts out selected.
pub(crate) fn ask_name(
    ctx: &egui::Context,
    title: &str,
    message: &str,
    yes: &str,
    name: &mut String,
) -> Option<Answer> {
    ask_with(ctx, title, message, yes, |ui| {
        ui.add_space(Tokens::SPACE);
        let mut field = text_box(ui, TextEdit::singleline(name).return_key(None));
        ctx.accesskit_node_builder(field.response.id, |node| node.set_label("Name"));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.response.request_focus();
            field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
            field.state.store(ctx, field.response.id);
        }
    })
}

/// A question whose yes loses work. So Enter takes `way_out`, or else cancels.
pub(crate) fn ask_before_loss(
    ctx: &egui::Context,
    title: &str,
    message: &str,
    way_out: Option<&str>,
) -> Option<Parting> {
    let add_buttons = |ui: &mut Ui| {
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let rescues = way_out.is_some_and(|label| primary_button(ui, label).clicked());
        let stays = ui.button("Cancel").clicked();
        if ui.button(RichText::new("Leave").color(Tokens::of(ctx).error)).clicked() {
            Some(Parting::Leave)
        } else if !stays && (rescues || (is_entered && way_out.is_some())) {
            Some(Parting::Rescue)
        } else {
            (stays || is_entered).then_some(Parting::Stay)
        }
    };
    show(ctx, title, message, Parting::Stay, |_| (), add_buttons)
}

fn ask_with(
    ctx: &egui::Context,
    title: &str,
    message: &str,
    yes: &str,
    add_more: impl FnOnce(&mut Ui),
) -> Option<Answer> {
    show(ctx, title, message, Answer::No, add_more, |ui| {
        let agrees = primary_button(ui, yes).clicked();
        if ui.button("Cancel").clicked() {
            return Some(Answer::No);
        }
        (agrees || ui.input(|input| input.key_pressed(Key::Enter))).then_some(Answer::Yes)
    })
}

/// `dismissed` is what Escape, or a click outside, answers.
fn show<T>(
    ctx: &egui::Context,
    title: &str,
    message: &str,
    dismissed: T,
    add_more: impl FnOnce(&mut Ui),
    add_buttons: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    let shown = dialog(ctx, "question").show(ctx, |ui| {
        ui.set_width(400.0);
        ui.label(strong(title).size(Tokens::TEXT_HEADING));
        ui.add_space(Tokens::SPACE);
        ui.label(message);
        add_more(ui);
        ui.add_space(Tokens::SPACE_LARGE);
        ui.with_layout(Layout::right_to_left(Align::Min), add_buttons).inner
    });
    if shown.should_close() { Some(dismissed) } else { shown.inner }
}

/// One of a row of options. The chosen one is outlined, since in the light theme the two fills differ only in hue.
pub(crate) fn option_button(ui: &mut Ui, text: &str, is_chosen: bool) -> Response {
    let button = ui.add(Button::new(text).selected(is_chosen));
    if is_chosen {
        ui.painter().rect_stroke(button.rect, Tokens::RADIUS, (1.0, Tokens::of(ui.ctx()).accent), StrokeKind::Inside);
    }
    button
}

/// A modal window, in the frame that all dialogs have.
pub(crate) fn dialog(ctx: &egui::Context, id: &str) -> Modal {
    Modal::new(Id::new(id)).frame(egui::Frame::popup(&ctx.global_style()).inner_margin(Tokens::SPACE_LARGE))
}
