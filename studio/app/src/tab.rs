//! The name of a tab of the dock, by which requests ask for it and layouts store it.

use std::fmt;

use loam_scene::{AssetKind, Key};
use serde::de::{EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tab {
    /// With its title, which is one word and must never change.
    Panel(&'static str),
    /// With the bits of the script's key.
    Script(u64),
    Graph(u64),
}

/// The panels that other code asks for. The rest are named only in the table of panels.
impl Tab {
    pub(crate) const ENTITIES: Self = Self::Panel("Entities");
    pub(crate) const VIEWPORT: Self = Self::Panel("Viewport");
    pub(crate) const PROPERTIES: Self = Self::Panel("Properties");
    pub(crate) const ASSETS: Self = Self::Panel("Assets");
    pub(crate) const CONSOLE: Self = Self::Panel("Console");
    pub(crate) const PROBLEMS: Self = Self::Panel("Problems");
    pub(crate) const DEBUGGER: Self = Self::Panel("Debugger");
    pub(crate) const HISTORY: Self = Self::Panel("History");
    pub(crate) const IMPORTS: Self = Self::Panel("Imports");
    pub(crate) const TEAM: Self = Self::Panel("Team");
    pub(crate) const SEARCH: Self = Self::Panel("Search");
    pub(crate) const BUILD: Self = Self::Panel("Build");
}

impl Tab {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Panel(title) => title,
            Self::Script(_) => "Script",
            Self::Graph(_) => "Graph",
        }
    }

    /// The asset that it edits.
    pub(crate) fn document(self) -> Option<(Key, AssetKind)> {
        match self {
            Self::Panel(_) => None,
            Self::Script(bits) => Some((Key::from_bits(bits)?, AssetKind::Script)),
            Self::Graph(bits) => Some((Key::from_bits(bits)?, AssetKind::Graph)),
        }
    }
}

/// Each panel is stored as a variant of its own: `History`, beside `Script(7)`.
impl Serialize for Tab {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Panel(title) => serializer.serialize_unit_variant("Tab", 0, title),
            Self::Script(bits) | Self::Graph(bits) => serializer.serialize_newtype_variant("Tab", 0, self.name(), bits),
        }
    }
}

impl<'de> Deserialize<'de> for Tab {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Tab", &[], StoredTab)
    }
}

struct StoredTab;

#[derive(Deserialize)]
#[serde(field_identifier)]
enum StoredName {
    Script,
    Graph,
    Panel(String),
}

impl<'de> Visitor<'de> for StoredTab {
    type Value = Tab;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a tab")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, stored: A) -> Result<Tab, A::Error> {
        match stored.variant()? {
            (StoredName::Script, bits) => bits.newtype_variant().map(Tab::Script),
            (StoredName::Graph, bits) => bits.newtype_variant().map(Tab::Graph),
            // Preferences are read once, so their few titles can be kept for good.
            (StoredName::Panel(title), rest) => rest.unit_variant().map(|()| Tab::Panel(title.leak())),
        }
    }
}
