//! The head: the skull with the face set into it, the ears, the nose and facial hair.

use super::rings::{capped, fitted, padded, round_lumps};
use super::surface::{Knot, Surface};
use super::unrolled::{BEYOND, Unrolled};
use super::{Piece, Sitting, hair, headwear};
use crate::Side;
use crate::design::chart::Chart;
use crate::design::curve::quadratic_bezier;
use crate::design::curve::steps;
use crate::design::face::FaceLayout;
use crate::design::hair::skull_scale;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::ring::Ring;
use crate::design::{brows, complexion, ear, eyes, facial_hair, mess, mouth, sections};
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::FacialHair;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::{lerp, ramp, sin_deg, smoothstep};
use reelwright_util::polygon::sides;

/// The key wraps this much further round a head than round a limb, so that the face stays in the light.
pub const HEAD_WRAP: f32 = 0.26;
/// Seen from the side, the mouth slides this far round toward the viewer, as an animator would slide it.
const MOUTH_CHEAT_DEG: f32 = 20.0;

/// What all that goes on a head is fitted to.
pub struct Head<'a> {
    pub sitting: &'a Sitting<'a>,
    pub skull: &'a Unrolled,
    pub visage: FaceLayout<'a>,
    /// What the rig's hair and hats are stretched by.
    pub wide: Vec3,
}

pub fn build(sitting: &Sitting, pieces: &mut Vec<Piece>) {
    let Sitting {
        figure,
        state,
        pose,
        pen,
        ..
    } = sitting;
    let [skull, scalp] = [sections::skull(figure, pose), sections::scalp(figure, pose)];
    let rings = capped(
        fitted(&skull, pen.resolution),
        [Some(0.1); 2],
        figure.head_m,
        pen.resolution,
    );
    let mut skull = Unrolled::new(rings, figure.head_m, pen.resolution);
    // The chart is true at the eyes, so that an iris is round.
    skull.scale_m.x = skull
        .ring_at(figure.rig.head.eye_line)
        .side_m
        .length()
        .to_radians();
    let (scalp, region) = (skull.through(scalp), skull.stretch(-BEYOND, BEYOND));
    let in_head = |way: Vec3| {
        pose.head
            .inverse()
            .transform_vector3(way)
            .normalize_or(Vec3::Z)
    };
    let visage = FaceLayout {
        figure,
        state,
        pose,
        skull: &skull,
        scalp: &scalp,
        region: &region,
        resolution: pen.resolution,
        toward_viewer: in_head(sitting.toward_eye),
        gaze: in_head(pose.face.gaze).truncate(),
    };
    let head = Head {
        sitting,
        skull: &skull,
        visage,
        wide: skull_scale(&visage),
    };

    let hat = headwear::hat(&head, pieces);
    let hair = hair::build(&head, hat.as_ref(), pieces);
    let casts = hat.iter().chain(&hair).map(|over| {
        over.region
            .mapped(|spot_m| spot_m + sitting.cast_m(figure.head_m * 0.05))
    });
    let slide = Vec2::X
        * MOUTH_CHEAT_DEG
        * visage.toward_viewer.x
        * visage.toward_viewer.x.abs()
        * skull.scale_m.x;
    let mut mouth = mouth::marks(&visage, pen);
    for mark in &mut mouth {
        mark.translate(slide);
    }
    pieces.push(Piece {
        marks: [complexion::marks(&visage, pen), mess::smudges(&visage)].concat(),
        casts: casts.collect(),
        features: [
            eyes::marks(&visage, pen),
            mouth.clone(),
            brows::marks(&visage, pen),
        ]
        .concat(),
        ..head.rounded(Part::Face, Surface::ringed(&skull), figure.skin)
    });
    pieces.push(head.nose());
    pieces.extend(
        Side::BOTH
            .into_iter()
            .filter(|_| !hair::covers_ears(figure))
            .map(|side| head.ear(side)),
    );
    pieces.extend(
        head.beard(mouth)
            .into_iter()
            .chain(head.moustache())
            .chain(head.splat()),
    );
    headwear::glasses(&head, pieces);
    headwear::goggles(
        &head,
        hat.or(hair).map_or(skull.clone(), |over| over.chart),
        pieces,
    );
}

/// Hair or a hat: the surface that it is cut from, and the part of the chart that it covers.
pub struct Covering {
    pub chart: Unrolled,
    pub region: Region,
}

