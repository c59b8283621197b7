//! The worlds that are alive, and who has yet to hear of each change to them.

use std::sync::Arc;

use glam::Affine3A;
use loam_physics::Physics;
use loam_scene::animation::Posture;
use loam_scene::draw::Lens;
use loam_scene::{
    AssetSource, EditError, EditLog, Entity, Key, Library, Origin, OverrideState, Record, Value, World, WorldEditor,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::animation::Animators;
use super::interface::Focus;
use super::presentation::{Picture, Presentation};
use crate::api::EntityHandle;
use crate::debug_shapes::TimedShapes;
use crate::made::WithMade;
use crate::ui::{Interface, Screen};
use crate::{DebugShape, Host, Made, Output, OutputQueue, Speaker};

pub(super) struct Worlds {
    pub assets: Arc<WithMade<dyn AssetSource>>,
    /// Whether something that a script made may have gone out of use.
    pub may_have_litter: bool,
    /// Oldest first.
    pub live: Vec<LiveWorld>,
    /// What the scripts' life cycle has not seen yet.
    pub unsettled: Vec<(EntityHandle, Reach)>,
    pub presentation: Presentation,
    /// `None` unless an editor looks on.
    pub debug_shapes: Option<TimedShapes>,
    pub screen: Screen,
    pub spare_camera: Option<(Affine3A, Lens)>,
    pub typesetter: loam_text::Typesetter,
    output: OutputQueue,
}

/// Whether a change can matter to the entity's descendants too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Entity,
    Branch,
}

pub(super) struct LiveWorld {
    pub key: Key,
    pub asset: Key,
    pub world: Arc<World>,
    pub setting_changes: Vec<super::settings::SettingChange>,
    /// On a client, what stands in for its asset's settings.
    pub served_settings: Option<Record>,
    pub is_paused: bool,
    /// It goes once the callbacks that are running have returned.
    pub is_doomed: bool,
    pub physics: Physics,
    pub unseen_by_physics: Vec<Key>,
    pub navigation: super::navigation::Navigation,
    pub animators: Animators,
    pub interface: Interface,
    pub focus: Focus,
    pub rules: super::rules::Rulebook,
    pub expiries: super::expiry::Expiries,
    pub effects: crate::effects::Effects,
    pub wiring: super::triggers::Wiring,
    pub cameras: FxHashSet<Key>,
    /// The avatar of the one who plays here. A camera on it comes before the world's others.
    pub player: Option<Key>,
    pub camera_override: Option<(Affine3A, Lens)>,
    /// `None` until someone asks for a picture.
    pub picture: Option<Picture>,
    /// The rows that the mirror lacks, if there is a mirror.
    pub unmirrored: Option<FxHashSet<Key>>,
    /// What the clients have yet to hear of, on a server.
    pub unsent: Option<super::network::Unsent>,
    pub mirrored_postures: FxHashMap<Key, Posture>,
}

/// How many prints may wait to be taken, and how many errors.
const MOST_LINES: usize = 200_000;

impl Worlds {
    pub(super) fn new(assets: Arc<dyn AssetSource>, has_mirror: bool) -> Self {
        let (live, unsettled) = Default::default();
        let size = loam_scene::builtin::window_size(&assets.settings()).map(|side| side as f32);
        let assets = WithMade::new(assets);
        Self {
            screen: Screen { size: size.into(), scale: 1.0 },
            spare_camera: None,
            typesetter: Default::default(),
            assets,
            may_have_litter: false,
            live,
            unsettled,
            presentation: Presentation::new(has_mirror),
            debug_shapes: has_mirror.then(TimedShapes::default),
            output: OutputQueue::new(MOST_LINES, MOST_LINES),
        }
    }

    pub(super) fn get(&self, world: Key) -> Result<&LiveWorld, EditError> {
        self.live.iter().find(|live| live.key == world).ok_or_else(destroyed)
    }

    pub(super) fn get_mut(&mut self, world: Key) -> Result<&mut LiveWorld, EditError> {
        self.live.iter_mut().find(|live| live.key == world).ok_or_else(destroyed)
    }

    /// Stores values that need no checking and mean nothing to the life cycle, such as a script's own number.
    pub(super) fn store(&mut self, handle: EntityHandle, component: Key, change: impl FnOnce(&Record) -> Record) {
        let Some(live) = self.live.iter_mut().find(|live| live.key == handle.world) else { return };
        let (key, log) = (handle.key, &mut EditLog::default());
        let values = change(live.world.row(key).and_then(|row| row.values(component)).unwrap_or(&Record::EMPTY));
        let mut editor = WorldEditor::new(Arc::make_mut(&mut live.world), &*self.assets, log);
        if editor.set_values(key, component, values).is_ok() && !log.rows.is_empty() {
            live.picture.iter_mut().for_each(|picture| picture.touch(&live.world, &[key]));
            live.unmirrored.iter_mut().for_each(|rows| rows.extend([key]));
            live.unsent.iter_mut().for_each(|unsent| unsent.touched.push(key));
        }
    }

