//! Plays a scene through without drawing it, and warns of what a director would stop for.

mod cameras;
mod crossings;
mod notes;
mod paths;
mod reach;
mod speech;

use notes::Notes;
use reelwright_motion::Sampler;
use reelwright_spec::Diagnostic;

/// The staging warnings for every actor and shot of the sampler's scene.
pub(crate) fn check(sampler: &Sampler) -> Vec<Diagnostic> {
    let mut notes = Notes::new(sampler);
    for actor in 0..sampler.scene.actors.len() {
        speech::check(actor, &mut notes);
        paths::check(actor, &mut notes);
        reach::check(actor, &mut notes);
    }
    crossings::check(&mut notes);
    for shot in 0..sampler.scene.shots.len() {
        cameras::check_clearance(shot, &mut notes);
        cameras::check_cut(shot, &mut notes);
    }
    notes.warnings
}
