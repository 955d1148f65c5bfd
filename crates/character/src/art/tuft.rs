//! The pieces that stand out of a head of hair: tufts, curls, buns and ponytails.
//!
//! A tuft is the shape that a ball sweeps along a curve from its root to its tip, and a bun or a
//! ponytail is a large tuft. Regions and lines are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on.

use super::skull::Skull;
use crate::design::curve::steps;
use crate::design::ellipse::Ellipse;
use crate::design::hair::PosedHair;
use crate::design::span::Span;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::{Ellipsoid, SplinePoint, Tuft};

/// How many steps the ball takes from the root to the tip.
const SEGMENTS: usize = 8;
/// The share of the way to its tip at which a tuft's depth is measured.
const DEPTH_MEASURED_AT: f32 = 0.4;
/// The step at which its accent line starts, which leaves its root open.
const ACCENT_FROM_STEP: usize = 2;
/// How far that line is from the tuft's middle, as a share of its radius. On a tuft that sways
/// more than `LOOSE_SWAY`, it runs nearer the middle.
const ACCENT_OFFSET: f32 = 0.95;
const LOOSE_ACCENT_OFFSET: f32 = 0.35;
const LOOSE_SWAY: f32 = 0.5;

/// A curl further behind the middle of the head than this is hidden, in heads.
const CURL_HIDDEN_DEPTH: f32 = -0.3;
/// A curl's accent is an arc along its underside: between these angles from the card's +x, and at
/// this share of its radius.
const CURL_ACCENT_RADIANS: Span = Span::new(3.4, 5.6);
const CURL_ACCENT_RADIUS: f32 = 0.7;

/// A line that follows a bun or a ponytail from its root.
struct TailStrand {
    /// How far it is to one side, as a share of the tail's radius.
    offset: f32,
    /// The share of the way that its end is drawn in to the very tip.
    gather: f32,
}

const TAIL_STRANDS: [TailStrand; 3] = [
    TailStrand {
        offset: -0.6,
        gather: 0.55,
    },
    TailStrand {
        offset: 0.05,
        gather: 0.8,
    },
    TailStrand {
        offset: 0.62,
        gather: 0.4,
    },
];

/// A tuft or a curl as the viewer sees it.
pub struct DrawnTuft {
    pub region: Region,
    /// A line that shows its shape where it lies over other hair. It may have no points.
    pub accent: Vec<Vec2>,
    /// How far it is toward the viewer from the middle of the head, in heads.
    pub depth: f32,
    /// The outlines of the ball, from the root to the tip.
    balls: Vec<Ellipse>,
}

impl DrawnTuft {
    /// Sweeps the ball along `tuft`, and projects the result on to the card.
    pub fn new(skull: &Skull, hair: &PosedHair, tuft: &Tuft) -> DrawnTuft {
        let ellipsoids: Vec<_> = steps(SEGMENTS).map(|t| hair.tuft_ball(tuft, t)).collect();
        let balls = skull.ellipses(&ellipsoids);

        // The accent runs down whichever side is on the viewer's right.
        let along = (balls[SEGMENTS].centre - balls[0].centre).normalize_or(Vec2::Y);
        let to_side = along.perp() * along.perp().x.signum();
        let offset = if tuft.sway > LOOSE_SWAY {
            LOOSE_ACCENT_OFFSET
        } else {
            ACCENT_OFFSET
        };
        let accent = balls[ACCENT_FROM_STEP..]
            .iter()
            .map(|ball| ball.centre.lerp(ball.furthest(to_side), offset))
            .collect();

        let middle = hair.tuft_ball(tuft, DEPTH_MEASURED_AT).centre;
        DrawnTuft {
            region: skull.resolution.sweep(&balls),
            accent,
            depth: middle.dot(skull.toward_viewer),
            balls,
        }
    }

    /// The lines that are drawn along it when it is a bun or a ponytail.
    pub fn tail_strands(&self, skull: &Skull) -> [Vec<Vec2>; 3] {
        let last = self.balls.len() - 1;
        let very_tip_m = self.balls[last].furthest(self.direction_at(last));
        TAIL_STRANDS.map(|strand| {
            let beside = |index: usize| self.beside(index, strand.offset);
            let points_m = [
                self.balls[0].centre.lerp(beside(0), 0.5),
                beside(last / 3),
                beside(last * 2 / 3),
                beside(last).lerp(very_tip_m, strand.gather),
            ];
            let points = points_m.map(|point_m| SplinePoint::new(point_m.x, point_m.y, 1.0));
            skull.face().spline(&points, false)
        })
    }

    /// The way it runs at one of its balls.
    fn direction_at(&self, index: usize) -> Vec2 {
        let next = &self.balls[(index + 1).min(self.balls.len() - 1)];
        let previous = &self.balls[index.saturating_sub(1)];
        (next.centre - previous.centre).normalize_or(Vec2::Y)
    }

    /// The point that is `offset` of the way from a ball's middle to the tuft's left edge.
    fn beside(&self, index: usize, offset: f32) -> Vec2 {
        let ball = &self.balls[index];
        let edge_m = ball.furthest(self.direction_at(index).perp());
        ball.centre + (edge_m - ball.centre) * offset
    }
}

/// The curls that can be seen. Every second one has an accent.
pub fn curls(skull: &Skull, hair: &PosedHair) -> Vec<DrawnTuft> {
    let radii = Vec3::splat(hair.style.curl_radius);
    let mut drawn = Vec::new();
    for curl in hair.curls() {
        let depth = curl.centre.dot(skull.toward_viewer);
        if depth <= CURL_HIDDEN_DEPTH {
            continue;
        }
        let balls = skull.ellipses(&[Ellipsoid::new(curl.centre, radii)]);
        let accent = if curl.index.is_multiple_of(2) {
            curl_accent(&balls[0])
        } else {
            Vec::new()
        };
        drawn.push(DrawnTuft {
            region: skull.resolution.hull(&balls),
            accent,
            depth,
            balls,
        });
    }
    drawn
}

fn curl_accent(curl: &Ellipse) -> Vec<Vec2> {
    steps(SEGMENTS)
        .map(|share| curl.furthest(Vec2::from_angle(CURL_ACCENT_RADIANS.lerp(share))))
        .map(|edge_m| curl.centre.lerp(edge_m, CURL_ACCENT_RADIUS))
        .collect()
}
