use super::Run;

/// A floor parted along X = 0 by a wall, with a doorway of 2 m around Z = 4, and a guard on the left.
const LEVEL: &str = "local V = Math.Vector3
    local function block(name, center, size) add(name, 'Collider', { shape = 'Box', size = size }).transform.position = center end
    block('Floor', V(0, -0.5, 0), V(20, 1, 20))
    block('Wall', V(0, 1.5, -3.5), V(0.4, 3, 13))
    block('Wall', V(0, 1.5, 7.5), V(0.4, 3, 5))
    local guard = add('Guard', 'NavAgent')
    guard.transform.position = V(-5, 0, 0)
    guard:CreateComponent('Guard')";

/// `script` runs as a coroutine of the guard.
fn guard(more_level: &str, script: &str) -> Run {
    let class = format!(
        "local Guard = {{ agent = Inject('NavAgent') }}
        local V = Math.Vector3
        function Guard:Tell(word)
            local at = self.transform.worldPosition
            print(word, math.round(at.x) + 0, math.round(at.y) + 0, math.round(at.z) + 0)
        end
        function Guard:OnArrive() self:Tell('arrived') end
        function Guard:OnBlocked() self:Tell('blocked') end
        function Guard:OnStart()
            local agent, world = self.agent, self.world
            Time.Run(function() {script} end)
        end
        return Guard"
    );
    Run::start(&[("Guard", &class)], &format!("{LEVEL} {more_level}"))
}

