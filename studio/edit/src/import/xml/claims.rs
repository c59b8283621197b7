//! Deciding which asset of the project each of the file's becomes.

use std::path::Path;

use loam_formats::xml::Definition;
use loam_mud::fold_name;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Key, Library, Value};

use super::Importer;
use super::edits::was_edited;
use crate::error::refuse;
use crate::import::read::Content;
use crate::{Asset, Assets, Error, Result, Transaction};

#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) key: Key,
    pub(super) is_new: bool,
    /// The project's own version stays.
    pub(super) is_held: bool,
    /// It has changed in the project since this file last filled it.
    pub(super) is_edited: bool,
}

impl Importer<'_> {
    pub(super) fn claim_all(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        for (index, definition) in self.xml.bundle.definitions.iter().enumerate() {
            let claim = self.claim(transaction, definition).map_err(|error| match error {
                Error::PathTaken { what, by } => {
                    Error::PathTaken { what: self.worded(&definition.spot.problem(what)), by }
                }
                other => Error::Xml(definition.spot.problem(other).into()),
            })?;
            self.keys.extend(definition.key.map(|key| (key, claim.key)));
            let folder = definition.folder.clone().unwrap_or_else(|| format!("{}s", definition.kind));
            for name in [&definition.name, &format!("{folder}/{}", definition.name)] {
                self.names.entry(fold_name(name.trim())).or_default().push(index);
            }
            self.claims.push(claim);
        }
        Ok(())
    }

    pub(super) fn claim(&mut self, transaction: &mut Transaction<'_>, definition: &Definition) -> Result<Claim> {
        let (assets, kind, name) = (transaction.assets().clone(), definition.kind, definition.name.as_str());
        let model = definition.model.map(|index| self.claims[index]);
        loam_mud::check_name(name)?;
        let folder = self.folder_for(definition);
        if kind == AssetKind::Folder {
            let is_new = assets.find(&format!("{folder}/{name}")).is_none();
            let key = transaction.folders(&format!("{folder}/{name}"))?.unwrap_or(Asset::SETTINGS);
            self.claimed.insert(key);
            return Ok(Claim { key, is_new, is_held: false, is_edited: false });
        }
        let at_path =
            model.map_or_else(|| assets.find(&format!("{folder}/{name}")), |it| assets.child(Some(it.key), name));
        let is_class = kind.has_class_name(name);
        let taken_by = at_path.or_else(|| is_class.then(|| assets.find_named(name)).flatten());

        let fits = |key: &Key| {
            let is_alike = assets.kind(*key) == Some(kind) && assets.owning_model(*key) == model.map(|model| model.key);
            is_alike && !self.claimed.contains(key)
        };
        let origin = origin_name(&assets, definition, model);
        let made_here = match &definition.file {
            Some(file) => file.canonicalize().ok().and_then(|file| self.linked.get(&file).copied()),
            None => transaction.local(&origin).and_then(|key| Key::from_bytes(&key).ok()),
        };
        let can_be_copied = is_authored(kind) && !definition.is_dependency && model.is_none();
        let has_name = |key: &Key| assets.info(*key).is_some_and(|info| fold_name(&info.name) == fold_name(name));
        let keyed = definition.key.filter(|key| !can_be_copied || has_name(key));
        let is_sent = can_be_copied && self.options.into.is_some();
        let is_placed = |key: &Key| !is_sent || at_path == Some(*key);
        let known = keyed.into_iter().chain(made_here).filter(fits).find(is_placed);

        let mut claim = match (known, taken_by) {
            (Some(key), _) => {
                let is_edited = !self.options.replace && was_edited(transaction, definition, key);
                let is_projects = is_edited || made_here != Some(key);
                let is_held = definition.is_dependency && !self.options.replace && is_projects;
                Claim { key, is_new: false, is_held, is_edited }
            }
            (None, Some(other)) if self.claimed.contains(&other) => {
                let advice = definition.file.as_ref().map(|_| {
                    let tag = kind.name().to_lowercase();
                    format!("; give one of the files another name, with <{tag} name=\"…\" file=\"…\"/>")
                });
                refuse!("'{}' is defined twice{}", assets.path(other), advice.unwrap_or_default())
            }
            (None, Some(other)) if Some(other) != self.starter || kind != AssetKind::World => {
                transaction.asset_of_kind(other, kind)?;
                let is_same = self.is_same(&assets, definition, other);
                if !(is_same || self.options.replace || model.is_some()) {
                    return Err(Error::PathTaken {
                        what: format!("'{}' already exists", assets.path(other)),
                        by: other,
                    });
                }
                Claim {
                    key: other,
                    is_new: false,
                    is_held: is_same && definition.file.is_none() && !self.options.replace,
                    is_edited: false,
                }
            }
            (None, starter) => {
                let is_free = |key: &Key| key.bits() > u64::from(u16::MAX) && assets.get(*key).is_none();
                let key = definition.key.filter(is_free).or(starter).unwrap_or_else(Key::generate);
                starter.into_iter().try_for_each(|starter| transaction.put_asset(starter, None))?;
                match model {
                    Some(model) => transaction.put_asset(key, Some(Asset::new(Some(model.key), name, kind)))?,
                    None => {
                        let parent = transaction.folders(&folder)?;
                        transaction.place(key, Asset::new(parent, name, kind))?;
                    }
                }
                if starter.is_some() {
                    transaction.set_asset_field(Asset::SETTINGS, &["startWorld"], Some(Value::Asset(key)))?;
                }
                Claim { key, is_new: true, is_held: false, is_edited: false }
            }
        };
        claim.is_held = model.map_or(claim.is_held, |model| model.is_held && !claim.is_new);
        if !claim.is_held && definition.file.is_none() && made_here != Some(claim.key) {
            // A dependency that was there before must not come to count as this file's.
            if claim.is_new || !definition.is_dependency || known.is_none() {
                transaction.put_local(origin, claim.key.to_bytes());
            }
        }
        self.claimed.insert(claim.key);
        Ok(claim)
    }

    fn folder_for(&self, definition: &Definition) -> String {
        let usual =
            || if definition.kind == AssetKind::Folder { String::new() } else { format!("{}s", definition.kind) };
        match (&self.options.into, &definition.folder) {
            (Some(into), Some(folder)) => format!("{into}/{folder}"),
            (Some(into), None) if is_authored(definition.kind) => into.clone(),
            (_, folder) => folder.clone().unwrap_or_else(usual),
        }
    }

    /// Whether the project has this very script, image, sound or font, though from elsewhere.
    fn is_same(&self, assets: &Assets, definition: &Definition, key: Key) -> bool {
        let Some(asset) = assets.get(key) else { return false };
        let has_text = |text: &str| asset.script.as_ref().is_some_and(|script| *script.text == *text);
        match definition
            .file
            .as_ref()
            .and_then(|file| self.xml.files.get(file)?.as_ref().ok())
            .map(|file| &file.content)
        {
            Some(Content::Script(text)) => has_text(text),
            Some(Content::Texture(file) | Content::Font(file) | Content::Sound { file, .. }) => {
                asset.original() == Some(file.hash())
            }
            Some(_) => false,
            None if definition.kind == AssetKind::Script => has_text(definition.inline_text()),
            None => definition.data.is_some() && asset.original() == definition.data,
        }
    }
}

fn is_authored(kind: AssetKind) -> bool {
    matches!(kind, AssetKind::World | AssetKind::Type | AssetKind::Material | AssetKind::Graph)
}

/// The name of the local value that tells which asset this element of this file became.
pub(super) fn origin_name(assets: &Assets, definition: &Definition, model: Option<Claim>) -> String {
    let file = definition.spot.file().canonicalize().unwrap_or_else(|_| definition.spot.file().to_owned());
    let file: &Path = file.strip_prefix(assets.directory()).unwrap_or(&file);
    let holder = model.map(|model| model.key.to_string()).or(definition.folder.clone()).unwrap_or_default();
    let place = fold_name(&format!("{holder}/{}", definition.name));
    format!("xml/{}", ContentHash::of(format!("{}\n{}\n{place}", file.display(), definition.kind).as_bytes()))
}
