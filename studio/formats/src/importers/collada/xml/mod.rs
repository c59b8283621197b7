//! The document: its elements by id, its lines, the warnings about it and what it has cost.

mod element;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use roxmltree::{Node, NodeId};
use rustc_hash::FxHashMap;

use super::Result;
use crate::assembly::allowance::Allowance;
use crate::assembly::warnings::Warnings;
use crate::markup;
pub(super) use element::Element;

/// How deep elements may nest, and the nodes of a scene.
pub(super) const MAX_DEPTH: usize = 1000;

struct Document<'a> {
    text: &'a str,
    /// By tag and id, since exporters give a node and its geometry the same id. Each list is in the file's order.
    ids: FxHashMap<(&'a str, &'a str), Vec<Node<'a, 'a>>>,
    /// Each `<asset>`, by its parent.
    assets: FxHashMap<NodeId, Node<'a, 'a>>,
    line_ends: OnceCell<Vec<usize>>,
    arrays: RefCell<FxHashMap<NodeId, Rc<Vec<f32>>>>,
    warnings: RefCell<Warnings>,
    allowance: Allowance,
}

/// Parses `bytes`, and lends the root element to `read`.
pub(super) fn with_root<T>(bytes: &[u8], read: impl FnOnce(Element) -> Result<T>) -> Result<(T, Warnings)> {
    markup::with_document(&markup::decode(bytes)?, |xml| {
        let document = Document::new(xml)?;
        let result = read(Element::new(xml.root_element(), &document))?;
        document.allowance.check()?;
        Ok((result, document.warnings.into_inner()))
    })?
}

impl<'a> Document<'a> {
    fn new(xml: &'a roxmltree::Document<'a>) -> Result<Self> {
        let (ids, assets, line_ends, arrays, warnings, allowance) = Default::default();
        let mut document = Self { text: xml.input_text(), ids, assets, line_ends, arrays, warnings, allowance };
        let mut path: Vec<Node> = Vec::new();
        for node in xml.descendants().filter(Node::is_element) {
            while path.pop_if(|last| Some(*last) != node.parent()).is_some() {}
            if path.len() == MAX_DEPTH {
                let cause = format!("elements nest more than {MAX_DEPTH} deep, the limit");
                return Err(Element::new(node, &document).error(cause));
            }
            let tag = node.tag_name().name();
            if let Some(id) = node.attribute("id") {
                let namesakes = document.ids.entry((tag, id.trim())).or_default();
                // Some tools write an empty element ahead of the real one.
                namesakes.pop_if(|earlier| tag != "node" && !earlier.has_children());
                namesakes.push(node);
            }
            if let ("asset", Some(parent)) = (tag, path.last()) {
                document.assets.insert(parent.id(), node);
            }
            path.push(node);
        }
        Ok(document)
    }

    fn line_at(&self, offset: usize) -> usize {
        let ends = self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|(end, _)| end).collect());
        ends.partition_point(|end| *end < offset) + 1
    }
}
