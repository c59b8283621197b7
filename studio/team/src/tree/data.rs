//! Bulk data, in files that are named by their hash.

use std::collections::BTreeSet;

use loam_scene::ContentHash;
use loam_scene::bulk::Data;

use super::committing::{Listing, put};
use super::{Draft, Tree, paths};
use crate::git::{File, Remote};
use crate::{Pieces, Progress, Result};

impl Tree {
    /// Visits bulk data, checked against its hash.
    pub fn read_data(
        &self,
        hashes: &BTreeSet<ContentHash>,
        remote: Option<&Remote>,
        progress: &Progress,
        visit: &mut dyn FnMut(ContentHash, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let (source, mut pointed_to) = (&self.source, Vec::<(ContentHash, &File)>::new());
        for (index, hash) in hashes.iter().enumerate() {
            progress.set("Reading bulk data", Some(index as f32 / hashes.len() as f32));
            progress.go_on()?;
            let missing = || source.failure(format_args!("the bulk data '{}' is missing", paths::data(*hash, false)));
            let file = self.contents.data.get(hash).ok_or_else(missing)?;
            // Plain data may look like a pointer, and `git lfs migrate` may have made it one: only its hash tells.
            let plain = (!paths::is_large(&file.path)).then(|| source.repository.read(&file.id)).transpose();
            match plain.map_err(|why| source.fault(file, why))?.filter(|bytes| ContentHash::of(bytes) == *hash) {
                Some(bytes) => visit(*hash, bytes)?,
                None => pointed_to.push((*hash, file)),
            }
        }
        let blobs = Vec::from_iter(pointed_to.iter().map(|(_, file)| file.id.clone()));
        source.repository.read_large(&blobs, remote, progress, &mut |index, bytes| match pointed_to[index] {
            (hash, _) if ContentHash::of(&bytes) == hash => visit(hash, bytes),
            (_, file) => Err(source.fault(
                file,
                "the content does not have the hash that names it; restore the file, and import a new one in Loam",
            )),
        })
    }

    /// Adds those of these that it has and that `pieces` lacks.
    pub fn read_pieces(
        &self,
        hashes: &BTreeSet<ContentHash>,
        remote: Option<&Remote>,
        progress: &Progress,
        pieces: &mut Pieces,
    ) -> Result<()> {
        let wanted = hashes.iter().filter(|hash| self.contents.data.contains_key(hash) && !pieces.contains_key(hash));
        let wanted = wanted.copied().collect();
        self.read_data(&wanted, remote, progress, &mut |hash, bytes| {
            pieces.insert(hash, Data(bytes.into()));
            Ok(())
        })
    }

    /// Lists this data, and stores what neither parent has.
    pub(super) fn add_data(
        &self,
        hashes: &BTreeSet<ContentHash>,
        draft: &Draft<'_>,
        listing: &mut Listing,
        progress: &Progress,
    ) -> Result<()> {
        let (source, mut new) = (self.source.for_commit(None), Vec::new());
        for hash in hashes {
            let mut parents = [self].into_iter().chain(draft.merged.map(|(second, _)| second));
            match parents.find_map(|tree| tree.contents.data.get(hash)) {
                Some(file) => drop(listing.insert(file.path.clone(), file.clone())),
                None => new.push(*hash),
            }
        }
        let ids = source.repository.store(&mut new.iter().enumerate().map(|(index, hash)| {
            progress.set("Storing bulk data", Some(index as f32 / new.len() as f32));
            progress.go_on()?;
            match (draft.data)(*hash)? {
                bytes if ContentHash::of(&bytes) != *hash => {
                    Err(source.failure(format_args!("the bulk data {hash} is damaged")))
                }
                bytes if draft.uses_lfs => source.repository.store_large(&bytes),
                bytes => Ok(bytes),
            }
        }))?;
        new.iter().zip(ids).for_each(|(hash, id)| _ = put(listing, paths::data(*hash, draft.uses_lfs), id));
        Ok(())
    }
}
