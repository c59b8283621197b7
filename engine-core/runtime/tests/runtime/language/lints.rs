use std::path::Path;

use loam_runtime::language::lint;

use super::{GRAMMAR, in_method, surroundings, typing, typing_in};
use crate::project::Project;

fn warned(text: &str) -> String {
    let fixture = typing(text);
    Vec::from_iter(lint(text, &fixture.around).into_iter().map(|lint| lint.message)).join("\n")
}

fn with_function(head: &str) -> String {
    warned(&format!("local Door = {{}}\nfunction {head} end\nreturn Door"))
}

#[test]
fn slips_are_named_with_what_was_meant() {
    for (body, expected) in [
        ("pritn(1)", "Unknown global 'pritn'; did you mean 'print'?"),
        ("print(ohter)", "Unknown global 'ohter'; did you mean 'other'?"),
        ("do local gone end print(gone)", "Unknown global 'gone'"),
        ("print(speed)", "Unknown global 'speed'; did you mean 'self.speed'?"),
        ("local count = 0 cuont = count + 1", "Nothing reads the global 'cuont'; did you mean 'count'?"),
        ("Editor.Undo()", "Only edit scripts have 'Editor'"),
        ("print(self.sped)", "Door has no member 'sped'; did you mean 'speed'?"),
        ("self.timer = 0", "Door has no member 'timer'; for private state, start the name with '_'"),
        ("self._count = 1 print(self._cuont)", "Nothing sets '_cuont'; did you mean '_count'?"),
        ("self.health:Hael()", "Health has no member 'Hael'; did you mean 'Heal'?"),
        ("Input.isDown('jump')", "Input has no member 'isDown'; did you mean 'IsDown'?"),
        ("self:Destroy()", "Door has no member 'Destroy'; did you mean 'entity:Destroy'?"),
        ("print(other.position)", "Entity has no member 'position'; did you mean 'transform.position'?"),
        ("other:GetComponent('Helth')", "There is no class 'Helth'; did you mean 'Health'?"),
        ("self.entity:Send(other, 'Mvoe')", "There is no message 'Mvoe'; did you mean 'Move'?"),
        ("Input.IsDown('jmup')", "There is no action 'jmup'; did you mean 'jump'?"),
        ("print(self.mood == 'angy')", "There is no choice 'angy'; did you mean 'angry'?"),
        ("self.health.Heal(1)", "Call 'Heal' with a colon"),
        ("print(other.GetName())", "Call 'GetName' with a colon"),
        ("Time:After(1, print)", "Call 'After' with a dot"),
        ("math.flor(1)", "math has no member 'flor'; did you mean 'floor'?"),
        ("other.transform.postion = 1", "Transform has no member 'postion'; did you mean 'position'?"),
        ("self.body.mas = 1", "RigidBody has no member 'mas'; did you mean 'mass'?"),
    ] {
        assert_eq!(warned(&in_method(body)), expected);
    }
    let fixture = typing("\nprint('é', nope)");
    let found = lint(&fixture.text, &fixture.around).remove(0);
    assert_eq!((found.line, found.columns), (1, 12..16));
}

#[test]
fn a_callback_that_would_never_run_is_named() {
    for name in ["OnUpdte", "onUpdate", "Update", "update", "Onupdate"] {
        assert_eq!(
            with_function(&format!("Door:{name}(dt)")),
            format!("Nothing calls '{name}'; did you mean 'OnUpdate'?")
        );
    }
    assert!(with_function("Door.OnUpdate(dt)").contains("declare it with a colon"));
    assert!(with_function("Door.Apply(from, to)").contains("declare it with a colon"));
    assert_eq!(with_function("Door:apply(from, to)"), "Nothing calls 'apply'; did you mean 'Apply'?");
    assert_eq!(with_function("Door.Apply(force)"), "");
    assert!(with_function("Door.Open() print(self)").contains("There is no 'self' here"));
    for fine in ["Door.OnUpdate(self, dt)", "Door:OnOpened()", "Door:Update() end function Door:F() self:Update()"] {
        assert_eq!(with_function(fine), "", "{fine}");
    }
}

#[test]
fn what_may_be_right_has_no_warning() {
    for body in [
        "total = 1 print(total, later) end function later()",
        "local Input = {} Input.mine = 1",
        "local it = other it = { size = 1 } print(it.size)",
        "self._target = other self._target = {} print(self._target.size, self._unset)",
        "print(other:GetComponent(self.mood).anything, self.transform.position.X)",
        "local hit = self.world:Raycast(1, 2, 3) hit.mine = 1",
        "if self.OnOpened then self:OnOpened() end",
        "print(other:GetComponent('Enemy').width)",
        "print(other:GetComponent('Shield'), other:GetComponent('Transform'), self.mood == 'calm', 'jmup')",
        "self.health.Heal(self.health, 1) pcall(other.Destroy, other) print(('a'):upper())",
        "pritn(",
    ] {
        assert_eq!(warned(&in_method(body)), "", "{body}");
    }
    for text in [
        "local M = {}\nfunction M:Add() self.count = 1 Editor.Undo() end\nreturn M",
        "local D = {}\nfor _, name in { 'A' } do D[name] = print end\nfunction D:OnInit() self:A() end\nreturn D",
    ] {
        assert_eq!(warned(text), "", "{text}");
    }
    assert_eq!(lint("Editor.Undo()", &typing_in("Tidy.tool", "").around), []);
}

#[test]
fn every_form_of_the_grammar_is_parsed() {
    assert_eq!(loam_runtime::check_syntax("Grammar", GRAMMAR), None);
    assert_eq!(warned(&GRAMMAR.replace("return Grammar", "return Grammar, nope")), "Unknown global 'nope'");
}

#[test]
fn no_template_has_a_warning() {
    let templates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../studio/app/templates");
    let within = |folder: &Path| Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    let mut count = 0;
    let common = templates.join("common");
    for folder in within(&templates).into_iter().filter(|path| path.is_dir() && *path != common) {
        let files = [within(&common), within(&folder)].concat().into_iter();
        let files = files.filter(|path| path.extension().is_some_and(|it| it == "lua"));
        let mut scripts = Vec::from_iter(files.map(|path| {
            (path.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
        }));
        // These are the parts of one edit script.
        let parts = ["basics", "menus", "ground", "grounds", "cast", "build", "screens"];
        let build = parts.map(|part| String::from_iter(scripts.extract_if(.., |it| it.0 == part).map(|it| it.1)));
        scripts.push(("build.tool".to_owned(), build.concat()));
        let project = Project::new();
        // Twice, since they require each other.
        scripts.iter().chain(&scripts).for_each(|(name, text)| drop(project.save(name, text)));
        for (name, text) in &scripts {
            let around = surroundings(&project, project.assets.find(&format!("Scripts/{name}")).unwrap());
            // The planted slip shows that the text was understood.
            let found = lint(&format!("planted()\n{text}"), &around);
            assert_eq!(Vec::from_iter(found.iter().map(|lint| lint.line)), [0], "{name}: {found:?}");
            count += 1;
        }
    }
    assert!(count > 20);
}
