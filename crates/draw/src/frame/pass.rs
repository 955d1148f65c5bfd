//! The top of the draw list: a frame is a sequence of passes, each of which draws on one target.

use super::item::Item;
use super::post::Post;
use super::target::TargetName;
use crate::art::Art;
use crate::camera::Camera;
use crate::indirect::ScreenLight;
use crate::light::{CelLook, Lights};
use reelwright_util::{PremulRgba, SizePx};

/// All that is needed to draw one picture.
#[derive(Clone, Debug)]
pub struct Frame {
    /// In drawing order. The last target drawn is the output, and the others are read by later
    /// passes.
    pub passes: Vec<Pass>,
}

/// One step in drawing a frame.
#[derive(Clone, Debug)]
pub enum Pass {
    /// Draws vector art on a transparent target.
    Art { target: TargetName, art: Art },
    /// Draws meshes through a camera.
    View { target: TargetName, view: View },
    /// Records the distance and the normal of the surface at the centre of each pixel of a view.
    DepthNormals { target: TargetName, view: View },
    /// Computes ambient occlusion and bounced light from a depth-normal buffer.
    ScreenLight {
        target: TargetName,
        screen_light: ScreenLight,
    },
    /// Applies post effects to a target that an earlier pass drew.
    Post { target: TargetName, post: Post },
}

impl Pass {
    /// The target that this pass draws on or changes.
    pub fn target(&self) -> TargetName {
        match *self {
            Pass::Art { target, .. }
            | Pass::View { target, .. }
            | Pass::DepthNormals { target, .. }
            | Pass::ScreenLight { target, .. }
            | Pass::Post { target, .. } => target,
        }
    }

    /// The size of the picture that this pass draws, or `None` if it only changes an earlier one.
    pub(crate) fn size(&self) -> Option<SizePx> {
        match self {
            Pass::Art { art, .. } => Some(art.size),
            Pass::View { view, .. } | Pass::DepthNormals { view, .. } => Some(view.camera.size),
            Pass::ScreenLight { screen_light, .. } => Some(screen_light.camera.size),
            Pass::Post { .. } => None,
        }
    }
}

/// A 3D scene as one camera sees it.
#[derive(Clone, Debug)]
pub struct View {
    pub camera: Camera,
    pub background: PremulRgba,
    pub lights: Lights,
    pub look: CelLook,
    /// In drawing order. Translucent items must come last, sorted from far to near.
    pub items: Vec<Item>,
}
