//! What scripts cannot reach, and how they are stopped.

use crate::project::Project;

#[track_caller]
fn assert_stopped(body: &str, expected: &str) {
    let error = Project::new()
        .save("Runaway", &format!("local Runaway = {{}}\n{body}\nreturn Runaway"))
        .error
        .clone()
        .expect(body);
    assert!(error.message.contains(expected), "{body} gave {error}");
    assert_eq!((error.name.as_str(), error.line), ("Runaway", Some(2)), "{body} gave {error}");
}

#[test]
fn there_is_no_way_to_files_processes_or_other_environments() {
    let project = Project::new();
    let check = "for _, name in { 'io', 'package', 'dofile', 'loadfile', 'load', 'loadstring', 'getfenv', 'setfenv' } do
            assert(_G[name] == nil, name)
        end
        for _, name in { 'execute', 'exit', 'getenv', 'remove', 'rename' } do assert(os[name] == nil, name) end
        assert(not pcall(require, './Cargo') and not pcall(require, '../lib'))
        assert(not getmetatable(_G))
        for _, shared in { string, math, table, Math, Math.Vector3, Field, getmetatable(''), getmetatable(Math.Vector3()) } do
            assert(not pcall(rawset, shared, 'x', 1))
        end
        return {}";
    project.class("Check", check);
    project.run(check);
}

#[test]
fn a_loop_at_load_is_stopped_with_its_line() {
    assert_stopped("while true do end", "loop forever");
}

#[test]
fn a_loop_cannot_hide_in_pcall_or_a_handler() {
    assert_stopped("while true do pcall(function() while true do end end) end", "stopped");
    assert_stopped("xpcall(error, function() while true do end end)", "stopped");
}

#[test]
fn a_loop_cannot_hide_in_a_coroutine_or_the_library() {
    assert_stopped("coroutine.resume(coroutine.create(function() while true do end end))", "stopped");
    assert_stopped("string.match(string.rep('a', 99), string.rep('a*', 30) .. 'b')", "stopped");
    let long_strings = "local a = string.rep('a', 2^24) local t = {} for i = 1, 1e5 do t[i] = a end t[1] = a .. 'b'";
    assert_stopped(&format!("{long_strings} for i = 2, 1e5, 2 do t[i] = t[1] end table.sort(t)"), "stopped");
}

#[test]
fn library_calls_that_cannot_be_interrupted_are_capped() {
    assert_stopped("local s = string.rep('a', 2^24) s:find(s:sub(2^23) .. 'b', 1, true)", "too much text");
    assert_stopped("local s = string.rep('a', 2^24) s:split(s:sub(2^23) .. 'b')", "too much text");
    assert_stopped("local s = ('a'):rep(2^30)", "at most 64 MB");
    assert_stopped("table.move({}, 1, 2^30, 2)", "at most");
    let honest = "local t = { 3, 1, 2 } table.sort(t)
        return { text = table.concat(table.move(t, 1, 3, 1, {})) .. ('ab'):rep(2):find('ba') .. ('a,b'):split()[2] }";
    assert_eq!(Project::new().class("Honest", honest).fields[0].default, "1232b".into());
}

#[test]
fn eating_memory_is_stopped_with_its_line() {
    // Taking fresh pages counts as the script's time, and a slow machine may run out of that first.
    assert_stopped("local s = 'x' while true do s = s .. s end", "stopped");
    assert_stopped("local t = {} while true do pcall(function() t[#t + 1] = buffer.create(2^24) end) end", "stopped");
    assert_stopped("local b = buffer.create(2^29)", "memory");
    assert_stopped("local function f() return f() + 1 end f()", "stack overflow");
    assert_stopped("local t = setmetatable({}, { __tostring = function(t) print(t) end }) print(t)", "stack overflow");
}

#[test]
fn an_edit_script_has_no_caps() {
    assert_eq!(
        Project::new().run("print(#string.rep('a', 2^26 + 1), buffer.len(buffer.create(2^28 + 2^27)))"),
        ["67108865\t402653184"]
    );
}

#[test]
fn a_module_runs_once_and_cycles_are_named() {
    let project = Project::new();
    project.class("Shared", "print('loading') return {}");
    project.class("A", "return { _shared = require('Shared') }");
    assert_eq!(project.run("print(require('A')._shared == require('Shared'))"), ["loading", "true"]);
    let error = project.save("Shared", "\nreturn { _a = require('A') }").error.clone().unwrap();
    assert_eq!(error.line, Some(2));
    assert!(error.message.contains("cycle: Shared -> A -> Shared"), "{error}");
    project.refuses("require('Sharde')", "did you mean 'Shared'");
}

#[test]
fn a_long_chain_of_modules_is_refused() {
    let project = Project::new();
    project.class("M0", "return {}");
    let error = (1..100)
        .find_map(|n| project.save(&format!("M{n}"), &format!("require('M{}') return {{}}", n - 1)).error.clone());
    assert!(error.unwrap().message.contains("at most 32 deep"));
}

#[test]
fn an_error_in_a_module_is_placed_in_the_module() {
    let project = Project::new();
    project.class("Util", "return {\n Fail = function() return nil + 1 end }");
    let error = project.try_run("require('Util').Fail()").unwrap_err();
    assert_eq!((error.script, error.name.as_str(), error.line), (Some(project.key("Util")), "Util", Some(2)));
}

#[test]
fn errors_of_the_api_are_caught_as_strings() {
    let printed = Project::new().run(
        "local function fail() return world.Fnd end
        print((select(2, pcall(fail))) .. '!')
        print((select(2, xpcall(fail, type))), type((select(2, coroutine.resume(coroutine.create(fail))))))
        local thrown = {} print(select(2, pcall(error, thrown)) == thrown, pcall(math.max, 1, 2))
        print(coroutine.wrap(function() pcall(coroutine.yield, 'yielded') end)())",
    );
    let first = "edit.lua:1: World has no method 'Fnd'; did you mean 'Find'?!";
    assert_eq!(printed, [first, "string\tstring", "true\ttrue\t2", "yielded"]);
    let project = Project::new();
    project.refuses("\nfor _ in pairs(nil) do end", "invalid argument #1");
    project.refuses("\ntable.insert({}, 1, 2, 3)", "wrong number of arguments");
}
