use super::Run;

fn said(body: &str, steps: usize) -> String {
    Run::on_start(&[], &format!("local function at(...) print(math.round(Time.Now() * 60), ...) end {body}"))
        .said(steps)
}

#[test]
fn timers_fire_in_their_step_and_do_not_drift() {
    let body = "Time.After(0.5, at) Time.At(0.25, at) Time.After(math.huge, at)
        local count = 0 Time.Every(0.1, function() count += 1 if count == 100 then at('hundred') end end)
        local once once = Time.Every(1, function() at('once') once:Cancel() end)";
    assert_eq!(said(body, 600), "15; 30; 60 once; 600 hundred");
}

#[test]
fn a_stopwatch_measures_game_time() {
    let body = "local watch = Time.Stopwatch() Time.After(0.5, function() print(watch:Restart()) end)
        Time.After(0.75, function() print(watch:Elapsed()) end)";
    assert_eq!(said(body, 60), "0.5; 0.25");
}

#[test]
fn the_time_scale_stretches_timers_and_dt() {
    let script = "C = { _steps = 0 }
        function C:OnStart() Time.SetScale(0.5) Time.After(1, function() print(self._steps, self._dt * 120) Time.SetScale(0) end) end
        function C:OnUpdate(dt) self._steps += 1 self._dt = dt if self._steps == 130 then print(dt, Time.Now()) end end";
    assert_eq!(Run::start(&[("S", script)], "add('e', 'S')").said(130), "120 1; 0 1");
}

#[test]
fn what_a_component_schedules_ends_with_it() {
    let busy = "C = {} function C:OnInit()
        Time.Every(0.1, function() print('timer') end)
        Time.Run(function() Time.Wait(0.2) print('coroutine') end)
        Time.Tween({ x = 0 }, 'x', 1, 0.2, { onDone = function() print('tween') end }) end";
    let body = "world:Spawn('Busy'):Destroy() e:CreateComponent('Busy') Time.After(0.15, function() e:RemoveComponent('Busy') end)";
    assert_eq!(Run::on_start(&[("Busy", busy)], body).said(30), "timer");
}

#[test]
fn a_timer_belongs_to_the_component_whose_method_made_it() {
    let door = "C = {} function C:Open()
        Time.After(0.1, function() print('shut', self.entity:GetName()) end)
        Time.Run(function() Time.After(0.1, function() print('locked') end) end) end";
    let body = "world:Spawn('Door', { name = 'kept' }):GetComponent('Door'):Open()
        local gone = world:Spawn('Door') gone:GetComponent('Door'):Open() gone:Destroy() e:Destroy()";
    assert_eq!(Run::on_start(&[("Door", door)], body).said(10), "shut kept; locked");
}

#[test]
fn a_timer_can_wake_its_inactive_owner() {
    let body = "e:SetActive(false) Time.After(0.1, function() e:SetActive(true) at(e:IsActive()) end)";
    assert_eq!(said(body, 10), "6 true");
}

#[test]
fn coroutines_wait_for_time_steps_conditions_and_timers() {
    let body = "local job = Time.Run(function(word)
            at(word) Time.Wait(0.5) at() Time.Wait() at() coroutine.yield() at()
            Time.Wait(function() return self.n > 0 end) at()
            Time.Wait(Time.After(0.5, function() end)) at()
        end, 'go')
        Time.After(0.99, function() self.n = 1 end)
        Time.Run(function() Time.Wait(0.1) at('never') end):Cancel()
        Time.After(2, function() print(job:IsActive()) end)";
    assert_eq!(said(body, 120), "0 go; 30; 31; 32; 61; 91; false");
}

#[test]
fn a_coroutine_of_the_standard_library_can_wait_too() {
    assert_eq!(said("coroutine.wrap(function() Time.Wait(0.1) at() Time.Wait(0.1) at() end)()", 20), "6; 12");
}

#[test]
fn waiting_outside_a_coroutine_says_what_to_do() {
    assert!(said("Time.Wait(1)", 1).contains("Main:1: Time.Wait works only in a coroutine: start one with Time.Run"));
}

