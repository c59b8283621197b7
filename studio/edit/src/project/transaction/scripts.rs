//! Storing scripts with the schema that they declare.

use std::collections::VecDeque;
use std::sync::Arc;

use loam_formats::xml::ScriptForm;
use loam_runtime::{analyse_script, mentions};
use loam_scene::{AssetKind, Key, Library, Script, ScriptError};
use rustc_hash::FxHashMap;

use super::Transaction;
use crate::{Asset, Result};

/// A script may need a second look once one that it requires has healed. More would mean a cycle.
const MOST_LOOKS: usize = 3;

impl Transaction<'_> {
    pub fn create_script(&mut self, parent: Option<Key>, name: &str, text: &str) -> Result<Key> {
        let key = self.create(parent, name, AssetKind::Script)?;
        self.save_script(key, text)?;
        Ok(key)
    }

    /// Stores a script's text. If it does not load, the error is stored too and the last good version stays in force.
    pub fn save_script(&mut self, key: Key, text: &str) -> Result<()> {
        let asset = self.asset_of_kind(key, AssetKind::Script)?;
        if asset.script.as_ref().is_some_and(|script| *script.text == *text && script.error.is_none()) {
            return Ok(());
        }
        self.analyse(key, &asset, text.into())?;
        self.reload_scripts_around(key, &asset.name, false)
    }

    /// Loads scripts that were stored by [`Asset::with_unread_script`]: first their last good texts, then their newest.
    pub(crate) fn read_scripts(&mut self, forms: &[(Key, ScriptForm)]) -> Result<()> {
        self.save_all(forms.iter().map(|(key, form)| (*key, form.last_good.as_ref().unwrap_or(&form.text))).collect())?;
        self.save_all(
            forms.iter().filter(|(_, form)| form.last_good.is_some()).map(|(key, it)| (*key, &it.text)).collect(),
        )
    }

    /// Those that fail are tried again for as long as that helps, since one may have needed another that came after it.
    fn save_all(&mut self, mut unsaved: Vec<(Key, &Arc<str>)>) -> Result<()> {
        loop {
            let count = unsaved.len();
            unsaved.iter().try_for_each(|(key, text)| self.save_script(*key, text))?;
            unsaved.retain(|(key, _)| self.assets().script(*key).is_some_and(|script| script.error.is_some()));
            if unsaved.len() == count {
                return Ok(());
            }
        }
    }

    /// Analyses a script again, as it stands. Other assets are left alone.
    pub(super) fn reload_script(&mut self, key: Key) -> Result<()> {
        let asset = self.asset(key)?;
        asset.script.as_ref().map_or(Ok(()), |script| self.analyse(key, &asset, script.text.clone()))
    }

    /// Analyses the scripts whose fields, errors or bindings may depend on this one, directly or not.
    pub(crate) fn reload_scripts_around(&mut self, key: Key, name: &str, itself_too: bool) -> Result<()> {
        if itself_too {
            self.reload_script(key)?;
        }
        let assets = self.assets().clone();
        let scripts = assets.of_kind(AssetKind::Script);
        let mut looks: FxHashMap<Key, usize> = FxHashMap::default();
        let mut changed = VecDeque::from([(key, name.to_owned())]);
        while let Some((cause, name)) = changed.pop_front() {
            for &other in scripts.iter().filter(|other| **other != key) {
                let Some(old) = assets.script(other) else { continue };
                let depends = old.bindings.iter().any(|(_, bound)| *bound == cause) || mentions(&old.text, &name);
                let looks = looks.entry(other).or_default();
                if depends && *looks < if old.error.is_some() { MOST_LOOKS } else { 1 } {
                    *looks += 1;
                    self.reload_script(other)?;
                    changed.push_back((other, self.asset(other)?.name.to_string()));
                }
            }
        }
        Ok(())
    }

    fn analyse(&mut self, key: Key, asset: &Asset, text: Arc<str>) -> Result<()> {
        let library: Arc<dyn Library> = self.assets().clone();
        let mut script: Script = analyse_script(key, &asset.name, text, asset.script.as_deref(), &library);
        script.bindings.retain(|(_, bound)| library.info(*bound).is_some());
        self.put_asset(key, Some(Asset { script: Some(Arc::new(script)), ..asset.clone() }))
    }
}

impl Asset {
    /// It counts as broken until [`Transaction::read_scripts`], so that scripts that need each other can all get their
    /// texts before any is run.
    pub(crate) fn with_unread_script(self, key: Key, form: &ScriptForm) -> Self {
        let unread = ScriptError { script: Some(key), name: self.name.to_string(), line: None, message: String::new() };
        let (text, bindings) = (form.last_good.clone().unwrap_or(form.text.clone()), form.aliases.clone());
        let loaded = self.script.as_ref().and_then(|script| script.loaded.clone());
        let script = Script { text, loaded, bindings, error: Some(unread), ..Script::default() };
        Self { script: Some(Arc::new(script)), ..self }
    }
}
