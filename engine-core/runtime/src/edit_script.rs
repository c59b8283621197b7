use std::cell::RefCell;
use std::rc::Rc;

use loam_scene::ScriptError;
use mlua::Variadic;

use crate::EditorHost;
use crate::vm::{Chunk, Vm};

/// Runs an edit script, with no budget. The caller commits or rolls back what is left; no clone of `host` survives.
pub fn run_edit_script(
    host: Rc<RefCell<dyn EditorHost>>,
    name: &str,
    text: &str,
    args: &[String],
) -> Result<(), ScriptError> {
    let chunk = Chunk { name: name.into(), ..Chunk::default() };
    let vm = Vm::for_editing(host).map_err(|error| chunk.error(None, error.to_string()))?;
    vm.run(&chunk, text, args.iter().map(String::as_str).collect::<Variadic<_>>()).map(drop)
}
