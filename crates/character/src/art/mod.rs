//! Draws a pose as vector art, in metres on the card.
//!
//! Nothing here is drawn once for each view. Every form is the outline of simple solids on the posed skeleton, and every
//! mark rides on a [`loft`], so front, three-quarter, profile and back, and all between, come from the same data.

mod arm;
mod canvas;
mod hair;
mod hand;
mod head;
mod headwear;
mod leg;
mod lens;
mod limb;
mod loft;
mod skirt;
mod trunk;

pub use crate::design::Part;
pub use canvas::Lighting;
pub use lens::Lens;

use crate::design::pen::Pen;
use crate::{ActorState, Figure, Pose, Side};
use canvas::Canvas;
use glam::Vec2;
use reelwright_draw::ItemId;
use reelwright_draw::art::Group;
use reelwright_style::Look;

/// All that a drawing is made from.
pub struct Sitter<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub pose: &'a Pose,
    pub look: &'a Look,
    pub lens: Lens,
}

pub struct Drawing {
    pub root: Group,
    /// The corners of a rectangle that holds all of it.
    pub bounds_m: (Vec2, Vec2),
    /// Each hand again, if it is on the viewer's side of the body, to go over whatever it holds.
    pub near_hands: [Option<Group>; 2],
}

pub fn draw(id: ItemId, sitter: &Sitter, lighting: Lighting, px_per_m: f32) -> Drawing {
    let pen = Pen::new(sitter.look, px_per_m, sitter.figure.height_m, sitter.state);
    let mut canvas = Canvas::new(id, pen, lighting, sitter.figure.height_m);
    let head = head::Head::new(sitter, pen.fine);
    let trunk = trunk::draw(sitter, &head, &mut canvas);
    leg::draw(sitter, &trunk, &mut canvas);
    head.draw(&mut canvas);
    let near_hands = Side::BOTH.map(|side| arm::draw(sitter, side, &trunk, &mut canvas));
    let (least, most) = canvas.bounds.unwrap_or_default();
    let bounds_m = (least - canvas.margin_m(), most + canvas.margin_m());
    Drawing {
        root: canvas.finish(),
        bounds_m,
        near_hands,
    }
}
