//! What can be told to be wrong with a window without looking at its picture.

use std::collections::{BTreeSet, HashMap};

use egui::accesskit::Role;
use egui::{Popup, Rect, Shape};
use egui_kittest::kittest::NodeT;

use crate::controls::on_offer;
use crate::support::Window;

/// Outlines and rounding reach this far past an edge.
const SLACK: f32 = 2.5;

pub(super) fn of(window: &Window) -> BTreeSet<String> {
    let mut flaws = BTreeSet::new();
    find_unnamed(window, &mut flaws);
    let mut cut = Vec::new();
    find_outside(window, &mut flaws, &mut cut);
    window.harness.output().shapes.iter().for_each(|it| find_cut_text(&it.shape, it.clip_rect, &mut cut));
    // The temporary folder's path has any length, and the file dialog shows it in pieces.
    let folder = window.directory.path().canonicalize().unwrap();
    let is_path = |text: &str| {
        text == ">"
            || folder.iter().any(|part| part == text)
            || text.contains(folder.file_name().unwrap().to_str().unwrap())
    };
    flaws.extend(cut.into_iter().filter(|text| !is_path(text)).map(|text| format!("{text:?} is cut short")));
    flaws
}

fn find_unnamed(window: &Window, flaws: &mut BTreeSet<String>) {
    let mut before = String::new();
    for control in on_offer(window) {
        if control.has_name() {
            before = control.name;
        } else if !control.is_scenery() {
            flaws.insert(format!("a {:?} after {before:?} has no name", control.role));
        } else if control.takes_keyboard && !control.floats {
            flaws.insert(format!("Tab stops at a nameless {:?} at {:?}", control.role, control.rect));
        } else if control.role == Role::ScrollBar && control.floats && Popup::is_any_open(&window.harness.ctx) {
            flaws.insert("a menu has to scroll".to_owned());
        }
    }
}

fn find_outside(window: &Window, flaws: &mut BTreeSet<String>, cut: &mut Vec<String>) {
    let ctx = &window.harness.ctx;
    let areas = ctx.memory(|memory| {
        Vec::from_iter(memory.areas().visible_layer_ids().into_iter().filter_map(|it| memory.area_rect(it.id)))
    });
    for area in areas.into_iter().filter(|area| !ctx.content_rect().expand(SLACK).contains_rect(*area)) {
        flaws.insert(format!("what floats at {area:?} leaves the window"));
    }
    // Panels scroll up and down, so only what is lost at a side is out of reach.
    let losses: HashMap<_, _> = ctx.viewport(|viewport| {
        let all = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        let in_view = all.filter(|it| it.sense.interactive() && it.interact_rect.height() > 0.0);
        in_view.map(|it| (it.id.accesskit_id(), it.rect.width() - it.interact_rect.width().max(0.0))).collect()
    });
    for node in window.harness.root().children_recursive() {
        let node = node.accesskit_node();
        cut.extend(node.label().filter(|_| losses.get(&node.locate().0).is_some_and(|lost| *lost > SLACK)));
    }
}

fn find_cut_text(shape: &Shape, clip: Rect, cut: &mut Vec<String>) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| find_cut_text(shape, clip, cut)),
        Shape::Text(text) if clip.intersects(text.visual_bounding_rect()) => {
            let rect = text.visual_bounding_rect();
            if text.galley.elided || rect.left() < clip.left() - SLACK || rect.right() > clip.right() + SLACK {
                cut.push(text.galley.text().to_owned());
            }
        }
        _ => {}
    }
}
