//! Choosing a clip and a moment of it.

mod cutting;
mod landmarks;

use egui::{Align, Button, Layout, Rangef, RichText, Ui, WidgetInfo, WidgetType};
use loam_edit::Command;
use loam_edit::commands::{self, FieldOwner};
use loam_scene::animation::{Span, clip_name};
use loam_scene::{AssetKind, Key, Library, Record, Value};
use loam_ui_assets::{
    PickerItem, SearchPicker, Timeline, TimelineEvent, Tokens, icon_button, icon_toggle, icons, property_row,
};

use self::landmarks::Landmarks;
use crate::looks::Query;
use crate::session::{Context, Derived};

#[derive(Default)]
pub(super) struct Scrubber {
    /// The entity or asset that the rest is about.
    subject: Option<Key>,
    chosen: Option<Key>,
    /// The clip that the subject's `Animator` was last seen to play.
    assigned: Option<Key>,
    /// On the source file's timeline. `None` leaves the pose alone.
    time: Option<f32>,
    is_playing: bool,
    /// The range and the name of the clip that is being marked.
    cut: Option<(Rangef, String)>,
    /// Of a clip, as of an asset revision.
    landmarks: Derived<(Key, u64), Landmarks>,
}

const LEAST_FIELD_WIDTH: f32 = 70.0;

/// The clips that an `Animator` names, with the one that it plays first.
pub(super) fn clips_of(animator: &Record) -> Vec<Key> {
    let first = animator.get("clip").and_then(Value::as_asset);
    let listed = animator.get("clips").and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_asset);
    first.into_iter().chain(listed.filter(|clip| Some(*clip) != first)).collect()
}

impl Scrubber {
    /// As [`Scrubber::show`], for an entity. It follows the animator's clip, and offers to make a tried clip that one.
    pub(super) fn show_for(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'_>,
        entity: Key,
        animator: &Record,
    ) -> Option<(Key, f32)> {
        let assigned = animator.get("clip").and_then(Value::as_asset);
        if self.assigned != assigned && self.chosen != assigned {
            (self.chosen, self.cut, self.time) = (None, None, None);
        }
        let moment = self.show(ui, cx, entity, &clips_of(animator));
        self.assigned = assigned;
        if let Some((tried, _)) = moment.filter(|(tried, _)| Some(*tried) != assigned)
            && ui
                .add_sized([ui.available_width(), Tokens::ROW_HEIGHT], Button::new("Play this clip in the game"))
                .clicked()
        {
            self.chosen = Some(tried);
            crate::actions::assets::play_on(cx, tried, &[entity]);
        }
        moment
    }

