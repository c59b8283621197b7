//! A project in memory, edited as the editor would.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_formats::xml::ScriptForm;
use loam_scene::{
    AssetInfo, AssetKind, ClassId, Component, EditError, EditLog, Entity, Key, Library, Name, Origin, OverrideState,
    Place, Record, Script, SortKey, Value, World, WorldEditor,
};
use loam_team::{Delta, Item, SETTINGS};

use super::key;

pub(super) const MAIN: Key = key(100);
pub(super) const GATE: Key = key(101);
pub(super) const LEVER: Key = key(102);
pub(super) const KNOB: Key = key(103);
pub(super) const ROCK: Key = key(104);
/// The component that every entity made here has.
pub(super) const LIGHT: Key = key(105);

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) items: BTreeMap<Key, Arc<Item>>,
    /// By asset and entity.
    pub(super) rows: BTreeMap<(Key, Key), Arc<Entity>>,
}

impl State {
    /// The world `Main`, with `Gate/Lever/Knob` and `Rock`.
    pub(super) fn sample() -> Self {
        let mut state = Self::default();
        state.create(SETTINGS, None, "Project settings", AssetKind::Settings).create(
            MAIN,
            None,
            "Main",
            AssetKind::World,
        );
        state.add(MAIN, GATE, None, "Gate").add(MAIN, LEVER, Some(GATE), "Lever");
        state.add(MAIN, KNOB, Some(LEVER), "Knob").add(MAIN, ROCK, None, "Rock");
        state
    }

    pub(super) fn whole(&self) -> Delta {
        Self::default().delta_to(self)
    }

    pub(super) fn delta_to(&self, other: &Self) -> Delta {
        let mut delta = Delta::default();
        for key in BTreeSet::from_iter(self.items.keys().chain(other.items.keys())) {
            delta.put_item(*key, self.items.get(key).cloned(), other.items.get(key).cloned());
        }
        for key in BTreeSet::from_iter(self.rows.keys().chain(other.rows.keys())) {
            delta.put_row(key.0, key.1, self.rows.get(key).cloned(), other.rows.get(key).cloned());
        }
        delta
    }

    pub(super) fn with(&self, delta: &Delta) -> Self {
        let mut state = self.clone();
        for (key, change) in &delta.items {
            assert_eq!(state.items.remove(key), change.before);
            state.items.extend(change.after.clone().map(|item| (*key, item)));
        }
        for (asset, rows) in &delta.rows {
            for (key, change) in rows {
                assert_eq!(state.rows.remove(&(*asset, *key)), change.before);
                state.rows.extend(change.after.clone().map(|row| ((*asset, *key), row)));
            }
        }
        state
    }

    pub(super) fn world(&self, asset: Key) -> World {
        let rows = self.rows.iter().filter(|(key, _)| key.0 == asset).map(|(key, row)| (key.1, row.clone()));
        let is_model = self.info(asset).is_some_and(|info| info.kind == AssetKind::Model);
        World::from_rows(rows.chain(is_model.then(|| (key(10), Arc::default()))).collect(), self)
    }

    /// The paths of an asset's entities, in the order of the tree.
    pub(super) fn tree(&self, asset: Key) -> Vec<String> {
        let world = self.world(asset);
        let path = |key| {
            let names = world.lineage(key).map(|key| world.entity(key).unwrap().name());
            Vec::from_iter(Vec::from_iter(names).into_iter().rev()).join("/")
        };
        world.walk(None).map(path).collect()
    }

    /// Those of all assets but the sample's own, in order.
    pub(super) fn paths(&self) -> Vec<String> {
        let keys = self.items.keys().filter(|key| ![MAIN, SETTINGS].contains(key));
        Vec::from_iter(BTreeSet::from_iter(keys.map(|key| self.path(*key))))
    }

    /// A field of an entity's light, inherited or not.
    pub(super) fn field(&self, asset: Key, entity: Key, name: &str) -> Option<Value> {
        self.world(asset).entity(entity)?.values(LIGHT)?.get(name).cloned()
    }

    pub(super) fn create(&mut self, key: Key, parent: Option<Key>, name: &str, kind: AssetKind) -> &mut Self {
        self.items.insert(key, Arc::new(Item::new(parent, name, kind)));
        self
    }

    /// Its root has the type's own key and name.
    pub(super) fn create_type(&mut self, key: Key, name: &str) -> &mut Self {
        self.create(key, None, name, AssetKind::Type).add(key, key, None, name)
    }

    /// It is named after its key, and the entity becomes its first instance.
    pub(super) fn make_type(&mut self, asset: Key, entity: Key, new: Key) -> &mut Self {
        let rows = self.world(asset).rows_as_type(entity).unwrap();
        self.rows.extend(rows.into_iter().map(|(key, row)| ((new, key), row)));
        self.create(new, None, &new.to_string(), AssetKind::Type)
            .edit(asset, |it| it.replace_with_instance(entity, new))
    }

    pub(super) fn create_script(&mut self, key: Key, parent: Option<Key>, name: &str, text: &str) -> &mut Self {
        let script = Some(ScriptForm { text: text.into(), ..ScriptForm::default() });
        self.create(key, parent, name, AssetKind::Script).change(key, |item| item.script = script)
    }

    pub(super) fn change(&mut self, key: Key, change: impl FnOnce(&mut Item)) -> &mut Self {
        change(Arc::make_mut(self.items.get_mut(&key).unwrap()));
        self
    }

