//! The commits in which one asset changed.

use std::sync::Arc;

use loam_scene::{ContentHash, Key};
use rustc_hash::FxHashMap;

use super::Tree;
use super::contents::Entry;
use super::facts::FactCache;
use crate::git::{Commit, Oid, Repository};
use crate::{Error, Progress, Result};

const FIRST_PAGE: usize = 64;

/// What a commit has of the asset.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Unreadable,
    Absent,
    Present(ContentHash),
}

struct Search<'a> {
    repository: &'a Arc<Repository>,
    asset: Key,
    progress: &'a Progress,
    cache: FactCache,
    sights: FxHashMap<Oid, Sight>,
}

impl Tree {
    /// The commits that `tip` reaches in which this asset was added, changed, moved or deleted, newest first.
    /// A merge counts if it differs from each parent. A commit that cannot be read is passed over.
    pub fn commits_touching(
        repository: &Arc<Repository>,
        tip: &Oid,
        asset: Key,
        limit: usize,
        progress: &Progress,
    ) -> Result<Vec<Commit>> {
        let cache = FactCache::load(repository);
        let mut search = Search { repository, asset, progress, cache, sights: FxHashMap::default() };
        let (mut found, mut seen) = (Vec::new(), 0);
        loop {
            let page = repository.log(tip, None, seen, seen.max(FIRST_PAGE))?;
            if page.is_empty() {
                return Ok(found);
            }
            seen += page.len();
            for commit in page {
                if found.len() >= limit {
                    return Ok(found);
                }
                found.extend(search.touches(&commit)?.then_some(commit));
            }
        }
    }
}

impl Search<'_> {
    fn touches(&mut self, commit: &Commit) -> Result<bool> {
        let own = self.sight(&commit.id)?;
        if own == Sight::Unreadable || (own == Sight::Absent && commit.parents.is_empty()) {
            return Ok(false);
        }
        for parent in &commit.parents {
            if self.last_readable(parent)? == own {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn last_readable(&mut self, commit: &Oid) -> Result<Sight> {
        let mut next = Some(commit.clone());
        while let Some(commit) = next {
            match self.sight(&commit)? {
                Sight::Unreadable => {}
                sight => return Ok(sight),
            }
            next = self.repository.log(&commit, None, 0, 1)?.pop().and_then(|it| it.parents.into_iter().next());
        }
        Ok(Sight::Absent)
    }

    fn sight(&mut self, commit: &Oid) -> Result<Sight> {
        self.progress.go_on()?;
        if let Some(known) = self.sights.get(commit) {
            return Ok(*known);
        }
        let sight = match Tree::read_with(self.repository, commit, &mut self.cache, self.progress) {
            Ok(tree) => tree.entry(self.asset).map_or(Sight::Absent, |entry| Sight::Present(fingerprint(entry))),
            Err(Error::Failed(_)) => Sight::Unreadable,
            Err(other) => return Err(other),
        };
        self.sights.insert(commit.clone(), sight);
        Ok(sight)
    }
}

fn fingerprint(entry: &Entry) -> ContentHash {
    let files = entry.head.iter().chain(entry.shards.all()).map(|sheet| &sheet.file).chain(&entry.text);
    let ids = String::from_iter(files.map(|file| file.id.to_string()));
    ContentHash::of(format!("{:?}/{}/{ids}", entry.parent, entry.name).as_bytes())
}
