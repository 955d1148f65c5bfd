//! How large a job may be. Each limit is far above real use, and is checked before what it counts is allocated.
//! `docs/jobs.md` lists them.

/// The text of a job's documents, counting each as often as it is included. It is also the most for a LUT.
pub const TEXT_BYTES: u64 = 32 << 20;
/// The values in them: numbers, texts, lists and objects.
pub const VALUES: u64 = 1_000_000;
pub const INCLUDES: u64 = 10_000;
/// Lists and objects, or XML elements, inside one another.
pub const NESTING: usize = 64;
/// In all of a job's sets and props; and in one scene, counting each placed prop's.
pub const ELEMENTS: u64 = 50_000;
/// Alive in one effect, and in one scene.
pub const EFFECT_PARTICLES: f32 = 20_000.0;
pub const SCENE_PARTICLES: f32 = 200_000.0;
/// The frames of each scene times its actors, over the episode.
pub const ACTOR_FRAMES: u64 = 4_000_000;
/// One lip-sync file.
pub const LIP_SYNC_FILE_BYTES: u64 = 1 << 20;
/// All lip-sync files, counting each once for every line that names it.
pub const LIP_SYNC_BYTES: u64 = 8 << 20;
/// All of the image, font, Rive and model files.
pub const ARTWORK_BYTES: u64 = 128 << 20;
/// One image, and all of them, as decoded.
pub const IMAGE_PIXELS: [u64; 2] = [8192 * 8192, 4 * 8192 * 8192];
/// Decals that differ in their text, image or colour.
pub const ARTWORKS: usize = 1000;
/// Overlay layers alive on one frame, and the text of one.
pub const LAYERS: usize = 256;
pub const LAYER_TEXT_BYTES: usize = 20_000;
/// One file of subtitles, and the subtitles in all of a job's layers.
pub const SUBTITLE_BYTES: u64 = 4 << 20;
pub const SUBTITLES: usize = 100_000;
/// A lightmap's photons times its bounces, where light in flight must keep the time of each.
pub const TIMED_LANDINGS: u32 = 8_000_000;
/// The text of one script.
pub const SCRIPT_BYTES: u64 = 1 << 20;
/// The objects of Rive files and their fields; and the points of an artboard, counting each once for every paint and clip.
pub const RIVE_FIELDS: usize = 4_000_000;
pub const RIVE_POINTS: u64 = 10_000_000;
/// The JSON objects of one glTF file.
pub const MODEL_OBJECTS: usize = 200_000;
/// In one model, and in all that one set or prop places; and in the different models of a job.
pub const MODEL_TRIANGLES: usize = 500_000;
pub const JOB_TRIANGLES: usize = 2_000_000;
/// What an export may hold in memory before it is written.
pub const EXPORT_BYTES: usize = 1 << 30;
/// A job's files of splats, together; and one of them, unpacked.
pub const SCAN_BYTES: u64 = 2 << 30;
/// In one file; in the different files of a job; and in all that one set places.
pub const SPLATS: usize = 16_000_000;
/// All the pictures that one fit is made from, once they are shrunk.
pub const FIT_PIXELS: u64 = 500_000_000;
/// The highest frame number: over eleven hours at 24 frames a second.
pub const MAX_FRAME: u32 = 1_000_000;
/// One sound file. It is the most that a WAV file's header can count.
pub const SOUND_BYTES: u64 = 4 << 30;
