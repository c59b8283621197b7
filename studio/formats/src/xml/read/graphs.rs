//! The elements of a graph.

use std::collections::BTreeMap;

use glam::Vec2;
use loam_scene::graph::{MessageGraph, Node, Parameter, Source};
use loam_scene::{AssetKind, Class, MessageKind, MessageValue, Name, Record, Traits, Value, builtin};

use super::fields::{Owner, allow_attributes};
use super::{Reader, by_name};
use crate::xml::scalars;
use crate::xml::tree::Element;
use crate::xml::{Definition, Problem, Problems};

impl Definition {
    /// The error for a fault of a graph, at its node if it has one.
    pub fn graph_problem(&self, node: Option<&str>, cause: &str) -> Problem {
        let graph = self.spot.element();
        let mut nodes = graph.children().filter(|child| child.is(&["node"])).enumerate();
        let found = nodes.find(|(index, element)| Some(id_of(*element, *index).as_str()) == node);
        found.map_or(graph, |(_, element)| element).problem(cause)
    }
}

impl<'a> Reader<'a> {
    /// What a graph stores as its `parameters`, which other graphs need before their nodes can be read.
    pub fn parameters(&mut self, definition: &'a Definition) -> Result<Option<Value>, Problems> {
        let parameters = self.parameters_in(definition.spot.element());
        self.problems.or((!parameters.is_empty()).then(|| parameters.into()))
    }

    pub(super) fn graph(&mut self, element: Element<'a>) -> Record {
        let is_field = |child: &Element<'_>| {
            !(child.is(&["node", "parameter", "imported"]) || (element.is_root() && child.is(&["uses", "include"])))
        };
        let class = Class::built_in("Graph", "", MessageGraph::settings());
        let owner = Owner { name: "The graph", class: Some(&class), inherited: None };
        let mut values = self.fields(element.children().filter(is_field), owner, Record::EMPTY);

