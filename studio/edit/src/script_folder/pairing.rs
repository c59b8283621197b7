//! Finding which file is which script's.

use std::collections::{BTreeMap, BTreeSet};

use loam_mud::fold_name;
use loam_scene::{AssetKind, Key, Library};
use rustc_hash::FxHashSet;

use super::ScriptFolder;
use super::agreement::Pair;
use super::disk::Text;
use super::names::{file_for, is_stray_copy};
use crate::Assets;

/// The share of its lines that a file keeps if it was renamed and edited at once.
const LEAST_LIKENESS: f32 = 0.6;

impl ScriptFolder {
    /// Pairs each new script with the file that it is linked to or named like, or else with one to be written.
    pub(super) fn pair_new_scripts(&mut self, assets: &Assets) {
        let pairs = &mut self.agreement.pairs;
        let scripts = assets.of_kind(AssetKind::Script);
        let paired = FxHashSet::from_iter(pairs.iter().map(|pair| pair.key));
        for key in scripts.into_iter().filter(|key| !paired.contains(key)) {
            let path = assets.path(key);
            // It takes the place of a deleted one.
            if let Some(pair) = pairs.iter_mut().find(|pair| pair.path == path && assets.get(pair.key).is_none()) {
                pair.key = key;
                continue;
            }
            let wanted = file_for(&path, key);
            let (folded, source) = (fold_name(&wanted), assets.source_file(key));
            let linked = source.as_ref().and_then(|file| file.strip_prefix(&self.disk.root).ok()?.to_str());
            let is_free = |file: &&String| pairs.iter().all(|pair| pair.file != **file);
            let files = || self.disk.files.keys();
            let found = (files().find(|file| Some(file.as_str()) == linked).filter(is_free))
                .or_else(|| files().find(|file| fold_name(file) == folded).filter(is_free));
            if let Some(file) = found.or(Some(&wanted).filter(is_free)).cloned() {
                pairs.push(Pair { key, path, file, in_project: None, in_file: None });
            }
        }
    }

    /// Gives a passing name to each file that is to move from where another is to go. Two that swap would wait for ever.
    pub(super) fn make_way_for_moves(&mut self, assets: &Assets) {
        let goal = |pair: &Pair| {
            let path = assets.script(pair.key).map(|_| assets.path(pair.key)).filter(|path| *path != pair.path)?;
            Some(file_for(&path, pair.key)).filter(|file| *file != pair.file)
        };
        let goals = BTreeSet::from_iter(self.agreement.pairs.iter().filter_map(goal));
        for pair in self.agreement.pairs.iter_mut().filter(|pair| goals.contains(&pair.file) && goal(pair).is_some()) {
            let passing = file_for(&format!("moving {}", pair.key), pair.key);
            if self.disk.text(&pair.file).is_some() && self.disk.rename(&pair.file, &passing).is_ok() {
                pair.file = passing;
            }
        }
    }

    /// The readable files that are no script's.
    pub(super) fn new_files(&self) -> BTreeMap<String, Text> {
        let paired = BTreeSet::from_iter(self.agreement.pairs.iter().map(|pair| &pair.file));
        let files = self.disk.files.iter().filter(|(file, _)| !paired.contains(file) && !is_stray_copy(file));
        files.filter_map(|(file, found)| Some((file.clone(), found.text.clone().ok()?))).collect()
    }

    /// Takes the files that are renamed ones out of `new_files`: by content, then by name, then by likeness.
    pub(super) fn find_renames(&self, assets: &Assets, new_files: &mut BTreeMap<String, Text>) -> Vec<(Key, String)> {
        let mut matches = Vec::new();
        for pair in self.agreement.pairs.iter().filter(|pair| self.is_missing(pair)) {
            let Some(script) = assets.script(pair.key) else { continue };
            for (file, found) in &*new_files {
                let has_name = file.rsplit('/').next() == pair.file.rsplit('/').next();
                let has_text = Some(found.hash) == pair.in_file;
                let score =
                    f32::from(u8::from(has_text) * 4 + u8::from(has_name) * 2) + likeness(&script.text, &found.text);
                if score >= LEAST_LIKENESS {
                    matches.push((score, pair.key, file.clone()));
                }
            }
        }
        matches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut renamed = FxHashSet::default();
        matches.retain(|(_, key, file)| {
            !renamed.contains(key) && new_files.remove(file).is_some() && renamed.insert(*key)
        });
        matches.into_iter().map(|(_, key, file)| (key, file)).collect()
    }

    /// Whether its file was there, and has gone.
    pub(super) fn is_missing(&self, pair: &Pair) -> bool {
        pair.in_file.is_some() && !self.disk.files.contains_key(&pair.file) && !self.disk.is_blocked(&pair.file)
    }
}

fn likeness(a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|text| FxHashSet::from_iter(text.lines().map(str::trim).filter(|line| line.len() > 3)));
    a.intersection(&b).count() as f32 / a.len().max(b.len()).max(1) as f32
}
