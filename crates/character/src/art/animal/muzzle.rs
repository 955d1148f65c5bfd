//! An animal's muzzle: two jowls under a nose, and a jaw that drops as it speaks.
//!
//! Shapes are in head space.

use super::Beast;
use crate::art::canvas::Canvas;
use crate::art::form::Form;
use crate::art::skull::Skull;
use crate::design::curve::steps;
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::pose::Side;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::Marking;
use reelwright_spec::doc::rig::{Ellipsoid, MuzzleShape};
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp};

const MOUTH_COLOR: Srgba = Srgba::rgb(0x5a1f33);
const TONGUE_COLOR: Srgba = Srgba::rgb(0xf0788a);
const SHINE_COLOR: Srgba = Srgba([255, 255, 255, 150]);
/// How far the jaw drops for each head that a person's lips part, and at least for a prop.
const OPENING_SCALE: f32 = 1.0;
const PROP_OPENING: f32 = 0.07;
/// The half width of a person's mouth that leaves the jaw as wide as it is at rest, and the share
/// of any other that the jaw follows.
const USUAL_HALF_WIDTH: f32 = 0.125;
const WIDTH_SHARE: f32 = 0.55;
/// The jaw's radii as shares of a jowl's, and how far it is set back and down in those radii.
const JAW_RADII: Vec3 = Vec3::new(1.0, 0.62, 0.85);
const JAW_SETBACK: Vec3 = Vec3::new(0.0, -0.72, -0.45);
/// The share of the jaw's drop that its root takes.
const ROOT_DROP: f32 = 0.3;
/// The inside of the mouth, and the tongue, as shares of the jaw's radii.
const INSIDE_RADII: Vec3 = Vec3::new(0.82, 0.5, 0.8);
const TONGUE_RADII: Vec3 = Vec3::new(0.62, 0.62, 0.75);
/// The corner of the mouth, in radii of the muzzle's root from its middle, and how far a full smile
/// raises it in heads.
const CORNER: Vec3 = Vec3::new(1.2, -0.42, -0.05);
const SMILE_RISE: f32 = 0.085;
const LIP_SEGMENTS: usize = 10;
/// The width of the lip's line, in pen widths.
const LIP_WIDTH: f32 = 1.5;
/// The corner of the mouth is hidden when the cosine between its side and the viewer is below this.
const HIDDEN_BELOW: f32 = -0.45;
/// The far ends of the whiskers, in heads from a jowl, and the share of each that is left undrawn.
const WHISKERS: [Vec3; 3] = [
    Vec3::new(0.6, 0.08, -0.1),
    Vec3::new(0.64, -0.03, -0.1),
    Vec3::new(0.58, -0.14, -0.1),
];
const WHISKER_GAP: f32 = 0.3;
/// The jaw runs into the cheek with no line as the sine of the turn goes between these.
const SIDE_ON: [f32; 2] = [0.3, 0.8];
/// How far the inside of the mouth is above the jaw's middle, in its radii.
const INSIDE_RISE: f32 = 0.4;
/// Where the muzzle leaves the face, in radii of its root.
const BRIDGE: Vec3 = Vec3::new(0.0, 0.7, -0.5);
/// Where the jowls part, down and forward, and where a lip starts, in radii of a jowl.
const PARTING: Vec3 = Vec3::new(0.0, 0.72, 0.55);
const LIP_START: Vec3 = Vec3::new(0.3, -0.95, 0.0);
/// The line under the nose shows while the cosine of the turn is above this.
const PARTING_SHOWS_ABOVE: f32 = 0.3;
/// The point under a nose, and its highlight, in the nose's radii.
const NOSE_POINT_RADII: Vec3 = Vec3::new(0.35, 0.7, 0.7);
const SHINE: Ellipsoid = Ellipsoid::new(Vec3::new(0.0, 0.45, 0.2), Vec3::new(0.42, 0.24, 0.42));

pub struct Muzzle {
    jaw: Form,
    inside: Vec<Mark>,
    top: Form,
    lines: Vec<Mark>,
    nose: Form,
    /// All that the lines may cover.
    reach: Region,
}

