//! A project held in memory, to stand where the editor's does.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use loam_runtime::{EditorHost, Host, analyse_script, run_edit_script};
use loam_scene::*;

pub(crate) const DOOR: &str = include_str!("Door.lua");

#[derive(Clone)]
struct Asset {
    path: String,
    kind: AssetKind,
    values: Record,
    script: Option<Arc<Script>>,
    world: Option<Arc<World>>,
    clip: Option<Arc<animation::ClipData>>,
}

#[derive(Default)]
pub(crate) struct Assets(Mutex<BTreeMap<Key, Asset>>);

pub(crate) struct Project {
    pub assets: Arc<Assets>,
    pub main: Key,
    pub state: Rc<RefCell<State>>,
}

#[derive(Default)]
pub(crate) struct State {
    assets: Arc<Assets>,
    pub printed: Vec<String>,
    /// The calls that concern the history.
    pub history: Vec<String>,
    pub selection: Vec<(Key, Key)>,
    /// What changed in the main world, and which assets did, since a view last asked.
    pub changed_rows: Vec<Key>,
    pub changed_assets: Vec<Key>,
}

impl Project {
    pub(crate) fn new() -> Self {
        let assets = Arc::new(Assets::default());
        assets.add("Settings", AssetKind::Settings);
        let main = assets.add("Worlds/Main", AssetKind::World);
        Self { main, state: Rc::new(RefCell::new(State { assets: assets.clone(), ..State::default() })), assets }
    }

    pub(crate) fn library(&self) -> Arc<dyn Library> {
        self.assets.clone()
    }

    /// Adds a script, or gives it a new text.
    pub(crate) fn save(&self, name: &str, text: &str) -> Arc<Script> {
        let path = format!("Scripts/{name}");
        let key = self.assets.find(&path).unwrap_or_else(|| self.assets.add(&path, AssetKind::Script));
        let script =
            Arc::new(analyse_script(key, name, text.into(), self.assets.script(key).as_deref(), &self.library()));
        self.assets.change(key, |asset| asset.script = Some(script.clone()));
        self.state.borrow_mut().changed_assets.push(key);
        script
    }

    #[track_caller]
    pub(crate) fn class(&self, name: &str, text: &str) -> Arc<Class> {
        let script = self.save(name, text);
        assert_eq!(script.error, None);
        script.loaded.as_ref().unwrap().class.clone()
    }

    pub(crate) fn key(&self, script: &str) -> Key {
        self.assets.find_script(script).unwrap()
    }

    pub(crate) fn rename(&self, script: &str, name: &str) {
        let key = self.key(script);
        self.assets.change(key, |asset| asset.path = format!("Scripts/{name}"));
        self.state.borrow_mut().changed_assets.push(key);
    }

    pub(crate) fn delete(&self, path: &str) {
        let key = self.assets.find(path).unwrap();
        self.assets.0.lock().unwrap().remove(&key);
        self.state.borrow_mut().changed_assets.push(key);
    }

    pub(crate) fn world(&self) -> Arc<World> {
        self.assets.type_world(self.main).unwrap()
    }

    pub(crate) fn find(&self, name: &str) -> Key {
        let world = self.world();
        world.walk(None).find(|key| world.entity(*key).unwrap().name() == name).unwrap()
    }

    pub(crate) fn try_run(&self, text: &str) -> Result<Vec<String>, ScriptError> {
        let text = format!("local world, V = Editor.OpenWorld('Worlds/Main'), Math.Vector3 {text}");
        let result = run_edit_script(self.state.clone(), "edit.lua", &text, &[]);
        let printed = std::mem::take(&mut self.state.borrow_mut().printed);
        result.map(|()| printed)
    }

    /// Runs an edit script that has `world` and `V`, and gives what it printed.
    #[track_caller]
    pub(crate) fn run(&self, text: &str) -> Vec<String> {
        self.try_run(text).unwrap()
    }

    /// Checks that an edit script fails with a message that holds `expected`.
    #[track_caller]
    pub(crate) fn refuses(&self, text: &str, expected: &str) {
        let error = self.try_run(text).expect_err(text);
        assert!(error.message.contains(expected), "{text} gave {error}");
        assert_eq!(error.line, Some(text.lines().count() as u32), "{error}");
    }
}

impl Assets {
    /// A copy that later changes do not reach, as a player's own is.
    pub(crate) fn copy(&self) -> Arc<Self> {
        Arc::new(Self(Mutex::new(self.0.lock().unwrap().clone())))
    }

