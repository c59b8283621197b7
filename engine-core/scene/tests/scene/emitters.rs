use glam::{Affine3A, Vec3};
use loam_scene::billboards::{Emitter, MOST_PARTICLES, MOST_PER_EMITTER, Settings};
use loam_scene::draw::Speck;
use loam_scene::{Curve, Record};

/// With no randomness, so that only what a test sets varies.
fn even() -> Record {
    let none = Record::from_iter(["lifetime", "speed", "size", "spin"].map(|name| (name, 0.0.into())));
    Record::EMPTY.with("randomness", none).with("shape", "Point").with("spread", 0.0).with("lifetime", 10.0)
}

fn burst(count: i64) -> Record {
    even().with("rate", 0.0).with("burst", count).with("looping", false)
}

/// The particles after these seconds, taken in so many steps, of an emitter that moves along X.
fn run(values: &Record, seconds: f64, steps: u32, metres_a_second: f32) -> Vec<Speck> {
    let mut emitter = Emitter::new(Settings::from_values(values), 7);
    let at = |step| Affine3A::from_translation(Vec3::X * metres_a_second * seconds as f32 * step as f32 / steps as f32);
    emitter.play();
    for step in 0..=steps {
        let seconds = if step == 0 { 0.0 } else { seconds / f64::from(steps) };
        emitter.advance(at(step), seconds, &mut { MOST_PARTICLES });
    }
    emitter.cloud(at(steps)).specks
}

#[test]
fn long_steps_and_short_ones_give_the_same_particles() {
    let values = Record::EMPTY.with("rate", 37.0).with("burst", 5).with("duration", 0.7).with("drag", 1.5);
    let values = values.with("gravity", Vec3::Y * -9.8).with("spin", 90.0).with("inheritVelocity", 0.5);
    // A burst before any step has no velocity to inherit, whatever the steps.
    let [slow, fast] = [3, 720].map(|steps| {
        let mut specks = run(&values, 3.0, steps, 4.0);
        specks.sort_by(|a, b| a.lot.total_cmp(&b.lot));
        specks
    });
    assert!(slow.len() == fast.len() && slow.len() > 50, "{} and {}", slow.len(), fast.len());
    for (slow, fast) in slow.iter().zip(&fast) {
        assert!(slow.position.distance(fast.position) < 1e-3 && (slow.size - fast.size).abs() < 1e-3);
    }
}

#[test]
fn a_fast_emitter_leaves_an_even_trail_unless_its_particles_are_local() {
    let values = even().with("rate", 10.0).with("speed", 0.0);
    let places = |values| Vec::from_iter(run(values, 1.0, 2, 100.0).iter().map(|speck| speck.position.x.round()));
    assert_eq!(places(&values), [10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0, 90.0, 100.0]);
    assert_eq!(places(&values.with("space", "Local")), [100.0; 10]);
}

#[test]
fn cycles_repeat_their_bursts_and_a_single_one_ends() {
    let values = even().with("rate", 4.0).with("burst", 100).with("duration", 1.0);
    assert_eq!(run(&values, 2.5, 150, 0.0).len(), 310);
    assert_eq!(run(&values.with("looping", false), 2.5, 150, 0.0).len(), 104);
    assert_eq!(run(&values.with("maxParticles", 120), 2.5, 150, 0.0).len(), 120);
    assert_eq!(run(&even().with("rate", 4.0).with("prewarm", true), 0.1, 1, 0.0).len(), 40);
}

#[test]
fn gravity_drag_and_the_curves_act_as_stated() {
    let values =
        burst(1).with("speed", 3.0).with("size", 2.0).with("sizeOverLife", Curve::through(&[1.0, 0.0]).to_value());
    let thrown = run(&values.with("gravity", Vec3::Y * -10.0).with("columns", 10), 2.5, 10, 0.0)[0];
    assert_eq!((thrown.position.y, thrown.size, thrown.frame), (3.0 * 2.5 - 5.0 * 2.5 * 2.5, 1.5, 2));
    let slowed = run(&values.with("drag", 1.0).with("stretch", 1.0), 1.0, 10, 0.0)[0];
    assert!((slowed.streak.y / 3.0 - 0.368).abs() < 1e-3, "{slowed:?}");
}

#[test]
fn each_shape_is_filled_and_left_within_its_spread() {
    let born = |shape: &str| {
        let values = burst(500).with("shape", shape).with("radius", 2.0).with("boxSize", Vec3::new(2.0, 4.0, 6.0));
        run(&values.with("spread", 30.0).with("stretch", 1.0), 0.0, 1, 0.0)
    };
    let reaches = [("Point", [0.0; 3]), ("Cone", [2.0, 0.0, 2.0]), ("Ring", [2.0, 0.0, 2.0])];
    for (shape, reach) in reaches.into_iter().chain([("Sphere", [2.0; 3]), ("Box", [1.0, 2.0, 3.0])]) {
        let specks = born(shape);
        let farthest = specks.iter().fold(Vec3::ZERO, |most, speck| most.max(speck.position.abs()));
        assert!(farthest.abs_diff_eq(Vec3::from(reach) * 0.95, 0.151), "{shape} reaches {farthest}");
        let way = |speck: &Speck| if matches!(shape, "Ring" | "Sphere") { speck.position } else { Vec3::Y };
        let widest = specks.iter().map(|speck| speck.streak.angle_between(way(speck)).to_degrees()).fold(0.0, f32::max);
        assert!((29.0..30.1).contains(&widest), "{shape} spreads by {widest}");
    }
}

#[test]
fn extreme_values_stay_within_the_limits() {
    let names = ["rate", "burst", "maxParticles", "lifetime", "speed", "size", "radius", "spin", "columns", "stretch"];
    let huge = Record::from_iter(names.map(|name| (name, 1e15.into()))).with("duration", 1e-300).with("prewarm", true);
    assert!((1..=MOST_PER_EMITTER).contains(&run(&huge, 100.0, 1, 0.0).len()));
    assert_eq!(run(&Record::from_iter(names.map(|name| (name, (-1e15).into()))), 1.0, 2, 0.0), []);

    let (mut emitter, mut allowance) = (Emitter::new(Settings::from_values(&huge), 1), 10);
    emitter.emit(usize::MAX, Affine3A::from_scale(Vec3::splat(1e35)), &mut allowance);
    assert_eq!((emitter.count(), allowance, emitter.cloud(Affine3A::IDENTITY).specks), (10, 0, vec![]));
}
