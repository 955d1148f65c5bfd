//! The bare head as the viewer sees it, which the face, the hair and hats are all fitted to.
//!
//! *Head space* is measured in heads (the height from chin to crown) from the middle of the skull,
//! with +X to the character's left, +Y up and +Z ahead. Regions are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Loft`] is the surface
//! through a stack of elliptical cross-sections.

use super::loft::Loft;
use super::subject::Subject;
use crate::design::ellipse::Ellipse;
use crate::design::face::FaceLayout;
use crate::design::resolution::Resolution;
use crate::design::sections::{self, NECK_TOP};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::Ellipsoid;

/// The height of the top of the skull.
pub const CROWN: f32 = 0.5;
/// The cranium and the jaw are each convex, and overlap by this much on each side of the middle.
/// Drawing them apart leaves a slight hollow at the eyes.
const HALVES_OVERLAP: f32 = 0.03;
/// The head counts as turned away when the cosine between its front and the viewer is below this.
const TURNED_AWAY_BELOW: f32 = -0.4;

/// The posed skull, projected on to the card.
pub struct Skull<'a> {
    pub subject: &'a Subject<'a>,
    /// The skull's surface. Positions along it are heights in head space.
    pub loft: Loft,
    /// The surface that hair hangs on: the skull, but as wide below the ears as at them.
    pub scalp: Loft,
    pub region: Region,
    /// One head, in metres.
    pub head_m: f32,
    pub resolution: Resolution,
    /// The direction to the viewer, in head space.
    pub toward_viewer: Vec3,
}

impl<'a> Skull<'a> {
    pub fn new(subject: &'a Subject<'a>, resolution: Resolution) -> Skull<'a> {
        let Subject { figure, pose, .. } = subject;
        let loft = Loft::new(sections::skull(figure, pose), &subject.projection);
        let scalp = Loft::new(sections::scalp(figure, pose), &subject.projection);

        let hull = |from, to| resolution.smooth_hull(&loft.ellipses(from, to), figure.head_m);
        let jaw = hull(loft.rings[0].at, HALVES_OVERLAP);
        let cranium = hull(-HALVES_OVERLAP, CROWN);

        let toward_viewer = subject
            .projection
            .toward_viewer(pose.head.translation.into());
        Skull {
            subject,
            loft,
            scalp,
            region: jaw.union(&cranium),
            head_m: figure.head_m,
            resolution,
            toward_viewer: pose
                .head
                .inverse()
                .transform_vector3(toward_viewer)
                .normalize(),
        }
    }

    /// The layout that puts facial features on this skull.
    pub fn face(&self) -> FaceLayout<'_> {
        let pose = self.subject.pose;
        FaceLayout {
            figure: self.subject.figure,
            state: self.subject.state,
            pose,
            skull: &self.loft,
            scalp: &self.scalp,
            region: &self.region,
            resolution: self.resolution,
            toward_viewer: self.toward_viewer,
            gaze: self.subject.projection.vector(pose.eye_m(), pose.face.gaze),
        }
    }

    /// Whether the viewer sees mostly the back of the head.
    pub fn is_turned_away(&self) -> bool {
        self.toward_viewer.z < TURNED_AWAY_BELOW
    }

    /// Where a point of head space is on the card.
    pub fn card_point(&self, point: Vec3) -> Vec2 {
        let point_m = self.subject.pose.head.transform_point3(point);
        self.subject.projection.point(point_m)
    }

    /// The outlines on the card of ellipsoids in head space.
    pub fn ellipses(&self, ellipsoids: &[Ellipsoid]) -> Vec<Ellipse> {
        let character_from_head = &self.subject.pose.head;
        self.subject
            .projection
            .ellipsoids(character_from_head, ellipsoids)
    }

    /// The neck, from the trunk to where it enters the skull.
    pub fn neck(&self) -> Region {
        let pose = self.subject.pose;
        let ends_m = [pose.trunk.neck_m, pose.head.transform_point3(NECK_TOP)];
        let balls = ends_m.map(|end_m| self.subject.projection.ball(end_m, self.neck_radius_m()));
        self.resolution.hull(&balls)
    }

    pub fn neck_radius_m(&self) -> f32 {
        let figure = self.subject.figure;
        figure.physique.neck_radius * figure.girth_m
    }
}
