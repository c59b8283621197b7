use glam::{Affine3A, Vec3};
use loam_edit::commands::{self, FieldOwner};
use loam_edit::{ImportProgress, Outcome};
use loam_formats::Model;
use loam_scene::animation::Sample;
use loam_scene::{Bounds, Key, Library, Pose, Value, builtin};

use crate::files::{BOX_AND_LID, triangles};
use crate::models::{figure, mesh, node, png};
use crate::studio::{Studio, assert_mentions};

/// Where the figure's vertices and its lamp are, at rest or at a time of `Walk`.
fn points(studio: &Studio, time: Option<f32>) -> Vec<Vec3> {
    let (world, walk) = (studio.world(), studio.assets().clip(studio.part("Walk (clip)")).unwrap());
    let joints = ["Hips", "Spine"].map(|name| studio.named(name));
    let [hips, spine] = [0, 1].map(|joint| {
        let mut local = world.entity(joints[joint]).unwrap().local();
        for sample in
            walk.tracks.iter().filter(|track| track.node == joint).filter_map(|track| Some(track.sample(time?)))
        {
            match sample {
                Sample::Position(position) => local.position = position,
                Sample::Rotation(rotation) => local.rotation = rotation,
                other => panic!("{other:?}"),
            }
        }
        local.matrix()
    });
    let pose = Pose { joints: vec![hips, hips * spine], weights: Vec::new() };
    let body = studio.mesh(studio.part("Body (mesh)")).0.posed(Affine3A::IDENTITY, &pose);
    let lamp = pose.joints[1].transform_point3(studio.entity(studio.named("Lamp")).local().position);
    body.vertices.iter().map(|vertex| vertex.position.into()).chain([lamp]).collect()
}

fn placed_figure() -> (Studio, Key) {
    let mut studio = Studio::new();
    let model = studio.store_model(figure());
    studio.spawn(model);
    (studio, model)
}

#[test]
fn skins_morphs_clips_and_lights_follow_scale_up_axis_and_pivot() {
    let (mut studio, model) = placed_figure();
    let times = [None, Some(0.7), Some(2.0)];
    let before = times.map(|time| points(&studio, time));
    studio.set_on_asset(model, "scale", 0.5);
    studio.set_on_asset(model, "upAxis", "Z");
    studio.set_on_asset(model, "pivot", "BottomCenter");
    studio.restart();

    let upright = |point: &Vec3| Vec3::new(point.x, point.z, -point.y) * 0.5;
    let bounds = before[0][..3].iter().map(|point| Bounds::point(upright(point))).reduce(Bounds::union).unwrap();
    let pivot = bounds.center().with_y(bounds.min.y);
    for (time, before) in times.into_iter().zip(&before) {
        for (after, before) in points(&studio, time).into_iter().zip(before) {
            assert!(after.abs_diff_eq(upright(before) - pivot, 1e-5), "{after} from {before} at {time:?}");
        }
    }
    let walk = studio.assets().clip(studio.part("Walk (clip)")).unwrap();
    assert!(walk.nodes.iter().all(|node| node.rest == studio.entity(studio.named(&node.name)).local()));
    assert_eq!(studio.get(studio.named("Lamp"), "range"), 4.0.into());
    assert_eq!(studio.entity(studio.named("Hips")).local().scale, Vec3::ONE);
}

#[test]
fn the_front_axis_is_turned_forward_at_rest_and_in_clips() {
    let (mut studio, model) = placed_figure();
    studio.set_on_asset(model, "upAxis", "Z");
    let times = [None, Some(0.7)];
    let before = times.map(|time| points(&studio, time));
    for (axis, front) in [("Z", Vec3::Z), ("X", Vec3::X), ("-X", Vec3::NEG_X), ("-Z", Vec3::NEG_Z)] {
        studio.set_on_asset(model, "frontAxis", axis);
        let turned = |point: &Vec3| Vec3::new(point.dot(front.cross(Vec3::Y)), point.y, -point.dot(front));
        for (time, before) in times.into_iter().zip(&before) {
            for (after, before) in points(&studio, time).into_iter().zip(before) {
                assert!(after.abs_diff_eq(turned(before), 1e-4), "{axis}: {after} from {before} at {time:?}");
            }
        }
    }
}

#[test]
fn a_setting_is_one_step_and_resetting_it_gives_back_exactly_what_there_was() {
    let (mut studio, model) = placed_figure();
    let before = studio.snapshot();
    for (field, value) in [("scale", 0.37.into()), ("pivot", "Center".into()), ("textureSize", Value::Integer(16))] {
        studio.set_on_asset(model, field, Value::clone(&value));
        studio.undo().unwrap();
        studio.snapshot().assert_same(&before);
        studio.set_on_asset(model, field, value);
        // Only the project holds the original now.
        studio.forget_history();
        studio.restart();
        studio.reset_on_asset(model, field);
        studio.snapshot().assert_same(&before);
    }
}

#[test]
fn settings_outlast_a_reimport_and_need_no_source_file() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    let model = studio.import(&file).asset.unwrap();
    let width = |studio: &Studio| studio.mesh(studio.asset("Models/crate/Small (mesh)")).0.bounds().unwrap().size().x;
    studio.lua("Editor.Asset('Models/crate').scale = 10", &[]).unwrap();
    assert_eq!((width(&studio), studio.import(&file).outcome), (10.0, Outcome::Unchanged));
    studio.write("triangles.bin", triangles(3.0));
    assert_eq!((studio.import(&file).changes, width(&studio)), (vec!["Meshes changed: Large, Small".to_owned()], 30.0));
    std::fs::remove_file(file).unwrap();
    studio.set_on_asset(model, "scale", 2.0);
    assert_eq!(width(&studio), 6.0);
    assert_mentions(studio.lua("Editor.Asset('Models/crate').scale = 0", &[]).unwrap_err(), &["scale", "at least"]);
}

