//! Meshes, read when an instance first asks for them. Instances share one unless they bind it differently.

mod inputs;
mod morph;
mod primitive;
mod shape;
mod skin;

use std::rc::Rc;

use loam_scene::MorphTarget;
use rustc_hash::FxHashMap;

use super::Result;
use super::shading::{Binding, Materials};
use super::xml::Element;
use crate::Mesh;
use crate::assembly::allowance::Cost;
use crate::assembly::polygons::MeshBuilder;
use inputs::Inputs;
pub(super) use morph::morph_weights;
use primitive::{PrimitiveReader, primitives};
pub(super) use shape::Shape;
use shape::mesh_of;
pub(super) use skin::Joints;

pub(super) struct Meshes<'a> {
    materials: Materials<'a>,
    meshes: Vec<Mesh>,
    /// For an instance, what each of its primitives takes.
    bindings: FxHashMap<Element<'a>, Rc<[Binding]>>,
    known: FxHashMap<Variant<'a>, Option<usize>>,
    /// Blender writes a mesh's shape keys as a morph that nothing uses. These are by their geometry.
    spare_morphs: FxHashMap<Element<'a>, Element<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Variant<'a> {
    shape: Shape<'a>,
    bindings: Rc<[Binding]>,
    is_found: Vec<bool>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(root: Element<'a>, materials: Materials<'a>) -> Self {
        let morphs = root.all("library_controllers").flat_map(|library| library.beneath("morph"));
        let is_blender = materials.is_from_blender();
        let by_geometry = |morph: Element<'a>| Some((morph.follow("source", "geometry").ok()?, morph));
        let spare_morphs = morphs.filter(|_| is_blender).filter_map(by_geometry).collect();
        let (meshes, bindings, known) = Default::default();
        Self { materials, meshes, bindings, known, spare_morphs }
    }

    /// The mesh's index, unless it has nothing to draw. `is_found` tells which of its joints are in the scene.
    pub(super) fn read(
        &mut self,
        instance: Element<'a>,
        shape: Shape<'a>,
        is_found: Vec<bool>,
    ) -> Result<Option<usize>> {
        let Some(mesh) = instance.leave_out(mesh_of(shape.geometry)) else { return Ok(None) };
        if !self.bindings.contains_key(&instance) {
            let bindings = self.materials.bind(instance, shape.geometry, primitives(mesh))?;
            self.bindings.insert(instance, bindings.into());
        }
        let variant = Variant { shape, bindings: self.bindings[&instance].clone(), is_found };
        instance.spend(Cost::Elements, variant.bindings.len())?;
        if let Some(known) = self.known.get(&variant) {
            return Ok(*known);
        }
        let built = self.build(mesh, &variant)?;
        let index = built.as_ref().map(|_| self.meshes.len());
        self.meshes.extend(built);
        Ok(*self.known.entry(variant).or_insert(index))
    }

    pub(super) fn get(&self, index: usize) -> &Mesh {
        &self.meshes[index]
    }

    pub(super) fn finish(self) -> (Vec<Mesh>, Materials<'a>) {
        (self.meshes, self.materials)
    }

    fn build(&self, source: Element<'a>, Variant { shape, bindings, is_found }: &Variant<'a>) -> Result<Option<Mesh>> {
        let (mut builder, mut corners) = (MeshBuilder::new(source.allowance()), Vec::new());
        let vertices = source.child("vertices");
        for (primitive, &Binding { material, uv_sets }) in primitives(source).zip(bindings.iter()) {
            let inputs = Inputs::of(primitive, vertices, uv_sets)?;
            let (builder, corners) = (&mut builder, &mut corners);
            PrimitiveReader { inputs, material, builder, corners }.read(primitive)?;
        }
        let Some((mut mesh, points)) = builder.finish(shape.name()) else { return Ok(None) };
        let base = morph::Base { vertices: &mesh.data.vertices, points: &points, corners: &corners };
        mesh.data.morphs = match (shape.morph, self.spare_morphs.get(&shape.geometry)) {
            (Some(morph), _) => morph::read(morph, &base)?,
            (None, Some(&spare)) => {
                let targets = spare.leave_out(morph::read(spare, &base)).unwrap_or_default();
                targets.into_iter().map(|target| MorphTarget { weight: 0.0, ..target }).collect()
            }
            (None, None) => Vec::new(),
        };
        mesh.data.skin = shape.skin.map(|skin| skin::read(skin, is_found, &points)).transpose()?;
        Ok(Some(mesh))
    }
}
