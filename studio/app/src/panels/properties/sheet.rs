//! What the grid shows, worked out from the schema and the selection. It is rebuilt when either changes, so a frame
//! costs the same however many entities are selected.

use std::sync::Arc;

use glam::BVec3;
use loam_edit::Assets;
use loam_edit::commands::FieldOwner;
use loam_scene::{
    Class, ClassId, Component, Entity, Field, FieldKind, Key, Library, MessageValue, Name, Record, Value, builtin,
    euler_degrees,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::Socket;
use super::stranded::{self, Stranded};
use crate::messages::{Choices, shown_fields};
use crate::session::OpenWorld;

/// One class's fields, for everything selected.
pub(super) struct Section {
    pub(super) class_id: ClassId,
    /// `None` for a script that has never loaded.
    pub(super) class: Option<Arc<Class>>,
    pub(super) owner: FieldOwner,
    pub(super) rows: Vec<Row>,
    /// Where each field's row is.
    places: FxHashMap<Name, usize>,
    pub(super) stranded: Stranded,
    /// The first entity's component, and whether the others are enabled alike.
    pub(super) component: Option<(Component, bool)>,
}

pub(super) struct Row {
    pub(super) field: Field,
    /// The first owner's.
    pub(super) value: Value,
    /// Where the owners differ: by axis for a vector or rotation, and otherwise everywhere or nowhere.
    pub(super) mixed: BVec3,
    pub(super) is_set: bool,
    pub(super) problem: Option<String>,
    /// The value as its custom kind formats it.
    pub(super) text: Option<String>,
    /// In place of the field's name.
    pub(super) label: Option<String>,
    pub(super) choices: Option<Choices>,
    /// For a field of a graph's node.
    pub(super) socket: Option<Box<Socket>>,
    /// A record's or a message's fields, or a list's items.
    pub(super) members: Vec<Row>,
}

/// Longer lists are for scripts to edit.
pub(super) const MOST_ITEMS: usize = 200;

impl Section {
    /// The properties, the transform, and then each component that all of the entities have.
    pub(super) fn of_entities(open: &OpenWorld, keys: &[Key], library: &dyn Library) -> Vec<Self> {
        let entities = Vec::from_iter(keys.iter().rev().filter_map(|key| Some((*key, &**open.world.entity(*key)?))));
        let Some(&(_, first)) = entities.first() else { return Vec::new() };
        let section = |class_id: &ClassId, class: Option<Arc<Class>>, components: Vec<Key>| {
            let pairs = || entities.iter().zip(&components);
            let values = Vec::from_iter(pairs().filter_map(|((_, entity), component)| entity.values(*component)));
            let stored =
                Vec::from_iter(pairs().filter_map(|((key, _), component)| open.world.row(*key)?.values(*component)));
            let owner =
                FieldOwner::Components(open.key, pairs().map(|((key, _), component)| (*key, *component)).collect());
            let owners = pairs().filter_map(|((key, entity), component)| {
                let own = open.world.row(*key).and_then(|row| row.values(*component));
                Some((own.unwrap_or(const { &Record::EMPTY }), entity.values(*component)?))
            });
            let stranded = class.as_ref().map(|class| stranded::find(library, class, owners)).unwrap_or_default();
            Self { stranded, ..Self::new(class_id, class, owner, values, stored, library) }
        };
        let fixed = [(&*builtin::PROPERTIES, Entity::PROPERTIES), (&*builtin::TRANSFORM, Entity::TRANSFORM)];
        let mut sections =
            Vec::from(fixed.map(|(class, key)| section(&class.id, Some(class.clone()), vec![key; entities.len()])));

        // Only an inherited entity has a name to go back to.
        for row in sections[0].rows.iter_mut().filter(|row| row.field.name == "name") {
            row.is_set &= first.owning_instance().is_some();
        }

        for (index, component) in first.components.iter().enumerate() {
            let rank = first.components[..index].iter().filter(|other| other.class == component.class).count();
            let counterparts = entities
                .iter()
                .map(|(_, entity)| entity.components.iter().filter(|c| c.class == component.class).nth(rank));
            let Some(all) = counterparts.collect::<Option<Vec<&Component>>>() else { continue };
            let are_alike = all.iter().all(|other| other.is_enabled() == component.is_enabled());
            let shared =
                section(&component.class, library.class(&component.class), all.iter().map(|c| c.key).collect());
            sections.push(Self { component: Some((component.clone(), are_alike)), ..shared });
        }
        sections
    }

    /// For assets of one kind.
    pub(super) fn of_assets(keys: &[Key], assets: &Assets) -> Option<Self> {
        let all = Vec::from_iter(keys.iter().filter_map(|key| assets.get(*key)));
        let class = builtin::asset_class(all.first()?.kind)?;
        let owner = if let [only] = keys { FieldOwner::Asset(*only) } else { FieldOwner::Assets(keys.into()) };
        let (values, set) = all.iter().map(|asset| (&asset.values, asset.overrides())).unzip();
        let stranded = stranded::find(assets, class, all.iter().map(|asset| (asset.overrides(), &asset.values)));
        Some(Self { stranded, ..Self::new(&class.id, Some(class.clone()), owner, values, set, assets) })
    }

    pub(super) fn row(&self, field: &str) -> Option<&Row> {
        self.rows.get(*self.places.get(field)?)
    }

    fn new(
        id: &ClassId,
        class: Option<Arc<Class>>,
        owner: FieldOwner,
        mut values: Vec<&Record>,
        stored: Vec<&Record>,
        library: &dyn Library,
    ) -> Self {
        values.dedup();
        let is_shown = |field: &&Field| *id != builtin::BRUSH.id || field.name != loam_scene::brush::SOLIDS;
        // Most fields are set on no owner, and going through a large selection for each would take seconds.
        let mut names = FxHashSet::<&Name>::default();
        for (name, _) in values.iter().chain(&stored).flat_map(|record| record.iter()) {
            names.insert(name);
        }
        let row = |field: &Field| match names.contains(&field.name) || !field.former_names.is_empty() {
            true => Row::new(field, &values, &stored, library),
            false => Row::new(field, &values[..values.len().min(1)], &[], library),
        };
        let mut rows: Vec<Row> = class.iter().flat_map(|class| &class.fields).filter(is_shown).map(row).collect();
        rows.iter_mut()
            .filter(|_| *id == builtin::COMPOSER.id)
            .for_each(|row| super::senders::annotate_allowed(row, library));
        let places = rows.iter().map(|row| row.field.name.clone()).zip(0..).collect();
        Self { class_id: id.clone(), class, owner, rows, places, stranded: Vec::new(), component: None }
    }
}

impl Row {
    /// `values` are in force for each owner, and `stored` is what was set on them rather than inherited.
    pub(super) fn new(field: &Field, values: &[&Record], stored: &[&Record], library: &dyn Library) -> Self {
        let first = values.first().copied().unwrap_or(const { &Record::EMPTY });
        let reading = field.read(first);
        let mut mixed = BVec3::FALSE;
        for other in values.iter().skip(1).filter(|other| field.stored(other) != field.stored(first)) {
            mixed |= differences(field, &reading.value, &field.value_in(other));
            if mixed.all() {
                break;
            }
        }
        let members = match &field.kind {
            FieldKind::Record(fields) => {
                let blank = Record::EMPTY;
                let inner = |record| field.stored(record).and_then(Value::as_record).unwrap_or(&blank);
                let [values, stored] =
                    [values, stored].map(|records| Vec::from_iter(records.iter().map(|record| inner(record))));
                fields.iter().map(|member| Self::new(member, &values, &stored, library)).collect()
            }
            _ if mixed.any() => Vec::new(),
            FieldKind::Message if let Some(message) = MessageValue::from_value(&reading.value) => {
                let inner = |record: &&Record| {
                    field.stored(record)?.as_record()?.get(MessageValue::FIELDS)?.as_record().cloned()
                };
                let [values, stored] =
                    [values, stored].map(|all| Vec::from_iter(all.iter().map(|it| inner(it).unwrap_or_default())));
                Self::of_message(&message, &Vec::from_iter(&values), &Vec::from_iter(&stored), library, |_| false)
            }
            _ => Self::inside(field, &reading.value, library),
        };
        let is_set = stored.iter().any(|record| field.stored(record).is_some());
        let problem = reading.problem.or_else(|| field.reference_fault(&reading.value, library));
        Self { mixed, is_set, problem, members, ..Self::plain(field, reading.value) }
    }

    /// The fields that count in `message`, which is the first owner's. `values` and `stored` are each owner's fields.
    pub(super) fn of_message(
        message: &MessageValue,
        values: &[&Record],
        stored: &[&Record],
        library: &dyn Library,
        is_bound: impl Fn(&str) -> bool,
    ) -> Vec<Self> {
        let Some(class) = library.message_class(&message.kind) else { return Vec::new() };
        let shown = shown_fields(message, &class, library, is_bound).into_iter();
        shown
            .map(|it| Self {
                label: Some(it.label),
                choices: it.choices,
                ..Self::new(&it.field, values, stored, library)
            })
            .collect()
    }

    fn plain(field: &Field, value: Value) -> Self {
        let (problem, text, label, choices, socket, members) = Default::default();
        Self {
            field: field.clone(),
            value,
            mixed: BVec3::FALSE,
            is_set: false,
            problem,
            text,
            label,
            choices,
            socket,
            members,
        }
    }

    /// The rows for what lies within a list, which is set and reset only as a whole.
    fn inside(field: &Field, value: &Value, library: &dyn Library) -> Vec<Self> {
        let row = |field: &Field, value: Value| Self {
            problem: field.broken_constraint(&value),
            members: Self::inside(field, &value, library),
            ..Self::plain(field, value)
        };
        match (&field.kind, value) {
            (FieldKind::List(item), Value::List(items)) => {
                items.iter().take(MOST_ITEMS).map(|value| row(item, value.clone())).collect()
            }
            (FieldKind::Record(fields), Value::Record(record)) => {
                fields.iter().map(|field| row(field, field.value_in(record))).collect()
            }
            (FieldKind::Message, _) if let Some(message) = MessageValue::from_value(value) => {
                Self::of_message(&message, &[&message.fields], &[], library, |_| false)
            }
            _ => Vec::new(),
        }
    }

    /// The value, unless the owners differ.
    pub(super) fn shared_value(&self) -> Option<&Value> {
        Some(&self.value).filter(|_| !self.mixed.any())
    }
}

/// Messages of one kind differ only in their fields, which have rows of their own.
fn differences(field: &Field, a: &Value, b: &Value) -> BVec3 {
    let kind = |value| MessageValue::from_value(value).map(|message| message.kind);
    match (a, b) {
        _ if field.kind == FieldKind::Message => BVec3::splat(kind(a) != kind(b)),
        (Value::Vector(a), Value::Vector(b)) => a.cmpne(*b),
        (Value::Rotation(a), Value::Rotation(b)) => euler_degrees(*a).cmpne(euler_degrees(*b)),
        _ => BVec3::splat(a != b),
    }
}
