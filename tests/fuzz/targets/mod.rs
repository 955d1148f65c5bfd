//! One target for each parser. PNG, JPEG, WebP, SVG, fonts, sound and scripts have none, since
//! other people's crates parse them.

mod gltf;
mod job;
mod lip_sync;
mod lut;
mod rive;
mod splats;
mod subtitles;

use crate::target::Target;

pub static TARGETS: [Target; 7] = [
    gltf::TARGET,
    job::TARGET,
    lip_sync::TARGET,
    lut::TARGET,
    rive::TARGET,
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
            for (index, seed) in (target.seeds)().iter().enumerate() {
                assert!((target.run)(seed), "seed {index} of {}", target.name);
            }
        }
    }
}
