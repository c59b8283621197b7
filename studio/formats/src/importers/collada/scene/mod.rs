//! The model's nodes and clips.
//!
//! A `<node>` becomes one of Loam's, with a child for each thing that it holds if it holds several, and a child
//! between it and all those if it is sheared.

mod attachments;
mod content;
mod hierarchy;
mod joints;

use glam::{DMat3, DQuat};
use loam_scene::Transform;
use rayon::prelude::*;

use super::Result;
use super::animation::{Animations, Clips, Motion, Stack};
use super::geometry::Meshes;
use super::space::Space;
use super::xml::Element;
use crate::assembly::allowance::{Allowance, Cost};
use crate::assembly::values::tidy_name;
use crate::{Clip, Node};
use content::{Content, Held};
pub(super) use hierarchy::Hierarchy;
use hierarchy::{Place, Template};
use joints::JointFinder;

/// What the places of one template have in common.
struct Blueprint<'a> {
    name: String,
    held: Vec<Held<'a>>,
    /// Whether each thing that it holds needs a child.
    holds_apart: bool,
    stack: Stack,
}

struct Reader<'a, 'b> {
    hierarchy: &'b Hierarchy<'a>,
    nodes: Vec<Node>,
    /// For each place, its own node and the one that has its whole transform.
    outer: Vec<usize>,
    inner: Vec<usize>,
    /// The place, the node and the thing, for each mesh.
    wanted: Vec<(usize, usize, &'b Held<'a>)>,
    clips: Clips<'a, 'b>,
}

