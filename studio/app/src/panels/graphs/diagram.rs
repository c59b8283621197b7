//! A graph as figures. It is made anew when an asset changes, so a frame reads no classes and checks nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use egui::{Pos2, Rect, pos2, vec2};
use loam_edit::Assets;
use loam_scene::graph::{self, Fault, GraphEdit, MessageGraph, Node, Source};
use loam_scene::{Class, Key, Library, MessageValue, Name, Traits, Value, World};
use loam_ui_assets::icons;

use super::figure::{Exit, Figure, HEADER, Line, Outlet, WIDTH};
use crate::messages::{self, Family, ShownField, shown_fields, source_name};
use crate::session::describe_value;

pub(super) struct Diagram {
    pub(super) key: Key,
    pub(super) graph: Arc<MessageGraph>,
    /// The entry comes first.
    pub(super) figures: Vec<Figure>,
    pub(super) faults: Vec<Fault>,
    places: BTreeMap<Name, usize>,
}

/// Nodes are put down at multiples of this.
pub(super) const STEP: f32 = 10.0;
const GAP: f32 = 40.0;
const MOST_LINES: usize = 6;
const LONGEST_VALUE: usize = 60;

impl Diagram {
    pub(super) fn of(assets: &Assets, key: Key) -> Option<Self> {
        let graph = assets.graph(key)?;
        let faults = graph::check(&graph, Some(key), assets);
        let reached = graph.reach(&graph.entry, |_, _| true);
        let led_to = BTreeSet::from_iter(graph.nodes.values().flat_map(|node| node.next.values()).chain(&graph.entry));
        let nodes = graph.nodes.iter().map(|(id, node)| Figure {
            faults: faults.iter().filter(|fault| fault.node.as_ref() == Some(id)).cloned().collect(),
            is_reached: reached.contains(id),
            is_led_to: led_to.contains(id),
            ..figure(assets, &graph, id, node)
        });
        let figures = std::iter::once(entry(&graph)).chain(nodes).collect();
        Some(Self { key, figures, faults, places: graph.nodes.keys().cloned().zip(1..).collect(), graph })
    }

    /// The entry's, for `None`.
    pub(super) fn figure(&self, node: Option<&Name>) -> Option<&Figure> {
        self.figures.get(node.map_or(Some(0), |id| self.places.get(id).copied())?)
    }

    pub(super) fn exit(&self, outlet: &Outlet) -> Option<(&Figure, usize)> {
        let figure = self.figure(outlet.node.as_ref())?;
        Some((figure, figure.exits.iter().position(|exit| exit.name == outlet.exit)?))
    }

    /// Of these nodes, or of everything if there are none. A young graph is given room to grow to the right.
    pub(super) fn bounds(&self, nodes: &[Name]) -> Rect {
        let rects = nodes.iter().filter_map(|id| self.figure(Some(id))).map(Figure::rect);
        rects.reduce(Rect::union).unwrap_or_else(|| {
            let all = self.figures.iter().map(Figure::rect).fold(Rect::NOTHING, Rect::union);
            Rect::from_min_size(all.min, all.size().max(vec2(3.0 * (WIDTH + GAP), 4.0 * HEADER)))
        })
    }

    /// Where a node that is added with no place in mind should hang: on the selected node, or else at the end of the
    /// way that the first exits take.
    pub(super) fn loose_end(&self, selected: Option<&Name>) -> Option<Outlet> {
        let first = self.figure(selected)?;
        let way = std::iter::successors(Some(first), |it| self.figure(Some(it.exits.first()?.next.as_ref()?)));
        way.take(self.figures.len())
            .find_map(|figure| figure.exits.iter().find(|exit| exit.next.is_none()).map(|exit| figure.outlet(exit)))
    }

    /// The first free place for a node's corner, to the right of an exit and downwards.
    pub(super) fn place_after(&self, outlet: &Outlet) -> Option<Pos2> {
        let below = self.figure(outlet.node.as_ref())?.rect().right_bottom() + vec2(0.0, HEADER);
        let pin = self.exit(outlet).map_or(below, |(figure, exit)| figure.pin(exit));
        Some(self.free_place(pin + vec2(GAP, -HEADER / 2.0)))
    }

    pub(super) fn free_place(&self, mut corner: Pos2) -> Pos2 {
        let room = |corner| Rect::from_min_size(corner, vec2(WIDTH, 3.0 * HEADER)).expand(STEP);
        for _ in &self.figures {
            let Some(taken) = self.figures.iter().map(Figure::rect).find(|it| it.intersects(room(corner))) else {
                break;
            };
            corner.y = taken.bottom() + 3.0 * STEP;
        }
        corner
    }
}

impl Outlet {
    pub(super) fn wired_to(&self, to: Option<Name>) -> GraphEdit {
        match &self.node {
            Some(from) => GraphEdit::Wire { from: from.clone(), exit: self.exit.clone(), to },
            None => GraphEdit::SetEntry(to),
        }
    }
}

