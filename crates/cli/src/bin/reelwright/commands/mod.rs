//! One file for each command or family of commands: its own arguments, its call to the public API,
//! and what it prints. The doc comment of an argument's field is its line in `--help`.

pub mod compare;
pub mod doctor;
pub mod export;
pub mod farm;
pub mod inspect;
pub mod library;
pub mod render;
pub mod splat;
