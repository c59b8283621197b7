//! What an `Inject` finds.

use super::Node;
use crate::{Class, ClassId, Component, Entity, Injection, Key, Library, World, builtin};

/// The entity and component that an injection of `component` receives; [`Entity::TRANSFORM`] for a transform.
///
/// It is the first that is of the class, or extends it, and has the label if one is asked for.
pub fn find_injected(
    world: &World,
    library: &dyn Library,
    entity: Key,
    component: &Component,
    injection: &Injection,
) -> Option<(Key, Key)> {
    let class = library.class(&component.class)?;
    let wanted = wanted_class(library, &class, injection)?;
    let holder = holder_key(&class, entity, component, injection)?;
    let serves = |candidate: &ClassId| library.is_a(candidate, &wanted);
    find_on((holder, world.entity(holder)?), (entity, component.key), injection, &wanted, serves)
}

/// An inherited injection keeps the meaning that its name has in the script that declares it.
pub(super) fn wanted_class(library: &dyn Library, class: &Class, injection: &Injection) -> Option<ClassId> {
    let ClassId::Script(script) = class.id else { return library.find_class(&injection.class) };
    let binds = |key: &Key| library.script(*key).is_some_and(|script| script.bound(&injection.class).is_some());
    let declarer = std::iter::once(script).chain(class.ancestors.iter().copied()).find(binds);
    library.resolve_class(declarer.unwrap_or(script), &injection.class)
}

/// The entity to look on; `None` while the field that names it is empty.
pub(super) fn holder_key(class: &Class, entity: Key, component: &Component, injection: &Injection) -> Option<Key> {
    injection.from.as_ref().map_or(Some(entity), |field| class.value(&component.values, field).as_entity())
}

pub(super) fn find_on(
    (holder_key, holder): (Key, &Entity),
    asker: Node,
    injection: &Injection,
    wanted: &ClassId,
    mut serves: impl FnMut(&ClassId) -> bool,
) -> Option<Node> {
    if *wanted == builtin::TRANSFORM.id {
        return Some((holder_key, Entity::TRANSFORM));
    }
    let mut itself = None;
    for candidate in &holder.components {
        if (injection.label.is_none() || candidate.label == injection.label) && serves(&candidate.class) {
            let node = (holder_key, candidate.key);
            if node != asker {
                return Some(node);
            }
            // A class that asks for its own base means another component. One that insists on itself is a cycle.
            let insists = injection.from.is_some() || (candidate.class == *wanted && !injection.optional);
            itself = insists.then_some(node);
        }
    }
    itself
}
