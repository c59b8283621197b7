//! What goes into a pack, and what does not.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use loam_edit::Project;
use loam_pack::{KeySlot, Pack, PackFault};
use loam_player::PackedAssets;
use loam_runtime::{Game, GameOptions, Output};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::shipped::Catalogue;
use loam_scene::{AssetKind, AssetSource, Key, Library};

use super::{BUILD, add_image, add_script, build, desk, holds, pack_bytes, packed};
use crate::support::assert_mentions;

#[test]
fn it_holds_what_the_start_world_and_always_included_assets_reach() {
    let desk = desk();
    for (shade, name) in (0..).zip(["bark", "heights", "icon", "spare", "poster"]) {
        add_image(&desk, name, [8, 8], |x, _| [shade, x as u8, 0, 255]);
    }
    add_script(&desk, "Util", "return {}");
    add_script(&desk, "Unused", "return {}");
    add_script(&desk, "Gate", "require('Util') return { next = Field.Asset('World') }");
    add_script(&desk, "Extra", "return {}");
    add_script(&desk, "tidy.tool", "require('Unused')");
    add_script(&desk, "gate.test", "require('Unused')");
    desk.write("art.blend", "a source");
    desk.ok("import", &["art.blend", "--source"]);
    desk.lua(
        "local bark = Editor.CreateMaterial('Materials/Bark', { texture = Editor.Asset('Textures/bark') })
         local cave = Editor.CreateWorld('Worlds/Cave')
         Editor.CreateWorld('Worlds/Sketch'):CreateEntity('x'):CreateComponent('Unused')
         local tree = cave:CreateEntity('Tree')
         tree:CreateComponent('Mesh', { material = bark })
         Editor.CreateType('Types/Tree', tree)
         world:CreateEntity('Gate'):CreateComponent('Gate', { next = Editor.Asset('Worlds/Cave') })
         world:CreateEntity('Ground'):CreateComponent('Terrain'):ImportHeightmap(Editor.Asset('Textures/heights'))
         Editor.GetSettings().icon = Editor.Asset('Textures/icon')",
    );
    for (from, to) in [("Scripts/Extra", "Extras/"), ("Scripts/tidy.tool", "Extras/"), ("Textures/poster", "Extras/")] {
        desk.ok("mv", &[from, to]);
    }
    desk.ok("include", &["Extras"]);
    desk.ok("include", &["Sources"]);
    let report = build(&desk);
    let expected = "Extras/Extra Extras/poster Materials/Bark Scripts/Gate Scripts/Util Textures/bark Textures/icon \
                    Types/Tree Worlds/Cave Worlds/Main";
    assert_eq!(report.paths_where(|_| true).join(" "), expected);

    let (game, project) = (packed(&desk), Project::open_read_only(&desk.path("p.mud")).unwrap());
    let (assets, cave) = (project.assets(), report.key("Worlds/Cave"));
    assert_eq!(game.info(assets.require("Textures/heights").unwrap()), None);
    assert_eq!([game.find_world("worlds/CAVE"), game.find_world("Cave")], [Ok(cave), Ok(cave)]);
    assert_mentions(&game.find_world("Worlds/Cav").unwrap_err(), &["no world 'Worlds/Cav'", "Cave"]);
    let ground = |world: &loam_scene::World| world.entities().find(|(_, it)| it.has_bulk()).unwrap().1.pieces();
    let main = game.start_world();
    assert_eq!(ground(&game.load_world(main).unwrap()), ground(&assets.world(main).unwrap()));
    let material = ResourceId::Material(report.key("Materials/Bark"));
    assert_eq!(game.load_resource(material), assets.load_resource(material));
}

#[test]
fn no_folder_source_text_or_comment_is_shipped_and_errors_keep_their_lines() {
    let desk = desk();
    let text = "local Door = {\n speed = 2, -- a private remark\n}\nfunction Door:OnStart()\n print(self.speed)\n error('stuck') end\nreturn Door";
    add_script(&desk, "Door", text);
    desk.ok("mv", &["Scripts/Door", "Hidden folder/"]);
    desk.lua("world:CreateEntity('d'):CreateComponent('Door')");
    let report = build(&desk);
    let pack = Pack::open(&desk.path("out/game.pack"), None).unwrap();
    let all = [Catalogue::KEY, report.key("Hidden folder/Door")].map(|key| pack.read(key).unwrap().unwrap()).concat();
    assert!(holds(&all, "stuck") && holds(&all, "Door"));
    for private in ["Hidden folder", "Worlds/", "private remark", "function Door", ".lua"] {
        assert!(!holds(&all, private), "{private}");
    }
    let (game, mut said) = (Arc::new(packed(&desk)), Vec::new());
    let world = game.load_world(game.start_world()).unwrap();
    let options = GameOptions::default();
    let mut game = Game::start(game.clone(), game.start_world(), world, options).unwrap();
    game.step();
    for output in game.take_output() {
        said.push(match output {
            Output::Print { text, .. } => text,
            Output::Error { error, .. } => error.to_string(),
        });
    }
    assert_eq!(said, ["2", "Door:6: stuck (on 'd')"]);
}

