//! Selecting, moving, adding and wiring nodes without the mouse.

use egui::{Key, Modifiers, Popup, Ui, Vec2};

use super::canvas::{Canvas, Scene};
use super::diagram::{Diagram, STEP};
use super::figure::Figure;
use super::nodes::put_down;
use crate::actions::graphs;
use crate::interface;

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::UP),
    (Key::ArrowDown, Vec2::DOWN),
];

impl Canvas {
    pub(super) fn follow_keys(&mut self, ui: &Ui, scene: &Scene<'_>) {
        let Scene { cx, diagram, selected, .. } = scene;
        let has_keys = self.drag.is_none() && has_keys(ui, scene);
        // The Enter that leaves a field or a menu is not for the canvas.
        if !(std::mem::replace(&mut self.had_keys, has_keys) && has_keys) {
            return;
        }
        interface::claim_arrows(ui.ctx());
        let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
        let Some(mut current) = diagram.figure(selected.last()) else { return };
        let (first, mut shift) = (current, Vec2::ZERO);
        for (key, way) in ARROWS {
            shift += way * (2.0 * STEP * presses(Modifiers::SHIFT, key) as f32);
            current = (0..presses(Modifiers::NONE, key)).fold(current, |from, _| diagram.beside(from, way));
        }
        let corner = scene.area.rect.clamp(scene.brush.to_screen * current.rect().left_bottom());
        if current.node != first.node {
            graphs::select(cx, diagram.key, current.node.iter().cloned().collect());
            self.wants_revealing = true;
        } else if shift != Vec2::ZERO {
            let nodes = selected.iter().cloned().map(Some).chain(selected.is_empty().then_some(None));
            put_down(scene, &Vec::from_iter(nodes), shift);
            self.wants_revealing = true;
        } else if presses(Modifiers::SHIFT, Key::Enter) > 0 {
            self.offer_wires(current.node.clone(), corner);
        } else if presses(Modifiers::NONE, Key::Enter) > 0 {
            self.offer_next_node(diagram, selected.last(), corner);
        }
    }
}

/// While a game plays, the keys are the game's unless the pointer is here.
fn has_keys(ui: &Ui, Scene { cx, diagram, area, .. }: &Scene<'_>) -> bool {
    cx.session.graphs.selection.as_ref().is_some_and(|selection| selection.graph == diagram.key)
        && ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && !Popup::is_any_open(ui.ctx())
        && (cx.session.play.is_none() || ui.rect_contains_pointer(area.rect))
}

impl Diagram {
    /// The nearest figure that way, where straight ahead counts as nearer; `from` itself if there is none.
    fn beside<'a>(&'a self, from: &'a Figure, way: Vec2) -> &'a Figure {
        let cost = |figure: &Figure| {
            let offset = figure.corner - from.corner;
            let ahead = offset.dot(way);
            (ahead > 0.0).then(|| ahead + 2.0 * offset.dot(way.rot90()).abs())
        };
        let ahead = self.figures.iter().filter_map(|figure| Some((cost(figure)?, figure)));
        ahead.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(from, |(_, figure)| figure)
    }
}
