//! The levels of detail of dense meshes.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use loam_formats::levels_of_detail;
use loam_scene::codec::Codec;
use loam_scene::{Influence, Level, MeshData, MorphTarget, Pose, Shape, Skin, Vertex};

const CELLS: u32 = 64;

/// A square metre of 8,192 triangles, facing +Z.
fn sheet(height: impl Fn(Vec2) -> f32) -> MeshData {
    let vertex = |index: u32| {
        let at = Vec2::new((index % (CELLS + 1)) as f32, (index / (CELLS + 1)) as f32) / CELLS as f32;
        Vertex { position: at.extend(height(at)).into(), normal: [0.0, 0.0, 1.0], uv: at.into(), color: [255; 4] }
    };
    let cell = |cell: u32| [0, 1, CELLS + 2, 0, CELLS + 2, CELLS + 1].map(|corner| cell + cell / CELLS + corner);
    let indices = Vec::from_iter((0..CELLS * CELLS).flat_map(cell));
    let (vertices, parts) = ((0..(CELLS + 1).pow(2)).map(vertex).collect(), Vec::from_iter(Some(0..CELLS * CELLS * 6)));
    MeshData { vertices, indices, parts, ..MeshData::default() }
}

fn hills(at: Vec2) -> f32 {
    (at.x * 7.0).sin() * (at.y * 5.0).cos() * 0.1
}

/// The farthest that a vertex of the posed sheet lies from the same spot of the posed level. It finds holes too.
fn deviation(mesh: &MeshData, pose: &Pose, level: &Level) -> f32 {
    let posed = mesh.posed(Affine3A::IDENTITY, pose);
    let place = |mesh: &MeshData, index: u32| Vec3::from(mesh.vertices[index as usize].position);
    let miss = |index: u32| {
        let on_level = level.indices.as_chunks::<3>().0.iter().find_map(|corners| {
            let [a, b, c] = corners.map(|corner| place(mesh, corner).xy() - place(mesh, index).xy());
            let shares = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
            let whole: f32 = shares.iter().sum();
            let blend =
                || corners.iter().zip(shares).map(|(corner, share)| place(&posed, *corner) * share / whole).sum();
            (whole > 0.0 && shares.iter().all(|share| *share >= -1e-7)).then(blend)
        });
        on_level.map_or(f32::INFINITY, |point: Vec3| point.distance(place(&posed, index)))
    };
    let is_inside = |index: &u32| place(mesh, *index).xy().distance(Vec2::splat(0.5)) < 0.3;
    (0..mesh.vertices.len() as u32).step_by(7).filter(is_inside).map(miss).fold(0.0, f32::max)
}

/// A level is drawn where its error is half a pixel, so these are within a pixel and a half.
#[track_caller]
fn assert_levels_follow(mesh: &MeshData, pose: &Pose) -> Vec<Level> {
    let levels = levels_of_detail(mesh);
    assert!(levels.len() >= 2, "{} levels", levels.len());
    for level in &levels {
        let (deviation, triangles) = (deviation(mesh, pose, level), level.indices.len() / 3);
        assert!(deviation <= 3.0 * level.error, "{triangles} triangles stray {deviation}, not {}", level.error);
    }
    levels
}

#[test]
fn a_dense_mesh_gets_ever_coarser_levels_that_stay_near_it_and_are_stored_with_it() {
    let mesh = sheet(hills);
    let levels = assert_levels_follow(&mesh, &Pose::default());
    assert!(levels.is_sorted_by(|finer, coarser| finer.indices.len() > coarser.indices.len()));
    assert!(levels.last().unwrap().indices.len() < mesh.indices.len() / 50);
    let mut mesh = MeshData { levels, ..mesh };
    assert_eq!(MeshData::from_bytes(&mesh.to_bytes()).unwrap(), mesh);
    mesh.levels[0].indices[0] = u32::MAX;
    assert!(MeshData::from_bytes(&mesh.to_bytes()).is_err());
}

#[test]
fn a_light_mesh_and_one_with_no_size_get_none() {
    assert_eq!(levels_of_detail(&Shape::Cylinder.mesh()), []);
    let mut point = sheet(hills);
    point.vertices.iter_mut().for_each(|vertex| vertex.position = [1.0; 3]);
    assert_eq!(levels_of_detail(&point), []);
}

#[test]
fn a_flat_shaded_mesh_is_simplified_too() {
    let smooth = sheet(hills);
    let vertices = smooth.indices.as_chunks::<3>().0.iter().flat_map(|corners| {
        let corners = corners.map(|corner| smooth.vertices[corner as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        corners.map(|corner| Vertex { normal: (b - a).cross(c - a).normalize().into(), ..corner })
    });
    let flat = MeshData {
        vertices: vertices.collect(),
        indices: (0..smooth.indices.len() as u32).collect(),
        ..smooth.clone()
    };
    assert!(levels_of_detail(&flat).last().unwrap().indices.len() < flat.indices.len() / 20);
}

#[test]
fn parts_keep_their_own_triangles_and_do_not_crack_apart() {
    let (half, border) = (CELLS * CELLS * 3, CELLS / 2 * (CELLS + 1)..(CELLS / 2 + 1) * (CELLS + 1));
    let mesh = MeshData { parts: vec![0..half, half..half, half..2 * half], ..sheet(hills) };
    for level in assert_levels_follow(&mesh, &Pose::default()) {
        let used = |part: usize| BTreeSet::from_iter(level.parts[part].clone().map(|at| level.indices[at as usize]));
        assert!(used(1).is_empty() && used(0).last() < Some(&border.end) && used(2).first() >= Some(&border.start));
        assert!(used(0).intersection(&used(2)).copied().eq(border.clone()));
    }
}

#[test]
fn a_mesh_that_is_flat_at_rest_still_bends_at_its_joint() {
    let flat = sheet(|_| 0.0);
    let influences = flat.vertices.iter().flat_map(|vertex| {
        let weight = ((vertex.position[0] - 0.4) / 0.2).clamp(0.0, 1.0);
        [Influence { joint: 0, weight: 1.0 - weight }, Influence { joint: 1, weight }]
    });
    let (rest, middle) = (vec![Affine3A::IDENTITY; 2], Affine3A::from_translation(Vec3::X * 0.5));
    let skin = Skin {
        inverse_binds: rest.clone(),
        rest_joints: rest,
        influences_per_vertex: 2,
        influences: influences.collect(),
    };
    let joints = vec![Affine3A::IDENTITY, middle * Affine3A::from_rotation_y(1.5) * middle.inverse()];
    assert_levels_follow(&MeshData { skin: Some(skin), ..flat }, &Pose { joints, weights: Vec::new() });
}

#[test]
fn a_mesh_that_is_flat_at_rest_keeps_what_a_morph_target_raises() {
    let raised = sheet(|at| (-at.distance_squared(Vec2::splat(0.5)) * 100.0).exp() * 0.2).vertices;
    let bump = MorphTarget {
        vertices: (0..raised.len() as u32).collect(),
        positions: raised.iter().map(|vertex| [0.0, 0.0, vertex.position[2]]).collect(),
        ..MorphTarget::default()
    };
    let mesh = MeshData { morphs: vec![bump], ..sheet(|_| 0.0) };
    assert_levels_follow(&mesh, &Pose { joints: Vec::new(), weights: vec![1.0] });
}
