use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use loam_scene::{Key, ScriptError};
use mlua::Variadic;

use crate::vm::{Chunk, Vm};
use crate::{EditorHost, Prompt, PromptVariables, Speaker};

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

/// As [`run_edit_script`], but it fails once `is_cancelled` is set, or if memory runs out.
pub fn run_edit_script_until(
    host: Rc<RefCell<dyn EditorHost>>,
    name: &str,
    text: &str,
    args: &[String],
    is_cancelled: Arc<AtomicBool>,
) -> Result<(), ScriptError> {
    let chunk = Chunk { name: name.into(), ..Chunk::default() };
    let args = args.iter().map(String::as_str).collect::<Variadic<_>>();
    run_until_cancelled(host, &chunk, is_cancelled, |vm| vm.run(&chunk, text, args).map(drop))
}

/// As [`run_edit_script_until`], for a script of the project.
pub fn run_tool(
    host: Rc<RefCell<dyn EditorHost>>,
    script: Key,
    is_cancelled: Arc<AtomicBool>,
) -> Result<(), ScriptError> {
    let library = host.borrow().library();
    let name = library.info(script).map(|info| info.name).unwrap_or_default();
    let chunk = Chunk { script: Some(script), name, ..Chunk::default() };
    let stored = library.script(script).ok_or_else(|| chunk.error(None, "The script was deleted".to_owned()))?;
    let chunk = Chunk { bindings: stored.bindings.as_slice().into(), ..chunk };
    run_until_cancelled(host, &chunk, is_cancelled, |vm| vm.run(&chunk, &stored.text, ()).map(drop))
}

/// As [`run_tool`], for an entry at the console. Its value is printed.
pub fn run_prompt(
    host: Rc<RefCell<dyn EditorHost>>,
    prompt: &Prompt,
    variables: &mut PromptVariables,
    is_cancelled: Arc<AtomicBool>,
) -> Result<(), ScriptError> {
    let chunk = Chunk { name: Prompt::NAME.into(), ..Chunk::default() };
    run_until_cancelled(host.clone(), &chunk, is_cancelled, |vm| {
        let [answer, lost] = variables.run(vm, prompt)?;
        answer.iter().for_each(|answer| host.borrow_mut().print(answer, Speaker::Prompt));
        lost.iter().for_each(|lost| host.borrow_mut().print(lost, Speaker::Other));
        Ok(())
    })
}

fn run_until_cancelled(
    host: Rc<RefCell<dyn EditorHost>>,
    chunk: &Chunk,
    is_cancelled: Arc<AtomicBool>,
    run: impl FnOnce(&Vm) -> Result<(), ScriptError>,
) -> Result<(), ScriptError> {
    let vm = Vm::for_editing(host.clone()).and_then(|vm| vm.heed(is_cancelled.clone()).map(|()| vm));
    let vm = vm.map_err(|error| chunk.error(None, error.to_string()))?;
    run(&vm).inspect_err(|error| host.borrow_mut().note_stack(vm.stack_of(error)))?;
    // Its last statement may have been a `pcall` that caught the cancelling.
    if is_cancelled.load(Ordering::Relaxed) { Err(chunk.error(None, "Cancelled".to_owned())) } else { Ok(()) }
}
