//! The worlds and types that are open, each with what was last selected in it. The project's selection tells which is
//! in front.

use loam_edit::{Project, Selection};
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Key};

use super::{Edit, Session};

pub(crate) struct WorldTabs(Vec<Selection>);

const LOCAL_NAME: &str = "world tabs";
const MOST_STORED_ENTITIES: usize = 1000;

impl WorldTabs {
    pub(crate) fn worlds(&self) -> impl Iterator<Item = Key> {
        self.0.iter().filter_map(Selection::world)
    }

    pub(crate) fn store(&self, project: &mut Project) {
        let shortened = |tab: &Selection| {
            Some(Selection::new(tab.world()?, tab.entities().iter().copied().take(MOST_STORED_ENTITIES)))
        };
        project.set_local(LOCAL_NAME, Some(&Vec::from_iter(self.0.iter().filter_map(shortened)).to_bytes()));
    }

    pub(super) fn restore(project: &Project) -> Self {
        let mut tabs =
            Self(project.local(LOCAL_NAME).and_then(|bytes| Vec::from_bytes(&bytes).ok()).unwrap_or_default());
        tabs.0.retain(|tab| exists(project, tab));
        tabs
    }

    /// Gives the world on show a tab, if it has none.
    pub(super) fn follow(&mut self, shown: &Selection) {
        match self.0.iter_mut().find(|tab| tab.world() == shown.world()) {
            Some(tab) => tab.clone_from(shown),
            None => self.0.extend(shown.world().map(|_| shown.clone())),
        }
    }

    /// Going to another world, and to nothing in it, brings back what was selected there.
    pub(super) fn resume(&self, wanted: Selection, present: &Selection) -> Selection {
        let is_return = wanted.world() != present.world() && wanted.active().is_none();
        self.0.iter().find(|tab| is_return && tab.world() == wanted.world()).cloned().unwrap_or(wanted)
    }
}

impl Session {
    pub(crate) fn turn_world_tabs(&mut self, by: isize) {
        let tabs = &self.world_tabs.0;
        if let Some(index) = tabs.iter().position(|tab| tab.world() == self.project.selection().world()) {
            self.apply(Edit::Select(tabs[(index as isize + by).rem_euclid(tabs.len() as isize) as usize].clone()));
        }
    }

    /// The last one stays.
    pub(crate) fn close_world_tab(&mut self, world: Key) {
        let (count, last) = (self.world_tabs.0.len(), self.world_tabs.worlds().last());
        if count > 1 {
            if self.project.selection().world() == Some(world) {
                self.turn_world_tabs(if last == Some(world) { -1 } else { 1 });
            }
            self.world_tabs.0.retain(|tab| tab.world() != Some(world));
        }
    }

    /// If the one in front has gone, another takes its place.
    pub(super) fn close_missing_world_tabs(&mut self) {
        self.world_tabs.0.retain(|tab| exists(&self.project, tab));
        if let Some(last) = self.world_tabs.0.last().filter(|_| !exists(&self.project, self.project.selection())) {
            self.project.select(last.clone());
        }
    }
}

fn exists(project: &Project, tab: &Selection) -> bool {
    tab.world().and_then(|world| project.assets().kind(world)).is_some_and(AssetKind::has_entities)
}
