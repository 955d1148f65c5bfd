//! A generator of jobs for each limit in `docs/jobs.md`, and for some things that have no limit of
//! their own. Each job draws one small frame, and is large in only one way.

mod acting;
mod artwork;
mod base;
mod case;
mod cast;
mod documents;
mod effects;
mod light;
mod models;
mod overlays;
mod scans;
mod sets;
mod sound;

pub use case::{Bound, Case, JOB_FILE, Target};

pub fn all() -> Vec<Case> {
    let groups = [
        documents::cases(),
        acting::cases(),
        cast::cases(),
        sets::cases(),
        effects::cases(),
        overlays::cases(),
        light::cases(),
        artwork::cases(),
        models::cases(),
        scans::cases(),
        sound::cases(),
    ];
    groups.into_iter().flatten().collect()
}
