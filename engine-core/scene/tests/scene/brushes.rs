use std::collections::HashSet;

use glam::{DAffine3, DQuat, DVec3, dvec3};
use loam_scene::brush::{Brush, Detail, Face, Form, Look, SOLIDS};
use loam_scene::{Key, Record, Value};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::stage::seeded;

fn made(form: Form, size: [f64; 3], center: [f64; 3]) -> Brush {
    form.brush(size.into(), Detail::default()).unwrap().transformed(DAffine3::from_translation(center.into())).unwrap()
}

fn cube() -> Brush {
    made(Form::Box, [2.0; 3], [0.0; 3])
}

fn stored(brush: &Brush) -> Record {
    Record::EMPTY.with(SOLIDS, brush.to_value())
}

#[track_caller]
fn assert_volume(brush: &Brush, expected: f64) {
    assert!((brush.volume() - expected).abs() < 1e-9, "{} is not {expected}", brush.volume());
}

#[track_caller]
fn assert_closed(brush: &Brush) {
    for solid in brush.solids() {
        let edges = Vec::from_iter(solid.faces().iter().flat_map(Face::edges));
        assert!(edges.iter().all(|&[from, to]| edges.iter().filter(|edge| **edge == [to, from]).count() == 1));
        let vertices = solid.vertices();
        assert!(solid.faces().iter().all(|face| vertices.iter().all(|vertex| face.height_of(*vertex) < 1e-4)));
        assert!(solid.volume() > 0.0);
    }
    assert_eq!(Brush::from_values(&stored(brush)).unwrap().vertices(), brush.vertices());
}

#[test]
fn each_form_fills_its_box() {
    let octagon = 8.0 * std::f64::consts::FRAC_PI_8.sin();
    let volumes = [32.0, 16.0, 18.0, octagon * 4.0 * 2.0, 32.0 - octagon / 2.0 * 1.5 * 1.5 * 4.0];
    for (form, volume) in Form::ALL.into_iter().zip(volumes) {
        let brush = made(form, [4.0, 2.0, 4.0], [0.0; 3]);
        assert_volume(&brush, volume);
        assert_closed(&brush);
        assert_eq!(brush.bounds(), [dvec3(-2.0, -1.0, -2.0), dvec3(2.0, 1.0, 2.0)]);
    }
    assert_volume(&Brush::from_values(&Record::EMPTY).unwrap(), 1.0);
}

#[test]
fn a_doorway_leaves_three_solids_that_move_as_one_wall() {
    let wall = made(Form::Box, [6.0, 3.0, 0.5], [0.0, 1.5, 0.0]);
    let wall = wall.without(&made(Form::Box, [1.0, 2.0, 0.5], [0.0, 1.0, 0.0])).unwrap().unwrap();
    assert_eq!(wall.solids().len(), 3);
    assert_volume(&wall, 8.0);
    assert_volume(&wall.with_face_moved(wall.face_towards(DVec3::Y), 1.0).unwrap(), 11.0);
    let (jamb, _) = wall.cast(dvec3(0.0, 1.0, 0.0), DVec3::X).unwrap();
    assert_volume(&wall.with_face_moved(jamb, -0.5).unwrap(), 7.5);
    assert_eq!(wall.without(&made(Form::Box, [1.0; 3], [0.0, -0.5, 0.0])).unwrap().unwrap(), wall);
}

#[test]
fn an_edge_dragged_onto_another_makes_a_ramp_that_keeps_its_materials() {
    let (stone, top) = (Key::generate(), cube().face_towards(DVec3::Y));
    let brush = cube().painted(Some(top), Some(stone)).unwrap();
    let ramp = brush.with_edge_moved([dvec3(-1.0, 1.0, 1.0), DVec3::ONE], DVec3::Y * -2.0).unwrap();
    assert_volume(&ramp, 4.0);
    let painted = Vec::from_iter(ramp.faces().filter(|face| face.material() == Some(stone)).map(Face::normal));
    assert!(ramp.faces().count() == 5 && painted.len() == 1 && painted[0].y > 0.7);
}

