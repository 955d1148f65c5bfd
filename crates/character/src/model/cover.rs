//! The facets of a surface, and the cutting of shapes out of them. What is cut lies exactly in the facets' planes, so a
//! mark can neither sink into the surface nor show through what is over it.

use super::surface::{Knot, Surface};
use glam::{Vec2, Vec3};
use reelwright_util::polygon::{clip_into, sides};
use std::ops::Range;

/// A facet's corner. Every value is linear across the facet.
#[derive(Clone, Copy)]
pub struct Corner {
    /// On the chart.
    pub spot_m: Vec2,
    pub point_m: Vec3,
    pub normal: Vec3,
    /// How far into the key's light it is, and into a lamp's. Each is negative outside.
    pub lit: Vec2,
}

impl Corner {
    pub fn mix(self, other: Corner, share: f64) -> Corner {
        let share = share as f32;
        Corner {
            spot_m: self.spot_m + (other.spot_m - self.spot_m) * share,
            point_m: self.point_m + (other.point_m - self.point_m) * share,
            normal: self.normal + (other.normal - self.normal) * share,
            lit: self.lit + (other.lit - self.lit) * share,
        }
    }
}

#[derive(Clone)]
pub struct Facet {
    cell: usize,
    corners: Range<usize>,
    pub normal: Vec3,
    /// Whether the viewer sees its outside.
    pub is_front: bool,
}

/// Convex facets over some or all of a surface, in the order of their cells.
pub struct Cover<'a> {
    pub surface: &'a Surface,
    corners: Vec<Corner>,
    facets: Vec<Facet>,
}

impl<'a> Cover<'a> {
    /// Two triangles for each cell, as they are seen from `eye_m`.
    pub fn whole(surface: &'a Surface, eye_m: Vec3, lit: impl Fn(&Knot) -> Vec2) -> Cover<'a> {
        let corner = |knot: &Knot| Corner {
            spot_m: knot.place * surface.scale_m,
            point_m: knot.point_m,
            normal: knot.normal,
            lit: lit(knot),
        };
        let grid: Vec<_> = surface.knots.iter().map(corner).collect();
        let (cells, stride) = ((surface.rows() - 1) * surface.columns, surface.columns + 1);
        let mut cover = Cover {
            surface,
            corners: Vec::with_capacity(6 * cells),
            facets: Vec::with_capacity(2 * cells),
        };
        for cell in 0..cells {
            let first = cell + cell / surface.columns;
            for offsets in [[0, 1, stride + 1], [0, stride + 1, stride]] {
                let [a, b, c] = offsets.map(|offset| grid[first + offset]);
                let smooth = a.normal + b.normal + c.normal;
                let normal = (b.point_m - a.point_m)
                    .cross(c.point_m - a.point_m)
                    .normalize_or(smooth);
                let normal = normal * normal.dot(smooth).signum();
                cover.push(
                    &Facet {
                        cell,
                        corners: 0..0,
                        normal,
                        is_front: normal.dot(eye_m - a.point_m) > 0.0,
                    },
                    &[a, b, c],
                );
            }
        }
        cover
    }

    fn push(&mut self, like: &Facet, corners: &[Corner]) {
        self.facets.push(Facet {
            corners: self.corners.len()..self.corners.len() + corners.len(),
            ..*like
        });
        self.corners.extend(corners);
    }

    pub fn facets(&self) -> impl Iterator<Item = (&Facet, &[Corner])> {
        self.facets
            .iter()
            .map(|facet| (facet, &self.corners[facet.corners.clone()]))
    }

    /// The part of it that lies inside triangles on the chart.
    pub fn within(&self, triangles: &[[Vec2; 3]], backs_too: bool) -> Cover<'a> {
        let mut part = Cover {
            surface: self.surface,
            corners: Vec::new(),
            facets: Vec::new(),
        };
        triangles.iter().for_each(|triangle| {
            self.cut(triangle, backs_too, |facet, corners| {
                part.push(facet, corners)
            })
        });
        part.facets.sort_by_key(|facet| facet.cell);
        part
    }

    /// Hands `take` the part of each facet that lies inside a convex shape on the chart.
    pub fn cut(&self, shape: &[Vec2], backs_too: bool, mut take: impl FnMut(&Facet, &[Corner])) {
        let surface = self.surface;
        let turn = sides(shape)
            .map(|(a, b)| (a - shape[0]).perp_dot(b - shape[0]))
            .sum::<f32>();
        if turn == 0.0 || !turn.is_finite() {
            return;
        }
        let (least, most) = shape
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(least, most), p| {
                (least.min(*p), most.max(*p))
            });
        let (mut kept, mut spare) = (Vec::new(), Vec::new());
        for row in surface.row_at(least.y)..=surface.row_at(most.y) {
            let heights_m =
                [row, row + 1].map(|row| surface.knot(row, 0).place.y * surface.scale_m.y);
            let Some([first, last]) = span_between(shape, heights_m)
                .map(|span| span.map(|x_m| row * surface.columns + surface.column_at(x_m)))
            else {
                continue;
            };
            let from = self.facets.partition_point(|facet| facet.cell < first);
            let facets = self.facets[from..]
                .iter()
                .take_while(|facet| facet.cell <= last);
            for facet in facets.filter(|facet| facet.is_front || backs_too) {
                kept.clear();
                kept.extend_from_slice(&self.corners[facet.corners.clone()]);
                for (a, b) in sides(shape) {
                    let (a, along) = (
                        a.as_dvec2(),
                        (b.as_dvec2() - a.as_dvec2()) * f64::from(turn.signum()),
                    );
                    clip_into(
                        &kept,
                        &mut spare,
                        |corner| along.perp_dot(corner.spot_m.as_dvec2() - a),
                        Corner::mix,
                    );
                    std::mem::swap(&mut kept, &mut spare);
                }
                if kept.len() > 2 {
                    take(facet, &kept);
                }
            }
        }
    }
}

/// The least and the most `x` of a shape between two heights.
fn span_between(shape: &[Vec2], [low, high]: [f32; 2]) -> Option<[f32; 2]> {
    let crossing = sides(shape).filter(|(a, b)| a.y.max(b.y) >= low && a.y.min(b.y) <= high);
    let ends = crossing.flat_map(|(a, b)| {
        let held = |end: Vec2| {
            end.x
                + (b.x - a.x) * (end.y.clamp(low, high) - end.y)
                    / if a.y == b.y { 1.0 } else { b.y - a.y }
        };
        [held(a), held(b)]
    });
    ends.map(|x| [x, x])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
