use std::fmt::Display;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use percent_encoding::percent_decode_str;
use roxmltree::Node;

use super::{Document, Result};
use crate::DecodeError;
use crate::assembly::allowance::{Allowance, Cost};
use crate::assembly::values::tidy_name;
use crate::numbers::{COMMA_WARNING, decimal, read_list, whole};

/// Namespaces are ignored, since 1.4 and 1.5 differ in little else.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    node: Node<'a, 'a>,
    document: &'a Document<'a>,
}

impl<'a> Element<'a> {
    pub(super) fn new(node: Node<'a, 'a>, document: &'a Document<'a>) -> Self {
        Self { node, document }
    }

    pub(crate) fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(crate) fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).map(str::trim).filter(|value| !value.is_empty())
    }

    /// Its name, or failing that its id.
    pub(crate) fn label(self) -> Option<String> {
        tidy_name(self.attribute("name")).or_else(|| tidy_name(self.attribute("id")))
    }

    pub(crate) fn text(self) -> &'a str {
        self.texts().map(str::trim).find(|text| !text.is_empty()).unwrap_or_default()
    }

    /// The bytes of the document that it covers.
    pub(crate) fn range(self) -> Range<usize> {
        self.node.range()
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.node.parent_element().map(|node| Self { node, ..self })
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub(crate) fn all(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.tag() == tag)
    }

    pub(crate) fn child(self, tag: &'static str) -> Option<Self> {
        self.all(tag).next()
    }

    /// Those at any depth.
    pub(crate) fn beneath(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.node.descendants().map(move |node| Self { node, ..self }).filter(move |element| element.tag() == tag)
    }

    /// The `<asset>` elements that bear on it, the nearest first.
    pub(crate) fn assets(self) -> impl Iterator<Item = Self> {
        let assets = self.node.ancestors().filter_map(move |owner| self.document.assets.get(&owner.id()));
        assets.map(move |node| Self { node: *node, ..self })
    }

    /// The element with this tag that `url` names. Of several with its id, the nearest to this one.
    pub(crate) fn find(self, tag: &str, url: &str) -> Option<Self> {
        let nearest = |id: &str| {
            let namesakes = self.document.ids.get(&(tag, id))?;
            let first_in = |scope: Node| {
                let after = namesakes.partition_point(|node| node.range().start < scope.range().start);
                namesakes.get(after).filter(|node| node.range().start < scope.range().end)
            };
            self.node.ancestors().find_map(first_in).map(|node| node.id())
        };
        let id = url.strip_prefix('#').unwrap_or(url);
        let decoded = || nearest(&percent_decode_str(id).decode_utf8_lossy());
        let found = nearest(id).or_else(decoded).or_else(|| nearest(url))?;
        Some(Self { node: self.node.document().get_node(found)?, ..self })
    }

    /// The element with this tag that an attribute names.
    pub(crate) fn follow(self, attribute: &str, tag: &str) -> Result<Self> {
        let url = self.attribute(attribute).ok_or_else(|| self.error(format_args!("it has no {attribute}")))?;
        self.find(tag, url).ok_or_else(|| match url.find('#') {
            Some(1..) => self.error(format_args!("'{url}' is in another file, and only this one is read")),
            _ => self.error(format_args!("there is no <{tag}> '{url}'")),
        })
    }

    /// The list of numbers that it holds, some of which may not be finite.
    pub(crate) fn array(self) -> Result<Rc<Vec<f32>>> {
        if let Some(known) = self.document.arrays.borrow().get(&self.node.id()) {
            return Ok(known.clone());
        }
        let array = Rc::new(self.decimals(|number| number as f32)?);
        self.document.arrays.borrow_mut().insert(self.node.id(), array.clone());
        Ok(array)
    }

    /// A short list of finite numbers.
    pub(crate) fn numbers(self) -> Result<Vec<f64>> {
        let numbers = self.decimals(|number| number)?;
        let is_finite = numbers.iter().all(|number| (*number as f32).is_finite());
        if is_finite { Ok(numbers) } else { Err(self.error("a number is not finite")) }
    }

    /// The first number that it holds. Anything else there is left out with a warning.
    pub(crate) fn number(self) -> Option<f64> {
        self.leave_out(self.numbers())?.first().copied()
    }

    pub(crate) fn is_true(self) -> bool {
        self.text() == "1" || self.text().eq_ignore_ascii_case("true")
    }

    /// Adds the integers that it holds to `list`.
    pub(crate) fn read_integers(self, list: &mut Vec<i32>) -> Result<()> {
        let read = self.texts().try_for_each(|text| read_list(text, whole, list));
        read.map_err(|word| self.error(format_args!("'{word}' is not a whole number of 32 bits")))
    }

    pub(crate) fn whole_attribute(self, name: &str) -> Result<Option<usize>> {
        let read = |text| {
            let number = whole(text).and_then(|number| usize::try_from(number).ok());
            number.ok_or_else(|| self.error(format_args!("its {name}, '{text}', is not from 0 to {}", i32::MAX)))
        };
        self.attribute(name).map(read).transpose()
    }

    pub(crate) fn allowance(self) -> &'a Allowance {
        &self.document.allowance
    }

    pub(crate) fn spend(self, cost: Cost, amount: usize) -> Result<()> {
        self.allowance().spend(cost, amount).map_err(|error| self.place(error))
    }

    pub(crate) fn error(self, cause: impl Display) -> DecodeError {
        self.place(DecodeError::new(cause))
    }

    /// Says that `error` is in this element, unless it has a place.
    pub(crate) fn place(self, error: DecodeError) -> DecodeError {
        if error.place.is_some() {
            return error;
        }
        error.within(format_args!("line {}: <{}>", self.document.line_at(self.range().start), self.tag()))
    }

    pub(crate) fn warn(self, warning: impl Display) {
        self.warn_of_file(self.error(warning));
    }

    pub(crate) fn warn_of_file(self, warning: impl Display) {
        self.document.warnings.borrow_mut().add(warning);
    }

    /// Turns an error into a warning, where the model can do without what failed.
    pub(crate) fn leave_out<T>(self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.warn_of_file(format_args!("{error}; it was left out"))).ok()
    }

    /// A comment may part the text.
    fn texts(self) -> impl Iterator<Item = &'a str> {
        self.node.children().filter(Node::is_text).filter_map(|text| text.text())
    }

    fn decimals<T: Send>(self, narrow: impl Fn(f64) -> T + Sync) -> Result<Vec<T>> {
        let (mut list, has_commas) = (Vec::new(), AtomicBool::new(false));
        let read = |word: &str| {
            let number = decimal(word)?;
            if number.has_comma {
                has_commas.store(true, Ordering::Relaxed);
            }
            Some(narrow(number.value))
        };
        let read = self.texts().try_for_each(|text| read_list(text, read, &mut list));
        read.map_err(|word| self.error(format_args!("'{word}' is not a number")))?;
        if has_commas.into_inner() {
            self.warn_of_file(COMMA_WARNING);
        }
        Ok(list)
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node.id() == other.node.id()
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node.id().hash(state);
    }
}
