//! What is stored about rules: a world's order of them, and the entities that drop one.

use super::{BuiltIn, declare};
use crate::{AssetKind, Component, Field, Key, Record, ScriptFilter, Value};

/// The callback that makes a class a rule.
pub const JUDGE: &str = "OnJudge";

const RULES: ScriptFilter = ScriptFilter { noun: "rule", method: JUDGE };

pub static EXEMPTION: BuiltIn = declare!(
    "Exemption",
    "Switches one rule off for this entity. The other rules still hold.",
    [
        rule_field(),
        Field::choice("role", &RuleRole::ALL.map(RuleRole::name))
            .tip("Whether the rule passes over what the entity sends, what it is sent, or both"),
    ],
);

/// The part that an entity plays in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleRole {
    Both,
    Sender,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exemption {
    pub rule: Key,
    pub role: RuleRole,
}

/// An item of a world's `rules`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleLayer {
    /// `None` until the designer has chosen one.
    pub rule: Option<Key>,
    pub is_enabled: bool,
}

fn rule_field() -> Field {
    Field { filter: Some(RULES), ..Field::asset("rule", AssetKind::Script) }
        .tip("A class that has OnJudge, with those that extend it. It is tuned on the entity that has it")
}

pub(super) fn layers_field() -> Field {
    let layer = vec![rule_field(), Field::bool("enabled", true).tip("Switches the rule off for the whole world")];
    Field::list("rules", Field::record("", layer))
        .tip("The order in which the world's rules judge a message. Those that are not listed come last")
}

impl RuleRole {
    pub const ALL: [Self; 3] = [Self::Both, Self::Sender, Self::Target];

    pub fn name(self) -> &'static str {
        match self {
            Self::Both => "Both",
            Self::Sender => "Sender",
            Self::Target => "Target",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self == other || self == Self::Both || other == Self::Both
    }
}

impl Exemption {
    /// What a component says, if it is an exemption that names a rule. It may be disabled.
    pub fn of(component: &Component) -> Option<Self> {
        let values = (component.class == EXEMPTION.id).then_some(&component.values)?;
        let role = values.get("role").and_then(Value::as_str).and_then(RuleRole::from_name);
        Some(Self { rule: values.get("rule")?.as_asset()?, role: role.unwrap_or(RuleRole::Both) })
    }

    pub fn values(self) -> Record {
        Record::EMPTY.with("rule", Value::Asset(self.rule)).with("role", self.role.name())
    }
}

impl RuleLayer {
    pub fn all_in(world_settings: &Record) -> Vec<Self> {
        let layers = world_settings.get("rules").and_then(Value::as_list).unwrap_or_default();
        let read = |layer: &Record| Self {
            rule: layer.get("rule").and_then(Value::as_asset),
            is_enabled: layer.get("enabled").and_then(Value::as_bool).unwrap_or(true),
        };
        layers.iter().filter_map(Value::as_record).map(read).collect()
    }

    pub fn value(self) -> Value {
        Record::EMPTY.with("rule", self.rule.map_or(Value::Nil, Value::Asset)).with("enabled", self.is_enabled).into()
    }

    /// The layer that a class belongs to: its own, or else that of the nearest class that it extends.
    pub fn place_of(layers: &[Self], script: Key, ancestors: &[Key]) -> Option<usize> {
        let mut lineage = [script].into_iter().chain(ancestors.iter().copied());
        lineage.find_map(|class| layers.iter().position(|layer| layer.rule == Some(class)))
    }
}
