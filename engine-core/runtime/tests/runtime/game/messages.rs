use super::Run;

const SAY: (&str, &str) =
    ("Say", "C = { text = 'hi' } function C:Apply() print(self.text, math.round(Time.Now() * 60)) end");

#[test]
fn deliveries_come_in_order_of_time_and_then_of_sending() {
    let body = "e:Send(e, 'Say', { text = 'd' }, { after = 0.012 }) e:Send(e, 'Say', { text = 'b' }, { at = 0.011 })
        e:Send(e, 'Say', { text = 'c' }, { after = 0.011 }) e:Send(e, 'Say', { text = 'a' }) print('sent')";
    assert_eq!(Run::on_start(&[SAY], body).said(1), "sent; a 0; b 1; c 1; d 1");
}

#[test]
fn times_counts_every_delivery_and_cancel_ends_them() {
    let body = "local burn = e:Send(e, 'Say', {}, { after = 1, every = 0.5, times = 4 })
        local endless = e:Send(e, 'Say', { text = 'x' }, { every = 0.1 })
        e:Send(e, 'Say'):Cancel()
        Time.After(0.15, function() endless:Cancel() print(burn:IsActive(), endless:IsActive()) end)
        Time.After(3, function() print(burn:IsActive()) burn:Cancel() end)";
    assert_eq!(Run::on_start(&[SAY], body).said(240), "x 0; x 6; true false; hi 60; hi 90; hi 120; hi 150; false");
}

#[test]
fn a_message_applies_itself_and_is_then_heard_by_enabled_scripts() {
    let damage = "local Damage = { amount = 10 }
        function Damage:Apply(from, to) local health = to:GetComponent('Health') health.points = health.points - self.amount end
        return Damage";
    let health = "C = { points = 100 } function C:OnMessage(message, from) print(message:GetClassName(), message.amount, self.points, from:GetName()) end";
    let body = "local to = world:Spawn('Health') to:CreateComponent('Health').enabled = false
        e:Send(to, 'Damage', { amount = 5 }) e:Send(to, 'Damage')";
    assert_eq!(Run::on_start(&[("Health", health), ("Damage", damage)], body).said(0), "Damage 5 95 e; Damage 10 85 e");
}

#[test]
fn a_message_outlives_its_sender_and_ends_with_its_target() {
    let from = "C = {} function C:Apply(from, to) print(from:IsValid(), to:GetName()) end";
    let body = "local sender, target = world:CreateEntity(), world:CreateEntity()
        sender:Send(e, 'From', {}, { after = 0.01 }) local lost = e:Send(target, 'From', {}, { every = 0.01 })
        sender:Destroy() target:Destroy() print(lost:IsActive())";
    assert_eq!(Run::on_start(&[("From", from)], body).said(3), "false; false e");
}

#[test]
fn a_bad_send_is_the_senders_error() {
    for (send, expected) in [
        ("'Sey'", "did you mean 'Say'"),
        ("'Say', { txet = 'a' }", "did you mean 'text'"),
        ("'Say', { text = 1 }", "must be a string"),
        ("'Say', {}, { afer = 1 }", "did you mean 'after'"),
        ("'Say', { after = 1 }", "'after' is an option of Send, so it goes in a table after the fields"),
        ("'Say', nil, { text = 'a' }", "'text' is a field, so it goes in the table before the options"),
        ("'Main'", "'Main' is a component: it has OnStart, and no Apply"),
        ("'Mesh'", "'Mesh' is a component, not a message"),
        ("'Say', {}, { after = -1 }", "0 or more"),
        ("'Say', {}, { after = 0 / 0 }", "0 or more"),
        ("'Say', {}, { every = 0 }", "more than 0"),
        ("'Say', {}, { times = 2 }", "needs 'every'"),
        ("'Say', {}, { after = 1, at = 2 }", "not both"),
    ] {
        let said = Run::on_start(&[SAY], &format!("e:Send(e, {send})")).said(1);
        assert!(said.starts_with("error: Main:1:") && said.contains(expected), "{send}: {said}");
    }
}

#[test]
fn a_message_is_named_or_given_as_an_asset_or_a_value() {
    let holder = "C = { script = Field.Asset('Script') } function C:OnStart() local e = self.entity
        e:Send(e, self.script, { text = 'asset' })
        e:Send(e, { kind = 'Say', fields = { text = 'value' } })
        e:Send(e, { kind = self.script, fields = { text = 'held' } }, { text = 'given' }) end";
    let mut run =
        Run::start(&[SAY, ("Holder", holder)], "add('e', 'Holder', { script = Editor.Asset('Scripts/Say') })");
    assert_eq!(run.said(0), "asset 0; value 0; given 0");
}

