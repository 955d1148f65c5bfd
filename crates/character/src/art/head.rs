//! The head: skull, cheeks and jaw, ears, nose and facial hair, and the order that the rest of the face goes on in.
//!
//! Features are laid out on a flat face, `[heads to the character's left, heads up]`, and wrapped round the skull.

use super::canvas::{Canvas, Form, Join, Mark, Sheet};
use super::loft::{Loft, Ring, smoothed};
use super::shape::{Fineness, Oval, arc, inside};
use super::{Part, Sitter, eyes, hair, headwear, mess, mouth};
use crate::Side;
use crate::rig::{CurvePoint, HEAD, Lump};
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::FacialHair;
use reelwright_util::math::{ramp, smoothstep};
use reelwright_util::{Seed, Srgba};

const BLUSH: Srgba = Srgba::rgb(0xf0566a);
/// In head space: where the neck enters the skull, and where the line of the jaw gives way to it.
pub const NECK_TOP: Vec3 = Vec3::new(0.0, -0.2, -0.08);
const NAPE: Vec3 = Vec3::new(0.0, -0.26, -0.26);

pub struct Head<'a> {
    pub sitter: &'a Sitter<'a>,
    /// Along it, places are heights in head space.
    pub loft: Loft,
    /// The same, but as wide below the ears as at them: the surface that hair hangs on.
    pub scalp: Loft,
    pub region: Region,
    /// One head, in metres.
    pub size_m: f32,
    pub fine: Fineness,
    /// The direction to the viewer, in head space.
    pub toward: Vec3,
}

