//! Builds a small C library, whose functions take the place of the C library's own in a command.

use crate::work_folder::{CommandOutput, PROGRAM, WorkFolder};
use std::process::Command;

/// Gives the C library's own function of a name, from within the one that replaces it.
const PREAMBLE: &str = "
#define _GNU_SOURCE
#include <dlfcn.h>
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
";

/// Compiles `source`, and prepares to run `reelwright` with it in `LD_PRELOAD`.
pub fn reelwright_with(folder: &WorkFolder, source: &str, arguments: &str) -> Command {
    folder.write("preload.c", [PREAMBLE, source].concat());
    let flags = "-shared -fPIC -fno-builtin -o preload.so preload.c -ldl";
    CommandOutput::of(folder.command("cc").args(flags.split(' '))).ok();

    let mut command = folder.command(PROGRAM);
    command.env("LD_PRELOAD", folder.path("preload.so"));
    command.args(arguments.split(' '));
    command
}
