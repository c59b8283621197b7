//! Wavefront OBJ: the triangles of every instance, in world space.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use glam::Vec3;
use loam_scene::draw::{AlphaMode, Material};
use loam_scene::{Color, MeshData, Pose};
use rustc_hash::FxHashSet;

use super::{Scene, portable_image};
use crate::DecodeError;

/// Writes the geometry. It names `STEM.mtl` for its materials.
pub fn write_obj(scene: &Scene, stem: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Written by Loam. Metres, Y up.\nmtllib {}.mtl", file_word(stem))?;
    let (matrices, names) = (scene.world_matrices(), material_names(scene));
    let mut written = 0;
    for (node, matrix) in scene.nodes.iter().zip(&matrices) {
        let Some(mesh) = node.mesh.map(|mesh| &scene.meshes[mesh]) else { continue };
        let joints = node.joints.iter().map(|joint| matrices[*joint].as_affine3a()).collect();
        let posed = mesh.data.posed(matrix.as_affine3a(), &Pose { joints, weights: node.weights.clone() });
        if posed.indices.is_empty() || !posed.vertices.iter().all(|vertex| Vec3::from(vertex.position).is_finite()) {
            continue;
        }
        writeln!(out, "o {}", word(&node.name))?;
        let numbers = write_vertices(&posed, &mut written, out)?;
        for (part, material) in posed.parts.iter().zip(&mesh.materials) {
            writeln!(out, "usemtl {}", names[*material])?;
            for triangle in posed.indices[part.start as usize..part.end as usize].chunks_exact(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| numbers[triangle[corner] as usize]);
                writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
        }
    }
    Ok(())
}

/// The name and content of each file that goes beside `STEM.obj`: the materials, and their images.
pub fn material_library(scene: &Scene, stem: &str) -> Result<Vec<(String, Vec<u8>)>, DecodeError> {
    let (stem, mut text, mut files) = (file_word(stem), String::new(), Vec::new());
    let mut image_names = BTreeMap::new();
    for ((_, material), name) in scene.materials.iter().zip(material_names(scene)) {
        describe(&name, material, &mut text);
        let opacity_map = material.texture.filter(|_| material.alpha != AlphaMode::Opaque);
        let maps = [
            ("map_Kd", material.texture),
            ("map_d", opacity_map),
            ("map_Ke", material.emissive_map),
            ("norm", material.normal_map),
        ];
        for (statement, hash) in maps {
            let Some((hash, bytes)) = hash.and_then(|hash| scene.images.get_key_value(&hash)) else { continue };
            if let std::collections::btree_map::Entry::Vacant(entry) = image_names.entry(hash.0) {
                let (bytes, extension) = portable_image(bytes).map_err(|error| error.within(&name))?;
                let file = format!("{stem}_texture{}.{extension}", files.len() + 1);
                files.push((entry.insert(file).clone(), bytes));
            }
            _ = writeln!(text, "{statement} {}", image_names[&hash.0]);
        }
        text.push('\n');
    }
    files.push((format!("{stem}.mtl"), text.into_bytes()));
    Ok(files)
}

/// Writes the vertices that triangles use, and gives each its number in the file.
fn write_vertices(mesh: &MeshData, written: &mut u64, out: &mut dyn Write) -> io::Result<Vec<u64>> {
    let mut numbers = vec![0; mesh.vertices.len()];
    mesh.indices.iter().for_each(|index| numbers[*index as usize] = 1);
    let is_coloured = mesh.vertices.iter().any(|vertex| vertex.color[..3] != [u8::MAX; 3]);
    for (vertex, number) in mesh.vertices.iter().zip(&mut numbers).filter(|(_, number)| **number != 0) {
        *written += 1;
        *number = *written;
        let ([x, y, z], [u, v], [i, j, k]) = (vertex.position, vertex.uv, vertex.normal);
        write!(out, "v {x} {y} {z}")?;
        if is_coloured {
            let [red, green, blue, _] = vertex.color.map(|channel| f32::from(channel) / 255.0);
            write!(out, " {red:.4} {green:.4} {blue:.4}")?;
        }
        writeln!(out, "\nvt {u} {}\nvn {i:.5} {j:.5} {k:.5}", 1.0 - v)?;
    }
    Ok(numbers)
}

fn describe(name: &str, material: &Material, text: &mut String) {
    let rgb = |linear: [f32; 4]| {
        Color::from_linear(linear).0[..3].iter().map(|channel| format!("{channel:.4}")).collect::<Vec<_>>().join(" ")
    };
    let opacity = if material.alpha == AlphaMode::Opaque { 1.0 } else { material.color[3] };
    let shininess = 1000.0 * (1.0 - material.roughness).powi(2);
    _ = writeln!(text, "newmtl {name}\nKd {}\nKe {}", rgb(material.color), rgb(material.emissive.extend(1.0).into()));
    _ = writeln!(text, "d {opacity}\nNs {shininess:.1}\nPr {}\nPm {}", material.roughness, material.metallic);
}

/// Materials are found by name, so no two may share one.
fn material_names(scene: &Scene) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let unique = |(index, (name, _)): (usize, &(String, Material))| {
        let mut name = word(name);
        while !taken.insert(name.clone()) {
            name = format!("{name}_{index}");
        }
        name
    };
    scene.materials.iter().enumerate().map(unique).collect()
}

/// The format has no quoting, so a name must not hold a space, a comment or a line continuation.
fn word(name: &str) -> String {
    let word = name.replace(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '#' | '\\'), "_");
    if word.is_empty() { "_".to_owned() } else { word }
}

/// A leading dash would read as an option.
fn file_word(name: &str) -> String {
    let word = word(name);
    if word.starts_with('-') { format!("_{word}") } else { word }
}
