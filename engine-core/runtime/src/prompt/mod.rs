//! Running what is typed at the console: in a game between its steps, or else as an edit script.

mod entry;
mod variables;

use std::sync::LazyLock;

use crate::Game;
use entry::Entry;
use loam_scene::{ClassId, Key, Name, ScriptError};
use mlua::{Function, LuaString, Value as LuaValue};
pub use variables::PromptVariables;

use crate::api::{Argument, ComponentHandle, EntityHandle, ToScript, TransformHandle, WorldHandle};
use crate::vm::{Bytecode, Chunk, Outcome, Vm, compile_prelude};

/// An entry at the console's prompt, with what was selected when it was made.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub text: String,
    /// The world that the editor shows. In a game, the key that the mirror gave it.
    pub world: Option<Key>,
    /// The last one is the active one.
    pub selection: Vec<Key>,
}

static ANSWER: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("answer.lua")));

impl Prompt {
    /// What errors call an entry. No script can have this name.
    pub const NAME: &str = "<prompt>";

    /// Gives the value in words, if the entry has one.
    pub(crate) fn run(&self, vm: &Vm) -> Result<Option<String>, ScriptError> {
        let (chunk, entry) = (chunk(), Entry::read(&self.text));
        let body = vm.load_entry(&chunk, &entry.code)?;
        let prepare = || Outcome::Ok((answer_function(vm)?, self.bindings(vm)?));
        let (answer, [entity, selection, world, this]) =
            prepare().map_err(|fault| chunk.error(None, fault.to_string()))?;
        let text = vm.call(&chunk, &answer, (body, entity, selection, world, this))?;
        Ok(text.as_string().map(LuaString::to_string_lossy).filter(|text| !(entry.is_command && text == "nil")))
    }

    /// `entity`, `selection`, `world` and `self`.
    fn bindings(&self, vm: &Vm) -> Outcome<[LuaValue; 4]> {
        let handles = self.selection.iter().filter_map(|&key| Some(EntityHandle { world: self.world?, key }));
        let selection = Vec::from_iter(handles.filter(|entity| entity.is_valid(vm)));
        let entity = selection.last().copied();
        let script = entity.and_then(|entity| {
            let found = entity.resolve(vm).ok()?;
            let script = found.components.iter().find(|component| matches!(component.class, ClassId::Script(_)))?;
            Some(ComponentHandle { entity, key: script.key })
        });
        // A script that cannot load must not make every entry fail.
        let this = script.and_then(|script| script.to_script(vm).ok()).map_or_else(|| entity.to_script(vm), Ok)?;
        Ok([entity.to_script(vm)?, selection.to_script(vm)?, self.world.map(WorldHandle).to_script(vm)?, this])
    }
}

impl Game {
    /// Runs what was typed at the console, within a callback's budget. Its value or error comes as output.
    pub fn evaluate(&mut self, prompt: &Prompt) {
        self.answer(|vm| prompt.run(vm));
    }
}

fn chunk() -> Chunk {
    Chunk { name: Prompt::NAME.into(), ..Chunk::default() }
}

fn answer_function(vm: &Vm) -> mlua::Result<Function> {
    let members = vm.function(|vm, value: LuaValue| members(vm, &value).to_script(vm))?;
    let classes = vm.function(|vm, value: LuaValue| classes(vm, &value).to_script(vm))?;
    vm.run_prelude(&ANSWER, (members, classes))
}

/// What is worth showing of a component or a transform.
fn members(vm: &Vm, value: &LuaValue) -> Option<Vec<Name>> {
    if let Some(transform) = TransformHandle::from_argument(value) {
        return transform.0.is_valid(vm).then(|| ["position", "eulerAngles", "scale"].map(Name::from).into());
    }
    let class = vm.library().class(&ComponentHandle::from_argument(value)?.resolve(vm).ok()?.class)?;
    let injections = class.injections.iter().map(|injection| injection.name.clone());
    Some(class.fields.iter().map(|field| field.name.clone()).chain(injections).chain(["enabled".into()]).collect())
}

/// The classes of an entity's components.
fn classes(vm: &Vm, value: &LuaValue) -> Option<Vec<Name>> {
    let entity = EntityHandle::from_argument(value)?.resolve(vm).ok()?;
    Some(entity.components.iter().map(|component| vm.library().class_name(&component.class)).collect())
}
