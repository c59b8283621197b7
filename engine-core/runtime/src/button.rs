//! Pressing a class's button while no game runs.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use loam_scene::{ClassId, Key, ScriptError};

use crate::Host;
use crate::api::{ComponentHandle, EntityHandle, ToScript};
use crate::vm::{Chunk, Vm};

/// For all the components of one press together.
const BUTTON_TIME: Duration = Duration::from_secs(2);

/// Calls a method of each component, given as its entity and its own key, in a budgeted sandbox.
///
/// The caller commits or rolls back what it did; no clone of `host` survives.
pub fn press_button(
    host: Rc<RefCell<dyn Host>>,
    world: Key,
    components: &[(Key, Key)],
    method: &str,
) -> Result<(), ScriptError> {
    let engine = Chunk { name: method.into(), ..Chunk::default() };
    let vm = Vm::sandbox(host).map_err(|error| engine.error(None, error.to_string()))?;
    let press = |&(entity, key): &(Key, Key)| {
        let component = ComponentHandle { entity: EntityHandle { world, key: entity }, key };
        // An earlier call may have destroyed it.
        let Ok(ClassId::Script(script)) = component.resolve(&vm).map(|found| found.class) else { return Ok(()) };
        let missing = || vm.chunk_of(Some(script)).error(None, format!("It has no method '{method}'"));
        let function = vm.method_of(script, method)?.ok_or_else(missing)?;
        let this = component.to_script(&vm).map_err(|fault| vm.placed(fault, script))?;
        vm.call(&vm.chunk_of(Some(script)), &function, this).map(drop)
    };
    vm.budgeted(BUTTON_TIME, || components.iter().try_for_each(press)).map_err(|stop| stop.error)
}
