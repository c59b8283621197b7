use std::collections::HashSet;
use std::path::Path;

use loam_runtime::{API, ApiSection, ApiType, CALLBACKS, api_reference};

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
fn every_signature_parses_and_names_known_types() {
    let is_unknown = |it: &ApiType| matches!(it, ApiType::Named(name) if ApiSection::of_type(name).is_none());
    for member in API.iter().flat_map(|section| section.members).chain(CALLBACKS) {
        let parsed = member.try_parse().unwrap_or_else(|why| panic!("{}: {why}", member.signature));
        let mut types = parsed.parameters.iter().map(|parameter| &parameter.takes).chain(&parsed.result);
        assert!(!types.any(|it| it.contains(&is_unknown)), "{} names an unknown type", member.signature);
    }
}

#[test]
fn every_member_of_the_reference_is_declared_once_and_bound() {
    let mut script = "local entity = world:CreateEntity()
        local transform, component, asset = entity.transform, entity:CreateComponent('Mesh'), world.settings
        local body, sound = entity:CreateComponent('RigidBody'), entity:CreateComponent('Sound')
        local animator, morph = entity:CreateComponent('Animator'), entity:CreateComponent('Morph')
        local mesh, brush = component, entity:CreateComponent('Brush')
        local character = world:CreateEntity():CreateComponent('Character')
        local terrain = world:CreateEntity():CreateComponent('Terrain')
        local path = entity:CreateComponent('Path')
        local timer, stopwatch, random = Time.After(1, print), Time.Stopwatch(), Math.Random(1)
        local vector, color, rotation = V(), Math.Color.White, Math.Quaternion.Identity\n"
        .to_owned();
    let mut paths = HashSet::new();
    let is_operator = |signature: &str| signature.starts_with(['#', 'f']) || signature.contains(['*', '=', '[']);
    let bound =
        API.iter().filter(|section| !["Hit", "Contact", "Ray", "Face", "Bounds", "Override"].contains(&section.title));
    for member in bound.flat_map(|section| section.members).filter(|member| !is_operator(member.signature)) {
        assert!(paths.insert(member.path()) && !member.doc.is_empty(), "{}", member.signature);
        // Reading a name that is not bound is an error in itself.
        let may_be_nil = member.signature.ends_with('?') && !member.signature.contains('(');
        script += &format!("assert({} ~= nil or {may_be_nil})\n", member.path().replace(':', "."));
    }
    assert!(paths.contains("Editor.OpenWorld") && paths.contains("transform.position"));
    Project::new().run(&script);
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
