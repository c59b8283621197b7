mod completion;
mod lints;
mod navigation;
mod robustness;
mod tips;

use loam_runtime::language::{Place, Surroundings};
use loam_scene::{Key, Library, Record};

use crate::project::Project;

const ENEMY: &str = include_str!("Enemy.lua");
const GRAMMAR: &str = include_str!("Grammar.lua");
const HEALTH: &str =
    "local Health = { points = 10 }\nfunction Health:Heal(amount) self.points += amount end\nreturn Health";
const UTIL: &str =
    "local Util = { LIMIT = 3 }\n-- Twice as much.\nfunction Util.double(x) return x * 2 end\nreturn Util";

/// A script that is being typed, in a project that also has `Enemy`, `Health` and `Util`.
struct Fixture {
    project: Project,
    text: String,
    place: Place,
    around: Surroundings,
}

/// `$` marks the cursor.
fn typing(marked: &str) -> Fixture {
    typing_in("Door", marked)
}

fn typing_in(name: &str, marked: &str) -> Fixture {
    let project = Project::new();
    for (name, text) in [("Health", HEALTH), ("Util", UTIL), ("Enemy", ENEMY)] {
        project.class(name, text);
    }
    let text = marked.replace('$', "");
    project.save(name, &text);
    let own = project.assets.find(&format!("Scripts/{name}")).unwrap();
    let place = place_of(marked, marked.find('$').unwrap_or_default());
    Fixture { around: surroundings(&project, own), project, text, place }
}

/// The text so far of a method of a class that extends `Enemy`.
fn in_method(body: &str) -> String {
    format!("local Door = {{ Extends = 'Enemy', width = 1 }}\nfunction Door:OnEnter(other)\n{body}\nend\nreturn Door")
}

fn surroundings(project: &Project, own: Key) -> Surroundings {
    let classes = project.assets.script_names();
    let mut scripts = Vec::from_iter(classes.iter().map(|(_, key)| *key).filter(|key| *key != own));
    scripts.push(own);
    Surroundings::new(&*project.assets, scripts, &Record::EMPTY).for_script(own)
}

fn place_of(text: &str, offset: usize) -> Place {
    let before = &text.as_bytes()[..offset];
    let column = before.iter().rev().take_while(|byte| **byte != b'\n').count();
    Place { line: before.iter().filter(|byte| **byte == b'\n').count(), column }
}
