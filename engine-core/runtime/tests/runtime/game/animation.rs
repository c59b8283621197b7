//! Animators in a game. The arm and its clips are described in `arm.rs`.

use loam_runtime::{GameOptions, Mirrored};

use super::Run;
use crate::arm::{add_arm, put_slide};
use crate::project::Project;
use crate::view::Scene;

/// An arm whose script has these lines in `OnStart`, and in `OnUpdate` with `n` the number of the step.
fn arm(start: &str, update: &str) -> Project {
    let locals = "local a, V, n = self.animator, Math.Vector3, self._n
        local function at(name) local p = a:GetJoint(name).transform.worldPosition
            return math.round(p.x * 100) / 100 + 0, math.round(p.y * 100) / 100 + 0, math.round(p.z * 100) / 100 + 0 end";
    let script = format!(
        "C = {{ animator = Inject('Animator'), other = Field.Asset(), tell = false, _n = 0 }}
        function C:OnStart() {locals} {start} end
        function C:OnUpdate() self._n += 1 {locals} {update} end
        function C:OnAnimationEvent(name, clip) if self.tell then print(name .. '@' .. self._n + 1) end end
        function C:OnAnimationFinished(clip) if self.tell then print(clip .. ' finished@' .. self._n + 1) end end"
    );
    let project = Run::build(&[("C", &script)], "");
    add_arm(&project);
    project.run("world:Spawn(Editor.Asset('Types/Arm')):CreateComponent('C', { other = Editor.Asset('Foreign') })");
    project
}

fn play(start: &str, update: &str) -> Run {
    Run::play(arm(start, update), GameOptions::default())
}

#[test]
fn a_clip_loops_and_is_not_restarted_unless_asked() {
    let update = "a:Play('Slide', { time = if n == 80 then 0.25 else nil })
        if n % 20 == 0 then print((at('hand')), a:GetClipName(), a:IsPlaying('Slide'), a:IsPlaying('Lift')) end";
    let mut run = play("a:Play('Slide') print(a.duration, table.concat(a:GetClipNames(), '+'))", update);
    assert_eq!(
        run.said(80),
        "1 Slide+Lift; 2 Slide true false; 4 Slide true false; 0 Slide true false; 1.5 Slide true false"
    );
}

#[test]
fn the_clip_field_plays_by_itself_from_its_start_time() {
    let project =
        arm("", "if n == 15 then print(at('hand')) a.clip = a.clips[2] elseif n == 16 then print(at('hand')) end");
    project
        .run("local a = world:Find('Arm'):GetComponent('Animator') a.clip, a.startTime, a.speed = a.clips[1], 0.25, 2");
    assert_eq!(Run::play(project, GameOptions::default()).said(16), "4.5 1 0; 0 3 12");
}

#[test]
fn events_come_once_a_pass_at_any_speed_and_either_way() {
    let heard =
        |options: &str, steps| play(&format!("self.tell = true a:Play('Slide', {{ {options} }})"), "").said(steps);
    assert_eq!(heard("", 90), "start@1; step@30; end@60; start@60; step@90");
    assert_eq!(heard("looping = false", 90), "start@1; step@30; end@60; Slide finished@60");
    assert_eq!(heard("speed = -1", 61), "end@1; step@30; start@60; end@60");
    assert_eq!(heard("speed = -2, looping = false, time = 0.75", 90), "step@8; start@23; Slide finished@23");
    assert_eq!(heard("speed = 135", 1), "start@1; step@1; end@1; start@1; step@1; end@1; start@1");
    assert_eq!(heard("speed = 0", 5), "");
}

#[test]
fn a_fade_that_is_interrupted_goes_on_from_where_it_was_and_ends_at_rest() {
    let update =
        "if n == 30 then print(at('hand')) a:Play('Slide', { fade = 0.5, speed = 0, time = 1 }) print(at('hand')) end
        if n == 45 or n == 60 or n == 75 or n == 90 then print(at('hand')) end
        if n == 60 then a:Stop({ fade = 0.5 }) print(a:IsPlaying(), a.clip) end";
    let mut run = play("a:Play('Lift', { fade = 1 })", update);
    assert_eq!(run.said(90), "0 2 6; 0 2 6; 3 1.5 3; 6 1 0; false nil; 3 1 0; 0 1 0");
}

