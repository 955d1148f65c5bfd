//! Builds an element's parts, in the element's own frame.

use crate::layout::Built;
use crate::solid::{CURVE_DEG, Solid, THINNEST_M, ellipse, ellipsoid, prism, rectangle};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::art::FillRule;
use reelwright_draw::{MeshBuilder, Region};
use reelwright_spec::doc::{Axis, Element, OpeningShape};
use reelwright_spec::value::Piece;
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;
use std::f32::consts::{FRAC_PI_2, PI};

const PLACEHOLDER: Srgba = Srgba::rgb(0xff00ff);
/// A ring's hole, as a share of its diameter, when none is given.
const RING_HOLE_SHARE: f32 = 0.8;
/// A rivet's width, as a share of the ring's band, and its thickness, as a share of its width.
const RIVET_SHARE: f32 = 0.4;
const RIVET_DOME: f32 = 0.7;
const TRIM_WIDTH_M: f32 = 0.035;
/// How far trim stands off the surface that it edges.
const TRIM_PROUD_M: f32 = 0.008;
/// Rivets and trim take a lighter line, which at full weight would fill them.
const DETAIL_INK: f32 = 0.65;
/// A cylinder's side is a curve however flattened its ellipse is.
const ALWAYS_CURVED_DEG: f32 = 89.0;

/// The element's body first, then its details.
pub(crate) fn build(element: &Element) -> Vec<Built> {
    let size_m = element.size_m.0.max(Vec3::splat(THINNEST_M));
    let slab = |section: &Region| prism(section, size_m.z, CURVE_DEG, Affine3A::IDENTITY);
    let (body, details) = match element.piece {
        Piece::Box | Piece::Model | Piece::Placeholder(_) => {
            (slab(&rectangle(Vec2::ZERO, size_m.xy())), Vec::new())
        }
        Piece::Scan => {
            return vec![Built::plain(
                MeshBuilder::default().build().into(),
                element.color.0,
            )];
        }
        Piece::Sphere => (ellipsoid(Vec3::ZERO, size_m), Vec::new()),
        Piece::Cylinder => (
            cylinder(size_m, element.params.axis.unwrap_or(Axis::Y)),
            Vec::new(),
        ),
        Piece::Ring => ring(element, size_m),
        Piece::Extrude => extrusion(element, size_m),
        Piece::Panel => {
            let (face, holes) = (rectangle(Vec2::ZERO, size_m.xy()), openings(element));
            let lining = element.trim.map(|_| {
                let band = holes
                    .grown(TRIM_WIDTH_M)
                    .minus(&holes.grown(-TRIM_PROUD_M))
                    .within(&face);
                prism(
                    &band,
                    size_m.z + 2.0 * TRIM_PROUD_M,
                    CURVE_DEG,
                    Affine3A::IDENTITY,
                )
            });
            (slab(&face.minus(&holes)), lining.into_iter().collect())
        }
    };
    let color = if matches!(element.piece, Piece::Placeholder(_)) {
        PLACEHOLDER
    } else {
        element.color.0
    };
    let built = |Solid { mesh, convex }, color, ink_share| Built {
        convex,
        ink_share,
        ..Built::plain(mesh.into(), color)
    };
    let detail = |solid| built(solid, element.trim.map_or(color, |trim| trim.0), DETAIL_INK);
    [built(body, color, 1.0)]
        .into_iter()
        .chain(details.into_iter().map(detail))
        .collect()
}

fn cylinder(size_m: Vec3, axis: Axis) -> Solid {
    let upright = Affine3A::from_rotation_x(-FRAC_PI_2);
    let placed = match axis {
        Axis::X => Affine3A::from_rotation_z(FRAC_PI_2) * upright,
        Axis::Y => upright,
        Axis::Z => Affine3A::IDENTITY,
    };
    prism(
        &ellipse(Vec2::ZERO, size_m.xz()),
        size_m.y,
        ALWAYS_CURVED_DEG,
        placed,
    )
}

