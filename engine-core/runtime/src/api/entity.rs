use std::sync::Arc;

use loam_scene::{AssetKind, ClassId, EditError, Entity, Key, MessageKind, Name, Value, World, WorldEditor, builtin};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::classes::{NewComponent, class_to_find, class_to_make};
use super::objects::{Object, userdata};
use super::transform::TransformHandle;
use super::world::WorldHandle;
use super::{ApiSection, Argument, ComponentHandle, ToScript, method, read_only};
use crate::vm::{Outcome, Topic, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EntityHandle {
    pub world: Key,
    pub key: Key,
}

userdata!(EntityHandle, "an entity", EntityHandle::identity);

pub(super) static ENTITY: ApiSection = ApiSection {
    title: "Entity",
    doc: "Once an entity is destroyed, everything but `IsValid` raises an error.",
    members: &[
        read_only("entity.transform: Transform", "Where it is.", |call| call.give(TransformHandle(this(call)?))),
        read_only("entity.world: World", "The world that it is in.", |call| call.give(WorldHandle(this(call)?.world))),
        method("entity:IsValid(): boolean", "Whether it still exists.", |call| {
            call.give(call.this::<EntityHandle>()?.is_valid(call.vm))
        }),
        method("entity:GetName(): string", "Its name, which need not be unique.", |call| {
            call.give(resolved(call)?.name())
        }),
        method("entity:SetName(name: string)", "Renames it.", |call| set(call, "name", Value::String(name(call, 1)?))),
        method("entity:GetType(): Asset?", "The type or model that it is an instance of.", |call| {
            let (entity, play) = (call.this()?, call.vm.play());
            call.give(resolved(call)?.instance_of().or_else(|| play?.type_of_proxy(entity)).map(AssetHandle))
        }),
        method("entity:GetParent(): Entity?", "Its parent, or nil for a root.", |call| {
            let world = call.this::<EntityHandle>()?.world;
            call.give(resolved(call)?.parent.map(|key| EntityHandle { world, key }))
        }),
        method(
            "entity:SetParent(parent?: Entity)",
            "Makes it the last child of `parent`, or a root. It keeps its pose in the world.",
            set_parent,
        ),
        method("entity:GetChildren(): {Entity}", "Its children, in order.", |call| {
            let entity = this(call)?;
            call.give(WorldHandle(entity.world).children(call.vm, Some(entity.key))?)
        }),
        method(
            "entity:Find(name: string): Entity?",
            "The first entity of that name beneath it, at any depth.",
            |call| {
                let entity = this(call)?;
                call.give(WorldHandle(entity.world).find(call.vm, Some(entity.key), &call.arg::<Name>(1)?)?)
            },
        ),
        method(
            "entity:Duplicate(): Entity",
            "Copies it and all beneath it, and puts the copy after it. References within the copy point into the copy. It has the same name, so `Find` still gives the original; the window and `Arrange` number their copies.",
            |call| {
                let entity = whole_branch(call)?;
                let copies = entity.edit(call.vm, |editor| editor.duplicate(&[entity.key]))?;
                call.vm.play().zip(copies.first()).inspect(|(play, copy)| play.copy_expiries(entity, **copy));
                call.give(copies.first().map(|&key| EntityHandle { key, ..entity }))
            },
        ),
        method("entity:Destroy()", "Deletes it and all beneath it. References to them then read as nil.", |call| {
            let entity = whole_branch(call)?;
            match call.vm.play() {
                Some(play) => call.give(play.destroy(call.vm, entity)?),
                None => call.give(entity.edit(call.vm, |editor| editor.destroy(entity.key))?),
            }
        }),
        method(
            "entity:Send(target: Entity, message: ClassName | Asset | table, fields?: table, options?: table): Timer",
            "Sends a message, which is applied within this step. It is the name of a class, a graph or a built-in message, \
             one of those as an asset, or the value of a `Field.Message`, which `fields` then add to. Options: `after` or `at`, to deliver it later; `every`, \
             to repeat it; `times`, how many deliveries there are in all.",
            super::messages::send,
        ).with_options("after: number, at: number, every: number, times: number"),
        method(
            "entity:CreateComponent(class: ClassName, fields?: table, label?: string): Component",
            "Adds a component, and what its recipe names and the entity lacks. `fields` may include `enabled`.",
            |call| {
                let entity = call.this::<EntityHandle>()?;
                let class = class_to_make(call.vm, &call.arg::<Name>(1)?)?;
                let new = NewComponent::read(call.vm, entity.world, class, call.arg(2)?, call.arg(3)?)?;
                call.give(ComponentHandle { entity, key: entity.edit(call.vm, |editor| new.add(editor, entity.key))? })
            },
        ),
        method(
            "entity:GetComponent(class: ClassName, label?: string): Component?",
            "Its first component of that class or one that extends it, and with that label if one is given.",
            get_component,
        ),
        method("entity:GetComponents(class?: ClassName): {Component}", "Its components of that class, or all.", |call| {
            let all = || call.this::<EntityHandle>()?.components(call.vm, None, None);
            let found = if call.raw(1).is_nil() { all()? } else { named_components(call)? };
            let found = found.into_iter().map(|component| component.expose(call.vm));
            Ok(LuaValue::Table(call.vm.lua.create_sequence_from(found.collect::<Outcome<Vec<_>>>()?)?))
        }),
        method("entity:HasComponent(class: ClassName, label?: string): boolean", "Whether it has one.", |call| {
            call.give(!named_components(call)?.is_empty())
        }),
        method(
            "entity:RemoveComponent(class: ClassName | Component, label?: string): boolean",
            "Removes a component, or the first of a class. Tells whether there was one.",
            remove_component,
        ),
        super::states::ADD_STATE,
        super::rules::SWITCH_FOR_ENTITY,
        super::rules::IS_ON_FOR_ENTITY,
        method("entity:IsActive(): boolean", "Its own switch.", |call| call.give(resolved(call)?.is_active())),
        method("entity:IsActiveInTree(): boolean", "Whether it and all its ancestors are active.", |call| {
            let entity = call.this::<EntityHandle>()?;
            call.give(entity.in_place(call.vm, |world| world.is_active_in_tree(entity.key))?)
        }),
        method("entity:SetActive(active: boolean)", "An inactive entity and all beneath it do nothing.", |call| {
            set(call, "active", call.arg::<bool>(1)?.into())
        }),
        method("entity:IsHidden(): boolean", "Whether the editor hides it.", |call| {
            call.give(resolved(call)?.is_hidden())
        }),
        method("entity:SetHidden(hidden: boolean)", "Hides it and all beneath it, in the editor only.", |call| {
            let warning = "SetHidden hides nothing from a player. Use SetActive, or disable the component that draws it";
            call.vm.play().inspect(|play| play.warn_once(&MessageKind::built_in("SetHidden"), "", || warning.to_owned()));
            set(call, "hidden", call.arg::<bool>(1)?.into())
        }),
        method("entity:IsLocked(): boolean", "Whether the editor locks it.", |call| {
            call.give(resolved(call)?.is_locked())
        }),
        method("entity:SetLocked(locked: boolean)", "Keeps it and all beneath it from being picked.", |call| {
            set(call, "locked", call.arg::<bool>(1)?.into())
        }),
        method("entity:GetTags(): {string}", "Its tags.", |call| call.give(resolved(call)?.tags().collect::<Vec<_>>())),
        method("entity:HasTag(tag: string): boolean", "Whether it has that tag.", |call| {
            let wanted: Name = call.arg(1)?;
            call.give(resolved(call)?.tags().any(|tag| tag == wanted))
        }),
        method("entity:AddTag(tag: string)", "Tags it, unless it has that tag.", |call| retag(call, true)),
        method("entity:RemoveTag(tag: string)", "Takes a tag off, if it has it.", |call| retag(call, false)),
    ],
};

impl EntityHandle {
    pub(crate) fn resolve(self, vm: &Vm) -> Outcome<Arc<Entity>> {
        vm.note(Topic::entity(self.key));
        vm.read(self.world, |world| world.entity(self.key).cloned())?.ok_or_else(|| "The entity was destroyed".into())
    }

    pub(super) fn identity(self) -> Key {
        self.world.derive(self.key)
    }

    /// Where its handle lies among the machine's `handles`, while a script holds one.
    pub(crate) fn slot(self) -> mlua::LightUserData {
        super::objects::slot_of(self.identity())
    }

    pub(crate) fn is_valid(self, vm: &Vm) -> bool {
        self.resolve(vm).is_ok()
    }

    /// Looks at the world for something that depends on the entity's ancestors.
    pub(super) fn in_place<T>(self, vm: &Vm, look: impl FnOnce(&World) -> T) -> Outcome<T> {
        self.resolve(vm)?;
        vm.read(self.world, |world| {
            vm.note_lineage(world, Some(self.key));
            look(world)
        })
    }

    pub(super) fn edit<T>(
        self,
        vm: &Vm,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Outcome<T> {
        vm.note(Topic::entity(self.key));
        vm.edit(self.world, edit)
    }

    pub(super) fn components(
        self,
        vm: &Vm,
        class: Option<&ClassId>,
        label: Option<&Name>,
    ) -> Outcome<Vec<ComponentHandle>> {
        let entity = self.resolve(vm)?;
        let matching = entity.components.iter().filter(|component| {
            class.is_none_or(|class| vm.library().is_a(&component.class, class))
                && (label.is_none() || component.label.as_ref() == label)
        });
        let transform = (class == Some(&builtin::TRANSFORM.id)).then_some(Entity::TRANSFORM);
        let keys = transform.into_iter().chain(matching.map(|component| component.key));
        Ok(keys.map(|key| ComponentHandle { entity: self, key }).collect())
    }
}

impl Object for EntityHandle {
    const TYPE: &'static str = "Entity";

    fn section() -> &'static ApiSection {
        &ENTITY
    }

    fn shortcut(vm: &Vm, index: mlua::Function, methods: mlua::Table) -> mlua::Result<mlua::Function> {
        vm.state.objects.lookups.shortcut(vm, index, methods)
    }

    fn text(&self, vm: &Vm) -> String {
        self.resolve(vm).map_or_else(|_| "Destroyed entity".to_owned(), |entity| format!("Entity '{}'", entity.name()))
    }
}

/// A name or tag that is to be stored.
pub(super) fn name(call: &Call<'_>, index: usize) -> Outcome<Name> {
    let name: Name = call.arg(index)?;
    call.vm.charge(name.len());
    Ok(name)
}

fn this(call: &Call<'_>) -> Outcome<EntityHandle> {
    let entity: EntityHandle = call.this()?;
    entity.resolve(call.vm).map(|_| entity)
}

fn resolved(call: &Call<'_>) -> Outcome<Arc<Entity>> {
    call.this::<EntityHandle>()?.resolve(call.vm)
}

fn set(call: &Call<'_>, property: &str, value: Value) -> Outcome<LuaValue> {
    let entity: EntityHandle = call.this()?;
    entity.edit(call.vm, |editor| editor.set_property(entity.key, property, value))?.to_script(call.vm)
}

fn retag(call: &Call<'_>, is_wanted: bool) -> Outcome<LuaValue> {
    let (entity, tag) = (resolved(call)?, name(call, 1)?);
    if entity.tags().any(|own| own == tag) == is_wanted {
        return call.give(());
    }
    let others = entity.tags().filter(|own| *own != tag);
    set(call, "tags", others.chain(is_wanted.then_some(tag.as_str())).map(Value::from).collect())
}

/// The entity, for an act that takes in all that lies beneath it.
fn whole_branch(call: &Call<'_>) -> Outcome<EntityHandle> {
    let entity: EntityHandle = call.this()?;
    let is_type = || call.vm.library().info(entity.world).is_some_and(|info| info.kind == AssetKind::Type);
    if entity.resolve(call.vm)?.parent.is_none() && is_type() {
        return Err(format!("A type has exactly one root, so {} cannot be used on it", call.member.name()).into());
    }
    call.vm.read(entity.world, |world| call.vm.note_subtree(world, entity.key))?;
    Ok(entity)
}

fn set_parent(call: &Call<'_>) -> Outcome<LuaValue> {
    let (entity, parent) = (this(call)?, call.arg::<Option<EntityHandle>>(1)?);
    call.vm.play().map(|play| play.refuse_for_proxy(entity, "change the parent of")).transpose()?;
    let place = WorldHandle(entity.world).place(call.vm, parent)?;
    [entity].into_iter().chain(parent).try_for_each(|entity| entity.in_place(call.vm, |_| ()))?;
    call.give(entity.edit(call.vm, |editor| editor.reparent(&[entity.key], place))?)
}

fn named_components(call: &Call<'_>) -> Outcome<Vec<ComponentHandle>> {
    let (entity, label) = (this(call)?, call.arg::<Option<Name>>(2)?);
    let class = class_to_find(call.vm, &call.arg::<Name>(1)?)?;
    class.map_or(Ok(Vec::new()), |class| entity.components(call.vm, Some(&class), label.as_ref()))
}

fn get_component(call: &Call<'_>) -> Outcome<LuaValue> {
    let Some(&component) = named_components(call)?.first() else { return Ok(LuaValue::Nil) };
    let found = component.expose(call.vm)?;
    // Only a game's scripts have tables for handles.
    if found.is_table() && call.raw(2).is_nil() {
        call.vm.state.objects.lookups.remember(call.vm, component.entity, &call.arg::<Name>(1)?, &found)?;
    }
    Ok(found)
}

fn remove_component(call: &Call<'_>) -> Outcome<LuaValue> {
    let entity = this(call)?;
    let component = match ComponentHandle::from_argument(&call.raw(1)) {
        Some(component) if component.entity != entity => return Err("The component is on another entity".into()),
        Some(component) => component.resolve(call.vm).ok().map(|_| component),
        None => named_components(call)?.first().copied(),
    };
    let remove = |component: ComponentHandle| {
        call.vm.play().inspect(|play| play.end_component(call.vm, component));
        // Its `OnDestroy` may have removed it already.
        component
            .resolve(call.vm)
            .map_or(Ok(()), |_| entity.edit(call.vm, |editor| editor.remove_component(entity.key, component.key)))
    };
    call.give(component.map(remove).transpose()?.is_some())
}
