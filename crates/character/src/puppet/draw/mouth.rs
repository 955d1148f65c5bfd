//! Chooses one of a drawing's mouths, or opens the one that it has.

use super::eyes::FacePainter;
use crate::design::mouth::{TEETH, THROAT, TONGUE};
use crate::pose::Face;
use crate::puppet::parts::Mouth;
use crate::puppet::role::{Lips, Segment};
use crate::puppet::shapes::Leaf;
use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::art::{FillRule, Node};
use reelwright_spec::doc::Viseme;
use reelwright_util::math::lerp;

/// A silent mouth takes its Smile or its Surprised shape from this much of the mood.
const MOOD_FROM: f32 = 0.45;
/// How far the corners of a mouth rise in a full smile, in half widths. A frown also undoes any
/// smile that was drawn.
const SMILE_RISE: f32 = 0.22;
const FROWN_DROP: f32 = 0.3;
/// Half the width of the rig's mouth at rest, in heads. The drawn mouth is taken to be that.
const REST_HALF_WIDTH: f32 = 0.115;
/// The limits of how much a mouth is narrowed or widened.
const WIDTH_LIMITS: [f32; 2] = [0.55, 1.25];
/// How far a mouth opens for each unit of the rig's opening, in faces, and in half mouths at most.
const OPENING: f32 = 0.62;
const MAX_OPENING: f32 = 1.7;
/// An opening under this many widths of the mouth's line does not show.
const MIN_OPENING_LINES: f32 = 0.6;
/// A mouth that is this thick, in half widths, has lips or is drawn open.
const MIN_THICKNESS: f32 = 0.25;
/// The share of such a mouth's width that its opening has.
const OPENING_WITHIN_LIPS: f32 = 0.8;
/// The share of the opening that the teeth and the tongue take.
const TEETH_DEPTH: f32 = 0.28;
const TONGUE_RADII: Vec2 = Vec2::new(0.6, 0.36);
const EDGE_POINTS: usize = 17;

/// The mouths that can stand for a viseme, best first.
fn choices(viseme: Viseme) -> &'static [Lips] {
    match viseme {
        Viseme::X => &[],
        Viseme::A => &[Lips::M, Lips::Neutral],
        Viseme::B => &[Lips::S, Lips::D, Lips::Ee],
        Viseme::C => &[Lips::Ee, Lips::Uh, Lips::D, Lips::Aa],
        Viseme::D => &[Lips::Aa, Lips::Uh, Lips::Oh, Lips::Surprised],
        Viseme::E => &[Lips::Oh, Lips::R, Lips::Uh, Lips::WOo, Lips::Aa],
        Viseme::F => &[Lips::WOo, Lips::Oh, Lips::R],
        Viseme::G => &[Lips::F, Lips::M, Lips::S],
        Viseme::H => &[Lips::L, Lips::Uh, Lips::Ee, Lips::Aa],
    }
}

/// The drawn mouth that shows what a face does, if there is one.
pub fn drawn_for(mouth: &Mouth, face: &Face) -> Option<Lips> {
    let moods = [
        (Lips::Smile, face.expression.smile),
        (Lips::Surprised, face.expression.gape),
    ];
    let is_shown = |(_, amount): &(Lips, f32)| face.viseme == Viseme::X && *amount > MOOD_FROM;
    let moods = moods.into_iter().filter(is_shown).map(|(lips, _)| lips);
    let mut all = choices(face.viseme).iter().copied().chain(moods);
    all.find(|lips| mouth.shapes.contains_key(lips))
}

