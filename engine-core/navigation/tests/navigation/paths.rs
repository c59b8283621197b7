use glam::{Quat, Vec3, Vec3Swizzles};

use crate::stage::{Stage, fields, v, walk, walker};

#[test]
fn open_ground_is_crossed_in_a_straight_line() {
    let (live, mut random) = (Stage::floored(200.0).live(), fastrand::Rng::with_seed(2));
    let mut anywhere = || v(random.f32() * 190.0 - 95.0, 0.0, random.f32() * 190.0 - 95.0);
    let along_seams = [[v(-50.0, 0.0, 0.0), v(50.0, 0.0, 0.0)], [v(-50.0, 0.0, -50.0), v(50.0, 0.0, 50.0)]];
    for [from, to] in (0..200).map(|_| [anywhere(), anywhere()]).chain(along_seams) {
        assert_eq!(live.mesh().route(from, to).unwrap().points, [from, to]);
    }
}

#[test]
fn a_doorway_must_be_wide_enough() {
    for (width, is_open) in [(0.7, false), (1.4, true), (3.0, true)] {
        for z in [5.0, 5.07, 5.13] {
            let route = Stage::with_doorway(z, width).route(v(-5.0, 0.0, 0.0), v(5.0, 0.0, 0.0));
            assert_eq!(route.is_complete, is_open, "{width} at {z}: {route:?}");
            assert!(!is_open || (12.0..15.0).contains(&route.length()), "{route:?}");
        }
    }
}

#[test]
fn steps_slopes_and_headroom_follow_the_settings() {
    let reaches = |build: &dyn Fn(&mut Stage) -> Vec3, settings| {
        let mut stage = Stage::floored(30.0);
        let goal = build(&mut stage);
        stage.add(Vec3::ZERO, "NavMesh", settings);
        let route = stage.route(v(-10.0, 0.0, 0.0), goal);
        route.is_complete && route.points.last().unwrap().distance(goal) < 0.25
    };
    let dais = |height: f32| {
        move |stage: &mut Stage| {
            stage.block(v(5.0, height / 2.0, 0.0), v(6.0, height, 6.0));
            v(5.0, height, 0.0)
        }
    };
    assert!(reaches(&dais(0.35), fields!()) && !reaches(&dais(0.45), fields!()));
    assert!(reaches(&dais(0.45), fields!(stepHeight = 0.5)));

    let ramp = |degrees: f32| {
        move |stage: &mut Stage| {
            let (key, turn) =
                (stage.block(Vec3::ZERO, v(16.0, 0.02, 4.0)), Quat::from_rotation_z(degrees.to_radians()));
            stage.turn(key, turn);
            turn * v(6.0, 0.0, 0.0)
        }
    };
    assert!(reaches(&ramp(44.0), fields!()) && !reaches(&ramp(48.0), fields!()));
    assert!(!reaches(&ramp(30.0), fields!(maxSlope = 25.0)));

    let beam = |stage: &mut Stage| {
        stage.block(v(0.0, 2.0, 0.0), v(1.0, 1.0, 40.0));
        v(5.0, 0.0, 0.0)
    };
    assert!(!reaches(&beam, fields!()) && reaches(&beam, fields!(agentHeight = 1.4)));
}

#[test]
fn nothing_is_walkable_inside_a_block_or_on_an_ignored_layer() {
    let mut stage = Stage::floored(30.0);
    stage.add(v(0.0, 4.0, 0.0), "Collider", fields!(shape = "Box", size = Vec3::splat(8.0), layer = "Glass"));
    assert_eq!(stage.live().mesh().nearest(Vec3::ZERO, 4.0), None);
    stage.add(Vec3::ZERO, "NavMesh", fields!(ignoredLayers = loam_scene::Value::from_iter(["Glass".into()])));
    assert_eq!(stage.live().mesh().nearest(Vec3::Y, 4.0), Some(Vec3::ZERO));
}

#[test]
fn a_goal_overhead_is_reached_by_the_ramp() {
    let mut stage = Stage::floored(40.0);
    stage.block(v(0.0, 2.9, 0.0), v(10.0, 0.2, 10.0));
    let ramp = stage.block(v(9.0, 1.4, 0.0), v(8.6, 0.2, 3.0));
    stage.turn(ramp, Quat::from_rotation_z(-(3.0_f32 / 8.0).atan()));
    let (mut agents, mut farthest) = ([walker(Vec3::ZERO, v(0.0, 3.0, 0.0))], 0.0_f32);
    walk(&stage.live(), &mut agents, 20.0, |agents| farthest = farthest.max(agents[0].position.x));
    assert!(agents[0].position.distance(v(0.0, 3.0, 0.0)) < 0.15 && farthest > 11.0, "{}", agents[0].position);
}

