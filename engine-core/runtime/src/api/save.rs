use loam_scene::codec::Codec;
use loam_scene::{Name, Value};
use mlua::Value as LuaValue;

use super::call::Call;
use super::{ApiSection, function, saved_value};
use crate::game::Saves;
use crate::vm::Outcome;

pub(super) static SAVE: ApiSection = ApiSection {
    title: "Save",
    doc: "Saves and settings, which last from one run of the game to the next. Each user has their own, and \
          [the player's page](player.md#saves) says where they lie. A test case begins with none and keeps them in \
          memory. Outside a game nothing is saved.",
    members: &[
        function(
            "Save.Set(key: string, value: any)",
            "Stores a copy of a boolean, number, string, Vector3, Color, Quaternion, asset or table of those. Nil \
             deletes. All that one step stores reaches the disk together, in the background.",
            |call| set(call, &call.raw(1)),
        ),
        function(
            "Save.Get(key: string, default?: any): any",
            "A copy of what was stored, or else `default`.",
            |call| {
                let key = key(call)?;
                let bytes = call.vm.play().and_then(|play| play.served.saves.borrow().get(&key));
                let value = bytes.map(|bytes| Value::from_bytes(&bytes)).transpose();
                let value = value.map_err(|cause| format!("Save.Get: '{key}' cannot be read: {cause}"))?;
                let value = saved_value::to_lua(call.vm, &value.unwrap_or(Value::Nil))?;
                Ok(if value.is_nil() { call.raw(1) } else { value })
            },
        ),
        function("Save.Delete(key: string)", "Forgets it, if it was stored.", |call| set(call, &LuaValue::Nil)),
        function("Save.GetKeys(): {string}", "The keys that hold something, sorted.", |call| {
            call.give(call.vm.play().map(|play| play.served.saves.borrow().keys()).unwrap_or_default())
        }),
    ],
};

fn key(call: &Call<'_>) -> Outcome<Name> {
    let key: Name = call.arg(0)?;
    if !(1..=Saves::LONGEST_KEY).contains(&key.len()) {
        let (path, most) = (call.member.path(), Saves::LONGEST_KEY);
        return Err(format!("{path}: 'key' must have from 1 to {most} bytes, not {}", key.len()).into());
    }
    Ok(key)
}

fn set(call: &Call<'_>, value: &LuaValue) -> Outcome<LuaValue> {
    let key = key(call)?;
    let value = saved_value::from_lua(call.vm, value)
        .map_err(|refusal| format!("Save.Set: '{key}{}' {}", refusal.place, refusal.reason))?;
    let bytes = (value != Value::Nil).then(|| value.to_bytes().into());
    let stored = call.vm.play().map(|play| play.served.saves.borrow_mut().set(key.clone(), bytes));
    call.give(stored.transpose().map_err(|reason| format!("Save.Set: '{key}' {reason}"))?)
}
