//! A world and its simulation, driven as a running game drives them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use glam::{Quat, Vec3};
use loam_physics::{Event, Filter, Hit, Physics};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{
    AssetInfo, AssetSource, ClassId, Component, Entity, Key, Library, MeshData, Name, Record, Script, SortKey,
    Transform, Value, Vertex, World, builtin,
};

pub(crate) const DT: f32 = 1.0 / 60.0;

/// A built-in component, with fields set.
macro_rules! with {
    ($class:literal $(, $name:ident = $value:expr)* $(,)?) => {
        crate::stage::component($class, vec![$((stringify!($name), loam_scene::Value::from($value))),*])
    };
}
pub(crate) use with;

#[derive(Default)]
pub(crate) struct Meshes(pub Mutex<HashMap<Key, Arc<MeshData>>>);

pub(crate) struct Stage {
    pub world: World,
    pub physics: Physics,
    pub meshes: Arc<Meshes>,
    pub events: Vec<Event>,
    pub moved: Vec<Key>,
    touched: Vec<Key>,
    made: usize,
}

pub(crate) fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub(crate) fn component(class: &str, values: Vec<(&str, Value)>) -> Component {
    assert!(values.iter().all(|(name, _)| builtin::component(class).unwrap().field(name).is_some()));
    Component::new(ClassId::BuiltIn(class.into()), values.into_iter().collect())
}

pub(crate) fn names(names: &[&str]) -> Value {
    names.iter().copied().map(Value::from).collect()
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec3, expected: Vec3, margin: f32) {
    assert!(actual.distance(expected) <= margin, "{actual} is not within {margin} of {expected}");
}

#[track_caller]
pub(crate) fn assert_about(actual: f32, expected: f32, margin: f32) {
    assert!((actual - expected).abs() <= margin, "{actual} is not within {margin} of {expected}");
}

pub(crate) fn mesh_of(points: &[Vec3], indices: &[u32]) -> MeshData {
    let vertex = |point: &Vec3| Vertex { position: point.to_array(), normal: [0.0; 3], uv: [0.0; 2], color: [0; 4] };
    let parts = std::iter::once(0..indices.len() as u32).collect();
    MeshData { vertices: points.iter().map(vertex).collect(), indices: indices.to_vec(), parts, ..MeshData::default() }
}

impl Stage {
    pub(crate) fn empty() -> Self {
        let meshes = Arc::new(Meshes::default());
        let (world, physics) = (World::default(), Physics::new(meshes.clone()));
        Self { world, physics, meshes, events: Vec::new(), moved: Vec::new(), touched: Vec::new(), made: 0 }
    }

    /// With a wide floor whose top is at 0.
    pub(crate) fn floored() -> (Self, Key) {
        let mut stage = Self::empty();
        let floor = stage.block(v(0.0, -0.5, 0.0), v(1000.0, 1.0, 1000.0));
        (stage, floor)
    }

    pub(crate) fn add(&mut self, position: Vec3, components: impl Into<Box<[Component]>>) -> Key {
        self.add_under(None, position, components)
    }

    pub(crate) fn add_under(
        &mut self,
        parent: Option<Key>,
        position: Vec3,
        components: impl Into<Box<[Component]>>,
    ) -> Key {
        self.made += 1;
        let (key, order) = (Key::generate(), SortKey::from_index(self.made));
        let transform = Record::EMPTY.with("position", position);
        let entity = Entity { parent, order, transform, components: components.into(), ..Entity::default() };
        self.world.put(key, Some(Arc::new(entity)), &*self.meshes, &mut self.touched);
        key
    }

    pub(crate) fn block(&mut self, center: Vec3, size: Vec3) -> Key {
        self.add(center, [with!("Mesh", size = size), with!("Collider")])
    }

    pub(crate) fn crate_of(&mut self, mass: f64, center: Vec3) -> Key {
        self.add(center, [with!("Mesh"), with!("Collider"), with!("RigidBody", mass = mass)])
    }

    pub(crate) fn platform(&mut self, center: Vec3, size: Vec3) -> Key {
        self.add(center, [with!("Mesh", size = size), with!("Collider"), with!("RigidBody", kind = "Kinematic")])
    }

    pub(crate) fn hero(&mut self, feet: Vec3) -> Key {
        self.add(feet, [with!("Character")])
    }

    pub(crate) fn import(&mut self, mesh: MeshData) -> Value {
        let key = Key::generate();
        self.meshes.0.lock().unwrap().insert(key, Arc::new(mesh));
        Value::Asset(key)
    }

