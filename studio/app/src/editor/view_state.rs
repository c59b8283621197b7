//! Where the user was in a project, which the project keeps outside its history.

use std::collections::BTreeMap;

use loam_edit::{Project, Selection};
use loam_scene::{AssetKind, Key};
use serde::{Deserialize, Serialize};

use crate::panels::{AssetLayout, Cameras};
use crate::session::Session;
use crate::stage::Stage;
use crate::tab::Tab;

/// Keys are held as their bits.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ViewState {
    world: u64,
    selected: Vec<u64>,
    folder: u64,
    pub(super) assets: AssetLayout,
    scripts: Vec<u64>,
    graphs: Vec<u64>,
    /// For each world.
    cameras: BTreeMap<u64, Cameras>,
    /// The world whose camera the viewport has.
    #[serde(skip)]
    followed: Option<Key>,
    #[serde(skip)]
    pub(super) is_first_sight: bool,
}

const LOCAL_NAME: &str = "view";
/// A project that starts on a title screen, as the templates do, opens on its level the first time.
const TITLE: &str = "Worlds/Title";
const LEVEL: &str = "Worlds/Main";
const MOST_SELECTED: usize = 1000;

impl ViewState {
    /// Reads the state, and selects what was selected.
    pub(super) fn restore(project: &mut Project) -> Self {
        let state: Self =
            project.local(LOCAL_NAME).and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        if let Some(world) = Key::from_bits(state.world)
            .filter(|key| matches!(project.assets().kind(*key), Some(AssetKind::World | AssetKind::Type)))
        {
            project.select(Selection::new(world, keys(&state.selected)));
        } else if let Some(level) =
            project.assets().find(LEVEL).filter(|key| project.assets().kind(*key) == Some(AssetKind::World))
            && project.start_world() == project.assets().find(TITLE)
        {
            project.select(Selection::new(level, []));
        }
        state
    }

    pub(super) fn documents(&self) -> Vec<Tab> {
        self.scripts.iter().copied().map(Tab::Script).chain(self.graphs.iter().copied().map(Tab::Graph)).collect()
    }

    pub(super) fn folder(&self) -> Option<Key> {
        Key::from_bits(self.folder)
    }

    /// Swaps cameras when the open world changes. A world seen for the first time is shown from its own camera, or framed.
    pub(super) fn follow_world(&mut self, session: &Session, cameras: &mut Cameras) {
        let world = session.project.selection().world();
        if world != self.followed {
            self.is_first_sight = world.is_some_and(|key| !self.cameras.contains_key(&key.bits()));
            self.cameras.extend(self.followed.map(|left| (left.bits(), cameras.clone())));
            let own = world.and_then(|key| self.cameras.get(&key.bits()).cloned()).unwrap_or_default();
            let left = std::mem::replace(cameras, own);
            if let Some(crossing) = session.visits.crossing.filter(|_| session.stage.surroundings() == self.followed) {
                cameras.carry_over(left, crossing);
                self.is_first_sight = false;
            }
            self.followed = world;
        }
        if !session.is_busy() && std::mem::take(&mut self.is_first_sight) {
            let Stage { preview, scene, .. } = &session.stage;
            cameras.start_from(|orbit| match preview.camera() {
                Some((pose, _)) => orbit.look_like(pose, scene),
                None if world.is_some_and(|key| session.is_type(key)) => {
                    scene.bounds().into_iter().for_each(|bounds| orbit.frame(bounds));
                }
                None => scene.bounds().into_iter().for_each(|bounds| orbit.take_in(bounds)),
            });
        }
    }

    pub(super) fn store(&mut self, session: &mut Session, documents: &[Tab], cameras: &Cameras) {
        let selection = session.play.as_ref().map_or(session.project.selection(), |play| &play.selection_before);
        self.world = selection.world().map_or(0, Key::bits);
        self.selected = selection.entities().iter().take(MOST_SELECTED).map(|key| key.bits()).collect();
        self.folder = session.folder.map_or(0, Key::bits);
        self.scripts =
            documents.iter().filter_map(|tab| if let Tab::Script(bits) = tab { Some(*bits) } else { None }).collect();
        self.graphs =
            documents.iter().filter_map(|tab| if let Tab::Graph(bits) = tab { Some(*bits) } else { None }).collect();
        self.cameras.extend(self.followed.map(|world| (world.bits(), cameras.clone())));
        session.project.set_local(LOCAL_NAME, serde_json::to_vec(self).ok().as_deref());
    }
}

fn keys(bits: &[u64]) -> Vec<Key> {
    bits.iter().copied().filter_map(Key::from_bits).collect()
}
