//! The project as an edit script reaches it.

use std::cell::RefCell;
use std::sync::Arc;

use loam_mud::Blob;
use loam_runtime::{EditorHost, Host, Made, Migration, Speaker, StackLine, Stranding};
use loam_scene::codec::Codec;
use loam_scene::graph::MessageGraph;
use loam_scene::{Applied, AssetKind, ContentHash, EditError, Key, Library, OverrideScope, Value, World, WorldEditor};
use rustc_hash::FxHashMap;

use crate::solids::Previews;
use crate::{Asset, Project, Result, StepOrigin, ToolProgress, Transaction};

pub(super) struct ScriptHost {
    pub(super) project: Project,
    /// For steps that the script does not name.
    pub(super) label: String,
    pub(super) print: Printer,
    pub(super) progress: Arc<ToolProgress>,
    /// The assets that the script's meshes and materials became, as they were then.
    pub(super) made: FxHashMap<ContentHash, (Key, Option<Arc<Asset>>)>,
    pub(super) previews: RefCell<Previews>,
}

pub(super) type Printer = Box<dyn FnMut(&str, Speaker)>;
type HostResult<T> = Result<T, EditError>;

impl ScriptHost {
    fn apply<T>(&mut self, action: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> HostResult<T> {
        let result = self.project.apply(action)?;
        self.project.journal.merge_last_changes();
        Ok(result)
    }

    fn travel(&mut self, travel: fn(&mut Project) -> Result<Option<String>>) -> HostResult<bool> {
        self.commit(None)?;
        let label = travel(&mut self.project)?;
        self.project.flush()?;
        Ok(label.is_some())
    }
}

impl Host for ScriptHost {
    fn library(&self) -> Arc<dyn Library> {
        self.project.library()
    }

    fn world(&self, world: Key) -> HostResult<Arc<World>> {
        match self.project.assets.kind(world) {
            Some(kind) if kind.has_entities() => Ok(self.project.assets.world(world)?),
            _ => Err(EditError("The world no longer exists".to_owned())),
        }
    }

    fn edit(&mut self, world: Key, edit: &mut dyn FnMut(&mut WorldEditor<'_>) -> HostResult<()>) -> HostResult<()> {
        self.apply(|transaction| transaction.edit_world(world, edit))
    }

    fn make(&mut self, name: &str, made: Made) -> HostResult<Key> {
        let (content, assets) = (made.content(), self.project.assets.clone());
        if let Some((key, _)) = self.made.get(&content).filter(|(key, asset)| assets.get(*key) == *asset) {
            return Ok(*key);
        }
        let key = self.apply(|transaction| transaction.store_made(name, made))?;
        self.made.insert(content, (key, assets.get(key)));
        Ok(key)
    }

    fn print(&mut self, line: &str, speaker: Speaker) {
        (self.print)(line, speaker);
    }
}

impl EditorHost for ScriptHost {
    fn find_asset(&self, path: &str) -> HostResult<Key> {
        Ok(self.project.assets.require(path)?)
    }

    fn heightmap(&self, texture: Key) -> HostResult<loam_scene::terrain::Heightmap> {
        Ok(self.project.assets.heightmap(texture)?)
    }

    fn create_world(&mut self, path: &str) -> HostResult<Key> {
        self.apply(|transaction| transaction.create_at(path, AssetKind::World))
    }

    fn create_material(&mut self, path: &str) -> HostResult<Key> {
        self.apply(|transaction| transaction.create_at(path, AssetKind::Material))
    }

    fn put_graph(&mut self, path: &str, graph: &MessageGraph) -> HostResult<Key> {
        self.apply(|transaction| {
            let key =
                transaction.assets().find(path).map_or_else(|| transaction.create_at(path, AssetKind::Graph), Ok)?;
            transaction.set_graph(key, graph).map(|()| key)
        })
    }

    fn set_asset_field(&mut self, asset: Key, path: &[&str], value: Option<Value>) -> HostResult<()> {
        self.apply(|transaction| transaction.set_asset_field(asset, path, value))
    }

    fn project_settings(&self) -> Key {
        Asset::SETTINGS
    }

    fn is_always_included(&self, asset: Key) -> bool {
        self.project.assets.always_included_by(asset).is_some()
    }

