//! Cycles of injections, by Tarjan's algorithm. It does not recurse, so a chain of any length is safe.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, Problem, ProblemKind};
use crate::{Library, World};

const MOST_NAMED: usize = 12;

/// Sorts all that `starts` reach into groups whose members all reach each other, and calls `found` with each.
pub(super) fn for_each_group<I: Iterator<Item = Node>>(
    starts: impl IntoIterator<Item = Node>,
    needs: &impl Fn(Node) -> I,
    mut found: impl FnMut(&[Node]),
) {
    const GROUPED: usize = usize::MAX;
    // Each node's place in `open`, until it is in a group.
    let mut places = FxHashMap::default();
    let (mut open, mut path) = (Vec::new(), Vec::<(usize, usize, I)>::new());
    for start in starts {
        let mut next = Some(start);
        loop {
            if let Some(node) = next {
                match (places.entry(node), path.last_mut()) {
                    (Entry::Vacant(place), _) => {
                        path.push((*place.insert(open.len()), open.len(), needs(node)));
                        open.push(node);
                    }
                    (Entry::Occupied(place), Some((_, lowest, _))) => *lowest = (*lowest).min(*place.get()),
                    (Entry::Occupied(_), None) => {}
                }
            }
            let Some((place, lowest, unvisited)) = path.last_mut() else { break };
            next = unvisited.next();
            if next.is_none() {
                let (place, lowest) = (*place, *lowest);
                path.pop();
                if lowest == place {
                    found(&open[place..]);
                    places.extend(open.drain(place..).map(|node| (node, GROUPED)));
                } else if let Some((_, above, _)) = path.last_mut() {
                    *above = (*above).min(lowest);
                }
            }
        }
    }
}

/// The problem with a group, unless it is one component that does not need itself. It names the shortest way round.
pub(super) fn problem_of<I: Iterator<Item = Node>>(
    world: &World,
    library: &dyn Library,
    group: &[Node],
    needs: &impl Fn(Node) -> I,
) -> Option<Problem> {
    let first = *group.iter().min()?;
    if group.len() == 1 && needs(first).all(|needed| needed != first) {
        return None;
    }
    let mut unreached: FxHashSet<Node> = group.iter().copied().collect();
    let (mut needed_by, mut queue) = (FxHashMap::default(), VecDeque::from([first]));
    while !needed_by.contains_key(&first) {
        let node = queue.pop_front()?;
        for needed in needs(node).filter(|needed| unreached.remove(needed)) {
            needed_by.insert(needed, node);
            queue.push_back(needed);
        }
    }
    let before = |node: &Node| needed_by.get(node).copied().filter(|node| *node != first);
    let mut others = Vec::from_iter(std::iter::successors(before(&first), before));
    others.reverse();

    let name = |&(entity, component): &Node| {
        let entity = world.entity(entity)?;
        Some(format!("'{}' of '{}'", library.class_name(&entity.component(component)?.class), entity.name()))
    };
    let mut names = Vec::from_iter(others.iter().take(MOST_NAMED).filter_map(name));
    names.extend((others.len() > MOST_NAMED).then(|| format!("a chain of {} more", others.len() - MOST_NAMED)));
    names.push(if others.is_empty() { "itself".to_owned() } else { name(&first)? });
    let message = format!("Injection cycle: {} needs {}", name(&first)?, names.join(", which needs "));
    Some(Problem { entity: first.0, component: first.1, kind: ProblemKind::Cycle, message, mend: None })
}
