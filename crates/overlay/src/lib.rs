//! The retained compositor. Ops change a list of layers and never paint; a frame shows whatever is alive, in order.
//!
//! The ops are played through once, when the job loads, into the whole life of each layer. A frame only looks those up,
//! so a late one costs no more than an early one.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod chroma;
mod content;
mod film;
mod image;
mod lettering;
mod lives;
mod op;
mod spans;
mod values;

use content::Kind;
use lives::Life;
pub use op::TimedOp;
use reelwright_draw::art::Node;
use reelwright_spec::Diagnostics;
use reelwright_spec::doc::LayerBlend;
use reelwright_util::{Cache, FrameRate, SizePx};
use serde::Serialize;
use spans::Spans;
use values::Values;

/// Every layer of an episode.
pub struct Overlays {
    size: SizePx,
    /// From the bottom up.
    lives: Vec<Life>,
    alive: Spans,
}

/// A layer on one frame, as `inspect` prints it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resolved {
    layer: String,
    kind: Kind,
    #[serde(flatten)]
    values: Values,
    blend: LayerBlend,
    /// Whether any of its values is on the way to another.
    animating: bool,
    /// What it says on this frame, if it is text.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Overlays {
    /// The problems that it adds are not yet placed in their files.
    pub fn new(
        ops: &[TimedOp],
        rate: FrameRate,
        duration_frames: u32,
        size: SizePx,
        cache: &Cache,
        problems: &mut Diagnostics,
    ) -> Overlays {
        let lives = lives::play(ops, rate, duration_frames, size, cache, problems);
        Overlays {
            size,
            alive: Spans::new(lives.iter().map(|life| life.frames.clone()).collect()),
            lives,
        }
    }

    /// The layers that are alive on a frame, from the bottom up.
    pub fn layers(&self, frame: u32) -> Vec<Resolved> {
        let resolved = |life: &Life| Resolved {
            layer: life.name.clone(),
            kind: life.content.kind(),
            values: life.tweens.at(frame),
            blend: life.blend,
            animating: life.tweens.is_moving(frame),
            text: life.content.text_at(frame),
        };
        self.alive
            .at(frame)
            .map(|index| resolved(&self.lives[index]))
            .collect()
    }

    /// Those of them that show anything, as art in the frame's pixels.
    pub fn nodes(&self, frame: u32) -> Vec<Node> {
        self.alive
            .at(frame)
            .filter_map(|index| self.lives[index].drawn(frame, self.size))
            .collect()
    }
}