fn ring(element: &Element, size_m: Vec3) -> (Solid, Vec<Solid>) {
    let outer_m = size_m.xy().max_element();
    let inner_m = ring_hole_m(element);
    let band = ellipse(Vec2::ZERO, Vec2::splat(outer_m)).minus(&openings(element));
    let (count, pitch_radius_m) = (
        element.params.rivets.unwrap_or(0),
        (outer_m + inner_m) / 4.0,
    );
    let width_m = ((outer_m - inner_m) / 2.0 * RIVET_SHARE)
        .min(PI * pitch_radius_m / count.max(1) as f32)
        .max(THINNEST_M);
    let rivet = |index: u32| {
        let centre_m = direction_deg(90.0 + 360.0 * index as f32 / count as f32) * pitch_radius_m;
        ellipsoid(
            centre_m.extend(size_m.z / 2.0),
            Vec3::new(1.0, 1.0, RIVET_DOME) * width_m,
        )
    };
    (
        prism(&band, size_m.z, CURVE_DEG, Affine3A::IDENTITY),
        (0..count).map(rivet).collect(),
    )
}

fn extrusion(element: &Element, size_m: Vec3) -> (Solid, Vec<Solid>) {
    let outlines = element
        .params
        .profile
        .iter()
        .flat_map(|profile| profile.outlines());
    let flip = Vec2::new(
        1.0,
        if element.params.fit_profile {
            -1.0
        } else {
            1.0
        },
    );
    let outlines: Vec<Vec<Vec2>> = outlines
        .map(|outline| outline.iter().map(|p| p.as_vec2() * flip).collect())
        .collect();
    let mut section = Region::enclosed(&outlines, FillRule::EvenOdd);
    if let Some((low, high)) = section.bounds().filter(|_| element.params.fit_profile) {
        section = section.mapped(|point| (point - low) / (high - low) * size_m.zy());
    }
    // The profile's x runs toward the front, so its own Z lies along the element's X.
    let at = |x_m: f32| {
        Affine3A::from_translation(Vec3::new(x_m, 0.0, -size_m.z / 2.0))
            * Affine3A::from_rotation_y(-FRAC_PI_2)
    };
    let mut bands = Vec::new();
    if element.trim.is_some() {
        let width_m = TRIM_WIDTH_M.min(size_m.x / 4.0);
        let band = section
            .grown(TRIM_PROUD_M)
            .minus(&section.grown(TRIM_PROUD_M - width_m));
        let centre_m = size_m.x / 2.0 + TRIM_PROUD_M - width_m / 2.0;
        bands.extend([-centre_m, centre_m].map(|x_m| prism(&band, width_m, CURVE_DEG, at(x_m))));
    }
    (prism(&section, size_m.x, CURVE_DEG, at(0.0)), bands)
}

fn ring_hole_m(element: &Element) -> f32 {
    element
        .params
        .inner_diameter
        .unwrap_or(element.size_m.0.xy().max_element().max(THINNEST_M) * RING_HOLE_SHARE)
}

/// The holes that a panel or a ring frames, in its XY plane.
pub(crate) fn openings(element: &Element) -> Region {
    match element.piece {
        Piece::Panel => {}
        Piece::Ring => return ellipse(Vec2::ZERO, Vec2::splat(ring_hole_m(element))),
        _ => return Region::default(),
    }
    Region::union_of(
        [&element.params.opening]
            .into_iter()
            .chain(&element.params.openings)
            .filter_map(|opening| {
                let centre_m = Vec2::new(opening.opening_offset_x, opening.opening_offset_y);
                Some(match opening.outline_m()? {
                    (OpeningShape::Circle, size_m) => ellipse(centre_m, size_m),
                    // A doorway given as flush with the panel's edge must not leave a hair of wall through rounding.
                    (OpeningShape::Rect, size_m) => rectangle(centre_m, size_m + 1e-4),
                })
            }),
    )
}
