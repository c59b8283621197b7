//! Running `OnDestroy` while the entity is still there to be looked at.

use super::Play;
use super::cast::Phase;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Outcome, Vm};

/// How deep `OnDestroy` may go in destroying others at once. Beyond that they wait, so a chain can be of any length.
const DEEPEST_DESTRUCTION: usize = 8;

impl Play {
    pub(crate) fn destroy(&self, vm: &Vm, entity: EntityHandle) -> Outcome<()> {
        if let Some(reprieved) = &mut *self.reprieved.borrow_mut() {
            reprieved.push(entity);
            return Ok(());
        }
        let depth = self.cast.borrow().destruction_depth;
        if depth >= DEEPEST_DESTRUCTION {
            self.cast.borrow_mut().undestroyed.push_back(entity);
            return Ok(());
        }
        self.cast.borrow_mut().destruction_depth = depth + 1;
        let result = self.destroy_now(vm, entity);
        let waiting = || self.cast.borrow_mut().undestroyed.pop_front();
        while depth == 0
            && let Some(next) = waiting()
        {
            self.or_report(vm, self.destroy_now(vm, next));
        }
        self.cast.borrow_mut().destruction_depth = depth;
        result
    }

    /// Runs `OnDestroy` for an entity and all beneath it, which are about to go.
    pub(super) fn end_branch(&self, vm: &Vm, root: EntityHandle) {
        let keys = vm.read(root.world, |world| Vec::from_iter(world.subtree(root.key))).unwrap_or_default();
        for key in keys {
            let scripts = self.cast.borrow().scripts_of(EntityHandle { key, ..root }, |_| true);
            scripts.into_iter().for_each(|component| self.end_component(vm, component));
        }
    }

    pub(crate) fn end_component(&self, vm: &Vm, component: ComponentHandle) {
        let phase = self.with_instance(component, |instance| std::mem::replace(&mut instance.phase, Phase::Ended));
        if phase.is_some_and(|phase| phase > Phase::New && phase < Phase::Ended) {
            self.callback(vm, component, "OnDestroy", ());
        }
    }

    fn destroy_now(&self, vm: &Vm, entity: EntityHandle) -> Outcome<()> {
        self.end_branch(vm, entity);
        // An `OnDestroy` may have got there first.
        if entity.resolve(vm).is_ok() {
            vm.edit(entity.world, |editor| editor.destroy(entity.key))?;
            self.settle(vm);
        }
        Ok(())
    }
}
