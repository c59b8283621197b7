//! A sound's waveform, and the button that plays it.

use egui::{Align, Button, Layout, Mesh, Rect, RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use loam_edit::Assets;
use loam_formats::Waveform;
use loam_player::{Audition, AuditionState};
use loam_scene::{AssetSource, ContentHash, Key};
use loam_ui_assets::{Severity, Tokens, banner, icons};

use super::facts::show_row;
use crate::looks::counted;
use crate::session::{Context, Derived};

#[derive(Default)]
pub(super) struct SoundPreview {
    waveform: Derived<Recording, Result<Waveform, String>>,
    /// It is kept after it has ended or failed, but then has no thread and no device.
    audition: Option<(Recording, Audition)>,
    was_shown: bool,
}

/// A sound, with the file that it has now.
type Recording = (Key, Option<ContentHash>);

const MOST_HEIGHT: f32 = 112.0;

/// Enough for either word, so that the button keeps its size.
const BUTTON_WIDTH: f32 = 64.0;

impl SoundPreview {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, sound: Key, size: Vec2) {
        let recording = (sound, cx.assets().get(sound).and_then(|asset| asset.blob));
        self.was_shown = true;
        self.waveform.ask(cx, recording, outline);
        self.audition.take_if(|(played, _)| *played != recording);
        let state = self.audition.as_ref().map_or(AuditionState::Ended, |(_, audition)| audition.state());
        let played = if let AuditionState::Playing(seconds) = state { Some(seconds) } else { None };
        if state == AuditionState::Starting {
            cx.session.waiting.note();
        }

        let (rect, area) = ui.allocate_exact_size(vec2(size.x, size.y.min(MOST_HEIGHT)), Sense::hover());
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Waveform"));
        ui.painter().rect_filled(rect, Tokens::RADIUS_LARGE, Tokens::of(ui.ctx()).field);
        let waveform = self.waveform.get(|asked| *asked == recording);
        if let Some(Ok(waveform)) = waveform {
            paint(ui, rect.shrink(Tokens::SPACE), waveform, played);
        }

        let is_playing = played.is_some() || state == AuditionState::Starting;
        if show_controls(ui, is_playing, played) {
            let start = || Audition::start(cx.session.project.assets().clone(), sound, cx.session.waker.clone());
            self.audition = (!is_playing).then(|| (recording, start()));
            ui.ctx().request_repaint();
        }
        if let Some(Err(cause)) = waveform {
            banner(ui, Severity::Error, &format!("Its file cannot be read: {cause}"), &[]);
        } else if let AuditionState::Failed(cause) = &state {
            banner(ui, Severity::Warning, cause, &[]);
        }
    }

    pub(super) fn show_facts(&self, ui: &mut Ui, sound: Key) {
        let waveform = self.waveform.get(|asked| asked.0 == sound).and_then(|answer| answer.as_ref().ok());
        show_row(ui, "Length", waveform.map(|it| duration(it.seconds)));
        show_row(ui, "Sample rate", waveform.map(|it| counted(it.rate as usize, "Hz", "Hz")));
        show_row(ui, "Channels", waveform.map(|it| if it.channels.len() == 1 { "Mono" } else { "Stereo" }.to_owned()));
    }

    /// Call it in every frame. A sound must not go on once its Stop button is out of sight.
    pub(super) fn stop_if_hidden(&mut self) {
        if !std::mem::take(&mut self.was_shown) {
            self.audition = None;
        }
    }
}

fn outline(assets: &Assets, (sound, _): &Recording) -> Result<Waveform, String> {
    Waveform::of(&assets.load_sound(*sound)?).map_err(|error| error.to_string())
}

/// Tells whether the button was clicked.
fn show_controls(ui: &mut Ui, is_playing: bool, played: Option<f64>) -> bool {
    let (icon, verb) = if is_playing { (icons::STOP, "Stop") } else { (icons::PLAY, "Play") };
    let row = ui.horizontal(|ui| {
        let button = ui.add_sized([BUTTON_WIDTH, Tokens::ROW_HEIGHT], Button::new(format!("{icon} {verb}")));
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} sound")));
        if let Some(seconds) = played {
            let clock = RichText::new(duration(seconds)).monospace().size(Tokens::TEXT_SMALL);
            let clock = clock.color(Tokens::of(ui.ctx()).text_dim);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(clock));
        }
        button.clicked()
    });
    row.inner
}

/// A lane for each channel, with a bar for each column of pixels.
fn paint(ui: &Ui, room: Rect, waveform: &Waveform, played: Option<f64>) {
    let (tokens, pixel) = (Tokens::of(ui.ctx()), ui.pixels_per_point().recip());
    let (columns, lane_height) = ((room.width() / pixel) as usize, room.height() / waveform.channels.len() as f32);
    let mut bars = Mesh::default();
    for (lane, stretches) in waveform.channels.iter().enumerate() {
        let y = |level: f32| room.top() + lane_height * (lane as f32 + 0.5 - level * 0.48);
        for column in 0..columns {
            let [first, end] = [column, column + 1].map(|edge| edge * stretches.len() / columns);
            let covered = stretches.iter().take(end.max(first + 1)).skip(first);
            let (lowest, highest) =
                covered.fold((0.0_f32, 0.0_f32), |(lowest, highest), it| (lowest.min(it[0]), highest.max(it[1])));
            let x = room.left() + column as f32 * pixel;
            let bar = Rect::from_min_max(pos2(x, y(highest) - 0.5), pos2(x + pixel, y(lowest) + 0.5));
            bars.add_colored_rect(bar, tokens.accent);
        }
    }
    ui.painter().add(bars);
    if let Some(seconds) = played {
        let x = room.left() + room.width() * (seconds / waveform.seconds).min(1.0) as f32;
        ui.painter().vline(x, room.y_range(), (1.5, tokens.text));
    }
}

/// "0.25 s" or "3 min 07 s".
fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        _ if seconds < 0.01 => format!("{seconds:.3} s"),
        _ if seconds < 60.0 => format!("{seconds:.2} s"),
        whole => format!("{} min {:02} s", whole / 60, whole % 60),
    }
}
