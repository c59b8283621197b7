//! Skins, morphs and animators in the preview.

use glam::Vec3;

use crate::arm::{add_arm, put_slide};
use crate::project::Project;
use crate::view::View;

const FIND: &str = "local arm = world:Find('Arm') local animator = arm:GetComponent('Animator')";

/// An arm at 100 along Y, with a torch in its hand.
fn arm_with_torch() -> (Project, View) {
    let project = Project::new();
    add_arm(&project);
    project.run(
        "local arm = world:Spawn(Editor.Asset('Types/Arm'), { position = V(0, 100, 0) })
        world:CreateEntity('torch', arm:GetComponent('Animator'):GetJoint('hand')):CreateComponent('Light')",
    );
    let view = View::of(&project);
    (project, view)
}

fn joints(view: &View) -> Vec<[f32; 3]> {
    view.scene.poses.values().flat_map(|pose| &pose.joints).map(|joint| joint.translation.into()).collect()
}

fn torch(view: &View) -> Vec3 {
    view.scene.lights.values().next().unwrap().position
}

#[test]
fn a_pose_follows_its_joints_their_ancestors_and_its_weights_and_nothing_else() {
    let (project, mut view) = arm_with_torch();
    assert_eq!(joints(&view), [[0.0, 100.0, 0.0], [0.0, 101.0, 0.0]]);
    assert_eq!(view.after(&project, "world:Find('hand').transform.position = V(2, 0, 0)"), 2, "the torch and the pose");
    view.after(&project, "world:Find('Arm').transform.position = V(0, 0, 0)");
    assert_eq!(joints(&view), [[0.0; 3], [2.0, 0.0, 0.0]]);
    view.after(&project, "world:Find('sleeve'):GetComponent('Morph'):SetWeight('flex', 0.5)");
    assert_eq!(view.scene.poses.values().next().unwrap().weights, [0.25, 0.5]);
    assert_eq!(view.after(&project, "world:CreateEntity('other'):CreateComponent('Mesh')"), 1);
    view.after(&project, "world:Find('sleeve'):RemoveComponent('Skin')");
    assert!(joints(&view).is_empty());
}

#[test]
fn an_animator_shows_its_clip_at_its_start_time_and_stores_nothing() {
    let (project, mut view) = arm_with_torch();
    let at_rest = view.summary();
    view.after(&project, &format!("{FIND} animator:Play('Slide', {{ time = 0.5 }})"));
    assert_eq!(joints(&view), [[3.0, 100.0, 0.0], [3.0, 101.0, 0.0]]);
    assert_eq!(torch(&view), Vec3::new(3.0, 101.0, 0.0));
    assert!(view.preview.world().row(project.find("shoulder")).is_none());

    put_slide(&project, 10.0);
    view.update(&project);
    assert_eq!(torch(&view).x, 5.0);
    view.after(&project, &format!("{FIND} animator.clip = nil"));
    assert_eq!(view.summary(), at_rest);
}

#[test]
fn scrubbing_lasts_through_edits_and_leaves_no_trace() {
    let (project, mut view) = arm_with_torch();
    view.after(&project, &format!("{FIND} animator:Play('Lift')"));
    let (before, arm, slide) = (view.summary(), project.find("Arm"), project.assets.find("Slide (clip)").unwrap());
    view.scrub(arm, Some((slide, 0.25)));
    assert_eq!(torch(&view), Vec3::new(1.5, 101.0, 0.0));
    assert_eq!(view.scrub(arm, Some((slide, 0.25))), 0);
    view.after(&project, &format!("{FIND} animator.startTime = 0"));
    assert_eq!(torch(&view).x, 1.5);
    view.scrub(arm, Some((slide, 9.0)));
    assert_eq!(torch(&view).x, 6.0);
    view.scrub(arm, None);
    assert_eq!(view.summary(), before);
}

#[test]
fn a_clip_that_fits_nothing_is_reported_once() {
    let (project, mut view) = arm_with_torch();
    view.after(&project, &format!("{FIND} animator.clip = Editor.Asset('Foreign')"));
    view.after(&project, "world:Find('Arm').transform.position = V(1, 0, 0)");
    let [message] = &view.output()[..] else { panic!() };
    assert!(message.contains("'Foreign' moves nothing beneath 'Arm'") && message.contains("'tail'"), "{message}");
}

#[test]
fn any_run_of_edits_shows_what_a_fresh_load_does() {
    let edits = [
        "animator:Play('Slide', { time = n / 10 })",
        "animator:Play('Lift', { time = n / 10 })",
        "animator:Stop()",
        "animator.enabled = not animator.enabled",
        "arm.transform.position = V(n, 0, 0)",
        "arm:SetActive(not arm:IsActive())",
        "arm:Find('shoulder').transform.scale = V(1, n + 1, 1)",
        "arm:Duplicate()",
        "if #world:FindAll('Animator') > 1 then arm:Destroy() end",
        "local hand = arm:Find('hand') if hand and n < 3 then hand:Destroy() end",
        "local skin = arm:Find('sleeve'):GetComponent('Skin') skin.enabled = not skin.enabled",
        "if not arm:GetComponent('Holder') then arm:CreateComponent('Holder') end arm:GetComponent('Holder').n = n",
    ];
    let holder = "C = { n = 0 } function C:OnInit() local gem = self.world:CreateEntity('gem')
        gem:CreateComponent('Mesh') gem:SetParent(self.entity:Find('shoulder')) end";
    for seed in 0..8 {
        let (project, mut view) = arm_with_torch();
        project.class("Holder", holder);
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..20 {
            let (edit, n) = (edits[random.usize(..edits.len())], random.u8(..10));
            let pick = "local all = world:FindAll('Animator') local arm = all[n % #all + 1]";
            view.after(&project, &format!("local n = {n} {pick} local animator = arm:GetComponent('Animator') {edit}"));
            assert_eq!(view.summary(), View::of(&project).summary(), "seed {seed}: {edit}");
        }
    }
}