#[test]
fn degenerate_edits_are_refused_with_the_reason() {
    let (cube, sides) = (cube(), Detail { sides: usize::MAX, ..Detail::default() });
    for (result, reason) in [
        (cube.with_face_moved(0, -2.0), "flat"),
        (cube.with_face_moved(0, -3.0), "inside out"),
        (cube.with_face_moved(0, f64::NAN), "finite"),
        (cube.with_face_moved(0, 1e6), "reaches beyond"),
        (cube.with_face_moved(6, 1.0), "only 6 faces"),
        (cube.with_vertex_moved(DVec3::ONE, DVec3::splat(-1.2)), "not convex"),
        (cube.with_vertex_moved(DVec3::ZERO, DVec3::X), "no vertex"),
        (cube.with_edge_moved([DVec3::ONE; 2], DVec3::X), "no edge"),
        (cube.extruded(0, 0.0), "flat"),
        (cube.clipped(DVec3::NEG_Y, DVec3::Y), "Nothing would be left"),
        (cube.clipped(DVec3::ZERO, DVec3::ZERO), "some length"),
        (cube.transformed(DAffine3::NAN), "not finite"),
        (cube.hollowed(1.0), "too small"),
        (cube.hollowed(f64::INFINITY), "too small"),
        (Form::Box.brush(dvec3(1.0, 0.0, 1.0), Detail::default()), "at least"),
        (Form::Cylinder.brush(DVec3::ONE, sides), "3 to 64 sides"),
    ] {
        let error = result.unwrap_err().0;
        assert!(error.contains(reason), "{error} lacks {reason}");
    }
}

#[test]
fn textures_keep_their_size_and_line_up_in_the_world() {
    let values = Record::EMPTY.with("material", Value::Asset(Key::generate()));
    let matrix = DAffine3::from_scale_rotation_translation(
        dvec3(-3.0, 1.0, 2.0),
        DQuat::from_rotation_y(0.4),
        dvec3(7.3, 0.0, 2.0),
    );
    let mesh = Look::of(&values, matrix).unwrap().mesh;
    let place = |index: usize| matrix.transform_point3(mesh.vertices[index].position.map(f64::from).into());
    let uv = |index: usize| glam::Vec2::from(mesh.vertices[index].uv).as_dvec2();
    for &[a, b, _] in mesh.indices.as_chunks().0 {
        let (a, b) = (a as usize, b as usize);
        assert!((place(a).distance(place(b)) - uv(a).distance(uv(b))).abs() < 1e-3);
        assert!(mesh.vertices[a].normal[1] < 0.5 || uv(a).abs_diff_eq([place(a).x, place(a).z].into(), 1e-3));
    }
    let key_at = |x| Look::of(&Record::EMPTY, DAffine3::from_translation(DVec3::X * x)).unwrap().key;
    assert_eq!(HashSet::from([0.0, 3.0, -7.0, 0.5].map(key_at)).len(), 2);
}

/// The area of its mesh, which must hold its volume and, to a hundredth of a millimetre, have no open edge.
#[track_caller]
fn area_of_closed_mesh(brush: &Brush) -> f64 {
    let mesh = Look::of(&stored(brush), DAffine3::IDENTITY).unwrap().mesh;
    let place = |index: u32| DVec3::from(mesh.vertices[index as usize].position.map(f64::from));
    let triangles = Vec::from_iter(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(place)));
    let edges = Vec::from_iter(triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]));
    for [from, to] in &edges {
        assert!(edges.iter().any(|[a, b]| a.distance(*to).max(b.distance(*from)) < 2e-5), "{from} to {to} is open");
    }
    assert!((triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum::<f64>() - brush.volume()).abs() < 1e-3);
    triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[test]
fn a_mesh_is_only_the_outside_and_has_no_cracks() {
    let wall = made(Form::Box, [6.0, 3.0, 0.5], [0.0, 1.5, 0.0]);
    let turned = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(dvec3(0.3, 0.7, 0.1)), DVec3::ONE);
    for (brush, area) in [
        (wall.cut_by(&made(Form::Box, [1.0, 2.0, 1.0], [0.0, 1.0, 0.0])).unwrap(), 2.0 * 16.0 + 0.5 * (18.0 + 4.0)),
        (cube().hollowed(0.25).unwrap(), 24.0 + 6.0 * 1.5 * 1.5),
        (cube().split(DVec3::ZERO, dvec3(1.0, 2.0, 3.0)).unwrap(), 24.0),
        (made(Form::Stairs, [1.0; 3], [0.0; 3]), 4.0 + 2.0 * 0.625),
    ] {
        for brush in [brush.transformed(turned).unwrap(), brush] {
            assert!((area_of_closed_mesh(&brush) - area).abs() < 1e-4, "{} is not {area}", area_of_closed_mesh(&brush));
        }
    }
}

