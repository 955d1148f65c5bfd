//! Hair: a mass round the skull with the face cut out of it along the hairline, and clumps that break its outline.

use super::canvas::{Canvas, Form, Join};
use super::head::Head;
use super::headwear::Hat;
use crate::design::chart::Chart;
use crate::design::hair::{LIFT, SHEEN_AT};
use crate::design::pen::Mark;
use crate::design::shape::{Oval, shares};
use crate::rig::{Clump, CurvePoint, HAIR, HairStyle, Lump};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::math::lerp;

/// How far the edge of the hair curls up as it leaves the skull, in heads.
const TUCK: f32 = 0.2;
#[derive(Default)]
pub struct Hair {
    /// What hangs behind the head and the shoulders.
    pub behind: Vec<Form>,
    pub front: Vec<Form>,
    pub mass: Option<Region>,
    pub covers_ears: bool,
}

impl Hair {
    pub fn new(head: &Head, hat: Option<&Hat>, canvas: &Canvas) -> Hair {
        let (figure, fine) = (head.sitter.figure, head.fine);
        let style = &HAIR[&figure.head.hair];
        if style.mass.is_empty() {
            return Hair::default();
        }
        let trail = head
            .sitter
            .pose
            .head
            .inverse()
            .transform_vector3(head.sitter.pose.trail_m);
        let wide = Vec3::new(head.breadth(), 1.0, 1.0);
        let lumps = style.hung(wide, trail);
        let skull = head.scalp.padded(LIFT * head.size_m).ovals(0.0, 0.5);
        let mass = fine.smooth_hull(&[head.ovals(&lumps), skull].concat(), head.size_m * 0.06);
        let scalp = head.scalp.padded(LIFT * head.size_m);
        let hairline = head.curve(&style.hairline, false);
        let face = scalp.under(&hairline, if style.hangs { 0.0 } else { TUCK });

        let mut tufts: Vec<_> = style
            .clumps
            .iter()
            .map(|clump| tuft(head, clump, wide, trail))
            .collect();
        tufts.extend(curls(head, style, &lumps, &hairline));
        tufts.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
        let (near, far): (Vec<_>, Vec<_>) = tufts.iter().partition(|tuft| tuft.nearness > 0.0);
        let whole = Region::union_of(
            far.iter()
                .map(|tuft| tuft.region.clone())
                .chain([mass.clone()]),
        );
        let uncovered =
            |region: Region| hat.map_or(region.clone(), |hat| region.within(&hat.below));
        let region = uncovered(Region::union_of(
            near.iter()
                .map(|tuft| tuft.region.clone())
                .chain([whole.minus(&face)]),
        ));
        let mut front = Form {
            kin: vec![whole.clone()],
            ..Form::new(region, figure.hair, head.size_m * 0.3)
        };
        front.casts.extend(
            hat.iter()
                .flat_map(|hat| &hat.forms)
                .map(|form| canvas.cast(&form.region, head.size_m * 0.05)),
        );
        front.marks = style.sheen(&head.scalp, head.scalp.view_deg(SHEEN_AT), figure);
        let ink = canvas.ink(figure.hair);
        for strand in style
            .strands
            .iter()
            .flat_map(|strand| scalp.line(&head.curve(strand, false), 0.02 * head.size_m))
        {
            // One that has all but turned out of sight would be a speck.
            let shows = strand[0].distance(strand[strand.len() - 1]) > head.size_m * 0.07;
            front
                .marks
                .extend(shows.then_some(Mark::Fold(strand, canvas.pen.width_m * 1.1, ink)));
        }
        front.marks.extend(
            near.iter()
                .filter(|tuft| tuft.nearness > 0.12)
                .map(|tuft| Mark::Fold(tuft.edge.clone(), canvas.pen.width_m * 1.1, ink)),
        );

        let mut hair = Hair {
            mass: Some(mass),
            covers_ears: style.hangs,
            ..Hair::default()
        };
        if style.hangs || style.curl > 0.0 {
            let back = uncovered(whole);
            // The cut round the face carries on past the far cheek, where the hair in front and behind are one.
            let far_side = head.point(
                Vec3::new(-head.toward.x, 0.0, 1.0 - head.toward.z.abs()).normalize_or(Vec3::Z)
                    * 0.45
                    + Vec3::Y * 0.1,
            );
            front.joins.push(Join {
                into: back.minus(&head.region),
                centre: far_side,
                radius_m: head.size_m * 0.3,
            });
            hair.behind.push(Form {
                casts: vec![face],
                ..Form::new(back, figure.hair, head.size_m * 0.3)
            });
        }
        hair.front.push(front);
        for tail in &style.tails {
            let tuft = tuft(head, tail, wide, trail);
            let mut form = Form::new(
                if tail.path[2].y > 0.2 {
                    uncovered(tuft.region)
                } else {
                    tuft.region
                },
                figure.hair,
                tail.radii[1] * head.size_m,
            );
            form.marks = dressing(head, &tuft.ovals, canvas);
            if tuft.nearness > 0.05 {
                &mut hair.front
            } else {
                &mut hair.behind
            }
            .push(form);
        }
        hair
    }
}

