//! A surface through a stack of elliptical rings, and the marks that ride on it as it turns.
//!
//! A place on a loft is `(degrees round from the front, place along)`. A true projection would crush everything
//! near the edge, where an animator keeps the far eye and a mouth in profile readable. So angles are spread more evenly
//! across the form than a sine would spread them, and what passes out of sight carries on outward, to be clipped.

use super::lens::Lens;
use crate::design::chart::{Chart, PIECE, Ring, in_pieces, locate};
use crate::design::shape::{Oval, arc, inside, shares};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::libm;
use reelwright_util::math::{direction_deg, lerp, sin_deg, wrap_deg};
use reelwright_util::polygon::clip_into;

/// How far round from the line of sight the edge is, and how far past it marks are followed.
const EDGE_DEG: f32 = 90.0;
const BEYOND_DEG: f32 = 125.0;
/// How even the spread is, seen from the front and from the side.
const EVENNESS: [f32; 2] = [0.35, 0.8];

impl Ring {
    pub fn oval(&self, lens: &Lens) -> Oval {
        lens.oval(self.centre_m, [self.side_m, self.front_m, self.swell_m])
    }

    /// How far round from the front the viewer is.
    fn view_deg(&self, toward: Vec3) -> f32 {
        let along = |radius_m: Vec3| toward.dot(radius_m) / radius_m.length_squared().max(1e-12);
        libm::atan2f(along(self.side_m), along(self.front_m)).to_degrees()
    }
}

/// Rings in rising order of `at`, as one viewer sees them.
#[derive(Clone, Debug)]
pub struct Loft {
    pub rings: Vec<Ring>,
    lens: Lens,
    /// For each ring, within half a turn of the middle ring's.
    views_deg: Vec<f32>,
    evenness: f32,
    widest_m: f32,
}

impl Loft {
    pub fn new(rings: Vec<Ring>, lens: &Lens) -> Loft {
        let middle = rings[rings.len() / 2];
        let toward = lens.toward(middle.centre_m);
        let view_deg = middle.view_deg(toward);
        let views_deg = rings
            .iter()
            .map(|ring| view_deg + wrap_deg(ring.view_deg(toward) - view_deg))
            .collect();
        let sideways = sin_deg(view_deg) * sin_deg(view_deg);
        let widest_m = rings
            .iter()
            .map(|ring| ring.side_m.length())
            .fold(0.0, f32::max);
        Loft {
            rings,
            lens: *lens,
            views_deg,
            evenness: lerp(EVENNESS[0], EVENNESS[1], sideways * sideways),
            widest_m,
        }
    }

    pub fn padded(&self, pad_m: f32) -> Loft {
        Loft {
            rings: self.rings.iter().map(|ring| ring.padded(pad_m)).collect(),
            ..self.clone()
        }
    }

    /// The part of it from a place onward. Before that place it carries straight on, as hanging cloth does.
    pub fn from(&self, at: f32) -> Loft {
        let first = self
            .rings
            .partition_point(|ring| ring.at < at)
            .min(self.rings.len() - 2);
        Loft {
            rings: self.rings[first..].into(),
            views_deg: self.views_deg[first..].into(),
            ..self.clone()
        }
    }

    /// The same with the rings between a place and its end left out, so that marks there lie on a plain cone.
    pub fn straightened_from(&self, at: f32) -> Loft {
        let kept: Vec<_> = (0..self.rings.len())
            .filter(|&index| self.rings[index].at <= at || index + 1 == self.rings.len())
            .collect();
        Loft {
            rings: kept.iter().map(|&index| self.rings[index]).collect(),
            views_deg: kept.iter().map(|&index| self.views_deg[index]).collect(),
            ..self.clone()
        }
    }

    /// How far round from the front the viewer is, at a place along the loft.
    pub fn view_deg(&self, at: f32) -> f32 {
        let (next, share) = locate(&self.rings, at);
        lerp(
            self.views_deg[next - 1],
            self.views_deg[next],
            share.clamp(0.0, 1.0),
        )
    }

    /// The rings between two places, and those at the two ends.
    pub fn ovals(&self, from: f32, to: f32) -> Vec<Oval> {
        let between = self
            .rings
            .iter()
            .copied()
            .filter(|ring| ring.at > from && ring.at < to);
        [self.ring_at(from)]
            .into_iter()
            .chain(between)
            .chain([self.ring_at(to)])
            .map(|ring| ring.oval(&self.lens))
            .collect()
    }

