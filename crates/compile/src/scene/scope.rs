//! What the parts of a scene are compiled against.

use super::names::Names;
use super::shots::VariantCamera;
use crate::catalog::Catalog;
use crate::sound::Voices;
use crate::timing::{Cues, Schedule};
use reelwright_motion::scene::Settings;
use reelwright_spec::doc::{ShadingModel, Timeline};
use reelwright_util::Seed;

/// What all the scenes of a job share.
pub(crate) struct Episode<'a> {
    pub timeline: &'a Timeline,
    pub schedule: &'a Schedule,
    pub voices: &'a Voices,
    pub catalog: &'a Catalog,
    pub settings: Settings,
    pub shading: ShadingModel,
    /// Of every variant, whether or not it is the one being made.
    pub variant_cameras: &'a [VariantCamera<'a>],
}

impl Episode<'_> {
    /// A seed that was written, or else one made from the timeline's and an id.
    pub(super) fn seed(&self, written: Option<u32>, id: &str) -> Seed {
        written.map_or(Seed(self.timeline.seed).named(id), Seed)
    }
}

/// One scene of an episode.
pub(super) struct Scope<'a> {
    pub episode: &'a Episode<'a>,
    /// Its place in the timeline as that was written.
    pub index: usize,
    pub path: String,
    pub cues: Cues<'a>,
    pub names: Names<'a>,
}
