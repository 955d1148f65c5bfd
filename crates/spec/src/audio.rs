//! How long a sound file is.

use reelwright_util::FrameRate;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

/// The frames that it takes to play a WAV, FLAC, Ogg or MP3 file, rounded up.
///
/// Its packets are counted, since a header may be missing, a guess, or written before the recording was.
pub(crate) fn length_frames(bytes: Vec<u8>, rate: FrameRate) -> Result<u64, String> {
    let unreadable = |error: Error| format!("it is not WAV, FLAC, Ogg or MP3 sound that can be read ({error})");
    let stream = MediaSourceStream::new(Box::new(std::io::Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut format =
        probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(unreadable)?;
    let track = format.default_track(TrackType::Audio).and_then(|track| Some((track.id, track.time_base?)));
    let (track_id, tick) = track.ok_or("it has no sound in it")?;
    let mut ticks = 0u128;
    loop {
        match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => ticks += u128::from(packet.dur.get()),
            Ok(Some(_)) => {}
            Ok(None) => break,
            Err(Error::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(unreadable(error)),
        }
    }
    let above = ticks * u128::from(tick.numer.get()) * u128::from(rate.frames);
    match above.div_ceil(u128::from(tick.denom.get()) * u128::from(rate.seconds)) {
        0 => Err("it has no sound in it".into()),
        frames => Ok(frames.min(u64::MAX.into()) as u64),
    }
}
