//! Draws hair: a mass round the skull, with the face cut out of it along the hairline, and tufts
//! that break its outline.
//!
//! Lengths are in heads (the height from chin to crown). A tuft's *depth* is how far it is toward
//! the viewer from the middle of the head.
//!
//! A [`Form`] is one flat shape with its ink line, its shadow and its marks (decals). A [`Loft`] is
//! the surface through a stack of elliptical cross-sections.

use super::canvas::Canvas;
use super::form::Form;
use super::hat::Hat;
use super::loft::Loft;
use super::skull::{CROWN, Skull};
use super::tuft::{self, DrawnTuft};
use crate::design::chart::Chart;
use crate::design::hair::{LIFT, PosedHair, SHEEN_HEIGHT, STRAND_WIDTH, strand_color};
use crate::design::mark::Mark;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::Tuft;

/// Sets the width of the mass's shadow.
const ROUNDNESS: f32 = 0.3;
/// How much the corners of the mass are rounded.
const CORNER_RADIUS: f32 = 0.06;
/// How far the edge of short hair curls up as it leaves the skull's silhouette.
const SHORT_HAIR_CURL: f32 = 0.2;
/// How far a hat stands off the hair, for the shadow that it casts.
const HAT_SHADOW_GAP: f32 = 0.05;

/// How far strands stand off the hair at the hairline.
const STRAND_LIFT: f32 = 0.02;
/// A strand that is drawn shorter than this has all but turned out of sight, and would be a speck.
const MIN_STRAND_LENGTH: f32 = 0.07;
/// A tuft has its accent line from this depth on.
const ACCENT_MIN_DEPTH: f32 = 0.12;
/// A bun or a ponytail goes in front of the head from this depth on.
const TAIL_IN_FRONT_DEPTH: f32 = 0.05;
/// A bun or a ponytail whose tip is higher than this is covered by a hat.
const TAIL_UNDER_HAT_HEIGHT: f32 = 0.2;

/// The point beside the far cheek at which the hair in front and the hair behind have no line
/// between them: its distance from the head's axis, and its height. Then the radius of that gap.
const FAR_CHEEK_DISTANCE: f32 = 0.45;
const FAR_CHEEK_HEIGHT: f32 = 0.1;
const FAR_CHEEK_RADIUS: f32 = 0.3;

/// A character's hair, ready to paint. It is empty for a bald head.
#[derive(Default)]
pub struct Hair {
    /// What hangs behind the head and the shoulders.
    pub behind: Vec<Form>,
    /// What goes over the skull.
    pub in_front: Vec<Form>,
    /// The bulk of the hair with no tufts and nothing cut out, which a strap would go round.
    pub mass: Option<Region>,
    pub covers_ears: bool,
}

impl Hair {
    /// Builds the hair's forms, without the parts that `hat` covers.
    pub fn new(skull: &Skull, hat: Option<&Hat>, canvas: &Canvas) -> Hair {
        let Some(hair) = PosedHair::new(&skull.face()) else {
            return Hair::default();
        };
        let builder = HairBuilder {
            skull,
            hat,
            canvas,
            hair,
            surface: skull.scalp.padded(LIFT * skull.head_m),
        };
        builder.build()
    }
}

struct HairBuilder<'a> {
    skull: &'a Skull<'a>,
    hat: Option<&'a Hat>,
    canvas: &'a Canvas,
    hair: PosedHair<'a>,
    /// The scalp, padded by the thickness of the hair at the hairline.
    surface: Loft,
}

