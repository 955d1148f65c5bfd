//! The shapes of a primitive element, from which its solids are built at any level of detail.
//!
//! An *element* is one object of a set or a prop. A primitive one has a main shape, its *body*, and
//! may have *details*: trim or rivets. Its solids are numbered from the body, which is 0.

use crate::geometry::{Aabb, Ellipsoid, Level, Prism, Shape};
use crate::solid::Solid;
use glam::{Affine3A, Vec3};
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;
use std::f32::consts::TAU;

/// Details take this fraction of the ink line's width. At its full width the line would fill them.
const DETAIL_INK_WIDTH_SCALE: f32 = 0.65;
/// Rivets that are closer together than this many times a level's error run into one line, which
/// fewer of them draw as well.
const MIN_RIVET_SPACING_IN_ERRORS: f32 = 4.0;

pub(super) struct Shapes {
    pub body: Body,
    pub trim: Vec<Prism>,
    pub rivets: Option<Rivets>,
}

pub(super) enum Body {
    Ellipsoid(Ellipsoid),
    Prism(Prism),
}

/// Rivets that are spaced evenly round a circle about the Z axis, from its top.
pub(super) struct Rivets {
    pub count: u32,
    pub circle_radius_m: f32,
    pub centre_z_m: f32,
    pub size_m: Vec3,
}

impl From<Body> for Shapes {
    fn from(body: Body) -> Shapes {
        Shapes {
            body,
            trim: Vec::new(),
            rivets: None,
        }
    }
}

impl Body {
    /// A white solid.
    pub fn solid(&self, level: Level) -> Solid {
        let shape = match self {
            Body::Ellipsoid(ellipsoid) => ellipsoid.build(level),
            Body::Prism(prism) => prism.build(level),
        };
        white(shape, 1.0)
    }

    pub fn face_count(&self, level: Level) -> usize {
        match self {
            Body::Ellipsoid(ellipsoid) => ellipsoid.face_count(level),
            Body::Prism(prism) => prism.face_count(level),
        }
    }

    /// The box round it at full detail, in another space.
    pub fn bounds(&self, world_from_element: Affine3A) -> Option<Aabb> {
        match self {
            Body::Ellipsoid(ellipsoid) if world_from_element == Affine3A::IDENTITY => {
                Some(ellipsoid.own_bounds())
            }
            Body::Ellipsoid(ellipsoid) => ellipsoid.bounds(world_from_element),
            Body::Prism(prism) => prism.bounds(world_from_element),
        }
    }
}

impl Shapes {
    /// The white solids that there are at a level, each with its number.
    pub fn solids(&self, level: Level) -> Vec<(usize, Solid)> {
        let mut solids = vec![(0, self.body.solid(level))];
        let mut add_detail = |index: usize, shape| {
            solids.push((1 + index, white(shape, DETAIL_INK_WIDTH_SCALE)));
        };
        for (index, prism) in self.trim.iter().enumerate() {
            add_detail(index, prism.build(level));
        }
        if let Some(rivets) = &self.rivets {
            for index in rivets.kept(level) {
                add_detail(self.trim.len() + index, rivets.nth(index).build(level));
            }
        }
        solids
    }

    pub fn solid_count(&self, level: Level) -> usize {
        let rivets = self.rivets.as_ref();
        1 + self.trim.len() + rivets.map_or(0, |rivets| rivets.kept(level).len())
    }

    /// About how many faces its solids have at a level.
    pub fn face_count(&self, level: Level) -> usize {
        let of_trim = self.trim.iter().map(|prism| prism.face_count(level));
        let of_rivets = (self.rivets.iter())
            .map(|rivets| rivets.kept(level).len() * rivets.nth(0).face_count(level));
        self.body.face_count(level) + of_trim.chain(of_rivets).sum::<usize>()
    }

    /// The box round its details, if it has any.
    pub fn detail_bounds(&self) -> Option<Aabb> {
        let of_trim = (self.trim.iter()).filter_map(|prism| prism.bounds(Affine3A::IDENTITY));
        let of_rivets = self.rivets.iter().map(Rivets::bounds);
        of_trim.chain(of_rivets).reduce(Aabb::union)
    }
}

impl Rivets {
    fn nth(&self, index: usize) -> Ellipsoid {
        let angle_deg = 90.0 + 360.0 * index as f32 / self.count as f32;
        let centre_m = direction_deg(angle_deg) * self.circle_radius_m;
        Ellipsoid::new(centre_m.extend(self.centre_z_m), self.size_m)
    }

    /// The indices of the rivets that there are at a level. A ring that is a speck has none.
    fn kept(&self, level: Level) -> impl ExactSizeIterator<Item = usize> {
        let count = self.count as usize;
        let spacing_m = TAU * self.circle_radius_m / count as f32;
        let min_spacing_m = MIN_RIVET_SPACING_IN_ERRORS * level.error_m();
        let stride = match level {
            Level::FULL => 1,
            _ => ((min_spacing_m / spacing_m) as usize).max(1),
        };
        let is_speck = level != Level::FULL && self.circle_radius_m < min_spacing_m;
        (0..if is_speck { 0 } else { count }).step_by(stride)
    }

    fn bounds(&self) -> Aabb {
        let centre_m = Vec3::Z * self.centre_z_m;
        let half_size_m = Vec3::new(1.0, 1.0, 0.0) * self.circle_radius_m + self.size_m / 2.0;
        Aabb::from_min_max((centre_m - half_size_m, centre_m + half_size_m))
    }
}

fn white(shape: Shape, ink_width_scale: f32) -> Solid {
    Solid {
        convex: shape.convex,
        ink_width_scale,
        ..Solid::plain(shape.mesh.into(), Srgba::WHITE)
    }
}
