//! The nodes that steer a run, and those whose recipient is missing. Neither is delivered to anyone.

use loam_scene::builtin::{BRANCH, COMPOSED, DELAY, FOR_EACH, REPEAT};
use loam_scene::graph::{Node, Source};
use loam_scene::{Class, Key, Name, Record, Traits, World};

use super::frame::Rounds;
use super::running::Turn;
use super::{GraphRun, Program};
use crate::api::EntityHandle;
use crate::game::Play;
use crate::game::messages::{Fields, Trouble, holds, is_of_class};
use crate::vm::Vm;

/// A `ForEach` looks at every entity of the world, and costs one more for every so many.
const ENTITIES_A_COST: usize = 50;

impl Play {
    pub(super) fn steer(
        &self,
        vm: &Vm,
        run: &mut GraphRun,
        (id, node): (&Name, &Node),
        to: Option<EntityHandle>,
        (class, values): (&Class, &Record),
    ) -> Result<Turn, Trouble> {
        let (Some(frame), fields) = (run.frames.last_mut(), Fields::new(class, values)) else { return Ok(Turn::Fail) };
        if let Some(exit) = node.exit_name() {
            return Ok(Turn::Leave(exit));
        } else if node.is(BRANCH) {
            let answer = to.map_or(Ok(false), |to| holds(self, vm, to, fields));
            // A player's slip is not the game's error.
            let answer = if frame.program.kind.is(COMPOSED) { answer.unwrap_or(false) } else { answer? };
            frame.leave(Some(if answer { "Yes" } else { "No" }));
        } else if node.is(REPEAT) {
            frame.begin_rounds(id.clone(), Rounds::Times(fields.number("times") as usize));
        } else if let Some(centre) = to.filter(|_| node.is(FOR_EACH)) {
            let (found, searched) = vm.read(centre.world, |it| (self.around(it, centre.key, fields), it.len()))?;
            let found = Vec::from_iter(found?.into_iter().map(|key| EntityHandle { key, ..centre }));
            frame.begin_rounds(id.clone(), Rounds::Entities(found.into_iter()));
            let cost = (searched / ENTITIES_A_COST) as u64;
            self.router.budgets.borrow_mut().charge(run.sender, cost);
            run.spent += cost;
        } else {
            frame.leave(Some(Traits::DONE));
        }
        Ok(if node.is(DELAY) { Turn::Wait(fields.number("seconds")) } else { Turn::GoOn })
    }

    pub(super) fn warn_of_unset_recipient(&self, program: &Program, node: &str, source: &Source) {
        self.warn_once(&program.kind, node, || {
            let (name, label) = (self.assets.message_name(&program.kind), program.graph.label(node, &*self.assets));
            let parameter = program.graph.field_of(source).map(|field| field.name).unwrap_or_default();
            format!("The graph '{name}' passes over its node {label}, since the parameter '{parameter}' has no entity")
        });
    }

    /// The nearest first, and in tree order where that is a tie.
    fn around(&self, world: &World, centre: Key, fields: Fields<'_>) -> Result<Vec<Key>, Trouble> {
        let (class, tag, radius) =
            (fields.component_class(&*self.assets)?, fields.text("tag"), fields.number("radius"));
        let place = |key| world.world_matrix(Some(key)).translation;
        let is_wanted = |key: &Key| {
            world.entity(*key).is_some_and(|entity| {
                (tag.is_empty() || entity.tags().any(|own| own == tag))
                    && class.as_ref().is_none_or(|class| is_of_class(&*self.assets, entity, class))
            })
        };
        let middle = place(centre);
        let others = world.walk(None).filter(|key| *key != centre).filter(is_wanted);
        let near = others
            .map(|key| (key, place(key).distance(middle)))
            .filter(|(key, far)| *far <= radius && world.is_active_in_tree(*key));
        let mut near = Vec::from_iter(near);
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(near.into_iter().take(fields.number("maxCount") as usize).map(|(key, _)| key).collect())
    }
}