impl Muzzle {
    pub fn new(beast: &Beast, skull: &Skull, pen: &Pen) -> Muzzle {
        let MuzzleShape { root, tip, nose } = beast.rig.muzzles[&beast.coat.animal.muzzle];
        let face = &beast.subject.pose.face;
        let coat = beast.coat;
        let color = if beast.has(Marking::Muzzle) {
            coat.pale
        } else {
            coat.fur
        };
        let hull = |parts: &[Ellipsoid]| skull.resolution.hull(&skull.ellipses(parts));
        let outline = |parts: &[Ellipsoid]| skull.resolution.hull_outline(&skull.ellipses(parts));
        let jowl = |side: Side| Ellipsoid::new(side.outward(tip.centre), tip.radii);
        let roundness_m = tip.radii.y * skull.head_m / 2.0;

        let parted = (face.mouth.above + face.mouth.below) * OPENING_SCALE;
        let opening = parted.max(PROP_OPENING * beast.subject.state.carrying_weight());
        let width = lerp(1.0, face.mouth.half_width / USUAL_HALF_WIDTH, WIDTH_SHARE);
        let jaw_radii = (tip.radii + Vec3::X * tip.centre.x / 2.0) * JAW_RADII.with_x(width);
        let shut = tip.centre.with_x(0.0) + tip.radii * JAW_SETBACK;
        let chin = Ellipsoid::new(shut - Vec3::new(0.0, opening, opening / 3.0), jaw_radii);
        let hinge_centre = root
            .centre
            .with_y(shut.y + jaw_radii.y / 2.0 - opening * ROOT_DROP);
        let hinge = Ellipsoid::new(hinge_centre, jaw_radii.with_x(root.radii.x * width));
        let mut jaw = Form::new(hull(&[hinge, chin]), color, roundness_m);
        let back_of_jaw = skull.card_point(hinge.centre - Vec3::Z * hinge.radii.z);
        let side_on = ramp(SIDE_ON[0], SIDE_ON[1], skull.toward_viewer.x.abs());
        jaw.join(
            skull.region.clone(),
            back_of_jaw,
            hinge.radii.z * skull.head_m * side_on,
        );

        let mut inside = Vec::new();
        if opening > 0.0 {
            let raised = |part: Ellipsoid, radii: Vec3| {
                Ellipsoid::new(
                    part.centre + Vec3::Y * part.radii.y * INSIDE_RISE,
                    part.radii * radii,
                )
            };
            let roof = Ellipsoid::new(shut + Vec3::Y * jaw_radii.y, jaw_radii * INSIDE_RADII);
            let throat = Ellipsoid::new(
                root.centre.with_y(roof.centre.y),
                hinge.radii * INSIDE_RADII,
            );
            let cavity = outline(&[roof, throat, raised(chin, INSIDE_RADII)]);
            let tongue = Mark::fill(outline(&[raised(chin, TONGUE_RADII)]), TONGUE_COLOR);
            inside = vec![
                Mark::outlined(cavity.clone(), MOUTH_COLOR),
                Mark::clipped(cavity, vec![tongue]),
            ];
        }

        let jowls = Side::BOTH.map(|side| hull(&[root, jowl(side)]));
        let mut top = Form::new(Region::union_of(jowls), color, roundness_m);
        // It grows out of the face between the eyes, with no line there.
        let bridge = skull.card_point(root.centre + root.radii * BRIDGE);
        top.join(skull.region.clone(), bridge, root.radii.x * skull.head_m);

        let ink = pen.ink(coat.fur);
        let under_nose = nose.centre - Vec3::Y * nose.radii.y;
        let parting = Vec3::new(
            0.0,
            tip.centre.y - tip.radii.y * PARTING.y,
            tip.centre.z + tip.radii.z * PARTING.z,
        );
        let mut lines = Vec::new();
        let mut reach = vec![skull.card_point(nose.centre)];
        if skull.toward_viewer.z > PARTING_SHOWS_ABOVE {
            lines.push(Mark::line(
                [under_nose, parting]
                    .map(|each| skull.card_point(each))
                    .into(),
                pen.width_m,
                ink,
            ));
        }
        for side in Side::BOTH
            .into_iter()
            .filter(|side| skull.toward_viewer.x * side.sign() > HIDDEN_BELOW)
        {
            let smile = face.expression.smile + face.expression.smirk * side.sign() / 2.0;
            let corner = root.centre + root.radii * CORNER + Vec3::Y * smile * SMILE_RISE;
            let start = tip.centre + tip.radii * LIP_START;
            let control = Vec3::new(
                corner.x,
                start.y + SMILE_RISE * (-smile).max(0.0),
                start.z.midpoint(corner.z),
            );
            let curve = steps(LIP_SEGMENTS)
                .map(|t| start.lerp(control, t).lerp(control.lerp(corner, t), t));
            let points: Vec<Vec2> = curve
                .map(|point| skull.card_point(side.outward(point)))
                .collect();
            lines.push(Mark::brush(points, pen.width_m * LIP_WIDTH, ink));
            for end in WHISKERS.into_iter().filter(|_| coat.animal.whiskers) {
                let point = |share: f32| {
                    skull.card_point(side.outward(tip.centre + end * lerp(WHISKER_GAP, 1.0, share)))
                };
                reach.push(point(1.0));
                lines.push(Mark::brush(steps(4).map(point).collect(), pen.width_m, ink));
            }
        }

        let point = Ellipsoid::new(
            nose.centre - Vec3::Y * nose.radii.y / 2.0,
            nose.radii * NOSE_POINT_RADII,
        );
        let mut nose_form = Form::new(
            hull(&[nose, point]),
            coat.nose,
            nose.radii.y * skull.head_m / 2.0,
        );
        let shine = Ellipsoid::new(
            nose.centre + nose.radii * SHINE.centre,
            nose.radii * SHINE.radii,
        );
        nose_form
            .marks
            .push(Mark::fill(outline(&[shine]), SHINE_COLOR));
        Muzzle {
            jaw,
            inside,
            top,
            lines,
            nose: nose_form,
            reach: Region::from_simple_outline(reach),
        }
    }

    pub fn paint_jaw(&self, canvas: &mut Canvas) {
        canvas.paint(&self.jaw);
        canvas.paint_marks(&self.inside);
    }

    pub fn paint_top(&self, canvas: &mut Canvas) {
        canvas.paint(&self.top);
        canvas.include(&self.reach);
        canvas.paint_marks(&self.lines);
        canvas.paint(&self.nose);
    }
}
