use loam_scene::draw::Speck;

use super::Run;
use crate::view::Scene;

const SHEET: &str = "columns = 4, rows = 2, frame = 7, animations = {
    { name = 'run', first = 1, last = 3, rate = 30 },
    { name = 'fall', first = 6, last = 4, rate = 60, looping = false } }";

fn specks(run: &mut Run, scene: &mut Scene) -> Vec<Speck> {
    run.game.draw(&mut |change| scene.apply(change));
    scene.clouds.values().flat_map(|cloud| cloud.specks.clone()).collect()
}

#[test]
fn scripts_play_stop_emit_and_count() {
    let body = "local p = e:CreateComponent('Particles', { rate = 60, lifetime = 100, autoplay = false })
        Time.Run(function()
            local function report() Time.Wait(10 / 60) print(p:IsPlaying(), p:GetCount()) end
            report() p:Play() report() p:Play() p.rate = 120 report() p:Stop() p:Emit(5.9) report() p:Clear() report()
            p.enabled = false p:Emit(5) report()
            print(pcall(p.Emit, p, -1))
        end)";
    let said = Run::on_start(&[], body).said(60);
    assert!(said.starts_with("false 0; true 10; true 30; false 35; false 0; false 0; false "), "{said}");
    assert!(said.ends_with("particles:Emit: 'count' must be 0 or more, not -1"), "{said}");
}

#[test]
fn a_burst_comes_from_where_the_script_has_just_put_the_entity() {
    let body = "local p = e:CreateComponent('Particles', { rate = 0, shape = 'Point', speed = 0 })
        for x = 1, 2 do e.transform.position = V(x, 0, 0) p:Emit(1) end";
    let specks = specks(&mut Run::on_start(&[], body), &mut Scene::default());
    assert_eq!(Vec::from_iter(specks.iter().map(|speck| speck.position.x)), [1.0, 2.0]);
}

#[test]
fn a_one_shot_is_destroyed_once_it_and_its_children_are_done() {
    let level = "local function once(life)
            return { rate = 0, burst = 3, looping = false, duration = 0.01, lifetime = life, randomness = { lifetime = 0 } }
        end
        local blast = add('blast', 'Particles', once(0.09))
        blast:GetComponent('Particles').destroyWhenDone = true
        blast:CreateComponent('Mourner')
        add('smoke', 'Particles', once(0.19), blast)
        add('waiting', 'Particles', { autoplay = false, destroyWhenDone = true }):CreateComponent('Mourner')";
    let mourner = "C = {} function C:OnDestroy() print(self.entity:GetName(), math.round(Time.Now() * 60)) end";
    let (mut run, mut scene) = (Run::start(&[("Mourner", mourner)], level), Scene::default());
    run.steps(2);
    assert_eq!(specks(&mut run, &mut scene).len(), 6);
    assert_eq!(run.said(30), "blast 12");
    assert_eq!((specks(&mut run, &mut scene), scene.clouds.len()), (vec![], 1));
}

#[test]
fn particles_freeze_in_a_paused_world() {
    let mut run =
        Run::on_start(&[], "e:CreateComponent('Particles') Time.After(0.5, function() Game.Pause(world) end)");
    let mut scene = Scene::default();
    run.steps(31);
    let frozen = specks(&mut run, &mut scene);
    run.steps(30);
    run.game.draw(&mut |change| panic!("{change:?}"));
    assert_eq!(frozen.len(), 9);
}

#[test]
fn every_run_gives_the_same_particles_and_scripts_the_same_random_numbers() {
    let play = |emitters: usize| {
        let body = format!(
            "for i = 1, {emitters} do world:CreateEntity('p'):CreateComponent('Particles') end
            Time.After(0.5, function() print(math.random()) end)"
        );
        let mut run = Run::on_start(&[], &body);
        (run.said(30), specks(&mut run, &mut Scene::default()))
    };
    let (number, specks) = play(2);
    assert_eq!(play(2), (number.clone(), specks.clone()));
    assert_eq!((play(0).0, specks.len()), (number, 20));
    assert_ne!(specks[..10], specks[10..]);
}

