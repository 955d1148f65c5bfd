//! Reads a job's sounds and lip-sync files, which decide how long its lines are.

mod clips;
mod files;
mod voices;

pub(crate) use clips::clips;
pub(crate) use files::SoundFiles;
pub(crate) use voices::Voices;
