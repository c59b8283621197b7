//! Finding stored values that no field takes any longer, or that their own kind refuses.

use loam_runtime::{KindError, StrandedBy};
use loam_scene::{Class, ClassId, Component, Library, MessageValue, Record};

use super::Check;
use crate::{Stray, sound_class, strays};

impl Check<'_> {
    /// Those of another kind, or of a member that has gone, are among the world's problems.
    pub(super) fn stranded_values(&mut self, class: &Class, values: &Record) {
        for Stray { path, value, .. } in self.strays(class, values, values, StrandedBy::NoField) {
            let (class, name) = (self.assets.class_name(&class.id), path.join("."));
            self.warn(format!("{class} has no field '{name}'; its value, {value}, is kept"));
        }
    }

    /// Only what a row stores counts: an instance may inherit the fields of a message that it has replaced.
    pub(super) fn stranded_in_messages(&mut self, stored: &Component) {
        let has_compound = stored.values.iter().any(|(_, it)| it.as_record().is_some() || it.as_list().is_some());
        let Some(class) = has_compound.then(|| self.assets.class(&stored.class)).flatten() else { return };
        let held = class.fields.iter().filter(|field| field.has_message());
        let held = held.filter_map(|field| Some((field.name.clone(), field.stored(&stored.values)?.clone())));
        MessageValue::replace_all(&held.collect(), &mut |message| {
            for (name, value) in self.assets.message_class(&message.kind)?.stranded(&message.fields) {
                let kind = self.assets.message_name(&message.kind);
                self.warn(format!("the message {kind} has no field '{name}'; its value, {value}, is kept"));
            }
            None
        });
    }

    pub(super) fn hidden_overrides(&mut self, class: &Class, stored: &Record, in_force: &Record) {
        for Stray { path, value, .. } in self.strays(class, stored, in_force, StrandedBy::Hidden) {
            let (class, name) = (self.assets.class_name(&class.id), path.join("."));
            self.warn(format!("its override of {class}, {value}, has the former name '{name}', and its type's value hides it; migrate it"));
        }
    }

    fn strays(&self, class: &Class, stored: &Record, in_force: &Record, cause: StrandedBy) -> Vec<Stray> {
        let mut found = strays(&class.fields, stored, in_force);
        let is_broken = || matches!(class.id, ClassId::Script(script) if sound_class(self.assets, script).is_none());
        found.retain(|stray| stray.cause == cause && !is_broken());
        found
    }

    pub(super) fn custom_values(&mut self, class: &Class, values: &Record) {
        for field in class.fields.iter().filter(|field| field.has_custom_kind() && field.stored(values).is_some()) {
            let Err(error) = self.kinds.validate(field, &field.value_in(values), &[]) else { continue };
            let message = format!("{} field '{}' {error}", self.assets.class_name(&class.id), field.name);
            if matches!(error, KindError::Refused(_)) || self.kind_failures.insert(message.clone()) {
                self.error(message);
            }
        }
    }
}