#[test]
fn a_clip_that_fades_out_is_silent_and_comes_back_in_stride() {
    let update = "if n == 20 then a:Play('Lift', { fade = 1 }) elseif n == 40 then a:Play('Slide', { fade = 1 }) end";
    assert_eq!(play("self.tell = true a:Play('Slide')", update).said(60), "start@1; end@60; start@60");
}

#[test]
fn switching_at_every_step_stays_within_the_poses() {
    let update = "a:Play(a.clips[n % 2 + 1], { fade = 5, time = 1, looping = false })
        local x, y, z = at('hand') assert(x >= 0 and x <= 6 and y >= 1 and y <= 3 and z >= 0 and z <= 12)
        if n == 100 then print(math.abs(x - 0.85) < 0.05 and math.abs(z - 1.7) < 0.1) end";
    assert_eq!(play("", update).said(100), "true");
}

#[test]
fn pausing_seeking_and_disabling() {
    let update = "if n == 10 then a:Pause() elseif n == 20 then print(at('shoulder')) print(a:IsPlaying()) a.time = 0.5
        print(at('shoulder')) a:Resume() elseif n == 30 then print(at('shoulder')) a.enabled = false print(at('shoulder'))
        elseif n == 40 then a.enabled = true elseif n == 50 then print(at('shoulder')) end";
    assert_eq!(play("a:Play('Slide')", update).said(50), "1 0 0; false; 3 0 0; 4 0 0; 0 0 0; 1 0 0");
}

#[test]
fn a_script_overrules_a_joint_or_a_weight_until_the_next_step() {
    let update = "local hand, morph = a:GetJoint('hand').transform, a:GetJoint('sleeve'):GetComponent('Morph')
        if n >= 30 then print(hand.position.y, math.round(morph:GetWeight('flex') * 60), morph:GetWeight('tear'))
        hand.position = V(0, 7, 0) morph:SetWeight('flex', 2) print(select(2, at('hand')), morph:GetWeight('flex')) end";
    assert_eq!(play("a:Play('Lift')", update).said(31), "3 30 0.25; 7 2; 3 31 0.25; 7 2");
}

#[test]
fn what_is_attached_to_a_joint_is_drawn_and_collides_there() {
    let start = "local club = self.world:CreateEntity('club', a:GetJoint('HAND'))
        club:CreateComponent('Light') club:CreateComponent('Collider') a:Play('Slide')";
    let update = "if n == 30 then print(self.world:Raycast(V(3, 9, 0), V(0, -1, 0), 20).entity:GetName()) end";
    let (mut run, mut scene) = (play(start, update), Scene::default());
    run.game.draw(&mut |change| scene.apply(change));
    assert_eq!(run.said(30), "club");
    run.game.draw(&mut |change| scene.apply(change));
    assert!((scene.lights.values().next().unwrap().position.x - 3.0).abs() < 1e-4);
    assert!((scene.poses.values().next().unwrap().joints[1].translation.x - 3.0).abs() < 1e-4);
}

#[test]
fn a_finished_clip_costs_nothing_to_draw() {
    let mut run = play("a:Play('Slide', { looping = false })", "");
    run.steps(70);
    run.game.draw(&mut drop);
    run.steps(1);
    run.game.draw(&mut |change| panic!("{change:?}"));
}

