//! The same project gives the same bytes, whatever the cache holds.

use super::{BUILD, add_image, add_script, build, desk, pack_bytes};
use crate::support::{Desk, assert_mentions};

fn furnished() -> Desk {
    let desk = desk();
    desk.write_model("panel");
    desk.ok("import", &["panel.gltf"]);
    add_image(&desk, "wall", [132, 132], |x, y| [x as u8, y as u8, (x * y) as u8, 255]);
    add_script(&desk, "Door", "return { speed = 1 }");
    desk.lua(
        "world:Spawn(Editor.Asset('Models/panel')):CreateComponent('Door', { speed = 5 })
         local wall = Editor.CreateMaterial('Materials/Wall', { texture = Editor.Asset('Textures/wall') })
         for index = 1, 50 do world:CreateEntity('w' .. index):CreateComponent('Mesh', { material = wall }) end",
    );
    desk
}

#[test]
fn the_bytes_repeat_after_a_copy_a_compact_and_an_undo_with_any_cache() {
    let desk = furnished();
    assert!(build(&desk).converted().len() >= 5);
    let first = pack_bytes(&desk);
    assert_eq!(build(&desk).converted(), [""; 0]);
    assert!(pack_bytes(&desk) == first);

    desk.lua("world:Find('w7'):Destroy()");
    assert_eq!(build(&desk).converted(), ["Worlds/Main"]);
    assert!(pack_bytes(&desk) != first);
    desk.ok("undo", &[]);
    desk.ok("compact", &[]);
    let elsewhere = super::desk();
    std::fs::copy(desk.path("p.mud"), elsewhere.path("p.mud")).unwrap();
    for desk in [desk, elsewhere] {
        build(&desk);
        assert!(pack_bytes(&desk) == first);
    }
}

#[test]
fn only_what_changed_is_redone_and_the_player_stays() {
    let desk = furnished();
    build(&desk);
    let player_time = || std::fs::metadata(desk.path("out/game")).unwrap().modified().unwrap();
    let copied = player_time();
    add_script(&desk, "Door", "return { speed = 2 }");
    assert_eq!((build(&desk).converted(), player_time()), (vec!["Scripts/Door"], copied));
    desk.ok("settings", &["Textures/wall", "mipmaps=false"]);
    assert_eq!(build(&desk).converted(), ["Textures/wall"]);

    desk.write("out/game", "overwritten");
    build(&desk);
    assert_eq!(std::fs::read(desk.path("out/game")).unwrap(), std::fs::read(desk.path("player")).unwrap());
    desk.write("player", "a newer player");
    build(&desk);
    assert_eq!(std::fs::read(desk.path("out/game")).unwrap(), b"a newer player");
}

#[cfg(target_os = "linux")]
#[test]
fn a_damaged_or_shuffled_cache_changes_no_byte() {
    let desk = furnished();
    build(&desk);
    let (first, mut random) = (pack_bytes(&desk), fastrand::Rng::with_seed(3));
    for harm in 0..4 {
        let listing = std::fs::read_dir(desk.path("cache/loam/builds")).unwrap();
        let files = Vec::from_iter(listing.map(|entry| entry.unwrap().path()));
        let contents = Vec::from_iter(files.iter().map(|file| std::fs::read(file).unwrap()));
        for (index, file) in files.iter().enumerate() {
            let mut bytes = contents[index].clone();
            let at = random.usize(..bytes.len().max(1));
            match harm {
                0 => bytes[at] ^= 1,
                1 => bytes.clone_from(&contents[(index + 1) % files.len()]),
                2 => bytes.push(0),
                _ => bytes.truncate(at),
            }
            std::fs::write(file, bytes).unwrap();
        }
        assert!(build(&desk).converted().len() >= 5 && pack_bytes(&desk) == first, "harm {harm}");
    }
    std::fs::remove_dir_all(desk.path("cache")).unwrap();
    desk.write("cache", "no folder can be made here");
    build(&desk);
    assert!(pack_bytes(&desk) == first);
}

#[test]
fn a_world_that_passed_is_checked_again_when_a_class_or_type_changes_under_it() {
    let desk = furnished();
    build(&desk);
    let good = pack_bytes(&desk);
    for (text, complaint) in [
        ("return { speed = 1, lamp = Inject('Light') }", "missing 'Light', needed by 'Door'"),
        ("return { speed = Field.Number(1, { max = 2 }) }", "field 'speed'"),
        ("return { speed = 1, sound = Field.Asset('Sound', { required = true }) }", "field 'sound'"),
        ("return { speed = = 1 }", "Scripts/Door:1"),
    ] {
        add_script(&desk, "Door", text);
        assert_mentions(&desk.fails("build", &BUILD), &[complaint, "nothing was built"]);
        assert!(pack_bytes(&desk) == good);
        add_script(&desk, "Door", "return { speed = 1 }");
        build(&desk);
    }

    add_script(&desk, "Needy", "return { mesh = Inject('Mesh') }");
    desk.lua("Editor.CreateType('Types/Wall', world:Find('w1')) world:Find('w1'):CreateComponent('Needy')");
    build(&desk);
    desk.lua("Editor.OpenType('Types/Wall'):GetEntities()[1]:RemoveComponent('Mesh')");
    assert_mentions(&desk.fails("build", &BUILD), &["Worlds/Main", "missing 'Mesh', needed by 'Needy'"]);
}