#[test]
fn an_agent_walks_through_a_doorway_however_it_is_built() {
    let builds = [
        "",
        "guard:CreateComponent('Character')",
        "guard:CreateComponent('Collider')",
        "guard:CreateComponent('Collider', { shape = 'Sphere', size = V(0.6, 0.6, 0.6), center = V(0, 0.3, 0), friction = 0 })
        guard:CreateComponent('RigidBody', { lockRotation = true })",
        "local group = world:CreateEntity('Group')
        group.transform.position, group.transform.eulerAngles, group.transform.scale = V(1, 2, 3), V(0, 70, 0), V(2, 2, 2)
        guard:SetParent(group)",
    ];
    let script = "agent:GoTo(V(5, 0, 0))
        print(agent.moving, math.round(agent.remainingDistance))
        Time.Wait(0.05)
        print(math.round(agent.remainingDistance), #agent:GetPath() > 1)
        Time.Wait(5)
        local facing = self.transform.forward
        print(agent.moving, agent.destination, agent.velocity == V(0, 0, 0), facing.x > 0.5 and facing.z < -0.3)";
    for build in builds {
        assert_eq!(guard(build, script).said(330), "true 10; 12 true; arrived 5 0 0; false nil true true", "{build}");
    }
}

#[test]
fn a_door_blocks_the_way_only_while_it_is_closed() {
    let door = "block('Door', V(0, 1.5, 4), V(0.2, 3, 2)) world:Find('Door'):CreateComponent('RigidBody', { kind = 'Kinematic' })";
    let script = "local door = world:Find('Door')
        local function tell() print(world:FindPath(V(-5, 0, 0), V(5, 0, 0)).complete) end
        tell()
        agent:GoTo(V(5, 0, 0))
        Time.Wait(3)
        Time.Wait(Time.Tween(door.transform, 'position', V(0, 4.5, 4), 1))
        Time.Wait(4)
        tell()
        door.transform.position = V(0, 1.5, 4)
        tell()
        door:SetActive(false)
        tell()
        door:SetActive(true)
        tell()
        door:Destroy()
        tell()";
    assert_eq!(guard(door, script).said(500), "false; blocked -1 0 0; arrived 5 0 0; true; false; true; false; true");
}

#[test]
fn an_agent_follows_until_its_quarry_is_gone() {
    let script = "local quarry = world:Find('Quarry')
        agent:Follow(quarry)
        Time.Wait(3)
        quarry.transform.position = V(-5, 0, -8)
        Time.Wait(6)
        quarry:Destroy()
        Time.Wait(0.1)
        print(agent.destination)";
    let quarry = "add('Quarry', 'Character').transform.position = V(-5, 0, 6)";
    assert_eq!(guard(quarry, script).said(560), "arrived -5 0 5; arrived -5 0 -7; nil");
}

#[test]
fn an_agent_can_be_stopped_switched_off_moved_and_sent_at_every_step() {
    let script = "agent:GoTo(V(-5, 0, 9))
        Time.Wait(0.6) agent:Stop() Time.Wait(1) self:Tell('stopped')
        agent:GoTo(V(5, 0, -5))
        agent.enabled = false
        Time.Wait(1) self:Tell('off')
        agent.enabled = true
        Time.Wait(0.2)
        self.transform.position = V(8, 0, -5)
        repeat agent:GoTo(V(5, 0, -5)) Time.Wait(0.01) until not agent.moving";
    assert_eq!(guard("", script).said(260), "stopped -5 0 2; off -5 0 2; arrived 5 0 -5");
}

#[test]
fn an_agent_with_no_ground_says_so_and_bad_arguments_are_refused() {
    let script = "self.transform.position = V(0, 50, 0)
        agent:GoTo(V(5, 0, 0))
        print(world:FindPath(V(0, 50, 0), V(5, 0, 0)), world:FindWalkable(V(3, 50, 1), math.huge))
        print(select(2, pcall(agent.GoTo, agent, V(0 / 0, 0, 0))), select(2, pcall(agent.Follow, agent, self.entity)))";
    let said = guard("", script).steps(5);
    assert_eq!(said[0], "nil\t3, 0, 1");
    assert!(said[1].contains("only finite numbers") && said[1].contains("another entity"), "{said:?}");
    assert!(said[2].contains("'Guard' has no walkable ground"), "{said:?}");
    assert_eq!(said[3..], ["blocked\t0\t50\t0"]);
}

#[test]
fn an_agent_keeps_its_feet_on_rough_ground() {
    let hills = "world:Find('Floor'):Destroy()
        add('Hills', 'Terrain', { cellsX = 20, cellsZ = 20 }):GetComponent('Terrain')
            :SetHeights(function(x, z) return x / 5 + 0.6 * math.noise(x / 3, z / 3) + 1 end)";
    let script = "local terrain, worst = world:Find('Hills'):GetComponent('Terrain'), 0
        agent:GoTo(V(-7, 0, 8))
        repeat
            Time.Wait(0.05)
            worst = math.max(worst, math.abs(self.transform.position.y - terrain:GetHeight(self.transform.position)))
        until not agent.moving
        print(worst < 0.01 or worst)";
    assert_eq!(guard(hills, script).said(240), "arrived -7 0 8; true");
}

#[test]
fn the_ground_may_go_while_time_stands_still() {
    let script = "agent:GoTo(V(5, 0, 0)) Time.Wait(1) Time.SetScale(0) world:Find('Floor'):Destroy()
        for _ = 1, 20 do Time.Wait() end print(agent.entity:IsValid())";
    assert_eq!(guard("", script).said(90), "true");
}

#[test]
fn an_agent_that_is_off_has_no_speed_and_a_new_one_no_goal() {
    let script = "agent:GoTo(V(-5, 0, 9))
        Time.Wait(1)
        agent.enabled = false
        print(agent.velocity == V(0, 0, 0), agent.destination ~= nil)
        Time.Wait(0.1)
        local at = self.transform.position
        agent:Stop()
        agent.enabled = true
        Time.Wait(0.5)
        print(self.transform.position == at)
        local other = world:CreateEntity('Other')
        other:CreateComponent('NavAgent'):GoTo(V(5, 0, 0))
        other:RemoveComponent('NavAgent')
        print(other:CreateComponent('NavAgent').destination)";
    assert_eq!(guard("", script).said(120), "true true; true; nil");
}
