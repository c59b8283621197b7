use std::collections::BTreeMap;
use std::path::PathBuf;

use loam_scene::{AssetKind, Key};

use crate::Problem;

/// What a build wrote.
#[derive(Clone, Debug, Default)]
pub struct BuildReport {
    pub player: PathBuf,
    pub player_bytes: u64,
    /// Whether the player is a program for this system.
    pub runs_here: bool,
    pub pack: PathBuf,
    pub pack_bytes: u64,
    pub is_encrypted: bool,
    /// The largest first.
    pub assets: Vec<AssetSize>,
    /// What may behave otherwise in the built game than in the editor.
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetSize {
    pub key: Key,
    pub path: String,
    pub kind: AssetKind,
    /// What it adds to the pack. Content that several assets share counts for the first.
    pub bytes: u64,
    /// What the game reads for it, once that is expanded.
    pub loaded_bytes: u64,
    /// How it is stored, where there was a choice.
    pub form: String,
    /// Whether this build had to convert it, rather than find it ready.
    pub was_converted: bool,
}

impl BuildReport {
    /// The number and bytes of the assets of each kind, the largest first.
    pub fn by_kind(&self) -> Vec<(AssetKind, usize, u64)> {
        let mut kinds = BTreeMap::<AssetKind, (usize, u64)>::new();
        for asset in &self.assets {
            let (count, bytes) = kinds.entry(asset.kind).or_default();
            (*count, *bytes) = (*count + 1, *bytes + asset.bytes);
        }
        let mut kinds = Vec::from_iter(kinds.into_iter().map(|(kind, (count, bytes))| (kind, count, bytes)));
        kinds.sort_by_key(|(_, _, bytes)| std::cmp::Reverse(*bytes));
        kinds
    }

    /// The header, the key table, and the names and fields of all assets.
    pub fn index_bytes(&self) -> u64 {
        self.pack_bytes - self.assets.iter().map(|asset| asset.bytes).sum::<u64>()
    }
}
