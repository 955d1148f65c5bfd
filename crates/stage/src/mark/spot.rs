//! Chooses where on its element a mark goes.

use crate::layout::Placing;
use crate::piece;
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{Mesh, Region};
use reelwright_spec::doc::{self, Damage, DamageKind, Element, Face};
use reelwright_util::polygon::{sides, signed_area};

/// A face turned further than this from a mark, as a cosine, would smear it.
const LEAST_FACING: f32 = 0.15;
/// A thing no higher than this share of its width and of its depth takes its marks on top.
const FLAT: f32 = 0.34;
/// Anything less opaque than this cracks as glass does.
const GLASSY: f32 = 0.8;

/// A place on an element, in the element's frame.
pub(super) struct Spot {
    centre_m: Vec3,
    right: Vec3,
    up: Vec3,
    /// What a mark here may fall on.
    pub faces: Vec<SpotFace>,
    pub upright: bool,
    pub glass: bool,
}

/// A convex face, anticlockwise, as it is seen square on at the spot.
pub(super) struct SpotFace {
    pub outline_m: Vec<DVec2>,
    pub bounds_m: [DVec2; 2],
    pub normal: Vec3,
    point_m: Vec3,
}

impl Spot {
    fn facing(normal: Vec3, centre_m: Vec3, world_up: Vec3) -> Spot {
        let upright = normal.dot(world_up).abs() < 0.7;
        let right = if upright {
            world_up.cross(normal)
        } else {
            Vec3::X.reject_from(normal)
        };
        let right = right.normalize_or(normal.any_orthonormal_vector());
        Spot {
            centre_m,
            right,
            up: normal.cross(right),
            faces: Vec::new(),
            upright,
            glass: false,
        }
    }

    pub fn normal(&self) -> Vec3 {
        self.right.cross(self.up)
    }

    fn face(&self, corners_m: &[Vec3], normal: Vec3) -> SpotFace {
        let seen = |corner_m: &Vec3| {
            Vec2::from([self.right, self.up].map(|axis| axis.dot(*corner_m - self.centre_m)))
                .as_dvec2()
        };
        let mut outline_m: Vec<_> = corners_m.iter().map(seen).collect();
        if signed_area(&outline_m) < 0.0 {
            outline_m.reverse();
        }
        let bounds_m = [
            outline_m.iter().fold(DVec2::MAX, |a, b| a.min(*b)),
            outline_m.iter().fold(DVec2::MIN, |a, b| a.max(*b)),
        ];
        SpotFace {
            outline_m,
            bounds_m,
            normal,
            point_m: corners_m[0],
        }
    }

    pub fn on_face_m(&self, face: &SpotFace, point_m: DVec2) -> Vec3 {
        let in_plane_m = self.centre_m + self.right * point_m.x as f32 + self.up * point_m.y as f32;
        in_plane_m
            + self.normal()
                * (face.normal.dot(face.point_m - in_plane_m) / face.normal.dot(self.normal()))
    }

    /// Takes the body's faces that look this way and come within `depth_m` of the one under the spot.
    fn on_body(mut self, body: &Mesh, depth_m: f32) -> Spot {
        let (normal, mut faces) = (self.normal(), Vec::new());
        for face in body
            .faces()
            .iter()
            .filter(|face| face.normal.dot(normal) > LEAST_FACING)
        {
            let corners_m: Vec<_> = body
                .corners(face)
                .iter()
                .map(|corner| corner.position_m)
                .collect();
            let heights_m = corners_m.iter().map(|corner_m| corner_m.dot(normal));
            faces.push((
                self.face(&corners_m, face.normal),
                heights_m.clone().fold(f32::MAX, f32::min),
                heights_m.fold(f32::MIN, f32::max),
            ));
        }
        let under = faces
            .iter()
            .filter(|(face, ..)| sides(&face.outline_m).all(|(a, b)| a.perp_dot(b) >= 0.0));
        let height_m = under
            .map(|(face, ..)| self.on_face_m(face, DVec2::ZERO).dot(normal))
            .reduce(f32::max);
        let is_near = |low_m: f32, high_m: f32| {
            height_m
                .is_none_or(|height_m| low_m <= height_m + depth_m && high_m >= height_m - depth_m)
        };
        self.faces = faces
            .into_iter()
            .filter(|(_, low_m, high_m)| is_near(*low_m, *high_m))
            .map(|face| face.0)
            .collect();
        self
    }

    /// Takes an opening, which is in the element's XY plane, as a pane at the spot's depth.
    fn across(mut self, opening: &Region) -> Spot {
        let mut cutter = Tessellator::default();
        let triangles = cutter.triangles(opening.outlines(), FillRule::NonZero, 1e-6);
        self.faces = triangles
            .map(|corners| {
                self.face(
                    &corners.map(|corner| corner.extend(self.centre_m.z)),
                    self.normal(),
                )
            })
            .collect();
        Spot {
            glass: true,
            ..self
        }
    }
}

