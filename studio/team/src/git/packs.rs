//! Joining the small packs that every commit and fetch leaves.
//!
//! `git gc` takes as long as the whole history is large. This takes as long as the latest few commits are, runs beside an
//! operation, and keeps every object whether or not a branch reaches it.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk::{at, flush_folder};
use super::names::ID_BYTES;
use super::{Oid, Repository};
use crate::Result;

/// The size under which packs are joined, and how many objects to try as the base of each delta.
const TIERS: [(u64, &str); 2] = [(256 << 10, "--window=4"), (2 << 20, "--window=0")];
const JOINED_AT_ONCE: usize = 32;

impl Repository {
    pub(super) fn join_small_packs(&self) -> Result<()> {
        let folder = self.directory.join("objects/pack");
        let sized = |entry: fs::DirEntry| Some((entry.metadata().ok()?.len(), entry.path()));
        let mut packs: Vec<_> = fs::read_dir(&folder).map_err(at(&folder))?.flatten().filter_map(sized).collect();
        packs.retain(|(_, path)| path.extension().is_some_and(|extension| extension == "pack"));
        packs.sort();
        let mut rest = packs.as_slice();
        for (limit, window) in TIERS {
            let tier;
            (tier, rest) = rest.split_at(rest.partition_point(|(size, _)| *size < limit));
            if tier.len() >= JOINED_AT_ONCE {
                return self.join(
                    &folder,
                    tier.iter().take(2 * JOINED_AT_ONCE).map(|(_, path)| path).collect(),
                    window,
                );
            }
        }
        Ok(())
    }

    fn join(&self, folder: &Path, packs: Vec<&PathBuf>, window: &str) -> Result<()> {
        let mut ids = Vec::new();
        for index in packs.iter().map(|pack| pack.with_extension("idx")) {
            let listed = ids_in(&fs::read(&index).map_err(at(&index))?);
            ids.extend(listed.ok_or_else(|| self.failure("the index of a pack is corrupt"))?);
        }
        let Some(stem) = folder.join("pack").to_str().map(str::to_owned) else { return Ok(()) };
        let arguments = ["pack-objects", "--quiet", "--threads=1", "--delta-base-offset", window, &stem];
        let name = self.feed(&arguments, |input| ids.iter().try_for_each(|id| writeln!(input, "{id}")))?;
        flush_folder(folder);
        let joined = folder.join(format!("pack-{}.pack", name.trim()));
        for pack in packs.into_iter().filter(|pack| joined.is_file() && **pack != joined) {
            // Windows keeps a file that is being read. Its objects are then there twice until the next time.
            ["idx", "pack", "rev"].iter().try_for_each(|kind| fs::remove_file(pack.with_extension(kind))).ok();
        }
        Ok(())
    }
}

/// An index of version 2 has a header, 256 running counts, and then the ids.
fn ids_in(index: &[u8]) -> Option<Vec<Oid>> {
    let (counts, rest) = index.strip_prefix(b"\xfftOc\0\0\0\x02")?.split_at_checked(256 * 4)?;
    let count = usize::try_from(u32::from_be_bytes(*counts.last_chunk()?)).ok()?;
    Some(rest.as_chunks::<ID_BYTES>().0.get(..count)?.iter().map(Oid::from_bytes).collect())
}
