//! Bodies, characters and queries, as scripts in a game use them.

use loam_runtime::{Game, GameOptions, Output};

use crate::project::Project;

/// Makes a floor whose top is at 0, and gives the functions that make the rest.
const STAGE: &str = "
    local function make(name, position, components)
        local entity = world:CreateEntity(name)
        entity.transform.position = position
        for class, values in components do entity:CreateComponent(class, values) end
        return entity
    end
    make('Floor', V(0, -0.5, 0), { Collider = { size = V(100, 1, 100) } })
";

/// Builds a level, then plays it with `turn` as the body of an `OnUpdate` that has `step`, `world`, `V`, `get` and
/// `near`. Gives the prints and errors.
fn play(project: &Project, level: &str, turn: &str, steps: usize) -> Vec<String> {
    let director = format!(
        "local Director, V, step = {{}}, Math.Vector3, 0
        local function near(a, b, margin)
            local gap = a - b
            assert(math.abs(gap.x) + math.abs(gap.y) + math.abs(gap.z) <= margin, tostring(a))
        end
        function Director:OnUpdate(dt)
            step += 1
            local world = self.world
            local function get(name, class) return world:Find(name):GetComponent(class) end
            {turn}
            if step == {steps} then print('done') end
        end
        return Director"
    );
    project.class("Director", &director);
    project.run(&format!("{STAGE} make('Director', V(), {{ Director = {{}} }}) {level}"));
    let assets = project.assets.clone();
    let mut game = Game::start(assets, project.main, project.world(), GameOptions::default()).unwrap();
    (0..steps).for_each(|_| game.step());
    let text = |output| match output {
        Output::Print { text, .. } => text,
        Output::Error { error, .. } => error.to_string(),
    };
    game.take_output().into_iter().map(text).collect()
}

#[test]
fn a_body_takes_forces_from_the_moment_it_is_made() {
    let turn = "
        if step == 1 then
            local body = world:CreateEntity('Ball'):CreateComponent('RigidBody', { mass = 2, gravityScale = 0 })
            body:AddImpulse(V(4, 0, 0))
            near(body.velocity, V(2, 0, 0), 1e-4)
            body:AddForce(V(0, 120, 0))
            body:AddTorque(V(0, 0, 20))
        elseif step == 3 then
            local body = get('Ball', 'RigidBody')
            near(body.velocity, V(2, 1, 0), 1e-3)
            near(body.angularVelocity, V(0, 0, 57.2), 0.2)
            body.transform.position, body.velocity, body.angularVelocity = V(0, 5, 0), V(0, 0, 3), V(0, 90, 0)
            body.angularDamping = 0
        elseif step == 63 then
            near(get('Ball', 'Transform').position, V(0, 5, 3), 1e-3)
            near(get('Ball', 'Transform').eulerAngles, V(0, 90, 1.9), 1)
            get('Ball', 'RigidBody'):AddImpulse(V(1, 0, 0), V(0, 5, 2))
            assert(get('Ball', 'RigidBody').angularVelocity.y < 0)
        end";
    assert_eq!(play(&Project::new(), "", turn, 63), ["done"]);
}

#[test]
fn a_character_walks_pushes_a_crate_and_jumps() {
    let level = "make('Hero', V(), { Character = {} }) make('Crate', V(2, 0.5, 0), { Collider = {}, RigidBody = {} })";
    let turn = "
        local hero = get('Hero', 'Character')
        if step <= 60 then
            assert(hero.grounded and hero.ground == world:Find('Floor'))
            hero:Move(V(3, 0, 0))
        elseif step == 61 then
            near(hero.velocity, V(3, 0, 0), 0.1)
            near(hero.groundNormal, V(0, 1, 0), 1e-3)
            near(get('Crate', 'Transform').position, V(3.9, 0.5, 0), 0.1)
        elseif step == 70 then
            near(hero.transform.position, V(3, 0, 0), 0.1)
            hero:Jump(5)
            assert(not hero.grounded and hero.ground == nil)
        elseif step == 80 then
            assert(hero.transform.position.y > 0.6)
            hero.velocity = V(0, -20, 0)
        elseif step == 84 then
            assert(hero.grounded)
        end";
    assert_eq!(play(&Project::new(), level, turn, 84), ["done"]);
}

