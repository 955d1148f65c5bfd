//! Hair: a mass round the skull with the face cut out of it along the hairline, and clumps that break its outline.

use super::canvas::{Canvas, Form, Join, Mark};
use super::head::Head;
use super::headwear::Hat;
use super::shape::{Oval, shares};
use crate::rig::{Clump, CurvePoint, HAIR, HairStyle, Lump};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::Srgba;
use reelwright_util::color::luminance;
use reelwright_util::math::{heading, lerp, yaw_deg_of};

/// How far hair stands off the scalp at the hairline, in heads.
const LIFT: f32 = 0.022;
/// How far the edge of the hair curls up as it leaves the skull, in heads.
const TUCK: f32 = 0.2;
const SHEEN: Srgba = Srgba::rgb(0xfffaf0);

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
        let trail = head.sitter.pose.head.inverse().transform_vector3(head.sitter.pose.trail_m);
        let wide = Vec3::new(head.breadth(), 1.0, 1.0);
        let hung = |lump: &Lump| Lump(lump.0 * wide + trail * (-lump.0.y).max(0.0), lump.1 * wide);
        let lumps: Vec<_> = style.mass.iter().map(hung).collect();
        let skull = head.scalp.padded(LIFT * head.size_m).ovals(0.0, 0.5);
        let mass = fine.smooth_hull(&[head.ovals(&lumps), skull].concat(), head.size_m * 0.06);
        let scalp = head.scalp.padded(LIFT * head.size_m);
        let hairline = head.curve(&style.hairline, false);
        let face = scalp.under(&hairline, if style.hangs { 0.0 } else { TUCK });

        let mut tufts: Vec<_> = style.clumps.iter().map(|clump| tuft(head, clump, wide, trail)).collect();
        tufts.extend(curls(head, style, &lumps, &hairline));
        tufts.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
        let (near, far): (Vec<_>, Vec<_>) = tufts.iter().partition(|tuft| tuft.nearness > 0.0);
        let whole = Region::union_of(far.iter().map(|tuft| tuft.region.clone()).chain([mass.clone()]));
        let uncovered = |region: Region| hat.map_or(region.clone(), |hat| region.within(&hat.below));
        let region =
            uncovered(Region::union_of(near.iter().map(|tuft| tuft.region.clone()).chain([whole.minus(&face)])));
        let mut front = Form { kin: vec![whole.clone()], ..Form::new(region, figure.hair, head.size_m * 0.3) };
        front
            .casts
            .extend(hat.iter().flat_map(|hat| &hat.forms).map(|form| canvas.cast(&form.region, head.size_m * 0.05)));
        front.marks = sheen(head, style, figure.hair.mix(SHEEN, lerp(0.22, 0.9, luminance(figure.hair.linear()))));
        let ink = canvas.ink(figure.hair);
        for strand in style.strands.iter().flat_map(|strand| scalp.line(&head.curve(strand, false), 0.02 * head.size_m))
        {
            // One that has all but turned out of sight would be a speck.
            let shows = strand[0].distance(strand[strand.len() - 1]) > head.size_m * 0.07;
            front.marks.extend(shows.then_some(Mark::Fold(strand, canvas.pen_m * 1.1, ink)));
        }
        front.marks.extend(
            near.iter()
                .filter(|tuft| tuft.nearness > 0.12)
                .map(|tuft| Mark::Fold(tuft.edge.clone(), canvas.pen_m * 1.1, ink)),
        );

        let mut hair = Hair { mass: Some(mass), covers_ears: style.hangs, ..Hair::default() };
        if style.hangs || style.curl > 0.0 {
            let back = uncovered(whole);
            // The cut round the face carries on past the far cheek, where the hair in front and behind are one.
            let far_side = head.point(
                Vec3::new(-head.toward.x, 0.0, 1.0 - head.toward.z.abs()).normalize_or(Vec3::Z) * 0.45 + Vec3::Y * 0.1,
            );
            front.joins.push(Join { into: back.minus(&head.region), centre: far_side, radius_m: head.size_m * 0.3 });
            hair.behind.push(Form { casts: vec![face], ..Form::new(back, figure.hair, head.size_m * 0.3) });
        }
        hair.front.push(front);
        for tail in &style.tails {
            let tuft = tuft(head, tail, wide, trail);
            let mut form = Form::new(
                if tail.path[2].y > 0.2 { uncovered(tuft.region) } else { tuft.region },
                figure.hair,
                tail.radii[1] * head.size_m,
            );
            form.marks = dressing(head, &tuft.ovals, canvas);
            if tuft.nearness > 0.05 { &mut hair.front } else { &mut hair.behind }.push(form);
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
    let [root, control, tip] = clump.path.map(|point| point * wide);
    let tip = tip + trail * clump.sway;
    let spine = |t: f32| root.lerp(control, t).lerp(control.lerp(tip, t), t);
    let [first, middle, last] = clump.radii;
    let pull = 2.0 * middle - first.midpoint(last);
    let radius = |t: f32| lerp(lerp(first, pull, t), lerp(pull, last, t), t);
    let ovals = head.ovals(&shares(PIECES).map(|t| Lump(spine(t), Vec3::splat(radius(t)))).collect::<Vec<_>>());
    let aside = (ovals[PIECES].centre - ovals[0].centre).normalize_or(Vec2::Y).perp();
    let edge = ovals[2..].iter().map(|oval| {
        oval.centre.lerp(oval.furthest(aside * aside.x.signum()), if clump.sway > 0.5 { 0.35 } else { 0.95 })
    });
    Tuft { region: head.fine.sweep(&ovals), edge: edge.collect(), nearness: spine(0.4).dot(head.toward), ovals }
}

