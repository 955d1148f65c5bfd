//! Forms: the flat, coloured shapes that a drawing is built from, such as a sleeve or a nose.
//!
//! A form stands for a rounded solid. It is painted with an ink line round it, one flat shadow, and
//! the marks that lie on it. All of its geometry is on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use crate::design::mark::Mark;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::Srgba;

/// One shape of one colour.
#[derive(Clone, Debug)]
pub struct Form {
    pub region: Region,
    pub color: Srgba,
    /// About the radius of the solid that it stands for, which sets the width of its shadow.
    pub roundness_m: f32,
    /// Other parts of the same solid. The shadow follows the edge of their union with `region`.
    pub shaded_with: Vec<Region>,
    /// The shadows that other things cast on it.
    pub cast_shadows: Vec<Region>,
    pub joins: Vec<Join>,
    /// Decals, which are clipped to `region` and shaded with it.
    pub marks: Vec<Mark>,
}

/// A place where a form runs into its neighbour, as at an elbow, with no ink line between them.
#[derive(Clone, Debug)]
pub struct Join {
    /// Only the part of the line that lies over this is left out.
    pub neighbour: Region,
    pub centre_m: Vec2,
    /// There is no line within this distance of the centre. It fades in beyond.
    pub radius_m: f32,
}

impl Form {
    pub fn new(region: Region, color: Srgba, roundness_m: f32) -> Form {
        Form {
            region,
            color,
            roundness_m,
            shaded_with: Vec::new(),
            cast_shadows: Vec::new(),
            joins: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Adds a [`Join`].
    pub fn join(&mut self, neighbour: Region, centre_m: Vec2, radius_m: f32) {
        self.joins.push(Join {
            neighbour,
            centre_m,
            radius_m,
        });
    }

    /// Joins this form to a neighbour, and shades the two as one solid as well.
    pub fn merge_with(&mut self, neighbour: &Region, centre_m: Vec2, radius_m: f32) {
        self.shaded_with.push(neighbour.clone());
        self.join(neighbour.clone(), centre_m, radius_m);
    }
}
