//! The runtime that does not tick: what the viewport shows of a world.
//!
//! The preview keeps its own copy of the project's world, the *stage*, which shares the project's entities. `OnInit`
//! edits the stage through the ordinary API. The [`ledger`] records what each run looked at and changed, so an update
//! takes back and repeats only the runs that an edit reaches. [`Drawing`] then compares the entities that were touched
//! with what it last drew. In between, [`posing`] lays the animators' postures over the stage.

mod draft;
mod init;
mod interface;
mod ledger;
mod posing;
mod rehearsal;
mod scripts;
mod stage;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3A;
use loam_scene::draw::{DrawChange, DrawId, Environment, Lens};
use loam_scene::{AssetSource, Key, Library, World};
use posing::Posing;
use scripts::Scripts;
use stage::Stage;

use crate::drawing::{Backdrop, Drawing, Marker};
use crate::ui::{Interface, Screen};
use crate::{DebugShape, Output, tree};

/// A world as the editor shows it, with what its scripts make in `OnInit`.
pub struct Preview {
    library: Arc<dyn Library>,
    stage: Rc<RefCell<Stage>>,
    scripts: Scripts,
    posing: Posing,
    drawing: Drawing,
    interface: Interface,
    typesetter: loam_text::Typesetter,
    screen: Option<Screen>,
    rehearsal: rehearsal::Rehearsal,
}

/// What changed in the project since the preview last saw it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes<'a> {
    /// The keys whose stored rows changed in the world. A key may repeat.
    pub rows: &'a [Key],
    /// The assets that changed, came or went. The world's own key stands for its settings.
    pub assets: &'a [Key],
}

impl Preview {
    /// An empty preview. It starts a Lua machine only when a script needs one.
    pub fn new(library: Arc<dyn Library>) -> Self {
        let stage = Rc::new(RefCell::new(Stage::new(library.clone())));
        Self {
            library,
            scripts: Scripts::new(stage.clone()),
            stage,
            posing: Posing::default(),
            drawing: Drawing::default(),
            interface: Interface::default(),
            typesetter: Default::default(),
            screen: None,
            rehearsal: Default::default(),
        }
    }

    /// Shows `world` in place of whatever was shown.
    pub fn load(&mut self, key: Key, world: &World, draw: &mut dyn FnMut(DrawChange)) {
        self.drawing.clear(draw);
        self.rehearsal = Default::default();
        self.start(key, world, draw);
    }

    /// Another preview, which draws into the same picture until this one loads again.
    pub fn surround(&self, key: Key, world: &World, backdrop: Backdrop, draw: &mut dyn FnMut(DrawChange)) -> Self {
        let mut around = Self { drawing: self.drawing.around(backdrop), ..Self::new(self.library.clone()) };
        around.start(key, world, draw);
        around
    }

    /// Has the picture let go of what scripts made for it.
    pub fn discard(self, draw: &mut dyn FnMut(DrawChange)) {
        self.interface.into_ids().for_each(|id| self.drawing.release_id(id, draw));
        let library = &self.stage.borrow().library;
        library.sweep(|_| false);
        library.around(draw, |draw| self.drawing.erase(draw));
    }

    fn start(&mut self, key: Key, world: &World, draw: &mut dyn FnMut(DrawChange)) {
        self.stage.borrow_mut().load(key, world);
        let candidates = world.having(|_| true).map(|(key, entity)| (key, &**entity));
        self.interface = Interface::new(candidates, self.interface.shows_hidden());
        self.scripts = Scripts::new(self.stage.clone());
        if self.library.runs_scripts() {
            self.scripts.start(world);
        }
        self.posing = Posing::start(&mut self.stage.borrow_mut());
        draw(DrawChange::Environment(Environment::from_values(&self.library.values(key))));
        self.draw(world, &[], draw);
    }

    /// Catches up with the project. `world` is the world that was loaded, as it is now.
    pub fn update(&mut self, world: &World, changes: Changes<'_>, draw: &mut dyn FnMut(DrawChange)) {
        let Some(key) = self.stage.borrow().key else { return };
        self.stage.borrow_mut().catch_up(world, changes);
        // Scripts see the rest pose, as they did at loading.
        let mut set_aside = World::default();
        self.stage.borrow_mut().swap_postures(&mut set_aside);
        if self.library.runs_scripts() {
            self.scripts.update(world, changes.assets, |key| self.drawing.last_seen(key));
        }
        self.stage.borrow_mut().swap_postures(&mut set_aside);
        let moved = self.posing.update(&mut self.stage.borrow_mut(), changes.assets);
        if changes.assets.contains(&key) {
            draw(DrawChange::Environment(Environment::from_values(&self.library.values(key))));
        }
        self.interface.follow_assets(changes.assets, &*self.library);
        self.draw(world, &moved, draw);
    }

