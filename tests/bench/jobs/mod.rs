//! The jobs that are timed, as the JSON that a user would write.

pub mod directed;
mod episodes;
pub mod rivet;
mod room;
mod wave;

pub use episodes::{
    DIALOGUE_LINES, DIALOGUE_SCENE_FRAMES, dialogue_episode, dialogue_with_longer_take,
    small_episode,
};
pub use room::{Room, crowd, engine_room, with_passes, with_swinging_door};
pub use wave::{wave_of_size, with_titles_for_hours};
