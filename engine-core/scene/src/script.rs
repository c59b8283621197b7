use std::fmt;
use std::sync::Arc;

use crate::{Class, Key, Name};

/// A script asset: its newest text, and the last version of it that loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub text: Arc<str>,
    /// The version in force. It is older than `text` while `error` is set.
    pub loaded: Option<LoadedScript>,
    pub error: Option<ScriptError>,
    /// The literal names in the text that mean other scripts. They keep their meaning when those are renamed.
    pub bindings: Vec<(Name, Key)>,
    pub warnings: Vec<ScriptError>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoadedScript {
    pub text: Arc<str>,
    pub class: Arc<Class>,
    /// What runs in place of the text, in a built game. It has no stored form, so no project can bring any.
    pub bytecode: Option<Arc<[u8]>>,
}

/// Something wrong at a place in a script.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScriptError {
    /// The asset that holds the line, unless it is a file outside the project.
    pub script: Option<Key>,
    /// The name of that asset or file.
    pub name: String,
    /// Counted from 1.
    pub line: Option<u32>,
    pub message: String,
}

impl Script {
    pub fn bound(&self, name: &str) -> Option<Key> {
        self.bindings.iter().find(|(candidate, _)| candidate == name).map(|&(_, key)| key)
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.name, self.message),
            None => write!(f, "{}: {}", self.name, self.message),
        }
    }
}

impl std::error::Error for ScriptError {}
