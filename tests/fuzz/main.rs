//! The fuzzer. libFuzzer takes the command line, so our own settings are in the environment:
//!
//! - `FUZZ_PREPARE=FOLDER` writes each target's seeds and dictionary to `FOLDER/TARGET`, and stops.
//! - `FUZZ_TARGET=NAME` fuzzes that target, or runs it on the files that are given as arguments.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use reelwright_fuzz::{TARGETS, Target};
use std::path::Path;
use std::sync::LazyLock;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.expect("FUZZ_TARGET names a target")
});

fn prepare_if_asked() {
    if let Some(folder) = std::env::var_os("FUZZ_PREPARE") {
        for target in &TARGETS {
            let own_folder = Path::new(&folder).join(target.name);
            target.prepare(&own_folder).expect("the folder is writable");
        }
        std::process::exit(0);
    }
}

fuzz_target!(init: prepare_if_asked(), |input: &[u8]| {
    (TARGET.run)(input);
});

fuzz_mutator!(
    |buffer: &mut [u8], length: usize, max_length: usize, seed: u32| {
        match TARGET.mutated(&buffer[..length], seed) {
            Some(input) if input.len() <= max_length => {
                buffer[..input.len()].copy_from_slice(&input);
                input.len()
            }
            _ => fuzzer_mutate(buffer, length, max_length),
        }
    }
);
