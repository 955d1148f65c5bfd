//! The trunk, the neck, and the garments on them, each drawn over the one before.

use super::canvas::{Canvas, Form, Join, Sheet};
use super::head::Head;
use super::loft::Loft;
use super::{Part, Sitter, skirt};
use crate::design::chart::Chart;
use crate::design::cloth;
use crate::design::sections::{self, NECK_TOP};
use crate::design::shape::{Fineness, inside};
use crate::outfit::Worn;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::{Seed, Srgba};

/// The trunk is convex above the waist and below it, and may be hollow between.
const WAIST: f32 = 0.32;
/// Bare skin is drawn from here up; below it is the seat, which goes with the legs.
const BARE_FROM: f32 = 0.15;
/// A skirt takes over below this.
const SKIRT_FROM: f32 = 0.07;
/// Above this, collars and necklines are drawn on a cone rather than in the hollow of the neck.
const COLLARBONE: f32 = 0.81;

/// What the limbs need to know of the trunk.
pub struct DrawnTrunk {
    pub loft: Loft,
    /// The outermost layer, which the arms run into.
    pub region: Region,
    pub color: Srgba,
    /// Whatever hangs over the legs.
    pub hem: Region,
    /// How far down the legs a skirt hides them; the knee is a half.
    pub covered_to: f32,
}

fn silhouette(loft: &Loft, [from, to]: [f32; 2], fine: Fineness, girth_m: f32) -> Region {
    /// Above this the shoulders give way to the neck, which is hollow again.
    const NECK: f32 = 0.98;
    let part = |from: f32, to: f32| {
        (to > from).then(|| fine.smooth_hull(&loft.ovals(from, to), girth_m * 0.03))
    };
    let parts = [
        part(from, to.min(WAIST + 0.1)),
        part(from.max(WAIST - 0.1), to.min(NECK + 0.005)),
        part(from.max(NECK - 0.005), to),
    ];
    Region::union_of(parts.into_iter().flatten())
}

/// One line from the neck out over each shoulder, so that an arm does not start as a ball.
fn yoke(sitter: &Sitter, loft: &Loft, pad_m: f32, fine: Fineness) -> Region {
    let radius_m =
        sitter.figure.arm_radius_m() + pad_m.min(sitter.figure.arm_radius_m() * 0.4) * 0.6;
    let shoulders = sitter
        .pose
        .trunk
        .shoulders_m
        .map(|shoulder_m| sitter.lens.ball(shoulder_m, radius_m));
    fine.hull(&[&shoulders[..], &loft.ovals(0.8, 0.965)].concat())
}

/// The one simple solid that the trunk's shadow is drawn from.
fn bulk(sitter: &Sitter, loft: &Loft, pad_m: f32, fine: Fineness) -> Region {
    let shoulders = sitter.pose.trunk.shoulders_m.map(|shoulder_m| {
        sitter
            .lens
            .ball(shoulder_m, sitter.figure.arm_radius_m() + pad_m / 2.0)
    });
    fine.smooth_hull(
        &[&shoulders[..], &loft.ovals(-0.3, 1.0)].concat(),
        sitter.figure.girth_m * 0.1,
    )
}

