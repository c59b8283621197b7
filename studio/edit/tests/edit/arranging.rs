//! `Arrange` and `Path`, through edit scripts.

use crate::studio::{Studio, assert_mentions};

fn run(studio: &mut Studio, text: &str) -> loam_edit::Result<Vec<String>> {
    let prelude = "local world, V = Editor.OpenWorld('Worlds/Main'), Math.Vector3
        local function cube(name, position, parent)
            local made = world:CreateEntity(name, parent)
            made.transform.position = position
            made:CreateComponent('Mesh')
            return made
        end
        local function near(a, b, within)
            local miss = a - b
            local size = if type(miss) == 'number' then math.abs(miss) else math.sqrt(miss.x^2 + miss.y^2 + miss.z^2)
            if not (size <= (within or 1e-4)) then error(`{a} is not {b}`, 2) end
        end
        local function at(entity) return entity.transform.worldPosition end
";
    studio.lua(&format!("{prelude}{text}"), &[])
}

fn check(text: &str) -> Studio {
    let mut studio = Studio::new();
    run(&mut studio, text).unwrap();
    studio.assert_file_matches_memory();
    studio
}

#[test]
fn arrays_are_numbered_and_follow_their_original_in_the_tree() {
    let studio = check(
        "local a, b, c = cube('A', V(1, 0, 0)), cube('B', V(0, 0, 0)), cube('C', V(2, 0, 0))
        near(at(Arrange.Line(a, 3, V(0, 2, 0))[2]), V(1, 4, 0))
        near(at(Arrange.Grid({ b }, V(2, 1, 2), V(3, 9, 5))[3]), V(3, 0, 5))
        local arc = Arrange.Circle(c, 3, V(0, 0, 0), { degrees = 180 })
        near(at(arc[1]), V(0, 0, -2)) near(arc[1].transform.eulerAngles, V(0, 90, 0)) near(at(arc[2]), V(-2, 0, 0))",
    );
    assert_eq!(studio.outline(), "A, A 2, A 3, B, B 2, B 3, B 4, C, C 2, C 3");
}

#[test]
fn a_mirror_reflects_children_and_mirroring_twice_restores_the_pose() {
    check(
        "local parent = cube('Parent', V(0, 0, 1)) parent.transform.eulerAngles = V(0, 50, 0)
        local wing = cube('Wing', V(3, 0, 1), parent) wing.transform.eulerAngles = V(10, 30, 0)
        local tip = cube('Tip', V(1, 2, 3), wing)
        local before = at(tip)
        local copy = Arrange.Mirror(wing, 'x', 1, { copy = true })[1]
        near(at(copy:GetChildren()[1]), V(2 - before.x, before.y, before.z)) near(at(tip), before)
        Arrange.Mirror(wing, 'Z', 4) near(at(tip).z, 8 - before.z)
        Arrange.Mirror(wing, 'Z', 4) near(at(tip), before)",
    );
}

#[test]
fn lining_up_goes_by_bounds_or_origins() {
    check(
        "local a, b, c = cube('A', V(0, 0, 0)), cube('B', V(2, 3, 0)), cube('C', V(10, 1, 0))
        c.transform.scale = V(5, 4, 1)
        Arrange.Align({ a, b, c }, 'y', 'min') near(at(a).y, -0.5) near(at(c).y, 1)
        Arrange.Distribute({ c, a, b }, 'x') near(at(b).x, 4)
        Arrange.Distribute({ c, a, b }, 'x', 'origin') near(at(b).x, 5)
        near(Arrange.GetBounds({ a, c }).max, V(12.5, 3, 0.5))
        Arrange.Move(a, V(0.3, 0, 0)) Arrange.Snap(a, 0.5) near(at(a).x, 0.5)
        Arrange.Turn(a, 'y', 180, V(1, 0, 0)) near(at(a).x, 1.5)",
    );
}

#[test]
fn dropping_finds_the_highest_surface_beneath_or_else_the_ground() {
    check(
        "cube('Table', V(0, 1, 0)).transform.scale = V(-2, 1, 2) cube('Roof', V(0, 9, 0))
        local above, sunk, off = cube('A', V(1.2, 5, 0)), cube('B', V(0, 1.6, 0)), cube('C', V(7, 5, 0))
        Arrange.DropToFloor({ above, sunk, off })
        near(at(above), V(1.2, 2, 0)) near(at(sunk).y, 2) near(at(off).y, 0.5)",
    );
}

