//! Calling a kind's functions in whichever machine is at hand, on the budget of its caller.

mod faults;

use std::cell::{OnceCell, RefCell};
use std::sync::LazyLock;

pub use faults::KindError;
pub(crate) use faults::each_custom_part;
use loam_scene::{CustomKind, Field, FieldKind, Key, Name, Record, ScriptError, Value};
use mlua::{Function, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::{Argument, plain_copy, stored_value};
use crate::vm::{Bytecode, Fault, Outcome, Vm, compile_prelude};

#[derive(Clone)]
pub(crate) struct KindCode {
    pub parse: Option<Function>,
    pub format: Option<Function>,
    pub validate: Option<Function>,
}

/// The kinds that the scripts of a machine have declared.
#[derive(Default)]
pub(crate) struct DeclaredKinds {
    by_script: RefCell<FxHashMap<Key, FxHashMap<Name, KindCode>>>,
    caller: OnceCell<Function>,
}

/// Longer texts and reasons would not fit a row of the grid.
const LONGEST_TEXT: usize = 1000;

static CALLER: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("results.lua")));

impl DeclaredKinds {
    /// For a script that is about to run again.
    pub(crate) fn forget(&self, script: Key) {
        self.by_script.borrow_mut().remove(&script);
    }
}

impl Vm {
    pub(crate) fn declare_kind(&self, kind: &CustomKind, code: KindCode) -> Outcome<()> {
        let mut all = self.state.objects.kinds.by_script.borrow_mut();
        match all.entry(kind.script).or_default().insert(kind.name.clone(), code) {
            Some(_) => Err(format!("This script declares the kind '{}' twice", kind.name).into()),
            None => Ok(()),
        }
    }

    /// Checks the fields that `values` sets. A value of the wrong kind is left for the schema to refuse.
    pub(crate) fn validate_given(&self, fields: &[Field], values: &Record) -> Result<(), String> {
        let given = fields.iter().filter(|field| field.has_custom_kind());
        given.filter_map(|field| Some((field, field.convert(values.get(&field.name)?)?))).try_for_each(
            |(field, value)| {
                self.validate_kinds(field, &value, &[]).map_err(|error| format!("field '{}' {error}", field.name))
            },
        )
    }

    /// Checks a value in force, part by part. With a `path` through its records, only what is on or beneath that.
    pub(crate) fn validate_kinds(&self, field: &Field, value: &Value, path: &[&str]) -> Result<(), KindError> {
        each_custom_part(field, value, path, &|kind, value| self.validate_kind(kind, value))
    }

    /// The value that a text means, as it should be stored. It has yet to be validated.
    pub(crate) fn parse_kind(&self, field: &Field, text: &str) -> Result<Value, KindError> {
        let Some(kind) = &field.custom else { return Ok(text.into()) };
        let parse = self.code_of(kind)?.parse.ok_or_else(|| self.broken(kind, "It has no Parse".into()))?;
        let (result, reason) = self.call_kind(kind, &parse, &text.into())?;
        if result.is_nil() || (result == LuaValue::Boolean(false) && field.kind != FieldKind::Bool) {
            return Err(KindError::refused(kind, reason));
        }
        let value = stored_value(self, &result, Some(field), None);
        value.and_then(|value| field.accept(value, &*self.library())).map_err(KindError::Refused)
    }

    pub(crate) fn format_kind(&self, kind: &CustomKind, value: &Value) -> Result<String, KindError> {
        let format = self.code_of(kind)?.format.ok_or_else(|| self.broken(kind, "It has no Format".into()))?;
        let text = Name::from_argument(&self.call_kind(kind, &format, value)?.0).filter(|it| it.len() <= LONGEST_TEXT);
        let wrong = || self.broken(kind, format!("Format must give a string of at most {LONGEST_TEXT} bytes").into());
        text.map(String::from).ok_or_else(wrong)
    }

    pub(crate) fn validate_kind(&self, kind: &CustomKind, value: &Value) -> Result<(), KindError> {
        // The rule went with its script, and the classes that name that script say so.
        if self.loading_script() != Some(kind.script) && self.library().script(kind.script).is_none() {
            return Ok(());
        }
        let Some(validate) = self.code_of(kind)?.validate else { return Ok(()) };
        match self.call_kind(kind, &validate, value)? {
            (result @ LuaValue::String(_), _) => Err(KindError::refused(kind, reason_in(&result))),
            (LuaValue::Boolean(false), reason) | (LuaValue::Nil, reason @ Some(_)) => {
                Err(KindError::refused(kind, reason))
            }
            _ => Ok(()),
        }
    }

    fn code_of(&self, kind: &CustomKind) -> Result<KindCode, KindError> {
        if self.loading_script() != Some(kind.script) {
            self.library().script(kind.script).ok_or_else(|| self.broken(kind, "It was deleted".into()))?;
            self.module(kind.script).map_err(|error| KindError::broken(kind, &error))?;
        }
        let all = self.state.objects.kinds.by_script.borrow();
        let code = all.get(&kind.script).and_then(|kinds| kinds.get(&kind.name)).cloned();
        code.ok_or_else(|| self.broken(kind, "It no longer declares this kind".into()))
    }

    /// Gives the function's result, and the reason that came with it.
    fn call_kind(
        &self,
        kind: &CustomKind,
        function: &Function,
        argument: &Value,
    ) -> Result<(LuaValue, Option<String>), KindError> {
        let call = || -> Result<_, ScriptError> {
            let placed = |fault: Fault| self.placed(fault, kind.script);
            let (caller, argument) =
                (self.kind_caller().map_err(placed)?, plain_copy(self, None, argument).map_err(placed)?);
            let results = self.call(&self.chunk_of(Some(kind.script)), &caller, (function, argument))?;
            let member =
                |name: &str| results.as_table().and_then(|it| it.raw_get::<LuaValue>(name).ok()).unwrap_or_default();
            Ok((member("result"), reason_in(&member("reason"))))
        };
        call().map_err(|error| KindError::broken(kind, &error))
    }

    fn kind_caller(&self) -> Outcome<Function> {
        let caller = &self.state.objects.kinds.caller;
        if let Some(caller) = caller.get() {
            return Ok(caller.clone());
        }
        let made: Function = self.run_prelude(&CALLER, ())?;
        Ok(caller.get_or_init(|| made).clone())
    }

    fn broken(&self, kind: &CustomKind, fault: Fault) -> KindError {
        KindError::broken(kind, &self.placed(fault, kind.script))
    }
}

fn reason_in(value: &LuaValue) -> Option<String> {
    Name::from_argument(value).map(|reason| reason[..reason.floor_char_boundary(LONGEST_TEXT)].to_owned())
}
