//! Terrain and brushes through a merge.

use loam_edit::team::Operation;
use loam_team::{Conflict, Side};

use super::crew::{Hub, SYNC};
use crate::files::image;
use crate::studio::{Studio, assert_mentions};

/// Two clones with a terrain that has one hill, and a wall.
fn pair(lfs: bool) -> (Hub, Studio, Studio) {
    let (hub, mut ann) = (Hub::empty(), Studio::new());
    let mut square = image(&[128; 16]);
    (square[18], square[22]) = (2, 2);
    ann.import(&ann.write("map.bmp", square));
    ann.act(
        "world:CreateEntity('Ground'):CreateComponent('Terrain'):Raise(V(10, 0, 50), 5, 1)
        world:CreateEntity('Wall'):CreateComponent('Brush'):SetShape('Box', { size = V(8, 3, 1) })
        Editor.CreateMaterial('Materials/Brick')",
    );
    ann.operate(Operation::Sync { remote: Some(hub.remote()), message: None, lfs: Some(lfs) }).unwrap();
    let bob = hub.join();
    (hub, ann, bob)
}

impl Studio {
    #[track_caller]
    fn shape(&mut self, code: &str) -> String {
        let parts = "world:Find('Ground'):GetComponent('Terrain'), world:Find('Wall'):GetComponent('Brush')";
        self.act(&format!("local terrain, wall = {parts} {code}"))
    }

    fn heights<const N: usize>(&mut self, places: [(i32, i32); N]) -> [f32; N] {
        places.map(|(x, z)| self.shape(&format!("print(terrain:GetHeight(V({x}, 0, {z})))")).parse().unwrap())
    }
}

/// Gives Bob's conflicts.
fn meet(ann: &mut Studio, bob: &mut Studio, hers: &str, his: &str) -> Vec<Conflict> {
    ann.shape(hers);
    bob.shape(his);
    ann.sync();
    bob.operate(SYNC).unwrap().conflicts
}

#[track_caller]
fn converge(ann: &mut Studio, bob: &mut Studio) {
    bob.sync();
    ann.sync();
    ann.assert_equals(bob);
    bob.assert_file_matches_memory();
    assert_eq!((bob.problems(), bob.changed(), ann.changed()), Default::default());
}

#[test]
fn strokes_in_one_tile_merge_where_they_do_not_meet_and_undo_takes_theirs_away() {
    for lfs in [true, false] {
        let (hub, mut ann, mut bob) = pair(lfs);
        let (hers, his) = (
            "terrain:Raise(V(20, 0, 20), 5, 2) terrain:Paint(V(20, 0, 20), 5, 2)",
            "terrain:Lower(V(40, 0, 20), 5, 3) terrain:Paint(V(40, 0, 20), 5, 3)",
        );
        assert_eq!(meet(&mut ann, &mut bob, hers, his), []);
        let places = [(20, 20), (40, 20), (10, 50)];
        assert_eq!(bob.heights(places), [2.0, -3.0, 1.0]);
        bob.undo().unwrap();
        assert_eq!(bob.heights(places), [0.0, -3.0, 1.0]);
        converge(&mut ann, &mut bob);

        let (_hub, mut alone, _) = pair(false);
        alone.shape(&format!("{hers} {his}"));
        let pieces = |studio: &Studio| Vec::from_iter(studio.entity(studio.named("Ground")).pieces().into_values());
        assert_eq!(pieces(&hub.join()), pieces(&alone));
    }
}

#[test]
fn strokes_that_overlap_are_one_conflict_across_tiles_and_the_loser_fades_out_without_a_cliff() {
    let (_hub, mut ann, mut bob) = pair(false);
    let ridge = "for x = 0, 40, 2 do terrain:Flatten(V(x, 4, 0), 6) end";
    let [conflict] = meet(&mut ann, &mut bob, "terrain:Lower(V.Zero, 5, 2)", ridge).try_into().unwrap();
    assert_eq!(conflict.what, "Terrain.height around X 0, Z 0 was changed on both sides");
    assert_mentions(&conflict.mine.summary, &["raised by up to 4 m, over 9 by 9 m"]);
    assert_mentions(&conflict.theirs.summary, &["lowered by up to 2 m"]);
    assert_eq!(bob.status().conflicts[0].id, conflict.id);
    let (ground, terrain) = (conflict.ground.as_ref().unwrap(), bob.entity(bob.named("Ground")));
    let meshes = ground.meshes(terrain.values(ground.component).unwrap());
    assert_eq!(
        meshes.map(|it| (it.vertices.len(), it.vertices[17 * 17 / 2].position)),
        [(289, [0.0, 4.0, 0.0]), (289, [0.0, -2.0, 0.0])]
    );

    bob.resolve(Side::Mine, &[]).unwrap();
    assert_eq!(bob.heights([(0, 0), (6, 0), (30, 0)]), [4.0; 3]);
    bob.undo().unwrap();
    bob.resolve(Side::Theirs, &[&conflict.id]).unwrap();
    let heights = bob.heights::<31>(std::array::from_fn(|x| (x as i32, 0)));
    assert_eq!([heights[0], heights[30]], [-2.0, 4.0]);
    assert!(heights.windows(2).all(|pair| (0.0..1.0).contains(&(pair[1] - pair[0]))), "{heights:?}");
    converge(&mut ann, &mut bob);
}

