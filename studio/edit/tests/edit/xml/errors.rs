use super::SAIL;
use crate::studio::{Studio, assert_mentions};

#[test]
fn each_error_names_its_file_and_line_and_nothing_goes_in() {
    let cases: &[(&str, &[&str])] = &[
        ("<compnent/>", &["cannot hold <compnent>", "'component'"]),
        ("<entity nmae='x'/>", &["no attribute 'nmae'", "'name'"]),
        ("<component class='Light' range='3'/>", &["write <range value=\"3\"/> inside the <component>"]),
        ("<component class='Light' lable='a'/>", &["no attribute 'lable'", "'label'"]),
        ("<component class='Light'><color value='#+f+f+f'/></component>", &["must be a colour"]),
        (
            "<component class='Particles'><sizeOverLife><item time='0' value='1'/></sizeOverLife></component>",
            &["write <time value=\"0\"/> inside the <item>"],
        ),
        ("<component/>", &["needs the attribute 'class'"]),
        ("<component class='Lihgt'/>", &["no class 'Lihgt'", "'Light'"]),
        ("<component class='Sale.lua'/>", &["no file 'Sale.lua'", "'Sail.lua'"]),
        ("<component class='Sail'><sped value='1'/></component>", &["no field 'sped'", "'speed'"]),
        (
            "<component class='Sail'><speed value='fast'/></component>",
            &["Sail field 'speed' must be a number", "'fast'"],
        ),
        ("<component class='Sail'><speed value='10'/></component>", &["at most 9"]),
        ("<component class='Sail'><speed value='NaN'/></component>", &["finite"]),
        ("<component class='Sail'><speed value='1,500'/></component>", &["1.500 or 1500"]),
        ("<component class='Sail'><speed value='1'/><pace value='2'/></component>", &["'speed' is given twice"]),
        ("<component class='Sail'><crew value='1.5'/></component>", &["whole number"]),
        ("<component class='Sail'><course x='1e39'/></component>", &["'x'", "finite"]),
        ("<component class='Sail'><course x='1' value='1 2 3'/></component>", &["two ways"]),
        ("<component class='Sail'><home value='Rafts'/></component>", &["no entity 'Rafts'", "'Raft'"]),
        ("<component class='Sail'><home value='Twin'/></component>", &["2 entities are named 'Twin'"]),
        ("<component class='Sail'><canvas value='Boat'/></component>", &["is a Type, not a Texture"]),
        ("<component class='Sail'><canvas value='http://example.invalid/a.png'/></component>", &["network"]),
        ("<component class='Mesh'><shape value='Cub'/></component>", &["must be one of", "'Cube'"]),
        ("<behavior class='Sail'>return { sped = 1 }</behavior>", &["no field 'sped'"]),
        ("<behavior class='Sail'>return 3</behavior>", &["must return a table"]),
        ("<behavior class='Sail'>return require('Sail')</behavior>", &["Sail"]),
        ("<behavior class='Sail'>Editor.Undo() return {}</behavior>", &[]),
        ("<behavior class='Sail'>while true do end</behavior>", &[]),
        ("<entity type='Baot'/>", &["no type 'Baot'", "'Boat'"]),
        ("<entity type='Boat'><override child='Mats'/></entity>", &["no entity 'Mats'", "'Mast'"]),
        ("<entity type='Boat'><remove class='Light'/></entity>", &["inherits no such Light"]),
        ("<override child='Mast'/>", &["belongs in an entity that has a 'type'"]),
        ("<entity key='00000000000aaaaa'/><entity key='00000000000aaaaa'/>", &["same key"]),
        ("<entity key='00000000000aaaaa' parent='#00000000000aaaaa'/>", &["'parent'"]),
        ("<entity key='one'/>", &["16 hexadecimal digits"]),
        ("<entity>loose words</entity>", &["cannot hold the text"]),
        ("<entity></object>", &["damaged"]),
    ];
    let mut studio = Studio::new();
    studio.write("Sail.lua", SAIL);
    let head = "<script file='Sail.lua'/><type name='Boat'><entity name='Mast'/></type>";
    let game = studio.write("game.xml", format!("<game>{head}<include file='bad.xml'/></game>"));
    for (wrong, parts) in cases {
        studio.write("bad.xml", format!("<world name='W'><entity name='Twin'/><entity name='Twin'/>\n<entity name='Raft'>\n{wrong}\n</entity></world>"));
        let error = studio.refusal(&game);
        assert_mentions(&error, &[&["bad.xml:3: "], *parts].concat());
        assert_eq!(error.lines().count(), 1, "{error}");
    }
}

#[test]
fn several_errors_come_at_once_and_lua_counts_the_lines_of_the_file() {
    let mut studio = Studio::new();
    let text = "<world>\n<entity type='A'/>\n<entity><behavior class='Light'>return {\n\nrange = nil + 1 }</behavior>\n<component class='B'/></entity></world>";
    assert_mentions(studio.refusal(&studio.write("w.xml", text)), &["w.xml:2: ", "w.xml:5: ", "w.xml:6: "]);
    let many = format!("<world>{}</world>", "<entity type='A'/>\n".repeat(5000));
    assert_eq!(studio.refusal(&studio.write("w.xml", many)).lines().count(), 21);
}

