//! Entities that XML put beneath an inherited child, when that child leaves its type.

use loam_scene::Key;

use super::{Remote, converge};
use crate::support::{Desk, assert_mentions};

const DELETE_MAST: &str = "Editor.OpenType('Types/Ship'):Find('Mast'):Destroy()";

/// The world `Yard` has these entities, and the type `Ship` a `Mast`.
fn desk_with_yard(entities: &str) -> Desk {
    let desk = Desk::new();
    let ship = r#"<type name="Ship"><entity name="Mast" key="1000000000000001"/></type>"#;
    desk.write("game.xml", format!(r#"<game>{ship}<world name="Yard">{entities}</world></game>"#));
    desk.ok("import", &["game.xml"]);
    desk
}

#[test]
fn one_with_a_key_stays_in_the_tree_like_any_addition() {
    let flag = r#"<override child="Mast"><entity name="Flag" key="1000000000000003"/></override>"#;
    let ana = desk_with_yard(&format!(r#"<entity name="Boat" type="Ship">{flag}</entity>"#));
    let remote = Remote::of(&ana);
    ana.lua(DELETE_MAST);
    ana.sync();
    let ben = remote.desk();
    assert_eq!(ben.lua("print(Editor.OpenWorld('Worlds/Yard'):Find('Flag'):GetParent():GetName())"), "Mast");
    converge(&[ana, ben]);
}

#[test]
fn one_that_has_lost_its_place_stops_no_sync_or_clone() {
    let [mast, boat] = ["1000000000000001", "1000000000000002"].map(|text| text.parse::<Key>().unwrap());
    let ana = desk_with_yard(&format!(
        r##"<entity name="Boat" type="Ship" key="{boat}"><override child="Mast" hidden="true"/></entity>
        <entity name="Flag" parent="#{}"/>"##,
        boat.derive(mast)
    ));
    let remote = Remote::of(&ana);
    let ben = remote.desk();
    for edit in [
        DELETE_MAST,
        "Editor.OpenWorld('Worlds/Yard'):Find('Boat'):SetName('Ark')",
        "Editor.OpenWorld('Worlds/Yard'):Find('Ark'):Destroy()",
    ] {
        ana.lua(edit);
        ben.lua("Editor.OpenWorld('Worlds/Yard'):CreateEntity('Buoy')");
        [&ana, &ben, &ana].into_iter().for_each(|desk| _ = desk.sync());
        let new = Desk::bare();
        assert_mentions(
            &new.raw(&["clone", &remote.url(), "p.mud"]).err,
            &["Worlds/Yard", "'Flag'", "outside the tree"],
        );
        assert_eq!([ben.content(), new.content()], [ana.content(), ana.content()]);
    }
}

#[test]
fn what_teammates_would_refuse_is_not_sent() {
    let ana =
        desk_with_yard(r##"<entity name="Knot" key="1000000000000002" parent="#1000000000000002" kept="true"/>"##);
    let remote = Remote::empty("main");
    assert_mentions(&ana.fails("sync", &["--remote", &remote.url()]), &["cannot be committed", "'Knot'"]);
    assert_eq!(remote.git(&["branch"]), "");
}
