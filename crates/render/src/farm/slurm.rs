//! Writes a farm's plan as a script for Slurm's `sbatch`.
//!
//! The script is a *job array*: Slurm runs it once for each task number. Each task renders its
//! share of the chunks, and task 0 also submits the same script again, as a merge that waits for
//! the whole array. The text of the script is in `slurm.sh.in`.

use super::plan::{Plan, frame_list};

/// Slurm's default limit on the size of an array. Past it, each task renders several chunks.
const MAX_ARRAY_TASKS: usize = 1000;

/// The script. Nothing that a user wrote goes on an `#SBATCH` line, where it could not be quoted.
pub fn slurm(plan: &Plan) -> String {
    let mut render_functions = String::new();
    let mut merge_commands = String::new();
    let mut chunks = Vec::new();
    for (number, episode) in plan.episodes.iter().enumerate() {
        let render = command_line(&episode.render_arguments);
        render_functions += &format!("episode_{number}() {{ {render} --frames \"$1\"; }}\n");

        let merge = command_line(&episode.merge_arguments);
        merge_commands += &format!("    {merge} || status=$?\n");

        for frames in episode.frames.chunks(plan.chunk_frames.get()) {
            chunks.push(format!("    '{number} {}'\n", frame_list(frames)));
        }
    }

    let task_count = chunks.len().min(MAX_ARRAY_TASKS);
    let cpus_directive = match plan.cpus {
        Some(cpus) => format!("#SBATCH --cpus-per-task={cpus}\n"),
        None => String::new(),
    };
    format!(
        include_str!("slurm.sh.in"),
        last_task = task_count - 1,
        task_count = task_count,
        cpus_directive = cpus_directive,
        program = quoted(&plan.program),
        merge_commands = merge_commands,
        render_functions = render_functions,
        chunks = chunks.concat(),
    )
}

fn command_line(arguments: &[String]) -> String {
    let mut words = vec![String::from("\"$reelwright\"")];
    words.extend(arguments.iter().map(|argument| quoted(argument)));
    words.join(" ")
}

/// One word of a shell script, whatever is in it. Only `'` is special between single quotes, and it
/// is written by closing the quotes, escaping it, and opening them again.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::farm::plan::Episode;
    use std::num::NonZeroUsize;

    #[test]
    fn the_array_stays_within_slurms_limit_and_arguments_are_quoted() {
        let script = slurm(&Plan {
            program: "/bin/reelwright".into(),
            episodes: vec![Episode {
                frames: (0..1500).collect(),
                render_arguments: vec!["otto's job.json".into()],
                merge_arguments: Vec::new(),
            }],
            chunk_frames: NonZeroUsize::MIN,
            cpus: None,
        });
        assert!(script.contains("--array=0-999\n"));
        assert!(script.contains("'0 1499'"));
        assert!(script.contains(r"'otto'\''s job.json'"));
    }
}
