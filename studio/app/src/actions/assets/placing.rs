//! Putting assets into the world, or onto its entities.

use glam::Vec3;
use loam_edit::Command;
use loam_edit::commands::{self, Blueprint, FieldOwner};
use loam_scene::{AssetKind, ClassId, Key, Library, Place, Record, ScriptRole, Value, builtin};

use super::{play_on, subject};
use crate::session::{Context, ViewRequest};

/// Puts it on what lies in the middle of the viewport.
pub(crate) fn add_to_world(cx: &Context<'_>, key: Key) {
    let Some((world, blueprint)) = cx.open.as_ref().map(|open| open.key).zip(blueprint(cx, key)) else { return };
    let name = subject(cx, &[key]);
    let create = move |spot| commands::create(world, &name, blueprint, Place::LastIn(None), Some(spot));
    cx.request(ViewRequest::PlaceInView(Box::new(create)));
}

/// Whether dropping an asset makes an entity of it.
pub(crate) fn is_placeable(cx: &Context<'_>, key: Key) -> bool {
    blueprint(cx, key).is_some()
}

/// Adds an entity for each model, type, mesh, texture or class among these assets.
pub(crate) fn place(cx: &Context<'_>, keys: &[Key], place: Place, position: Option<Vec3>) {
    cx.open.iter().for_each(|open| cx.request(placement(cx, open.key, keys, place, position)));
}

/// The command of [`place`].
pub(crate) fn placement(cx: &Context<'_>, world: Key, keys: &[Key], place: Place, position: Option<Vec3>) -> Command {
    let entities = keys.iter().filter_map(|key| Some((cx.assets().get(*key)?.name.to_string(), blueprint(cx, *key)?)));
    commands::create_several(world, entities.collect(), place, position)
}

/// Whether dropping an asset on an entity changes that entity, rather than making a new one.
pub(crate) fn is_applicable(cx: &Context<'_>, key: Key) -> bool {
    matches!(cx.assets().kind(key), Some(AssetKind::Script | AssetKind::Clip | AssetKind::Font)) || is_paint(cx, key)
}

/// Whether it can be dropped on a surface.
pub(crate) fn is_paint(cx: &Context<'_>, key: Key) -> bool {
    matches!(cx.assets().kind(key), Some(AssetKind::Material | AssetKind::Texture))
}

pub(crate) fn paint(cx: &Context<'_>, world: Key, entities: Vec<Key>, part: Option<usize>, paint: Key) -> Command {
    let label = format!("Paint with {}", subject(cx, &[paint]));
    Command::new(label, move |transaction| transaction.paint(world, &entities, part, paint))
}

/// Adds a script to entities, has them play a clip, gives a texture to their sprites, dresses their interface, or gives a material to
/// the meshes at and beneath them.
pub(crate) fn apply_to(cx: &Context<'_>, key: Key, entities: &[Key]) {
    let Some(open) = &cx.open else { return };
    if let Some(command) = crate::actions::interface::dress(cx, entities, key) {
        return cx.request(command);
    }
    let sprite_of = |entity: &Key| Some((*entity, open.world.entity(*entity)?.component_of(&builtin::SPRITE.id)?.key));
    let sprites = Vec::from_iter(entities.iter().filter_map(sprite_of));
    match blueprint(cx, key) {
        Some(Blueprint::Component(class @ ClassId::Script(_), _)) => {
            cx.request(commands::add_component(cx.assets(), open.key, entities, class));
        }
        _ if cx.assets().kind(key) == Some(AssetKind::Clip) => play_on(cx, key, entities),
        Some(Blueprint::Component(..)) if is_paint(cx, key) && !sprites.is_empty() => {
            let (label, owner) =
                (format!("Show {}", subject(cx, &[key])), FieldOwner::Components(open.key, sprites.into()));
            cx.request(commands::set_field(label, owner, vec!["texture".into()], move |_| Some(Value::Asset(key))));
        }
        _ if is_paint(cx, key) => {
            let beneath = entities.iter().flat_map(|entity| open.world.subtree(*entity));
            cx.request(paint(cx, open.key, beneath.collect(), None, key));
        }
        _ if cx.assets().kind(key) == Some(AssetKind::Font) => cx.warn("A font needs an entity that has a Text"),
        _ => cx.warn(format_args!("'{}' is not a component class", cx.assets().path(key))),
    }
}

fn blueprint(cx: &Context<'_>, key: Key) -> Option<Blueprint> {
    let asset = cx.assets().get(key)?;
    match asset.kind {
        AssetKind::Model | AssetKind::Type => Some(Blueprint::Instance(key)),
        AssetKind::Mesh => {
            Some(Blueprint::Component(builtin::MESH.id.clone(), Record::EMPTY.with("mesh", Value::Asset(key))))
        }
        AssetKind::Texture => {
            let standing = Record::EMPTY.with("texture", Value::Asset(key)).with("pivotY", 0.0);
            Some(Blueprint::Component(builtin::SPRITE.id.clone(), standing))
        }
        AssetKind::Script if ScriptRole::of(&asset.name) == ScriptRole::Class => {
            Some(Blueprint::Component(ClassId::Script(key), Record::EMPTY))
        }
        _ => None,
    }
}
