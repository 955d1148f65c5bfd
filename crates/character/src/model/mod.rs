//! The rig `biped_3d.v1`: a character as a 3D figure, built afresh round each pose.
//!
//! A figure is a list of [`Piece`]s, each a grid of points with a chart. The marks of the face and the clothes are those
//! that a card has, laid on the chart. A piece is painted as flat polygons, so a back end needs nothing new to draw one.

mod coats;
mod contour;
mod cover;
mod hair;
mod head;
mod headwear;
mod light;
mod limbs;
mod paint;
mod rings;
mod sculpt;
mod skirt;
mod staged;
mod surface;
mod trunk;
mod unrolled;

pub use sculpt::sculpt;
pub use staged::Model;
pub(crate) use {coats::Setting, light::Lighting, staged::items};

use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::{ActorState, Figure, Pose};
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_util::Srgba;
use surface::Surface;
use unrolled::Unrolled;

/// One surface of one colour, and what is painted on it.
struct Piece {
    part: Part,
    surface: Surface,
    color: Srgba,
    /// The part of the chart that it is cut down to.
    trim: Option<Region>,
    /// The colour of its inside, if that can be seen.
    lining: Option<Srgba>,
    marks: Vec<Mark>,
    /// Shadows that other pieces cast on it.
    casts: Vec<Region>,
    /// Marks that no shadow falls on, so that a face always reads.
    features: Vec<Mark>,
    /// How much further round it the key reaches, as a cosine.
    wrap: f32,
    glossy: bool,
    /// The weight of its line, as a share of the style's.
    line: f32,
    /// How much nearer the viewer it is taken to be. It covers the same pixels.
    forward_m: f32,
}

impl Piece {
    fn new(part: Part, surface: Surface, color: Srgba) -> Piece {
        let (marks, casts, features) = (Vec::new(), Vec::new(), Vec::new());
        Piece {
            part,
            surface,
            color,
            trim: None,
            lining: None,
            marks,
            casts,
            features,
            wrap: 0.0,
            glossy: false,
            line: 1.0,
            forward_m: 0.0,
        }
    }
}

/// All that a figure is built from. Directions are in character space.
struct Sitting<'a> {
    figure: &'a Figure,
    state: &'a ActorState,
    pose: &'a Pose,
    pen: Pen,
    toward_eye: Vec3,
    /// The way to the light by which one piece shades another.
    toward_caster: Vec3,
}

impl Sitting<'_> {
    fn build(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        head::build(self, &mut pieces);
        trunk::build(self, &mut pieces);
        limbs::build(self, &mut pieces);
        pieces
    }

    /// What a ball sweeps on its way through some middles and radii. Places along it are metres.
    fn sausage(&self, balls: impl Iterator<Item = (Vec3, f32)>) -> Surface {
        let mut line: Vec<(f32, Vec3, f32)> = Vec::new();
        for (centre_m, radius_m) in balls {
            line.push((
                line.last()
                    .map_or(0.0, |last| last.0 + last.1.distance(centre_m).max(1e-5)),
                centre_m,
                radius_m,
            ));
        }
        let rings = rings::swept(&line, self.pose.head.transform_vector3(Vec3::X));
        Surface::tube(&Unrolled::new(
            rings::capped(rings, [Some(1.0); 2], 1.0, self.pen.resolution),
            1.0,
            self.pen.resolution,
        ))
    }
}
