//! An entity's components, and what they do to those that it inherits.

use std::sync::Arc;

use loam_scene::{
    AssetKind, Class, ClassId, Component, Entity, Key, Library, Name, Origin, OverrideState, Record, Role, builtin,
    did_you_mean,
};

use super::entities::{Draft, contents, is_row};
use super::fields::{Owner, allow_attributes};
use super::{Reader, by_name, implied_key};
use crate::xml::tags::{COMPONENT_TAGS, ENTITY_TAGS};
use crate::xml::tree::Element;
use crate::xml::{Problem, Reference, names_a_file};

const ATTRIBUTES: &[&str] = &["class", "key", "label", "enabled", "override", "kept"];

/// In one entity. Each is compared with all the others.
const MOST_COMPONENTS: usize = 4096;

/// The components of one entity, so far.
struct Assembly<'b> {
    key: Key,
    base: Option<&'b Entity>,
    transform: Record,
    components: Vec<Component>,
    /// The keys that its elements state.
    stated: Vec<Key>,
    /// The classes that a person added, whose recipes are to be followed.
    added: Vec<Arc<Class>>,
}

impl<'a> Reader<'a> {
    pub(super) fn with_components(&mut self, draft: Draft<'a>) -> Entity {
        let Draft { element, key, mut row, base, .. } = draft;
        let base = base.as_ref().and_then(|(directory, source)| directory.world.entity(*source)).map(|base| &**base);
        let elements = || contents(element).filter(|it| it.is(COMPONENT_TAGS) || (it.is(&["remove"]) && !is_row(*it)));
        if let Some(extra) = elements().nth(MOST_COMPONENTS) {
            self.problems
                .add(extra.problem(format_args!("an entity has over {MOST_COMPONENTS} components, the limit")));
            return row;
        }
        let stated = elements().filter_map(|element| element.key().ok()?).collect();
        let mut assembly =
            Assembly { key, base, transform: Record::EMPTY, components: Vec::new(), stated, added: Vec::new() };
        for element in elements() {
            let result = self.component(element, &mut assembly);
            self.problems.note(result);
        }
        if let Some((_, library)) = &self.scope {
            assembly.follow_recipes(&**library);
        }
        if let (Origin::Inherited { state: state @ OverrideState::Present, .. }, Some(base)) = (&mut row.origin, base)
            && (contents(element).any(|child| child.is(ENTITY_TAGS))
                || assembly.components.iter().any(|it| it.role == Role::Own && !assembly.stated.contains(&it.key)))
        {
            *state = OverrideState::Extended(Arc::new(base.name().to_owned()));
        }
        Entity { transform: assembly.transform, components: assembly.components.into(), ..row }
    }

    fn component(&mut self, element: Element<'a>, assembly: &mut Assembly<'_>) -> Result<(), Problem> {
        let (key, is_kept) = (element.key()?, self.is_kept(element)?);
        let class = self.class(element, key.is_some(), is_kept);
        let schema = class.as_ref().ok().and_then(|(_, class)| class.as_deref());
        allow_attributes(element, &[ATTRIBUTES], schema.map_or(&[], |class| &class.fields[..]))?;
        let (id, class) = class?;
        let name = self.scope.as_ref().map_or_else(|| "The component's".into(), |(_, library)| library.class_name(&id));
        let read = |reader: &mut Self, inherited: Option<&Record>, values: Record| {
            let owner = Owner { name: &name, class: class.as_deref(), inherited };
            let table = reader.table(element, owner)?;
            Ok::<_, Problem>(reader.fields(element.children(), owner, values.overlay(&table)))
        };
        if id == builtin::TRANSFORM.id && !(is_kept && key.is_some()) {
            if element.is(&["remove"]) {
                return Err(element.problem("an entity cannot do without its Transform"));
            }
            element.allow(&[&["class", "key", "kept"]])?;
            assembly.transform = read(self, assembly.base.map(|base| &base.transform), assembly.transform.clone())?;
            return Ok(());
        }
        let (mut label, overrides) = (element.get("label").map(Name::new), element.flag("override")?);
        let found = key
            .is_none()
            .then(|| assembly.inherited(&id, label.as_ref()))
            .flatten()
            .filter(|_| overrides != Some(false));
        let role = match (element.is(&["remove"]), overrides.unwrap_or(found.is_some())) {
            (true, _) => Role::Removal,
            (_, true) => Role::Override,
            (_, false) => Role::Own,
        };
        let key = match (key, found) {
            (Some(key), _) if [Entity::PROPERTIES, Entity::TRANSFORM].contains(&key) || assembly.has(key) => {
                return Err(element.problem(format_args!("the entity has another component with the key {key}")));
            }
            (Some(key), _) if role == Role::Own || is_kept => key,
            (Some(key), _) => assembly.target(key, &id).unwrap_or_else(|| {
                let cause = format!("the entity inherits no {name} with the key {key}, so this has no effect");
                self.warn(element.problem(format_args!("{cause}; remove the key to go by class and label")));
                key
            }),
            (None, Some(found)) => {
                label = None;
                found
            }
            (None, None) if role == Role::Own => {
                assembly.added.extend(class.clone());
                assembly.free_key(&id, label.as_ref())
            }
            (None, None) => return Err(element.problem(format_args!("the entity inherits no such {name}"))),
        };
        let inherited = assembly.base.and_then(|base| base.values(key));
        let (enabled, values) = (element.flag("enabled")?, read(self, inherited, Record::EMPTY)?);
        assembly.components.push(Component { key, class: id, role, label, enabled, values });
        Ok(())
    }

