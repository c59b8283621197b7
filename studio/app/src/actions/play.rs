use egui::{Key, KeyboardShortcut, Modifiers};
use loam_ui_assets::icons;

use super::{Action, Menu, debug, has_world, players, testing};
use crate::session::{Confirmation, Context, PlayRequest, ViewRequest, Who};

pub(super) const MENU: Menu = &[
    &[&PLAY, &PLAY_FROM_HERE],
    &[&PAUSE, &STEP, &STOP],
    &[&INSPECT, &CLEAR_SAVES],
    players::DURING_PLAY,
    players::COUNTS,
    players::NETWORKS,
    debug::STEPS,
    debug::BREAKPOINTS,
    &[&testing::RUN_TESTS, &testing::NEW_TEST],
];

/// For the middle of the menu bar.
pub(crate) const BUTTONS: [&Action; 4] = [&PLAY, &PAUSE, &STEP, &STOP];

const PLAY: Action =
    Action::new("Play or resume", icons::PLAY, |cx| cx.request(ViewRequest::Play { from_here: false }))
        .key(Modifiers::NONE, Key::F5)
        .when(|cx| has_world(cx) || is_playing(cx))
        .on_when(|cx| cx.session.play.as_ref().is_some_and(|play| !play.stands_still()))
        .while_typing_too();

/// What the Debugger panel calls it.
pub(crate) const CONTINUE: Action = Action { name: "Continue", is_on: None, ..PLAY.when(debug::is_stopped) };

const PLAY_FROM_HERE: Action =
    Action::new("Play from here", icons::MAP_PIN, |cx| cx.request(ViewRequest::Play { from_here: true }))
        .key(Modifiers::SHIFT, Key::F5)
        .when(|cx| has_world(cx) && !is_playing(cx))
        .while_typing_too();

const PAUSE: Action = Action::new("Pause", icons::PAUSE, |cx| match is_paused(cx) {
    true => PLAY.trigger(cx),
    false => cx.request(PlayRequest::Pause),
})
.key(Modifiers::NONE, Key::F7)
.when(is_playing)
.on_when(is_paused)
.while_typing_too();

const STEP: Action = Action::new("Step", icons::SKIP_FORWARD, |cx| cx.request(PlayRequest::Step))
    .key(Modifiers::NONE, Key::F6)
    .when(|cx| cx.session.play.as_ref().is_some_and(|play| !play.is_at_stop))
    .while_typing_too();

const STOP: Action = Action::new("Stop", icons::STOP, |cx| cx.request(ViewRequest::Stop))
    .key(Modifiers::NONE, Key::F8)
    .when(is_playing)
    .while_typing_too();

pub(crate) const INSPECT: Action =
    Action::new("Editor's camera", icons::BINOCULARS, |cx| cx.request(ViewRequest::Inspect(!is_inspected(cx))))
        .key(Modifiers::NONE, Key::F4)
        .when(|cx| cx.session.play.as_ref().is_some_and(|play| play.shown.who != Who::Server))
        .on_when(is_inspected)
        .while_typing_too();

const CLEAR_SAVES: Action = Action::new("Clear the game's saves", icons::ERASER, |cx| {
    cx.request(Confirmation {
        title: "Clear the game's saves?".to_owned(),
        message:
            "All that scripts have stored with Save while the game was played in the editor will be deleted. A built \
                  game keeps its own. You cannot undo this."
                .to_owned(),
        button: "Clear",
        then: PlayRequest::ClearSaves.into(),
    });
})
.when(|cx| !is_playing(cx));

/// The action of a key that the game does not get. Further modifiers are ignored, since the player may be holding one.
pub(crate) fn action_of(cx: &Context<'_>, held: Modifiers, key: Key) -> Option<&'static Action> {
    let is_it = |shortcut: &KeyboardShortcut| shortcut.logical_key == key && held.contains(shortcut.modifiers);
    let has_it = |action: &&Action| action.shortcuts(&cx.session.keymap).iter().any(is_it);
    let is_inexact = |action: &&Action| action.shortcuts(&cx.session.keymap).iter().all(|it| it.modifiers != held);
    MENU.iter()
        .flat_map(|group| group.iter().copied())
        .filter(has_it)
        .filter(|it| (it.is_enabled)(cx))
        .min_by_key(is_inexact)
}

fn is_playing(cx: &Context<'_>) -> bool {
    cx.session.play.is_some()
}

fn is_paused(cx: &Context<'_>) -> bool {
    cx.session.play.as_ref().is_some_and(|play| play.is_paused)
}

fn is_inspected(cx: &Context<'_>) -> bool {
    cx.session.play.as_ref().is_some_and(|play| play.is_inspected)
}