        // An export has a key, and says all. A person may leave out the entry, the places and what follows each node.
        let is_written_out = self.is_tracked() || element.get("key").is_some();
        let elements = Vec::from_iter(element.children().filter(|child| child.is(&["node"])));
        let ids = Vec::from_iter(elements.iter().enumerate().map(|(index, node)| id_of(*node, index)));
        let mut graph = MessageGraph { entry: element.get("entry").map(Name::new), ..MessageGraph::default() };
        for (index, (child, id)) in elements.iter().zip(&ids).enumerate() {
            let following = ids.get(index + 1).filter(|_| !is_written_out && child.get("id").is_none());
            let added = self.node(*child, following).and_then(|node| match graph.nodes.insert(id.clone(), node) {
                Some(_) => Err(child.problem(format_args!("two nodes have the id '{id}'"))),
                None => Ok(()),
            });
            self.problems.note(added);
        }
        if !is_written_out {
            graph.entry = graph.entry.or(ids.first().cloned());
            if graph.nodes.values().all(|node| node.at == Vec2::ZERO) {
                graph.lay_out();
            }
        }
        let parameters = self.parameters_in(element);
        if !parameters.is_empty() {
            values = values.overlay(&Record::EMPTY.with("parameters", parameters));
        }
        let values = values.overlay(&graph.to_values());
        // Values that no element could hold are written with none, and all as kept.
        let is_kept = |child: Element<'_>| is_field(&child) && self.is_kept(child).unwrap_or(false);
        if element.children().any(is_kept)
            && element.children().all(|child| is_field(&child) || child.is(&["uses", "imported"]))
        {
            return values;
        }
        self.problems.note(fit(element, &class, &values.without("entry").without("nodes").without("parameters")));
        MessageGraph::from_values(&values).to_values()
    }

    fn parameters_in(&mut self, graph: Element<'a>) -> Record {
        let mut all = BTreeMap::new();
        for (element, order) in graph.children().filter(|child| child.is(&["parameter"])).zip(0..) {
            let added = self.parameter(element, order).and_then(|(id, it)| match all.insert(id.clone(), it.into()) {
                Some(_) => Err(element.problem(format_args!("the parameter '{id}' is given twice"))),
                None => Ok(()),
            });
            self.problems.note(added);
        }
        all.into_iter().collect()
    }

    fn parameter(&mut self, element: Element<'a>, order: i64) -> Result<(Name, Record), Problem> {
        let mut fields = Parameter::schema();
        allow_attributes(element, &[&["id", "name", "kind"]], &fields)?;
        let (name, kind) = (element.require("name")?, element.require("kind")?);
        let kinds = loam_scene::graph::PARAMETER_KINDS;
        let kind = by_name(kind, kinds.into_iter(), |kind| kind).ok_or_else(|| {
            element.problem(format_args!("a parameter's kind must be one of {}, not '{kind}'", kinds.join(", ")))
        })?;
        // Whether a default is among an enum's members is for the graph's check to say.
        fields.extend(Parameter::field_of_kind("default", if kind == "Enum" { "String" } else { kind }));
        let (class, title) = (Class::built_in("", "", fields), format!("The parameter '{name}'"));
        let owner = Owner { name: &title, class: Some(&class), inherited: None };
        let stated = Record::EMPTY.with("name", name).with("kind", kind);
        let mut record = self.fields(element.children(), owner, stated);
        fit(element, &class, &record)?;
        if element.get("id").is_none() && record.get("order").is_none() {
            record = record.with("order", order);
        }
        let id = element.get("id").unwrap_or(name);
        Ok((id.into(), Parameter::from_record(id, &record).map_or(record, |parameter| parameter.to_record())))
    }

    fn node(&mut self, element: Element<'a>, following: Option<&Name>) -> Result<Node, Problem> {
        let kind = self.node_kind(element)?;
        let library = self.library();
        let class = kind.as_ref().zip(library.as_ref()).and_then(|(kind, library)| library.message_class(kind));
        let known = ["id", "message", "builtIn", "to", "next", "x", "y", "kept"];
        allow_attributes(element, &[&known], class.as_ref().map_or(&[], |class| &class.fields))?;
        let name = kind.as_ref().zip(library).map_or("The node".into(), |(kind, library)| library.message_name(kind));
        let owner = Owner { name: &name, class: class.as_deref(), inherited: None };
        let fields = self.fields(element.children().filter(|it| !it.is(&["bind", "wire"])), owner, Record::EMPTY);
        let place = |axis| Ok::<_, Problem>(element.parsed(axis, scalars::float)?.unwrap_or_default());
        let mut node = Node {
            message: kind.map(|kind| MessageValue { kind, fields }),
            to: element.parsed("to", source)?.unwrap_or_default(),
            at: Vec2::new(place("x")?, place("y")?),
            ..Node::default()
        };
        // Another graph's exits are not known until all have been read.
        let asset = node.asset().zip(self.library()).and_then(|(key, library)| library.info(key));
        let class = class.filter(|_| asset.is_none_or(|info| info.kind != AssetKind::Graph));
        let first = class.map_or(Some(Traits::DONE.into()), |class| class.traits.exits.first().cloned());
        for link in element.children().filter(|child| child.is(&["bind", "wire"])) {
            let attribute = if link.is(&["bind"]) { "field" } else { "exit" };
            link.allow_only(&[&[attribute, "to"]])?;
            link.allow_children(&[])?;
            let (from, to) = (link.require(attribute)?, link.require("to")?);
            let is_twice = if link.is(&["bind"]) {
                let source = source(to).map_err(|why| link.problem(format_args!("'to' {why}")))?;
                node.bindings.insert(from.into(), source).is_some()
            } else {
                node.next.insert(from.into(), to.into()).is_some()
            };
            if is_twice {
                return Err(link.problem(format_args!("the {attribute} '{from}' is given twice")));
            }
        }
        let implied = following.map(Name::as_str).filter(|_| node.next.is_empty() && first.is_some());
        if let Some(next) = element.get("next").or(implied) {
            let first = first.ok_or_else(|| element.problem("an Exit leads to no other node"))?;
            if node.next.insert(first.clone(), next.into()).is_some() {
                return Err(element.problem(format_args!("the exit '{first}' is given twice")));
            }
        }
        Ok(node)
    }

    fn node_kind(&mut self, element: Element<'a>) -> Result<Option<MessageKind>, Problem> {
        let is_kept = self.is_kept(element)?;
        match (element.get("message"), element.get("builtIn")) {
            (Some(_), Some(_)) => Err(element.problem("a <node> has a 'message' or a 'builtIn', not both")),
            (None, None) if is_kept => Ok(None),
            (None, Some(name)) if is_kept || builtin::message(name).is_some() => Ok(Some(MessageKind::built_in(name))),
            (None, Some(name)) => Err(element.problem(format_args!("there is no built-in message '{name}'"))),
            _ => {
                let kind = self.message_kind(element, element.require("message")?, is_kept);
                kind.map(Some).map_err(|why| element.problem(why))
            }
        }
    }
}

/// What was taken as written must fit all the same, since a graph has no way to keep what does not.
fn fit(element: Element<'_>, class: &Class, values: &Record) -> Result<(), Problem> {
    let stranded = class.stranded(values).map(|(name, _)| format!("has no field '{name}'"));
    let unfit = class.fields.iter().filter_map(|it| Some(format!("field '{}' {}", it.name, it.read(values).problem?)));
    stranded
        .chain(unfit)
        .next()
        .map_or(Ok(()), |why| Err(element.problem(format_args!("the <{}> {why}", element.tag()))))
}

/// A node without an id goes by its place among the nodes, from 1.
fn id_of(node: Element<'_>, index: usize) -> Name {
    node.get("id").map_or_else(|| (index + 1).to_string().into(), Name::new)
}

fn source(text: &str) -> Result<Source, String> {
    let plain = by_name(text, ["Target", "Sender", "Current"].into_iter(), |name| name);
    Source::parse(plain.unwrap_or(text))
        .ok_or_else(|| format!("must be Target, Sender, Current or a parameter such as $door, not '{text}'"))
}
