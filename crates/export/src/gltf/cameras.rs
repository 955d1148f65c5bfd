//! Gives each shot a glTF camera, which follows the shot's own camera from frame to frame.

use super::animation::{Animator, Key, Poses};
use super::schema::{self, Node, Perspective, append};
use glam::{Affine3A, Mat3};
use reelwright_draw::Camera;
use reelwright_draw::camera::NEAR_M;
use reelwright_util::libm;
use std::collections::BTreeMap;

/// Reelwright's cameras have no far plane. The far plane given to glTF is beyond anything on a set.
const FAR_M: f32 = 10_000.0;

/// The camera of each shot, on each of its frames.
#[derive(Default)]
pub(super) struct ShotCameras {
    shots: Vec<Shot>,
}

struct Shot {
    id: String,
    camera_by_frame: BTreeMap<u32, Camera>,
}

impl ShotCameras {
    /// Records the camera of the next frame.
    pub fn add(&mut self, frame: u32, shot_id: String, camera: Camera) {
        match self.shots.last_mut() {
            Some(shot) if shot.id == shot_id => {
                shot.camera_by_frame.insert(frame, camera);
            }
            _ => self.shots.push(Shot {
                id: shot_id,
                camera_by_frame: BTreeMap::from([(frame, camera)]),
            }),
        }
    }

    /// Whether the focal length changes within any shot.
    pub fn has_zoom(&self) -> bool {
        self.shots.iter().any(|shot| {
            let focal_lengths = shot.camera_by_frame.values().map(|camera| camera.focal_px);
            let mut pairs = focal_lengths.clone().zip(focal_lengths.skip(1));
            pairs.any(|(before, after)| before != after)
        })
    }

    /// Adds a camera and a node called `shot ID` for each shot, and keys their changes.
    pub fn write(&self, animator: &mut Animator) {
        for shot in &self.shots {
            shot.write(animator);
        }
    }
}

impl Shot {
    fn write(&self, animator: &mut Animator) {
        let Some(first) = self.camera_by_frame.values().next() else {
            return;
        };
        let name = format!("shot {}", self.id);
        let camera = schema::Camera {
            name: name.clone(),
            r#type: "perspective",
            perspective: Perspective {
                aspect_ratio: first.centre_px().x / first.centre_px().y,
                yfov: vertical_fov_rad(first),
                znear: NEAR_M,
                zfar: FAR_M,
            },
        };

        let document = animator.document();
        let camera_index = append(&mut document.cameras, camera);
        let node = Node {
            camera: Some(camera_index),
            ..Node::named(name)
        };
        let node = append(&mut document.nodes, node);

        let mut poses = Poses::new();
        let mut fov_keys = Vec::new();
        for (&frame, camera) in &self.camera_by_frame {
            poses.insert(frame, world_from_camera(camera));
            fov_keys.push(Key::new(frame, [vertical_fov_rad(camera)]));
        }
        animator.key_node(node, &poses);
        let pointer = format!("/cameras/{camera_index}/perspective/yfov");
        animator.key_property(pointer, fov_keys);
    }
}

fn vertical_fov_rad(camera: &Camera) -> f32 {
    let half_height_px = camera.centre_px().y;
    2.0 * libm::atanf(half_height_px / camera.focal_px)
}

/// A glTF camera looks along its node's -z, with y up.
fn world_from_camera(camera: &Camera) -> Affine3A {
    let axes = Mat3::from_cols(camera.right, camera.up, -camera.forward);
    Affine3A::from_mat3_translation(axes, camera.position_m)
}
