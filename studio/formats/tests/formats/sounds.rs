//! The files in `sounds/` each hold one second of a 440 Hz sine, in mono at 8 kHz.

use loam_formats::{ReadError, Sound, Waveform, read_sound};

const OGG: &[u8] = include_bytes!("sounds/tone.ogg");
const MP3: &[u8] = include_bytes!("sounds/tone.mp3");
const FLAC: &[u8] = include_bytes!("sounds/tone.flac");

/// 16-bit samples.
fn wav(channels: u32, rate: u32, frames: u32) -> Vec<u8> {
    let (frame, length) = (channels * 2, channels * 2 * frames);
    let format = [16, (channels << 16) + 1, rate, rate * frame, (16 << 16) + frame].map(u32::to_le_bytes).concat();
    let (whole, data) = ((36 + length).to_le_bytes(), length.to_le_bytes());
    [&b"RIFF"[..], &whole, b"WAVEfmt ", &format, b"data", &data, &vec![7; length as usize]].concat()
}

fn read(bytes: &[u8]) -> Result<Sound, ReadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_sound(file.path())
}

fn measure_sound(bytes: &[u8]) -> Result<f64, String> {
    read(bytes).map(|sound| sound.seconds).map_err(|error| error.reason.to_string())
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = measure_sound(bytes).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn each_format_gives_its_length() {
    assert_eq!(measure_sound(&wav(2, 44_100, 22_050)), Ok(0.5));
    assert_eq!([OGG, MP3, FLAC].map(measure_sound), [Ok(1.0), Ok(1.0), Ok(1.0)]);
}

#[test]
fn tags_around_an_mp3_are_passed_over() {
    let before = [&b"ID3\x03\0\0\0\0\0\x20"[..], b"TIT2\0\0\0\x16\0\0\0", &[b'a'; 21]].concat();
    let after = [&b"TAG"[..], &[b' '; 125]].concat();
    assert_eq!(measure_sound(&[&before, MP3, &after].concat()), Ok(1.0));
}

#[test]
fn a_wav_file_that_was_written_to_a_pipe_gets_its_sizes() {
    let mut piped = wav(2, 8000, 4000);
    [4..8, 40..44].into_iter().for_each(|size| piped[size].fill(0xff));
    assert!(read(&piped).unwrap().file == wav(2, 8000, 4000));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for whole in [&wav(1, 8000, 8000), OGG, MP3, FLAC] {
        assert_refused(&whole[..whole.len() * 7 / 8], "cut short");
    }
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    assert_refused(b"", "empty");
    assert_refused(b"This is a note, and no sound at all.", "export it as WAV");
    assert_refused(b"version https://git-lfs.github.com/spec/v1", "git lfs pull");
    assert_refused(&wav(6, 8000, 100), "6 channels");
    assert_refused(&wav(1, 8000, 0), "no samples");
    assert_refused(&wav(1, 0, 100), "sample rate");
    let mut endless = wav(1, 8000, 8000);
    [4..8, 40..44]
        .into_iter()
        .zip([1 << 30, 1u32 << 29])
        .for_each(|(at, n)| endless[at].copy_from_slice(&n.to_le_bytes()));
    assert_refused(&endless, "limit");
}

#[test]
fn random_damage_gives_an_error_or_a_length() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for whole in [&wav(1, 8000, 100), OGG, MP3, FLAC].repeat(50) {
        let mut bytes = whole.to_vec();
        (0..3).for_each(|_| bytes[random.usize(..whole.len().min(400))] = random.u8(..));
        match measure_sound(&bytes) {
            Ok(seconds) => assert!(seconds > 0.0 && seconds.is_finite()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_waveform_keeps_a_single_loud_sample_in_its_place_and_channel() {
    let mut file = wav(2, 8000, 100_000);
    let right_at_three_quarters = 44 + 75_000 * 4 + 2;
    file[right_at_three_quarters..][..2].copy_from_slice(&i16::MIN.to_le_bytes());
    let waveform = Waveform::of(&file).unwrap();
    assert_eq!((waveform.seconds, waveform.rate), (12.5, 8000));
    let steady = f32::from(0x0707_i16) / 32768.0;
    let mut expected = [vec![[steady; 2]; 1563], vec![[steady; 2]; 1563]];
    expected[1][75_000 / 64][0] = -1.0;
    assert_eq!(waveform.channels, expected);
}

#[test]
fn every_format_has_a_waveform_and_a_damaged_file_has_none() {
    for file in [OGG, MP3, FLAC] {
        let Waveform { rate, channels, .. } = Waveform::of(file).unwrap();
        assert_eq!((rate, channels.len()), (8000, 1));
        assert!(channels[0].iter().any(|it| it[0] < -0.05) && channels[0].iter().any(|it| it[1] > 0.05));
    }
    assert!(Waveform::of(&wav(1, 8000, 8000)[..4000]).is_err_and(|error| error.cause.contains("cut short")));
}