struct Tuft {
    region: Region,
    ovals: Vec<Oval>,
    /// A line that shows its form where it lies over other hair.
    edge: Vec<Vec2>,
    /// How far toward the viewer it is from the middle of the head, in heads.
    nearness: f32,
}

fn tuft(head: &Head, clump: &Clump, wide: Vec3, trail: Vec3) -> Tuft {
    const PIECES: usize = 8;
    let ovals = head.ovals(
        &shares(PIECES)
            .map(|t| clump.ball(wide, trail, t))
            .collect::<Vec<_>>(),
    );
    let aside = (ovals[PIECES].centre - ovals[0].centre)
        .normalize_or(Vec2::Y)
        .perp();
    let edge = ovals[2..].iter().map(|oval| {
        oval.centre.lerp(
            oval.furthest(aside * aside.x.signum()),
            if clump.sway > 0.5 { 0.35 } else { 0.95 },
        )
    });
    Tuft {
        region: head.fine.sweep(&ovals),
        edge: edge.collect(),
        nearness: clump.ball(wide, trail, 0.4).0.dot(head.toward),
        ovals,
    }
}

/// The strands that follow a bun or a tail round from its root.
fn dressing(head: &Head, ovals: &[Oval], canvas: &Canvas) -> Vec<Mark> {
    let last = ovals.len() - 1;
    let along = |index: usize| {
        (ovals[(index + 1).min(last)].centre - ovals[index.saturating_sub(1)].centre)
            .normalize_or(Vec2::Y)
    };
    let strand = |(across, reach): (f32, f32)| {
        let beside = |index: usize| {
            ovals[index].centre
                + (ovals[index].furthest(along(index).perp()) - ovals[index].centre) * across
        };
        let tip = beside(last).lerp(ovals[last].furthest(along(last)), reach);
        let points = [
            ovals[0].centre.lerp(beside(0), 0.5),
            beside(last / 3),
            beside(last * 2 / 3),
            tip,
        ]
        .map(|point| CurvePoint(point.x, point.y, 1.0));
        Mark::Fold(
            head.curve(&points, false),
            canvas.pen.width_m * 1.1,
            canvas.ink(head.sitter.figure.hair),
        )
    };
    [(-0.6, 0.55), (0.05, 0.8), (0.62, 0.4)].map(strand).into()
}

fn curls(head: &Head, style: &HairStyle, lumps: &[Lump], hairline: &[Vec2]) -> Vec<Tuft> {
    let curl = |(index, centre): (u32, Vec3)| {
        let oval: Oval = head.ovals(&[Lump(centre, Vec3::splat(style.curl))])[0];
        let nearness = centre.dot(head.toward);
        let rim = shares(8).map(|share| {
            oval.centre
                .lerp(oval.furthest(Vec2::from_angle(lerp(3.4, 5.6, share))), 0.7)
        });
        let edge_line = if index.is_multiple_of(2) {
            rim.collect()
        } else {
            Vec::new()
        };
        (nearness > -0.3).then(|| Tuft {
            region: head.fine.hull(&[oval]),
            edge: edge_line,
            nearness,
            ovals: Vec::new(),
        })
    };
    style.curls(lumps, hairline).filter_map(curl).collect()
}
