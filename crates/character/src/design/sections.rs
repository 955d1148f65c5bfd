//! The posed cross-sections of the trunk, the head and a skirt.

use super::chart::{Chart, Ring, smoothed};
use crate::outfit::Worn;
use crate::pose::Trunk;
use crate::rig::{BODY, HEAD};
use crate::{Figure, Pose};
use glam::Vec3;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::math::{lerp, ramp, smoothstep};

/// In head space: where the neck enters the skull.
pub const NECK_TOP: Vec3 = Vec3::new(0.0, -0.2, -0.08);

/// Along it 0 is the hips and 1 the base of the neck.
pub fn trunk(figure: &Figure, trunk: &Trunk) -> Vec<Ring> {
    let rings =
        BODY.sections
            .iter()
            .zip(&figure.physique.trunk)
            .map(|(&(at, weights), &section)| {
                let (skin, mut section_m) = (trunk.skinned(weights), section * figure.girth_m);
                section_m.y *=
                    1.0 + trunk.breath * smoothstep(0.2, 0.6, at) * smoothstep(1.0, 0.7, at);
                // A hunched back has a hump, and shoulders carry the cloth up with them.
                let hump_m = figure.hunch
                    * figure.girth_m
                    * 0.05
                    * smoothstep(0.4, 0.7, at)
                    * smoothstep(1.0, 0.85, at);
                let rise_m =
                    trunk.shrug_m * ramp(0.5, BODY.shoulders_at, at) * ramp(1.02, 0.88, at);
                Ring {
                    at,
                    centre_m: skin.transform_point3(Vec3::new(
                        0.0,
                        at * figure.trunk_m + rise_m,
                        section_m.z - hump_m,
                    )),
                    side_m: skin.transform_vector3(Vec3::X * section_m.x),
                    front_m: skin.transform_vector3(Vec3::Z * (section_m.y + hump_m)),
                    swell_m: skin.transform_vector3(Vec3::Y * section_m.y * 0.12),
                }
            });
    smoothed(&rings.collect::<Vec<_>>())
}

/// The skull; and the scalp, which is as wide below the ears as at them, for hair to hang on. Along both, places are
/// heights in head space.
pub fn head(figure: &Figure, pose: &Pose) -> [Vec<Ring>; 2] {
    let (frame, face) = (&pose.head, &pose.face);
    let sections = || HEAD.sections.iter().zip(&HEAD.shapes[&figure.head.shape]);
    let ring = |at: f32, centre: Vec3, width: f32, depth: f32| Ring {
        at,
        centre_m: frame.transform_point3(centre),
        side_m: frame.transform_vector3(Vec3::X * width),
        front_m: frame.transform_vector3(Vec3::Z * depth),
        swell_m: frame.transform_vector3(Vec3::Y * 0.012),
    };
    let rings = sections().map(|(section, width)| {
        let jaw = face.mouth.jaw * ramp(HEAD.nose_line, -0.45, section.x);
        let cheeks = 0.014
            * face.expression.squint
            * smoothstep(0.2, 0.0, (section.x - HEAD.nose_line).abs());
        ring(
            section.x - jaw,
            Vec3::new(0.0, section.x - jaw, section.z),
            width + cheeks,
            section.y,
        )
    });
    let above = || sections().filter(|(section, _)| section.x >= 0.0);
    let hanging = above()
        .take(1)
        .map(|(section, width)| ring(-1.0, Vec3::new(0.0, -1.0, section.z), *width, section.y));
    let upper = above().map(|(section, width)| {
        ring(
            section.x,
            Vec3::new(0.0, section.x, section.z),
            *width,
            section.y,
        )
    });
    [
        smoothed(&rings.collect::<Vec<_>>()),
        hanging
            .chain(smoothed(&upper.collect::<Vec<_>>()))
            .collect(),
    ]
}

/// How much wider than the rig's hair and hats a skull is.
pub fn breadth(scalp: &impl Chart, head_m: f32) -> f32 {
    const DRAWN_FOR: f32 = 0.4;
    scalp.ring_at(0.15).side_m.length() / head_m / DRAWN_FOR
}

/// How much wider than the hips it has grown by the ankles.
const FLARE: f32 = 0.6;
const COAT_FLARE: f32 = 0.35;
/// Half the gap of an open coat at the hips, in girths, and how much it spreads by the ankles.
pub const GAP: f32 = 0.095;
pub const GAP_SPREAD_DEG: f32 = 22.0;
/// The place along the trunk that it hangs from.
pub const BELLY: f32 = 0.2;
pub const KNEE: f32 = 0.5;
/// The width of the band at its hem, in girths.
pub const HEM_BAND: f32 = 0.035;
/// Where folds hang, round from the front.
pub const FOLDS_DEG: [f32; 7] = [-150.0, -100.0, -52.0, -14.0, 40.0, 95.0, 160.0];

/// The ring round both legs at a share of the way down them.
pub fn skirt(figure: &Figure, pose: &Pose, worn: &Worn, trunk: &impl Chart, down: f32) -> Ring {
    let (belly, hips, bone) = (
        trunk.ring_at(BELLY),
        trunk.ring_at(0.0),
        usize::from(down > KNEE),
    );
    let middle_m =
        |joint: usize| pose.legs[0].joints_m[joint].midpoint(pose.legs[1].joints_m[joint]);
    let [left_m, right_m] = pose
        .legs
        .map(|leg| leg.joints_m[bone].lerp(leg.joints_m[bone + 1], 2.0 * down - bone as f32));
    let thighs = (middle_m(1) - middle_m(0)).normalize_or(Vec3::NEG_Y);
    // Only cloth that hangs free flares; over a lap it lies close, and falls from the knees.
    let free = smoothstep(0.3, 0.9, -thighs.y);
    let along = if down == 0.0 {
        -hips.swell_m
    } else {
        middle_m(bone + 1) - middle_m(bone)
    };
    let hangs = along
        .normalize_or(Vec3::NEG_Y)
        .lerp(Vec3::NEG_Y, free * 0.7)
        .normalize_or(Vec3::NEG_Y);
    let across = hips
        .side_m
        .reject_from_normalized(hangs)
        .normalize_or(Vec3::X);
    let flare = 1.0
        + down
            * if worn.kind == GarmentKind::Coat {
                COAT_FLARE
            } else {
                FLARE
            };
    let radius_m = |axis: Vec3, of: fn(&Ring) -> Vec3| {
        let round_legs_m =
            (left_m - right_m).dot(axis).abs() / 2.0 + figure.leg_radius_m() * lerp(1.2, 1.0, down);
        // It hangs from the widest part of the body, which on a round one is the belly.
        axis * lerp(
            round_legs_m,
            (of(&hips).length().max(of(&belly).length()) * flare).max(round_legs_m),
            free,
        )
    };
    let (side_m, front_m) = (
        radius_m(across, |ring| ring.side_m),
        radius_m(hangs.cross(across), |ring| ring.front_m),
    );
    let paunch_m = (belly.centre_m - pose.trunk.hips_m()).project_onto(hips.front_m);
    let centre_m = left_m.midpoint(right_m) + (paunch_m + pose.trail_m * down * 1.2) * free;
    Ring {
        at: -down,
        centre_m,
        side_m,
        front_m,
        swell_m: hangs * front_m.length() * 0.2,
    }
}
