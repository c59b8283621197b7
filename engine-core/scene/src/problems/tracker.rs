//! A world's problems, kept up to date at a cost that follows what changed.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Findings, Survey};
use super::{Node, Problem, cycles};
use crate::{Key, KeySet, Library, Name, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Completeness {
    /// A world, which is played as it stands.
    #[default]
    Whole,
    /// A type, whose instances may still supply components and required values.
    Partial,
}

/// The problems of one world. A change to a script can alter any of them, so find them anew after one.
#[derive(Default)]
pub struct Problems {
    completeness: Completeness,
    by_entity: FxHashMap<Key, Vec<Problem>>,
    needs: FxHashMap<Key, Needs>,
    /// For each entity, those whose injections look on it. Unlike [`World::referrers`], it has inherited ones too.
    dependants: FxHashMap<Key, FxHashSet<Key>>,
    /// For each member of a cycle, all of its members.
    cycle_of: FxHashMap<Node, Arc<[Node]>>,
    cycles: FxHashMap<Key, Vec<Problem>>,
}

/// All that an entity gives to a cycle and its message. While this stays the same, no cycle is looked for.
#[derive(PartialEq)]
struct Needs {
    name: Name,
    edges: Vec<(Key, Node)>,
    holders: Vec<Key>,
}

impl Problems {
    pub fn of(world: &World, library: &dyn Library, completeness: Completeness) -> Self {
        let mut problems = Self { completeness, ..Self::default() };
        let (mut survey, mut unsettled) = (Survey::new(world, library, completeness), Vec::new());
        for (key, entity) in world.entities() {
            let findings = survey.entity(key, entity);
            if !(findings.problems.is_empty() && findings.edges.is_empty() && findings.holders.is_empty()) {
                problems.record(world, key, findings, &mut unsettled);
            }
        }
        problems.find_cycles(world, library, unsettled);
        problems
    }

    /// Looks again at entities that changed, came or went, and at those that inject from them. Tells whether any
    /// problem changed.
    pub fn update(&mut self, world: &World, library: &dyn Library, changed: &[Key]) -> bool {
        // In the order given, which is kinder to the processor's caches than a set's.
        let mut seen = KeySet::with_capacity_and_hasher(changed.len(), Default::default());
        let mut stale = Vec::from_iter(changed.iter().copied().filter(|key| seen.insert(*key)));
        let dependants = stale.iter().filter_map(|key| self.dependants.get(key)).flatten();
        stale.extend(Vec::from_iter(dependants.copied().filter(|key| seen.insert(*key))));
        let (mut survey, mut unsettled) = (Survey::new(world, library, self.completeness), Vec::new());
        let mut has_changed = false;
        for key in stale {
            let findings = world.entity(key).map(|entity| survey.entity(key, entity)).unwrap_or_default();
            has_changed |= self.record(world, key, findings, &mut unsettled);
        }
        self.find_cycles(world, library, unsettled) || has_changed
    }

    pub fn count(&self) -> usize {
        self.by_entity.values().chain(self.cycles.values()).map(Vec::len).sum()
    }

    pub fn of_entity(&self, entity: Key) -> impl Iterator<Item = &Problem> {
        self.by_entity.get(&entity).into_iter().chain(self.cycles.get(&entity)).flatten()
    }

    pub fn in_tree_order(&self, world: &World) -> Vec<&Problem> {
        let keys: FxHashSet<Key> = self.by_entity.keys().chain(self.cycles.keys()).copied().collect();
        let mut ordered = Vec::from_iter(keys);
        world.sort_in_tree_order(&mut ordered);
        ordered.into_iter().flat_map(|key| self.of_entity(key)).collect()
    }

    /// Adds the components whose edges changed to `unsettled`, and tells whether the entity's own problems did.
    fn record(&mut self, world: &World, key: Key, findings: Findings, unsettled: &mut Vec<Node>) -> bool {
        let Findings { problems, edges, holders } = findings;
        let entity = world.entity(key).filter(|_| !(edges.is_empty() && holders.is_empty()));
        let needs = entity.map(|entity| Needs { name: entity.name().into(), edges, holders });
        if self.needs.get(&key) != needs.as_ref() {
            let old = self.needs.remove(&key);
            for holder in old.iter().flat_map(|old| &old.holders) {
                if self.dependants.get_mut(holder).is_some_and(|set| set.remove(&key) && set.is_empty()) {
                    self.dependants.remove(holder);
                }
            }
            for holder in needs.iter().flat_map(|needs| &needs.holders) {
                self.dependants.entry(*holder).or_default().insert(key);
            }
            unsettled.extend(old.iter().chain(&needs).flat_map(|needs| &needs.edges).map(|(from, _)| (key, *from)));
            self.needs.extend(needs.map(|needs| (key, needs)));
        }
        let has_changed = self.by_entity.remove(&key).unwrap_or_default() != problems;
        self.by_entity.extend((!problems.is_empty()).then_some((key, problems)));
        has_changed
    }

    /// Regroups all that the `unsettled` components reach or shared a cycle with. Tells whether it met any cycle.
    fn find_cycles(&mut self, world: &World, library: &dyn Library, mut unsettled: Vec<Node>) -> bool {
        let Self { needs, cycle_of, cycles: reported, .. } = self;
        let mut met_any = false;
        for index in 0..unsettled.len() {
            let Some(members) = cycle_of.get(&unsettled[index]).cloned() else { continue };
            members.iter().for_each(|member| drop(cycle_of.remove(member)));
            unsettled.extend(members.iter());
            withdraw(reported, &members);
            met_any = true;
        }
        let needs = &*needs;
        let needs_of = |(entity, component): Node| {
            let edges = needs.get(&entity).into_iter().flat_map(|needs| &needs.edges);
            edges.filter(move |(from, _)| *from == component).map(|(_, to)| *to)
        };
        cycles::for_each_group(unsettled, &needs_of, |group| {
            let Some(problem) = cycles::problem_of(world, library, group, &needs_of) else { return };
            withdraw(reported, group);
            let members = Arc::<[Node]>::from(group);
            cycle_of.extend(group.iter().map(|member| (*member, members.clone())));
            let of_entity = reported.entry(problem.entity).or_default();
            of_entity.push(problem);
            of_entity.sort_by_key(|problem| problem.component);
            met_any = true;
        });
        met_any
    }
}

fn withdraw(reported: &mut FxHashMap<Key, Vec<Problem>>, members: &[Node]) {
    for (entity, component) in members {
        let Some(problems) = reported.get_mut(entity) else { continue };
        problems.retain(|problem| problem.component != *component);
        if problems.is_empty() {
            reported.remove(entity);
        }
    }
}
