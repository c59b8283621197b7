//! The breakpoints that are set in the code of each version of each script.
//!
//! Closures outlive a reload, so an old version stays in use. All functions of a version share its environment, whose
//! metatable holds the version's number and its top-level function. So a version is known for as long as it can run.

use std::cell::OnceCell;
use std::sync::Arc;

use loam_scene::Key;
use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;

use super::lines::past_heading;
use super::{Breakpoints, LineMap, luau};
use crate::parsing::Locals;

pub(super) struct Traps {
    versions: FxHashMap<u32, Version>,
    /// The top-level function of each version, weakly.
    top_levels: Table,
    count: u32,
    pub breakpoints: Breakpoints,
    reach: Reach,
}

/// The lines that call the debugger besides those with a breakpoint.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Reach {
    #[default]
    None,
    /// Those of these functions, and of the functions inside them.
    Within(Vec<Function>),
    Everywhere,
}

pub(super) struct Version {
    pub script: Key,
    number: u32,
    pub text: Arc<str>,
    locals: OnceCell<Locals>,
    /// Several breakpoints may have moved to one line.
    pub conditions: FxHashMap<u32, Vec<String>>,
    /// Lines that are set, each by way of a function that holds it. `None` is the top level.
    armed: Vec<(Option<Function>, u32)>,
}

const NUMBER: &str = "version";
const TOP_LEVEL: &str = "topLevel";

impl Traps {
    pub(super) fn new(lua: &Lua, breakpoints: Breakpoints) -> mlua::Result<Self> {
        let top_levels = lua.create_table()?;
        top_levels.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
        Ok(Self { versions: FxHashMap::default(), top_levels, count: 0, breakpoints, reach: Reach::None })
    }

    /// Takes in a script that is about to run.
    pub(super) fn add(&mut self, lua: &Lua, script: Key, text: &str, top_level: &Function) -> mlua::Result<()> {
        let Some(notes) = notes_of(top_level) else { return Ok(()) };
        self.count += 1;
        notes.raw_set(NUMBER, self.count)?;
        notes.raw_set(TOP_LEVEL, top_level)?;
        self.top_levels.raw_set(self.count, top_level)?;
        let mut version = Version {
            script,
            number: self.count,
            text: text.into(),
            locals: OnceCell::new(),
            conditions: FxHashMap::default(),
            armed: Vec::new(),
        };
        version.place(lua, top_level, &self.breakpoints);
        // A step must not be lost because its function was reloaded.
        let is_reload = self.versions.values().any(|old| old.script == script);
        version.arm(
            lua,
            top_level,
            if is_reload && self.reach != Reach::None { &Reach::Everywhere } else { &self.reach },
        );
        self.versions.retain(|number, _| self.top_levels.contains_key(*number).unwrap_or(true));
        self.versions.insert(self.count, version);
        Ok(())
    }

    pub(super) fn version_of(&self, function: &Function) -> Option<&Version> {
        self.versions.get(&number_of(function)?)
    }

    pub(super) fn is_top_level(&self, function: &Function) -> bool {
        notes_of(function).and_then(|notes| notes.raw_get::<Function>(TOP_LEVEL).ok()).as_ref() == Some(function)
    }

    pub(super) fn set_breakpoints(&mut self, lua: &Lua, breakpoints: Breakpoints) {
        let old = std::mem::replace(&mut self.breakpoints, breakpoints);
        for (number, version) in &mut self.versions {
            if old.scripts.get(&version.script) != self.breakpoints.scripts.get(&version.script)
                && let Ok(top_level) = self.top_levels.raw_get(*number)
            {
                version.place(lua, &top_level, &self.breakpoints);
                version.arm(lua, &top_level, &self.reach);
            }
        }
    }

    pub(super) fn set_reach(&mut self, lua: &Lua, reach: Reach) {
        if std::mem::replace(&mut self.reach, reach) != self.reach {
            for (number, version) in &mut self.versions {
                if let Ok(top_level) = self.top_levels.raw_get(*number) {
                    version.arm(lua, &top_level, &self.reach);
                }
            }
        }
    }
}

impl Version {
    pub(super) fn locals(&self) -> &Locals {
        self.locals.get_or_init(|| Locals::of(&self.text))
    }

    /// Finds the breakpoints' lines in this text. Follow it with `arm`.
    fn place(&mut self, lua: &Lua, top_level: &Function, breakpoints: &Breakpoints) {
        self.conditions.clear();
        let Some(wanted) = breakpoints.scripts.get(&self.script) else { return };
        let map = LineMap::between(&wanted.text, &self.text);
        for (line, condition) in &wanted.lines {
            let own = map.counterpart(*line).map(|line| past_heading(&self.text, line));
            if let Some(line) = own.and_then(|line| luau::set_breakpoint(lua, top_level, line, false)) {
                self.conditions.entry(line).or_default().push(condition.trim().to_owned());
            }
        }
    }

    /// Setting a line takes a pass over the function that it is set through, so the smallest one is used.
    fn arm(&mut self, lua: &Lua, top_level: &Function, reach: &Reach) {
        let set = |function: &Option<Function>, line, is_on| {
            luau::set_breakpoint(lua, function.as_ref().unwrap_or(top_level), line, is_on)
        };
        self.armed.drain(..).for_each(|(function, line)| _ = set(&function, line, false));
        let is_own = |function: &&Function| number_of(function) == Some(self.number);
        let whole = match reach {
            Reach::None => Vec::new(),
            Reach::Within(functions) => functions.iter().filter(is_own).cloned().map(Some).collect(),
            Reach::Everywhere => vec![None],
        };
        for function in whole {
            let lines = std::iter::successors(set(&function, 1, true), |line| set(&function, line + 1, true));
            self.armed.extend(lines.map(|line| (function.clone(), line)));
        }
        self.armed.extend(self.conditions.keys().filter_map(|line| Some((None, set(&None, *line, true)?))));
    }
}

fn number_of(function: &Function) -> Option<u32> {
    notes_of(function)?.raw_get(NUMBER).ok()
}

fn notes_of(function: &Function) -> Option<Table> {
    function.environment()?.metatable()
}
