//! Finding a script's class: it is run in a sandbox, and the table that it returns is read beside its source.

mod class;
mod inheritance;
mod layout;
mod succession;
mod traits;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{
    Class, ClassId, Key, Library, LoadedScript, MessageKind, MessageValue, Name, Script, ScriptError, ScriptRole,
};
pub(crate) use traits::TRAIT_NAMES;

use crate::host::Worldless;
use crate::source::{NameUse, Outline, compile, mentions, name_uses, tokenize};
use crate::vm::{Chunk, LOAD_TIME, Vm};

const MOST_WARNINGS: usize = 50;

/// Reads a new text of a script. If it has an error, the version of `previous` that loaded stays in force.
///
/// Tools and tests are compiled and never run. A script that names itself is among its own bindings.
pub fn analyse_script(
    key: Key,
    name: &str,
    text: Arc<str>,
    previous: Option<&Script>,
    library: &Arc<dyn Library>,
) -> Script {
    let mut analysis = Analysis { key, name, previous, library, bindings: Vec::new(), warnings: Vec::new() };
    let result = analysis.read(&text);
    analysis.keep_former_names();
    let Analysis { bindings, mut warnings, .. } = analysis;
    warnings.sort_by_key(|warning| warning.line);
    warnings.truncate(MOST_WARNINGS);
    match result {
        Ok(class) => {
            let loaded = LoadedScript { text: text.clone(), class: Arc::new(class), bytecode: None };
            Script { text, loaded: Some(loaded), error: None, bindings, warnings }
        }
        Err(error) => {
            let in_force = previous.filter(|previous| previous.loaded.is_some());
            let loaded = in_force.and_then(|previous| previous.loaded.clone());
            let bindings = in_force.map_or(bindings, |previous| previous.bindings.clone());
            Script { text, loaded, error: Some(error), bindings, warnings }
        }
    }
}

struct Analysis<'a> {
    key: Key,
    name: &'a str,
    previous: Option<&'a Script>,
    library: &'a Arc<dyn Library>,
    bindings: Vec<(Name, Key)>,
    warnings: Vec<ScriptError>,
}

impl Analysis<'_> {
    fn read(&mut self, text: &str) -> Result<Class, ScriptError> {
        compile(Some(self.key), self.name, text)?;
        let tokens = tokenize(text);
        for NameUse { taker, name, line } in name_uses(&tokens) {
            match name {
                Some(name) if taker == MessageValue::KIND => self.bind_if_message(&name),
                Some(name) if taker == "Send" => self.bind_to(&name, self.library.find_named(&name)),
                Some(name) => self.bind(&name),
                None => self.warn(
                    Some(line),
                    format!("The name given to {taker} is computed, so Loam cannot tell which script it needs"),
                ),
            }
        }
        if ScriptRole::of(self.name) != ScriptRole::Class {
            return Ok(self.empty_class());
        }

        let host = Rc::new(RefCell::new(Worldless(self.library.clone())));
        let vm = Vm::sandbox(host).map_err(|error| self.error(None, error.to_string()))?;
        let chunk = Chunk { script: Some(self.key), name: self.name.into(), bindings: self.bindings.as_slice().into() };
        let value = vm.budgeted(LOAD_TIME, || vm.run(&chunk, text, ())).map_err(|stop| stop.error)?;
        if value.is_nil() {
            let line = text.trim_end().lines().count().max(1) as u32;
            let message = format!("The script must return its table, as in 'return {}'", self.name);
            return Err(self.error(Some(line), message));
        }
        let mut class = self.read_class(&vm, &value, &Outline::of(&tokens))?;
        // A name that was computed at load is known by now.
        class.injections.iter().map(|injection| &injection.class).chain(&class.recipe).for_each(|name| self.bind(name));
        if let Some(previous) = self.previous.and_then(|previous| previous.loaded.as_ref()) {
            succession::note_predecessors(&mut class.fields, &previous.class.fields);
        }
        Ok(class)
    }

    /// After a rewriting, a draft or a linked file may still have a script's old name, and bring it back.
    fn keep_former_names(&mut self) {
        let is_former = |(name, key): &&(Name, Key)| {
            self.bindings.iter().all(|(bound, _)| bound != name)
                && self.bindings.iter().any(|(_, bound)| bound == key)
                && self.is_free(name)
        };
        let former = Vec::from_iter(self.previous.iter().flat_map(|it| &it.bindings).filter(is_former).cloned());
        self.bindings.extend(former);
    }

    fn bind(&mut self, name: &Name) {
        self.bind_to(name, self.library.find_script(name));
    }

    /// Many tables have a `kind`, so it counts only if it names what can be nothing but a message.
    fn bind_if_message(&mut self, name: &Name) {
        let is_message = |key: &Key| MessageKind::Asset(*key).has_effect(&**self.library);
        let named = self.library.find_named(name).filter(is_message);
        if named.or(self.previous.and_then(|previous| previous.bound(name)).filter(is_message)).is_some() {
            self.bind_to(name, named);
        }
    }

    /// `named` is what has that name now.
    fn bind_to(&mut self, name: &Name, named: Option<Key>) {
        if self.bindings.iter().all(|(bound, _)| bound != name) {
            let exists = |key: &Key| *key == self.key || self.library.info(*key).is_some();
            // A former name that the text did not use gives way to a class that has taken it since.
            let was_used = |previous: &&Script| {
                let in_force = previous.loaded.as_ref().map_or(&previous.text, |loaded| &loaded.text);
                let is_former = |key| previous.bindings.iter().filter(|(_, bound)| *bound == key).count() > 1;
                !previous.bound(name).is_some_and(is_former) || mentions(in_force, name) || self.is_free(name)
            };
            let held = self.previous.filter(was_used).and_then(|previous| previous.bound(name)).filter(exists);
            let key = held.or((name == self.name).then_some(self.key)).or(named);
            self.bindings.extend(key.map(|key| (name.clone(), key)));
        }
    }

    fn is_free(&self, name: &str) -> bool {
        self.library.find_class(name).is_none() && self.library.find_graph(name).is_none()
    }

    fn empty_class(&self) -> Class {
        Class { id: ClassId::Script(self.key), ..Class::built_in(self.name, "", Vec::new()) }
    }

    fn error(&self, line: Option<u32>, message: String) -> ScriptError {
        ScriptError { script: Some(self.key), name: self.name.to_owned(), line, message }
    }

    fn warn(&mut self, line: Option<u32>, message: String) {
        self.warnings.push(self.error(line, message));
    }
}
