use glam::{BVec3, DAffine3, DVec3, Quat, Vec3};
use loam_scene::*;
use proptest::prelude::*;

use crate::stage::seeded;

fn angles() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(prop_oneof![-360.0..360.0_f32, (-4..4_i8).prop_map(|turns| f32::from(turns) * 90.0)])
        .prop_map(Vec3::from)
}

fn transforms() -> impl Strategy<Value = Transform> {
    let vectors = |range| prop::array::uniform3(range).prop_map(Vec3::from);
    (vectors(-99.0..99.0_f32), angles(), vectors(0.1..9.0), any::<[bool; 3]>()).prop_map(
        |(position, angles, size, flips)| Transform {
            position,
            rotation: rotation_from_degrees(angles),
            scale: Vec3::select(BVec3::from(flips), -size, size),
        },
    )
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_rotation_survives_being_shown_as_angles(angles in angles()) {
        let rotation = rotation_from_degrees(angles);
        let again = rotation_from_degrees(euler_degrees(rotation));
        prop_assert!(again.abs_diff_eq(rotation, 1e-4) || again.abs_diff_eq(-rotation, 1e-4));
    }

    #[test]
    fn typed_angles_are_shown_as_typed(x in -75..=75_i16, y in -179..=180_i16, z in -179..=180_i16) {
        let typed = Vec3::from([x, y, z].map(f32::from));
        prop_assert_eq!(euler_degrees(rotation_from_degrees(typed)), typed);
    }

    #[test]
    fn a_transform_refitted_to_its_own_matrix_is_unchanged(transform in transforms()) {
        prop_assert_eq!(transform.refitted(transform.precise_matrix()), (transform, false));
    }

    #[test]
    fn a_matrix_without_shear_is_split_faithfully(start in transforms(), mut goal in transforms(), flat in 0..6_usize) {
        if flat < 3 {
            goal.scale[flat] = 0.0;
        }
        let (fitted, sheared) = start.refitted(goal.precise_matrix());
        prop_assert!(!sheared && fitted.precise_matrix().abs_diff_eq(goal.precise_matrix(), 1e-4));
    }
}

#[test]
fn angles_turn_about_z_then_x_then_y() {
    let turned = |degrees: [f32; 3], vector| rotation_from_degrees(degrees.into()) * vector;
    assert!(turned([90.0, 90.0, 90.0], Vec3::X).abs_diff_eq(Vec3::X, 1e-6));
    assert!(turned([0.0, 90.0, 0.0], Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
    assert_eq!(euler_degrees(rotation_from_degrees(Vec3::new(90.0, 30.0, 0.0))), Vec3::new(90.0, 30.0, 0.0));
}

#[test]
fn moving_a_mirrored_transform_changes_only_its_position() {
    let mirrored =
        Transform { scale: Vec3::new(-2.0, 1.0, 1.0), rotation: Quat::from_rotation_y(1.0), ..Transform::IDENTITY };
    let (moved, _) = mirrored.refitted(DAffine3::from_translation(DVec3::Y) * mirrored.precise_matrix());
    assert_eq!(moved.difference_from(&mirrored), Record::EMPTY.with("position", Vec3::Y));
    assert_eq!(Transform::from_record(&moved.difference_from(&Transform::IDENTITY)), moved);
}
