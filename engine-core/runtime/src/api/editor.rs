use loam_scene::{AssetKind, Name, OverrideScope};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::mesh::material_values;
use super::world::WorldHandle;
use super::{ApiSection, Argument, EntityHandle, function, types};
use crate::vm::Outcome;

pub(super) static EDITOR: ApiSection = ApiSection {
    title: "Editor",
    doc: "Only edit scripts have this table. A path names an asset inside the project, such as `\"Worlds/Main\"`.",
    members: &[
        function("Editor.OpenWorld(path: string | Asset): World", "A world of the project.", |call| {
            open(call, AssetKind::World)
        }),
        function("Editor.CreateWorld(path: string): World", "Makes an empty world.", |call| {
            let path: Name = call.arg(0)?;
            call.give(WorldHandle(call.vm.editor(|host| host.create_world(&path))?))
        }),
        function(
            "Editor.OpenType(path: string | Asset): World",
            "A type, to edit like a world with one root. Its instances follow.",
            |call| open(call, AssetKind::Type),
        ),
        function(
            "Editor.CreateType(path: string, entities: Entity | {Entity}): Asset",
            "Makes a type of an entity and all beneath it. The entity becomes an instance. Several get a common parent.",
            types::create,
        ),
        function(
            "Editor.ExtendType(path: string, base: string | Asset): Asset",
            "Makes a type whose root is an instance of another type, or of a model.",
            |call| {
                let (path, base) = (call.arg::<Name>(0)?, asset_at(call, 1)?);
                call.give(AssetHandle(call.vm.editor(|host| host.extend_type(&path, base.0))?))
            },
        ),
        function(
            "Editor.GetOverrides(target: Entity | Component | Transform, field?: string): {Override}",
            "The overrides at and beneath an entity, or of one component or field. Each has a `description`, `orphaned`, \
             and its `entity` if that exists.",
            types::list,
        ),
        function(
            "Editor.ApplyOverrides(target: Entity | Component | Transform, field?: string): {string}",
            "Moves those overrides into the type. Gives the reason for each that stays; an error if they all do.",
            types::apply,
        ),
        function(
            "Editor.RevertOverrides(target: Entity | Component | Transform, field?: string)",
            "Takes those overrides back. Added children and components are deleted, and removed ones return.",
            |call| types::revert(call, types::target(call)?),
        ),
        function(
            "Editor.RemoveOrphanedOverrides(instance: Entity)",
            "Deletes the overrides whose targets are no longer in the type.",
            |call| {
                let entity: EntityHandle = call.arg(0)?;
                types::revert(call, (entity, OverrideScope::Orphans(entity.key)))
            },
        ),
        function(
            "Editor.Unpack(instance: Entity)",
            "Cuts an instance loose from its type. The instances within the type stay instances.",
            types::unpack,
        ),
        function("Editor.Asset(path: string): Asset", "The asset at that path; an error if there is none.", |call| {
            call.give(asset(call)?)
        }),
        function("Editor.CreateMaterial(path: string, fields?: table): Asset", "Makes a material.", create_material),
        function(
            "Editor.SetGraph(path: string, graph: table): Asset",
            "Makes a message graph from its plain form, or replaces all of the one at that path. An error if the graph \
             would have one.",
            super::graphs::set_graph,
        ),
        function(
            "Editor.GetGraph(path: string | Asset): table",
            "A copy of a graph, in the form that `Editor.SetGraph` takes.",
            |call| super::graphs::get_graph(call, asset(call)?),
        ),
        function(
            "Editor.SetAlwaysInclude(path: string | Asset, include: boolean)",
            "Marks an asset or folder, so that it is no orphan even if nothing uses it.",
            |call| {
                let (asset, include) = (asset(call)?, call.arg(1)?);
                call.give(call.vm.editor(|host| host.set_always_include(asset.0, include))?)
            },
        ),
        function(
            "Editor.IsAlwaysIncluded(path: string | Asset): boolean",
            "Whether it has that mark, or lies in a folder or model that has.",
            |call| {
                let asset = asset(call)?;
                call.give(call.vm.editor(|host| Ok(host.is_always_included(asset.0)))?)
            },
        ),
        function(
            "Editor.ReplaceUses(old: Asset, new: Asset)",
            "Makes everything that uses one material or texture use another.",
            |call| {
                let (old, new) = (call.arg::<AssetHandle>(0)?, call.arg::<AssetHandle>(1)?);
                call.give(call.vm.editor(|host| host.replace_uses(old.0, new.0))?)
            },
        ),
        super::migrate::GET_STRANDED,
        super::migrate::MIGRATE,
        super::scatter::SCATTER,
        super::scatter::ERASE,
        super::navigation::BAKE,
        function("Editor.GetSettings(): Asset", "The project's settings.", |call| {
            call.give(AssetHandle(call.vm.editor(|host| Ok(host.project_settings()))?))
        }),
        function(
            "Editor.GetSelection(): {Entity}",
            "The selected entities; at first none on the command line.",
            |call| {
                let selection = call.vm.editor(|host| Ok(host.selection()))?;
                call.give(selection.into_iter().map(|(world, key)| EntityHandle { world, key }).collect::<Vec<_>>())
            },
        ),
        function(
            "Editor.SetSelection(entities: Entity | {Entity})",
            "Selects entities of one world, which the window then opens. It makes no step.",
            set_selection,
        ),
        function(
            "Editor.FrameSelection()",
            "Makes the viewport look at the selection, or at everything, when the script has ended.",
            |call| {
                call.give(call.vm.editor(|host| {
                    host.frame_selection();
                    Ok(())
                })?)
            },
        ),
        function(
            "Editor.GetOpenWorld(): World?",
            "The world or type in the viewport; nil on the command line.",
            |call| call.give(call.vm.editor(|host| Ok(host.open_world()))?.map(WorldHandle)),
        ),
        function(
            "Editor.ShowProgress(share: number, note?: string)",
            "Tells the window how far the script is, from 0 to 1.",
            |call| {
                let (share, note) = (call.arg::<f32>(0)?, call.arg::<Option<Name>>(1)?.unwrap_or_default());
                let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
                call.give(call.vm.editor(|host| {
                    host.show_progress(share, &note);
                    Ok(())
                })?)
            },
        ),
        function(
            "Editor.Commit(label?: string)",
            "Ends an undo step, and returns once it is durable. The end of the script commits too.",
            |call| {
                let label: Option<Name> = call.arg(0)?;
                call.give(call.vm.editor(|host| host.commit(label.as_deref()))?)
            },
        ),
        function("Editor.Undo(): boolean", "Undoes the last step. Tells whether there was one.", |call| {
            call.give(call.vm.editor(|host| host.undo())?)
        }),
        function("Editor.Redo(): boolean", "Redoes the step that was undone. Tells whether there was one.", |call| {
            call.give(call.vm.editor(|host| host.redo())?)
        }),
    ],
};

