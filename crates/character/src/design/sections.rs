//! Poses the rig's cross-sections of the trunk and the head, as stacks of [`Ring`]s.
//!
//! Along the trunk's stack, 0 is the hips and 1 the base of the neck. Along the head's, a position
//! is a height in heads above the middle of the skull.
//!
//! A *girth* is the unit of the body's widths.

use super::ring::{Ring, subdivided};
use super::span::Span;
use crate::figure::Figure;
use crate::pose::{Pose, Trunk};
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::rig::{HeadSection, TrunkStation};
use reelwright_util::math::ramp;

/// Where the neck enters the skull, in head space.
pub const NECK_TOP: Vec3 = Vec3::new(0.0, -0.2, -0.08);

/// Breath deepens the chest. These are the stretches over which it fades in from below and above.
const CHEST_FROM_BELOW: Span = Span::new(0.2, 0.6);
const CHEST_FROM_ABOVE: Span = Span::new(1.0, 0.7);
/// What a full hunch adds to the back's half depth, in girths, and where that fades in.
const HUMP: f32 = 0.05;
const HUMP_FROM_BELOW: Span = Span::new(0.4, 0.7);
const HUMP_FROM_ABOVE: Span = Span::new(1.0, 0.85);
/// A shrug carries the trunk up from here to the shoulders, and fades out toward the neck.
const SHRUG_FROM: f32 = 0.5;
const SHRUG_FROM_ABOVE: Span = Span::new(1.02, 0.88);
/// The axial radius of a trunk's ring, as a share of its half depth.
const TRUNK_RING_THICKNESS: f32 = 0.12;

/// The axial radius of a head's ring, in heads.
const HEAD_RING_THICKNESS: f32 = 0.012;
/// An open jaw stretches the face between the nose and this height, and moves all that is lower.
const CHIN_HEIGHT: f32 = -0.45;
/// To make room for the mouth, a narrow jaw goes this share of the way to this half width for each
/// head that it drops.
const JAW_WIDENING: f32 = 1.8;
const ROOMY_JAW: f32 = 0.32;
/// What a full squint adds to the half width at the nose line, in heads.
const CHEEK_BULGE: f32 = 0.014;
/// The distance from the nose line over which that fades in.
const CHEEK_FADE_IN: Span = Span::new(0.2, 0.0);
/// The height that the scalp reaches down to, which is below the longest hair.
const SCALP_BOTTOM: f32 = -1.0;

/// The trunk's rings, from the crotch up to the neck.
pub fn trunk(figure: &Figure, trunk: &Trunk) -> Vec<Ring> {
    let stations = figure.rig.body.stations.iter();
    let rings: Vec<_> = stations
        .zip(&figure.physique.trunk)
        .map(|(station, &section)| trunk_ring(figure, trunk, station, section))
        .collect();
    subdivided(&rings)
}

/// `section` is the ring's half width, its half depth and how far forward it is, in girths.
fn trunk_ring(figure: &Figure, trunk: &Trunk, station: &TrunkStation, section: Vec3) -> Ring {
    let at = station.at;
    let breath = trunk.breath * CHEST_FROM_BELOW.smoothstep(at) * CHEST_FROM_ABOVE.smoothstep(at);
    let [half_width_m, resting_half_depth_m, forward_m] = (section * figure.girth_m).to_array();
    let half_depth_m = resting_half_depth_m * (1.0 + breath);

    // The hump moves the middle back by as much as it deepens the ring, so the front stays put.
    let full_hump_m = figure.hunch * figure.girth_m * HUMP;
    let hump_m = full_hump_m * HUMP_FROM_BELOW.smoothstep(at) * HUMP_FROM_ABOVE.smoothstep(at);
    let below_shoulders = ramp(SHRUG_FROM, figure.rig.body.shoulders_at, at);
    let rise_m = trunk.shrug_m * below_shoulders * SHRUG_FROM_ABOVE.ramp(at);
    let centre_m = Vec3::new(0.0, at * figure.trunk_m + rise_m, forward_m - hump_m);

    let posed_from_rest = trunk.skinned(station.weights);
    Ring {
        at,
        centre_m: posed_from_rest.transform_point3(centre_m),
        side_m: posed_from_rest.transform_vector3(Vec3::X * half_width_m),
        front_m: posed_from_rest.transform_vector3(Vec3::Z * (half_depth_m + hump_m)),
        axial_m: posed_from_rest.transform_vector3(Vec3::Y * half_depth_m * TRUNK_RING_THICKNESS),
    }
}

/// The skull's rings from chin to crown, with the jaw and the cheeks posed.
pub fn skull(figure: &Figure, pose: &Pose) -> Vec<Ring> {
    let nose_line = figure.skull.nose_line;
    let mut rings = Vec::new();
    for (section, half_width) in head_sections(figure) {
        let drop = pose.face.mouth.jaw * ramp(nose_line, CHIN_HEIGHT, section.height);
        let near_cheeks = CHEEK_FADE_IN.smoothstep((section.height - nose_line).abs());
        let bulge = CHEEK_BULGE * pose.face.expression.squint * near_cheeks;
        let height = section.height - drop;
        let width = half_width + (ROOMY_JAW - half_width).max(0.0) * JAW_WIDENING * drop + bulge;
        rings.push(head_ring(&pose.head, section, height, width));
    }
    subdivided(&rings)
}

/// The surface that hair hangs on: the upper half of the skull, and a tube straight down from it.
pub fn scalp(figure: &Figure, pose: &Pose) -> Vec<Ring> {
    let mut rings = Vec::new();
    let mut upper_half = Vec::new();
    for (section, half_width) in head_sections(figure).filter(|(section, _)| section.height >= 0.0)
    {
        if rings.is_empty() {
            rings.push(head_ring(&pose.head, section, SCALP_BOTTOM, half_width));
        }
        upper_half.push(head_ring(&pose.head, section, section.height, half_width));
    }
    rings.extend(subdivided(&upper_half));
    rings
}

/// Each of the rig's sections of the skull, with the half width that this character has there.
fn head_sections(figure: &Figure) -> impl Iterator<Item = (&HeadSection, f32)> {
    let head = &figure.skull;
    let half_widths = head.shapes[&figure.head.shape].iter().copied();
    head.sections.iter().zip(half_widths)
}

fn head_ring(
    character_from_head: &Affine3A,
    section: &HeadSection,
    height: f32,
    half_width: f32,
) -> Ring {
    Ring {
        at: height,
        centre_m: character_from_head.transform_point3(Vec3::new(0.0, height, section.forward)),
        side_m: character_from_head.transform_vector3(Vec3::X * half_width),
        front_m: character_from_head.transform_vector3(Vec3::Z * section.half_depth),
        axial_m: character_from_head.transform_vector3(Vec3::Y * HEAD_RING_THICKNESS),
    }
}
