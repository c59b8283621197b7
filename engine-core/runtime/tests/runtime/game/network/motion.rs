//! Interpolating what the server moves, and predicting the avatar.

use super::Net;

const WALK: &str = "local Walk = { way = Field.Vector3(Math.Vector3(0, 0, 0), { min = -1, max = 1 }), jump = false }
    Walk.Network = { fromClients = true, predicted = true }
    function Walk:Apply(from, to)
        local character = to:GetComponent('Character') character:Move(self.way * 6)
        if self.jump and character.grounded then character:Jump(5) end
    end return Walk";
const PILOT: &str =
    "local C = { way = Math.Vector3(0, 0, 0), jump = false, copies = 1, _path = {} } C.Network = { runsOn = 'Client' }
    function C:OnUpdate()
        if self.entity ~= Network.GetAvatar() then return end
        for _ = 1, self.copies do self.entity:Send(self.entity, 'Walk', { way = self.way, jump = self.jump }) end
        self.jump = false table.insert(self._path, self.transform.position)
    end return C";
const YARD: &str =
    "put('Floor', 0, 'Collider', { shape = 'Box', size = V(200, 1, 200) }).transform.position = V(0, -0.5, 0)
    put('Wall', 20, 'Collider', { shape = 'Box', size = V(1, 10, 50) })
    local player = put('Player', 0, 'Character') player:CreateComponent('Pilot') avatar(player)";

fn yard() -> Net {
    let mut net = Net::start(&[("Walk", WALK), ("Pilot", PILOT)], YARD, 0);
    net.spoil();
    net.join();
    net.steps(90);
    net
}

fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ';']).filter(|it| !it.is_empty()).map(|it| it.parse().expect(text)).collect()
}

fn avatar_on_server(net: &mut Net) -> Vec<f64> {
    numbers(&net.on_server("local p = Network.GetAvatars()[1].transform.position print(p.x, p.y, p.z)"))
}

#[track_caller]
fn assert_agreement(net: &mut Net) {
    let own = numbers(&net.on(0, "local p = me.transform.position print(p.x, p.y, p.z)"));
    let served = avatar_on_server(net);
    assert!(own.iter().zip(&served).all(|(a, b)| (a - b).abs() < 0.005), "{own:?} {served:?}");
}

#[test]
fn motion_is_even_on_a_bad_line_and_ends_exactly_where_the_servers_did() {
    let mover = "local C = {} function C:OnUpdate(dt)
        self.transform.position += Math.Vector3(6 * dt, 0, 0) self.transform:Rotate(Math.Vector3(1, 2, 3), 1) end return C";
    let mut net = Net::start(&[("Mover", mover)], "put('Cart', 0, 'Mover')", 1);
    net.spoil();
    net.steps(120);
    let mut places = Vec::new();
    for _ in 0..240 {
        net.steps(1);
        places.extend(numbers(&net.on(0, "print(world:Find('Cart').transform.position.x)")));
    }
    let strides = Vec::from_iter(places.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(strides.iter().all(|stride| (0.0..0.25).contains(stride)), "{strides:?}");
    assert!(strides.iter().filter(|stride| (**stride - 0.1).abs() > 0.01).count() < 12, "{strides:?}");

    net.loss = 0.9;
    net.make("get('Cart', 'Mover').enabled = false");
    let ask = "local it = world:Find('Cart').transform print(it.position.x, it.rotation.x, it.rotation.w)";
    assert_eq!(net.on(0, ask), net.on_server(ask));
}

#[test]
fn the_avatar_responds_in_the_same_step_and_never_stumbles_on_a_bad_line() {
    let mut net = yard();
    net.on(0, "local pilot = me:GetComponent('Pilot') pilot.way, pilot._path = V(1, 0, 0), {}");
    net.steps(1);
    assert_eq!(net.on(0, "print(math.round(me.transform.position.x * 100))"), "10");
    assert_eq!(avatar_on_server(&mut net)[0], 0.0);
    net.steps(60);
    net.on(0, "me:GetComponent('Pilot').jump = true");
    net.steps(120);
    let path = numbers(&net.on(0, "for _, p in me:GetComponent('Pilot')._path do print(p.x, p.y) end"));
    let strides = Vec::from_iter(path.windows(3).step_by(2).map(|it| it[2] - it[0]));
    assert!(strides.iter().all(|stride| (stride - 0.1).abs() < 0.002), "{strides:?}");
    assert!(path.iter().skip(1).step_by(2).any(|height| *height > 1.2));
    net.steps(60);
    assert_agreement(&mut net);
    assert!((avatar_on_server(&mut net)[0] - 19.1).abs() < 0.02, "it stands at the wall");
    assert!((0.08..0.16).contains(&numbers(&net.on(0, "print(Network.GetDelay())"))[0]));
}

#[test]
fn the_server_has_the_last_word_and_a_small_correction_is_eased() {
    let mut net = yard();
    net.on(0, "me:GetComponent('Pilot')._path = {}");
    net.make("Network.GetAvatars()[1].transform.position = V(0, 0, 2)");
    assert_agreement(&mut net);
    let path = numbers(&net.on(0, "for _, p in me:GetComponent('Pilot')._path do print(p.z) end"));
    assert!(path.windows(2).all(|pair| (-0.001..0.5).contains(&(pair[1] - pair[0]))), "{path:?}");

    net.on(0, "me.transform.position = V(-50, 9, 0)");
    net.settle();
    assert_agreement(&mut net);
    assert_eq!(avatar_on_server(&mut net)[0], 0.0);
}

#[test]
fn a_client_gains_no_speed_by_sending_more_or_stepping_faster() {
    let mut net = yard();
    net.on(0, "local pilot = me:GetComponent('Pilot') pilot.way, pilot.copies = V(0, 0, 1), 5");
    for _ in 0..120 {
        (0..3).for_each(|_| net.step_client(0));
        net.steps(1);
    }
    let gone = avatar_on_server(&mut net)[2];
    assert!((10.0..=12.01).contains(&gone), "{gone}");
}

#[test]
fn another_players_character_tells_its_velocity_and_ground() {
    let mut net = yard();
    net.on(0, "me:GetComponent('Pilot').way = V(0, 0, 1)");
    net.steps(30);
    net.join();
    net.steps(120);
    let ask = "for _, it in Network.GetAvatars() do if it ~= me then
        local character = it:GetComponent('Character') print(math.round(character.velocity.z), character.grounded) end end";
    assert_eq!(net.on(1, ask), "6 true");
    net.on(0, "me:GetComponent('Pilot').way = V(0, 0, 0)");
    net.settle();
    assert_eq!(net.on(1, ask), "0 true");
}

#[test]
fn when_more_moves_than_fits_the_traffic_is_bounded_and_all_still_arrives() {
    let mut net = Net::start(&[], "for i = 1, 900 do put('e', i / 20) end", 1);
    let heard = net.clients[0].down.tape.len();
    for _ in 0..10 {
        net.on_server(
            "for _, e in world:GetEntities() do if e:GetName() == 'e' then e.transform.position += V(0, 1, 0) end end",
        );
        net.steps(3);
    }
    let bytes = net.clients[0].down.tape[heard..].concat().len();
    assert!(bytes < 10 * 400 * 16, "{bytes}");
    net.settle();
    assert_eq!(
        net.on(0, "local sum = 0 for _, e in world:GetEntities() do sum += e.transform.position.y end print(sum)"),
        "9000"
    );
}
