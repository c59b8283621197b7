//! Making a commit. All of the new tree's paths are worked out, but only what changed is read or written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use loam_formats::xml::{Tracked, read_tracked, write_tracked};
use loam_mud::check_name;
use loam_scene::{AssetKind, ContentHash, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::Contents;
use super::facts::{FactCache, Facts};
use super::layout::{DEEPEST, FORMAT, SETTINGS_NAME};
use super::names::escaped;
use super::revising::{Content, New, Revision};
use super::source::{MOST_MEGABYTES, Source, batches, in_parallel};
use super::{Draft, Tree, foreign, paths};
use crate::git::{Edit, File, Oid};
use crate::{Delta, Progress, Result, SETTINGS};

/// The files of a tree, by path.
pub(super) type Listing = BTreeMap<Vec<u8>, File>;

impl Tree {
    /// Makes a commit whose first parent is this tree's. It moves no branch.
    pub fn commit(&self, draft: &Draft<'_>, progress: &Progress) -> Result<Self> {
        let source = self.source.for_commit(None);
        let assets = self.bases(&source, draft.delta)?;
        let revised = in_parallel(&assets, progress, |(key, kind, base)| {
            Revision { tree: self, delta: draft.delta, key: *key, kind: *kind, base }.files(progress)
        })?;
        let mut wanted = Vec::from_iter(revised.into_iter().flatten());
        wanted.push((paths::MARKER.to_owned(), self.marker()));
        let mut cache = FactCache::load(&source.repository);
        let (mut listing, data) = store(&source, wanted, &mut cache, progress)?;
        self.add_data(&data, draft, &mut listing, progress)?;
        foreign::carry(self, draft.merged, &mut listing)?;
        let edits = edits(&self.contents.files, &listing);
        // What could not be read must never reach a teammate.
        let contents = Contents::survey(&source, listing.into_values().collect(), &mut cache, progress)?;
        let parents = Vec::from_iter(self.id().into_iter().chain(draft.merged.and_then(|it| it.0.id())).cloned());
        progress.go_on()?;
        let commit = source.repository.commit(&parents, draft.message, &edits)?;
        Ok(Self { source: source.for_commit(Some(commit)), contents: Arc::new(contents) })
    }

    /// Each asset that there is after the delta, with its path less any suffix.
    fn bases(&self, source: &Source, delta: &Delta) -> Result<Vec<(Key, AssetKind, String)>> {
        let old = self.contents.assets.iter().filter(|(key, _)| !delta.items.contains_key(key));
        let old = old.map(|(key, entry)| (*key, entry.parent, &entry.name, entry.kind));
        let new = delta.items.iter().filter_map(|(key, change)| Some((*key, change.after.as_ref()?)));
        let mut children = FxHashMap::<_, Vec<_>>::default();
        for (key, parent, name, kind) in old.chain(new.map(|(key, item)| (key, item.parent, &item.name, item.kind))) {
            check_name(name).map_err(|why| source.failure(why))?;
            if kind == AssetKind::Settings && (key, parent, name.as_str()) != (SETTINGS, None, SETTINGS_NAME) {
                return Err(source.failure(format_args!("'{name}' cannot be the project's settings")));
            }
            children.entry(parent).or_default().push((key, name, kind));
        }
        let (mut bases, mut unvisited) = (Vec::new(), vec![(None, paths::ASSETS.to_owned(), 0)]);
        while let Some((parent, folder, depth)) = unvisited.pop() {
            for (key, name, kind) in children.remove(&parent).unwrap_or_default() {
                let base = format!("{folder}/{}", escaped(name));
                if matches!(kind, AssetKind::Folder | AssetKind::Model) && depth < DEEPEST {
                    unvisited.push((Some(key), paths::inside(&base, kind), depth + 1));
                }
                bases.push((key, kind, base));
            }
        }
        if let Some((_, name, _)) = children.values().flatten().min() {
            return Err(source.failure(format_args!("'{name}' is in no folder, or over {DEEPEST} folders deep")));
        }
        let keys = FxHashSet::from_iter(bases.iter().map(|(key, ..)| *key));
        match delta.rows.iter().find(|(key, rows)| !keys.contains(key) && rows.values().any(|it| it.after.is_some())) {
            Some((key, _)) => Err(source.failure(format_args!("there are entities in the missing asset {key}"))),
            None => Ok(bases),
        }
    }

    fn marker(&self) -> Content<'_> {
        let old = self.contents.files.iter().find(|file| file.path == paths::MARKER.as_bytes());
        let text = || format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<loam format=\"{FORMAT}\"/>\n");
        old.map_or_else(|| Content::text(text().into()), Content::KeptText)
    }
}

