use std::fmt::Debug;
use std::sync::Arc;

use glam::{Quat, Vec3};
use loam_scene::codec::{Codec, EntityDecoder, decode_rows, encode_rows};
use loam_scene::*;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::stage::*;

fn key(bits: u64) -> Key {
    Key::from_bits(bits).unwrap()
}

fn values() -> impl Strategy<Value = Value> {
    let float = || -1e30..1e30_f32;
    let keys = || (1..1_u64 << 63).prop_map(key);
    let leaf = prop_oneof![
        Just(Value::Nil),
        any::<bool>().prop_map(Value::Bool),
        prop_oneof![any::<i64>(), Just(i64::MIN), Just(i64::MAX)].prop_map(Value::Integer),
        (-1e300..1e300).prop_map(Value::Number),
        any::<String>().prop_map(|text| text.as_str().into()),
        prop::array::uniform3(float()).prop_map(|parts| Vec3::from(parts).into()),
        prop::array::uniform4(float()).prop_map(|parts| Color(parts).into()),
        prop::array::uniform4(float()).prop_map(|parts| Quat::from_array(parts).into()),
        keys().prop_map(Value::Asset),
        keys().prop_map(Value::Entity),
    ];
    leaf.prop_recursive(4, 30, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from_iter),
            prop::collection::vec(("[a-cя]{0,2}", inner), 0..6).prop_map(|entries| Record::from_iter(entries).into()),
        ]
    })
}

fn rows() -> Vec<Entity> {
    let inherited = |state| Origin::Inherited { instance: key(7), source: key(8), state };
    let states = [OverrideState::Present, OverrideState::Removed, OverrideState::Extended("Дверь".to_owned().into())];
    let values = one("stops", entities(&[key(3)])).with("tint", Color::BLACK);
    let component = |role, class| Component {
        key: key(9),
        class,
        role,
        label: Some("front".into()),
        enabled: Some(false),
        values: values.clone(),
    };
    let row = |origin| Entity {
        parent: Some(key(5)),
        order: SortKey::spread(Some(&SortKey::from_index(0)), Some(&SortKey::from_index(1)), 1).remove(0),
        origin,
        transform: one("position", Vec3::X),
        components: [
            component(Role::Own, ClassId::BuiltIn("FromTheFuture".into())),
            component(Role::Override, ClassId::Script(key(4))),
            component(Role::Removal, builtin::MESH.id.clone()),
        ]
        .into(),
        ..Entity::named("门")
    };
    [Origin::Own, Origin::Instance(key(6))].into_iter().chain(states.map(inherited)).map(row).collect()
}

fn broken_script() -> Script {
    let limited =
        Field { former_names: vec!["was".into()], max_length: Some(3), required: true, ..Field::entity("lever") };
    let mut fields = vec![limited, Field::list("hits", Field::integer("", 3))];
    fields.extend(
        [&builtin::MESH, &builtin::TRANSFORM, &builtin::WORLD_SETTINGS].iter().flat_map(|class| class.fields.clone()),
    );
    // Its filter is not stored, since no script's field can have one.
    fields.retain(|field| field.name != "rules");
    let injection = Injection {
        name: "body".into(),
        class: "Body".into(),
        optional: true,
        label: None,
        from: Some("lever".into()),
    };
    let custom = Some(loam_scene::CustomKind { script: key(5), name: "Duration".into(), is_text: true });
    let predecessors = vec!["delay".into()];
    fields.push(Field { is_slider: true, step: Some(0.5), custom, predecessors, ..Field::number("wait", 1.0) });
    let button = loam_scene::Button { name: "try".into(), method: "Open".into(), tip: "Once".into() };
    let members = vec!["wait".into(), "try".into()];
    let group = loam_scene::Group { title: "Timing".into(), tip: "When".into(), starts_collapsed: true, members };
    let class = Class {
        injections: vec![injection],
        recipe: vec!["Mesh".into()],
        buttons: vec![button],
        groups: vec![group],
        ..Class::built_in("Door", "Opens.", fields)
    };
    let error =
        ScriptError { script: Some(key(4)), name: "Door".into(), line: Some(2), message: "Expected 'end'".into() };
    Script {
        text: "new".into(),
        loaded: Some(LoadedScript { text: "old".into(), class: Arc::new(class), bytecode: None }),
        error: Some(error.clone()),
        bindings: vec![("Body".into(), key(2))],
        warnings: vec![error],
    }
}

