//! The numbers that differ from one shot size to another.

use reelwright_spec::doc::ShotSize;

pub(super) struct SizeRules {
    /// The usual lens, measured on the frame's longer side.
    pub lens_mm: f32,
    /// How far a subject may stray, as a fraction of the frame, before the camera goes with it.
    pub leeway: f32,
    /// The height of the frame round an object, as a multiple of the object's own.
    pub object_margin: f32,
}

pub(super) fn rules_for(size: ShotSize) -> SizeRules {
    let (lens_mm, leeway, object_margin) = match size {
        ShotSize::Wide => (26.0, 0.3, 3.2),
        ShotSize::Full => (32.0, 0.09, 1.8),
        ShotSize::Medium => (40.0, 0.08, 1.5),
        ShotSize::Close => (50.0, 0.08, 1.3),
        ShotSize::Tight => (60.0, 0.08, 1.2),
        ShotSize::ExtremeClose => (70.0, 0.08, 1.1),
    };
    SizeRules {
        lens_mm,
        leeway,
        object_margin,
    }
}
