//! Deciding which asset a file becomes, and storing it there.

use std::sync::Arc;

use loam_formats::extension_of;
use loam_mud::{Blob, fold_name};
use loam_scene::codec::Codec;
use loam_scene::{ContentHash, Key, Library, Record};
use rustc_hash::FxHashSet;

use super::files::Found;
use super::read::Content;
use super::sources::EXTENSION;
use super::{FileReport, Fingerprint, ImportOptions, Outcome, ReadFile};
use crate::error::refuse;
use crate::seal::{SEALED, link_seal};
use crate::{Asset, Assets, Error, Result, SourceLink, Transaction};

pub(super) struct Destinations<'a> {
    options: &'a ImportOptions,
    /// The assets that this import has stored.
    stored: FxHashSet<Key>,
}

impl<'a> Destinations<'a> {
    pub(super) fn new(options: &'a ImportOptions) -> Self {
        Self { options, stored: FxHashSet::default() }
    }

    pub(super) fn store(
        &mut self,
        transaction: &mut Transaction<'_>,
        found: &Found,
        file: ReadFile,
    ) -> Result<FileReport> {
        let key = self.claim(transaction, found, &file)?;
        let report = transaction.store_file(key, file)?;
        if let Some(warning) = report.warnings.first().filter(|_| self.options.strict) {
            refuse!("{warning} (refused, because the import is strict)");
        }
        self.stored.insert(key);
        Ok(report)
    }

    /// The asset that this file would be a reimport of.
    pub(super) fn linked_asset(&self, assets: &Assets, found: &Found, file: &ReadFile) -> Option<Key> {
        let (taken_by, kind) = (assets.find(&self.path_for(found, file)), file.kind());
        let is_linked = |key: &Key| assets.source_file(*key).as_ref() == file.files.first();
        found.asset.or(taken_by.filter(is_linked)).or_else(|| {
            // An asset that was moved or renamed is still the file's, unless the user asks for another place.
            if self.options.into.is_some() || (self.options.replace && taken_by.is_some()) {
                return None;
            }
            let is_own = |key: &Key| assets.kind(*key) == Some(kind) && assets.owning_model(*key).is_none();
            assets.imported_from(&file.files[0]).into_iter().rfind(|key| is_own(key) && !self.stored.contains(key))
        })
    }

    fn path_for(&self, found: &Found, file: &ReadFile) -> String {
        let name = found.path.file_stem().unwrap_or_default().display();
        // In a folder of the user's choice, a source may lie beside what was made of it.
        let mark = if found.is_source && self.options.into.is_some() { " (source)" } else { "" };
        let folder = self.options.into.clone().unwrap_or_else(|| format!("{}s", file.kind()));
        // A folder called `sounds` need not be nested in `Sounds`.
        let is_same = folder.rsplit('/').next().is_some_and(|last| fold_name(last) == fold_name(&found.root));
        let root = if is_same { "" } else { found.root.as_str() };
        format!("{folder}/{root}/{}/{name}{mark}", found.subfolder)
    }

    /// The asset for this file, made empty if it is new.
    fn claim(&self, transaction: &mut Transaction<'_>, found: &Found, file: &ReadFile) -> Result<Key> {
        let (assets, kind, path) = (transaction.assets().clone(), file.kind(), self.path_for(found, file));
        if let Some(linked) = self.linked_asset(&assets, found, file) {
            return Ok(linked);
        }
        let taken_by = assets.find(&path);
        let Some(key) = taken_by else { return transaction.create_at(&path, kind) };
        transaction.asset_of_kind(key, kind)?;
        let from = assets.source_file(key).map(|file| format!(", from {}", file.display())).unwrap_or_default();
        if self.stored.contains(&key) {
            refuse!("'{}' has just been imported{from}; import one of the two into another folder", assets.path(key));
        } else if !self.options.replace {
            return Err(Error::PathTaken { what: format!("'{}' already exists{from}", assets.path(key)), by: key });
        }
        Ok(key)
    }
}

impl Transaction<'_> {
    /// Makes a file the content and the source of an asset.
    pub(crate) fn store_file(&mut self, key: Key, file: ReadFile) -> Result<FileReport> {
        let old = self.asset_of_kind(key, file.kind())?;
        if old.part.as_ref().is_some_and(|part| part.missing.is_none()) {
            refuse!("'{}' comes with its model, and cannot have a file of its own", self.assets().path(key));
        }
        let ReadFile { path, files, fingerprint, content, mut warnings } = file;
        let is_new = *old == Asset::new(old.parent, &old.name, old.kind);
        let (changes_before, mut changes) = (self.change_count(), Vec::new());

        let source = SourceLink::new(&files[0], &files[1..], self.assets().directory());
        if source.is_none() {
            warnings.push("its path is not Unicode, so changes to the file will not be noticed".to_owned());
        }
        if let Some(name) = source.as_ref().and_then(|link| link_seal(key, link)) {
            self.put_local(name, SEALED.to_vec());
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
                self.put_asset(key, Some(Asset::clone(&*self.asset(key)?).with_original(blob)))?;
                self.apply_import_settings(key)?;
            }
            Content::Sound { file, seconds } => self.store_blob(key, &file, old.values.with("seconds", seconds))?,
            Content::Font(file) => self.store_blob(key, &file, old.values.clone())?,
            Content::Source(file) => {
                self.store_blob(key, &file, old.values.with(EXTENSION, extension_of(&files[0]).as_str()))?;
            }
            Content::Model(model) => {
                changes = self.store_model(key, &model, &mut warnings)?;
                self.assets().word_missing_images(key, &mut warnings);
            }
        }
        self.put_local(Fingerprint::local_name(key), fingerprint.to_bytes());

        let outcome = match self.change_count() {
            _ if is_new => Outcome::Imported,
            count if count == changes_before => Outcome::Unchanged,
            _ => Outcome::Updated,
        };
        self.note_reimport(key, outcome == Outcome::Updated);
        Ok(FileReport { warnings, changes, ..FileReport::new(path, Some(key), outcome) })
    }

    fn store_blob(&mut self, key: Key, blob: &Arc<Blob>, values: Record) -> Result<()> {
        let blob = Some(self.put_blob(blob));
        self.put_asset(key, Some(Asset { blob, values, ..Asset::clone(&*self.asset(key)?) }))
    }
}
