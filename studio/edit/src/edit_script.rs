//! Running a Lua edit script against the project.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use loam_mud::Blob;
use loam_runtime::{
    EditorHost, Host, Made, Migration, Prompt, PromptVariables, Speaker, StackLine, Stranding, press_button,
    run_edit_script, run_edit_script_until, run_prompt, run_tool,
};
use loam_scene::codec::Codec;
use loam_scene::graph::MessageGraph;
use loam_scene::{
    Applied, AssetKind, ContentHash, EditError, Key, Library, OverrideScope, ScriptError, Value, World, WorldEditor,
};
use rustc_hash::FxHashMap;

use crate::solids::Previews;
use crate::{Asset, Error, Project, Result, StepOrigin, ToolProgress, Transaction, contain};

impl Project {
    /// Runs the edit script in a file, and hands the project back. Its steps are durable on return; an error rolls back
    /// the step that it is in.
    pub fn run_script_file(
        self,
        file: &Path,
        args: &[String],
        print: impl FnMut(&str) + 'static,
    ) -> (Self, Result<()>) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        match loam_formats::read_text(file) {
            Ok(text) => self.run_script(&name, &text, args, print),
            Err(error) => (self, Err(error.into())),
        }
    }

    /// As [`Project::run_script_file`], for a script's text.
    pub fn run_script(
        self,
        name: &str,
        text: &str,
        args: &[String],
        mut print: impl FnMut(&str) + 'static,
    ) -> (Self, Result<()>) {
        let run = |host| run_edit_script(host, name, text, args);
        self.host_script(format!("Run {name}"), Box::new(move |line, _| print(line)), Arc::default(), run)
    }

    /// As [`Project::run_script`], while a window watches and may cancel.
    pub fn run_watched_script(
        self,
        name: &str,
        text: &str,
        args: &[String],
        progress: Arc<ToolProgress>,
        mut print: impl FnMut(&str) + 'static,
    ) -> (Self, Result<()>) {
        let (printer, is_cancelled) = (progress.clone(), progress.is_cancelled.clone());
        let print = move |line: &str, speaker: Speaker| {
            printer.print(line, speaker);
            print(line);
        };
        let run = |host| run_edit_script_until(host, name, text, args, is_cancelled);
        self.host_script(format!("Run {name}"), Box::new(print), progress, run)
    }

    /// Runs an edit script that the project keeps, for a window. `label` is for the steps that it does not name.
    pub fn run_tool(self, script: Key, label: String, progress: Arc<ToolProgress>) -> (Self, Result<()>) {
        let (printer, is_cancelled) = (progress.clone(), progress.is_cancelled.clone());
        let run = |host| run_tool(host, script, is_cancelled);
        self.host_script(label, Box::new(move |line, speaker| printer.print(line, speaker)), progress, run)
    }

    /// As [`Project::run_tool`], for an entry at the console.
    pub fn run_prompt(
        self,
        prompt: &Prompt,
        variables: &mut PromptVariables,
        label: String,
        progress: Arc<ToolProgress>,
    ) -> (Self, Result<()>) {
        let (printer, is_cancelled) = (progress.clone(), progress.is_cancelled.clone());
        let run = |host| run_prompt(host, prompt, variables, is_cancelled);
        self.host_script(label, Box::new(move |line, speaker| printer.print(line, speaker)), progress, run)
    }

    /// Calls a method of each of these components as one step, or as none if a call fails or they overrun their budget.
    pub fn press_button(
        self,
        label: String,
        world: Key,
        components: &[(Key, Key)],
        method: &str,
        progress: Arc<ToolProgress>,
    ) -> (Self, Result<()>) {
        let printer = progress.clone();
        let run = |host: Rc<RefCell<dyn EditorHost>>| press_button(host, world, components, method);
        self.host_script(label, Box::new(move |line, speaker| printer.print(line, speaker)), progress, run)
    }

    fn host_script(
        mut self,
        label: String,
        print: Printer,
        progress: Arc<ToolProgress>,
        run: impl FnOnce(Rc<RefCell<dyn EditorHost>>) -> Result<(), ScriptError>,
    ) -> (Self, Result<()>) {
        self.commit_gesture();
        let (made, previews) = Default::default();
        let host = Rc::new(RefCell::new(ScriptHost { project: self, label, print, progress, made, previews }));
        let result = contain(|| Ok(run(host.clone())?)).unwrap_or_else(|bug| Err(Error::Bug(bug)));
        let Some(host) = Rc::into_inner(host) else { unreachable!("the runtime lets go of its host on returning") };
        let ScriptHost { mut project, label, .. } = host.into_inner();
        match result {
            Ok(()) => project.end_step(label, StepOrigin::User),
            Err(_) => project.abandon_step(),
        }
        let result = result.and(project.flush());
        (project, result)
    }
}

struct ScriptHost {
    project: Project,
    /// For steps that the script does not name.
    label: String,
    print: Printer,
    progress: Arc<ToolProgress>,
    /// The assets that the script's meshes and materials became, as they were then.
    made: FxHashMap<ContentHash, (Key, Option<Arc<Asset>>)>,
    previews: RefCell<Previews>,
}

type Printer = Box<dyn FnMut(&str, Speaker)>;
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
