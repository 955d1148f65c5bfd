//! The bare head as the viewer sees it, which the face, the hair and hats are all fitted to.
//!
//! *Head space* is measured in heads (the height from chin to crown) from the middle of the skull,
//! with +X to the character's left, +Y up and +Z ahead. Regions are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Loft`] is the surface
//! through a stack of elliptical cross-sections.

use super::loft::Loft;
use super::subject::Subject;
use crate::design::chart::Chart;
use crate::design::curve::{enclosed_by, steps};
use crate::design::ellipse::Ellipse;
use crate::design::face::FaceLayout;
use crate::design::profile::{MouthCut, Profile};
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

/// The profile has this many times the line segments of a plain curve of its length.
const PROFILE_DETAIL: usize = 4;
const WEDGE_SEGMENTS: usize = 10;
/// The wedge of an open mouth runs this far ahead of the face, in heads, so as to cut a beard too.
const WEDGE_OVERRUN: f32 = 0.3;

/// The posed skull, projected on to the card.
pub struct Skull<'a> {
    pub subject: &'a Subject<'a>,
    /// The skull's surface. Positions along it are heights in head space.
    pub loft: Loft,
    /// The surface that hair hangs on: the skull, but as wide below the ears as at them.
    pub scalp: Loft,
    /// Its outline, with the profile but with no mouth cut out.
    pub region: Region,
    /// What an open mouth takes out of the outline, in a side view.
    pub mouth_cut: Option<Region>,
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
        let mut skull = Skull {
            subject,
            loft,
            scalp,
            region: jaw.union(&cranium),
            mouth_cut: None,
            head_m: figure.head_m,
            resolution,
            toward_viewer: pose
                .head
                .inverse()
                .transform_vector3(toward_viewer)
                .normalize(),
        };
        let profile = Profile::new(&skull.face());
        if profile.weight > 0.0 {
            skull.region = skull.region.union(&skull.relief(&profile));
            skull.mouth_cut = profile.cut.map(|cut| skull.wedge(&profile, cut));
        }
        skull
    }

    /// Where a point of the middle line of the face is on the card. `relief` is in heads.
    fn middle_point(&self, height: f32, relief: f32) -> Vec2 {
        let ring = self.loft.ring_at(height);
        let forward_m = ring.front_m.normalize_or_zero() * relief * self.head_m;
        self.subject
            .projection
            .point(ring.centre_m + ring.front_m + forward_m)
    }

    /// The brow, the lips and the chin, as a flat fin along the middle of the face.
    fn relief(&self, profile: &Profile) -> Region {
        let heights = profile.heights();
        let segments = PROFILE_DETAIL * self.resolution.segments(self.head_m);
        let mut outline: Vec<_> = steps(segments)
            .map(|share| heights.lerp(share))
            .map(|height| self.middle_point(height, profile.relief(height)))
            .collect();
        let centre_m = |height| {
            self.subject
                .projection
                .point(self.loft.ring_at(height).centre_m)
        };
        outline.extend([heights.to, heights.from].map(centre_m));
        enclosed_by(outline)
    }

    fn wedge(&self, profile: &Profile, cut: MouthCut) -> Region {
        let inside = steps(WEDGE_SEGMENTS)
            .map(|share| cut.heights.lerp(share))
            .map(|height| self.middle_point(height, profile.cut_relief(height)));
        let outside = [cut.heights.to, cut.heights.from]
            .map(|height| self.middle_point(height, WEDGE_OVERRUN));
        enclosed_by(inside.chain(outside).collect())
    }

    /// A shape that lies on the face, without what an open mouth cuts from it.
    pub fn without_mouth(&self, region: Region) -> Region {
        match &self.mouth_cut {
            Some(cut) => region.difference(cut),
            None => region,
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
        let base_m = self.subject.pose.trunk.neck_m;
        let base = self.subject.projection.ball(base_m, self.neck_radius_m());
        self.resolution.hull(&[base, self.neck_top()])
    }

    /// The end of the neck that is in the skull.
    pub fn neck_top(&self) -> Ellipse {
        let top_m = self.subject.pose.head.transform_point3(NECK_TOP);
        self.subject.projection.ball(top_m, self.neck_radius_m())
    }

    pub fn neck_radius_m(&self) -> f32 {
        let figure = self.subject.figure;
        figure.physique.neck_radius * figure.girth_m
    }
}
