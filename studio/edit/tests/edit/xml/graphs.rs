use loam_edit::{Asset, Outcome};
use loam_scene::graph::Source;

use crate::graphs::{DAMAGE, OPEN, remove};
use crate::studio::{Studio, assert_mentions};

const GAME: &str = r#"<game init="Hall">
  <world name="Hall">
    <entity name="Door"/>
    <entity name="Lever">
      <component class="Trigger"><message message="Alarm"><door value="Door"/></message></component>
    </entity>
    <entity name="Plate">
      <component class="Trigger">return { message = { kind = "Open", fields = { door = "Door", time = 3 } } }</component>
    </entity>
    <entity name="Bell"><component class="Trigger"><message value="use"/></component></entity>
  </world>
  <graph name="Alarm">
    <parameter name="door" kind="entity"/>
    <node message="Open"><time value="0,5"/><bind field="door" to="$door"/></node>
    <node message="Damage.lua" to="sender"><amount value="3"/><wire exit="Dead" to="1"/></node>
  </graph>
  <graph name="Open" entry="lift">
    <budget value="20"/><network><fromClients value="no"/></network>
    <parameter name="time" kind="Number"><default value="2"/><max value="9"/></parameter>
    <parameter name="door" kind="Entity"/>
    <node id="wait" message="Delay"/>
    <node id="lift" message="Move" to="$door" next="wait"><by y="3"/><bind field="seconds" to="$time"/></node>
  </graph>
</game>"#;

#[test]
fn graphs_and_messages_can_be_written_by_hand_in_any_order() {
    let mut studio = Studio::new();
    studio.write("Damage.lua", DAMAGE);
    studio.take_in_text("game.xml", GAME);
    assert_eq!(studio.problems(), [""; 0]);
    assert_eq!([studio.wires("Alarm"), studio.wires("Open")], ["1.Done>2 2.Dead>1", "lift.Done>wait"]);
    let (alarm, open) = (studio.graph("Alarm"), studio.graph("Open"));
    assert_eq!((alarm.entry.as_deref(), &alarm.nodes["2"].to, open.budget), (Some("1"), &Source::Sender, 20));
    assert_eq!(Vec::from_iter(open.ordered_parameters().iter().map(|(id, _)| id.as_str())), ["time", "door"]);
    assert!(open.nodes["lift"].at.x < open.nodes["wait"].at.x);
    let show = "for _, it in Editor.OpenWorld('Worlds/Hall'):FindAll('Trigger') do
        local message = it:GetComponent('Trigger').message
        local kind, fields = message.kind, table.clone(message.fields)
        print(if type(kind) == 'string' then kind else `{kind:GetName()} {fields.door:GetName()} {fields.time}`)
    end";
    assert_eq!(studio.lua(show, &[]).unwrap(), ["Alarm Door nil", "Open Door 3", "Use"]);
    assert_eq!(studio.import(&studio.file("game.xml")).outcome, Outcome::Unchanged);
    assert_mentions(studio.export(studio.asset("Graphs/Open"), "Open.xml").1, &["<node id=\"lift\""]);
}

#[test]
fn an_export_comes_back_exactly_even_with_faults_and_hidden_built_ins() {
    let mut studio = Studio::new();
    studio.save_script("Damage", DAMAGE);
    studio.save_script("Odd", "return { wire = 1, node = 'x', Apply = function() end }");
    studio.put_graph("Open", OPEN);
    studio.put_graph("Gone", "{ parameters = { n = { kind = 'Number' } } }");
    let all = "{ parameters = { mood = { kind = 'Enum', members = { 'calm', '7' }, default = '7' }, noise = { kind = 'Asset', of = 'Sound' } },
        nodes = { { kind = 'Open', fields = { time = 1 } }, { kind = 'Odd', fields = { wire = 2, node = '3' } }, { kind = 'Gone', fields = { n = 1 } },
            { kind = 'Damage', fields = { amount = 50 } } } }";
    studio.put_graph("All", all);
    studio.save_script("Use", "return { Go = function(self) self.entity:Send(self.entity, 'All') end }");
    studio.move_to("Graphs/All", "Graphs/Every").unwrap();
    studio
        .with_trigger(
            "trigger.message = { kind = 'Open', fields = { time = 4 } }
            world:Spawn(Editor.CreateType('Types/Lever', trigger.entity)):GetComponent('Trigger').message.fields.door = trigger.entity",
        )
        .unwrap();
    studio.delete("Graphs/Gone", true).unwrap();
    studio.save_script("Damage", &DAMAGE.replace("99", "20"));
    studio.edit_graph("Open", [remove("lift")]).unwrap();

    let (path, text) = studio.export(Asset::SETTINGS, "game.xml");
    assert_mentions(
        &text,
        &["<node id=\"wait\" builtIn=\"Delay\"", "<wire exit=\"Done\" to=\"use\"/>", "<field name=\"wire\""],
    );
    let mut copy = Studio::new();
    assert_mentions(copy.take_in(&path).warnings.join("\n"), &["Empty node has no message"]);
    assert_eq!(copy.export(Asset::SETTINGS, "game.xml").1, text);
    assert_eq!((copy.graph("Every"), copy.graph("Open")), (studio.graph("Every"), studio.graph("Open")));
    assert_eq!(copy.problems(), studio.problems());

    let mut lone = Studio::new();
    lone.take_in(&studio.export(studio.asset("Graphs/Every"), "Every.xml").0);
    assert_eq!(lone.graph("Every"), studio.graph("Every"));
}

#[test]
fn an_error_in_a_graph_names_its_line() {
    let mut studio = Studio::new();
    for (element, words) in [
        ("<node message='Mvoe'/>", "did you mean 'Move'"),
        ("<node/>", "needs the attribute 'message'"),
        ("<node message='Delay' seconds='1'/>", "write <seconds value=\"1\"/>"),
        ("<node message='Delay'><seconds value='-1'/></node>", "at least 0"),
        ("<node message='Use' to='door'/>", "$door"),
        ("<node message='Use' to='$door'/>", "no parameter"),
        ("<node message='Use' next='end'/>", "no node of the graph"),
        ("<node id='a' message='Use' next='a'/>", "no delay and no bound: Use → Use"),
        ("<node id='a' message='Use'/><node id='a' message='Use'/>", "two nodes have the id 'a'"),
        ("<node message='Use'><wire exit='Yes' to='1'/></node>", "has no exit 'Yes'"),
        ("<parameter name='n' kind='Float'/>", "must be one of"),
        ("<parameter name='n' kind='Number'><default value='x'/></parameter>", "must be a number"),
        ("<budjet value='3'/>", "did you mean 'budget'"),
    ] {
        let path = studio.write("Bad.xml", format!("<graph>\n{element}\n</graph>"));
        assert_mentions(studio.refusal(&path), &["Bad.xml:2", words]);
    }
}
