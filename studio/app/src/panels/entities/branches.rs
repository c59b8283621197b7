//! The rows of the unfolded tree, which are counted but never listed. Only the open entities are kept, each with how many
//! rows lie beneath it, and the rest is read from the world. So an edit costs no more with a million rows unfolded.

use loam_scene::{Key, KeyMap, KeySet, World};

#[derive(Default)]
pub(super) struct Branches(KeyMap<Branch, Option<Key>>);

/// The top of the tree, or an entity that is open along with all its ancestors.
#[derive(Default)]
struct Branch {
    /// Its parent, and its place in that one's `open`.
    holder: Option<(Option<Key>, usize)>,
    children: usize,
    /// The children that are branches, in order, each with the rows beneath it and beneath those before it.
    open: Vec<(Key, usize)>,
}

impl Branches {
    pub(super) fn of(world: &World, expanded: &KeySet) -> Self {
        let mut families = KeyMap::<Vec<_>, Option<Key>>::default();
        for (key, entity) in expanded.iter().filter_map(|key| Some((*key, world.entity(*key)?))) {
            families.entry(entity.parent).or_default().push((&entity.order, key));
        }
        let (mut branches, mut found) = (Self::default(), vec![(None, None)]);
        for index in 0.. {
            let Some(&(parent, holder)) = found.get(index) else { break };
            let mut family = families.remove(&parent).unwrap_or_default();
            family.sort_unstable();
            found.extend(family.iter().enumerate().map(|(place, (_, key))| (Some(*key), Some((parent, place)))));
            let open = family.into_iter().map(|(_, key)| (key, 0)).collect();
            branches.0.insert(parent, Branch { holder, children: world.children(parent).len(), open });
        }
        for (parent, _) in found.into_iter().rev() {
            let Some(mut branch) = branches.0.remove(&parent) else { continue };
            let mut sum = 0;
            for (key, rows) in &mut branch.open {
                sum += branches.rows_beneath(Some(*key));
                *rows = sum;
            }
            branches.0.insert(parent, branch);
        }
        branches
    }

    /// Takes in that children which are not open have come to this parent, or left it.
    pub(super) fn recount(&mut self, world: &World, parent: Option<Key>) {
        let Some(branch) = self.0.get_mut(&parent) else { return };
        let children = world.children(parent).len();
        let growth = children as isize - std::mem::replace(&mut branch.children, children) as isize;
        let mut holder = branch.holder.filter(|_| growth != 0);
        while let Some((parent, place)) = holder {
            let Some(branch) = self.0.get_mut(&parent) else { break };
            branch.open[place..].iter_mut().for_each(|(_, rows)| *rows = rows.saturating_add_signed(growth));
            holder = branch.holder;
        }
    }

    pub(super) fn rows_beneath(&self, parent: Option<Key>) -> usize {
        self.0.get(&parent).map_or(0, |branch| branch.children + branch.rows_under_first(branch.open.len()))
    }

    pub(super) fn index_of(&self, world: &World, key: Key) -> Option<usize> {
        let rows_up_to = |key: Key| {
            let (branch, index) = (self.0.get(&world.parent(key))?, world.sibling_index(key)?);
            let before = branch.open.partition_point(|(open, _)| world.sibling_index(*open) < Some(index));
            Some(index + branch.rows_under_first(before) + 1)
        };
        world.lineage(key).map(rows_up_to).sum::<Option<usize>>()?.checked_sub(1)
    }

    /// The rows from this one on, each with its depth.
    pub(super) fn rows_from(&self, world: &World, mut index: usize) -> impl Iterator<Item = (Key, usize)> {
        let (mut stack, mut parent) = (Vec::new(), None);
        while let Some(branch) = self.0.get(&parent) {
            let place_of = |key: Key| world.sibling_index(key).unwrap_or_default();
            let passed = branch.open.partition_point(|(key, rows)| place_of(*key) + rows < index);
            let (among_siblings, siblings) =
                (index.saturating_sub(branch.rows_under_first(passed)), world.children(parent));
            let next_open = branch.open.get(passed).map(|(key, _)| (*key, place_of(*key)));
            let Some((key, place)) = next_open.filter(|(_, place)| *place < among_siblings) else {
                stack.push(siblings.get(among_siblings..).unwrap_or_default().iter());
                break;
            };
            stack.push(siblings.get(place + 1..).unwrap_or_default().iter());
            (parent, index) = (Some(key), among_siblings - place - 1);
        }
        std::iter::from_fn(move || {
            loop {
                let Some(&key) = stack.last_mut()?.next() else {
                    stack.pop();
                    continue;
                };
                let depth = stack.len() - 1;
                stack.extend(self.0.contains_key(&Some(key)).then(|| world.children(Some(key)).iter()));
                return Some((key, depth));
            }
        })
    }
}

impl Branch {
    fn rows_under_first(&self, open_children: usize) -> usize {
        self.open[..open_children].last().map_or(0, |(_, rows)| *rows)
    }
}
