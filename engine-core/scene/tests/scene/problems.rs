use std::sync::Arc;

use loam_scene::problems::{Completeness, Mend, Problems};
use loam_scene::*;
use proptest::prelude::*;

use crate::stage::*;

fn inject(class: &str) -> Injection {
    Injection { name: class.to_lowercase().into(), class: class.into(), optional: false, label: None, from: None }
}

fn inject_from_target(class: &str) -> Injection {
    Injection { from: Some("target".into()), ..inject(class) }
}

fn redefine(stage: &mut Stage, id: &ClassId, change: impl FnOnce(&mut Class)) {
    let ClassId::Script(key) = id else { unreachable!() };
    let script = Arc::make_mut(stage.assets.scripts.get_mut(key).unwrap());
    change(Arc::make_mut(&mut script.loaded.as_mut().unwrap().class));
}

/// A class with these injections and the field `target`.
fn needing(stage: &mut Stage, name: &str, injections: Vec<Injection>) -> ClassId {
    let id = stage.assets.add_class(name, vec![Field::entity("target")], &[]);
    redefine(stage, &id, |class| class.injections = injections);
    id
}

fn add(stage: &mut Stage, entity: Key, class: &ClassId) -> Key {
    stage.edit(|editor| editor.add_component(entity, class, &Record::EMPTY))
}

fn aim(stage: &mut Stage, (entity, component): (Key, Key), target: Key) {
    stage.edit(|editor| editor.set_field(entity, component, &["target"], Some(Value::Entity(target))));
}

fn blockers(stage: &Stage) -> Vec<String> {
    play_blockers(stage.world(), &stage.assets)
}

fn problems(stage: &Stage) -> Problems {
    Problems::of(stage.world(), &stage.assets, Completeness::Whole)
}

fn mends(stage: &Stage) -> Vec<Mend> {
    problems(stage).in_tree_order(stage.world()).into_iter().filter_map(|problem| problem.mend.clone()).collect()
}

/// Carries out every mend, and gives their labels.
fn mend_all(stage: &mut Stage) -> Vec<String> {
    let mends = mends(stage);
    stage.edit(|editor| mends.iter().try_for_each(|mend| editor.mend(mend)));
    mends.into_iter().map(|mend| mend.label).collect()
}

#[test]
fn a_missing_dependency_is_worded_as_documented_and_mended_by_adding_it() {
    let mut stage = Stage::new();
    let optional = Injection { optional: true, ..inject("Light") };
    let camera = needing(&mut stage, "ChaseCamera", vec![inject("Transform"), inject("Mesh"), optional]);
    let player = stage.create("player", None);
    add(&mut stage, player, &camera);
    assert_eq!(blockers(&stage), ["Incomplete composition of 'player': missing 'Mesh', needed by 'ChaseCamera'"]);
    assert!(Problems::of(stage.world(), &stage.assets, Completeness::Partial).of_entity(player).next().is_none());
    assert_eq!(mend_all(&mut stage), ["Add Mesh"]);
    assert_eq!(blockers(&stage), [""; 0]);

    let [asker, mesh] = &stage.entity(player).components[..] else { panic!() };
    let find = |class| find_injected(stage.world(), &stage.assets, player, asker, &inject(class));
    assert_eq!(
        [find("Mesh"), find("Transform"), find("Light")],
        [Some((player, mesh.key)), Some((player, Entity::TRANSFORM)), None]
    );
}

#[test]
fn a_component_that_two_others_miss_is_added_once() {
    let mut stage = Stage::new();
    let player = stage.create("player", None);
    for name in ["Spin", "Blink"] {
        let class = needing(&mut stage, name, vec![inject("Mesh")]);
        add(&mut stage, player, &class);
    }
    assert_eq!(mend_all(&mut stage), ["Add Mesh"; 2]);
    assert_eq!(stage.entity(player).components.len(), 3);
}

