use image::{ImageBuffer, Luma};

use crate::studio::{Studio, assert_mentions};

fn run(studio: &mut Studio, text: &str) -> loam_edit::Result<String> {
    let prelude = "local world, V = Editor.OpenWorld('Worlds/Main'), Math.Vector3
        local function find(name) return world:Find(name):GetComponent('Terrain') end
        local function make(fields) return world:CreateEntity('T'):CreateComponent('Terrain', fields) end
        local function show(...) print(string.format(string.rep('%.3f ', select('#', ...)), ...)) end\n";
    Ok(studio.lua(&format!("{prelude}{text}"), &[])?.concat().trim().to_owned())
}

/// The bytes in the main world's rows, and the rows that the newest step changed.
fn stored(studio: &mut Studio) -> (usize, usize) {
    let (world, step) = (studio.asset("Worlds/Main"), studio.history().next_undo().unwrap().id);
    let (mut bytes, mut changes) = (0, 0);
    studio.while_closed(|path| {
        let reader = loam_mud::Reader::open(path).unwrap();
        let count = |_, row: &[u8]| -> loam_mud::Result<()> {
            bytes += row.len();
            Ok(())
        };
        reader.for_each_row(world, count).unwrap();
        changes = reader.step(step).unwrap().unwrap().changes.len();
    });
    (bytes, changes)
}