#[test]
fn whole_files_are_refused_with_the_cause() {
    let mut studio = Studio::new();
    studio.write("b.xml", "<types>\n<include file='a.xml'/></types>");
    studio.write("Broken.lua", "\nreturn {");
    let doubling =
        (1..30).map(|n| format!("<type name='T{n}'>{}</type>", format!("<entity type='T{}'/>", n - 1).repeat(2)));
    let cases: &[(&str, &[&str])] = &[
        ("<game><include file='b.xml'/></game>", &["b.xml:2: ", "a.xml -> b.xml -> a.xml"]),
        ("<game>\n<include file='c.xml'/></game>", &["a.xml:2: ", "no file 'c.xml'", "'b.xml'"]),
        (
            "<types><type name='A' extends='B'/>\n<type name='B'><entity type='A'/></type></types>",
            &["a.xml:2: ", "A -> B -> A"],
        ),
        ("<game init='Yrad'><world name='Yard'/></game>", &["a.xml:1: ", "no world 'Yrad'", "'Yard'"]),
        ("<game><world name='A'/>\n<world name='a'/></game>", &["a.xml:2: ", "defined twice"]),
        (
            "<game><world name='A' key='00000000000aaaaa'/>\n<type name='B' key='00000000000aaaaa'/></game>",
            &["a.xml:2: ", "same key"],
        ),
        ("<game><world name='A' folder='../up'/></game>", &["a.xml:1: ", "'..'"]),
        ("<world><entity><component class='Broken.lua'/></entity></world>", &["Broken.lua:2: "]),
        ("<world version='2'><novelty/></world>", &["version 2", "update Loam"]),
        (&format!("<type>{}</type>", "<component class='Light'/>".repeat(5000)), &["over 4096 components"]),
        ("<wrold/>", &["not a <wrold>", "'world'"]),
        ("", &["empty"]),
        ("<!DOCTYPE w [<!ENTITY a SYSTEM 'b.xml'>]><world name='&a;'/>", &["entities are not read"]),
        (&format!("<game><texture name='T' data='{}'/></game>", "a".repeat(64)), &["loam-data/aaaa", "no such file"]),
        (&format!("<types><type name='T0'/>{}</types>", String::from_iter(doubling)), &["over 4000000 entities"]),
        (
            &format!("<material><a kept='true'>{}{}</a></material>", "<a>".repeat(5000), "</a>".repeat(5000)),
            &["64 deep"],
        ),
    ];
    for (text, parts) in cases {
        assert_mentions(studio.refusal(&studio.write("a.xml", text)), parts);
    }
}

#[test]
fn a_file_that_is_included_again_and_again_is_read_once() {
    let mut studio = Studio::new();
    for number in 0..30 {
        studio.write(
            &format!("{number}.xml"),
            format!("<types>{}</types>", format!("<include file='{}.xml'/>", number + 1).repeat(10)),
        );
    }
    studio.write("30.xml", "<type name='Last'/>");
    assert_eq!(studio.take_in(&studio.file("0.xml")).asset, Some(studio.asset("Types/Last")));
}

#[test]
fn nothing_that_a_file_says_of_an_asset_is_dropped_unseen() {
    let mut studio = Studio::new();
    studio.write_harbour();
    studio.write("harbour/planks.bmp", crate::files::grey(9));
    let cases = [
        ("<model file='art/bollard.gltf'><entity/></model>", "has a 'file' cannot hold <entity>"),
        ("<model file='art/bollard.gltf'><mesh name='M'/></model>", "has a 'file' cannot hold <mesh>"),
        ("<script file='Sail.lua'>return {}</script>", "two ways"),
        ("<script file='Sail.lua'><lastGood/></script>", "has a 'file' cannot hold <lastGood>"),
        ("<script name='S'>return {}<text>return {}</text></script>", "two ways"),
        ("<script name='S'><text>return {}<b/></text></script>", "<text> cannot hold <b>"),
        ("<script name='S'><text file='Sail.lua'/></script>", "no attribute 'file'"),
        ("<include file='boats.xml'><type name='T'/></include>", "<include> cannot hold <type>"),
        ("<material name='M'><imported/></material>", "no field 'imported'"),
        ("<texture file='art/bollard.gltf'/>", "'bollard.gltf' is a model"),
        ("<texture file='planks.bmp'/><texture file='art/planks.bmp'/>", "with <texture name="),
    ];
    for (element, cause) in cases {
        let path = studio.write("harbour/bad.xml", format!("<game>\n{element}</game>"));
        assert_mentions(studio.refusal(&path), &["bad.xml:2", cause]);
    }
}

#[test]
fn a_cancelled_import_leaves_nothing() {
    let mut studio = Studio::new();
    let (path, before) = (studio.write_harbour(), studio.snapshot());
    let batch = loam_edit::ImportBatch::read(&[path], Default::default(), &Default::default()).unwrap();
    let progress = std::sync::Arc::<loam_edit::ToolProgress>::default();
    progress.cancel();
    assert_mentions(studio.run(batch.into_watched_command(progress)).unwrap_err(), &["cancelled"]);
    studio.snapshot().assert_same(&before);
}
