//! Plays one linear animation of one artboard of a Rive file, as vector art.

mod animation;
mod board;
mod feather;
pub mod format;
pub mod names;
mod order;
mod paint;
mod path;
mod pose;
mod trim;

use crate::Artwork;
use animation::Timing;
use board::Part;
use glam::Vec2;
use reelwright_spec::doc::Playback;
use reelwright_spec::{Code, Diagnostic};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An artboard, and the animation that moves it.
#[derive(Debug)]
pub struct Film {
    /// In the artboard's own units.
    pub size: Vec2,
    /// The first is the artboard. Each has an earlier or later one as its parent, and none is its own.
    parts: Vec<Part>,
    timing: Option<Timing>,
    /// For each asset of the file, if it is an embedded image: its artwork and its size.
    images: Vec<Option<(Artwork, Vec2)>>,
}

/// The films of a job. One that is asked for again is not read again.
#[derive(Default)]
pub struct Films {
    /// A file's bytes are held once, so their address names it.
    made: BTreeMap<(usize, Playback), Arc<Film>>,
    spent: board::Spent,
}

impl Films {
    /// Reads what the layer or the decal at `path` asks for. What is in it and is not played goes in one warning.
    pub fn get(
        &mut self,
        playback: &Playback,
        file: &[u8],
        path: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Film>, Box<Diagnostic>> {
        let (name, key) = (
            playback.rive.as_deref().unwrap_or_default(),
            (file.as_ptr().addr(), playback.clone()),
        );
        if let Some(film) = self.made.get(&key) {
            return Ok(film.clone());
        }
        let (film, unsupported) =
            board::load(playback, file, &mut self.spent).map_err(|refusal| match refusal {
                board::Refusal::Damaged(reason) => Diagnostic::new(
                    Code::Syntax,
                    format!("{path}/rive"),
                    format!("cannot use `{name}`: {reason}"),
                ),
                board::Refusal::Unknown { key, wanted, help } => {
                    let message = format!("`{name}` has no {key} `{wanted}`");
                    Diagnostic::new(Code::UnknownReference, format!("{path}/{key}"), message)
                        .with_help(help)
                }
            })?;
        if !unsupported.is_empty() {
            let message = format!(
                "`{name}` is played without its {}",
                Vec::from_iter(unsupported).join(", ")
            );
            let problem = Diagnostic::new(Code::Unsupported, format!("{path}/rive"), message);
            warnings.push(
                problem.with_help("key what matters in a timeline, on shapes, bones and images"),
            );
        }
        Ok(self.made.entry(key).or_insert(film.into()).clone())
    }
}
