use std::path::Path;

use loam_runtime::api_reference;

use crate::project::Project;

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/lua-api.md");
    if std::env::var_os("LOAM_UPDATE_DOCS").is_some() {
        std::fs::write(&path, api_reference()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == api_reference(), "docs/lua-api.md is stale; run this test with LOAM_UPDATE_DOCS=1");
}

#[test]
fn the_examples_of_the_guide_work() {
    let guide = include_str!("../../../../docs/lua.md").replace("\r\n", "\n");
    let project = Project::new();
    project.assets.add("Models/wall", loam_scene::AssetKind::Model);
    let examples: Vec<_> = guide.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        match example.lines().last().and_then(|line| line.strip_prefix("return ")) {
            Some(name) => drop(project.class(name, example)),
            None => drop(project.run(example)),
        }
    }
}
