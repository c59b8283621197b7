//! What a name means inside a script, where a renamed class still answers to its old one.

use loam_scene::{ClassId, Key};

use super::Vm;

impl Vm {
    /// What a name means to the script that is calling.
    pub(crate) fn find_class(&self, name: &str) -> Option<ClassId> {
        self.note_class(name, self.bound_key(name).map(ClassId::Script).or_else(|| self.library().find_class(name)))
    }

    fn bound_key(&self, name: &str) -> Option<Key> {
        let agreed = self.state.modules.bound_names.borrow().get(name).copied()?;
        // Finding the caller is slow, and matters only after a renaming.
        if agreed.is_some() && agreed == self.library().find_script(name) {
            return agreed;
        }
        let (chunk, _) = self.caller()?;
        let &(_, key) = chunk.bindings.iter().find(|(bound, _)| bound == name)?;
        (chunk.script == Some(key) || self.library().info(key).is_some()).then_some(key)
    }

    /// Whether the name means the same class to every script that has run.
    pub(crate) fn is_unambiguous(&self, name: &str) -> bool {
        let bound = self.state.modules.bound_names.borrow().get(name).copied();
        bound.is_none_or(|bound| bound.is_some() && bound == self.library().find_script(name))
    }
}
