//! The head: skull, cheeks and jaw, ears, nose and facial hair, and the order that the rest of the face goes on in.

use super::canvas::{Canvas, Form, Join, Sheet};
use super::loft::Loft;
use super::{Part, Sitter, hair, headwear};
use crate::Side;
use crate::design::chart::Chart;
use crate::design::pen::Mark;
use crate::design::sections::{self, NECK_TOP};
use crate::design::shape::{Fineness, Oval, arc, inside};
use crate::design::visage::{EAR_RADII, Visage};
use crate::design::{eyes, mess, mouth};
use crate::rig::{CurvePoint, HEAD, Lump};
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::FacialHair;
use reelwright_util::Srgba;
use reelwright_util::math::ramp;

/// In head space: where the line of the jaw gives way to the neck.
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
        let (frame, size_m) = (&sitter.pose.head, sitter.figure.head_m);
        let [loft, scalp] =
            sections::head(sitter.figure, sitter.pose).map(|rings| Loft::new(rings, &sitter.lens));
        let part = |from: f32, to: f32| fine.smooth_hull(&loft.ovals(from, to), size_m);
        let region = part(loft.rings[0].at, HOLLOW + 0.03).plus(&part(HOLLOW - 0.03, 0.5));
        let toward = frame
            .inverse()
            .transform_vector3(sitter.lens.toward(frame.translation.into()))
            .normalize();
        Head {
            sitter,
            loft,
            scalp,
            region,
            size_m,
            fine,
            toward,
        }
    }

    pub fn visage(&self) -> Visage<'_> {
        let Sitter {
            figure,
            state,
            pose,
            lens,
            ..
        } = self.sitter;
        Visage {
            figure,
            state,
            pose,
            skull: &self.loft,
            scalp: &self.scalp,
            region: &self.region,
            size_m: self.size_m,
            fine: self.fine,
            toward: self.toward,
            gaze: lens.vector(pose.eye_m(), pose.face.gaze),
        }
    }

    pub fn curve(&self, points: &[CurvePoint], closed: bool) -> Vec<Vec2> {
        self.fine.curve(points, closed, self.size_m * 0.15)
    }

    pub fn ovals(&self, lumps: &[Lump]) -> Vec<Oval> {
        lumps
            .iter()
            .map(|lump| self.sitter.lens.lump(&self.sitter.pose.head, lump))
            .collect()
    }

    /// A point of head space, on the card.
    pub fn point(&self, point: Vec3) -> Vec2 {
        self.sitter
            .lens
            .point(self.sitter.pose.head.transform_point3(point))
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

    pub fn breadth(&self) -> f32 {
        sections::breadth(&self.scalp, self.size_m)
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
        canvas.begin(
            Part::Face,
            if sunk || faces_away {
                Sheet::FarSide
            } else {
                Sheet::Head
            },
            0.0,
        );
        let ears = Side::BOTH.into_iter().filter(|_| !hair.covers_ears);
        let (near_ears, far_ears): (Vec<_>, Vec<_>) = ears
            .partition(|side| self.toward.x * side.sign() > if faces_away { -0.15 } else { 0.3 });
        far_ears
            .iter()
            .for_each(|&side| canvas.paint(&self.ear(side, canvas)));
        let (nose, nose_behind) = (self.nose(), self.toward.z < -0.15);
        if nose_behind {
            canvas.paint(&nose);
        }
        let visage = self.visage();
        let mut skull = Form::new(self.region.clone(), figure.skin, self.size_m * 0.2);
        skull.casts = hair
            .front
            .iter()
            .chain(hat.iter().flat_map(|hat| &hat.forms))
            .map(|form| canvas.cast(&form.region, self.size_m * 0.045))
            .collect();
        skull.joins.push(Join {
            into: self.neck(),
            centre: self.point(NAPE),
            radius_m: self.size_m * 0.13,
        });
        skull.marks = visage.complexion(&canvas.pen);
        skull.marks.extend(mess::smudges(&visage));
        canvas.paint(&skull);

        let beard = self.beard(canvas);
        beard.iter().for_each(|beard| canvas.paint(beard));
        let face = beard.map_or(self.region.clone(), |beard| beard.region.plus(&self.region));
        if self.toward.z > -0.6 {
            let features = [
                eyes::eyes(&visage, &canvas.pen),
                mouth::mouth(&visage, &canvas.pen),
            ]
            .concat();
            canvas.mark(&[Mark::Within(
                face.outlines().first().cloned().unwrap_or_default(),
                features,
            )]);
        }
        self.moustache(canvas)
            .iter()
            .for_each(|moustache| canvas.paint(moustache));
        if !nose_behind {
            canvas.paint(&nose);
        }
        let sheet = if sunk { Sheet::FarSide } else { Sheet::Head };
        canvas.begin(Part::Hair, sheet, 0.0);
        hair.front.iter().for_each(|form| canvas.paint(form));
        canvas.begin(Part::Brows, sheet, 0.0);
        canvas.mark(&eyes::brows(&visage, &canvas.pen));
        canvas.begin(Part::Headwear, sheet, 0.0);
        near_ears
            .iter()
            .for_each(|&side| canvas.paint(&self.ear(side, canvas)));
        headwear::glasses(self, canvas);
        mess::lumps(&visage)
            .into_iter()
            .for_each(|(region, color)| {
                canvas.paint(&Form::new(region, color, self.size_m * 0.05))
            });
        hat.iter()
            .flat_map(|hat| &hat.forms)
            .for_each(|form| canvas.paint(form));
        headwear::goggles(
            self,
            hat.as_ref().map(|hat| &hat.crown).or(hair.mass.as_ref()),
            canvas,
        );
    }

    fn nose(&self) -> Form {
        let (figure, lens) = (self.sitter.figure, &self.sitter.lens);
        let root_m = self.loft.spot_m(Vec2::new(0.0, HEAD.nose_line), 0.0);
        let on_skin_m =
            self.loft.ring_at(HEAD.nose_line).centre_m + self.loft.ring_at(HEAD.nose_line).front_m;
        let root_m = on_skin_m.lerp(root_m, ramp(-0.1, 0.0, self.toward.z));
        let character_from_nose = Affine3A {
            translation: root_m.into(),
            ..self.sitter.pose.head
        };
        let ovals: Vec<_> = HEAD.noses[&figure.head.nose]
            .iter()
            .map(|lump| lens.lump(&character_from_nose, lump))
            .collect();
        let mut nose = Form::new(self.fine.hull(&ovals), figure.skin, self.size_m * 0.05);
        // The line stays on the underside and on the side that it points to; the bridge and the near side melt away.
        let pointing = lens.vector(
            root_m,
            self.sitter
                .pose
                .head
                .transform_vector3(Vec3::new(0.0, -0.036, 0.12)),
        );
        let bridge = nose
            .region
            .mapped(|point| point - pointing * 0.45)
            .grown(self.size_m * 0.002);
        let into = bridge.within(&self.region);
        let centre = ovals[0].centre - pointing * 0.25;
        nose.joins.push(Join {
            into,
            centre,
            radius_m: nose
                .region
                .bounds()
                .map_or(0.0, |(least, most)| (most - least).max_element() * 0.72),
        });
        nose.marks = mess::smudges(&self.visage());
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
        let (figure, frame, centre) = (
            self.sitter.figure,
            &self.sitter.pose.head,
            self.visage().ear(),
        );
        let radii_m = EAR_RADII.map(|radius| frame.transform_vector3(side.outward(radius)));
        let oval = self
            .sitter
            .lens
            .oval(frame.transform_point3(side.outward(centre)), radii_m);
        let mut ear = Form::new(self.fine.hull(&[oval]), figure.skin, self.size_m * 0.05);
        let place = |up: f32, out: f32| {
            self.point(side.outward(centre + EAR_RADII[0] * up + EAR_RADII[1] * out))
        };
        if self.toward.z > -0.45 {
            ear.joins.push(Join {
                into: self.region.clone(),
                centre: place(-0.2, -1.3),
                radius_m: self.size_m * 0.062,
            });
            ear.marks.push(Mark::Fold(
                arc(place(0.45, -0.35), place(0.85, 0.85), place(-0.4, 0.25), 10),
                canvas.pen.width_m,
                canvas.ink(figure.skin),
            ));
            ear.marks.push(Mark::Fold(
                arc(place(0.15, -0.3), place(0.1, 0.3), place(-0.35, -0.15), 6),
                canvas.pen.width_m * 0.8,
                canvas.ink(figure.skin),
            ));
        }
        ear
    }

    fn beard(&self, canvas: &Canvas) -> Option<Form> {
        let (figure, jaw) = (self.sitter.figure, self.sitter.pose.face.mouth.jaw);
        (figure.head.facial_hair == FacialHair::Beard).then(|| {
            let lumps: Vec<_> = HEAD
                .beard
                .iter()
                .map(|lump| Lump(lump.0 - Vec3::Y * jaw, lump.1))
                .collect();
            let mass = [
                self.ovals(&lumps),
                self.loft
                    .padded(self.size_m * 0.03)
                    .ovals(self.loft.rings[0].at, 0.0),
            ]
            .concat();
            let jawline = self.scalp.under(&self.curve(&HEAD.beard_line, false), 0.0);
            let mass = self.fine.smooth_hull(&mass, self.size_m);
            let mut beard = Form {
                kin: vec![self.region.clone()],
                ..Form::new(mass.within(&jawline), figure.hair, self.size_m * 0.26)
            };
            beard.marks = self.visage().beard_strands(&canvas.pen);
            beard
        })
    }

    fn moustache(&self, canvas: &Canvas) -> Option<Form> {
        const LIFT: f32 = 0.045;
        let (figure, visage) = (self.sitter.figure, self.visage());
        let (outline, strands) = visage.moustache()?;
        let mut form = Form::new(
            inside(visage.plate(&outline, LIFT)),
            figure.hair,
            self.size_m * 0.05,
        );
        let fold = |strand: Vec<Vec2>| {
            Mark::Fold(
                visage.line(&strand, LIFT),
                canvas.pen.width_m * 0.8,
                canvas.ink(figure.hair),
            )
        };
        form.marks = strands.map(fold).into();
        Some(form)
    }
}
