use super::Run;

#[test]
fn spawning_a_class_brings_its_recipe_fields_and_place_before_on_init() {
    let bullet = "C = { speed = 1, mesh = Inject('Mesh'), Recipe = { 'Mesh', 'Spin' } }
        function C:OnInit() print(self.speed, self.transform.position.y, self.mesh.shape, self.entity:HasComponent('Spin')) end";
    let body = "print(world:Spawn('Bullet', { speed = 30, position = V(0, 2, 0) }):GetName())";
    assert_eq!(Run::on_start(&[("Spin", "C = {}"), ("Bullet", bullet)], body).said(0), "30 2 Cube true; Bullet");
}

#[test]
fn a_stale_handle_never_reaches_the_object_that_took_its_place() {
    let body = "local old = world:Spawn('Bullet', { speed = 1 })
        local script, transform = old:GetComponent('Bullet'), old.transform
        script._mark, script.speed, transform.position = 'old', 2, V(1, 1, 1)
        old:Destroy()
        local new = world:Spawn('Bullet')
        local fresh, place = new:GetComponent('Bullet'), new.transform
        for _, use in { function() script.speed = 9 end, function() return script.speed end, function() old:GetName() end,
            function() transform.position = V(9, 9, 9) end, function() return transform.position end } do
            local worked, why = pcall(use)
            assert(not worked and why:find('destroyed'), why)
        end
        print(old:IsValid(), script:IsValid(), transform:IsValid(), old == new, script == fresh)
        print(fresh.speed, fresh._mark, place.position.x)";
    let mut run = Run::on_start(&[("Bullet", "C = { speed = 5 }")], body);
    assert_eq!(run.said(0), "false false false false false; 5 nil 0");
}

#[test]
fn instances_of_a_type_start_in_tree_order_and_lose_references_to_destroyed_parts() {
    let part = "C = { friend = Field.Entity() } function C:OnStart() print(self.entity:GetName()) end";
    let main = "C = { kind = Field.Asset('Type') } function C:OnStart()
        local root = self.world:Spawn(self.kind) local part = root:GetComponent('Part')
        Time.After(0, function() part.friend:Destroy() print(part.friend) end) end";
    let level = "local root = add('root', 'Part') local last
        for i = 1, 6 do last = add('p' .. i, 'Part', {}, root) end
        root:GetComponent('Part').friend = last
        local kind = Editor.CreateType('Types/T', root) root:Destroy() add('main', 'Main', { kind = kind })";
    assert_eq!(Run::start(&[("Part", part), ("Main", main)], level).said(0), "T; p1; p2; p3; p4; p5; p6; nil");
}

#[test]
fn a_field_forgets_an_entity_that_is_destroyed() {
    let body = "local prey = world:CreateEntity() local s = e:CreateComponent('S', { prey = prey })
        print(s.prey == prey) prey:Destroy() print(s.prey)";
    assert_eq!(Run::on_start(&[("S", "C = { prey = Field.Entity() }")], body).said(0), "true; nil");
}

#[test]
fn playing_leaves_the_project_as_it_was() {
    let mut run = Run::on_start(&[], "self.n = 3 world:CreateEntity() self.transform.position = V(1, 0, 0)");
    assert_eq!(run.said(2), "");
    let look =
        "local e = world:Find('e') print(#world:GetEntities(), e:GetComponent('Main').n, e.transform.position.x)";
    assert_eq!(run.project.run(look), ["1\t0\t0"]);
}

#[test]
fn a_new_body_and_its_joint_are_built_where_the_script_last_put_them() {
    let body = "local hung = world:CreateEntity()
        hung:CreateComponent('Collider') hung:CreateComponent('RigidBody') hung:CreateComponent('Joint', { kind = 'Fixed' })
        Time.After(0.5, function() print(hung.transform.position:Distance(V(10, 10, 0)) < 0.01) end)
        hung.transform.position = V(10, 10, 0)";
    assert_eq!(Run::on_start(&[], body).said(31), "true");
}

#[test]
fn private_methods_outlast_the_entity() {
    let script = "C = {} function C:_bye() return 'bye' end
        function C:OnStart() self.entity:Destroy() print(self:_bye(), self:IsValid()) end";
    assert_eq!(Run::start(&[("S", script)], "add('e', 'S')").said(0), "bye false");
}

#[test]
fn a_scripts_own_locked_table_is_never_taken_for_a_handle() {
    let body = "for _, index in { function(t) return t end, { e } } do
            local locked = setmetatable({}, { __metatable = false, __index = index })
            print((pcall(function() world:CreateEntity():SetParent(locked) end)))
        end";
    assert_eq!(Run::on_start(&[], body).said(0), "false; false");
}
