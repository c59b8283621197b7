//! A delta in words.
#![allow(unused)]

use std::sync::Arc;

use loam_scene::{AssetKind, Key};

use crate::{Delta, Mark, Result, Version};

#[derive(Clone, Debug, PartialEq)]
pub struct AssetDiff {
    pub key: Key,
    /// Afterwards, or for a deleted one before.
    pub path: String,
    pub kind: AssetKind,
    pub mark: Mark,
    /// The old path, if the asset itself was moved or renamed.
    pub moved_from: Option<String>,
    pub fields: Vec<FieldDiff>,
    /// A script's text before and after, if that differs.
    pub text: Option<[Arc<str>; 2]>,
    /// The first of those that differ, by path.
    pub entities: Vec<EntityDiff>,
    /// How many differ in all: added, changed and deleted.
    pub entity_counts: [usize; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityDiff {
    pub key: Key,
    /// Such as `Gate/Lever`.
    pub path: String,
    pub mark: Mark,
    pub fields: Vec<FieldDiff>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDiff {
    /// Such as `Transform.position`, `parent` or `Light`.
    pub label: String,
    /// `None` where it is not set.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// By path. `before` is where the delta starts. Each asset lists at most `most_entities`.
pub fn describe(before: &dyn Version, delta: &Delta, most_entities: usize) -> Result<Vec<AssetDiff>> {
    todo!()
}

/// A commit message: `title`, or one made for it, and then what changed, by name.
pub fn summarise(title: Option<&str>, before: &dyn Version, delta: &Delta) -> Result<String> {
    todo!()
}
