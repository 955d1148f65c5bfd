//! One target for each parser. Images, fonts and scripts have none, since
//! other people's crates parse them.

mod gltf;
mod job;
mod lip_sync;
mod lut;
mod rive;
mod sound;
mod splats;
mod subtitles;

use crate::target::Target;

pub static TARGETS: [Target; 8] = [
    gltf::TARGET,
    job::TARGET,
    lip_sync::TARGET,
    lut::TARGET,
    rive::TARGET,
    sound::TARGET,
    splats::TARGET,
    subtitles::TARGET,
];

#[cfg(test)]
mod tests {
    use super::*;

    /// A seed that is refused would leave the code after that check unfuzzed, with no sign of it.
    #[test]
    fn every_seed_is_accepted() {
        for target in &TARGETS {
            let mut refused = (target.seeds)();
            refused.retain(|seed| !(target.run)(seed));
            let texts = refused.iter().map(|seed| String::from_utf8_lossy(seed));
            let starts = Vec::from_iter(texts.map(|text| format!("{text:.200}")));
            assert!(starts.is_empty(), "{}: {starts:#?}", target.name);
        }
    }
}