fn asset(call: &Call<'_>) -> Outcome<AssetHandle> {
    asset_at(call, 0)
}

fn asset_at(call: &Call<'_>, index: usize) -> Outcome<AssetHandle> {
    if let Some(asset) = AssetHandle::from_argument(&call.raw(index)) {
        return Ok(asset);
    }
    let path: Name = call.arg(index)?;
    call.vm.editor(|host| host.find_asset(&path)).map(AssetHandle)
}

fn open(call: &Call<'_>, wanted: AssetKind) -> Outcome<LuaValue> {
    let asset = asset(call)?;
    let kind = asset.info(call.vm)?.kind;
    if !wanted.accepts(kind) {
        return Err(format!("'{}' is a {kind}, not a {wanted}", call.vm.library().path(asset.0)).into());
    }
    call.vm.read(asset.0, |_| ())?;
    call.give(WorldHandle(asset.0))
}

fn set_selection(call: &Call<'_>) -> Outcome<LuaValue> {
    let entities = match EntityHandle::from_argument(&call.raw(0)) {
        Some(entity) => vec![entity],
        None => {
            let list: mlua::Table = call.arg(0)?;
            let items = list.sequence_values().map(|item| EntityHandle::from_argument(&item.ok()?));
            Option::from_iter(items).ok_or_else(|| "Editor.SetSelection: the list may hold only entities".to_owned())?
        }
    };
    let world = entities.first().map(|entity| entity.world);
    for entity in &entities {
        entity.resolve(call.vm)?;
        if Some(entity.world) != world {
            return Err("Editor.SetSelection: the entities must all be in one world".to_owned().into());
        }
    }
    call.give(call.vm.editor(|host| {
        host.select(world, entities.iter().map(|entity| entity.key).collect());
        Ok(())
    })?)
}

fn create_material(call: &Call<'_>) -> Outcome<LuaValue> {
    // A wrong field must not leave a material behind.
    let (path, values) = (call.arg::<Name>(0)?, material_values(call.vm, call.arg(1)?)?);
    call.give(AssetHandle(call.vm.editor(|host| {
        let material = host.create_material(&path)?;
        values.iter().try_for_each(|(name, value)| host.set_asset_field(material, &[name], Some(value.clone())))?;
        Ok(material)
    })?))
}
