//! Replacing the two files of a build together.
//!
//! Both are made whole in a hidden folder beside their places. The pack takes its final name there, then the player is
//! moved out, then the pack. A build that is killed between the last two steps leaves a player that finds its pack in
//! the hidden folder, and the next build moves it. Files are replaced and never written to, so a running game goes on.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use loam_scene::shipped::STAGING_FOLDER;

use super::{Result, player, refused, unwritable};

const PACK: &str = "game.pack";
const UNFINISHED_PACK: &str = "pack.part";
const NEW_PLAYER: &str = "player.part";
/// Windows lets a running program be moved, but not replaced.
const RUNNING_PLAYER: &str = "player.old";
const LOCK: &str = "lock";

pub(super) struct Staging {
    hidden: PathBuf,
    player: PathBuf,
    pack: PathBuf,
    _lock: File,
}

impl Staging {
    pub(super) fn begin(folder: &Path, player_name: &str) -> Result<Self> {
        let (hidden, player, pack) = (folder.join(STAGING_FOLDER), folder.join(player_name), folder.join(PACK));
        if folder.exists() && !folder.is_dir() {
            return Err(refused(format!("'{}' is a file; a build needs a folder", folder.display())));
        }
        refuse_to_clobber(&player, &pack)?;
        // The folder may have come with the project.
        if let Some(link) = [hidden.clone(), hidden.join(LOCK)].into_iter().find(|path| path.is_symlink()) {
            return Err(refused(format!("'{}' is a symbolic link, which is not followed; delete it", link.display())));
        }
        fs::create_dir_all(&hidden).map_err(unwritable(folder))?;
        let lock = File::create(hidden.join(LOCK)).map_err(unwritable(folder))?;
        // A file system that has no locks is no reason to refuse.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(refused(format!("another build is writing to '{}'", folder.display())));
        }
        let staging = Self { hidden, player, pack, _lock: lock };
        staging.tidy();
        Ok(staging)
    }

    pub(super) fn pack(&self) -> &Path {
        &self.pack
    }

    pub(super) fn player(&self) -> &Path {
        &self.player
    }

    pub(super) fn unfinished_pack(&self) -> PathBuf {
        self.hidden.join(UNFINISHED_PACK)
    }

    /// With no file here, the player stays as it is.
    pub(super) fn new_player(&self) -> PathBuf {
        self.hidden.join(NEW_PLAYER)
    }

    /// Tells where the player and the pack are.
    pub(super) fn commit(self) -> Result<(PathBuf, PathBuf)> {
        let (whole_pack, old_player) = (self.hidden.join(PACK), self.hidden.join(RUNNING_PLAYER));
        fs::rename(self.unfinished_pack(), &whole_pack).map_err(unwritable(&self.pack))?;
        flush_folder(&self.hidden);
        if self.new_player().exists() && fs::rename(self.new_player(), &self.player).is_err() {
            fs::rename(&self.player, &old_player).map_err(unwritable(&self.player))?;
            let replaced = fs::rename(self.new_player(), &self.player);
            replaced.inspect_err(|_| drop(fs::rename(&old_player, &self.player))).map_err(unwritable(&self.player))?;
        }
        fs::rename(&whole_pack, &self.pack).map_err(unwritable(&self.pack))?;
        self.pack.parent().into_iter().for_each(flush_folder);
        Ok((self.player.clone(), self.pack.clone()))
    }

    /// Completes a replacement that got as far as the player, and drops any other.
    fn tidy(&self) {
        let whole_pack = self.hidden.join(PACK);
        if self.new_player().exists() {
            fs::remove_file(whole_pack).ok();
            if !self.player.exists() {
                fs::rename(self.hidden.join(RUNNING_PLAYER), &self.player).ok();
            }
        } else {
            fs::rename(whole_pack, &self.pack).ok();
        }
        for name in [UNFINISHED_PACK, NEW_PLAYER, RUNNING_PLAYER] {
            fs::remove_file(self.hidden.join(name)).ok();
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.tidy();
        fs::remove_file(self.hidden.join(LOCK)).and_then(|()| fs::remove_dir(&self.hidden)).ok();
    }
}

/// Makes renamings durable, on the systems where a folder can be opened.
fn flush_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// Either file may be damaged, as long as the other shows that the two are a build.
fn refuse_to_clobber(player: &Path, pack: &Path) -> Result<()> {
    let mut start = [0; loam_pack::MAGIC.len()];
    let has_pack = pack.is_file() && File::open(pack).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    let is_build = (has_pack && start == loam_pack::MAGIC) || player::is_player(player);
    let is_in_the_way = |file: &&Path| file.symlink_metadata().is_ok() && !(is_build && file.is_file());
    match [player, pack].into_iter().find(is_in_the_way) {
        Some(file) => Err(refused(format!(
            "'{}' is not from a build, and would be replaced; move it, or build into another folder",
            file.display()
        ))),
        None => Ok(()),
    }
}
