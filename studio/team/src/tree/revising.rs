//! The files that one asset is to have after a commit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_formats::xml::{Rows, Tracked};
use loam_scene::{AssetKind, Key};

use super::contents::Entry;
use super::facts::Sheet;
use super::scripts::needs_to_be_verbatim;
use super::shards::{Shard, Shards, Span, divide};
use super::{Tree, paths};
use crate::git::File;
use crate::{Delta, Item, Progress, Result, Version};

pub(super) enum Content<'a> {
    KeptSheet(&'a Sheet),
    KeptText(&'a File),
    New(New),
}

pub(super) enum New {
    Sheet(Box<Tracked>),
    Text(Arc<str>),
}

/// An asset that is there after the commit.
pub(super) struct Revision<'a> {
    pub(super) tree: &'a Tree,
    pub(super) delta: &'a Delta,
    pub(super) key: Key,
    pub(super) kind: AssetKind,
    /// Its path, less any suffix.
    pub(super) base: &'a str,
}

impl Content<'_> {
    pub(super) fn text(text: Arc<str>) -> Self {
        Self::New(New::Text(text))
    }

    fn sheet(tracked: Tracked) -> Self {
        Self::New(New::Sheet(tracked.into()))
    }
}

impl<'a> Revision<'a> {
    /// Each with its path. What did not change keeps its blob, and is not read.
    pub(super) fn files(&self, progress: &Progress) -> Result<Vec<(String, Content<'a>)>> {
        let entry = self.tree.entry(self.key);
        let head_path = paths::head(self.base, self.kind);
        let old_head = entry.and_then(|entry| entry.head.as_ref()).filter(|head| head.facts.key == Some(self.key));
        let is_touched = self.delta.mark(self.key).is_some();
        if let Some((head, entry)) = old_head.zip(entry).filter(|(_, entry)| !is_touched && has_no_shards(entry)) {
            let text = entry.text.as_ref().map(|file| (paths::text(self.base), Content::KeptText(file)));
            return Ok([(head_path, Content::KeptSheet(head))].into_iter().chain(text).collect());
        }
        let (mut files, mut head_rows) = (Vec::new(), Rows::new());
        for (span, shard) in self.shards(entry, progress)? {
            let path = format!("{}/{}", paths::inside(self.base, self.kind), span.file_name());
            match shard {
                Shard::New(rows) if span == Span::ALL => head_rows = rows,
                Shard::New(rows) => files.push((path, Content::sheet(Tracked { rows, ..Tracked::default() }))),
                Shard::Kept(sheet) => files.push((path, Content::KeptSheet(sheet))),
            }
        }
        let change = self.delta.items.get(&self.key);
        if let Some(head) = old_head.filter(|head| change.is_none() && head.facts.row_count + head_rows.len() == 0) {
            files.push((head_path, Content::KeptSheet(head)));
            return Ok(files);
        }
        let item = change.map_or_else(|| self.tree.item(self.key), |change| Ok(change.after.clone()))?;
        let item = item.filter(|item| item.script.is_some() == (self.kind == AssetKind::Script));
        let item = item.ok_or_else(|| self.refusal("only a script has a text, and each has one"))?;
        let head = self.head(&item, head_rows);
        let old_text = entry.and_then(|entry| entry.text.as_ref());
        let is_as_before = |old: &Sheet| self.tree.source.tracked(&old.file).map(|old| *old == head);
        let kept_head = old_head.map(|old| Ok(is_as_before(old)?.then_some(old))).transpose()?.flatten();
        if let Some(script) = &item.script {
            // A file that was saved by hand is the same text only under the same head.
            let is_same =
                change.is_some_and(|it| it.before.as_ref().is_some_and(|before| before.script == item.script));
            let kept = old_text.filter(|_| is_same && kept_head.is_some()).map(Content::KeptText);
            files.push((paths::text(self.base), kept.unwrap_or_else(|| Content::text(script.text.clone()))));
        }
        files.push((head_path, kept_head.map_or_else(|| Content::sheet(head), Content::KeptSheet)));
        Ok(files)
    }

    fn head(&self, item: &Item, rows: Rows) -> Tracked {
        let script = item.script.clone().unwrap_or_default();
        Tracked {
            kind: Some(item.kind),
            key: Some(self.key),
            always_include: item.always_include,
            values: item.values.clone(),
            data: item.data,
            imported: item.imported.clone(),
            is_verbatim: needs_to_be_verbatim(&script.text),
            last_good: script.last_good,
            aliases: script.aliases,
            rows,
        }
    }

    fn shards(&self, entry: Option<&'a Entry>, progress: &Progress) -> Result<Vec<(Span, Shard<'a>)>> {
        let no_changes = BTreeMap::new();
        let changes = self.delta.rows.get(&self.key).unwrap_or(&no_changes);
        let (mut rows, closed) = match entry {
            Some(entry) => self.opened(&entry.shards, changes.keys().copied(), progress)?,
            None => Default::default(),
        };
        rows.retain(|(key, _)| !changes.contains_key(key));
        rows.extend(changes.iter().filter_map(|(key, change)| Some((*key, change.after.clone()?))));
        rows.sort_by_key(|(key, _)| *key);
        let mut shards = Vec::new();
        divide(&self.tree.source, Span::ALL, rows, closed, &mut shards)?;
        if !shards.is_empty() && !self.kind.has_entities() {
            return Err(self.refusal("only a world, type or model has entities"));
        }
        Ok(shards)
    }

    /// The rows of the files that these keys fall in and of the untidy ones, and the other files.
    fn opened(
        &self,
        shards: &'a Shards,
        keys: impl Iterator<Item = Key>,
        progress: &Progress,
    ) -> Result<(Rows, Vec<&'a Sheet>)> {
        let mut rows = self.tree.source.rows(&Vec::from_iter(&shards.untidy), progress)?;
        let hit = BTreeSet::from_iter(keys.chain(rows.iter().map(|it| it.0)).filter_map(|key| shards.tidy_around(key)));
        rows.extend(self.tree.source.rows(&Vec::from_iter(hit.iter().map(|index| &shards.tidy[*index])), progress)?);
        let closed = shards.tidy.iter().enumerate().filter(|(index, _)| !hit.contains(index));
        Ok((rows, closed.map(|(_, sheet)| sheet).collect()))
    }

    fn refusal(&self, cause: &str) -> crate::Error {
        self.tree.source.for_commit(None).failure(format_args!("{}: {cause}", self.base))
    }
}

fn has_no_shards(entry: &Entry) -> bool {
    entry.shards.all().all(|sheet| sheet.facts.kind.is_some())
}
