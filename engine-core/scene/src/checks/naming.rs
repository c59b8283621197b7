//! Checking the classes and fields that built-in messages such as `SetField` name in their text.

use crate::{Class, ClassId, Field, Library, MessageValue, Name, did_you_mean};

/// Each is worded to follow the message's name.
pub(crate) enum NamingFault {
    /// It has yet to be filled in.
    Unset(&'static str),
    Wrong(String),
}

impl MessageValue {
    /// `is_bound` tells which fields get their values elsewhere.
    pub(crate) fn naming_fault(
        &self,
        class: &Class,
        library: &dyn Library,
        is_bound: impl Fn(&str) -> bool,
    ) -> Option<NamingFault> {
        if self.kind.asset().is_some() || class.field("component").is_none() || is_bound("test") {
            return None;
        }
        let text = |field: &str| Name::new(class.value(&self.fields, field).as_str().unwrap_or_default());
        let test = class.field("test").map(|_| text("test"));
        let wants_field = class.field("field").is_some() && test.as_ref().is_none_or(|test| test == "Field");
        let (name, path) = (text("component"), text("field"));
        if wants_field && path.is_empty() && !is_bound("field") {
            return Some(NamingFault::Unset("names no field"));
        } else if test.as_deref() == Some("Tag") || is_bound("component") {
            return None;
        } else if name.is_empty() {
            return (test.as_deref() == Some("Component")).then_some(NamingFault::Unset("names no component"));
        }
        let Some(named) = library.find_class(&name) else {
            let hint = library.class_hint(&name);
            return Some(NamingFault::Wrong(format!("names '{name}', but there is no such class{hint}")));
        };
        let schema = library.class(&named).filter(|_| wants_field && !is_bound("field"))?;
        let is_in_heir = || {
            let scripts = library.script_names();
            let heirs = scripts.iter().map(|(_, key)| ClassId::Script(*key)).filter(|it| library.is_a(it, &named));
            heirs.filter_map(|heir| library.class(&heir)).any(|heir| has_path(&heir.fields, &path))
        };
        (!has_path(&schema.fields, &path) && !is_in_heir()).then(|| {
            let hint = did_you_mean(&path, schema.fields.iter().map(|field| field.name.as_str()));
            NamingFault::Wrong(format!("names '{path}', but {name} has no such field{hint}"))
        })
    }
}

fn has_path(fields: &[Field], path: &str) -> bool {
    path.split('.').try_fold(fields, |fields, name| Field::answering_to(fields, name).map(Field::members)).is_some()
}
