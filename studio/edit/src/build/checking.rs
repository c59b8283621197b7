//! The check before a build, and the warnings after it.
//!
//! It finds the errors that `loam check` does, but for damage in parts of the file that no asset reads. A world that has
//! passed is not read again until something changes that its verdict rests on.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use loam_runtime::mentions;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Field, Key, Library, Script};

use super::cache::Recipe;
use super::catalogue::without_comments;
use super::contents::Contents;
use super::{BuildError, BuildStage, Result, Workshop};
use crate::check::Check;
use crate::{Asset, Problem, Project, Severity};

/// For each asset, what the check of a world can see of it, and the assets that this leads on to.
type Sights = BTreeMap<Key, (ContentHash, Vec<Key>)>;

impl Workshop<'_> {
    /// Gives the warnings about fonts, since players' computers may show such text otherwise than this one.
    pub(super) fn check(&self, project: &Project, all: &[Key]) -> Result<Vec<Problem>> {
        self.progress.begin(BuildStage::Checking, all.len() + 1)?;
        // An asset whose record cannot be read is missing from the list.
        self.assets.take_failure()?;
        let (mut check, mut sights) = (Check::new(project), Sights::new());
        let script_names = ContentHash::of(&self.assets.script_names().to_vec().to_bytes());
        for &key in all.iter().chain(&[Asset::SETTINGS]) {
            let has_entities = self.assets.kind(key).is_some_and(AssetKind::has_entities);
            let verdict = has_entities.then(|| self.verdict_on(key, script_names, &mut sights)).transpose()?;
            let (is_known, before) =
                (verdict.is_some_and(|it| self.cache.get(it) == Some(true)), check.build_warnings.len());
            if !is_known && check.passes(key) && check.build_warnings.len() == before {
                verdict.inspect(|verdict| self.cache.put(*verdict, &true));
            }
            let gone = self.assets.uses(key).into_iter().filter(|used| self.assets.get(*used).is_none());
            gone.for_each(|used| check.dangling(key, used));
            self.progress.advance()?;
        }
        let build_warnings = std::mem::take(&mut check.build_warnings);
        let mut errors = check.into_problems();
        errors.retain(|problem| problem.severity == Severity::Error);
        if errors.is_empty() { Ok(build_warnings) } else { Err(BuildError::Problems(errors)) }
    }

    fn verdict_on(&self, world: Key, script_names: ContentHash, sights: &mut Sights) -> Result<Recipe> {
        let (mut seen, mut unvisited) = (BTreeMap::new(), vec![world]);
        while let Some(key) = unvisited.pop() {
            if seen.contains_key(&key) {
                continue;
            }
            let (sight, leads) = match sights.entry(key) {
                Entry::Occupied(known) => &*known.into_mut(),
                Entry::Vacant(new) => &*new.insert(self.sight_of(key)?),
            };
            seen.insert(key, *sight);
            unvisited.extend(leads);
        }
        let own = (world, self.assets.values(world));
        Ok(self.cache.recipe("verdict", &(own, (script_names, Vec::from_iter(seen)))))
    }

    fn sight_of(&self, key: Key) -> Result<(ContentHash, Vec<Key>)> {
        let Some(script) = self.assets.script(key) else {
            let mut leads = self.assets.uses(key);
            if let Some(font) = self.assets.get(key).filter(|asset| asset.kind == AssetKind::Font) {
                return Ok((ContentHash::of(&(font.blob, font.values.clone()).to_bytes()), leads));
            }
            if self.assets.kind(key) == Some(AssetKind::Graph) {
                return Ok((ContentHash::of(&self.assets.values(key).to_bytes()), Vec::new()));
            }
            let is_seen = |kind| {
                matches!(kind, AssetKind::Script | AssetKind::Font | AssetKind::Graph) || AssetKind::Type.accepts(kind)
            };
            leads.retain(|used| self.assets.kind(*used).is_some_and(is_seen));
            return Ok((self.row_hash(key)?, leads));
        };
        let mut class = script.loaded.as_ref().map(|loaded| without_comments(&loaded.class));
        // A field kind's own code judges its values.
        let runs_code = class.iter().flat_map(|class| &class.fields).any(Field::has_custom_kind);
        let code = if runs_code { self.code_reached_by(key) } else { Vec::new() };
        if let Some(class) = &mut class {
            class.methods.clear();
            // A list's or record's default is merged with what is stored. Of any other, only its soundness counts.
            for field in class.fields.iter_mut().filter(|field| field.members().is_empty()) {
                field.default = field.problem_with(&field.default).is_some().into();
            }
        }
        Ok((ContentHash::of(&((class, script.bindings.clone()), code).to_bytes()), Vec::new()))
    }

    fn code_reached_by(&self, script: Key) -> Vec<ContentHash> {
        let (mut code, mut unvisited) = (BTreeMap::new(), vec![script]);
        while let Some(key) = unvisited.pop() {
            if let Some(script) = self.assets.script(key)
                && code.insert(key, ContentHash::of(script.text.as_bytes())).is_none()
            {
                unvisited.extend(script.bindings.iter().map(|(_, bound)| *bound));
            }
        }
        code.into_values().collect()
    }

    /// Where the built game may differ from the one in the editor.
    pub(super) fn warnings(&self, contents: &Contents, mut warnings: Vec<Problem>) -> Vec<Problem> {
        let shipped = BTreeSet::from_iter(contents.assets().map(|(key, _)| *key));
        let mut left_out = self.assets.script_names().to_vec();
        left_out.extend(self.assets.graph_names().iter().cloned());
        left_out.retain(|(_, key)| !shipped.contains(key));
        warnings.retain(|it| it.keys.0.is_some_and(|asset| shipped.contains(&asset)));
        for (key, asset) in contents.assets() {
            let mut warn = |line, message| warnings.push(Problem::warning(self.assets, Some(*key), line, message));
            if let Some(image) = asset.missing_image() {
                warn(None, format!("the image '{image}' is missing, so the game shows a placeholder"));
            }
            let Some(script) = &asset.script else { continue };
            for (name, named) in left_out.iter().filter(|(name, _)| mentions(&script.text, name)) {
                let is_quoted = |line: &str| ['"', '\''].iter().any(|q| line.contains(&format!("{q}{name}{q}")));
                if let Some(line) = first_line(script, is_quoted) {
                    let advice = "if it is needed, mark it \"Always include\"";
                    let kind = if self.assets.kind(*named) == Some(AssetKind::Graph) { "graph" } else { "script" };
                    warn(
                        Some(line),
                        format!("the {kind} '{name}' is named only in a string, and was left out; {advice}"),
                    );
                }
            }
            // With every script shipped, any computed name finds what it does in the editor.
            for found in
                script.warnings.iter().filter(|found| !left_out.is_empty() && found.message.contains("computed"))
            {
                warn(found.line, format!("{}; mark any that it does \"Always include\"", found.message));
            }
        }
        warnings.sort();
        warnings
    }
}

/// Counted from 1, and not in a comment.
fn first_line(script: &Script, is_wanted: impl Fn(&str) -> bool) -> Option<u32> {
    let code = |line| str::split(line, "--").next().unwrap_or_default();
    script.text.lines().position(|line| is_wanted(code(line))).map(|index| index as u32 + 1)
}
