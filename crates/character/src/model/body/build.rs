//! Lists every piece of a 3D figure, in the order in which they are painted.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::context::BuildContext;
use super::head::{Covering, Head, Skull};
use super::trunk::Trunk;
use super::{arm_clearance, beard, clothes, eyewear, face, foot, hair, hand, hat, limb, moustache};
use crate::design::limb::Limb;
use crate::design::part::Part;
use crate::design::{mouth, sections};
use crate::design::{picture, solids};
use crate::model::geometry::Surface;
use crate::model::piece::Piece;
use crate::pose::Side;
use glam::Vec2;
use reelwright_spec::doc::ArtPlace;

/// Builds all the pieces of a posed figure: the head's, then the trunk's, then the limbs'.
pub fn build_pieces(context: &BuildContext) -> Vec<Piece> {
    let mut pieces = Vec::new();
    add_head(context, &mut pieces);
    add_trunk(context, &mut pieces);
    add_limbs(context, &mut pieces);
    pieces
}

fn add_head(context: &BuildContext, pieces: &mut Vec<Piece>) {
    let skull = Skull::new(context);
    let head = Head::new(context, &skull);

    // A hat hides and shades the hair, and both shade the face, so they are built from the top.
    let hat = match context.pose.under_lifted_hat() {
        Some(pose) => {
            let lifted = BuildContext {
                pose: &pose,
                ..*context
            };
            let lift_m = Vec2::Y * pose.hat_lift * head.size_m;
            let hat = hat::add_hat(&Head::new(&lifted, &Skull::new(&lifted)), pieces);
            hat.map(|hat| Covering {
                region: hat.region.mapped(|point_m| point_m + lift_m),
                ..hat
            })
        }
        None => hat::add_hat(&head, pieces),
    };
    let hair = hair::add_hair(&head, hat.as_ref(), pieces);
    let shadows = hat.iter().chain(&hair).map(|over| over.shadow(context));
    let mouth = face::turned_to_viewer(&head, mouth::marks(&head.face, &context.pen));
    pieces.push(face::skin(&head, &mouth, shadows.collect()));

    if !picture::covers_nose(context.figure) {
        pieces.push(face::nose(&head));
    }
    if !hair::covers_ears(context.figure) {
        pieces.extend(Side::BOTH.map(|side| face::ear(&head, side)));
    }
    pieces.extend(beard::beard(&head, mouth));
    pieces.extend(moustache::moustache(&head));
    pieces.extend(face::mess(&head));

    eyewear::add_glasses(&head, pieces);
    let outermost = hat.as_ref().or(hair.as_ref());
    let under_strap = outermost.map_or(head.skull, |covering| &covering.chart);
    eyewear::add_goggles(&head, under_strap, pieces);
    add_pictures(&head, pieces);
}

/// Puts the pictures of the head on its skin, its hair and its hat, which share the skull's chart.
fn add_pictures(head: &Head, pieces: &mut [Piece]) {
    let pen = &head.context.pen;
    for piece in pieces {
        let is_layer = piece.surface.chart_scale_m == head.skull.scale_m;
        if is_layer && matches!(piece.part, Part::Face | Part::Hair | Part::Headwear) {
            piece.marks.extend(picture::on_head(
                &head.face,
                ArtPlace::Head,
                head.skull,
                pen,
            ));
        }
        if piece.part == Part::Face {
            piece.unshaded_marks.extend(picture::on_head(
                &head.face,
                ArtPlace::Face,
                head.skull,
                pen,
            ));
        }
    }
}

fn add_trunk(context: &BuildContext, pieces: &mut Vec<Piece>) {
    let trunk = Trunk::new(context);
    pieces.push(trunk.skin());
    pieces.extend(trunk.pelvis());
    clothes::add_garments(&trunk, pieces);
    for solid in solids::worn(context.figure, context.pose) {
        let surface = Surface::hull(
            &solid.character_from_solid,
            &solid.ellipsoids,
            context.resolution(),
        );
        pieces.push(Piece::new(Part::Garment, surface, solid.color));
    }
}

fn add_limbs(context: &BuildContext, pieces: &mut Vec<Piece>) {
    let BuildContext { figure, pose, .. } = *context;
    let look = &context.pen.look;
    let trunk_rings = sections::trunk(figure, &pose.trunk);

    // Where the arms cross, the second one goes over the first.
    let mut earlier_arm = Vec::new();
    for side in Side::BOTH {
        let arm = Limb::arm(figure, pose, look, side);
        let mut arm_line = limb::centre_line(context, &arm);
        arm_clearance::bow_outward(&mut arm_line, &trunk_rings, &earlier_arm, figure.girth_m);
        pieces.extend(limb::arm_pieces(context, &arm, &arm_line, side));
        hand::add_hand(context, side, arm.radius_m(1.0), pieces);
        earlier_arm = arm_line;

        let leg = Limb::leg(figure, pose, look, side);
        pieces.extend(limb::leg_pieces(context, &leg, side));
        foot::add_foot(context, side, leg.radius_m(1.0), pieces);
    }
}