pub fn draw(sitter: &Sitter, head: &Head, canvas: &mut Canvas) -> DrawnTrunk {
    let (figure, fine) = (sitter.figure, canvas.pen.fine);
    let loft = Loft::new(sections::trunk(figure, &sitter.pose.trunk), &sitter.lens);
    let roundness_m = figure.section_m(0.5).x * 1.05;
    let under_chin = if head.toward.z < -0.4 {
        Region::default()
    } else {
        canvas.cast(&head.region, figure.head_m * 0.1)
    };
    let outfit = || {
        figure
            .outfit
            .0
            .iter()
            .filter(|worn| worn.kind.is_cloth() || worn.kind == GarmentKind::Belt)
    };

    let bare_from = outfit()
        .filter(|worn| worn.kind.is_top() && !worn.open)
        .map(|_| 0.7)
        .next()
        .unwrap_or(BARE_FROM);
    let neck_radius_m = figure.physique.neck_radius * figure.girth_m;
    let neck = head.neck();
    let mut skin = Form::new(
        Region::union_of([
            silhouette(&loft, [bare_from, 1.0], fine, figure.girth_m),
            neck,
            yoke(sitter, &loft, -figure.girth_m * 0.004, fine),
        ]),
        figure.skin,
        neck_radius_m,
    );
    skin.casts.push(under_chin.clone());
    skin.joins.push(Join {
        into: head.region.clone(),
        centre: head.point(NECK_TOP),
        radius_m: neck_radius_m * 1.05,
    });
    let mut forms = vec![skin];
    let mut drawn = DrawnTrunk {
        region: forms[0].region.clone(),
        hem: Region::default(),
        covered_to: 0.0,
        color: figure.skin,
        loft,
    };

    let (mut pad_m, collar) = (0.0, sitter.lens.point(drawn.loft.ring_at(0.9).centre_m));
    for (index, worn) in outfit().enumerate() {
        let thickness_m = worn.cut.thickness * figure.girth_m;
        pad_m = thickness_m
            .max(pad_m + thickness_m / 3.0)
            .min(figure.girth_m * 0.05);
        let loft = drawn.loft.from(0.0).padded(pad_m);
        let tucked = !worn.kind.has_skirt()
            && outfit()
                .skip(index + 1)
                .any(|over| over.kind.has_legs() || over.kind.has_skirt());
        let from = if tucked || worn.kind.has_skirt() {
            worn.cut.span[0].max(if tucked { BARE_FROM } else { SKIRT_FROM })
        } else {
            worn.cut.span[0]
        };
        let mut whole = silhouette(&loft, [from, worn.cut.span[1]], fine, figure.girth_m);
        if !worn.kind.is_top() {
            // Its upper end is hidden inside the body, so that only the near side of its rim shows.
            let lowest = if worn.kind == GarmentKind::Belt {
                from
            } else {
                from - 0.3
            };
            let around = silhouette(
                &loft,
                [from - 0.04, worn.cut.span[1] + 0.04],
                fine,
                figure.girth_m,
            );
            whole = around.within(&inside(loft.band(lowest, worn.cut.span[1])));
        } else if worn.sleeve > 0.0 {
            whole = whole.plus(&yoke(sitter, &loft, pad_m, fine));
        }
        let seed = Seed(index as u32).named(&figure.name);
        let front = loft.straightened_from(COLLARBONE);
        let marks = [
            cloth::weave(worn, &loft, figure.trunk_m, seed, &canvas.pen),
            cloth::details(worn, &front, |at| figure.cut_unit_m(at), &canvas.pen),
        ]
        .concat();
        let mut form = Form {
            marks,
            ..Form::new(
                whole.minus(&cloth::cut_out(worn, &front, figure, fine)),
                worn.color,
                roundness_m,
            )
        };
        form.kin = vec![whole.clone(), bulk(sitter, &loft, pad_m, fine)];
        form.casts.push(under_chin.clone());
        lining(worn, &whole, collar, index, canvas);
        if worn.kind.has_skirt() {
            let (mut skirt, all_round) = skirt::skirt(sitter, worn, &loft, seed, canvas);
            lining(worn, &all_round, collar, index, canvas);
            skirt.kin.push(whole.clone());
            form.run_into(
                &skirt.region,
                sitter.lens.point(sitter.pose.trunk.hips_m()),
                figure.section_m(0.2).x * 1.6,
            );
            (drawn.hem, drawn.covered_to) = (
                skirt.region.clone(),
                drawn
                    .covered_to
                    .max(if worn.open { 0.0 } else { worn.length }),
            );
            forms.push(skirt);
        } else if worn.kind.has_legs() {
            run_into_legs(sitter, &mut form, fine);
        } else if worn.kind.is_top() && !tucked && drawn.covered_to == 0.0 {
            drawn.hem = form.region.clone();
        }
        if worn.kind.is_top() {
            if worn.sleeve > 0.0 {
                run_into_arms(sitter, &mut form, fine);
            }
            (drawn.region, drawn.color) = (whole, worn.color);
        }
        for under in forms
            .iter_mut()
            .filter(|under| worn.open && under.color != worn.color)
        {
            under
                .casts
                .push(canvas.cast(&form.region, figure.girth_m * 0.035));
        }
        forms.push(form);
    }
    canvas.begin(Part::Trunk, Sheet::Trunk, 0.0);
    forms.iter().for_each(|form| canvas.paint(form));
    drawn
}

/// The inside of the far half of a garment, which shows through its opening wherever the body does not.
fn lining(worn: &Worn, whole: &Region, collar: Vec2, index: usize, canvas: &mut Canvas) {
    if worn.open || worn.kind.is_top() && whole.contains(collar) {
        canvas.begin(Part::Lining, Sheet::Behind, 1e3 - index as f32);
        canvas.paint(&Form {
            casts: vec![whole.grown(0.01)],
            ..Form::new(whole.clone(), worn.trim, 0.0)
        });
    }
}

/// The yoke carries on into each upper arm with no line, whichever of them is in front.
fn run_into_arms(sitter: &Sitter, form: &mut Form, fine: Fineness) {
    for arm in &sitter.pose.arms {
        let ends = [arm.joints_m[0], arm.joints_m[1]]
            .map(|joint_m| sitter.lens.ball(joint_m, sitter.figure.arm_radius_m()));
        form.joins.push(Join {
            into: fine.hull(&ends),
            centre: ends[0].centre,
            radius_m: ends[0].reach() * 0.95,
        });
    }
}

/// Trousers have no hem at the hips: they carry on as the seat and the legs.
fn run_into_legs(sitter: &Sitter, form: &mut Form, fine: Fineness) {
    let (lens, radius_m) = (&sitter.lens, sitter.figure.leg_radius_m() * 1.08);
    let thighs = sitter
        .pose
        .legs
        .iter()
        .flat_map(|leg| [leg.joints_m[0], leg.joints_m[0].lerp(leg.joints_m[1], 0.3)]);
    let lap = fine.hull(
        &thighs
            .map(|point_m| lens.ball(point_m, radius_m))
            .collect::<Vec<_>>(),
    );
    form.run_into(
        &lap,
        lens.point(sitter.pose.trunk.hips_m()),
        sitter.figure.section_m(0.0).x * 1.5,
    );
}