#[test]
fn a_flat_terrain_stores_no_tile_and_a_stroke_only_those_that_it_touched() {
    const TILE: usize = 64 * 64 * 4;
    let mut studio = Studio::new();
    run(&mut studio, "make { cellsX = 2048, cellsZ = 2048 }").unwrap();
    assert!(stored(&mut studio).0 < 100);
    run(&mut studio, "find('T'):Raise(V(0, 0, 0), 100, 5)").unwrap();
    let (hill, _) = stored(&mut studio);
    assert_eq!(hill / TILE, 16);
    run(&mut studio, "find('T'):Lower(V(32, 0, 32), 10, 1)").unwrap();
    assert_eq!(stored(&mut studio), (hill, 1));
    run(&mut studio, "find('T'):Paint(V(64, 0, 32), 10, 2)").unwrap();
    assert_eq!(stored(&mut studio).1, 2);
    run(&mut studio, "world:Find('T').transform.position = V(1, 0, 0)").unwrap();
    assert_eq!(stored(&mut studio).1, 1);
    run(&mut studio, "find('T'):Flatten(V.Zero, 300) find('T'):Paint(V.Zero, 300, 1)").unwrap();
    assert!(stored(&mut studio).0 < 200);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn every_step_is_undone_and_redone_from_the_file() {
    let mut studio = Studio::new();
    let mut states = vec![studio.snapshot()];
    for step in [
        "make():Raise(V.Zero, 10, 3)",
        "find('T'):Paint(V(20, 0, 20), 4, 4) find('T').friction = 0",
        "find('T'):Smooth(V(5, 0, 5), 3)",
        "world:Find('T'):Duplicate():SetName('Copy')",
        "Editor.CreateType('Types/Hill', world:Find('T'))",
        "find('T'):Flatten(V.Zero, 40)",
        "world:Find('Copy'):RemoveComponent('Terrain')",
        "world:Find('T'):Destroy()",
    ] {
        run(&mut studio, step).unwrap();
        states.push(studio.snapshot());
        studio.assert_file_matches_memory();
    }
    studio.restart();
    for state in states.iter().rev().skip(1) {
        studio.undo().unwrap();
        studio.snapshot().assert_same(state);
    }
    studio.restart();
    for (number, state) in states.iter().enumerate().skip(1) {
        studio.redo().unwrap();
        studio.snapshot().assert_same(state);
        if number == 2 {
            studio.set_checkpoint().unwrap();
        }
    }
    studio.revert_to_checkpoint().unwrap();
    studio.snapshot().assert_same(&states[2]);
    studio.assert_file_matches_memory();
}

#[test]
fn a_duplicate_is_its_own_and_an_instance_overrides_only_the_tiles_that_it_changed() {
    let printed = run(
        &mut Studio::new(),
        "local near, far = V(10, 0, 10), V(-30, 0, -30)
        make():Raise(near, 5, 2)
        world:Find('T'):Duplicate():SetName('Copy')
        find('Copy'):Raise(near, 5, 1)
        local kind = Editor.CreateType('Types/Hill', world:Find('T'))
        show(find('T'):GetHeight(near), find('Copy'):GetHeight(near))
        find('T'):Flatten(near, 20)
        local source = Editor.OpenType(kind):GetRoots()[1]:GetComponent('Terrain')
        source:Raise(far, 5, 4)
        show(source:GetHeight(near), find('T'):GetHeight(near), find('T'):GetHeight(far))",
    );
    assert_eq!(printed.unwrap(), "2.000 3.000 2.000 0.000 4.000");
}

#[test]
fn heights_and_normals_follow_the_transform_and_stay_put_when_the_grid_grows() {
    let printed = run(
        &mut Studio::new(),
        "local t = make { cellsX = 11, cellsZ = 20, cellSize = 0.5 }
        t:SetHeights(function(x, z, old) return x + old end)
        t.transform.position, t.transform.scale = V(100, 10, 0), V(2, 1, 1)
        local normal = t:GetNormal(V(101, 0, 0))
        t.cellsX = 301
        show(t:GetHeight(V(101.5, 0, 1.2)), normal.x / normal.y)
        print(t:GetHeight(V(100, 0, 5.1)))",
    );
    assert_eq!(printed.unwrap(), "10.750 -0.500 nil");
}

#[test]
fn a_heightmap_keeps_all_its_bits_whatever_its_shape() {
    let mut studio = Studio::new();
    ImageBuffer::from_fn(70, 3, |x, z| Luma([30_000 + x as u16 + 100 * z as u16]))
        .save(studio.file("deep.png"))
        .unwrap();
    ImageBuffer::from_fn(2, 2, |x, _| Luma([x as u8 * 51])).save(studio.file("plain.png")).unwrap();
    ImageBuffer::from_fn(1, 9, |_, _| Luma([0u8])).save(studio.file("thin.png")).unwrap();
    for name in ["deep.png", "plain.png", "thin.png"] {
        studio.import(&studio.file(name));
    }
    let printed = run(
        &mut studio,
        "local t = make()
        t:ImportHeightmap(Editor.Asset('Textures/deep'), 65.535)
        show(t.cellsX, t.cellsZ, t:GetHeight(V(-34, 0, -1)), t:GetHeight(V(-33, 0, -1)), t:GetHeight(V(35, 0, 1)))
        t:ImportHeightmap(Editor.Asset('Textures/plain'), 10)
        show(t:GetHeight(V(1, 0, 0)))",
    );
    assert_eq!(printed.unwrap(), "69.000 2.000 30.000 30.001 30.269 2.000");
    for (call, message) in [
        ("ImportHeightmap(Editor.Asset('Textures/thin'))", "2 to 4097 pixels each way, not 1 by 9"),
        ("ImportHeightmap(Editor.Asset('Worlds/Main'))", "'Worlds/Main' cannot be a heightmap"),
        ("Paint(V.Zero, 1, 5)", "a layer from 1 to 4, not 5"),
        ("Raise(V.Zero, -1, 5)", "above 0, not -1"),
        ("SetHeights(function() return 1 / 0 end)", "must give a finite number, not inf"),
    ] {
        assert_mentions(run(&mut studio, &format!("find('T'):{call}")).unwrap_err(), &[message]);
    }
}

#[test]
fn a_newer_heightmap_is_noticed_and_goes_in_under_the_sculpting() {
    let mut studio = Studio::new();
    let import = |studio: &mut Studio, grey: u8| {
        ImageBuffer::from_pixel(201, 201, Luma([grey])).save(studio.file("map.png")).unwrap();
        studio.import(&studio.file("map.png"));
    };
    let heights_after = |studio: &mut Studio, text: &str| {
        let heights = "show(t:GetHeight(V(10, 0, 10)), t:GetHeight(V(-80, 0, -80)))";
        run(studio, &format!("local t, map = find('T'), Editor.Asset('Textures/map') {text} {heights}")).unwrap()
    };
    import(&mut studio, 0);
    run(&mut studio, "make():Raise(V(10, 0, 10), 5, 1)").unwrap();
    assert_eq!(
        heights_after(&mut studio, "t:ImportHeightmap(map, 10, true) t:Raise(V(10, 0, 10), 5, 2)"),
        "3.000 0.000"
    );
    assert_eq!(studio.problems(), [""; 0]);

    for (grey, heights) in [(51, "5.000 2.000"), (102, "7.000 4.000")] {
        import(&mut studio, grey);
        studio.restart();
        assert_mentions(studio.problems().concat(), &["'T'", "not those of 'Textures/map'"]);
        assert_eq!(heights_after(&mut studio, "t:ImportHeightmap(t.heightmap, nil, true)"), heights);
        assert_eq!(studio.problems(), [""; 0]);
    }
    assert_eq!(heights_after(&mut studio, "pcall(t.ImportHeightmap, t, map, 0)"), "7.000 4.000");
    assert_eq!(heights_after(&mut studio, "t:ImportHeightmap(map, 20, true)"), "11.000 8.000");
    assert_eq!(heights_after(&mut studio, "t:ImportHeightmap(map) t:ImportHeightmap(map, nil, true)"), "8.000 8.000");
    studio.assert_file_matches_memory();
}

#[test]
fn reading_an_equal_terrain_first_does_not_make_an_instance_override_every_tile() {
    let mut studio = Studio::new();
    let build = "make():Raise(V.Zero, 60, 2) world:Find('T'):Duplicate():SetName('Copy')";
    run(&mut studio, &format!("{build} Editor.CreateType('Types/Hill', world:Find('T'))")).unwrap();
    studio.restart();
    run(&mut studio, "find('Copy'):GetHeight(V.Zero) find('T'):Raise(V(30, 0, 30), 5, 1)").unwrap();
    assert_eq!(studio.world().row(studio.named("T")).unwrap().pieces().len(), 1);
}
