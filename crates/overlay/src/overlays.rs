//! All the overlay layers of an episode, and what they show on any one frame.

use crate::content::{ContentKind, ContentLoader};
use crate::image_loader;
use crate::layer::Layer;
use crate::op::TimedOp;
use crate::replay::replay;
use crate::tween::Values;
use reelwright_draw::art::Node;
use reelwright_spec::Diagnostics;
use reelwright_spec::doc::LayerBlend;
use reelwright_text::FontList;
use reelwright_util::{Cache, FrameRate, IntervalIndex, SizePx};
use serde::Serialize;

/// Every title, flash, image and subtitle layer of an episode.
pub struct Overlays {
    frame_size: SizePx,
    /// From the bottom of the stack to the top.
    layers: Vec<Layer>,
    /// Finds the layers that exist on a frame.
    by_frame: IntervalIndex,
}

/// The state of one layer on one frame, as `reelwright inspect` prints it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerReport {
    layer: String,
    kind: ContentKind,
    #[serde(flatten)]
    values: Values,
    blend: LayerBlend,
    /// Whether an `animate` is changing any of its values.
    animating: bool,
    /// What it says on this frame, if it is text.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Overlays {
    /// Replays `ops`, which must be in the order in which they apply, and decodes their files.
    ///
    /// The diagnostics added to `problems` have a JSON pointer, but no file or line yet.
    pub fn new(
        ops: &[TimedOp],
        rate: FrameRate,
        duration_frames: u32,
        size: SizePx,
        fonts: &FontList,
        cache: &Cache,
        problems: &mut Diagnostics,
    ) -> Overlays {
        let mut layers = match image_loader::check_declared_pixels(ops) {
            Ok(()) => {
                let loader = ContentLoader::new(size, rate, fonts, cache);
                replay(ops, duration_frames, loader, problems)
            }
            Err(error) => {
                problems.errors.push(*error);
                Vec::new()
            }
        };

        for layer in &mut layers {
            problems.warnings.extend(layer.finish());
        }

        Overlays {
            frame_size: size,
            by_frame: IntervalIndex::new(layers.iter().map(|layer| layer.frames.clone())),
            layers,
        }
    }

    /// Describes the layers that exist on a frame, from the bottom up, even if they are invisible.
    pub fn layers(&self, frame: u32) -> Vec<LayerReport> {
        self.layers_on(frame)
            .map(|layer| LayerReport::new(layer, frame))
            .collect()
    }

    /// Draws the layers that are visible on a frame, from the bottom up, as vector art whose
    /// coordinates are the frame's pixels.
    pub fn nodes(&self, frame: u32) -> Vec<Node> {
        self.layers_on(frame)
            .filter_map(|layer| layer.draw(frame, self.frame_size))
            .collect()
    }

    fn layers_on(&self, frame: u32) -> impl Iterator<Item = &Layer> {
        let indices = self.by_frame.containing(frame);
        indices.into_iter().map(|index| &self.layers[index])
    }
}

impl LayerReport {
    fn new(layer: &Layer, frame: u32) -> LayerReport {
        let values = layer.tweens.values_at(frame);
        LayerReport {
            layer: layer.name.clone(),
            kind: layer.content.kind(),
            values,
            blend: layer.blend,
            animating: layer.tweens.is_animating(frame),
            text: layer.content.text_at(frame, &values),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::Code;
    use serde_json::{Value, json};

    /// Replays ops, each with its frame, in an episode of 100 frames. An `animate` takes 10 frames.
    fn replayed(ops: &[(u32, Value)]) -> (Overlays, Diagnostics) {
        let timed = |(frame, written): &(u32, Value)| TimedOp {
            written: serde_json::from_value(written.clone()).unwrap(),
            path: String::new(),
            frame: *frame,
            length_frames: Some(10),
            file: None,
            subtitles: None,
        };
        let ops: Vec<_> = ops.iter().map(timed).collect();
        let rate = FrameRate {
            frames: 24,
            seconds: 1,
        };
        let size = SizePx::new(64, 36);

        let mut problems = Diagnostics::default();
        let overlays = Overlays::new(
            &ops,
            rate,
            100,
            size,
            &FontList::bundled(),
            &Cache::new(0),
            &mut problems,
        );
        (overlays, problems)
    }

    fn names(overlays: &Overlays, frame: u32) -> Vec<String> {
        let reports = overlays.layers(frame);
        reports.into_iter().map(|report| report.layer).collect()
    }

    #[test]
    fn an_opaque_layer_that_fills_the_frame_ends_those_under_it() {
        let (overlays, _) = replayed(&[
            (0, json!({"op": "draw", "layer": "under"})),
            (5, json!({"op": "draw", "layer": "faint", "alpha": 0.5})),
            (9, json!({"op": "draw", "layer": "solid"})),
        ]);
        assert_eq!(names(&overlays, 8), ["under", "faint"]);
        assert_eq!(names(&overlays, 9), ["solid"]);
    }

    #[test]
    fn a_fade_erases_its_layer_unless_another_op_takes_over() {
        let draw = (0, json!({"op": "draw", "layer": "a"}));
        let fade = json!({"op": "animate", "layer": "a", "to": {"alpha": 0}, "thenErase": true});
        let restore = (5, json!({"op": "set", "layer": "a", "alpha": 1}));

        let (faded, _) = replayed(&[draw.clone(), (0, fade.clone())]);
        assert_eq!(names(&faded, 9), ["a"]);
        assert!(names(&faded, 10).is_empty());

        let (restored, _) = replayed(&[draw, (0, fade), restore]);
        assert_eq!(names(&restored, 50), ["a"]);
    }

    #[test]
    fn a_layer_that_is_not_yet_drawn_is_a_warning_and_one_never_drawn_is_an_error() {
        let (_, problems) = replayed(&[
            (0, json!({"op": "erase", "layer": "later"})),
            (0, json!({"op": "erase", "layer": "never"})),
            (1, json!({"op": "draw", "layer": "later"})),
        ]);
        assert_eq!(problems.warnings[0].code, Code::NoEffect);
        assert_eq!(problems.errors[0].code, Code::UnknownReference);
    }
}
