//! Which entities a client has, and what it is never sent.

use super::{Net, build};

const GO: &str = "local function go(n, x) Network.GetAvatars()[n].transform.position = V(x, 0, 0) end";

#[test]
fn far_entities_server_entities_and_unreplicated_fields_are_never_sent() {
    let safe = "local C = { label = '', code = '' } C.Network = { replicated = { 'label' } } return C";
    let level = "local level = put('Level', 0)
        put('NearSafe', 5, 'Safe', { label = 'OpenLabel', code = 'StoredCode' }, level)
        put('FarSafe', 500, 'Safe', { label = 'FarLabel' }, level)
        put('VaultChild', 0, 'Network', { scope = 'Always' }, put('Vault', 1, 'Network', { scope = 'Server' }))
        put('Trap', 2, 'Trigger', { tag = 'TrapTag' })";
    let mut net = Net::start(&[("Safe", safe)], level, 1);
    net.make(
        "get('NearSafe', 'Safe').code = 'ChangedCode' get('FarSafe', 'Safe').label = 'FarChange'
        world:Find('FarSafe').transform.position += V(1, 0, 0)
        world:CreateEntity('FarSpawn').transform.position = V(0, 0, -900)
        world:CreateEntity('LateSecret', world:Find('Vault'))",
    );
    net.make("get('NearSafe', 'Safe').label = 'Hiding' world:Find('NearSafe'):SetParent(world:Find('Vault'))");
    assert!(net.was_sent(0, "NearSafe") && net.was_sent(0, "OpenLabel") && net.was_sent(0, "Trap"));
    for secret in ["Far", "Code", "Vault", "LateSecret", "TrapTag", "Hiding"] {
        assert!(!net.was_sent(0, secret), "{secret}");
    }
    let far_key = net.project.find("FarSafe").bits().to_le_bytes();
    assert!(net.clients[0].down.tape.iter().all(|packet| packet.windows(8).all(|part| part != far_key)));
    assert_eq!(net.on(0, "print(names())"), "Level Trap Avatar");
}

#[test]
fn entities_come_at_the_range_and_go_only_well_beyond_it() {
    let mut net = Net::start(&[], "put('Lid', 30, 'Mesh', nil, put('Box', 100, 'Mesh'))", 1);
    for (x, expected) in
        [(35, "Avatar"), (41, "Box Lid Avatar"), (30, "Box Lid Avatar"), (25, "Avatar"), (38, "Avatar")]
    {
        net.make(&format!("{GO} go(1, {x})"));
        assert_eq!(net.on(0, "print(names())"), expected, "at {x}");
    }
}

#[test]
fn wide_things_suns_and_scopes_decide_who_has_what() {
    let level = "put('Floor', 900, 'Mesh', { size = V(2000, 1, 2000) }) put('Hill', 300, 'Terrain', { cellsX = 64, cellsZ = 64, cellSize = 10 })
        put('Sun', 900, 'Light', { kind = 'Directional' }) put('Lamp', 900, 'Light') put('Board', 900, 'Network', { scope = 'Always' })
        put('Bag', 900, 'Network', { scope = 'Owner' })
        local player = put('Player', 0, 'Mesh') put('Eye', 0, 'Network', { scope = 'Owner' }, player) avatar(player)";
    let mut net = Net::start(&[], level, 2);
    net.make("Network.SetOwner(world:Find('Bag'), Network.GetAvatars()[2])");
    assert_eq!(net.on(0, "print(names())"), "Floor Hill Sun Board Player Eye Player");
    assert_eq!(
        net.on(1, "print(names(), Network.GetOwner(world:Find('Bag')) == me)"),
        "Floor Hill Sun Board Bag Player Player Eye true"
    );
    net.make("Network.SetOwner(world:Find('Bag'), Network.GetAvatars()[1])");
    assert_eq!([0, 1].map(|client| net.on(client, "print(world:Find('Bag') ~= nil)")), ["true", "false"]);
}

