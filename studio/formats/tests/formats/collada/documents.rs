use super::*;
use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns};
use crate::text::{utf16_be, utf16_le};

fn named(name: &str) -> String {
    Dae::triangle().nodes(&format!(r#"<node name="{name}">{INSTANCE}</node>"#)).text()
}

#[test]
fn decimal_commas_are_read_as_points_with_a_warning() {
    let model = Dae::mesh("0 0 0 0,5 0 0 0 5,0e-1 0", FACE).asset(r#"<unit meter="2,0"/>"#).read();
    assert_positions(&model, &TRIANGLE);
    assert_warns(&model, "decimal commas");
}

#[test]
fn any_white_space_or_a_comment_may_part_numbers() {
    let model = Dae::mesh("  \r\n 0\t0  0\n+1. 0 0 <!-- last --> 0\u{a0}1E0 -0 \n ", FACE).read();
    assert_eq!(model, Dae::triangle().read());
}

#[test]
fn a_list_of_megabytes_keeps_its_order() {
    let points: String = (0..100_000).map(|x| format!("{x}.0000 1.0000 2.0000\n")).collect();
    let model = Dae::mesh(&points, &FACE.replace("0 1 2", "3 54321 99999")).read();
    assert_positions(&model, &[[3.0, 1.0, 2.0], [54321.0, 1.0, 2.0], [99999.0, 1.0, 2.0]]);
}

#[test]
fn every_encoding_reads_alike() {
    let text = named("Ящик");
    let labelled = |label| text.replace("utf-8", label);
    let files = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        utf16_le(&format!("\u{feff}{}", labelled("UTF-16"))),
        utf16_be(&text),
        encoding_rs::WINDOWS_1251.encode(&labelled("windows-1251")).0.into_owned(),
        encoding_rs::SHIFT_JIS.encode(&labelled("Shift_JIS")).0.into_owned(),
        labelled("ISO-8859-1").into_bytes(),
    ];
    for file in files {
        assert_eq!(read_bytes(file).unwrap(), read_bytes(&text).unwrap());
    }
}

#[test]
fn xml_that_exporters_get_wrong_is_repaired() {
    let text = named("box");
    let files = [
        format!("\n  {text}"),
        format!("{text}\0\0\x1a"),
        text.replace("<COLLADA", "<!DOCTYPE COLLADA SYSTEM \"collada.dtd\" [<!ELEMENT a ANY>]>\n<COLLADA"),
        text.replace("<asset>", "<asset><max:info max:a='1' xsi:type=\"b\"><![CDATA[<&]]></max:info><!-- a -- b -->"),
    ];
    for file in files {
        assert_eq!(read_bytes(file).unwrap(), read_bytes(&text).unwrap());
    }
    assert_eq!(read_bytes(named("<nuts & bolts&#33; &amp;\x01>")).unwrap().nodes[0].name, "<nuts & bolts! & >");
}

#[test]
fn what_is_no_whole_document_is_refused_with_its_line() {
    let text = Dae::triangle().text();
    let cases = [
        (String::new(), "the file is empty"),
        ("solid cube".into(), "this is not XML"),
        ("version https://git-lfs.github.com/spec/v1".into(), "Git LFS"),
        ("<html/>".into(), "line 1: <html>: this is XML, but not COLLADA"),
        (text.replace("1.4.1", "1.3.1"), "export the model as COLLADA 1.4 or 1.5"),
        (text[..text.find("<p>").unwrap()].into(), "line 6: the file is cut short"),
        (format!("\n\n{}", text.replace("</p>", "</q>")), "line 8: the XML is damaged"),
        (text.replace("<COLLADA", "<!DOCTYPE COLLADA [<!ENTITY a 'b'>]><COLLADA"), "entities are not read"),
        (text.replace(POINTS, "0 0 0 one 0 0 0 1 0"), "line 3: <float_array>: 'one' is not a number"),
        (text.replace(POINTS, "0 0 0 1.#QNAN 0 0 0 1 0"), "position 1 is not finite"),
        (text.replace("<asset>", &format!("<asset>{}{}", "<a>".repeat(50_000), "</a>".repeat(50_000))), "1000 deep"),
    ];
    for (file, cause) in cases {
        assert_mentions(refusal(file), cause);
    }
}

#[test]
fn declared_counts_take_no_memory() {
    let text = Dae::triangle().text().replace(r#"count="3""#, r#"count="2000000000""#);
    let text = text.replace("<triangles", r#"<triangles count="99999999999999999999""#);
    assert_positions(&read_bytes(text).unwrap(), &TRIANGLE);
}

#[test]
fn no_damage_makes_the_reader_panic() {
    let text = super::controllers::busy_scene().text();
    let pieces: Vec<_> = text.split_inclusive(['"', ' ', '>', '<']).collect();
    let numbers = ["-1", "0", "1", "7", "2147483647", "1e38", "-1e38", "1e-40", "NaN", ""];
    let (mut random, mut read) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..600 {
        let mut damaged: Vec<_> = pieces.iter().map(|piece| piece.to_string()).collect();
        for _ in 0..random.usize(1..12) {
            let piece = &mut damaged[random.usize(..pieces.len())];
            if piece.starts_with(|first: char| first.is_ascii_digit() || first == '#') {
                *piece = format!("{}{}", numbers[random.usize(..numbers.len())], &piece[piece.len() - 1..]);
            } else if random.u8(..20) == 0 {
                piece.clear();
            }
        }
        read += usize::from(read_bytes(damaged.concat()).is_ok());
    }
    assert!((100..590).contains(&read), "{read}");
}