    pub(crate) fn add(&self, path: &str, kind: AssetKind) -> Key {
        let (key, world) = (Key::generate(), kind.has_entities().then(Arc::default));
        let asset = Asset { path: path.to_owned(), kind, values: Record::EMPTY, script: None, world, clip: None };
        self.0.lock().unwrap().insert(key, asset);
        key
    }

    /// Adds an asset, or gives it new values.
    pub(crate) fn put_values(&self, path: &str, kind: AssetKind, values: Record) -> Key {
        let key = self.find(path).unwrap_or_else(|| self.add(path, kind));
        self.change(key, |asset| asset.values = values);
        key
    }

    /// Adds a clip, or gives it new keys and values.
    pub(crate) fn put_clip(&self, path: &str, keys: animation::ClipData, values: Record) -> Key {
        let key = self.find(path).unwrap_or_else(|| self.add(path, AssetKind::Clip));
        self.change(key, |asset| (asset.clip, asset.values) = (Some(Arc::new(keys)), values));
        key
    }

    pub(crate) fn find(&self, path: &str) -> Option<Key> {
        self.0.lock().unwrap().iter().find(|(_, asset)| asset.path == path).map(|(key, _)| *key)
    }

    fn read<T>(&self, key: Key, read: impl FnOnce(&Asset) -> T) -> Option<T> {
        self.0.lock().unwrap().get(&key).map(read)
    }

    fn change<T>(&self, key: Key, change: impl FnOnce(&mut Asset) -> T) -> T {
        change(self.0.lock().unwrap().get_mut(&key).unwrap())
    }

    fn edit_world<T>(&self, key: Key, edit: impl FnOnce(&mut World) -> T) -> T {
        let mut world = self.change(key, |asset| asset.world.take()).unwrap();
        let result = edit(Arc::make_mut(&mut world));
        self.change(key, |asset| asset.world = Some(world));
        result
    }
}

impl Library for Assets {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.read(asset, |asset| AssetInfo { name: asset.path.rsplit('/').next().unwrap().into(), kind: asset.kind })
    }

    fn path(&self, asset: Key) -> String {
        self.read(asset, |asset| asset.path.clone()).unwrap_or_default()
    }

    fn values(&self, asset: Key) -> Record {
        self.read(asset, |asset| asset.values.clone()).unwrap_or_default()
    }

    fn content(&self, asset: Key) -> Option<ContentHash> {
        self.read(asset, |asset| ContentHash::of(asset.path.as_bytes()))
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        self.read(asset, |asset| asset.world.clone())?
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        self.read(asset, |asset| asset.script.clone())?
    }

    fn clip(&self, asset: Key) -> Option<Arc<animation::ClipData>> {
        self.read(asset, |asset| asset.clip.clone())?
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        let assets = self.0.lock().unwrap();
        let named =
            assets.iter().filter_map(|(key, asset)| Some((Name::new(asset.path.strip_prefix("Scripts/")?), *key)));
        named.filter(|(name, _)| ScriptRole::of(name) == ScriptRole::Class).collect()
    }

    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        let assets = self.0.lock().unwrap();
        assets.iter().filter_map(|(key, asset)| Some((Name::new(asset.path.strip_prefix("Graphs/")?), *key))).collect()
    }
}

impl Host for State {
    fn library(&self) -> Arc<dyn Library> {
        self.assets.clone()
    }

    fn world(&self, world: Key) -> Result<Arc<World>, EditError> {
        self.assets.type_world(world).ok_or_else(|| EditError("The world was deleted".to_owned()))
    }

    fn edit(
        &mut self,
        key: Key,
        edit: &mut dyn FnMut(&mut WorldEditor<'_>) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let (assets, mut log) = (&*self.assets, EditLog::default());
        assets.edit_world(key, |world| WorldEditor::new(world, assets, &mut log).atomically(edit))?;
        let main = assets.find("Worlds/Main").unwrap();
        if key == main {
            self.changed_rows.extend(log.rows.iter().map(|change| change.key));
        } else {
            assets.edit_world(main, |world| world.set_type(key, assets.type_world(key), &mut Vec::new()));
            self.changed_assets.push(key);
        }
        Ok(())
    }

    fn make(&mut self, name: &str, made: loam_runtime::Made) -> Result<Key, EditError> {
        Ok(self.assets.add(name, made.kind()))
    }

    fn print(&mut self, line: &str, _: loam_runtime::Speaker) {
        self.printed.push(line.to_owned());
    }
}

impl EditorHost for State {
    fn find_asset(&self, path: &str) -> Result<Key, EditError> {
        self.assets.find(path).ok_or_else(|| EditError(format!("There is no asset '{path}'")))
    }

