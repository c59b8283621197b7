//! What a transform is in a game: userdata that holds its position, so that moving it touches one cache line.
//!
//! A written position waits there until the engine next looks at the world. `poses.lua` serves every other member.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::LazyLock;

use glam::Vec3;
use loam_scene::Key;
use mlua::{AnyUserData, Function, LightUserData, Lua, ObjectLike, Table, Value as LuaValue, ffi};
use rustc_hash::FxHashMap;

use crate::api::{EntityHandle, TransformHandle};
use crate::vm::{Bytecode, Vm, compile_prelude};

/// Every pointer in `living` and `moved` is to userdata that `anchors` keeps, and Luau never moves userdata.
pub(super) struct Poses {
    living: RefCell<FxHashMap<EntityHandle, NonNull<Pose>>>,
    moved: Rc<Moved>,
    /// These three are by the pose's address.
    anchors: Table,
    handles: Table,
    members: Table,
    metatable: Table,
}

type Moved = RefCell<Vec<NonNull<Pose>>>;

struct Pose {
    position: Cell<Vec3>,
    is_known: Cell<bool>,
    is_in_moved: Cell<bool>,
    /// Whether Lua may have cached some of its other members.
    has_members: Cell<bool>,
    is_retired: Cell<bool>,
    /// The virtual machine owns the list, through its `Play`, for as long as it can run code.
    moved: *const Moved,
    entity: EntityHandle,
}

const TAG: c_int = 100;
const HANDLE: i64 = 1;
/// The upvalues of `index` and `assign`.
const POSITION: c_int = ffi::lua_upvalueindex(1);
const FALLBACK: c_int = ffi::lua_upvalueindex(2);

static BYTECODE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("poses.lua")));

/// The handle that a pose stands for.
pub(crate) fn handle_behind_pose(pose: &AnyUserData) -> Option<AnyUserData> {
    pose.type_id().is_none().then(|| pose.get(HANDLE).ok())?
}

impl Poses {
    pub(super) fn new(vm: &Vm) -> mlua::Result<Self> {
        let handle_of = vm.lua.create_function(|lua, pose: AnyUserData| {
            let mut entity = None;
            // SAFETY: the argument is on the stack, and its tag is checked.
            unsafe { lua.exec_raw::<()>(pose, |state| entity = Some(pose_at(state, -1).entity)) }?;
            entity.map(|entity| lua.create_any_userdata(TransformHandle(entity))).transpose()
        })?;
        let api: Table = vm.run_prelude(&BYTECODE, handle_of)?;
        let metatable: Table = api.raw_get("metatable")?;
        metatable.raw_set("__index", closure(&vm.lua, index, api.raw_get("read")?)?)?;
        metatable.raw_set("__newindex", closure(&vm.lua, assign, api.raw_get("write")?)?)?;
        let (anchors, handles, members) = (vm.lua.create_table()?, api.raw_get("handles")?, api.raw_get("members")?);
        Ok(Self { living: RefCell::default(), moved: Rc::default(), anchors, handles, members, metatable })
    }

    pub(super) fn get(&self, entity: EntityHandle) -> Option<LuaValue> {
        self.anchors.raw_get(address(*self.living.borrow().get(&entity)?)).ok()
    }

    pub(super) fn create(&self, lua: &Lua, entity: EntityHandle) -> mlua::Result<LuaValue> {
        let (position, is_known, is_in_moved, has_members, is_retired) = Default::default();
        let pose =
            Pose { position, is_known, is_in_moved, has_members, is_retired, moved: Rc::as_ptr(&self.moved), entity };
        let mut place = None;
        // SAFETY: Luau gives the room asked for, aligned to 8, or throws. A pose needs no dropping.
        let value: LuaValue = unsafe {
            lua.exec_raw(&self.metatable, |state| {
                let room = ffi::lua_newuserdatatagged(state, size_of::<Pose>(), TAG).cast::<Pose>();
                room.write(pose);
                place = NonNull::new(room);
                ffi::lua_insert(state, -2);
                ffi::lua_setmetatable(state, -2);
            })
        }?;
        if let Some(place) = place {
            self.anchors.raw_set(address(place), &value)?;
            self.living.borrow_mut().insert(entity, place);
        }
        Ok(value)
    }

    /// Has the entity's pose, if it has one, read its members anew.
    pub(super) fn invalidate(&self, entity: EntityHandle) -> mlua::Result<()> {
        let Some(&place) = self.living.borrow().get(&entity) else { return Ok(()) };
        // SAFETY: it is among the living.
        let pose = unsafe { place.as_ref() };
        pose.is_known.set(false);
        if pose.has_members.take() { self.members.raw_set(address(place), LuaValue::Nil) } else { Ok(()) }
    }

