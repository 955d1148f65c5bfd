//! Works out the shapes of a primitive element: a box, sphere, cylinder, ring, extrusion or panel.
//!
//! An *element* is one object of a set or a prop, and its *piece* says which shape it has. Each
//! primitive has a main shape, its *body*, and some have *details* in the element's `trim` colour:
//! a ring's rivets, the bands round an extrusion's ends, or the lining of a panel's openings. All
//! are in the element's own space.

use super::shapes::{Body, Rivets, Shapes};
use crate::geometry::{Ellipsoid, MIN_THICKNESS_M, Prism, ellipse, rectangle};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::Region;
use reelwright_draw::art::FillRule;
use reelwright_spec::doc::{Axis, Element, OpeningShape};
use reelwright_spec::value::Piece;
use std::f32::consts::{FRAC_PI_2, PI};

/// A ring's hole, as a fraction of its diameter, when the element gives no `innerDiameter`.
const RING_HOLE_FRACTION: f32 = 0.8;
/// A rivet's width, as a fraction of the width of the ring's band.
const RIVET_WIDTH_FRACTION: f32 = 0.4;
/// A rivet's thickness, as a fraction of its width.
const RIVET_THICKNESS_FRACTION: f32 = 0.7;

const TRIM_WIDTH_M: f32 = 0.035;
/// How far trim stands off the surface that it edges.
const TRIM_RAISE_M: f32 = 0.008;

/// A cylinder's side is shaded as a curve, however flattened its ellipse is.
const CYLINDER_CURVE_DEG: f32 = 89.0;

/// A rectangular opening is cut larger by this much. Otherwise rounding could leave a sliver of
/// wall beside a doorway that is meant to be flush with the panel's edge.
const OPENING_OVERCUT_M: f32 = 1e-4;

/// The shapes of an element that has no file.
pub(super) fn shapes(element: &Element) -> Shapes {
    let size_m = element.size_m().max(Vec3::splat(MIN_THICKNESS_M));
    match element.piece {
        // A model comes here only if its file could not be loaded.
        Piece::Box | Piece::Model | Piece::Kit(_) => cuboid(size_m).into(),
        Piece::Sphere => Body::Ellipsoid(Ellipsoid::new(Vec3::ZERO, size_m)).into(),
        Piece::Cylinder => cylinder(size_m, element.params.axis.unwrap_or(Axis::Y)).into(),
        Piece::Ring => ring(element, size_m),
        Piece::Extrude => extrusion(element, size_m),
        Piece::Panel => panel(element, size_m),
        Piece::Scan | Piece::Group => Body::Prism(Prism::new(Region::default(), 0.0)).into(),
    }
}

fn cuboid(size_m: Vec3) -> Body {
    Body::Prism(Prism::new(rectangle(Vec2::ZERO, size_m.xy()), size_m.z))
}

/// Whichever axis it lies along, `size_m.y` is its length.
fn cylinder(size_m: Vec3, axis: Axis) -> Body {
    let upright = Affine3A::from_rotation_x(-FRAC_PI_2);
    let mut prism = Prism::new(ellipse(Vec2::ZERO, size_m.xz()), size_m.y);
    prism.curve_deg = CYLINDER_CURVE_DEG;
    prism.mesh_from_section = match axis {
        Axis::X => Affine3A::from_rotation_z(FRAC_PI_2) * upright,
        Axis::Y => upright,
        Axis::Z => Affine3A::IDENTITY,
    };
    Body::Prism(prism)
}

/// A flat band in the XY plane, with rivets spaced evenly round its front from the top.
fn ring(element: &Element, size_m: Vec3) -> Shapes {
    let outer_m = size_m.xy().max_element();
    let inner_m = ring_hole_diameter_m(element);
    let band = ellipse(Vec2::ZERO, Vec2::splat(outer_m)).difference(&openings(element));

    // However many rivets there are, they take up no more than half of the circle that they are on.
    let count = element.params.rivets.unwrap_or(0);
    let circle_radius_m = (outer_m + inner_m) / 4.0;
    let width_m = ((outer_m - inner_m) / 2.0 * RIVET_WIDTH_FRACTION)
        .min(PI * circle_radius_m / count.max(1) as f32)
        .max(MIN_THICKNESS_M);
    let rivets = Rivets {
        count,
        circle_radius_m,
        centre_z_m: size_m.z / 2.0,
        size_m: Vec3::new(1.0, 1.0, RIVET_THICKNESS_FRACTION) * width_m,
    };
    Shapes {
        rivets: (count > 0).then_some(rivets),
        ..Body::Prism(Prism::new(band, size_m.z)).into()
    }
}

fn ring_hole_diameter_m(element: &Element) -> f32 {
    let outer_m = element.size_m().xy().max_element().max(MIN_THICKNESS_M);
    element
        .params
        .inner_diameter
        .unwrap_or(outer_m * RING_HOLE_FRACTION)
}

