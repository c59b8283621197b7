use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use loam_edit::Project;

use crate::support::Window;

/// Opens the project again, with thumbnails.
fn reopen(window: &mut Window) {
    window.click(&["File", "Close project"]);
    let (ctx, cache, file) = (window.harness.ctx.clone(), window.path("cache"), window.path("p.mud"));
    window.harness.state_mut().keep_thumbnails_in(cache);
    window.harness.state_mut().open(&ctx, Project::open(&file).unwrap());
    window.settle();
}

fn cached(window: &Window) -> BTreeMap<PathBuf, SystemTime> {
    let folders = std::fs::read_dir(window.path("cache")).unwrap().flatten();
    let files = folders.flat_map(|folder| std::fs::read_dir(folder.path()).unwrap().flatten());
    files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())).collect()
}

/// The strongest of red, green and blue in the middle of each cached picture, in order.
fn hues(window: &Window) -> Vec<usize> {
    let hue = |file: PathBuf| {
        let image = loam_formats::decode_image(&std::fs::read(file).unwrap()).unwrap();
        let middle = (image.height / 2 * image.width + image.width / 2) as usize * 4;
        (0..3).max_by_key(|channel| image.pixels[middle + channel]).unwrap()
    };
    let mut hues = Vec::from_iter(cached(window).into_keys().map(hue));
    hues.sort();
    hues
}

#[test]
fn thumbnails_are_made_once_for_each_content_on_screen_and_follow_what_an_asset_uses() {
    let lua = "local function paint(path) return Editor.CreateMaterial(path, { color = Math.Color(1, 0, 0) }) end
        paint('Twin')
        Editor.CreateMaterial('Elsewhere/Unseen', { color = Math.Color(0, 1, 0) })
        local box = cube('A')
        box:GetComponent('Mesh').material = paint('Paint')
        Editor.CreateType('Box', box)";
    let mut window = Window::with(&[], lua);
    reopen(&mut window);
    assert_eq!(hues(&window), [0, 0], "one red sphere for both materials, and a red box");

    window.click(&["Paint"]);
    window.fill_in("Color", "#00f");
    assert_eq!(hues(&window), [0, 0, 2, 2]);
    let before = cached(&window);
    reopen(&mut window);
    assert_eq!(cached(&window), before);
    window.harness.run();

    before.keys().for_each(|file| std::fs::write(file, "damaged").unwrap());
    reopen(&mut window);
    let mended = before.keys().filter(|file| std::fs::read(file).unwrap() != b"damaged");
    assert_eq!(mended.count(), 3);
}

#[test]
fn a_model_that_is_turned_forward_keeps_its_face_in_its_thumbnail() {
    let mut window = Window::with(&[], "");
    reopen(&mut window);
    window.drop_file("fin.obj", b"v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3");
    window.settle();
    window.click(&["fin"]);
    window.click(&["Front axis", "Z"]);
    assert_eq!(window.asset_field("Models/fin", "frontAxis"), "Z".into());
    let pictures = Vec::from_iter(cached(&window).into_keys().map(|file| std::fs::read(file).unwrap()));
    assert!(matches!(&pictures[..], [before, after] if before == after), "{} pictures", pictures.len());

    window.click(&["Type", "Extend with a new type…"]);
    window.enter("Shark");
    let with_type = Vec::from_iter(cached(&window).into_keys().map(|file| std::fs::read(file).unwrap()));
    assert!(with_type == vec![pictures[0].clone(); 3], "so does a type that extends it: {} pictures", with_type.len());
}
