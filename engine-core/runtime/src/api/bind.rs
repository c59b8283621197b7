//! Making Lua's globals and metatables out of the declarations.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Quat, Vec3};
use loam_scene::{Color, Name, ScriptRole, did_you_mean};
use mlua::{Function, MultiValue, Table, UserDataFields, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::asset::AssetHandle;
use super::call::Call;
use super::convert::kind_name;
use super::objects::Object;
use super::signposts::signpost;
use super::transform::TransformHandle;
use super::view::View;
use super::world::WorldHandle;
use super::{API, ApiMember, ApiSection, Argument, Binding, ComponentHandle, EntityHandle, Native, ToScript};
use crate::EditorHost;
use crate::vm::{Fault, Outcome, Vm};

pub(crate) fn bind(vm: &Vm, is_editing: bool) -> mlua::Result<()> {
    bind_userdata::<WorldHandle>(vm)?;
    bind_userdata::<EntityHandle>(vm)?;
    bind_userdata::<TransformHandle>(vm)?;
    bind_userdata::<ComponentHandle>(vm)?;
    bind_userdata::<AssetHandle>(vm)?;
    bind_userdata::<View>(vm)?;
    bind_userdata::<crate::game::TaskId>(vm)?;
    bind_userdata::<super::time::Stopwatch>(vm)?;
    bind_userdata::<super::maths::Random>(vm)?;
    bind_userdata::<Quat>(vm)?;
    bind_userdata::<Color>(vm)?;
    let vector_metatable = vm.lua.create_table_from(metamethods::<Vec3>(vm)?)?;
    let text = |vm: &Vm, vector: LuaValue| Vec3::from_argument(&vector).map(|vector| vector.text(vm)).to_script(vm);
    vector_metatable.raw_set("__tostring", vm.function(text)?)?;
    vector_metatable.set_readonly(true);
    vm.lua.set_type_metatable::<mlua::Vector>(Some(vector_metatable));

    let role = if is_editing { ScriptRole::Tool } else { ScriptRole::Class };
    bind_globals(vm, API.iter().copied().filter(|section| section.is_seen_by(role)))
}

pub(super) fn bind_globals(vm: &Vm, sections: impl IntoIterator<Item = &'static ApiSection>) -> mlua::Result<()> {
    let is_global = |member: &&ApiMember| matches!(member.binding, Binding::Function(_) | Binding::Constant(_));
    let members: Vec<_> = sections.into_iter().flat_map(|section| section.members).filter(is_global).collect();
    fill(vm, &vm.lua.globals(), "", &members)
}

/// The globals that an edit script has and plain Luau lacks, as a real machine holds them.
pub fn bound_globals(host: Rc<RefCell<dyn EditorHost>>) -> Result<Vec<String>, String> {
    let names = || {
        let (vm, plain) = (Vm::for_editing(host)?, mlua::Lua::new());
        let own = vm.lua.globals();
        let frozen = own.metatable().map(|metatable| metatable.raw_get::<Table>("__index")).transpose()?;
        let globals = frozen.iter().chain([&own]).flat_map(|table| table.pairs::<String, LuaValue>().flatten());
        let is_added = |name: &String| plain.globals().raw_get::<LuaValue>(name.as_str()).is_ok_and(|it| it.is_nil());
        mlua::Result::Ok(globals.map(|(name, _)| name).filter(is_added).collect())
    };
    names().map_err(|error| error.to_string())
}

/// Puts into `table` the members whose paths start with `prefix`.
fn fill(vm: &Vm, table: &Table, prefix: &str, members: &[&'static ApiMember]) -> mlua::Result<()> {
    let next_part = |member: &ApiMember| member.path().strip_prefix(prefix)?.split('.').next();
    let mut names: Vec<&'static str> = members.iter().filter_map(|member| next_part(member)).collect();
    names.sort_unstable();
    names.dedup();
    for name in names {
        let path = format!("{prefix}{name}");
        let within: Vec<_> = members.iter().copied().filter(|member| next_part(member) == Some(name)).collect();
        let value = match within[..] {
            [member] if member.path() == path => global_value(vm, member, 0)?,
            _ => LuaValue::Table(namespace(vm, path, &within)?),
        };
        table.raw_set(name, value)?;
    }
    Ok(())
}

/// A frozen table of functions, which can itself be called if a function was declared at its path.
fn namespace(vm: &Vm, path: String, members: &[&'static ApiMember]) -> mlua::Result<Table> {
    let (table, metatable) = (vm.lua.create_table()?, vm.lua.create_table()?);
    fill(vm, &table, &format!("{path}."), members)?;
    if let Some(constructor) = members.iter().find(|member| member.path() == path) {
        metatable.raw_set("__call", global_value(vm, constructor, 1)?)?;
    }
    let missing = move |_: &Vm, (table, key): (Table, LuaValue)| {
        let Some(name) = Name::from_argument(&key) else { return Ok(LuaValue::Nil) };
        let names: Vec<String> = table.pairs::<String, LuaValue>().flatten().map(|(name, _)| name).collect();
        let hint = signpost(&path, &name).unwrap_or_else(|| did_you_mean(&name, names.iter().map(String::as_str)));
        Err(format!("{path} has no member '{name}'{hint}").into())
    };
    metatable.raw_set("__index", vm.function(missing)?)?;
    metatable.set_readonly(true);
    table.set_metatable(Some(metatable))?;
    table.set_readonly(true);
    Ok(table)
}

fn global_value(vm: &Vm, member: &'static ApiMember, skipped: usize) -> mlua::Result<LuaValue> {
    match member.binding {
        Binding::Function(body) => native(vm, member, body, skipped).map(LuaValue::Function),
        Binding::Constant(value) => value(&Call { vm, member, arguments: &[] }).map_err(|fault| match fault {
            Fault::Lua(error) => error,
            Fault::Message(message) => mlua::Error::runtime(message),
        }),
        _ => Ok(LuaValue::Nil),
    }
}

fn native(vm: &Vm, member: &'static ApiMember, body: Native, skipped: usize) -> mlua::Result<Function> {
    vm.function(move |vm, mut arguments: MultiValue| {
        body(&Call { vm, member, arguments: arguments.make_contiguous().get(skipped..).unwrap_or_default() })
    })
}

/// A method blames its object first, since a dot in place of the colon makes every other argument wrong too.
fn bound<T: Object>(vm: &Vm, member: &'static ApiMember, body: Native) -> mlua::Result<Function> {
    vm.function(move |vm, mut arguments: MultiValue| {
        let call = Call { vm, member, arguments: arguments.make_contiguous() };
        body(&call).map_err(|fault| call.this::<T>().err().unwrap_or(fault))
    })
}

fn bind_userdata<T: Object>(vm: &Vm) -> mlua::Result<()> {
    let mut functions = metamethods::<T>(vm)?;
    let text = |vm: &Vm, object: LuaValue| T::from_argument(&object).map(|object| object.text(vm)).to_script(vm);
    functions.insert("__tostring", vm.function(text)?);
    vm.lua.register_userdata_type::<T>(|registry| {
        registry.add_meta_field("__type", T::TYPE);
        functions.into_iter().for_each(|(name, function)| registry.add_meta_field(name, function));
    })
}

enum Declared {
    Method(Function),
    Property(&'static ApiMember, Native, Option<Native>),
}

/// By the title of their section, and then by name.
type Members = FxHashMap<&'static str, FxHashMap<&'static str, Declared>>;

fn metamethods<T: Object>(vm: &Vm) -> mlua::Result<FxHashMap<&'static str, Function>> {
    let (mut members, mut functions) = (Members::default(), FxHashMap::default());
    let sections = T::own_sections().into_iter().chain([T::section()]);
    for (title, member) in sections.flat_map(|section| section.members.iter().map(|member| (section.title, member))) {
        let members = members.entry(title).or_default();
        match member.binding {
            Binding::Method(body) => members.extend([(member.name(), Declared::Method(bound::<T>(vm, member, body)?))]),
            Binding::Property(get, set) => members.extend([(member.name(), Declared::Property(member, get, set))]),
            Binding::Operator(name, body) => functions.extend([(name, native(vm, member, body, 0)?)]),
            Binding::Function(_) | Binding::Constant(_) | Binding::Described(_) => {}
        }
    }
    if !functions.contains_key("__index") {
        let readable = Rc::new(members);
        let writable = readable.clone();
        let methods =
            readable.get(T::section().title).into_iter().flatten().filter_map(|(name, member)| match member {
                Declared::Method(function) => Some((*name, function)),
                Declared::Property(..) => None,
            });
        let methods = vm.lua.create_table_from(methods)?;
        let index = vm.function(move |vm, (object, key)| index::<T>(vm, &readable, object, &key))?;
        functions.insert("__index", T::shortcut(vm, index, methods)?);
        let assign = move |vm: &Vm, (object, key, value)| assign::<T>(vm, &writable, [object, value], &key);
        functions.insert("__newindex", vm.function(assign)?);
    }
    Ok(functions)
}

fn index<T: Object>(vm: &Vm, members: &Members, handle: LuaValue, key: &LuaValue) -> Outcome<LuaValue> {
    let (object, name) = member_of::<T>(&handle, key)?;
    if let Some(value) = object.get(vm, &name)? {
        return Ok(value);
    }
    match declared(vm, members, &object, &name) {
        Some(Declared::Method(function)) => Ok(LuaValue::Function(function.clone())),
        Some(&Declared::Property(member, get, _)) => get(&Call { vm, member, arguments: &[handle] }),
        None => Err(missing(vm, &object, &name)?.into()),
    }
}

fn assign<T: Object>(vm: &Vm, members: &Members, arguments: [LuaValue; 2], key: &LuaValue) -> Outcome<LuaValue> {
    let (object, name) = member_of::<T>(&arguments[0], key)?;
    if object.set(vm, &name, &arguments[1])? {
        return Ok(LuaValue::Nil);
    }
    match declared(vm, members, &object, &name) {
        Some(&Declared::Property(member, _, Some(set))) => set(&Call { vm, member, arguments: &arguments }),
        Some(_) => Err(format!("'{name}' of {} cannot be assigned", T::WANTED).into()),
        None => Err((missing(vm, &object, &name)? + object.advice(vm)).into()),
    }
}

fn declared<'a, T: Object>(vm: &Vm, members: &'a Members, object: &T, name: &str) -> Option<&'a Declared> {
    let find = |section: &ApiSection| members.get(section.title)?.get(name);
    find(T::section()).or_else(|| find(object.own_section(vm)?))
}

fn member_of<T: Object>(handle: &LuaValue, key: &LuaValue) -> Outcome<(T, Name)> {
    let member = T::from_argument(handle).zip(Name::from_argument(key));
    member.ok_or_else(|| format!("The members of {} go by name, not by {}", T::WANTED, kind_name(key)).into())
}

fn missing<T: Object>(vm: &Vm, object: &T, name: &str) -> Outcome<String> {
    let (title, own) = object.own_names(vm)?;
    let is_member = |member: &&ApiMember| matches!(member.binding, Binding::Method(_) | Binding::Property(..));
    let sections = object.own_section(vm).into_iter().chain([T::section()]);
    let declared = sections.flat_map(|section| section.members).filter(is_member).map(|member| member.name());
    let mut names: Vec<&str> = own.iter().map(Name::as_str).collect();
    names.extend(declared);
    let what = if name.starts_with(char::is_uppercase) { "method" } else { "field" };
    // Other engines say `localPosition`, whose nearest spelling here would be its opposite, `worldPosition`.
    let meant = name.strip_prefix("local").filter(|_| T::TYPE == TransformHandle::TYPE).unwrap_or(name);
    let is_slip = || own.iter().any(|own| strsim::osa_distance(&own.to_lowercase(), &name.to_lowercase()) <= 1);
    let hint = signpost(T::TYPE, name).filter(|_| !is_slip()).unwrap_or_else(|| did_you_mean(meant, names));
    Ok(format!("{title} has no {what} '{name}'{hint}"))
}
