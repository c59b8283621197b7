//! The kinds of field that a project declares with `Field.Kind`.
//!
//! A stored class knows only a kind's script and name. Its functions are found by running that script.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use loam_scene::{CustomKind, Field, Library, Value};
use rustc_hash::FxHashMap;

use crate::KindError;
use crate::api::each_custom_part;
use crate::host::Worldless;
use crate::vm::Vm;

/// Runs the code of kinds in a sandbox without a world, which is made on first use. Make another after a script changes.
pub struct Kinds {
    library: Arc<dyn Library>,
    vm: OnceCell<Result<Vm, String>>,
    /// A kind that has run out of budget is not tried again, since each of its values might take as long.
    stopped: RefCell<FxHashMap<CustomKind, KindError>>,
}

const KIND_TIME: Duration = Duration::from_millis(100);

impl Kinds {
    pub fn new(library: Arc<dyn Library>) -> Self {
        Self { library, vm: OnceCell::new(), stopped: RefCell::default() }
    }

    /// The valid value that a text means to a field whose kind parses.
    pub fn parse(&self, field: &Field, text: &str) -> Result<Value, KindError> {
        let Some(kind) = &field.custom else { return Ok(text.into()) };
        let value = self.budgeted(kind, |vm| vm.parse_kind(field, text))?;
        self.validate(field, &field.convert(&value).unwrap_or_else(|| value.clone()), &[]).map(|()| value)
    }

    pub fn format(&self, kind: &CustomKind, value: &Value) -> Result<String, KindError> {
        self.budgeted(kind, |vm| vm.format_kind(kind, value))
    }

    /// Checks a value in force, part by part. With a `path` through its records, only what is on or beneath that.
    pub fn validate(&self, field: &Field, value: &Value, path: &[&str]) -> Result<(), KindError> {
        if !self.library.runs_scripts() {
            return Ok(());
        }
        each_custom_part(field, value, path, &|kind, value| self.budgeted(kind, |vm| vm.validate_kind(kind, value)))
    }

    fn budgeted<T>(&self, kind: &CustomKind, run: impl FnOnce(&Vm) -> Result<T, KindError>) -> Result<T, KindError> {
        if !self.library.runs_scripts() {
            return Err(KindError::Broken(format!("is of the kind {}, whose code is off in safe mode", kind.name)));
        }
        if let Some(error) = self.stopped.borrow().get(kind) {
            return Err(error.clone());
        }
        let start = || Vm::sandbox(Rc::new(RefCell::new(Worldless(self.library.clone())))).map_err(|it| it.to_string());
        let vm = self.vm.get_or_init(start).as_ref().map_err(|error| KindError::Broken(error.clone()))?;
        vm.budgeted(KIND_TIME, || Ok(run(vm))).unwrap_or_else(|stop| {
            let error = KindError::broken(kind, &stop.error);
            self.stopped.borrow_mut().insert(kind.clone(), error.clone());
            Err(error)
        })
    }
}
