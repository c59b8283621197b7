//! Materials, read when a primitive is first bound to them.

mod effect;
mod images;

use rustc_hash::FxHashMap;

use super::Result;
use super::tool::Tool;
use super::xml::Element;
use crate::assembly::allowance::Cost;
use crate::assembly::phong::{Palette, Surface};
use crate::{Material, Texture};
use effect::Effect;
use images::Images;
pub(super) use images::ReadImage;

/// About how many values could be read in the time and memory that a binding takes.
const BINDING_COST: usize = 32;

pub(super) struct Materials<'a> {
    tool: Tool,
    palette: Palette,
    images: Images<'a>,
    /// By the element, and whether the geometry asks for two sides: its index and its names for texture coordinates.
    known: FxHashMap<(Element<'a>, bool), (usize, Vec<&'a str>)>,
}

/// What a primitive takes in one instance.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Binding {
    pub(super) material: Option<usize>,
    pub(super) uv_sets: UvSets,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct UvSets {
    /// The `set` of the mesh's first and second coordinates, where the instance says.
    pub(super) bound: [Option<usize>; 2],
    pub(super) needs_second: bool,
}

impl<'a> Materials<'a> {
    pub(super) fn new(root: Element<'a>, read_image: ReadImage<'a>) -> Self {
        Self {
            tool: Tool::of(root),
            palette: Palette::default(),
            images: Images::new(read_image),
            known: FxHashMap::default(),
        }
    }

    pub(super) fn is_from_blender(&self) -> bool {
        self.tool == Tool::Blender
    }

    pub(super) fn bind(
        &mut self,
        instance: Element<'a>,
        geometry: Element<'a>,
        primitives: impl Iterator<Item = Element<'a>>,
    ) -> Result<Vec<Binding>> {
        let uses = instance.all("bind_material").flat_map(|bindings| bindings.beneath("instance_material"));
        let uses: FxHashMap<_, _> = uses.map(|used| (used.attribute("symbol"), used)).collect();
        let is_two_sided = geometry.all("extra").flat_map(|extra| extra.beneath("double_sided")).any(Element::is_true);
        let bind = |primitive: Element<'a>| {
            primitive.spend(Cost::Elements, BINDING_COST)?;
            let symbol = primitive.attribute("material");
            let only = uses.values().next().filter(|_| uses.len() == 1 && symbol.is_none());
            let used = uses.get(&symbol).or(only).copied();
            let Some(name) = used.and_then(|used| used.attribute("target")).or(symbol) else {
                return Ok(Binding::default());
            };
            let Some(material) = primitive.find("material", name) else {
                primitive.warn_of_file(format_args!("the material '{name}' is not defined, so the default was used"));
                return Ok(Binding::default());
            };
            let (index, uv_names) = self.read(material, is_two_sided)?;
            let bound = [0, 1].map(|place| bound_set(used?, uv_names.get(place)?));
            Ok(Binding { material: Some(*index), uv_sets: UvSets { bound, needs_second: uv_names.len() > 1 } })
        };
        primitives.map(bind).collect()
    }

    pub(super) fn finish(self) -> (Vec<Material>, Vec<Texture>) {
        self.palette.finish()
    }

    fn read(&mut self, material: Element<'a>, is_two_sided: bool) -> Result<&(usize, Vec<&'a str>)> {
        let key = (material, is_two_sided);
        if !self.known.contains_key(&key) {
            let name = material.label().unwrap_or_else(|| "Material".to_owned());
            let (mut surface, mut uv_names) = (Surface::new(name, self.is_from_blender()), Vec::new());
            if let Some(instance) = material.child("instance_effect")
                && let Some(effect) = instance.leave_out(instance.follow("url", "effect"))
            {
                effect.spend(Cost::Elements, effect.range().len() / 4)?;
                let Self { tool, images, palette, .. } = self;
                Effect { instance, effect, tool: *tool, images, palette, uv_names: &mut uv_names }
                    .describe(&mut surface)?;
            }
            surface.is_double_sided |= is_two_sided;
            let index = self.palette.add_material(surface).map_err(|error| material.place(error))?;
            self.known.insert(key, (index, uv_names));
        }
        Ok(&self.known[&key])
    }
}

fn bound_set(used: Element, uv_name: &str) -> Option<usize> {
    let binding = used.all("bind_vertex_input").find(|binding| binding.attribute("semantic") == Some(uv_name))?;
    binding.whole_attribute("input_set").ok()?
}
