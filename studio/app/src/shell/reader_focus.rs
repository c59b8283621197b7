//! egui keeps the focus for a frame on a control that went just as it got it, as when Tab closes the list that it moves into.
//! A screen reader's adapter panics at a focus that is not in its tree.

pub(super) struct ReaderFocus;

impl egui::Plugin for ReaderFocus {
    fn debug_name(&self) -> &'static str {
        "reader focus"
    }

    fn output_hook(&mut self, output: &mut egui::FullOutput) {
        if let Some(update) = &mut output.platform_output.accesskit_update
            && let Some(tree) = &update.tree
            && !update.nodes.iter().any(|(id, _)| *id == update.focus)
        {
            update.focus = tree.root;
        }
    }
}