#[track_caller]
fn assert_exact<T: Codec + PartialEq + Debug>(original: &T) {
    let bytes = original.to_bytes();
    assert_eq!(T::from_bytes(&bytes).as_ref(), Ok(original));
    assert!((0..bytes.len()).all(|length| T::from_bytes(&bytes[..length]).is_err()));
    assert!(T::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

/// What damaged bytes decode to, if anything, must itself be storable.
fn decode_damaged<T: Codec>(original: &T, damage: &[(Index, u8)]) -> Option<T> {
    let mut bytes = original.to_bytes();
    damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
    let decoded = T::from_bytes(&bytes).ok()?;
    assert_eq!(T::from_bytes(&decoded.to_bytes()).unwrap().to_bytes(), decoded.to_bytes());
    Some(decoded)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_value_comes_back_and_only_from_all_its_bytes(value in values()) {
        assert_exact(&value);
    }

    #[test]
    fn damaged_bytes_give_an_error_or_something_sound(damage in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        decode_damaged(&rows(), &damage);
        decode_damaged(&broken_script(), &damage);
        prop_assert!(decode_damaged(&Shape::Plane.mesh(), &damage).is_none_or(|mesh| mesh.is_consistent()));
    }
}

#[test]
fn rows_scripts_and_meshes_come_back_and_only_from_all_their_bytes() {
    let mut decoder = EntityDecoder::default();
    for row in rows() {
        assert_exact(&row);
        assert_eq!(decoder.decode(&row.to_bytes()), Ok(row));
    }
    assert_exact(&broken_script());
    assert_exact(&Script { text: "old".into(), error: None, ..broken_script() });
    assert_exact(&Shape::Wedge.mesh());
}

#[test]
fn the_stored_form_of_a_row_does_not_drift() {
    let row = Entity { order: SortKey::from_index(2), transform: one("s", -2), ..Entity::named("A") };
    assert_eq!(row.to_bytes(), b"\0\x04\0\0\x01\x04name\x04\x01A\x01\x01s\x02\x03\0");
}

#[test]
fn bytes_that_no_encoder_writes_are_refused() {
    let cases: [(&[u8], &str); 7] = [
        (&[10, 1].repeat(100_000), "nests too deeply"),
        (&[10, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f], "ends too soon"),
        (&[11, 2, 1, b'b', 0, 1, b'a', 0], "out of order"),
        (&[4, 1, 0xff], "not UTF-8"),
        (&[9, 0, 0, 0, 0, 0, 0, 0, 0], "out of range"),
        (&Value::Vector(Vec3::NAN).to_bytes(), "not finite"),
        (&[99], "no known kind"),
    ];
    for (bytes, cause) in cases {
        assert_mentions(Value::from_bytes(bytes).unwrap_err(), cause);
    }
}

#[test]
fn the_deepest_value_allowed_can_be_stored() {
    assert_exact(&(0..Value::MAX_DEPTH).fold(Value::Nil, |inner, _| one("x", inner).into()));
}

#[test]
fn a_structure_that_has_grown_reads_what_was_stored_before() {
    #[derive(Debug, PartialEq)]
    struct Old {
        name: String,
    }
    #[derive(Debug, PartialEq)]
    struct New {
        name: String,
        size: u32,
    }
    loam_scene::struct_codec!(Old { name });
    loam_scene::struct_codec!(New { name; size });

    let stored = vec![Old { name: "a".into() }, Old { name: "b".into() }].to_bytes();
    assert_eq!(stored, b"\x02\x01\x01a\x01\x01b");
    let read = Vec::<New>::from_bytes(&stored).unwrap();
    assert_eq!(read, [New { name: "a".into(), size: 0 }, New { name: "b".into(), size: 0 }]);

    let grown = New { name: "a".into(), size: 7 };
    assert_eq!(New::from_bytes(&grown.to_bytes()).as_ref(), Ok(&grown));
    assert_mentions(Old::from_bytes(&grown.to_bytes()).unwrap_err(), "this version does not know");
    assert_mentions(New::from_bytes(&[0]).unwrap_err(), "too few parts");
}

/// Every kind of row, then `count` more in groups of 100, with names of their own and values in common.
fn world_rows(count: u64) -> Vec<(Key, Arc<Entity>)> {
    let plain = |index: u64| Entity {
        parent: (index >= 100).then(|| key(1000 + index % 100)),
        order: SortKey::from_index((count - index) as usize),
        components: [Component::new(builtin::MESH.id.clone(), one("shape", "Sphere"))].into(),
        ..Entity::named(&format!("e{index}"))
    };
    let special = rows().into_iter().zip(0..).map(|(row, index)| (key((1 << 63) - 1 - index), row));
    special
        .chain((0..count).map(|index| (key(1000 + index), plain(index))))
        .map(|(key, row)| (key, row.into()))
        .collect()
}

#[test]
fn a_world_of_many_batches_comes_back_whole_with_siblings_in_order() {
    let mut rows = world_rows(10_000);
    let bytes = encode_rows(&rows);
    rows.reverse();
    assert!(encode_rows(&rows) == bytes);
    let decoded = decode_rows(&bytes).unwrap();
    rows.sort_by_key(|(key, row)| (row.parent, row.order.clone(), *key));
    assert!(decoded == rows);
    assert_eq!(decode_rows(&encode_rows(&[])), Ok(Vec::new()));

    let children = |rows| World::from_rows(rows, &Assets::default()).children(Some(key(1007))).to_vec();
    assert_eq!(children(decoded), Vec::from_iter((1..100).rev().map(|group| key(1007 + group * 100))));
    assert_eq!(children(world_rows(10_000)), children(rows));
}

#[test]
fn a_damaged_world_is_refused_or_read_without_a_panic() {
    let bytes = encode_rows(&world_rows(3));
    for place in 0..bytes.len() {
        assert!(decode_rows(&bytes[..place]).is_err());
        for flipped in [0x01, 0x80, 0xff] {
            let mut damaged = bytes.clone();
            damaged[place] ^= flipped;
            decode_rows(&damaged).map(|rows| World::from_rows(rows, &Assets::default())).ok();
        }
    }
}
