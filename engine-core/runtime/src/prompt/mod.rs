//! Running what is typed at the console.

use loam_scene::{Key, ScriptError};

use crate::vm::{Chunk, Vm};

/// An entry at the console's prompt, with what was selected when it was made.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub text: String,
    /// The world that the editor shows. In a game, the key that the mirror gave it.
    pub world: Option<Key>,
    pub selection: Vec<Key>,
}

impl Prompt {
    /// Gives the value in words, if the entry has one.
    pub(crate) fn run(&self, vm: &Vm) -> Result<Option<String>, ScriptError> {
        let chunk = Chunk { name: "Prompt".into(), ..Chunk::default() };
        let expression = format!("return {}", self.text);
        let text = if crate::check_syntax("", &expression).is_none() { &expression } else { &self.text };
        Ok(Some(vm.run(&chunk, text, ())?).filter(|value| !value.is_nil()).and_then(|value| value.to_string().ok()))
    }
}
