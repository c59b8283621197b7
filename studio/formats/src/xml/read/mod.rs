//! Making rows and records of elements.
//!
//! In a tracked file, which has no [`Scope`], and wherever the file says `kept`, everything is taken as written.
//! Otherwise names are looked up and values are held against their schema, as for any other edit.

mod assets;
mod components;
mod entities;
mod fields;
mod graphs;
mod messages;
mod names;
mod order;
mod tracked;
mod values;

use std::sync::Arc;

use loam_scene::bulk::Data;
use loam_scene::{AssetKind, Class, ContentHash, Key, Library, Record, ScriptError};
use rustc_hash::FxHashMap;

use super::tree::Element;
use super::{Problem, Problems, Reference, Spot};
use names::Stage;
pub use tracked::{read_format, read_tracked};

/// What the names in a file mean.
pub trait Scope {
    fn library(&self) -> Arc<dyn Library>;

    /// The asset that the element at `from` refers to.
    fn asset(&mut self, reference: Reference<'_>, wanted: Option<AssetKind>, from: &Spot) -> Result<Key, String>;

    /// The table that some Lua returns. The class only tells what an empty table means.
    fn evaluate(&mut self, lua: &str, class: &Class) -> Result<Record, ScriptError>;

    fn warn(&mut self, warning: Problem);

    /// Counts an entity as read, and tells whether to go on.
    fn advance(&mut self) -> bool;
}

/// Reads the content of one file's definitions. Each call gives all the problems that it finds.
pub struct Reader<'a> {
    scope: Option<(&'a mut dyn Scope, Arc<dyn Library>)>,
    data: &'a dyn Fn(ContentHash) -> Result<Data, String>,
    problems: Problems,
    assets: FxHashMap<(&'a str, Option<AssetKind>), Key>,
    stage: Stage,
}

impl<'a> Reader<'a> {
    pub fn new(scope: &'a mut dyn Scope, data: &'a dyn Fn(ContentHash) -> Result<Data, String>) -> Self {
        Self::with(Some(scope), data)
    }

    fn with(scope: Option<&'a mut dyn Scope>, data: &'a dyn Fn(ContentHash) -> Result<Data, String>) -> Self {
        let scope = scope.map(|scope| {
            let library = scope.library();
            (scope, library)
        });
        Self { scope, data, problems: Problems::default(), assets: FxHashMap::default(), stage: Stage::default() }
    }

    fn library(&self) -> Option<Arc<dyn Library>> {
        self.scope.as_ref().map(|(_, library)| library.clone())
    }

    fn is_tracked(&self) -> bool {
        self.scope.is_none()
    }

    fn is_kept(&self, element: Element<'_>) -> Result<bool, Problem> {
        Ok(self.is_tracked() || element.flag("kept")?.unwrap_or(false))
    }

    fn warn(&mut self, warning: Problem) {
        if let Some((scope, _)) = &mut self.scope {
            scope.warn(warning);
        }
    }

    /// As [`Reader::asset`], for the text of the file, which names the same few assets again and again.
    fn stated_asset(
        &mut self,
        at: Element<'_>,
        text: &'a str,
        wanted: Option<AssetKind>,
        is_kept: bool,
    ) -> Result<Key, String> {
        if let Some(known) = self.assets.get(&(text, wanted)) {
            return Ok(*known);
        }
        let found = self.asset(at, text, wanted).inspect(|key| _ = self.assets.insert((text, wanted), *key));
        found.or_else(|why| Reference::parse(text).key.filter(|_| is_kept).ok_or(why))
    }

    fn asset(&mut self, at: Element<'_>, text: &str, wanted: Option<AssetKind>) -> Result<Key, String> {
        let reference = Reference::parse(text);
        match &mut self.scope {
            Some((scope, _)) => scope.asset(reference, wanted, &at.spot()),
            None => reference.key.ok_or_else(|| format!("'{text}' needs its key")),
        }
    }
}

/// The one whose name is `name`, or else is so but for letter case.
fn by_name<T>(name: &str, all: impl Iterator<Item = T> + Clone, name_of: impl Fn(&T) -> &str) -> Option<T> {
    all.clone().find(|it| name_of(it) == name).or_else(|| {
        let folded = fold(name);
        all.into_iter().find(|it| fold(name_of(it)) == folded)
    })
}

fn fold(name: &str) -> String {
    crate::references::fold(name.trim().as_ref())
}

/// A key that is the same at each import, for the `number`th thing of this name in `holder`.
fn implied_key(holder: Key, name: &str, number: usize) -> Key {
    let hash = ContentHash::of(format!("{number} {name}").as_bytes());
    let bits = hash.0[..7].iter().fold(2, |bits, byte| bits << 8 | u64::from(*byte));
    holder.derive(Key::from_bits(bits).unwrap_or(holder))
}
