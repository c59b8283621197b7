//! The declarations, real machines, the reference and the stubs must tell of the same API.

use std::collections::BTreeSet;

use loam_runtime::{
    API, ApiMember, ApiSection, ApiType, CALLBACKS, MemberKind, api_reference, api_stubs, bound_globals, check_syntax,
    class_stubs,
};
use loam_scene::{ClassId, ScriptRole, builtin};

use crate::project::{DOOR, Project};
use crate::testing::subject;

/// One object of each type, under the name that signatures use.
const OBJECTS: &str = "local entity, V = world:CreateEntity(), Math.Vector3
    local function add(class) return world:CreateEntity():CreateComponent(class) end
    local transform, component, asset, body = entity.transform, add('Light'), world.settings, add('RigidBody')
    local mesh, brush, sound, animator, morph = add('Mesh'), add('Brush'), add('Sound'), add('Animator'), add('Morph')
    local agent, composer = add('NavAgent'), add('Composer')
    local character, terrain, path, button = add('Character'), add('Terrain'), add('Path'), add('Button')
    local machine = StateMachine({ UpdateIdle = print }, 'Idle')
    local sprite, particles = add('Sprite'), add('Particles')
    local timer, stopwatch, random = Time.After(1, print), Time.Stopwatch(), Math.Random(1)
    local vector, color, rotation = V(), Math.Color.White, Math.Quaternion.Identity\n";

fn members() -> impl Iterator<Item = &'static ApiMember> {
    API.iter().flat_map(|section| section.members)
}

fn is_global(member: &ApiMember) -> bool {
    matches!(member.kind(), MemberKind::Function | MemberKind::Constant)
}

/// The paths of the globals and global tables that a script of this role is said to have.
pub(crate) fn declared_globals(role: ScriptRole) -> BTreeSet<&'static str> {
    let seen = API.iter().filter(|section| section.is_seen_by(role)).flat_map(|section| section.members);
    let paths = seen.filter(|member| is_global(member)).flat_map(|member| [member.path(), member.parsed().owner]);
    paths.filter(|path| !path.is_empty()).collect()
}

/// Gives what a case printed. It has `world`.
fn run_case(body: &str) -> Vec<String> {
    let text = format!("Test.Case('a', function() local world = Test.Start() {body} end)");
    let ((subject, script), mut printed) = (subject(&Project::new(), &text), Vec::new());
    let errors = subject.run(script, Some("a"), &mut |output| {
        if let loam_runtime::Output::Print { text, .. } = output {
            printed.push(text);
        }
    });
    assert_eq!(errors, []);
    printed
}

/// A Lua condition that holds if `value` is of the type.
fn is_of(value: &str, api_type: &ApiType) -> String {
    match api_type {
        ApiType::Optional(inner) => format!("({value} == nil or {})", is_of(value, inner)),
        ApiType::List(_) => format!("type({value}) == 'table'"),
        ApiType::Named("Vector3") => format!("type({value}) == 'vector'"),
        other => format!("typeof({value}) == '{other}'"),
    }
}

#[test]
fn every_signature_parses_names_known_types_and_is_declared_once() {
    let is_unknown = |it: &ApiType| matches!(it, ApiType::Named(name) if ApiSection::of_type(name).is_none());
    let mut paths = BTreeSet::new();
    for member in members().chain(CALLBACKS) {
        let parsed = member.try_parse().unwrap_or_else(|why| panic!("{}: {why}", member.signature));
        let mut types = parsed.parameters.iter().map(|parameter| &parameter.takes).chain(&parsed.result);
        assert!(!types.any(|it| it.contains(&is_unknown)), "{} names an unknown type", member.signature);
        assert!(parsed.kind == MemberKind::Operator || paths.insert(member.path()), "{}", member.signature);
        assert!(!member.doc.is_empty(), "{}", member.signature);
    }
    let find = members().find(|member| member.path() == "world:Find").unwrap().parsed();
    assert_eq!((find.owner, find.name, &*find.parameters[0].to_string()), ("world", "Find", "name: string"));
    assert_eq!(find.result, Some(ApiType::Optional(Box::new(ApiType::Named("Entity")))));
}

#[test]
fn machines_have_exactly_the_globals_that_are_declared() {
    let project = Project::new();
    let mut added = BTreeSet::from_iter(bound_globals(project.state.clone()).unwrap());
    // These replace Luau's own.
    added.extend(["print".to_owned(), "require".to_owned()]);
    let roots = |role| declared_globals(role).into_iter().filter(|path| !path.contains('.'));
    assert_eq!(added, roots(ScriptRole::Tool).map(str::to_owned).collect());

    let every_root = BTreeSet::from_iter(roots(ScriptRole::Tool).chain(roots(ScriptRole::Test)));
    let list = "local function list(path, value)
        if value ~= nil then print(path) end
        for name, inner in pairs(type(value) == 'table' and value or {}) do list(`{path}.{name}`, inner) end
    end "
        .to_owned()
        + &String::from_iter(every_root.iter().map(|root| format!("list('{root}', {root}) ")));
    let mut game = crate::game::Run::on_start(&[], &list);
    for (role, found) in [
        (ScriptRole::Tool, project.run(&list)),
        (ScriptRole::Test, run_case(&list)),
        (ScriptRole::Class, game.steps(0)),
    ] {
        assert_eq!(BTreeSet::from_iter(found.iter().map(String::as_str)), declared_globals(role), "{role:?}");
    }
}

