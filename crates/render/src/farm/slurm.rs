//! Writes a farm's plan as a script for Slurm's `sbatch`.
//!
//! The script is a *job array*: Slurm runs it once for each task number. Each task renders its
//! share of the chunks, and task 0 also submits the same script again, as a merge that waits for
//! the whole array. The text of the script is in `slurm.sh.in` and `submit_merge.sh.in`.

use super::plan::Plan;
use reelwright_spec::printable::is_unprintable;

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

        for frames in plan.chunks_of(episode) {
            chunks.push(format!("    '{number} {frames}'\n"));
        }
    }

    let task_count = chunks.len().min(MAX_ARRAY_TASKS);
    let mut resource_directives = String::new();
    if let Some(cpus) = plan.cpus {
        resource_directives += &format!("#SBATCH --cpus-per-task={cpus}\n");
    }
    // The merge is this same script, with the same directives, but it draws nothing.
    let mut merge_option = "";
    if plan.episodes.iter().any(|episode| episode.needs_gpu) {
        resource_directives += "#SBATCH --gres=gpu:1\n";
        merge_option = "--gres=none";
    }

    format!(
        include_str!("slurm.sh.in"),
        last_task = task_count - 1,
        task_count = task_count,
        resource_directives = resource_directives,
        submit_merge = include_str!("submit_merge.sh.in"),
        merge_option = quoted(merge_option),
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

/// One word of a bash script, on one line, whatever is in it.
///
/// Only `'` is special between single quotes, and it is written by closing the quotes, escaping it,
/// and opening them again. The shell would keep a line break too, but a scheduler reads the script
/// line by line, and could take what follows for a directive. So that is written as `$'\x0a'`.
fn quoted(text: &str) -> String {
    let mut word = String::from("'");
    for letter in text.chars() {
        if letter == '\'' {
            word += r"'\''";
        } else if is_unprintable(letter) {
            for byte in letter.to_string().bytes() {
                word += &format!(r"'$'\x{byte:02x}''");
            }
        } else {
            word.push(letter);
        }
    }
    word + "'"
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
                merge_arguments: vec!["a\n#SBATCH".into()],
                needs_gpu: false,
            }],
            chunk_frames: NonZeroUsize::MIN,
            cpus: None,
        });
        assert!(script.contains("--array=0-999\n"));
        assert!(script.contains("'0 1499'"));
        assert!(script.contains(r"'otto'\''s job.json'"));
        assert!(script.contains(r"'a'$'\x0a''#SBATCH'"));
    }
}
