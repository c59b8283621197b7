//! What the built-in messages do.

use glam::{DAffine3, Vec3};
use loam_scene::sound::Voice;
use loam_scene::{Entity, Key, Place, Record, Transform, Value, builtin};

use super::fields::{Fields, Trouble, set_field};
use super::{Message, motion};
use crate::api::{ComponentHandle, EntityHandle};
use crate::game::triggers::Occasion;
use crate::game::{Play, PlayOptions};
use crate::vm::Vm;

pub(in crate::game) type BuiltIn = fn(&Play, &Vm, &Message, Fields<'_>) -> Result<(), Trouble>;

pub(super) fn built_in(name: &str) -> BuiltIn {
    match name {
        "SetField" => set_field,
        "Enable" => enable,
        "Spawn" => spawn,
        "Destroy" => |play, vm, message, _| Ok(play.destroy(vm, message.to)?),
        "Move" => motion::begin,
        "Push" => push,
        "PlaySound" => play_sound,
        "PlayClip" => play_clip,
        "SwitchWorld" => switch_world,
        "AddState" => add_state,
        "Use" => |play, vm, message, _| {
            play.fire(vm, message.to, Occasion::Use, Some(message.from));
            Ok(())
        },
        _ => |_, _, _, _| Err("It works only as a node of a graph".to_owned().into()),
    }
}

fn enable(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let (entity, EntityHandle { world, key }) = (message.to.resolve(vm)?, message.to);
    let state = |is_on: bool| if fields.text("state") == "Toggle" { !is_on } else { fields.text("state") == "On" };
    let Some(class) = fields.component_class(&*play.assets)? else {
        return Ok(vm.edit(world, |editor| editor.set_property(key, "active", state(entity.is_active())))?);
    };
    let mut components = entity.components.iter().filter(|it| play.assets.is_a(&it.class, &class)).peekable();
    components.peek().ok_or_else(|| Trouble::Unfit(format!("The entity has no {}", play.assets.class_name(&class))))?;
    Ok(vm.edit(world, |editor| {
        components.try_for_each(|it| editor.set_enabled(key, it.key, Some(state(it.is_enabled()))))
    })?)
}

fn spawn(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let (asset, offset, is_attached) = (asset(play, fields, "type")?, fields.vector("offset"), fields.flag("attach"));
    let (Transform { position, rotation, .. }, _) = Transform::IDENTITY.refitted(world_matrix(vm, message.to)?);
    Ok(vm.edit(message.to.world, |editor| {
        let key = editor.spawn(asset, Place::LastIn(is_attached.then_some(message.to.key)))?;
        if !is_attached {
            let turned = rotation * editor.entity(key)?.local().rotation;
            editor.set_field(key, Entity::TRANSFORM, &["rotation"], Some(turned.into()))?;
        }
        editor.set_world_position(key, position + rotation * offset)
    })?)
}

fn push(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let place = |entity| world_matrix(vm, entity).map(|matrix| matrix.translation.as_vec3());
    // A sender that has gone is nowhere to be pushed from.
    let away = place(message.from).map_or(Ok(Vec3::ZERO), |origin| place(message.to).map(|target| target - origin))?;
    let velocity = fields.vector("velocity") + away.normalize_or_zero() * fields.number("away") as f32;
    let is_pushed = play.physics(message.to.world, |physics, _| physics.shove(message.to.key, velocity))?;
    is_pushed.then_some(()).ok_or_else(|| Trouble::Unfit("The entity has no dynamic RigidBody or Character".to_owned()))
}

fn add_state(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let class = loam_scene::ClassId::Script(asset(play, fields, "state")?);
    Ok(crate::game::add_state(vm, message.to, &class, fields.number("seconds"), &Record::EMPTY).map(drop)?)
}

fn play_sound(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let range = Fields::new(&builtin::SOUND, &Record::EMPTY).number("range") as f32;
    let place = fields.flag("positional").then_some((world_matrix(vm, message.to)?.translation.as_vec3(), range));
    let voice =
        Voice { volume: fields.number("volume") as f32, pitch: fields.number("pitch") as f32, place, is_paused: false };
    play.play_once(message.to.world, asset(play, fields, "sound")?, voice);
    Ok(())
}

fn play_clip(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let (clip, entity) = (asset(play, fields, "clip")?, message.to);
    let key = entity.resolve(vm)?.component_of(&builtin::ANIMATOR.id).map(|animator| animator.key);
    let key = key.ok_or_else(|| Trouble::Unfit("The entity has no Animator".to_owned()))?;
    let options = PlayOptions { fade: fields.number("fade"), speed: 1.0, looping: None, time: None };
    let played = play.with_animator(vm, ComponentHandle { entity, key }, |animator, world, library| {
        animator.bind(clip, library, world, entity.key).map(|()| animator.play(Some(clip), options, library))
    });
    played?.transpose().map_err(Trouble::Unfit)?;
    Ok(vm.edit(entity.world, |editor| editor.set_field(entity.key, key, &["clip"], Some(Value::Asset(clip))))?)
}

fn switch_world(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let (next, present) = (asset(play, fields, "world")?, message.to.world);
    let set_doomed = |is_doomed| {
        play.worlds.borrow_mut().get_mut(present).map(|live| std::mem::replace(&mut live.is_doomed, is_doomed))
    };
    // Doomed first, so that switching to its own asset restarts it. A world that is on its way out has switched already.
    if !set_doomed(true)?
        && let Err(fault) = play.activate(vm, next)
    {
        set_doomed(false)?;
        return Err(fault.into());
    }
    Ok(())
}

fn asset(play: &Play, fields: Fields<'_>, name: &str) -> Result<Key, Trouble> {
    let asset = fields.value(name).as_asset().filter(|asset| play.assets.info(*asset).is_some());
    asset.ok_or_else(|| format!("Its field '{name}' is empty, or its asset was deleted").into())
}

fn world_matrix(vm: &Vm, entity: EntityHandle) -> Result<DAffine3, Trouble> {
    entity.resolve(vm)?;
    Ok(vm.read(entity.world, |world| world.world_matrix(Some(entity.key)))?)
}
