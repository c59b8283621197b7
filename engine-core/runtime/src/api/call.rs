//! Taking arguments from Lua and giving results back.

use glam::Vec3;
use loam_scene::{Name, did_you_mean};
use mlua::{Table, Value as LuaValue};
use smallvec::SmallVec;

use super::ApiMember;
use super::convert::kind_name;
use super::view::View;
use crate::vm::{Fault, Outcome, Vm};

/// One call of a member. The object of a method or property is the first argument, and a property's new value the second.
pub(super) struct Call<'a> {
    pub vm: &'a Vm,
    pub member: &'static ApiMember,
    pub arguments: &'a [LuaValue],
}

/// What a Lua value can be taken as. Nothing is coerced.
pub(crate) trait Argument: Sized {
    /// As a message names it.
    const WANTED: &'static str;

    fn from_argument(value: &LuaValue) -> Option<Self>;
}

pub(crate) trait ToScript {
    fn to_script(self, vm: &Vm) -> Outcome<LuaValue>;
}

/// A table of named options.
pub(super) struct Options<'a> {
    vm: &'a Vm,
    taker: &'a str,
    given: SmallVec<[(Name, LuaValue); 4]>,
}

impl Call<'_> {
    pub(super) fn this<T: Argument>(&self) -> Outcome<T> {
        T::from_argument(&self.raw(0)).ok_or_else(|| {
            format!("Call {} on {} with a colon, as in {}", self.member.name(), T::WANTED, self.member.signature).into()
        })
    }

    pub(super) fn arg<T: Argument>(&self, index: usize) -> Outcome<T> {
        let value = self.arguments.get(index).unwrap_or(&LuaValue::Nil);
        match T::from_argument(value) {
            Some(taken) => Ok(taken),
            None => from_view(self.vm, value)?.ok_or_else(|| self.refuse(index, T::WANTED)),
        }
    }

    pub(super) fn raw(&self, index: usize) -> LuaValue {
        self.arguments.get(index).cloned().unwrap_or_default()
    }

    pub(super) fn give(&self, result: impl ToScript) -> Outcome<LuaValue> {
        result.to_script(self.vm)
    }

    /// The options at `index`, which may be left out but may not hold anything but `known`.
    pub(super) fn options(&self, index: usize, known: &[&str]) -> Outcome<Options<'_>> {
        debug_assert!(self.member.may_take_options(known), "{} declares other options", self.member.signature);
        let (taker, table) = (self.member.path(), self.arg::<Option<Table>>(index)?);
        let mut given = SmallVec::new();
        for (key, value) in table.iter().flat_map(|table| table.pairs::<LuaValue, LuaValue>().flatten()) {
            let name = Name::from_argument(&key).ok_or_else(|| format!("The options of {taker} must have names"))?;
            if !known.contains(&name.as_str()) {
                return Err(
                    format!("{taker} has no option '{name}'{}", did_you_mean(&name, known.iter().copied())).into()
                );
            }
            given.push((name, value));
        }
        Ok(Options { vm: self.vm, taker, given })
    }

    pub(super) fn refuse(&self, index: usize, wanted: &str) -> Fault {
        let (path, signature, given) = (self.member.path(), self.member.signature, kind_name(&self.raw(index)));
        let name = self.member.name();
        let holds_it =
            |table: &Table| table.is_readonly() && table.raw_get::<LuaValue>(name).is_ok_and(|it| !it.is_nil());
        if !path.contains(':') && self.raw(0).as_table().is_some_and(holds_it) {
            return format!("Call {name} with a dot, as in {signature}").into();
        }
        let parameters = signature.split_once('(').map_or("", |(_, parameters)| parameters).split(", ");
        let mut names = parameters.filter_map(|parameter| Some(parameter.split_once(": ")?.0.trim_end_matches('?')));
        match index.checked_sub(usize::from(path.contains(':'))).and_then(|index| names.nth(index)) {
            Some(name) => format!("{path}: '{name}' must be {wanted}, not {given}").into(),
            None => format!("{} must be {wanted}, not {given}", signature.split(": ").next().unwrap_or(path)).into(),
        }
    }
}

