//! Where to find a member that a script looks for in the wrong place, or under another engine's name.

use super::ApiSection;

const SYNONYMS: [(&str, &str, &str); 9] = [
    ("Entity", "AddComponent", "CreateComponent"),
    ("Component", "AddComponent", "entity:CreateComponent"),
    ("World", "Instantiate", "Spawn"),
    ("Vector3", "magnitude", "Length"),
    ("Vector3", "Magnitude", "Length"),
    ("Vector3", "Unit", "Normalized"),
    ("Math.Vector3", "new", "Math.Vector3(x, y, z)"),
    ("Math.Color", "new", "Math.Color(r, g, b)"),
    ("Math.Quaternion", "Euler", "FromEuler"),
];

/// What Luau's own `math` has, and other engines put beside `Lerp`.
const IN_LUAU: [&str; 12] =
    ["abs", "ceil", "clamp", "cos", "floor", "max", "min", "pi", "round", "sign", "sin", "sqrt"];

/// The end of the error for a name that `owner`, a type or a table of the API, does not have.
pub(crate) fn signpost(owner: &str, name: &str) -> Option<String> {
    let synonym = SYNONYMS.iter().find(|(of, wrong, _)| (*of, *wrong) == (owner, name)).map(|it| it.2.to_owned());
    let in_luau = || IN_LUAU.iter().find(|it| owner == "Math" && it.eq_ignore_ascii_case(name));
    let meant = synonym.or_else(|| in_luau().map(|name| format!("math.{name}"))).or_else(|| next_door(owner, name))?;
    Some(format!("; did you mean '{meant}'?"))
}

fn next_door(owner: &str, name: &str) -> Option<String> {
    let neighbours: &[&str] = match owner {
        "Component" => &["Transform", "Entity", "World"],
        "Entity" => &["Entity", "Transform", "World"],
        "Transform" => &["Entity"],
        _ => &[],
    };
    let is_meant =
        |member: &str| member == name || member.strip_prefix("Get").is_some_and(|rest| rest.eq_ignore_ascii_case(name));
    neighbours.iter().filter_map(|title| ApiSection::of_type(title)).find_map(|section| {
        let member = section.members.iter().find(|member| is_meant(member.name()))?;
        Some(if section.title == owner { member.name() } else { member.path() }.to_owned())
    })
}
