//! What a look, a gesture, a camera or an effect can aim at.

use glam::Vec3;

/// Something in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// An index into the scene's actors.
    Actor(usize),
    /// An index into the set's elements.
    Element(usize),
    /// An index into the scene's props.
    Prop(usize),
    /// The camera of whichever shot is showing.
    Camera,
    /// A point in the world.
    PointM(Vec3),
}
