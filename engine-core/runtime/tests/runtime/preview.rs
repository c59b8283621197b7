//! What is drawn of a world without scripts.

use glam::{Vec3, vec3};
use loam_runtime::MarkerKind;
use loam_scene::draw::{DrawChange, Projection, Resource};

use crate::project::Project;
use crate::view::View;

fn family() -> Project {
    let project = Project::new();
    project.run(
        "local parent = world:CreateEntity('parent') parent.transform.position = V(10, 0, 0)
        world:Spawn('Mesh', { name = 'child', position = V(1, 0, 0), parent = parent })
        world:Spawn('Light', { name = 'lamp', position = V(0, 2, 0), parent = parent })
        world:Spawn('Mesh', { name = 'other' })",
    );
    project
}

#[test]
fn an_update_sends_only_what_changed() {
    let project = family();
    let mut view = View::of(&project);
    assert_eq!(view.positions(), [Vec3::ZERO, vec3(11.0, 0.0, 0.0)]);
    assert_eq!(view.after(&project, "world:Find('parent'):SetName('p') world:Find('other'):AddTag('t')"), 0);
    assert_eq!(view.after(&project, "for x = 1, 20 do world:Find('p').transform.position = V(x, 0, 0) end"), 2);
    assert_eq!(view.positions(), [Vec3::ZERO, vec3(21.0, 0.0, 0.0)]);
    assert_eq!(view.scene.lights.values().next().unwrap().position, vec3(20.0, 2.0, 0.0));
    assert_eq!(view.after(&project, "world:Find('child'):GetComponent('Mesh').enabled = false"), 1);
    assert_eq!(view.after(&project, "world:Find('other'):Destroy() world:Spawn('Mesh')"), 2);
    assert!(view.scene.instances.keys().all(|id| id.0 < 3), "ids are reused");
    assert_eq!(view.after(&project, "world.settings.sun.intensity = 0"), 1);
    assert_eq!(view.scene.environment.as_ref().unwrap().sun, Vec3::ZERO);
}

#[test]
fn hidden_inactive_and_locked_reach_descendants() {
    let project = family();
    let mut view = View::of(&project);
    let counts = |view: &View| (view.scene.instances.len(), view.scene.lights.len(), view.preview.markers().count());
    view.after(&project, "world:Find('parent'):SetHidden(true)");
    assert_eq!(counts(&view), (1, 0, 0));
    view.preview.set_show_hidden(true);
    view.update(&project);
    assert_eq!(counts(&view), (2, 1, 1));
    view.after(&project, "world:Find('parent'):SetActive(false)");
    assert_eq!(counts(&view), (1, 0, 0));
    view.after(&project, "world:Find('parent'):SetActive(true) world:Find('parent'):SetLocked(true)");
    let mut picked: Vec<_> = view.scene.instances.values().map(|instance| instance.entity).collect();
    picked.sort();
    assert_eq!(picked, [None, Some(project.find("other"))]);
    let marker = view.preview.markers().next().unwrap();
    assert_eq!((marker.entity, marker.kind, marker.pickable), (project.find("lamp"), MarkerKind::Light, false));
}

#[test]
fn a_character_sound_or_trigger_gets_an_icon_unless_it_has_a_mesh_or_a_child() {
    let project = Project::new();
    project.run(
        "for _, class in { 'Character', 'Sound', 'Collider' } do
            world:Spawn(class, { name = class })
            world:Spawn('Mesh'):CreateComponent(class)
            world:Spawn('Mesh', { parent = world:Spawn(class) })
        end
        world:Spawn('Collider', { name = 'zone', trigger = true })",
    );
    let view = View::of(&project);
    let markers = Vec::from_iter(view.preview.markers().map(|marker| (marker.entity, marker.kind)));
    let expected = [("Character", MarkerKind::Character), ("Sound", MarkerKind::Sound), ("zone", MarkerKind::Trigger)];
    assert_eq!(markers, expected.map(|(name, kind)| (project.find(name), kind)));
}

