//! Which entities or assets differ from the last commit, or are in conflict. It is worked out on another thread, so a
//! row costs one look-up however much has changed.

use loam_edit::Assets;
use loam_edit::team::Status;
use loam_scene::{Key, World};
use loam_team::{Conflict, Mark};
use loam_ui_assets::ChangeMark;
use rustc_hash::FxHashMap;

use crate::session::{Context, Latest};

#[derive(Default)]
pub(super) struct ChangeMarks {
    /// By the world, or `None` for the assets, and the team's revision.
    next: Latest<(Option<Key>, u64), Table>,
    table: Table,
    world: Option<Key>,
}

#[derive(Default)]
struct Table {
    own: FxHashMap<Key, ChangeMark>,
    inside: FxHashMap<Key, ChangeMark>,
}

impl ChangeMarks {
    /// Call it in each frame, with the world whose entities are listed, or `None` for the assets.
    pub(super) fn follow(&mut self, cx: &Context<'_>, world: Option<Key>) {
        let team = &cx.session.team;
        let status = team.status.as_ref().filter(|_| team.is_shared);
        let arrived = self.next.ask(cx, status.map(|_| (world, team.revision)), |_| {
            let (assets, status) = (cx.session.project.assets().clone(), status.cloned().unwrap_or_default());
            move || match world {
                Some(key) => {
                    assets.world(key).map(|world| Table::of_entities(key, &world, &status)).unwrap_or_default()
                }
                None => Table::of_assets(&assets, &status),
            }
        });
        if let Some(((world, _), table)) = arrived {
            (self.world, self.table) = (world, table);
        }
        if status.is_none() || self.world != world {
            self.table = Table::default();
        }
    }

    /// A row that hides what it holds speaks for that too.
    pub(super) fn of(&self, key: Key, hides_contents: bool) -> Option<ChangeMark> {
        let [own, inside] = [&self.table.own, &self.table.inside].map(|marks| marks.get(&key).copied());
        match inside.filter(|_| hides_contents) {
            Some(ChangeMark::ConflictInside) if own != Some(ChangeMark::Conflict) => inside,
            inside => own.or(inside),
        }
    }
}

impl Table {
    fn of_entities(asset: Key, world: &World, status: &Status) -> Self {
        let (mut table, delta) = (Self::default(), &status.changes.delta);
        let is_added = |key: Key| delta.row(asset, key).is_some_and(|change| change.mark() == Mark::Added);
        for (&key, change) in delta.rows.get(&asset).into_iter().flatten() {
            match world.entity(key) {
                // A part of an instance gets a row with its first override, but is only as new as the instance.
                Some(entity) if is_added(entity.owning_instance().unwrap_or(key)) => {
                    table.put(ChangeMark::Added, world.lineage(key));
                }
                Some(_) => table.put(ChangeMark::Changed, world.lineage(key)),
                None => {
                    let row = change.after.as_ref().or(change.before.as_ref());
                    let holder = row.and_then(|row| row.owning_instance().or(row.parent));
                    holder.inspect(|holder| table.put(ChangeMark::ChangeInside, world.lineage(*holder)));
                }
            }
        }
        let disputed = open_conflicts(status).filter(|it| it.asset == asset).filter_map(|it| it.entity.as_ref());
        disputed.for_each(|(key, _)| table.put(ChangeMark::Conflict, world.lineage(*key)));
        table
    }

    fn of_assets(assets: &Assets, status: &Status) -> Self {
        let (mut table, delta) = (Self::default(), &status.changes.delta);
        for key in delta.assets() {
            match delta.mark(key) {
                Some(Mark::Added) => table.put(ChangeMark::Added, assets.lineage(key)),
                Some(Mark::Deleted) => {
                    let folder = delta.items.get(&key).and_then(|change| change.before.as_ref()?.parent);
                    folder.inspect(|folder| table.put(ChangeMark::ChangeInside, assets.lineage(*folder)));
                }
                _ => table.put(ChangeMark::Changed, assets.lineage(key)),
            }
        }
        open_conflicts(status).for_each(|conflict| table.put(ChangeMark::Conflict, assets.lineage(conflict.asset)));
        table
    }

    /// Marks the first of a lineage, and gives the rest a hint. What has lost a child is itself marked with the hint,
    /// since no row is left to show that.
    fn put(&mut self, mark: ChangeMark, mut lineage: impl Iterator<Item = Key>) {
        let Some(first) = lineage.next() else { return };
        if mark != ChangeMark::ChangeInside || !self.own.contains_key(&first) {
            self.own.insert(first, mark);
        }
        let hint = if mark == ChangeMark::Conflict { ChangeMark::ConflictInside } else { ChangeMark::ChangeInside };
        // Above an ancestor that has the hint, all have it.
        lineage.find(|ancestor| self.inside.insert(*ancestor, hint) == Some(hint));
    }
}

fn open_conflicts(status: &Status) -> impl Iterator<Item = &Conflict> {
    status.conflicts.iter().filter(|conflict| conflict.choice.is_none())
}
