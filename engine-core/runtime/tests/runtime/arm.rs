//! A type with two joints, a skinned and morphed sleeve, and clips that move them.

use glam::Vec3;
use loam_scene::animation::{Channel, ClipData, ClipNode, Interpolation, Track};
use loam_scene::{AssetKind, Key, Record, Transform, Value};

use crate::project::Project;

/// Adds `Types/Arm`. At rest its shoulder is at the origin and its hand 1 above. Each clip takes a second:
///
/// - `Slide` takes the shoulder from 0 to 6 along X, and has the events `start`, `step` at 0.5, and `end`.
/// - `Lift` holds the shoulder at 12 along Z and the hand at 3 above it, and takes `flex` from 0 to 1.
/// - `Foreign` moves a node that the arm lacks, and is not among its clips.
pub(crate) fn add_arm(project: &Project) {
    put_slide(project, 6.0);
    let lift = [
        track(0, Channel::Position, &[0.0, 0.0, 12.0, 0.0, 0.0, 12.0]),
        track(1, Channel::Position, &[0.0, 3.0, 0.0, 0.0, 3.0, 0.0]),
        track(2, Channel::Weight(1), &[0.0, 1.0]),
    ];
    project.assets.put_clip("Lift (clip)", ClipData::new(&nodes(), lift.into()), Record::EMPTY.with("finish", 1.0));
    let tail = ClipNode::list([("tail", None, Transform::IDENTITY)]);
    let foreign = ClipData::new(&tail, vec![track(0, Channel::Position, &[0.0; 6])]);
    project.assets.put_clip("Foreign", foreign, Record::EMPTY.with("finish", 1.0));
    project.assets.add("Types/Arm", AssetKind::Type);
    let entities = project.assets.find("Types/Arm").unwrap();
    let create_root = &mut |editor: &mut loam_scene::WorldEditor<'_>| {
        editor.create_entity("Arm", loam_scene::Place::LastIn(None)).map(drop)
    };
    loam_runtime::Host::edit(&mut *project.state.borrow_mut(), entities, create_root).unwrap();
    project.run(
        "local arm = Editor.OpenType('Types/Arm')
        local shoulder, sleeve = arm:CreateEntity('shoulder'), arm:CreateEntity('sleeve')
        local hand = arm:CreateEntity('hand', shoulder)
        hand.transform.position = V(0, 1, 0)
        sleeve:CreateComponent('Mesh')
        sleeve:CreateComponent('Skin', { joints = { shoulder, hand } })
        sleeve:CreateComponent('Morph', { targets = { { name = 'tear', weight = 0.25 }, { name = 'flex' } } })
        arm:Find('Arm'):CreateComponent('Animator', { clips = { Editor.Asset('Slide (clip)'), Editor.Asset('Lift (clip)') } })",
    );
}

/// Its keys lie from 2 to 3 on the time axis, as those of a clip that was cut from a longer one do.
pub(crate) fn put_slide(project: &Project, metres: f32) -> Key {
    let slide = Track { times: vec![2.0, 3.0], ..track(0, Channel::Position, &[0.0, 0.0, 0.0, metres, 0.0, 0.0]) };
    let event = |(time, name): (f64, &str)| Value::from(Record::EMPTY.with("time", time).with("name", name));
    let events = Value::from_iter([(0.0, "start"), (0.5, "step"), (1.0, "end")].map(event));
    let values = Record::EMPTY.with("start", 2.0).with("finish", 3.0).with("events", events);
    let key = project.assets.put_clip("Slide (clip)", ClipData::new(&nodes(), vec![slide]), values);
    project.state.borrow_mut().changed_assets.push(key);
    key
}

fn nodes() -> Vec<ClipNode> {
    let raised = Transform { position: Vec3::Y, ..Transform::IDENTITY };
    ClipNode::list([
        ("shoulder", None, Transform::IDENTITY),
        ("hand", Some(0), raised),
        ("sleeve", None, Transform::IDENTITY),
    ])
}

fn track(node: usize, channel: Channel, values: &[f32]) -> Track {
    Track { node, channel, interpolation: Interpolation::Linear, times: vec![0.0, 1.0], values: values.into() }
}
