//! Where a game's time goes: a graph of its latest frames, and a table of them all or of one.

mod graph;
mod table;

use std::time::Duration;

use egui::{Align, Color32, Label, Layout, RichText, Ui, UiBuilder};
use loam_runtime::{FrameProfile, System};
use loam_ui_assets::{Tokens, empty_state, icon_toggle, icons};

use super::toolbar;
use crate::looks::{byte_size, counted};
use crate::session::Context;

#[derive(Default)]
pub(crate) struct ProfilerPanel {
    /// No frames are recorded, so that the graph keeps still.
    is_held: bool,
    /// The step of the frame that was clicked.
    chosen: Option<u64>,
    was_playing: bool,
    table: table::Table,
}

impl ProfilerPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let is_playing = cx.session.play.is_some();
        if !std::mem::replace(&mut self.was_playing, is_playing) && is_playing {
            (self.is_held, self.chosen) = (false, None);
        }
        let frames = Vec::from_iter(&cx.session.profile.frames);
        if frames.is_empty() {
            let hint = "Play with this panel in view, to see where the time of each frame goes.";
            empty_state(ui, icons::GAUGE, "Nothing recorded", hint);
        } else {
            self.show_frames(ui, cx, &frames);
        }
        if !self.is_held || frames.is_empty() {
            cx.session.profile.want();
        }
    }

    fn show_frames(&mut self, ui: &mut Ui, cx: &Context<'_>, frames: &[&FrameProfile]) {
        let whole = ui.available_rect_before_wrap();
        let (bar, rest) = whole.split_top_bottom_at_y(whole.top() + Tokens::ROW_HEIGHT + 10.0);
        let (graph, table) = match rest.width() > 640.0 {
            true => rest.split_left_right_at_x(rest.right() - (rest.width() * 0.55).min(480.0)),
            false => rest.split_top_bottom_at_fraction(0.4),
        };
        let chosen = frames.iter().position(|frame| Some(frame.step) == self.chosen);
        let (hovered, is_clicked) = graph::show(ui, graph.shrink2([6.0, 3.0].into()), frames, chosen);
        if let Some(index) = hovered.filter(|_| is_clicked) {
            self.choose(Some(frames[index].step).filter(|_| chosen != hovered));
        }
        let one = hovered.or(chosen).map(|index| &frames[index..=index]);
        let mut bar = ui.new_child(UiBuilder::new().max_rect(bar));
        toolbar(&mut bar, Layout::right_to_left, |ui| self.show_controls(ui, frames, one.map(|one| one[0])));
        self.table.show(&mut ui.new_child(UiBuilder::new().max_rect(table)), cx, one.unwrap_or(frames), one.is_some());
    }

    fn choose(&mut self, step: Option<u64>) {
        (self.chosen, self.is_held) = (step, step.is_some());
    }

    fn show_controls(&mut self, ui: &mut Ui, frames: &[&FrameProfile], one: Option<&FrameProfile>) {
        let worst = frames.iter().max_by_key(|frame| frame.total());
        if icon_toggle(ui, icons::RECORD, "Record frames", None, !self.is_held).clicked() {
            (self.chosen, self.is_held) = (None, !self.is_held);
        }
        if ui.button("Worst frame").clicked() {
            self.choose(worst.map(|frame| frame.step));
        }
        if self.chosen.is_some() && ui.button("All frames").clicked() {
            self.choose(None);
        }
        let lua = byte_size(one.or(frames.last().copied()).map_or(0, |frame| frame.lua_bytes as u64));
        let summary = match one {
            Some(frame) => format!("Frame {} · {} ms · Lua {lua}", frame.step, milliseconds(frame.total())),
            None => {
                let mean = frames.iter().map(|frame| frame.total()).sum::<Duration>() / frames.len() as u32;
                let [mean, worst] = [mean, worst.map(|frame| frame.total()).unwrap_or_default()].map(milliseconds);
                format!("{} · mean {mean} ms · worst {worst} ms · Lua {lua}", counted(frames.len(), "frame", "frames"))
            }
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(summary).color(Tokens::of(ui.ctx()).text_dim)).truncate());
        });
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.2}", time.as_secs_f64() * 1000.0)
}

fn look_of(system: System, tokens: &Tokens) -> (&'static str, Color32) {
    match system {
        System::Scripts => ("Scripts", tokens.accent),
        System::TimersAndMessages => ("Timers and messages", tokens.syntax.keyword),
        System::Navigation => ("Navigation", tokens.syntax.function),
        System::Physics => ("Physics", tokens.success),
        System::Animation => ("Animation", tokens.warning),
        System::Particles => ("Particles", tokens.syntax.global),
        System::Sound => ("Sound", tokens.error),
        System::Drawing => ("Drawing", tokens.text_faint),
    }
}
