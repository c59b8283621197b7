use std::fmt;

use loam_scene::Key;

/// How an attribute names an asset, a class or an entity: `name`, `name #key` or `#key`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference<'a> {
    pub name: &'a str,
    pub key: Option<Key>,
}

impl<'a> Reference<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let keyed = text.trim_end().rsplit_once('#').and_then(|(name, digits)| {
            let name = name.strip_suffix(' ').or(name.is_empty().then_some(name))?;
            Some(Self { name, key: Some(digits.parse().ok().filter(|_| digits.len() == 16)?) })
        });
        keyed.unwrap_or(Self { name: text.trim(), key: None })
    }

    pub(super) fn to(key: Key, name: &'a str) -> Self {
        Self { name, key: Some(key) }
    }
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key {
            Some(key) if self.name.is_empty() => write!(f, "#{key}"),
            Some(key) => write!(f, "{} #{key}", self.name),
            None => f.write_str(self.name),
        }
    }
}
