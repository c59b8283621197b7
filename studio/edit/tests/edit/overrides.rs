//! Reverting, applying and unpacking, through edit scripts.

use crate::studio::{Studio, assert_mentions};

const PRELUDE: &str = "local world = Editor.OpenWorld('Worlds/Main')
    local a, b, key = world:Find('A'), world:Find('B'), world:Find('Key')
    local function link(entity) return entity:GetComponent('Link') end
    local function overrides(...)
        local all = {}
        for _, it in Editor.GetOverrides(...) do
            table.insert(all, it.description .. (if it.orphaned then '?' else ''))
        end
        table.sort(all)
        return table.concat(all, ', ')
    end
    ";

/// Two instances of `Gate(Lever, Door(Knob))`, whose lever points at its door, and a `Key` beside them.
fn gates() -> Studio {
    let mut studio = Studio::new();
    studio.save_script("Link", "return { to = Field.Entity(), all = Field.List(Field.Entity()), speed = 1, hits = 1 }");
    run(
        &mut studio,
        "local lever, door = world:CreateEntity('Lever'), world:CreateEntity('Door')
        world:CreateEntity('Knob', door)
        door:CreateComponent('Light')
        lever:CreateComponent('Link', { to = door })
        local gate = Editor.CreateType('Types/Gate', { lever, door })
        assert(link(lever).to == door and lever:GetParent():GetName() == 'Gate')
        lever:GetParent():SetName('A')
        world:Spawn(gate):SetName('B')
        world:CreateEntity('Key')",
    );
    studio
}

/// Also checks that the step is stored, undone and redone exactly.
#[track_caller]
fn run(studio: &mut Studio, lua: &str) -> String {
    let (before, steps) = (studio.snapshot(), studio.labels().len());
    let printed = studio.lua(&format!("{PRELUDE}{lua}"), &[]).unwrap().join("\n");
    let (after, outline) = (studio.snapshot(), studio.outline());
    if studio.labels().len() > steps {
        studio.undo().unwrap();
        studio.snapshot().assert_same(&before);
        studio.redo().unwrap();
        studio.snapshot().assert_same(&after);
        assert_eq!(studio.outline(), outline);
    }
    studio.restart();
    assert_eq!(studio.outline(), outline);
    assert_eq!(studio.problems().is_empty(), !printed.contains('?'), "only orphans are problems");
    printed
}

fn refusal(studio: &mut Studio, lua: &str) -> String {
    studio.lua(&format!("{PRELUDE}{lua}"), &[]).unwrap_err().to_string()
}

const ONE_OF_EACH: &str = "link(a:Find('Lever')).speed = 5
    a.transform.position, a.transform.scale = Math.Vector3(1, 0, 0), Math.Vector3(2, 2, 2)
    a:Find('Door'):RemoveComponent('Light')
    a:Find('Door'):CreateComponent('Link', { to = a:Find('Lever') })
    a:Find('Knob'):Destroy()
    world:CreateEntity('Chain', a:Find('Door'))";

#[test]
fn every_kind_of_override_is_listed_and_reverted() {
    let mut studio = gates();
    run(&mut studio, ONE_OF_EACH);
    let on_door = "Chain: added, Door: Light removed, Door: Link added, Knob: removed";
    assert_eq!(run(&mut studio, "print(overrides(a))"), format!("A: scale, {on_door}, Lever: Link.speed"));
    assert_eq!(run(&mut studio, "print(overrides(a:Find('Door')))"), on_door);
    assert_eq!(run(&mut studio, "Editor.RevertOverrides(a) print(overrides(a), a.transform.position.x)"), "\t1");
    assert_eq!(studio.outline(), "A(Lever, Door(Knob)), B(Lever, Door(Knob)), Key");
    assert_eq!(studio.world().rows().count(), 3);
}

