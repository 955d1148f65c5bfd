//! The legs, the seat of the trousers that joins them, and the feet.

use super::canvas::{Canvas, Form, Join, Sheet};
use super::trunk::DrawnTrunk;
use super::{Lens, Part, Sitter};
use crate::Side;
use crate::design::cloth;
use crate::design::limb::{JOINT, Limb, Sleeve, foot_frame, leg_sleeves, sole_color};
use crate::design::pen::Mark;
use crate::design::shape::arc;
use crate::rig::{BODY, Lump};
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;

/// The stretch of the trunk that is drawn with the legs.
const SEAT: [f32; 2] = [-0.2, 0.2];
pub fn draw(sitter: &Sitter, trunk: &DrawnTrunk, canvas: &mut Canvas) {
    /// A thigh that points at the viewer by more than this has its knee in front of the trunk.
    const KNEE_FORWARD: f32 = 0.35;
    let (figure, lens) = (sitter.figure, &sitter.lens);
    let sleeves = leg_sleeves(figure);
    let trousers = figure.outfit.outermost(GarmentKind::has_legs);
    let limbs = Side::BOTH.map(|side| Limb::leg(figure, sitter.pose, sitter.look, side));
    let seat_loft = trunk.loft.padded(sleeves[0].pad_m[0]);
    let mut seat = Form::new(
        canvas.pen.fine.hull(&seat_loft.ovals(SEAT[0], SEAT[1])),
        sleeves[0].color,
        figure.leg_radius_m() * 1.25,
    );
    if let Some(worn) = trousers {
        seat.marks = cloth::weave(
            worn,
            &seat_loft.from(0.0),
            figure.trunk_m,
            Seed(0),
            &canvas.pen,
        );
    }
    let depths_m = limbs
        .each_ref()
        .map(|limb| lens.depth_m(limb.joints_m[0].lerp(limb.joints_m[1], 0.3)));
    for (side, limb) in Side::BOTH.into_iter().zip(&limbs) {
        let [mut thigh, shin] = limb.forms(&sleeves, lens, canvas);
        let (hip, hip_radius_m) = (
            lens.point(limb.joints_m[0]),
            lens.ball(limb.joints_m[0], limb.radius_m).reach(),
        );
        let depth_m = depths_m[side as usize];
        for form in &mut thigh {
            form.casts
                .push(canvas.cast(&trunk.hem, figure.girth_m * 0.04));
            if form.region.contains(hip) {
                form.run_into(&seat.region, hip, hip_radius_m * 0.95);
                seat.run_into(&form.region, hip, hip_radius_m * 0.95);
            }
        }
        canvas.begin(Part::Thigh(side), Sheet::Legs, depth_m);
        thigh.iter().for_each(|form| canvas.paint(form));

        let forward = limb.facing(0, lens) > KNEE_FORWARD && trunk.covered_to < JOINT;
        let sheet = if forward { Sheet::Lap } else { Sheet::Legs };
        if forward {
            knee(limb, &sleeves, trunk, side, depth_m, lens, canvas);
        }
        let knee_m = lens.depth_m(limb.joints_m[1]) - lens.depth_m(limb.joints_m[0]);
        let shin_m = depth_m
            + if knee_m < -figure.leg_m * 0.1 || (forward && limb.facing(1, lens) < -0.5) {
                -1e-3
            } else {
                1e-3
            };
        canvas.begin(
            Part::Foot(side),
            sheet,
            shin_m
                + if limb.facing(1, lens) > 0.45 {
                    1e-4
                } else {
                    -1e-4
                },
        );
        let boot = shin.iter().find(|form| {
            sleeves
                .last()
                .is_some_and(|last| last.worn.is_none() && last.color == form.color)
        });
        let foot = foot(sitter, side, limb, boot.map(|form| &form.region), canvas);
        canvas.begin(Part::Shin(side), sheet, shin_m);
        for mut form in shin {
            if form.color == foot.color {
                form.run_into(
                    &foot.region,
                    lens.point(limb.joints_m[2]),
                    figure.foot_m * 0.35,
                );
            }
            form.casts.extend(
                (trunk.covered_to > 0.0).then(|| canvas.cast(&trunk.hem, figure.girth_m * 0.06)),
            );
            canvas.paint(&form);
        }
    }
    seat.casts
        .push(canvas.cast(&trunk.hem, figure.girth_m * 0.04));
    canvas.begin(
        Part::Pelvis,
        Sheet::Legs,
        depths_m[0].midpoint(depths_m[1]) + figure.hip_out_m() * 0.5,
    );
    canvas.paint(&seat);
}

