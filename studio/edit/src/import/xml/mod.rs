//! Importing Loam's XML: one file, with all that it includes and names, whole or not at all.
//!
//! Every asset gets its key and place first, so that anything can refer to anything. Content then follows in the order in
//! which it is needed: scripts for their schemas, types before what holds them, and the settings last.

mod claims;
mod content;
mod edits;
mod graphs;
mod scope;
mod scripts;
mod settings;
mod types;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_formats::xml::{Bundle, Problems};
use loam_mud::Blob;
use loam_runtime::TableReader;
use loam_scene::{AssetKind, ContentHash, Key, Library};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blobs::pack_file;
use super::files::Found;
use super::{FileReport, ImportOptions, ImportProgress, Outcome, Read, read_all};
use crate::error::refuse;
use crate::{Asset, Result, ToolProgress, Transaction};
use claims::Claim;

/// How many assets a report names.
const MOST_LISTED: usize = 200;

/// An XML file, read with all that it needs.
pub(super) struct XmlFile {
    pub(super) found: Found,
    bundle: Bundle,
    files: FxHashMap<PathBuf, Read>,
    blobs: FxHashMap<ContentHash, Arc<Blob>>,
}

struct Importer<'a> {
    xml: &'a XmlFile,
    options: ImportOptions,
    progress: &'a ToolProgress,
    entities_read: usize,
    entities_in_all: usize,
    /// One for each definition.
    claims: Vec<Claim>,
    claimed: FxHashSet<Key>,
    /// The project's key for each of the file's.
    keys: FxHashMap<Key, Key>,
    /// The definitions, by folded name and by folded path.
    names: FxHashMap<String, Vec<usize>>,
    /// The asset of each source file, by where that really is.
    linked: FxHashMap<PathBuf, Key>,
    /// The files that only a reference names, as far as they have been stored.
    named_files: FxHashMap<PathBuf, Key>,
    /// The empty world that the project was made with, if nothing has come of it.
    starter: Option<Key>,
    tables: TableReader,
    problems: Problems,
    warnings: Vec<String>,
    outcomes: Vec<(Key, Outcome)>,
}

impl XmlFile {
    /// One that another includes is left to that one. Materials and types come before the worlds that may need them.
    pub(super) fn read_all(found: Vec<Found>, options: &ImportOptions, progress: &ImportProgress) -> Vec<Self> {
        progress.expect(found.len());
        let read = |found: Found| {
            let bundle = (!progress.is_cancelled()).then(|| Bundle::read(&found.path))?;
            progress.advance();
            Some((found, bundle))
        };
        let mut all = Vec::from_iter(found.into_iter().filter_map(read));
        let files = Vec::from_iter(all.iter().map(|(_, bundle)| bundle.files.clone()));
        let includes = |outer: usize, inner: usize| files[inner].first().is_some_and(|it| files[outer].contains(it));
        let is_covered = |inner| {
            (0..files.len()).any(|it| it != inner && includes(it, inner) && (it < inner || !includes(inner, it)))
        };
        let mut covered = (0..files.len()).map(is_covered);
        all.retain(|_| covered.next() == Some(false));
        let has = |bundle: &Bundle, kind| bundle.definitions.iter().any(|definition| definition.kind == kind);
        all.sort_by_key(|(_, it)| {
            (
                has(it, AssetKind::World),
                !has(it, AssetKind::Material),
                !has(it, AssetKind::Graph),
                !has(it, AssetKind::Type),
            )
        });
        all.into_iter().map(|(found, bundle)| Self::with_files(found, bundle, options, progress)).collect()
    }

    pub(super) fn is_readable(&self) -> bool {
        self.bundle.problems == Problems::default()
    }

