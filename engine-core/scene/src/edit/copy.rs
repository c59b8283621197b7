use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Result, WorldEditor};
use crate::{EditError, Entity, Key, KeySet, Origin, SortKey, Value, World};

/// Entities copied out of a world, with all that lies beneath them.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// The topmost entities in tree order, each with the matrix of its parent.
    roots: Vec<(Key, DAffine3)>,
    rows: Vec<(Key, Arc<Entity>)>,
    /// The key, instance and source of everything that the copied instances inherit or override.
    inherited: Vec<[Key; 3]>,
    /// The other rows that refer to these entities, so that a paste after a cut can mend them.
    referrers: FxHashMap<Key, Arc<Entity>>,
}

impl Snippet {
    pub fn of(world: &World, keys: &[Key]) -> Self {
        let mut roots = world.topmost(keys);
        world.sort_in_tree_order(&mut roots);
        let mut snippet = Self::default();
        let mut instances = FxHashSet::default();
        for key in roots.iter().flat_map(|root| world.subtree(*root)) {
            let Some(entity) = world.entity(key) else { continue };
            match entity.origin {
                Origin::Inherited { instance, source, .. } if instances.contains(&instance) => {
                    snippet.inherited.push([key, instance, source]);
                }
                // Taken without its instance, an inherited entity becomes a plain one.
                Origin::Inherited { .. } => {
                    snippet.rows.push((key, Arc::new(Entity { origin: Origin::Own, ..Entity::clone(entity) })));
                }
                Origin::Instance(_) | Origin::Own => {
                    instances.extend(entity.instance_of().map(|_| key));
                    for key in std::iter::once(key).chain(world.override_rows(key)) {
                        let Some(row) = world.row(key) else { continue };
                        if let Origin::Inherited { instance, source, .. } = row.origin {
                            snippet.inherited.push([key, instance, source]);
                        }
                        snippet.rows.push((key, row.clone()));
                    }
                }
            }
        }
        let inside: KeySet = roots.iter().flat_map(|root| world.subtree(*root)).collect();
        let referrers = inside.iter().flat_map(|key| world.referrers(*key)).filter(|key| !inside.contains(key));
        snippet.referrers = referrers.filter_map(|key| Some((key, world.row(key)?.clone()))).collect();
        let mut matrix_of = world.world_matrices();
        snippet.roots = roots.into_iter().map(|root| (root, matrix_of(world.parent(root)))).collect();
        snippet
    }

    pub fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// The rows as they were stored.
    pub fn rows(&self) -> &[(Key, Arc<Entity>)] {
        &self.rows
    }

    /// One new key for each old one, so that references within the whole set point at the copies.
    fn new_keys(&self) -> FxHashMap<Key, Key> {
        let own = self.rows.iter().filter(|(_, row)| row.owning_instance().is_none());
        let mut keys: FxHashMap<Key, Key> = own.map(|(key, _)| (*key, Key::generate())).collect();
        for &[key, instance, source] in &self.inherited {
            keys.insert(key, keys[&instance].derive(source));
        }
        keys
    }
}

