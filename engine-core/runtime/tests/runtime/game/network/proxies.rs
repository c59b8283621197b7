//! What runs on which side, and what a client may do by itself.

use super::Net;

fn talker(side: &str) -> String {
    format!(
        "local C = {{ word = 'default', _n = 0 }} C.Network = {{ runsOn = '{side}' }}
        function C:OnStart() print('{side}', self.word) end
        function C:OnUpdate() self._n += 1 end function C:OnDestroy() print('{side} ends') end return C"
    )
}

#[test]
fn classes_run_on_the_sides_that_they_name() {
    let texts = ["Server", "Client", "Both"].map(talker);
    let classes = [("S", &*texts[0]), ("C", &*texts[1]), ("B", &*texts[2])];
    let level =
        "local e = put('e', 0) for _, class in { 'S', 'C', 'B' } do e:CreateComponent(class, { word = 'set' }) end";
    let mut net = Net::start(&classes, level, 1);
    let ran = "print(get('e', 'S')._n > 0, get('e', 'C')._n > 0, get('e', 'B')._n > 0, Network.IsServer(), Network.IsClient())";
    assert_eq!(net.on_server(ran), "Server set; Both set; true false true true false");
    assert_eq!(net.on(0, ran), "Client set; Both default; false true true false true");
    assert_eq!(
        net.on_server("world:Find('e'):RemoveComponent('B') world:Find('e'):Destroy()"),
        "Both ends; Server ends"
    );
    net.settle();
    assert_eq!(net.on(0, ""), "Client ends; Both ends");
}

#[test]
fn a_write_to_a_proxy_lasts_until_the_server_changes_that_value() {
    let mut net = Net::start(&[], "put('Lamp', 0, 'Light')", 1);
    let ask = "local lamp = get('Lamp', 'Light') print(lamp.range, lamp.intensity, lamp.entity:HasComponent('Mesh'))";
    net.on(
        0,
        "get('Lamp', 'Light').range = 1 get('Lamp', 'Light').intensity = 2 world:Find('Lamp'):CreateComponent('Mesh')",
    );
    net.make("get('Lamp', 'Light').range = 30");
    assert_eq!([net.on(0, ask), net.on_server(ask)], ["30 2 true", "30 1 false"]);
    assert!(net.on(0, "world:Find('Lamp'):Destroy()").contains("A client cannot destroy an entity of the server's"));
    assert!(net.on(0, "world:Find('Lamp'):SetParent(me)").contains("A client cannot change the parent of"));
}

#[test]
fn a_client_has_entities_and_worlds_of_its_own() {
    let opener = "local C = { hud = Field.Asset('World') } C.Network = { runsOn = 'Client' }
        function C:OnStart() Game.Activate(self.hud) end return C";
    let level = "local hud = Editor.CreateWorld('Worlds/Hud') add('Score', 'S', { word = 'hud' }, nil, hud)
        put('Grass', 0, 'S', { word = 'grass' }, put('Meadow', 900)):CreateComponent('Network', { scope = 'Client' })
        local player = put('Player', 0, 'Opener', { hud = hud })
        put('Halo', 0, 'S', { word = 'halo' }, player):CreateComponent('Network', { scope = 'Client' }) avatar(player)";
    let mut net = Net::start(&[("S", &talker("Server")), ("Opener", opener)], level, 1);
    assert_eq!(net.on_server("print(names())"), "Meadow Player");
    let said = net.on(0, "print(names(), Network.IsProxy(me), Network.IsProxy(world:Find('Halo')))");
    assert!(["grass", "halo", "hud", "Player Halo", "true false"].iter().all(|it| said.contains(it)), "{said}");
    assert_eq!(
        net.on(0, "world:Find('Grass'):Destroy() world:Spawn('S', { word = 'mine' })"),
        "Server ends; Server mine"
    );

    // What the server makes for its clients in play is for those who are there.
    net.make("world:CreateEntity('Puff'):CreateComponent('Network', { scope = 'Client' })");
    net.join();
    net.settle();
    let has = "print(world:Find('Puff') ~= nil, world:Find('Grass') ~= nil, world:Find('S') ~= nil)";
    assert!(net.on(0, has).ends_with("true false true") && net.on(1, has).ends_with("false true false"));
    assert_eq!(net.on_server("print(names())"), "Meadow Player Player");
}

#[test]
fn bodies_and_characters_of_the_server_do_not_fall_on_a_client_but_its_own_do() {
    let level = "put('Crate', 0, 'RigidBody'):CreateComponent('Collider') put('Guard', 5, 'Character')";
    let mut net = Net::start(&[], &format!("{level} world.settings.gravity = V(0, 0, 0)"), 1);
    net.on(
        0,
        "world.settings.gravity = V(0, -10, 0) world:Spawn('RigidBody', { name = 'Mine', position = V(20, 0, 0) })",
    );
    net.settle();
    let ask = "for _, name in { 'Crate', 'Guard', 'Mine' } do print(world:Find(name).transform.position.y < 0) end
        print(world:Raycast(V(-5, 0, 0), V(1, 0, 0), 10).entity:GetName())";
    assert_eq!(net.on(0, ask), "false; false; true; Crate");
}

#[test]
fn settings_time_terrain_and_made_materials_reach_a_client() {
    let level = "put('Box', 0, 'Mesh') put('Hill', 0, 'Terrain'):GetComponent('Terrain'):SetHeights(function(x, z) return 3 + x / 100 end)";
    let mut net = Net::start(&[], level, 1);
    assert!(net.clients[0].down.tape.concat().len() < 5000, "the client has the stored terrain already");
    let height = "print(get('Hill', 'Terrain'):GetHeight(V(0, 0, 0)))";
    assert_eq!(net.on(0, height), "3");
    net.make(
        "world.settings.sun.intensity = 4 Time.SetScale(0.5) get('Box', 'Mesh'):SetMaterial({ roughness = 0.25 })
        get('Hill', 'Terrain'):SetHeights(function() return 7 end)",
    );
    let ask =
        format!("print(world.settings.sun.intensity, Time.GetScale(), get('Box', 'Mesh').material.roughness) {height}");
    assert_eq!(net.on(0, &ask), "4 0.5 0.25; 7");
}
