use std::sync::Arc;

use loam_scene::{EditError, EditLog, Entity, Key, Library, World, WorldEditor};

use super::Changes;
use crate::debug_shapes::OwnedShapes;
use crate::made::WithMade;
use crate::{DebugShape, Host, Made, Output, OutputQueue, Speaker};

/// The preview's copy of a world, as the host of its scripts.
pub(super) struct Stage {
    pub library: Arc<WithMade<dyn Library>>,
    /// `None` until a world is loaded.
    pub key: Option<Key>,
    pub world: Arc<World>,
    /// What the running `OnInit` has done.
    pub log: EditLog,
    /// The entities that may have changed since the last drawing.
    pub touched: Vec<Key>,
    /// The project's entity that scripts are running for.
    pub running: Option<Key>,
    pub console: OutputQueue,
    pub debug_shapes: OwnedShapes,
}

const MOST_PRINTS: usize = 1000;
const MOST_ERRORS: usize = 200;

impl Stage {
    pub(super) fn new(library: Arc<dyn Library>) -> Self {
        Self {
            library: WithMade::new(library),
            key: None,
            world: Arc::default(),
            log: EditLog::default(),
            touched: Vec::new(),
            running: None,
            console: OutputQueue::new(MOST_PRINTS, MOST_ERRORS),
            debug_shapes: OwnedShapes::default(),
        }
    }

    pub(super) fn load(&mut self, key: Key, project: &World) {
        self.key = Some(key);
        self.debug_shapes = OwnedShapes::default();
        self.library.sweep(|_| false);
        self.world = Arc::new(project.clone());
    }

    pub(super) fn catch_up(&mut self, project: &World, changes: Changes<'_>) {
        self.library.follow_assets(changes.assets);
        for &asset in changes.assets {
            if self.world.instances_of(asset).next().is_some() {
                Arc::make_mut(&mut self.world).set_type(asset, self.library.type_world(asset), &mut self.touched);
            }
        }
        // A row counts as touched even where a script had already made it the same.
        let is_behind = |stage: &World, key: Key| stage.row(key).map(Arc::as_ptr) != project.row(key).map(Arc::as_ptr);
        if !changes.rows.iter().any(|key| is_behind(&self.world, *key)) {
            return self.touched.extend(changes.rows);
        }
        Arc::make_mut(&mut self.world).in_bulk(|world| {
            for &key in changes.rows {
                if is_behind(world, key) {
                    world.put(key, project.row(key).cloned(), &*self.library, &mut self.touched);
                }
                if self.touched.last() != Some(&key) {
                    self.touched.push(key);
                }
            }
        });
    }

    pub(super) fn put(&mut self, key: Key, row: Option<&Arc<Entity>>) {
        if self.world.row(key).map(Arc::as_ptr) != row.map(Arc::as_ptr) {
            Arc::make_mut(&mut self.world).put(key, row.cloned(), &*self.library, &mut self.touched);
        }
    }

    pub(super) fn swap_postures(&mut self, other: &mut World) {
        if self.world.has_postures() || other.has_postures() {
            Arc::make_mut(&mut self.world).swap_postures(other);
        }
    }

    fn check(&self, world: Key) -> Result<(), EditError> {
        if self.key == Some(world) { Ok(()) } else { Err(EditError("A preview reaches only its own world".to_owned())) }
    }
}

impl Host for Stage {
    fn library(&self) -> Arc<dyn Library> {
        self.library.clone()
    }

    fn world(&self, world: Key) -> Result<Arc<World>, EditError> {
        self.check(world).map(|()| self.world.clone())
    }

    fn edit(
        &mut self,
        world: Key,
        edit: &mut dyn FnMut(&mut WorldEditor<'_>) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.check(world)?;
        WorldEditor::new(Arc::make_mut(&mut self.world), &*self.library, &mut self.log).atomically(edit)
    }

    fn make(&mut self, name: &str, made: Made) -> Result<Key, EditError> {
        self.library.add(name, made)
    }

    fn draw_debug(&mut self, shape: DebugShape, _: f64) {
        if let Some(owner) = self.running {
            self.debug_shapes.add(owner, shape);
        }
    }

    fn print(&mut self, line: &str, speaker: Speaker) {
        self.console.push(Output::Print { text: line.to_owned(), entity: self.running, speaker });
    }
}