    /// `clips` are offered before the project's others. Gives the clip to pose by, and the seconds from its start.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, subject: Key, clips: &[Key]) -> Option<(Key, f32)> {
        if self.subject != Some(subject) {
            // A clip by itself has no other pose to show.
            let time = (clips.first() == Some(&subject)).then_some(f32::MIN);
            *self = Self { subject: Some(subject), time, ..Self::default() };
        }
        let clip = self.chosen.filter(|clip| cx.assets().get(*clip).is_some()).or(clips.first().copied());
        let Some(clip) = clip else {
            property_row("Preview").show(ui, |ui| self.show_picker(ui, cx, None, clips));
            return None;
        };
        let span = Span::from_values(&cx.assets().values(clip));
        self.landmarks.ask(cx, (clip, cx.session.asset_revision), |assets, (clip, _)| Landmarks::of(assets, *clip));
        self.advance(ui, &span);
        ui.horizontal(|ui| self.show_buttons(ui, cx, clip, &span, clips));
        self.show_timeline(ui, clip, &span);
        self.show_cut(ui, cx, clip, &span);
        self.time.map(|time| (clip, time - span.start))
    }

    fn advance(&mut self, ui: &Ui, span: &Span) {
        self.time = self.time.map(|time| time.clamp(span.start, span.end));
        if self.is_playing {
            let stretch = self.cut.as_ref().map_or(Rangef::new(span.start, span.end), |(range, _)| *range);
            let time = self.time.unwrap_or(stretch.min).max(stretch.min) + ui.input(|input| input.stable_dt.min(0.25));
            self.is_playing = stretch.span() > 0.0;
            self.time = Some(stretch.min + (time - stretch.min) % stretch.span().max(f32::MIN_POSITIVE));
            ui.ctx().request_repaint();
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, cx: &Context<'_>, clip: Key, span: &Span, clips: &[Key]) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (icon, label) = if self.is_playing { (icons::PAUSE, "Pause clip") } else { (icons::PLAY, "Play clip") };
        if icon_toggle(ui, icon, label, None, self.is_playing).clicked() {
            self.is_playing ^= true;
            ui.ctx().request_repaint();
        }
        if ui
            .add_enabled_ui(self.time.is_some(), |ui| icon_button(ui, icons::STOP, "Stop posing", None))
            .inner
            .clicked()
        {
            (self.time, self.is_playing) = (None, false);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if icon_toggle(ui, icons::SCISSORS, "Split into clips", None, self.cut.is_some()).clicked() {
                self.cut = self.cut.is_none().then(|| (Rangef::new(span.start, span.end), String::new()));
            }
            let seconds = self.time.map_or(0.0, |time| time - span.start);
            if icon_button(ui, icons::DIAMOND, "Add an event here", None).clicked() {
                cx.request(add_event(cx, clip, seconds));
            }
            let clock = RichText::new(format!(" {:.2} s ", span.start + seconds)).monospace().size(Tokens::TEXT_SMALL);
            if ui.available_width() > LEAST_FIELD_WIDTH * 2.0 {
                ui.label(clock.color(Tokens::of(ui.ctx()).text_dim));
            }
            self.show_picker(ui, cx, Some(clip), clips);
        });
    }

    fn show_picker(&mut self, ui: &mut Ui, cx: &Context<'_>, clip: Option<Key>, clips: &[Key]) {
        let assets = cx.assets();
        let name_of = |clip: Key| assets.get(clip).map(|clip| clip_name(&clip.name).to_owned()).unwrap_or_default();
        let button = Button::new(clip.map_or("Try a clip".to_owned(), name_of)).right_text(icons::CARET_DOWN);
        let button = ui.add_sized([ui.available_width(), Tokens::ROW_HEIGHT], button.truncate());
        button.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Clip to scrub"));
        let find = |typed: &str| {
            const MOST_RANKED: usize = 1000;
            let (query, others) = (Query::new(typed), cx.find_assets(&[AssetKind::Clip], typed)?);
            let own = clips.iter().copied().filter(|clip| query.matches(&assets.path(*clip)));
            let mut found = Vec::from_iter(own.chain(others.into_iter().filter(|other| !clips.contains(other))));
            let ranked = found.len().min(MOST_RANKED);
            found[..ranked].sort_by_cached_key(|clip| !name_of(*clip).eq_ignore_ascii_case(typed));
            Some(found)
        };
        let describe = |clip: &Key| {
            let owner = assets.owning_model(*clip).filter(|_| !clips.contains(clip));
            let seconds = Span::from_values(&assets.values(*clip)).seconds();
            let detail = format!("{}   {seconds:.2} s", owner.map(|model| assets.path(model)).unwrap_or_default());
            PickerItem { icon: icons::FILM_STRIP, text: name_of(*clip), detail }
        };
        if let Some(clip) = SearchPicker::new(&button, "Find a clip").show_when_found(find, describe, |_| None) {
            (self.chosen, self.time, self.cut) = (Some(clip), Some(f32::MIN), None);
            ui.ctx().request_repaint();
        }
    }

    fn show_timeline(&mut self, ui: &mut Ui, clip: Key, span: &Span) {
        let none = Landmarks::default();
        let landmarks = self.landmarks.get(|(asked, _)| *asked == clip).unwrap_or(&none);
        let marks = Vec::from_iter(span.events.iter().map(|event| (span.start + event.time, event.name.as_str())));
        let (whole, range) = (Rangef::new(span.start, span.end), self.cut.as_ref().map(|(range, _)| *range));
        let timeline = Timeline { span: whole, time: self.time, marks: &marks, bands: &landmarks.cuts, range };
        let time = match (timeline.show(ui), &mut self.cut) {
            (Some(TimelineEvent::RangeStart(time)), Some((range, _))) => {
                range.min = landmarks.snapped(time, whole).min(range.max);
                range.min
            }
            (Some(TimelineEvent::RangeFinish(time)), Some((range, _))) => {
                range.max = landmarks.snapped(time, whole).max(range.min);
                range.max
            }
            (Some(TimelineEvent::Seek(time)), _) => time,
            _ => return,
        };
        (self.time, self.is_playing) = (Some(time), false);
        ui.ctx().request_repaint();
    }
}

fn add_event(cx: &Context<'_>, clip: Key, seconds: f32) -> Command {
    let event = Record::EMPTY.with("time", (f64::from(seconds) * 1e3).round() / 1e3).with("name", "event");
    let label = format!("Add an event to {}", crate::actions::assets::subject(cx, &[clip]));
    commands::set_field(label, FieldOwner::Asset(clip), vec!["events".into()], move |old| {
        Some(old.as_list().unwrap_or_default().iter().cloned().chain([event.clone().into()]).collect())
    })
}
