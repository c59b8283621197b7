//! `loam test`, the templates' own tests, and the examples of the manual.

use crate::support::{Desk, assert_mentions};

fn import(desk: &Desk, name: &str, text: &str) {
    desk.write(name, text);
    desk.ok("import", &[name]);
}

/// The name and text of each block of Lua that begins with a file's name.
fn examples_in(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```lua\n-- ").skip(1).filter_map(|rest| rest.split("```").next()?.split_once('\n'))
}

#[test]
fn each_template_passes_its_tests_and_fails_them_when_its_game_is_broken() {
    for (template, cases, class, right, wrong) in [
        ("platformer", 11, "Collect", "+= self.worth", "+= 2"),
        ("lunar-cargo", 8, "LandingPad", "> self.softSpeed", "> 99"),
        ("arena", 12, "Armour", "1 - health.armour", "1 + health.armour"),
        ("courtyard", 3, "Stairs", "index * self.rise", "self.rise"),
    ] {
        let desk = Desk::with_template(template);
        assert_mentions(&desk.ok("test", &[]), &[&format!("{cases} passed, 0 failed")]);
        let file = format!("{class}.lua");
        desk.ok("export", &[&format!("Scripts/{class}"), &file]);
        desk.write(&file, std::fs::read_to_string(desk.path(&file)).unwrap().replace(right, wrong));
        desk.ok("import", &[&file, "--replace"]);
        assert_mentions(&desk.fails("test", &[]), &[".test:"]);
    }
}

#[test]
fn failures_name_their_lines_a_filter_chooses_and_the_project_is_only_read() {
    let desk = Desk::new();
    assert_mentions(&desk.ok("test", &[]), &["has no tests"]);
    let cases = "Test.Case('Дверь opens', function() Test.Start():CreateEntity() print('hello') end)
        Test.Case('sums', function() Test.Equal(1 + 1, 3) end)";
    import(&desk, "Door.test.lua", cases);
    import(&desk, "Plain.TEST.luau", "assert(Math.Lerp(0, 2, 0.5) == 1)");
    let before = std::fs::read(desk.path("p.mud")).unwrap();

    let all = desk.loam("test", &[]);
    let lines =
        "      hello\nok    Scripts/Door.test: Дверь opens\nFAIL  Scripts/Door.test: sums\nok    Scripts/Plain.TEST\n";
    assert_eq!((all.code, all.out), (Some(1), format!("{lines}2 passed, 1 failed\n")));
    assert_eq!(all.err, "error: Door.test:2: Expected 3, but got 2\n");
    assert_mentions(&desk.ok("test", &["дверь"]), &["1 passed, 0 failed"]);
    assert_mentions(&desk.fails("test", &["window"]), &["no test has 'window' in its name"]);
    assert!(std::fs::read(desk.path("p.mud")).unwrap() == before);
}

#[test]
fn a_script_with_an_error_fails_the_run_although_its_last_good_version_would_pass() {
    for name in ["Sum.lua", "Sum.test.lua"] {
        let desk = Desk::new();
        import(&desk, "Sum.lua", "return { two = 2 }");
        import(&desk, "Sum.test.lua", "Test.Equal(require('Sum').two, 2)");
        desk.ok("test", &[]);
        desk.write(name, "\nreturn {");
        desk.fails("import", &[name]);
        assert_mentions(&desk.fails("test", &[]), &[&name.replace(".lua", ":2:")]);
    }
}

#[test]
fn every_section_of_the_reference_has_examples_and_they_and_the_guides_pass() {
    let page = include_str!("../../docs/lua-api.md").replace('\r', "");
    let api = page.split("\n## Built-in components").next().unwrap();
    for section in api.split("\n## ").skip(1) {
        assert!(examples_in(section).count() > 0, "{} has no example", section.lines().next().unwrap());
    }
    let (desk, guide) = (Desk::with_template("platformer"), include_str!("../../docs/testing.md").replace('\r', ""));
    let examples = Vec::from_iter(examples_in(api).chain(examples_in(&guide)));
    examples.iter().for_each(|(name, text)| desk.write(&format!("Examples/{name}"), text));
    desk.ok("import", &["Examples", "--into", "Examples"]);

    let results = desk.ok("test", &["Examples/"]);
    for (name, text) in examples {
        let checks = ["assert(", "Test.Equal(", "Test.Near("].iter().any(|check| text.contains(check));
        if name.ends_with(".tool.lua") {
            assert!(checks, "{name}");
            desk.ok("run", &[&format!("Examples/{name}")]);
        } else if let Some(test) = name.strip_suffix(".lua").filter(|name| name.ends_with(".test")) {
            assert!(checks && results.contains(&format!("/{test}")), "{name}");
        }
    }
}
