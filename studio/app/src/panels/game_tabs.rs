//! The strip above the viewport with a tab for the server and for each client.

use egui::{Button, Color32, Frame, RichText, Ui, WidgetInfo, WidgetType, vec2};
use loam_player::NetworkState;
use loam_ui_assets::{Tokens, icon_button, icons};

use super::layout::tab_strip;
use crate::actions::players;
use crate::looks::counted;
use crate::session::{Context, Ending, Game, PlayRequest, ViewRequest, Who};

/// A client's tab keeps this width as its state changes, so that the others stay under the pointer.
const CLIENT_WIDTH: f32 = 128.0;

struct State {
    icon: &'static str,
    color: Color32,
    brief: String,
    in_full: String,
}

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let Some(play) = cx.session.play.as_ref().filter(|play| play.has_server()) else { return };
    let front = Some(play.shown.who);
    tab_strip(ui, "game tabs", front, |ui, has_turned| {
        ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
        for game in play.games() {
            let is_in_front = front == Some(game.who);
            let tab = ui.push_id(game.who, |ui| show_tab(ui, cx, game, is_in_front)).response;
            if has_turned && is_in_front {
                tab.scroll_to_me(None);
            }
        }
        if (players::ADD_CLIENT.is_enabled)(cx) {
            players::ADD_CLIENT.tool_button(ui, cx);
        }
    });
}

fn show_tab(ui: &mut Ui, cx: &Context<'_>, game: &Game, is_in_front: bool) {
    let (tokens, who) = (Tokens::of(ui.ctx()), game.who);
    let (fill, color) = if is_in_front { (tokens.selection, tokens.text) } else { (tokens.raised, tokens.text_dim) };
    let state = state_of(game, tokens);
    Frame::new().fill(fill).corner_radius(Tokens::RADIUS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let name = (RichText::new(state.icon).color(state.color), RichText::new(who.to_string()).color(color));
        let mut tab = Button::new(name).fill(fill);
        if who.is_client() {
            let brief = RichText::new(&state.brief).small().color(tokens.text_dim);
            tab = tab.right_text(brief).min_size(vec2(CLIENT_WIDTH, 0.0));
        }
        let tab = ui.add(tab).on_hover_text(&state.in_full);
        tab.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_in_front, format!("{who} tab")));
        ui.ctx().accesskit_node_builder(tab.id, |node| node.set_description(state.in_full));
        if tab.clicked() {
            cx.request(ViewRequest::ShowGame(who));
        }
        let close = format!("{} {}", if game.ending.is_some() { "Close" } else { "Disconnect" }, who);
        if who.is_client() && (icon_button(ui, icons::X, &close, None).clicked() || tab.middle_clicked()) {
            cx.request(PlayRequest::Disconnect(who));
        }
    });
}

fn state_of(game: &Game, tokens: &Tokens) -> State {
    let state = |icon, color, brief: &str, in_full: &str| State {
        icon,
        color,
        brief: brief.to_owned(),
        in_full: in_full.to_owned(),
    };
    match (&game.ending, game.network) {
        _ if game.halt.is_some() => state(icons::BUG, tokens.warning, "stopped", "Stopped in a script"),
        (Some(Ending::Quit), _) => state(icons::PLUGS, tokens.text_dim, "quit", "Its game has quit"),
        (Some(Ending::Dropped(why)), _) => state(icons::PLUGS, tokens.error, "dropped", &format!("Dropped: {why}")),
        (None, Some(NetworkState::Serving { address, clients, .. })) => {
            let in_full = format!("Serving {} on {address}", counted(clients, "client", "clients"));
            state(icons::HARD_DRIVES, tokens.success, "", &in_full)
        }
        (None, Some(NetworkState::Joined { round_trip })) => {
            let time = format!("{} ms", round_trip.as_millis());
            state(icons::USER, tokens.success, &time, &format!("Joined. A round trip takes {time}"))
        }
        (None, _) if game.who == Who::Server => state(icons::HARD_DRIVES, tokens.text_dim, "", "Starting"),
        (None, _) => state(icons::CIRCLE_DASHED, tokens.text_dim, "joining", "Joining the server"),
    }
}