impl HairBuilder<'_> {
    fn build(&self) -> Hair {
        let style = self.hair.style;
        let mass = self.mass();
        let curl = if style.hangs { 0.0 } else { SHORT_HAIR_CURL };
        let below_hairline = self.surface.region_below(&self.hair.hairline, curl);

        // The face is cut out of the mass and the far tufts. Near tufts may hang over it.
        let (near, far): (Vec<_>, Vec<_>) =
            self.tufts().into_iter().partition(|tuft| tuft.depth > 0.0);
        let whole = with_tufts(mass.clone(), &far);
        let mut front = self.mass_form(with_tufts(whole.difference(&below_hairline), &near));
        front.shaded_with.push(whole.clone());
        front.marks = self.marks(&near);
        for form in self.hat.iter().flat_map(|hat| &hat.forms) {
            let gap_m = self.skull.head_m * HAT_SHADOW_GAP;
            front
                .cast_shadows
                .push(self.canvas.cast_shadow(&form.region, gap_m));
        }

        let mut hair = Hair {
            mass: Some(mass),
            covers_ears: style.hangs,
            ..Hair::default()
        };
        if style.hangs || style.curl_radius > 0.0 {
            // What shows of the far hair through the cut is its inside, which is in shadow.
            let mut back = self.mass_form(whole);
            back.cast_shadows.push(below_hairline);
            self.join_past_far_cheek(&mut front, &back);
            hair.behind.push(back);
        }
        hair.in_front.push(front);
        for tail in &style.tails {
            self.add_tail(tail, &mut hair);
        }
        hair
    }

    /// The hull of the style's ellipsoids and of the upper half of the skull.
    fn mass(&self) -> Region {
        let mut ellipses = self.skull.ellipses(&self.hair.mass);
        ellipses.extend(self.surface.ellipses(0.0, CROWN));
        let corner_m = self.skull.head_m * CORNER_RADIUS;
        self.skull.resolution.smooth_hull(&ellipses, corner_m)
    }

    /// The tufts and the curls, from the back to the front.
    fn tufts(&self) -> Vec<DrawnTuft> {
        let mut tufts = Vec::new();
        for tuft in &self.hair.style.tufts {
            tufts.push(DrawnTuft::new(self.skull, &self.hair, tuft));
        }
        tufts.extend(tuft::curls(self.skull, &self.hair));
        tufts.sort_by(|one, other| one.depth.total_cmp(&other.depth));
        tufts
    }

    /// The part of a region that no hat covers.
    fn uncovered(&self, region: Region) -> Region {
        match self.hat {
            Some(hat) => region.intersection(&hat.hair_window),
            None => region,
        }
    }

    fn mass_form(&self, region: Region) -> Form {
        let color = self.skull.subject.figure.hair;
        Form::new(self.uncovered(region), color, self.skull.head_m * ROUNDNESS)
    }

    /// The sheen, the style's strands, and the accents of the nearest tufts.
    fn marks(&self, near_tufts: &[DrawnTuft]) -> Vec<Mark> {
        let Skull { scalp, head_m, .. } = self.skull;
        let mut marks = self.hair.sheen(scalp, scalp.view_deg(SHEEN_HEIGHT));

        for strand in &self.hair.style.strands {
            let places = self.skull.face().spline(strand, false);
            for line in self.surface.polyline(&places, STRAND_LIFT * head_m) {
                if line[0].distance(line[line.len() - 1]) > head_m * MIN_STRAND_LENGTH {
                    marks.push(self.stroke(line));
                }
            }
        }
        for tuft in near_tufts {
            if tuft.depth > ACCENT_MIN_DEPTH {
                marks.push(self.stroke(tuft.accent.clone()));
            }
        }
        marks
    }

    /// The cut round the face carries on past the far cheek, where it should not be inked.
    fn join_past_far_cheek(&self, front: &mut Form, back: &Form) {
        let toward_viewer = self.skull.toward_viewer;
        let far_side = Vec3::new(-toward_viewer.x, 0.0, 1.0 - toward_viewer.z.abs());
        let far_cheek =
            far_side.normalize_or(Vec3::Z) * FAR_CHEEK_DISTANCE + Vec3::Y * FAR_CHEEK_HEIGHT;
        front.join(
            back.region.difference(&self.skull.region),
            self.skull.card_point(far_cheek),
            self.skull.head_m * FAR_CHEEK_RADIUS,
        );
    }

    /// Adds a bun or a ponytail, which is a form of its own.
    fn add_tail(&self, tail: &Tuft, hair: &mut Hair) {
        let [_, _, tip] = tail.path;
        let [_, middle_radius, _] = tail.radii;
        let drawn = DrawnTuft::new(self.skull, &self.hair, tail);
        let strands = drawn.tail_strands(self.skull);

        let region = if tip.y > TAIL_UNDER_HAT_HEIGHT {
            self.uncovered(drawn.region)
        } else {
            drawn.region
        };
        let color = self.skull.subject.figure.hair;
        let mut form = Form::new(region, color, middle_radius * self.skull.head_m);
        form.marks = strands.map(|line| self.stroke(line)).into();

        if drawn.depth > TAIL_IN_FRONT_DEPTH {
            hair.in_front.push(form);
        } else {
            hair.behind.push(form);
        }
    }

    fn stroke(&self, line: Vec<Vec2>) -> Mark {
        let pen = &self.canvas.pen;
        let ink = strand_color(self.skull.subject.figure.hair, pen);
        Mark::brush(line, pen.width_m * STRAND_WIDTH, ink)
    }
}

fn with_tufts(region: Region, tufts: &[DrawnTuft]) -> Region {
    let tufts = tufts.iter().map(|tuft| tuft.region.clone());
    Region::union_of(tufts.chain([region]))
}
