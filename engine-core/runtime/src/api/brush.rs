use glam::{DAffine3, DVec3, Vec3};
use loam_scene::brush::{Brush, Detail, Face, Form, rounded};
use loam_scene::{EditError, Name, builtin, did_you_mean};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::{ApiSection, Argument, ComponentHandle, ToScript, method};
use crate::vm::{Outcome, Vm};

pub(super) static BRUSH: ApiSection = ApiSection {
    title: "Brush",
    doc: "What a `Brush` has besides its fields; [Blockout](blockout.md) has the guide. Places and lengths are in the \
          entity's space. A `face` is a number from `GetFaces`, which holds until the brush is reshaped, or a direction, \
          which means the foremost face that looks that way. An edit that would leave a solid flat, open or inside out, \
          or leave nothing, is an error and changes nothing.",
    members: &[
        method(
            "brush:SetShape(shape: string, options?: table)",
            "Makes it a `\"Box\"`, `\"Ramp\"`, `\"Stairs\"`, `\"Cylinder\"` or `\"Arch\"` that fills a box of `size` around \
             `center`. Ramps and stairs rise towards -Z, and an arch spans X. The other options are `steps`, `sides` and \
             an arch's `thickness`.",
            set_shape,
        ).with_options("size: Vector3, center: Vector3, steps: number, sides: number, thickness: number"),
        method(
            "brush:GetFaces(): {Face}",
            "The `center`, `normal`, `corners` and `material` of each face of each solid.",
            |call| call.give(Vec::from_iter(brush(call, call.this()?)?.faces())),
        ),
        method("brush:GetVertices(): {Vector3}", "Its vertices, each once.", |call| {
            call.give(vectors(&brush(call, call.this()?)?.vertices()))
        }),
        method("brush:GetVolume(): number", "Cubic metres.", |call| call.give(brush(call, call.this()?)?.volume())),
        method(
            "brush:MoveFace(face: number | Vector3, distance: number)",
            "Moves a face outwards, with the faces that it joins in its plane.",
            |call| {
                let (face, distance) = (face(call)?, call.arg(2)?);
                edit(call, |brush| brush.with_face_moved(face, distance))
            },
        ),
        method(
            "brush:MoveEdge(from: Vector3, to: Vector3, offset: Vector3)",
            "Moves the vertices that are in line with an edge.",
            |call| {
                let (edge, offset) = ([vector(call, 1)?, vector(call, 2)?], vector(call, 3)?);
                edit(call, |brush| brush.with_edge_moved(edge, offset))
            },
        ),
        method("brush:MoveVertex(at: Vector3, offset: Vector3)", "Moves the vertex at a place.", |call| {
            let (at, offset) = (vector(call, 1)?, vector(call, 2)?);
            edit(call, |brush| brush.with_vertex_moved(at, offset))
        }),
        method(
            "brush:Extrude(face: number | Vector3, distance: number)",
            "Grows a new solid out of one face. A negative distance presses the face in.",
            |call| {
                let (face, distance) = (face(call)?, call.arg(2)?);
                edit(call, |brush| brush.extruded(face, distance))
            },
        ),
        method(
            "brush:Clip(point: Vector3, normal: Vector3, keepBoth?: boolean)",
            "Cuts along a plane, and removes the side that `normal` points to unless `keepBoth` is true.",
            |call| {
                let (point, normal) = (vector(call, 1)?, call.arg::<Vec3>(2)?.as_dvec3());
                let cut = if call.arg::<Option<bool>>(3)? == Some(true) { Brush::split } else { Brush::clipped };
                edit(call, |brush| cut(brush, point, normal))
            },
        ),
        method("brush:Cut(center: Vector3, size: Vector3)", "Removes a box, as for a doorway.", |call| {
            let cutter = Form::Box.brush(vector(call, 2)?, Detail::default())?;
            subtract(call, &cutter.transformed(DAffine3::from_translation(vector(call, 1)?))?)
        }),
        method(
            "brush:Subtract(other: Brush)",
            "Removes what another `Brush` covers, where the two are in the world. The other stays.",
            subtract_other,
        ),
        method(
            "brush:Hollow(thickness: number)",
            "Leaves walls in place of each solid that has room for them.",
            |call| {
                let thickness = call.arg(1)?;
                edit(call, |brush| brush.hollowed(thickness))
            },
        ),
        method(
            "brush:SetFaceMaterial(face: number | Vector3, material?: Asset)",
            "Sets or clears the material of a face, and of the faces that it joins in its plane.",
            |call| {
                let (face, material) = (face(call)?, call.arg::<Option<AssetHandle>>(2)?);
                edit(call, |brush| brush.painted(Some(face), material.map(|asset| asset.0)))
            },
        ),
    ],
};

