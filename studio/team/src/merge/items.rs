//! Merging one asset, apart from its rows.

use std::collections::BTreeMap;

use loam_formats::xml::ScriptForm;
use loam_scene::{AssetKind, Key, Name, Record, Value};

use super::graphs::merge_graph;
use super::lines::merge_lines;
use super::values::{Merger, agreed, agreed_or_greater};
use super::{ConflictKind, ConflictSide, Side};
use crate::describe::Words;
use crate::{Item, stand_in};

/// The values that an import derives from an asset's bulk data, and that go with the choice of that.
const FACTS_OF_DATA: [&str; 2] = ["seconds", "extension"];

/// Whether a deleted asset stays was settled before, so here a deletion wins.
pub(super) fn merge_item(merger: Merger<'_>, base: Option<&Item>, sides: [Option<&Item>; 2]) -> Option<Item> {
    let (sides, asset) = ([sides[0]?, sides[1]?], merger.about.asset());
    let empty = Item::new(None, "", sides[0].kind);
    let content = base.unwrap_or(&empty);
    let mut values = sides.map(|item| item.values.clone());

    let hashes = sides.map(|item| item.data);
    let data = agreed(Some(&content.data), &hashes).unwrap_or_else(|| {
        let chosen = merger.ask(ConflictKind::Data, "content", &hashes, |words, side| {
            let summary = hashes[side].map_or("none".into(), |hash| words.value(asset, &Value::Data(stand_in(hash))));
            ConflictSide { data: hashes[side], ..ConflictSide::saying(summary) }
        });
        for name in FACTS_OF_DATA {
            let fact = sides[chosen].values.get(name).cloned();
            let others = &mut values[chosen.other()];
            *others = fact.map_or(others.without(name), |fact| others.with(name, fact));
        }
        chosen
    });
    let quoted = |words: &Words<'_>, name: &Name| words.value(asset, &name.as_str().into());
    let folder = |words: &Words<'_>, parent: &Option<Key>| {
        parent.map_or("at the top level".into(), |parent| format!("in {}", words.asset(parent)))
    };
    let kinds = sides.map(|item| item.kind);
    Some(Item {
        parent: merger.pick("folder", base.map(|item| item.parent), sides.map(|item| item.parent), folder),
        name: merger.pick("name", Some(content.name.clone()), sides.map(|item| item.name.clone()), quoted),
        kind: merger.pick("kind", base.map(|item| item.kind), kinds, |_, kind| kind.to_string()),
        always_include: agreed_or_greater(Some(&content.always_include), sides.map(|item| item.always_include)),
        values: (kinds == [AssetKind::Graph; 2])
            .then(|| merge_graph(merger, &content.values, values.each_ref()))
            .flatten()
            .unwrap_or_else(|| merger.record("", &content.values, values.each_ref())),
        data: hashes[data],
        imported: merge_imported(&content.imported, sides.map(|item| &item.imported)),
        script: match sides.map(|item| item.script.as_ref()) {
            [Some(mine), Some(theirs)] => Some(merge_script(merger, content.script.as_ref(), [mine, theirs])),
            [mine, theirs] => mine.or(theirs).cloned(),
        },
    })
}

/// Two reimports were settled before. What still differs follows from other things, and is made again afterwards: a
/// texture's copy of its model's settings, and cleared references.
fn merge_imported(base: &Record, sides: [&Record; 2]) -> Record {
    let is_swapped = agreed(Some(&base), &sides).is_none() && format!("{:?}", sides[0]) > format!("{:?}", sides[1]);
    Merger::unasking().record("", base, if is_swapped { [sides[1], sides[0]] } else { sides })
}

fn merge_script(merger: Merger<'_>, base: Option<&ScriptForm>, sides: [&ScriptForm; 2]) -> ScriptForm {
    let empty = ScriptForm::default();
    let base = base.unwrap_or(&empty);
    let text = merge_lines(merger, &base.text, sides.map(|form| &form.text));
    // Where the text is one side's, that side knows what goes with it.
    let author = Side::BOTH.into_iter().find(|side| sides[*side].text == text && sides[side.other()].text != text);
    let last_good = author.map_or_else(
        || agreed_or_greater(Some(&base.last_good), sides.map(|form| form.last_good.clone())),
        |side| sides[side].last_good.clone(),
    );
    let mut bindings = BTreeMap::<&Name, [Option<Key>; 3]>::new();
    for (column, form) in [base, sides[0], sides[1]].into_iter().enumerate() {
        form.aliases.iter().for_each(|(name, key)| bindings.entry(name).or_default()[column] = Some(*key));
    }
    let bound = |(name, [base, mine, theirs]): (&Name, [Option<Key>; 3])| {
        let keys = [mine, theirs];
        // One side may have stopped using a name that the other's lines still need.
        let is_needed =
            |side: &Side| keys[*side].is_none() && sides[*side].text != text && text.contains(name.as_str());
        let needed = Side::BOTH.into_iter().find(is_needed).and_then(|side| keys[side.other()]);
        Some((name.clone(), needed.or(agreed_or_greater(Some(&base), keys))?))
    };
    let aliases = bindings.into_iter().filter_map(bound).collect();
    ScriptForm { text, last_good, aliases }
}