    /// From now on every use goes to the handle, which says that it is stale.
    pub(super) fn retire(&self, entity: EntityHandle) -> mlua::Result<()> {
        let Some(place) = self.living.borrow_mut().remove(&entity) else { return Ok(()) };
        // SAFETY: its anchor goes last.
        let pose = unsafe { place.as_ref() };
        pose.is_known.set(false);
        pose.is_retired.set(true);
        if pose.is_in_moved.take() {
            self.moved.borrow_mut().retain(|other| *other != place);
        }
        [&self.members, &self.handles, &self.anchors]
            .iter()
            .try_for_each(|it| it.raw_set(address(place), LuaValue::Nil))
    }

    pub(super) fn entities_in(&self, world: Key) -> Vec<EntityHandle> {
        self.living.borrow().keys().copied().filter(|entity| entity.world == world).collect()
    }

    pub(super) fn has_moves(&self) -> bool {
        !self.moved.borrow().is_empty()
    }

    /// Hands over the positions that scripts have written. `store` must not call into Lua.
    pub(super) fn take_moves(&self, mut store: impl FnMut(EntityHandle, Vec3)) {
        for place in self.moved.borrow_mut().drain(..) {
            // SAFETY: a pose leaves the list before it loses its anchor.
            let pose = unsafe { place.as_ref() };
            pose.is_in_moved.set(false);
            if pose.is_known.get() {
                store(pose.entity, pose.position.get());
            }
        }
    }
}

fn address(pose: NonNull<Pose>) -> LightUserData {
    LightUserData(pose.as_ptr().cast())
}

fn closure(lua: &Lua, function: ffi::lua_CFunction, fallback: Function) -> mlua::Result<Function> {
    // SAFETY: the two upvalues are on the stack.
    unsafe { lua.exec_raw(("position", fallback), |state| ffi::lua_pushcclosure(state, function, 2)) }
}

/// Throws unless the value is a pose. It lives for as long as it is on the stack.
unsafe fn pose_at<'a>(state: *mut ffi::lua_State, index: c_int) -> &'a Pose {
    // SAFETY: only `create` uses this tag.
    unsafe { &*ffi::luaL_checkudatatagged(state, index, TAG).cast() }
}

/// Calls the fallback with the address, or nil once it is retired, and then the first `count` arguments.
unsafe fn fall_back(state: *mut ffi::lua_State, pose: &Pose, count: c_int) {
    // SAFETY: every C function has room for 20 values. An error unwinds through frames that own nothing.
    unsafe {
        ffi::lua_pushvalue(state, FALLBACK);
        match pose.is_retired.get() {
            true => ffi::lua_pushnil(state),
            false => ffi::lua_pushlightuserdata(state, NonNull::from(pose).as_ptr().cast()),
        }
        (1..=count).for_each(|index| ffi::lua_pushvalue(state, index));
        ffi::lua_call(state, count + 1, 1);
    }
}

unsafe fn vector_at(state: *mut ffi::lua_State, index: c_int) -> Option<Vec3> {
    // SAFETY: Luau gives null or three floats.
    unsafe { ffi::lua_tovector(state, index).cast::<[f32; 3]>().as_ref().copied().map(Vec3::from) }
}

unsafe extern "C-unwind" fn index(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau calls a metamethod with the object and the key.
    unsafe {
        let (pose, is_position) = (pose_at(state, 1), ffi::lua_rawequal(state, 2, POSITION) != 0);
        if is_position && pose.is_known.get() {
            let Vec3 { x, y, z } = pose.position.get();
            ffi::lua_pushvector(state, x, y, z);
            return 1;
        }
        fall_back(state, pose, 2);
        if !is_position {
            pose.has_members.set(true);
        } else if let Some(position) = vector_at(state, -1) {
            pose.position.set(position);
            pose.is_known.set(!pose.is_retired.get());
        }
    }
    1
}

unsafe extern "C-unwind" fn assign(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau calls a metamethod with the object, the key and the value. A pose that is not retired is anchored.
    unsafe {
        let (pose, is_position) = (pose_at(state, 1), ffi::lua_rawequal(state, 2, POSITION) != 0);
        match vector_at(state, 3).filter(|value| is_position && value.is_finite() && !pose.is_retired.get()) {
            Some(position) => {
                pose.position.set(position);
                pose.is_known.set(true);
                if !pose.is_in_moved.replace(true) {
                    (*pose.moved).borrow_mut().push(NonNull::from(pose));
                }
            }
            None => fall_back(state, pose, 3),
        }
    }
    0
}
