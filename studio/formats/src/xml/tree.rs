//! A parsed file that owns its text, so that it can be read on one thread and stored on another. It is flat, so no depth
//! of nesting costs any stack.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::text::push_unescaped;
use super::{Problem, VERSION, scalars};
use crate::markup;
use crate::text::with_line_feeds;

pub(super) struct Tree {
    path: PathBuf,
    strings: String,
    /// In the order of the file.
    nodes: Vec<Node>,
    attributes: Vec<[Span; 2]>,
}

type Span = [u32; 2];

struct Node {
    tag: Span,
    attributes: Span,
    text: Span,
    /// The index after its last descendant.
    end: u32,
    line: u32,
    text_line: u32,
}

/// An element of a file.
#[derive(Clone)]
pub struct Spot {
    tree: Arc<Tree>,
    index: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    tree: &'a Arc<Tree>,
    index: u32,
}

impl Spot {
    pub fn file(&self) -> &Path {
        &self.tree.path
    }

    pub fn problem(&self, cause: impl Display) -> Problem {
        self.element().problem(cause)
    }

    pub(super) fn element(&self) -> Element<'_> {
        Element { tree: &self.tree, index: self.index }
    }

    /// The root of a file, unless its version is too new.
    pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        let failed = |error| Problem::of_decoding(path, &error);
        let decoded = markup::decode(bytes).map_err(failed)?;
        let text = with_line_feeds(&decoded);
        let tree = markup::with_document(text.trim_end_matches('\u{1a}'), |xml| Tree::of(path, xml)).map_err(failed)?;
        let root = Self { tree: Arc::new(tree), index: 0 };
        match root.element().parsed("version", scalars::integer)? {
            Some(version) if version > i64::from(VERSION) => Err(root.problem(format_args!(
                "the file is of version {version}, and this Loam reads up to {VERSION}; update Loam"
            ))),
            _ => Ok(root),
        }
    }
}

impl Tree {
    fn of(path: &Path, xml: &roxmltree::Document<'_>) -> Self {
        let mut tree =
            Self { path: path.to_owned(), strings: String::new(), nodes: Vec::new(), attributes: Vec::new() };
        let (mut open, mut line, mut counted) = (Vec::new(), 1, 0);
        let lines_in =
            |from: usize, to: usize| xml.input_text()[from..to].bytes().filter(|b| *b == b'\n').count() as u32;
        for node in xml.descendants().filter(roxmltree::Node::is_element) {
            while let Some((_, index)) = open.pop_if(|(last, _): &mut (_, usize)| Some(*last) != node.parent()) {
                tree.nodes[index].end = tree.nodes.len() as u32;
            }
            line += lines_in(std::mem::replace(&mut counted, node.range().start), counted);
            let tag = tree.add(|strings| strings.push_str(node.tag_name().name()));
            let first_attribute = tree.attributes.len() as u32;
            // A repair turns the colon of a prefix into an underscore.
            let is_foreign = |name: &str| ["xml", "xsi_"].iter().any(|start| name.starts_with(start));
            for attribute in node.attributes().filter(|it| it.namespace().is_none() && !is_foreign(it.name())) {
                let name = tree.add(|strings| strings.push_str(attribute.name()));
                let value = tree.add(|strings| push_unescaped(strings, attribute.value()));
                tree.attributes.push([name, value]);
            }
            let is_leaf = node.first_element_child().is_none();
            let is_text = |child: &roxmltree::Node<'_, '_>| {
                child.is_text() && (is_leaf || child.text().is_some_and(|text| !text.trim().is_empty()))
            };
            let texts = || node.children().filter(is_text);
            let text =
                tree.add(|strings| texts().for_each(|it| push_unescaped(strings, it.text().unwrap_or_default())));
            let text_line = line + texts().next().map_or(0, |first| lines_in(counted, first.range().start));
            open.push((node, tree.nodes.len()));
            let attributes = [first_attribute, tree.attributes.len() as u32];
            tree.nodes.push(Node { tag, attributes, text, end: 0, line, text_line });
        }
        for (_, index) in open {
            tree.nodes[index].end = tree.nodes.len() as u32;
        }
        tree
    }

    fn add(&mut self, push: impl FnOnce(&mut String)) -> Span {
        let start = self.strings.len() as u32;
        push(&mut self.strings);
        [start, self.strings.len() as u32]
    }

    fn string(&self, [start, end]: Span) -> &str {
        &self.strings[start as usize..end as usize]
    }
}

impl<'a> Element<'a> {
    pub(super) fn tag(self) -> &'a str {
        self.tree.string(self.node().tag)
    }

    /// Whether its tag is one of these, in any letter case.
    pub(super) fn is(self, tags: &[&str]) -> bool {
        let own = self.tag();
        tags.iter().any(|tag| tag.eq_ignore_ascii_case(own))
    }

    pub(super) fn is_root(self) -> bool {
        self.index == 0
    }

    pub(super) fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let ([start, end], tree) = (self.node().attributes, &**self.tree);
        tree.attributes[start as usize..end as usize]
            .iter()
            .map(|[name, value]| (tree.string(*name), tree.string(*value)))
    }

    pub(super) fn get(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(super) fn text(self) -> &'a str {
        self.tree.string(self.node().text)
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index: u32| (index < self.node().end).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.node().end))
    }

    /// Itself, and all within it.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.node().end).map(move |index| Self { index, ..self })
    }

    pub(super) fn problem(self, cause: impl Display) -> Problem {
        Problem::new(self.file(), Some(self.node().line), cause)
    }

    /// `line` counts from 1 at the start of its text.
    pub(super) fn problem_in_text(self, line: u32, cause: impl Display) -> Problem {
        Problem::new(self.file(), Some(self.node().text_line.saturating_add(line.saturating_sub(1))), cause)
    }

    pub(super) fn line(self) -> u32 {
        self.node().line
    }

    pub(super) fn file(self) -> &'a Path {
        &self.tree.path
    }

    pub(super) fn spot(self) -> Spot {
        Spot { tree: self.tree.clone(), index: self.index }
    }

    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index as usize]
    }
}
