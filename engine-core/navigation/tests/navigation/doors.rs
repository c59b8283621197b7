use loam_navigation::{LiveMesh, News};

use crate::stage::{NoAssets, Stage, fields, v, walk, walker};

fn is_open(live: &LiveMesh) -> bool {
    live.mesh().route(v(-5.0, 0.0, 0.0), v(5.0, 0.0, 0.0)).unwrap().is_complete
}

#[test]
fn an_agent_waits_at_a_closed_door_and_goes_on_when_it_opens() {
    let mut stage = Stage::with_doorway(3.0, 2.0);
    stage.bake();
    let door = stage.block(v(0.0, 1.5, 3.0), v(0.2, 3.0, 2.0));
    let (mut live, mut agents) = (stage.live(), [walker(v(-5.0, 0.0, 0.0), v(5.0, 0.0, 0.0))]);
    walk(&live, &mut agents, 10.0, |_| {});
    assert_eq!(agents[0].take_news(), Some(News::Blocked));
    assert!((-1.0..-0.5).contains(&agents[0].position.x), "{}", agents[0].position);

    stage.place(door, v(0.0, 4.5, 3.0));
    live.follow(&stage.world, &NoAssets, &[door]);
    live.catch_up();
    walk(&live, &mut agents, 10.0, |_| {});
    assert_eq!(agents[0].take_news(), Some(News::Arrived));
}

#[test]
fn what_moves_on_and_on_is_left_out_until_it_rests() {
    let mut stage = Stage::with_doorway(3.0, 2.0);
    let door = stage.block(v(0.0, 1.5, 3.0), v(0.2, 3.0, 2.0));
    stage.attach(door, "RigidBody", fields!(kind = "Kinematic"));
    let mut live = stage.live();
    assert!(!is_open(&live));
    for step in 1..=300 {
        stage.place(door, v(0.0, 1.5 + step as f32 * 0.001, 3.0));
        live.follow(&stage.world, &NoAssets, &[door]);
        live.step(&stage.world, &NoAssets);
        assert!(step > 200 || !is_open(&live));
    }
    assert!(is_open(&live));
    (0..20).for_each(|_| live.step(&stage.world, &NoAssets));
    assert!(!is_open(&live));
}
