//! Every script's access to a pose goes through here.

use glam::{DAffine3, DQuat, Quat, Vec3};
use loam_scene::{Entity, Name, Transform, Value, builtin, euler_degrees, rotation_from_degrees};
use mlua::Value as LuaValue;

use super::call::Call;
use super::objects::{Object, userdata};
use super::quaternion::look_rotation;
use super::{ApiSection, Argument, EntityHandle, method, property, read_only};
use crate::game::Play;
use crate::vm::{Outcome, Vm};

#[derive(Clone, Copy)]
pub(crate) struct TransformHandle(pub EntityHandle);

userdata!(TransformHandle, "a transform", |transform| transform.0.identity().derive(Entity::TRANSFORM), proxy);

pub(super) static TRANSFORM: ApiSection = ApiSection {
    title: "Transform",
    doc: "Where an entity is. Y is up and -Z is forward.",
    members: &[
        property(
            "transform.position: Vector3",
            "Metres from the parent.",
            |call| call.give(local(call)?.position),
            |call| store(call, "position", Some(call.arg::<Vec3>(1)?.into())),
        ),
        property(
            "transform.rotation: Quaternion",
            "Relative to the parent.",
            |call| call.give(local(call)?.rotation),
            |call| store(call, "rotation", Some(call.arg::<Quat>(1)?.into())),
        ),
        property(
            "transform.eulerAngles: Vector3",
            "The rotation in degrees, applied about Z, then X, then Y. It reads back with X within ±90 and the others within \
             ±180, so tween `rotation` to turn the short way, and use `Rotate` to keep turning.",
            |call| call.give(euler_degrees(local(call)?.rotation)),
            |call| store(call, "rotation", Some(rotation_from_degrees(call.arg(1)?).into())),
        ),
        property(
            "transform.scale: Vector3",
            "A negative part mirrors.",
            |call| call.give(local(call)?.scale),
            |call| store(call, "scale", Some(call.arg::<Vec3>(1)?.into())),
        ),
        property(
            "transform.worldPosition: Vector3",
            "The position in the world.",
            |call| call.give(to_world(call)?.translation.as_vec3()),
            |call| {
                let (entity, position) = (entity(call)?, call.arg(1)?);
                let position = entity.in_place(call.vm, |world| world.position_in_parent(entity.key, position))??;
                store(call, "position", Some(position.into()))
            },
        ),
        property(
            "transform.worldRotation: Quaternion",
            "The rotation in the world, leaving scales aside.",
            |call| call.give(parent_rotation(call)? * local(call)?.rotation),
            |call| store(call, "rotation", Some((parent_rotation(call)?.inverse() * call.arg::<Quat>(1)?).into())),
        ),
        read_only("transform.forward: Vector3", "Its -Z in the world, with length 1.", |call| axis(call, Vec3::NEG_Z)),
        read_only("transform.right: Vector3", "Its +X in the world, with length 1.", |call| axis(call, Vec3::X)),
        read_only("transform.up: Vector3", "Its +Y in the world, with length 1.", |call| axis(call, Vec3::Y)),
        read_only("transform.entity: Entity", "The entity that it places.", |call| {
            local(call)?;
            call.give(entity(call)?)
        }),
        method(
            "transform:LookAt(point: Vector3, up?: Vector3)",
            "Turns it so that `forward` points at a place in the world. At its own place, nothing changes.",
            look_at,
        ),
        method("transform:Rotate(axis: Vector3, degrees: number)", "Turns it about one of its own axes.", |call| {
            let axis = call.arg::<Vec3>(1)?.try_normalize().ok_or("transform:Rotate needs an axis with some length")?;
            let turned = local(call)?.rotation * Quat::from_axis_angle(axis, call.arg::<f32>(2)?.to_radians());
            store(call, "rotation", Some(turned.normalize().into()))
        }),
        method(
            "transform:PointToWorld(point: Vector3): Vector3",
            "Where a point of its own space is in the world.",
            |call| call.give(to_world(call)?.transform_point3(call.arg::<Vec3>(1)?.as_dvec3()).as_vec3()),
        ),
        method(
            "transform:PointToLocal(point: Vector3): Vector3",
            "Where a point of the world is in its own space.",
            |call| call.give(to_world(call)?.inverse().transform_point3(call.arg::<Vec3>(1)?.as_dvec3()).as_vec3()),
        ),
        method(
            "transform:DirectionToWorld(direction: Vector3): Vector3",
            "One of its own directions, in the world. The length is kept.",
            |call| redirected(call, to_world(call)?),
        ),
        method(
            "transform:DirectionToLocal(direction: Vector3): Vector3",
            "A direction of the world, in its own terms. The length is kept.",
            |call| redirected(call, to_world(call)?.inverse()),
        ),
        method("transform:Reset(field: string)", "Clears what was set for the position, rotation or scale.", |call| {
            let name: Name = call.arg(1)?;
            store(call, if name == "eulerAngles" { "rotation" } else { &name }, None)
        }),
        method("transform:IsValid(): boolean", "Whether its entity still exists.", |call| {
            call.give(entity(call)?.is_valid(call.vm))
        }),
    ],
};