#[test]
fn objects_have_the_methods_and_the_types_of_property_that_are_declared() {
    let mut script = OBJECTS.to_owned();
    let has_methods = |section: &&&ApiSection| section.members.iter().any(|it| it.kind() == MemberKind::Method);
    for member in API.iter().filter(has_methods).flat_map(|section| section.members) {
        let (signature, path) = (member.parsed(), member.path());
        let condition = match (signature.kind, &signature.result) {
            (MemberKind::Method, Some(result @ (ApiType::Boolean | ApiType::Number | ApiType::String)))
                if signature.parameters.is_empty() =>
            {
                is_of(&format!("{path}()"), result)
            }
            (MemberKind::Method, _) => is_of(&path.replace(':', "."), &ApiType::Function),
            (MemberKind::Property { .. } | MemberKind::Constant, Some(result)) => is_of(path, result),
            _ => continue,
        };
        script += &format!("assert({condition}, '{path}')\n");
    }
    assert!(script.contains("typeof(entity.transform) == 'Transform'"));
    Project::new().run(&script);
}

#[test]
fn plain_tables_hold_what_is_declared() {
    let check = |type_name: &str, value: &str| {
        let members = ApiSection::of_type(type_name).unwrap().members;
        let mut script = format!(" local it = table.clone({value}) ");
        for member in members {
            let name = member.name();
            let condition = is_of(&format!("it.{name}"), &member.parsed().result.unwrap());
            script += &format!("assert({condition}, '{type_name}.{name}') it.{name} = nil ");
        }
        script + "assert(next(it) == nil, next(it)) "
    };
    let scene = "local V = Math.Vector3
        local brush = world:CreateEntity():CreateComponent('Brush') world:CreateEntity():CreateComponent('Camera')";
    let hit = check("Hit", "world:Raycast(V(0, 9, 0), V(0, -1, 0), 20)");
    run_case(&format!("{scene} Test.Step() {hit} {}", check("Ray", "Input.GetMouseRay()")));
    Project::new().run(&format!("{scene} {}", check("Face", "brush:GetFaces()[1]")));
}

#[test]
fn the_reference_and_the_stubs_have_every_member_and_no_other() {
    let (reference, stubs) = (api_reference(), api_stubs());
    assert!(check_syntax("stubs", &stubs).is_none());
    let defined = stubs.lines().filter_map(|line| match line.strip_prefix("function ") {
        Some(function) => function.split('(').next(),
        None => line.split_once(" = ").map(|(path, _)| path).filter(|path| !path.contains(' ')),
    });
    let mut defined = BTreeSet::from_iter(defined.map(str::to_owned));
    for section in API {
        for member in section.members {
            assert!(reference.contains(&format!("| `{}` |", member.signature.replace('|', "\\|"))));
            match member.kind() {
                MemberKind::Operator => {}
                MemberKind::Property { .. } => {
                    assert!(class_stub(&stubs, section.title).contains(&format!("---@field {} ", member.name())));
                }
                _ => assert!(defined.remove(member.path()), "{}", member.path()),
            }
        }
    }
    CALLBACKS.iter().for_each(|callback| assert!(defined.remove(&format!("script:{}", callback.name()))));
    // What is left are the global tables, and what Luau adds to Lua.
    defined.retain(|path| members().all(|member| member.parsed().owner != path || !is_global(member)));
    Project::new().run(&String::from_iter(defined.iter().map(|path| format!("assert(type({path}) == 'function') "))));
    assert!(defined.iter().all(|path| path.starts_with(char::is_lowercase) && !path.contains(':')), "{defined:?}");

    for class in builtin::addable_components() {
        let ClassId::BuiltIn(name) = &class.id else { unreachable!() };
        let stub = class_stub(&stubs, name);
        assert!(class.fields.iter().all(|field| stub.contains(&format!("---@field {} ", field.name))), "{name}");
    }
    assert!(
        stubs.contains("---@param class `T`\n---@param label? string\n---@return T?\nfunction entity:GetComponent(")
    );
}

#[test]
fn a_projects_classes_get_stubs_in_which_its_text_stays_text() {
    let project = Project::new();
    project.class("Health", "return { points = 1 }");
    project.class("Switch", "return {}");
    project.class("Door", DOOR);
    project.class("Two words", "return {}");
    project.class("Odd", "return { ['a b'] = Field.Enum('x\\n\"', { 'x\\n\"' }, { tip = 'one\\nos.exit()' }) }");
    let stubs = class_stubs(&*project.library());
    assert!(stubs.lines().all(|line| line.is_empty() || line.starts_with("--")) && !stubs.contains("Two words"));
    assert!(stubs.contains("---@field [\"a b\"] \"x \\\"\" # one os.exit()\n"), "{stubs}");
    let door = class_stub(&stubs, "Door");
    for field in ["speed number # Metres a second", "mood \"calm\"|\"angry\"", "stops Entity[]", "health Health?"] {
        assert!(door.contains(&format!("---@field {field}")), "{door}");
    }
}

#[track_caller]
fn class_stub<'a>(stubs: &'a str, name: &str) -> &'a str {
    let heads = [format!("---@class {name}\n"), format!("---@class {name}:")];
    stubs.split("\n\n").find(|block| heads.iter().any(|head| block.contains(head))).unwrap()
}
