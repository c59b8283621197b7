use std::path::Path;
use std::sync::Arc;

use loam_mud::Reader;
use loam_scene::Library;

use super::Assets;
use crate::Result;

/// Follows a project that other programs change.
///
/// It holds no snapshot, which would make their log grow for as long as it runs. So an asset that is first read late
/// may be newer than the rest.
pub struct Revisions {
    reader: Reader,
    seen: u64,
}

impl Revisions {
    /// Also gives the assets as they are now.
    pub fn follow(path: &Path) -> Result<(Self, Arc<Assets>)> {
        let reader = Reader::open(path)?;
        Ok((Self { seen: reader.revision()?, reader }, read_with_code(path)?))
    }

    /// The assets anew, if a change has been saved since the last call.
    pub fn take(&mut self) -> Result<Option<Arc<Assets>>> {
        let revision = self.reader.revision()?;
        let assets = (revision != self.seen).then(|| read_with_code(self.reader.file_path())).transpose()?;
        self.seen = revision;
        Ok(assets)
    }
}

/// A script or graph that cannot be read is an error here, and does not pass for deleted.
fn read_with_code(path: &Path) -> Result<Arc<Assets>> {
    let assets = Assets::open(path, false)?;
    drop((assets.script_names(), assets.graph_names()));
    assets.take_failure()?;
    Ok(Arc::new(assets))
}
