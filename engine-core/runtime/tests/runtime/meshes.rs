//! Meshes and materials that scripts make.

use std::sync::Arc;

use loam_scene::draw::{MeshId, Resource};
use loam_scene::{AssetKind, Library, MeshData};

use crate::game::Run;
use crate::project::Project;
use crate::view::{Scene, View};

/// A square that faces up, at its `height`.
const DECK: &str = "local Deck = { height = 1, skin = Field.Asset('Texture'), mesh = Inject('Mesh') }
    Deck.Recipe = { 'Mesh' }
    function Deck:OnInit()
        local V, y = Math.Vector3, self.height
        self.mesh:SetGeometry({
            positions = { V(-1, y, -1), V(-1, y, 1), V(1, y, 1), V(1, y, -1) },
            triangles = { 1, 2, 3, 1, 3, 4 },
            uvs = { { 0, 0 }, { 0, 1 }, V(1, 1, 0), { 1, 0 } },
            colors = table.create(4, Math.Color(1, 0, 0.2)),
        })
        self.mesh:SetMaterial({ metallic = 1, texture = self.skin })
    end
    return Deck";

fn meshes(scene: &Scene) -> Vec<Arc<MeshData>> {
    let mesh = |id: MeshId| match id {
        MeshId::Asset(key) if let Resource::Mesh(_, mesh, _) = &scene.provided[&key] => mesh.clone(),
        _ => panic!("{id:?}"),
    };
    scene.instances.values().map(|instance| mesh(instance.mesh)).collect()
}

#[test]
fn a_preview_shows_what_is_made_shares_it_remakes_it_and_lets_go_of_it() {
    let project = Run::build(&[("Deck", DECK)], "add('a', 'Deck') add('b', 'Deck')");
    let mut view = View::of(&project);
    let mesh = &meshes(&view.scene)[0];
    assert_eq!(mesh.indices, [0, 1, 2, 0, 2, 3]);
    let corner = mesh.vertices[2];
    assert_eq!((corner.position, corner.uv), ([1.0; 3], [1.0; 2]));
    assert!(glam::Vec3::Y.abs_diff_eq(corner.normal.into(), 1e-6));
    assert_eq!((corner.color, view.scene.provided.len()), ([255, 0, 51, 255], 2));
    assert_eq!(project.world().used_assets().count(), 1, "only the script");

    view.after(&project, "world:Find('a'):GetComponent('Deck').height = 5");
    assert_eq!(Vec::from_iter(meshes(&view.scene).iter().map(|mesh| mesh.vertices[0].position[1])), [5.0, 1.0]);
    view.after(&project, "world:Find('b'):Destroy()");
    assert_eq!(view.scene.provided.len(), 2);
    view.load(&project);
    assert_eq!((meshes(&view.scene).len(), view.scene.provided.len()), (1, 2));
    view.after(&project, "world:Find('a'):Destroy()");
    assert!(view.scene.provided.is_empty() && view.output().is_empty());
}

#[test]
fn a_made_material_follows_its_texture() {
    let project = Run::build(&[("Deck", DECK)], "");
    let texture = project.assets.add("Planks", AssetKind::Texture);
    project.run("world:Spawn('Deck', { skin = Editor.Asset('Planks') })");
    let mut view = View::of(&project);
    let shown = |view: &View| match &view.scene.provided[&view.scene.instances.values().next()?.material?] {
        Resource::Material(_, material) => material.texture,
        _ => None,
    };
    assert!(shown(&view).is_some() && shown(&view) == project.assets.content(texture));
    project.delete("Planks");
    view.update(&project);
    assert_eq!(shown(&view), None);
}

#[test]
fn in_a_game_a_collider_follows_the_mesh_and_old_ones_do_not_pile_up() {
    let riser = "C = { deck = Inject('Deck') } function C:OnUpdate()
        print(self.world:Raycast(Math.Vector3(0.5, 50, 0), -Math.Vector3.Up, 99).point.y // 0.99)
        self.deck.height += 1 self.deck:OnInit() end";
    let level = "local e = add('a', 'Deck') e:CreateComponent('Collider') e:CreateComponent('Riser')";
    let (mut run, mut scene) = (Run::start(&[("Deck", DECK), ("Riser", riser)], level), Scene::default());
    for expected in ["1; 2", "3; 4", "5; 6"] {
        assert_eq!(run.said(2), expected);
        run.game.draw(&mut |change| scene.apply(change));
        assert_eq!((meshes(&scene).len(), scene.provided.len()), (1, 2));
    }
    run.game.end();
    run.game.draw(&mut |change| scene.apply(change));
    assert!(scene.provided.is_empty());
}

#[test]
fn what_is_made_can_be_handed_on_and_outlives_its_maker() {
    let body = "local first = world:Spawn('Deck') local made = first:GetComponent('Mesh')
        local copy = e:CreateComponent('Mesh', { mesh = made.mesh }) copy:SetMaterial(made.material) first:Destroy()
        Time.After(0.05, function() print(copy.mesh:GetKind(), copy.material.metallic) end)";
    assert_eq!(Run::on_start(&[("Deck", DECK)], body).said(5), "Mesh 1");
}

#[test]
fn faulty_geometry_is_refused_with_its_place() {
    let project = Project::new();
    let refuses = |call: &str, expected: &str| {
        let start = "local mesh, three = world:CreateEntity():CreateComponent('Mesh'), { V(), V(1, 0, 0), V(0, 1, 0) }";
        project.refuses(&format!("{start} mesh:{call}"), expected);
    };
    for (lists, expected) in [
        ("", "'positions' must hold at least 3 vertices, not 0"),
        ("position = three", "did you mean 'positions'?"),
        ("positions = { V(), 2, V() }", "item 2 of 'positions' must be a finite Vector3, not 2"),
        ("positions = { V(), V(), V(0/0, 0, 0) }", "item 3 of 'positions' must be a finite Vector3"),
        ("positions = { [0] = V(), V(), V(), V() }", "has an item 0, but lists start at 1"),
        ("positions = table.create(4, V())", "without 'triangles', 'positions' must hold three a triangle"),
        ("positions = table.create(1000002, V())", "may hold at most 1000000 items"),
        (
            "positions = three, triangles = { 0, 1, 2 }",
            "item 1 of 'triangles' must be a vertex number from 1 to 3, not 0",
        ),
        ("positions = three, triangles = { 1, 2, 2.5 }", "item 3 of 'triangles'"),
        ("positions = three, triangles = { 1, 2 }", "three numbers a triangle, but holds 2"),
        ("positions = three, normals = three", "item 1 of 'normals' must be a Vector3 with some length"),
        ("positions = three, uvs = { { 0, 0 } }", "one item for each of the 3 positions, but holds 1"),
        ("positions = three, colors = three", "item 1 of 'colors' must be a Color"),
    ] {
        refuses(&format!("SetGeometry({{ {lists} }})"), expected);
    }
    refuses("SetMaterial({ colour = 1 })", "did you mean 'color'?");
    refuses("SetMaterial({ metallic = 2 })", "Material field 'metallic' must be at most 1");
    refuses("SetMaterial('Steel')", "must be a material or a table of its fields");
}
