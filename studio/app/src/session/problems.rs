//! What is wrong with the open world and with the project's scripts.

use std::collections::BTreeMap;

use loam_edit::{Assets, ChangeSet, Command};
use loam_scene::graph::{self, Fault, Parameter};
use loam_scene::problems::{Completeness, Mend, Problem, Problems};
use loam_scene::{AssetKind, Key, Library, Name, ScriptError, builtin};

use super::Session;
use super::findings::Findings;
use super::font_gaps::FontGaps;

#[derive(Default)]
pub(crate) struct ProjectProblems {
    pub(crate) in_world: Problems,
    /// The errors in the open world's settings.
    pub(crate) in_settings: Vec<String>,
    /// Each script that has an error, with that error.
    pub(crate) in_scripts: Vec<(Key, ScriptError)>,
    /// Warnings, which do not keep the game from playing.
    pub(crate) missing_textures: Vec<Key>,
    pub(crate) lints: Findings<ScriptError>,
    /// The errors in each graph.
    pub(crate) in_graphs: Findings<(Key, Fault)>,
    pub(crate) font_gaps: FontGaps,
    pub(crate) stranded: super::stranded::StrandedScan,
    count: usize,
    /// Grows whenever a problem comes, goes or changes.
    pub(crate) revision: u64,
    world: Option<Key>,
    /// Of the graphs that have changed, as they last were.
    parameters: BTreeMap<Key, BTreeMap<Name, Parameter>>,
}

impl Session {
    /// Takes in the warnings that other threads have found, and looks again where something has changed.
    pub(super) fn follow_warnings(&mut self) {
        let assets = self.project.assets();
        let is_linting = self.problems.lints.follow(&self.waker, || {
            let assets = assets.clone();
            move || {
                crate::provoking::panic_if_wanted(&assets, "a job");
                assets.lints()
            }
        });
        let is_checking = self.problems.in_graphs.follow(&self.waker, || {
            let assets = assets.clone();
            move || graph_errors(&assets)
        });
        if self.problems.font_gaps.follow(&self.waker, assets) || is_linting || is_checking {
            self.waiting.note();
        }
    }
}

impl ProjectProblems {
    /// Only another world, or a change to a script or to a graph's parameters, makes it look at every entity.
    pub(super) fn follow(&mut self, assets: &Assets, open: Option<Key>, changes: &ChangeSet) {
        if self.revision == 0
            || changes.assets.iter().any(|key| assets.kind(*key).is_none_or(|kind| kind == AssetKind::Texture))
        {
            self.missing_textures = assets.missing_textures();
        }
        let may_be_script = |key: &Key| assets.kind(*key).is_none_or(|kind| kind == AssetKind::Script);
        let may_be_message = |key: &Key| may_be_script(key) || assets.kind(*key) == Some(AssetKind::Graph);
        let may_be_named = |key: &Key| may_be_message(key) || assets.kind(*key) == Some(AssetKind::Settings);
        self.lints.is_stale |= self.revision == 0 || changes.assets.iter().any(may_be_named);
        self.in_graphs.is_stale |= self.revision == 0 || changes.assets.iter().any(may_be_message);
        if changes.assets.iter().any(|key| assets.kind(*key).is_none_or(|kind| kind == AssetKind::Font)) {
            self.font_gaps.look_again();
        }
        self.in_settings = open.map(|world| settings_errors(assets, world)).unwrap_or_default();
        let world = open.and_then(|key| assets.world(key).ok());
        self.parameters.retain(|key, _| !changes.assets.contains(key) || assets.kind(*key).is_some());
        let mut has_new_parameters = false;
        for (key, graph) in changes.assets.iter().filter_map(|key| Some((*key, assets.graph(*key)?))) {
            has_new_parameters |=
                self.parameters.insert(key, graph.parameters.clone()).as_ref() != Some(&graph.parameters);
        }
        if std::mem::replace(&mut self.world, open) != open
            || self.revision == 0
            || has_new_parameters
            || changes.assets.iter().any(may_be_script)
        {
            self.font_gaps.read_all(world.as_deref());
            let is_type = open.is_some_and(|key| assets.kind(key) == Some(AssetKind::Type));
            let completeness = if is_type { Completeness::Partial } else { Completeness::Whole };
            self.in_world = world.map(|world| Problems::of(&world, assets, completeness)).unwrap_or_default();
            let error_of = |key| Some((key, assets.script(key)?.error.clone()?));
            self.in_scripts = assets.of_kind(AssetKind::Script).into_iter().filter_map(error_of).collect();
            self.in_scripts.sort_by_cached_key(|(key, _)| assets.path(*key));
        } else {
            let changed = world.zip(open.and_then(|key| changes.entities.get(&key)));
            changed.iter().for_each(|(world, changed)| self.font_gaps.update(world, changed));
            if !changed.is_some_and(|(world, changed)| self.in_world.update(&world, assets, changed)) {
                return;
            }
        }
        self.count = self.in_world.count() + self.in_scripts.len();
        self.revision += 1;
    }

    pub(crate) fn count_errors(&self) -> usize {
        self.count + self.in_graphs.found.len() + self.in_settings.len()
    }

    pub(crate) fn count_with_warnings(&self) -> usize {
        let found = self.lints.found.len() + self.font_gaps.warnings.found.len();
        self.count_errors() + found + self.missing_textures.len() + self.stranded.fields().len()
    }

    /// The command that carries out these mends as one step, named after the first.
    pub(crate) fn mend<'a>(&self, problems: impl IntoIterator<Item = &'a Problem>) -> Option<Command> {
        let mends: Vec<Mend> = problems.into_iter().filter_map(|problem| problem.mend.clone()).collect();
        let (world, label) = (self.world?, mends.first()?.label.clone());
        Some(Command::new(label, move |transaction| {
            transaction.edit_world(world, |editor| mends.iter().try_for_each(|mend| editor.mend(mend)))
        }))
    }
}

fn settings_errors(assets: &Assets, world: Key) -> Vec<String> {
    let values = assets.values(world);
    let stored = builtin::WORLD_SETTINGS.fields.iter().filter(|field| field.stored(&values).is_some());
    stored.filter_map(|it| Some(format!("World field '{}' {}", it.name, it.fault_in(&values, assets)?))).collect()
}

fn graph_errors(assets: &Assets) -> Vec<(Key, Fault)> {
    let faults = |key: Key| assets.graph(key).map(|it| graph::check(&it, Some(key), assets)).unwrap_or_default();
    let errors = |key: Key| faults(key).into_iter().filter(|fault| fault.is_error).map(move |fault| (key, fault));
    assets.graph_names().iter().flat_map(|(_, key)| errors(*key)).collect()
}
