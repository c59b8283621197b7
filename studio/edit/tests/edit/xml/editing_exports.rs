//! What people do to an exported file: paste, move, and delete keys.

use crate::studio::{Studio, assert_mentions};

const GATE: &str = r#"<entity name="Gate" key="0000000000100001" order="0">
  <component class="Sail.lua"><home entity="Knob #0000000000100002"/></component>
  <entity name="Knob" key="0000000000100002" order="0"/>
</entity>"#;
const WALL: &str = r#"<entity name="Wall" key="0000000000100003" order="1"/>"#;

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("Sail.lua", super::SAIL);
    studio
}

#[test]
fn a_pasted_entity_goes_where_it_was_pasted_once_its_keys_are_gone() {
    let mut studio = studio();
    let path = studio.write("Yard.xml", format!("<world>{GATE}{WALL}{GATE}</world>"));
    assert_mentions(studio.refusal(&path), &["Yard.xml:4", "used at line 1", "remove the 'key' of a copy"]);

    let copy = GATE.replace("Gate", "Copy").replace(" key=\"0000000000100001\"", "");
    let copy = copy.replace(" key=\"0000000000100002\"", "");
    let report = studio.take_in_text("Yard.xml", &format!("<world>{GATE}{WALL}{copy}</world>"));
    assert_eq!(studio.world().children(None), ["Gate", "Wall", "Copy"].map(|name| studio.named(name)));
    assert_eq!(report.warnings.len(), 1);
    assert_mentions(&report.warnings[0], &["line 5", "a farther 'Knob'"]);
}

#[test]
fn a_move_that_its_order_undoes_is_warned_of() {
    let report = studio().take_in_text("Yard.xml", &format!("<world>{WALL}\n{GATE}</world>"));
    assert_mentions(report.warnings.concat(), &["line 2", "before the entity at line 1"]);
}

#[test]
fn overrides_find_a_type_whose_keys_were_deleted_or_say_that_they_cannot() {
    let mut studio = studio();
    let report = studio.take_in_text(
        "game.xml",
        "<game><type name='Lamp'><component class='Light'/></type><world name='Street'><entity type='Lamp'>
          <component class='Light' key='0000000000100001' override='true'><range value='77'/></component>
          <remove class='Mesh' key='0000000000100002'/>
          <override child='Shade #0000000000100003' hidden='true'/>
        </entity></world></game>",
    );
    assert_eq!(studio.field("Lamp", "Light", "range"), 77.0.into());
    assert_eq!(report.warnings.len(), 2);
    assert_mentions(report.warnings.concat(), &["line 3: the entity inherits no Mesh", "line 4: this has no effect"]);
}

#[test]
fn an_override_that_only_leads_to_another_is_not_stored() {
    let mut studio = studio();
    studio.take_in_text(
        "game.xml",
        "<game><type name='Lamp'><entity name='Arm'><entity name='Bulb'/></entity></type><world name='Street'>
          <entity type='Lamp'><override child='Arm'><override child='Bulb' hidden='true'/></override></entity>
        </world></game>",
    );
    let (_, text) = studio.export(studio.main, "Street.xml");
    assert!(text.contains("child=\"Bulb") && !text.contains("child=\"Arm"), "{text}");
}