#[test]
fn a_field_holds_a_message_to_send() {
    let chest = "C = { onOpen = Field.Message() } function C:OnStart() local e = self.entity
        e:Send(e, self.onOpen) e:Send(e, self.onOpen, { text = 'over' }) self.onOpen = 'Destroy' e:Send(e, self.onOpen) end
        function C:OnDestroy() print('gone') end";
    let level = "add('e', 'Chest', { onOpen = { kind = 'Say', fields = { text = 'open' } } })";
    assert_eq!(Run::start(&[SAY, ("Chest", chest)], level).said(0), "open 0; over 0; gone");
}

#[test]
fn each_delivery_has_its_own_table_with_any_number_of_fields() {
    let few = "C = { a = 1, who = Field.Entity(), list = Field.List(Field.Number()) }
        function C:Apply() table.insert(self.list, 1) print(self.a, self.who, #self.list, self.extra) self.extra = 1 end";
    let many = "C = { a = 1, b = 2, c = 3, d = 4, e = 5 } function C:Apply() print(self.a, self.e) end";
    let body = "e:Send(e, 'Few', { a = 7, who = e }) e:Send(e, 'Few') e:Send(e, 'Many', { e = 9 })";
    assert_eq!(Run::on_start(&[("Few", few), ("Many", many)], body).said(0), "7 Entity 'e' 1 nil; 1 nil 1 nil; 1 9");
}

#[test]
fn a_delivery_finds_entities_whose_handles_were_collected() {
    let body =
        "for i = 1, 3 do world:CreateEntity('from'):Send(world:CreateEntity('to'), 'Who', nil, { after = 0.01 }) end
        Time.After(0, function() for i = 1, 300 do local litter = table.create(10000, 0) end end)";
    let who = "C = {} function C:Apply(from, to) print(from:GetName(), to:GetName()) end";
    assert_eq!(Run::on_start(&[("Who", who)], body).said(1), "from to; from to; from to");
}

#[test]
fn get_component_follows_every_change_to_what_it_found() {
    let classes = [("Base", "C = { n = 0 }"), ("Heir", "C = { Extends = 'Base' }")];
    let body = "local function found() local it = e:GetComponent('Base') print(it and it.n) end
        found() local first = e:CreateComponent('Base', { n = 1 }) found() e:CreateComponent('Heir', { n = 2 }, 'x') found()
        print(e:GetComponent('Base', 'x').n) e:RemoveComponent(first) found() Time.After(0.01, found)
        local gone = world:Spawn('Base') gone:GetComponent('Base') gone:Destroy() print((pcall(gone.GetComponent, gone, 'Base')))";
    let mut run = Run::on_start(&classes, body);
    assert_eq!(run.said(0), "nil; 1; 1; 2; 2; false");
    run.save("Heir", "C = { n = 0 }");
    assert_eq!(run.said(1), "nil");
}

#[test]
fn an_error_in_apply_ends_that_message_alone() {
    let bad = "C = {}\nfunction C:Apply() error('no') end";
    let body =
        "e:Send(e, 'Bad', {}, { every = 0.01 }) e:Send(e, 'Say') Time.After(0.03, function() print(self.enabled) end)";
    assert_eq!(Run::on_start(&[SAY, ("Bad", bad)], body).said(3), "error: Bad:2: no (on 'e'); hi 0; true");
}

#[test]
fn a_class_with_only_fields_is_a_message_that_is_only_heard() {
    let ear = "C = {} function C:OnMessage(message) print(message:Is('Alarm'), message.level) end";
    let body = "e:CreateComponent('Ear') Time.After(0.01, function() e:Send(e, 'Alarm', { level = 2 }) end)";
    assert_eq!(Run::on_start(&[("Ear", ear), ("Alarm", "C = { level = 1 }")], body).said(2), "true 2");
}

#[test]
fn a_list_or_record_of_a_field_serves_where_the_engine_takes_a_table() {
    let holder = "C = { friends = Field.List(Field.Entity()), words = { text = 'ho' }, timing = { after = 0.01 } }";
    let body = "local wall = world:Spawn('Collider', { position = V(3, 0, 0) })
        local it = e:CreateComponent('Holder', { friends = { wall } })
        e:Send(e, 'Say', it.words, it.timing)
        Time.After(0.02, function()
            print(world:Raycast(V(), V.Right, 9) ~= nil, world:Raycast(V(), V.Right, 9, { ignore = it.friends }))
        end)";
    assert_eq!(Run::on_start(&[SAY, ("Holder", holder)], body).said(3), "ho 1; true nil");
}