#[test]
fn mistakes_are_named() {
    for (line, expected) in [
        ("a:Play('Slid')", "has no clip 'Slid'; did you mean 'Slide'?"),
        ("a:Play(self.other)", "'Foreign' moves nothing beneath 'Arm'"),
        ("a:Play(self.entity:GetType())", "'Types/Arm' is a Type, not a Clip"),
        ("a:Play(3)", "'clip' must be a clip or the name of one, not a number"),
        ("a:Play('Lift', { loop = true })", "did you mean 'looping'?"),
        ("a:Play('Lift', { fade = -1 })", "'fade' must be 0 or more seconds"),
        ("a:Play('Lift', { speed = 0/0 })", "'speed' must be finite"),
        ("a:GetJoint('hnad')", "'Arm' has no joint 'hnad'; did you mean 'hand'?"),
        ("a:GetJoint('sleeve'):GetComponent('Morph'):SetWeight('flx', 1)", "did you mean 'flex'?"),
        ("a.clip = self.other", "'Foreign' moves nothing beneath 'Arm'"),
    ] {
        let said = play(line, "").steps(3);
        assert!(said.len() == 1 && said[0].contains(expected), "{line} gave {said:?}");
    }
}

#[test]
fn a_new_version_of_a_clip_goes_on_from_the_same_moment() {
    let mut run = play("a:Play('Slide')", "if n == 30 then print(at('hand')) end");
    run.steps(20);
    run.game.reload(&[put_slide(&run.project, 60.0)]);
    assert_eq!(run.said(10), "30 1 0");
}

#[test]
fn a_joint_that_a_new_version_of_the_model_replaces_is_found_again() {
    let mut run = play("a:Play('Slide')", "if n == 30 then print(at('hand')) end");
    run.steps(20);
    run.project.run(
        "local arm = Editor.OpenType('Types/Arm') local old, new = arm:Find('shoulder'), arm:CreateEntity('shoulder')
        arm:Find('hand'):SetParent(new) old:Destroy()",
    );
    run.game.reload(&[run.project.assets.find("Types/Arm").unwrap()]);
    assert_eq!(run.said(10), "3 1 0");
}

#[test]
fn the_mirror_hears_only_of_the_postures_that_it_watches() {
    let mut run = Run::play(arm("a:Play('Slide')", ""), GameOptions { mirror: true, ..GameOptions::default() });
    run.game.take_mirror();
    run.steps(10);
    assert!(run.game.take_mirror().is_empty());
    run.game.watch(vec![run.project.find("shoulder")]);
    let [Mirrored::Postures { postures, .. }] = &run.game.take_mirror()[..] else { panic!() };
    assert!((postures[0].1.position.unwrap().x - 1.0).abs() < 1e-4);
    assert!(run.game.take_mirror().is_empty());
}

#[test]
fn a_mover_that_is_reset_to_where_it_began_is_drawn_there() {
    let script = "C = { _n = 0 } function C:OnUpdate() self._n += 1
        if self._n == 1 then self.transform.position = Math.Vector3(5, 0, 0) else self.transform:Reset('position') end end";
    let (mut run, mut scene) =
        (Run::start(&[("C", script)], "add('e', 'C'):CreateComponent('Mesh')"), Scene::default());
    let places = [0, 1, 1].map(|steps| {
        run.steps(steps);
        run.game.draw(&mut |change| scene.apply(change));
        scene.instances.values().next().unwrap().matrix.translation.x
    });
    assert_eq!(places, [0.0, 5.0, 0.0]);
}

#[test]
fn the_example_of_the_guide_plays() {
    let guide = include_str!("../../../../../docs/animation.md").replace("\r\n", "\n");
    let example = guide.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let example = example.replace("\"Chop\"", "'Slide'").replace("\"Run\"", "'Lift'").replace("\"hit\"", "'step'");
    let project = arm("Input.Simulate('jump', 1)", "if n % 40 == 0 then print(a:GetClipName()) end");
    project.class("Guard", &example);
    project.run("world:Find('Arm'):CreateComponent('Character') world:Find('Arm'):CreateComponent('Guard')");
    assert_eq!(Run::play(project, GameOptions::default()).said(80), "Struck during Slide; Slide; Lift");
}

#[test]
fn the_built_in_message_plays_a_clip_that_fits() {
    let send = |clip| format!("self.entity:Send(self.entity, 'PlayClip', {{ clip = {clip}, fade = 0 }})");
    let update = "if n == 20 then print((at('hand')), a:GetClipName()) end";
    assert_eq!(play(&send("a.clips[1]"), update).said(20), "2 Slide");
    assert!(play(&send("self.other"), "").said(1).starts_with("error: PlayClip: "));
}
