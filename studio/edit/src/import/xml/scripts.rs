//! Storing the scripts whose text is in the XML.

use std::sync::Arc;

use loam_formats::xml::{Problem, ScriptForm};
use loam_scene::{Key, Library, Script, ScriptError};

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
                let unread = ScriptError {
                    script: Some(claim.key),
                    name: asset.name.to_string(),
                    line: None,
                    message: String::new(),
                };
                let (text, bindings) = (form.last_good.clone().unwrap_or(form.text.clone()), form.aliases.clone());
                let loaded = asset.script.as_ref().and_then(|script| script.loaded.clone());
                asset.script =
                    Some(Arc::new(Script { text, loaded, bindings, error: Some(unread), ..Script::default() }));
                changed.push((claim.key, form));
            }
            asset.always_include =
                definition.always_include.unwrap_or(asset.always_include && definition.key.is_none());
            let changes_before = transaction.change_count();
            transaction.put_asset(claim.key, Some(asset))?;
            self.note_outcome(index, transaction.change_count() > changes_before);
        }
        save_all(transaction, changed.iter().map(|(key, form)| (*key, form.last_good.as_ref().unwrap_or(&form.text))))?;
        save_all(
            transaction,
            changed.iter().filter(|(_, form)| form.last_good.is_some()).map(|(key, form)| (*key, &form.text)),
        )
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

/// Those that fail are tried again for as long as that helps, since one may have needed another that came after it.
fn save_all<'s>(transaction: &mut Transaction<'_>, scripts: impl Iterator<Item = (Key, &'s Arc<str>)>) -> Result<()> {
    let mut unsaved = Vec::from_iter(scripts);
    loop {
        let count = unsaved.len();
        unsaved.iter().try_for_each(|(key, text)| transaction.save_script(*key, text))?;
        unsaved.retain(|(key, _)| transaction.assets().script(*key).is_some_and(|script| script.error.is_some()));
        if unsaved.len() == count {
            return Ok(());
        }
    }
}