#[test]
fn an_agent_keeps_to_the_height_of_hills() {
    let mut stage = Stage::default();
    let ground = stage.add(Vec3::ZERO, "Terrain", fields!(cellsX = 64, cellsZ = 64));
    let terrain = stage.sculpt(ground, |[x, z]| 2.5 * (x as f32 / 5.0).sin() * (z as f32 / 6.0).cos());
    let on_ground = |place| terrain.ground(place).unwrap().0;
    let (goal, mut worst) = (on_ground(v(28.0, 0.0, 21.0)), 0.0_f32);
    let mut agents = [walker(on_ground(v(-28.0, 0.0, -25.0)), goal)];
    let time = walk(&stage.live(), &mut agents, 40.0, |agents| {
        worst = worst.max((agents[0].position.y - on_ground(agents[0].position).y).abs());
    });
    assert!(agents[0].position.xz().distance(goal.xz()) < 0.15 && time < 22.0, "{} at {time}", agents[0].position);
    assert!(worst < 0.25, "{worst}");
}

#[test]
fn a_thin_post_is_never_paved_over() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30 {
        let (mut stage, place) = (Stage::floored(30.0), v(random.f32() * 12.0, 0.0, random.f32() * 12.0));
        stage.block(place, v(0.1, 6.0, 0.1));
        assert_eq!(stage.live().mesh().nearest(place, 0.2), None, "{place}");
    }
}

#[test]
fn a_collider_of_triangles_is_ground_from_either_side_and_a_wall() {
    let mut stage = Stage::default();
    for (shape, size) in [("Plane", v(30.0, 1.0, 30.0)), ("Sphere", v(6.0, 12.0, 6.0))] {
        let key = stage.add(Vec3::ZERO, "Mesh", fields!(shape = shape, size = size));
        stage.attach(key, "Collider", fields!(shape = "Mesh"));
        stage.turn(key, Quat::from_rotation_x(std::f32::consts::PI));
    }
    let route = stage.route(v(-10.0, 0.0, 0.0), v(10.0, 0.0, 0.0));
    assert!(route.is_complete && (21.0..22.0).contains(&route.length()), "{route:?}");
}

#[test]
fn settings_at_their_extremes_bake_and_are_then_current() {
    let extremes = [
        fields!(agentRadius = 0.0, stepHeight = 0.0, maxSlope = 0.0, agentHeight = 0.1),
        fields!(agentRadius = 10.0, cellSize = 0.02, maxSlope = 70.0),
        fields!(agentHeight = 1e30, stepHeight = 1e30, cellSize = 2.0, range = 1e30),
        fields!(agentHeight = 0.1, cellSize = 2.0, maxSlope = 70.0),
    ];
    for settings in extremes {
        let mut stage = Stage::with_doorway(0.0, 3.0);
        stage.add(Vec3::ZERO, "NavMesh", settings);
        stage.bake();
        assert_eq!(stage.survey().stale_tiles(), 0);
        let mut agents = [walker(v(-5.0, 0.0, 3.0), v(5.0, 0.0, 3.0))];
        walk(&stage.live(), &mut agents, 20.0, |_| {});
        assert!(!agents[0].is_moving() && agents[0].position.is_finite());
    }
}

/// Shapes of every kind lie about at every angle, or as triangles at round places.
#[test]
fn any_complete_route_through_clutter_can_be_walked() {
    let mut walked = 0;
    for seed in 0..6 {
        let (mut stage, mut random) = (Stage::floored(40.0), fastrand::Rng::with_seed(seed));
        let mut between = |low: Vec3, high: Vec3| low + (high - low) * v(random.f32(), random.f32(), random.f32());
        for shape in ["Cube", "Sphere", "Cylinder", "Cube", "Cone", "Plane"].into_iter().cycle().take(70) {
            let size = between(Vec3::splat(0.1), v(7.0, 2.0, 3.0));
            let key = stage.add(
                between(v(-19.0, -0.5, -19.0), v(19.0, 2.5, 19.0)),
                "Mesh",
                fields!(shape = shape, size = size),
            );
            if seed % 2 == 1 {
                let mesh = stage.world.entity(key).unwrap().components[0].key;
                stage.edit(|editor| editor.set_field(key, mesh, &["size"], Some(size.ceil().into())));
                stage.place(key, stage.world.entity(key).unwrap().local().position.round());
                stage.attach(key, "Collider", fields!(shape = "Mesh"));
                continue;
            }
            stage.attach(key, "Collider", fields!());
            let [x, y, z] = between(v(-0.6, 0.0, -0.6), v(0.6, 6.0, 0.6)).to_array();
            stage.turn(key, Quat::from_euler(glam::EulerRot::YXZ, y, x, z));
        }
        let live = stage.live();
        for _ in 0..15 {
            let [from, to] =
                [0, 1].map(|_| live.mesh().nearest(between(v(-19.0, 0.0, -19.0), v(19.0, 1.0, 19.0)), 99.0).unwrap());
            let route = live.mesh().route(from, to).unwrap();
            let mut agents = [walker(from, to)];
            let time = walk(&live, &mut agents, 60.0, |_| {});
            let story = format!("seed {seed}: at {} after {time} s of {route:?}", agents[0].position);
            assert!(time < route.length() / 3.5 * 1.3 + 1.5, "{story}");
            assert_eq!(agents[0].is_blocked(), !route.is_complete, "{story}");
            assert!(!route.is_complete || agents[0].position.distance(to) < 0.3, "{story}");
            walked += usize::from(route.is_complete);
        }
    }
    assert!(walked > 50, "{walked}");
}
