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

fn print(call: &Call<'_>) -> Outcome<LuaValue> {
    let tostring = call.vm.helper("tostring")?;
    let text = |value| Ok(tostring.call::<LuaString>(value)?.to_string_lossy());
    call.vm.print(&call.arguments.iter().map(text).collect::<Outcome<Vec<_>>>()?.join("\t"));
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
