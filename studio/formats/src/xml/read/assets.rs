//! The content of assets, and the settings of a game.

use loam_scene::{AssetKind, Class, Key, Name, Record, Value, builtin};

use super::Reader;
use super::fields::Owner;
use crate::xml::tree::Element;
use crate::xml::{Definition, GameSettings, Problem, Problems, Rows, ScriptForm};

impl<'a> Reader<'a> {
    /// The entities of a world, type or model, which has the key `asset`. A model's go beneath its root, `top`.
    pub fn rows(&mut self, definition: &'a Definition, asset: Key, top: Option<Key>) -> Result<Rows, Problems> {
        let rows = self.entities(definition.spot.element(), asset, top);
        self.problems.or(rows)
    }

    /// The fields that it sets.
    pub fn values(&mut self, definition: &'a Definition) -> Result<Record, Problems> {
        let (element, kind) = (definition.spot.element(), definition.kind);
        if definition.is_implied || kind == AssetKind::Script {
            return Ok(Record::EMPTY);
        }
        let is_record = |it: &Element<'_>| definition.model.is_some() && it.is(&["imported"]);
        let is_field = |it: &Element<'_>| !(is_record(it) || (element.is_root() && it.is(&["uses", "include"])));
        let values = if kind.has_entities() {
            let settings = || element.children().filter(|child| child.is(&["settings"]));
            settings().for_each(|settings| _ = self.problems.note(settings.allow_only(&[])));
            self.fields_of(kind, settings().flat_map(Element::children))
        } else if kind == AssetKind::Graph {
            self.graph(element)
        } else {
            self.fields_of(kind, element.children().filter(is_field))
        };
        self.problems.or(values)
    }

    /// What a reimport of a model or its part goes by.
    pub fn imported(&mut self, definition: &'a Definition) -> Result<Record, Problems> {
        let records = definition.spot.element().children().filter(|child| child.is(&["imported"]));
        let owner = Owner { name: "The imported", class: None, inherited: None };
        let values = self.fields(records.flat_map(Element::children), owner, Record::EMPTY);
        self.problems.or(values)
    }

    pub fn script(&mut self, definition: &'a Definition) -> Result<ScriptForm, Problem> {
        let element = definition.spot.element();
        element.allow_children(&["text", "lastGood", "alias"])?;
        Ok(ScriptForm { text: definition.inline_text().into(), ..self.script_notes(element.children())? })
    }

    /// All of a script but its text.
    pub(super) fn script_notes(&mut self, elements: impl Iterator<Item = Element<'a>>) -> Result<ScriptForm, Problem> {
        let mut script = ScriptForm::default();
        for child in elements {
            child.allow_children(&[])?;
            child.allow(&[if child.is(&["alias"]) { &["name", "script"] } else { &[] }])?;
            if child.is(&["lastGood"]) {
                script.last_good = Some(child.text().into());
            } else if child.is(&["alias"]) {
                let text = child.require("script")?;
                let key = (self.stated_asset(child, text, Some(AssetKind::Script), false))
                    .or_else(|why| self.stated_asset(child, text, Some(AssetKind::Graph), false).map_err(|_| why));
                script.aliases.push((Name::new(child.require("name")?), key.map_err(|why| child.problem(why))?));
            }
        }
        script.aliases.sort();
        Ok(script)
    }

    /// The fields of the project's settings that it sets.
    pub fn settings(&mut self, settings: &'a GameSettings) -> Result<Record, Problems> {
        let element = settings.spot.element();
        if !element.is(&["game"]) {
            let values = self.fields_of(AssetKind::Settings, element.children());
            return self.problems.or(values);
        }
        let start = element.get("init").map(|name| self.stated_asset(element, name, Some(AssetKind::World), false));
        let start = start
            .transpose()
            .map_err(|why| element.problem(format_args!("'init' names the start world, but {why}")))?;
        let values = [("title", element.get("name").map(Value::from)), ("startWorld", start.map(Value::Asset))];
        Ok(values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }

    fn fields_of(&mut self, kind: AssetKind, elements: impl Iterator<Item = Element<'a>>) -> Record {
        let fieldless = Class::built_in(kind.name(), "", Vec::new());
        let class = builtin::asset_class(kind).map_or(&fieldless, |class| &**class);
        self.fields(elements, Owner { name: kind.name(), class: Some(class), inherited: None }, Record::EMPTY)
    }
}
