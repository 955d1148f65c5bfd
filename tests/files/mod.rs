//! Ordinary files from other programs, each made by its test, come out right. Whatever is left out
//! of one is named.

mod datasets;
mod font_file;
mod jobs;
mod models;
mod pictures;
mod sound;
mod subtitles;
mod text;