#[test]
fn draw_ids_cover_a_branch_once() {
    let project = family();
    let view = View::of(&project);
    let ids = view.preview.draw_ids(&[project.find("child"), project.find("parent")]);
    let entities: Vec<_> = ids.iter().filter_map(|id| view.scene.instances.get(id)?.entity).collect();
    assert_eq!((ids.len(), entities), (2, vec![project.find("child")]));
}

#[test]
fn the_camera_is_the_first_enabled_one_in_tree_order() {
    let project = family();
    let mut view = View::of(&project);
    assert_eq!(view.preview.camera(), None);
    view.after(
        &project,
        "world:Spawn('Camera', { fieldOfView = 10 })
        world:Spawn('Camera', { enabled = false, parent = world:Find('parent') })
        world:Spawn('Camera', { fieldOfView = 30, parent = world:Find('parent') }):SetHidden(true)",
    );
    let (matrix, lens) = view.preview.camera().unwrap();
    assert_eq!((matrix.translation.x, lens.projection), (10.0, Projection::Perspective { degrees_high: 30.0 }));
    view.after(&project, "world:Find('parent'):SetActive(false)");
    assert_eq!(view.preview.camera().unwrap().1.projection, Projection::Perspective { degrees_high: 10.0 });
}

#[test]
fn instances_follow_their_type() {
    let project = family();
    project.run("world:Spawn(Editor.CreateType('Types/T', world:Find('parent')), { position = V(20, 0, 0) })");
    let mut view = View::of(&project);
    assert_eq!(view.after(&project, "Editor.OpenType('Types/T'):Find('child').transform.position = V(2, 0, 0)"), 2);
    assert_eq!(view.positions(), [Vec3::ZERO, vec3(12.0, 0.0, 0.0), vec3(22.0, 0.0, 0.0)]);
}

#[test]
fn loading_replaces_what_was_shown() {
    let project = family();
    let mut view = View::of(&project);
    project.run("world:Find('parent'):Destroy()");
    view.load(&project);
    assert_eq!(view.summary(), View::of(&project).summary());
    assert_eq!(view.positions(), [Vec3::ZERO]);
}

#[test]
fn a_chain_ten_thousand_deep_is_drawn_and_initialised() {
    let project = Project::new();
    project.class(
        "Link",
        "return { next = Field.Entity(), link = Inject('Link', { from = 'next', optional = true }), OnInit = function(self)
            self._rank = if self.link then self.link._rank + 1 else 1
            if self._rank == 10000 then print('ranked') end
            self.entity:CreateComponent('Mesh')
        end }",
    );
    let mut view = View::of(&project);
    view.after(
        &project,
        "local last
        for _ = 1, 10000 do
            local e = world:Spawn('Link', { parent = last, position = V(1, 0, 0) })
            if last then last:GetComponent('Link').next = e end
            last = e
        end",
    );
    assert_eq!(view.output(), ["ranked"]);
    assert_eq!(view.after(&project, "world:Find('Link').transform.position = V(2, 0, 0)"), 10_000);
    assert_eq!(view.positions().last(), Some(&vec3(10_001.0, 0.0, 0.0)));
    assert_eq!(view.preview.draw_ids(&[project.find("Link")]).len(), 10_000);
    assert_eq!(view.after(&project, "world:Find('Link'):Destroy()"), 10_000);
}

#[test]
fn an_isolation_keeps_other_lights_and_a_terrain_returns_from_it_with_its_material() {
    let project = family();
    let mut view = View::of(&project);
    view.preview.isolate(Some(&[project.find("other")]), &mut |change| view.scene.apply(change));
    assert_eq!((view.positions(), view.scene.lights.len(), view.preview.markers().count()), (vec![Vec3::ZERO], 1, 0));

    project.run("world:CreateEntity('ground'):CreateComponent('Terrain')");
    view.preview.load(project.main, &project.world(), &mut drop);
    view.preview.isolate(Some(&[project.find("other")]), &mut drop);
    let mut materials = 0;
    view.preview.isolate(None, &mut |change| {
        materials += usize::from(matches!(change, DrawChange::Provide(Resource::Material(..))));
    });
    assert_eq!(materials, 1);
}
