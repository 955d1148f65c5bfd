//! Appends full-picture passes, such as post-processing and overlays. Each reads the result of the
//! pass before.

use crate::burn_in;
use reelwright_compile::Show;
use reelwright_draw::art::{Art, Node};
use reelwright_draw::{Blend, Frame, ItemId, Pass, TargetName};
use reelwright_util::{Seed, SizePx};

pub(crate) struct PassChain {
    passes: Vec<Pass>,
    /// The target that holds the picture so far.
    pub picture: TargetName,
    size: SizePx,
}

impl PassChain {
    /// Starts from passes that leave their picture in [`TargetName::Stage`].
    pub fn new(passes: Vec<Pass>, size: SizePx) -> PassChain {
        PassChain {
            passes,
            picture: TargetName::Stage,
            size,
        }
    }

    /// Draws a new picture, which may read the one so far.
    pub fn add_art(&mut self, target: TargetName, art: Art) {
        self.passes.push(Pass::Art { target, art });
        self.picture = target;
    }

    /// Draws some nodes, in pixels, over the picture.
    pub fn add_on_top(
        &mut self,
        target: TargetName,
        id: ItemId,
        nodes: impl IntoIterator<Item = Node>,
    ) {
        let mut all_nodes = vec![Node::target(self.picture)];
        all_nodes.extend(nodes);
        self.add_art(target, Art::in_pixels(id, self.size, all_nodes));
    }

    /// Adds the style's chromatic aberration, and then its grade, vignette and grain.
    pub fn add_finish(&mut self, show: &Show, frame: u32) {
        if let Some(filter) = show.finish.chromatic_aberration() {
            let node = Node::Target {
                name: self.picture,
                opacity: 1.0,
                blend: Blend::Alpha,
                filter,
            };
            self.add_art(
                TargetName::ChromaticAberration,
                Art::in_pixels(ItemId::named("fringes"), self.size, vec![node]),
            );
        }
        let grain_seed = Seed(show.seed).named("grain").at(frame);
        if let Some(post) = show.finish.post(grain_seed) {
            self.passes.push(Pass::Post {
                target: self.picture,
                post,
            });
        }
    }

    pub fn add_label(&mut self, text: &str) {
        self.add_on_top(
            TargetName::Page,
            ItemId::named("burn-in"),
            burn_in::label(text, self.size),
        );
    }

    pub fn into_frame(self) -> Frame {
        Frame {
            passes: self.passes,
        }
    }
}