#[test]
fn a_game_holds_at_most_a_million_particles() {
    let body = "local total = 0
        for i = 1, 5 do
            local p = world:CreateEntity('p'):CreateComponent('Particles', { maxParticles = 250000, shape = 'Point' })
            p:Emit(math.huge) total += p:GetCount()
        end print(total)";
    assert_eq!(Run::on_start(&[], body).said(0), "1000000");
}

#[test]
fn a_sprite_loops_plays_backwards_holds_and_stops() {
    let body = format!(
        "local s = e:CreateComponent('Sprite', {{ {SHEET} }})
        Time.Run(function()
            local function watch(steps)
                local seen = '' for _ = 1, steps do seen ..= s:GetFrame() Time.Wait(1 / 60) end print(seen, s:IsPlaying())
            end
            Time.Wait(1 / 60) watch(8) s:Play('run') watch(2)
            s:Play('fall') print(s:IsPlaying('run')) watch(5) s:Play() watch(1) s:Stop() watch(1)
            print(select(2, pcall(s.Play, s, 'fal')))
        end)"
    );
    let said = Run::on_start(&[], &body).said(20);
    assert!(said.starts_with("11223311 true; 22 true; false; 65444 false; 6 true; 7 false; "), "{said}");
    assert!(said.contains("The sprite has no animation 'fal'") && said.contains("'fall'"), "{said}");
}

#[test]
fn a_sprite_is_drawn_again_only_when_its_frame_changes() {
    let level = format!("add('still', 'Sprite') add('runner', 'Sprite', {{ {SHEET} }})");
    let mut run = Run::start(&[], &level);
    let changes = [(); 5].map(|()| {
        let mut scene = Scene::default();
        specks(&mut run, &mut scene);
        run.steps(1);
        Vec::from_iter(scene.sprites.values().map(|sprite| sprite.frame))
    });
    assert_eq!(changes, [vec![0, 0], vec![], vec![1], vec![], vec![2]]);
}

#[test]
fn a_class_declares_and_evaluates_curves_and_gradients() {
    let class = "C = { ease = Field.Curve({ 0, 4 }, { max = 5 }), tint = Field.Gradient() }
        function C:OnStart()
            print(Math.EvaluateCurve(self.ease, 0.25), Math.EvaluateGradient(self.tint, 0.5).g, self.ease[2].time)
            self.ease = { 1, 2, 1 } self.ease[2].sharp = true
            print(Math.EvaluateCurve(self.ease, 0.25), Math.EvaluateCurve({ { time = 0.5, value = 3 } }, 0))
            print(select(2, pcall(function() self.ease = { 6 } end)))
            print(select(2, pcall(Math.EvaluateCurve, self.tint, 0)))
        end";
    let lines = Run::start(&[("Eased", class)], "add('e', 'Eased')").steps(0);
    assert_eq!(lines[..2], ["1\t0.5\t1", "1.5\t3"]);
    assert!(lines[2].contains("item 1 member 'value' must be at most 5, not 6"), "{}", lines[2]);
    assert!(lines[3].contains("Math.EvaluateCurve: 'curve' item 1 has no field 'color'"), "{}", lines[3]);
}

#[test]
fn a_prewarmed_pulse_at_its_limit_starts_full() {
    let body = "local p = e:CreateComponent('Particles', { rate = 0, burst = 1000, duration = 0.25, prewarm = true })
        Time.After(0.05, function() print(p:GetCount()) end)";
    assert_eq!(Run::on_start(&[], body).said(5), "1000");
}

#[test]
fn asking_about_an_effect_draws_nothing() {
    let body = format!(
        "local s = e:CreateComponent('Sprite', {{ speed = 0, {SHEET} }})
        local p = e:CreateComponent('Particles', {{ autoplay = false }})
        Time.After(0.1, function() print(s:IsPlaying(), s:GetFrame(), p:IsPlaying(), p:GetCount()) end)"
    );
    let mut run = Run::on_start(&[], &body);
    specks(&mut run, &mut Scene::default());
    assert_eq!(run.said(10), "true 1 false 0");
    run.game.draw(&mut |change| panic!("{change:?}"));
}
