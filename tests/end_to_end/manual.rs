//! The README and `docs/`: links lead somewhere, examples load, and commands run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::support::Desk;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().replace('\r', "")
}

fn pages() -> BTreeMap<PathBuf, String> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([root().join("README.md")]);
    paths.map(|path| (path.canonicalize().unwrap(), read(&path))).collect()
}

/// The code blocks of one language, each after the prose that leads up to it.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let parts = Vec::from_iter(page.split("```"));
    let of_language = |pair: &[&'a str]| Some((pair[0], pair[1].strip_prefix(language)?.strip_prefix('\n')?));
    parts.chunks_exact(2).filter_map(of_language).collect()
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// As Git hosts name them: a heading that is repeated gets a number.
fn anchors(page: &str) -> BTreeSet<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    let prose = prose(page);
    let headings = prose.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let anchor = |heading: &str| {
        let name =
            heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name}-{}", *count - 1) }
    };
    headings.map(anchor).collect()
}

/// The arguments of each `loam` in a block of shell, with or without its prompt.
fn commands(block: &str) -> impl Iterator<Item = Vec<String>> {
    block.lines().filter_map(|line| {
        let line = line.trim_start_matches("$ ");
        shlex::split(line.strip_prefix("loam ").or(line.strip_prefix("./dev run "))?)
    })
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_in_the_readme() {
    let pages = pages();
    let mut unlisted = BTreeSet::from_iter(pages.keys().filter(|path| !path.ends_with("README.md")).cloned());
    let mut broken = Vec::new();
    for (path, page) in &pages {
        let prose = prose(page);
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = |target: &PathBuf| anchor.is_empty() || anchors(&pages[target]).contains(anchor);
            match target.canonicalize().ok().filter(has_anchor) {
                Some(target) if path.ends_with("README.md") => drop(unlisted.remove(&target)),
                Some(_) => {}
                None => broken.push(format!("{}: {link}", path.display())),
            }
        }
    }
    assert_eq!((broken, unlisted), Default::default());
}

#[test]
fn every_source_file_that_a_page_names_exists() {
    const FUZZ_FINDINGS: &str = "tests/fuzz/artifacts";
    let tops = ["mud/", "engine-core/", "studio/", "ui-assets/", "tests/"];
    // Capitals stand for a name of the reader's.
    let is_path = |text: &&str| tops.iter().any(|top| text.starts_with(top)) && !text.contains(char::is_uppercase);
    for (path, page) in pages() {
        let prose = prose(&page);
        for named in prose
            .split('`')
            .skip(1)
            .step_by(2)
            .filter(is_path)
            .filter(|text| !text.contains([' ', '*']) && *text != FUZZ_FINDINGS)
        {
            assert!(root().join(named).exists(), "{} names {named}", path.display());
        }
    }
}

/// A whole script is run to find its fields. A fragment is imported as a tool, which is only compiled.
#[test]
fn every_lua_example_loads() {
    for (path, page) in pages().iter().filter(|(path, _)| !path.ends_with("lua-api.md")) {
        let examples = blocks(page, "lua");
        if examples.is_empty() {
            continue;
        }
        let desk = Desk::new();
        for (index, (_, code)) in examples.into_iter().enumerate() {
            let returned = code.trim_end().lines().last().unwrap().strip_prefix("return ");
            let class = returned.filter(|name| name.chars().all(char::is_alphanumeric));
            desk.write(&format!("examples/{}.lua", class.map_or(format!("{index}.tool"), str::to_owned)), code);
        }
        let imported = desk.loam("import", &["examples"]);
        assert_eq!(imported.code, Some(0), "{}: {imported:?}", path.display());
    }
}

#[test]
fn every_command_is_one_that_loam_takes() {
    let desk = Desk::bare();
    let takes =
        |words: &[String]| desk.command(&[]).args(words).arg("--help").output().unwrap().status.code() != Some(2);
    assert!(!takes(&["sync", "p.mud", "--remot", "r"].map(str::to_owned)));
    for (path, page) in pages() {
        for (_, block) in [blocks(&page, "sh"), blocks(&page, "console")].concat() {
            commands(block).for_each(|words| assert!(takes(&words), "{}: {words:?}", path.display()));
        }
    }
}

/// Saves the scripts that a guide says to save, and runs its commands in order. Gives what the last one printed.
fn follow(guide: &str, desk: &Desk) -> String {
    let page = read(&root().join("docs").join(guide));
    for (before, code) in blocks(&page, "lua") {
        desk.write(before.trim_end().strip_suffix("`:").unwrap().rsplit('`').next().unwrap(), code);
    }
    let mut printed = String::new();
    // A project alone opens the window.
    for words in blocks(&page, "sh").into_iter().flat_map(|(_, block)| commands(block)).filter(|words| words.len() > 1)
    {
        let outcome = desk.raw(&Vec::from_iter(words.iter().map(String::as_str)));
        assert_eq!(outcome.code, Some(0), "{guide}: {words:?}: {outcome:?}");
        printed = outcome.out;
    }
    printed
}

#[test]
fn the_scripter_s_guide_ends_with_a_guard_that_passes_its_test() {
    assert!(follow("scripter.md", &Desk::bare()).contains("1 passed, 0 failed"));
}

#[test]
fn the_designer_s_guide_ends_with_a_built_game() {
    let desk = Desk::bare();
    follow("level-designer.md", &desk);
    assert!(desk.path("release/game.pack").is_file());
}

#[test]
fn the_artist_s_guide_ends_with_an_exported_level() {
    let desk = Desk::bare();
    desk.write_model("kit/barrel");
    follow("artist.md", &desk);
    assert!(desk.path("barrel.png").is_file() && desk.path("courtyard.glb").is_file());
}
