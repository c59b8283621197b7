//! Sorting the members of a script's table into fields, injections, the recipe, traits and methods.

use loam_scene::{Button, Class, Field, FieldKind, Group, Injection, Name, ScriptError, did_you_mean};
use mlua::{Table, Value as LuaValue};

use super::Analysis;
use super::layout::Layout;
use super::traits::{TRAIT_NAMES, read_trait};
use crate::api::{Argument, RESERVED_NAMES, Shaper, is_callback_name};
use crate::source::{Outline, Spot};
use crate::vm::{LOAD_TIME, Vm};

const MOST_MEMBERS: usize = 2000;
const MOST_VALUES: usize = 100_000;

impl Analysis<'_> {
    pub(super) fn read_class(&mut self, vm: &Vm, value: &LuaValue, outline: &Outline) -> Result<Class, ScriptError> {
        let mut class = self.empty_class();
        let mut members = value.as_table().map(|table| self.public_members(table)).unwrap_or_default();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        let root = outline.class(|name| members.binary_search_by(|(member, _)| member.as_str().cmp(name)).is_ok());
        members.sort_by_key(|(name, _)| written_order(outline.member(root, name)));
        outline.doc(root).clone_into(&mut class.doc);

        let (mut values_left, mut base, mut plain) = (MOST_VALUES, None, Vec::new());
        let (mut layout, mut traits) = (Layout::new(), Vec::new());
        for (name, value) in members {
            let spot = outline.member(root, &name);
            let line = outline.line(spot).or(outline.line(root));
            if RESERVED_NAMES.contains(&name.as_str()) {
                let message = format!("'{name}' is reserved, since every component has it; choose another name");
                return Err(self.error(line, message));
            } else if value.is_function() {
                class.methods.push(name);
            } else if is_callback_name(&name) {
                let message = format!("'{name}' must be a function: names like it are reserved for callbacks");
                return Err(self.error(line, message));
            } else if name == "Extends" {
                base = Name::from_argument(&value).map(|name| (name, line));
            } else if name == "Recipe" {
                let message = "Recipe must be a list of class names, such as { \"Mesh\" }";
                class.recipe = Vec::from_argument(&value).ok_or_else(|| self.error(line, message.to_owned()))?;
            } else if TRAIT_NAMES.contains(&name.as_str()) {
                traits.push((name, value, line));
            } else if let Some(injection) = Injection::from_argument(&value) {
                class.injections.push(Injection { name, ..injection });
            } else if let Some(heading) = Group::from_argument(&value) {
                layout.begin(Group { tip: tip_or_comment(heading.tip, outline, spot), ..heading });
            } else if let Some(button) = Button::from_argument(&value) {
                layout.place(&name);
                class.buttons.push(Button { name, tip: tip_or_comment(button.tip, outline, spot), ..button });
            } else {
                let mut shaper = Shaper::new(vm, values_left);
                plain.extend((!value.is_userdata()).then(|| name.clone()));
                match shaper.field(&value) {
                    Ok(field) => {
                        layout.place(&name);
                        class.fields.push(annotated(Field { name, ..field }, outline, spot));
                    }
                    Err(why) => self.warn(line, format!("'{name}' is not a field, because it {why}")),
                }
                values_left = values_left.saturating_sub(shaper.used());
            }
        }
        class.groups = layout.finish();
        if let Some((name, line)) = base {
            class = self.extend(class, &name, &plain).map_err(|message| self.error(line, message))?;
            // A plain default of an inherited field has yet to meet that field's kind.
            for field in class.fields.iter().filter(|field| plain.contains(&field.name)) {
                let line = outline.line(outline.member(root, &field.name));
                let refused = |why| self.error(line, format!("The field '{}' of '{name}' {why}", field.name));
                let validate = || vm.validate_kinds(field, &field.default, &[]).map_err(refused);
                vm.budgeted(LOAD_TIME, validate).map_err(|stop| stop.error)?;
            }
        }
        for (name, value, line) in traits {
            read_trait(&mut class, &name, &value).map_err(|message| self.error(line, message))?;
        }
        if let Some(Button { name, method, .. }) = class.buttons.iter().find(|it| !class.methods.contains(&it.method)) {
            let hint = did_you_mean(method, class.methods.iter().map(Name::as_str));
            let message = format!("The button '{name}' calls '{method}', which is not a method of this class{hint}");
            return Err(self.error(outline.line(outline.member(root, name)), message));
        }
        for injection in &class.injections {
            let line = outline.line(outline.member(root, &injection.name));
            check_source(&class, injection).map_err(|message| self.error(line, message))?;
        }
        Ok(class)
    }

    fn public_members(&mut self, table: &Table) -> Vec<(Name, LuaValue)> {
        let entries: Vec<_> = table.pairs::<LuaValue, LuaValue>().flatten().take(MOST_MEMBERS + 1).collect();
        if entries.len() > MOST_MEMBERS {
            self.warn(
                None,
                format!("The table has more than {MOST_MEMBERS} members, so none is a field or a callback"),
            );
            return Vec::new();
        }
        let count = entries.len();
        let named = |(key, value)| Some((Name::from_argument(&key).filter(|name| !name.is_empty())?, value));
        let mut members: Vec<_> = entries.into_iter().filter_map(named).collect();
        if members.len() < count {
            self.warn(None, "The members whose keys are not names are not fields".to_owned());
        }
        members.retain(|(name, _)| !name.starts_with('_'));
        members
    }
}

fn check_source(class: &Class, injection: &Injection) -> Result<(), String> {
    let entity_fields = class.fields.iter().filter(|field| field.kind == FieldKind::Entity);
    let names: Vec<&str> = entity_fields.map(|field| field.name.as_str()).collect();
    match &injection.from {
        Some(from) if !names.contains(&from.as_str()) => Err(format!(
            "'{}' is injected from '{from}', which is not a Field.Entity of this class{}",
            injection.name,
            did_you_mean(from, names)
        )),
        _ => Ok(()),
    }
}

fn tip_or_comment(tip: String, outline: &Outline, spot: Option<Spot>) -> String {
    if tip.is_empty() { outline.tip(spot).to_owned() } else { tip }
}

/// The field with the comments and the order of members that the source gives it.
fn annotated(mut field: Field, outline: &Outline, spot: Option<Spot>) -> Field {
    if field.tip.is_empty() && !field.name.is_empty() {
        outline.tip(spot).clone_into(&mut field.tip);
    }
    field.kind = match field.kind {
        FieldKind::List(item) => FieldKind::List(Box::new(annotated(*item, outline, spot))),
        FieldKind::Record(mut members) => {
            members.sort_by_key(|member| written_order(outline.member(spot, &member.name)));
            let annotate = |member: Field| {
                let spot = outline.member(spot, &member.name);
                annotated(member, outline, spot)
            };
            FieldKind::Record(members.into_iter().map(annotate).collect())
        }
        plain => plain,
    };
    field
}

/// What the source does not show comes last.
fn written_order(spot: Option<Spot>) -> (bool, Option<Spot>) {
    (spot.is_none(), spot)
}
