//! The kinds of asset.

use std::fmt;

use crate::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct AssetInfo {
    pub name: Name,
    pub kind: AssetKind,
}

impl AssetInfo {
    /// What an instance is called. Kits name their files like `wall.gltf.glb`, which leaves a model an extension.
    pub(crate) fn instance_name(&self) -> &str {
        let is_format = |end: &str| ["gltf", "glb", "dae", "obj", "fbx"].iter().any(|it| end.eq_ignore_ascii_case(it));
        match self.name.rsplit_once('.') {
            Some((stem, end)) if self.kind == AssetKind::Model && !stem.is_empty() && is_format(end) => stem,
            _ => &self.name,
        }
    }
}

macro_rules! asset_kinds {
    ($($kind:ident),*) => {
        /// What an asset is. The names are stored in files and used by `Field.Asset`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum AssetKind { $($kind),* }

        impl AssetKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind)),* }
            }
        }
    };
}

asset_kinds!(Folder, World, Type, Model, Mesh, Material, Texture, Clip, Script, Sound, Font, Source, Settings, Graph);

impl AssetKind {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// Whether a field that asks for this kind takes `other`. A model is a read-only type.
    pub fn accepts(self, other: Self) -> bool {
        self == other || (self == Self::Type && other == Self::Model)
    }

    /// Whether an asset of this kind and name is known to scripts by that name, which must then be unique.
    pub fn has_class_name(self, name: &str) -> bool {
        self == Self::Graph || (self == Self::Script && ScriptRole::of(name) == ScriptRole::Class)
    }

    pub fn has_entities(self) -> bool {
        matches!(self, Self::World | Self::Type | Self::Model)
    }
}

impl fmt::Display for AssetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a script is for, which the end of its asset's name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptRole {
    /// A component class, message or module.
    Class,
    Tool,
    Test,
}

impl ScriptRole {
    pub fn of(asset_name: &str) -> Self {
        match asset_name.rsplit_once('.') {
            Some((_, suffix)) if suffix.eq_ignore_ascii_case("tool") => Self::Tool,
            Some((_, suffix)) if suffix.eq_ignore_ascii_case("test") => Self::Test,
            _ => Self::Class,
        }
    }
}
