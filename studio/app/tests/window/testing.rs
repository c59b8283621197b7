use crate::support::Window;

#[test]
fn a_new_test_passes_and_running_it_makes_no_step() {
    let mut window = Window::with(&[], "");
    window.click(&["Play", "Run tests"]);
    assert!(window.shows("The project has no tests"));
    window.click(&["Play", "New test"]);
    window.click(&["Play", "Run tests"]);
    assert!(window.shows("Passed Tests/Game.test: a body falls") && window.shows("Tests: 2 passed, 0 failed"));
    assert_eq!((window.steps(), window.tree()), (vec!["New test"], String::new()));
}

#[test]
fn a_failure_leads_to_its_script() {
    let mut window = Window::with(&[("Sums.test", "Test.Case('adds', function()\nTest.Equal(2, 3)\nend)")], "");
    window.click(&["Play", "Run tests"]);
    assert!(window.shows("Sums.test:2: Expected 3, but got 2") && !window.shows("Sums.test.lua"));
    window.click(&["Failed Sums.test: adds"]);
    assert!(window.shows("Sums.test.lua"));
}
