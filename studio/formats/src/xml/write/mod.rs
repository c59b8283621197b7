//! Writing the form. A library, where there is one, only adds names for people and marks what an import would refuse.

mod assets;
mod entities;
mod graphs;
mod tracked;
mod values;

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::sync::Arc;

use loam_scene::bulk::Data;
use loam_scene::{AssetKind, ContentHash, Key, Library, World};

use super::text::{push_attribute, push_block};
use super::{Reference, VERSION};
pub use assets::{AssetForm, write_asset, write_game};
pub use tracked::write_tracked;

/// A file's text, and the pieces of bulk data that its components refer to.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub text: String,
    pub pieces: BTreeMap<ContentHash, Data>,
}

struct Writer<'a> {
    written: Written,
    depth: usize,
    /// The last tag may still get attributes.
    is_in_tag: bool,
    is_in_graph: bool,
    /// The comment that follows that tag, unless it turns out empty.
    remark: String,
    scratch: String,
    /// `None` for a tracked file.
    library: Option<&'a dyn Library>,
    /// The asset that takes the name of the file, which the text must not depend on.
    nameless: Option<Key>,
    /// What the rows being written resolve to.
    world: Option<Arc<World>>,
}

impl<'a> Writer<'a> {
    fn new(library: Option<&'a dyn Library>, nameless: Option<Key>) -> Self {
        let written = Written { text: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned(), ..Written::default() };
        let (remark, scratch) = Default::default();
        Self {
            written,
            depth: 0,
            is_in_tag: false,
            is_in_graph: false,
            remark,
            scratch,
            library,
            nameless,
            world: None,
        }
    }

    fn is_tracked(&self) -> bool {
        self.library.is_none()
    }

    fn open(&mut self, tag: &str) {
        if std::mem::replace(&mut self.is_in_tag, true) {
            self.written.text.extend([">", &std::mem::take(&mut self.remark), "\n"]);
        }
        self.indent();
        self.written.text.extend(["<", tag]);
        if self.depth == 0 {
            self.attribute("version", VERSION);
        }
        self.depth += 1;
    }

    fn attribute(&mut self, name: &str, value: impl Display) {
        self.scratch.clear();
        _ = write!(self.scratch, "{value}");
        self.written.text.extend([" ", name, "=\""]);
        push_attribute(&mut self.written.text, &self.scratch);
        self.written.text.push('"');
    }

    fn optional(&mut self, name: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.attribute(name, value));
    }

    fn flag(&mut self, name: &str, is_set: bool) {
        self.optional(name, is_set.then_some(true));
    }

    fn asset(&mut self, attribute: &str, key: Key) {
        let info = self.library.filter(|_| self.nameless != Some(key)).and_then(|library| library.info(key));
        match self.library.filter(|_| info.as_ref().is_some_and(|info| info.kind == AssetKind::Folder)) {
            // The keys of folders are not written.
            Some(library) => self.attribute(attribute, format_args!("/{}", library.path(key))),
            None => self.attribute(attribute, Reference::to(key, info.as_ref().map_or("", |info| &info.name))),
        }
    }

    fn close(&mut self, tag: &str) {
        self.depth -= 1;
        self.remark.clear();
        if std::mem::take(&mut self.is_in_tag) {
            self.written.text.push_str("/>\n");
        } else {
            self.indent();
            self.written.text.extend(["</", tag, ">\n"]);
        }
    }

    fn block(&mut self, tag: &str, text: &str) {
        self.open(tag);
        self.written.text.push('>');
        push_block(&mut self.written.text, text);
        self.written.text.extend(["</", tag, ">\n"]);
        (self.depth, self.is_in_tag) = (self.depth - 1, false);
    }

    fn indent(&mut self) {
        self.written.text.extend(std::iter::repeat_n("  ", self.depth));
    }

    fn lacks_asset(&self, key: Key) -> bool {
        self.library.is_some_and(|library| library.info(key).is_none())
    }

    fn lacks_entity(&self, key: Key) -> bool {
        self.library.is_some() && self.world.as_ref().is_none_or(|world| world.entity(key).is_none())
    }
}
