use std::sync::{Arc, Mutex};

use loam_runtime::{KindError, Kinds};
use loam_scene::graph::GraphEdit;
use loam_scene::{
    ClassId, EditError, Field, FieldKind, Key, Library, MessageValue, Name, Record, Value, WorldEditor, builtin,
};

use crate::{Asset, Assets, Command, lock};

/// Whose fields are being edited.
#[derive(Clone, Debug)]
pub enum FieldOwner {
    /// Components of one class in this world, each as its entity and its own key.
    Components(Key, Arc<[(Key, Key)]>),
    /// An asset, or the project's settings.
    Asset(Key),
    /// Assets that all have the field.
    Assets(Arc<[Key]>),
    /// The message of a graph's node.
    Node(Key, Name),
}

/// Changes the field at `path` for each owner, by itself: `change` gets that owner's value, and gives the new one, or
/// `None` to reset it. So typing Y for several entities leaves each its own X.
pub fn set_field(
    label: String,
    owner: FieldOwner,
    path: Vec<Name>,
    change: impl Fn(&Value) -> Option<Value> + Send + 'static,
) -> Command {
    let (world, components) = match owner {
        FieldOwner::Components(world, components) => (world, components),
        FieldOwner::Asset(key) => return set_field_of_assets(label, [key].into(), path, change),
        FieldOwner::Assets(keys) => return set_field_of_assets(label, keys, path, change),
        FieldOwner::Node(graph, node) => return set_field_of_node(label, graph, node, path, change),
    };
    Command::new(label, move |transaction| {
        let path = Vec::from_iter(path.iter().map(Name::as_str));
        let kinds = Kinds::new(transaction.assets().clone());
        transaction.edit_world(world, |editor| {
            components.iter().try_for_each(|&(entity, component)| {
                let values = editor.entity(entity)?.values(component).cloned().unwrap_or_default();
                let old = value_at(&editor.class_of(entity, component)?.fields, &values, &path, editor.library());
                let new = change(&old);
                let is_reset = new.is_none();
                editor.set_field(entity, component, &path, new)?;
                if is_reset { Ok(()) } else { validate(editor, &kinds, (entity, component), &path) }
            })
        })
    })
}

/// A kind whose code fails refuses nothing, so that its values stay editable.
fn validate(
    editor: &WorldEditor<'_>,
    kinds: &Kinds,
    (entity, component): (Key, Key),
    path: &[&str],
) -> Result<(), EditError> {
    let class = editor.class_of(entity, component)?;
    let field = path.first().and_then(|name| class.field(name)).filter(|field| field.has_custom_kind());
    let (Some(field), Some(values)) = (field, editor.entity(entity)?.values(component)) else { return Ok(()) };
    match kinds.validate(field, &field.value_in(values), &path[1..]) {
        Err(KindError::Refused(why)) => {
            Err(EditError(format!("{} field '{}' {why}", editor.library().class_name(&class.id), field.name)))
        }
        _ => Ok(()),
    }
}

fn set_field_of_node(
    label: String,
    graph: Key,
    node: Name,
    path: Vec<Name>,
    change: impl Fn(&Value) -> Option<Value> + Send + 'static,
) -> Command {
    Command::new(label, move |transaction| {
        let assets = transaction.assets();
        let message = assets.graph(graph).and_then(|graph| graph.nodes.get(&node)?.message.clone());
        let names = Vec::from_iter(path.iter().map(Name::as_str));
        let value = change(&message.map_or(Value::Nil, |message| value_in_message(&message, &names, &**assets)));
        transaction.edit_graph(graph, &[GraphEdit::SetField { node, path, value }])
    })
}

fn set_field_of_assets(
    label: String,
    keys: Arc<[Key]>,
    path: Vec<Name>,
    change: impl Fn(&Value) -> Option<Value> + Send + 'static,
) -> Command {
    let change = Mutex::new(change);
    let new_value = Arc::new(move |assets: &Assets, key: Key, path: &[&str]| {
        let class = assets.kind(key).and_then(builtin::asset_class).unwrap_or(&builtin::PROJECT_SETTINGS);
        lock(&change)(&value_at(&class.fields, &assets.values(key), path, assets))
    });
    let forecast = {
        let (keys, path, new_value) = (keys.clone(), path.clone(), new_value.clone());
        move |assets: &Assets| {
            let path = Vec::from_iter(path.iter().map(Name::as_str));
            let changed = |&key: &Key| {
                let asset = Asset::clone(&*assets.get(key)?);
                Some((key, asset.with_field(&path, new_value(assets, key, &path), assets).ok()?))
            };
            keys.iter().filter_map(changed).collect()
        }
    };
    let command = Command::new(label, move |transaction| {
        let path = Vec::from_iter(path.iter().map(Name::as_str));
        keys.iter().try_for_each(|&key| {
            let value = new_value(transaction.assets(), key, &path);
            transaction.set_asset_field(key, &path, value)
        })
    });
    Command { forecast: Some(Box::new(forecast)), ..command }
}

/// Sets the name, the tags or a flag of each entity.
pub fn set_property(label: String, world: Key, entities: &[Key], name: &'static str, value: Value) -> Command {
    let entities = entities.to_vec();
    Command::new(label, move |transaction| {
        transaction.edit_world(world, |editor| {
            entities.iter().try_for_each(|entity| editor.set_property(*entity, name, value.clone()))
        })
    })
}

pub fn add_component(library: &dyn Library, world: Key, entities: &[Key], class: ClassId) -> Command {
    let entities = entities.to_vec();
    Command::new(format!("Add {}", library.class_name(&class)), move |transaction| {
        transaction.edit_world(world, |editor| {
            entities.iter().try_for_each(|entity| editor.add_component(*entity, &class, &Record::EMPTY).map(drop))
        })
    })
}

/// Runs `edit` with the entity and key of each component.
pub fn edit_components(
    label: String,
    world: Key,
    components: Arc<[(Key, Key)]>,
    edit: impl Fn(&mut WorldEditor<'_>, Key, Key) -> Result<(), EditError> + Send + 'static,
) -> Command {
    Command::new(label, move |transaction| {
        transaction
            .edit_world(world, |editor| components.iter().try_for_each(|&(entity, key)| edit(editor, entity, key)))
    })
}

fn value_at(fields: &[Field], values: &Record, path: &[&str], library: &dyn Library) -> Value {
    let Some(field) = path.first().and_then(|name| fields.iter().find(|field| field.name == *name)) else {
        return Value::Nil;
    };
    match (&field.kind, field.value_in(values), &path[1..]) {
        (_, value, []) => value,
        (FieldKind::Message, value, [MessageValue::FIELDS, rest @ ..]) => {
            MessageValue::from_value(&value).map_or(Value::Nil, |message| value_in_message(&message, rest, library))
        }
        (_, Value::Record(record), rest) => value_at(field.members(), &record, rest, library),
        _ => Value::Nil,
    }
}

fn value_in_message(message: &MessageValue, path: &[&str], library: &dyn Library) -> Value {
    let class = library.message_class(&message.kind);
    class.map_or(Value::Nil, |class| value_at(&class.fields, &message.fields, path, library))
}
