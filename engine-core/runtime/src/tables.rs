//! Lua tables as data: the fields that an XML file gives a component.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use loam_scene::{AssetInfo, Class, Field, Key, Library, Name, Record, Script, ScriptError, Value, World};

use crate::api::stored_value;
use crate::host::Worldless;
use crate::vm::{Chunk, INIT_TIME, Vm, processor_time};

/// For all the tables together, since a file can hold any number of slow ones.
const TIME_FOR_ALL: Duration = Duration::from_secs(5);
const MORE_TIME_FOR_EACH: Duration = Duration::from_millis(1);

/// Evaluates tables in a sandbox that has no world, assets or modules.
#[derive(Default)]
pub struct TableReader {
    vm: Option<Vm>,
    spent: Duration,
    count: u32,
}

impl TableReader {
    /// `return` may be left out. The class only tells what an empty table means.
    pub fn read(&mut self, lua: &str, class: &Class) -> Result<Record, ScriptError> {
        let chunk = Chunk { name: "table".into(), ..Chunk::default() };
        let failed = |message: String| chunk.error(None, message);
        if self.spent > TIME_FOR_ALL + MORE_TIME_FOR_EACH * self.count {
            return Err(failed("the Lua tables of this import take too long, all told".to_owned()));
        }
        let vm = match &self.vm {
            Some(vm) => vm,
            None => {
                let host = Rc::new(RefCell::new(Worldless(Arc::new(NoAssets))));
                self.vm.insert(Vm::sandbox(host).map_err(|error| failed(error.to_string()))?)
            }
        };
        let text = if lua.trim_start().starts_with('{') { format!("return {lua}") } else { lua.to_owned() };
        let whole = Field::record("", class.fields.clone());
        let start = processor_time();
        let value = vm.budgeted(INIT_TIME, || {
            let table = vm.run(&chunk, &text, ())?;
            stored_value(vm, &table, Some(&whole), None).map_err(|why| failed(format!("the table {why}")))
        });
        (self.spent, self.count) = (self.spent + processor_time().saturating_sub(start), self.count + 1);
        match value.map_err(|stop| stop.error)? {
            Value::Record(record) => Ok(record),
            _ => Err(failed("the Lua must return a table of fields, as in 'return { speed = 2 }'".to_owned())),
        }
    }
}

struct NoAssets;

impl Library for NoAssets {
    fn info(&self, _: Key) -> Option<AssetInfo> {
        None
    }

    fn path(&self, _: Key) -> String {
        String::new()
    }

    fn values(&self, _: Key) -> Record {
        Record::EMPTY
    }

    fn type_world(&self, _: Key) -> Option<Arc<World>> {
        None
    }

    fn script(&self, _: Key) -> Option<Arc<Script>> {
        None
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        Arc::default()
    }
}