pub(super) fn snapped(corner: Pos2) -> glam::Vec2 {
    (glam::Vec2::new(corner.x, corner.y) / STEP).round() * STEP
}

fn entry(graph: &MessageGraph) -> Figure {
    Figure {
        node: None,
        label: "Entry".to_owned(),
        corner: pos2(graph.entry_at.x, graph.entry_at.y),
        title: "Entry".to_owned(),
        icon: icons::PLAY,
        family: Family::End,
        tip: "A run begins here, when the graph is sent to an entity: its target.".to_owned(),
        lines: Vec::new(),
        exits: vec![Exit { name: Traits::DONE.into(), next: graph.entry.clone() }],
        faults: Vec::new(),
        is_reached: true,
        is_led_to: false,
        can_be_refused: false,
        asset: None,
    }
}

fn figure(assets: &Assets, graph: &MessageGraph, id: &Name, node: &Node) -> Figure {
    let (label, kind) = (graph.label(id, assets), node.message.as_ref().map(|message| &message.kind));
    let class = kind.and_then(|kind| assets.message_class(kind));
    // Few nodes need `Refused`, so it shows once it is wired. So does an exit that the message has lost.
    let mut exits = Vec::from_iter(node.exits(assets).into_iter().filter(|exit| exit != Traits::REFUSED));
    exits.extend(Vec::from_iter(node.next.keys().filter(|exit| !exits.contains(exit)).cloned()));
    let message = node.message.as_ref().zip(class.as_deref()).filter(|_| node.exit_name().is_none());
    Figure {
        node: Some(id.clone()),
        corner: pos2(node.at.x, node.at.y),
        title: node.exit_name().map_or_else(|| label.clone(), |name| format!("Exit: {name}")),
        label,
        icon: kind.map_or(icons::QUESTION, |kind| messages::icon(kind, assets)),
        family: kind.map_or(Family::Effect, |kind| Family::of(kind, assets)),
        tip: class.as_ref().map(|class| class.doc.clone()).unwrap_or_default(),
        lines: message.map(|(message, class)| lines(assets, graph, node, message, class)).unwrap_or_default(),
        exits: exits.into_iter().map(|name| Exit { next: node.next.get(&name).cloned(), name }).collect(),
        faults: Vec::new(),
        is_reached: true,
        is_led_to: false,
        can_be_refused: kind.is_some_and(|kind| !kind.is_flow()) && !node.next.contains_key(Traits::REFUSED),
        asset: node.asset(),
    }
}

/// Whom it goes to, and the fields that say the most: those that are set or bound, what it does with them, and at least the first.
fn lines(assets: &Assets, graph: &MessageGraph, node: &Node, message: &MessageValue, class: &Class) -> Vec<Line> {
    let sourced = |label: &str, source: &Source| Line {
        label: label.to_owned(),
        value: source_name(graph, source),
        is_parameter: matches!(source, Source::Parameter(_)),
    };
    let mut lines = Vec::from_iter(messages::has_recipient(&message.kind).then(|| sourced("To", &node.to)));
    let fields = shown_fields(message, class, assets, |name| node.bindings.contains_key(name));
    let is_telling = |shown: &ShownField| {
        let is_verb = matches!(shown.field.name.as_str(), "state" | "operation" | "comparison");
        is_verb
            || shown.is_operand()
            || shown.field.stored(&message.fields).is_some()
            || node.binding(&shown.field).is_some()
    };
    let telling = Vec::from_iter(fields.iter().filter(|shown| is_telling(shown)));
    for shown in if telling.is_empty() { fields.first().into_iter().collect() } else { telling } {
        if let Some(source) = node.binding(&shown.field) {
            lines.push(sourced(&shown.label, source));
        } else {
            let value = summary(assets, &shown.field.value_in(&message.fields)).chars().take(LONGEST_VALUE).collect();
            lines.push(Line { label: shown.label.clone(), value, is_parameter: false });
        }
    }
    if lines.len() > MOST_LINES + 1 {
        let more = lines.split_off(MOST_LINES).len();
        lines.push(Line { label: format!("and {more} more"), value: String::new(), is_parameter: false });
    }
    lines
}

fn summary(assets: &Assets, value: &Value) -> String {
    match value {
        Value::Nil => "None".to_owned(),
        Value::String(text) if text.is_empty() => "None".to_owned(),
        Value::String(text) => text.replace('\n', " "),
        Value::Asset(key) => assets.info(*key).map_or("Missing".to_owned(), |info| info.name.into()),
        Value::Record(_) => {
            MessageValue::from_value(value).map_or("…".into(), |it| assets.message_name(&it.kind).into())
        }
        _ => describe_value(value, &World::default(), assets),
    }
}