impl Head<'_> {
    pub fn frame(&self) -> &Affine3A {
        &self.sitting.pose.head
    }

    /// A piece that is shaded as if it were part of one ball.
    pub fn rounded(&self, part: Part, surface: Surface, color: reelwright_util::Srgba) -> Piece {
        let lean = |knot: &Knot| {
            (knot.point_m - Vec3::from(self.frame().translation)).normalize_or_zero()
                + knot.normal * 0.5
        };
        Piece {
            wrap: HEAD_WRAP,
            ..Piece::new(part, surface.leaning(lean), color)
        }
    }

    fn nose(&self) -> Piece {
        let (figure, root_m) = (
            self.sitting.figure,
            self.skull
                .point_m(Vec2::Y * self.sitting.figure.rig.head.nose_line, 0.0),
        );
        let frame = Affine3A {
            translation: root_m.into(),
            ..*self.frame()
        };
        let nose = Surface::hull(
            &frame,
            &figure.rig.head.noses[&figure.head.nose],
            self.visage.resolution,
        );
        // Its underside is its one shadow, from any side.
        let up = self.frame().transform_vector3(Vec3::Y).normalize();
        let nose = nose.shadowed(|knot| knot.normal.dot(up) + 0.45);
        let color = mess::on_nose(&self.visage).map_or(figure.skin, |smudge| {
            figure.skin.mix(smudge.opaque(), smudge.alpha())
        });
        Piece {
            wrap: 0.45,
            glossy: true,
            ..Piece::new(Part::Nose, nose, color)
        }
    }

    fn ear(&self, side: Side) -> Piece {
        /// Its folds, each as a parabola of `[outward, upward]` in its own radii, and the weight of the line.
        const FOLDS: [([(f32, f32); 3], f32); 2] = [
            ([(-0.35, 0.45), (0.85, 0.85), (0.25, -0.4)], 1.0),
            ([(-0.3, 0.15), (0.3, 0.1), (-0.15, -0.35)], 0.8),
        ];
        let (figure, pen) = (self.sitting.figure, &self.sitting.pen);
        let [up, out, front] =
            ear::RADII.map(|radius| self.frame().transform_vector3(side.outward(radius)));
        let centre_m = self
            .frame()
            .transform_point3(side.outward(ear::centre(&self.visage)));
        let frame =
            Affine3A::from_cols(out.into(), up.into(), (front * 0.7).into(), centre_m.into());
        let chart = Unrolled::new(
            round_lumps(
                &frame,
                &[Ellipsoid::new(Vec3::ZERO, Vec3::ONE)],
                pen.resolution,
            ),
            up.length(),
            pen.resolution,
        );
        let fold = |(points, weight): ([(f32, f32); 3], f32)| {
            let [from, control, to] = points.map(Vec2::from);
            let places: Vec<_> = quadratic_bezier([from, control, to], 8)
                .iter()
                .map(|point| chart.place_on_front(point.x * out.length(), point.y))
                .collect();
            chart
                .polyline(&places, 0.0)
                .into_iter()
                .map(move |line| Mark::brush(line, pen.width_m * weight, pen.ink(figure.skin)))
        };
        Piece {
            marks: FOLDS.into_iter().flat_map(fold).collect(),
            ..self.rounded(Part::Ear(side), Surface::ringed(&chart), figure.skin)
        }
    }

    /// The mouth is set into a full beard too.
    fn beard(&self, mouth: Vec<Mark>) -> Option<Piece> {
        const LIFT: f32 = 0.022;
        let (figure, pen, jaw) = (
            self.sitting.figure,
            &self.sitting.pen,
            self.sitting.pose.face.mouth.jaw,
        );
        (figure.head.facial_hair == FacialHair::Beard).then(|| {
            // A lump round the cranium only carries the rings up past the sideburns.
            let lumps = figure
                .rig
                .head
                .beard
                .iter()
                .map(|lump| Ellipsoid::new(lump.centre - Vec3::Y * jaw, lump.radii))
                .chain([Ellipsoid::new(Vec3::ZERO, Vec3::splat(0.25))]);
            let chart = self.skull.through(round_lumps(
                self.frame(),
                &lumps.collect::<Vec<_>>(),
                pen.resolution,
            ));
            let chin = self.skull.rings[0].at;
            let surface = Surface::moulded(&chart, |place, centre_m, point_m| {
                let skin_m = self
                    .skull
                    .point_m(place.with_y(place.y.max(chin)), LIFT * figure.head_m);
                let (outward, radius_m) = (point_m - centre_m).normalize_and_length();
                let buried = smoothstep(
                    -0.02,
                    0.02,
                    ((skin_m - centre_m).dot(outward) - radius_m) / figure.head_m,
                );
                point_m.lerp(
                    skin_m,
                    (buried * ramp(chin, chin + 0.1, place.y))
                        .max(smoothstep(-0.45, -0.3, place.y)),
                )
            });
            Piece {
                trim: Some(
                    chart
                        .region_below(&self.visage.spline(&figure.rig.head.beard_line, false), 0.0),
                ),
                lining: Some(figure.hair),
                marks: facial_hair::beard_strands(&self.visage, pen),
                features: mouth,
                ..self.rounded(Part::FacialHair, surface, figure.hair)
            }
        })
    }

    /// Its rings stand side by side across the lip, each as tall as the outline is there.
    fn moustache(&self) -> Option<Piece> {
        /// In heads: the most that it stands off the lip, and the height of the ring of the skull that it follows.
        const DEPTH: f32 = 0.042;
        const FOLLOWS: f32 = -0.25;
        let (figure, pen) = (self.sitting.figure, &self.sitting.pen);
        let facial_hair::Moustache { outline, strands } = facial_hair::moustache(&self.visage)?;
        let (up, tip) = (
            self.frame().transform_vector3(Vec3::Y),
            outline.iter().map(|point| point.x).fold(0.0, f32::max),
        );
        let ring = |across: f32| {
            let crossings = sides(&outline).filter(|(a, b)| (a.x > across) != (b.x > across));
            let heights = crossings.map(|(a, b)| lerp(a.y, b.y, ramp(a.x, b.x, across)));
            let [low, high] = heights.fold([f32::MAX, f32::MIN], |[low, high], height| {
                [low.min(height), high.max(height)]
            });
            let place = self.skull.place_on_front(across * figure.head_m, FOLLOWS);
            let [skin_m, off_m] =
                [0.0, figure.head_m].map(|lift_m| self.skull.point_m(place, lift_m));
            let (half, outward) = (((high - low) / 2.0).max(1e-3), off_m - skin_m);
            let centre_m = skin_m + up * (low.midpoint(high) - FOLLOWS) + outward * DEPTH * 0.6;
            Ring {
                at: across,
                centre_m,
                side_m: up * half,
                front_m: outward * half.min(DEPTH),
                axial_m: Vec3::ZERO,
            }
        };
        let rows = (2 * pen.resolution.columns(tip * figure.head_m)).min(72);
        let rings = steps(rows).map(|share| {
            ring(tip * 0.995 * lerp(sin_deg(lerp(-90.0, 90.0, share)), 2.0 * share - 1.0, 0.6))
        });
        let chart = Unrolled::new(rings.collect(), figure.head_m, pen.resolution);
        let strand = |strand: &Vec<Vec2>| {
            let place = |point: &Vec2| {
                let height_m = self.frame().transform_point3(Vec3::Y * point.y)
                    - chart.ring_at(point.x).centre_m;
                chart.place_on_front(height_m.dot(up.normalize()), point.x)
            };
            chart.polyline(&strand.iter().map(place).collect::<Vec<_>>(), 0.0)
        };
        let marks = strands
            .iter()
            .flat_map(strand)
            .map(|line| Mark::brush(line, pen.width_m * 0.8, pen.ink(figure.hair)))
            .collect();
        let surface = Surface::ringed(&chart).shadowed(|knot| (knot.place.x + 38.0) / 60.0);
        Some(Piece {
            marks,
            ..self.rounded(Part::FacialHair, surface, figure.hair)
        })
    }

    /// Snow or cream.
    fn splat(&self) -> Option<Piece> {
        let (region, color) = mess::lumps(&self.visage)?;
        let surface = Surface::ringed(&self.skull.through(padded(
            &self.skull.rings,
            mess::LUMP_LIFT * self.visage.figure.head_m,
        )));
        Some(Piece {
            trim: Some(region),
            lining: Some(color),
            ..self.rounded(Part::Headwear, surface, color)
        })
    }
}
