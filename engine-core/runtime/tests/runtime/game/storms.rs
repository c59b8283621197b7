use super::Run;

const STEADY: &str = "Time.Every(1 / 60, function() print('tick') end)";

fn cut_off(class: &str) -> String {
    format!("error: {class}: A storm of '{class}' was cut off at the budget of 100000 messages and timers in one step")
}

fn stopped(class: &str, path: &str) -> String {
    format!("error: {class}: A loop with no delay was stopped: {path}")
}

fn echo(copies: usize, options: &str) -> String {
    format!("C = {{}} function C:Apply(from, to) for _ = 1, {copies} do to:Send(from, 'Echo', nil, {options}) end end")
}

#[test]
fn a_message_that_sends_itself_is_cut_off_and_the_game_goes_on() {
    for copies in [1, 2, 50] {
        let mut run = Run::on_start(&[("Echo", &echo(copies, "nil"))], &format!("{STEADY} e:Send(e, 'Echo')"));
        assert_eq!(run.steps(2), [&stopped("Echo", "Echo on 'e' -> Echo on 'e'"), "tick", "tick"]);
    }
}

#[test]
fn a_storm_that_builds_over_many_steps_is_cut_off_for_good() {
    let mut run = Run::on_start(&[("Echo", &echo(20, "{ after = 1 / 60 }"))], "e:Send(e, 'Echo')");
    assert_eq!(run.steps(30), [cut_off("Echo")]);
}

#[test]
fn a_storm_of_timers_spares_the_steady_timers_of_its_class() {
    for storm in ["local function again() Time.After(0, again) end again()", "Time.Every(1e-9, function() end)"] {
        let said = Run::on_start(&[], &format!("{STEADY} Time.After(0.001, function() {storm} end)")).steps(3);
        assert_eq!(said.iter().filter(|line| *line == "tick").count(), 3, "{said:?}");
        assert!(said.len() == 4 && said.contains(&cut_off("Main")), "{said:?}");
    }
}

#[test]
fn storms_that_rage_together_are_each_named() {
    let [ping, pong] =
        ["Pong", "Ping"].map(|next| format!("C = {{}} function C:Apply(from, to) to:Send(from, '{next}') end"));
    let classes = [("Echo", &*echo(1, "nil")), ("Ping", &ping), ("Pong", &pong)];
    let body = format!("{STEADY} e:Send(e, 'Echo') local f = world:CreateEntity('f') f:Send(f, 'Ping')");
    let rally = stopped("Ping", "Ping on 'f' -> Pong on 'f' -> Ping on 'f'");
    let mut said = Run::on_start(&classes, &body).steps(1);
    said.retain(|line| !line.contains("wait for later steps"));
    said.sort();
    assert_eq!(said, [&stopped("Echo", "Echo on 'e' -> Echo on 'e'"), &rally, "tick"]);
}

#[test]
fn many_honest_messages_are_no_storm() {
    let count = "C = {} function C:Apply(from, to) to:GetComponent('Main').n += 1 end";
    let body = "for _ = 1, 10000 do e:Send(e, 'Count') end Time.After(0, function() print(self.n) end)";
    assert_eq!(Run::on_start(&[("Count", count)], body).said(0), "10000");
}

#[test]
fn callbacks_that_set_each_other_off_for_ever_are_stopped() {
    let flicker = "C = {} function C:OnStart() self.enabled = false end
        function C:OnDisable() self.enabled = true end function C:OnEnable() self.enabled = false end";
    let nest = "C = {} function C:OnInit() self.world:Spawn('Nest') end";
    for (class, expected) in [(("Flicker", flicker), "more than 24 deep"), (("Nest", nest), "more than 16 deep")] {
        let said = Run::on_start(&[class], &format!("{STEADY} world:Spawn('{}')", class.0)).steps(1);
        assert!(said.len() == 2 && said[0].contains(expected) && said[1] == "tick", "{said:?}");
    }
}

#[test]
fn scripts_that_multiply_as_they_start_are_stopped() {
    let rabbit = "C = {} function C:OnStart() for _ = 1, 10 do self.world:Spawn('Rabbit') end end";
    let said = Run::on_start(&[("Rabbit", rabbit)], &format!("{STEADY} world:Spawn('Rabbit')")).steps(1);
    assert!(said.len() == 2 && said[0].contains("A storm of 'Rabbit'") && said[1] == "tick", "{said:?}");
}
