//! Rows to XML and back, with no schema and no project.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Quat, Vec3};
use loam_formats::xml::{Rows, Tracked, read_tracked, write_tracked};
use loam_scene::bulk::{BULK, Data};
use loam_scene::codec::Codec;
use loam_scene::{
    ClassId, Color, Component, Entity, Key, Name, Origin, OverrideState, Record, Role, SortKey, Value,
    rotation_from_degrees,
};

const WORDS: &[&str] = &[
    "", " ", "\n", "\r\n", "\t", "\0", "\u{1b}", "\u{85}", "\u{ffff}", "<", "&amp;", "\"", "]]>", "_x0041", "_",
    "x005F_", "item", "field", "name", "xmlns", "true", "12", "1e3", "inf", "-0", "a.lua", "Ω", "字", "Mesh", "#", "-",
    "--",
];

fn text(random: &mut Rng) -> Name {
    (0..random.usize(1..4)).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<String>().into()
}

fn key(random: &mut Rng) -> Key {
    Key::from_bits(random.u64(1 << 16..1 << 63)).unwrap()
}

fn float(random: &mut Rng) -> f32 {
    Some(f32::from_bits(random.u32(..))).filter(|float| float.is_finite()).unwrap_or(-0.0)
}

fn value(random: &mut Rng, depth: usize) -> Value {
    match random.u8(..if depth < 3 { 14 } else { 11 }) {
        0 => Value::Nil,
        1 => random.bool().into(),
        2 => random.i64(..).into(),
        3 => Some(f64::from_bits(random.u64(..))).filter(|number| number.is_finite()).unwrap_or(-0.0).into(),
        4 => Value::String(text(random)),
        5 => Vec3::from([(); 3].map(|()| float(random))).into(),
        6 => Color([(); 4].map(|()| float(random))).into(),
        7 => Quat::from_array([(); 4].map(|()| float(random))).into(),
        8 => rotation_from_degrees(Vec3::from([(); 3].map(|()| f32::from(random.i8(..))))).into(),
        9 => Value::Asset(key(random)),
        10 => Value::Entity(key(random)),
        11 => (0..random.usize(..3)).map(|_| value(random, depth + 1)).collect(),
        12 => (0..3).map(|_| Value::Number(f64::from(random.i8(..)))).collect(),
        _ => record(random, depth + 1).into(),
    }
}

fn record(random: &mut Rng, depth: usize) -> Record {
    (0..random.usize(..4)).map(|_| (text(random), value(random, depth))).collect()
}

fn component(random: &mut Rng) -> Component {
    let piece = Record::EMPTY.with("h0,0", Value::Data(Data(Arc::new(vec![random.u8(..); 32]))));
    let classes = [ClassId::Script(key(random)), ClassId::BuiltIn(text(random)), ClassId::BuiltIn("Transform".into())];
    Component {
        key: key(random),
        class: random.choice(classes).unwrap(),
        role: random.choice([Role::Own, Role::Override, Role::Removal]).unwrap(),
        label: random.bool().then(|| text(random)),
        enabled: random.bool().then(|| random.bool()),
        values: if random.u8(..9) == 0 { record(random, 0).with(BULK, piece) } else { record(random, 0) },
    }
}

fn rows(random: &mut Rng, count: usize) -> Rows {
    let mut rows = Rows::new();
    let orders = SortKey::spread(Some(&SortKey::from_index(0)), Some(&SortKey::from_index(3)), 40);
    for _ in 0..count {
        let instances = rows.iter().filter(|(_, row)| row.instance_of().is_some());
        let instance = random.choice(Vec::from_iter(instances.map(|(key, _)| *key))).filter(|_| random.bool());
        let mut row = Entity {
            properties: if random.bool() {
                record(random, 0).with("name", Value::String(text(random)))
            } else {
                record(random, 0)
            },
            transform: record(random, 0),
            components: (0..random.usize(..3)).map(|_| component(random)).collect(),
            ..Entity::default()
        };
        let own = key(random);
        if let Some(instance) = instance {
            let states = [
                OverrideState::Present,
                OverrideState::Removed,
                OverrideState::Extended(text(random).to_string().into()),
            ];
            row.origin = Origin::Inherited { instance, source: own, state: random.choice(states).unwrap() };
        } else {
            row.parent = rows.get(random.usize(..=rows.len())).map(|(key, _)| *key);
            row.order = random.choice(&orders).unwrap().clone();
            row.origin = if random.bool() { Origin::Instance(key(random)) } else { Origin::Own };
        }
        rows.push((instance.map_or(own, |instance| instance.derive(own)), Arc::new(row)));
    }
    rows
}

fn write(rows: &[(Key, Arc<Entity>)]) -> String {
    write_tracked(&Tracked { rows: rows.to_vec(), ..Tracked::default() })
}

fn read(text: &str) -> Rows {
    read_tracked(Path::new("shard.xml"), text.as_bytes()).unwrap_or_else(|it| panic!("{it}\n{text}")).rows
}

#[test]
fn any_rows_come_back_to_the_bit_from_any_shards() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let mut rows = rows(random, 20);
        let whole = write(&rows);
        random.shuffle(&mut rows);
        assert_eq!(write(&rows), whole);
        let mut back = Vec::from_iter(rows.chunks(random.usize(1..=20)).flat_map(|shard| read(&write(shard))));
        for all in [&mut rows, &mut back] {
            all.sort_by_key(|(key, _)| *key);
        }
        assert_eq!(back, rows, "seed {seed}");
        assert_eq!(back.to_bytes(), rows.to_bytes(), "seed {seed}");
    }
}

#[test]
fn the_form_is_as_specified() {
    let key = |bits| Key::from_bits(bits).unwrap();
    let values = Record::EMPTY.with("count", 3).with("range", 2.0).with("two words", "7").with("mood", "calm\n\u{1}");
    let lamp = Entity {
        order: SortKey::parse("3:80").unwrap(),
        origin: Origin::Instance(key(0xb)),
        transform: Record::EMPTY.with("position", Vec3::X).with("rotation", rotation_from_degrees(Vec3::Y * 90.0)),
        components: [Component {
            key: key(0xc),
            role: Role::Override,
            ..Component::new(ClassId::BuiltIn("Light".into()), values)
        }]
        .into(),
        ..Entity::named("Lamp")
    };
    let expected = r##"<?xml version="1.0" encoding="UTF-8"?>
<entities version="1">
  <entity name="Lamp" type="#000000000000000b" key="000000000000000a" order="3:80">
    <component class="Transform"> <!-- Lamp -->
      <position x="1" y="0" z="0"/>
      <rotation degrees="0 90 0"/>
    </component>
    <component class="Light" key="000000000000000c" override="true"> <!-- Lamp -->
      <count integer="3"/>
      <mood text="calm&#10;_x0001_"/>
      <range value="2"/>
      <field name="two words" text="7"/>
    </component>
  </entity>
</entities>
"##;
    assert_eq!(write(&[(key(0xa), Arc::new(lamp))]), expected);
}
