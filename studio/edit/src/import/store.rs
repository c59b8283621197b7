//! Deciding which asset a file becomes, and storing it there.

use std::path::PathBuf;

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Key, Library};
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Found;
use super::read::Content;
use super::{FileReport, Fingerprint, ImportOptions, Outcome, ReadFile};
use crate::error::refuse;
use crate::{Asset, Assets, Result, SourceLink, Transaction};

pub(super) struct Destinations<'a> {
    options: &'a ImportOptions,
    /// For each kind met so far, the asset that each source file is linked to.
    linked: FxHashMap<AssetKind, FxHashMap<PathBuf, Key>>,
    /// The assets that this import has stored.
    stored: FxHashSet<Key>,
}

impl<'a> Destinations<'a> {
    pub(super) fn new(options: &'a ImportOptions) -> Self {
        Self { options, linked: FxHashMap::default(), stored: FxHashSet::default() }
    }

    pub(super) fn store(
        &mut self,
        transaction: &mut Transaction<'_>,
        found: &Found,
        file: ReadFile,
    ) -> Result<FileReport> {
        let key = self.claim(transaction, found, &file)?;
        let report = transaction.store_file(key, file)?;
        self.stored.insert(key);
        Ok(report)
    }

    /// The asset for this file, made empty if it is new.
    fn claim(&mut self, transaction: &mut Transaction<'_>, found: &Found, file: &ReadFile) -> Result<Key> {
        if let Some(warning) = file.warnings.first().filter(|_| self.options.strict) {
            refuse!("{warning} (refused, because the import is strict)");
        }
        let (assets, kind) = (transaction.assets().clone(), file.kind());
        let folder = self.options.into.clone().unwrap_or_else(|| format!("{kind}s"));
        let path = format!("{folder}/{}/{}", found.subfolder, found.path.file_stem().unwrap_or_default().display());
        let taken_by = assets.find(&path);
        let is_linked = |key: &Key| source_of(&assets, *key).as_ref() == file.files.first();
        if let Some(same) = taken_by.filter(is_linked) {
            return Ok(same);
        }
        // An asset that was moved or renamed is still the file's, unless the user asks for another place.
        if self.options.into.is_none() && !(self.options.replace && taken_by.is_some()) {
            let sources = || assets.of_kind(kind).into_iter().filter_map(|key| Some((source_of(&assets, key)?, key)));
            let linked = self.linked.entry(kind).or_insert_with(|| sources().collect());
            if let Some(moved) = linked.get(&file.files[0]).copied().filter(is_linked) {
                return Ok(moved);
            }
        }
        let Some(key) = taken_by else { return transaction.create_at(&path, kind) };
        transaction.asset_of_kind(key, kind)?;
        let from = source_of(&assets, key).map(|file| format!(", from {}", file.display())).unwrap_or_default();
        if self.stored.contains(&key) {
            refuse!("'{}' has just been imported{from}; import one of the two into another folder", assets.path(key));
        } else if !self.options.replace {
            refuse!("'{}' already exists{from}; import into another folder, or use --replace", assets.path(key));
        }
        Ok(key)
    }
}

impl Transaction<'_> {
    /// Makes a file the content and the source of an asset.
    pub(crate) fn store_file(&mut self, key: Key, file: ReadFile) -> Result<FileReport> {
        let old = self.asset_of_kind(key, file.kind())?;
        let ReadFile { path, files, fingerprint, content, mut warnings } = file;
        let is_new = old.source.is_none() && old.script.is_none() && old.blob.is_none() && old.nodes.is_empty();
        let changes_before = self.change_count();

        let source = SourceLink::new(&files[0], &files[1..], self.assets().directory());
        if source.is_none() {
            warnings.push("its path is not Unicode, so changes to the file will not be noticed".to_owned());
        }
        self.put_asset(key, Some(Asset { source, ..Asset::clone(&old) }))?;
        match content {
            Content::Script(text) => {
                let (name, hash) =
                    (format!("imported/{key}"), |text: &str| ContentHash::of(text.as_bytes()).0.to_vec());
                let replaced = old.script.as_ref().filter(|script| *script.text != *text).zip(self.local(&name));
                if replaced.is_some_and(|(script, imported)| hash(&script.text) != *imported) {
                    warnings
                        .push("it replaces changes that were made in the project; undo brings them back".to_owned());
                }
                self.put_local(name, hash(&text));
                self.save_script(key, &text)?;
            }
            Content::Texture(image) => {
                let blob = Some(self.put_blob(&image));
                self.put_asset(key, Some(Asset { blob, ..Asset::clone(&*self.asset(key)?) }))?;
            }
            Content::Sound { file, seconds } => {
                let (blob, values) = (Some(self.put_blob(&file)), old.values.with("seconds", seconds));
                self.put_asset(key, Some(Asset { blob, values, ..Asset::clone(&*self.asset(key)?) }))?;
            }
            Content::Model(model) => self.store_model(key, model)?,
        }
        self.put_local(Fingerprint::local_name(key), fingerprint.to_bytes());

        let outcome = match self.change_count() {
            _ if is_new => Outcome::Imported,
            count if count == changes_before => Outcome::Unchanged,
            _ => Outcome::Updated,
        };
        Ok(FileReport { file: path, asset: Some(key), outcome, error: None, warnings })
    }
}

fn source_of(assets: &Assets, key: Key) -> Option<PathBuf> {
    Some(assets.get(key)?.source.as_ref()?.file(assets.directory()))
}
