//! Render targets: the offscreen pictures that passes draw on, and that later passes read.

use super::id::ItemId;
use glam::IVec2;

/// Names a render target. The same target has the same name on every frame, which lets a back end
/// keep its picture from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetName {
    /// The 3D scene.
    Stage,
    /// The 3D scene of the shot that a transition is leaving.
    LeavingStage,
    /// Both scenes, mixed by a transition.
    Transition,
    /// The picture with a lens's colour fringes.
    ChromaticAberration,
    /// The picture fading in from black.
    FadeIn,
    /// The picture fading out to black.
    FadeOut,
    /// The picture with the overlays on it.
    Overlays,
    /// The picture with lettering over it, or a page such as a model sheet.
    Page,
    /// A flat drawing, such as a character's, that a view shows as a [card](super::Material::Card).
    Card(ItemId),
    /// The depth-normal buffer of some scenery.
    DepthNormals(ItemId),
    /// The same scenery in colour, at the size of its depth-normal buffer. Bounced light takes its
    /// colours from this.
    BounceSource(ItemId),
    /// The ambient occlusion and bounced light that are computed from the same scenery's
    /// `DepthNormals` and `BounceSource`.
    ScreenLight(ItemId),
}

/// Where a target lies on the pixel grid of the target that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetPlacement {
    /// The reader's pixel that is under this target's top left corner.
    pub origin_px: IVec2,
    /// The supersampling factor along each axis: 1, or more if it is drawn larger than it is shown.
    pub texels_per_px: u32,
}