#[test]
fn each_call_sees_the_edits_that_came_before_it() {
    check(
        "local ball, slab = cube('Ball', V(0, 0, 0)), cube('Slab', V(0, 1, 0))
        local function lands(height)
            ball.transform.position = V(0, 50, 0) Arrange.DropToFloor(ball) near(at(ball).y - 0.5, height)
        end
        lands(1.5)
        slab.transform.position = V(-30, 2, 40) lands(0)
        slab.transform.scale = V(70, 1, 90) lands(2.5)
        Editor.Commit() slab:Destroy() lands(0)
        Editor.Undo() lands(2.5)
        local kind = Editor.CreateType('Slab', world:Find('Slab')) lands(2.5)
        local other = Editor.CreateWorld('Other'):Spawn(kind)
        near(Arrange.GetBounds(other).max.x - Arrange.GetBounds(other).min.x, other.transform.scale.x)
        local ground = world:CreateEntity('Ground'):CreateComponent('Terrain') lands(2.5)
        ground:SetHeights(function() return 8 end)
        ball.transform.position = V(0, 50, 0) Arrange.DropToFloor(ball) near(at(ball).y, 8.5, 0.02)",
    );
}

#[test]
fn floors_of_any_size_are_found_out_to_their_corners() {
    check(
        "local marker = world:CreateEntity('Marker')
        for index, size in { 0.01, 0.9, 1, 4, 33, 1000 } do
            local middle = V(-3.3 * size, index, 1.7 * size)
            cube('Floor', middle).transform.scale = V(size, 1, size)
            for _, corner in { V(-1, 0, -1), V(-1, 0, 1), V(1, 0, -1), V(1, 0, 1) } do
                marker.transform.position = middle + corner * size * 0.49 + V(0, 50, 0)
                Arrange.DropToFloor(marker) near(at(marker).y, index + 0.5)
            end
        end",
    );
}

#[test]
fn dropping_lands_on_terrain() {
    check(
        "world:CreateEntity('Ground'):CreateComponent('Terrain'):SetHeights(function(x) return 5 + x / 2 end)
        local marker = world:CreateEntity('Marker') marker.transform.position = V(4.3, 50, 1.2)
        Arrange.DropToFloor(marker) near(at(marker).y, 7.15, 0.02)",
    );
}

#[test]
fn a_replaced_entity_keeps_its_place_its_references_and_added_children() {
    let mut studio = check(
        "local function kind(name) local root = cube(name, V(0, 0, 0)) cube(name .. 'Part', V(0, 1, 0), root)
            local made = Editor.CreateType('Types/' .. name, root) root:Destroy() return made end
        local wall, door = kind('Wall'), kind('Door')
        local room = cube('Room', V(0, 0, 5))
        local old = world:Spawn(wall) old:SetParent(room) old.transform.position = V(2, 0, 0)
        cube('Torch', V(0, 1, 0), old:GetChildren()[1])
        local block = cube('Block', V(4, 0, 0), room) cube('Lid', V(0, 0, 0), block)
        Editor.Commit()
        Arrange.Replace({ old, block }, door)
        near(at(old), V(2, 0, 5)) near(at(world:Find('Torch')), V(2, 2, 5)) assert(old:GetName() == 'Door')",
    );
    assert_eq!(studio.outline(), "Room(Door(DoorPart, Torch), Door 2(DoorPart))");
    assert_eq!(studio.problems(), [""; 0]);
    studio.undo().unwrap();
    assert_eq!(studio.outline(), "Room(Wall(WallPart(Torch)), Block(Lid))");
}

