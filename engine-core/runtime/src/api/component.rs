//! Components as scripts see them. A class's `self` is the same handle that `GetComponent` gives.

use loam_scene::{ClassId, Component, Entity, Injection, Key, Name, Value, builtin};
use mlua::{LightUserData, Value as LuaValue};

use super::call::Call;
use super::objects::{Object, userdata};
use super::owner::{Fields, Owner};
use super::transform::TransformHandle;
use super::world::WorldHandle;
use super::{ApiSection, EntityHandle, ToScript, method, property, read_only};
use crate::game::Play;
use crate::vm::{Outcome, Topic, Vm};

/// What every component has, so that no class may.
pub(crate) const RESERVED_NAMES: [&str; 4] = ["entity", "transform", "world", "enabled"];

/// Stands for state that was set to nil, which must not fall back on the class's default.
const CLEARED: LuaValue = LuaValue::LightUserData(LightUserData(std::ptr::null_mut()));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ComponentHandle {
    pub entity: EntityHandle,
    pub key: Key,
}

userdata!(
    ComponentHandle,
    "a component",
    |component| component.entity.identity().derive(component.key),
    Play::component_proxy
);

pub(super) static COMPONENT: ApiSection = ApiSection {
    title: "Component",
    doc: "A component has the fields of its class; one of a Lua class also has its methods, injections and private \
          state. A class's own method hides one of the same name here.",
    members: &[
        read_only("component.entity: Entity", "The entity that it is on.", |call| call.give(this(call)?.entity)),
        read_only("component.transform: Transform", "That entity's transform.", |call| {
            call.give(TransformHandle(this(call)?.entity))
        }),
        read_only("component.world: World", "That entity's world.", |call| {
            call.give(WorldHandle(this(call)?.entity.world))
        }),
        property(
            "component.enabled: boolean",
            "A disabled component does nothing.",
            |call| call.give(resolved(call)?.is_enabled()),
            |call| call.give(this(call)?.set_enabled(call.vm, Some(call.arg(1)?))?),
        ),
        method(
            "component:Reset(field: string)",
            "Clears what was set for a field, so that it follows the type or the default. It also takes `\"enabled\"`, \
             and a member such as `\"stats.hp\"`.",
            |call| match call.arg::<Name>(1)?.as_str() {
                "enabled" => call.give(this(call)?.set_enabled(call.vm, None)?),
                path => call.give(Owner::Component(this(call)?).reset(call.vm, path)?),
            },
        ),
        method("component:GetClassName(): string", "The name of its class.", |call| {
            call.give(Owner::Component(call.this()?).title(call.vm)?)
        }),
        method("component:GetLabel(): string?", "What tells it from others of its class.", |call| {
            call.give(resolved(call)?.label)
        }),
        method("component:SetLabel(label?: string)", "Sets or clears the label.", |call| {
            let (ComponentHandle { entity, key }, label) = (this(call)?, call.arg(1)?);
            call.give(call.vm.edit(entity.world, |editor| editor.set_label(entity.key, key, label))?)
        }),
        super::states::GET_TIME_LEFT,
        method("component:IsValid(): boolean", "Whether it and its entity still exist.", |call| {
            call.give(call.this::<ComponentHandle>()?.resolve(call.vm).is_ok())
        }),
    ],
};