#[test]
fn a_labelled_dependency_is_added_to_the_entity_in_the_field() {
    let mut stage = Stage::new();
    let wanted = Injection { label: Some("lamp".into()), ..inject_from_target("Light") };
    let switch = needing(&mut stage, "Switch", vec![wanted]);
    let [lever, post] = ["Lever", "Post"].map(|name| stage.create(name, None));
    let component = add(&mut stage, lever, &switch);
    add(&mut stage, post, &builtin::LIGHT.id);
    let start = "Incomplete composition of 'Lever': missing 'Light', needed by 'Switch' with the label 'lamp'";
    assert_eq!(blockers(&stage), [format!("{start} on the entity in its field 'target', which is empty")]);
    assert_eq!(mends(&stage), []);
    aim(&mut stage, (lever, component), post);
    assert_eq!(blockers(&stage), [format!("{start} on 'Post', the entity in its field 'target'")]);
    assert_eq!(mend_all(&mut stage), ["Add Light to Post"]);
    assert_eq!((blockers(&stage).len(), stage.entity(post).components[1].label.as_deref()), (0, Some("lamp")));
}

#[test]
fn a_subclass_serves_but_not_itself_and_an_unknown_class_names_the_nearest() {
    let mut stage = Stage::new();
    let ClassId::Script(health) = needing(&mut stage, "Health", vec![]) else { panic!() };
    let shield = needing(&mut stage, "Shield", vec![inject("Health")]);
    redefine(&mut stage, &shield, |class| class.ancestors = vec![health]);
    let bar = needing(&mut stage, "Bar", vec![inject("Health"), inject("Helth")]);
    let knight = stage.create("Knight", None);
    add(&mut stage, knight, &shield);
    add(&mut stage, knight, &bar);
    assert_eq!(
        blockers(&stage),
        [
            "Incomplete composition of 'Knight': missing 'Health', needed by 'Shield'",
            "Incomplete composition of 'Knight': missing 'Helth', needed by 'Bar'. The project has no such class; did you mean 'Health'?",
        ]
    );
    assert_eq!(mend_all(&mut stage), ["Add Health"]);
}

#[test]
fn a_cycle_is_reported_once_with_its_members_even_if_optional() {
    let mut stage = Stage::new();
    let hen = needing(&mut stage, "Hen", vec![Injection { optional: true, ..inject_from_target("Egg") }]);
    let egg = needing(&mut stage, "Egg", vec![inject_from_target("Hen")]);
    let [coop, nest] = [("Coop", hen), ("Nest", egg)].map(|(name, class)| {
        let entity = stage.create(name, None);
        (entity, add(&mut stage, entity, &class))
    });
    aim(&mut stage, nest, coop.0);
    assert_eq!(blockers(&stage), [""; 0]);
    aim(&mut stage, coop, nest.0);
    assert_eq!(
        blockers(&stage),
        ["Injection cycle: 'Hen' of 'Coop' needs 'Egg' of 'Nest', which needs 'Hen' of 'Coop'"]
    );
}

#[test]
fn a_very_long_cycle_gets_a_short_message() {
    let mut stage = Stage::new();
    let link = needing(&mut stage, "Link", vec![inject_from_target("Link")]);
    let keys = Vec::from_iter((0..30_000).map(|_| Key::generate()));
    let rows = keys.iter().zip(keys.iter().cycle().skip(1)).map(|(key, next)| {
        let components = [Component::new(link.clone(), one("target", Value::Entity(*next)))].into();
        (*key, Arc::new(Entity { components, ..Entity::named("Ring") }))
    });
    stage.publish(stage.level, Some(Arc::new(World::from_rows(Vec::from_iter(rows), &stage.assets))));
    let [message] = blockers(&stage).try_into().unwrap();
    assert_mentions(&message, "which needs a chain of 29987 more, which needs 'Link' of 'Ring'");
}