pub(super) fn put(listing: &mut Listing, path: impl Into<Vec<u8>>, id: Oid) -> Option<File> {
    let path = path.into();
    listing.insert(path.clone(), File { path, mode: 0o100644, id })
}

/// Also gives the bulk data that the files refer to.
fn store(
    source: &Source,
    wanted: Vec<(String, Content<'_>)>,
    cache: &mut FactCache,
    progress: &Progress,
) -> Result<(Listing, BTreeSet<ContentHash>)> {
    let new = Vec::from_iter(wanted.iter().filter_map(|(path, content)| match content {
        Content::New(new) => Some((path, new)),
        _ => None,
    }));
    let written = batches(&new, "Committing", progress)
        .map(|batch| in_parallel(batch, progress, |(path, content)| bytes_of(source, path, content)));
    let mut blobs = written.flat_map(|batch| match batch {
        Ok(blobs) => Vec::from_iter(blobs.into_iter().map(Ok)),
        Err(failure) => vec![Err(failure)],
    });
    let mut ids = source.repository.store(&mut blobs)?.into_iter();
    let mut next_id = || ids.next().ok_or_else(|| source.failure("Git stored too few files"));
    let (mut listing, mut data) = (Listing::new(), BTreeSet::new());
    for (path, content) in &wanted {
        let (id, facts) = match content {
            Content::KeptSheet(sheet) => (sheet.file.id.clone(), Some(sheet.facts.clone())),
            Content::KeptText(file) => (file.id.clone(), None),
            Content::New(New::Sheet(tracked)) => (next_id()?, Some(Facts::of(tracked))),
            Content::New(New::Text(_)) => (next_id()?, None),
        };
        if let Some(facts) = facts {
            data.extend(&facts.data);
            cache.add(&id, facts);
        }
        if put(&mut listing, path.as_str(), id).is_some() {
            return Err(source.failure(format_args!("two assets would be at '{path}'")));
        }
    }
    Ok((listing, data))
}

fn bytes_of(source: &Source, path: &str, content: &New) -> Result<Vec<u8>> {
    let bytes = match content {
        New::Sheet(tracked) => proven_text(source, path, tracked)?.into_bytes(),
        New::Text(text) => text.as_bytes().to_vec(),
    };
    if bytes.len() > MOST_MEGABYTES << 20 {
        return Err(source.failure(format_args!("{path} would be larger than the limit of {MOST_MEGABYTES} MB")));
    }
    Ok(bytes)
}

/// The text, once it is seen to read back the same.
fn proven_text(source: &Source, path: &str, tracked: &Tracked) -> Result<String> {
    let text = write_tracked(tracked);
    let back = read_tracked(Path::new(path), text.as_bytes()).map_err(|why| source.failure(why))?;
    if back == *tracked {
        return Ok(text);
    }
    let changed = tracked.rows.iter().find(|row| !back.rows.contains(row));
    let what = changed.map_or_else(|| "a value".to_owned(), |(_, row)| format!("the entity '{}'", row.name()));
    Err(source.failure(format_args!("{path}: {what} has no exact form in XML")))
}

fn edits(old: &[File], new: &Listing) -> Vec<Edit> {
    let removed = old.iter().filter(|file| !new.contains_key(&file.path)).map(|file| Edit::Remove(file.path.clone()));
    let old = FxHashMap::from_iter(old.iter().map(|file| (&file.path, file)));
    removed.chain(new.values().filter(|file| old.get(&file.path) != Some(file)).cloned().map(Edit::Put)).collect()
}
