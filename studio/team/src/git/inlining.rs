//! Taking LFS pointers out of commits that were made before the remote turned out to have no LFS.

use std::collections::BTreeMap;

use super::{Edit, File, Oid, Repository};
use crate::{Progress, Result};

impl Repository {
    /// The same history, but where a commit that the remote lacks adds a pointer, the file has the content itself.
    /// Authors, times and messages stay, so doing it again gives the same id. With no such pointer, that is `tip`.
    pub fn without_pointers(&self, tip: &Oid, progress: &Progress) -> Result<Oid> {
        let pointers = self.unsent_pointers(tip, progress)?;
        if pointers.is_empty() {
            return Ok(tip.clone());
        }
        let store = self.large_store()?;
        // A file that was never downloaded stays a pointer.
        let mut contents =
            pointers.values().map(|pointer| progress.go_on().map(|()| store.get(pointer).unwrap_or(pointer.text())));
        let blobs: BTreeMap<_, _> = pointers.keys().zip(self.store(&mut contents)?).collect();

        let mut copies = BTreeMap::new();
        for commit in self.unsent(tip, &["--topo-order", "--reverse"])? {
            progress.go_on()?;
            let inlined = |file: File| Some(Edit::Put(File { id: blobs.get(&file.id)?.clone(), ..file }));
            let edits: Vec<_> = self.files(&commit)?.into_iter().filter_map(inlined).collect();
            if let Some(copy) = self.copy_commit(&commit, &copies, &edits)? {
                copies.insert(commit, copy);
            }
        }
        Ok(copies.remove(tip).unwrap_or_else(|| tip.clone()))
    }

    /// `None` if the copy would not differ.
    fn copy_commit(&self, commit: &Oid, copies: &BTreeMap<Oid, Oid>, edits: &[Edit]) -> Result<Option<Oid>> {
        let text = self.content(commit, "commit")?;
        let end_of_header = text.windows(2).position(|pair| pair == b"\n\n").map_or(text.len(), |place| place + 2);
        let (header, message) = text.split_at(end_of_header);
        let lines = || header.split_inclusive(|&byte| byte == b'\n');
        let ids = |label: &'static str| {
            lines().filter_map(move |line| Oid::parse(str::from_utf8(line).ok()?.strip_prefix(label)?.trim_end()))
        };
        if edits.is_empty() && !ids("parent ").any(|parent| copies.contains_key(&parent)) {
            return Ok(None);
        }
        let parents: Vec<_> = ids("parent ").map(|parent| copies.get(&parent).cloned().unwrap_or(parent)).collect();
        let people: Vec<_> =
            lines().filter(|line| line.starts_with(b"author ") || line.starts_with(b"committer ")).collect();
        self.write_commit(&people.concat(), message, &parents, ids("tree ").next().as_ref(), edits).map(Some)
    }
}