    fn set_always_include(&mut self, asset: Key, include: bool) -> HostResult<()> {
        self.apply(|transaction| transaction.set_always_include(asset, include))
    }

    fn replace_uses(&mut self, old: Key, new: Key) -> HostResult<()> {
        self.apply(|transaction| transaction.replace_uses(&[old], new, None).map(drop))
    }

    fn create_type(&mut self, path: &str, world: Key, entities: &[Key]) -> HostResult<(Key, Key)> {
        self.apply(|transaction| transaction.create_type_of_all(path, world, entities, None))
    }

    fn extend_type(&mut self, path: &str, base: Key) -> HostResult<Key> {
        self.apply(|transaction| transaction.extend_type(path, base))
    }

    fn apply_overrides(&mut self, world: Key, scope: &OverrideScope) -> HostResult<Applied> {
        self.apply(|transaction| transaction.apply_overrides(world, std::slice::from_ref(scope)))
    }

    fn geometry(&self, world: Key, entities: &[Key]) -> HostResult<Box<dyn loam_scene::arrange::Geometry>> {
        Ok(Box::new(self.previews.borrow_mut().solids(&self.project, world, entities)?))
    }

    fn strandings(&self) -> HostResult<Vec<Stranding>> {
        Ok(self.project.assets.stranded_values().fields)
    }

    fn migrate(&mut self, migration: &Migration) -> HostResult<usize> {
        let alike = self.strandings()?.into_iter().filter(|stranding| stranding.path == migration.from);
        let worlds = std::collections::BTreeSet::from_iter(alike.flat_map(|stranding| stranding.assets));
        self.apply(|transaction| transaction.migrate(migration, &Vec::from_iter(worlds)))
    }

    fn commit(&mut self, label: Option<&str>) -> HostResult<()> {
        self.project.end_step(label.unwrap_or(&self.label).to_owned(), StepOrigin::User);
        Ok(self.project.flush()?)
    }

    fn undo(&mut self) -> HostResult<bool> {
        self.travel(Project::undo)
    }

    fn redo(&mut self) -> HostResult<bool> {
        self.travel(Project::redo)
    }

    fn ground(
        &self,
        world: Key,
        skipped: &[Key],
        region: loam_scene::Bounds,
    ) -> HostResult<loam_scene::scatter::Ground> {
        Ok(self.previews.borrow_mut().solids(&self.project, world, skipped)?.ground_within(region)?)
    }

    fn bake_navigation(&mut self, world: Key) -> HostResult<usize> {
        let bake = crate::NavigationBake::of(&self.project.assets, world, &self.progress)?;
        self.apply(|transaction| bake.store(transaction))?;
        Ok(bake.changed_tiles)
    }

    fn open_world(&self) -> Option<Key> {
        self.project.selection().world()
    }

    fn show_progress(&mut self, share: f32, note: &str) {
        self.progress.set_report(share, note);
    }

    fn note_stack(&mut self, stack: Vec<StackLine>) {
        self.progress.set_stack(stack);
    }

    fn selection(&self) -> Vec<(Key, Key)> {
        let selection = self.project.selection();
        selection.world().iter().flat_map(|world| selection.entities().iter().map(|entity| (*world, *entity))).collect()
    }

    fn select(&mut self, world: Option<Key>, entities: Vec<Key>) {
        if let Some(world) = world.or(self.project.selection().world()) {
            self.project.select(crate::Selection::new(world, entities));
        }
    }

    fn frame_selection(&mut self) {
        self.project.changes.frames_selection = true;
    }
}

impl Transaction<'_> {
    /// Stores it under a free name that is like an entity's.
    fn store_made(&mut self, name: &str, made: Made) -> Result<Key> {
        let kind = made.kind();
        let folder = self.folders(if kind == AssetKind::Mesh { "Meshes" } else { "Materials" })?;
        let (key, mut asset) =
            (Key::generate(), Asset::new(folder, &self.assets().free_name_like(folder, name, kind), kind));
        match made {
            Made::Mesh(mesh) => asset.blob = Some(self.put_blob(&Arc::new(Blob::new(&mesh.to_bytes())))),
            Made::Material(values) => asset.values = values,
        }
        self.place(key, asset).map(|()| key)
    }
}