impl WorldEditor<'_> {
    /// Puts a copy of each entity after it, or after the row of neighbours that are copied with it, and returns the copies in tree order.
    pub fn duplicate(&mut self, keys: &[Key]) -> Result<Vec<Key>> {
        Ok(self.duplicate_times(keys, 1)?.concat())
    }

    /// As [`Self::duplicate`], for several sets of copies.
    pub(crate) fn duplicate_times(&mut self, keys: &[Key], times: usize) -> Result<Vec<Vec<Key>>> {
        let snippet = Snippet::of(self.world, keys);
        let mut sets = vec![Vec::new(); times];
        let place_of = |(root, _): &(Key, _)| (*root, self.world.parent(*root), self.world.sibling_index(*root));
        let roots = Vec::from_iter(snippet.roots.iter().map(place_of));
        for run in roots.chunk_by(|a, b| (a.1, a.2.map(|index| index + 1)) == (b.1, b.2)) {
            let (last, parent, _) = run[run.len() - 1];
            let mut orders = self.open_place(Place::After(last), times * run.len(), &FxHashSet::default())?.into_iter();
            sets.iter_mut().for_each(|places| places.extend(orders.by_ref().take(run.len()).map(|it| (parent, it))));
        }
        Ok(self.in_bulk(|editor| sets.into_iter().map(|places| editor.put_copies(&snippet, places)).collect()))
    }

    /// Puts copies at `place`, posed in the world as the originals were, and returns the topmost ones.
    pub fn paste(&mut self, snippet: &Snippet, place: Place) -> Result<Vec<Key>> {
        for (_, row) in &snippet.rows {
            let mut is_whole = true;
            row.for_each_asset(|asset| is_whole &= self.library.info(asset).is_some());
            if !is_whole {
                return Err(EditError(format!("'{}' uses an asset that is not in this project", row.name())));
            }
        }
        let parent = self.parent_at(place)?;
        let orders = self.open_place(place, snippet.roots.len(), &FxHashSet::default())?;
        let places = orders.into_iter().map(|order| (parent, order)).collect();
        let copies = self.in_bulk(|editor| editor.put_copies(snippet, places));
        let parent_matrix = self.world.world_matrix(parent);
        for (&copy, &(_, old_parent_matrix)) in copies.iter().zip(&snippet.roots) {
            if old_parent_matrix != parent_matrix {
                let pose = old_parent_matrix * self.entity(copy)?.local().precise_matrix();
                self.set_local_matrix(copy, parent_matrix.inverse() * pose)?;
            }
        }
        Ok(copies)
    }

    fn put_copies(&mut self, snippet: &Snippet, places: Vec<(Option<Key>, SortKey)>) -> Vec<Key> {
        let keys = snippet.new_keys();
        let mut places: FxHashMap<Key, _> = snippet.roots.iter().map(|(root, _)| *root).zip(places).collect();
        for (key, row) in &snippet.rows {
            let mut copy = Entity::clone(row);
            match places.remove(key) {
                Some(place) => (copy.parent, copy.order) = place,
                None => copy.parent = copy.parent.and_then(|parent| keys.get(&parent).copied()),
            }
            if let Origin::Inherited { instance, .. } = &mut copy.origin {
                *instance = keys[instance];
            }
            copy.replace_leaves(&|leaf| {
                let target = leaf.as_entity()?;
                let left_behind = || self.world.entity(target).is_none().then_some(Value::Nil);
                keys.get(&target).map(|copy| Value::Entity(*copy)).or_else(left_behind)
            });
            self.put(keys[key], Some(Arc::new(copy)));
        }
        self.mend_referrers(snippet, &keys);
        snippet.roots.iter().map(|(root, _)| keys[root]).collect()
    }

    /// Points at the copies what pointed at originals that have gone, unless it has been changed since.
    fn mend_referrers(&mut self, snippet: &Snippet, copies: &FxHashMap<Key, Key>) {
        for (key, old) in &snippet.referrers {
            let Some(mut row) = self.world.row(*key).map(|row| Entity::clone(row)) else { continue };
            let copy_of = |leaf: &Value| {
                let gone = leaf.as_entity().filter(|target| self.world.entity(*target).is_none())?;
                copies.get(&gone).map(|copy| Value::Entity(*copy))
            };
            for component in &mut row.components {
                for (name, value) in old.component(component.key).into_iter().flat_map(|old| old.values.iter()) {
                    if component.values.get(name) == Some(&value.without_references(&|leaf| copy_of(leaf).is_some()))
                        && let Some(mended) = value.replace_leaves(&copy_of)
                    {
                        component.values = component.values.with(name, mended);
                    }
                }
            }
            self.put(*key, Some(Arc::new(row)));
        }
    }
}
