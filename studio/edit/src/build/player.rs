//! Finding the player, and copying it with the pack's key in it.

use std::env::consts::{EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use loam_pack::{KeySlot, PackKey};

use super::cache::{Cache, stamp};
use super::folder::Staging;
use super::{Result, refused, unwritable};
use crate::Error;

pub(super) struct Player {
    path: PathBuf,
    key: Option<PackKey>,
    stamp: (u64, u64),
    /// As `std::env::consts::OS` has it, if the file is a program.
    system: Option<&'static str>,
}

const LARGEST_PLAYER: u64 = 2 << 30;

/// The `loam-player` beside the running program. Beside `loam-next`, it is `loam-player-next` if there is one.
pub fn usual_player() -> Result<PathBuf, Error> {
    let lost = |error| Error::Refused(format!("the player cannot be found, since Loam's own file cannot: {error}"));
    let program = std::env::current_exe().and_then(fs::canonicalize).map_err(lost)?;
    let suffix = program.file_name().and_then(|name| name.to_str()?.strip_prefix("loam")).unwrap_or(EXE_SUFFIX);
    let [paired, plain] = [suffix, EXE_SUFFIX].map(|suffix| program.with_file_name(format!("loam-player{suffix}")));
    [paired, plain.clone()].into_iter().find(|file| file.is_file()).ok_or_else(|| {
        let advice = "Install Loam again, or give one as Player in the Build panel or with --player FILE";
        Error::Refused(format!("there is no player to build the game with: '{}' is missing. {advice}", plain.display()))
    })
}

pub(super) fn is_player(file: &Path) -> bool {
    let is_plausible = fs::metadata(file).is_ok_and(|facts| facts.is_file() && facts.len() <= LARGEST_PLAYER);
    is_plausible && fs::read(file).is_ok_and(|program| !slots_in(&program).is_empty())
}

impl Player {
    pub(super) fn open(path: &Path, key: Option<PackKey>) -> Result<Self> {
        let look = || {
            let (stamp, mut start) = (stamp(path)?, Vec::new());
            if !path.is_file() || !(1..=LARGEST_PLAYER).contains(&stamp.0) {
                return Err(io::Error::other("it is not a program"));
            }
            File::open(path)?.take(4).read_to_end(&mut start)?;
            let is_exe = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"));
            let system = match start[..] {
                _ if is_exe => Some("windows"),
                [b'M', b'Z', ..] => Some("windows"),
                [0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe] => Some("macos"),
                [0x7f, b'E', b'L', b'F'] => Some("linux"),
                _ => None,
            };
            Ok(Self { path: path.to_owned(), key, stamp, system })
        };
        look().map_err(|error| refused(format!("the player '{}' cannot be read: {error}", path.display())))
    }

    pub(super) fn file_name(&self) -> &'static str {
        if self.system == Some("windows") { "game.exe" } else { "game" }
    }

    pub(super) fn length(&self) -> u64 {
        self.stamp.0
    }

    pub(super) fn runs_here(&self) -> bool {
        self.system == Some(OS)
    }

    /// Makes a copy, unless the folder has the very one. Tells what the user should know of it.
    pub(super) fn stage(&self, staging: &Staging, cache: &Cache) -> Result<Option<String>> {
        let place = |file: &Path| std::path::absolute(file).unwrap_or_default().to_string_lossy().into_owned();
        let source = ((place(&self.path), self.stamp), self.key.map(|key| key.id()));
        let recipe = |copy: (u64, u64)| cache.recipe("player", &(source.clone(), (place(staging.player()), copy)));
        if let Some(caveat) = stamp(staging.player()).ok().and_then(|copy| cache.get(recipe(copy))) {
            return Ok(caveat);
        }
        let (file, failed) = (staging.new_player(), unwritable(staging.player()));
        let unreadable = |error| refused(format!("the player '{}' cannot be read: {error}", self.path.display()));
        let mut program = fs::read(&self.path).map_err(unreadable)?;
        let (has_slot, is_changed) = self.give_key(&mut program)?;
        write_program(&file, &program).map_err(&failed)?;
        let caveat = if !has_slot {
            Some(format!("'{}' does not look like a Loam player; it was copied as it is", self.path.display()))
        } else if is_changed && self.system == Some("macos") && !sign_ad_hoc(&file) {
            Some(
                "writing the key broke the player's signature; on a Mac, run 'codesign --force --sign - game'"
                    .to_owned(),
            )
        } else {
            None
        };
        cache.put(recipe(stamp(&file).map_err(&failed)?), &caveat);
        Ok(caveat)
    }

    /// Tells whether the program has a slot, and whether that changed. A universal one has a slot for each processor.
    fn give_key(&self, program: &mut [u8]) -> Result<(bool, bool)> {
        let (slots, name, own) = (slots_in(program), self.path.display(), KeySlot::own());
        if slots.is_empty() && self.key.is_some() {
            return Err(refused(format!("'{name}' is not a Loam player, so it cannot take the pack's key")));
        }
        for (start, slot) in &slots {
            if slot.version() != own.version() {
                let (theirs, ours) = (slot.version(), own.version());
                return Err(refused(format!("'{name}' is the player of Loam {theirs}; use that of Loam {ours}")));
            }
            program[*start..][..KeySlot::BYTES].copy_from_slice(slot.with_key(self.key).bytes());
        }
        Ok((!slots.is_empty(), slots.iter().any(|(_, slot)| slot.key() != self.key)))
    }
}

fn slots_in(program: &[u8]) -> Vec<(usize, KeySlot)> {
    let own = KeySlot::own();
    let starts = memchr::memmem::find_iter(program, own.mark());
    starts.filter_map(|start| Some((start, KeySlot::at_start_of(&program[start..])?))).collect()
}

fn write_program(path: &Path, program: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(program)?;
    file.sync_all()
}

/// macOS runs no program whose signature is broken. Only a Mac has the tool to renew it.
fn sign_ad_hoc(program: &Path) -> bool {
    let mut codesign = Command::new("/usr/bin/codesign");
    codesign.args(["--force", "--sign", "-", "--identifier", "game"]).arg(program).stderr(Stdio::null());
    cfg!(target_os = "macos") && codesign.status().is_ok_and(|status| status.success())
}
