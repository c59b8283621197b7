use glam::{Quat, Vec3};
use loam_scene::{
    AssetKind, ClassId, EditError, Entity, Key, Name, Place, Value, WorldEditor, builtin, rotation_from_degrees,
};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::classes::{NewComponent, class_to_find, class_to_make};
use super::objects::{Object, userdata};
use super::{ApiSection, Argument, EntityHandle, entity, method, read_only};
use crate::vm::{Outcome, Topic, Vm};

#[derive(Clone, Copy)]
pub(crate) struct WorldHandle(pub Key);

userdata!(WorldHandle, "a world", |world| world.0);

pub(super) static WORLD: ApiSection = ApiSection {
    title: "World",
    doc: "A tree of entities. Searches look at every depth, in tree order, and find inactive entities too.",
    members: &[
        read_only("world.settings: Asset", "The world as an asset, with its sky, light, effects and gravity. What a game changes of them lasts until the \
             world is destroyed, and a preview changes nothing.", |call| {
            call.give(AssetHandle(call.vm.asset_of(this(call)?.0)))
        }),
        method("world:GetName(): string", "The name of its asset.", |call| {
            call.give(AssetHandle(call.vm.asset_of(this(call)?.0)).info(call.vm)?.name)
        }),
        method("world:IsValid(): boolean", "Whether it still exists.", |call| {
            call.give(call.vm.read(this(call)?.0, |_| ()).is_ok())
        }),
        method(
            "world:CreateEntity(name?: string, parent?: Entity): Entity",
            "Makes an entity, as the last child of `parent` or the last root.",
            |call| {
                let world = this(call)?;
                let name = if call.raw(1).is_nil() { "Entity".into() } else { entity::name(call, 1)? };
                let place = world.place(call.vm, call.arg(2)?)?;
                call.give(world.entity(call.vm.edit(world.0, |editor| editor.create_entity(&name, place))?))
            },
        ),
        method(
            "world:Spawn(what: Asset | ClassName, values?: table, placement?: table): Entity",
            "Given a type or model, makes an instance; `values` is then its placement: `position`, `rotation`, \
             `eulerAngles`, `scale`, `name` and `parent`. Given a class's name, makes an entity with that class and its \
             recipe; `values` are then its fields, and may hold the placement too.",
            spawn,
        ).with_options("position: Vector3, rotation: Quaternion, eulerAngles: Vector3, scale: Vector3, name: string, \
             parent: Entity"),
        method("world:Find(name: string): Entity?", "The first entity of that name.", |call| {
            call.give(this(call)?.find(call.vm, None, &call.arg::<Name>(1)?)?)
        }),
        method("world:FindAll(class: ClassName): {Entity}", "The entities that have a component of that class.", find_all),
        method("world:FindTagged(tag: string): {Entity}", "The entities that have that tag.", |call| {
            let wanted: Name = call.arg(1)?;
            search(call, Topic::entities_tagged(&wanted), |entity| entity.tags().any(|tag| tag == wanted))
        }),
        method(
            "world:PlaySound(sound: Asset, options?: table)",
            "Plays a sound once, whatever becomes of the caller. Options: `volume`, `pitch`, and `position` with `range`.",
            super::sound::play_once,
        ).with_options("position: Vector3, volume: number, pitch: number, range: number"),
        super::queries::RAYCAST,
        super::queries::SPHERE_CAST,
        super::queries::BOX_CAST,
        super::queries::OVERLAP_SPHERE,
        super::queries::OVERLAP_BOX,
        super::navigation::FIND_PATH,
        super::navigation::FIND_WALKABLE,
        super::rules::GET_RULES,
        super::rules::SET_RULE_LAYER,
        super::rules::SWITCH_FOR_WORLD,
        super::rules::IS_ON_FOR_WORLD,
        method("world:GetEntities(): {Entity}", "Every entity.", |call| search(call, Topic::all_entities(), |_| true)),
        method("world:GetRoots(): {Entity}", "The entities that have no parent.", |call| {
            call.give(this(call)?.children(call.vm, None)?)
        }),
    ],
};

impl WorldHandle {
    /// Where a new child of `parent` goes. A type has one root, so there the default is beneath it.
    pub(super) fn place(self, vm: &Vm, parent: Option<EntityHandle>) -> Outcome<Place> {
        let is_type = || vm.library().info(self.0).is_some_and(|info| info.kind == AssetKind::Type);
        Ok(Place::LastIn(match parent {
            Some(parent) if parent.world != self.0 => return Err("The parent is in another world".into()),
            Some(parent) => {
                vm.note(Topic::entity(parent.key));
                Some(parent.key)
            }
            None if is_type() => vm.read(self.0, |world| world.root())?,
            None => None,
        }))
    }

    pub(super) fn children(self, vm: &Vm, parent: Option<Key>) -> Outcome<Vec<EntityHandle>> {
        vm.note(Topic::children(parent));
        vm.read(self.0, |world| world.children(parent).iter().map(|key| self.entity(*key)).collect())
    }

    pub(super) fn find(self, vm: &Vm, beneath: Option<Key>, name: &str) -> Outcome<Option<EntityHandle>> {
        vm.note(Topic::entities_named(name));
        vm.read(self.0, |world| {
            let is_named = |key: &Key| world.entity(*key).is_some_and(|entity| entity.name() == name);
            world.walk(beneath).find(is_named).map(|key| self.entity(key))
        })
    }

    fn entity(self, key: Key) -> EntityHandle {
        EntityHandle { world: self.0, key }
    }
}