impl<'a> Head<'a> {
    pub fn new(sitter: &'a Sitter<'a>, fine: Fineness) -> Head<'a> {
        /// The cranium and the jaw are each convex, and meet in a slight hollow at the eyes.
        const HOLLOW: f32 = 0.0;
        let (frame, size_m, face) = (&sitter.pose.head, sitter.figure.head_m, &sitter.pose.face);
        let sections = || HEAD.sections.iter().zip(&HEAD.shapes[&sitter.figure.head.shape]);
        let ring = |at: f32, centre: Vec3, width: f32, depth: f32| Ring {
            at,
            centre_m: frame.transform_point3(centre),
            side_m: frame.transform_vector3(Vec3::X * width),
            front_m: frame.transform_vector3(Vec3::Z * depth),
            swell_m: frame.transform_vector3(Vec3::Y * 0.012),
        };
        let rings = sections().map(|(section, width)| {
            let jaw = face.mouth.jaw * ramp(HEAD.nose_line, -0.45, section.x);
            let cheeks = 0.014 * face.expression.squint * smoothstep(0.2, 0.0, (section.x - HEAD.nose_line).abs());
            ring(section.x - jaw, Vec3::new(0.0, section.x - jaw, section.z), width + cheeks, section.y)
        });
        let loft = Loft::new(smoothed(&rings.collect::<Vec<_>>()), &sitter.lens);
        let above = || sections().filter(|(section, _)| section.x >= 0.0);
        let hanging =
            above().take(1).map(|(section, width)| ring(-1.0, Vec3::new(0.0, -1.0, section.z), *width, section.y));
        let upper =
            above().map(|(section, width)| ring(section.x, Vec3::new(0.0, section.x, section.z), *width, section.y));
        let scalp = Loft::new(hanging.chain(smoothed(&upper.collect::<Vec<_>>())).collect(), &sitter.lens);
        let part = |from: f32, to: f32| fine.smooth_hull(&loft.ovals(from, to), size_m);
        let region = part(loft.rings[0].at, HOLLOW + 0.03).plus(&part(HOLLOW - 0.03, 0.5));
        let toward = frame.inverse().transform_vector3(sitter.lens.toward(frame.translation.into())).normalize();
        Head { sitter, loft, scalp, region, size_m, fine, toward }
    }

    /// The places on the skull of points on the flat face.
    pub fn wrapped(&self, points: &[Vec2]) -> Vec<Vec2> {
        points.iter().map(|point| self.loft.on_front(point.x * self.size_m, point.y)).collect()
    }

    /// A shape on the flat face, as it is drawn. It is empty when out of sight.
    pub fn patch(&self, points: &[Vec2]) -> Vec<Vec2> {
        self.loft.patch(&self.wrapped(points)).into_iter().next().unwrap_or_default()
    }

    /// A shape that stands `lift` heads off the face.
    pub fn plate(&self, points: &[Vec2], lift: f32) -> Vec<Vec2> {
        self.loft.plate(&self.wrapped(points), lift * self.size_m).into_iter().next().unwrap_or_default()
    }

    pub fn line(&self, points: &[Vec2], lift: f32) -> Vec<Vec2> {
        self.loft.line(&self.wrapped(points), lift * self.size_m).into_iter().next().unwrap_or_default()
    }

    /// An ellipse on the flat face.
    pub fn ellipse(&self, centre: Vec2, radii: Vec2) -> Vec<Vec2> {
        self.fine.ellipse(centre, radii, radii.max_element() * self.size_m)
    }

    pub fn curve(&self, points: &[CurvePoint], closed: bool) -> Vec<Vec2> {
        self.fine.curve(points, closed, self.size_m * 0.15)
    }

    pub fn ovals(&self, lumps: &[Lump]) -> Vec<Oval> {
        lumps.iter().map(|lump| self.sitter.lens.lump(&self.sitter.pose.head, lump)).collect()
    }

    /// A point of head space, on the card.
    pub fn point(&self, point: Vec3) -> Vec2 {
        self.sitter.lens.point(self.sitter.pose.head.transform_point3(point))
    }

    /// The neck, from the trunk to where it enters the skull.
    pub fn neck(&self) -> Region {
        let (figure, pose) = (self.sitter.figure, self.sitter.pose);
        let radius_m = figure.physique.neck_radius * figure.girth_m;
        self.fine.hull(
            &[pose.trunk.neck_m, pose.head.transform_point3(NECK_TOP)]
                .map(|end_m| self.sitter.lens.ball(end_m, radius_m)),
        )
    }

    /// How much wider than the rig's hair and hats this skull is.
    pub fn breadth(&self) -> f32 {
        const DRAWN_FOR: f32 = 0.4;
        self.scalp.ring_at(0.15).side_m.length() / self.size_m / DRAWN_FOR
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let (figure, pose, lens) = (self.sitter.figure, self.sitter.pose, &self.sitter.lens);
        let hat = headwear::Hat::new(self, canvas);
        let hair = hair::Hair::new(self, hat.as_ref(), canvas);
        let sunk = (Vec3::from(pose.head.translation) - pose.trunk.neck_m)
            .dot(lens.toward(pose.trunk.neck_m).with_y(0.0))
            < -0.42 * self.size_m;
        canvas.begin(Part::BackHair, Sheet::Behind, 0.0);
        hair.behind.iter().for_each(|form| canvas.paint(form));
        // From behind, the neck and the collar pass in front of the jaw.
        let faces_away = self.toward.z < -0.4;
        canvas.begin(Part::Face, if sunk || faces_away { Sheet::FarSide } else { Sheet::Head }, 0.0);
        let ears = Side::BOTH.into_iter().filter(|_| !hair.covers_ears);
        let (near_ears, far_ears): (Vec<_>, Vec<_>) =
            ears.partition(|side| self.toward.x * side.sign() > if faces_away { -0.15 } else { 0.3 });
        far_ears.iter().for_each(|&side| canvas.paint(&self.ear(side, canvas)));
        let (nose, nose_behind) = (self.nose(), self.toward.z < -0.15);
        if nose_behind {
            canvas.paint(&nose);
        }
        let mut skull = Form::new(self.region.clone(), figure.skin, self.size_m * 0.2);
        skull.casts = hair
            .front
            .iter()
            .chain(hat.iter().flat_map(|hat| &hat.forms))
            .map(|form| canvas.cast(&form.region, self.size_m * 0.045))
            .collect();
        skull.joins.push(Join { into: self.neck(), centre: self.point(NAPE), radius_m: self.size_m * 0.13 });
        skull.marks = self.complexion(canvas);
        skull.marks.extend(mess::smudges(self));
        canvas.paint(&skull);

        let beard = self.beard(canvas);
        beard.iter().for_each(|beard| canvas.paint(beard));
        let face = beard.map_or(self.region.clone(), |beard| beard.region.plus(&self.region));
        if self.toward.z > -0.6 {
            let features = [eyes::eyes(self, canvas), mouth::mouth(self, canvas)].concat();
            canvas.mark(&[Mark::Within(face.outlines().first().cloned().unwrap_or_default(), features)]);
        }
        self.moustache(canvas).iter().for_each(|moustache| canvas.paint(moustache));
        if !nose_behind {
            canvas.paint(&nose);
        }
        let sheet = if sunk { Sheet::FarSide } else { Sheet::Head };
        canvas.begin(Part::Hair, sheet, 0.0);
        hair.front.iter().for_each(|form| canvas.paint(form));
        canvas.begin(Part::Brows, sheet, 0.0);
        canvas.mark(&eyes::brows(self, canvas));
        canvas.begin(Part::Headwear, sheet, 0.0);
        near_ears.iter().for_each(|&side| canvas.paint(&self.ear(side, canvas)));
        headwear::glasses(self, canvas);
        mess::lumps(self, canvas);
        hat.iter().flat_map(|hat| &hat.forms).for_each(|form| canvas.paint(form));
        headwear::goggles(self, hat.as_ref().map(|hat| &hat.crown).or(hair.mass.as_ref()), canvas);
    }

    /// Cheeks, blush and stubble.
    fn complexion(&self, canvas: &Canvas) -> Vec<Mark> {
        const CHEEK: Vec2 = Vec2::new(0.255, -0.215);
        const CHEEK_RADII: Vec2 = Vec2::new(0.085, 0.05);
        let (figure, expression) = (self.sitter.figure, &self.sitter.pose.face.expression);
        let mut marks = Vec::new();
        if figure.head.facial_hair == FacialHair::Stubble {
            let jaw = self.scalp.under(&self.curve(&HEAD.beard_line, false), 0.0);
            let mut specks =
                vec![Mark::Patch(self.region.outlines().first().cloned().unwrap_or_default(), figure.hair.faded(0.22))];
            for seed in (0..44).map(|index| Seed(index).named("stubble")) {
                let place = Vec2::new(seed.at(0).range(-80.0, 80.0), seed.at(1).range(-0.48, -0.2));
                let bristle = self.loft.line(&[place, place + Vec2::new(place.x / 80.0, -0.016)], 0.0);
                specks.extend(
                    bristle.into_iter().map(|line| {
                        Mark::Seam(line, self.size_m * 0.005, figure.hair.mix(canvas.ink(figure.hair), 0.5))
                    }),
                );
            }
            marks.extend(jaw.outlines().first().map(|outline| Mark::Within(outline.clone(), specks)));
        }
        for side in Side::BOTH {
            let cheek = (CHEEK + Vec2::Y * 0.02 * expression.squint) * Vec2::new(side.sign(), 1.0);
            let glow = (0.1 + 0.42 * expression.blush).clamp(0.0, 1.0);
            marks.push(Mark::Patch(
                self.patch(&self.ellipse(cheek, CHEEK_RADII * (1.0 + 0.25 * expression.blush))),
                BLUSH.faded(glow),
            ));
            for across in [-0.04, 0.0, 0.04].into_iter().filter(|_| expression.blush > 0.6) {
                let hatch = [-1.0, 0.0, 1.0].map(|end| cheek + Vec2::new(across + 0.012 * end, 0.022 * end));
                marks.push(Mark::Fold(self.line(&hatch, 0.0), canvas.pen_m, BLUSH.mix(canvas.ink(figure.skin), 0.3)));
            }
        }
        marks
    }

    fn nose(&self) -> Form {
        let (figure, lens) = (self.sitter.figure, &self.sitter.lens);
        let root_m = self.loft.spot_m(Vec2::new(0.0, HEAD.nose_line), 0.0);
        let on_skin_m = self.loft.ring_at(HEAD.nose_line).centre_m + self.loft.ring_at(HEAD.nose_line).front_m;
        let root_m = on_skin_m.lerp(root_m, ramp(-0.1, 0.0, self.toward.z));
        let character_from_nose = Affine3A { translation: root_m.into(), ..self.sitter.pose.head };
        let ovals: Vec<_> =
            HEAD.noses[&figure.head.nose].iter().map(|lump| lens.lump(&character_from_nose, lump)).collect();
        let mut nose = Form::new(self.fine.hull(&ovals), figure.skin, self.size_m * 0.05);
        // The line stays on the underside and on the side that it points to; the bridge and the near side melt away.
        let pointing = lens.vector(root_m, self.sitter.pose.head.transform_vector3(Vec3::new(0.0, -0.036, 0.12)));
        let bridge = nose.region.mapped(|point| point - pointing * 0.45).grown(self.size_m * 0.002);
        let into = bridge.within(&self.region);
        let centre = ovals[0].centre - pointing * 0.25;
        nose.joins.push(Join {
            into,
            centre,
            radius_m: nose.region.bounds().map_or(0.0, |(least, most)| (most - least).max_element() * 0.72),
        });
        nose.marks = mess::smudges(self);
        nose.marks.push(Mark::Patch(
            self.fine.outline(&[Oval::new(
                ovals[1].centre + Vec2::new(-0.01, 0.016) * self.size_m,
                &[Vec2::X * self.size_m * 0.016, Vec2::Y * self.size_m * 0.009],
            )]),
            Srgba::WHITE.faded(0.3),
        ));
        nose
    }

    fn ear(&self, side: Side, canvas: &Canvas) -> Form {
        const AT: Vec2 = Vec2::new(-0.04, -0.075);
        /// Its radii: upward, and out and back from the skull.
        const RADII: [Vec3; 3] =
            [Vec3::new(0.012, 0.092, -0.012), Vec3::new(0.042, 0.0, -0.05), Vec3::new(0.036, 0.0, 0.03)];
        let (figure, frame) = (self.sitter.figure, &self.sitter.pose.head);
        let root = Vec3::new(self.loft.ring_at(AT.y).side_m.length() / self.size_m, AT.y, AT.x);
        let centre = root + RADII[1] * 0.55;
        let radii_m = RADII.map(|radius| frame.transform_vector3(side.outward(radius)));
        let oval = self.sitter.lens.oval(frame.transform_point3(side.outward(centre)), radii_m);
        let mut ear = Form::new(self.fine.hull(&[oval]), figure.skin, self.size_m * 0.05);
        let place = |up: f32, out: f32| self.point(side.outward(centre + RADII[0] * up + RADII[1] * out));
        if self.toward.z > -0.45 {
            ear.joins.push(Join {
                into: self.region.clone(),
                centre: place(-0.2, -1.3),
                radius_m: self.size_m * 0.062,
            });
            ear.marks.push(Mark::Fold(
                arc(place(0.45, -0.35), place(0.85, 0.85), place(-0.4, 0.25), 10),
                canvas.pen_m,
                canvas.ink(figure.skin),
            ));
            ear.marks.push(Mark::Fold(
                arc(place(0.15, -0.3), place(0.1, 0.3), place(-0.35, -0.15), 6),
                canvas.pen_m * 0.8,
                canvas.ink(figure.skin),
            ));
        }
        ear
    }

    fn beard(&self, canvas: &Canvas) -> Option<Form> {
        let (figure, jaw) = (self.sitter.figure, self.sitter.pose.face.mouth.jaw);
        (figure.head.facial_hair == FacialHair::Beard).then(|| {
            let lumps: Vec<_> = HEAD.beard.iter().map(|lump| Lump(lump.0 - Vec3::Y * jaw, lump.1)).collect();
            let mass =
                [self.ovals(&lumps), self.loft.padded(self.size_m * 0.03).ovals(self.loft.rings[0].at, 0.0)].concat();
            let jawline = self.scalp.under(&self.curve(&HEAD.beard_line, false), 0.0);
            let mass = self.fine.smooth_hull(&mass, self.size_m);
            let mut beard = Form {
                kin: vec![self.region.clone()],
                ..Form::new(mass.within(&jawline), figure.hair, self.size_m * 0.26)
            };
            for (round_deg, at) in [(-48.0, -0.34), (-26.0, -0.47), (-4.0, -0.52), (20.0, -0.49), (44.0, -0.37)] {
                let strand = arc(
                    Vec2::new(round_deg, at - jaw),
                    Vec2::new(round_deg, at - jaw - 0.06),
                    Vec2::new(round_deg * 0.8, at - jaw - 0.11),
                    6,
                );
                beard.marks.extend(
                    self.scalp
                        .line(&strand, 0.0)
                        .into_iter()
                        .map(|line| Mark::Fold(line, canvas.pen_m, canvas.ink(figure.hair))),
                );
            }
            beard
        })
    }

    fn moustache(&self, canvas: &Canvas) -> Option<Form> {
        const LIFT: f32 = 0.045;
        let (figure, face) = (self.sitter.figure, &self.sitter.pose.face);
        let scale = match figure.head.facial_hair {
            FacialHair::Walrus => Vec2::ONE,
            FacialHair::Beard => Vec2::new(0.8, 0.62),
            FacialHair::None | FacialHair::Stubble => return None,
        };
        // Its ends ride up with a smile, so that it does not hide the expression.
        let placed = |point: Vec2| {
            point * scale + Vec2::Y * (HEAD.nose_line - 0.02 + face.expression.smile * point.x * point.x * 1.1)
        };
        let outline: Vec<_> = self.curve(&HEAD.walrus, true).into_iter().map(placed).collect();
        let mut form = Form::new(inside(self.plate(&outline, LIFT)), figure.hair, self.size_m * 0.05);
        for across in [-0.11, -0.04, 0.05, 0.12] {
            let strand =
                arc(Vec2::new(across * 0.6, -0.035), Vec2::new(across, -0.05), Vec2::new(across * 1.1, -0.105), 5);
            form.marks.push(Mark::Fold(
                self.line(&strand.into_iter().map(placed).collect::<Vec<_>>(), LIFT),
                canvas.pen_m * 0.8,
                canvas.ink(figure.hair),
            ));
        }
        Some(form)
    }
}
