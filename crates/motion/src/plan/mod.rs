//! What is worked out once for a whole scene, because each moment depends on those around it.

mod carry;
mod cues;
mod delivery;
mod dialogue;
mod lip_sync;
mod mess;
mod phrases;
mod side;
mod speakers;
mod tables;
mod travel;
mod turns;
mod whole;

pub use carry::Carry;
pub(crate) use cues::LANDING_SEC;
pub use cues::REACH_SEC;
pub(crate) use delivery::{MOVE_SEC, RELEASE_SEC};
pub use dialogue::Dialogue;
pub use lip_sync::shape_per_drawing;
pub(crate) use mess::MessLook;
pub(crate) use side::hand_with_prop;
pub(crate) use side::{free_side, leading_side, side_faced};
pub use tables::table_ahead;
pub use travel::Travel;
pub(crate) use turns::LARGE_TURN_DEG;
pub use whole::Plan;
