//! A node as the canvas shows it, and where its parts lie. Lengths are the graph's, before any zoom.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use loam_scene::graph::Fault;
use loam_scene::{Key, Name};
use loam_ui_assets::Severity;

use crate::messages::Family;

pub(super) const WIDTH: f32 = 170.0;
pub(super) const HEADER: f32 = 28.0;
pub(super) const LINE: f32 = 20.0;
/// With the two above, it puts every pin on the grid that nodes snap to, so that wires can run straight.
const PADDING: f32 = 6.0;
const ENTRY_WIDTH: f32 = 110.0;

pub(super) struct Figure {
    /// `None` for the entry.
    pub(super) node: Option<Name>,
    /// Tells it from the others of its message.
    pub(super) label: String,
    pub(super) corner: Pos2,
    pub(super) title: String,
    pub(super) icon: &'static str,
    pub(super) family: Family,
    pub(super) tip: String,
    pub(super) lines: Vec<Line>,
    pub(super) exits: Vec<Exit>,
    pub(super) faults: Vec<Fault>,
    /// Whether any way leads to it from the entry.
    pub(super) is_reached: bool,
    pub(super) is_led_to: bool,
    pub(super) can_be_refused: bool,
    /// The graph or script that a double click opens.
    pub(super) asset: Option<Key>,
}

/// A field, or whom the message goes to.
pub(super) struct Line {
    pub(super) label: String,
    pub(super) value: String,
    pub(super) is_parameter: bool,
}

pub(super) struct Exit {
    pub(super) name: Name,
    pub(super) next: Option<Name>,
}

/// Where a wire begins: an exit of a node, or the entry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Outlet {
    pub(super) node: Option<Name>,
    pub(super) exit: Name,
}

impl Figure {
    pub(super) fn rect(&self) -> Rect {
        let rows = self.lines.len() + if self.has_exit_in_header() { 0 } else { self.exits.len() };
        let width = if self.node.is_none() { ENTRY_WIDTH } else { WIDTH };
        let body = if rows == 0 { 0.0 } else { rows as f32 * LINE + PADDING + 4.0 };
        Rect::from_min_size(self.corner, vec2(width, HEADER + body))
    }

    /// An only exit needs no name, and from the header its wire runs straight to a neighbour.
    pub(super) fn has_exit_in_header(&self) -> bool {
        self.exits.len() == 1
    }

    pub(super) fn inlet(&self) -> Pos2 {
        self.corner + Vec2::Y * HEADER / 2.0
    }

    /// The middle of a row of the body: the lines, and then the exits.
    pub(super) fn row_height(&self, row: usize) -> f32 {
        self.corner.y + HEADER + PADDING + (row as f32 + 0.5) * LINE
    }

    pub(super) fn pin(&self, exit: usize) -> Pos2 {
        let height = if self.has_exit_in_header() { self.inlet().y } else { self.row_height(self.lines.len() + exit) };
        pos2(self.rect().right(), height)
    }

    pub(super) fn severity(&self) -> Option<Severity> {
        let fault = self.faults.first()?;
        Some(if fault.is_error { Severity::Error } else { Severity::Warning })
    }

    pub(super) fn outlet(&self, exit: &Exit) -> Outlet {
        Outlet { node: self.node.clone(), exit: exit.name.clone() }
    }

    /// How a screen reader, a test or the name of a step speaks of an exit.
    pub(super) fn exit_title(&self, exit: &Exit) -> String {
        if self.has_exit_in_header() { self.label.clone() } else { format!("{} of {}", exit.name, self.label) }
    }
}