    /// Poses what is beneath an entity by a clip, so many seconds from its start, in place of what its `Animator` shows.
    /// That lasts until the next load, or a call with `None`. A call that changes nothing costs nothing.
    pub fn scrub(&mut self, entity: Key, moment: Option<(Key, f32)>, draw: &mut dyn FnMut(DrawChange)) {
        let moved = self.posing.scrub(&mut self.stage.borrow_mut(), entity, moment);
        if !moved.is_empty() {
            self.drawing.update(&self.stage.borrow().world, None, [&[], &moved], draw);
            self.interface.note_moved(&moved);
            self.draw_interface(draw);
            self.show_effects(draw);
        }
    }

    /// Whether to draw what is hidden in the editor. It takes effect at the next load or update.
    pub fn set_show_hidden(&mut self, show_hidden: bool) {
        self.drawing.set_show_hidden(show_hidden);
        self.interface.set_shows_hidden(show_hidden);
    }

    /// Draws only what is at or beneath these entities, and what is made later, until the next load or a call with `None`.
    pub fn isolate(&mut self, roots: Option<&[Key]>, draw: &mut dyn FnMut(DrawChange)) {
        let stage = self.stage.borrow();
        let Stage { world, library, .. } = &*stage;
        self.drawing.conceal(roots.map(|roots| {
            let mut concealed = rustc_hash::FxHashSet::from_iter(world.entities().map(|(key, _)| key));
            for key in tree::subtrees(world, roots.iter().copied()) {
                concealed.remove(&key);
            }
            concealed
        }));
        self.drawing.update(world, None, [&[], &[]], draw);
        self.drawing.dress_terrains(&**library, draw);
        drop(stage);
        self.interface.repaint();
        self.draw_interface(draw);
        self.show_effects(draw);
    }

    pub fn is_isolating(&self) -> bool {
        self.drawing.concealed().is_some()
    }

    /// Whether the isolation leaves this entity out.
    pub fn conceals(&self, key: Key) -> bool {
        self.drawing.concealed().is_some_and(|concealed| concealed.contains(&key))
    }

    /// Everything that is drawn at or beneath these entities, once each.
    pub fn draw_ids(&self, roots: &[Key]) -> Vec<DrawId> {
        let world = &self.stage.borrow().world;
        let ids_of = |key| self.drawing.ids_of(key).chain(self.interface.id_of(key));
        tree::subtrees(world, roots.iter().copied()).into_iter().flat_map(ids_of).collect()
    }

    /// As [`Preview::draw_ids`] for every root, but without walking the tree.
    pub fn all_draw_ids(&self) -> Vec<DrawId> {
        let world = &self.stage.borrow().world;
        let mut ids = self.drawing.all_ids();
        ids.extend(world.having(|_| true).filter_map(|(key, _)| self.interface.id_of(key)));
        ids
    }

    /// The icons of the entities that are shown.
    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        let is_childless = |key: Key| self.stage.borrow().world.children(Some(key)).is_empty();
        let shown = self.drawing.markers().filter(move |(key, it)| !it.kind.is_last_resort() || is_childless(*key));
        shown.map(|(_, marker)| marker.clone())
    }

    /// What `OnInit` has drawn with `Debug`, but for entities that the isolation leaves out.
    pub fn debug_shapes(&self) -> Vec<DebugShape> {
        let shapes = &self.stage.borrow().debug_shapes;
        shapes.iter().filter(|(owner, _)| !self.conceals(*owner)).map(|(_, shape)| shape.clone()).collect()
    }

    /// The pose and lens of the first enabled camera on an active entity, in tree order.
    pub fn camera(&self) -> Option<(Affine3A, Lens)> {
        self.drawing.camera(&self.stage.borrow().world)
    }

    /// What scripts have printed or failed with since the last call.
    pub fn take_output(&mut self) -> Vec<Output> {
        self.stage.borrow_mut().console.take()
    }

    /// The world as shown, with the postures of what is animated. Let go of it before the next update, which would otherwise have to copy it.
    pub fn world(&self) -> Arc<World> {
        self.stage.borrow().world.clone()
    }

    /// These assets, with the meshes and materials that scripts have made for [`Preview::world`].
    pub fn with_made(&self, assets: Arc<dyn AssetSource>) -> impl AssetSource {
        self.stage.borrow().library.over(assets)
    }

    fn draw(&mut self, project: &World, moved: &[Key], draw: &mut dyn FnMut(DrawChange)) {
        let touched = std::mem::take(&mut self.stage.borrow_mut().touched);
        let stage = self.stage.borrow();
        let Stage { world, library, .. } = &*stage;
        if !touched.is_empty() {
            library.sweep(|made| world.uses_asset(made));
        }
        library.around(draw, |draw| self.drawing.update(world, Some(project), [&touched, moved], draw));
        self.drawing.dress_terrains(&**library, draw);
        self.interface.touch(world, &touched);
        self.interface.note_moved(moved);
        drop(stage);
        self.draw_interface(draw);
        self.show_effects(draw);
    }
}
