//! How large elements want to be. Widths come first and need no heights, so each node is measured once for each axis.

use glam::Vec2;
use loam_scene::Key;
use smallvec::SmallVec;

use super::element::{Element, Line, Placement};
use super::{Interface, Press};

/// A child as its parent sees it along one axis. The sizes leave out its margins.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub key: Key,
    pub rect: Placement,
    pub size: f32,
    least: f32,
    /// Whether a line that stretches its children may do so to this one.
    is_elastic: bool,
}

pub(super) type Items = SmallVec<[Item; 4]>;

const BUTTON_PADDING: Vec2 = Vec2::new(28.0, 12.0);
const EMPTY_BUTTON: Vec2 = Vec2::new(160.0, 56.0);
/// Between a text and the edge of the image behind it.
const PANEL_PADDING: Vec2 = Vec2::new(16.0, 8.0);

impl Element {
    /// The room between its edge and its own text and children.
    pub(super) fn padding(&self) -> Vec2 {
        let (look, is_fitted) = (&self.look, self.rect.size.cmpeq(Vec2::ZERO));
        let usual = match self.line {
            Some(line) if line.padding > 0.0 || look.button.is_none() || look.image.is_some() => {
                return Vec2::splat(line.padding);
            }
            _ if look.image.as_ref().is_some_and(|image| image.own_size().is_some()) => Vec2::ZERO,
            _ if look.button.is_some() => BUTTON_PADDING,
            _ if look.image.is_some() && look.label.is_some() => PANEL_PADDING,
            _ => Vec2::ZERO,
        };
        // A size that was given may be small, and keeps only a little of itself from a label.
        Vec2::select(is_fitted, usual, usual.min(self.rect.size / 12.0) * f32::from(look.label.is_some()))
    }

    /// Its size along an axis, around content of this size, or with no content.
    fn around(&self, axis: usize, content: Option<f32>, width: Option<f32>) -> f32 {
        let image = self.look.image.as_ref();
        // A picture with one side given keeps its proportions.
        let other_side = [Some(self.rect.size.y).filter(|height| *height > 0.0), width][axis];
        let picture = image.and_then(|image| image.own_size()).map(|size| match other_side {
            _ if self.rect.stretch.test(axis) => 0.0,
            Some(other) => size[axis] * other / size[1 - axis],
            None => size[axis],
        });
        match (content, picture) {
            (Some(content), _) => (content + self.padding()[axis] * 2.0).max(picture.unwrap_or(0.0)),
            (None, Some(picture)) => picture,
            _ if self.rect.stretch.test(axis) => 0.0,
            _ if self.look.button.is_some() => EMPTY_BUTTON[axis],
            _ => image.map_or(self.padding()[axis] * 2.0, |image| image.bare_size()[axis]),
        }
    }
}

impl Interface {
    /// The least width that a node accepts, and the one that it would like.
    fn widths(&mut self, key: Key, press: &mut Press<'_>) -> (f32, f32) {
        let Some(node) = self.nodes.get_mut(&key) else { return (0.0, 0.0) };
        let (given, line) = (node.element.rect.size.x, node.element.line);
        if let Some(widths) = node.widths.or((given > 0.0).then_some((given, given))) {
            return widths;
        }
        let label = node.element.look.label.as_ref().map(|label| node.setting.widths(&label.words, press));
        let children = node.children.clone();
        let items = self.items_across(&children, press);
        let least = extent(&items, 0, line, |item| item.least).into_iter().chain(label.map(|it| it.0));
        let liked = extent(&items, 0, line, |item| item.size).into_iter().chain(label.map(|it| it.1));
        let Some(node) = self.nodes.get_mut(&key) else { return (0.0, 0.0) };
        let around = |content| node.element.around(0, content, None);
        *node.widths.insert((around(least.reduce(f32::max)), around(liked.reduce(f32::max))))
    }