impl Options<'_> {
    pub(super) fn get<T: Argument>(&self, name: &str) -> Outcome<Option<T>> {
        let Some((_, value)) = self.given.iter().find(|(given, _)| given == name) else { return Ok(None) };
        if let Some(taken) = Option::from_argument(value) {
            return Ok(taken);
        }
        from_view(self.vm, value)?.ok_or_else(|| {
            format!("{}: the option '{name}' must be {}, not {}", self.taker, T::WANTED, kind_name(value)).into()
        })
    }
}

/// A list or record of a field serves wherever a table does.
#[cold]
fn from_view<T: Argument>(vm: &Vm, value: &LuaValue) -> Outcome<Option<T>> {
    let copy = View::from_argument(value).map(|view| view.copy(vm)).transpose()?;
    Ok(copy.and_then(|copy| T::from_argument(&copy)))
}

macro_rules! arguments {
    ($($type:ty, $wanted:literal, $take:expr;)*) => {$(
        impl Argument for $type {
            const WANTED: &'static str = $wanted;

            fn from_argument(value: &LuaValue) -> Option<Self> {
                let take: fn(&LuaValue) -> Option<Self> = $take;
                take(value)
            }
        }
    )*};
}

arguments! {
    LuaValue, "a value", |value| Some(value.clone());
    bool, "a boolean", LuaValue::as_boolean;
    f64, "a number", |value| value.as_number().or_else(|| Some(value.as_integer()? as f64));
    f32, "a number", |value| f64::from_argument(value).map(|number| number as f32);
    usize, "a whole number from 0 up", |value| value.as_integer()?.try_into().ok();
    Name, "a string", |value| Some(Name::new(&*value.as_string()?.to_str().ok()?));
    mlua::Function, "a function", |value| value.as_function().cloned();
    Table, "a table", |value| value.as_table().cloned();
    Vec3, "a Vector3", |value| match value {
        LuaValue::Vector(vector) => Some(Vec3::new(vector.x(), vector.y(), vector.z())),
        _ => None,
    };
    Vec<Name>, "a list of strings", |value| {
        const MOST_NAMES: usize = 10_000;
        let table = value.as_table().filter(|table| table.raw_len() <= MOST_NAMES)?;
        let is_list = table.pairs::<LuaValue, LuaValue>().take(MOST_NAMES + 1).count() == table.raw_len();
        let short_name = |item: mlua::Result<_>| Name::from_argument(&item.ok()?).filter(|name| name.len() <= 1000);
        is_list.then(|| table.sequence_values().map(short_name).collect())?
    };
}

impl<T: Argument> Argument for Option<T> {
    const WANTED: &'static str = T::WANTED;

    fn from_argument(value: &LuaValue) -> Option<Self> {
        if value.is_nil() { Some(None) } else { T::from_argument(value).map(Some) }
    }
}

macro_rules! results {
    ($($type:ty, $give:expr;)*) => {$(
        impl ToScript for $type {
            fn to_script(self, vm: &Vm) -> Outcome<LuaValue> {
                let give: fn(Self, &mlua::Lua) -> mlua::Result<LuaValue> = $give;
                Ok(give(self, &vm.lua)?)
            }
        }
    )*};
}

results! {
    (), |(), _| Ok(LuaValue::Nil);
    bool, |flag, _| Ok(LuaValue::Boolean(flag));
    f32, |number, _| Ok(LuaValue::Number(number.into()));
    f64, |number, _| Ok(LuaValue::Number(number));
    usize, |count, _| Ok(LuaValue::Number(count as f64));
    &str, |text, lua| lua.pack(text);
    String, |text, lua| lua.pack(text);
    Name, |text, lua| lua.pack(text.as_str());
    Vec3, |vector, _| Ok(LuaValue::Vector(mlua::Vector::new(vector.x, vector.y, vector.z)));
}

impl<T: ToScript> ToScript for Option<T> {
    fn to_script(self, vm: &Vm) -> Outcome<LuaValue> {
        self.map_or(Ok(LuaValue::Nil), |value| value.to_script(vm))
    }
}

impl<T: ToScript> ToScript for Vec<T> {
    fn to_script(self, vm: &Vm) -> Outcome<LuaValue> {
        let list = vm.lua.create_table_with_capacity(self.len(), 0)?;
        for (item, number) in self.into_iter().zip(1..) {
            list.raw_seti(number, item.to_script(vm)?)?;
        }
        Ok(LuaValue::Table(list))
    }
}
