//! A game's interface of 1,000 elements.

use std::path::Path;

use glam::Vec2;
use loam_scene::input::InputEvent;

use crate::game::{start, step_and_draw};
use crate::{median, timed};

const PANEL: &str = "local panel = world:CreateEntity('Panel')
    panel:CreateComponent('Layout', { gap = 2 })
    for row = 1, 27 do
        local line = world:CreateEntity('Row', panel)
        line:CreateComponent('Layout', { direction = 'Row', gap = 2 })
        for column = 1, 36 do
            local cell = world:CreateEntity('Cell', line)
            cell:CreateComponent('Rect', { width = 32, height = 24 })
            cell:CreateComponent('Button')
            cell:CreateComponent('Text', { text = row * 36 + column, size = 12 })
        end
    end
    world:Find('Cell'):CreateComponent('Ticker')";

pub(crate) fn measure(directory: &Path) {
    let (_project, mut game) = start(&directory.join("ui.mud"), PANEL);
    game.input(InputEvent::PointerAt(Vec2::ZERO));
    let report = |work: &str, time: std::time::Duration| println!("| {work} | {:.3} ms |", time.as_secs_f64() * 1e3);
    report("1,000 interface elements: the first drawing", timed(|| step_and_draw(&mut game)));
    report("The same, a step and its draw changes while idle", median(601, || timed(|| step_and_draw(&mut game))));
    game.input(InputEvent::Control("Space".into(), 1.0));
    report("The same with one text changing at every step", median(601, || timed(|| step_and_draw(&mut game))));
}