#[test]
fn values_are_made_to_fit_with_the_least_loss_and_a_dead_component_is_removed() {
    let mut stage = Stage::new();
    let fields = vec![
        Field::integer("hits", 3).within(1.0, 9.0),
        Field::list("delays", Field::number("", 1.0).at_least(0.0)),
        Field::choice("mood", &["calm", "angry"]),
        Field { required: true, ..Field::entity("home") },
    ];
    let class = stage.assets.add_class("Guard", fields, &[]);
    let delays = |first: f64| Value::from_iter([first, 5.0].map(Value::from));
    let values = one("hits", 12).with("delays", delays(-2.0)).with("mood", "sad");
    let guard = stage.create("Guard", None);
    stage.edit(|editor| editor.attach(guard, Component::new(class, values)));
    stage.edit(|editor| editor.attach(guard, Component::new(ClassId::Script(Key::generate()), Record::EMPTY)));
    assert_eq!(blockers(&stage)[0], "'Guard': Guard field 'hits' must be at most 9, not 12");
    assert_eq!(mend_all(&mut stage), ["Set hits to 9", "Make delays fit", "Reset mood", "Remove Missing script"]);
    assert_eq!(stage.entity(guard).components[0].values, one("hits", 9).with("delays", delays(0.0)));
    assert_eq!(blockers(&stage), ["'Guard': Guard field 'home' is required"]);
}

#[test]
fn a_bad_value_from_a_type_is_overridden_in_each_instance() {
    let mut stage = Stage::new();
    let gate = stage.create("Gate", None);
    let door = stage.add_door(gate, Record::EMPTY);
    stage.edit(|editor| editor.set_values(gate, door, one("speed", "fast")));
    let kind = stage.move_into_type(gate);
    let instances = [stage.spawn(kind), stage.spawn(kind)];
    assert_eq!(mend_all(&mut stage), ["Reset speed"; 2]);
    assert_eq!((blockers(&stage).len(), stage.door_field(instances[1], "speed")), (0, 2.0.into()));
}

#[test]
fn an_inherited_entity_follows_the_one_that_it_injects_from() {
    let mut stage = Stage::new();
    let switch = needing(&mut stage, "Switch", vec![inject_from_target("Light")]);
    let post = stage.create("Post", None);
    let lever = stage.create("Lever", Some(post));
    let [light, component] = [add(&mut stage, post, &builtin::LIGHT.id), add(&mut stage, lever, &switch)];
    aim(&mut stage, (lever, component), post);
    let kind = stage.move_into_type(post);
    let instance = stage.spawn(kind);
    let mut followed = problems(&stage);
    stage.edit(|editor| editor.set_property(instance, "hidden", true));
    assert!(!followed.update(stage.world(), &stage.assets, &stage.log.touched));
    stage.edit(|editor| editor.remove_component(instance, light));
    assert!(followed.update(stage.world(), &stage.assets, &stage.log.touched));
    assert_eq!(followed.of_entity(instance.derive(lever)).count(), 1);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn following_edits_finds_what_a_fresh_look_does(edits in prop::collection::vec((0..9, 0..5usize, 0..5usize), 80)) {
        let mut stage = Stage::new();
        let classes = [
            needing(&mut stage, "A", vec![inject_from_target("A"), Injection { optional: true, ..inject("B") }]),
            needing(&mut stage, "B", vec![inject_from_target("A"), inject("Mesh")]),
            builtin::MESH.id.clone(),
        ];
        let mut keys = [(); 5].map(|()| stage.create("Entity", None));
        let mut followed = problems(&stage);
        for (step, (action, first, second)) in edits.into_iter().enumerate() {
            let before = Vec::from_iter(followed.in_tree_order(stage.world()).into_iter().cloned());
            let (entity, other) = (keys[first], keys[second]);
            let components = &stage.entity(entity).components;
            let component = components.get(step % components.len().max(1)).map_or(other, |component| component.key);
            let _refused_or_not = stage.edit_in(stage.level, |editor| match action {
                0..=1 => editor.add_component(entity, &classes[second % 3], &Record::EMPTY).map(drop),
                2..=5 => editor.set_field(entity, component, &["target"], Some(Value::Entity(other))),
                6 => editor.remove_component(entity, component),
                7 => editor.set_property(entity, "name", format!("N{step}").as_str()),
                _ => editor.destroy(entity).and_then(|()| editor.create_entity("New", ROOT)).map(|new| keys[first] = new),
            });
            let has_changed = followed.update(stage.world(), &stage.assets, &stage.log.touched);
            let (now, fresh) = (followed.in_tree_order(stage.world()), problems(&stage));
            prop_assert_eq!(&now, &fresh.in_tree_order(stage.world()));
            prop_assert!(has_changed || (now.len() == before.len() && before.iter().all(|old| now.contains(&old))));
        }
    }
}
