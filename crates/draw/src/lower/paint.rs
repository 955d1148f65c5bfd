//! How a batch of polygons is coloured, and how it is combined with what is already drawn.
//!
//! This is all that a back end must implement, and each back end implements it separately. So
//! anything that can be done while lowering is done there, and not added here.

use crate::art::{Filter, GradientShape};
use crate::frame::{Blend, Depth, TargetPlacement};
use crate::indirect::SearchSettings;
use crate::light::CelSurface;
use crate::picture::Texture;
use glam::Vec3;
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// The source of a batch's colour, which is computed once for each pixel, at its centre.
///
/// "The varying" is [`Corner::varying`](super::Corner::varying), and an index is that of an earlier
/// layer of the same frame.
#[derive(Clone, Debug)]
pub enum Paint {
    Solid(PremulRgba),
    /// The varying is a premultiplied colour in 0..1.
    VertexColor,
    /// Cel shading of a flat face with this world-space normal.
    CelFlat {
        surface: CelSurface,
        normal: Vec3,
    },
    /// Cel shading of a flat face, times a texture. The varying is `(u, v)`.
    CelDecal {
        surface: CelSurface,
        normal: Vec3,
        texture: Arc<Texture>,
    },
    /// Cel shading of a curved surface. The varying is the world-space normal.
    CelSmooth {
        surface: CelSurface,
    },
    /// Cel shading of a curved surface with no highlight or rim, times a texture. The varying is
    /// `(u, v)` and then a [packed normal](crate::Camera::packed_normal).
    CelTextured {
        surface: CelSurface,
        texture: Arc<Texture>,
    },
    /// A texture, sampled bilinearly and multiplied by `tint`. The varying is `(u·q, v·q, q)`. A
    /// radial gradient is sampled at `(length(u, v), 0)`.
    Texture {
        texture: Arc<Texture>,
        shape: GradientShape,
        tint: PremulRgba,
    },
    /// An earlier layer, pixel for pixel, times `opacity`.
    Layer {
        index: usize,
        opacity: f32,
        filter: Filter,
    },
    /// An earlier layer with alpha to coverage: its alpha sets how many samples are covered, and
    /// those take its colour at full opacity.
    Card {
        index: usize,
        placement: TargetPlacement,
    },
    /// The distance and the normal, packed into the 32 bits of a colour. The varying is the
    /// world-space normal.
    DepthNormals,
    /// Noisy screen light, from a few taps round each texel of a depth-normal buffer. Bounced light
    /// goes in the colour channels, and occlusion in alpha.
    ScreenLightSearch {
        depth_normals: usize,
        occlusion: SearchSettings,
        /// The search for bounced light, and the layer that gives its colours.
        bounce: Option<(SearchSettings, usize)>,
    },
    /// Noisy screen light, averaged over the neighbouring texels that are on the same surface.
    ScreenLightBlur {
        depth_normals: usize,
        noisy: usize,
    },
}

/// The blend, depth and clip settings of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawState {
    pub blend: Blend,
    pub depth_test: bool,
    pub depth_write: bool,
    /// The batch touches only samples that are inside exactly this many nested clips.
    pub clip_level: u8,
    pub clip: ClipStep,
}

impl DrawState {
    /// The state for drawing outside any clip.
    pub(super) fn new(blend: Blend, depth: Depth) -> DrawState {
        DrawState {
            blend,
            depth_test: depth.test,
            depth_write: depth.write,
            clip_level: 0,
            clip: ClipStep::Draw,
        }
    }
}

/// What a batch does to the samples that it touches.
///
/// Clips work as a stencil buffer does. Each sample counts the clips that it is inside, and a
/// clip's shape is drawn twice: once to enter it, and once to leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClipStep {
    /// Colours them.
    Draw,
    /// Raises their clip level by one.
    Enter,
    /// Lowers their clip level by one.
    Leave,
}