pub(super) fn find<'a>(
    damage: &Damage,
    at_rest: &'a Placing,
    middle_m: Vec3,
    radius_m: f32,
) -> Option<(&'a Element, Spot)> {
    let index = at_rest.layout.index_of(&damage.element)?;
    let (element, body, placed) = (
        &at_rest.layout.elements[index],
        &at_rest.layout.bodies[index],
        &at_rest.elements[index],
    );
    let element_from_world = placed.world_from_element.inverse();
    let (centre_m, size_m) = (
        placed.own_bounds.centre_m().as_vec3(),
        placed.own_bounds.size_m().as_vec3(),
    );
    let openings = piece::openings(element);
    let to_middle_m = element_from_world.transform_point3(middle_m) - centre_m;
    let given_m = match damage.spot_m {
        Some(doc::Spot::InWorld(point_m)) => Some(element_from_world.transform_point3(point_m)),
        _ => None,
    };
    let side = damage.face.map(Face::normal);
    let normal = side.unwrap_or_else(|| match given_m {
        Some(point_m) if openings.is_empty() => nearest_normal(body, point_m, to_middle_m),
        _ if !openings.is_empty() => Vec3::Z * if to_middle_m.z < 0.0 { -1.0 } else { 1.0 },
        _ => side_to_show(size_m, to_middle_m),
    });
    let mut spot = Spot::facing(
        normal,
        centre_m + normal * size_m / 2.0,
        element_from_world.transform_vector3(Vec3::Y),
    );
    let openings = if normal.z.abs() == 1.0 {
        openings
    } else {
        Region::default()
    };
    let largest = openings
        .outlines()
        .iter()
        .map(|outline| Region::simple(outline.clone()))
        .max_by(|a, b| a.area().total_cmp(&b.area()));
    let offset_m = match (
        damage.spot_m,
        given_m,
        largest.and_then(|opening| opening.bounds()),
    ) {
        (Some(doc::Spot::OnFace(offset_m)), ..) => spot.right * offset_m.x + spot.up * offset_m.y,
        (_, Some(point_m), _) => (point_m - spot.centre_m).reject_from(normal),
        (.., Some((low_m, high_m))) if damage.kind == DamageKind::Crack => {
            low_m.midpoint(high_m).extend(0.0)
        }
        (.., Some((low_m, high_m))) => {
            let beside_m = if low_m.x + high_m.x > 0.0 {
                low_m.x - size_m.x / 2.0
            } else {
                high_m.x + size_m.x / 2.0
            };
            Vec3::new(beside_m / 2.0, low_m.y.midpoint(high_m.y), 0.0)
        }
        _ => Vec3::ZERO,
    };
    spot.centre_m += offset_m;
    let mut panes = openings
        .outlines()
        .iter()
        .map(|outline| Region::simple(outline.clone()));
    let spot = match panes
        .find(|pane| damage.kind == DamageKind::Crack && pane.contains(spot.centre_m.xy()))
    {
        Some(pane) => spot.across(&pane.within(&crate::solid::rectangle(Vec2::ZERO, size_m.xy()))),
        None => Spot {
            glass: element.glass.is_some()
                || at_rest.layout.solids[index][0].color.alpha() * element.opacity < GLASSY,
            ..spot.on_body(body, radius_m)
        },
    };
    Some((element, spot))
}

/// The top of a flat thing, or else the side that shows most of itself to the middle of the stage.
fn side_to_show(size_m: Vec3, to_middle_m: Vec3) -> Vec3 {
    /// A side must show this much more than the front or the back to be chosen over them.
    const FRONT_FIRST: f32 = 2.5;
    if size_m.y <= FLAT * size_m.x.min(size_m.z) {
        Vec3::Y * if to_middle_m.y < -1.0 { -1.0 } else { 1.0 }
    } else if to_middle_m.x.abs() * size_m.z
        > FRONT_FIRST * to_middle_m.z.abs().max(size_m.z) * size_m.x
    {
        Vec3::X * to_middle_m.x.signum()
    } else {
        Vec3::Z
            * if to_middle_m.z < -size_m.z / 2.0 {
                -1.0
            } else {
                1.0
            }
    }
}

/// The normal of the face that is nearest a point. Of faces that are about as near, it is one that can be seen.
fn nearest_normal(body: &Mesh, point_m: Vec3, to_middle_m: Vec3) -> Vec3 {
    const UNSEEN_M: f32 = 0.25;
    let gap_m = |face: &reelwright_draw::mesh::Face| {
        let corners = body.corners(face);
        let outside = sides(corners).map(|(a, b)| {
            (b.position_m - a.position_m)
                .cross(face.normal)
                .normalize_or_zero()
                .dot(point_m - a.position_m)
        });
        let height_m = face.normal.dot(point_m - corners[0].position_m);
        Vec2::new(height_m, outside.fold(0.0, f32::max)).length()
            + UNSEEN_M * f32::from(height_m < 1e-3 && face.normal.dot(to_middle_m) < 0.0)
    };
    body.faces()
        .iter()
        .map(|face| (gap_m(face), face.normal))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Vec3::Z, |nearest| nearest.1)
}