impl ToScript for &Face {
    fn to_script(self, vm: &Vm) -> Outcome<LuaValue> {
        let table = vm.lua.create_table()?;
        table.raw_set("center", self.center().as_vec3().to_script(vm)?)?;
        table.raw_set("normal", (self.normal().as_vec3() + 0.0).to_script(vm)?)?;
        table.raw_set("corners", vectors(self.corners()).to_script(vm)?)?;
        table.raw_set("material", self.material().map(AssetHandle).to_script(vm)?)?;
        Ok(LuaValue::Table(table))
    }
}

fn set_shape(call: &Call<'_>) -> Outcome<LuaValue> {
    let (name, names) = (call.arg::<Name>(1)?, Form::ALL.map(Form::name));
    let form = Form::ALL.into_iter().find(|form| form.name() == name).ok_or_else(|| {
        format!(
            "A brush's shape is one of {}, not '{name}'{}",
            names.join(", "),
            did_you_mean(&name, names.into_iter())
        )
    })?;
    let (options, usual) = (call.options(2, &["size", "center", "steps", "sides", "thickness"])?, Detail::default());
    let detail = Detail {
        steps: options.get("steps")?,
        sides: options.get("sides")?.unwrap_or(usual.sides),
        thickness: options.get("thickness")?.unwrap_or(usual.thickness),
    };
    let [size, center] = [options.get("size")?.unwrap_or(Vec3::ONE), options.get("center")?.unwrap_or(Vec3::ZERO)];
    let brush = form.brush(rounded(size.as_dvec3()), detail)?;
    let brush = brush.transformed(DAffine3::from_translation(rounded(center.as_dvec3())))?;
    let ComponentHandle { entity, key } = checked(call, call.this()?)?;
    call.give(call.vm.edit(entity.world, |editor| editor.set_brush(entity.key, key, &brush))?)
}

fn subtract_other(call: &Call<'_>) -> Outcome<LuaValue> {
    let (own, other): (ComponentHandle, ComponentHandle) = (call.this()?, call.arg(1)?);
    let matrix = |it: ComponentHandle| it.entity.in_place(call.vm, |world| world.world_matrix(Some(it.entity.key)));
    let to_own = matrix(own)?.inverse();
    if !to_own.is_finite() {
        return Err("brush:Subtract cannot cut a brush whose scale is 0".into());
    }
    subtract(call, &brush(call, other)?.transformed(to_own * matrix(other)?)?)
}

fn subtract(call: &Call<'_>, cutter: &Brush) -> Outcome<LuaValue> {
    edit(call, |brush| brush.cut_by(cutter))
}

fn edit(call: &Call<'_>, edit: impl FnOnce(&Brush) -> Result<Brush, EditError>) -> Outcome<LuaValue> {
    let ComponentHandle { entity, key } = checked(call, call.this()?)?;
    call.give(call.vm.edit(entity.world, |editor| editor.edit_brush(entity.key, key, edit))?)
}

fn checked(call: &Call<'_>, component: ComponentHandle) -> Outcome<ComponentHandle> {
    match component.resolve(call.vm)?.class {
        class if class == builtin::BRUSH.id => Ok(component),
        class => {
            Err(format!("{} takes a Brush, not a {}", call.member.path(), call.vm.library().class_name(&class)).into())
        }
    }
}

fn brush(call: &Call<'_>, component: ComponentHandle) -> Outcome<Brush> {
    Ok(Brush::from_values(&checked(call, component)?.resolve(call.vm)?.values)?)
}

/// The index of the face that the first parameter names.
fn face(call: &Call<'_>) -> Outcome<usize> {
    let given = call.raw(1);
    match Vec3::from_argument(&given).and_then(Vec3::try_normalize) {
        Some(direction) => Ok(brush(call, call.this()?)?.face_towards(direction.as_dvec3())),
        None => usize::from_argument(&given)
            .and_then(|number| number.checked_sub(1))
            .ok_or_else(|| call.refuse(1, "a face's number, from 1, or a direction")),
    }
}

fn vector(call: &Call<'_>, index: usize) -> Outcome<DVec3> {
    Ok(rounded(call.arg::<Vec3>(index)?.as_dvec3()))
}

fn vectors(points: &[DVec3]) -> Vec<Vec3> {
    points.iter().map(|point| point.as_vec3()).collect()
}
