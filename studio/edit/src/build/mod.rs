//! Building a game: a copy of the player, and a pack of what the start world and the "Always include" assets reach.
//!
//! The costly steps each go through the [`Cache`], under a hash of all that they read. So a rebuild decodes no world and
//! no image that is unchanged, and its bytes are those of a first build.

mod cache;
mod catalogue;
mod checking;
mod contents;
mod folder;
mod parts;
mod player;
mod progress;
mod reach;
mod report;
mod rows;
mod secret;
mod textures;

use std::io;
use std::path::{Path, PathBuf};

use cache::Cache;
use contents::Contents;
use folder::Staging;
use player::Player;
pub use player::usual_player;
pub use progress::{BuildProgress, BuildStage};
pub use report::{AssetSize, BuildReport};

use crate::{Assets, Error, Problem, Project};

/// Where a game is to go.
#[derive(Clone, Debug)]
pub struct Build {
    pub folder: PathBuf,
    /// The program to copy.
    pub player: PathBuf,
    /// A folder for what later builds can use again. Any number of projects can share it.
    pub cache: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("the project has {}, so nothing was built", if .0.len() == 1 { "an error" } else { "errors" })]
    Problems(Vec<Problem>),
    #[error("the build was cancelled")]
    Cancelled,
    #[error(transparent)]
    Failed(#[from] Error),
}

type Result<T, E = BuildError> = std::result::Result<T, E>;

/// What every step of a build has at hand.
struct Workshop<'a> {
    assets: &'a Assets,
    cache: Cache,
    rows: rows::RowHashes,
    progress: &'a BuildProgress,
}

impl Build {
    /// Builds the project as its file now stands, even if another program is editing it.
    ///
    /// Unless it succeeds, the last build in the folder stays as it was.
    pub fn run(&self, project: &Path, progress: &BuildProgress) -> Result<BuildReport> {
        // A pool of its own, so that no import or listing queues behind the textures.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(refused)?;
        pool.install(|| self.run_on(&Project::open_read_only(project)?, progress))
    }

    fn run_on(&self, project: &Project, progress: &BuildProgress) -> Result<BuildReport> {
        let (assets, cache) = (&**project.assets(), Cache::new(self.cache.clone()));
        let shop = Workshop { assets, cache, rows: Default::default(), progress };
        let key = secret::pack_key(assets)?;
        let player = Player::open(&self.player, key)?;
        let all = assets.descendants(None);
        let warnings = shop.check(project, &all);
        assets.require_sound()?;
        let warnings = warnings?;
        let start_world = project.start_world().ok_or_else(|| refused("the project has no world to start in"))?;
        let contents = Contents::gather(&shop, start_world, &all)?;

        let staging = Staging::begin(&self.folder, player.file_name())?;
        let mut report = shop.write_pack(&contents, key, &staging)?;
        progress.begin(BuildStage::Finishing, 0)?;
        let caveat = player.stage(&staging, &shop.cache)?;
        assets.take_failure().and(assets.require_sound())?;
        progress.go_on()?;
        (report.player, report.pack) = staging.commit()?;
        report.player_bytes = player.length();
        report.warnings = shop.warnings(&contents, warnings);
        report.warnings.extend(caveat.map(|caveat| Problem::warning(assets, None, None, caveat)));
        report.runs_here = player.runs_here();
        shop.cache.trim();
        Ok(report)
    }
}

fn refused(why: impl ToString) -> BuildError {
    Error::Refused(why.to_string()).into()
}

/// Names the file in an error of writing it.
fn unwritable(path: &Path) -> impl Fn(io::Error) -> BuildError {
    move |error| refused(format!("'{}' cannot be written: {error}", path.display()))
}
