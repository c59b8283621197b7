//! Bodies and characters. Outside a game there is no physics, so these do nothing and read as still.

use glam::Vec3;
use loam_physics::{CharacterState, Ground, Physics};
use loam_scene::Key;
use mlua::Value as LuaValue;

use super::call::Call;
use super::{ApiSection, ComponentHandle, EntityHandle, method, property, read_only};
use crate::vm::Outcome;

pub(super) static RIGID_BODY: ApiSection = ApiSection {
    title: "RigidBody",
    doc: "What a `RigidBody` has besides its fields. Vectors and points are in the world's space. Only a dynamic body \
          can be pushed or given a velocity, and only in a game.",
    members: &[
        property(
            "body.velocity: Vector3",
            "Metres a second. A kinematic body has that of its last move.",
            |call| call.give(with_physics(call, |physics, entity| physics.velocity(entity))?.unwrap_or_default()),
            |call| apply(call, Physics::set_velocity),
        ),
        property(
            "body.angularVelocity: Vector3",
            "Degrees a second, about each axis.",
            |call| {
                call.give(with_physics(call, |physics, entity| physics.angular_velocity(entity))?.unwrap_or_default())
            },
            |call| apply(call, Physics::set_angular_velocity),
        ),
        method(
            "body:AddForce(force: Vector3, point?: Vector3)",
            "Pushes with so many newtons during the next step, at the point or else at the centre of mass.",
            |call| apply_at_point(call, Physics::add_force),
        ),
        method(
            "body:AddImpulse(impulse: Vector3, point?: Vector3)",
            "Strikes at once with so many newton seconds, at the point or else at the centre of mass.",
            |call| apply_at_point(call, Physics::add_impulse),
        ),
        method("body:AddTorque(torque: Vector3)", "Twists with so many newton metres during the next step.", |call| {
            apply(call, Physics::add_torque)
        }),
    ],
};

pub(super) static CHARACTER: ApiSection = ApiSection {
    title: "Character",
    doc: "What a `Character` has besides its fields. Vectors are in the world's space. It moves only in a game.",
    members: &[
        method(
            "character:Move(velocity: Vector3)",
            "Walks at so many metres a second for one step; Y is ignored. Without it, it stands still, or in the air \
             keeps going.",
            |call| apply(call, Physics::move_character),
        ),
        method("character:Jump(speed: number)", "Sets its upward speed, even in the air.", |call| {
            let speed = Some(call.arg::<f32>(1)?).filter(|speed| speed.is_finite());
            let speed = speed.ok_or_else(|| not_finite(call))?;
            call.give(with_physics(call, |physics, entity| physics.jump(entity, speed))?)
        }),
        property(
            "character.velocity: Vector3",
            "Relative to what it stands on or jumped from. Assigning it is a `Jump` and a `Move` at once; a `Move` in \
             the same step wins.",
            |call| call.give(state(call)?.map_or(Vec3::ZERO, |state| state.velocity)),
            |call| apply(call, Physics::set_character_velocity),
        ),
        read_only("character.grounded: boolean", "Whether it stands on something.", |call| {
            call.give(ground(call)?.is_some())
        }),
        read_only("character.ground: Entity?", "The entity of the collider that it stands on.", |call| {
            let own = call.this::<ComponentHandle>()?.entity;
            call.give(ground(call)?.map(|ground| EntityHandle { key: ground.entity, ..own }))
        }),
        read_only("character.groundNormal: Vector3", "The way that its ground faces; in the air, up.", |call| {
            call.give(ground(call)?.map_or(Vec3::Y, |ground| ground.normal))
        }),
    ],
};

/// The vector at `index`. A NaN is refused, since it would otherwise do nothing without a word.
pub(super) fn finite_vector(call: &Call<'_>, index: usize) -> Outcome<Vec3> {
    Ok(Some(call.arg::<Vec3>(index)?).filter(|vector| vector.is_finite()).ok_or_else(|| not_finite(call))?)
}

pub(super) fn not_finite(call: &Call<'_>) -> String {
    format!("{} takes only finite numbers", call.member.path())
}

fn with_physics<T: Default>(call: &Call<'_>, act: impl FnOnce(&mut Physics, Key) -> T) -> Outcome<T> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    let EntityHandle { world, key } = component.entity;
    call.vm.play().map_or_else(|| Ok(T::default()), |play| play.physics(world, |physics, _| act(physics, key)))
}

fn apply(call: &Call<'_>, act: fn(&mut Physics, Key, Vec3)) -> Outcome<LuaValue> {
    let vector = finite_vector(call, 1)?;
    call.give(with_physics(call, |physics, entity| act(physics, entity, vector))?)
}

fn apply_at_point(call: &Call<'_>, act: fn(&mut Physics, Key, Vec3, Option<Vec3>)) -> Outcome<LuaValue> {
    let vector = finite_vector(call, 1)?;
    let point = if call.raw(2).is_nil() { None } else { Some(finite_vector(call, 2)?) };
    call.give(with_physics(call, |physics, entity| act(physics, entity, vector, point))?)
}

fn state(call: &Call<'_>) -> Outcome<Option<CharacterState>> {
    with_physics(call, |physics, entity| physics.character(entity))
}

fn ground(call: &Call<'_>) -> Outcome<Option<Ground>> {
    Ok(state(call)?.and_then(|state| state.ground))
}
