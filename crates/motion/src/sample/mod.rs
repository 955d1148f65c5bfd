//! Reads a scene at a frame. Each file here adds the methods for one subject to [`Sampler`].
//!
//! An actor's state is built in two layers. Its *own state* depends on no other actor. Its looks
//! and gestures are then aimed at the own states of others. So two actors can look at each other,
//! and the order in which they are sampled cannot matter. Last, the pose is turned toward a
//! camera. Cameras are chosen from the poses before that, so neither depends on the other.

mod balance;
mod body;
mod camera;
mod conversation;
mod effects;
mod feelings;
mod gestures;
mod glances;
mod idle;
mod looks;
mod mess;
mod own_state;
mod posed;
mod props;
mod sampler;
mod targets;
mod trail;

pub use body::Body;
pub use camera::CameraState;
pub use posed::{PosedActor, PosedScene};
pub use props::GRAVITY_MPS2;
pub use props::PropLocation;
pub use sampler::Sampler;
