//! Comparing each side with what was last agreed, and carrying changes across.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use loam_scene::{ContentHash, Key, Library};

use super::agreement::Pair;
use super::conflict::draft;
use super::disk::Text;
use super::intake::{Intake, take_in};
use super::names::file_for;
use super::{Conflict, FolderNews, ScriptFolder};
use crate::import::is_cut_short;
use crate::live_reload::SECOND_CHANCE;
use crate::{Assets, Project};

/// Some programs save by deleting the file and writing it later.
const ABSENCE: Duration = Duration::from_millis(2500);

/// Files that are missing, or have this text and look unfinished, with the time from which they are believed.
pub(super) type Doubts = BTreeMap<(String, Option<ContentHash>), Instant>;

/// One pass over the folder.
pub(super) struct Round {
    pub(super) now: Instant,
    pub(super) old_doubts: Doubts,
    pub(super) intake: Vec<(String, Intake)>,
    pub(super) troubles: Vec<String>,
}

impl ScriptFolder {
    pub(super) fn reconcile(&mut self, project: &mut Project, round: &mut Round) -> Vec<FolderNews> {
        let assets = project.assets().clone();
        let unreadable = self.disk.files.iter().filter_map(|(file, found)| Some((file, found.text.as_ref().err()?)));
        round.troubles.extend(unreadable.map(|(file, why)| format!("{file} is not mirrored: {why}")));
        self.make_way_for_moves(&assets);
        self.pair_new_scripts(&assets);
        let mut new_files = self.new_files();
        let renames = self.find_renames(&assets, &mut new_files);

        let (mut gone, mut kept) = (Vec::new(), Vec::new());
        let pairs = std::mem::take(&mut self.agreement.pairs);
        let written = pairs.iter().filter(|pair| pair.in_file.is_some() && assets.script(pair.key).is_some()).count();
        for mut pair in pairs {
            let mut is_kept = true;
            if let Some((_, file)) = renames.iter().find(|(key, _)| *key == pair.key) {
                round.intake.push((file.clone(), Intake::Rename(pair.key)));
                self.compare(project, &mut Pair { file: file.clone(), ..pair.clone() }, round, false).ok();
            } else if self.is_missing(&pair) && assets.script(pair.key).is_some() {
                gone.push(pair.clone());
            } else if !self.disk.is_blocked(&pair.file) {
                is_kept = self.compare(project, &mut pair, round, true).unwrap_or_else(|cause| {
                    round.troubles.push(format!("{} cannot be written: {cause}", pair.file));
                    true
                });
            }
            kept.extend(is_kept.then_some(pair));
        }
        self.agreement.pairs = kept;
        let is_emptied = written > 0 && gone.len() == written;
        gone.retain(|pair| self.believes(&pair.file, None, ABSENCE, round));
        if is_emptied {
            self.is_lost = gone.len() == written;
        } else {
            self.weigh_deletions(project, gone, round);
        }
        for (file, found) in new_files {
            if !is_cut_short(&found.text, None) || self.believes(&file, Some(found.hash), SECOND_CHANCE, round) {
                round.intake.push((file, Intake::Add(found.text)));
            }
        }
        self.apply_intake(project, round)
    }

