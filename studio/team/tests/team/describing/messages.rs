use loam_scene::{AssetKind, Record};
use loam_team::{Nothing, summarise};

use super::project::{MODEL_ROOT, Project, light};

fn message(project: &Project) -> String {
    summarise(None, project, &project.changes).unwrap()
}

/// Also commits.
fn title(project: &mut Project) -> String {
    let title = message(project).lines().next().unwrap().to_owned();
    project.commit();
    title
}

#[test]
fn a_made_title_says_what_was_done() {
    let mut project = Project::new();
    assert!(summarise(None, &Nothing, &project.whole()).unwrap().starts_with("Add the project\n\n"));
    let main = project.main;
    let [gate, _] = ["Gate", "Lamp"].map(|name| project.entity(main, None, name));
    assert_eq!(title(&mut project), "Add Gate and Lamp to Worlds/Main");
    project.put_row(main, gate, None);
    assert_eq!(title(&mut project), "Delete Gate from Worlds/Main");
    project.entity(main, None, &"Long".repeat(14));
    assert_eq!(title(&mut project), "Add 1 entity to Worlds/Main");
    project.edit_item(main, |item| item.name = "Cave".into());
    assert_eq!(title(&mut project), "Rename Worlds/Main to Worlds/Cave");
    project.edit_item(main, |item| item.parent = None);
    assert_eq!(title(&mut project), "Move Worlds/Cave to Cave");
    ["A", "B", "C"].into_iter().for_each(|name| _ = project.script(name, ""));
    assert_eq!(title(&mut project), "Add A and 2 other assets");
}

#[test]
fn a_given_title_leads_a_body_that_names_the_changes() {
    let mut project = Project::new();
    let lamp = project.entity(project.main, None, "Lamp");
    project.edit_row(project.main, lamp, |row| row.components = [light(Record::EMPTY.with("range", 4.0))].into());
    project.commit();
    project.edit_row(project.main, lamp, |row| row.components[0].values = Record::EMPTY.with("range", 9.0));
    assert_eq!(
        summarise(Some("\n--brighter\0 \n"), &project, &project.changes).unwrap(),
        "--brighter\n\nChanged Worlds/Main: 1 entity changed\n  Changed Lamp\n    Light.range: 4 -> 9\n"
    );
    assert_eq!(summarise(Some(" \n"), &project, &project.changes).unwrap(), message(&project));
}

#[test]
fn an_imported_model_is_one_line() {
    let mut project = Project::new();
    let folder = project.asset(None, "Models", AssetKind::Folder);
    let model = project.asset(Some(folder), "Knight", AssetKind::Model);
    project.asset(Some(model), "Body", AssetKind::Mesh);
    project.entity(model, Some(MODEL_ROOT), "Hips");
    assert_eq!(message(&project), "Add Models/Knight\n\nAdded Models/Knight: 1 entity\n");
}

#[test]
fn a_huge_change_gives_a_message_that_can_be_read() {
    let mut project = Project::new();
    for index in 0..200 {
        let world = project.asset(Some(project.worlds), &format!("World {index}"), AssetKind::World);
        (0..30).for_each(|_| _ = project.entity(world, None, "Stone"));
    }
    let message = message(&project);
    assert!(message.starts_with("Add Worlds/World 0 and 199 other assets\n"), "{message}");
    assert!(message.lines().count() < 200 && message.ends_with("\nand 160 more assets\n"), "{message}");
}
