//! An sbatch script.

use super::{Plan, listed};

/// Slurm's default for the largest array.
const MOST_TASKS: usize = 1000;

/// One word of a shell script, whatever is in it.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn command(arguments: &[String]) -> String {
    arguments
        .iter()
        .fold("\"$reelwright\"".into(), |line, argument| {
            format!("{line} {}", quoted(argument))
        })
}

/// Nothing that a user wrote goes on an `#SBATCH` line, where it could not be quoted.
pub fn slurm(plan: &Plan) -> String {
    let (mut renders, mut merges, mut chunks) = (String::new(), String::new(), Vec::new());
    for (number, episode) in plan.episodes.iter().enumerate() {
        renders += &format!(
            "episode_{number}() {{ {} --frames \"$1\"; }}\n",
            command(&episode.render)
        );
        merges += &format!("    {} || status=$?\n", command(&episode.merge));
        chunks.extend(
            episode
                .frames
                .chunks(plan.chunk_frames.get())
                .map(|frames| format!("    '{number} {}'\n", listed(frames))),
        );
    }
    let (tasks, program, chunks) = (
        chunks.len().min(MOST_TASKS),
        quoted(&plan.program),
        chunks.concat(),
    );
    let cpus = plan
        .cpus
        .map(|cpus| format!("#SBATCH --cpus-per-task={cpus}\n"))
        .unwrap_or_default();
    format!(
        r#"#!/usr/bin/env bash
#SBATCH --job-name=reelwright
#SBATCH --array=0-{last}
#SBATCH --requeue
#SBATCH --output=reelwright-%A_%a.log
{cpus}# Submit this with sbatch. Its first task submits the merge, which waits for all the others.
set -uo pipefail
[[ -n "${{SLURM_ARRAY_TASK_ID:-}}" ]] || exec sbatch "$@" "$0"

reelwright={program}
reelwright="${{REELWRIGHT:-$reelwright}}"
status=0

if [[ "${{1:-}}" == merge ]]; then
{merges}    exit "$status"
fi

{renders}chunks=(
{chunks})

# It runs however the chunks end, so that it can name the frames that are missing.
if ((SLURM_ARRAY_TASK_ID == 0)); then
    sbatch --job-name=reelwright-merge --array=0 --dependency="afterany:$SLURM_ARRAY_JOB_ID" \
        ${{SLURM_JOB_PARTITION:+"--partition=$SLURM_JOB_PARTITION"}} ${{SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"}} \
        "$0" merge || status=$?
fi
for ((index = SLURM_ARRAY_TASK_ID; index < ${{#chunks[@]}}; index += {tasks})); do
    read -r episode frames <<<"${{chunks[index]}}"
    "episode_$episode" "$frames" || status=$?
done
exit "$status"
"#,
        last = tasks - 1,
    )
}
