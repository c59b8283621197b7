//! A project in memory: a library of assets, and worlds that are told when their types change.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_scene::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) const ROOT: Place = Place::LastIn(None);

#[derive(Clone, Default)]
pub(crate) struct Assets {
    pub(crate) infos: BTreeMap<Key, AssetInfo>,
    pub(crate) worlds: BTreeMap<Key, Arc<World>>,
    pub(crate) scripts: BTreeMap<Key, Arc<Script>>,
    pub(crate) clips: BTreeMap<Key, Arc<animation::ClipData>>,
}

pub(crate) struct Stage {
    pub(crate) assets: Assets,
    /// The world that [`Stage::edit`] changes.
    pub(crate) level: Key,
    /// The log of the last edit.
    pub(crate) log: EditLog,
    /// A class with the fields `speed`, `target`, `stops` and `motor.power`, `motor.noise`.
    pub(crate) door: ClassId,
}

impl Library for Assets {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.infos.get(&asset).cloned()
    }

    fn path(&self, asset: Key) -> String {
        self.infos[&asset].name.to_string()
    }

    fn values(&self, _: Key) -> Record {
        Record::EMPTY
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        self.worlds.get(&asset).cloned()
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        self.scripts.get(&asset).cloned()
    }

    fn clip(&self, asset: Key) -> Option<Arc<animation::ClipData>> {
        self.clips.get(&asset).cloned()
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        self.scripts.keys().map(|key| (self.infos[key].name.clone(), *key)).collect()
    }
}

impl Assets {
    pub(crate) fn add(&mut self, name: &str, kind: AssetKind) -> Key {
        let key = Key::generate();
        self.infos.insert(key, AssetInfo { name: name.into(), kind });
        key
    }

    pub(crate) fn add_class(&mut self, name: &str, fields: Vec<Field>, recipe: &[&str]) -> ClassId {
        let key = self.add(name, AssetKind::Script);
        let recipe = recipe.iter().map(Name::new).collect();
        let class = Arc::new(Class { id: ClassId::Script(key), recipe, ..Class::built_in(name, "", fields) });
        let loaded = Some(LoadedScript { text: "".into(), class, bytecode: None });
        self.scripts.insert(key, Arc::new(Script { loaded, ..Script::default() }));
        ClassId::Script(key)
    }
}

impl Stage {
    pub(crate) fn new() -> Self {
        let mut assets = Assets::default();
        let level = assets.add("Level", AssetKind::World);
        assets.worlds.insert(level, Arc::default());
        let fields = vec![
            Field::number("speed", 2.0).at_least(0.0),
            Field::entity("target"),
            Field::list("stops", Field::entity("")),
            Field::record("motor", vec![Field::number("power", 1.0), Field::number("noise", 1.0)]),
        ];
        let door = assets.add_class("Door", fields, &[]);
        Self { assets, level, log: EditLog::default(), door }
    }

    pub(crate) fn world(&self) -> &World {
        &self.assets.worlds[&self.level]
    }

    pub(crate) fn entity(&self, key: Key) -> &Entity {
        self.world().entity(key).unwrap()
    }

