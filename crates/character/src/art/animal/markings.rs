//! The patches and the stripes on an animal's trunk and head.

use super::Beast;
use crate::art::skull::Skull;
use crate::design::curve::steps;
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::Marking;
use reelwright_util::math::{direction_deg, ramp};

/// Each spot, as `[place along the trunk, degrees round from the back, radius in trunk radii]`.
const SPOTS: [[f32; 3]; 9] = [
    [0.12, 30.0, 0.4],
    [0.5, 62.0, 0.46],
    [0.78, 20.0, 0.26],
    [0.36, 5.0, 0.24],
    [0.72, 105.0, 0.2],
    [0.2, -48.0, 0.36],
    [0.56, -35.0, 0.3],
    [0.44, -92.0, 0.3],
    [0.82, -72.0, 0.26],
];
/// Each stripe, as `[place along the trunk, degrees that it reaches down each side]`.
const STRIPES: [[f32; 2]; 4] = [[0.08, 62.0], [0.3, 92.0], [0.52, 84.0], [0.74, 58.0]];
/// Their width at the spine, in trunk radii.
const STRIPE_WIDTH: f32 = 0.36;
const STRIPE_SEGMENTS: usize = 16;
/// The balls of a saddle, as `[place along the trunk, rise, radius]` in trunk radii.
const SADDLE: [[f32; 3]; 2] = [[0.2, 0.75, 0.8], [0.58, 0.62, 0.9]];
/// The balls of a pale chest stand this far ahead of the middle, and have this radius, in the radii
/// of their sections. They shrink away as the cosine to the viewer falls over this range.
const BIB_AHEAD: f32 = 0.72;
const BIB_RADIUS: f32 = 0.66;
const BIB_FADES: [f32; 2] = [-0.75, -0.2];

/// On the flat face, in heads: a blaze's left edge, the patch round one eye, and the stripes.
const BLAZE: [Vec2; 5] = [
    Vec2::new(0.2, -0.3),
    Vec2::new(0.1, -0.1),
    Vec2::new(0.045, 0.08),
    Vec2::new(0.04, 0.25),
    Vec2::new(0.07, 0.48),
];
const EYE_PATCH_RADII: Vec2 = Vec2::new(0.19, 0.22);
const EYE_PATCH_OFFSET: Vec2 = Vec2::new(0.03, 0.03);
const FACE_STRIPES: [[Vec2; 2]; 4] = [
    [Vec2::new(0.0, 0.49), Vec2::new(0.0, 0.22)],
    [Vec2::new(0.09, 0.48), Vec2::new(0.11, 0.3)],
    [Vec2::new(0.62, -0.02), Vec2::new(0.4, -0.08)],
    [Vec2::new(0.62, -0.16), Vec2::new(0.4, -0.18)],
];
const FACE_STRIPE_WIDTH: f32 = 0.06;
/// A marking shrinks away between these cosines of its angle to the viewer.
const HIDDEN_BELOW: f32 = -0.25;
const WHOLE_ABOVE: f32 = 0.15;
/// How far the pale chest faces downward, and how far up the neck it goes.
const BIB_DROP: f32 = 0.3;
const BIB_TOP: f32 = 0.7;

