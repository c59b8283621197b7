use loam_scene::{AssetInfo, Key, Name, builtin};
use mlua::Value as LuaValue;

use super::call::Call;
use super::objects::{Object, userdata};
use super::owner::{Fields, Owner};
use super::{ApiSection, method};
use crate::vm::{Outcome, Topic, Vm};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AssetHandle(pub Key);

userdata!(AssetHandle, "an asset", |asset| asset.0.derive(Key::reserved(0)));

pub(super) static ASSET: ApiSection = ApiSection {
    title: "Asset",
    doc: "An asset of the project. Materials, clips, meshes, models, textures, worlds and the project's settings also have the \
          [fields of their kind](#fields-of-assets), which only an edit script can change, but for the settings of a live world.",
    members: &[
        method("asset:GetName(): string", "Its name.", |call| call.give(info(call)?.name)),
        method(
            "asset:GetPath(): string",
            "Its folders and name. A game has no folders, so there it is only the name.",
            |call| call.give(call.this::<AssetHandle>()?.path(call.vm)?),
        ),
        method("asset:GetKind(): string", "Such as `\"Model\"`.", |call| call.give(info(call)?.kind.name())),
        method("asset:IsValid(): boolean", "Whether it still exists.", |call| {
            call.give(call.this::<AssetHandle>()?.info(call.vm).is_ok())
        }),
        method("asset:Reset(field: string)", "Clears what was set for a field.", |call| {
            call.give(Owner::Asset(call.this()?).reset(call.vm, &call.arg::<Name>(1)?)?)
        }),
    ],
};

impl AssetHandle {
    pub(super) fn info(self, vm: &Vm) -> Outcome<AssetInfo> {
        vm.note(Topic::asset(self.0));
        vm.library().info(self.0).ok_or_else(|| "The asset was deleted".into())
    }

    /// A pack has no folders, and a game must see the same wherever it runs.
    fn path(self, vm: &Vm) -> Outcome<String> {
        let name = self.info(vm)?.name;
        Ok(if vm.play().is_some() { name.to_string() } else { vm.library().path(self.0) })
    }

    pub(super) fn fields(self, vm: &Vm) -> Outcome<Option<Fields>> {
        let class = builtin::asset_class(self.info(vm)?.kind);
        Ok(class.map(|class| Fields { class: class.clone(), values: vm.library().values(self.0) }))
    }
}

impl Object for AssetHandle {
    const TYPE: &'static str = "Asset";

    fn section() -> &'static ApiSection {
        &ASSET
    }

    fn text(&self, vm: &Vm) -> String {
        self.path(vm).unwrap_or_else(|_| "Deleted asset".to_owned())
    }

    fn get(&self, vm: &Vm, name: &str) -> Outcome<Option<LuaValue>> {
        let Ok(Some(fields)) = self.fields(vm) else { return Ok(None) };
        fields.class.field(name).map(|field| Owner::Asset(*self).get(vm, &fields, field)).transpose()
    }

    fn set(&self, vm: &Vm, name: &str, value: &LuaValue) -> Outcome<bool> {
        let fields = self.fields(vm)?;
        let field = fields.as_ref().and_then(|fields| fields.class.field(name));
        Ok(field.map(|field| Owner::Asset(*self).set(vm, field, value)).transpose()?.is_some())
    }

    fn own_names(&self, vm: &Vm) -> Outcome<(Name, Vec<Name>)> {
        Ok((Owner::Asset(*self).title(vm)?, self.fields(vm)?.iter().flat_map(Fields::names).collect()))
    }
}

fn info(call: &Call<'_>) -> Outcome<AssetInfo> {
    call.this::<AssetHandle>()?.info(call.vm)
}