impl Object for TransformHandle {
    const TYPE: &'static str = "Transform";

    fn section() -> &'static ApiSection {
        &TRANSFORM
    }

    fn text(&self, vm: &Vm) -> String {
        format!("Transform of {}", self.0.text(vm))
    }
}

fn proxy(play: &Play, vm: &Vm, transform: TransformHandle) -> Outcome<Option<LuaValue>> {
    play.transform_proxy(vm, transform.0)
}

fn entity(call: &Call<'_>) -> Outcome<EntityHandle> {
    call.this().map(|TransformHandle(entity)| entity)
}

fn local(call: &Call<'_>) -> Outcome<Transform> {
    let handle = entity(call)?;
    let entity = handle.resolve(call.vm)?;
    call.vm.read(handle.world, |world| world.local(handle.key, &entity))
}

fn store(call: &Call<'_>, name: &str, value: Option<Value>) -> Outcome<LuaValue> {
    let (vm, entity) = (call.vm, entity(call)?);
    let accepted = || builtin::TRANSFORM.field(name)?.accept(value.clone()?, &*vm.library()).ok();
    match vm.play().and_then(|play| Some((play, accepted()?))) {
        Some((play, value)) if entity.is_valid(vm) => call.give(play.place(entity, name, value)?),
        _ => call.give(entity.edit(vm, |editor| editor.set_field(entity.key, Entity::TRANSFORM, &[name], value))?),
    }
}

fn to_world(call: &Call<'_>) -> Outcome<DAffine3> {
    let entity = entity(call)?;
    entity.in_place(call.vm, |world| world.world_matrix(Some(entity.key)))
}

fn axis(call: &Call<'_>, local: Vec3) -> Outcome<LuaValue> {
    call.give(to_world(call)?.transform_vector3(local.as_dvec3()).normalize_or_zero().as_vec3())
}

fn redirected(call: &Call<'_>, matrix: DAffine3) -> Outcome<LuaValue> {
    let direction = call.arg::<Vec3>(1)?.as_dvec3();
    call.give((matrix.transform_vector3(direction).normalize_or_zero() * direction.length()).as_vec3())
}

fn parent_rotation(call: &Call<'_>) -> Outcome<Quat> {
    let entity = entity(call)?;
    entity.in_place(call.vm, |world| {
        let ancestors = world.lineage(entity.key).skip(1).filter_map(|key| Some(world.local(key, world.entity(key)?)));
        let turn = |rotation: DQuat, ancestor: Transform| ancestor.rotation.as_dquat() * rotation;
        ancestors.fold(DQuat::IDENTITY, turn).normalize().as_quat()
    })
}

fn look_at(call: &Call<'_>) -> Outcome<LuaValue> {
    let (entity, local) = (entity(call)?, local(call)?);
    let (point, up) = (call.arg::<Vec3>(1)?, call.arg::<Option<Vec3>>(2)?.unwrap_or(Vec3::Y));
    if !point.is_finite() || !up.is_finite() {
        return Err(format!("transform:LookAt needs {} that is finite", Vec3::WANTED).into());
    }
    // Working in the parent's space keeps the aim true under a stretched or mirrored parent.
    let to_parent = entity.in_place(call.vm, |world| world.world_matrix(world.parent(entity.key)).inverse())?;
    let offset = to_parent.transform_point3(point.as_dvec3()).as_vec3() - local.position;
    let Some(forward) = (offset * local.scale.z.signum()).try_normalize() else { return call.give(()) };
    let up = to_parent.transform_vector3(up.as_dvec3()).as_vec3();
    store(call, "rotation", Some(look_rotation(forward, Some(up)).into()))
}
