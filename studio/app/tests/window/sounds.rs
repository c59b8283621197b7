use std::time::Duration;

use crate::support::Window;

impl Window {
    /// Imports a stereo bell that fades over 1.5 seconds as `Sounds/Bell`, and shows that folder.
    pub(crate) fn import_bell(&mut self) {
        let strike = |seconds: f32| if seconds < 0.0 { 0.0 } else { (seconds * 2765.0).sin() * (-4.0 * seconds).exp() };
        let frames = (0..33_075).map(|frame| frame as f32 / 22_050.0).map(|at| [strike(at), 0.6 * strike(at - 0.4)]);
        self.import_sound("Bell", 2, 22_050, &Vec::from_iter(frames.flatten().map(|level| (level * 28e3) as i16)));
    }

    fn import_sound(&mut self, name: &str, channels: u32, rate: u32, samples: &[i16]) {
        let (frame, data) = (channels * 2, Vec::from_iter(samples.iter().flat_map(|sample| sample.to_le_bytes())));
        let format = [16, (channels << 16) + 1, rate, rate * frame, (16 << 16) + frame].map(u32::to_le_bytes).concat();
        let [whole, length] = [36, 0].map(|header| (header + data.len() as u32).to_le_bytes());
        let file = [&b"RIFF"[..], &whole, b"WAVEfmt ", &format, b"data", &length, &data].concat();
        self.drop_file(&format!("{name}.wav"), &file);
        self.settle();
    }

    #[track_caller]
    fn assert_idle(&mut self) {
        self.project().flush().unwrap();
        self.settle();
        self.harness.run();
        assert_eq!(self.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay, Duration::MAX);
    }
}

#[test]
fn a_sound_tells_its_length_rate_and_channels_and_then_asks_for_no_frames() {
    let mut window = Window::with(&[], "");
    window.import_bell();
    window.import_sound("Drone", 1, 100, &[9; 18_700]);
    for (sound, facts) in [("Bell", ["1.50 s", "22,050 Hz", "Stereo"]), ("Drone", ["3 min 07 s", "100 Hz", "Mono"])] {
        window.click(&[sound]);
        facts.iter().chain(&["Waveform", "Play sound"]).for_each(|fact| assert!(window.shows(fact), "{fact}"));
    }
    window.assert_idle();
}

/// ALSA takes its devices from a file that the environment names, so these give the same result on any machine.
#[cfg(target_os = "linux")]
mod playing {
    use crate::support::Window;

    /// Runs the calling test again, in a process that has only these devices.
    fn with_devices(devices: &str, test: impl FnOnce()) {
        const MARK: &str = "LOAM_TEST_HAS_ITS_DEVICES";
        if std::env::var_os(MARK).is_some() {
            return test();
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, devices).unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap()]);
        let output = again.env(MARK, "1").env("ALSA_CONFIG_PATH", file.path()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains("ok. 1 passed"), "{said}{}", String::from_utf8_lossy(&output.stderr));
    }

    #[test]
    fn without_a_device_play_says_so() {
        with_devices("", || {
            let mut window = Window::with(&[], "");
            window.import_bell();
            window.click(&["Bell"]);
            assert!(!window.shows("no sound device"));
            window.click(&["Play sound"]);
            assert!(window.shows("There is no sound device to play it on.") && window.shows("Play sound"));
            window.assert_idle();
        });
    }

    #[test]
    fn a_sound_plays_until_it_is_stopped_or_left_or_ends() {
        with_devices("pcm.default { type null }", || {
            let mut window = Window::with(&[], "cube('A')");
            // This device plays as fast as it can, so the sound lasts for days.
            window.import_sound("Endless", 1, 1, &vec![0; 1_000_000]);
            window.import_sound("Tick", 1, 8000, &[0; 80]);
            window.click(&["Endless"]);
            for way_out in [&["Stop sound"][..], &["Tick", "Endless"], &["A", "Endless"]] {
                window.click(&["Play sound"]);
                assert!(window.shows("Stop sound"), "{way_out:?}");
                window.click(way_out);
                assert!(window.shows("Play sound"), "{way_out:?}");
            }
            window.click(&["Tick", "Play sound"]);
            while window.shows("Stop sound") {
                window.settle();
            }
            assert!(window.shows("Play sound") && !window.shows("no sound device") && !window.shows("cannot be"));
        });
    }
}
