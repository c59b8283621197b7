use std::collections::VecDeque;
use std::sync::Arc;

use loam_scene::{ClassId, Component, Entity, Key, Origin, OverrideState, Record, Role, SortKey, Value, builtin};
use rustc_hash::FxHashMap;

use super::Writer;
use crate::xml::Reference;

/// Indentation grows with depth, and other parsers give up on deep files.
const DEEPEST_NESTING: usize = 32;

type Row<'r> = (Key, &'r Entity);

/// The rows that are still to be written.
struct Unwritten<'r> {
    /// By the parent or instance whose element holds them.
    inside: FxHashMap<Option<Key>, Vec<Row<'r>>>,
    /// Those that go at the top, and name their holder.
    loose: VecDeque<Row<'r>>,
}

impl Writer<'_> {
    /// `top` is the entity that the open element stands for.
    pub(super) fn rows(&mut self, rows: &[(Key, Arc<Entity>)], top: Option<Key>) {
        let is_instance = FxHashMap::from_iter(rows.iter().map(|(key, row)| (*key, row.instance_of().is_some())));
        let can_nest = |row: &Entity| match row.owning_instance() {
            Some(instance) => is_instance.get(&instance) == Some(&true),
            None => row.parent == top || row.parent.is_some_and(|parent| is_instance.contains_key(&parent)),
        };
        let mut sorted =
            Vec::from_iter(rows.iter().filter(|(key, _)| Some(*key) != top).map(|(key, row)| (*key, &**row)));
        sorted.sort_by_key(|(key, row)| (row.owning_instance().is_none(), &row.order, *key));
        let mut unwritten = Unwritten { inside: FxHashMap::default(), loose: VecDeque::new() };
        for row in sorted {
            match can_nest(row.1) {
                true => unwritten.inside.entry(holder(row.1)).or_default().push(row),
                false => unwritten.loose.push_back(row),
            }
        }
        self.rows_inside(top, 0, &mut unwritten);
        loop {
            while let Some(row) = unwritten.loose.pop_front() {
                self.row(row, true, 0, &mut unwritten);
            }
            // Only a damaged world's cycle of parents leaves any.
            let Some(holder) = unwritten.inside.keys().min().copied() else { break };
            unwritten.loose.extend(unwritten.inside.remove(&holder).unwrap_or_default());
        }
    }

    /// The attributes and content that a type has as its own root entity.
    pub(super) fn root(&mut self, key: Key, row: &Entity) {
        row.instance_of().into_iter().for_each(|base| self.asset("extends", base));
        let name = name_of(row).filter(|name| !name.is_empty());
        self.attribute("root", Reference::to(key, name.unwrap_or_default()));
        self.optional("order", (row.order != SortKey::default()).then_some(&row.order));
        self.flag("kept", row.instance_of().is_some_and(|base| self.lacks_asset(base)));
        self.content(row, name.is_some());
    }

    fn rows_inside<'r>(&mut self, holder: Option<Key>, depth: usize, unwritten: &mut Unwritten<'r>) {
        for row in unwritten.inside.remove(&holder).unwrap_or_default() {
            if depth >= DEEPEST_NESTING + usize::from(row.1.owning_instance().is_some()) {
                unwritten.loose.push_back(row);
            } else {
                self.row(row, false, depth, unwritten);
            }
        }
    }

    fn row<'r>(&mut self, (key, row): Row<'r>, is_loose: bool, depth: usize, unwritten: &mut Unwritten<'r>) {
        let tag = match &row.origin {
            Origin::Inherited { state: OverrideState::Removed, .. } => "remove",
            Origin::Inherited { .. } => "override",
            _ => "entity",
        };
        self.open(tag);
        if let Origin::Inherited { instance, source, state } = &row.origin {
            let base = self.base(row);
            self.attribute("child", Reference::to(*source, base.as_ref().map_or("", |base| base.name())));
            self.optional("instance", is_loose.then(|| Reference::to(*instance, "")));
            self.optional("extended", if let OverrideState::Extended(name) = state { Some(name) } else { None });
            self.optional("name", name_of(row));
            self.optional("order", (row.order != SortKey::default()).then_some(&row.order));
            self.optional("parent", row.parent.map(|parent| Reference::to(parent, "")));
        } else {
            self.optional("name", name_of(row));
            row.instance_of().into_iter().for_each(|type_key| self.asset("type", type_key));
            self.attribute("key", key);
            self.attribute("order", &row.order);
            self.optional("parent", is_loose.then_some(Reference { name: "", key: row.parent }));
            let is_lost = is_loose && row.parent.is_some_and(|parent| self.lacks_entity(parent));
            self.flag("kept", is_lost || row.instance_of().is_some_and(|type_key| self.lacks_asset(type_key)));
        }
        self.content(row, name_of(row).is_some());
        self.rows_inside(Some(key), depth + 1, unwritten);
        self.close(tag);
    }

    fn content(&mut self, row: &Entity, is_name_written: bool) {
        let properties = if is_name_written { row.properties.without("name") } else { row.properties.clone() };
        if !properties.is_empty() {
            self.open("properties");
            self.checked_fields(&properties, Some(&builtin::PROPERTIES));
            self.close("properties");
        }
        if row.transform != Record::EMPTY {
            self.open("component");
            self.attribute("class", "Transform");
            self.remark(name_of(row));
            self.checked_fields(&row.transform, Some(&builtin::TRANSFORM));
            self.close("component");
        }
        let base = self.base(row);
        row.components.iter().for_each(|component| self.component(component, name_of(row), base.as_deref()));
    }

    /// The entity of a type that the row inherits from.
    fn base(&self, row: &Entity) -> Option<Arc<Entity>> {
        let (type_key, source) = match &row.origin {
            Origin::Inherited { instance, source, .. } => {
                (self.world.as_ref()?.row(*instance)?.instance_of()?, Some(*source))
            }
            _ => (row.instance_of()?, None),
        };
        let world = self.library?.type_world(type_key)?;
        world.entity(source.or_else(|| world.root())?).cloned()
    }

    fn component(&mut self, component: &Component, owner: Option<&str>, base: Option<&Entity>) {
        let tag = if component.role == Role::Removal { "remove" } else { "component" };
        self.open(tag);
        let is_unsound = match &component.class {
            ClassId::BuiltIn(name) => {
                self.attribute("class", name);
                component.class == builtin::TRANSFORM.id
            }
            ClassId::Script(key) => {
                self.asset("class", *key);
                self.library.and_then(|library| library.script(*key)).is_some_and(|script| script.error.is_some())
            }
        };
        let is_orphan = component.role != Role::Own
            && base.is_some_and(|base| base.components.iter().all(|it| it.key != component.key));
        let class =
            self.library.and_then(|library| library.class(&component.class)).filter(|_| !is_unsound && !is_orphan);
        self.attribute("key", component.key);
        self.flag("override", component.role == Role::Override);
        self.optional("label", component.label.as_ref());
        self.optional("enabled", component.enabled);
        self.flag("kept", self.library.is_some() && class.is_none());
        self.remark(owner);
        match class {
            Some(class) => self.checked_fields(&component.values, Some(&class)),
            None => self.fields(&component.values),
        }
        self.close(tag);
    }
}

fn holder(row: &Entity) -> Option<Key> {
    row.owning_instance().or(row.parent)
}

fn name_of(row: &Entity) -> Option<&str> {
    row.properties.get("name").and_then(Value::as_str)
}
