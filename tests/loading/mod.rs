//! What a job may say and read, and what is said about it.

mod jobs;
mod logs;
mod never_plays;
mod private_files;
mod refusals;
mod root;
mod takes;