pub fn on_trunk(beast: &Beast, pen: &Pen) -> Vec<Mark> {
    let projection = &beast.subject.projection;
    let bearing = beast.subject.pose.trunk.bearing;
    let coat = beast.coat;
    // A point of the fur, and the way that the fur faces there.
    let surface = |at: f32, round_deg: f32| {
        let section = beast.section(at);
        let direction = direction_deg(round_deg);
        let normal = bearing * Vec3::new(direction.y, direction.x, 0.0);
        (section.centre_m + normal * section.radius_m, normal)
    };
    let facing = |(point_m, normal): (Vec3, Vec3)| normal.dot(projection.toward_viewer(point_m));

    let mut marks = Vec::new();
    if beast.has(Marking::Saddle) {
        let balls = SADDLE.map(|[at, rise, radius]| {
            let section = beast.section(at);
            let centre_m = section.centre_m + bearing * Vec3::Y * rise * section.radius_m;
            projection.ball(centre_m, radius * section.radius_m)
        });
        marks.push(Mark::fill(pen.resolution.hull_outline(&balls), coat.dark));
    }
    for [at, round_deg, radius] in SPOTS.into_iter().filter(|_| beast.has(Marking::Spots)) {
        let (point_m, normal) = surface(at, round_deg);
        let size = ramp(HIDDEN_BELOW, WHOLE_ABOVE, facing((point_m, normal)));
        let along = bearing * Vec3::Z;
        let radius_m = radius * beast.section(at).radius_m * size;
        let radii_m = [along, along.cross(normal), normal / 2.0].map(|axis| axis * radius_m);
        let outline = pen
            .resolution
            .hull_outline(&[projection.ellipse(point_m, radii_m)]);
        marks.push(Mark::fill(outline, coat.dark));
    }
    for [at, reach_deg] in STRIPES.into_iter().filter(|_| beast.has(Marking::Stripes)) {
        let half_width_m = beast.section(at).radius_m * STRIPE_WIDTH / 2.0;
        let mut edges = [Vec::new(), Vec::new()];
        for across in steps(STRIPE_SEGMENTS).map(|share| 2.0 * share - 1.0) {
            let (point_m, normal) = surface(at, across * reach_deg);
            if facing((point_m, normal)) > HIDDEN_BELOW {
                let spread_m = bearing * Vec3::Z * half_width_m * (1.0 - across * across);
                edges[0].push(projection.point(point_m + spread_m));
                edges[1].insert(0, projection.point(point_m - spread_m));
            }
        }
        marks.push(Mark::fill(edges.concat(), coat.dark));
    }
    if beast.has(Marking::Chest) {
        let chest = beast.section(1.0);
        let ahead = (bearing * Vec3::Z).with_y(-BIB_DROP).normalize();
        let size = ramp(BIB_FADES[0], BIB_FADES[1], facing((chest.centre_m, ahead)));
        let balls = [chest, beast.neck_section(BIB_TOP)].map(|section| {
            let centre_m = section.centre_m + ahead * section.radius_m * BIB_AHEAD;
            projection.ball(centre_m, section.radius_m * BIB_RADIUS * size)
        });
        if size > 0.0 {
            marks.push(Mark::fill(pen.resolution.hull_outline(&balls), coat.pale));
        }
    }
    marks
}

pub fn on_head(beast: &Beast, skull: &Skull) -> Vec<Mark> {
    let face = skull.face();
    let mirrored = |point: &Vec2| point.with_x(-point.x);
    let mut marks = Vec::new();
    if beast.has(Marking::EyePatch) {
        let centre = Vec2::new(face.eye_shape().apart, face.rig().eye_line) + EYE_PATCH_OFFSET;
        marks.push(Mark::fill(
            face.polygon(&face.ellipse(centre, EYE_PATCH_RADII)),
            beast.coat.dark,
        ));
    }
    if beast.has(Marking::Blaze) {
        let outline: Vec<_> = BLAZE
            .into_iter()
            .chain(BLAZE.iter().rev().map(mirrored))
            .collect();
        marks.push(Mark::fill(face.polygon(&outline), beast.coat.pale));
    }
    for stripe in FACE_STRIPES.iter().filter(|_| beast.has(Marking::Stripes)) {
        for [root, tip] in [*stripe, stripe.each_ref().map(mirrored)] {
            let spread = (tip - root).normalize().perp() * FACE_STRIPE_WIDTH / 2.0;
            marks.push(Mark::fill(
                face.polygon(&[root + spread, tip, root - spread]),
                beast.coat.dark,
            ));
        }
    }
    marks
}
