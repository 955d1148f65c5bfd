//! The direction in which an actor stands, before it is solved into an angle for each frame.

use reelwright_motion::scene::Target;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Facing {
    Deg(f32),
    /// The direction in which the actor is moving.
    Travel,
    Toward(Target),
    /// An angle that an action has worked out. It is kept to exactly.
    Planned(f32),
    /// The way that the element with this index faces, and this many degrees more.
    Riding(usize, f32),
}
