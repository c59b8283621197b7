//! Noticing that a server's pack has been replaced.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use loam_scene::AssetSource;

use crate::PackedAssets;

pub(super) struct Rebuilds {
    path: PathBuf,
    seen: Option<(SystemTime, u64)>,
}

impl Rebuilds {
    /// Call it before the pack is opened, so that no build is missed.
    pub(super) fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), seen: stamp(path) }
    }

    /// A pack that is still being copied fails, and is read again when more of it has come.
    pub(super) fn take(&mut self) -> Result<Option<Arc<dyn AssetSource>>, String> {
        let now = stamp(&self.path);
        if now.is_none() || now == self.seen {
            return Ok(None);
        }
        self.seen = now;
        Ok(Some(Arc::new(PackedAssets::open(&self.path).map_err(|error| error.to_string())?)))
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let about = path.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}
