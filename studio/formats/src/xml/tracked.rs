//! The files that Git tracks, which `docs/git-format.md` specifies. Each stands alone: it is written and read with no
//! library, and says nothing of its asset's name or place.

use std::sync::Arc;

use loam_scene::{AssetKind, ContentHash, Key, Name, Record};

use super::Rows;

/// The root element of a file that holds only rows.
pub(super) const SHARD_TAG: &str = "entities";

/// What one file holds. Each `Value::Data` in it is the 32 bytes of a hash, in place of the data that has that hash.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tracked {
    /// `None` for a shard, which has only rows.
    pub kind: Option<AssetKind>,
    pub key: Option<Key>,
    pub always_include: bool,
    pub values: Record,
    pub data: Option<ContentHash>,
    pub imported: Record,
    /// The script's file is to be taken byte for byte.
    pub is_verbatim: bool,
    pub last_good: Option<Arc<str>>,
    /// In order.
    pub aliases: Vec<(Name, Key)>,
    /// In order of key.
    pub rows: Rows,
}

/// Whether its fields lie in a `<settings>`, since its element holds other things.
pub(super) fn has_settings_element(kind: AssetKind) -> bool {
    kind.has_entities() || kind == AssetKind::Script
}