/// Whether a name is `On` and then a capital letter.
pub(crate) fn is_callback_name(name: &str) -> bool {
    name.strip_prefix("On").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

impl ComponentHandle {
    /// The component that an injection of this one finds.
    pub(crate) fn injected(self, vm: &Vm, injection: &Injection) -> Outcome<Option<Self>> {
        if let Some(found) = vm.play().and_then(|play| play.injected(self, &injection.name)) {
            return Ok(found);
        }
        let Some(Fields { class, values }) = self.fields(vm)? else { return Ok(None) };
        let ClassId::Script(script) = class.id else { return Ok(None) };
        let holder = injection.from.as_ref().map_or(Value::Entity(self.entity.key), |from| class.value(&values, from));
        let wanted = vm.note_class(&injection.class, vm.library().resolve_class(script, &injection.class));
        let (Some(key), Some(wanted)) = (holder.as_entity(), wanted) else { return Ok(None) };
        let holder = EntityHandle { key, ..self.entity };
        Ok(holder.components(vm, Some(&wanted), injection.label.as_ref()).unwrap_or_default().first().copied())
    }

    /// The handle for a script, which for a transform is of another kind.
    pub(super) fn expose(self, vm: &Vm) -> Outcome<LuaValue> {
        if self.key == Entity::TRANSFORM { TransformHandle(self.entity).to_script(vm) } else { self.to_script(vm) }
    }

    pub(crate) fn resolve(self, vm: &Vm) -> Outcome<Component> {
        let entity = self.entity.resolve(vm)?;
        if self.key == Entity::TRANSFORM {
            return Ok(Component {
                key: self.key,
                ..Component::new(builtin::TRANSFORM.id.clone(), entity.transform.clone())
            });
        }
        entity.component(self.key).cloned().ok_or_else(|| "The component was removed".into())
    }

    pub(super) fn fields(self, vm: &Vm) -> Outcome<Option<Fields>> {
        let Component { class, values, .. } = self.resolve(vm)?;
        if let ClassId::Script(script) = class {
            vm.note(Topic::asset(script));
        }
        Ok(vm.library().class(&class).map(|class| Fields { class, values }))
    }

    pub(crate) fn set_enabled(self, vm: &Vm, enabled: Option<bool>) -> Outcome<()> {
        vm.edit(self.entity.world, |editor| editor.set_enabled(self.entity.key, self.key, enabled))
    }

    /// What the class's table holds under a name.
    fn class_member(vm: &Vm, script: Key, name: &str) -> Outcome<LuaValue> {
        let module = vm.module(script).map_err(mlua::Error::external)?;
        Ok(module.value.as_table().map(|class| class.get(name)).transpose()?.unwrap_or_default())
    }

    /// A method, or a piece of state. State starts as a copy of what the class declares.
    fn script_member(self, vm: &Vm, script: Key, name: &str) -> Outcome<Option<LuaValue>> {
        let state = vm.state.objects.states.borrow().get(&self).cloned();
        let kept: LuaValue = state.map(|state| state.raw_get(name)).transpose()?.unwrap_or_default();
        if !kept.is_nil() {
            vm.note_state(self);
            return Ok(Some(if kept == CLEARED { LuaValue::Nil } else { kept }));
        }
        match Self::class_member(vm, script, name)? {
            LuaValue::Nil if !name.starts_with('_') && !is_callback_name(name) => Ok(None),
            table @ LuaValue::Table(_) => {
                let copy: LuaValue = vm.helper("copyState")?.call(table)?;
                self.keep(vm, name, &copy)?;
                Ok(Some(copy))
            }
            shared => Ok(Some(shared)),
        }
    }

    fn keep(self, vm: &Vm, name: &str, value: &LuaValue) -> Outcome<()> {
        vm.note_state(self);
        let known = vm.state.objects.states.borrow().get(&self).cloned();
        let state = known.map_or_else(|| vm.lua.create_table(), Ok)?;
        state.raw_set(name, if value.is_nil() { CLEARED } else { value.clone() })?;
        vm.state.objects.states.borrow_mut().insert(self, state);
        Ok(())
    }
}

impl Object for ComponentHandle {
    const TYPE: &'static str = "Component";

    fn section() -> &'static ApiSection {
        &COMPONENT
    }

    fn text(&self, vm: &Vm) -> String {
        let title = Owner::Component(*self).title(vm);
        title.map_or_else(|_| "Removed component".to_owned(), |title| format!("{title} of {}", self.entity.text(vm)))
    }

    fn get(&self, vm: &Vm, name: &str) -> Outcome<Option<LuaValue>> {
        let fields = match self.fields(vm) {
            Err(_) if name == "IsValid" => None,
            fields => fields?,
        };
        let Some(fields) = fields else { return Ok(None) };
        let class = &fields.class;
        if let Some(field) = class.field(name) {
            return Owner::Component(*self).get(vm, &fields, field).map(Some);
        } else if let Some(injection) = class.injections.iter().find(|injection| injection.name == name) {
            return self.injected(vm, injection)?.map_or(Ok(LuaValue::Nil), |found| found.expose(vm)).map(Some);
        }
        // The script is run only for what the schema cannot answer.
        let is_declared = COMPONENT.members.iter().any(|member| member.name() == name);
        match class.id {
            ClassId::Script(script) if !is_declared || class.methods.iter().any(|method| method == name) => {
                self.script_member(vm, script, name)
            }
            _ => Ok(None),
        }
    }

    fn own_section(&self, vm: &Vm) -> Option<&'static ApiSection> {
        let ClassId::BuiltIn(class) = self.resolve(vm).ok()?.class else { return None };
        methods_of().find(|section| section.title == class)
    }

    fn own_sections() -> Vec<&'static ApiSection> {
        methods_of().collect()
    }

    fn set(&self, vm: &Vm, name: &str, value: &LuaValue) -> Outcome<bool> {
        let Some(Fields { class, .. }) = self.fields(vm)? else { return Ok(false) };
        if let Some(field) = class.field(name) {
            return Owner::Component(*self).set(vm, field, value).map(|()| true);
        }
        let ClassId::Script(script) = class.id else { return Ok(false) };
        if class.injections.iter().any(|injection| injection.name == name) {
            return Err(format!("'{name}' is injected, so it cannot be assigned").into());
        } else if class.methods.iter().any(|method| method == name) {
            return Err(format!("'{name}' is a method, so it cannot be assigned").into());
        }
        let is_state = name.starts_with('_')
            || (!RESERVED_NAMES.contains(&name) && !Self::class_member(vm, script, name)?.is_nil());
        if is_state {
            self.keep(vm, name, value)?;
        }
        Ok(is_state)
    }

    fn own_names(&self, vm: &Vm) -> Outcome<(Name, Vec<Name>)> {
        let title = Owner::Component(*self).title(vm)?;
        let fields =
            self.fields(vm)?.ok_or_else(|| format!("'{title}' has not loaded as a class, so it has no fields"))?;
        let injections = fields.class.injections.iter().map(|injection| injection.name.clone());
        Ok((title, fields.names().chain(injections).chain(fields.class.methods.iter().cloned()).collect()))
    }

    fn advice(&self, vm: &Vm) -> &'static str {
        match self.resolve(vm) {
            Ok(Component { class: ClassId::Script(_), .. }) => " For private state, start the name with '_'.",
            _ => "",
        }
    }
}

/// What built-in components have besides their fields. Each section is titled by its class.
fn methods_of() -> impl Iterator<Item = &'static ApiSection> {
    super::API.iter().copied().filter(|section| section.component_class().is_some())
}

fn this(call: &Call<'_>) -> Outcome<ComponentHandle> {
    resolved(call)?;
    call.this()
}

fn resolved(call: &Call<'_>) -> Outcome<Component> {
    call.this::<ComponentHandle>()?.resolve(call.vm)
}
