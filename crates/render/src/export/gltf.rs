//! Exports one scene to glTF: a snapshot of the scene's objects and their transforms is taken on
//! each frame, and the writer turns the snapshots into nodes and their animation.
//!
//! A *set* is a scene's scenery, and its *elements* are the objects in it. A *scan* is an element
//! that is made of Gaussian splats.

use super::frames::ExportFrames;
use crate::error::{Outcome, refusal};
use reelwright_compile::Show;
use reelwright_export::gltf::{Container, GltfWriter};
use reelwright_player::Player;
use reelwright_player::Unexported;
use reelwright_spec::value::Piece;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::HeapBytes;

/// Returns the file's bytes, and warnings of what glTF cannot show.
pub fn export(
    player: &Player,
    frames: &ExportFrames,
    container: Container,
) -> Outcome<(Vec<u8>, Vec<Diagnostic>)> {
    let show = player.show();
    let scene_index = show.scene_index_at(frames.range.start);
    let scene = show.unsolved_scene(scene_index);
    if frames.range.end > scene.frames.end {
        return Err(several_scenes(show));
    }

    let mut writer = GltfWriter::default();
    frames.feed(
        |frame| player.snapshot(frame),
        |snapshot| {
            writer.add(snapshot);
            writer.heap_bytes() * container.bytes_per_buffer_byte()
        },
    )?;

    let mut warnings = Vec::new();
    let left_out = left_out_of(show, scene_index, &writer);
    if !left_out.is_empty() {
        let message = format!("in glTF, these are left out: {}", left_out.join(", "));
        warnings.push(Diagnostic::new(Code::LeftOut, "", message));
    }
    if writer.zooms() {
        let message =
            "a lens changes, which only programs that know `KHR_animation_pointer` will follow";
        warnings.push(Diagnostic::new(Code::LeftOut, "", message));
    }
    Ok((writer.finish(&scene.id, show.rate, container), warnings))
}

fn several_scenes(show: &Show) -> Box<Diagnostic> {
    let ids = show.scenes().map(|scene| format!("`{}`", scene.id));
    let ids = Vec::from_iter(ids).join(", ");
    let message = "a glTF file holds one scene, and these frames are of several";
    let help = format!("choose with `--scene`, from {ids}");
    refusal(Code::InvalidValue, message, help)
}

/// The parts of a scene that glTF has no way to hold.
fn left_out_of(show: &Show, scene_index: usize, writer: &GltfWriter) -> Vec<&'static str> {
    let scene = show.unsolved_scene(scene_index);
    let set = &scene.set.description;
    let mut elements = set.elements.iter();
    let mut decals = set.elements.iter().flat_map(|element| &element.decals);
    let plays_rive = decals.any(|decal| decal.playback.rive.is_some());
    let has_scans = elements.any(|element| matches!(element.piece, Piece::Scan));
    let mut frames = scene.frames.clone();
    let has_overlays = frames.any(|frame| !show.overlays.layers(frame).is_empty());
    let mut shots = scene.shots.iter();
    let has_transitions =
        shots.any(|shot| !shot.opening_frames().is_empty() || shot.fade_out_frames.is_some());

    let outfits = || scene.actors.iter().flat_map(|actor| actor.outfit.keys());
    let figures = || outfits().map(|key| &key.value);
    let lacks = |reason| figures().any(|figure| figure.unexported() == Some(reason));

    let parts = [
        ("puppets", lacks(Unexported::Puppet)),
        ("animals that are drawn flat", lacks(Unexported::Animal)),
        (
            "models whose licence forbids passing them on",
            lacks(Unexported::Licensed),
        ),
        (
            "the face shapes of models",
            figures().any(|it| it.has_morph_targets()),
        ),
        ("art that is worn", figures().any(|it| it.wears_pictures())),
        ("the backdrop", set.backdrop.is_some()),
        ("screens that play Rive files", plays_rive),
        (
            "the animation of images",
            scene.set.assets.has_animated_images(),
        ),
        ("scans", has_scans),
        ("effects", !scene.effects.is_empty()),
        ("damage marks", !scene.damage.is_empty()),
        ("changes of lighting", writer.has_changing_lights()),
        ("transitions and fades", has_transitions),
        ("overlays", has_overlays),
    ];
    let present = parts.into_iter().filter(|(_, is_present)| *is_present);
    present.map(|(name, _)| name).collect()
}