#[test]
fn a_jump_on_a_scripted_platform_lands_on_the_same_spot() {
    let level = "
        make('Lift', V(0, 1, 0), { Collider = { size = V(3, 1, 3) }, RigidBody = { kind = 'Kinematic' } })
        make('Hero', V(0.5, 1.5, 0), { Character = {} })";
    let turn = "
        local lift, hero = get('Lift', 'Transform'), get('Hero', 'Character')
        if step == 20 then hero:Jump(6) end
        if step == 50 then assert(not hero.grounded) end
        if step == 120 then
            assert(hero.ground == lift.entity)
            near(hero.transform.position - lift.position, V(0.5, 0.5, 0), 0.005)
            near(get('Lift', 'RigidBody').velocity, V(4, 1, 0), 0.01)
        end
        lift.position += V(4, 1, 0) * dt";
    assert_eq!(play(&Project::new(), level, turn, 120), ["done"]);
}

#[test]
fn scripts_hear_of_contacts_and_triggers() {
    let project = Project::new();
    project.class(
        "Ears",
        "local Ears = {}
        function Ears:OnEnter(other) print('enter ' .. other:GetName()) end
        function Ears:OnExit(other) print('exit ' .. other:GetName()) end
        function Ears:OnCollision(other, contact)
            print(other:GetName(), math.round(contact.normal.y), math.round(contact.speed))
        end
        return Ears",
    );
    let level = "
        make('Zone', V(0, 3, 0), { Collider = { trigger = true } })
        make('Crate', V(0, 5.5, 0), { Collider = {}, RigidBody = {}, Ears = {} })";
    assert_eq!(play(&project, level, "", 90), ["enter Zone", "exit Zone", "Floor\t1\t10", "done"]);
}

#[test]
fn queries_see_this_step_and_take_options() {
    let level = "
        make('Zone', V(2, 1, 0), { Collider = { trigger = true } })
        make('Near', V(4, 1, 0), { Collider = {} })
        make('Far', V(6, 1, 0), { Collider = { layer = 'Far' } })";
    let turn = "
        local from, right, first = V(0, 1, 0), V(2, 0, 0), world:Find('Near')
        local function found(options) return world:Raycast(from, right, math.huge, options).entity:GetName() end
        print(found(), found({ triggers = true }), found({ ignore = first }), found({ layers = { 'Far' } }))
        assert(world:Raycast(from, right, 9, { ignore = { first }, layers = 'Default' }) == nil)
        first.transform.position = V(3, 1, 0)
        local hit = world:Raycast(from, right, 9)
        near(hit.point + hit.normal, V(1.5, 1, 0), 1e-4)
        local turned = { rotation = Math.Quaternion.FromEuler(0, 90, 0) }
        local ball, box = world:SphereCast(from, 0.25, right, 9), world:BoxCast(from, V(0.2, 0.2, 2), right, 9, turned)
        near(V(hit.distance, ball.distance, box.distance), V(2.5, 2.25, 1.5), 0.01)
        print(#world:OverlapSphere(from, 3), #world:OverlapBox(from, V(0.2, 0.2, 20), turned))";
    assert_eq!(play(&Project::new(), level, turn, 1), ["Near\tZone\tFar\tFar", "2\t2", "done"]);
}

#[test]
fn outside_a_game_calls_do_nothing_but_mistakes_are_still_errors() {
    let project = Project::new();
    let start = "local it = world:CreateEntity() it:CreateComponent('Collider') \
                 local body, hero = it:CreateComponent('RigidBody'), it:CreateComponent('Character')";
    let inert = "body:AddImpulse(V(1, 0, 0)) hero:Jump(3)
        print(body.velocity == V(), hero.grounded, world:Raycast(V(0, 5, 0), V(0, -1, 0), 9), #world:OverlapSphere(V(), 5))";
    assert_eq!(project.run(&format!("{start} {inert}")), ["true\tfalse\tnil\t0"]);
    for (mistake, message) in [
        ("body:AddForce(1)", "'force' must be a Vector3"),
        ("body:AddForc(V())", "AddForce"),
        ("hero:Move(V(1, 0, 0) / 0)", "only finite"),
        ("hero.grounded = true", "cannot be assigned"),
        ("world:Raycast(V(), V(1, 0, 0), -1)", "from 0 up"),
        ("world:Raycast(V(), V(1, 0, 0), 1, { layer = 'A' })", "'layers'"),
        ("world:OverlapSphere(V(), 1, { ignore = { 1 } })", "a list of entities"),
    ] {
        project.refuses(&format!("{start} {mistake}"), message);
    }
}
