use std::fmt;

use loam_scene::{Key, Library};

use crate::Assets;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub severity: Severity,
    /// The path of the asset that it is in; `None` for the file as a whole.
    pub asset: Option<String>,
    /// The names from a root down to the entity.
    pub entity: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// Those of the asset and the entity.
    pub keys: (Option<Key>, Option<Key>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It fails the check.
    Error,
    Warning,
}

pub(super) const DAMAGED: &str = "the file is damaged";

impl Problem {
    /// Whether it is the file that is at fault, and not what was put in it.
    pub fn is_damage(&self) -> bool {
        self.message.starts_with(DAMAGED)
    }

    pub(crate) fn warning(assets: &Assets, key: Option<Key>, line: Option<u32>, message: String) -> Self {
        let asset = key.map(|key| assets.path(key));
        Self { severity: Severity::Warning, asset, entity: None, line, message, keys: (key, None) }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.severity.name())?;
        if let Some(asset) = &self.asset {
            write!(f, "{asset}{}: ", self.line.map(|line| format!(":{line}")).unwrap_or_default())?;
        }
        if let Some(entity) = &self.entity {
            write!(f, "'{entity}': ")?;
        }
        f.write_str(&self.message)
    }
}
