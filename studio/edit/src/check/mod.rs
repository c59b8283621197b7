//! Finding what is wrong with a project.

mod assets;
mod problem;
mod reminders;
mod values;
mod worlds;

use std::path::Path;
use std::sync::Arc;

use loam_runtime::Kinds;
use loam_scene::{Key, ScriptError};
use rustc_hash::FxHashSet;

use self::problem::DAMAGED;
use crate::{Asset, Assets, Project, Result};

pub use self::problem::{Problem, Severity};

impl Project {
    /// Reads the whole project. Errors come before warnings.
    pub fn check(&self) -> Result<Vec<Problem>> {
        self.flush()?;
        let mut check = Check::new(self);
        for key in self.assets.descendants(None).into_iter().chain([Asset::SETTINGS]) {
            check.passes(key);
        }
        self.assets.read(|reader| Ok(reader.check()?))?.into_iter().for_each(|problem| check.in_file(problem));
        self.assets.lints().into_iter().for_each(|lint| check.lint(lint));
        check.problems.extend(self.reminders_of_recovery());
        Ok(check.into_problems())
    }

    /// As [`Project::check`], for a file that may be too damaged to open.
    pub fn check_file(path: &Path) -> Result<Vec<Problem>> {
        Self::stand_in(path, Arc::new(Assets::open(path, true)?)).check()
    }
}

/// The problems so far, and the place being looked at.
pub(crate) struct Check<'a> {
    assets: &'a Assets,
    kinds: Kinds,
    /// A kind's code that fails is reported once, rather than for each value.
    kind_failures: FxHashSet<String>,
    typesetter: loam_text::Typesetter,
    problems: Vec<Problem>,
    /// Those of the problems that a build passes on: gaps in fonts, and stale navigation.
    pub(crate) build_warnings: Vec<Problem>,
    asset: Option<Key>,
    entity: Option<Key>,
}

impl<'a> Check<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        let (kinds, kind_failures) = (Kinds::new(project.library()), FxHashSet::default());
        Self {
            assets: &project.assets,
            kinds,
            kind_failures,
            typesetter: Default::default(),
            problems: Vec::new(),
            build_warnings: Vec::new(),
            asset: None,
            entity: None,
        }
    }

    /// Looks at one asset, and tells whether it is sure to be free of errors.
    pub(crate) fn passes(&mut self, key: Key) -> bool {
        let before = self.problems.len();
        self.asset = Some(key);
        // Listing the assets and naming them meets the same failures, which belong to other assets.
        self.assets.take_failure().ok();
        if let Err(error) = self.asset(key).and_then(|()| self.assets.take_failure()) {
            self.error(error.to_string());
        }
        self.kind_failures.is_empty() && self.problems[before..].iter().all(|found| found.severity != Severity::Error)
    }

    pub(crate) fn dangling(&mut self, asset: Key, used: Key) {
        self.asset = Some(asset);
        self.error(format!("refers to an asset that is gone ({used})"));
        self.asset = None;
    }

    /// Puts a problem of the file with the asset and the entity that it hurts, where there are any.
    fn in_file(&mut self, problem: loam_mud::Problem) {
        use loam_mud::Problem::{ChangedAsset, ChangedRow, CorruptBlob, DanglingUse, MissingBlob};
        let (assets, what) = match problem {
            DanglingUse { asset, used } => return self.dangling(asset, used),
            ChangedAsset { asset } => (vec![asset], "this asset is not as it was saved".to_owned()),
            ChangedRow { asset, row } => {
                let world = self.assets.is_loaded(asset).then(|| self.assets.world(asset).ok()).flatten();
                self.entity = Some(row).filter(|_| world.is_some_and(|world| world.entity(row).is_some()));
                (vec![asset], format!("entity {row} is not as it was saved"))
            }
            CorruptBlob(hash) | MissingBlob(hash) => {
                (self.assets.read(|reader| Ok(reader.assets_with_blob(hash)?)).unwrap_or_default(), problem.to_string())
            }
            other => (Vec::new(), other.to_string()),
        };
        for asset in assets.iter().copied().map(Some).chain(assets.is_empty().then_some(None)) {
            self.asset = asset;
            self.error(format!("{DAMAGED}: {what}"));
        }
        (self.asset, self.entity) = (None, None);
    }

    pub(crate) fn into_problems(mut self) -> Vec<Problem> {
        // What could not be read has been reported.
        self.assets.take_failure().ok();
        self.problems.sort();
        self.problems.dedup_by(|one, other| one.is_damage() && one == other);
        self.problems
    }

    fn lint(&mut self, lint: ScriptError) {
        self.asset = lint.script;
        self.report(Severity::Warning, lint.line, lint.message);
    }

    fn error(&mut self, message: String) {
        self.report(Severity::Error, None, message);
    }

    fn warn(&mut self, message: String) {
        self.report(Severity::Warning, None, message);
    }

    fn report(&mut self, severity: Severity, line: Option<u32>, message: String) {
        let asset = self.asset.map(|key| self.assets.path_despite_damage(key));
        let entity =
            self.asset.zip(self.entity).and_then(|(world, key)| Some(self.assets.world(world).ok()?.path(key)));
        self.problems.push(Problem { severity, asset, entity, line, message, keys: (self.asset, self.entity) });
    }
}