/// A side profile that is swept across the element's width.
fn extrusion(element: &Element, size_m: Vec3) -> Shapes {
    let profile = profile(element, size_m);
    // The profile's x runs from the element's back to its front, so it is swept along X.
    let swept = |section: Region, width_m: f32, centre_x_m: f32| {
        let origin_m = Vec3::new(centre_x_m, 0.0, -size_m.z / 2.0);
        let mut prism = Prism::new(section, width_m);
        prism.mesh_from_section =
            Affine3A::from_translation(origin_m) * Affine3A::from_rotation_y(-FRAC_PI_2);
        prism
    };

    let mut trim = Vec::new();
    if element.trim.is_some() {
        let width_m = TRIM_WIDTH_M.min(size_m.x / 4.0);
        let band = profile
            .offset(TRIM_RAISE_M)
            .difference(&profile.offset(TRIM_RAISE_M - width_m));
        let offset_m = size_m.x / 2.0 + TRIM_RAISE_M - width_m / 2.0;
        trim.push(swept(band.clone(), width_m, -offset_m));
        trim.push(swept(band, width_m, offset_m));
    }
    Shapes {
        trim,
        ..Body::Prism(swept(profile, size_m.x, 0.0)).into()
    }
}

/// An extrusion's profile, in metres forward from its back and up from its base.
fn profile(element: &Element, size_m: Vec3) -> Region {
    let params = &element.params;
    // A profile that is to be fitted is a drawing, whose y runs downward.
    let flip = Vec2::new(1.0, if params.fit_profile { -1.0 } else { 1.0 });
    let written = params.profile.iter().flat_map(|profile| profile.outlines());
    let outlines: Vec<Vec<Vec2>> = written
        .map(|outline| outline.iter().map(|point| point.as_vec2() * flip).collect())
        .collect();

    let region = Region::from_outlines(&outlines, FillRule::EvenOdd);
    match region.bounds() {
        Some((low, high)) if params.fit_profile => {
            region.mapped(|point| (point - low) / (high - low) * size_m.zy())
        }
        _ => region,
    }
}

/// A slab in the XY plane, with doors and windows cut through it.
fn panel(element: &Element, size_m: Vec3) -> Shapes {
    let face = rectangle(Vec2::ZERO, size_m.xy());
    let holes = openings(element);

    let mut trim = Vec::new();
    if element.trim.is_some() {
        let band = holes
            .offset(TRIM_WIDTH_M)
            .difference(&holes.offset(-TRIM_RAISE_M));
        let lining = band.intersection(&face);
        trim.push(Prism::new(lining, size_m.z + 2.0 * TRIM_RAISE_M));
    }
    Shapes {
        trim,
        ..Body::Prism(Prism::new(face.difference(&holes), size_m.z)).into()
    }
}

/// The holes through a panel or a ring, in the element's XY plane. Other pieces have none.
pub(crate) fn openings(element: &Element) -> Region {
    match element.piece {
        Piece::Panel => panel_openings(element),
        Piece::Ring => ellipse(Vec2::ZERO, Vec2::splat(ring_hole_diameter_m(element))),
        _ => Region::default(),
    }
}

fn panel_openings(element: &Element) -> Region {
    let params = &element.params;
    let mut holes = Vec::new();
    for opening in [&params.opening].into_iter().chain(&params.openings) {
        let centre_m = Vec2::new(opening.opening_offset_x, opening.opening_offset_y);
        holes.extend(opening.outline_m().map(|(shape, size_m)| match shape {
            OpeningShape::Circle => ellipse(centre_m, size_m),
            OpeningShape::Rect => rectangle(centre_m, size_m + OPENING_OVERCUT_M),
        }));
    }
    Region::union_of(holes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Aabb, Level, corner_positions_m};
    use crate::solid::Solid;
    use crate::testing::{assert_near, element, volume_m3};
    use serde_json::{Value, json};

    fn solids_of(piece: &str, size_m: [f32; 3], params: Value) -> Vec<Solid> {
        let written = json!({"id": "a", "piece": piece, "sizeM": size_m, "params": params});
        let solids = shapes(&element(written)).solids(Level::FULL);
        solids.into_iter().map(|(_, solid)| solid).collect()
    }

    #[test]
    fn a_cylinder_lies_along_its_axis() {
        let solids = solids_of("prim.cylinder", [1.0, 3.0, 1.0], json!({"axis": "x"}));
        let bounds = Aabb::around(corner_positions_m(&solids[0].mesh)).unwrap();
        assert!(
            bounds
                .size_m()
                .as_vec3()
                .abs_diff_eq(Vec3::new(3.0, 1.0, 1.0), 1e-5)
        );
        assert_near(volume_m3(&solids[0].mesh), 0.75 * PI, 0.01);
    }

    #[test]
    fn a_ring_is_an_annulus_and_a_solid_for_each_rivet() {
        let params = json!({"innerDiameter": 1, "rivets": 3});
        let solids = solids_of("prim.ring", [2.0, 2.0, 1.0], params);
        assert_eq!(solids.len(), 4);
        assert_near(volume_m3(&solids[0].mesh), 0.75 * PI, 0.01);
    }

    #[test]
    fn a_triangular_profile_makes_half_a_box() {
        let params = json!({"profile": "M0 0 H2 L0 1 Z"});
        let solids = solids_of("prim.extrude", [3.0, 1.0, 2.0], params);
        assert_near(volume_m3(&solids[0].mesh), 3.0, 1e-4);
    }

    #[test]
    fn a_box_of_no_thickness_still_has_two_sides() {
        let solids = solids_of("prim.box", [1.0, 1.0, 0.0], json!({}));
        assert_near(volume_m3(&solids[0].mesh), MIN_THICKNESS_M, 1e-6);
    }
}
