//! Random edits of every kind, each of which the editor would allow.

use std::ops::Range;

use fastrand::Rng;
use loam_mud::fold_name;
use loam_scene::{AssetKind, ClassId, Key, OverrideScope, Place, Value};
use loam_team::SETTINGS;

use crate::merging::State;
use crate::merging::soundness::holds;
use crate::merging::state::LIGHT;

/// Few, so that they clash.
const NAMES: [&str; 4] = ["One", "one", "Two", "One 2"];

/// What kinds of edit to make, as numbers. The first are of assets.
pub(super) const KINDS: Range<u8> = 0..26;
/// Those that move an asset and an entity.
pub(super) const MOVES: [u8; 2] = [4, FIRST_OF_ENTITIES + 8];
const FIRST_OF_ENTITIES: u8 = 9;

pub(super) fn edit(state: &mut State, rng: &mut Rng, kinds: &[u8], count: usize) {
    let attempt = |_: &usize| {
        let kind = kinds[rng.usize(..kinds.len())];
        match kind.checked_sub(FIRST_OF_ENTITIES) {
            None => edit_asset(state, rng, kind).is_some(),
            Some(kind) => edit_entity(state, rng, kind).is_some(),
        }
    };
    (0..count * 10).filter(attempt).take(count).for_each(drop);
}

fn new_key(rng: &mut Rng) -> Key {
    Key::from_bits(rng.u64(1 << 16..1 << 62)).unwrap()
}

fn any_asset(state: &State, rng: &mut Rng, is_wanted: impl Fn(AssetKind) -> bool) -> Option<Key> {
    rng.choice(Vec::from_iter(
        state.items.iter().filter(|it| *it.0 != SETTINGS && is_wanted(it.1.kind)).map(|it| *it.0),
    ))
}

fn edit_asset(state: &mut State, rng: &mut Rng, kind: u8) -> Option<()> {
    let (asset, new) = (any_asset(state, rng, |_| true), new_key(rng));
    let folder = any_asset(state, rng, |kind| kind == AssetKind::Folder).filter(|_| rng.bool());
    let name = rng.choice(NAMES)?;
    let is_free = |state: &State, key: Key, parent: Option<Key>, name: &str| {
        let mut others = state.items.iter().filter(|it| *it.0 != key).map(|it| it.1);
        let is_taken = others.any(|it| {
            it.parent == parent && fold_name(&it.name) == fold_name(name)
                || it.kind == AssetKind::Script && it.name == name
        });
        (!is_taken && !std::iter::successors(parent, |key| state.items[key].parent).any(|it| it == key)).then_some(())
    };
    match kind {
        0..3 => {
            is_free(state, new, folder, name)?;
            match rng.u8(..6) {
                0 | 1 => state.create(new, folder, name, AssetKind::Folder),
                2 => state.create(new, folder, name, AssetKind::Material),
                3 => state.create(new, folder, name, AssetKind::World).add(new, new, None, "First"),
                4 => state.create_script(new, folder, name, "1\n2\n3\n4\n5\n6\n"),
                _ => state.create_type(new, name).change(new, |item| item.parent = folder),
            }
        }
        3 => {
            let item = &state.items[&asset?];
            let is_class_free = item.kind != AssetKind::Script || state.items.values().all(|it| it.name != name);
            is_free(state, asset?, item.parent, name).filter(|()| is_class_free)?;
            state.change(asset?, |item| item.name = name.into())
        }
        4 => {
            is_free(state, asset?, folder, &state.items[&asset?].name)?;
            state.change(asset?, |item| item.parent = folder)
        }
        5 => state.delete(asset.filter(|_| state.items.len() > 4)?),
        6 => state.set_value(asset?, "number", rng.f64()),
        7 => state.set_value(asset?, "used", Value::Asset(any_asset(state, rng, |kind| kind != AssetKind::Folder)?)),
        _ => state.change(any_asset(state, rng, |kind| kind == AssetKind::Script)?, |item| {
            let script = item.script.as_mut().unwrap();
            let mut lines = Vec::from_iter(script.text.lines().map(|line| format!("{line}\n")));
            let at = rng.usize(..lines.len());
            lines.splice(at..at + rng.usize(..2), [format!("{new}\n")]);
            script.text = lines.concat().into();
        }),
    };
    Some(())
}

fn edit_entity(state: &mut State, rng: &mut Rng, kind: u8) -> Option<()> {
    let asset = any_asset(state, rng, AssetKind::has_entities)?;
    let (world, new) = (state.world(asset), new_key(rng));
    let entities = Vec::from_iter(world.walk(None).filter(|key| !world.entity(*key).unwrap().is_orphaned()));
    let (entity, other) = (*rng.choice(&entities)?, *rng.choice(&entities)?);
    let lit = || world.entity(entity)?.component(LIGHT).map(|_| entity);
    let is_root = world.root() == Some(entity);
    match kind {
        0 | 1 => state.add(asset, new, Some(entity), "New"),
        2 => {
            let held = any_asset(state, rng, |kind| kind == AssetKind::Type)?;
            state.spawn(
                asset,
                new,
                Some(entity),
                Some(held).filter(|held| *held != asset && !holds(state, *held, asset))?,
            )
        }
        3 | 4 => state.set(asset, lit()?, rng.choice(["range", "angle"])?, rng.f64()),
        5 => state.set(asset, lit()?, "target", Value::Entity(other)),
        6 => state.set(asset, lit()?, "used", Value::Asset(any_asset(state, rng, |kind| kind != AssetKind::Folder)?)),
        7 => state.rename(asset, entity, &new.to_string()),
        8..11 => {
            let place = if world.root() == Some(other) || rng.bool() {
                Place::LastIn(Some(other))
            } else {
                Place::Before(other)
            };
            world.check_reparent(&[entity], Some(other)).ok().filter(|()| !is_root)?;
            state.edit(asset, |editor| editor.reparent(&[entity], place))
        }
        11 | 12 => state.destroy(asset, Some(entity).filter(|_| !is_root)?),
        13 => {
            state.attach(asset, entity, new, ClassId::Script(any_asset(state, rng, |kind| kind == AssetKind::Script)?))
        }
        14 => state.make_type(asset, Some(entity).filter(|_| world.rows_as_type(entity).is_ok())?, new),
        15 => {
            let overrides = world.overrides(&OverrideScope::Entity(entity));
            let reverted = rng.choice(overrides)?;
            state.edit(asset, |editor| editor.revert(&[reverted]))
        }
        _ => {
            let component = rng.choice(&world.entity(entity)?.components)?.key;
            state.edit(asset, |editor| editor.remove_component(entity, component))
        }
    };
    Some(())
}
