use std::ops::Range;

use egui::{Event, Key, Modifiers, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use loam_ui_assets::{DropPosition, ListRow, RenameOutcome, RowToggle, Tokens, VirtualList, icons};

use crate::support::{User, harness};

#[derive(Default)]
struct List {
    count: usize,
    scroll_to: Option<usize>,
    visible: Range<usize>,
    empty_space_clicked: bool,
    drop_target: Option<(usize, DropPosition)>,
}

fn list(count: usize, stick_to_bottom: bool) -> Harness<'static, List> {
    harness(List { count, ..List::default() }, move |ui, list| {
        let widget = VirtualList::new("list", list.count).scroll_to_row(list.scroll_to.take());
        let shown = widget.stick_to_bottom(stick_to_bottom).show(ui, |ui, rows| {
            for index in rows.clone() {
                let row = ListRow::new(index, &format!("Row {index}")).show(ui);
                row.response.dnd_set_drag_payload(index);
                list.drop_target = row.drop_position().map(|position| (index, position)).or(list.drop_target);
            }
            rows
        });
        list.visible = shown.inner;
        list.empty_space_clicked |= shown.response.clicked();
    })
}

fn turn_wheel(harness: &mut Harness<'_, List>, points: f32) {
    harness.hover_at(pos2(100.0, 100.0));
    let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
    harness.send(Event::MouseWheel { unit, phase, delta: vec2(0.0, points), modifiers: Modifiers::NONE });
}

#[test]
fn rows_are_exact_a_billion_down() {
    let mut harness = list(2_000_000_000, false);
    harness.state_mut().scroll_to = Some(1_000_000_001);
    harness.run();
    assert_eq!(harness.state().visible.end, 1_000_000_002);
    assert!(harness.state().visible.len() < 20);
    let top = |harness: &Harness<'_, List>, label| harness.get_by_label(label).rect().top();
    let before = top(&harness, "Row 1000000000");
    assert_eq!(top(&harness, "Row 1000000001") - before, Tokens::ROW_HEIGHT);
    turn_wheel(&mut harness, -3.0);
    assert_eq!(top(&harness, "Row 1000000000"), before - 3.0);
}

#[test]
fn the_scroll_bar_reaches_the_last_row_and_a_shrunken_list_stays_in_view() {
    let mut harness = list(5_000_000, false);
    let bar = harness.get_by_label("Scroll bar").rect();
    harness.hover_at(bar.center_top() + vec2(0.0, 5.0));
    harness.drag_at(bar.center_top() + vec2(0.0, 5.0));
    harness.hover_at(bar.center_bottom());
    harness.drop_at(bar.center_bottom());
    harness.run();
    assert_eq!(harness.state().visible.end, 5_000_000);
    harness.state_mut().count = 3;
    harness.run();
    assert_eq!(harness.state().visible, 0..3);
    harness.click("Row 2");
    assert!(!harness.state().empty_space_clicked);
    harness.click_at(pos2(100.0, 300.0));
    assert!(harness.state().empty_space_clicked);
}

#[test]
fn a_log_follows_new_rows_until_scrolled_up() {
    let mut harness = list(100, true);
    harness.state_mut().count = 200;
    harness.run();
    assert_eq!(harness.state().visible.end, 200);
    turn_wheel(&mut harness, 100.0);
    harness.state_mut().count = 300;
    harness.run();
    assert!(harness.state().visible.end < 200);
}

#[test]
fn a_drag_finds_its_drop_position_and_scrolls_at_the_edge() {
    let mut harness = list(1000, false);
    let (source, target) = (harness.get_by_label("Row 1").rect(), harness.get_by_label("Row 5").rect());
    harness.hover_at(source.center());
    harness.drag_at(source.center());
    for (offset, position) in [(-9.0, DropPosition::Before), (0.0, DropPosition::Inside), (9.0, DropPosition::After)] {
        harness.hover_at(target.center() + vec2(0.0, offset));
        harness.run_steps(2);
        assert_eq!(harness.state().drop_target, Some((5, position)));
    }
    assert_eq!(harness.state().visible.start, 0);
    harness.hover_at(pos2(100.0, 388.0));
    harness.run_steps(30);
    assert!(harness.state().visible.start > 3);
}

#[test]
fn each_part_of_a_row_reports_its_own_click() {
    let mut harness = harness(Vec::new(), |ui, clicks| {
        let row = ListRow::new(0, "Crate")
            .expander(Some(false))
            .toggle(RowToggle { icon: icons::EYE, label: "Hide", active: false })
            .toggle(RowToggle { icon: icons::LOCK, label: "Lock", active: true })
            .show(ui);
        let click = (row.response.clicked(), row.expander_clicked, row.toggle_clicked);
        clicks.extend((click != (false, false, None)).then_some(click));
    });
    assert!(harness.shows(icons::LOCK) && !harness.shows(icons::EYE));
    for label in ["Crate", "Expand Crate", "Hide Crate", "Lock Crate"] {
        harness.click(label);
    }
    assert!(harness.shows(icons::EYE));
    let expected = [(true, false, None), (false, true, None), (false, false, Some(0)), (false, false, Some(1))];
    assert_eq!(harness.state(), &expected);
}

#[test]
fn renaming_replaces_the_name_and_ends_once() {
    let endings = [(Some(Key::Enter), RenameOutcome::Committed), (Some(Key::Escape), RenameOutcome::Cancelled)];
    for (key, expected) in endings.into_iter().chain([(None, RenameOutcome::Committed)]) {
        let mut harness = harness(("Crate".to_owned(), None), |ui, (name, outcome)| {
            let row = ListRow::new(0, "Crate");
            *outcome = if outcome.is_none() { row.rename(name) } else { row }.show(ui).rename.or(*outcome);
        });
        harness.write("Ящик");
        assert_eq!(harness.state().1, None);
        match key {
            Some(key) => harness.press(key),
            None => harness.click_at(pos2(300.0, 300.0)),
        }
        assert_eq!(harness.state(), &("Ящик".to_owned(), Some(expected)));
    }
}
