//! Places a drawn head on the card, from a pose.

use super::bend::rotation_between;
use super::turn::{Slide, Viewpoint, choose};
use crate::art::Subject;
use crate::puppet::parts::HeadView;
use glam::{Affine2, Mat2, Vec2, Vec3};

/// How far the middle of a face slides in a full turn and a full nod, in half faces.
const SLIDE: Vec2 = Vec2::new(0.36, 0.3);
/// The share of the slide that the outline of the head and its hair take.
const OUTLINE_SLIDE: f32 = 0.5;
/// A nose stands out from the face, so it slides further.
const NOSE_SLIDE: f32 = 1.25;
/// How far pupils move in their range, for each unit of the sine of the gaze's angle.
const GAZE_GAIN: Vec2 = Vec2::new(1.7, 2.0);
/// The share of a turn that a drawing cannot show, which the pupils make up for.
const PUPILS_LEAD_TURN: f32 = 0.45;

pub struct PosedHead<'a> {
    pub view: &'a HeadView,
    pub card_from_drawing: Affine2,
    slide: Slide,
    /// Where the pupils are in their range, from -1 to 1.
    pub gaze: Vec2,
}

impl<'a> PosedHead<'a> {
    pub fn new(views: &'a [HeadView], subject: &Subject, from: Viewpoint, scale: Vec2) -> Self {
        let Subject {
            figure,
            pose,
            projection,
            ..
        } = subject;
        let axis = |axis: Vec3| pose.head.transform_vector3(axis).normalize_or(axis);
        let [left, up, forward] = Vec3::AXES.map(axis);
        let (view, suggested) = choose(views, |it| it.yaw_deg, from.yaw_deg(left, forward));
        let pivot_m = pose.head.transform_point3(figure.skull.pivot);
        let rotation = rotation_between(Vec2::Y, projection.vector(pivot_m, up));
        let matrix = Mat2::from_diagonal(scale) * Mat2::from_cols(rotation, rotation.perp());
        let translation_m = projection.point(pivot_m) - matrix * view.pivot_m;
        // The part of a nod that is toward the viewer does not show as a rotation.
        let nod = -up.dot(from.toward);
        let off_face = pose.face.gaze - forward;
        let across = off_face.dot(from.right) + suggested * PUPILS_LEAD_TURN / GAZE_GAIN.x;
        PosedHead {
            view,
            card_from_drawing: Affine2::from_mat2_translation(matrix, translation_m),
            slide: Slide {
                centre_m: view.face.centre(),
                half_size_m: (view.face.size() / 2.0).max(Vec2::splat(f32::EPSILON)),
                shift: Vec2::new(suggested, nod) * SLIDE,
            },
            gaze: (Vec2::new(across, off_face.y) * GAZE_GAIN).clamp_length_max(1.0),
        }
    }

    /// Where a point of the head that is not of a feature is on the card.
    pub fn point(&self, point_m: Vec2) -> Vec2 {
        let slid_m = point_m.lerp(self.slide.point(point_m), OUTLINE_SLIDE);
        self.card_from_drawing.transform_point2(slid_m)
    }

    /// Takes a feature to the card. It slides as one piece, so that it keeps its shape.
    pub fn card_from_feature(&self, centre_m: Vec2) -> Affine2 {
        self.card_from_slid(centre_m, self.slide.point(centre_m))
    }

    pub fn card_from_nose(&self, centre_m: Vec2) -> Affine2 {
        self.card_from_slid(
            centre_m,
            centre_m.lerp(self.slide.point(centre_m), NOSE_SLIDE),
        )
    }

    fn card_from_slid(&self, centre_m: Vec2, slid_m: Vec2) -> Affine2 {
        let narrowed = Mat2::from_diagonal(Vec2::new(self.slide.narrowing(centre_m), 1.0));
        let translation_m = slid_m - narrowed * centre_m;
        self.card_from_drawing * Affine2::from_mat2_translation(narrowed, translation_m)
    }
}

/// A change of shape that leaves one point where it is.
pub fn about(centre_m: Vec2, matrix: Mat2) -> Affine2 {
    Affine2::from_mat2_translation(matrix, centre_m - matrix * centre_m)
}
