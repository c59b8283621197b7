//! Graphs in a pack.

use loam_scene::{Library, MessageKind};

use super::{BUILD, add_script, build, desk, packed};
use crate::support::assert_mentions;

#[test]
fn a_pack_holds_the_graphs_that_are_reached_and_a_change_to_one_checks_its_senders_again() {
    let desk = desk();
    add_script(&desk, "Damage", "return { amount = 1, Cost = 5, Apply = function() end }");
    add_script(&desk, "Caster", "return { Cast = function(self) self.entity:Send(self.entity, 'Spell') end }");
    let hit = |most: u32| {
        format!(
            "Editor.SetGraph('Graphs/Hit', {{ description = 'A private note',
                parameters = {{ power = {{ kind = 'Number', max = {most} }} }},
                nodes = {{ {{ kind = 'Damage', bind = {{ amount = '$power' }} }} }} }})"
        )
    };
    desk.lua(&hit(9));
    desk.lua(
        "Editor.SetGraph('Graphs/Spell', { nodes = { { kind = 'Use' } } })
         Editor.SetGraph('Graphs/Unused', {})
         local trap = world:CreateEntity('Trap')
         trap:CreateComponent('Caster')
         trap:CreateComponent('Trigger', { message = { kind = 'Hit', fields = { power = 7 } } })",
    );
    let report = build(&desk);
    let game = packed(&desk);
    assert_eq!(Vec::from_iter(game.graph_names().iter().map(|(name, _)| name.as_str())), ["Hit", "Spell"]);
    let class = |name| game.message_class(&game.find_message(name).unwrap()).unwrap();
    assert_eq!((class("Hit").fields[0].max, class("Damage").traits.cost), (Some(9.0), 5));
    let spell = MessageKind::Asset(report.key("Graphs/Spell"));
    assert_eq!(game.resolve_message(report.key("Scripts/Caster"), "Spell"), Some(spell));
    assert!(class("Hit").doc.is_empty());

    desk.lua(&hit(5));
    assert_mentions(&desk.fails("build", &BUILD), &["'Trap'", "field 'power' must be at most 5"]);
}
