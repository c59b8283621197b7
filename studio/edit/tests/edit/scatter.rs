use loam_edit::Project;

/// Runs Lua with a `rock` to scatter and a floor of 20 by 20 metres whose top is at 0. Gives the prints or the error.
fn run(lua: &str) -> Result<Vec<String>, String> {
    const PRELUDE: &str = "local world, V = Editor.OpenWorld('Worlds/Main'), Math.Vector3
        local function block(name, position, scale)
            local made = world:CreateEntity(name)
            made:CreateComponent('Mesh')
            made.transform.position, made.transform.scale = position, scale
            return made
        end
        local floor, sample = block('Floor', V(0, -0.5, 0), V(20, 1, 20)), block('Rock', V(0, 0, 0), V(2, 2, 2))
        local rock = Editor.CreateType('Rock', sample)
        sample:Destroy() ";
    let (directory, (printer, lines)) = (tempfile::tempdir().unwrap(), std::sync::mpsc::channel());
    let project = Project::create(&directory.path().join("p.mud")).unwrap();
    let print = move |line: &str| printer.send(line.to_owned()).unwrap();
    let (_, result) = project.run_script("test", &format!("{PRELUDE}{lua}"), &[], print);
    result.map(|()| lines.try_iter().collect()).map_err(|error| error.to_string())
}

#[test]
fn a_seed_gives_the_same_result_and_another_seed_another() {
    let with = |seed: u32| {
        run(&format!(
            "for _, it in Editor.Scatter(world, rock, V(0, 0, 0), {{ seed = {seed} }}) do
                print(it.transform.position, it.transform.eulerAngles, it.transform.scale)
            end"
        ))
        .unwrap()
    };
    assert!(with(1).len() > 8 && with(1) == with(1) && with(1) != with(2));
}

#[test]
fn things_land_on_the_floor_and_never_on_each_other() {
    run("for seed = 1, 3 do Editor.Scatter(world, rock, V(10, 0, 0), { radius = 6, density = 2, seed = seed }) end
        local all = world:Find('Scatter'):GetChildren()
        assert(#all > 80, #all)
        for _, a in all do
            local at, size = a.transform.position, a.transform.scale.x
            assert(math.abs(at.y) < 1e-4 and at.x <= 10.001 and size >= 1.6 and size <= 2.4, tostring(at))
            for _, b in all do assert(a == b or vector.magnitude(at - b.transform.position) > 0.499) end
        end
        local erased = Editor.EraseScattered(world, V(10, 0, 0), 3)
        assert(erased > 10 and #world:Find('Scatter'):GetChildren() == #all - erased and floor:IsValid())")
    .unwrap();
}

#[test]
fn a_list_of_places_fills_their_overlap_once() {
    run("local places = {}
        for index = 0, 100 do table.insert(places, V(index / 10 - 5, 0, 0)) end
        local count = #Editor.Scatter(world, { rock }, places, { radius = 2, density = 10, spacing = 0 })
        assert(math.abs(count / (10 * (40 + 4 * math.pi)) - 1) < 0.12, count)")
    .unwrap();
}

#[test]
fn slopes_are_left_bare_or_followed_and_a_small_height_stays_indoors() {
    run("local roof = block('Roof', V(0, 5, 0), V(20, 0.1, 20))
        roof.transform.eulerAngles = V(0, 0, 30)
        assert(#Editor.Scatter(world, rock, V(0, 0, 0), { maxSlope = 25 }) == 0 and not world:Find('Scatter'))
        local up = roof.transform.rotation * V(0, 1, 0)
        local leaning = Editor.Scatter(world, rock, V(0, 0, 0), { align = 1 })[1].transform
        assert(leaning.position.y > 3 and vector.dot(leaning.rotation * V(0, 1, 0), up) > 0.9999)
        local indoors = Editor.Scatter(world, rock, V(0, 0, 0), { height = 1, group = 'Indoors' })[1]
        assert(math.abs(indoors.transform.position.y) < 1e-4 and indoors:GetParent():GetName() == 'Indoors')")
    .unwrap();
}

#[test]
fn terrain_and_brushes_are_surfaces() {
    run("floor:Destroy()
        local terrain = world:CreateEntity('Hills'):CreateComponent('Terrain', { cellsX = 32, cellsZ = 32 })
        terrain:SetHeights(function(x, z) return x / 4 end)
        world:CreateEntity('Deck'):CreateComponent('Brush'):SetShape('Box', { size = V(40, 1, 20), center = V(0, 9.5, 10) })
        local on = { deck = 0, hills = 0 }
        for _, it in Editor.Scatter(world, rock, V(0, 0, 0), { radius = 8, align = 1 }) do
            local at, up = it.transform.position, it.transform.rotation * V(0, 1, 0)
            local place = at.z > 0 and 'deck' or 'hills'
            assert(math.abs(at.y - (at.z > 0 and 10 or terrain:GetHeight(at))) < 1e-3, tostring(at))
            assert(math.abs(up.x - (at.z > 0 and 0 or -0.2425)) < 0.02, tostring(up))
            on[place] += 1
        end
        assert(on.deck > 20 and on.hills > 20)")
    .unwrap();
}

#[test]
fn wrong_arguments_are_named() {
    for (arguments, message) in [
        ("rock, V(0, 0, 0), { densty = 1 }", "did you mean 'density'"),
        ("rock, V(0, 0, 0), { radius = 0 / 0 }", "'radius' must be from 0.01 to 10000"),
        ("rock, V(0, 0, 0), { radius = 10000, density = 1000 }", "lower the radius or the density"),
        ("rock, V(math.huge, 0, 0)", "'places' must be a finite Vector3"),
        ("{}, V(0, 0, 0)", "empty list"),
        ("Editor.Asset('Worlds/Main'), V(0, 0, 0)", "only types and models"),
    ] {
        let error = run(&format!("Editor.Scatter(world, {arguments})")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    for (arguments, message) in [("V(0 / 0, 0, 0), 1", "only finite"), ("V(0, 0, 0), -1", "0 or more, not -1")] {
        let error = run(&format!("Editor.EraseScattered(world, {arguments})")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
