use loam_scene::codec::Codec;
use loam_scene::{Color, Curve, CurveKey, Field, Gradient};
use proptest::prelude::*;

fn curve(keys: &[(f64, f64, bool)]) -> Curve {
    Curve::new(keys.iter().map(|&(time, value, is_sharp)| CurveKey { time, value, is_sharp }).collect())
}

#[test]
fn two_keys_make_a_straight_line_that_is_level_beyond_them() {
    let line = curve(&[(0.75, 3.0, false), (0.25, 1.0, false)]);
    assert_eq!([-1.0, 0.25, 0.375, 0.5, 0.75, 9.0].map(|time| line.at(time)), [1.0, 1.0, 1.5, 2.0, 3.0, 3.0]);
    assert_eq!(curve(&[]).at(0.5), 1.0);
}

#[test]
fn a_peak_is_round_unless_it_is_sharp_and_two_keys_at_one_time_make_a_step() {
    let peak = |is_sharp| curve(&[(0.0, 0.0, false), (0.5, 1.0, is_sharp), (1.0, 0.0, false)]).at(0.25);
    assert_eq!([peak(true), peak(false)], [0.5, 0.625]);
    let step = curve(&[(0.0, 0.0, false), (0.5, 0.0, false), (0.5, 2.0, false), (1.0, 2.0, false)]);
    assert_eq!([step.at(0.499), step.at(0.5)], [0.0, 2.0]);
}

#[test]
fn a_gradient_fades_colour_and_opacity() {
    let gradient = Gradient::through(&[Color([1.0, 0.0, 0.0, 1.0]), Color([0.0, 0.0, 1.0, 0.0])]);
    assert_eq!(Gradient::from_value(&gradient.to_value()).at(0.25), Color([0.75, 0.0, 0.25, 0.75]));
}

#[test]
fn a_stored_field_is_still_a_curve() {
    let field = Field::curve("ease", &Curve::through(&[0.0, 1.0]), Some(0.0), None);
    assert_eq!(Field::from_bytes(&field.to_bytes()).unwrap(), field);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_curve_stays_between_the_keys_on_either_side(
        keys in prop::collection::vec((0..=10u8, -100.0..100.0, any::<bool>()), 1..8),
        time in 0.0..1.0,
    ) {
        let curve = curve(&Vec::from_iter(keys.iter().map(|&(tenths, value, sharp)| (f64::from(tenths) / 10.0, value, sharp))));
        let keys = curve.keys();
        let before = keys.iter().rfind(|key| key.time <= time).unwrap_or(&keys[0]);
        let after = keys.iter().find(|key| key.time > time).unwrap_or(before);
        let (low, high) = (before.value.min(after.value), before.value.max(after.value));
        prop_assert!((low - 1e-9..=high + 1e-9).contains(&curve.at(time)));
    }
}
