//! The sounds here are a steady level, so what comes out shows each gain directly.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use glam::{Quat, Vec3};
use kira::backend::mock::{MockBackend, MockBackendSettings};
use kira::effect::Effect;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};
use loam_player::Mixer;
use loam_runtime::Output;
use loam_scene::Key;
use loam_scene::sound::{SoundChange, Voice, VoiceId};

use crate::project::{Content, PATIENCE, Project, waker};

const RATE: u32 = 8000;
/// A tenth of a second, which outlasts every fade.
const BUFFER: usize = 800;
const PLAIN: Voice = Voice { volume: 1.0, pitch: 1.0, place: None, is_paused: false };

struct Room {
    project: Arc<Project>,
    mixer: Mixer<MockBackend>,
    decoded: Receiver<()>,
    heard: Arc<Mutex<kira::Frame>>,
}

struct Microphone(Arc<Mutex<kira::Frame>>);

impl Effect for Microphone {
    fn process(&mut self, input: &mut [kira::Frame], _: f64, _: &kira::info::Info<'_>) {
        *self.0.lock().unwrap() = *input.last().unwrap();
    }
}

/// A WAV file that stays at this many hundredths of full level for 0.95 seconds.
fn steady(hundredths: i32) -> Content {
    let samples = ((hundredths * 32768 / 100) as i16).to_le_bytes().repeat(7600);
    let format = [16, 0x1_0001, RATE, RATE * 2, 0x10_0002].map(u32::to_le_bytes).concat();
    let [whole, data] = [36, 0].map(|header| (header + samples.len() as u32).to_le_bytes());
    Content::Sound([&b"RIFF"[..], &whole, b"WAVEfmt ", &format, b"data", &data, &samples].concat())
}

impl Room {
    /// With one voice started on a sound of level 40.
    fn playing(is_looping: bool, voice: Voice) -> (Self, Key) {
        let (project, heard, (waker, decoded)) = (Arc::new(Project::default()), Arc::default(), waker());
        let manager = AudioManager::new(AudioManagerSettings {
            main_track_builder: MainTrackBuilder::new().with_built_effect(Box::new(Microphone(Arc::clone(&heard)))),
            internal_buffer_size: BUFFER,
            backend_settings: MockBackendSettings { sample_rate: RATE },
            ..AudioManagerSettings::default()
        });
        let sound = project.put("hum", steady(40));
        let mut room = Self { mixer: Mixer::new(manager.unwrap(), project.clone(), waker), project, decoded, heard };
        room.mixer.apply(SoundChange::Play { id: VoiceId(1), sound, is_looping, voice });
        assert_eq!(room.decode(), []);
        (room, sound)
    }

    fn decode(&mut self) -> Vec<Output> {
        let early = self.mixer.update();
        self.decoded.recv_timeout(PATIENCE).unwrap();
        [early, self.mixer.update()].concat()
    }

    /// The left and right levels, in hundredths, after this many tenths of a second.
    fn after(&mut self, tenths: usize) -> [i32; 2] {
        for _ in 0..tenths {
            assert_eq!(self.mixer.update(), []);
            self.mixer.backend().on_start_processing();
            self.mixer.backend().process();
        }
        let heard = self.heard.lock().unwrap();
        [heard.left, heard.right].map(|level| (level * 100.0).round() as i32)
    }

    fn change(&mut self, voice: Voice) -> [i32; 2] {
        self.mixer.apply(SoundChange::Change(VoiceId(1), voice));
        self.after(2)
    }
}

#[test]
fn a_sound_ends_by_itself_and_sooner_at_a_higher_pitch() {
    for (pitch, tenths) in [(1.0, 9), (2.0, 4)] {
        let (mut room, _) = Room::playing(false, Voice { pitch, ..PLAIN });
        assert_eq!([room.after(tenths), room.after(1)], [[40, 40], [0, 0]]);
    }
}

#[test]
fn a_loop_follows_its_volume_until_it_is_stopped() {
    let (mut room, _) = Room::playing(true, PLAIN);
    assert_eq!(room.after(25), [40, 40]);
    for (volume, level) in [(0.5, 20), (0.0, 0), (f32::NAN, 0), (2.0, 80)] {
        assert_eq!(room.change(Voice { volume, ..PLAIN }), [level; 2]);
    }
    room.mixer.apply(SoundChange::Stop(VoiceId(1)));
    assert_eq!(room.after(2), [0, 0]);
}

#[test]
fn a_pause_holds_a_sound_where_it_is() {
    let (mut room, _) = Room::playing(false, Voice { is_paused: true, ..PLAIN });
    assert_eq!([room.after(20), room.change(PLAIN)], [[0, 0], [40, 40]]);
    room.mixer.set_paused(true);
    assert_eq!(room.after(20), [0, 0]);
    room.mixer.set_paused(false);
    assert_eq!([room.after(5), room.after(5)], [[40, 40], [0, 0]]);
}

#[test]
fn a_positional_sound_fades_with_distance_and_comes_from_its_side() {
    let (mut room, _) = Room::playing(true, PLAIN);
    let at = |place, range| Voice { place: Some((place, range)), ..PLAIN };
    for (metres, range, level) in [(0.0, 10.0, 40), (5.0, 10.0, 10), (11.0, 10.0, 0), (11.0, 22.0, 10), (0.0, 0.0, 0)] {
        assert_eq!(room.change(at(Vec3::NEG_Z * metres, range)), [level; 2]);
    }
    let [left, right] = room.change(at(Vec3::X * 2.0, 100.0));
    assert!(left > 0 && right > 2 * left, "{left} and {right}");
    room.mixer.apply(SoundChange::Listener(Vec3::ZERO, Quat::from_rotation_y(std::f32::consts::PI)));
    assert_eq!(room.after(2), [right, left]);
}

#[test]
fn a_sound_is_cached_until_it_is_reloaded() {
    let (mut room, sound) = Room::playing(true, PLAIN);
    room.project.put("hum", steady(10));
    room.mixer.apply(SoundChange::Play { id: VoiceId(2), sound, is_looping: false, voice: PLAIN });
    assert_eq!(room.after(1), [80, 80]);
    room.mixer.reload(&[sound]);
    assert_eq!(room.decode(), []);
    assert_eq!([room.after(2), room.after(10)], [[50, 50], [10, 10]]);
}

#[test]
fn a_damaged_sound_is_named_once_and_plays_when_mended() {
    let (mut room, sound) = Room::playing(true, PLAIN);
    room.project.put("hum", Content::Sound(b"RIFF, but no more".to_vec()));
    room.mixer.reload(&[sound]);
    let [Output::Error { error, .. }] = &room.decode()[..] else { panic!("expected one error") };
    assert!(error.to_string().starts_with("hum: The sound cannot be decoded"), "{error}");
    assert_eq!(room.after(2), [0, 0]);
    room.project.put("hum", steady(30));
    room.mixer.reload(&[sound]);
    assert_eq!((room.decode(), room.after(2)), (vec![], [30, 30]));
}

#[test]
fn the_master_volume_scales_what_is_playing() {
    let (mut room, _) = Room::playing(true, Voice { volume: 2.0, ..PLAIN });
    for (volume, level) in [(0.25, 20), (0.0, 0), (1.0, 80)] {
        room.mixer.set_volume(volume);
        assert_eq!(room.after(2), [level; 2]);
    }
}
