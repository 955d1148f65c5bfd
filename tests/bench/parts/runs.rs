//! Times different ways of running one job, the benchmark room: on one thread and on two, for a
//! single frame, and a second time into a folder that already has every frame.

use crate::measure::median;
use crate::setup::Setup;
use anyhow::Result;

/// The times of one round of runs.
struct Round {
    one_thread_sec: f64,
    two_threads_sec: f64,
    /// A second run into the same folder, which has nothing to draw.
    unchanged_sec: f64,
    one_still_sec: f64,
    /// The mean time of two processes of one thread each, which run at the same time.
    side_by_side_sec: f64,
}

pub fn run(setup: &Setup) -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..setup.rounds {
        rounds.push(time_round(setup)?);
    }
    let median_of = |ratio: fn(&Round) -> f64| median(rounds.iter().map(ratio));

    // Two processes share no locks, so their speedup is the most that this machine can give.
    let threads = median_of(|round| round.one_thread_sec / round.two_threads_sec);
    let processes = median_of(|round| 2.0 * round.one_thread_sec / round.side_by_side_sec);
    println!(
        "two threads against one: {threads:.2}×, \
         where two processes side by side get {processes:.2}×"
    );

    let still = median_of(|round| round.two_threads_sec / round.one_still_sec);
    println!("one still against the room: 1/{still:.1} of its time");

    let unchanged = median_of(|round| round.two_threads_sec / round.unchanged_sec);
    println!("the room again, unchanged: {unchanged:.1}× faster");
    Ok(())
}

fn time_round(setup: &Setup) -> Result<Round> {
    let Setup { programs, room, .. } = setup;
    let out = tempfile::tempdir()?;

    let one_thread_sec = time_on_one_thread(setup)?;
    let first = programs.render_into(room, out.path(), &["--force"])?;
    let second = programs.render_into(room, out.path(), &[])?;
    let still = programs.render(room, &["--frames", "24"])?;
    Ok(Round {
        one_thread_sec,
        two_threads_sec: first.cost.sec,
        unchanged_sec: second.cost.sec,
        one_still_sec: still.cost.sec,
        side_by_side_sec: time_side_by_side(setup)?,
    })
}

fn time_on_one_thread(setup: &Setup) -> Result<f64> {
    let render = setup.programs.render(&setup.room, &["--threads", "1"])?;
    Ok(render.cost.sec)
}

fn time_side_by_side(setup: &Setup) -> Result<f64> {
    std::thread::scope(|scope| {
        let other = scope.spawn(|| time_on_one_thread(setup));
        let own_sec = time_on_one_thread(setup)?;
        let other_sec = other.join().expect("timing a process does not panic")?;
        Ok((own_sec + other_sec) / 2.0)
    })
}
