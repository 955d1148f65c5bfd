//! How large a job may be. `docs/jobs.md` lists these for users.
//!
//! Each limit is above real use, and is checked before what it counts is allocated. A job that is
//! at one of them renders in 3 GB of address space, which the `limits` benchmark measures.

/// The text of a job's documents, counting each as often as it is included. The same limit applies
/// to one LUT file.
pub const TEXT_BYTES: u64 = 32 << 20;
/// The values in a job's documents: numbers, strings, lists and objects.
pub const VALUES: u64 = 1_000_000;
/// How many times a job's documents may include others.
pub const INCLUDES: u64 = 10_000;
/// How deep lists and objects, or XML elements, may lie inside one another.
pub const NESTING: usize = 64;
/// How deep the elements of an SVG may.
pub const SVG_NESTING: usize = 256;
/// The magnitude of any number in a document that has no range of its own.
pub const LARGEST_NUMBER: f32 = 1e6;

/// The highest frame number. It is over eleven hours at 24 frames a second.
pub const MAX_FRAME: u32 = 1_000_000;
/// The scenes of the episode.
pub const SCENES: usize = 2000;
/// The rigs that a job defines.
pub const RIGS: usize = 256;
/// The actors of one scene.
pub const ACTORS: usize = 500;
/// Those of one scene's actors that are 3D figures, each of which costs as much as four cards.
pub const FIGURES: usize = 250;
/// The actions of all of a job's actors.
pub const ACTIONS: usize = 20_000;
/// How far apart the ends of one route are, in metres.
pub const ROUTE_M: f32 = 200.0;
/// The placed props of one scene.
pub const PROPS: usize = 1000;
/// The playings of effects in one scene.
pub const EFFECT_EVENTS: usize = 1000;
/// The damage marks of one scene.
pub const MARKS: usize = 1000;
/// The gestures that one actor has under way at once. The same limit applies to each of its lines,
/// floats and gaits.
pub const CUES_AT_ONCE: u64 = 100;
/// The frames of each scene times its actors, summed over the episode.
pub const ACTOR_FRAMES: u64 = 4_000_000;
/// The elements of all of a job's sets and props. The same limit applies to one scene, with its
/// placed props.
pub const ELEMENTS: u64 = 50_000;
/// How often the outlines of extrusions cross, in all the different ones of a set or a prop.
pub const PROFILE_CROSSINGS: usize = 20_000;
/// The faces under one scene's damage marks, counting each once for every mark.
pub const MARKED_FACES: usize = 500_000;
/// The particles that one effect has in the air at once.
pub const EFFECT_PARTICLES: f32 = 20_000.0;
/// The particles that one scene has in the air at once.
pub const SCENE_PARTICLES: f32 = 100_000.0;
/// The glows, beams and shockwaves that one scene shows at once.
pub const LIGHT_SHAPES: u64 = 4000;
/// The nodes of one render graph.
pub const GRAPH_NODES: usize = 64;
/// The photons of one lightmap.
pub const PHOTONS: u32 = 50_000_000;
/// A lightmap's photons times its bounces, when light in flight must keep the time of each.
pub const TIMED_LANDINGS: u32 = 8_000_000;
/// The text of one script.
pub const SCRIPT_BYTES: u64 = 1 << 20;

/// One sound file, and all those that are held together to be mixed.
pub const SOUND_BYTES: u64 = 2 << 30;
/// One lip-sync file.
pub const LIP_SYNC_FILE_BYTES: u64 = 1 << 20;
/// All lip-sync files, counting each once for every line that names it.
pub const LIP_SYNC_BYTES: u64 = 8 << 20;

/// All of a job's image, font, Rive and model files.
pub const ARTWORK_BYTES: u64 = 128 << 20;
/// The pixels of one image, and then of all of a job's images, as decoded.
pub const IMAGE_PIXELS: [u64; 2] = [8192 * 8192, 4 * 8192 * 8192];
/// Each frame of an animated image counts as at least this many pixels.
pub const MIN_FRAME_PIXELS: u64 = 64 * 64;
/// The decals that differ in their text, image or colour.
pub const ARTWORKS: usize = 1000;
/// The text of all those decals.
pub const LETTERING_BYTES: u64 = 500_000;
/// The objects of a job's Rive files, and their fields.
pub const RIVE_FIELDS: usize = 4_000_000;
/// The points of one Rive artboard, counting each once for every paint and clip that uses it.
pub const RIVE_POINTS: u64 = 10_000_000;

/// The overlay layers that show on one frame.
pub const LAYERS: usize = 256;
/// The text of one overlay layer, or of one subtitle.
pub const LAYER_TEXT_BYTES: usize = 20_000;
/// The text of all the layers that show on one frame.
pub const SHOWN_TEXT_BYTES: usize = 200_000;
/// One file of subtitles.
pub const SUBTITLE_BYTES: u64 = 4 << 20;
/// The subtitles of all of a job's layers.
pub const SUBTITLES: usize = 100_000;

/// The JSON objects of one glTF file.
pub const MODEL_OBJECTS: usize = 200_000;
/// The triangles of one model, and of all the models that one set or prop places.
pub const MODEL_TRIANGLES: usize = 500_000;
/// The triangles under the decals on the models of one set or prop, counting each for every decal.
pub const DECAL_TRIANGLES: usize = 1_000_000;
/// The triangles of a job's different models.
pub const JOB_TRIANGLES: usize = 2_000_000;

/// The elements of a puppet's SVG file, counting each as often as `use` shows it.
pub const PUPPET_ELEMENTS: usize = 10_000;

/// The segments of a puppet's paths.
pub const PUPPET_SEGMENTS: usize = 100_000;

/// The segments of a puppet's clips, counting each for every shape that it clips.
pub const PUPPET_CLIP_SEGMENTS: usize = 500_000;

/// The vertices of a model that is a character.
pub const SKINNED_VERTICES: usize = 500_000;

/// The nodes of a model that is a character, its joints among them.
pub const SKINNED_NODES: usize = 2000;

/// The outfits of one character.
pub const OUTFITS: usize = 100;

/// A job's files of splats, together.
pub const SCAN_BYTES: u64 = 2 << 30;
/// The splats of those files, as they are held in memory.
pub const UNPACKED_SCAN_BYTES: u64 = 1536 << 20;
/// The splats of one file, of a job's different files, and of all that one set places.
pub const SPLATS: usize = 10_000_000;
/// The pixels of all the pictures that one splat fit is made from, once they are shrunk.
pub const FIT_PIXELS: u64 = 500_000_000;
/// What an export may hold in memory before it is written.
pub const EXPORT_BYTES: usize = 1 << 30;
