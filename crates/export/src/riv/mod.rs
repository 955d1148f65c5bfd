//! The third consumer of the draw list. Each frame becomes a [`Still`], a flat list of marks from the bottom up; a
//! [`Reel`] follows the marks from frame to frame, and writes each one that lasts as one keyed shape.

mod depth;
mod flatten;
mod keys;
mod mark;
mod outline;
mod picture;
mod reel;
mod still;
mod tones;
mod view;
mod wash;
mod write;

pub use reel::Reel;
pub use still::Still;

/// How far an outline may be from where it is drawn, on any frame, and how that is shared out.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub px: f32,
}

impl Tolerance {
    /// For closing the cracks between polygons, and dropping the corners that that leaves.
    fn merging_px(self) -> f32 {
        self.px * 0.05
    }

    /// For dropping corners that matter little.
    fn thinning_px(self) -> f32 {
        self.px * 0.28
    }

    /// For showing an earlier frame's outline, moved, in place of a new one.
    fn reuse_px(self) -> f32 {
        self.px * 0.45
    }

    /// For the frames between two keys.
    fn between_keys_px(self) -> f32 {
        self.px * 0.12
    }

    /// For rounding, which lets a file compress.
    fn rounding_px(self) -> f32 {
        self.px * 0.1
    }
}

/// What a frame has that Rive cannot say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Grain,
    Grade,
    Fringes,
    WhipBlur,
    Occlusion,
    Bounce,
    Brushwork,
    AddedLight,
    BakedOnTexture,
    Scans,
}

impl Loss {
    /// What becomes of it, and the part of a job that asks for it.
    pub fn told(self) -> (&'static str, &'static str) {
        const POST: &str = "/documents/style/post";
        match self {
            Loss::Grain => ("grain is left out", POST),
            Loss::Grade => ("the colour grade is left out", POST),
            Loss::Fringes => ("chromatic aberration is left out", POST),
            Loss::WhipBlur => ("a whip pans without its blur", ""),
            Loss::Occlusion => ("SSAO is left out", ""),
            Loss::Bounce => ("SSGI is left out", ""),
            Loss::Brushwork => (
                "brushwork on surfaces is left out",
                "/documents/style/paint",
            ),
            Loss::AddedLight => ("added light is screened instead, which is dimmer", ""),
            Loss::BakedOnTexture => ("decals and textured models do not take the lightmap", ""),
            Loss::Scans => ("scans are left out", ""),
        }
    }
}
