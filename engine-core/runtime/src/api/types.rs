//! The `Editor` functions about types and overrides.

use loam_scene::{Component, Entity, Key, Name, OverrideScope};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::objects::redirect;
use super::{Argument, ComponentHandle, EntityHandle, ToScript, TransformHandle};
use crate::vm::{Outcome, Vm};

pub(super) fn create(call: &Call<'_>) -> Outcome<LuaValue> {
    let (path, given) = (call.arg::<Name>(0)?, call.raw(1));
    let items = match call.arg::<mlua::Table>(1).ok() {
        Some(list) => list.sequence_values().collect::<mlua::Result<Vec<LuaValue>>>()?,
        None => vec![given],
    };
    let entities = items.iter().map(EntityHandle::from_argument).collect::<Option<Vec<_>>>();
    let entities = entities.filter(|all| !all.is_empty() && all.iter().all(|it| it.world == all[0].world));
    let entities = entities.ok_or_else(|| call.refuse(1, "an entity, or a list of entities of one world"))?;
    entities.iter().try_for_each(|entity| entity.resolve(call.vm).map(drop))?;
    let (world, keys) = (entities[0].world, Vec::from_iter(entities.iter().map(|entity| entity.key)));
    let members = call.vm.read(world, |world| crate::tree::subtrees(world, keys.iter().copied()))?;
    let (made, instance) = call.vm.editor(|host| host.create_type(&path, world, &keys))?;
    forward(call.vm, world, members.into_iter().filter(|key| *key != instance).map(|key| (key, instance.derive(key))))?;
    call.give(AssetHandle(made))
}

pub(super) fn list(call: &Call<'_>) -> Outcome<LuaValue> {
    let ((EntityHandle { world, .. }, scope), vm) = (target(call)?, call.vm);
    let library = vm.library();
    let found = vm.read(world, |entities| {
        let described = |it: loam_scene::Override| {
            let entity = entities.entity(it.tweak.entity).map(|_| EntityHandle { world, key: it.tweak.entity });
            (it.describe(entities, &*library), it.is_orphaned, entity)
        };
        Vec::from_iter(entities.overrides(&scope).into_iter().map(described))
    })?;
    let list = vm.lua.create_table()?;
    for (description, orphaned, entity) in found {
        list.raw_push(vm.lua.create_table_from([
            ("description", description.to_script(vm)?),
            ("orphaned", orphaned.to_script(vm)?),
            ("entity", entity.to_script(vm)?),
        ])?)?;
    }
    Ok(LuaValue::Table(list))
}

pub(super) fn apply(call: &Call<'_>) -> Outcome<LuaValue> {
    let (entity, scope) = target(call)?;
    let applied = call.vm.editor(|host| host.apply_overrides(entity.world, &scope))?;
    forward(call.vm, entity.world, applied.new_keys)?;
    call.give(applied.kept)
}

pub(super) fn revert(call: &Call<'_>, (entity, scope): (EntityHandle, OverrideScope)) -> Outcome<LuaValue> {
    call.give(entity.edit(call.vm, |editor| editor.revert(&editor.world().overrides(&scope)))?)
}

pub(super) fn unpack(call: &Call<'_>) -> Outcome<LuaValue> {
    let entity: EntityHandle = call.arg(0)?;
    let new_keys = entity.edit(call.vm, |editor| editor.unpack(entity.key))?;
    call.give(forward(call.vm, entity.world, new_keys)?)
}

pub(super) fn target(call: &Call<'_>) -> Outcome<(EntityHandle, OverrideScope)> {
    let (given, field) = (call.raw(0), call.arg::<Option<Name>>(1)?);
    let (entity, component) = if let Some(entity) = EntityHandle::from_argument(&given) {
        (entity, field.as_ref().map(|_| Entity::PROPERTIES))
    } else if let Some(TransformHandle(entity)) = TransformHandle::from_argument(&given) {
        (entity, Some(Entity::TRANSFORM))
    } else {
        let component = ComponentHandle::from_argument(&given);
        let component = component.ok_or_else(|| call.refuse(0, "an entity, a component or a transform"))?;
        component.resolve(call.vm)?;
        (component.entity, Some(component.key))
    };
    entity.resolve(call.vm)?;
    let Some(component) = component else { return Ok((entity, OverrideScope::Entity(entity.key))) };
    let path = Vec::from_iter(field.iter().flat_map(|field| field.split('.')).map(Name::new));
    if let Some(name) = path.first().filter(|name| *name != "enabled") {
        let class = entity.edit(call.vm, |editor| editor.class_of(entity.key, component))?;
        if class.field(name).is_none() {
            let title = call.vm.library().class_name(&class.id);
            let hint = loam_scene::did_you_mean(name, class.fields.iter().map(|field| field.name.as_str()));
            return Err(format!("{title} has no field '{name}'{hint}").into());
        }
    }
    Ok((entity, OverrideScope::Component(entity.key, component, path)))
}

/// Makes the handles that a script holds to entities and their parts lead to what those entities have become.
fn forward(vm: &Vm, world: Key, new_keys: impl IntoIterator<Item = (Key, Key)>) -> Outcome<()> {
    for (old, new) in new_keys.into_iter().filter(|(old, new)| old != new) {
        let [old, new] = [old, new].map(|key| EntityHandle { world, key });
        let Ok(entity) = new.resolve(vm) else { continue };
        let parts = |key: Key| [old, new].map(|entity| entity.identity().derive(key));
        redirect(vm, [old.identity(), new.identity()], new)?;
        redirect(vm, parts(Entity::TRANSFORM), TransformHandle(new))?;
        for &Component { key, .. } in &entity.components {
            redirect(vm, parts(key), ComponentHandle { entity: new, key })?;
        }
    }
    Ok(())
}
