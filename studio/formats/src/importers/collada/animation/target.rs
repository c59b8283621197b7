//! What a channel's address, such as `arm/rotateX.ANGLE` or `weights(2)`, points to.

use std::collections::VecDeque;

use super::stack::Kind;
use crate::assembly::allowance::Cost;
use crate::importers::collada::tool::Tool;
use crate::importers::collada::xml::Element;

pub(super) struct Target<'a> {
    /// A node, or the source or array of a morph's weights.
    pub(super) owner: Element<'a>,
    /// One of the node's transform elements, or the owner.
    pub(super) element: Element<'a>,
    /// The first of the element's numbers that is written, and how many may be.
    pub(super) first: usize,
    pub(super) room: usize,
    /// Whether it is one cell of a matrix, named by two indices.
    pub(super) is_cell: bool,
}

impl<'a> Target<'a> {
    pub(super) fn of(channel: Element<'a>, tool: Tool) -> Option<Self> {
        let address = channel.attribute("target")?;
        // An id or a sid may itself hold a dot or a bracket.
        let selector_starts = address.rmatch_indices(['.', '(']).map(|(at, _)| at).take(2);
        std::iter::once(address.len()).chain(selector_starts).find_map(|at| {
            let (path, selector) = address.split_at(at);
            Self::select(locate(channel, path, tool)?, selector)
        })
    }

    fn select(element: Element<'a>, selector: &str) -> Option<Self> {
        let kind = Kind::of(element);
        let (owner, width) = match kind {
            Some(kind) => (element.parent()?, kind.width()),
            None => matches!(element.tag(), "source" | "float_array").then_some((element, u16::MAX.into()))?,
        };
        let indices = selector.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let cell = indices.and_then(|indices| indices.split_once(")("));
        let index = |text: &str| text.trim().parse::<u16>().ok().map(usize::from);
        let first = match (selector.to_uppercase().as_str(), cell) {
            ("", _) => return Some(Self { owner, element, first: 0, room: width, is_cell: false }),
            (".X", _) => 0,
            (".Y", _) => 1,
            (".Z", _) => 2,
            (".W", _) => 3,
            (".ANGLE", _) => kind?.angle()?,
            (_, Some((column, row))) => index(row)? * 4 + index(column)?,
            _ => index(indices?)?,
        };
        let is_cell = cell.is_some() && kind == Some(Kind::Matrix);
        (first < width).then_some(Self { owner, element, first, room: 1, is_cell })
    }
}

/// An id, and then sids, each of which is looked for breadth first.
fn locate<'a>(channel: Element<'a>, path: &str, tool: Tool) -> Option<Element<'a>> {
    let by_id =
        |id| ["node", "source", "float_array", "controller", "visual_scene"].iter().find_map(|t| channel.find(t, id));
    let from = |(id, sids): (_, &str)| sids.split('/').try_fold(by_id(id)?, |scope, sid| by_sid(scope, sid, tool));
    by_id(path).or_else(|| from(path.split_once('/')?)).or_else(|| from(path.rsplit_once('/')?))
}

fn by_sid<'a>(scope: Element<'a>, sid: &str, tool: Tool) -> Option<Element<'a>> {
    let mut queue = VecDeque::from([scope]);
    while let Some(parent) = queue.pop_front() {
        scope.spend(Cost::Elements, 1 + parent.children().count()).ok()?;
        if let Some(found) = parent.children().find(|child| child.attribute("sid") == Some(sid)) {
            // Blender aims at a matrix that the node lacks. That of a node beneath it is not what was meant.
            return (tool != Tool::Blender || parent == scope || Kind::of(found).is_none()).then_some(found);
        }
        queue.extend(parent.children());
    }
    None
}