#[test]
fn references_and_injections_wait_for_what_is_out_of_range() {
    let pointer = "local C = { at = Field.Entity(), lamp = Inject('Light', { from = 'at' }) }
        C.Network = { runsOn = 'Both', replicated = { 'at' } }
        function C:OnStart() if Network.IsClient() then print('started', self.lamp.range) end end return C";
    let mut net =
        Net::start(&[("Pointer", pointer)], "put('Sign', 0, 'Pointer', { at = put('Lamp', 100, 'Light') })", 1);
    let ask = "local at = get('Sign', 'Pointer').at print(at and at:GetName())";
    assert_eq!(net.on(0, ask), "nil");
    for (x, expected) in [(50, "started 10; Lamp"), (0, "nil"), (50, "Lamp")] {
        net.make(&format!("{GO} go(1, {x})"));
        assert_eq!(net.on(0, ask), expected);
    }
}

#[test]
fn a_crowd_arrives_over_several_beats_and_the_nearest_first() {
    let mut net = Net::serve(build(&[], "for i = 2500, 1, -1 do put('e' .. i, i / 50) end"));
    net.join();
    net.steps(3);
    assert_eq!(net.on(0, "print(me ~= nil, world:Find('e1') ~= nil, world:Find('e2000'))"), "true true nil");
    net.settle();
    assert_eq!(net.on(0, "print(#world:GetEntities())"), "2501");
}

#[test]
fn after_any_edits_on_a_bad_line_a_client_has_what_the_server_has() {
    let churn = "local C = { n = 0, other = Field.Entity(), secret = 0, kit = Field.Asset('Type') } C.Network = { replicated = { 'n', 'other' } }
        function C:Churn()
            local all, world, V = self.world:GetEntities(), self.world, Math.Vector3
            local a, b, act = all[math.random(#all)], all[math.random(#all)], math.random(12)
            if a == self.entity or Network.IsAvatar(a) then a = world:CreateEntity('n' .. math.random(1e6)) end
            if act == 1 then a:Destroy()
            elseif act == 2 then world:CreateEntity('n' .. math.random(1e6), a)
            elseif act == 3 then pcall(a.SetParent, a, if b ~= self.entity then b else nil)
            elseif act == 4 then pcall(a.SetParent, a, nil)
            elseif act == 5 then world:Spawn(self.kit, { parent = a })
            elseif act == 6 then a.transform.position = V(math.random(-150, 150), 0, math.random(-20, 20))
            elseif act == 7 then a:CreateComponent('Churn', { n = math.random(99), other = b })
            elseif act == 8 then a:RemoveComponent('Churn') a:RemoveComponent('Network')
            elseif act == 9 and a:HasComponent('Churn') then a:GetComponent('Churn').n += 1
            elseif act == 10 then a:RemoveComponent('Network') a:CreateComponent('Network', { scope = ({ 'Near', 'Always', 'Server' })[math.random(3)] })
            elseif act == 11 then a.transform.eulerAngles = V(0, math.random(360), 0) a:SetActive(math.random(4) > 1)
            else Network.GetAvatars()[1].transform.position = V(math.random(-90, 90), 0, 0) end
        end return C";
    let level = "local kit = put('Kit', 0, 'Mesh') put('Bolt', 2, 'Mesh', nil, put('Arm', 1, nil, nil, kit))
        put('Director', 0, 'Churn', { kit = Editor.CreateType('Types/Kit', kit) })";
    let describe = "local function hidden(e) return e ~= nil and ((e:HasComponent('Network') and e:GetComponent('Network').scope == 'Server') or hidden(e:GetParent())) end
        for _, e in world:GetEntities() do if not hidden(e) then
            local c, parent = e:GetComponent('Churn'), e:GetParent()
            print(e:GetName(), parent and parent:GetName(), e:GetType(), e:IsActive(), #e:GetComponents(), e.transform.position, e.transform.rotation,
                c and c.n, c and c.other and not hidden(c.other) and c.other:GetName() or '')
        end end";
    let mut net = Net::start(&[("Churn", churn)], level, 2);
    net.spoil();
    for round in 0..300 {
        net.clients[1].is_stalled = (60..220).contains(&round);
        assert_eq!(net.on_server("for _ = 1, 4 do get('Director', 'Churn'):Churn() end"), "");
        net.steps(1);
    }
    net.project.run("Editor.GetSettings().multiplayer.range = 1e5");
    net.server.game.reload(&[]);
    net.settle();
    let expected = net.on_server(describe);
    assert!(expected.split("; ").count() > 50, "{expected}");
    assert_eq!([0, 1].map(|client| net.on(client, describe)), [expected.clone(), expected]);
}
