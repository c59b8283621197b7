//! A world to bake and walk in.

use std::sync::Arc;

use glam::{Quat, Vec3};
use loam_navigation::{Agent, Crowd, Gait, Goal, LiveMesh, Route, Survey};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::terrain::Terrain;
use loam_scene::{
    AssetInfo, AssetSource, ClassId, EditError, EditLog, Entity, Key, Library, Name, Place, Record, Script, Value,
    World, WorldEditor,
};

pub(crate) const DT: f32 = 1.0 / 60.0;

/// The values of a component.
macro_rules! fields {
    ($($name:ident = $value:expr),*) => {
        loam_scene::Record::EMPTY$(.with(stringify!($name), $value))*
    };
}
pub(crate) use fields;

pub(crate) struct NoAssets;

#[derive(Clone, Default)]
pub(crate) struct Stage {
    pub world: World,
}

pub(crate) fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

impl Stage {
    /// With a square floor whose top is at 0.
    pub(crate) fn floored(side: f32) -> Self {
        let mut stage = Self::default();
        stage.block(v(0.0, -0.5, 0.0), v(side, 1.0, side));
        stage
    }

    /// A floor of 20 m, parted along X = 0 by a wall with a doorway around `z`.
    pub(crate) fn with_doorway(z: f32, width: f32) -> Self {
        let mut stage = Self::floored(20.0);
        for side in [-1.0, 1.0] {
            stage.block(v(0.0, 1.5, z + side * (10.0 + width / 2.0)), v(0.4, 3.0, 20.0));
        }
        stage
    }

    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>) -> T {
        edit(&mut WorldEditor::new(&mut self.world, &NoAssets, &mut EditLog::default())).unwrap()
    }

    pub(crate) fn add(&mut self, position: Vec3, class: &str, values: Record) -> Key {
        let key = self.edit(|editor| editor.create_entity(class, Place::LastIn(None)));
        self.attach(key, class, values);
        self.place(key, position);
        key
    }

    pub(crate) fn attach(&mut self, key: Key, class: &str, values: Record) -> Key {
        self.edit(|editor| editor.add_component(key, &ClassId::BuiltIn(class.into()), &values))
    }

    pub(crate) fn place(&mut self, key: Key, position: Vec3) {
        self.edit(|editor| editor.set_world_position(key, position));
    }

    pub(crate) fn turn(&mut self, key: Key, rotation: Quat) {
        self.edit(|editor| editor.set_field(key, Entity::TRANSFORM, &["rotation"], Some(Value::from(rotation))));
    }

    pub(crate) fn block(&mut self, center: Vec3, size: Vec3) -> Key {
        self.add(center, "Collider", fields!(shape = "Box", size = size))
    }

    pub(crate) fn sculpt(&mut self, key: Key, height: impl Fn([usize; 2]) -> f32) -> Terrain {
        let component = self.world.entity(key).unwrap().components[0].key;
        self.edit(|editor| {
            let mut terrain = editor.terrain(key, component)?;
            terrain.set_heights(height);
            editor.store_terrain(key, component, &terrain).map(|()| terrain)
        })
    }

    pub(crate) fn survey(&self) -> Survey {
        Survey::of(&self.world, &NoAssets).unwrap()
    }

    /// Gives the entity that holds the mesh.
    pub(crate) fn bake(&mut self) -> Key {
        let baked = self.survey().bake(&mut |_, _| true).unwrap().unwrap();
        self.edit(|editor| baked.store(editor))
    }

    #[track_caller]
    pub(crate) fn live(&self) -> LiveMesh {
        let mut live = LiveMesh::default();
        live.follow(&self.world, &NoAssets, &[]);
        let failures = Vec::from_iter(live.take_warnings().into_iter().filter(|it| !it.contains("had to wait")));
        assert_eq!(failures, [""; 0]);
        live
    }

    pub(crate) fn route(&self, from: Vec3, to: Vec3) -> Route {
        self.live().mesh().route(from, to).unwrap()
    }
}

pub(crate) fn walker(from: Vec3, to: Vec3) -> Agent {
    let mut agent = Agent::new(Key::generate());
    (agent.gait, agent.position) = (Gait::of(&Record::EMPTY), from);
    agent.set_goal(Some(Goal { point: to, followed: None }));
    agent
}

/// Steps until all stand, or for so many seconds. `watch` sees every step. Tells how long it took.
pub(crate) fn walk(live: &LiveMesh, agents: &mut [Agent], seconds: f32, mut watch: impl FnMut(&[Agent])) -> f32 {
    let (mut crowd, mut time) = (Crowd::default(), 0.0);
    while time < seconds && (time == 0.0 || agents.iter().any(Agent::is_moving)) {
        crowd.step(live.mesh(), &mut Vec::from_iter(agents.iter_mut()), &[], DT);
        watch(agents);
        time += DT;
    }
    time
}

impl Library for NoAssets {
    fn info(&self, _: Key) -> Option<AssetInfo> {
        None
    }

    fn path(&self, asset: Key) -> String {
        asset.to_string()
    }

    fn values(&self, _: Key) -> Record {
        Record::EMPTY
    }

    fn type_world(&self, _: Key) -> Option<Arc<World>> {
        None
    }

    fn script(&self, _: Key) -> Option<Arc<Script>> {
        None
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        Arc::new([])
    }
}

impl AssetSource for NoAssets {
    fn settings(&self) -> Record {
        Record::EMPTY
    }

    fn load_world(&self, _: Key) -> Result<Arc<World>, String> {
        Err("There are no assets here".into())
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        Ok(Resource::Missing(id))
    }

    fn load_sound(&self, _: Key) -> Result<Vec<u8>, String> {
        Err("There are no assets here".into())
    }
}