/// The strands that follow a bun or a tail round from its root.
fn dressing(head: &Head, ovals: &[Oval], canvas: &Canvas) -> Vec<Mark> {
    let last = ovals.len() - 1;
    let along = |index: usize| {
        (ovals[(index + 1).min(last)].centre - ovals[index.saturating_sub(1)].centre).normalize_or(Vec2::Y)
    };
    let strand = |(across, reach): (f32, f32)| {
        let beside = |index: usize| {
            ovals[index].centre + (ovals[index].furthest(along(index).perp()) - ovals[index].centre) * across
        };
        let tip = beside(last).lerp(ovals[last].furthest(along(last)), reach);
        let points = [ovals[0].centre.lerp(beside(0), 0.5), beside(last / 3), beside(last * 2 / 3), tip]
            .map(|point| CurvePoint(point.x, point.y, 1.0));
        Mark::Fold(head.curve(&points, false), canvas.pen_m * 1.1, canvas.ink(head.sitter.figure.hair))
    };
    [(-0.6, 0.55), (0.05, 0.8), (0.62, 0.4)].map(strand).into()
}

/// Curls, spread evenly over the first lump of the mass wherever it is above the hairline.
fn curls(head: &Head, style: &HairStyle, lumps: &[Lump], hairline: &[Vec2]) -> Vec<Tuft> {
    const COUNT: u32 = 64;
    const GOLDEN_DEG: f32 = 137.507_76;
    let curl = |index: u32| {
        let up = 1.0 - 2.0 * (index as f32 + 0.5) / COUNT as f32;
        let centre = lumps[0].0
            + (heading(index as f32 * GOLDEN_DEG, 0.0) * (1.0 - up * up).sqrt() + Vec3::Y * up) * lumps[0].1 * 0.92;
        let edge = hairline
            .iter()
            .filter(|place| (place.x - yaw_deg_of(centre)).abs() < 20.0)
            .map(|place| place.y)
            .reduce(f32::max)?;
        let oval: Oval = head.ovals(&[Lump(centre, Vec3::splat(style.curl))])[0];
        let nearness = centre.dot(head.toward);
        let rim = shares(8).map(|share| oval.centre.lerp(oval.furthest(Vec2::from_angle(lerp(3.4, 5.6, share))), 0.7));
        let edge_line = if index.is_multiple_of(2) { rim.collect() } else { Vec::new() };
        (centre.y > edge + style.curl * 0.6 && nearness > -0.3).then(|| Tuft {
            region: head.fine.hull(&[oval]),
            edge: edge_line,
            nearness,
            ovals: Vec::new(),
        })
    };
    (0..COUNT).filter(|_| style.curl > 0.0).filter_map(curl).collect()
}

/// Short strokes of light round the crown.
fn sheen(head: &Head, style: &HairStyle, color: Srgba) -> Vec<Mark> {
    const AT: f32 = 0.4;
    let view_deg = head.scalp.view_deg(AT);
    let stroke = |[from_deg, to_deg]: [f32; 2]| {
        let line: Vec<_> = shares(8).map(|share| Vec2::new(view_deg + lerp(from_deg, to_deg, share), AT)).collect();
        head.scalp
            .line(&line, head.size_m * 0.06)
            .into_iter()
            .map(move |line| Mark::Fold(line, head.size_m * 0.032, color))
    };
    [[-62.0, -22.0], [-15.0, -2.0]]
        .into_iter()
        .filter(|_| style.curl == 0.0 && style.clumps.len() < 6)
        .flat_map(stroke)
        .collect()
}