    pub(super) fn set_value(&mut self, key: Key, name: &str, value: impl Into<Value>) -> &mut Self {
        self.change(key, |item| item.values = item.values.with(name, value))
    }

    /// With all beneath it, clearing the references to them.
    pub(super) fn delete(&mut self, top: Key) -> &mut Self {
        let is_within = |key: &Key| std::iter::successors(Some(*key), |key| self.items[key].parent).any(|it| it == top);
        let gone = rustc_hash::FxHashSet::from_iter(self.items.keys().copied().filter(is_within));
        for user in Vec::from_iter(self.items.keys().copied().filter(|key| !gone.contains(key))) {
            self.edit(user, |editor| editor.forget_assets(&gone)).change(user, |item| {
                item.values = item.values.without_references(&|it| it.as_asset().is_some_and(|it| gone.contains(&it)));
                item.script.iter_mut().for_each(|script| script.aliases.retain(|(_, key)| !gone.contains(key)));
            });
        }
        self.items.retain(|key, _| !gone.contains(key));
        self.rows.retain(|key, _| !gone.contains(&key.0));
        self
    }

    pub(super) fn edit<T>(
        &mut self,
        asset: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> &mut Self {
        let (mut world, mut log) = (self.world(asset), EditLog::default());
        edit(&mut WorldEditor::new(&mut world, self, &mut log)).unwrap();
        for change in log.rows {
            self.rows.remove(&(asset, change.key));
            self.rows.extend(change.after.map(|row| ((asset, change.key), row)));
        }
        self
    }

    pub(super) fn change_row(&mut self, asset: Key, key: Key, change: impl FnOnce(&mut Entity)) -> &mut Self {
        change(Arc::make_mut(self.rows.get_mut(&(asset, key)).unwrap()));
        self
    }

    pub(super) fn add(&mut self, asset: Key, key: Key, parent: Option<Key>, name: &str) -> &mut Self {
        let light = Component { key: LIGHT, ..Component::new(ClassId::BuiltIn("Light".into()), Record::EMPTY) };
        self.insert(asset, key, Entity { parent, components: [light].into(), ..Entity::named(name) })
    }

    pub(super) fn spawn(&mut self, asset: Key, key: Key, parent: Option<Key>, type_key: Key) -> &mut Self {
        let name = self.items[&type_key].name.clone();
        self.insert(asset, key, Entity { parent, origin: Origin::Instance(type_key), ..Entity::named(&name) })
    }

    pub(super) fn attach(&mut self, asset: Key, entity: Key, key: Key, class: ClassId) -> &mut Self {
        self.edit(asset, |editor| editor.attach(entity, Component { key, ..Component::new(class, Record::EMPTY) }))
    }

    /// Sets a field of an entity's light.
    pub(super) fn set(&mut self, asset: Key, entity: Key, name: &str, value: impl Into<Value>) -> &mut Self {
        self.edit(asset, |editor| {
            let stored = editor.world().row(entity).and_then(|row| row.values(LIGHT)).cloned().unwrap_or_default();
            editor.set_values(entity, LIGHT, stored.with(name, value))
        })
    }

    pub(super) fn rename(&mut self, asset: Key, entity: Key, name: &str) -> &mut Self {
        self.edit(asset, |editor| editor.set_property(entity, "name", name))
    }

    pub(super) fn reparent(&mut self, asset: Key, entity: Key, parent: Option<Key>) -> &mut Self {
        self.edit(asset, |editor| editor.reparent(&[entity], Place::LastIn(parent)))
    }

    pub(super) fn destroy(&mut self, asset: Key, entity: Key) -> &mut Self {
        self.edit(asset, |editor| editor.destroy(entity))
    }

    /// As the editor adds an entity, but under a key of our own.
    fn insert(&mut self, asset: Key, key: Key, row: Entity) -> &mut Self {
        self.edit(asset, |editor| {
            let world = editor.world();
            let last = world.children(row.parent).last().map(|last| &world.entity(*last).unwrap().order);
            let order = SortKey::spread(last, None, 1).remove(0);
            if let Some((parent, shown)) = row.parent.and_then(|parent| Some((parent, world.entity(parent)?)))
                && let Origin::Inherited { instance, source, state: OverrideState::Present } = shown.origin
            {
                let state = OverrideState::Extended(Arc::new(shown.name().into()));
                let stored = world.row(parent).map(|row| Entity::clone(row)).unwrap_or_default();
                editor.put(
                    parent,
                    Some(Arc::new(Entity { origin: Origin::Inherited { instance, source, state }, ..stored })),
                );
            }
            editor.put(key, Some(Arc::new(Entity { order, ..row })));
            Ok(())
        })
    }
}

impl Library for State {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.items.get(&asset).map(|item| AssetInfo { name: item.name.clone(), kind: item.kind })
    }

    fn path(&self, asset: Key) -> String {
        let item = &self.items[&asset];
        item.parent.map_or(item.name.to_string(), |parent| format!("{}/{}", self.path(parent), item.name))
    }

    fn values(&self, asset: Key) -> Record {
        self.items[&asset].values.clone()
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        self.items.contains_key(&asset).then(|| Arc::new(self.world(asset)))
    }

    fn script(&self, _: Key) -> Option<Arc<Script>> {
        None
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        Arc::default()
    }
}
