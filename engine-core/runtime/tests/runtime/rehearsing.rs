use loam_scene::AssetKind;
use loam_scene::draw::Cloud;

use crate::project::Project;
use crate::view::View;

fn clouds(view: &View) -> Vec<Cloud> {
    view.scene.clouds.values().cloned().collect()
}

fn advance(view: &mut View, seconds: f64) -> usize {
    view.preview.advance_effects(seconds, &mut |change| view.scene.apply(change));
    view.preview.particle_count()
}

#[test]
fn only_the_selected_emitter_plays_and_it_returns_to_its_still() {
    let project = Project::new();
    project.run("for _, name in { 'a', 'b' } do world:CreateEntity(name):CreateComponent('Particles') end");
    let (mut view, selected) = (View::of(&project), [project.find("a")]);
    let stills = clouds(&view);
    assert!(stills.iter().all(|still| (24..=36).contains(&still.specks.len())));
    assert!(view.preview.rehearse(&selected, &mut |change| view.scene.apply(change)));
    assert_eq!(clouds(&view), stills);
    advance(&mut view, 0.2);
    assert!(clouds(&view)[0] != stills[0] && clouds(&view)[1] == stills[1]);

    view.preview.restart_effects(&selected, &mut |change| view.scene.apply(change));
    assert_eq!(advance(&mut view, 0.2), 4);
    view.after(&project, "world:Find('a'):GetComponent('Particles').rate = 100");
    view.preview.rehearse(&selected, &mut |change| view.scene.apply(change));
    assert_eq!(advance(&mut view, 0.2), 24);
    view.after(&project, "world:Find('a'):GetComponent('Particles'):Reset('rate')");
    assert!(!view.preview.rehearse(&[], &mut |change| view.scene.apply(change)));
    assert_eq!(clouds(&view), stills);
}

#[test]
fn an_emitter_that_waits_for_scripts_shows_a_burst_again_and_again() {
    let project = Project::new();
    project.run("world:CreateEntity('a'):CreateComponent('Particles', { rate = 0, looping = false, lifetime = 0.5 })");
    let mut view = View::of(&project);
    assert_eq!(clouds(&view)[0].specks.len(), 20);
    view.preview.restart_effects(&[project.find("a")], &mut |change| view.scene.apply(change));
    assert_eq!([0.1, 0.6, 0.3, 0.3, 0.1].map(|seconds| advance(&mut view, seconds)), [20, 0, 0, 0, 20]);
}

#[test]
fn sprites_share_the_material_of_their_texture_until_the_last_one_goes() {
    let project = Project::new();
    project.assets.add("Textures/Coin", AssetKind::Texture);
    project.run(
        "for _, name in { 'a', 'b' } do
            world:CreateEntity(name):CreateComponent('Sprite', { texture = Editor.Asset('Textures/Coin') })
        end",
    );
    let mut view = View::of(&project);
    let [material] = Vec::from_iter(view.scene.provided.keys().copied())[..] else { panic!("one is provided") };
    assert_eq!(Vec::from_iter(view.scene.sprites.values().map(|sprite| sprite.coat.material)), [Some(material); 2]);
    assert_eq!(view.after(&project, "world:Find('a').transform.position = Math.Vector3(1, 0, 0)"), 1);
    assert_eq!(view.after(&project, "world:Find('a'):Destroy()"), 1);
    view.after(&project, "world:Find('b'):SetActive(false)");
    assert!(view.scene.provided.is_empty() && view.scene.sprites.is_empty());
}