/// On the grid, where faces and corners coincide, or anywhere.
fn any_vector(reach: i32) -> impl Strategy<Value = DVec3> {
    let on_grid = prop::array::uniform3(-2 * reach..=2 * reach).prop_map(|it| DVec3::from(it.map(f64::from)) / 2.0);
    prop_oneof![on_grid, prop::array::uniform3(f64::from(-reach)..f64::from(reach)).prop_map(DVec3::from)]
}

fn any_brush() -> impl Strategy<Value = Brush> {
    (0..5_usize, any_vector(3), any_vector(1), any_vector(1), any::<bool>()).prop_map(
        |(form, size, at, turn, turns)| {
            let detail = Detail { steps: Some(3), sides: 6, ..Detail::default() };
            let pose = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn * f64::from(turns)), at);
            Form::ALL[form].brush(size.abs() + 1.0, detail).unwrap().transformed(pose).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn operations_keep_solids_closed(
        mut brush in any_brush(),
        edits in prop::collection::vec((0..7, any::<Index>(), any_vector(1), any_brush()), 1..5),
    ) {
        for (kind, index, vector, other) in edits {
            let face = index.index(brush.faces().count());
            let edge = brush.face(face).unwrap().edges().next().unwrap();
            let edited = match kind {
                0 => brush.with_face_moved(face, vector.x),
                1 => brush.with_edge_moved(edge, vector),
                2 => brush.with_vertex_moved(edge[0], vector),
                3 => brush.extruded(face, vector.x),
                4 => brush.clipped(edge[0], vector),
                5 => brush.hollowed(0.25),
                _ => brush.without(&other).map(|rest| rest.unwrap_or(other)),
            };
            match edited {
                Ok(edited) => brush = edited,
                Err(error) => prop_assert!(!error.0.contains("not closed"), "{error}"),
            }
            assert_closed(&brush);
        }
    }

    #[test]
    fn cuts_conserve_volume(a in any_brush(), b in any_brush(), point in any_vector(1), normal in any_vector(1)) {
        let is_same = |x: f64, y: f64| (x - y).abs() < 5e-3;
        let overlap = |a: &Brush, b| a.volume() - a.without(b).unwrap().map_or(0.0, |rest| rest.volume());
        prop_assert!(is_same(overlap(&a, &b), overlap(&b, &a)));
        prop_assume!(normal != DVec3::ZERO);
        let side = |normal| a.clipped(point, normal).map_or(0.0, |part| part.volume());
        prop_assert!(is_same(side(normal) + side(-normal), a.volume()));
        prop_assert!(is_same(a.split(point, normal).unwrap().volume(), a.volume()));
        let size = point.abs() + 1.0;
        let shell = made(Form::Box, size.into(), [0.0; 3]).hollowed(0.2).unwrap();
        prop_assert!(is_same(shell.volume(), size.element_product() - (size - 0.4).element_product()));
    }

    #[test]
    fn a_cut_brush_has_a_closed_mesh(a in any_brush(), b in any_brush()) {
        if let Some(rest) = a.without(&b).unwrap() {
            prop_assert!(area_of_closed_mesh(&rest) > 0.0);
        }
    }

    #[test]
    fn damaged_values_are_refused_or_sound(brush in any_brush(), place in any::<Index>(), junk in 0..7_usize) {
        let junk = [Value::Nil, 0.into(), (-1).into(), 2.into(), 1e300.into(), f64::NAN.into(), Value::from_iter([])][junk].clone();
        let mut count = 0;
        replace(&brush.to_value(), &mut |_| { count += 1; None });
        let mut left = place.index(count) as i64;
        let damaged = replace(&brush.to_value(), &mut |_| { left -= 1; (left == -1).then(|| junk.clone()) });
        let values = Record::EMPTY.with(SOLIDS, damaged);
        match Brush::from_values(&values) {
            Ok(brush) => assert_closed(&brush),
            Err(error) => prop_assert!(error.0.contains("solids") && Look::of(&values, DAffine3::IDENTITY).is_none()),
        }
    }
}

/// Offers every value in this one, lists and records included.
fn replace(value: &Value, offer: &mut dyn FnMut(&Value) -> Option<Value>) -> Value {
    offer(value).unwrap_or_else(|| match value {
        Value::List(items) => items.iter().map(|item| replace(item, offer)).collect(),
        Value::Record(record) => {
            Value::Record(record.iter().map(|(name, it)| (name.clone(), replace(it, offer))).collect())
        }
        leaf => leaf.clone(),
    })
}
