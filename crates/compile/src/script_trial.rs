//! Runs a scene's scripts on every frame that is to be drawn, before any of them is written.
//!
//! A script that failed in the middle of a run would leave a folder with some frames of the new
//! job among those of the old. The trial only moves the elements, which is a small part of drawing.

use crate::show::SolvedScene;
use reelwright_motion::Scene;
use reelwright_spec::Diagnostic;
use std::sync::atomic::{AtomicU32, Ordering};

/// Tries those of `frames` on which the scene is seen, for as long as `spare_updates` lasts. An
/// update is of one element on one frame.
pub(crate) fn run(
    solved: &SolvedScene,
    frames: &[u32],
    spare_updates: &mut usize,
    threads: usize,
) -> Result<(), Box<Diagnostic>> {
    let element_count = solved.scene.set.scripts.entities.len();
    if element_count == 0 {
        return Ok(());
    }
    let mut frames = distinct_frames(solved.scene, frames);
    frames.truncate(*spare_updates / element_count);
    *spare_updates -= frames.len() * element_count;
    try_frames(solved, &frames, threads)
}

/// One of `frames`, which must be in rising order, for each state of the scene's scripts on them.
///
/// A style may hold each drawing for several frames, and scripts are held with it.
fn distinct_frames(scene: &Scene, frames: &[u32]) -> Vec<u32> {
    let first = frames.partition_point(|&frame| frame < scene.frames.start);
    let seen = frames[first..].iter().copied();
    let mut distinct: Vec<u32> = seen
        .take_while(|&frame| frame < scene.action_end_frame)
        .collect();
    distinct.dedup_by_key(|frame| scene.drawing_frame(*frame));
    distinct
}

/// Fails with the fault on the earliest frame that has one, however many threads there are.
fn try_frames(solved: &SolvedScene, frames: &[u32], threads: usize) -> Result<(), Box<Diagnostic>> {
    let earliest_fault_frame = AtomicU32::new(u32::MAX);
    let try_share = |share: &[u32]| {
        let sampler = solved.sampler();
        for &frame in share {
            if frame > earliest_fault_frame.load(Ordering::Relaxed) {
                break;
            }
            if let Err(fault) = sampler.drawn_moves(frame) {
                earliest_fault_frame.fetch_min(frame, Ordering::Relaxed);
                return Err(fault);
            }
        }
        Ok(())
    };

    let mut shares = frames.chunks(frames.len().div_ceil(threads).max(1));
    let own_share = shares.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let mut others = Vec::new();
        for share in shares {
            let spawned = std::thread::Builder::new().spawn_scoped(scope, || try_share(share));
            others.push((share, spawned));
        }
        try_share(own_share)?;
        for (share, spawned) in others {
            match spawned.map(|thread| thread.join()) {
                Ok(Ok(outcome)) => outcome?,
                Ok(Err(panic)) => std::panic::resume_unwind(panic),
                // The system has no more threads to give.
                Err(_) => try_share(share)?,
            }
        }
        Ok(())
    })
}