    fn create_world(&mut self, path: &str) -> Result<Key, EditError> {
        Ok(self.assets.add(path, AssetKind::World))
    }

    fn create_material(&mut self, path: &str) -> Result<Key, EditError> {
        Ok(self.assets.add(path, AssetKind::Material))
    }

    fn put_graph(&mut self, path: &str, graph: &loam_scene::graph::MessageGraph) -> Result<Key, EditError> {
        let key = self.assets.find(path).unwrap_or_else(|| self.assets.add(path, AssetKind::Graph));
        self.assets.change(key, |asset| asset.values = graph.to_values());
        self.changed_assets.push(key);
        Ok(key)
    }

    fn set_asset_field(&mut self, asset: Key, path: &[&str], value: Option<Value>) -> Result<(), EditError> {
        let class = builtin::asset_class(self.assets.info(asset).unwrap().kind).unwrap();
        let values = class.assign(&self.assets.values(asset), path, value, &*self.assets).map_err(EditError)?;
        self.assets.change(asset, |asset| asset.values = values);
        self.changed_assets.push(asset);
        Ok(())
    }

    fn project_settings(&self) -> Key {
        self.assets.find("Settings").unwrap()
    }

    fn is_always_included(&self, _: Key) -> bool {
        false
    }

    fn set_always_include(&mut self, _: Key, _: bool) -> Result<(), EditError> {
        Err(EditError("This project has no orphans".to_owned()))
    }

    fn replace_uses(&mut self, _: Key, _: Key) -> Result<(), EditError> {
        Err(EditError("This project does not track uses".to_owned()))
    }

    fn extend_type(&mut self, _: &str, _: Key) -> Result<Key, EditError> {
        Err(EditError("Only a real project extends types".to_owned()))
    }

    fn apply_overrides(&mut self, _: Key, _: &loam_scene::OverrideScope) -> Result<loam_scene::Applied, EditError> {
        Err(EditError("Only a real project applies overrides".to_owned()))
    }

    fn create_type(&mut self, path: &str, world: Key, entities: &[Key]) -> Result<(Key, Key), EditError> {
        let entity = entities[0];
        let (type_key, snippet) =
            (self.assets.add(path, AssetKind::Type), Snippet::of(&*self.world(world)?, &[entity]));
        self.edit(type_key, &mut |editor| editor.paste(&snippet, Place::LastIn(None)).map(drop))?;
        self.edit(world, &mut |editor| {
            let Entity { parent, order, .. } = Entity::clone(editor.entity(entity)?);
            editor.destroy(entity)?;
            editor.put(
                entity,
                Some(Arc::new(Entity { parent, order, origin: Origin::Instance(type_key), ..Entity::default() })),
            );
            Ok(())
        })?;
        Ok((type_key, entity))
    }

    fn commit(&mut self, label: Option<&str>) -> Result<(), EditError> {
        self.history.push(format!("commit {label:?}"));
        Ok(())
    }

    fn undo(&mut self) -> Result<bool, EditError> {
        self.history.push("undo".to_owned());
        Ok(true)
    }

    fn redo(&mut self) -> Result<bool, EditError> {
        self.history.push("redo".to_owned());
        Ok(false)
    }

    fn selection(&self) -> Vec<(Key, Key)> {
        self.selection.clone()
    }

    fn select(&mut self, world: Option<Key>, entities: Vec<Key>) {
        self.selection = world.iter().flat_map(|world| entities.iter().map(|entity| (*world, *entity))).collect();
    }

    fn frame_selection(&mut self) {
        self.history.push("frame".to_owned());
    }
}

impl AssetSource for Assets {
    fn settings(&self) -> Record {
        self.values(self.find("Settings").unwrap())
    }

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String> {
        self.type_world(asset).ok_or_else(|| "The world was deleted".to_owned())
    }

    fn load_resource(&self, id: draw::ResourceId) -> Result<draw::Resource, String> {
        Ok(draw::Resource::Missing(id))
    }

    fn load_sound(&self, _: Key) -> Result<Vec<u8>, String> {
        Err("These assets hold no files".to_owned())
    }
}