    fn height(&mut self, key: Key, width: f32, press: &mut Press<'_>) -> f32 {
        let Some(node) = self.nodes.get_mut(&key) else { return 0.0 };
        let (given, line) = (node.element.rect.size.y, node.element.line);
        let known = node.height.filter(|(known, _)| *known == width).map(|(_, height)| height);
        if let Some(height) = known.or((given > 0.0).then_some(given)) {
            return height;
        }
        let room = (width - node.element.padding().x * 2.0).max(0.0);
        let label = node.element.look.label.as_ref().map(|it| node.setting.within(&it.words, room, press).size().y);
        let children = node.children.clone();
        let mut items = self.items_across(&children, press);
        share_out(&mut items, 0, line, room, width);
        let items = self.items_down(&items, press);
        let content = extent(&items, 1, line, |item| item.size).into_iter().chain(label).reduce(f32::max);
        let Some(node) = self.nodes.get_mut(&key) else { return 0.0 };
        node.height.insert((width, node.element.around(1, content, Some(width)))).1
    }

    pub(super) fn items_across(&mut self, keys: &[Key], press: &mut Press<'_>) -> Items {
        let item = |&key: &Key| {
            let (least, size) = self.widths(key, press);
            let element = &self.nodes.get(&key)?.element;
            Some(Item { key, rect: element.rect, size, least, is_elastic: is_elastic(element, 0) })
        };
        keys.iter().filter_map(item).collect()
    }

    /// `across` have their final widths.
    pub(super) fn items_down(&mut self, across: &[Item], press: &mut Press<'_>) -> Items {
        let item = |across: &Item| {
            let size = self.height(across.key, across.size, press);
            let is_elastic = self.nodes.get(&across.key).is_some_and(|node| is_elastic(&node.element, 1));
            Item { size, least: size, is_elastic, ..*across }
        };
        across.iter().map(item).collect()
    }
}

/// Gives each item its final size along an axis. `whole` is `room` with the padding, which floating items ignore.
pub(super) fn share_out(items: &mut [Item], axis: usize, line: Option<Line>, room: f32, whole: f32) {
    let is_along = line.is_some_and(|line| line.axis == axis);
    let spare = room - extent(items, axis, line, |item| item.size).unwrap_or(0.0);
    for item in items.iter_mut().filter(|item| item.rect.is_floating || !is_along) {
        let room = ((if item.rect.is_floating { whole } else { room }) - item.rect.margin[axis] * 2.0).max(0.0);
        let is_stretched = !item.rect.is_floating && item.is_elastic && line.is_some_and(|line| line.align.is_none());
        if (item.rect.stretch.test(axis) || is_stretched) && room.is_finite() {
            item.size = room.max(item.rect.size[axis]);
        } else if !item.rect.is_floating {
            item.size = item.size.min(room).max(item.least);
        }
    }
    if !is_along {
        return;
    }
    let mut lined = Vec::from_iter(items.iter_mut().filter(|item| !item.rect.is_floating));
    if spare < 0.0 {
        let give: f32 = lined.iter().map(|item| item.size - item.least).sum();
        let share = if give > 0.0 { (-spare / give).min(1.0) } else { 0.0 };
        return lined.iter_mut().for_each(|item| item.size -= (item.size - item.least) * share);
    }
    // Those that stretch come out equal, but for any that is larger than its share already.
    lined.retain(|item| item.rect.stretch.test(axis));
    lined.sort_by(|a, b| a.size.total_cmp(&b.size));
    let mut total = spare + lined.iter().map(|item| item.size).sum::<f32>();
    for (index, item) in lined.iter_mut().enumerate().rev() {
        item.size = item.size.max(total / (index + 1) as f32);
        total -= item.size;
    }
}

/// What the items that do not float take up together, if there are any.
pub(super) fn extent(items: &[Item], axis: usize, line: Option<Line>, size: impl Fn(&Item) -> f32) -> Option<f32> {
    let sizes =
        items.iter().filter(|item| !item.rect.is_floating).map(|item| size(item) + item.rect.margin[axis] * 2.0);
    let extent = match line.filter(|line| line.axis == axis) {
        Some(line) => sizes.reduce(|sum, size| sum + line.gap + size),
        None => sizes.reduce(f32::max),
    };
    extent.map(|extent| extent.max(0.0))
}

fn is_elastic(element: &Element, axis: usize) -> bool {
    element.rect.size[axis] == 0.0 && element.look.image.as_ref().is_none_or(|image| image.own_size().is_none())
}
