//! Makes Cargo build the library again when one of its documents changes.

fn main() {
    // `include_dir!` cannot tell Cargo which files it read.
    println!("cargo::rerun-if-changed=data");
}