    /// Tells whether the two are still a pair. Without `may_write`, the folder is left for the next round.
    fn compare(&mut self, project: &Project, pair: &mut Pair, round: &mut Round, may_write: bool) -> io::Result<bool> {
        let assets = project.assets();
        let Some(script) = assets.script(pair.key).map(|script| Text::new(script.text.clone())) else {
            return match self.disk.text(&pair.file) {
                Some(found) if Some(found.hash) == pair.in_file => self.disk.set_aside(&pair.file).map(|()| false),
                found => {
                    self.conflicts.extend(found.map(|found| Conflict::new(project, pair, Some(found))));
                    Ok(found.is_some())
                }
            };
        };
        let path = assets.path(pair.key);
        if path != pair.path && may_write {
            let file = file_for(&path, pair.key);
            if file != pair.file && self.disk.files.contains_key(&pair.file) {
                self.disk.rename(&pair.file, &file)?;
            }
            (pair.path, pair.file) = (path, file);
        }
        let found = self.disk.text(&pair.file).cloned();
        let has_project_changed = Some(script.hash) != pair.in_project;
        match found.filter(|found| Some(found.hash) != pair.in_file) {
            Some(found) if found.hash == script.as_read() => {
                (pair.in_project, pair.in_file) = (Some(script.hash), Some(found.hash));
            }
            Some(found) => {
                let is_unfinished = is_cut_short(&found.text, Some(&script.text));
                if is_unfinished && !self.believes(&pair.file, Some(found.hash), SECOND_CHANCE, round) {
                    return Ok(true);
                }
                if has_project_changed || draft(project, pair.key).is_some_and(|draft| draft != found.text) {
                    self.conflicts.push(Conflict::new(project, pair, Some(&found)));
                } else {
                    round.intake.push((pair.file.clone(), Intake::Save(pair.key, found.text)));
                }
            }
            None if has_project_changed && may_write => {
                self.disk.write_script(&pair.file, &script.text)?;
                (pair.in_project, pair.in_file) = (Some(script.hash), Some(script.as_read()));
            }
            None => {}
        }
        Ok(true)
    }

    /// A script goes with its file only if that loses no edit and breaks no reference.
    fn weigh_deletions(&mut self, project: &Project, mut gone: Vec<Pair>, round: &mut Round) {
        let assets = project.assets();
        let must_ask = |pair: &Pair, gone: &[Pair]| {
            text_hash(assets, pair.key) != pair.in_project
                || draft(project, pair.key).is_some()
                || assets.outside_users(&[pair.key]).iter().any(|user| gone.iter().all(|other| other.key != *user))
        };
        while let Some(index) = gone.iter().position(|pair| must_ask(pair, &gone)) {
            self.conflicts.push(Conflict::new(project, &gone.remove(index), None));
        }
        round.intake.extend(gone.into_iter().map(|pair| (pair.file, Intake::Delete(pair.key))));
    }

    fn apply_intake(&mut self, project: &mut Project, round: &mut Round) -> Vec<FolderNews> {
        let intake = std::mem::take(&mut round.intake);
        if intake.is_empty() {
            return Vec::new();
        }
        let taken = take_in(project, intake.clone()).map_err(|error| round.troubles.push(error.to_string()));
        let Ok((label, results)) = taken else { return Vec::new() };
        let (assets, pairs, mut news) = (project.assets(), &mut self.agreement.pairs, Vec::new());
        news.extend(results.iter().any(Result::is_ok).then_some(FolderNews::Step(label)));
        for ((file, change), result) in intake.into_iter().zip(results) {
            let refused = |error| round.troubles.push(format!("{file} is not mirrored: {error}"));
            let Ok(key) = result.map_err(refused) else { continue };
            let (path, hash) = (assets.path(key), text_hash(assets, key));
            match (change, pairs.iter().position(|pair| pair.key == key)) {
                (Intake::Delete(_), Some(index)) => {
                    let path = pairs.remove(index).path;
                    news.push(FolderNews::Warning(format!(
                        "'{path}' was deleted with its file. Undo brings both back"
                    )));
                }
                (Intake::Rename(_), Some(index)) => (pairs[index].path, pairs[index].file) = (path, file),
                (_, Some(index)) => (pairs[index].in_project, pairs[index].in_file) = (hash, hash),
                (_, None) => pairs.push(Pair { key, path, file, in_project: hash, in_file: hash }),
            }
            news.extend(assets.script(key).and_then(|script| script.error.clone()).map(FolderNews::ScriptError));
        }
        news
    }

    /// Whether a file has been in this state for long enough.
    pub(super) fn believes(&mut self, file: &str, text: Option<ContentHash>, wait: Duration, round: &Round) -> bool {
        let doubt = (file.to_owned(), text);
        let from = round.old_doubts.get(&doubt).copied().unwrap_or(round.now + wait);
        self.doubts.insert(doubt, from);
        from <= round.now
    }

    /// Whether the folder has been without its mark for long enough.
    pub(super) fn believes_lost(&mut self, round: &Round) -> bool {
        self.believes("", None, ABSENCE, round)
    }
}

pub(super) fn text_hash(assets: &Assets, script: Key) -> Option<ContentHash> {
    assets.script(script).map(|script| ContentHash::of(script.text.as_bytes()))
}
