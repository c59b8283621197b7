use super::Run;

#[test]
fn live_objects_take_new_methods_and_modules_and_keep_their_state_and_timers() {
    let words = "local Words = { calls = 0 }
        Time.Every(2 / 60, function() print('module timer') end)
        function Words.Get() Words.calls += 1 return 'one', Words.calls end
        return Words";
    let script = "local Words = require('Words') local S = { n = 0, _ticks = 0 }
        function S:OnInit() print('init') end
        function S:OnStart() self.n = 7 Time.Every(2 / 60, function() self:Tick() end) end
        function S:Tick() self._ticks += 1 print('old', self.n, self._ticks, Words.Get()) end
        function S:OnReload() print('reloaded') end
        return S";
    let mut run = Run::start(&[("Words", words), ("S", script)], "add('e', 'S')");
    assert_eq!(run.said(2), "init; module timer; old 7 1 one 1");
    run.save("S", &script.replace("old", "new"));
    assert_eq!(run.said(2), "reloaded; module timer; new 7 2 one 2");
    for (word, expected) in [("two", "new 7 3 two 3; module timer"), ("three", "new 7 4 three 4; module timer")] {
        run.save("Words", &words.replace("one", word));
        assert_eq!(run.said(2), expected);
    }
}

#[test]
fn a_modules_locals_keep_their_values_unless_their_declaration_changes() {
    let score = "local Score, points, step, log = {}, 0, 1, {}
        Time.Every(1 / 60, function() table.insert(log, 1) end)
        function Score.Add() points += step step += 0 return 'v1', points, #log end
        return Score";
    let user = "local add = require('Score').Add local S = {} function S:OnUpdate() print(add()) end return S";
    let mut run = Run::start(&[("Score", score), ("S", user)], "add('e', 'S')");
    assert_eq!(run.said(2), "v1 1 0; v1 2 1");
    run.save("Score", &score.replace("v1", "v2"));
    assert_eq!(run.said(2), "v2 3 2; v2 4 3");
    run.save("Score", &score.replace("v1", "v3").replace("0, 1, {}", "0, 10, {}"));
    assert_eq!(run.said(1), "v3 14 4");
}

#[test]
fn modules_that_are_functions_frozen_or_classes_of_objects_do_not_go_stale() {
    let object = "local O = {} O.__index = O function O.new() return setmetatable({}, O) end function O:Get() return 1 end return O";
    let modules = [("F", "return function() return 1 end"), ("K", "return table.freeze({ k = 1 })"), ("O", object)];
    let user = "local F, K, O = require('F'), require('K'), require('O') local S = {}
        function S:OnUpdate() self._o = self._o or O.new() print(F(), K.k, self._o:Get(), getmetatable(O.new()) == O) end return S";
    let mut run = Run::start(&[&modules[..], &[("S", user)]].concat(), "add('e', 'S')");
    for version in ["1", "2", "3"] {
        modules.iter().for_each(|(name, text)| run.save(name, &text.replace('1', version)));
        assert_eq!(run.said(1), format!("{version} {version} {version} true"));
    }
}

#[test]
fn fields_follow_new_defaults_unless_they_were_set() {
    let script = "C = { a = 1, b = 1, old = 1, _p = 1 } function C:OnStart() self.b, self.old, self._p = 5, 6, 7 end
        function C:OnUpdate() print(self.a, self.b) end";
    let mut run = Run::start(&[("S", script)], "add('e', 'S')");
    assert_eq!(run.said(1), "1 5");
    run.save(
        "S",
        "C = { a = 2, b = 2, c = 3, new = Field.Number(0, { was = 'old' }), _p = 2, _q = 4 }
        function C:OnUpdate() print(self.a, self.b, self.c, self.new, self._p, self._q) end",
    );
    assert_eq!(run.said(1), "2 5 3 6 7 4");
}

