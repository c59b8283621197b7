use std::sync::Arc;

use loam_scene::input::Input;
use loam_scene::{Key, Library, MessageKind, Name, Record, Script, ScriptRole};

/// The project around a text, and what the text is in it. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Surroundings {
    pub(super) scripts: Arc<Vec<Neighbour>>,
    pub(super) graphs: Arc<[(Name, Key)]>,
    pub(super) actions: Arc<[Name]>,
    pub(super) own: Option<Key>,
    pub(super) role: ScriptRole,
    pub(super) is_prompt: bool,
    /// The class of the prompt's `self`, which is otherwise the entity.
    pub(super) self_class: Option<Key>,
}

#[derive(Clone, Debug)]
pub(super) struct Neighbour {
    pub key: Key,
    pub name: Name,
    /// The script's, or its unsaved draft.
    pub text: Arc<str>,
    pub script: Arc<Script>,
    pub can_be_sent: bool,
}

impl Surroundings {
    /// `scripts` are all the project's, tools and tests too, and `settings` its own. The text counts as a new class.
    pub fn new(library: &dyn Library, scripts: impl IntoIterator<Item = Key>, settings: &Record) -> Self {
        let neighbour = |key| {
            let script = library.script(key)?;
            let can_be_sent = library.message_class(&MessageKind::Asset(key)).is_some();
            Some(Neighbour { key, name: library.info(key)?.name, text: script.text.clone(), script, can_be_sent })
        };
        Self {
            scripts: Arc::new(scripts.into_iter().filter_map(neighbour).collect()),
            graphs: library.graph_names(),
            actions: Input::new(settings).action_names().map(Name::new).collect(),
            own: None,
            role: ScriptRole::Class,
            is_prompt: false,
            self_class: None,
        }
    }

    /// The text is this script's, saved or not.
    pub fn for_script(&self, script: Key) -> Self {
        let own = self.scripts.iter().find(|neighbour| neighbour.key == script);
        let role = own.map_or(ScriptRole::Class, |own| ScriptRole::of(&own.name));
        Self { own: Some(script), role, is_prompt: false, ..self.clone() }
    }

    /// The text is typed at the console, where `self`, `entity` and `world` are bound. `role` tells its globals.
    pub fn for_prompt(&self, role: ScriptRole) -> Self {
        Self { own: None, role, is_prompt: true, ..self.clone() }
    }

    /// The prompt's `self` is a component of this script, if there is one.
    pub fn with_self(self, class: Option<Key>) -> Self {
        Self { self_class: class, ..self }
    }

    /// Another script has an unsaved text, in which definitions and uses are then looked for.
    pub fn with_draft(mut self, script: Key, text: Arc<str>) -> Self {
        if let Some(neighbour) = Arc::make_mut(&mut self.scripts).iter_mut().find(|it| it.key == script) {
            neighbour.text = text;
        }
        self
    }

    pub(super) fn nowhere() -> Self {
        Self {
            scripts: Arc::default(),
            graphs: Arc::default(),
            actions: Arc::default(),
            own: None,
            role: ScriptRole::Class,
            is_prompt: false,
            self_class: None,
        }
    }
}
