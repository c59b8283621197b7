//! The parts of Luau's debug interface that neither its library nor `mlua` offers. Scripts cannot reach them.
#![allow(unsafe_code)]

use std::ffi::c_int;

use loam_scene::Key;
use mlua::{Function, MultiValue, Value as LuaValue, ffi};

use super::Vm;

const MOST_FRAMES: c_int = 8;

impl Vm {
    /// For the innermost functions of scripts on the stack: the script, and the function's first argument.
    pub(crate) fn first_arguments(&self) -> Vec<(Key, LuaValue)> {
        // SAFETY: room is made before each push, and `source` is the zero-ended name that a live function holds.
        let found = unsafe {
            self.lua.exec_raw::<MultiValue>((), |state| {
                let mut frame: ffi::lua_Debug = std::mem::zeroed();
                for level in 1..=MOST_FRAMES {
                    if ffi::lua_getinfo(state, level, c"s".as_ptr(), &mut frame) != 0
                        && ffi::lua_checkstack(state, 2) != 0
                        && ffi::lua_getargument(state, level, 1) != 0
                    {
                        ffi::lua_pushstring(state, frame.source);
                    }
                }
            })
        };
        let script_of = |source: &LuaValue| {
            self.state.modules.chunk_named(source.as_string()?.to_str().ok()?.strip_prefix('=')?)?.script
        };
        let found = found.unwrap_or_default().into_vec();
        found.chunks_exact(2).filter_map(|pair| Some((script_of(&pair[1])?, pair[0].clone()))).collect()
    }

    /// `get(function, index)`, which gives an upvalue and its name, and `set(function, index, value)`.
    pub(super) fn upvalue_functions(&self) -> mlua::Result<(Function, Function)> {
        // SAFETY: both keep to the room that every C function has on the stack, and touch only Lua functions.
        unsafe { Ok((self.lua.create_c_function(get_upvalue)?, self.lua.create_c_function(set_upvalue)?)) }
    }
}

unsafe extern "C-unwind" fn get_upvalue(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau checks the index, and gives null without pushing if there is no such upvalue.
    unsafe {
        if ffi::lua_isLfunction(state, 1) == 0 {
            return 0;
        }
        let name = ffi::lua_getupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int);
        if name.is_null() {
            return 0;
        }
        ffi::lua_pushstring(state, name);
    }
    2
}

unsafe extern "C-unwind" fn set_upvalue(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau checks the index, and the value is on top of the stack.
    unsafe {
        if ffi::lua_isLfunction(state, 1) != 0 && ffi::lua_gettop(state) == 3 {
            ffi::lua_setupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int);
        }
    }
    0
}
