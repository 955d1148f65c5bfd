//! Jobs with long sound files, or much lip sync.

use super::base::{job, pad_file, parts_of, with_documents, with_in_scene, write_lines};
use super::case::Case;
use anyhow::Result;
use reelwright_spec::limits;
use serde_json::{Value, json};
use std::path::Path;

const WAV_HEADER_BYTES: u64 = 44;

pub fn cases() -> Vec<Case> {
    let one_sound = |bytes, folder: &Path| sounds([bytes].into_iter(), folder);
    let two_sounds = |bytes: u64, folder: &Path| sounds(parts_of(bytes, bytes.div_ceil(2)), folder);
    let one_file = |bytes, folder: &Path| lip_sync([bytes].into_iter(), folder);
    let files =
        |bytes, folder: &Path| lip_sync(parts_of(bytes, limits::LIP_SYNC_FILE_BYTES / 2), folder);
    vec![
        Case::with_files("sound", limits::SOUND_BYTES, "bytes", one_sound).limit(),
        Case::with_files("mixed-sounds", limits::SOUND_BYTES, "bytes", two_sounds)
            .limit()
            .run_as(&["render", "--movie", "episode.mkv"]),
        Case::with_files(
            "lip-sync-file",
            limits::LIP_SYNC_FILE_BYTES,
            "bytes",
            one_file,
        )
        .limit(),
        Case::with_files("lip-sync", limits::LIP_SYNC_BYTES, "bytes", files).limit(),
    ]
}

/// Silent WAV files of these sizes, in 16-bit stereo at 48 kHz.
fn sounds(sizes_bytes: impl Iterator<Item = u64>, folder: &Path) -> Result<Value> {
    let mut sounds = Vec::new();
    for (index, bytes) in sizes_bytes.enumerate() {
        let data_bytes = ((bytes - WAV_HEADER_BYTES) / 4 * 4) as u32;
        // The size of the format, then PCM with 2 channels, the samples and the bytes in a second,
        // and 4 bytes in a block with 16 bits in a sample.
        let format = [16, 1 | 2 << 16, 48_000, 192_000, 4 | 16 << 16].map(u32::to_le_bytes);
        let riff_bytes = (data_bytes + 36).to_le_bytes();
        let parts = [
            b"RIFF",
            &riff_bytes[..],
            b"WAVEfmt ",
            format.as_flattened(),
            b"data",
        ];

        let name = format!("{index}.wav");
        std::fs::write(
            folder.join(&name),
            [&parts.concat(), &data_bytes.to_le_bytes()[..]].concat(),
        )?;
        pad_file(&folder.join(&name), bytes)?;
        sounds.push(json!({"file": name, "frames": 1}));
    }
    Ok(with_in_scene(job(), "audio", sounds.into()))
}

/// A line for each file of these sizes, in Rhubarb's TSV.
fn lip_sync(sizes_bytes: impl Iterator<Item = u64>, folder: &Path) -> Result<Value> {
    let mut lines = Vec::new();
    for (index, bytes) in sizes_bytes.enumerate() {
        let name = format!("{index}.tsv");
        let row = |tenths: u64| {
            format!(
                "{}.{}\t{}\n",
                tenths / 10,
                tenths % 10,
                ['A', 'D'][tenths as usize % 2]
            )
        };
        write_lines(&folder.join(&name), bytes, (0..).map(row))?;
        lines.push(json!({"startFrame": 0, "frames": 1, "lipSync": name}));
    }
    let job = with_documents(job(), "characters", json!(["library:otto"]));
    Ok(with_in_scene(
        job,
        "actors",
        json!([{"id": "otto", "speech": lines}]),
    ))
}