/// Draws the lower part of a thigh again, over the trunk.
fn knee(
    limb: &Limb,
    sleeves: &[Sleeve],
    trunk: &DrawnTrunk,
    side: Side,
    depth_m: f32,
    lens: &Lens,
    canvas: &mut Canvas,
) {
    let from = trunk.covered_to.max(0.26);
    let lower = |sleeve: &Sleeve<'_>| {
        (sleeve.span[1] > from).then_some([sleeve.span[0].max(from), sleeve.span[1]])
    };
    let sleeves: Vec<_> = sleeves
        .iter()
        .filter_map(|sleeve| {
            Some(Sleeve {
                span: lower(sleeve)?,
                ..*sleeve
            })
        })
        .collect();
    let whole = canvas
        .pen
        .fine
        .hull(&[0.0, JOINT].map(|at| lens.ball(limb.point_m(at), limb.radius_m(at))));
    let [forms, _] = limb.forms(&sleeves, lens, canvas);
    canvas.begin(Part::Knee(side), Sheet::Lap, depth_m);
    for mut form in forms {
        form.kin.push(whole.clone());
        if trunk.covered_to == 0.0 && form.color == sleeves[0].color {
            form.joins.push(Join {
                into: whole.minus(&trunk.region),
                centre: lens.point(limb.point_m(from)),
                radius_m: limb.radius_m * 2.0,
            });
        }
        canvas.paint(&form);
    }
}

/// Paints a foot and returns its upper. `ankle` is the boot or the bare shin that it runs on from.
fn foot(
    sitter: &Sitter,
    side: Side,
    limb: &Limb,
    ankle: Option<&Region>,
    canvas: &mut Canvas,
) -> Form {
    /// The line of a toe cap, and a bare foot's toes, in foot lengths from the floor under the ankle.
    const TOE_CAP: [Vec3; 3] = [
        Vec3::new(-0.2, 0.1, 0.46),
        Vec3::new(0.0, 0.4, 0.42),
        Vec3::new(0.2, 0.1, 0.46),
    ];
    const TOES: [f32; 2] = [-0.07, 0.05];
    let (figure, lens, leg) = (
        sitter.figure,
        &sitter.lens,
        &sitter.pose.legs[side as usize],
    );
    let character_from_foot = foot_frame(figure, leg);
    let floor_m = character_from_foot.translation.into();
    let ovals = |lumps: &[Lump]| {
        lumps
            .iter()
            .map(|lump| lens.lump(&character_from_foot, lump))
            .collect::<Vec<_>>()
    };
    let point = |point: Vec3| lens.point(character_from_foot.transform_point3(point));
    let shoe = figure
        .outfit
        .outermost(|kind| matches!(kind, GarmentKind::Shoes | GarmentKind::Boots));
    let color = shoe.map_or(figure.skin, |shoe| shoe.color);

    let mut lumps = ovals(&BODY.shoe);
    let toe = canvas.pen.fine.hull(&lumps[1..]);
    lumps[BODY.shoe.len() - 1] = lens.ball(leg.joints_m[2], limb.radius_m(1.0) * 1.12);
    let mut upper = Form::new(
        toe.plus(&canvas.pen.fine.hull(&lumps)),
        color,
        figure.foot_m * 0.2,
    );
    let (ink, toward) = (canvas.ink(color), leg.foot.inverse() * lens.toward(floor_m));
    match shoe {
        Some(_) if toward.z > -0.3 => {
            let [left, top, right] = TOE_CAP.map(point);
            upper.marks.push(Mark::Fold(
                arc(left, top, right, 10),
                canvas.pen.width_m,
                ink,
            ));
        }
        None if toward.z > 0.0 => {
            let toe = |x: f32| {
                arc(
                    point(Vec3::new(x, 0.2, 0.6)),
                    point(Vec3::new(x, 0.19, 0.74)),
                    point(Vec3::new(x, 0.06, 0.78)),
                    5,
                )
            };
            upper
                .marks
                .extend(TOES.map(|x| Mark::Fold(toe(x * side.sign()), canvas.pen.width_m, ink)));
        }
        _ => {}
    }
    if let Some(ankle) = ankle.filter(|_| shoe.is_none_or(|shoe| shoe.kind == GarmentKind::Boots)) {
        upper.run_into(ankle, lens.point(leg.joints_m[2]), figure.foot_m * 0.35);
    }
    let sole = shoe.map(|shoe| {
        let region = canvas
            .pen
            .fine
            .smooth_hull(&ovals(&BODY.sole), figure.foot_m * 0.02);
        Form::new(region, sole_color(shoe), 0.0)
    });
    // The sole is a slab under the upper, unless it is seen from beneath.
    let from_beneath = toward.y < -0.3;
    sole.iter()
        .filter(|_| !from_beneath)
        .for_each(|sole| canvas.paint(sole));
    let mut tread = ovals(&BODY.sole);
    tread
        .iter_mut()
        .for_each(|oval| oval.centre += point(Vec3::Y * 0.075) - point(Vec3::ZERO));
    if sole.is_some() && !from_beneath {
        let above = canvas.pen.fine.hull(
            &[
                tread.clone(),
                tread
                    .iter()
                    .map(|oval| oval.moved(point(Vec3::Y) - point(Vec3::ZERO)))
                    .collect(),
            ]
            .concat(),
        );
        upper.region = upper
            .region
            .minus(&sole.as_ref().map_or(Region::default(), |sole| {
                sole.region.grown(figure.foot_m * 0.05).minus(&above)
            }));
    }
    canvas.paint(&upper);
    sole.iter()
        .filter(|_| from_beneath)
        .for_each(|sole| canvas.paint(sole));
    upper
}
