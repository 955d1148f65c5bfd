//! Marks are decals: the flat shapes and lines that are painted on a surface, such as an eye or a
//! pocket.
//!
//! Their points are in metres, in the plane of a [`Chart`](super::chart::Chart).
//!
//! A *pen width* is the width of an ordinary ink line inside the silhouette.

use glam::Affine2;
use glam::Vec2;
use reelwright_draw::Texture;
use reelwright_util::Srgba;
use std::sync::Arc;

/// The width of the line round a [`Mark::Outlined`], in pen widths. The fill covers its inner half.
pub const OUTLINE_WIDTH: f32 = 1.6;

/// One painted shape or line.
#[derive(Clone, Debug)]
pub enum Mark {
    /// A filled polygon.
    Fill { outline: Vec<Vec2>, color: Srgba },
    /// A filled polygon with an ink line round it.
    Outlined { outline: Vec<Vec2>, color: Srgba },
    /// A line of even width.
    Line {
        points: Vec<Vec2>,
        width_m: f32,
        color: Srgba,
    },
    /// A brush stroke: a line that thins toward both ends.
    Brush {
        points: Vec<Vec2>,
        width_m: f32,
        color: Srgba,
    },
    /// Marks that show only inside an outline.
    Clipped {
        outline: Vec<Vec2>,
        marks: Vec<Mark>,
    },
    /// A picture, stretched over some triangles.
    Picture {
        texture: Arc<Texture>,
        triangles: Vec<PictureTriangle>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct PictureTriangle {
    /// Its corners in the picture, from 0 at the top left to 1 at the bottom right.
    pub uvs: [Vec2; 3],
    pub points_m: [Vec2; 3],
}

impl PictureTriangle {
    /// Takes the picture to the plane, unless the triangle has been flattened to a line.
    pub fn plane_from_picture(&self) -> Option<Affine2> {
        const MIN_AREA_M2: f32 = 1e-10;
        let from_corners = |[a, b, c]: [Vec2; 3]| Affine2::from_cols(b - a, c - a, a);
        let in_plane = from_corners(self.points_m);
        (in_plane.matrix2.determinant().abs() > MIN_AREA_M2)
            .then(|| in_plane * from_corners(self.uvs).inverse())
    }
}

impl Mark {
    pub fn fill(outline: Vec<Vec2>, color: Srgba) -> Mark {
        Mark::Fill { outline, color }
    }

    pub fn outlined(outline: Vec<Vec2>, color: Srgba) -> Mark {
        Mark::Outlined { outline, color }
    }

    pub fn line(points: Vec<Vec2>, width_m: f32, color: Srgba) -> Mark {
        Mark::Line {
            points,
            width_m,
            color,
        }
    }

    pub fn brush(points: Vec<Vec2>, width_m: f32, color: Srgba) -> Mark {
        Mark::Brush {
            points,
            width_m,
            color,
        }
    }

    pub fn clipped(outline: Vec<Vec2>, marks: Vec<Mark>) -> Mark {
        Mark::Clipped { outline, marks }
    }

    /// The corners of a rectangle that holds it, apart from the ink round an outlined one.
    pub fn bounds_m(&self) -> (Vec2, Vec2) {
        let (points, margin_m) = match self {
            Mark::Fill { outline, .. }
            | Mark::Outlined { outline, .. }
            | Mark::Clipped { outline, .. } => (outline, 0.0),
            Mark::Line {
                points, width_m, ..
            }
            | Mark::Brush {
                points, width_m, ..
            } => (points, *width_m),
            Mark::Picture { triangles, .. } => (
                &triangles.iter().flat_map(|each| each.points_m).collect(),
                0.0,
            ),
        };
        let min_m = points.iter().copied().fold(Vec2::MAX, Vec2::min);
        let max_m = points.iter().copied().fold(Vec2::MIN, Vec2::max);
        (min_m - margin_m, max_m + margin_m)
    }

    /// Moves the mark, and any marks inside it.
    pub fn translate(&mut self, shift_m: Vec2) {
        let points = match self {
            Mark::Fill { outline, .. } | Mark::Outlined { outline, .. } => outline,
            Mark::Line { points, .. } | Mark::Brush { points, .. } => points,
            Mark::Picture { triangles, .. } => {
                for triangle in triangles {
                    triangle.points_m = triangle.points_m.map(|point_m| point_m + shift_m);
                }
                return;
            }
            Mark::Clipped { outline, marks } => {
                for mark in marks {
                    mark.translate(shift_m);
                }
                outline
            }
        };
        for point in points {
            *point += shift_m;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translating_a_clip_moves_what_is_inside_it() {
        let inner = Mark::fill(vec![Vec2::X], Srgba::WHITE);
        let mut mark = Mark::clipped(vec![Vec2::ZERO], vec![inner]);
        mark.translate(Vec2::Y);

        let Mark::Clipped { outline, marks } = mark else {
            panic!("the kind of mark has changed");
        };
        assert_eq!(outline, [Vec2::Y]);
        assert!(matches!(&marks[0], Mark::Fill { outline, .. } if outline == &[Vec2::ONE]));
    }
}
