//! Running `OnDestroy` while the entity is still there to be looked at.

use loam_scene::Key;

use super::Play;
use super::cast::Phase;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Outcome, Vm};

/// How deep `OnDestroy` may go in destroying others at once. Beyond that they wait, so a chain can be of any length.
const DEEPEST_DESTRUCTION: usize = 8;
/// A closing world stops telling what its `OnDestroy`s have made once there are more, since they may multiply.
const MOST_LATE_ARRIVALS: usize = 10_000;

impl Play {
    pub(crate) fn destroy(&self, vm: &Vm, entity: EntityHandle) -> Outcome<()> {
        self.refuse_for_proxy(entity, "destroy")?;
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

    /// Runs `OnDestroy` for all of a world, and for what those callbacks make in it.
    pub(super) fn end_world(&self, vm: &Vm, world: Key) {
        let mut made = 0;
        for round in 0..DEEPEST_DESTRUCTION {
            let mut scripts = self.instances_where(|instance| instance.phase != Phase::Ended);
            scripts.retain(|component| component.entity.world == world);
            made += if round > 0 { scripts.len() } else { 0 };
            if scripts.is_empty() || made > MOST_LATE_ARRIVALS {
                return;
            }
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
