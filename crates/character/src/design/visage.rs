//! The face. Features are laid out on a flat one, `[heads to the character's left, heads up]`, and wrapped round the skull.

use super::chart::Chart;
use super::pen::{Mark, Pen};
use super::shape::{Fineness, arc};
use crate::rig::{CurvePoint, HEAD};
use crate::{ActorState, Figure, Pose, Side};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::FacialHair;
use reelwright_util::{Seed, Srgba};

const BLUSH: Srgba = Srgba::rgb(0xf0566a);
/// The left ear's radii: upward, and out and back from the skull.
pub const EAR_RADII: [Vec3; 3] = [
    Vec3::new(0.012, 0.092, -0.012),
    Vec3::new(0.042, 0.0, -0.05),
    Vec3::new(0.036, 0.0, 0.03),
];

/// All that a face is drawn from.
#[derive(Clone, Copy)]
pub struct Visage<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub pose: &'a Pose,
    pub skull: &'a dyn Chart,
    pub scalp: &'a dyn Chart,
    /// All of the skull, on its chart.
    pub region: &'a Region,
    /// One head, in metres.
    pub size_m: f32,
    pub fine: Fineness,
    /// The direction to the viewer, in head space.
    pub toward: Vec3,
    /// The way the eyes look, on the skull's chart.
    pub gaze: Vec2,
}

impl Visage<'_> {
    /// The places on the skull of points on the flat face.
    pub fn wrapped(&self, points: &[Vec2]) -> Vec<Vec2> {
        points
            .iter()
            .map(|point| self.skull.on_front(point.x * self.size_m, point.y))
            .collect()
    }

    /// A shape on the flat face, as it is drawn. It is empty when out of sight.
    pub fn patch(&self, points: &[Vec2]) -> Vec<Vec2> {
        self.skull
            .patch(&self.wrapped(points))
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    /// A shape that stands `lift` heads off the face.
    pub fn plate(&self, points: &[Vec2], lift: f32) -> Vec<Vec2> {
        self.skull
            .plate(&self.wrapped(points), lift * self.size_m)
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    pub fn line(&self, points: &[Vec2], lift: f32) -> Vec<Vec2> {
        self.skull
            .line(&self.wrapped(points), lift * self.size_m)
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    /// An ellipse on the flat face.
    pub fn ellipse(&self, centre: Vec2, radii: Vec2) -> Vec<Vec2> {
        self.fine
            .ellipse(centre, radii, radii.max_element() * self.size_m)
    }

    pub fn curve(&self, points: &[CurvePoint], closed: bool) -> Vec<Vec2> {
        self.fine.curve(points, closed, self.size_m * 0.15)
    }

    /// Cheeks, blush and stubble.
    pub fn complexion(&self, pen: &Pen) -> Vec<Mark> {
        const CHEEK: Vec2 = Vec2::new(0.255, -0.215);
        const CHEEK_RADII: Vec2 = Vec2::new(0.085, 0.05);
        let (figure, expression) = (self.figure, &self.pose.face.expression);
        let mut marks = Vec::new();
        if figure.head.facial_hair == FacialHair::Stubble {
            let jaw = self.scalp.under(&self.curve(&HEAD.beard_line, false), 0.0);
            let mut specks = vec![Mark::Patch(
                self.region.outlines().first().cloned().unwrap_or_default(),
                figure.hair.faded(0.22),
            )];
            for seed in (0..44).map(|index| Seed(index).named("stubble")) {
                let place = Vec2::new(seed.at(0).range(-80.0, 80.0), seed.at(1).range(-0.48, -0.2));
                let bristle = self
                    .skull
                    .line(&[place, place + Vec2::new(place.x / 80.0, -0.016)], 0.0);
                specks.extend(bristle.into_iter().map(|line| {
                    Mark::Seam(
                        line,
                        self.size_m * 0.005,
                        figure.hair.mix(pen.ink(figure.hair), 0.5),
                    )
                }));
            }
            marks.extend(
                jaw.outlines()
                    .first()
                    .map(|outline| Mark::Within(outline.clone(), specks)),
            );
        }
        for side in Side::BOTH {
            let cheek = (CHEEK + Vec2::Y * 0.02 * expression.squint) * Vec2::new(side.sign(), 1.0);
            let glow = (0.1 + 0.42 * expression.blush).clamp(0.0, 1.0);
            marks.push(Mark::Patch(
                self.patch(&self.ellipse(cheek, CHEEK_RADII * (1.0 + 0.25 * expression.blush))),
                BLUSH.faded(glow),
            ));
            for across in [-0.04, 0.0, 0.04]
                .into_iter()
                .filter(|_| expression.blush > 0.6)
            {
                let hatch = [-1.0, 0.0, 1.0]
                    .map(|end| cheek + Vec2::new(across + 0.012 * end, 0.022 * end));
                marks.push(Mark::Fold(
                    self.line(&hatch, 0.0),
                    pen.width_m,
                    BLUSH.mix(pen.ink(figure.skin), 0.3),
                ));
            }
        }
        marks
    }

    /// The middle of the left ear, in head space.
    pub fn ear(&self) -> Vec3 {
        const AT: Vec2 = Vec2::new(-0.04, -0.075);
        Vec3::new(
            self.skull.ring_at(AT.y).side_m.length() / self.size_m,
            AT.y,
            AT.x,
        ) + EAR_RADII[1] * 0.55
    }

    /// The lines on a full beard.
    pub fn beard_strands(&self, pen: &Pen) -> Vec<Mark> {
        /// Where each starts, on the scalp.
        const ROOTS: [(f32, f32); 5] = [
            (-48.0, -0.34),
            (-26.0, -0.47),
            (-4.0, -0.52),
            (20.0, -0.49),
            (44.0, -0.37),
        ];
        let strand = |(round_deg, at): (f32, f32)| {
            let [root, middle, tip] =
                [(1.0, 0.0), (1.0, 0.06), (0.8, 0.11)].map(|(inward, down)| {
                    Vec2::new(round_deg * inward, at - self.pose.face.mouth.jaw - down)
                });
            self.scalp.line(&arc(root, middle, tip, 6), 0.0)
        };
        ROOTS
            .into_iter()
            .flat_map(strand)
            .map(|line| Mark::Fold(line, pen.width_m, pen.ink(self.figure.hair)))
            .collect()
    }

    /// A moustache's outline and its strands, on the flat face.
    pub fn moustache(&self) -> Option<(Vec<Vec2>, [Vec<Vec2>; 4])> {
        let scale = match self.figure.head.facial_hair {
            FacialHair::Walrus => Vec2::ONE,
            FacialHair::Beard => Vec2::new(0.8, 0.62),
            FacialHair::None | FacialHair::Stubble => return None,
        };
        // Its ends ride up with a smile, so that it does not hide the expression.
        let smile = self.pose.face.expression.smile;
        let placed = |points: Vec<Vec2>| {
            let place = |point: Vec2| {
                point * scale + Vec2::Y * (HEAD.nose_line - 0.02 + smile * point.x * point.x * 1.1)
            };
            points.into_iter().map(place).collect()
        };
        let strand = |across: f32| {
            placed(arc(
                Vec2::new(across * 0.6, -0.035),
                Vec2::new(across, -0.05),
                Vec2::new(across * 1.1, -0.105),
                5,
            ))
        };
        Some((
            placed(self.curve(&HEAD.walrus, true)),
            [-0.11, -0.04, 0.05, 0.12].map(strand),
        ))
    }
}