#[test]
fn callbacks_come_and_go_with_the_text() {
    let mut run = Run::start(&[("S", "C = {}")], "add('e', 'S')");
    run.save("S", "C = {} function C:OnUpdate() print('update') end");
    assert_eq!(run.said(1), "update");
    run.save("S", "C = {}");
    assert_eq!(run.said(1), "");
}

#[test]
fn a_text_with_an_error_leaves_the_old_code_and_its_timers() {
    let script = "C = {} Time.Every(1 / 60, function() print('timer') end) function C:OnUpdate() print('old') end";
    let mut run = Run::start(&[("S", script)], "add('e', 'S')");
    run.save("S", "C = {");
    assert_eq!(run.said(1), "old; timer");
    run.save("S", &format!("{} assert(not Game.IsPlaying(), 'no')", script.replace("old", "new")));
    assert_eq!(run.said(1), "error: S:1: no; old; timer");
}

#[test]
fn a_mended_component_runs_again_with_no_timer_doubled_or_lost() {
    let script = "C = {}
        function C:OnStart() Time.Every(1 / 60, function() print('tick') end) error('start') end
        function C:OnEnable() print('enabled') end";
    let mut run = Run::start(&[("S", script)], "add('e', 'S')");
    assert_eq!(run.said(2), "error: S:2: start (on 'e')");
    let later = script.replace("error('start')", "Time.After(2 / 60, function() print('once') end)");
    run.save("S", &format!("{later} function C:OnUpdate() if Time.Now() > 0.06 then error('update') end end"));
    assert_eq!(run.said(5), "tick; error: S:3: update (on 'e')");
    run.save("S", &format!("{later} function C:OnReload() print('reloaded') end"));
    assert_eq!(run.said(1), "reloaded; once; tick");
}

#[test]
fn heirs_and_waiting_messages_take_new_code() {
    let base = "local B = {} function B:OnUpdate() print('base 1') end return B";
    let note = "local N = {} function N:Apply() print('note 1') end return N";
    let heir = "local H = { Extends = 'Base' } function H:OnStart() self.entity:Send(self.entity, 'Note', {}, { every = 1 / 60 }) end return H";
    let mut run = Run::start(&[("Base", base), ("Note", note), ("Heir", heir)], "add('e', 'Heir')");
    assert_eq!(run.said(1), "note 1; base 1; note 1");
    run.save("Base", &base.replace('1', "2"));
    run.save("Note", &note.replace('1', "2"));
    assert_eq!(run.said(1), "base 2; note 2");
}

#[test]
fn a_new_injection_is_resolved_or_reported() {
    let mut run = Run::start(&[("S", "C = {} function C:OnUpdate() end")], "add('e', 'S'):CreateComponent('Mesh')");
    run.save("S", "C = { light = Inject('Light') } function C:OnUpdate() print('never') end");
    assert_eq!(run.said(1), "error: S: Incomplete composition of 'e': missing 'Light', needed by 'S' (on 'e')");
    run.save("S", "C = { mesh = Inject('Mesh') } function C:OnUpdate() print(self.mesh.shape) end");
    assert_eq!(run.said(1), "Cube");
}

#[test]
fn a_script_that_failed_to_load_in_the_game_can_be_mended() {
    let script = "C = {} function C:OnStart() print('start') end";
    let mut run = Run::start(&[("S", &format!("{script} assert(not Game.IsPlaying(), 'no')"))], "add('e', 'S')");
    assert_eq!(run.said(1), "error: S:1: no (on 'e')");
    run.save("S", script);
    assert_eq!(run.said(1), "start");
}

#[test]
fn a_reload_does_not_enable_what_a_script_had_disabled() {
    let script = "C = {} function C:OnStart() self.enabled = false Time.After(0, function() error('late') end) end
        function C:OnUpdate() print('update') end";
    let mut run = Run::start(&[("S", script)], "add('e', 'S')");
    assert_eq!(run.said(1), "error: S:1: late (on 'e')");
    run.save("S", &format!("{script} function C:OnReload() print(self.enabled) end"));
    assert_eq!(run.said(1), "false");
}
