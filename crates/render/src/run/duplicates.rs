//! Ensures that a picture which several frames of one run show is drawn only once.
//!
//! Cartoons often show one drawing for several frames, so such duplicates are common. The first
//! thread to claim a picture draws it. A thread that wants it meanwhile does not wait: it adds its
//! frame's index to the claim, and the first thread writes that file too. A thread that wants it
//! afterwards copies the finished file.

use crate::lock::lock;
use reelwright_spec::result::OutputFile;
use reelwright_util::Digest;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// What a thread that has claimed a picture must do.
#[derive(Debug, PartialEq)]
pub enum Duty {
    /// Draw it, and then call [`Duplicates::complete`].
    Draw,
    /// Nothing: the thread that is drawing it will write it for this index too.
    Delegated,
    /// Copy this file.
    Copy(OutputFile),
}

/// The state of each picture of a run, by its id. Threads may share it.
#[derive(Default)]
pub struct Duplicates(Mutex<BTreeMap<Digest, State>>);

enum State {
    /// A thread is drawing the picture, and will write it for each of these indices.
    Drawing(Vec<usize>),
    Written(OutputFile),
}

impl Duplicates {
    /// Registers that the frame at `index` shows a picture, and says what the caller must do.
    pub fn claim(&self, picture_id: Digest, index: usize) -> Duty {
        let mut states = lock(&self.0);
        match states.get_mut(&picture_id) {
            Some(State::Written(file)) => Duty::Copy(file.clone()),
            Some(State::Drawing(indices)) => {
                indices.push(index);
                Duty::Delegated
            }
            None => {
                states.insert(picture_id, State::Drawing(vec![index]));
                Duty::Draw
            }
        }
    }

    /// Ends a [`Duty::Draw`], and gives all the indices that show the picture, in rising order.
    ///
    /// Later claims copy `file`. A run that writes only a movie passes `None`, and later claims
    /// then draw the picture again.
    pub fn complete(&self, picture_id: Digest, file: Option<OutputFile>) -> Vec<usize> {
        let mut states = lock(&self.0);
        let Some(State::Drawing(mut indices)) = states.remove(&picture_id) else {
            return Vec::new();
        };
        if let Some(file) = file {
            states.insert(picture_id, State::Written(file));
        }
        indices.sort_unstable();
        indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_claim_draws_and_later_ones_delegate_or_copy() {
        let duplicates = Duplicates::default();
        let picture_id = Digest::of(b"picture");
        let file = OutputFile::drawn("a.png".into(), None, b"");

        assert_eq!(duplicates.claim(picture_id, 5), Duty::Draw);
        assert_eq!(duplicates.claim(picture_id, 2), Duty::Delegated);
        assert_eq!(duplicates.complete(picture_id, Some(file.clone())), [2, 5]);
        assert_eq!(duplicates.claim(picture_id, 9), Duty::Copy(file));
    }
}
