//! Sees that frames of one run which are the same picture are drawn once, with no thread waiting for another.

use reelwright_spec::result::OutputFile;
use reelwright_util::Digest;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

enum State {
    /// With the places in the run of those that want it.
    Drawing(Vec<usize>),
    Written(OutputFile),
}

pub enum Claim {
    Draw,
    /// The thread that is drawing it will write it here too.
    Promised,
    Copy(OutputFile),
}

#[derive(Default)]
pub struct Twins(Mutex<BTreeMap<Digest, State>>);

impl Twins {
    pub fn claim(&self, picture: Digest, index: usize) -> Claim {
        let mut states = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match states.entry(picture).or_insert(State::Drawing(Vec::new())) {
            State::Written(file) => Claim::Copy(file.clone()),
            State::Drawing(wanted) => {
                wanted.push(index);
                if wanted.len() == 1 {
                    Claim::Draw
                } else {
                    Claim::Promised
                }
            }
        }
    }

    /// Ends a claim to draw, and gives all the places that want the picture, in order. Later ones can copy `file`.
    pub fn settle(&self, picture: Digest, file: Option<OutputFile>) -> Vec<usize> {
        let mut states = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(State::Drawing(mut wanted)) = states.remove(&picture) else {
            return Vec::new();
        };
        states.extend(file.map(|file| (picture, State::Written(file))));
        wanted.sort_unstable();
        wanted
    }
}
