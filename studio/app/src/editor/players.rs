//! The button beside Play that says who takes part, and over what network.

use egui::{Button, Popup, PopupCloseBehavior, RichText, Ui, WidgetInfo, WidgetType};
use loam_ui_assets::{NumberField, Tokens, icons};

use crate::actions::players;
use crate::looks::counted;
use crate::session::{Context, PlayRequest, PlaySetup};

const WIDTH: f32 = 210.0;

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let (setup, tokens) = (cx.session.play_setup, Tokens::of(ui.ctx()));
    let clients = cx.session.play.as_ref().map_or(setup.clients.into(), |play| play.games().len() - 1);
    let mut text = if setup.clients == 0 { "Alone".to_owned() } else { counted(clients, "client", "clients") };
    if setup.clients > 0 && (setup.delay_ms, setup.loss_percent) != (0, 0) {
        text += &format!(", {} ms, {}%", setup.delay_ms, setup.loss_percent);
    }
    ui.spacing_mut().icon_spacing = Tokens::SPACE_SMALL;
    let caret = RichText::new(icons::CARET_DOWN).color(tokens.text_dim);
    let button = ui.add(Button::new((RichText::new(&text).color(tokens.text_dim), caret)));
    let button = button.on_hover_text("Play alone, or with a server and clients");
    button.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, format!("Players: {text}")));
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(WIDTH);
        players::COUNTS.iter().for_each(|action| action.menu_item(ui, cx));
        ui.spacing_mut().item_spacing.y = Tokens::SPACE_SMALL;
        ui.separator();
        ui.add_enabled_ui(setup.clients > 0, |ui| show_network(ui, cx, setup));
    });
}

fn show_network(ui: &mut Ui, cx: &Context<'_>, setup: PlaySetup) {
    let tip = "Added each way between each client and the server, so a round trip takes twice this";
    if let Some(delay) = show_number(ui, ("Delay", " ms", tip), setup.delay_ms, PlaySetup::LONGEST_DELAY_MS) {
        cx.request(PlayRequest::Setup(PlaySetup { delay_ms: delay as u16, ..setup }));
    }
    let (tip, most) = ("The share of packets that are lost, each way", PlaySetup::MOST_LOSS_PERCENT.into());
    if let Some(loss) = show_number(ui, ("Loss", "%", tip), setup.loss_percent.into(), most) {
        cx.request(PlayRequest::Setup(PlaySetup { loss_percent: loss as u8, ..setup }));
    }
}

fn show_number(ui: &mut Ui, (name, unit, tip): (&str, &str, &str), current: u16, most: u16) -> Option<f64> {
    const FIELD_WIDTH: f32 = 120.0;
    let row = |ui: &mut Ui| {
        ui.add_space(Tokens::SPACE);
        ui.label(name).on_hover_text(tip);
        ui.add_space(ui.available_width() - FIELD_WIDTH);
        let label = format!("Simulated {}", name.to_lowercase());
        let field = NumberField::new(&label, Some(current.into())).range(0.0..=most.into()).integer(true);
        let field = field.suffix(unit).width(FIELD_WIDTH).show(ui);
        let edited = field.edited(ui, current.into());
        field.response.on_hover_text(tip);
        edited
    };
    ui.horizontal(row).inner
}