    /// Stores a part of a transform that needs no checking.
    pub(super) fn place(&mut self, handle: EntityHandle, part: &str, value: Value) {
        let Some(live) = self.live.iter_mut().find(|live| live.key == handle.world) else { return };
        let key = handle.key;
        if Arc::make_mut(&mut live.world).place(key, part, value, &*self.assets) {
            live.picture.iter_mut().for_each(|picture| picture.note_moved(&[key]));
            live.interface.note_moved(&[key]);
            live.unsent.iter_mut().for_each(|unsent| unsent.moved.push(key));
            live.unmirrored
                .iter_mut()
                .filter(|_| self.presentation.is_watched(key))
                .for_each(|rows| rows.extend([key]));
        }
    }

    /// As [`Self::place`], for a move that physics did not make itself.
    pub(super) fn move_for_script(&mut self, handle: EntityHandle, part: &str, value: Value) {
        self.place(handle, part, value);
        self.get_mut(handle.world).into_iter().for_each(|live| live.unseen_by_physics.push(handle.key));
    }

    /// Lets go of the meshes and materials that scripts made and no entity uses.
    pub(super) fn sweep(&mut self) {
        if std::mem::take(&mut self.may_have_litter) {
            for key in self.assets.sweep(|made| self.live.iter().any(|live| live.world.uses_asset(made))) {
                self.live.iter_mut().for_each(|live| live.physics.release_mesh(key));
            }
        }
    }

    pub(super) fn write(&mut self, output: Output) {
        self.output.push(output);
    }

    pub(super) fn take_output(&mut self) -> Vec<Output> {
        self.output.take()
    }
}

impl LiveWorld {
    /// Gives the entities that this returned to rest.
    pub(super) fn note_touched(&mut self, touched: &[Key], library: &dyn Library) -> Vec<Key> {
        self.unseen_by_physics.extend(touched);
        self.navigation.touch(&self.world, touched);
        self.unsent.iter_mut().for_each(|unsent| unsent.touched.extend(touched));
        self.picture.iter_mut().for_each(|picture| picture.touch(&self.world, touched));
        self.interface.touch(&self.world, touched);
        let mut at_rest = Vec::new();
        self.animators.follow(&mut self.world, touched, library, &mut at_rest);
        self.note_posed(&at_rest);
        at_rest
    }

    pub(super) fn note_posed(&mut self, posed: &[Key]) {
        self.unseen_by_physics.extend(posed.iter().filter(|key| self.physics.follows(**key)));
        self.picture.iter_mut().for_each(|picture| picture.note_moved(posed));
        self.interface.note_moved(posed);
    }
}

impl Host for Worlds {
    fn library(&self) -> Arc<dyn Library> {
        self.assets.clone()
    }

    fn world(&self, world: Key) -> Result<Arc<World>, EditError> {
        Ok(self.get(world)?.world.clone())
    }

    fn asset_of(&self, world: Key) -> Key {
        self.get(world).map_or(world, |live| live.asset)
    }

    fn edit(
        &mut self,
        world: Key,
        edit: &mut dyn FnMut(&mut WorldEditor<'_>) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let live = self.live.iter_mut().find(|live| live.key == world).ok_or_else(destroyed)?;
        let log = &mut EditLog::default();
        WorldEditor::new(Arc::make_mut(&mut live.world), &*self.assets, log).atomically(edit)?;
        self.may_have_litter = true;
        let at_rest = live.note_touched(&log.touched, &*self.assets);
        self.unsettled
            .extend(log.touched.iter().chain(&at_rest).map(|&key| (EntityHandle { world, key }, Reach::Entity)));
        for change in &log.rows {
            let [before, after] = [&change.before, &change.after].map(Option::as_deref);
            let is_active = |row: Option<&Entity>| row.and_then(|row| row.properties.get("active").cloned());
            if is_active(before) != is_active(after) || before.zip(after).is_some_and(|(a, b)| a.parent != b.parent) {
                self.unsettled.push((EntityHandle { world, key: change.key }, Reach::Branch));
            }
            // The drawing cannot tell a move by itself, since its copy of a mover is old.
            if before.map(|row| &row.transform) != after.map(|row| &row.transform) {
                live.picture.iter_mut().for_each(|picture| picture.note_moved(&[change.key]));
            }
            // The instance's scripts may refer to this part through their type, which no row shows.
            if let Some(Origin::Inherited { instance, state: OverrideState::Removed, .. }) = after.map(|it| &it.origin)
            {
                self.unsettled.push((EntityHandle { world, key: *instance }, Reach::Branch));
            }
            if let Some(rows) = &mut live.unmirrored {
                let only_moved = |(a, b): (&Entity, &Entity)| a.parent == b.parent && a.transform != b.transform;
                if !before.zip(after).is_some_and(only_moved) || self.presentation.is_watched(change.key) {
                    rows.insert(change.key);
                }
            }
        }
        Ok(())
    }

    fn make(&mut self, name: &str, made: Made) -> Result<Key, EditError> {
        self.assets.add(name, made)
    }

    fn set_setting(&mut self, world_asset: Key, path: &[&str], value: Option<Value>) -> Result<(), EditError> {
        self.change_setting(world_asset, path, value)
    }

    fn draw_debug(&mut self, shape: DebugShape, seconds: f64) {
        if let Some(shapes) = &mut self.debug_shapes {
            shapes.add(shape, seconds);
        }
    }

    fn print(&mut self, line: &str, speaker: Speaker) {
        self.write(Output::Print { text: line.to_owned(), entity: None, speaker });
    }
}

fn destroyed() -> EditError {
    EditError("The world was destroyed".to_owned())
}
