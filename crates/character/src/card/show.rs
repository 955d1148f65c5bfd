//! Draws a character on its card, at the size and in the light that the shot gives it.
//!
//! The *card* is the camera-facing billboard that the drawing is shown on.
//!
//! A *depth bias* makes the depth test take something to be nearer than it is, without moving it on
//! screen. It is given as a scale: the true distance from the camera over the biased one.

use super::placement::Card;
use super::targets::{self, CardArt, Sampling};
use crate::art::{self, Drawing, Lighting, Subject};
use crate::pose::Side;
use crate::posed::{Posed, Shown};
use crate::shade::Shade;
use crate::viewing::PoseCache;
use glam::{Vec2, Vec3};
use reelwright_draw::Lights;
use reelwright_draw::art::Group;
use reelwright_draw::camera::NEAR_M;
use reelwright_spec::doc::Hand;
use reelwright_style::Look;
use std::sync::Arc;

/// A card is tested against the set as if it stood this much nearer, so that a chair behind it
/// does not slice it.
const DEPTH_BIAS_M: f32 = 0.25;
/// The nearest that a bias brings a card, and a hand or its prop, as shares of the card's distance.
const MIN_CARD_RANGE_SHARE: f32 = 0.5;
const MIN_HAND_RANGE_SHARE: f32 = 0.25;
/// The room in depth that a held prop is given on each side of its middle, in its own half widths.
const PROP_CLEARANCE: f32 = 1.5;
/// A hand is behind a prop if it is this many of its half widths further away.
const FAR_HAND_HALF_WIDTHS: f32 = 0.3;

/// A character that is shown smaller than this is supersampled: drawn at least this tall, within
/// `MAX_TEXELS_PER_PX`, and averaged down.
const MIN_HEIGHT_TEXELS: f32 = 64.0;
const MAX_TEXELS_PER_PX: f32 = 16.0;
/// No pose reaches further from the hips than this, in character heights.
const BOUNDING_RADIUS_HEIGHTS: f32 = 1.2;

