use super::{BuiltIn, declare};
use crate::{AssetKind, Field, Record, Value};

pub static ANIMATOR: BuiltIn = declare!(
    "Animator",
    "Plays clips on the entities beneath it.",
    [
        Field::asset("clip", AssetKind::Clip).tip("The clip that plays. In the editor it poses the entity"),
        Field::number("startTime", 0.0).at_least(0.0).tip("Seconds into the clip at which it starts"),
        Field::number("speed", 1.0).tip("2 is twice as fast, 0 holds still and -1 plays backwards"),
        Field::list("clips", Field::asset("", AssetKind::Clip)).tip("The clips that scripts can play by name"),
    ],
);

pub static SKIN: BuiltIn = declare!(
    "Skin",
    "Bends the entity's mesh with a skeleton. The joints alone place the mesh.",
    [Field::list("joints", Field::entity("")).tip("In the order in which the mesh knows them")],
);

pub static MORPH: BuiltIn = declare!(
    "Morph",
    "Blends the entity's mesh towards its morph targets.",
    [Field::list("targets", Field::record("", vec![Field::string("name", ""), Field::number("weight", 0.0)]))
        .tip("In the order in which the mesh knows them. A weight of 1 shows a target in full")],
);

pub static CLIP: BuiltIn = declare!(
    "Clip",
    "A stretch of animation.",
    [
        Field::asset("source", AssetKind::Clip).tip("The imported clip that this one is cut from"),
        Field::number("start", 0.0).tip("Seconds, on the source file's timeline"),
        Field::number("finish", 0.0).tip("Seconds, on the source file's timeline"),
        Field::bool("looping", true).tip("Starts again when it ends, unless a script says otherwise"),
        Field::list(
            "events",
            Field::record("", vec![Field::number("time", 0.0).at_least(0.0), Field::string("name", "")]),
        )
        .tip("Moments at which OnAnimationEvent is called, in seconds from the clip's start"),
    ],
);

/// The name and weight of each target of a `Morph` component.
pub fn morph_targets(values: &Record) -> impl Iterator<Item = (&str, f32)> {
    values.get("targets").and_then(Value::as_list).unwrap_or_default().iter().map(|target| {
        let get = |name| target.as_record().and_then(|target| target.get(name));
        let weight = get("weight").and_then(Value::as_number).unwrap_or_default();
        (get("name").and_then(Value::as_str).unwrap_or_default(), weight as f32)
    })
}