impl Object for WorldHandle {
    const TYPE: &'static str = "World";

    fn section() -> &'static ApiSection {
        &WORLD
    }

    fn text(&self, vm: &Vm) -> String {
        format!("World '{}'", AssetHandle(vm.asset_of(self.0)).text(vm))
    }
}

fn this(call: &Call<'_>) -> Outcome<WorldHandle> {
    call.this()
}

fn search(call: &Call<'_>, topic: Topic, is_wanted: impl Fn(&Entity) -> bool) -> Outcome<LuaValue> {
    let handle = this(call)?;
    call.vm.note(topic);
    call.give(call.vm.read(handle.0, |world| {
        let keys = world.walk(None).filter(|key| world.entity(*key).is_some_and(|entity| is_wanted(entity)));
        keys.map(|key| handle.entity(key)).collect::<Vec<_>>()
    })?)
}

fn find_all(call: &Call<'_>) -> Outcome<LuaValue> {
    this(call)?;
    match class_to_find(call.vm, &call.arg::<Name>(1)?)? {
        Some(class) if class == builtin::TRANSFORM.id => search(call, Topic::all_entities(), |_| true),
        Some(class) => {
            let library = call.vm.library();
            let scripts = library.script_names().iter().map(|(_, key)| ClassId::Script(*key)).collect::<Vec<_>>();
            let heirs = Vec::from_iter(scripts.into_iter().filter(|script| library.is_a(script, &class)));
            heirs.iter().for_each(|heir| call.vm.note(Topic::entities_with(heir)));
            let has_one =
                |entity: &Entity| entity.components.iter().any(|it| it.class == class || heirs.contains(&it.class));
            search(call, Topic::entities_with(&class), has_one)
        }
        None => call.give(Vec::<EntityHandle>::new()),
    }
}

/// Where a spawned entity goes, and what it is called.
struct Placement {
    parent: Option<EntityHandle>,
    /// The component, field and value of each thing to set.
    values: Vec<(Key, &'static str, Value)>,
}

const PLACED: [(Key, &str); 4] = [
    (Entity::PROPERTIES, "name"),
    (Entity::TRANSFORM, "position"),
    (Entity::TRANSFORM, "rotation"),
    (Entity::TRANSFORM, "scale"),
];

impl Placement {
    fn read(call: &Call<'_>, index: usize) -> Outcome<Self> {
        let options = call.options(index, &["position", "rotation", "eulerAngles", "scale", "name", "parent"])?;
        let (name, angles) = (options.get::<Name>("name")?, options.get("eulerAngles")?.map(rotation_from_degrees));
        call.vm.charge(name.as_ref().map_or(0, |name| name.len()));
        let given = [
            name.map(Value::String),
            options.get::<Vec3>("position")?.map(Value::from),
            options.get::<Quat>("rotation")?.or(angles).map(Value::from),
            options.get::<Vec3>("scale")?.map(Value::from),
        ];
        let values = PLACED.into_iter().zip(given).filter_map(|((part, name), value)| Some((part, name, value?)));
        Ok(Self { parent: options.get("parent")?, values: values.collect() })
    }

    /// Takes over the placement that was given among a class's fields.
    fn adopt(&mut self, vm: &Vm, world: WorldHandle, component: &mut NewComponent) -> Outcome<()> {
        let strays = PLACED.into_iter().filter_map(|(part, name)| Some((part, name, component.take_stray(vm, name)?)));
        self.values.extend(strays);
        if let Some(angles) = component.take_stray(vm, "eulerAngles") {
            let angles = angles.as_vector().ok_or("world:Spawn: 'eulerAngles' must be a Vector3")?;
            self.values.push((Entity::TRANSFORM, "rotation", rotation_from_degrees(angles).into()));
        }
        if let Some(parent) = component.take_stray(vm, "parent") {
            self.parent = Some(world.entity(parent.as_entity().ok_or("world:Spawn: 'parent' must be an entity")?));
        }
        Ok(())
    }

    fn apply(self, editor: &mut WorldEditor<'_>, entity: Key) -> Result<Key, EditError> {
        let mut values = self.values.into_iter();
        values.try_for_each(|(part, name, value)| editor.set_field(entity, part, &[name], Some(value))).map(|()| entity)
    }
}

fn spawn(call: &Call<'_>) -> Outcome<LuaValue> {
    let (vm, world, what) = (call.vm, this(call)?, call.raw(1));
    let key = if let Some(AssetHandle(asset)) = AssetHandle::from_argument(&what) {
        vm.note(Topic::asset(asset));
        let placement = Placement::read(call, 2)?;
        let place = world.place(vm, placement.parent)?;
        vm.edit(world.0, |editor| editor.spawn(asset, place).and_then(|key| placement.apply(editor, key)))?
    } else {
        let name =
            Name::from_argument(&what).ok_or_else(|| call.refuse(1, "a type, a model or the name of a class"))?;
        let class = class_to_make(vm, &name)?;
        let name = vm.library().class_name(&class);
        let mut component = NewComponent::read(vm, world.0, class, call.arg(2)?, None)?;
        let mut placement = Placement::read(call, 3)?;
        placement.adopt(vm, world, &mut component)?;
        let place = world.place(vm, placement.parent)?;
        vm.edit(world.0, |editor| {
            let key = editor.create_entity(&name, place)?;
            component.add(editor, key)?;
            placement.apply(editor, key)
        })?
    };
    call.give(world.entity(key))
}
