//! Wavefront OBJ, with its MTL files. The format has no unit or up axis, so metres and Y are assumed.

mod contents;
mod lines;
mod maps;
mod materials;
mod meshes;
mod reader;

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::assembly::allowance::{Allowance, Cost};
use crate::assembly::values::tidy_name;
use crate::assembly::warnings::Warnings;
use crate::error::Result;
use crate::references::References;
use crate::{DecodeError, Model, Node, decode_text};
use contents::{Contents, Indices, Kind, Piece, Shape};
use materials::Libraries;
use meshes::Meshes;

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model> {
    let (allowance, mut warnings) = (Allowance::default(), Warnings::default());
    let mut contents = Contents::read(&decode_text(bytes)?, &allowance, &mut warnings)?;
    if contents.pieces.is_empty() {
        contents.pieces.push(point_cloud(&contents)?);
    }
    let mut model = Model::default();
    add_nodes(&mut model, &contents, path, &allowance, &mut warnings)?;

    // A `usemtl` that no face follows makes no material.
    let (mut names, mut places) = (Vec::new(), FxHashMap::default());
    for material in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.materials).flatten() {
        *material = *places.entry(*material).or_insert_with_key(|listed| {
            names.push(contents.materials[*listed].clone());
            names.len() - 1
        });
    }
    let mut references = References::beside(path);
    let (materials, textures) = Libraries::read((&names, &contents.libraries), path, &mut references, &mut warnings)?;
    Ok(Model { materials, textures, files: references.into_files(), warnings: warnings.into_lines(), ..model })
}

/// An object of several groups has a child for each.
fn add_nodes(
    model: &mut Model,
    contents: &Contents,
    path: &Path,
    allowance: &Allowance,
    warnings: &mut Warnings,
) -> Result<()> {
    let mut objects = FxHashMap::<&String, (usize, Option<usize>)>::default();
    for object in contents.pieces.iter().filter_map(|piece| piece.object.as_ref()) {
        objects.entry(object).or_default().0 += 1;
    }
    allowance.spend(Cost::Nodes, contents.pieces.len() + objects.values().filter(|(pieces, _)| *pieces > 1).count())?;
    let meshes = Meshes::new(contents, allowance);
    for piece in &contents.pieces {
        let parent = piece.object.as_ref().and_then(|object| {
            let (_, node) = objects.get_mut(object).filter(|(pieces, _)| *pieces > 1)?;
            Some(*node.get_or_insert_with(|| {
                model.nodes.push(Node::new(object.clone(), None));
                model.nodes.len() - 1
            }))
        });
        let names = if parent.is_some() { [&piece.group, &piece.object] } else { [&piece.object, &piece.group] };
        let name = names.into_iter().find_map(Clone::clone).or_else(|| tidy_name(path.file_stem()?.to_str()));
        let name = name.unwrap_or_else(|| "Mesh".to_owned());
        if let Some(mesh) = meshes.build(piece, name.clone(), warnings)? {
            model.nodes.push(Node { mesh: Some(model.meshes.len()), ..Node::new(name, parent) });
            model.meshes.push(mesh);
        }
    }
    Ok(())
}

/// Scanners write vertices and nothing else.
fn point_cloud(contents: &Contents) -> Result<Piece> {
    let corner_count = contents.positions.len();
    if corner_count == 0 {
        return Err(DecodeError::new("there are no vertices; this is not an OBJ model, or an empty one"));
    }
    let has_normals = contents.normals.len() == corner_count;
    let corner = |position| Indices { position, uv: None, normal: has_normals.then_some(position) };
    let shape = Shape { kind: Kind::Points, line: 1, corner_count, material: None, smoothing_group: 0 };
    Ok(Piece { shapes: vec![shape], corners: (0..corner_count as u32).map(corner).collect(), ..Piece::default() })
}
