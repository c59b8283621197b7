use std::sync::Arc;

use loam_scene::{Record, Value, builtin};
use mlua::{Table, Value as LuaValue};

use super::asset::AssetHandle;
use super::call::Call;
use super::classes::field_values;
use super::owner::Owner;
use super::{ApiSection, Argument, ComponentHandle, geometry, method};
use crate::Made;
use crate::vm::{Outcome, Vm};

pub(super) static MESH: ApiSection = ApiSection {
    title: "Mesh",
    doc: "What a `Mesh` has besides its fields; [Lua scripts](lua.md#meshes-and-materials) has the guide. What these make \
          lasts for as long as some field refers to it. An edit script stores it, in `Meshes` or `Materials`.",
    members: &[
        method(
            "mesh:SetGeometry(geometry: table)",
            "Sets `mesh` to one made of lists. `positions` holds a Vector3 for each vertex. `triangles` holds three \
             vertex numbers for each, from 1, anticlockwise as seen from the front; without it each three vertices are \
             one. `normals`, `uvs` and `colors` are optional, with one item for each vertex.",
            |call| set(call, "mesh", Made::Mesh(Arc::new(geometry::read(call)?))),
        )
        .with_options("positions: {Vector3}, triangles: {number}, normals: {Vector3}, uvs: {Vector3}, colors: {Color}"),
        method(
            "mesh:SetMaterial(material?: Asset | table)",
            "Sets `material` to an asset, or to one made of a [material's fields](#material).",
            set_material,
        ),
    ],
};

/// The values in a table of a material's fields, if they all fit.
pub(super) fn material_values(vm: &Vm, fields: Option<Table>) -> Outcome<Record> {
    let (class, library) = (&builtin::MATERIAL, vm.library());
    let given = field_values(vm, || "Material".into(), &class.fields, fields, None)?;
    let accept = |values, (name, value): (&loam_scene::Name, &Value)| {
        class.assign(&values, &[name], Some(value.clone()), &*library)
    };
    Ok(given.iter().try_fold(Record::EMPTY, accept).map_err(|why| format!("Material {why}"))?)
}

fn set_material(call: &Call<'_>) -> Outcome<LuaValue> {
    let given = call.raw(1);
    match (Option::<AssetHandle>::from_argument(&given), call.arg::<mlua::Table>(1).ok()) {
        (Some(asset), _) => store(call, "material", asset.map_or(Value::Nil, |asset| Value::Asset(asset.0))),
        (_, Some(fields)) => set(call, "material", Made::Material(material_values(call.vm, Some(fields))?)),
        _ => Err(call.refuse(1, "a material or a table of its fields")),
    }
}

fn set(call: &Call<'_>, field: &str, made: Made) -> Outcome<LuaValue> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    let key = call.vm.make(component.entity.resolve(call.vm)?.name(), made)?;
    store(call, field, Value::Asset(key))
}

fn store(call: &Call<'_>, field: &str, value: Value) -> Outcome<LuaValue> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    call.give(Owner::Component(component).store(call.vm, &[field], Some(value))?)
}