impl Card<'_> {
    /// What the character adds to the frame. That is nothing if it is hidden or out of view.
    pub fn show(&self, look: &Look, lights: &Lights, shade: &Shade, cache: PoseCache) -> Shown {
        let Posed { figure, state, .. } = self.posed;
        let margin_px = look.character_line_px + look.boil_px;
        let radius_m = figure.height_m * BOUNDING_RADIUS_HEIGHTS;
        if !state.visible
            || self.distance_m < NEAR_M
            || !self
                .camera
                .may_show_ball(self.middle_m(), radius_m, margin_px)
        {
            return Shown::default();
        }

        let original = Card::new(self.id, self.posed, self.drawing_camera);
        let sampling = original.sampling();
        let drawing = cache.drawing(original.camera, lights, shade, || {
            original.draw(look, lights, shade, sampling)
        });
        let mut shown = Shown {
            bounds_px: self.bounds_px(drawing.bounds_m),
            ..Shown::default()
        };

        // Layers go from the back to the front, so that their soft edges blend with what is behind.
        let mut layers = vec![(self.id, &drawing.root, 0.0)];
        for (index, arm) in drawing.reaching_arms.iter().enumerate() {
            layers.push((self.id.child("arm").nth(index), &arm.root, arm.depth_m));
        }
        layers.sort_by(|(.., one_m), (.., other_m)| one_m.total_cmp(other_m));
        for (id, root, depth_m) in layers {
            let biased_m = self.distance_m - DEPTH_BIAS_M - depth_m;
            let art = CardArt {
                id,
                root: root.clone(),
                bounds_m: drawing.bounds_m,
                depth_bias_scale: self.distance_m
                    / biased_m.max(self.distance_m * MIN_CARD_RANGE_SHARE),
            };
            targets::add(self, art, sampling, &mut shown);
        }

        for (side, hand) in Side::BOTH.into_iter().zip(&drawing.near_hands) {
            if let Some(hand) = hand {
                self.add_hand_over_prop(side, hand, margin_px, sampling, &mut shown);
            }
        }
        shown
    }

    /// The point of the card that is level with the hips, in the world.
    fn middle_m(&self) -> Vec3 {
        self.world_point_m(Vec2::Y * self.posed.pose.trunk.hips_m().y)
    }

    /// The card's scale in the frame, and its supersampling. The scale is measured at the eyes,
    /// where detail matters most.
    fn sampling(&self) -> Sampling {
        let Posed { figure, pose, .. } = self.posed;
        let eyes_m = self.world_point_m(self.projection.point(pose.eye_m()));
        let range_m = (eyes_m - self.camera.position_m).dot(self.camera.forward);
        let px_per_m = self.camera.focal_px / range_m.max(figure.head_m);

        let wanted = MIN_HEIGHT_TEXELS / (px_per_m * figure.height_m);
        Sampling {
            px_per_m,
            texels_per_px: wanted.ceil().clamp(1.0, MAX_TEXELS_PER_PX),
        }
    }

    /// Draws the character in the light and the haze at its middle.
    fn draw(&self, look: &Look, lights: &Lights, shade: &Shade, sampling: Sampling) -> Drawing {
        let middle_m = self.middle_m();
        let camera = self.camera;
        let mut look = *look;
        look.character_line_px *= sampling.texels_per_px;
        look.boil_px *= sampling.texels_per_px;

        // The camera's axes and not the card's, so that the shadow keeps to one side as an actor
        // crosses the frame.
        let in_view = |direction: Vec3| {
            Vec3::new(
                direction.dot(camera.right),
                direction.dot(camera.up),
                -direction.dot(camera.forward),
            )
        };
        let lighting = Lighting {
            tones: look.tones(lights, middle_m),
            toward_key: in_view(lights.key.toward),
            toward_rim: in_view(lights.rim.toward),
            shade: shade.on_card(camera.right),
        };
        let subject = Subject {
            figure: self.posed.figure,
            state: self.posed.state,
            pose: self.posed.pose,
            look: &look,
            projection: self.projection,
        };
        let mut drawing = art::draw(self.id, &subject, lighting, sampling.texels_per_m());

        if look.cel.haze_per_m > 0.0 {
            let hazed = |color| look.hazed(color, middle_m.distance(camera.position_m));
            Arc::make_mut(&mut drawing.root).recolor(&hazed);
            for arm in &mut drawing.reaching_arms {
                Arc::make_mut(&mut arm.root).recolor(&hazed);
            }
            for hand in drawing.near_hands.iter_mut().flatten() {
                hand.recolor(&hazed);
            }
        }
        drawing
    }

    /// If a hand carries a prop, biases the prop in front of the body, and adds a copy of the hand
    /// in front of the prop.
    fn add_hand_over_prop(
        &self,
        side: Side,
        hand: &Group,
        margin_px: f32,
        sampling: Sampling,
        shown: &mut Shown,
    ) {
        let Posed {
            figure,
            state,
            pose,
        } = self.posed;
        let mut holds = state.holds.iter();
        let Some(hold) = holds.find(|hold| hold.carried && side.is_in(hold.hand)) else {
            return;
        };
        let palm_m = pose.holder_m(side);

        // Depths are distances in front of the card, and ranges are distances from the camera.
        let range_m =
            |depth_m: f32| (self.distance_m - depth_m).max(self.distance_m * MIN_HAND_RANGE_SHARE);
        let clearance_m = hold.half_width_m * PROP_CLEARANCE;
        let grip_m = pose.grip_m(figure, hold.hand, hold.reach);
        let grip_depth_m = self.projection.depth_m(grip_m);
        let prop_depth_m = grip_depth_m.max(DEPTH_BIAS_M + clearance_m);
        shown.prop_bias_scales[side as usize] = Some(range_m(grip_depth_m) / range_m(prop_depth_m));

        // Of two hands on one prop, the far one is behind it.
        if hold.hand == Hand::Both
            && self.projection.depth_m(palm_m)
                < grip_depth_m - hold.half_width_m * FAR_HAND_HALF_WIDTHS
        {
            return;
        }

        let centre_m = self.projection.point(palm_m);
        let drawn_hand_m = self
            .projection
            .vector(palm_m, Vec3::Y * figure.hand_m)
            .length();
        let radius_m = drawn_hand_m + margin_px / sampling.px_per_m;
        let art = CardArt {
            id: self.id.nth(side as usize),
            root: Arc::new(hand.clone()),
            bounds_m: (centre_m - radius_m, centre_m + radius_m),
            depth_bias_scale: self.distance_m / range_m(prop_depth_m + clearance_m),
        };
        targets::add(self, art, sampling, shown);
    }
}
