//! The meshes that the scene uses. They are all counted before any is built, so that too many are refused at once.

use std::collections::HashMap;

use loam_scene::MeshData;
use rayon::prelude::*;

use super::buffers::Buffers;
use super::document::Whole;
use super::mappings::Coordinates;
use super::materials::Materials;
use super::skins::Rig;
use super::topology::{Mode, shape_count};
use super::{Result, entry, morphs, primitive};
use crate::Mesh;
use crate::assembly::allowance::Cost;
use crate::assembly::values::tidy_name;
use crate::assembly::warnings::Warnings;

/// One of the document's meshes, as some nodes show it.
pub(super) struct WantedMesh {
    source: usize,
    /// Those that draw something: triangles first, and then lines and points.
    primitives: Vec<usize>,
    pub(super) rig: Option<Rig>,
    pub(super) morph_targets: usize,
}

/// A skin's inverse bind matrices and its number of joints. Skins that agree on these can share a mesh.
type Binding = (Option<Whole>, usize);

#[derive(Default)]
pub(super) struct WantedMeshes {
    pub(super) list: Vec<WantedMesh>,
    places: HashMap<(Whole, Option<Binding>), Option<usize>>,
}

/// A primitive's material in the model, and what that asks of it.
type Dress = (Option<usize>, Coordinates);

impl WantedMeshes {
    /// The index that the mesh will have in the model, or `None` if it draws nothing.
    pub(super) fn want(
        &mut self,
        buffers: &Buffers,
        mesh: Whole,
        skin: Option<Whole>,
        warnings: &mut Warnings,
    ) -> Result<Option<usize>> {
        let document = buffers.document;
        let skin_source = skin.map(|skin| entry(&document.skins, "skins", skin)).transpose()?;
        let binding = skin_source.map(|skin| (skin.inverse_bind_matrices, skin.joints.len()));
        if let Some(place) = self.places.get(&(mesh, binding)) {
            return Ok(*place);
        }
        let source = entry(&document.meshes, "meshes", mesh)?;
        let mut primitives = Vec::new();
        for (number, primitive) in source.primitives.iter().enumerate() {
            let place = place_of(mesh.0, number);
            let count = shape_count(document, primitive).map_err(|error| error.within(&place))?;
            buffers.allowance.spend(Cost::Shapes, count.max(1)).map_err(|error| error.within(&place))?;
            if count == 0 {
                warnings.add(format_args!("{place} was left out: it has no triangles, lines or points"));
            } else {
                primitives.push(number);
            }
        }
        primitives.sort_by_key(|number| Mode::of(&source.primitives[*number]).is_ok_and(|it| it.stroke().is_some()));

        let place = (!primitives.is_empty()).then_some(self.list.len());
        let skin = skin.filter(|_| binding.is_some_and(|(_, joints)| joints > 0));
        let rig = skin.and_then(|skin| Rig::of(skin, primitives.iter().map(|number| &source.primitives[*number])));
        let morph_targets = morphs::target_count(source);
        self.list.extend(place.map(|_| WantedMesh { source: mesh.0, primitives, rig, morph_targets }));
        self.places.insert((mesh, binding), place);
        Ok(place)
    }
}

pub(super) fn read(
    buffers: &Buffers,
    wanted: &[WantedMesh],
    materials: &mut Materials,
    warnings: &mut Warnings,
) -> Result<Vec<Mesh>> {
    let mut dress = |mesh: usize, number: usize| match buffers.document.meshes[mesh].primitives[number].material {
        Some(material) => match materials.read(material, warnings) {
            Ok((material, coordinates)) => Ok((Some(material), coordinates)),
            Err(error) => Err(error.within(place_of(mesh, number))),
        },
        None => Ok(Dress::default()),
    };
    let dresses: Vec<Vec<Dress>> = (wanted.iter())
        .map(|mesh| mesh.primitives.iter().map(|number| dress(mesh.source, *number)).collect())
        .collect::<Result<_>>()?;

    let built: Vec<_> = wanted.par_iter().zip(&dresses).map(|(mesh, dresses)| build(buffers, mesh, dresses)).collect();
    let take_warnings = |(mesh, lines): (Mesh, Vec<String>)| {
        lines.into_iter().for_each(|line| warnings.add(line));
        mesh
    };
    Ok(built.into_iter().collect::<Result<Vec<_>>>()?.into_iter().map(take_warnings).collect())
}

/// The mesh, and its warnings.
fn build(buffers: &Buffers, wanted: &WantedMesh, dresses: &[Dress]) -> Result<(Mesh, Vec<String>)> {
    // Another mesh may have passed a limit meanwhile.
    buffers.allowance.check()?;
    let source = &buffers.document.meshes[wanted.source];
    let skin = wanted.rig.map(|rig| rig.read(buffers)).transpose()?;
    let mut data = MeshData { skin, morphs: morphs::empty_targets(source), ..MeshData::default() };
    let mut warnings = Vec::new();
    for (&number, (_, coordinates)) in wanted.primitives.iter().zip(dresses) {
        let place = || place_of(wanted.source, number);
        let warn = &mut |warning: &str| warnings.push(format!("{}: {warning}", place()));
        primitive::append(buffers, &source.primitives[number], coordinates, &mut data, warn)
            .map_err(|error| error.within(place()))?;
    }
    let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Mesh {}", wanted.source));
    Ok((Mesh { name, data, materials: dresses.iter().map(|(material, _)| *material).collect() }, warnings))
}

fn place_of(mesh: usize, primitive: usize) -> String {
    format!("meshes[{mesh}].primitives[{primitive}]")
}
