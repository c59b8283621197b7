use std::sync::Arc;

use crate::{Name, Value};

/// The values that someone set, by field name. Cloning shares them; a change makes a new record.
#[derive(Clone, Debug, Default)]
pub struct Record(Option<Arc<[(Name, Value)]>>);

impl Record {
    pub const EMPTY: Self = Self(None);

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.entries().iter().find(|(candidate, _)| candidate == name).map(|(_, value)| value)
    }

    /// The entries, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Value)> {
        self.entries().iter().map(|(name, value)| (name, value))
    }

    #[must_use]
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        let entries = self.entries();
        let before = entries.partition_point(|(candidate, _)| candidate.as_str() < name);
        let after = before + usize::from(entries.get(before).is_some_and(|(candidate, _)| candidate == name));
        let entry = [(Name::new(name), value.into())];
        Self(Some(entries[..before].iter().cloned().chain(entry).chain(entries[after..].iter().cloned()).collect()))
    }

    /// As [`Record::with`], but in place where nothing else shares the entries.
    pub(crate) fn set(&mut self, name: &str, value: Value) {
        let entries = self.0.as_mut().and_then(Arc::get_mut);
        match entries.and_then(|entries| entries.iter_mut().find(|(candidate, _)| candidate == name)) {
            Some((_, old)) => *old = value,
            None => *self = self.with(name, value),
        }
    }

    #[must_use]
    pub fn without(&self, name: &str) -> Self {
        match self.get(name) {
            Some(_) => self.entries().iter().filter(|(candidate, _)| candidate != name).cloned().collect(),
            None => self.clone(),
        }
    }

    /// This record with `overrides` laid over it. Nested records merge; a list is replaced whole.
    #[must_use]
    pub fn overlay(&self, overrides: &Record) -> Self {
        if self.is_empty() {
            return overrides.clone();
        }
        let laid = |name: &Name, value: &Value| match (value.as_record().and_then(|_| self.get(name)), value) {
            (Some(Value::Record(base)), Value::Record(nested)) => base.overlay(nested).into(),
            _ => value.clone(),
        };
        // Each `with` copies the record, which for many overrides costs more than sorting once.
        if overrides.iter().len() > 4 {
            let over = overrides.iter().map(|(name, value)| (name.clone(), laid(name, value)));
            return self.entries().iter().cloned().chain(over).collect();
        }
        overrides.iter().fold(self.clone(), |merged, (name, value)| merged.with(name, laid(name, value)))
    }

    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&Value)) {
        self.iter().for_each(|(_, value)| value.for_each_leaf(visit));
    }

    /// This record with the leaves for which `replace` answers replaced, or `None` if there were none.
    pub fn replace_leaves(&self, replace: &impl Fn(&Value) -> Option<Value>) -> Option<Self> {
        let replaced: Vec<_> =
            self.iter().filter_map(|(name, value)| Some((name.clone(), value.replace_leaves(replace)?))).collect();
        (!replaced.is_empty()).then(|| self.entries().iter().cloned().chain(replaced).collect())
    }

    /// This record without the references for which `is_gone` holds: a list drops them, and a field becomes empty.
    #[must_use]
    pub fn without_references(&self, is_gone: &impl Fn(&Value) -> bool) -> Self {
        Self::from_sorted(self.iter().map(|(name, value)| (name.clone(), value.without_references(is_gone))))
    }

    /// What tells this record's entries from any other's, if something else shares them.
    pub(crate) fn shared_address(&self) -> Option<usize> {
        self.0.as_ref().filter(|entries| Arc::strong_count(entries) > 1).map(|entries| entries.as_ptr().addr())
    }

    /// The caller has checked that the names ascend strictly.
    pub(crate) fn from_sorted(entries: impl ExactSizeIterator<Item = (Name, Value)>) -> Self {
        Self((entries.len() > 0).then(|| entries.collect()))
    }

    fn entries(&self) -> &[(Name, Value)] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entries(), other.entries()) || self.entries() == other.entries()
    }
}

/// Of two entries with one name, the later wins.
impl<N: Into<Name>> FromIterator<(N, Value)> for Record {
    fn from_iter<T: IntoIterator<Item = (N, Value)>>(entries: T) -> Self {
        let mut entries: Vec<(Name, Value)> = entries.into_iter().map(|(name, value)| (name.into(), value)).collect();
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self::from_sorted(entries.into_iter())
    }
}
