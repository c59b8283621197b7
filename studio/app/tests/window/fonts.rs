use loam_edit::Project;

use crate::support::Window;

#[test]
fn a_dropped_font_gets_a_thumbnail_and_a_page_that_tells_what_it_holds() {
    let mut window = Window::with(&[], "");
    let (ctx, cache, file) = (window.harness.ctx.clone(), window.path("cache"), window.path("Title.ttf"));
    window.click(&["File", "Close project"]);
    let project = Project::open(&window.path("p.mud")).unwrap();
    window.harness.state_mut().keep_thumbnails_in(cache.clone());
    window.harness.state_mut().open(&ctx, project);
    window.settle();
    std::fs::write(&file, damascene_fonts_inter::INTER_VARIABLE).unwrap();
    window.harness.input_mut().dropped_files.push(egui::DroppedFile { path: Some(file), ..Default::default() });
    window.settle();
    window.click(&["Title"]);
    for fact in ["Inter Variable", "100 to 900", "Fallbacks"] {
        assert!(window.shows(fact), "{fact}");
    }
    let first = |folder| std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let thumbnail = loam_formats::decode_image(&std::fs::read(first(first(cache))).unwrap()).unwrap();
    assert!((500..4000).contains(&thumbnail.pixels.chunks(4).filter(|pixel| pixel[0] > 200).count()));
}
