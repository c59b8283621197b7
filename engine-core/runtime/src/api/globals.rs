use loam_scene::{Injection, Name};
use mlua::{LuaString, Value as LuaValue};

use super::call::Call;
use super::objects::userdata;
use super::{ApiSection, function};
use crate::vm::Outcome;

userdata!(Injection, "an injection");

pub(super) static GLOBALS: ApiSection = ApiSection {
    title: "Globals",
    doc: "Scripts also have Luau's standard library, less `getfenv`, `setfenv` and `loadstring`.",
    members: &[
        function("print(...)", "Writes a line to the console, with tabs between the values.", print),
        function(
            "require(name: ScriptName): any",
            "Gives what the script of that name returned. It is run once, however many scripts require it.",
            |call| call.vm.require(&call.arg::<Name>(0)?),
        ),
        function(
            "Inject(class: ClassName, options?: table): Field<Component>",
            "Declares a member that holds another component of the same entity. Options: `optional`; `label`, to \
             choose between two of a class; `from`, the name of an entity field to look in instead.",
            inject,
        )
        .with_options("optional: boolean, label: string, from: string"),
    ],
};

/// One string given many times costs Lua no memory, but its copies here would.
const LONGEST_PRINT: usize = 64 << 20;

fn print(call: &Call<'_>) -> Outcome<LuaValue> {
    let tostring = call.vm.helper("tostring")?;
    let mut line = Vec::new();
    for (index, value) in call.arguments.iter().enumerate() {
        let text = tostring.call::<LuaString>(value)?;
        if line.len() + text.as_bytes().len() > LONGEST_PRINT {
            return Err(format!("print may write at most {} MB at once", LONGEST_PRINT >> 20).into());
        }
        line.extend((index > 0).then_some(b'\t'));
        line.extend_from_slice(&text.as_bytes());
    }
    call.vm.print(&String::from_utf8_lossy(&line));
    call.give(())
}

fn inject(call: &Call<'_>) -> Outcome<LuaValue> {
    let options = call.options(1, &["optional", "label", "from"])?;
    call.give(Injection {
        name: Name::default(),
        class: call.arg(0)?,
        optional: options.get("optional")?.unwrap_or(false),
        label: options.get("label")?,
        from: options.get("from")?,
    })
}