    /// Where a place is drawn, in character space, when it stands `lift_m` off the surface.
    pub fn spot_m(&self, place: Vec2, lift_m: f32) -> Vec3 {
        self.seen_m(Vec2::new(self.aside_deg(place), place.y), lift_m)
    }

    pub fn spot(&self, place: Vec2, lift_m: f32) -> Vec2 {
        self.lens.point(self.spot_m(place, lift_m))
    }

    /// The same for a place whose angle is measured from the line of sight.
    fn seen_m(&self, seen: Vec2, lift_m: f32) -> Vec3 {
        let ring = self.ring_at(seen.y).padded(lift_m);
        let view = direction_deg(self.view_deg(seen.y));
        let (near_m, across_m) = (
            ring.front_m * view.x + ring.side_m * view.y,
            ring.side_m * view.x - ring.front_m * view.y,
        );
        let within_deg = seen.x.clamp(-EDGE_DEG, EDGE_DEG);
        let across = lerp(sin_deg(within_deg), within_deg / EDGE_DEG, self.evenness);
        let beyond_m = across_m.normalize_or_zero() * self.widest_m * (seen.x - within_deg)
            / (BEYOND_DEG - EDGE_DEG);
        ring.centre_m
            + across_m * across
            + near_m * (1.0 - across * across).max(0.0).sqrt()
            + beyond_m
    }

    /// Copies of some places, in short pieces and measured from the line of sight, for each turn that may show.
    fn turns(
        &self,
        places: &[Vec2],
        closed: bool,
        limit_deg: f32,
    ) -> impl Iterator<Item = Vec<Vec2>> {
        let mut seen = in_pieces(places, closed);
        seen.iter_mut()
            .for_each(|place| place.x -= self.view_deg(place.y));
        let (least, most) = seen
            .iter()
            .fold((f32::MAX, f32::MIN), |(least, most), place| {
                (least.min(place.x), most.max(place.x))
            });
        let shifts = [-360.0, 0.0, 360.0]
            .into_iter()
            .filter(move |shift| least + shift < limit_deg && most + shift > -limit_deg);
        shifts.map(move |shift| seen.iter().map(|place| *place + Vec2::X * shift).collect())
    }

    fn outlines(&self, places: &[Vec2], lift_m: f32, limit_deg: f32) -> Vec<Vec<Vec2>> {
        let mix = |a: Vec2, b: Vec2, share: f64| a.lerp(b, share as f32);
        let clip = |mut seen: Vec<Vec2>| {
            let mut half = Vec::new();
            clip_into(
                &seen,
                &mut half,
                |place| f64::from(limit_deg - place.x),
                mix,
            );
            clip_into(
                &half,
                &mut seen,
                |place| f64::from(limit_deg + place.x),
                mix,
            );
            // The cut runs along the edge of the form, and must follow its curve.
            in_pieces(&seen, true)
                .into_iter()
                .map(|place| self.lens.point(self.seen_m(place, lift_m)))
                .collect::<Vec<_>>()
        };
        self.turns(places, true, limit_deg)
            .map(clip)
            .filter(|outline| outline.len() > 2)
            .collect()
    }

    fn band_reaching(&self, from: f32, to: f32, reach_deg: f32) -> Vec<Vec2> {
        let round_deg = || {
            [-reach_deg]
                .into_iter()
                .chain(shares(30).map(|share| lerp(-EDGE_DEG, EDGE_DEG, share)))
                .chain([reach_deg])
        };
        let edge = |at: f32| round_deg().map(move |round_deg| Vec2::new(round_deg, at));
        edge(from)
            .chain(edge(to).rev())
            .map(|seen| self.lens.point(self.seen_m(seen, 0.0)))
            .collect()
    }
}

impl Chart for Loft {
    fn rings(&self) -> &[Ring] {
        &self.rings
    }

    fn spot_in_sight(&self, place: Vec2) -> Vec2 {
        let aside_deg = self.aside_deg(place);
        self.spot(
            Vec2::new(
                place.x - aside_deg + aside_deg.clamp(-EDGE_DEG, EDGE_DEG),
                place.y,
            ),
            0.0,
        )
    }

