//! Doing to a proxy what the server did to its entity, and keeping what the client's own scripts have changed.

use loam_scene::{Component, Entity, Origin, Record};

/// `local`, with the differences between two versions that the server sent.
pub(super) fn merged(old: &Entity, new: &Entity, local: &Entity) -> Entity {
    let follow = |new: &Component| match (old.component(new.key), local.component(new.key)) {
        (Some(old), Some(local)) if old.class == new.class => Some(Component {
            label: if old.label == new.label { &local.label } else { &new.label }.clone(),
            enabled: if old.enabled == new.enabled { local.enabled } else { new.enabled },
            values: merged_values(&old.values, &new.values, &local.values),
            ..new.clone()
        }),
        (Some(_), None) => None,
        _ => Some(new.clone()),
    };
    let own = local.components.iter().filter(|it| old.component(it.key).or(new.component(it.key)).is_none());
    Entity {
        parent: new.parent,
        order: new.order.clone(),
        origin: Origin::Own,
        properties: merged_values(&old.properties, &new.properties, &local.properties),
        transform: local.transform.clone(),
        components: new.components.iter().filter_map(follow).chain(own.cloned()).collect(),
    }
}

fn merged_values(old: &Record, new: &Record, local: &Record) -> Record {
    if old == new || old == local {
        return if old == new { local } else { new }.clone();
    }
    let by_name = |record: &'_ Record| {
        rustc_hash::FxHashMap::from_iter(record.iter().map(|(name, it)| (name.clone(), it.clone())))
    };
    let (old, new) = (by_name(old), by_name(new));
    let kept = local.iter().filter(|(name, _)| old.get(*name) == new.get(*name));
    let changed = new.iter().filter(|(name, value)| old.get(*name) != Some(value));
    kept.chain(changed).map(|(name, value)| (name.clone(), value.clone())).collect()
}
