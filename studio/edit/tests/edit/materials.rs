use loam_edit::Census;
use loam_scene::{AssetKind, Key, Library, Value};

use crate::files::{BOX_AND_LID, grey};
use crate::studio::{Studio, assert_mentions};

/// `Models/a` and `Models/b`, which are alike, and the material `Stone`.
fn kit() -> (Studio, Key) {
    let mut studio = Studio::new();
    let files = ["a.gltf", "b.gltf"].map(|name| studio.write_model(name, BOX_AND_LID));
    studio.import_with(&files, Default::default());
    let stone = studio.create("Stone", AssetKind::Material);
    (studio, stone)
}

#[test]
fn replacing_a_material_everywhere_reaches_worlds_and_types() {
    let (mut studio, stone) = kit();
    let script = "local world, brass = Editor.OpenWorld('Worlds/Main'), Editor.CreateMaterial('Brass')
        for _, name in { 'Plain', 'Typed' } do world:CreateEntity(name):CreateComponent('Mesh', { material = brass }) end
        Editor.CreateType('Typed', world:Find('Typed'))
        Editor.ReplaceUses(brass, Editor.Asset('Stone'))";
    studio.lua(script, &[]).unwrap();
    for name in ["Plain", "Typed"] {
        assert_eq!(studio.get(studio.named(name), "material"), Value::Asset(stone));
    }
    assert_eq!(studio.assets().used_by(studio.asset("Brass")), []);
    let wrong = studio.lua("Editor.ReplaceUses(Editor.Asset('Models/a'), Editor.Asset('Stone'))", &[]);
    assert_mentions(wrong.unwrap_err(), &["Model", "not a Material"]);
}

#[test]
fn a_texture_paints_through_one_material_that_is_made_once() {
    let mut studio = Studio::new();
    let file = studio.write("tile.bmp", grey(1));
    let (texture, world) = (studio.import(&file).asset.unwrap(), studio.main);
    for name in ["Floor", "Wall"] {
        let entity = studio.add(name, None);
        studio.attach(entity, "Mesh");
        studio.change(move |transaction| transaction.paint(world, &[entity], None, texture)).unwrap();
        assert_eq!(studio.get(entity, "material"), Value::Asset(studio.asset("Materials/tile")));
    }
    assert_eq!(studio.assets().values(studio.asset("Materials/tile")).get("texture"), Some(&Value::Asset(texture)));
}

#[test]
fn parts_are_painted_one_by_one_until_the_whole_is() {
    let (mut studio, stone) = kit();
    let (world, entity, brass) = (studio.main, studio.add("Chest", None), studio.create("Brass", AssetKind::Material));
    studio.attach(entity, "Mesh");
    let mut paint = |part, material| {
        studio.change(move |transaction| transaction.paint(world, &[entity], part, material)).unwrap();
        let chest = studio.assets().world(world).unwrap().entity(entity).unwrap().clone();
        let shown = loam_scene::draw::Instance::from_values(&chest.components[0].values, Default::default(), None);
        (shown.material, shown.part_materials)
    };
    paint(Some(0), stone);
    paint(Some(2), stone);
    assert_eq!(paint(Some(0), brass), (None, vec![(2, stone), (0, brass)]));
    assert_eq!(paint(None, stone), (Some(stone), vec![]));
}

#[test]
fn appearance_follows_content_and_not_names() {
    let (mut studio, _) = kit();
    let hash = |studio: &Studio, path| studio.assets().appearance(studio.asset(path)).hash;
    let first = hash(&studio, "Models/a");
    assert_eq!(hash(&studio, "Models/b"), first);
    studio.move_to("Models/b", "Models/c").unwrap();
    assert_eq!(hash(&studio, "Models/c"), first);

    studio.write("wood.bmp", grey(7));
    let file = studio.file("a.gltf");
    studio.import(&file);
    assert_ne!(hash(&studio, "Models/a"), first);
}

#[test]
fn a_census_counts_a_mesh_for_each_use_and_a_model_s_size_counts_its_parts() {
    let mut studio = Studio::new();
    let file = studio.write_model("a.gltf", r#"{"mesh": 0}, {"mesh": 0}, {"mesh": 1}"#);
    let model = studio.import(&file).asset.unwrap();
    let assets = studio.assets();
    assert_eq!(assets.census(model).unwrap(), Census { triangles: 3, vertices: 9, materials: 1, ..Census::default() });
    studio.flush().unwrap();
    let parts: u64 = assets.children(Some(model)).into_iter().map(|part| assets.size(part)).sum();
    assert!(parts > 0 && assets.whole_size(model) == assets.size(model) + parts);
}

#[test]
fn replacing_within_a_model_is_an_override_that_outlives_a_reimport() {
    let (mut studio, stone) = kit();
    let (model, all) = (studio.asset("Models/a"), studio.assets().materials_used_in(&[studio.asset("Models")]));
    let changed = studio.change(move |transaction| transaction.replace_uses(&all, stone, Some(&[model]))).unwrap();
    let file = studio.write_model("a.gltf", &BOX_AND_LID.replace("Lid", "Cover"));
    studio.import(&file);
    let used_in = |path| studio.assets().materials_used_in(&[studio.asset(path)]);
    assert_eq!((changed, used_in("Models/a")), (2, vec![stone]));
    assert_eq!(used_in("Models/b"), [studio.asset("Models/b/Wood (material)")]);
}

#[test]
fn the_material_of_a_texture_is_clear_where_its_image_is() {
    let mut studio = Studio::new();
    for (name, alphas, mode) in
        [("wall", [255, 255], None), ("leaf", [0, 255], Some("Cutout")), ("glass", [90, 90], Some("Blend"))]
    {
        let pixels = alphas.map(|alpha| [9, 9, 9, alpha]).concat();
        let png = loam_formats::encode_png(&loam_scene::draw::Image { width: 2, height: 1, pixels });
        let file = studio.write(&format!("{name}.png"), png);
        let texture = studio.import(&file).asset.unwrap();
        let [first, again] = [(); 2].map(|()| studio.change(move |it| it.material_of_texture(texture)).unwrap());
        assert_eq!((studio.assets().values(first).get("alphaMode").and_then(Value::as_str), again), (mode, first));
    }
}