    /// Edits a world or type, and checks that `touched` names all that changed.
    pub(crate) fn edit_in<T>(&mut self, asset: Key, edit: impl FnOnce(&mut WorldEditor) -> T) -> T {
        let before = self.assets.worlds[&asset].clone();
        let mut world = World::clone(&before);
        self.log = EditLog::default();
        let result = edit(&mut WorldEditor::new(&mut world, &self.assets, &mut self.log));
        assert_touched(&before, &world, &self.log.touched);
        self.publish(asset, Some(Arc::new(world)));
        result
    }

    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut WorldEditor) -> Result<T, EditError>) -> T {
        self.edit_in(self.level, edit).unwrap()
    }

    /// The reason that an edit is refused, after checking that it changed nothing.
    pub(crate) fn refusal<T>(&mut self, edit: impl FnOnce(&mut WorldEditor) -> Result<T, EditError>) -> String {
        let before = self.world().clone();
        let error = self.edit_in(self.level, edit).err().unwrap();
        assert_same(self.world(), &before);
        assert!(self.log.rows.is_empty() && self.log.warnings.is_empty());
        error.to_string()
    }

    /// Takes back the last edit of the level; a second call redoes it.
    pub(crate) fn undo(&mut self) {
        let changes = std::mem::take(&mut self.log.rows);
        self.edit_in(self.level, |editor| changes.into_iter().rev().for_each(|row| editor.put(row.key, row.before)));
    }

    /// Replaces or loses a world or type, and updates those that have instances of it.
    pub(crate) fn publish(&mut self, asset: Key, world: Option<Arc<World>>) {
        self.assets.worlds.remove(&asset);
        self.assets.worlds.extend(world.clone().map(|world| (asset, world)));
        for user in Vec::from_iter(self.assets.worlds.keys().copied()) {
            let before = self.assets.worlds[&user].clone();
            if before.instances_of(asset).next().is_some() {
                let (mut after, mut touched) = (World::clone(&before), Vec::new());
                after.set_type(asset, world.clone(), &mut touched);
                assert_touched(&before, &after, &touched);
                self.publish(user, Some(Arc::new(after)));
            }
        }
    }

    pub(crate) fn create(&mut self, name: &str, parent: Option<Key>) -> Key {
        self.edit(|editor| editor.create_entity(name, Place::LastIn(parent)))
    }

    pub(crate) fn add_door(&mut self, entity: Key, values: Record) -> Key {
        let door = self.door.clone();
        self.edit(|editor| editor.add_component(entity, &door, &values))
    }

    pub(crate) fn add_type(&mut self, name: &str, rows: Vec<(Key, Arc<Entity>)>) -> Key {
        let key = self.assets.add(name, AssetKind::Type);
        self.publish(key, Some(Arc::new(World::from_rows(rows, &self.assets))));
        key
    }

    /// Moves an entity of the level into a new type, where it and its children keep their keys.
    pub(crate) fn move_into_type(&mut self, root: Key) -> Key {
        let name = self.entity(root).name().to_owned();
        let key = self.add_type(&name, self.world().rows_as_type(root).unwrap());
        self.edit(|editor| editor.destroy(root));
        key
    }

    pub(crate) fn spawn(&mut self, type_key: Key) -> Key {
        self.edit(|editor| editor.spawn(type_key, ROOT))
    }

    /// The value in force of a field of the entity's door.
    pub(crate) fn door_field(&self, entity: Key, name: &str) -> Value {
        let values = &self.entity(entity).component_of(&self.door).unwrap().values;
        self.assets.class(&self.door).unwrap().value(values, name)
    }

    /// The level's names, with children in brackets.
    pub(crate) fn outline(&self) -> String {
        fn beneath(world: &World, parent: Option<Key>) -> String {
            let describe = |key: &Key| match (world.entity(*key).unwrap().name(), beneath(world, Some(*key))) {
                (name, children) if children.is_empty() => name.to_owned(),
                (name, children) => format!("{name}({children})"),
            };
            world.children(parent).iter().map(describe).collect::<Vec<_>>().join(" ")
        }
        beneath(self.world(), None)
    }
}

pub(crate) fn one(name: &str, value: impl Into<Value>) -> Record {
    Record::EMPTY.with(name, value)
}

pub(crate) fn entities(keys: &[Key]) -> Value {
    keys.iter().copied().map(Value::Entity).collect()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub(crate) fn assert_mentions(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "'{part}' is not in: {message}");
}

/// Compares all that can be asked of two worlds.
#[track_caller]
pub(crate) fn assert_same(actual: &World, expected: &World) {
    fn sorted(keys: impl Iterator<Item = Key>) -> Vec<Key> {
        let mut keys = Vec::from_iter(keys);
        keys.sort();
        keys
    }
    let indices = |world: &World| {
        let types = sorted(world.used_types()).into_iter().map(|key| (key, sorted(world.instances_of(key))));
        let about =
            |key| (key, sorted(world.referrers(key)), sorted(world.override_rows(key)), world.sibling_index(key));
        (world.len(), sorted(world.used_assets()), Vec::from_iter(types), Vec::from_iter(world.walk(None).map(about)))
    };
    for (key, _) in [actual, expected].into_iter().flat_map(|world| world.rows().chain(world.entities())) {
        assert_eq!((actual.row(key), actual.entity(key)), (expected.row(key), expected.entity(key)));
    }
    assert_eq!(indices(actual), indices(expected));
    let is_listed = |entity: &Entity| entity.components.iter().any(|it| it.class != builtin::MESH.id);
    let listed = actual.entities().filter(|(_, entity)| is_listed(entity));
    assert_eq!(sorted(actual.having(|_| true).map(|(key, _)| key)), sorted(listed.map(|(key, _)| key)));
}

fn assert_touched(before: &World, after: &World, touched: &[Key]) {
    for (key, _) in before.entities().chain(after.entities()) {
        assert!(before.entity(key) == after.entity(key) || touched.contains(&key), "{key} changed unannounced");
    }
}

/// Checks that a value survives storage, and that no cut or changed byte gives a panic or an unsound value.
pub(crate) fn assert_stored_safely<T: codec::Codec + PartialEq + std::fmt::Debug>(value: &T, try_out: impl Fn(T)) {
    let bytes = value.to_bytes();
    assert_eq!(T::from_bytes(&bytes).unwrap(), *value);
    for place in 0..bytes.len() {
        assert!(T::from_bytes(&bytes[..place]).is_err(), "{place}");
        for byte in [0, 1, 0x7f, 0xff] {
            let mut damaged = bytes.clone();
            damaged[place] = byte;
            T::from_bytes(&damaged).into_iter().for_each(&try_out);
        }
    }
}
