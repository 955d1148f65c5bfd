//! Exports frames to Rive: each frame's draw list is flattened to vector shapes, and the writer
//! turns the shapes of all the frames into one keyed animation.

use super::frames::ExportFrames;
use super::request::RiveOptions;
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_draw::ItemId;
use reelwright_export::riv::{FlatFrame, RiveWriter, Tolerance};
use reelwright_light::BakeOptions;
use reelwright_player::Player;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::HeapBytes;
use std::collections::BTreeMap;

/// The artboard's name when the timeline has no id.
const DEFAULT_NAME: &str = "episode";

/// Returns the file's bytes, and warnings of what Rive cannot show.
pub fn export(
    player: &Player,
    frames: &ExportFrames,
    options: &RiveOptions,
) -> Outcome<(Vec<u8>, Vec<Diagnostic>)> {
    let show = player.show();
    let size = show.output.size();
    let tolerance = Tolerance {
        px: options.tolerance_px,
    };
    let bake_options = BakeOptions {
        store: None,
        threads: frames.threads,
    };
    // A *solo* shows one actor alone, with what it holds.
    let solo = match &options.actor {
        Some(actor) => Some(player.solo(actor, frames.range.clone(), options.keep_shots)?),
        None => None,
    };

    let flatten = |frame: u32| {
        let list = match &solo {
            Some(solo) => player.evaluate_solo(solo, frame)?,
            None => player.evaluate_in(frame, &bake_options)?,
        };
        Ok(FlatFrame::of(&list, size, tolerance))
    };
    let mut animation = RiveWriter::new(tolerance);
    frames.feed(flatten, |shapes| {
        animation.add(shapes);
        animation.heap_bytes()
    })?;

    let mut warnings = Vec::new();
    for loss in animation.losses() {
        let message = format!("in Rive, {}", loss.description());
        warnings.push(Diagnostic::new(Code::LeftOut, loss.job_path(), message));
    }

    let name = artboard_name(show, options);
    let bytes = animation.write(name, size, show.rate, &overlay_names(show));
    Ok((bytes, warnings))
}

fn artboard_name<'a>(show: &'a Show, options: &'a RiveOptions) -> &'a str {
    match &options.actor {
        Some(actor) => actor,
        None if show.timeline_id.is_empty() => DEFAULT_NAME,
        None => &show.timeline_id,
    }
}

/// Maps each overlay layer's id, which is a hash, back to its name, so that the layer can be found
/// in Rive's editor.
fn overlay_names(show: &Show) -> BTreeMap<ItemId, &str> {
    let mut names = BTreeMap::new();
    for layer in &show.overlay_layers {
        names.insert(ItemId::named("overlay").child(layer), layer.as_str());
    }
    names
}
