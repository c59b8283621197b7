//! Completion and lints must know the API that is declared, and no other.

use std::collections::BTreeSet;

use loam_runtime::language::{Place, Surroundings, complete, lint};
use loam_runtime::{API, ApiSection, CALLBACKS, MemberKind, api_reference};
use loam_scene::{Record, ScriptRole};

use crate::agreement::declared_globals;
use crate::project::Project;

/// A chain that ends in each type that is no built-in component.
const OBJECTS_BY_TYPE: &[(&str, &str)] = &[
    ("World", "world"),
    ("Entity", "world:GetRoots()[1]"),
    ("Transform", "world:Find('e').transform"),
    ("Component", "world:Find('e'):GetComponents()[1]"),
    ("Asset", "Editor.Asset('a')"),
    ("Timer", "Time.After(1, print)"),
    ("Stopwatch", "Time.Stopwatch()"),
    ("StateMachine", "StateMachine({}, 'Idle')"),
    ("Random", "Math.Random(1)"),
    ("Vector3", "world:Find('e').transform.position"),
    ("Quaternion", "Math.Quaternion.Identity"),
    ("Color", "Math.Lerp(Math.Color.White, Math.Color.Black, 1)"),
    ("Route", "world:FindPath()"),
    ("Hit", "world:Raycast()"),
    ("Ray", "Input.GetMouseRay()"),
    ("Face", "world:Find('e'):GetComponent('Brush'):GetFaces()[1]"),
    ("Bounds", "Arrange.GetBounds()"),
    ("Override", "Editor.GetOverrides()[1]"),
    ("Composition", "world:Find('e'):GetComponent('Composer'):Compose()"),
];

fn surroundings(project: &Project, names: &[&str], own: &str) -> Surroundings {
    let key = |name: &str| project.assets.find(&format!("Scripts/{name}")).unwrap();
    Surroundings::new(&*project.assets, names.iter().map(|name| key(name)), &Record::EMPTY).for_script(key(own))
}

/// What is offered at the end of a script's text.
fn offered(name: &str, text: &str) -> BTreeSet<String> {
    let project = Project::new();
    project.save(name, text);
    let place = Place { line: text.matches('\n').count(), column: text.rsplit('\n').next().unwrap().len() };
    complete(text, place, &surroundings(&project, &[name], name)).items.into_iter().map(|item| item.label).collect()
}

#[test]
fn each_role_is_offered_the_globals_that_it_has() {
    let roles = [(ScriptRole::Class, "A"), (ScriptRole::Tool, "A.tool"), (ScriptRole::Test, "A.test")];
    for (role, name) in roles {
        let declared = declared_globals(role);
        let within = |table: &str| {
            let names = declared.iter().filter_map(|path| path.strip_prefix(table)).filter(|it| !it.contains('.'));
            BTreeSet::from_iter(names.map(str::to_owned))
        };
        let is_the_engines = |name: &String| name.starts_with(char::is_uppercase) || declared.contains(&**name);
        assert_eq!(BTreeSet::from_iter(offered(name, "local _ = ").into_iter().filter(is_the_engines)), within(""));
        for table in declared.iter().map(|path| format!("{path}.")).filter(|table| !within(table).is_empty()) {
            assert_eq!(offered(name, &format!("local _ = {table}")), within(&table), "{table}");
        }
    }
}

#[test]
fn each_type_is_offered_its_members() {
    for section in API.iter().filter(|section| section.type_name().is_some_and(|name| name != "Contact")) {
        let object = match section.component_class() {
            Some(_) => format!("world:Find('e'):GetComponent('{}')", section.title),
            None => OBJECTS_BY_TYPE.iter().find(|(name, _)| *name == section.title).expect(section.title).1.to_owned(),
        };
        let base = section.component_class().and(ApiSection::of_type("Component"));
        let members = || section.members.iter().chain(base.iter().flat_map(|base| base.members));
        let named = |is_wanted: fn(MemberKind) -> bool| {
            BTreeSet::from_iter(members().filter(|it| is_wanted(it.kind())).map(|it| it.name().to_owned()))
        };
        let after = |mark| offered("A.tool", &format!("local world = Editor.GetOpenWorld()\nlocal _ = {object}{mark}"));
        assert_eq!(after(':'), named(|kind| kind == MemberKind::Method), "{object}");

        let mut fields = named(|kind| matches!(kind, MemberKind::Property { .. }));
        fields.extend(section.component_class().iter().flat_map(|class| &class.fields).map(|it| it.name.to_string()));
        // An asset also has the fields of its kind.
        let found =
            after('.').into_iter().filter(|name| name.starts_with(char::is_lowercase) && section.title != "Asset");
        assert_eq!(BTreeSet::from_iter(found), fields, "{object}");
    }
    let contact = offered("A", "local A = {}\nfunction A:OnCollision(other, contact) local _ = contact.");
    assert!(
        contact
            .iter()
            .eq(BTreeSet::from_iter(ApiSection::of_type("Contact").unwrap().members.iter().map(|it| it.name())))
    );
}

#[test]
fn a_class_is_offered_every_callback() {
    let callbacks = BTreeSet::from_iter(CALLBACKS.iter().map(|callback| callback.name().to_owned()));
    assert_eq!(offered("A", "local A = {}\nfunction A:"), callbacks);
}

#[test]
fn the_examples_of_the_reference_have_no_lints() {
    let (page, project) = (api_reference(), Project::new());
    let blocks = page.split("```lua\n-- ").skip(1).filter_map(|rest| rest.split("```").next()?.split_once(".lua\n"));
    let (names, texts): (Vec<_>, Vec<_>) = blocks.unzip();
    assert!(names.len() >= API.len());
    // An example may require a later one.
    (0..2).flat_map(|_| names.iter().zip(&texts)).for_each(|(name, text)| drop(project.save(name, text)));
    for (name, text) in names.iter().zip(texts) {
        assert_eq!(lint(text, &surroundings(&project, &names, name)), [], "{name}");
    }
}
