use loam_scene::{ClassId, Library, RunsOn, Traits};

use super::DAMAGE;
use crate::studio::{Studio, assert_mentions};

#[test]
fn traits_are_no_fields_and_are_inherited_option_by_option() {
    let mut studio = Studio::new();
    let base = "return { points = 1, Cost = 3, Exits = { 'Yes', 'No' }, Network = { runsOn = 'Both', replicated = { 'points' } } }";
    studio.save_script("Base", base);
    let heir = "return { Extends = 'Base', rage = 2, Cost = 7, Network = { rate = 4, fromClients = true, replicated = { 'rage' } } }";
    let (heir, plain) = (studio.save_script("Heir", heir), studio.save_script("Plain", "return {}"));
    studio.restart();
    let class = studio.assets().class(&ClassId::Script(heir)).unwrap();
    assert_eq!(Vec::from_iter(class.fields.iter().map(|field| field.name.as_str())), ["points", "rage"]);
    let Traits { cost, exits, network } = &class.traits;
    assert_eq!((*cost, exits.join(" "), network.replicated.join(" ")), (7, "Yes No".into(), "points rage".into()));
    assert_eq!(
        (network.runs_on, network.rate, network.from_clients, network.predicted),
        (RunsOn::Both, 4.0, true, false)
    );
    assert_eq!(studio.assets().class(&ClassId::Script(plain)).unwrap().traits, Traits::default());
}

#[test]
fn a_wrong_trait_is_an_error_on_its_line() {
    let mut studio = Studio::new();
    for (member, words) in [
        ("Cost = 0", "from 1 to 1000000"),
        ("Cost = 1.5", "whole number"),
        ("Exits = {}", "list of 1 to 32"),
        ("Exits = { 'A', 'A' }", "'A' twice"),
        ("Exits = { 'Refused' }", "a rule refuses"),
        ("Network = true", "must be a table"),
        ("Network = { fromClient = true }", "did you mean 'fromClients'"),
        ("Network = { rate = 0/0 }", "more than 0"),
        ("Network = { runsOn = 'Host' }", "\"Both\""),
        ("Network = { replicated = { 'point' } }", "did you mean 'points'"),
    ] {
        let key = studio.save_script("Wrong", &format!("local Wrong = {{ points = 1 }}\nWrong.{member}\nreturn Wrong"));
        assert_mentions(studio.assets().script(key).unwrap().error.as_ref().unwrap(), &["Wrong:2:", words]);
    }
}

#[test]
fn a_graph_that_is_given_very_many_arguments_is_never_measured_too_low() {
    let mut studio = Studio::new();
    let rounds = "{ parameters = { n = { kind = 'Integer', max = 200 } }, nodes = { { kind = 'Repeat', bind = { times = '$n' } }, { kind = 'Use' } } }";
    studio.put_graph("Rounds", rounds);
    let nodes = String::from_iter((100..200).map(|n| format!("{{ kind = 'Rounds', fields = {{ n = {n} }} }},")));
    studio.put_graph("All", &format!("{{ nodes = {{ {nodes} }} }}"));
    let exact = f64::from((100..200).map(|n| n + 2).sum::<i32>());
    let cost = loam_scene::graph::measure(&studio.graph("All"), None, &**studio.assets()).cost;
    assert!((exact..100.0 * 202.0).contains(&cost), "{cost}");
}

#[test]
fn a_graph_is_measured_with_the_costs_of_its_messages_and_the_rounds_of_its_loops() {
    let mut studio = Studio::new();
    studio.save_script("Damage", DAMAGE);
    studio.put_graph(
        "Volley",
        "{ parameters = { shots = { kind = 'Integer', default = 2 } }, entry = 'loop', nodes = {
            loop = { kind = 'Repeat', bind = { times = '$shots' }, next = 'hit' },
            hit = { kind = 'Damage', next = 'wait' },
            wait = { kind = 'Delay', fields = { seconds = 0.5 }, next = 'loop' },
        } }",
    );
    let storm = "{ budget = 100, nodes = { { kind = 'ForEach', fields = { maxCount = 3 } }, { kind = 'Volley', to = 'Current', fields = { shots = 10 } } } }";
    studio.put_graph("Storm", storm);
    let measured = loam_scene::graph::measure(&studio.graph("Storm"), None, &**studio.assets());
    let volley = 1.0 + 10.0 * (5.0 + 1.0);
    assert_eq!((measured.cost, measured.seconds), (1.0 + 3.0 * (1.0 + volley), 15.0));
    assert_eq!((measured.depth, measured.is_endless), (2, false));
    assert_eq!(studio.problems(), ["warning: Graphs/Storm: A run can cost 187, which is over the budget of 100"]);

    studio.edit_graph("Volley", [super::wire("loop", "Done", "wait")]).unwrap();
    assert!(loam_scene::graph::measure(&studio.graph("Storm"), None, &**studio.assets()).is_endless);
}
