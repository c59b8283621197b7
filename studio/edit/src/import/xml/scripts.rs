//! Storing the scripts whose text is in the XML.

use loam_formats::xml::{Problem, ScriptForm};
use loam_scene::{Key, Library};

use super::Importer;
use crate::xml_form::script_form;
use crate::{Asset, Result, Transaction};

impl Importer<'_> {
    /// All get their texts before any is run, since they may need each other.
    pub(super) fn store_scripts(&mut self, transaction: &mut Transaction<'_>, indices: Vec<usize>) -> Result<()> {
        let mut changed: Vec<(Key, ScriptForm)> = Vec::new();
        for index in indices {
            let (definition, claim) = (&self.xml.bundle.definitions[index], self.claims[index]);
            let form = self.read(transaction, definition, |reader, it| reader.script(it));
            let Some(form) = self.problems.note(form) else { continue };
            let mut asset = Asset::clone(&*transaction.asset(claim.key)?);
            let old = asset.script.as_ref().map(|script| script_form(script, &**transaction.assets()));
            if claim.is_held {
                if old.is_none_or(|old| old.text != form.text) {
                    self.warn_of_held(transaction, index);
                }
                continue;
            }
            let is_changed = old.is_none_or(|old| {
                // A script that has been renamed since is known by the name in the text all the same.
                old.text != form.text
                    || form
                        .aliases
                        .iter()
                        .any(|(name, key)| asset.script.as_ref().and_then(|it| it.bound(name)) != Some(*key))
            });
            if is_changed {
                asset = asset.with_unread_script(claim.key, &form);
                changed.push((claim.key, form));
            }
            asset.always_include =
                definition.always_include.unwrap_or(asset.always_include && definition.key.is_none());
            let changes_before = transaction.change_count();
            transaction.put_asset(claim.key, Some(asset))?;
            self.note_outcome(index, transaction.change_count() > changes_before);
        }
        transaction.read_scripts(&changed)
    }

    /// An export holds a broken script as the project did. Any other must load.
    pub(super) fn note_script_errors(&mut self, transaction: &Transaction<'_>) {
        for (index, definition) in self.xml.bundle.definitions.iter().enumerate() {
            let claim = self.claims[index];
            let script = transaction.assets().script(claim.key).filter(|_| !claim.is_held);
            let Some(error) = script.and_then(|script| script.error.clone()) else { continue };
            match &definition.file {
                Some(file) if error.script == Some(claim.key) => {
                    self.problems.add(Problem::new(file, error.line, error.message))
                }
                None if definition.key.is_some() => self.warn(&definition.spot.problem(error)),
                _ => self.problems.add(definition.spot.problem(error)),
            }
        }
    }
}
