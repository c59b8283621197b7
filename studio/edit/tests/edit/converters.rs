//! The converters here are `cp`, and small shell scripts.

use std::fs;

use loam_edit::{Converter, Converters, FileReport, ImportBatch, ImportOptions, ImportProgress, Outcome};
use loam_scene::ContentHash;

use crate::files::grey;
use crate::studio::{Studio, assert_mentions};
use crate::watched::Watched;

const COPY: &str = "cp {input} {output}";

fn converter(command: &str) -> Converter {
    Converter { from: ".PSD".to_owned(), to: "bmp".to_owned(), command: command.to_owned(), ..Converter::default() }
}

fn options(converter: Converter) -> ImportOptions {
    ImportOptions { converters: Converters(vec![converter]), ..Default::default() }
}

fn convert(studio: &mut Studio, name: &str, shade: u8, converter: Converter) -> FileReport {
    let file = studio.write(name, grey(shade));
    studio.import_with(&[file], options(converter)).remove(0)
}

fn script(body: &str) -> Converter {
    converter(&format!("sh -c '{body}' mock {{input}} {{output}}"))
}

#[test]
fn a_files_name_is_one_argument_whatever_it_holds() {
    let mut studio = Studio::new();
    for name in ["two words", "it's \"quoted\"", "$(echo x); `echo y` | z", "--help", "{output} {input}", "Стена"]
    {
        let report = convert(&mut studio, &format!("{name}.psd"), 1, converter(COPY));
        assert_eq!((report.error, report.asset), (None, studio.assets().find(&format!("Textures/{name}"))));
    }
}

#[test]
fn a_converter_that_fails_says_why_and_loses_nothing() {
    let mut studio = Studio::new();
    convert(&mut studio, "wall.psd", 1, converter(COPY));
    let before = studio.snapshot();
    let failures = [
        (script("echo working; echo no licence >&2; exit 3"), &["sh, failed", "3", "working / no licence"][..]),
        (script("true"), &["wrote nothing"]),
        (script("echo junk > \"$2\""), &["what its converter wrote cannot be read", "not a PNG"]),
        (Converter { seconds: 0, ..script("exec sleep 600") }, &["did not finish in 0 s"]),
        (converter("no-such-converter {input} {output}"), &["no-such-converter", "not found", "Preferences"]),
        (converter("cp '{input} {output}"), &["quote"]),
        (converter("cp {input}"), &["needs {input} and {output}"]),
        (converter("{input} {output}"), &["must start with a program"]),
        (Converter { to: "lua".to_owned(), ..converter(COPY) }, &["must write a model, image or sound"]),
    ];
    for (converter, words) in failures {
        assert_mentions(
            convert(&mut studio, "wall.psd", 2, converter).error.unwrap(),
            &[&["wall.psd"], words].concat(),
        );
    }
    studio.snapshot().assert_same(&before);
    assert_eq!(fs::read(studio.file("wall.psd")).unwrap(), grey(2));
}

#[test]
fn cancelling_ends_the_converter_and_what_it_started() {
    let studio = Studio::new();
    let (file, pipe) = (studio.write("wall.psd", grey(1)), studio.file("wall.psd.pipe"));
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let progress = ImportProgress::default();
    std::thread::scope(|scope| {
        let read =
            scope.spawn(|| ImportBatch::read(&[file], options(script("sleep 600 > \"$1.pipe\" & wait")), &progress));
        // It opens once the converter's child has, and ends once that child has.
        let held_open = fs::File::open(&pipe).unwrap();
        progress.cancel();
        assert_eq!(std::io::read_to_string(held_open).unwrap(), "");
        assert!(read.join().unwrap().is_none());
    });
}

#[test]
fn each_save_updates_the_source_and_what_is_made_of_it_in_one_step() {
    let mut studio = Studio::new();
    let file = [studio.write("wall.psd", grey(1))];
    studio.import_with(&file, ImportOptions { sources: true, ..options(converter(COPY)) });
    let mut watched = Watched::with(studio, Converters(vec![converter(COPY)]));
    watched.studio.write("wall.psd", grey(2));
    watched.poll_until(|this| !this.reports.is_empty());
    let content = |path| watched.studio.assets().get(watched.studio.asset(path)).unwrap().blob;
    assert_eq!(["Textures/wall", "Sources/wall"].map(content), [Some(ContentHash::of(&grey(2))); 2]);
    assert_eq!(watched.studio.labels(), ["Reload wall.psd"]);
    watched.studio.while_closed(|project| {
        let stored = fs::read(project).unwrap();
        assert!(!stored.windows(COPY.len()).any(|bytes| bytes == COPY.as_bytes()));
    });
}

#[test]
fn opening_a_project_starts_no_converter() {
    let mut studio = Studio::new();
    convert(&mut studio, "wall.psd", 1, converter(COPY));
    convert(&mut studio, "same.psd", 1, converter(COPY));
    fs::File::options().write(true).open(studio.file("same.psd")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    studio.write("wall.psd", [grey(2), vec![0; 4]].concat());
    let mut watched = Watched::with(studio, Converters(vec![script("touch \"$1.ran\"")]));
    watched.poll_until(|this| !this.reports.is_empty() && this.reload.in_progress().count() == 0);
    watched.pass(10_000);
    let [report] = &watched.reports[..] else { panic!("{:?}", watched.reports) };
    assert_mentions(&report.warnings[0], &["while the project was closed", "Reimport"]);
    assert!(report.outcome == Outcome::Unchanged && !watched.studio.file("wall.psd.ran").exists());
}

#[test]
fn a_source_is_an_orphan_only_together_with_what_was_converted_from_it() {
    let mut studio = Studio::new();
    let file = studio.write("wall.psd", grey(1));
    studio.import_with(std::slice::from_ref(&file), ImportOptions { sources: true, ..Default::default() });
    studio.import_with(&[file], options(converter(COPY)));
    let texture = studio.asset("Textures/wall");
    assert_eq!(studio.assets().orphans().len(), 2);
    studio.change(move |transaction| transaction.set_always_include(texture, true)).unwrap();
    assert_eq!(studio.assets().orphans(), []);
}
