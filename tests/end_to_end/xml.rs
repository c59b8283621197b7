use crate::support::{Desk, assert_mentions};

#[test]
fn every_template_comes_back_as_the_same_bytes_and_plays_the_same() {
    for template in ["empty", "platformer", "lunar-cargo", "arena", "courtyard"] {
        let desk = Desk::with_template(template);
        for (asset, name) in [(".", "game.xml"), ("Worlds/Main", "Main.xml")] {
            let (other, file) = (Desk::new(), desk.path(name));
            desk.ok("export", &[asset, name]);
            assert!(desk.ok("import", &[name, "--strict"]).starts_with("Unchanged "), "{template}");
            other.ok("import", &[file.to_str().unwrap(), "--strict"]);
            other.ok("export", &[asset, "again.xml"]);
            assert!(
                std::fs::read(&file).unwrap() == std::fs::read(other.path("again.xml")).unwrap(),
                "{template} {asset}"
            );
            other.ok("check", &[]);
            let play = ["--world", "Worlds/Main", "--headless", "--frames", "5"];
            // A world goes without the project's settings, which name the arena's avatar.
            let lacks_avatar = template == "arena" && asset != ".";
            assert_eq!(other.ok("play", &play), if lacks_avatar { String::new() } else { desk.ok("play", &play) });
            assert!(asset != "." || other.paths() == desk.paths(), "{template}");
        }
    }
}

#[test]
fn a_written_game_plays_and_its_errors_come_a_line_each() {
    let desk = Desk::new();
    desk.write("Bell.lua", "local Bell = { note = 'C' }\nfunction Bell:OnStart() print(self.note) end\nreturn Bell");
    let game = |note: &str| {
        format!(
            "<game init='Tower'>\n<world name='Tower'><entity><component class='Bell.lua'>\n{note}</component></entity></world></game>"
        )
    };
    desk.write("game.xml", game("<nose value='G'/>\n<note x='1'/>"));
    assert_mentions(
        &desk.fails("import", &["game.xml"]),
        &["error: game.xml:3: Bell has no field 'nose'", "error: game.xml:4: "],
    );
    assert_eq!(desk.paths(), ["Worlds/Main"]);
    desk.write("game.xml", game("<note value='G'/>"));
    assert_eq!(
        desk.ok("import", &["game.xml"]),
        "Imported Worlds/Tower\n  Imported Scripts/Bell\n  Updated Project settings\n"
    );
    assert_eq!(desk.ok("play", &["--headless", "--frames", "1"]), "G\n");
    assert_mentions(&desk.fails("export", &[".", "game.glb"]), &["must end in .xml"]);
}
