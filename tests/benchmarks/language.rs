//! The language service's answers about a script of 20,000 lines.

use std::hint::black_box;
use std::path::Path;

use loam_edit::Project;
use loam_runtime::language::{Place, Surroundings, complete, lint, uses};
use loam_scene::AssetSource;

use crate::{median, process, report, timed};

pub(crate) fn measure(directory: &Path) {
    let path = directory.join("language.mud");
    process::loam(&["new", path.to_str().unwrap()]);
    let project = Project::open(&path).unwrap();
    let around = Surroundings::new(&**project.assets(), [], &project.assets().settings());
    let mut text = String::from("local Big = { speed = 1, body = Inject('RigidBody') }\n");
    for index in 0..4000 {
        text +=
            &format!("function Big:Step{index}(dt)\n    local way = self.transform.forward * self.speed -- Onwards\n");
        text +=
            "    if way:Length() > 1 then self.body:AddForce(way * math.min(dt, 0.1)) end\n    self._last = way\nend\n";
    }
    text += "return Big\n";
    let place = Place { line: 19_997, column: "    local way = self.".len() };
    let time = |work: &str, answer: &dyn Fn() -> usize| {
        report(&format!("20,000 lines: {work}"), median(11, || timed(|| _ = black_box(answer()))));
    };
    time("complete `self.`", &|| complete(&text, place, &around).items.len());
    time("find a member's uses", &|| uses(&text, place, &around).len());
    time("find warnings", &|| lint(&text, &around).len());
}