#[test]
fn applying_an_instance_gives_the_others_its_changes_with_their_own_references() {
    let mut studio = gates();
    run(&mut studio, ONE_OF_EACH);
    run(
        &mut studio,
        "local chain = a:Find('Chain')
        link(a:Find('Lever')).to = chain
        key:CreateComponent('Link', { to = chain })
        assert(#Editor.ApplyOverrides(a) == 0 and overrides(a) == '')
        assert(link(key).to == chain and chain == a:Find('Chain'))
        assert(link(b:Find('Lever')).speed == 5 and link(b:Find('Lever')).to == b:Find('Chain'))
        assert(link(b:Find('Door')).to == b:Find('Lever') and not b:Find('Door'):HasComponent('Light'))
        assert(b.transform.scale.x == 2 and b.transform.position.x == 0)",
    );
    assert_eq!(studio.outline(), "A(Lever, Door(Chain)), B(Lever, Door(Chain)), Key");
    assert_eq!(studio.world().rows().count(), 3);
}

#[test]
fn one_field_or_component_goes_by_itself() {
    run(
        &mut gates(),
        "local mine, other = link(a:Find('Lever')), link(b:Find('Lever'))
        mine.speed, mine.hits, mine.enabled = 5, 6, false
        a:Find('Lever').transform.position = Math.Vector3(0, 3, 0)
        Editor.ApplyOverrides(mine, 'speed')
        assert(other.speed == 5 and other.hits == 1 and other.enabled)
        Editor.RevertOverrides(mine, 'hits')
        Editor.ApplyOverrides(mine)
        assert(other.hits == 1 and not other.enabled and overrides(a) == 'Lever: position')
        Editor.ApplyOverrides(mine.transform)
        assert(other.transform.position.y == 3)
        assert(not pcall(Editor.ApplyOverrides, mine, 'sped'))",
    );
}

#[test]
fn references_out_of_the_instance_stay_with_it() {
    let mut studio = gates();
    run(&mut studio, "link(a:Find('Lever')).to = key");
    assert_mentions(refusal(&mut studio, "Editor.ApplyOverrides(a)"), &["Lever: Link.to", "not part of the type"]);
    let left = run(
        &mut studio,
        "local chain = world:CreateEntity('Chain', a)
        chain:CreateComponent('Link', { all = { key, chain }, to = a })
        assert(#Editor.ApplyOverrides(a) == 2)
        assert(link(chain).all[1] == key and link(chain).all[2] == chain and link(chain).to == a)
        local other = b:Find('Chain')
        assert(#link(other).all == 1 and link(other).all[1] == other and link(other).to == b)
        print(overrides(a))",
    );
    assert_eq!(left, "Chain: Link.all, Lever: Link.to");
}

#[test]
fn applying_cannot_make_a_type_hold_itself() {
    let mut studio = gates();
    run(&mut studio, "b:SetParent(a)");
    assert_mentions(refusal(&mut studio, "Editor.ApplyOverrides(a)"), &["Types/Gate", "contain itself"]);
    assert_eq!(studio.outline(), "A(Lever, Door(Knob), B(Lever, Door(Knob))), Key");
}

#[test]
fn an_override_outlasts_a_type_that_comes_to_agree_and_then_differs() {
    run(
        &mut gates(),
        "local mine, inType = link(a:Find('Lever')), link(Editor.OpenType('Types/Gate'):Find('Lever'))
        mine.speed = 2
        inType.speed = 2
        inType.speed = 1.5
        assert(mine.speed == 2 and link(b:Find('Lever')).speed == 1.5)",
    );
}

#[test]
fn orphaned_overrides_are_listed_and_can_be_removed() {
    let mut studio = gates();
    let orphans = run(
        &mut studio,
        "link(a:Find('Lever')).speed = 5
        a:Find('Door'):GetComponent('Light').range = 2
        a:Find('Door'):SetName('Hatch')
        world:CreateEntity('Tassel', a:Find('Knob'))
        local gate = Editor.OpenType('Types/Gate')
        gate:Find('Lever'):Destroy()
        gate:Find('Knob'):Destroy()
        gate:Find('Door'):RemoveComponent('Light')
        print(overrides(a))",
    );
    assert_eq!(orphans, "Hatch: Light.range?, Hatch: name, Missing part: Link.speed?, Tassel: added?");
    assert_eq!(run(&mut studio, "Editor.RemoveOrphanedOverrides(a) print(overrides(a))"), "Hatch: name");
    assert_eq!(studio.outline(), "A(Hatch), B(Door), Key");
}

#[test]
fn an_extended_type_follows_its_base_in_every_world() {
    let mut studio = gates();
    run(
        &mut studio,
        "local heavy = Editor.ExtendType('Types/Heavy', 'Types/Gate')
        local placed = Editor.CreateWorld('Worlds/Other'):Spawn(heavy)
        link(placed:Find('Lever')).speed = 9
        Editor.ApplyOverrides(placed)
        link(Editor.OpenType('Types/Gate'):Find('Lever')).hits = 4
        local lever = link(placed:Find('Lever'))
        assert(lever.speed == 9 and lever.hits == 4 and lever.to == placed:Find('Door'))
        assert(link(a:Find('Lever')).speed == 1)",
    );
    assert_mentions(refusal(&mut studio, "Editor.ExtendType('Types/No', 'Worlds/Main')"), &["only a type or a model"]);
}

#[test]
fn moving_a_part_within_the_type_follows_what_each_instance_removed() {
    let mut studio = gates();
    run(&mut studio, "a:Find('Lever'):Destroy()");
    let gate = "local gate = Editor.OpenType('Types/Gate')";
    run(&mut studio, &format!("{gate} gate:Find('Door'):SetParent(gate:Find('Lever'))"));
    assert_eq!(studio.outline(), "A, B(Lever(Door(Knob))), Key");
}

#[test]
fn unpacking_changes_nothing_seen_and_keeps_inner_instances() {
    let mut studio = gates();
    run(
        &mut studio,
        "link(a:Find('Lever')).speed = 5
        a:Find('Door'):CreateComponent('Link', { to = key })
        Editor.CreateType('Types/Yard', { a, key })
        link(a:Find('Lever')).hits = 6
        a:Find('Door'):RemoveComponent('Light')
        a:Find('Knob'):Destroy()
        world:CreateEntity('Chain', a:Find('Lever'))
        b:CreateComponent('Link', { all = { a:Find('Door'), key } })",
    );
    let outline = studio.outline();
    run(
        &mut studio,
        "local yard, lever = world:Find('Yard'), link(a:Find('Lever'))
        Editor.Unpack(yard)
        assert(yard:GetType() == nil and a:GetType() == Editor.Asset('Types/Gate'))
        assert(lever.speed == 5 and lever.hits == 6 and lever.to == a:Find('Door'))
        assert(link(a:Find('Door')).to == key and link(b).all[1] == a:Find('Door') and link(b).all[2] == key)
        assert(not a:Find('Door'):HasComponent('Light'))
        Editor.Unpack(a)
        Editor.OpenType('Types/Gate'):Find('Door'):SetName('Hatch')
        assert(lever.hits == 6 and lever.to:GetName() == 'Door' and link(b).all[1] == lever.to)",
    );
    assert_eq!(studio.outline(), outline.replace("B(Lever, Door", "B(Lever, Hatch"));
    assert_mentions(refusal(&mut studio, "Editor.Unpack(key)"), &["'Key' is not an instance"]);
}

#[test]
fn a_mirrored_instance_stays_mirrored_and_mirrors_no_other() {
    let mut studio = gates();
    run(&mut studio, "Arrange.Mirror(a, 'x', 3)");
    for verb in ["Revert", "Apply"] {
        let scales = format!(
            "link(a:Find('Lever')).speed = 2 Editor.{verb}Overrides(a)
            print(overrides(a), a.transform.scale.x, b.transform.scale.x)"
        );
        assert_eq!(run(&mut studio, &scales), "\t-1\t1");
    }
}

#[test]
fn mirroring_is_judged_against_a_type_that_is_mirrored_itself() {
    let lua = "Arrange.Mirror(key, 'x', 0)
        local other = world:Spawn(Editor.CreateType('Types/Key', key))
        Arrange.Mirror(other, 'x', 3)
        other:CreateComponent('Light')
        Editor.ApplyOverrides(other)
        print(key.transform.scale.x, other.transform.scale.x)
        key.transform.scale *= 2
        print(overrides(key))";
    assert_eq!(run(&mut gates(), lua), "-1\t1\nKey: scale");
}