#[test]
fn each_place_that_both_painted_is_a_choice_of_its_own() {
    let (_hub, mut ann, mut bob) = pair(false);
    let paint = |layer| format!("terrain:Paint(V(10, 0, 10), 3, {layer}) terrain:Paint(V(50, 0, 10), 3, {layer})");
    let [first, second] = meet(&mut ann, &mut bob, &paint(2), &paint(4)).try_into().unwrap();
    assert_mentions(format!("{} {}", first.what, second.what), &["paint around X 10, Z 10", "paint around X 50, Z 10"]);
    assert_mentions(format!("{} {}", first.mine.summary, first.theirs.summary), &["layer 4", "layer 2"]);
    bob.resolve(Side::Mine, &[&first.id]).unwrap();
    assert!(!bob.resolve(Side::Theirs, &[&second.id]).unwrap().is_blocked());
    converge(&mut ann, &mut bob);
}

#[test]
fn a_stroke_during_a_sync_merges_with_one_that_arrives_in_its_tile() {
    let (_hub, mut ann, mut bob) = pair(false);
    ann.shape("terrain:Raise(V(20, 0, 20), 5, 2)");
    ann.sync();
    let prepared = bob.prepare(SYNC).unwrap();
    bob.shape("terrain:Raise(V(40, 0, 20), 5, 3)");
    assert!(!bob.conclude(prepared).unwrap().is_blocked());
    converge(&mut ann, &mut bob);
    assert_eq!(ann.heights([(20, 20), (40, 20)]), [2.0, 3.0]);
}

#[test]
fn a_heightmap_against_sculpting_is_one_choice_that_takes_the_scale_along() {
    let (_hub, mut ann, mut bob) = pair(false);
    let heightmap = "terrain:ImportHeightmap(Editor.Asset('Textures/map'), 50)";
    let [conflict] = meet(&mut ann, &mut bob, heightmap, "terrain:Raise(V(-40, 0, 20), 5, 3)").try_into().unwrap();
    assert_mentions(&conflict.theirs.summary, &["from the heightmap Textures/map"]);
    bob.resolve(Side::Mine, &[]).unwrap();
    assert_eq!(bob.heights([(-40, 20), (0, 0)]), [3.0, 0.0]);
    bob.undo().unwrap();
    bob.resolve(Side::Theirs, &[]).unwrap();
    assert_eq!(bob.entity(bob.named("Ground")), ann.entity(ann.named("Ground")));
}

#[test]
fn a_material_on_a_face_merges_with_a_move_of_another() {
    let (_hub, mut ann, mut bob) = pair(false);
    let paint = "wall:SetFaceMaterial(V(0, 0, 1), Editor.Asset('Materials/Brick'))";
    assert_eq!(meet(&mut ann, &mut bob, paint, "wall:MoveFace(V(0, 1, 0), 1)"), []);
    converge(&mut ann, &mut bob);
    let facts = "print(math.round(wall:GetVolume())) for _, face in wall:GetFaces() do if face.material then print(' at ' .. math.round(face.normal.z)) end end";
    assert_eq!(ann.shape(facts), "32 at 1");
}

#[test]
fn changes_to_shapes_are_told_by_their_measures() {
    let (_hub, mut ann, mut bob) = pair(false);
    let his = "wall:MoveFace(V(0, 1, 0), 1) terrain:Raise(V.Zero, 5, 1)";
    let [conflict] = meet(&mut ann, &mut bob, "wall:Cut(V.Zero, V(2, 5, 5))", his).try_into().unwrap();
    assert_eq!(conflict.mine.summary, "1 solid, 8 by 4 by 1 m, 32 m³");
    assert_eq!(conflict.theirs.summary, "2 solids, 8 by 3 by 1 m, 18 m³");
    assert_mentions(format!("{:?}", bob.status().changes.assets), &["Terrain.height", "sculpted in 4 tiles", "24 m³"]);
}

#[test]
fn an_edit_of_what_became_a_type_says_so() {
    let (_hub, mut ann, mut bob) = pair(false);
    let make_type = "Editor.CreateType('Types/Wall', world:Find('Wall'))";
    let [conflict] = meet(&mut ann, &mut bob, make_type, "wall:MoveFace(V(0, 1, 0), 1)").try_into().unwrap();
    assert_eq!(conflict.what, "Brush was moved into a type on one side and changed on the other");
}
