//! Times the solving of actions, routes and automatic shots, with their staging checks.

use crate::jobs::directed::tea_rounds;
use crate::measure::{Cost, cost_of};
use crate::setup::Setup;
use anyhow::Result;
use std::process::Command;

/// This many come to a little over five minutes.
const ACTIONS: usize = 75;

pub fn run(setup: &Setup) -> Result<()> {
    for count in [ACTIONS, 10 * ACTIONS] {
        let job = setup.save(&tea_rounds(count))?;
        let validate = |_| {
            cost_of(
                Command::new(&setup.programs.reelwright)
                    .arg("validate")
                    .arg(&job)
                    .arg("--strict"),
            )
        };
        let cost = Cost::median_of(
            &(0..setup.rounds)
                .map(validate)
                .collect::<Result<Vec<_>>>()?,
        );
        println!(
            "{count} actions in one scene: validated in {:.2} s and {:.0} MB",
            cost.sec, cost.peak_mb
        );
    }
    Ok(())
}