impl FacePainter<'_> {
    /// `is_last` says whether these are the front-most shapes of their mouth.
    pub fn mouth(&self, lips: Lips, leaves: &[&(Segment, Leaf)], is_last: bool) -> Vec<Node> {
        let Some(mouth) = &self.head.view.features.mouth else {
            return Vec::new();
        };
        let drawn = drawn_for(mouth, self.face);
        if lips != drawn.unwrap_or(mouth.resting) {
            return Vec::new();
        }
        let rest = mouth.shapes[&mouth.resting];
        let centre_m = rest.centre();
        let half_width_m = (rest.size().x / 2.0).max(f32::EPSILON);
        let smile = self.face.expression.smile;
        let drawn_rise_m = mouth.corners_y_m - mouth.middle_y_m[0].midpoint(mouth.middle_y_m[1]);
        let rise_m = match lips {
            Lips::Smile | Lips::Surprised => 0.0,
            _ if smile > 0.0 => smile * SMILE_RISE * half_width_m,
            _ if lips == mouth.resting => {
                smile * (FROWN_DROP * half_width_m + drawn_rise_m.max(0.0))
            }
            _ => smile * FROWN_DROP * half_width_m,
        };
        let opening = match drawn {
            Some(_) => Opening::NONE,
            None => Opening::new(mouth, self.face, self.head.view.face.size().y, half_width_m),
        };
        let card_from_mouth = self.head.card_from_feature(centre_m);
        let across = |point_m: Vec2| ((point_m.x - centre_m.x) / half_width_m).clamp(-1.0, 1.0);
        let to_card = |point_m: Vec2| {
            let rise_m = rise_m * (across(point_m) * across(point_m) - 0.5);
            let x = lerp(centre_m.x, point_m.x, opening.width);
            card_from_mouth.transform_point2(Vec2::new(x, point_m.y + rise_m))
        };
        let edge_y_m = |edge: usize, across: f32| {
            lerp(mouth.middle_y_m[edge], mouth.corners_y_m, across * across)
        };
        let is_thick = mouth.middle_y_m[0] - mouth.middle_y_m[1] > MIN_THICKNESS * half_width_m;
        let stretched = |point_m: Vec2| {
            let across = across(point_m);
            let top_m = edge_y_m(0, across);
            let thickness_m = (top_m - edge_y_m(1, across)).max(MIN_THICKNESS * half_width_m);
            let downward = ((top_m - point_m.y) / thickness_m).clamp(0.0, 1.0);
            let drop_m = if is_thick {
                opening.depth_at_m(across) * downward
            } else {
                0.0
            };
            to_card(point_m - Vec2::Y * drop_m)
        };
        let mut nodes = self.painter.leaves(leaves, &stretched);
        if is_last && opening.depth_m > MIN_OPENING_LINES * mouth.line.width_m {
            let span = if is_thick { OPENING_WITHIN_LIPS } else { 1.0 };
            let lip_m = |across: f32| {
                let y_m = edge_y_m(0, across * span).midpoint(edge_y_m(1, across * span));
                Vec2::new(centre_m.x + across * span * half_width_m, y_m)
            };
            nodes.extend(self.opening(mouth, &opening, &lip_m, !is_thick, &to_card));
        }
        nodes
    }

    /// The inside of a mouth, under an upper lip that runs from -1 to 1.
    fn opening(
        &self,
        mouth: &Mouth,
        opening: &Opening,
        lip_m: &dyn Fn(f32) -> Vec2,
        has_line: bool,
        to_card: &dyn Fn(Vec2) -> Vec2,
    ) -> Vec<Node> {
        let painter = self.painter;
        let places =
            (0..EDGE_POINTS).map(|it| lerp(-1.0, 1.0, it as f32 / (EDGE_POINTS - 1) as f32));
        // Points crowd toward the corners, where the edge turns most.
        let places = places.map(|place| place * (1.5 - 0.5 * place * place));
        let band = |depth_m: &dyn Fn(f32) -> f32| {
            let lower = places
                .clone()
                .rev()
                .map(|it| lip_m(it) - Vec2::Y * depth_m(it));
            Path::polygon(places.clone().map(lip_m).chain(lower))
        };
        let outline = band(&|across| opening.depth_at_m(across));
        let tongue_radii_m = TONGUE_RADII * Vec2::new(lip_m(1.0).x - lip_m(0.0).x, opening.depth_m);
        let tongue = Path::ellipse(
            lip_m(0.0) - Vec2::Y * opening.depth_m,
            Vec2::X * tongue_radii_m,
            Vec2::Y * tongue_radii_m,
        );
        let teeth = band(&|_| opening.depth_m * TEETH_DEPTH * self.face.mouth.teeth.x.min(1.0));
        let inside = vec![
            painter.fill(&tongue, TONGUE, to_card),
            painter.fill(&teeth, TEETH, to_card),
        ];
        let mut nodes = vec![
            painter.fill(&outline, THROAT, to_card),
            painter.clipped(painter.warped(&outline, to_card), FillRule::NonZero, inside),
        ];
        nodes.extend(has_line.then(|| painter.line(&outline, mouth.line, to_card)));
        nodes
    }
}

/// How a mouth is changed when none is drawn for what the face does.
struct Opening {
    /// What its width is multiplied by.
    width: f32,
    depth_m: f32,
}

impl Opening {
    const NONE: Opening = Opening {
        width: 1.0,
        depth_m: 0.0,
    };

    fn new(mouth: &Mouth, face: &Face, face_height_m: f32, half_width_m: f32) -> Opening {
        let is_silent_set = face.viseme == Viseme::X && mouth.shapes.len() > 1;
        if is_silent_set && face.expression.gape < MOOD_FROM {
            return Opening::NONE;
        }
        let shape = &face.mouth;
        let depth_m = (shape.above + shape.below) * OPENING * face_height_m;
        Opening {
            width: (shape.half_width / REST_HALF_WIDTH).clamp(WIDTH_LIMITS[0], WIDTH_LIMITS[1]),
            depth_m: depth_m.clamp(0.0, MAX_OPENING * half_width_m),
        }
    }

    fn depth_at_m(&self, across: f32) -> f32 {
        self.depth_m * (1.0 - across * across).max(0.0).sqrt()
    }
}
