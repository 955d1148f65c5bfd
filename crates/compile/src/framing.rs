//! What an automatically framed shot is to show, before its camera is solved.

use reelwright_motion::scene::Target;
use reelwright_spec::doc::ShotSize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Framing {
    /// There is at least one.
    pub subjects: Vec<Target>,
    pub size: ShotSize,
    /// The index of the actor whose shoulder is in the foreground.
    pub over: Option<usize>,
    /// The camera's bearing from the subjects, and its elevation, if they are given.
    pub from_deg: Option<f32>,
    pub above_deg: Option<f32>,
    /// Whether the shot itself was chosen, and not written. It may then be changed if it cannot be
    /// framed well.
    pub is_chosen: bool,
}

impl Framing {
    pub fn chosen(subjects: Vec<Target>, size: ShotSize) -> Framing {
        Framing {
            subjects,
            size,
            over: None,
            from_deg: None,
            above_deg: None,
            is_chosen: true,
        }
    }

    pub fn of_actors(actors: impl IntoIterator<Item = usize>, size: ShotSize) -> Framing {
        Framing::chosen(actors.into_iter().map(Target::Actor).collect(), size)
    }
}
