//! An animal's trunk, with its neck and its collar.

use super::{Beast, markings};
use crate::art::canvas::{Canvas, Layer};
use crate::art::form::Form;
use crate::art::skull::Skull;
use crate::design::curve::steps;
use crate::design::mark::Mark;
use crate::design::part::Part;
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_util::Srgba;
use reelwright_util::math::{eased_through, sin_turns};

const SEGMENTS: usize = 8;
/// The place of the waist, from the hips at 0 to the shoulders at 1.
const WAIST_AT: f32 = 0.3;
/// The back is kept level, so that a narrow waist tucks the belly up. It dips by this many radii of
/// the chest.
const BACK_DIP: f32 = 0.1;
/// The neck: where it enters the skull in head space, its radius there in heads, and its radius at
/// the shoulders in radii of the chest.
const NECK_TOP: Vec3 = Vec3::new(0.0, -0.22, -0.1);
const NECK_TOP_RADIUS: f32 = 0.27;
const NECK_BASE_RADIUS: f32 = 0.82;
/// The gap between the head and the chest, for the head's shadow, in heads.
const HEAD_SHADOW_GAP: f32 = 0.13;
/// The shares of the way up the neck between which a collar lies, and how far it stands off it.
const COLLAR_SPAN: [f32; 2] = [0.42, 0.62];
const COLLAR_SCALE: f32 = 1.05;
/// The radius of its tag, in heads.
const TAG_RADIUS: f32 = 0.065;
const TAG_COLOR: Srgba = Srgba::rgb(0xf0c24b);
/// Where the trunk is widest, from the hips to the shoulders.
const CHEST_AT: f32 = 0.9;
/// A collar's tag shows while the cosine between the throat and the viewer is above this.
const TAG_SHOWS_ABOVE: f32 = -0.25;

/// A cross-section of the trunk, or of the neck.
#[derive(Clone, Copy)]
pub struct Section {
    pub centre_m: Vec3,
    pub radius_m: f32,
}

impl Beast<'_> {
    /// `at` is 0 at the hips and 1 at the shoulders.
    pub(super) fn section(&self, at: f32) -> Section {
        let trunk = &self.subject.pose.trunk;
        let [chest_m, waist_m, haunch_m] = self.body.radii_m;
        let radius_m = eased_through(
            &[[0.0, haunch_m], [WAIST_AT, waist_m], [CHEST_AT, chest_m]],
            at,
        );
        let back_m = haunch_m - chest_m * BACK_DIP * sin_turns(at.clamp(0.0, 1.0) / 2.0);
        let shoulders_m = trunk.shoulders_m[0].midpoint(trunk.shoulders_m[1]);
        let floor_m = self.subject.pose.bed_m + radius_m;
        let centre_m =
            trunk.hips_m().lerp(shoulders_m, at) + trunk.bearing * Vec3::Y * (back_m - radius_m);
        Section {
            centre_m: centre_m.with_y(centre_m.y.max(floor_m)),
            radius_m: radius_m * (1.0 + trunk.breath * at),
        }
    }

    /// `share` is 0 in the chest and 1 in the skull.
    pub(super) fn neck_section(&self, share: f32) -> Section {
        let pose = self.subject.pose;
        let base_m = self.body.radii_m[0] * NECK_BASE_RADIUS;
        let top_m = self.body.head_m * NECK_TOP_RADIUS;
        Section {
            centre_m: (self.section(1.0).centre_m.midpoint(pose.trunk.neck_m))
                .lerp(pose.head.transform_point3(NECK_TOP), share),
            radius_m: base_m + (top_m - base_m) * share,
        }
    }

    pub(super) fn trunk_depth_m(&self) -> f32 {
        self.subject.projection.depth_m(self.section(0.5).centre_m)
    }
}

/// Paints the trunk, and returns its outline.
pub fn draw(beast: &Beast, skull: &Skull, canvas: &mut Canvas) -> Region {
    let projection = &beast.subject.projection;
    let resolution = canvas.pen.resolution;
    let ball = |section: Section| projection.ball(section.centre_m, section.radius_m);
    let trunk: Vec<_> = steps(SEGMENTS).map(|at| ball(beast.section(at))).collect();
    let neck = [
        beast.section(1.0),
        beast.neck_section(0.0),
        beast.neck_section(1.0),
    ]
    .map(ball);
    let region = resolution.sweep(&trunk).union(&resolution.hull(&neck));

    let mut form = Form::new(region.clone(), beast.coat.fur, beast.body.radii_m[1]);
    form.marks = markings::on_trunk(beast, &canvas.pen);
    if !skull.is_turned_away() {
        form.cast_shadows
            .push(canvas.cast_shadow(&skull.region, beast.body.head_m * HEAD_SHADOW_GAP));
    }
    canvas.begin(Part::Trunk, Layer::Trunk, beast.trunk_depth_m());
    canvas.paint(&form);
    if beast.coat.animal.collar {
        paint_collar(beast, canvas);
    }
    region
}

fn paint_collar(beast: &Beast, canvas: &mut Canvas) {
    let projection = &beast.subject.projection;
    let resolution = canvas.pen.resolution;
    let [low, high] = COLLAR_SPAN.map(|share| beast.neck_section(share));
    let axis = (high.centre_m - low.centre_m).normalize_or(Vec3::Y);
    let side = Vec3::X.reject_from_normalized(axis).normalize_or(Vec3::X);
    let front = side.cross(axis);
    let rim = |section: Section| {
        let radii_m = [side, front, Vec3::ZERO].map(|each| each * section.radius_m * COLLAR_SCALE);
        projection.ellipse(section.centre_m, radii_m)
    };

    // The neck hides the inside of whichever rim is turned to the viewer.
    let toward_viewer = projection.toward_viewer(high.centre_m);
    let open_rim = if axis.dot(toward_viewer) > 0.0 {
        high
    } else {
        low
    };
    let band = resolution
        .hull(&[rim(low), rim(high)])
        .difference(&resolution.hull(&[rim(open_rim)]));
    canvas.paint(&Form::new(band, beast.coat.collar, low.radius_m / 2.0));

    if front.dot(toward_viewer) > TAG_SHOWS_ABOVE {
        let radius_m = beast.body.head_m * TAG_RADIUS;
        let centre_m =
            low.centre_m + front * low.radius_m * COLLAR_SCALE - Vec3::Y * radius_m / 2.0;
        let outline = resolution.hull_outline(&[projection.ball(centre_m, radius_m)]);
        canvas.include(&Region::from_simple_outline(outline.clone()));
        canvas.paint_marks(&[Mark::outlined(outline, TAG_COLOR)]);
    }
}