    fn on_front(&self, across_m: f32, at: f32) -> Vec2 {
        const DEG_PER_RADIUS: f32 = 68.0;
        Vec2::new(
            (across_m / self.ring_at(at).side_m.length().max(1e-6) * DEG_PER_RADIUS)
                .clamp(-120.0, 120.0),
            at,
        )
    }

    fn aside_deg(&self, place: Vec2) -> f32 {
        wrap_deg(place.x - self.view_deg(place.y))
    }

    /// It runs past the edge, for the form to clip.
    fn patch(&self, places: &[Vec2]) -> Vec<Vec<Vec2>> {
        self.outlines(places, 0.0, BEYOND_DEG)
    }

    fn plate(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>> {
        self.outlines(places, lift_m, EDGE_DEG)
    }

    fn line(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>> {
        let mut runs = Vec::new();
        for seen in self.turns(places, false, EDGE_DEG) {
            let near = seen
                .split(|place| place.x.abs() > EDGE_DEG + PIECE.x)
                .filter(|run| run.len() > 1);
            let drawn = |place: &Vec2| {
                self.lens
                    .point(self.seen_m(place.with_x(place.x.clamp(-EDGE_DEG, EDGE_DEG)), lift_m))
            };
            runs.extend(near.map(|run| run.iter().map(drawn).collect()));
        }
        runs
    }

    /// Past each edge the line carries on outward and curls up, so that what is above it thins away into the form.
    fn under(&self, line: &[Vec2], curl: f32) -> Region {
        const FAR_BELOW: f32 = -2.6;
        let turn = |shift: f32| line[1..].iter().map(move |place| *place + Vec2::X * shift);
        let seen = [-360.0, 0.0, 360.0]
            .into_iter()
            .flat_map(turn)
            .map(|place| place - Vec2::X * self.view_deg(place.y));
        let seen: Vec<_> = seen.collect();
        let first = seen
            .iter()
            .rposition(|place| place.x < -EDGE_DEG)
            .unwrap_or(0);
        let last = first
            + seen[first..]
                .iter()
                .position(|place| place.x > EDGE_DEG)
                .unwrap_or(1);
        let at_edge = |a: Vec2, b: Vec2, edge_deg: f32| {
            a.lerp(b, (edge_deg - a.x) / (b.x - a.x)).with_x(edge_deg)
        };
        let ends = [
            at_edge(seen[first], seen[first + 1], -EDGE_DEG),
            at_edge(seen[last - 1], seen[last], EDGE_DEG),
        ];
        let across: Vec<_> = [ends[0]]
            .into_iter()
            .chain(seen[first + 1..last].iter().copied())
            .chain([ends[1]])
            .collect();
        let drawn = |seen: Vec2| self.lens.point(self.seen_m(seen, 0.0));
        let (top, bottom) = (self.rings[self.rings.len() - 1], self.rings[0]);
        let up = (self.lens.point(top.centre_m) - self.lens.point(bottom.centre_m))
            / (top.at - bottom.at);
        let out = -up.normalize_or(Vec2::Y).perp() * self.widest_m;
        let wing = |end: Vec2| {
            let (root, out) = (drawn(end), out * end.x.signum());
            let tip = root + out * 1.6 + up * curl;
            let mut wing = arc(root, root + out * 0.26, root + out * 0.3 + up * curl, 10);
            wing.extend([
                tip,
                tip + up * (FAR_BELOW - curl - end.y.max(FAR_BELOW + 0.2)),
            ]);
            wing
        };
        let middle = in_pieces(&across, false).into_iter().map(drawn);
        inside(
            wing(ends[0])
                .into_iter()
                .rev()
                .chain(middle)
                .chain(wing(ends[1]))
                .collect(),
        )
    }

    fn band(&self, from: f32, to: f32) -> Vec<Vec2> {
        self.band_reaching(from, to, BEYOND_DEG)
    }

    fn close_band(&self, from: f32, to: f32) -> Vec<Vec2> {
        let share = self.ring_at(from).side_m.length() / self.widest_m;
        self.band_reaching(
            from,
            to,
            lerp(EDGE_DEG, BEYOND_DEG, share * share * share * 0.4),
        )
    }
}
