//! The Script menu: new scripts, and finding one's way through them.

use egui::{Key, Modifiers};
use loam_edit::Command;
use loam_scene::{ClassId, Library, Record};
use loam_ui_assets::icons;

use super::{Action, CTRL_SHIFT, Menu, assets};
use crate::session::{Context, ScriptRequest, ViewRequest};

pub(super) const MENU: Menu = &[
    &[
        &Action::new("New script", icons::FILE_CODE, |cx| assets::create_script(cx, &CLASS, Some(FOLDER))),
        &Action::new("New message", icons::ENVELOPE_SIMPLE, |cx| assets::create_script(cx, &MESSAGE, Some(FOLDER))),
        &Action::new("New rule", icons::SCALES, |cx| assets::create_script(cx, &RULE, Some(FOLDER))),
        &Action::new("New module", icons::PACKAGE, |cx| assets::create_script(cx, &MODULE, Some(FOLDER))),
    ],
    &[&SAVE_ALL],
    &[&COMPLETE, &GO_TO_DEFINITION, &FIND_USES, &GO_BACK, &GO_FORWARD],
    &[&SEARCH, &REPLACE],
    &[&super::sources::OPEN_SCRIPTS, &super::sources::STOP_MIRRORING],
];

/// For a right click in a script.
pub(crate) const TEXT_MENU: Menu = &[&[&GO_TO_DEFINITION, &FIND_USES, &GO_BACK, &SEARCH]];

/// What a new script starts from.
pub(crate) struct Template {
    pub(super) step: &'static str,
    pub(super) name: &'static str,
    pub(super) text: &'static str,
}

const FOLDER: &str = "Scripts";
pub(super) const CLASS: Template =
    Template { step: "New script", name: "NewScript", text: include_str!("../../templates/NewScript.lua") };
pub(super) const MESSAGE: Template =
    Template { step: "New message", name: "NewMessage", text: include_str!("../../templates/NewMessage.lua") };
pub(super) const RULE: Template =
    Template { step: "New rule", name: "NewRule", text: include_str!("../../templates/NewRule.lua") };
pub(super) const MODULE: Template =
    Template { step: "New module", name: "NewModule", text: include_str!("../../templates/NewModule.lua") };

/// Whether a class can be made under this name, and bound to it in Lua without quotes.
pub(crate) fn is_free_class_name(cx: &Context<'_>, name: &str) -> bool {
    let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_word && cx.assets().find_class(name).is_none() && cx.assets().free_name(cx.assets().find(FOLDER), name) == name
}

/// Makes a class and adds it to the selected entities, in one step, and opens it.
pub(crate) fn create_on_selection(cx: &Context<'_>, world: loam_scene::Key, name: String) {
    let entities = cx.selection().entities().to_vec();
    cx.request(ViewRequest::CreateScript(Command::new(format!("New script {name}"), move |transaction| {
        let folder = transaction.folders(FOLDER)?;
        let script = transaction.create_script(folder, &name, CLASS.text)?;
        transaction.edit_world(world, |editor| {
            let class = ClassId::Script(script);
            entities.iter().try_for_each(|entity| editor.add_component(*entity, &class, &Record::EMPTY).map(drop))
        })?;
        Ok(script)
    })));
}

pub(crate) const SAVE_ALL: Action =
    Action::new("Save all scripts", icons::FLOPPY_DISK, |cx| cx.request(ScriptRequest::SaveAll))
        .key(CTRL_SHIFT, Key::S)
        .while_typing_too();

const COMPLETE: Action = Action::new("Complete the word", icons::LIST_PLUS, |cx| cx.request(ScriptRequest::Complete))
    .key(Modifiers::COMMAND, Key::Space)
    .when(shows_script);

const GO_TO_DEFINITION: Action =
    Action::new("Go to definition", icons::ARROW_SQUARE_IN, |cx| cx.request(ScriptRequest::GoToDefinition))
        .key(Modifiers::NONE, Key::F12)
        .when(shows_script)
        .while_typing_too();

const FIND_USES: Action =
    Action::new("Find uses", icons::LIST_MAGNIFYING_GLASS, |cx| cx.request(ScriptRequest::FindUses))
        .key(Modifiers::SHIFT, Key::F12)
        .when(shows_script)
        .while_typing_too();

pub(crate) const GO_BACK: Action = Action::new("Go back", icons::ARROW_LEFT, |cx| cx.request(ScriptRequest::GoBack))
    .key(Modifiers::ALT, Key::ArrowLeft)
    .when(|cx| shows_script(cx) && cx.session.script_state.can_go_back)
    .while_typing_too();

pub(crate) const GO_FORWARD: Action =
    Action::new("Go forward", icons::ARROW_RIGHT, |cx| cx.request(ScriptRequest::GoForward))
        .key(Modifiers::ALT, Key::ArrowRight)
        .when(|cx| shows_script(cx) && cx.session.script_state.can_go_forward)
        .while_typing_too();

const SEARCH: Action =
    Action::new("Search scripts", icons::MAGNIFYING_GLASS, |cx| cx.request(ScriptRequest::Search { replaces: false }))
        .key(CTRL_SHIFT, Key::F)
        .while_typing_too();

const REPLACE: Action =
    Action::new("Replace in scripts", icons::SWAP, |cx| cx.request(ScriptRequest::Search { replaces: true }))
        .key(CTRL_SHIFT, Key::H)
        .while_typing_too();

fn shows_script(cx: &Context<'_>) -> bool {
    cx.session.script_state.in_front.is_some()
}
