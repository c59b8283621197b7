//! Outside a game, each entry has a Lua machine of its own. Its variables are copied out, and into the next one.

use std::ffi::c_void;

use glam::{Quat, Vec3};
use loam_scene::{Color, Key, Name, ScriptError};
use mlua::{Table, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::{Prompt, chunk};
use crate::api::{Argument, AssetHandle, ComponentHandle, EntityHandle, ToScript, TransformHandle, WorldHandle};
use crate::vm::{Outcome, Vm};

/// What earlier entries have left for the next.
#[derive(Default)]
pub struct PromptVariables {
    /// The first holds the variables themselves.
    tables: Vec<Vec<(Kept, Kept)>>,
    /// The code of entries that only defined a function, by its name.
    functions: FxHashMap<String, String>,
}

enum Kept {
    Text(Vec<u8>),
    Table(usize),
    Module(Key),
    Plain(Box<Remake>),
}

type Remake = dyn Fn(&Vm) -> Outcome<LuaValue> + Send;

/// Copies tables without recursion, each one once.
struct Copier<'a> {
    vm: &'a Vm,
    found: Vec<Table>,
    places: FxHashMap<*const c_void, usize>,
    bytes: usize,
}

const MOST_BYTES: usize = 64 << 20;
const BYTES_OF_A_VALUE: usize = 64;
/// Each is held by a reference while it is copied, and Lua has a limit on those.
const MOST_TABLES: usize = 100_000;

impl PromptVariables {
    /// Runs an entry among these variables. Gives its value, and a line about what could not be kept.
    pub(crate) fn run(&mut self, vm: &Vm, prompt: &Prompt) -> Result<[Option<String>; 2], ScriptError> {
        let broken = |fault: crate::vm::Fault| chunk().error(None, fault.to_string());
        let defined = self.restore(vm).map_err(broken)?;
        let answer = prompt.run(vm);
        let Entry { code, defines, .. } = Entry::read(&prompt.text);
        let environment = vm.entry_environment().map_err(|error| broken(error.into()))?;
        self.functions.retain(|name, _| environment.raw_get(name.as_str()).ok().as_ref() == defined.get(name));
        self.functions.extend(defines.filter(|_| answer.is_ok()).map(|name| (name, code)));
        let lost = self.keep(vm, environment);
        Ok([answer?, lost])
    }

    /// Gives the functions that it made.
    fn restore(&self, vm: &Vm) -> Outcome<FxHashMap<String, LuaValue>> {
        let environment = vm.entry_environment()?;
        let mut tables = vec![environment.clone()];
        (1..self.tables.len()).try_for_each(|_| vm.lua.create_table().map(|table| tables.push(table)))?;
        let remake = |kept: &Kept| match kept {
            Kept::Text(bytes) => Ok(LuaValue::String(vm.lua.create_string(bytes)?)),
            Kept::Table(place) => Ok(LuaValue::Table(tables[*place].clone())),
            Kept::Module(script) => Ok(vm.module(*script).map_or(LuaValue::Nil, |module| module.value.clone())),
            Kept::Plain(remake) => remake(vm),
        };
        for (table, pairs) in tables.iter().zip(&self.tables) {
            for (key, value) in pairs {
                // A module that served as a key may have been deleted.
                if let Some(key) = Some(remake(key)?).filter(|key| !key.is_nil()) {
                    table.raw_set(key, remake(value)?)?;
                }
            }
        }
        let define = |(name, code): (&String, &String)| {
            vm.load_entry(&chunk(), code).map_err(mlua::Error::external)?.call::<()>(())?;
            Ok((name.clone(), environment.raw_get(name.as_str())?))
        };
        self.functions.iter().map(define).collect()
    }

    fn keep(&mut self, vm: &Vm, environment: Table) -> Option<String> {
        let places = FxHashMap::from_iter([(environment.to_pointer(), 0)]);
        let mut copier = Copier { vm, found: vec![environment], places, bytes: 0 };
        let (mut tables, mut lost) = (Vec::new(), Vec::new());
        while let Some(table) = copier.found.get(tables.len()).cloned() {
            let mut pairs = Vec::new();
            for (key, value) in table.pairs::<LuaValue, LuaValue>().flatten() {
                match copier.copy(&key).zip(copier.copy(&value)) {
                    Some(pair) => pairs.push(pair),
                    None if tables.is_empty() => lost.extend(Name::from_argument(&key)),
                    None => {}
                }
                if copier.bytes > MOST_BYTES || copier.found.len() > MOST_TABLES {
                    return Some("The variables are too large to keep, so they are as before this entry".to_owned());
                }
            }
            tables.push(pairs);
        }
        self.tables = tables;
        lost.retain(|name| !self.functions.contains_key(name.as_str()));
        lost.sort();
        let names = Vec::from_iter(lost.iter().take(10).map(|name| format!("'{name}'"))).join(", ");
        let why = "Outside a game, only data, handles, modules and functions that have an entry to themselves last";
        (!lost.is_empty()).then(|| format!("Not kept for the next entry: {names}. {why}"))
    }
}

impl Copier<'_> {
    fn copy(&mut self, value: &LuaValue) -> Option<Kept> {
        self.bytes += BYTES_OF_A_VALUE + value.as_string().map_or(0, |text| text.as_bytes().len());
        match value {
            LuaValue::String(text) => Some(Kept::Text(text.as_bytes().to_vec())),
            LuaValue::Table(table) if self.vm.is_module(table) => self.vm.script_that_gave(value).map(Kept::Module),
            LuaValue::Table(table) if table.metatable().is_none() => {
                let place = self.places.entry(table.to_pointer()).or_insert_with(|| {
                    self.found.push(table.clone());
                    self.found.len() - 1
                });
                Some(Kept::Table(*place))
            }
            _ => PLAIN_KINDS.iter().find_map(|copy| copy(value)),
        }
    }
}

const PLAIN_KINDS: [fn(&LuaValue) -> Option<Kept>; 10] = [
    plain::<f64>,
    plain::<bool>,
    plain::<Vec3>,
    plain::<Quat>,
    plain::<Color>,
    plain::<EntityHandle>,
    plain::<ComponentHandle>,
    plain::<TransformHandle>,
    plain::<WorldHandle>,
    plain::<AssetHandle>,
];

fn plain<T: Argument + ToScript + Copy + Send + 'static>(value: &LuaValue) -> Option<Kept> {
    let value = T::from_argument(value)?;
    Some(Kept::Plain(Box::new(move |vm| value.to_script(vm))))
}