#[test]
fn an_error_in_a_coroutine_names_its_line() {
    let body = "Time.Run(function() Time.Wait()\nlocal x = self.m end) Time.Run(function() Time.Wait(0.1) at() end)";
    let said = said(body, 10);
    assert!(said.starts_with("error: Main:2: Main has no field 'm'") && said.ends_with("(on 'e')"), "{said}");
}

#[test]
fn tweens_move_fields_of_every_kind_and_end_exactly() {
    let body = "local light = e:CreateComponent('Light', { color = Math.Color(0, 0, 0) })
        Time.Tween(self, 'n', 8, 1, { ease = 'In', onDone = function() at(self.n, self.transform.position.x, light.color.r) end })
        Time.Tween(self.transform, 'position', V(4, 0, 0), 1)
        Time.Tween(self.transform, 'rotation', Math.Quaternion.FromEuler(0, 80, 0), 1)
        Time.Tween(light, 'color', Math.Color(1, 1, 1), 1)
        Time.After(0.5, function() at(math.round(self.n * 100), math.round(self.transform.position.x * 100), math.round(self.transform.eulerAngles.y)) end)";
    assert_eq!(said(body, 70), "30 200 200 40; 60 8 4 1");
}

#[test]
fn a_new_tween_replaces_the_old_and_a_lost_target_ends_it_quietly() {
    let body = "Time.Tween(self, 'n', 100, 1, { onDone = at }) Time.Tween(self, 'n', -1, 0.1)
        local other = world:CreateEntity() Time.Tween(other.transform, 'position', V(1, 0, 0), 1, { onDone = at })
        Time.After(0.5, function() other:Destroy() end) Time.After(1.5, function() print(self.n) end)";
    assert_eq!(said(body, 90), "-1");
}

#[test]
fn every_easing_keeps_to_a_fields_constraints() {
    let meter = "C = { level = Field.Integer(0, { min = 0, max = 10 }) }";
    let body = "for _, ease in { 'Linear', 'In', 'Out', 'InOut', 'Sine', 'Back', 'Elastic', 'Bounce' } do
        local meter = e:CreateComponent('Meter')
        Time.Tween(meter, 'level', 10, 0.5, { ease = ease, onDone = function() print(meter.level) end }) end";
    assert_eq!(Run::on_start(&[("Meter", meter)], body).steps(31), ["10"; 8]);
}

#[test]
fn a_seed_gives_the_same_numbers_within_their_range() {
    let body = "local a, b, seen = Math.Random(7), Math.Random(7), {}
        for _ = 1, 200 do local n = a:Integer(1, 3) assert(n == b:Integer(1, 3)) seen[n] = n end
        print(table.concat(seen), seen[0], a:Number() == Math.Random(8):Number(), a:Pick({ 'x' }), Math.Lerp(2, 4, 0.25), Math.DeltaAngle(350, 10))";
    assert_eq!(said(body, 0), "123 nil false x 2.5 20");
    assert!(said("Math.Random(7):Number(5)", 0).contains("both 'min' and 'max', or neither"));
}

#[test]
fn steps_go_on_while_time_stands_still() {
    let body = "Time.After(0.1, function() print('timer', Time.Now()) end)
        Time.Run(function()
            Time.SetScale(0)
            Time.Wait() print('step')
            local looks = 0
            Time.Wait(function() looks += 1 return looks == 20 end) print('condition', Time.Now())
            Time.SetScale(1)
            Time.At(0.2, function() print('at', Time.Now()) end)
        end)";
    assert_eq!(Run::on_start(&[], body).said(40), "step; condition 0; timer 0.1; at 0.2");
}

#[test]
fn a_tween_of_what_cannot_be_assigned_is_refused_at_once() {
    let body = "local worked, why = pcall(Time.Tween, self.transform, 'forward', V(1, 0, 0), 1)
        print(worked, why:find('cannot be assigned') ~= nil)";
    assert_eq!(Run::on_start(&[], body).said(2), "false true");
}