    /// With its schema, unless it is kept.
    fn class(
        &mut self,
        element: Element<'a>,
        has_key: bool,
        is_kept: bool,
    ) -> Result<(ClassId, Option<Arc<Class>>), Problem> {
        let text = element.require("class")?;
        let Reference { name, key } = Reference::parse(text);
        let mut script = || self.stated_asset(element, text, Some(AssetKind::Script), is_kept).map(ClassId::Script);
        if key.is_some() || (!is_kept && names_a_file(name)) {
            let id = script().map_err(|why| element.problem(why))?;
            return if is_kept { Ok((id, None)) } else { self.with_schema(element, id) };
        }
        let Some(library) = self.library().filter(|_| !is_kept) else {
            return Ok((ClassId::BuiltIn(text.into()), None));
        };
        let built_in =
            || builtin::addable_components().chain([&*builtin::TRANSFORM]).map(|class| library.class_name(&class.id));
        let exact = builtin::component(name).filter(|_| has_key || name == "Transform").map(|class| class.id.clone());
        let id = exact.or_else(|| library.find_class(name)).or_else(|| {
            let script = self.stated_asset(element, text, Some(AssetKind::Script), false).ok().map(ClassId::Script);
            script.or_else(|| by_name(name, Vec::from_iter(built_in()).into_iter(), |name| name).map(ClassId::BuiltIn))
        });
        let id = id.ok_or_else(|| {
            let all = Vec::from_iter(built_in().chain(library.script_names().iter().map(|(name, _)| name.clone())));
            let hint = match crate::xml::find_file(element.file(), &format!("{name}.lua")) {
                Ok(_) => format!("; write '{name}.lua' to import that file"),
                Err(_) => did_you_mean(name, all.iter().map(Name::as_str)),
            };
            element.problem(format_args!("there is no class '{name}'{hint}"))
        })?;
        self.with_schema(element, id)
    }

    fn with_schema(&self, element: Element<'_>, id: ClassId) -> Result<(ClassId, Option<Arc<Class>>), Problem> {
        let Some((_, library)) = &self.scope else { return Ok((id, None)) };
        let class = library.class(&id).ok_or_else(|| {
            let error =
                if let ClassId::Script(key) = id { library.script(key).and_then(|it| it.error.clone()) } else { None };
            let cause = error.map(|error| format!(": {error}")).unwrap_or_default();
            element.problem(format_args!("'{}' has not loaded as a class{cause}", library.class_name(&id)))
        })?;
        Ok((id, Some(class)))
    }
}

impl Assembly<'_> {
    fn has(&self, key: Key) -> bool {
        self.components.iter().any(|component| component.key == key)
    }

    fn is_free(&self, key: Key) -> bool {
        !self.has(key) && !self.stated.contains(&key)
    }

    fn inherited(&self, class: &ClassId, label: Option<&Name>) -> Option<Key> {
        let fits = |it: &&Component| {
            it.class == *class && (label.is_none() || it.label.as_ref() == label) && self.is_free(it.key)
        };
        self.base?.components.iter().find(fits).map(|component| component.key)
    }

    /// What an override with this key is for: the inherited one that has it, or else the only one of its class.
    fn target(&self, key: Key, class: &ClassId) -> Option<Key> {
        let Some(base) = self.base.filter(|base| base.components.iter().all(|it| it.key != key)) else {
            return Some(key);
        };
        let mut alike = base.components.iter().filter(|it| it.class == *class).map(|it| it.key);
        alike.next().filter(|only| alike.next().is_none() && self.is_free(*only))
    }

    fn free_key(&self, class: &ClassId, label: Option<&Name>) -> Key {
        let label = label.map_or("", Name::as_str);
        let name = match class {
            ClassId::BuiltIn(name) => format!("{name} {label}"),
            ClassId::Script(key) => format!("{key} {label}"),
        };
        let first = self
            .components
            .iter()
            .filter(|it| it.class == *class && it.label.as_deref().unwrap_or("") == label)
            .count();
        (first..usize::MAX)
            .map(|number| implied_key(self.key, &name, number))
            .find(|key| self.is_free(*key))
            .unwrap_or(self.key)
    }

    /// What the file removes stays removed.
    fn follow_recipes(&mut self, library: &dyn Library) {
        while let Some(class) = self.added.pop() {
            let ClassId::Script(script) = class.id else { continue };
            for ingredient in
                class.recipe.iter().filter_map(|name| library.class(&library.resolve_class(script, name)?))
            {
                let mut all = self.components.iter().chain(self.base.into_iter().flat_map(|base| &base.components));
                if ingredient.id != builtin::TRANSFORM.id && !all.any(|had| library.is_a(&had.class, &ingredient.id)) {
                    let key = self.free_key(&ingredient.id, None);
                    self.components.push(Component { key, ..Component::new(ingredient.id.clone(), Record::EMPTY) });
                    self.added.push(ingredient);
                }
            }
        }
    }
}