#[test]
fn variation_stays_in_range_and_follows_its_seed() {
    check(
        "local a, b, c = cube('A', V(1, 0, 0)), cube('B', V(2, 0, 0)), cube('C', V(3, 0, 0))
        local options = { yaw = 20, minScale = 2, maxScale = 3, seed = 7 }
        Arrange.Vary({ a, b }, options) Arrange.Vary(c, options)
        near(a.transform.scale, c.transform.scale) assert(a.transform.scale ~= b.transform.scale)
        near(a.transform.scale.x, 2.01679) -- SplitMix64's second number, in every version
        near(at(b), V(2, 0, 0)) near(b.transform.eulerAngles.y, 0, 20) near(b.transform.scale.x, 2.5, 0.5)",
    );
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let mut studio = check("cube('A', V(1, 0, 0))");
    let cases = [
        ("Line(a, 0, V(1, 0, 0))", "at least 1"),
        ("Grid(a, V(1e9, 1e9, 1e9), V(1, 1, 1))", "at most 100000"),
        ("Grid(a, V(1.5, 1, 1), V(1, 1, 1))", "whole numbers"),
        ("Align(a, 'w', 'min')", "'x', 'y', 'z'"),
        ("Mirror(a, 'x', 0 / 0)", "finite"),
        ("Turn(a, 'x', 0 / 0)", "finite"),
        ("Circle(a, 3, V(0, 0, 0), { degrees = math.huge })", "finite"),
        ("Snap(a, 0)", "above 0"),
        ("Vary(a, { minScale = -1 })", "above 0"),
        ("Replace(a, Editor.Asset('Worlds/Main'))", "only a type or a model"),
        ("Move({ a, Editor.CreateWorld('B'):CreateEntity('B') }, V(1, 0, 0))", "one world"),
    ];
    for (call, complaint) in cases {
        let error = run(&mut studio, &format!("local a = world:Find('A') Arrange.{call}")).unwrap_err();
        assert_mentions(error, &[complaint]);
    }
    assert_eq!((studio.outline(), studio.labels().len()), ("A".to_owned(), 1));
}

#[test]
fn a_path_is_followed_at_a_steady_speed_through_its_points() {
    check(
        "local entity = world:CreateEntity('Road') entity.transform.position = V(0, 2, 0)
        local points = { V(0, 0, 0), V(1, 0, 0), V(9, 0, 4), V(9, 3, 12) }
        local path = entity:CreateComponent('Path', { points = points })
        for _, closed in { false, true } do
            path.closed = closed
            for _, point in points do near(path:GetNearestPoint(point + V(0, 2, 0)), point + V(0, 2, 0)) end
            for distance = 0.5, path:GetLength() - 0.5, 0.37 do
                local ahead = path:GetPoint(distance + 0.01) - path:GetPoint(distance - 0.01)
                near(math.sqrt(ahead.x^2 + ahead.y^2 + ahead.z^2), 0.02, 2e-4)
                near(ahead / 0.02, path:GetDirection(distance), 0.15)
                near(path:GetNearestDistance(path:GetPoint(distance)), distance, 1e-3)
            end
        end
        near(path:GetPoint(-1), path:GetPoint(path:GetLength() - 1))
        path.closed, path.smooth, path.points = false, false, { V(0, 0, 0), V(3, 0, 0), V(3, 0, 4) }
        entity.transform.scale = V(2, 2, 2)
        near(path:GetLength(), 14) near(path:GetPoint(99), V(6, 2, 8)) near(path:GetDirection(7), V(0, 0, 1))",
    );
}

#[test]
fn a_path_with_too_few_or_repeated_points_still_answers() {
    check(
        "local path = world:CreateEntity('Road'):CreateComponent('Path', { closed = true })
        for _, points in { {}, { V(0, 0, 0) }, { V(0, 0, 0), V(0, 0, 0), V(0, 0, 0) } } do
            path.points = points
            near(path:GetLength(), 0) near(path:GetPoint(3), V(0, 0, 0)) near(path:GetDirection(3), V(0, 0, -1))
        end
        path.closed, path.points = false, { V(0, 0, 0), V(0, 0, 0), V(2, 0, 0), V(2, 0, 0) }
        near(path:GetLength(), 2, 1e-3) near(path:GetDirection(0), V(1, 0, 0))
        assert(not pcall(path.GetPoint, path, 0 / 0))",
    );
}

#[test]
fn copies_of_neighbours_stay_together_and_replacements_count_down_the_tree() {
    let studio = check(
        "local a, b, _, d = cube('A', V.Zero), cube('B', V.Zero), cube('C', V.Zero), cube('D', V.Zero)
        Arrange.Line({ d, b, a }, 3, V(0, 2, 0))",
    );
    assert_eq!(studio.outline(), "A, B, A 2, B 2, A 3, B 3, C, D, D 2, D 3");
    let studio = check(
        "local a, b, c = cube('A', V.Zero), cube('B', V.Zero), cube('Post', V.Zero)
        Arrange.Replace({ b, a }, Editor.CreateType('Types/Post', c))",
    );
    assert_eq!(studio.outline(), "Post 2, Post 3, Post");
}
