use loam_scene::{AssetKind, ContentHash, Key, Record, Value};
use loam_team::{ConflictKind, Side};

use super::state::MAIN;
use super::{Fork, State, assert_same, key};

const ROOT: Key = key(10);
const CART: Key = key(50);
const BODY: Key = key(51);
const PAINT: Key = key(52);
const IMAGE: Key = key(53);
const PLACED: Key = key(54);

fn base() -> State {
    let mut base = State::sample();
    base.create(CART, None, "Cart", AssetKind::Model)
        .add(CART, BODY, Some(ROOT), "Body")
        .spawn(MAIN, PLACED, None, CART);
    base.create(PAINT, Some(CART), "Paint (material)", AssetKind::Material);
    base.create(IMAGE, Some(CART), "Paint (texture)", AssetKind::Texture);
    for asset in [CART, PAINT, IMAGE] {
        import(&mut base, asset, "first");
    }
    base
}

fn import<'a>(state: &'a mut State, asset: Key, content: &str) -> &'a mut State {
    state.change(asset, |item| {
        item.imported = item.imported.with("content", content).with("place", 0);
        item.data = (item.kind == AssetKind::Texture).then(|| ContentHash::of(content.as_bytes()));
    })
}

/// A file with one more node, which has a mesh of its own.
fn reimport<'a>(state: &'a mut State, name: &str, node: Key, changed_part: Key) -> &'a mut State {
    state.create(node, Some(CART), "Wheel (mesh)", AssetKind::Mesh).add(CART, node, Some(BODY), name);
    state.set(CART, node, "mesh", Value::Asset(node));
    import(import(import(state, CART, name), node, name), changed_part, name)
}

/// An import setting, of which the model's textures hold a copy.
fn set_up<'a>(state: &'a mut State, name: &str, value: Value) -> &'a mut State {
    let settings = state.set_value(CART, name, value).items[&CART].values.clone();
    state.change(IMAGE, |item| item.imported = item.imported.with("values", settings))
}

#[test]
fn a_reimport_merges_with_settings_and_overrides() {
    let tune: fn(&mut State) -> &mut State = |it| it.set_value(CART, "scale", 2.0).set_value(PAINT, "metallic", 1.0);
    let fork = Fork::new(&base(), |it| reimport(it, "Left", key(1), PAINT), tune);
    assert_same(&fork.clean(), tune(&mut fork.mine.clone()));
}

#[test]
fn two_reimports_are_one_conflict_and_never_mix() {
    let fork = Fork::new(
        &base(),
        |it| reimport(it, "Left", key(1), PAINT).set_value(CART, "scale", 2.0),
        |it| reimport(it, "Right", key(2), IMAGE).set_value(PAINT, "metallic", 1.0),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Data);
    assert_eq!([conflict.path, conflict.mine.summary], ["Cart", "a file that changes 1 node and 2 parts"]);
    assert_same(&mine, fork.mine.clone().set_value(PAINT, "metallic", 1.0));
    assert_same(&theirs, fork.theirs.clone().set_value(CART, "scale", 2.0));
}

#[test]
fn work_on_a_node_that_only_the_losing_file_has_comes_up_next() {
    let fork = Fork::new(
        &base(),
        |it| reimport(it, "Left", key(1), PAINT).rename(MAIN, PLACED.derive(key(1)), "Spare"),
        |it| reimport(it, "Right", key(2), IMAGE),
    );
    assert_eq!(fork.settle(|_| Side::Mine).1.len(), 1);
    let (merged, conflicts) = fork.settle(|_| Side::Theirs);
    assert_eq!(
        Vec::from_iter(conflicts.iter().map(|it| it.kind)),
        [ConflictKind::Data, ConflictKind::ReferenceToDeleted]
    );
    assert_same(&merged, &fork.theirs);
}

#[test]
fn a_models_textures_follow_the_setting_that_is_chosen() {
    let fork =
        Fork::new(&base(), |it| set_up(it, "textureSize", 256.into()), |it| set_up(it, "textureSize", 512.into()));
    let (_, results) = fork.conflict(ConflictKind::Field);
    let copies = results.map(|it| it.items[&IMAGE].imported.get("values").cloned());
    assert_eq!(copies, [256, 512].map(|size| Some(Record::EMPTY.with("textureSize", size).into())));
}
