use egui::Modifiers;
use loam_scene::Key;

/// The selection after a click on a row: Ctrl toggles it, and Shift selects the rows from the last one chosen.
pub(super) fn after_click(
    clicked: Key,
    modifiers: Modifiers,
    selected: &[Key],
    rows: impl Iterator<Item = Key>,
) -> Vec<Key> {
    if modifiers.command {
        let others = selected.iter().copied().filter(|key| *key != clicked);
        return others.chain((!selected.contains(&clicked)).then_some(clicked)).collect();
    }
    let Some(&anchor) = selected.last().filter(|anchor| modifiers.shift && **anchor != clicked) else {
        return vec![clicked];
    };
    let is_end = |key: &Key| *key == anchor || *key == clicked;
    let mut range = Vec::from_iter(rows.skip_while(|key| !is_end(key)));
    let Some(last) = range.iter().rposition(is_end).filter(|last| *last > 0) else { return vec![clicked] };
    range.truncate(last + 1);
    // The anchor stays last, so that another Shift click starts from it again.
    if range[0] == anchor {
        range.reverse();
    }
    range
}
