//! What clients may know of an entity.

use std::sync::Arc;

use loam_scene::builtin::TRIGGER;
use loam_scene::bulk::BULK;
use loam_scene::{Class, ClassId, Component, Entity, Key, Library, Origin, Record, RunsOn, Value, World};
use rustc_hash::FxHashMap;

/// The built-in components that only the server acts on. A proxy lacks them.
const SERVER_ONLY: [&str; 2] = ["NavAgent", "NavMesh"];

#[derive(Clone, Default)]
pub(super) struct Censor {
    classes: FxHashMap<Key, Option<Arc<Class>>>,
    /// The bulk data that the world was opened with, by entity and component. Each client has it already.
    stored_bulk: FxHashMap<(Key, Key), Value>,
}

impl Censor {
    pub(super) fn new(stored: &World) -> Self {
        let components = stored.entities().flat_map(|(key, entity)| entity.components.iter().map(move |it| (key, it)));
        let bulk = components.filter_map(|(key, it)| Some(((key, it.key), it.values.get(BULK)?.clone())));
        Self { classes: FxHashMap::default(), stored_bulk: bulk.collect() }
    }

    pub(super) fn forget_classes(&mut self) {
        self.classes.clear();
    }

    /// The entity, less its transform and all that is the server's alone.
    pub(super) fn shown(&mut self, key: Key, entity: &Entity, library: &dyn Library) -> Entity {
        let mut shown = |component: &Component| {
            let values = match &component.class {
                ClassId::BuiltIn(name) if SERVER_ONLY.contains(&name.as_str()) => return None,
                class if *class == TRIGGER.id => clickable(&component.values)?,
                ClassId::BuiltIn(_) => self.with_bulk_marked(key, component),
                ClassId::Script(script) => {
                    let class = self.classes.entry(*script).or_insert_with(|| library.class(&component.class));
                    replicated(class.as_ref()?, &component.values)
                }
            };
            Some(Component { values, ..component.clone() })
        };
        Entity {
            parent: entity.parent,
            order: entity.order.clone(),
            origin: entity.instance_of().map_or(Origin::Own, Origin::Instance),
            properties: entity.properties.clone(),
            transform: Record::EMPTY,
            components: entity.components.iter().filter_map(&mut shown).collect(),
        }
    }

    /// `true` stands for the bulk data of the client's own copy of the world.
    fn with_bulk_marked(&self, key: Key, component: &Component) -> Record {
        match component.values.get(BULK) {
            Some(bulk) if self.stored_bulk.get(&(key, component.key)) == Some(bulk) => {
                component.values.with(BULK, true)
            }
            _ => component.values.clone(),
        }
    }
}

/// Of a trigger, a client learns only that it may click there.
fn clickable(values: &Record) -> Option<Record> {
    let shown = [("when", Value::from("Click")), ("fromClients", true.into())];
    shown.iter().all(|(field, value)| TRIGGER.value(values, field) == *value).then(|| Record::from_iter(shown))
}

fn replicated(class: &Class, values: &Record) -> Record {
    let network = &class.traits.network;
    if network.runs_on == RunsOn::Client {
        return values.clone();
    }
    let fields = network.replicated.iter().filter_map(|name| class.field(name));
    fields.filter_map(|field| Some((field.name.clone(), field.stored(values)?.clone()))).collect()
}
