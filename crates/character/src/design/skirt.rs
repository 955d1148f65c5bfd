//! The shape of cloth that hangs round both legs: a skirt, a dress, or the tails of a coat.
//!
//! It flares when it hangs free, lies close over a lap, and trails behind a moving body. `down` is
//! a position along the legs: 0 at the hips, 0.5 at the knees and 1 at the ankles. Points are in
//! character space.
//!
//! A *girth* is the unit of the body's widths.

use super::chart::Chart;
use super::curve::enclosed_by_any;
use super::limb::JOINT;
use super::ring::Ring;
use super::span::Span;
use crate::figure::Figure;
use crate::outfit::WornGarment;
use crate::pose::Pose;
use glam::Vec2;
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::math::lerp;

/// The position along the trunk that the cloth hangs from.
pub const BELLY: f32 = 0.2;
/// The width of the band at its hem, in girths.
pub const HEM_BAND: f32 = 0.035;
/// Where folds hang, round from the front.
pub const FOLDS_DEG: [f32; 7] = [-150.0, -100.0, -52.0, -14.0, 40.0, 95.0, 160.0];
/// The range in which a fold starts, as a share of the way from the hips to the hem.
pub const FOLD_START: Span = Span::new(0.25, 0.6);

/// Half the gap down the front of an open coat at the hips, in girths.
const GAP: f32 = 0.095;
/// How much the gap has spread by the ankles.
const GAP_SPREAD_DEG: f32 = 22.0;

/// How much wider than the hips a skirt and a coat have grown by the ankles, as shares.
const SKIRT_FLARE: f32 = 0.6;
const COAT_FLARE: f32 = 0.35;
const APRON_FLARE: f32 = 0.15;
/// The cloth comes to hang free as the cosine between the thighs and straight down grows over this.
const HANGS_FREE: Span = Span::new(0.3, 0.9);
/// The share of the way that free cloth turns from following the legs to hanging plumb.
const GRAVITY_SHARE: f32 = 0.7;
/// The room that it leaves round each leg's bone, in leg radii, from the hips to the ankles.
const LEG_ROOM: Span = Span::new(1.2, 1.0);
/// How far cloth at the ankles lags behind the body, as a multiple of the pose's trail.
const TRAIL: f32 = 1.2;
/// The axial radius of a ring, as a share of its half depth.
const RING_THICKNESS: f32 = 0.2;

/// The azimuth of the left edge of an open coat, at the hips and at the hem.
pub fn gap_deg(figure: &Figure, worn: &WornGarment, trunk: &dyn Chart) -> Span {
    let top_deg = trunk.place_on_front(GAP * figure.girth_m, 0.0).x;
    Span::new(top_deg, top_deg + GAP_SPREAD_DEG * worn.leg_length)
}

/// The part of a chart that the skirt of an apron covers, between two positions along it.
pub fn apron(chart: &dyn Chart, from: f32, to: f32) -> Region {
    /// How far round each side it reaches.
    const REACH_DEG: f32 = 64.0;
    let corners = [(-1.0, from), (1.0, from), (1.0, to), (-1.0, to)];
    enclosed_by_any(chart.polygon(&corners.map(|(side, at)| Vec2::new(side * REACH_DEG, at))))
}

/// The cross-section round both legs. Its position along a stack is `-down`, so that it rises.
pub fn ring(
    figure: &Figure,
    pose: &Pose,
    worn: &WornGarment,
    trunk: &dyn Chart,
    down: f32,
) -> Ring {
    let belly = trunk.ring_at(BELLY);
    let hips = trunk.ring_at(0.0);
    let bone = usize::from(down > JOINT);
    let [left_m, right_m] = pose
        .legs
        .map(|leg| leg.joints_m[bone].lerp(leg.joints_m[bone + 1], 2.0 * down - bone as f32));

    // The ring's axes: down the cloth, across the hips, and square to both.
    let thighs = mean_bone_m(pose, 0).normalize_or(Vec3::NEG_Y);
    let hang_weight = HANGS_FREE.smoothstep(-thighs.y);
    let along_m = if down == 0.0 {
        -hips.axial_m
    } else {
        mean_bone_m(pose, bone)
    };
    let axis = along_m
        .normalize_or(Vec3::NEG_Y)
        .lerp(Vec3::NEG_Y, hang_weight * GRAVITY_SHARE)
        .normalize_or(Vec3::NEG_Y);
    let across = hips
        .side_m
        .reject_from_normalized(axis)
        .normalize_or(Vec3::X);

    // Free cloth hangs from the widest part of the body, which on a round one is the belly. It
    // always goes round both legs.
    let flare = 1.0 + down * flare_by_ankles(worn);
    let leg_room_m = figure.leg_radius_m() * LEG_ROOM.lerp(down);
    let radius_m = |direction: Vec3, hips_m: Vec3, belly_m: Vec3| {
        let round_legs_m = (left_m - right_m).dot(direction).abs() / 2.0 + leg_room_m;
        let flared_m = hips_m.length().max(belly_m.length()) * flare;
        direction * lerp(round_legs_m, flared_m.max(round_legs_m), hang_weight)
    };
    let side_m = radius_m(across, hips.side_m, belly.side_m);
    let front_m = radius_m(axis.cross(across), hips.front_m, belly.front_m);

    let paunch_m = (belly.centre_m - pose.trunk.hips_m()).project_onto(hips.front_m);
    Ring {
        at: -down,
        centre_m: left_m.midpoint(right_m) + (paunch_m + pose.trail_m * down * TRAIL) * hang_weight,
        side_m,
        front_m,
        axial_m: axis * front_m.length() * RING_THICKNESS,
    }
}

/// The average of the two thighs (bone 0) or of the two shins (bone 1), pointing down the leg.
fn mean_bone_m(pose: &Pose, bone: usize) -> Vec3 {
    let [left, right] = &pose.legs;
    let between_m = |joint: usize| left.joints_m[joint].midpoint(right.joints_m[joint]);
    between_m(bone + 1) - between_m(bone)
}

fn flare_by_ankles(worn: &WornGarment) -> f32 {
    match worn.kind {
        GarmentKind::Coat => COAT_FLARE,
        GarmentKind::Apron => APRON_FLARE,
        _ => SKIRT_FLARE,
    }
}
