//! Draws the parts of garments that stand off the body, in front of it or behind.

use super::Subject;
use super::canvas::{Canvas, Layer};
use super::form::Form;
use crate::design::part::Part;
use crate::design::solids;
use reelwright_spec::doc::rig::SolidPlace;

/// Sets the width of a solid's shadow, as a share of its least thickness.
const ROUNDNESS: f32 = 1.2;
/// How much its corners are rounded, in girths.
const CORNER_RADIUS: f32 = 0.02;
/// A solid is in front of the trunk until its middle is this far behind the neck, in girths: one
/// that is round the neck, and one on the back.
const ROUND_NECK_UNTIL: f32 = -0.035;
const ON_BACK_UNTIL: f32 = 0.04;
/// A depth that puts a solid over the arms.
const OUTERMOST_M: f32 = 1e3;

pub fn draw(subject: &Subject, canvas: &mut Canvas) {
    let Subject {
        figure,
        pose,
        projection,
        ..
    } = subject;
    for solid in solids::worn(figure, pose) {
        let ellipses = projection.ellipsoids(&solid.character_from_solid, &solid.ellipsoids);
        let region = canvas
            .pen
            .resolution
            .smooth_hull(&ellipses, figure.girth_m * CORNER_RADIUS);
        let thickness_m = solid
            .ellipsoids
            .iter()
            .map(|each| each.radii.min_element())
            .fold(0.0, f32::max);

        let toward_viewer = projection.toward_viewer(pose.trunk.neck_m).with_y(0.0);
        let spine_m = match solid.on {
            SolidPlace::Neck => pose.trunk.neck_m,
            SolidPlace::Back => pose.trunk.neck_m.midpoint(pose.trunk.hips_m()),
        };
        let ahead = (solid.middle_m() - spine_m).dot(toward_viewer) / figure.girth_m;
        let (layer, depth_m) = match solid.on {
            SolidPlace::Neck if ahead > ROUND_NECK_UNTIL => (Layer::NearSide, OUTERMOST_M),
            SolidPlace::Back if ahead > ON_BACK_UNTIL => (Layer::NearSide, OUTERMOST_M / 2.0),
            _ => (Layer::Behind, ahead),
        };
        canvas.begin(Part::Garment, layer, depth_m);
        canvas.paint(&Form::new(region, solid.color, thickness_m * ROUNDNESS));
    }
}
