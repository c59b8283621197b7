//! What is done to every model after it is read, whatever its format.
//!
//! A reader may leave a normal or a tangent zero, a skin's weights in any order and at any scale, and its rest joints
//! empty. It may also list an image more than once.

mod check;
mod normals;
mod skins;
mod split;
mod tangents;
mod textures;

use std::collections::HashMap;

use rayon::prelude::*;

use crate::assembly::allowance::Allowance;
use crate::assembly::warnings::Warnings;
use crate::error::Result;
use crate::{Material, Mesh, Model, Node};

pub(crate) fn finish(mut model: Model) -> Result<Model> {
    check::links(&model)?;
    forget_shared_ids(&mut model.nodes);
    textures::merge_identical(&mut model);
    skins::place_rest_joints(&mut model);

    let allowance = Allowance::default();
    let results: Vec<_> =
        model.meshes.par_iter_mut().map(|mesh| finish_mesh(mesh, &model.materials, &allowance)).collect();
    let mut warnings = Warnings::default();
    for (mesh, result) in model.meshes.iter().zip(results) {
        let place = format_args!("mesh '{}'", mesh.name);
        for warning in result.map_err(|error| error.within(place))? {
            warnings.add(format_args!("{place}: {warning}"));
        }
    }
    model.warnings.extend(warnings.into_lines());
    Ok(model)
}

/// Gives what had to be mended.
fn finish_mesh(mesh: &mut Mesh, materials: &[Material], allowance: &Allowance) -> Result<Vec<&'static str>> {
    let mut warnings = Vec::new();
    if mesh.data.skin.as_mut().is_some_and(skins::tidy_influences) {
        warnings.push("vertices with no skin weight follow their first joint");
    }
    if check::mend_coordinates(&mut mesh.data) {
        warnings.push("texture coordinates that were not finite were reset");
    }
    check::mesh(&mesh.data)?;
    normals::complete(&mut mesh.data, allowance)?;
    tangents::complete(mesh, materials, allowance)?;
    Ok(warnings)
}

/// Duplicating an object in a modeller copies its id, which then tells nothing.
fn forget_shared_ids(nodes: &mut [Node]) {
    let mut uses = HashMap::<String, usize>::new();
    nodes.iter().filter_map(|node| node.id.clone()).for_each(|id| *uses.entry(id).or_default() += 1);
    for node in nodes {
        node.id.take_if(|id| uses[id] > 1);
    }
}
