//! A project in memory.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use loam_player::Waker;
use loam_runtime::analyse_script;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::*;

/// Only so that a lost wake-up fails a test rather than hanging it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Project(Mutex<BTreeMap<Key, (AssetInfo, Content)>>, OnceLock<Gate>);

struct Gate {
    begun: Sender<()>,
    leave: Mutex<Receiver<()>>,
}

#[derive(Clone)]
pub(crate) enum Content {
    World(Arc<World>),
    Script(Arc<Script>),
    Sound(Vec<u8>),
    Mesh(Resource),
}

pub(crate) fn waker() -> (Waker, Receiver<()>) {
    let (sender, wakes) = mpsc::channel();
    (Arc::new(move || sender.send(()).unwrap_or_default()), wakes)
}

impl Project {
    /// An asset of the same name is replaced.
    pub(crate) fn put(&self, name: &str, content: Content) -> Key {
        let kind = match content {
            Content::World(_) => AssetKind::World,
            Content::Script(_) => AssetKind::Script,
            Content::Sound(_) => AssetKind::Sound,
            Content::Mesh(_) => AssetKind::Mesh,
        };
        let mut assets = self.0.lock().unwrap();
        let key = assets.iter().find(|(_, (info, _))| info.name == name).map_or_else(Key::generate, |(key, _)| *key);
        assets.insert(key, (AssetInfo { name: name.into(), kind }, content));
        key
    }

    pub(crate) fn save_script(self: &Arc<Self>, name: &str, text: &str) -> Key {
        let key = self.find_script(name).unwrap_or_else(|| self.put(name, Content::Script(Arc::default())));
        let script = analyse_script(key, name, text.into(), None, &(self.clone() as Arc<dyn Library>));
        assert_eq!(script.error, None);
        self.put(name, Content::Script(Arc::new(script)))
    }

    /// A world of `count` entities that each have these components.
    pub(crate) fn make_world(&self, count: usize, classes: &[&str]) -> Key {
        let (mut world, mut log) = (World::default(), EditLog::default());
        let mut editor = WorldEditor::new(&mut world, self, &mut log);
        for _ in 0..count {
            let entity = editor.create_entity("thing", Place::LastIn(None)).unwrap();
            for class in classes {
                editor.add_component(entity, &self.find_class(class).unwrap(), &Record::EMPTY).unwrap();
            }
        }
        self.put("Main", Content::World(Arc::new(world)))
    }

    /// From now on a mesh says that it has begun to load, and then waits for leave to go on.
    pub(crate) fn hold_meshes(&self) -> (Sender<()>, Receiver<()>) {
        let ((give_leave, leave), (begun, has_begun)) = (mpsc::channel(), mpsc::channel());
        self.1.get_or_init(|| Gate { begun, leave: Mutex::new(leave) });
        (give_leave, has_begun)
    }

    fn content(&self, asset: Key) -> Option<Content> {
        self.0.lock().unwrap().get(&asset).map(|(_, content)| content.clone())
    }
}

impl Library for Project {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.0.lock().unwrap().get(&asset).map(|(info, _)| info.clone())
    }

    fn path(&self, asset: Key) -> String {
        self.info(asset).map(|info| info.name.to_string()).unwrap_or_default()
    }

    fn values(&self, _: Key) -> Record {
        Record::EMPTY
    }

    fn type_world(&self, _: Key) -> Option<Arc<World>> {
        None
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        if let Content::Script(script) = self.content(asset)? { Some(script) } else { None }
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        let assets = self.0.lock().unwrap();
        let scripts = assets.iter().filter(|(_, (info, _))| info.kind == AssetKind::Script);
        scripts.map(|(key, (info, _))| (info.name.clone(), *key)).collect()
    }
}

impl AssetSource for Project {
    fn settings(&self) -> Record {
        Record::EMPTY
    }

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String> {
        if let Some(Content::World(world)) = self.content(asset) { Ok(world) } else { Err("no such world".to_owned()) }
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        if let Some(gate) = self.1.get() {
            gate.begun.send(()).ok();
            gate.leave.lock().unwrap().recv_timeout(PATIENCE).ok();
        }
        match if let ResourceId::Mesh(key) = id { self.content(key) } else { None } {
            Some(Content::Mesh(mesh)) => Ok(mesh),
            _ => Err("no such resource".to_owned()),
        }
    }

    fn load_sound(&self, asset: Key) -> Result<Vec<u8>, String> {
        if let Some(Content::Sound(file)) = self.content(asset) { Ok(file) } else { Err("no such sound".to_owned()) }
    }
}
