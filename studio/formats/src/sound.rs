//! Sounds are kept as the files they came in. Each is decoded once on the way in, by the decoder that will play it, so
//! that damage shows at the import and the length is exact.

use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::file::refuse_git_placeholder;
use crate::{DecodeError, ReadError, read_file};

pub struct Sound {
    pub file: Vec<u8>,
    pub seconds: f64,
}

const MOST_BYTES: u64 = 256 << 20;

/// A sound is played from memory, at eight bytes a frame.
const MOST_FRAMES: u64 = 60_000_000;
const HIGHEST_RATE: u32 = 768_000;

const KNOWN_FORMATS: &str = "export it as WAV (PCM), Ogg Vorbis, MP3 or FLAC";

/// Reads a WAV, Ogg Vorbis, MP3 or FLAC file. The format is told from the content.
pub fn read_sound(path: &Path) -> Result<Sound, ReadError> {
    let mut file = read_file(path, MOST_BYTES)?;
    fill_in_wav_sizes(&mut file);
    let (seconds, _) = decode(&file, |_| ()).map_err(|error| error.in_file(path))?;
    Ok(Sound { seconds, file })
}

/// Hands each run of samples to `hear`. Gives the length in seconds, and the sample rate.
pub(crate) fn decode(bytes: &[u8], hear: impl FnMut(&GenericAudioBufferRef<'_>)) -> Result<(f64, u32), DecodeError> {
    let measured = catch_unwind(AssertUnwindSafe(|| measure(bytes, hear)));
    measured.unwrap_or_else(|_| Err(DecodeError::new("the sound is damaged")))
}

/// A program that writes a WAV file to a pipe cannot go back to its header, and leaves a huge number for each size.
fn fill_in_wav_sizes(file: &mut [u8]) -> Option<()> {
    const LEAST_PLACEHOLDER: u32 = 0x7fff_0000;
    let mut chunk = file.starts_with(b"RIFF").then_some(12)?;
    loop {
        let size = u32::from_le_bytes(file.get(chunk + 4..chunk + 8)?.try_into().ok()?);
        if size >= LEAST_PLACEHOLDER {
            return file[chunk..].starts_with(b"data").then(|| {
                for start in [0, chunk] {
                    let size = (file.len() - start - 8) as u32;
                    file[start + 4..start + 8].copy_from_slice(&size.to_le_bytes());
                }
            });
        }
        chunk += 8 + size.next_multiple_of(2) as usize;
    }
}

fn measure(bytes: &[u8], mut hear: impl FnMut(&GenericAudioBufferRef<'_>)) -> Result<(f64, u32), DecodeError> {
    refuse_git_placeholder(bytes)?;
    if bytes.is_empty() {
        return Err(DecodeError::new("the file is empty"));
    }
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default());
    let mut reader = probed.map_err(explain)?;
    let unreadable = || DecodeError::new(format!("the file holds no sound that can be read; {KNOWN_FORMATS}"));
    let track = reader.default_track(TrackType::Audio).ok_or_else(unreadable)?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return Err(unreadable()) };
    let rate = parameters.sample_rate.ok_or_else(unreadable)?;
    if !(1..=HIGHEST_RATE).contains(&rate) {
        return Err(DecodeError::new(format!("the sample rate is {rate} Hz, but must be from 1 to {HIGHEST_RATE}")));
    }
    // Without its encoder's header, which also gives the delay, an MP3 file's length is a guess from its size.
    let is_length_exact = parameters.codec != CODEC_ID_MP3 || track.delay.is_some();
    let (track, declared) = (track.id, track.num_frames.filter(|_| is_length_exact));
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(explain)?;

    let seconds = |frames: u64| frames as f64 / f64::from(rate);
    let mut frames = 0;
    loop {
        let here = |error| explain(error).within(format_args!("at {:.2} s", seconds(frames)));
        let Some(packet) = reader.next_packet().map_err(here)? else { break };
        if packet.track_id != track {
            continue;
        }
        let samples = decoder.decode(&packet).map_err(here)?;
        if let channels @ (0 | 3..) = samples.num_planes() {
            return Err(DecodeError::new(format!("the sound has {channels} channels; export it as mono or stereo")));
        }
        hear(&samples);
        frames += samples.frames() as u64;
        if frames.max(declared.unwrap_or(0)) > MOST_FRAMES {
            let most = seconds(MOST_FRAMES).floor();
            return Err(DecodeError::new(format!("the sound is longer than the limit of {most} seconds at {rate} Hz")));
        }
    }
    match declared.map(seconds) {
        // Encoders differ over a few milliseconds at the ends.
        Some(declared) if seconds(frames) < declared - 0.05 => Err(DecodeError::new(format!(
            "the sound is cut short or damaged: it has {:.2} of {declared:.2} seconds",
            seconds(frames)
        ))),
        _ if frames == 0 => Err(DecodeError::new("the sound has no samples")),
        _ => Ok((seconds(frames), rate)),
    }
}

fn explain(error: Error) -> DecodeError {
    DecodeError::new(match error {
        Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => "the sound is cut short".to_owned(),
        Error::Unsupported(what) => format!("{}; {KNOWN_FORMATS}", what.rsplit(": ").next().unwrap_or(what)),
        Error::ResetRequired => "the file holds several sounds, one after another; export it as one".to_owned(),
        other => format!("the sound is damaged: {other}"),
    })
}