#[test]
fn a_texture_takes_its_models_settings_unless_it_has_its_own() {
    let (mut studio, model) = placed_figure();
    let atlas = studio.part("Atlas (texture)");
    studio.set_on_asset(model, "textureSize", 16);
    studio.set_on_asset(model, "mipmaps", false);
    assert_eq!(
        (studio.image_size(atlas), studio.assets().values(atlas).get("mipmaps")),
        ((16, 8), Some(&false.into()))
    );
    studio.set_on_asset(atlas, "textureSize", 32);
    studio.store_model(figure());
    assert_eq!(studio.image_size(atlas), (32, 16));
    studio.set_on_asset(atlas, "textureSize", 4096);
    assert_eq!(studio.image_size(atlas), (64, 32));
    studio.assert_file_matches_memory();
}

#[test]
fn many_assets_take_a_setting_in_one_step_with_the_slow_work_done_elsewhere() {
    let mut studio = Studio::new();
    let files =
        [studio.write("a.png", png(40, 20)), studio.write("b.png", png(40, 20)), studio.write("c.png", png(8, 80))];
    let keys = files.each_ref().map(|file| studio.import(file).asset.unwrap());
    let set = |field: &str, value: Value| {
        commands::set_field("Set".into(), FieldOwner::Assets(keys.into()), vec![field.into()], move |_| {
            Some(value.clone())
        })
    };
    assert!(!set("mipmaps", false.into()).groundwork(studio.assets()).unwrap().is_slow());
    let (command, progress) = (set("textureSize", 10.into()), ImportProgress::default());
    let groundwork = command.groundwork(studio.assets()).unwrap();
    assert!(groundwork.is_slow());
    groundwork.perform(studio.assets(), &progress);
    studio.run(command).unwrap();
    assert_eq!((progress.files(), keys.map(|key| studio.image_size(key))), ((2, 2), [(10, 5), (10, 5), (1, 10)]));

    studio.write("a.png", png(20, 20));
    studio.import(&files[0]);
    assert_eq!(studio.image_size(keys[0]), (10, 10));
    studio.undo().and(studio.undo()).unwrap();
    assert_eq!(keys.map(|key| studio.image_size(key)), [(40, 20), (40, 20), (8, 80)]);
}

#[test]
fn colliders_are_generated_or_taken_from_named_meshes() {
    let names = ["Wall", "UCX_Wall_01", "Floor-col.001", "door_Collider", "Protocol"];
    let nodes = names.map(|name| node(name, None, Vec3::ZERO, Some(0))).into();
    let mut studio = Studio::new();
    let model =
        studio.store_model(Model { nodes, meshes: vec![mesh("Slab", 1.0, &[0])], clips: Vec::new(), ..figure() });
    let instance = studio.spawn(model);
    let look = |studio: &Studio, key: Key| {
        let entity = studio.entity(key);
        let shape =
            entity.component_of(&builtin::COLLIDER.id).and_then(|collider| collider.values.get("shape").cloned());
        (shape, entity.component_of(&builtin::MESH.id).is_some_and(|mesh| mesh.is_enabled()))
    };
    studio.set_on_asset(model, "colliders", "Named");
    let hidden = |shape: &str| (Some(shape.into()), false);
    let expected = [(None, true), hidden("Convex"), hidden("Auto"), hidden("Auto"), (None, true)];
    assert_eq!(names.map(|name| look(&studio, studio.named(name))), expected);

    studio.set_on_asset(model, "colliders", "Box");
    assert_eq!([instance, studio.named("UCX_Wall_01")].map(|key| look(&studio, key)), [hidden("Box"), (None, true)]);
    studio.store_model(figure());
    studio.take_changes();
    studio.set_on_asset(model, "colliders", "Named");
    assert_mentions(&studio.take_changes().warnings[0], &["Models/figure", "no colliders"]);
}

#[test]
fn a_dense_mesh_has_levels_of_detail_unless_its_model_turns_them_off() {
    const SIDE: u32 = 40;
    let corners = (0..SIDE * SIDE).map(|index| format!("v {} 0 {}\n", index % SIDE, index / SIDE));
    let cells = (1..SIDE * (SIDE - 1)).filter(|first| first % SIDE != 0);
    let faces = cells.map(|first| format!("f {first} {} {} {}\n", first + SIDE, first + SIDE + 1, first + 1));
    let mut studio = Studio::new();
    let file = studio.write("floor.obj", String::from_iter(corners.chain(faces)));
    let model = studio.import(&file).asset.unwrap();
    let mesh = studio.assets().of_kind(loam_scene::AssetKind::Mesh)[0];
    let imported = studio.mesh(mesh).0;
    assert!(!imported.levels.is_empty() && imported.indices.len() == 39 * 39 * 6);

    studio.set_on_asset(model, "scale", 2.0);
    assert_eq!(studio.mesh(mesh).0.levels, imported.levels);
    studio.reset_on_asset(model, "scale");
    studio.set_on_asset(model, "levelsOfDetail", false);
    studio.restart();
    assert_eq!(studio.import(&file).outcome, Outcome::Unchanged);
    assert_eq!(*studio.mesh(mesh).0, loam_scene::MeshData { levels: Vec::new(), ..(*imported).clone() });
    studio.reset_on_asset(model, "levelsOfDetail");
    assert_eq!(studio.mesh(mesh).0, imported);
}
