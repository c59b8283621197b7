use std::hash::{Hash, Hasher};
use std::sync::Arc;

use loam_edit::Command;
use loam_edit::commands::{self, FieldOwner};
use loam_scene::{Field, MessageValue, Name, Value};

/// Where a value lies among the fields of a component or an asset.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct FieldPlace {
    /// The fields from the top down to the value, or to the first list on the way.
    pub(super) path: Vec<Name>,
    /// The way on from that list.
    within_list: Vec<Step>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Item(usize),
    Member(Name),
    /// Of a message, which holds only the fields that were set.
    Field(NamedField),
}

#[derive(Clone)]
struct NamedField(Arc<Field>);

impl FieldPlace {
    pub(super) fn member(&self, name: &Name) -> Self {
        let mut member = self.clone();
        if self.within_list.is_empty() {
            member.path.push(name.clone())
        } else {
            member.within_list.push(Step::Member(name.clone()))
        }
        member
    }

    /// A field of the message that is here.
    pub(super) fn in_message(&self, field: &Field) -> Self {
        if self.within_list.is_empty() {
            return self.member(&MessageValue::FIELDS.into()).member(&field.name);
        }
        let mut place = self.clone();
        place.within_list.push(Step::Field(NamedField(field.clone().into())));
        place
    }

    pub(super) fn item(&self, index: usize) -> Self {
        let mut item = self.clone();
        item.within_list.push(Step::Item(index));
        item
    }

    /// Where this place is once each item of `list` has gone to the index that `moved` gives. `None` if its item is gone.
    pub(super) fn after_move(mut self, list: &Self, moved: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        if self.path == list.path
            && self.within_list.starts_with(&list.within_list)
            && let Some(Step::Item(index)) = self.within_list.get_mut(list.within_list.len())
        {
            *index = moved(*index)?;
        }
        Some(self)
    }

    /// Changes each owner's value by itself. `subject` says who they are, for the name of the step.
    pub(super) fn command(
        &self,
        owner: FieldOwner,
        subject: &str,
        change: impl Fn(&Value) -> Value + Send + 'static,
    ) -> Command {
        commands::set_field(format!("Set {}", self.name(subject)), owner, self.path.clone(), self.changing(change))
    }

    /// Turns a change of the value here into one of the field at `path`.
    pub(super) fn changing<F: Fn(&Value) -> Value + Send>(
        &self,
        change: F,
    ) -> impl Fn(&Value) -> Option<Value> + Send + use<F> {
        let steps = self.within_list.clone();
        move |old| Some(changed(old, &steps, &change))
    }

    pub(super) fn name(&self, subject: &str) -> String {
        format!("{} of {subject}", self.path.join(".").replace(".fields.", "."))
    }
}

impl PartialEq for NamedField {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for NamedField {}

impl Hash for NamedField {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

fn changed(value: &Value, steps: &[Step], change: &impl Fn(&Value) -> Value) -> Value {
    match (steps.split_first(), value) {
        (None, _) => change(value),
        (Some((Step::Item(index), rest)), Value::List(items)) => {
            let item = |(place, item): (usize, &Value)| {
                if place == *index { changed(item, rest, change) } else { item.clone() }
            };
            items.iter().enumerate().map(item).collect()
        }
        (Some((Step::Member(name), rest)), Value::Record(record)) => {
            record.with(name, changed(record.get(name).unwrap_or(&Value::Nil), rest, change)).into()
        }
        (Some((Step::Field(NamedField(field)), rest)), _) if let Some(message) = MessageValue::from_value(value) => {
            let new = changed(&field.value_in(&message.fields), rest, change);
            let fields = field.former_names.iter().fold(message.fields, |fields, former| fields.without(former));
            MessageValue { fields, ..message }.with(&field.name, new).to_value()
        }
        _ => value.clone(),
    }
}
