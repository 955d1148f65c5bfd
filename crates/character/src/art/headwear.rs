//! Hats, glasses and goggles.

use super::canvas::{Canvas, Form};
use super::head::Head;
use super::loft::Loft;
use crate::Side;
use crate::design::chart::{Chart, Ring};
use crate::design::cloth;
use crate::design::pen::Mark;
use crate::design::shape::{inside, shares};
use crate::rig::{HEAD, Lump};
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, smoothstep};

const GLASS: Srgba = Srgba::rgb(0xa9dcec);
/// How far the viewer must be above a brim, as a sine, to see its top; and how far it is tipped up otherwise.
const BRIM_FROM_ABOVE: f32 = 0.12;
const BRIM_CHEAT_DEG: f32 = 9.0;
/// Hair that shows under a hat slopes down from its edge by this much, in heads.
const HAIR_DROOP: f32 = 0.3;

pub struct Hat {
    /// In the order in which they are painted.
    pub forms: Vec<Form>,
    pub crown: Region,
    /// All that is under its edge, where hair may show.
    pub below: Region,
}

impl Hat {
    pub fn new(head: &Head, canvas: &Canvas) -> Option<Hat> {
        let worn = head.sitter.figure.outfit.outermost(GarmentKind::is_hat)?;
        let (cut, fine, frame) = (worn.cut, head.fine, &head.sitter.pose.head);
        let wide = Vec3::new(head.breadth(), 1.0, 1.0);
        let fitted = |lumps: &[Lump]| {
            head.ovals(
                &lumps
                    .iter()
                    .map(|lump| Lump(lump.0 * wide, lump.1 * wide))
                    .collect::<Vec<_>>(),
            )
        };
        let Lump(centre, radii) = cut.crown[0];
        let ring = |at: f32| Ring {
            at,
            centre_m: frame.transform_point3(centre.with_y(at)),
            side_m: frame.transform_vector3(Vec3::X * radii.x * wide.x),
            front_m: frame.transform_vector3(Vec3::Z * radii.z),
            swell_m: Vec3::ZERO,
        };
        let loft = Loft::new(vec![ring(-1.0), ring(1.0)], &head.sitter.lens);
        let below = loft.under(&head.curve(&cut.edge, false), 0.0);
        let whole = fine.smooth_hull(&fitted(&cut.crown), head.size_m * 0.04);
        let mut crown = Form {
            kin: vec![whole.clone()],
            ..Form::new(whole.minus(&below), worn.color, head.size_m * 0.3)
        };
        crown.marks = cloth::details(worn, &loft, |_| head.size_m, &canvas.pen);
        let mut forms = vec![crown];
        if !cut.brim.is_empty() {
            // A brim seen from level with it would be a line, so it is tipped to show more of whichever side is showing.
            let from_above = head.toward.y > BRIM_FROM_ABOVE;
            let tip = Quat::from_axis_angle(
                head.toward.cross(Vec3::Y).normalize_or(Vec3::X),
                BRIM_CHEAT_DEG.to_radians() * smoothstep(BRIM_FROM_ABOVE, 0.0, head.toward.y),
            );
            let pivot = Affine3A::from_translation(Vec3::Y * cut.brim[0].0.y);
            let character_from_brim = *frame
                * pivot
                * Affine3A::from_quat(tip)
                * pivot.inverse()
                * Affine3A::from_scale(wide);
            let brim = fine.hull(
                &cut.brim
                    .iter()
                    .map(|lump| head.sitter.lens.lump(&character_from_brim, lump))
                    .collect::<Vec<_>>(),
            );
            let skull = || {
                fine.hull(&head.scalp.padded(head.size_m * 0.04).ovals(-0.3, 0.4))
                    .within(&below)
            };
            let hidden = if from_above {
                whole.minus(&loft.under(&level_line(cut.brim[0].0.y + 0.02), 0.0))
            } else {
                skull()
            };
            let peak_away = cut.brim[0].0.with_y(0.0).dot(head.toward) < -0.08;
            let region = if peak_away {
                brim.minus(&whole).minus(&head.region)
            } else {
                brim.minus(&hidden)
            };
            forms.push(Form::new(
                region,
                if worn.kind == GarmentKind::Cap {
                    worn.trim
                } else {
                    worn.color
                },
                head.size_m * 0.04,
            ));
        }
        forms.extend(cut.bobble.map(|bobble| {
            Form::new(
                fine.hull(&fitted(&[bobble])),
                worn.trim,
                bobble.1.x * head.size_m,
            )
        }));
        Some(Hat {
            crown: forms[0].region.clone(),
            forms,
            below: loft.under(&head.curve(&cut.edge, false), -HAIR_DROOP),
        })
    }
}

fn level_line(at: f32) -> Vec<Vec2> {
    shares(12)
        .map(|share| Vec2::new(lerp(-180.0, 180.0, share), at))
        .collect()
}

