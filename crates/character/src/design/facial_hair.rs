//! The shapes of beards and moustaches. Lengths are in heads.
//!
//! A beard is laid out as places on the scalp (degrees round from the front, and height). A
//! moustache is laid out on the flat face (the front view, from the middle of the head).
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::curve::quadratic_bezier;
use super::face::FaceLayout;
use super::mark::Mark;
use super::pen::Pen;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::FacialHair;
use reelwright_spec::doc::rig::Ellipsoid;

/// Where each line on a full beard starts.
const BEARD_STRAND_ROOTS: [Vec2; 5] = [
    Vec2::new(-48.0, -0.34),
    Vec2::new(-26.0, -0.47),
    Vec2::new(-4.0, -0.52),
    Vec2::new(20.0, -0.49),
    Vec2::new(44.0, -0.37),
];
/// How far below its root a strand bends, and ends.
const BEARD_STRAND_BEND: f32 = 0.06;
const BEARD_STRAND_LENGTH: f32 = 0.11;
/// The azimuth of its tip as a share of its root's, so that strands gather toward the chin.
const BEARD_STRAND_GATHER: f32 = 0.8;
const BEARD_STRAND_SEGMENTS: usize = 6;

/// The size of the moustache that goes with a beard, as a share of the walrus moustache.
const BEARD_MOUSTACHE_SCALE: Vec2 = Vec2::new(0.8, 0.62);
/// How far under the nose line a moustache starts.
const MOUSTACHE_DROP: f32 = 0.02;
/// A full smile lifts a point of the moustache by this, times the square of its x.
const MOUSTACHE_SMILE_CURVE: f32 = 1.1;
/// The x of each line on a moustache.
const MOUSTACHE_STRANDS_X: [f32; 4] = [-0.11, -0.04, 0.05, 0.12];
/// The quadratic Bézier curve of one such line, with x in units of the line's own.
const MOUSTACHE_STRAND: [Vec2; 3] = [
    Vec2::new(0.6, -0.035),
    Vec2::new(1.0, -0.05),
    Vec2::new(1.1, -0.105),
];
const MOUSTACHE_STRAND_SEGMENTS: usize = 5;
/// The width of those lines, in pen widths.
pub const MOUSTACHE_STRAND_WIDTH: f32 = 0.8;

/// The upper edge of a beard or of stubble, right round the head.
pub fn beard_line(face: &FaceLayout) -> Vec<Vec2> {
    face.spline(&face.rig().beard_line, false)
}

/// The bulk of a full beard in head space. It drops with the jaw.
pub fn beard_mass(face: &FaceLayout) -> Vec<Ellipsoid> {
    let drop = Vec3::Y * face.pose.face.mouth.jaw;
    let at_rest = face.rig().beard.iter();
    at_rest
        .map(|ellipsoid| Ellipsoid::new(ellipsoid.centre - drop, ellipsoid.radii))
        .collect()
}

/// The lines on a full beard.
pub fn beard_strands(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let ink = pen.ink(face.figure.hair);
    let mut marks = Vec::new();
    for root in BEARD_STRAND_ROOTS {
        let height = root.y - face.pose.face.mouth.jaw;
        let curve = [
            Vec2::new(root.x, height),
            Vec2::new(root.x, height - BEARD_STRAND_BEND),
            Vec2::new(root.x * BEARD_STRAND_GATHER, height - BEARD_STRAND_LENGTH),
        ];
        let places = quadratic_bezier(curve, BEARD_STRAND_SEGMENTS);
        for line in face.scalp.polyline(&places, 0.0) {
            marks.push(Mark::brush(line, pen.width_m, ink));
        }
    }
    marks
}

/// A moustache on the flat face.
pub struct Moustache {
    pub outline: Vec<Vec2>,
    /// The lines that are drawn on it.
    pub strands: [Vec<Vec2>; 4],
}

/// The character's moustache, if it has one.
pub fn moustache(face: &FaceLayout) -> Option<Moustache> {
    let scale = match face.figure.head.facial_hair {
        FacialHair::Walrus => Vec2::ONE,
        FacialHair::Beard => BEARD_MOUSTACHE_SCALE,
        FacialHair::None | FacialHair::Stubble => return None,
    };
    let outline = face.spline(&face.rig().walrus, true);
    let strands = MOUSTACHE_STRANDS_X.map(|x| {
        let curve = MOUSTACHE_STRAND.map(|point| point * Vec2::new(x, 1.0));
        quadratic_bezier(curve, MOUSTACHE_STRAND_SEGMENTS)
    });
    Some(Moustache {
        outline: under_nose(face, scale, outline),
        strands: strands.map(|strand| under_nose(face, scale, strand)),
    })
}

/// Puts a moustache's points on the face. Its ends ride up with a smile, which it would hide.
fn under_nose(face: &FaceLayout, scale: Vec2, mut points: Vec<Vec2>) -> Vec<Vec2> {
    let top = face.rig().nose_line - MOUSTACHE_DROP;
    let smile = face.pose.face.expression.smile;
    for point in &mut points {
        let rise = smile * point.x * point.x * MOUSTACHE_SMILE_CURVE;
        *point = *point * scale + Vec2::Y * (top + rise);
    }
    points
}
