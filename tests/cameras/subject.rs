//! Measures where an actor falls in the frame, and how much of it the actor fills.
//!
//! Places in the frame are shares of its width and height, from its top left. *Head space* has its
//! origin in the middle of the head, with +Y up and +Z ahead, and its unit is the height from chin
//! to crown.

use crate::support::{actor, in_world, inspect};
use glam::{Vec2, Vec3};
use reelwright_character::{ActorState, Joint, Pose, Side};
use reelwright_draw::Camera;
use reelwright_player::Player;
use reelwright_spec::doc::Posture;
use serde_json::Value;
use std::ops::Range;

/// The point between the eyes, in head space.
pub const EYES: Vec3 = Vec3::new(0.0, -0.025, 0.4);
/// The brow, the chin and the cheeks, in head space.
const FACE: [Vec3; 4] = [
    Vec3::new(0.0, 0.15, 0.4),
    Vec3::new(0.0, -0.48, 0.25),
    Vec3::new(0.3, -0.1, 0.25),
    Vec3::new(-0.3, -0.1, 0.25),
];

/// The share of the frame's height that a head fills in a medium shot, and in a close one.
pub const MEDIUM_HEAD: Range<f32> = 0.16..0.36;
pub const CLOSE_HEAD: Range<f32> = 0.3..0.46;

pub fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// The camera of a frame, as `inspect` reports it.
pub fn camera_at(player: &Player, frame: u32) -> Camera {
    let report = &inspect(player, frame)["camera"];
    let position_m = vector(&report["positionM"]);
    let look_at_m = vector(&report["lookAtM"]);
    let lens_mm = report["lensMm"].as_f64().unwrap() as f32;
    Camera::looking_at(
        position_m,
        look_at_m,
        0.0,
        lens_mm,
        player.show().output.size(),
    )
}

fn is_in_frame(place: Vec2) -> bool {
    place.cmpge(Vec2::ZERO).all() && place.cmple(Vec2::ONE).all()
}

/// One actor, as the camera sees it on one frame.
pub struct Subject {
    pub camera: Camera,
    pub state: ActorState,
    pub pose: Pose,
}

impl Subject {
    pub fn new(player: &Player, index: usize, frame: u32) -> Subject {
        let camera = camera_at(player, frame);
        let (state, pose) = actor(player, index, frame);
        Subject {
            camera,
            state,
            pose,
        }
    }

    /// The place in the frame of a point of its pose.
    pub fn place_of(&self, point_m: Vec3) -> Vec2 {
        let pixel = self.camera.pixel_of(in_world(&self.state, point_m));
        pixel.expect("it is in front of the camera") / (self.camera.centre_px() * 2.0)
    }

    /// The place in the frame of a point in head space.
    pub fn place_of_head(&self, in_head: Vec3) -> Vec2 {
        self.place_of(self.pose.character_from_head().transform_point3(in_head))
    }

    /// The height of its head as a share of the frame's, however it is tilted to the camera.
    pub fn head_share(&self) -> f32 {
        let camera = &self.camera;
        let eye_m = in_world(&self.state, self.pose.eye_m());
        let depth_m = (eye_m - camera.position_m).dot(camera.forward);
        let head_m = self.pose.character_from_head().matrix3.y_axis.length();
        head_m * camera.focal_px / depth_m / camera.size.height as f32
    }

    pub fn distance_m(&self) -> f32 {
        self.state.position_m.distance(self.camera.position_m)
    }

    #[track_caller]
    pub fn assert_face_is_in_frame(&self) {
        let places = FACE.map(|point| self.place_of_head(point));
        let frame = self.state.frame;
        assert!(
            places.into_iter().all(is_in_frame),
            "frame {frame}: {places:?}"
        );
    }

    /// Checks that it fills as much of the frame as a single of this size should.
    pub fn assert_is_framed_as(&self, shot_size: &str) {
        let head = self.head_share();
        let crown = self.place_of_head(Vec3::Y * 0.5).y;
        let hips = self.place_of(self.pose.hips_m()).y;
        let heels = Side::BOTH.map(|side| self.place_of(self.pose.joint_m(Joint::Heel(side))));
        let height = heels[0].y.max(heels[1].y) - crown;
        let shows_feet = heels.into_iter().all(is_in_frame);
        let shows_crown = crown > 0.0;

        // A tall frame cannot be filled by a face and still hold its cheeks, nor by a crouch and
        // hold its knees.
        let is_tall = self.camera.size.width < self.camera.size.height;
        let stands = self.state.posture_b == Posture::Stand;
        let is_right = match shot_size {
            "wide" => shows_feet && height < 0.65 && (height > 0.33 || !stands),
            "full" => shows_feet && shows_crown && height > if stands { 0.62 } else { 0.4 },
            "medium" => MEDIUM_HEAD.contains(&head) && shows_crown && (0.65..1.15).contains(&hips),
            "close" => CLOSE_HEAD.contains(&head) && shows_crown,
            _ => head > if is_tall { 0.5 } else { 0.65 },
        };

        let frame = self.state.frame;
        assert!(
            is_right,
            "{shot_size}, frame {frame}: head {head}, crown {crown}, hips {hips}, height {height}"
        );
    }
}