    pub(crate) fn edit(&mut self, key: Key, edit: impl FnOnce(&mut Entity)) {
        let mut entity = Entity::clone(self.world.entity(key).unwrap());
        edit(&mut entity);
        self.world.put(key, Some(Arc::new(entity)), &*self.meshes, &mut self.touched);
    }

    pub(crate) fn set(&mut self, key: Key, class: &str, field: &str, value: impl Into<Value>) {
        self.edit(key, |entity| {
            let values = match class {
                "Transform" => &mut entity.transform,
                "Entity" => &mut entity.properties,
                _ => {
                    &mut entity
                        .components
                        .iter_mut()
                        .find(|c| c.class == ClassId::BuiltIn(class.into()))
                        .unwrap()
                        .values
                }
            };
            *values = values.with(field, value);
        });
    }

    pub(crate) fn place(&mut self, key: Key, position: Vec3) {
        self.set(key, "Transform", "position", position);
    }

    pub(crate) fn remove(&mut self, key: Key) {
        for key in Vec::from_iter(self.world.subtree(key)) {
            self.world.put(key, None, &*self.meshes, &mut self.touched);
        }
    }

    pub(crate) fn synced(&mut self) -> &mut Physics {
        self.physics.sync(&self.world, &std::mem::take(&mut self.touched));
        &mut self.physics
    }

    /// Starts a new simulation from the world as it stands.
    pub(crate) fn load(&mut self) {
        self.touched.clear();
        self.physics = Physics::new(self.meshes.clone());
        self.physics.load(&self.world);
    }

    pub(crate) fn step_by(&mut self, dt: f32) {
        self.synced();
        let stepped = self.physics.step(&self.world, dt);
        self.moved = stepped.poses.iter().map(|(key, _)| *key).collect();
        for (key, pose) in stepped.poses {
            self.edit(key, |entity| entity.transform = pose.difference_from(&Transform::IDENTITY));
        }
        self.touched.clear();
        self.events.extend(stepped.events);
    }

    pub(crate) fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.step_by(DT));
    }

    /// Gives where it was after each step.
    pub(crate) fn walk(&mut self, hero: Key, velocity: Vec3, steps: usize) -> Vec<Vec3> {
        let step = |_| {
            self.synced().move_character(hero, velocity);
            self.run(1);
            self.at(hero)
        };
        (0..steps).map(step).collect()
    }

    /// Like `walk`, and it must never leave the ground.
    #[track_caller]
    pub(crate) fn walk_grounded(&mut self, hero: Key, velocity: Vec3, steps: usize) -> Vec<Vec3> {
        let mut path = Vec::new();
        for step in 0..steps {
            path.extend(self.walk(hero, velocity, 1));
            assert!(self.ground(hero).is_some(), "in the air at {} in step {step}", self.at(hero));
        }
        path
    }

    pub(crate) fn at(&self, key: Key) -> Vec3 {
        self.world.world_matrix(Some(key)).translation.as_vec3()
    }

    pub(crate) fn rotation(&self, key: Key) -> Quat {
        self.world.entity(key).unwrap().local().rotation
    }

    pub(crate) fn ground(&mut self, hero: Key) -> Option<Key> {
        self.synced().character(hero).unwrap().ground.map(|ground| ground.entity)
    }

    pub(crate) fn ray(&mut self, from: Vec3, direction: Vec3) -> Option<Hit> {
        self.synced().raycast(from, direction, 1000.0, &Filter::default())
    }

    /// The height of the highest solid thing there.
    pub(crate) fn top(&mut self, x: f32, z: f32) -> Option<f32> {
        self.ray(v(x, 50.0, z), Vec3::NEG_Y).map(|hit| hit.point.y)
    }
}

impl Library for Meshes {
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

impl AssetSource for Meshes {
    fn settings(&self) -> Record {
        Record::EMPTY
    }

    fn load_world(&self, _: Key) -> Result<Arc<World>, String> {
        Err("There are only meshes here".into())
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        let ResourceId::Mesh(key) = id else { return Ok(Resource::Missing(id)) };
        let mesh = self.0.lock().unwrap().get(&key).cloned();
        Ok(mesh.map_or(Resource::Missing(id), |mesh| Resource::Mesh(key, mesh, Vec::new())))
    }

    fn load_sound(&self, _: Key) -> Result<Vec<u8>, String> {
        Err("There are only meshes here".into())
    }
}