pub(super) fn read<'a>(
    hierarchy: &Hierarchy<'a>,
    animations: &Animations<'a>,
    meshes: &mut Meshes<'a>,
    allowance: &'a Allowance,
) -> Result<(Vec<Node>, Vec<Clip>)> {
    let blueprints: Vec<_> = hierarchy.templates.iter().map(Blueprint::of).collect::<Result<_>>()?;
    let plan = |(template, blueprint): (&Template<'a>, &Blueprint)| animations.plan(template.element, &blueprint.stack);
    let plans: Vec<_> = hierarchy.templates.iter().zip(&blueprints).map(plan).collect::<Result<_>>()?;
    let stacks: Vec<_> = blueprints.iter().map(|blueprint| &blueprint.stack).collect();
    let motions: Vec<_> =
        stacks.par_iter().zip(&plans).map(|(stack, plan)| Motion::of(stack, plan, allowance)).collect();

    let (nodes, outer, inner, wanted) = Default::default();
    let mut reader = Reader { hierarchy, nodes, outer, inner, wanted, clips: Clips::new(animations, allowance) };
    for place in &hierarchy.places {
        let element = hierarchy.templates[place.template].element;
        let motion = motions[place.template].as_ref().map_err(|error| element.place(error.clone()))?;
        reader.add(place, &blueprints[place.template], motion).map_err(|error| element.place(error))?;
    }
    reader.add_meshes(meshes)?;
    Ok((reader.nodes, reader.clips.finish()))
}

impl<'a> Blueprint<'a> {
    fn of(template: &Template<'a>) -> Result<Self> {
        let (element, held) = (template.element, Held::by(template)?);
        let space = Space::of(element);
        let needs_turn = held.iter().any(Held::is_aimed) && space.turn != DMat3::IDENTITY;
        let is_relied_on = !template.children.is_empty() || element.attribute("type") == Some("JOINT");
        let holds_apart = held.len() > 1 || (needs_turn && is_relied_on);
        let aim = if needs_turn && !holds_apart { space.turn } else { DMat3::IDENTITY };
        let name = element.label().or_else(|| tidy_name(element.attribute("sid")));
        let name = name.or_else(|| Some(held.first()?.name.clone())).unwrap_or_else(|| "Node".to_owned());
        Ok(Self { name, held, holds_apart, stack: Stack::of(element, space, aim)? })
    }
}

impl<'a, 'b> Reader<'a, 'b> {
    fn add(&mut self, place: &Place, blueprint: &'b Blueprint<'a>, motion: &Motion) -> Result<()> {
        let element = self.hierarchy.templates[place.template].element;
        let node = Node::new(blueprint.name.clone(), place.parent.map(|parent| self.inner[parent]));
        let outer = self.push(Node { id: self.stable_id(element, place), transform: motion.rest, ..node });
        let inner = match motion.inner_rest {
            Some(transform) => {
                let node = Node::new(format!("{} shear", blueprint.name), Some(outer));
                let id = self.nodes[outer].id.as_ref().map(|id| format!("{id} shear"));
                self.push(Node { id, transform, ..node })
            }
            None => outer,
        };
        self.clips.add_motion(motion, outer)?;
        for held in blueprint.held.iter().filter(|_| place.is_shown) {
            let holder = if blueprint.holds_apart {
                let turn = if held.is_aimed() { Space::of(element).turn } else { DMat3::IDENTITY };
                let transform = Transform { rotation: DQuat::from_mat3(&turn).as_quat(), ..Transform::IDENTITY };
                self.push(Node { transform, ..Node::new(held.name.clone(), Some(inner)) })
            } else {
                inner
            };
            match &held.content {
                Content::Light(values) => self.nodes[holder].light = Some(values.clone()),
                Content::Camera(values) => self.nodes[holder].camera = Some(values.clone()),
                Content::Mesh(..) => self.wanted.push((self.outer.len(), holder, held)),
            }
        }
        self.outer.push(outer);
        self.inner.push(inner);
        Ok(())
    }

    /// Last, since a skin's joints may come after it.
    fn add_meshes(&mut self, meshes: &mut Meshes<'a>) -> Result<()> {
        let (mut finder, mut bind_shape) = (None, None);
        for (place, holder, Held { instance, content, .. }) in std::mem::take(&mut self.wanted) {
            let Content::Mesh(shape, joints) = content else { continue };
            instance.spend(Cost::Bindings, joints.as_ref().map_or(0, |joints| joints.names.len()))?;
            let found = joints.as_ref().map_or_else(Vec::new, |joints| {
                finder.get_or_insert_with(|| JointFinder::new(self.hierarchy)).find(*instance, place, joints)
            });
            let mesh = meshes.read(*instance, *shape, found.iter().map(Option::is_some).collect());
            let Some(mesh) = mesh.map_err(|error| instance.place(error))? else { continue };
            let data = &meshes.get(mesh).data;
            let mut joints: Vec<_> = found.into_iter().flatten().map(|joint| self.inner[joint]).collect();
            if data.skin.as_ref().is_some_and(|skin| skin.inverse_binds.len() > joints.len()) {
                joints.push(*bind_shape.get_or_insert_with(|| self.push(Node::new("Bind shape".to_owned(), None))));
            }
            instance.spend(Cost::Bindings, data.morphs.len())?;
            if let Some(morph) = shape.morph {
                self.clips.add_morph(morph, &data.morphs, holder).map_err(|error| morph.place(error))?;
            }
            (self.nodes[holder].mesh, self.nodes[holder].joints) = (Some(mesh), joints);
        }
        Ok(())
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// A node that an `<instance_node>` brings is known by its host as well.
    fn stable_id(&self, element: Element, place: &Place) -> Option<String> {
        const LONGEST: usize = 500;
        let own = element.attribute("id").filter(|id| !is_serial_number(id))?;
        let id = match place.host {
            Some(host) => format!("{}/{own}", self.nodes[self.outer[host]].id.as_ref()?),
            None => own.to_owned(),
        };
        (id.len() <= LONGEST).then_some(id)
    }
}

/// SketchUp, Cinema 4D and Godot's exporter number their elements anew each time, as in `ID12` and `id-node-3`.
fn is_serial_number(id: &str) -> bool {
    let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < id.len() && (stem == "ID" || stem.starts_with("id-"))
}
