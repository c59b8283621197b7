//! Edits to different things, which never conflict.

use super::{DOOR, converge, team};

#[test]
fn three_people_change_one_entity_and_add_children_to_it() {
    let (_remote, desks) = team();
    let edits = [
        "gate:GetComponent('Door').speed = 5 world:CreateEntity('A', gate)",
        "gate:GetComponent('Door').label = 'North' gate:CreateComponent('Light') world:CreateEntity('B', gate)",
        "gate.transform.position = Math.Vector3(1, 2, 3) gate:SetName('Portal') world:CreateEntity('C', gate)",
    ];
    desks.iter().zip(edits).for_each(|(desk, edit)| _ = desk.lua(&format!("local gate = world:Find('Gate') {edit}")));
    converge(&desks);
    let seen = desks[0].lua(
        "local gate = world:Find('Portal') local door = gate:GetComponent('Door')
        print(door.speed, door.label, gate.transform.position.z, gate:GetComponent('Light') ~= nil, #gate:GetChildren())",
    );
    assert_eq!(seen, "5\tNorth\t3\ttrue\t4");
}

#[test]
fn scripts_merge_by_line_and_follow_their_moves() {
    let (_remote, desks) = team();
    desks[0].put_script("Door", &DOOR.replace("speed = 2", "speed = 6"));
    desks[1].put_script("Door", &DOOR.replace("'Gate'", "'Portal'"));
    desks[2].ok("mv", &["Scripts", "Code"]);
    converge(&desks);
    assert_eq!(desks[2].script("Code/Door"), DOOR.replace("speed = 2", "speed = 6").replace("'Gate'", "'Portal'"));
    assert_eq!(desks[2].speed(), 6);
}

#[test]
fn a_rename_a_move_and_an_edit_of_one_asset_all_hold() {
    let (_remote, desks) = team();
    desks[0].ok("mv", &["Worlds/Main", "Worlds/Castle"]);
    desks[1].ok("mv", &["Worlds/Main", "Scripts/"]);
    desks[2].set_speed(4);
    converge(&desks);
    desks[0].ok("mv", &["Scripts/Castle", "Worlds/Main"]);
    assert_eq!(desks[0].speed(), 4);
}

#[test]
fn two_people_who_each_make_the_same_folder_share_it() {
    let (_remote, desks) = team();
    desks[0].put_texture("Stone", 90);
    desks[1].put_texture("Sand", 200);
    converge(&desks);
    assert!(desks[2].has_texture_of("Stone", &desks[0]) && desks[2].has_texture_of("Sand", &desks[1]));
}

#[test]
fn the_same_change_twice_is_no_conflict() {
    let (_remote, desks) = team();
    for desk in &desks[..2] {
        desk.set_speed(5);
        desk.lua("world:Find('Lamp'):Destroy()");
    }
    converge(&desks);
    assert_eq!((desks[2].speed(), desks[2].names().as_str()), (5, "Gate Lever"));
}

#[test]
fn a_type_and_an_override_of_its_instance_merge() {
    let (_remote, desks) = team();
    desks[0].lua("Editor.CreateType('Types/Gate', world:Find('Gate'))");
    converge(&desks);
    desks[1].lua("Editor.OpenType('Types/Gate'):Find('Lever').transform.scale = Math.Vector3(2, 2, 2)");
    desks[2].lua("local lever = world:Find('Lever') lever:SetName('Handle') world:CreateEntity('Knob', lever)");
    converge(&desks);
    assert_eq!(
        desks[0].lua("print(world:Find('Handle').transform.scale.x, world:Find('Knob'):GetParent():GetName())"),
        "2\tHandle"
    );
}

#[test]
fn a_folder_that_two_people_made_is_not_reported_as_deleted() {
    let (_remote, [ana, ben, _]) = team();
    ana.lua("Editor.CreateMaterial('Paints/Red')");
    ben.lua("Editor.CreateMaterial('Paints/Blue')");
    ana.sync();
    // One of the two folders gives way, so one of these syncs replaces its own.
    for (desk, expected) in [(&ben, "Added Paints/Red"), (&ana, "Added Paints/Blue")] {
        let report = desk.sync();
        assert_eq!(Vec::from_iter(report.lines().filter(|line| line.contains("Paints"))), [expected]);
    }
}
