//! Worlds, entities, transforms and components, as an edit script uses them.

use crate::project::{DOOR, Project};

const HELPERS: &str = "local function names(list)
        local all = {} for i, e in ipairs(list) do all[i] = e:GetName() end return table.concat(all, ' ')
    end
    local function near(a, b) assert((a - b):Length() < 1e-4, `{a} is not {b}`) end ";

fn run(project: &Project, text: &str) -> Vec<String> {
    project.run(&format!("{HELPERS}{text}"))
}

#[test]
fn the_tree_is_built_searched_and_changed() {
    let project = Project::new();
    project.class("Door", DOOR);
    let printed = run(
        &project,
        "local a, b = world:CreateEntity('a'), world:CreateEntity('b')
        local late, early = world:CreateEntity('twin', b), world:CreateEntity('twin', a)
        assert(world:Find('twin') == early and b:Find('twin') == late and world:Find('none') == nil)
        assert(early:GetParent() == a and a:GetParent() == nil and a.world == world)
        early:SetName('first') early:AddTag('enemy') early:AddTag('enemy') early:AddTag('red') b:AddTag('enemy')
        late:CreateComponent('Door') early:CreateComponent('Door') early:SetActive(false)
        print(names(world:GetEntities()), names(world:GetRoots()), names(a:GetChildren()))
        print(names(world:FindAll('Door')), names(world:FindTagged('enemy')), #world:FindAll('Transform'))
        early:RemoveTag('enemy')
        print(table.concat(early:GetTags()), early:HasTag('enemy'), early:IsActive(), a:IsActive())
        late:SetParent(early) b:SetHidden(true) b:SetLocked(true)
        print(names(world:GetEntities()), late:IsActive(), late:IsActiveInTree(), b:IsHidden(), b:IsLocked())
        late:SetParent(nil)
        print(names(world:GetRoots()), a, a.transform, late:GetComponent('Door'), world, typeof(a))",
    );
    let expected = [
        "a first b twin\ta b\tfirst",
        "first twin\tfirst b\t4",
        "red\tfalse\tfalse\ttrue",
        "a first twin b\ttrue\tfalse\ttrue\ttrue",
        "a b twin\tEntity 'a'\tTransform of Entity 'a'\tDoor of Entity 'twin'\tWorld 'Worlds/Main'\tEntity",
    ];
    assert_eq!(printed, expected);
    project.refuses("world:Find('a'):SetParent(world:Find('first'))", "inside itself");
    project.refuses("Editor.CreateWorld('Other'):CreateEntity('x', world:Find('a'))", "another world");
}

#[test]
fn transforms_are_local_and_parenting_keeps_the_world_pose() {
    run(
        &Project::new(),
        "local parent, child = world:CreateEntity('p'), world:CreateEntity('c')
        local t = child.transform
        parent.transform.position, parent.transform.scale = V(10, 0, 0), V(2, 2, 2)
        parent.transform.eulerAngles = V(0, 90, 0)
        assert(parent.transform.rotation == Math.Quaternion.FromEuler(0, 90, 0))
        t.position = V(10, 0, -4)
        child:SetParent(parent)
        near(t.worldPosition, V(10, 0, -4)) near(t.position, V(2, 0, 0)) near(t.scale, V(0.5, 0.5, 0.5))
        near(t.eulerAngles, V(0, -90, 0)) near(t.forward, V(0, 0, -1)) near(t.worldRotation.eulerAngles, V())
        t.worldPosition = V(10, 2, 0) near(t.position, V(0, 1, 0))
        t.worldRotation = Math.Quaternion.FromEuler(0, 180, 0) near(t.right, V(-1, 0, 0))
        parent.transform.scale = V(-3, 1, 2)
        t:LookAt(t.worldPosition + V(3, 0, 4)) near(t.forward, V(0.6, 0, 0.8)) near(t.up, V(0, 1, 0))
        t:LookAt(t.worldPosition + V(0, 5, 0)) near(t.forward, V(0, 1, 0))
        t:LookAt(t.worldPosition) near(t.forward, V(0, 1, 0))
        t:Reset('position') assert(t.position == V() and t.entity == child and child:GetComponent('Transform') == t)",
    );
}

#[test]
fn components_are_added_found_labelled_and_removed() {
    let project = Project::new();
    project.class("Door", DOOR);
    run(
        &project,
        "local e = world:CreateEntity('e')
        local door = e:CreateComponent('Door', { speed = 4, enabled = false })
        assert(door.speed == 4 and door.label == 'Gate' and not door.enabled and door:GetClassName() == 'Door')
        assert(door.entity == e and door.transform == e.transform and door.world == world)
        assert(#e:GetComponents() == 3 and e:HasComponent('Mesh') and e:HasComponent('Collider'), 'the recipe adds what is missing')
        local back = e:CreateComponent('Door', nil, 'back')
        assert(#e:GetComponents('Mesh') == 1 and #e:GetComponents('Door') == 2)
        assert(e:GetComponent('Door') == door and e:GetComponent('Door', 'back') == back and back:GetLabel() == 'back')
        door:SetLabel('front') door:Reset('enabled') assert(door.enabled and e:HasComponent('Door', 'front'))
        assert(e:GetComponent('Light') == nil and e:GetComponent('Inventory') == nil)
        assert(e:RemoveComponent('Door') and not door:IsValid() and back:IsValid())
        assert(e:RemoveComponent(back) and not e:RemoveComponent('Door') and e:HasComponent('Mesh'))",
    );
    project.refuses("world:Find('e'):RemoveComponent('Transform')", "cannot do without");
    project.refuses(
        "local m = world:Find('e'):GetComponent('Mesh') m.entity:RemoveComponent(m) print(m.shape)",
        "removed",
    );
}

#[test]
fn a_script_hides_a_built_in_of_its_name() {
    let project = Project::new();
    project.class("Light", "return { lumens = 800 }");
    assert_eq!(project.run("print(world:CreateEntity():CreateComponent('Light').lumens)"), ["800"]);
}

#[test]
fn a_component_has_its_methods_injections_and_own_state() {
    let project = Project::new();
    project.class("Door", DOOR);
    project.class("Switch", "return { _items = {}, _limit = 3, byId = {}, Reset = function() return 'own' end }");
    run(
        &project,
        "local a, b = world:Spawn('Door', { speed = 10 }):GetComponent('Door'), world:Spawn('Door'):GetComponent('Door')
        assert(a:Open() == 10 and a.entity:GetComponent('Door'):Open() == 20 and b:Open() == 2)
        assert(a.switch == nil and a.health == nil and a.OnStart == nil and a._unset == nil)
        local s, t = world:Spawn('Switch'):GetComponent('Switch'), world:Spawn('Switch'):GetComponent('Switch')
        a.lever = s.entity
        assert(a.switch == s and s:Reset() == 'own')
        table.insert(s._items, 1) s.byId[7] = true s._limit = nil
        assert(#s._items == 1 and #t._items == 0 and s.byId[7] and not t.byId[7] and s._limit == nil and t._limit == 3)",
    );
    let door = "local door = world:Find('Door'):GetComponent('Door') ";
    project.refuses(&format!("{door} door.switch = 1"), "injected");
    project.refuses(&format!("{door} door.Open = 1"), "method");
    project.refuses(&format!("{door} door.entity = 1"), "cannot be assigned");
    project.refuses(&format!("{door} door.timer = 1"), "start the name with '_'");
}

#[test]
fn mistakes_name_the_nearest_right_thing() {
    let project = Project::new();
    project.class("Door", DOOR);
    project.run("world:CreateEntity('e'):CreateComponent('Door')");
    let before = project.world();
    for (text, expected) in [
        ("door.sped = 1", "Door has no field 'sped'; did you mean 'speed'?"),
        ("print(door.sped)", "did you mean 'speed'?"),
        ("door:Opn()", "Door has no method 'Opn'; did you mean 'Open'?"),
        ("door:Reset('sped')", "did you mean 'speed'?"),
        ("door.speed = 'fast'", "Door field 'speed' must be a number, not a string"),
        ("door.speed = nil", "must be a number, not nil"),
        ("door.speed = print", "must be a number, not a function"),
        ("door.speed = 0/0", "must be finite"),
        ("door.label = '\\255'", "not UTF-8"),
        ("door.hits = 10", "at most 9"),
        ("door.hits = 1.5", "whole number"),
        ("door.code = 'too long a code'", "at most 8 characters"),
        ("door.mood = 'angy'", "did you mean 'angry'?"),
        ("door.lever = door", "must be an entity, not a component"),
        ("door.lever = Editor.CreateWorld('Other'):CreateEntity()", "same world"),
        ("door.creak = world.settings", "takes a Sound"),
        ("door.enabled = 1", "component.enabled must be a boolean, not a number"),
        ("e.transform.postion = V()", "did you mean 'position'?"),
        ("e.transform.position = { 1, 2, 3 }", "transform.position must be a Vector3, not a table"),
        ("e.transform.position = V(1e39, 0, 0)", "must be finite"),
        ("e.transform.worldPosition = V(0/0, 0, 0)", "must be finite"),
        ("e.transform.eulerAngles = V(1/0, 0, 0)", "must be finite"),
        ("e.transform.rotation = V()", "must be a Quaternion, not a Vector3"),
        ("e.transform.position.x = 1", "transform.position = Math.Vector3(1, position.y, position.z)"),
        ("door.tint.r = 1", "immutable"),
        ("door.facing.w = 1", "immutable"),
        ("e:CreateComponent('Dor')", "There is no class named 'Dor'; did you mean 'Door'?"),
        ("e:CreateComponent('Move')", "There is no class named 'Move'; that is a message"),
        ("e.position = V()", "Entity has no field 'position'; did you mean 'transform.position'?"),
        ("print(e.parent)", "did you mean 'GetParent'?"),
        ("print(e.transform.parent)", "did you mean 'entity:GetParent'?"),
        ("e:AddComponent('Mesh')", "did you mean 'CreateComponent'?"),
        ("door:Destroy()", "Door has no method 'Destroy'; did you mean 'entity:Destroy'?"),
        ("door:Spawn('Door')", "did you mean 'world:Spawn'?"),
        ("print(V().magnitude)", "did you mean 'Length'?"),
        ("Math.Clamp(2, 0, 1)", "did you mean 'math.clamp'?"),
        ("V.new(1, 2, 3)", "did you mean 'Math.Vector3(x, y, z)'?"),
        ("Time:After(1, print)", "Call After with a dot, as in Time.After(seconds"),
        ("Math:Vector3(1, 2, 3)", "Call Vector3 with a dot"),
        ("e:GetComponent('mesh')", "did you mean 'Mesh'?"),
        ("e:CreateComponent('Mesh', { shap = 'Cube' })", "did you mean 'shape'?"),
        ("e:CreateComponent('Mesh', { 'Cube' })", "go by name"),
        ("e:SetName(5)", "entity:SetName: 'name' must be a string, not a number"),
        ("e.SetName('x')", "with a colon"),
        ("e:GetNmae()", "did you mean 'GetName'?"),
        ("world:CreateEntity('x', 'e')", "'parent' must be an entity, not a string"),
        ("world:Spawn('Door', { hits = 0 })", "at least 1"),
        ("world:Spawn('Door', { position = 1 })", "must be a Vector3"),
        ("world:Spawn('Models/wall')", "Field.Asset"),
        ("world:Spawn(nil)", "not nil"),
    ] {
        project.refuses(&format!("local e = world:Find('e') local door = e:GetComponent('Door')\n{text}"), expected);
    }
    assert_eq!(project.world().rows().collect::<Vec<_>>(), before.rows().collect::<Vec<_>>());
}

#[test]
fn a_destroyed_entity_raises_on_use_and_references_to_it_are_nil() {
    let project = Project::new();
    project.class("Door", DOOR);
    let setup = "local door = world:Spawn('Door'):GetComponent('Door')
        local e = world:CreateEntity('e') local child = world:CreateEntity('child', e)
        local t, mesh = e.transform, e:CreateComponent('Mesh')
        door.lever, door.stops = child, { child, door.entity }
        e:Destroy() ";
    project.run(&format!(
        "{setup} assert(not (e:IsValid() or child:IsValid() or t:IsValid() or mesh:IsValid()))
        assert(door.lever == nil and door.stops[1] == door.entity and #door.stops == 1 and tostring(e) == 'Destroyed entity')
        table.insert(door.stops, 1, nil) assert(#door.stops == 2 and next(door.stops) == 2, 'empty places are skipped')"
    ));
    for text in [
        "e:GetName()",
        "e:Destroy()",
        "e:GetChildren()",
        "e:CreateComponent('Light')",
        "print(e.transform)",
        "print(t.position)",
        "t.position = V()",
        "print(mesh.shape)",
        "mesh.shape = 'Cube'",
        "door.lever = e",
        "world:CreateEntity('x', e)",
    ] {
        project.refuses(&format!("{setup}{text}"), "destroyed");
    }
}

#[test]
fn handles_are_equal_and_work_as_keys() {
    Project::new().run(
        "local seen = {}
        for i = 1, 200 do
            local e = world:CreateEntity('e' .. i)
            seen[e], seen[e.transform], seen[e:CreateComponent('Mesh')] = i, -i, i / 2
        end
        for _ = 1, 2e5 do local _ = { {} } end
        for i, e in world:GetEntities() do
            assert(seen[e] == i and seen[e.transform] == -i and seen[e:GetComponent('Mesh')] == i / 2)
        end
        assert(world == Editor.OpenWorld('Worlds/Main') and world.settings == Editor.Asset('Worlds/Main'))
        assert(world:Find('e1') ~= world:Find('e2') and world ~= world.settings)",
    );
}

#[test]
fn a_duplicate_refers_to_its_own_children() {
    let project = Project::new();
    project.class("Door", DOOR);
    run(
        &project,
        "local gate, outside = world:Spawn('Door', { name = 'gate' }), world:CreateEntity('outside')
        local door = gate:GetComponent('Door')
        door.lever, door.stops = world:CreateEntity('lever', gate), { outside }
        local copy = gate:Duplicate()
        assert(names(world:GetRoots()) == 'gate gate outside' and copy ~= gate)
        assert(copy:GetComponent('Door').lever == copy:GetChildren()[1] and copy:GetComponent('Door').stops[1] == outside)",
    );
}

#[test]
fn types_and_classes_are_spawned_in_place() {
    let project = Project::new();
    project.class("Bullet", "return { speed = 1, scale = 2, Recipe = { 'Mesh' } }");
    run(
        &project,
        "local source = world:CreateEntity('wall') world:CreateEntity('brick', source)
        local wall = Editor.CreateType('Types/Wall', source)
        local turn = Math.Quaternion.FromEuler(0, 90, 0)
        local e = world:Spawn(wall, { position = V(1, 2, 3), rotation = turn, scale = V(2, 2, 2), name = 'w', parent = source })
        assert(e:GetType() == wall and e:GetName() == 'w' and e:GetParent() == source and names(e:GetChildren()) == 'brick')
        assert(e.transform.position == V(1, 2, 3) and e.transform.rotation == turn and e.transform.scale == V(2, 2, 2))
        assert(world:Spawn(wall):GetName() == 'Wall' and source:GetType() == wall)
        local b = world:Spawn('Bullet', { speed = 30, scale = 5, position = V(0, 1, 0) }, { parent = e })
        assert(b:GetName() == 'Bullet' and b:HasComponent('Mesh') and b:GetParent() == e and b.transform.position.y == 1)
        assert(b:GetComponent('Bullet').speed == 30 and b:GetComponent('Bullet').scale == 5 and b.transform.scale.x == 1)",
    );
    project.refuses("world:Spawn(Editor.Asset('Types/Wall'), { postion = V() })", "did you mean 'position'");
    project.refuses("world:Spawn(world.settings)", "only a type or a model");
}
