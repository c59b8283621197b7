use glam::{Quat, Vec3};
use loam_navigation::{Agent, Bystander, Crowd, News};
use loam_scene::Key;

use crate::stage::{DT, Stage, v, walk, walker};

fn least_distance(agents: &[Agent]) -> f32 {
    let pairs = (0..agents.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| agents[a].position.distance(agents[b].position)).fold(f32::MAX, f32::min)
}

#[test]
fn agents_in_a_ring_change_sides_without_walking_through_each_other() {
    let live = Stage::floored(40.0).live();
    for (count, radius) in [(2, 10.0), (4, 10.0), (24, 10.0), (6, 6.0), (8, 6.0)] {
        let place = |index: usize| {
            Quat::from_rotation_y(std::f32::consts::TAU * index as f32 / count as f32) * Vec3::X * radius
        };
        let (mut agents, mut least) = (Vec::from_iter((0..count).map(|it| walker(place(it), -place(it)))), f32::MAX);
        let time = walk(&live, &mut agents, 30.0, |agents| least = least.min(least_distance(agents)));
        assert!(time < radius * 1.2 + 1.0 && least > 0.7, "{count} took {time} s, and came within {least} m");
        assert!(agents.iter().enumerate().all(|(index, agent)| agent.position.distance(-place(index)) < 0.5));
    }
}

#[test]
fn a_throng_gets_through_a_doorway_and_gathers_around_one_goal() {
    let start = |index: usize| v(-8.0 + (index / 6) as f32, 0.0, (index % 6) as f32 - 3.0);
    let mut agents = Vec::from_iter((0..30).map(|index| walker(start(index), v(6.0, 0.0, 0.0))));
    let time = walk(&Stage::with_doorway(4.0, 2.0).live(), &mut agents, 60.0, |_| {});
    assert!(time < 30.0, "{time}");
    for agent in &mut agents {
        assert_eq!(agent.take_news(), Some(News::Arrived));
        assert!(agent.position.distance(v(6.0, 0.0, 0.0)) < 5.0, "{}", agent.position);
    }
}

#[test]
fn two_files_pass_each_other_in_a_doorway() {
    let pair = |z: f32| [-1.0, 1.0].map(|side| walker(v(side * 6.0, 0.0, z), v(side * -8.0, 0.0, z)));
    let mut agents = Vec::from_iter([-1.5, 0.0, 1.5].into_iter().flat_map(pair));
    let time = walk(&Stage::with_doorway(0.0, 1.6).live(), &mut agents, 60.0, |_| {});
    assert!(time < 20.0, "{time}");
}

#[test]
fn agents_that_start_in_one_place_part_in_the_same_way_each_time() {
    let live = Stage::floored(40.0).live();
    let [first, second] = [0, 1].map(|_| {
        let mut agents = Vec::from_iter((0..8).map(|_| walker(Vec3::ZERO, v(15.0, 0.0, 0.0))));
        walk(&live, &mut agents, 3.0, |_| {});
        assert!(least_distance(&agents) > 0.6);
        Vec::from_iter(agents.iter().map(|agent| agent.position))
    });
    assert_eq!(first, second);
}

#[test]
fn an_agent_goes_around_a_bystander() {
    let (live, mut crowd) = (Stage::floored(20.0).live(), Crowd::default());
    let mut agent = walker(v(-5.0, 0.0, 1.0), v(5.0, 0.0, 1.0));
    let bystanders = [Bystander { key: Key::generate(), position: Vec3::Z, velocity: Vec3::ZERO, radius: 1.0 }];
    for _ in 0..300 {
        crowd.step(live.mesh(), &mut [&mut agent], &bystanders, DT);
        assert!(agent.position.distance(Vec3::Z) > 1.35);
    }
    assert_eq!(agent.take_news(), Some(News::Arrived));
}

#[test]
fn searches_are_spread_over_steps() {
    let (live, mut crowd) = (Stage::floored(100.0).live(), Crowd::default());
    let start = |index: usize| v((index / 20) as f32 * 4.0 - 40.0, 0.0, (index % 20) as f32 * 4.0 - 40.0);
    let mut agents = Vec::from_iter((0..400).map(|index| walker(start(index), -start(index) + 1.0)));
    let under_way = Vec::from_iter((0..8).map(|_| {
        crowd.step(live.mesh(), &mut Vec::from_iter(&mut agents), &[], DT);
        agents.iter().filter(|agent| agent.velocity() != Vec3::ZERO).count()
    }));
    assert!((20..200).contains(&under_way[0]) && under_way[7] == 400, "{under_way:?}");
}
