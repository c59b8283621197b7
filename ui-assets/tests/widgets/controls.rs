use egui::{Key, pos2};
use egui_kittest::kittest::Queryable;
use loam_ui_assets::{
    Card, ListRow, PickerItem, SearchPicker, Severity, TextField, banner, checkbox, icon_button, icons, property_row,
    search_field,
};

use crate::support::{User, harness};

#[test]
fn a_text_field_commits_only_a_finished_change() {
    let mut harness =
        harness(Vec::new(), |ui, commits| commits.extend(TextField::new("Name", None).show(ui).committed));
    harness.click("Name");
    harness.press(Key::Enter);
    harness.click("Name");
    harness.write("dropped");
    harness.press(Key::Escape);
    assert!(harness.state().is_empty());
    harness.click("Name");
    harness.write("one\n");
    harness.click("Name");
    harness.write("two");
    harness.click_at(pos2(300.0, 300.0));
    assert_eq!(harness.state(), &["one", "two"]);
}

#[test]
fn typing_is_committed_before_a_click_selects_something_else() {
    let mut harness = harness((0, [String::new(), String::new()]), |ui, (selected, names)| {
        if ListRow::new(1, "Second").show(ui).response.clicked() {
            *selected = 1;
        }
        if let Some(name) = TextField::new("Name", Some(&names[*selected])).show(ui).committed {
            names[*selected] = name;
        }
    });
    harness.click("Name");
    harness.write("first");
    harness.click("Second");
    assert_eq!(harness.state(), &(1, ["first".to_owned(), String::new()]));
}

#[test]
fn a_search_is_cleared_by_its_button_and_by_escape() {
    let mut harness = harness(String::new(), |ui, query| drop(search_field(ui, query, "Search")));
    harness.click("Search");
    harness.write("door");
    assert_eq!(harness.state(), "door");
    harness.click("Clear search");
    assert_eq!(harness.state(), "");
    harness.click("Search");
    harness.write("door");
    harness.press(Key::Escape);
    assert_eq!(harness.state(), "");
}

#[test]
fn a_mixed_checkbox_turns_on_and_then_off() {
    let mut harness = harness(None, |ui, state| *state = checkbox(ui, *state, "Solid").or(*state));
    harness.click("Solid");
    assert_eq!(*harness.state(), Some(true));
    harness.click("Solid");
    assert_eq!(*harness.state(), Some(false));
}

#[test]
fn a_tooltip_shows_the_shortcut() {
    let mut harness = harness((), |ui, ()| drop(icon_button(ui, icons::PLAY, "Play", Some("F5"))));
    harness.get_by_label("Play").hover();
    harness.run_steps(60);
    assert!(harness.shows("Play F5"));
}

#[test]
fn cards_rows_and_banners_report_what_was_clicked() {
    let mut harness = harness(Vec::new(), |ui, log| {
        let card = Card::new(0, icons::SUN, "Light").enabled(Some(true)).button(icons::X, "Remove").show(ui, |ui| {
            let value = |label| move |ui: &mut egui::Ui| TextField::new(label, Some("")).show(ui);
            property_row("Colour").depth(2).show(ui, value("Colour"));
            property_row("Range").is_set(true).show(ui, value("Range")).reset_clicked
        });
        log.extend((card.body == Some(true)).then_some("reset"));
        log.extend((card.set_enabled == Some(false)).then_some("disable"));
        log.extend(card.buttons[0].clicked().then_some("remove"));
        let actions = ["Retry", "Dismiss"];
        log.extend(banner(ui, Severity::Error, "The disk is full.", &actions).map(|index| actions[index]));
    });
    assert_eq!(harness.get_by_label("Colour").rect().x_range(), harness.get_by_label("Range").rect().x_range());
    assert!(harness.query_by_label("Reset Colour").is_none());
    for label in ["Reset Range", "Enable Light", "Remove Light", "Retry", "Light"] {
        harness.click(label);
    }
    assert_eq!(harness.state(), &["reset", "disable", "remove", "Retry"]);
    assert!(harness.query_by_label("Range").is_none());
}

#[test]
fn the_picker_searches_once_per_query_and_follows_the_keyboard() {
    let mut harness = harness((Vec::new(), Vec::new()), |ui, (queries, picked)| {
        let find = |query: &str| {
            queries.push(query.to_owned());
            (0..100_000).filter(|number| number.to_string().starts_with(query)).collect()
        };
        let describe =
            |number: &u32| PickerItem { icon: icons::CUBE, text: format!("Item {number}"), detail: String::new() };
        picked.extend(SearchPicker::new(&ui.button("Add"), "Search items").show(find, describe));
    });
    harness.click("Add");
    harness.write("77");
    harness.press(Key::PageDown);
    harness.press(Key::ArrowDown);
    harness.get_by_label("Item 7702");
    harness.press(Key::Enter);
    assert_eq!(harness.state().0, ["", "7", "77"]);
    harness.click("Add");
    harness.click("Item 3");
    harness.click("Add");
    harness.write("x\n");
    harness.get_by_label("Nothing matches");
    harness.press(Key::Escape);
    assert!(harness.query_by_label("Search items").is_none());
    assert_eq!(harness.state().1, [7702, 3]);
}

#[test]
fn the_picker_grows_back_when_the_query_is_widened() {
    let mut harness = harness((), |ui, ()| {
        let find = |query: &str| (0..if query.is_empty() { 10 } else { 1 }).collect();
        let describe =
            |number: &u32| PickerItem { icon: icons::CUBE, text: format!("Item {number}"), detail: String::new() };
        SearchPicker::new(&ui.button("Add"), "Search items").show(find, describe);
    });
    harness.click("Add");
    harness.write("x");
    assert!(!harness.shows("Item 9"));
    harness.press(Key::Backspace);
    assert!(harness.shows("Item 9"));
}

#[test]
fn the_picker_opens_on_the_current_item_and_a_search_starts_at_its_first_match() {
    let mut harness = harness(Vec::new(), |ui, picked| {
        let find = |query: &str| (0..100).filter(|number: &u32| number.to_string().starts_with(query)).collect();
        let describe =
            |number: &u32| PickerItem { icon: icons::CUBE, text: format!("Item {number}"), detail: String::new() };
        let (button, is_current) = (ui.button("Choose"), |number: &u32| *number == 77);
        picked.extend(SearchPicker::new(&button, "Search items").current(&is_current).show(find, describe));
    });
    harness.click("Choose");
    assert!(harness.shows("Item 77"));
    harness.press(Key::Enter);
    harness.click("Choose");
    harness.write("7\n");
    assert_eq!(harness.state()[..], [77, 7]);
}

#[test]
fn a_narrow_banner_puts_its_button_beside_a_short_message_and_beneath_a_long_one() {
    let long = "The mesh is out of date, since a collider has moved.";
    for (message, is_beside) in [("Not baked.", true), (long, false)] {
        let harness = harness((), move |ui, ()| {
            ui.set_max_width(280.0);
            banner(ui, Severity::Warning, message, &["Bake"]);
        });
        let [text, button] = [message, "Bake"].map(|label| harness.get_by_label(label).rect());
        assert_eq!(button.top() < text.bottom(), is_beside, "{message}");
    }
}
