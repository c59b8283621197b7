//! Editing what an Animator poses.

use std::sync::Arc;

use egui::PointerButton;
use glam::{Quat, Vec3};
use loam_edit::{Command, Project};
use loam_formats::{Clip, Model, Node};
use loam_scene::animation::{Channel, Interpolation, Track};
use tempfile::TempDir;

use crate::support::Window;
use crate::viewport::begin_moving_along_x;

/// A crane at 4 along -X, whose clip turns its jib a quarter and brings that back to the origin. The jib carries a cube.
fn crane() -> Window {
    let hold = |channel, values: &[f32]| Track {
        node: 0,
        channel,
        interpolation: Interpolation::Step,
        times: vec![0.0],
        values: values.into(),
    };
    let turn = Quat::from_rotation_y(90_f32.to_radians()).to_array();
    let tracks = vec![hold(Channel::Position, &[4.0, 0.0, 0.0]), hold(Channel::Rotation, &turn)];
    let clips = vec![Clip { name: "Swing".into(), start: 0.0, end: 0.0, tracks }];
    let model = Model { nodes: vec![Node::new("Jib".into(), None)], clips, ..Model::default() };
    let directory = Arc::new(TempDir::new().unwrap());
    let mut project = Project::create(&directory.path().join("p.mud")).unwrap();
    project.run(Command::new("Add", |transaction| transaction.create_model("Crane", model))).unwrap();
    let lua = "local world = Editor.OpenWorld('Worlds/Main')
        local animator = world:Spawn(Editor.Asset('Crane'), { position = Math.Vector3(-4, 0, 0) }):GetComponent('Animator')
        animator:Play('Swing')
        world:CreateEntity('Load', animator:GetJoint('Jib')):CreateComponent('Mesh')
        world:CreateEntity('Hook').transform.position = Math.Vector3(2, 0, 0)";
    let (mut project, result) = project.run_script("setup", lua, &[], |_| ());
    result.unwrap();
    project.forget_history();
    Window::on(directory, Some(project))
}

#[test]
fn what_hangs_on_a_posed_joint_is_picked_and_dragged_where_it_is_seen() {
    let mut window = crane();
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["Crane/Jib/Load"]);
    let to = begin_moving_along_x(&mut window);
    window.release(to);
    let position = window.entity("Load").local().position;
    assert!(position.z > 1.0 && position.x.abs() < 1e-4, "{position}");
}

#[test]
fn a_joint_that_the_clip_holds_is_not_dragged() {
    let mut window = crane();
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary]);
    window.click(&["Jib"]);
    let to = begin_moving_along_x(&mut window);
    window.release(to);
    assert_eq!((window.selected(), window.steps().len()), (vec!["Crane/Jib".to_owned()], 0));
    assert!(window.shows("A clip holds 'Jib' in place"));
}

#[test]
fn what_is_dropped_on_a_posed_joint_stays_where_it_is_seen() {
    let mut window = crane();
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary]);
    window.drag(window.find("Hook"), window.find("Jib"));
    assert_eq!(window.selected(), ["Crane/Jib/Hook"]);
    assert!(window.entity("Hook").local().position.abs_diff_eq(Vec3::Z * 2.0, 1e-4));
}
