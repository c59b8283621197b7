//! The scene as a tree, with each `<instance_node>` unfolded.

use rustc_hash::FxHashMap;

use crate::assembly::allowance::Cost;
use crate::importers::collada::Result;
use crate::importers::collada::xml::{Element, MAX_DEPTH};

pub(crate) struct Hierarchy<'a> {
    /// Parents come first, and what is beneath a place follows it.
    pub(super) places: Vec<Place>,
    /// Each `<node>` once, however often it is placed.
    pub(super) templates: Vec<Template<'a>>,
    known: FxHashMap<Element<'a>, Option<usize>>,
}

pub(super) struct Place {
    pub(super) template: usize,
    pub(super) parent: Option<usize>,
    /// The first place that is not beneath it.
    pub(super) end: usize,
    /// The nearest place above it that holds the `<instance_node>` which brought it.
    pub(super) host: Option<usize>,
    /// False in a skeleton that the scene lacks but a skin needs.
    pub(super) is_shown: bool,
}

pub(super) struct Template<'a> {
    pub(super) element: Element<'a>,
    /// Of geometry, controllers, lights and cameras.
    pub(super) instances: Vec<Element<'a>>,
    /// Their templates, and whether an `<instance_node>` brings them.
    pub(super) children: Vec<(usize, bool)>,
    /// How many nodes it unfolds to, and how many levels.
    size: usize,
    height: usize,
}

impl<'a> Hierarchy<'a> {
    pub(crate) fn of(root: Element<'a>) -> Result<Self> {
        let (places, templates, known) = Default::default();
        let mut hierarchy = Self { places, templates, known };
        for element in outermost(root) {
            hierarchy.add_root(element, true)?;
        }
        let instances = hierarchy.templates.iter().flat_map(|template| &template.instances);
        let skeletons: Vec<_> = instances.flat_map(|instance| skeleton_roots(*instance)).collect();
        for skeleton in skeletons {
            if hierarchy.template_of(skeleton).is_none() {
                hierarchy.add_root(skeleton, false)?;
            }
        }
        Ok(hierarchy)
    }

    pub(super) fn template_of(&self, node: Element<'a>) -> Option<usize> {
        *self.known.get(&node)?
    }

    /// Its size is known before any of it is unfolded.
    fn add_root(&mut self, element: Element<'a>, is_shown: bool) -> Result<()> {
        let template = self.learn(element, 0)?;
        element.spend(Cost::Nodes, self.templates[template].size)?;
        self.unfold(Place { template, parent: None, end: 0, host: None, is_shown });
        Ok(())
    }

    fn learn(&mut self, element: Element<'a>, depth: usize) -> Result<usize> {
        let known = self.known.get(&element).copied();
        if depth + known.flatten().map_or(1, |known| self.templates[known].height) > MAX_DEPTH {
            return Err(element.error(format_args!("nodes nest more than {MAX_DEPTH} deep, the limit")));
        }
        if let Some(known) = known {
            return known.ok_or_else(|| element.error("it holds an instance of itself"));
        }
        self.known.insert(element, None);
        let mut template = Template { element, instances: Vec::new(), children: Vec::new(), size: 1, height: 1 };
        template.instances.extend((element.tag() == "geometry").then_some(element));
        for child in element.children() {
            let node = match child.tag() {
                "node" => Some(child),
                "instance_node" => child.leave_out(child.follow("url", "node")),
                "instance_geometry" | "instance_controller" | "instance_light" | "instance_camera" => {
                    template.instances.push(child);
                    None
                }
                _ => None,
            };
            if let Some(node) = node {
                let learnt = self.learn(node, depth + 1)?;
                template.children.push((learnt, node != child));
                template.size = template.size.saturating_add(self.templates[learnt].size);
                template.height = template.height.max(self.templates[learnt].height + 1);
            }
        }
        // Several instances take a child each.
        template.size = template.size.saturating_add(Some(template.instances.len()).filter(|n| *n > 1).unwrap_or(0));
        self.known.insert(element, Some(self.templates.len()));
        self.templates.push(template);
        Ok(self.templates.len() - 1)
    }

    fn unfold(&mut self, place: Place) {
        let (index, Place { template, host, is_shown, .. }) = (self.places.len(), &place);
        let (own, host, is_shown) = (*template, *host, *is_shown);
        self.places.push(place);
        for number in 0..self.templates[own].children.len() {
            let (template, is_instanced) = self.templates[own].children[number];
            let host = if is_instanced { Some(index) } else { host };
            self.unfold(Place { template, parent: Some(index), end: 0, host, is_shown });
        }
        self.places[index].end = self.places.len();
    }
}

pub(super) fn skeleton_roots(instance: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    instance.all("skeleton").filter_map(|skeleton| skeleton.find("node", skeleton.text()))
}

/// The nodes of the chosen scene, or of the first. A file with no scene is a library, and that is what its user wants.
fn outermost(root: Element<'_>) -> Vec<Element<'_>> {
    let entries = |library, tag| root.all(library).flat_map(move |library| library.all(tag));
    let chosen = root.child("scene").and_then(|scene| scene.child("instance_visual_scene"));
    let chosen = chosen.and_then(|chosen| chosen.follow("url", "visual_scene").ok());
    match chosen.or_else(|| entries("library_visual_scenes", "visual_scene").next()) {
        Some(scene) => scene.all("node").collect(),
        None if entries("library_nodes", "node").next().is_some() => entries("library_nodes", "node").collect(),
        None => entries("library_geometries", "geometry").collect(),
    }
}
