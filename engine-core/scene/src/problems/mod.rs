//! What keeps a world from playing: unmet injections, cycles of them, values that do not fit and classes that have not
//! loaded. The check, the Problems panel and Play all read from here, so they word a problem alike.

mod cycles;
mod injection;
mod mend;
mod survey;
mod tracker;

pub use injection::find_injected;
pub use mend::{Mend, Remedy};
pub use tracker::{Completeness, Problems};

use crate::{Key, Library, Name, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub entity: Key,
    pub component: Key,
    pub kind: ProblemKind,
    pub message: String,
    pub mend: Option<Mend>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The injection of this name finds nothing.
    Unmet(Name),
    /// The component needs itself, by way of others. A cycle is reported on one of its members.
    Cycle,
    /// The field of this name breaks a constraint, or holds a value of another kind.
    Value(Name),
    NotLoaded,
}

/// Why the world cannot be played, in tree order.
pub fn play_blockers(world: &World, library: &dyn Library) -> Vec<String> {
    let problems = Problems::of(world, library, Completeness::Whole);
    problems.in_tree_order(world).into_iter().map(|problem| problem.sentence(world)).collect()
}

impl Problem {
    /// The message, after the entity's path unless it names the entity itself.
    pub fn sentence(&self, world: &World) -> String {
        match self.kind {
            ProblemKind::Unmet(_) | ProblemKind::Cycle => self.message.clone(),
            ProblemKind::Value(_) | ProblemKind::NotLoaded => {
                format!("'{}': {}", world.path(self.entity), self.message)
            }
        }
    }
}

/// An entity and one of its components.
type Node = (Key, Key);
