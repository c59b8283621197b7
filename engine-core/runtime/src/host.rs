//! What scripts act on. The API is bound once, over these traits.

use std::sync::Arc;

use loam_scene::arrange::Geometry;
use loam_scene::graph::MessageGraph;
use loam_scene::scatter::Ground;
use loam_scene::{Applied, Bounds, EditError, Key, Library, OverrideScope, Value, World, WorldEditor};

use crate::{DebugShape, Made, Migration, Speaker, StackLine, Stranding};

/// The worlds and assets behind the API: a project transaction, a preview or a running game.
pub trait Host {
    fn library(&self) -> Arc<dyn Library>;

    /// The caller lets go of the world before the next edit, which would otherwise have to copy it.
    fn world(&self, world: Key) -> Result<Arc<World>, EditError>;

    /// The asset that a world was opened from.
    fn asset_of(&self, world: Key) -> Key {
        world
    }

    /// Calls `edit` once, and takes back what it did if it fails.
    fn edit(
        &mut self,
        world: Key,
        edit: &mut dyn FnMut(&mut WorldEditor<'_>) -> Result<(), EditError>,
    ) -> Result<(), EditError>;

    /// Makes an asset of a mesh or material, or finds an equal one that was made before. It takes the name of an entity.
    fn make(&mut self, _name: &str, made: Made) -> Result<Key, EditError> {
        Err(EditError(format!("A {} cannot be made here", made.kind())))
    }

    /// Sets a field of a world's settings outside an edit script, or resets it with `None`. Only a game heeds it.
    fn set_setting(&mut self, _world_asset: Key, _path: &[&str], _value: Option<Value>) -> Result<(), EditError> {
        Ok(())
    }

    fn print(&mut self, line: &str, speaker: Speaker);

    /// Only a host that someone looks at keeps it.
    fn draw_debug(&mut self, _shape: DebugShape, _seconds: f64) {}
}

/// What an edit script can do besides.
pub trait EditorHost: Host {
    fn find_asset(&self, path: &str) -> Result<Key, EditError>;

    fn heightmap(&self, _texture: Key) -> Result<loam_scene::terrain::Heightmap, EditError> {
        Err(EditError("Images cannot be read here".to_owned()))
    }

    fn create_world(&mut self, path: &str) -> Result<Key, EditError>;

    fn create_material(&mut self, path: &str) -> Result<Key, EditError>;

    /// Makes the graph at a path, or replaces the one that is there.
    fn put_graph(&mut self, path: &str, graph: &MessageGraph) -> Result<Key, EditError>;

    /// Sets a field of a material, a world or the settings, or resets it with `None`.
    fn set_asset_field(&mut self, asset: Key, path: &[&str], value: Option<Value>) -> Result<(), EditError>;

    fn project_settings(&self) -> Key;

    /// Whether the asset is marked "Always include", itself or through a folder or model above it.
    fn is_always_included(&self, asset: Key) -> bool;

    fn set_always_include(&mut self, asset: Key, include: bool) -> Result<(), EditError>;

    /// Makes everything that uses the material or texture `old` use `new`.
    fn replace_uses(&mut self, old: Key, new: Key) -> Result<(), EditError>;

    /// Makes a type of the entities. Returns it, and the instance that they become.
    fn create_type(&mut self, path: &str, world: Key, entities: &[Key]) -> Result<(Key, Key), EditError>;

    fn extend_type(&mut self, path: &str, base: Key) -> Result<Key, EditError>;

    fn apply_overrides(&mut self, world: Key, scope: &OverrideScope) -> Result<Applied, EditError>;

    /// What a world draws now, for arranging these entities.
    fn geometry(&self, _world: Key, _entities: &[Key]) -> Result<Box<dyn Geometry>, EditError> {
        Err(EditError("A world cannot be measured here".to_owned()))
    }

    /// Tells how many tiles changed.
    fn bake_navigation(&mut self, _world: Key) -> Result<usize, EditError> {
        Err(EditError("Nothing can be baked here".to_owned()))
    }

    fn strandings(&self) -> Result<Vec<Stranding>, EditError> {
        Ok(Vec::new())
    }

    /// Tells how many values changed.
    fn migrate(&mut self, _migration: &Migration) -> Result<usize, EditError> {
        Err(EditError("Nothing can be migrated here".to_owned()))
    }

    /// Ends an undo step, and returns once it is durable.
    fn commit(&mut self, label: Option<&str>) -> Result<(), EditError>;

    /// Tells whether there was a step to undo.
    fn undo(&mut self) -> Result<bool, EditError>;

    /// Tells whether there was a step to redo.
    fn redo(&mut self) -> Result<bool, EditError>;

    /// What a world draws within a region, but for what is at or beneath the `skipped` entities.
    fn ground(&self, _world: Key, _skipped: &[Key], _region: Bounds) -> Result<Ground, EditError> {
        Err(EditError("Nothing can be scattered here".to_owned()))
    }

    /// The world or type that the window shows.
    fn open_world(&self) -> Option<Key> {
        None
    }

    /// `share` is from 0 to 1.
    fn show_progress(&mut self, _share: f32, _note: &str) {}

    /// The calls that led to the error with which the script is about to end.
    fn note_stack(&mut self, _stack: Vec<StackLine>) {}

    /// The world and key of each selected entity.
    fn selection(&self) -> Vec<(Key, Key)>;

    /// Selects entities of this world, or with `None` of the open one.
    fn select(&mut self, world: Option<Key>, entities: Vec<Key>);

    /// Asks the window to look at the selection once the script has ended.
    fn frame_selection(&mut self);
}

/// The host of a script that is only being read: it has no world, and its prints go nowhere.
pub(crate) struct Worldless(pub Arc<dyn Library>);

impl Host for Worldless {
    fn library(&self) -> Arc<dyn Library> {
        self.0.clone()
    }

    fn world(&self, _: Key) -> Result<Arc<World>, EditError> {
        Err(EditError("There is no world while a script loads".to_owned()))
    }

    fn edit(
        &mut self,
        world: Key,
        _: &mut dyn FnMut(&mut WorldEditor<'_>) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.world(world).map(drop)
    }

    fn print(&mut self, _: &str, _: Speaker) {}
}
