//! Playing with a server and clients.

use egui::{Key, Modifiers};
use loam_ui_assets::icons;

use super::Action;
use crate::session::{Context, Play, PlayRequest, PlaySetup, ViewRequest, Who};

pub(crate) const COUNTS: &[&Action] = &[
    &with_clients::<0>("Play alone", icons::USER),
    &with_clients::<1>("Server and 1 client", icons::USER),
    &with_clients::<2>("Server and 2 clients", icons::USERS),
    &with_clients::<3>("Server and 3 clients", icons::USERS_THREE),
    &with_clients::<4>("Server and 4 clients", icons::USERS_FOUR),
];

pub(super) const NETWORKS: &[&Action] = &[
    &network::<0, 0>("No delay or loss", icons::WIFI_HIGH),
    &network::<25, 1>("25 ms delay, 1% loss", icons::WIFI_HIGH),
    &network::<75, 5>("75 ms delay, 5% loss", icons::WIFI_MEDIUM),
    &network::<150, 10>("150 ms delay, 10% loss", icons::WIFI_LOW),
];

pub(super) const DURING_PLAY: &[&Action] = &[&NEXT_GAME, &ADD_CLIENT, &DISCONNECT];

const NEXT_GAME: Action = Action::new("Next game's tab", icons::ARROW_RIGHT, |cx| {
    let Some(play) = &cx.session.play else { return };
    let next = play.games().into_iter().map(|game| game.who).find(|who| *who > play.shown.who);
    cx.request(ViewRequest::ShowGame(next.unwrap_or(Who::Server)));
})
.key(Modifiers::SHIFT, Key::F4)
.when(|cx| cx.session.play.as_ref().is_some_and(Play::has_server))
.while_typing_too();

pub(crate) const ADD_CLIENT: Action = Action::new("Add a client", icons::PLUS, |cx| {
    next_client(cx).into_iter().for_each(|who| connect(cx, who));
})
.when(|cx| next_client(cx).is_some());

const DISCONNECT: Action = Action::new("Disconnect this client", icons::PLUGS, |cx| {
    cx.session.play.iter().for_each(|play| cx.request(PlayRequest::Disconnect(play.shown.who)));
})
.when(|cx| cx.session.play.as_ref().is_some_and(|play| play.shown.who.is_client()));

pub(crate) fn connect(cx: &Context<'_>, who: Who) {
    cx.request(PlayRequest::Connect(who));
    cx.request(ViewRequest::ShowGame(who));
}

fn next_client(cx: &Context<'_>) -> Option<Who> {
    let play = cx.session.play.as_ref().filter(|play| play.has_server())?;
    (1..=PlaySetup::MOST_CLIENTS).map(Who::Client).find(|who| play.game(*who).is_none())
}

const fn with_clients<const COUNT: u8>(name: &'static str, icon: &'static str) -> Action {
    Action::new(name, icon, |cx| cx.request(PlayRequest::Setup(PlaySetup { clients: COUNT, ..cx.session.play_setup })))
        .when(|cx| cx.session.play.is_none())
        .on_when(|cx| cx.session.play_setup.clients == COUNT)
}

const fn network<const DELAY: u16, const LOSS: u8>(name: &'static str, icon: &'static str) -> Action {
    Action::new(name, icon, |cx| {
        cx.request(PlayRequest::Setup(PlaySetup { delay_ms: DELAY, loss_percent: LOSS, ..cx.session.play_setup }));
    })
    .when(|cx| cx.session.play_setup.clients > 0)
    .on_when(|cx| (cx.session.play_setup.delay_ms, cx.session.play_setup.loss_percent) == (DELAY, LOSS))
}
