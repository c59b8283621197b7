use super::Run;

const MENU: &str = "local menu = Editor.CreateWorld('Worlds/Menu')";

#[test]
fn worlds_run_side_by_side_and_share_modules() {
    let score = "return { points = 0 }";
    let level = "C = { menu = Field.Asset('World') } local Score = require('Score')
        function C:OnStart() self._menu = Game.Activate(self.menu) print(Game.Activate(self.menu) == self._menu, self.world:Find('hud')) end
        function C:OnUpdate() Score.points += 1 if Score.points == 2 then Game.Destroy(self._menu) end end";
    let hud = "C = {} function C:OnUpdate() print(self.world:GetName(), require('Score').points) end
        function C:OnDestroy() print('closed') end";
    let edit = format!("{MENU} add('hud', 'Hud', {{}}, nil, menu) add('l', 'Level', {{ menu = menu }})");
    let mut run = Run::start(&[("Score", score), ("Level", level), ("Hud", hud)], &edit);
    assert_eq!(run.said(4), "true nil; Menu 1; Menu 2; closed");
    assert!(!run.game.has_quit());
}

#[test]
fn a_pause_holds_updates_and_timers_but_does_not_move_an_absolute_time() {
    let level =
        "C = { menu = Field.Asset('World'), _steps = 0 } local function step() return math.round(Time.Now() * 60) end
        function C:OnStart()
            Time.After(5 / 60, function() print('after', step(), self._steps) end)
            Time.At(14 / 60, function() print('at', step()) end)
            Game.Activate(self.menu):Find('m'):GetComponent('Menu'):Pause(self.world)
        end
        function C:OnUpdate() self._steps += 1 end";
    let menu = "C = {} function C:Pause(level) Game.Pause(level) print(Game.IsPaused(level))
        Time.After(10 / 60, function() Game.Activate(level) end) end";
    let edit = format!("{MENU} add('m', 'Menu', {{}}, nil, menu) add('l', 'Level', {{ menu = menu }})");
    assert_eq!(Run::start(&[("Menu", menu), ("Level", level)], &edit).said(20), "true; at 14; after 15 5");
}

#[test]
fn pausing_and_resuming_inside_a_timer_does_not_repeat_it() {
    let body = "Time.Every(2 / 60, function() Game.Pause(world) Game.Activate(world) print('tick') end)";
    assert_eq!(Run::on_start(&[], body).said(4), "tick; tick");
}

#[test]
fn restarting_a_level_leaves_old_handles_and_timers_behind() {
    let level = "C = { level = Field.Asset('World'), n = 0 } local Kept = require('Kept')
        function C:OnStart()
            print('start', self.n)
            if Kept.entity then
                return Time.After(0.01, function()
                    print(Kept.entity:IsValid(), Kept.entity == self.entity, Kept.world:IsValid(), (pcall(function() Kept.script.n = 7 end)), self.n)
                end)
            end
            Kept.entity, Kept.script, Kept.world, self.n = self.entity, self, self.world, 3
            Time.After(0.05, function() print('too late') end)
            Game.Destroy(self.world) Game.Destroy(self.world) Game.Activate(self.level)
        end";
    let mut run = Run::start(&[("Kept", "return {}"), ("Level", level)], "add('l', 'Level', { level = world })");
    assert_eq!(run.said(10), "start 0; start 0; false false false false 0");
    assert!(!run.game.has_quit());
}

#[test]
fn a_world_with_a_problem_is_not_activated() {
    let level = "C = { menu = Field.Asset('World') } function C:OnStart() Game.Activate(self.menu) end";
    let edit = format!("{MENU} add('m', 'Needy', {{}}, nil, menu) add('l', 'Level', {{ menu = menu }})");
    assert_eq!(
        Run::start(&[("Needy", "C = { mesh = Inject('Mesh') }"), ("Level", level)], &edit).said(1),
        "error: Level:1: Incomplete composition of 'm': missing 'Mesh', needed by 'Needy' (on 'l')"
    );
}

#[test]
fn the_game_ends_when_asked_or_with_its_last_world() {
    for ending in ["Game.Quit()", "Game.Destroy(world)"] {
        let mut run = Run::on_start(&[], &format!("Time.After(2 / 60, function() {ending} end)"));
        assert_eq!((run.said(1), run.game.has_quit()), (String::new(), false));
        assert_eq!((run.said(1), run.game.has_quit()), (String::new(), true));
    }
}

#[test]
fn a_transform_goes_stale_with_its_world_though_its_entity_had_no_script() {
    let level = "C = { menu = Field.Asset('World') } function C:OnStart()
            local menu = Game.Activate(self.menu) local t = menu:Find('sign').transform
            t.position = Math.Vector3(1, 2, 3) print(t.rotation == t.rotation, t.position.y)
            Game.Destroy(menu)
            Time.After(0.02, function()
                print(t:IsValid(), (pcall(function() return t.position end)), (pcall(function() return t.rotation end)))
            end)
        end";
    let edit = format!("{MENU} menu:CreateEntity('sign') add('l', 'Level', {{ menu = menu }})");
    assert_eq!(Run::start(&[("Level", level)], &edit).said(3), "true 2; false false false");
}

#[test]
fn a_transform_refuses_what_is_no_position_and_keeps_its_own() {
    let body = "local t = self.transform t.position = V(1, 2, 3)
        for _, bad in { V(0 / 0, 0, 0), V(math.huge, 0, 0), 'here', 5, t } do
            assert(not pcall(function() t.position = bad end), tostring(bad))
        end
        print(t.position.z, t.worldPosition.z, typeof(t), getmetatable(t), t, t == e.transform)";
    assert_eq!(Run::on_start(&[], body).said(0), "3 3 Transform false Transform of Entity 'e' true");
}