pub fn glasses(head: &Head, canvas: &mut Canvas) {
    /// In heads: how far they stand off the face, how much larger than the eye each lens is, and the frame's width.
    const LIFT: f32 = 0.03;
    const MARGIN: f32 = 0.036;
    const FRAME: f32 = 0.016;
    let figure = head.sitter.figure;
    let Some(worn) = figure.outfit.outermost(|kind| kind == GarmentKind::Glasses) else {
        return;
    };
    let eye = &HEAD.eyes[&figure.head.eyes];
    let radii = Vec2::new(
        (eye.radii.x + MARGIN).min(eye.apart - 0.018),
        eye.radii.y.max(eye.radii.x * 0.9) + MARGIN * 0.7,
    );
    let bridge = eye.apart - radii.x;
    let (mut marks, mut wires) = (Vec::new(), Vec::new());
    wires.push(
        head.visage().line(
            &[(-bridge, 0.01), (0.0, 0.025), (bridge, 0.01)]
                .map(|point| Vec2::from(point) + Vec2::Y * HEAD.eye_line),
            LIFT,
        ),
    );
    for side in Side::BOTH {
        let centre = Vec2::new(eye.apart * side.sign(), HEAD.eye_line);
        let mut rim = head
            .visage()
            .plate(&head.visage().ellipse(centre, radii), LIFT);
        canvas.include(&inside(rim.clone()).grown(FRAME * head.size_m));
        marks.push(Mark::Patch(rim.clone(), GLASS.faded(0.16)));
        rim.extend(rim.first().copied());
        let hinge = head
            .visage()
            .wrapped(&[centre + Vec2::new(radii.x * side.sign(), 0.015)])[0];
        wires.extend(head.loft.line(
            &[hinge, Vec2::new(88.0 * side.sign(), HEAD.eye_line + 0.035)],
            LIFT * head.size_m / 2.0,
        ));
        wires.push(rim);
    }
    for (width_m, color) in [
        (
            FRAME * head.size_m + canvas.pen.width_m * 0.8,
            canvas.ink(worn.color),
        ),
        (FRAME * head.size_m - canvas.pen.width_m * 0.4, worn.color),
    ] {
        marks.extend(
            wires
                .iter()
                .filter(|_| width_m > 0.0)
                .map(|wire| Mark::Seam(wire.clone(), width_m, color)),
        );
    }
    canvas.mark(&marks);
}

/// Goggles are worn pushed up, which leaves the eyes free to act. Their strap goes round `over`, or else the skull.
pub fn goggles(head: &Head, over: Option<&Region>, canvas: &mut Canvas) {
    const STRAP: [f32; 2] = [0.285, 0.365];
    const LENS: Vec2 = Vec2::new(0.125, 0.335);
    const LENS_RADII: Vec2 = Vec2::new(0.112, 0.088);
    const LIFT: f32 = 0.085;
    let Some(worn) = head
        .sitter
        .figure
        .outfit
        .outermost(|kind| kind == GarmentKind::Goggles)
    else {
        return;
    };
    let round = head.scalp.padded(head.size_m * 0.06);
    let round = Loft::new(
        [-1.0, 1.0]
            .map(|at| Ring {
                at,
                centre_m: head.sitter.pose.head.transform_point3(Vec3::Y * at),
                ..round.ring_at(LENS.y)
            })
            .into(),
        &head.sitter.lens,
    );
    let strap = inside(round.band(STRAP[0], STRAP[1])).within(
        &over
            .unwrap_or(&head.region)
            .plus(&head.region)
            .grown(head.size_m * 0.008),
    );
    canvas.paint(&Form::new(strap, worn.color, head.size_m * 0.04));
    let mut sides = Side::BOTH;
    sides.sort_by(|a, b| (a.sign() * head.toward.x).total_cmp(&(b.sign() * head.toward.x)));
    for side in sides {
        let plate = |offset: Vec2, scale: Vec2| {
            let outline = head.visage().ellipse(
                LENS * Vec2::new(side.sign(), 1.0) + offset,
                LENS_RADII * scale,
            );
            let places: Vec<_> = outline
                .iter()
                .map(|point| round.on_front(point.x * head.size_m, point.y))
                .collect();
            round
                .plate(&places, (LIFT - 0.06) * head.size_m)
                .into_iter()
                .next()
                .unwrap_or_default()
        };
        let mut cup = Form::new(
            inside(plate(Vec2::ZERO, Vec2::ONE)),
            worn.trim,
            head.size_m * 0.04,
        );
        cup.marks
            .push(Mark::Inked(plate(Vec2::ZERO, Vec2::splat(0.68)), GLASS));
        cup.marks.push(Mark::Patch(
            plate(Vec2::new(-0.025, 0.02), Vec2::new(0.24, 0.2)),
            Srgba::WHITE,
        ));
        canvas.paint(&cup);
    }
}
