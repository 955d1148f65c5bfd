//! What the parts of a scene are compiled against.

use crate::catalog::Catalog;
use crate::names::Names;
use crate::sound::Voices;
use crate::timing::{Cues, Schedule};
use reelwright_motion::scene::Settings;
use reelwright_spec::doc::{CameraRig, ShadingModel, Timeline};
use reelwright_util::Seed;

/// What all the scenes of a job share.
pub(crate) struct Episode<'a> {
    pub timeline: &'a Timeline,
    pub schedule: &'a Schedule,
    pub voices: &'a Voices,
    pub catalog: &'a Catalog,
    pub settings: Settings,
    pub shading: ShadingModel,
    /// The cameras of every variant (alternative output), including those not being rendered.
    pub variant_cameras: &'a [VariantCamera<'a>],
}

impl Episode<'_> {
    /// A seed that was written, or else one made from the timeline's and an id.
    pub(super) fn seed(&self, written: Option<u32>, id: &str) -> Seed {
        written.map_or(Seed(self.timeline.seed).named(id), Seed)
    }
}

/// A camera that a variant puts in the place of a shot's own.
pub(crate) struct VariantCamera<'a> {
    /// The indices of the scene and of its shot, in the order written.
    pub scene: usize,
    pub shot: usize,
    pub rig: &'a CameraRig,
    pub path: String,
    /// Whether its variant is the one being made. The others are only checked.
    pub is_chosen: bool,
}

/// The context for compiling one scene.
pub(super) struct Scope<'a> {
    pub episode: &'a Episode<'a>,
    /// The scene's index in the timeline, in the order written.
    pub index: usize,
    pub path: String,
    pub cues: Cues<'a>,
    pub names: Names<'a>,
}