    pub(super) fn store(
        &self,
        transaction: &mut Transaction<'_>,
        options: &ImportOptions,
        progress: &ToolProgress,
    ) -> Result<FileReport> {
        self.bundle.problems.clone().or(())?;
        let (assets, changes_before) = (transaction.assets().clone(), transaction.change_count());
        let linked = assets.with_source_files().into_iter().filter(|key| assets.owning_model(*key).is_none());
        let (claims, claimed, keys, names, named_files, tables, problems, warnings, outcomes) = Default::default();
        let mut importer = Importer {
            xml: self,
            progress,
            entities_read: 0,
            entities_in_all: 0,
            // The window asks for that by offering the file to the asset that was in its way.
            options: ImportOptions { replace: options.replace || self.found.asset.is_some(), ..options.clone() },
            linked: linked.filter_map(|key| Some((assets.source_file(key)?, key))).collect(),
            starter: settings::starter_world(&assets),
            claims,
            claimed,
            keys,
            names,
            named_files,
            tables,
            problems,
            warnings,
            outcomes,
        };
        importer.claim_all(transaction)?;
        importer.store_all(transaction)?;
        importer.remember_contents(transaction);
        if let Some(warning) = importer.warnings.first().filter(|_| options.strict) {
            refuse!("{warning} (refused, because the import is strict)");
        }
        let has_changed = transaction.change_count() > changes_before;
        Ok(importer.report(transaction, has_changed))
    }

    fn with_files(found: Found, bundle: Bundle, options: &ImportOptions, progress: &ImportProgress) -> Self {
        let wanted = Vec::from_iter(bundle.likely_files.iter().map(|file| (file.clone(), false)));
        let files = bundle.likely_files.iter().cloned().zip(read_all(&wanted, &options.converters, progress)).collect();
        let hashes = Vec::from_iter(bundle.definitions.iter().filter_map(|definition| definition.data));
        let packed = |hash: ContentHash| Some((hash, pack_file(&bundle.data(hash).ok()?.0)));
        let blobs = hashes.into_par_iter().filter_map(packed).collect();
        Self { found, bundle, files, blobs }
    }

    /// Only Lua can name a file that was not foreseen.
    fn file(&self, path: &Path, options: &ImportOptions) -> Option<Read> {
        let unforeseen =
            || read_all(&[(path.to_owned(), false)], &options.converters, &ImportProgress::default()).pop();
        self.files.get(path).cloned().or_else(unforeseen)
    }
}

impl Importer<'_> {
    fn report(self, transaction: &Transaction<'_>, has_changed: bool) -> FileReport {
        let (assets, definitions) = (transaction.assets(), &self.xml.bundle.definitions);
        let start = assets.values(Asset::SETTINGS).get("startWorld").and_then(|world| world.as_asset());
        let rank = |(definition, claim): &(&loam_formats::xml::Definition, &Claim)| {
            let kind = [AssetKind::World, AssetKind::Type, AssetKind::Graph, AssetKind::Material]
                .iter()
                .position(|it| *it == definition.kind);
            Some((definition.is_dependency, kind?, Some(claim.key) != start))
        };
        let main =
            definitions.iter().zip(&self.claims).filter_map(|pair| Some((rank(&pair)?, pair.1))).min_by_key(|it| it.0);
        let (key, is_new) = main.map_or((Asset::SETTINGS, false), |(_, claim)| (claim.key, claim.is_new));
        let outcome = match (is_new, has_changed) {
            (true, _) => Outcome::Imported,
            (_, true) => Outcome::Updated,
            _ => Outcome::Unchanged,
        };
        let mut seen = FxHashSet::from_iter([key]);
        let is_news = |(other, outcome): &&(Key, Outcome)| {
            *outcome != Outcome::Unchanged && assets.owning_model(*other).is_none() && seen.insert(*other)
        };
        let mut changes = Vec::from_iter(
            self.outcomes.iter().filter(is_news).map(|(key, it)| format!("{it:?} {}", assets.path(*key))),
        );
        if let more @ 1.. = changes.len().saturating_sub(MOST_LISTED) {
            changes.splice(MOST_LISTED.., [format!("and {more} more")]);
        }
        FileReport {
            warnings: self.warnings,
            changes,
            ..FileReport::new(self.xml.found.path.clone(), Some(key), outcome)
        }
    }
}