#[test]
fn a_script_that_may_be_missed_is_warned_of() {
    let desk = desk();
    add_script(&desk, "Rocket", "return {}");
    add_script(
        &desk,
        "Gun",
        "local kinds = { 'Rocket' }\nreturn { OnStart = function(self) self.world:Spawn(kinds[1]) end }",
    );
    desk.lua("world:CreateEntity('g'):CreateComponent('Gun')");
    assert_mentions(&desk.loam("build", &BUILD).err, &["warning: Scripts/Gun:1", "'Rocket'", "Always include"]);
    desk.ok("include", &["Scripts/Rocket"]);
    assert_eq!(desk.loam("build", &BUILD).err, "");
}

#[test]
fn an_encrypted_pack_opens_only_with_the_key_in_its_player() {
    let desk = desk();
    desk.lua("Editor.GetSettings().encrypt = true");
    let secret = desk.lua("print(Editor.GetSettings().secret)");
    assert_eq!((secret.len(), &build(&desk).0["pack"]["encrypted"]), (64, &true.into()));
    let file = desk.path("out/game.pack");
    assert!(matches!(PackedAssets::open(&file).err().unwrap().fault, PackFault::WrongKey));
    let key = || KeySlot::at_start_of(&std::fs::read(desk.path("out/game")).unwrap()[6..]).unwrap().key();
    let catalogue = Pack::open(&file, key()).unwrap().read(Catalogue::KEY).unwrap().unwrap();
    assert!(holds(&catalogue, "Main") && !holds(&catalogue, &secret));

    let (first_key, first) = (key(), pack_bytes(&desk));
    build(&desk);
    assert!(pack_bytes(&desk) == first);
    desk.lua("Editor.GetSettings().secret = ''");
    build(&desk);
    assert!(key() != first_key && Pack::open(&file, key()).is_ok());
    desk.write("stranger", "some program");
    assert_mentions(&desk.fails("build", &["out", "--player", "stranger"]), &["'stranger' is not a Loam player"]);
    desk.lua("Editor.GetSettings().secret = 'hunter2'");
    assert_mentions(&desk.fails("build", &BUILD), &["secret", "guessed"]);
}

struct Counted(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1.fetch_add(1, SeqCst);
        self.0.read(buffer)
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_templates_world_loads_in_one_read_with_the_meshes_clips_and_sounds_of_its_project() {
    let desk = desk();
    std::fs::remove_file(desk.path("p.mud")).unwrap();
    desk.ok("new", &["--template", "platformer"]);
    desk.lua("Editor.GetSettings().startWorld = Editor.Asset('Worlds/Main')");
    build(&desk);
    let (project, reads) = (Project::open_read_only(&desk.path("p.mud")).unwrap(), Arc::new(AtomicUsize::new(0)));
    let source = Counted(Cursor::new(pack_bytes(&desk)), reads.clone());
    let game = PackedAssets::new(Pack::from_source(String::new(), source, None).unwrap()).unwrap();
    assert_eq!(reads.swap(0, SeqCst), 3);

    let (assets, mut needed): (_, Vec<Key>) = (project.assets(), vec![game.start_world()]);
    for index in 0.. {
        let Some(&key) = needed.get(index) else { break };
        let mut new = assets.uses(key);
        new.retain(|used| !needed.contains(used) && assets.kind(*used) != Some(AssetKind::World));
        needed.extend(new.into_iter().filter(|used| game.info(*used).is_some()));
        match assets.kind(key).unwrap() {
            AssetKind::World => assert_eq!(game.load_world(key).unwrap().len(), assets.world(key).unwrap().len()),
            AssetKind::Mesh => {
                let mesh = game.load_resource(ResourceId::Mesh(key)).unwrap();
                assert!(matches!(mesh, Resource::Mesh(..)) && mesh == assets.resource(ResourceId::Mesh(key)).unwrap());
            }
            AssetKind::Clip => assert!(game.clip(key) == assets.clip(key)),
            AssetKind::Sound => assert!(game.load_sound(key) == assets.load_sound(key)),
            AssetKind::Script => assert!(game.script(key).unwrap().loaded.is_some()),
            AssetKind::Type | AssetKind::Model => assert!(game.type_world(key).is_some()),
            _ => {}
        }
    }
    assert!(needed.len() > 30, "{}", needed.len());
    assert_eq!(reads.load(SeqCst), 1);
}

#[test]
fn every_build_warns_of_shipped_text_that_its_fonts_cannot_show() {
    let desk = desk();
    desk.lua(
        "world:CreateEntity('Sign'):CreateComponent('Text', { text = '地牢' })
         Editor.CreateWorld('Worlds/Unused'):CreateEntity('Draft'):CreateComponent('Text', { text = '地牢' })",
    );
    for _ in 0..2 {
        let built = desk.loam("build", &super::BUILD);
        assert_eq!(built.code, Some(0));
        assert_mentions(&built.err, &["warning", "'Sign'", "no font of its Text has '地'"]);
        assert!(!built.err.contains("Draft"), "{built:?}");
    }
    desk.lua("world:Find('Sign'):GetComponent('Text').text = 'Dungeon'");
    assert_eq!(desk.loam("build", &super::BUILD).err, "");
}
