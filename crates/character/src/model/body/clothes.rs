//! The garments on a 3D figure's trunk. Each is a shell a little outside the one before, trimmed to
//! its hem, its neckline and its open front. Sleeves and trouser legs belong to the limbs.
//!
//! A position along the trunk is 0 at the hips and 1 at the base of the neck. A *girth* is the unit
//! of the body's widths. All the shells share the body's *chart*: its surface laid flat.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::skirt::Skirt;
use super::trunk::{HEM_MARGIN, NECK, Trunk, WAISTBAND};
use crate::design::part::Part;
use crate::design::ring::{Ring, padded};
use crate::design::{fabric, garment};
use crate::design::{picture, skirt};
use crate::model::geometry::{PAST_END, Surface, between};
use crate::model::piece::Piece;
use crate::outfit::WornGarment;
use reelwright_draw::Region;
use reelwright_util::Seed;

/// The shells stand at most this many girths off the body.
const MAX_PAD: f32 = 0.05;
/// Once they are that far out, each still clears the one before by this much.
const MIN_SHELL_GAP: f32 = 0.001;

/// The gap between a loose garment and what it casts its shadow on, in girths.
const SHADOW_GAP: f32 = 0.04;

/// How a garment's shell ends at the bottom.
#[derive(Clone, Copy, PartialEq)]
enum Bottom {
    /// At a hem, at this position.
    Hem(f32),
    /// Closed between the legs, as trousers are.
    Crotch,
}

/// One garment, fitted over those before it.
struct Shell<'a> {
    worn: &'a WornGarment,
    /// How far it stands off the body.
    pad_m: f32,
    bottom: Bottom,
    skirt: Option<Skirt<'a>>,
    seed: Seed,
}

/// Adds a piece for each garment on the trunk, innermost first. `pieces` must end with the piece of
/// the bare trunk that the garments cast their shadows on.
pub fn add_garments(trunk: &Trunk, pieces: &mut Vec<Piece>) {
    let context = trunk.context;
    let figure = context.figure;
    let first_shaded = pieces.len() - 1;

    // What the next shell goes round: the body, and then the outermost skirt so far.
    let mut inner_rings = trunk.body.rings.clone();
    let mut pad_m = 0.0;
    for (index, worn) in figure.outfit.on_trunk().enumerate() {
        pad_m = next_pad_m(
            pad_m,
            worn.design.thickness * figure.girth_m,
            figure.girth_m,
        );
        let is_tucked = figure.outfit.is_covered_at_waist(index);
        let skirt = worn.kind.has_skirt().then(|| Skirt::new(context, worn));

        let [own_hem, _] = worn.design.span;
        let bottom = if let Some(skirt) = &skirt {
            inner_rings = skirt.rings(&trunk.body, &inner_rings);
            Bottom::Hem(skirt.hem_at)
        } else if worn.kind.has_legs() && trunk.shows_crotch() {
            Bottom::Crotch
        } else if is_tucked {
            Bottom::Hem(own_hem.max(WAISTBAND))
        } else {
            Bottom::Hem(own_hem)
        };
        let shell = Shell {
            worn,
            pad_m,
            bottom,
            skirt,
            seed: Seed(index as u32).named(&figure.name),
        };
        let piece = shell.piece(trunk, &inner_rings);

        let hangs_loose = worn.open || (!is_tucked && bottom != Bottom::Crotch);
        if let Some(region) = &piece.kept_region
            && worn.kind.is_top()
            && hangs_loose
        {
            let shadow = shell.shadow(trunk, region);
            for under in &mut pieces[first_shaded..] {
                under.cast_shadows.push(shadow.clone());
            }
        }
        pieces.push(piece);
    }
}

/// How far a shell stands off the body, given how far the one before does. Cloth is pressed
/// together, so it adds only a third of its thickness to what is under it.
fn next_pad_m(inner_pad_m: f32, thickness_m: f32, girth_m: f32) -> f32 {
    let max_pad_m = girth_m * MAX_PAD;
    let alone_m = thickness_m.min(max_pad_m);
    let over_inner_m = inner_pad_m + thickness_m / 3.0;
    let limit_m = inner_pad_m.max(max_pad_m) + girth_m * MIN_SHELL_GAP;
    alone_m.max(over_inner_m).min(limit_m)
}

impl Shell<'_> {
    fn piece(&self, trunk: &Trunk, inner_rings: &[Ring]) -> Piece {
        let figure = trunk.context.figure;
        let pen = &trunk.context.pen;
        let body = &trunk.body;
        let worn = self.worn;

        let [_, top] = worn.design.span;
        let (bottom, rings) = match self.bottom {
            Bottom::Hem(hem) => {
                let rings = padded(inner_rings, self.pad_m);
                (hem, between(&rings, hem - HEM_MARGIN, top + HEM_MARGIN))
            }
            Bottom::Crotch => {
                let rings = padded(&body.rings, self.pad_m);
                (-PAST_END, trunk.closed_at_crotch(&rings, top + HEM_MARGIN))
            }
        };
        let chart = body.with_rings(rings);
        // Necklines and details are laid out on the upper body, whatever the garment's length.
        let bodice = body.with_rings(padded(&between(&body.rings, 0.0, NECK.to), self.pad_m));

        let openings = garment::cut_out(figure, worn, &bodice, pen.resolution);
        let mut region = chart.region_between(bottom, top).difference(&openings);
        if let Some(mut panels) = garment::panels(figure, worn, &bodice, pen.resolution) {
            if self.skirt.is_some() {
                panels = panels.union(&skirt::apron(&chart, -PAST_END, skirt::BELLY));
            }
            region = region.intersection(&panels);
        }
        let mut marks = fabric::marks(worn, &chart, figure.trunk_m, self.seed, pen);
        let surface = if let Some(skirt) = &self.skirt {
            region = region.difference(&skirt.opening(&bodice));
            marks.extend(skirt.marks(&chart, self.seed));
            skirt.surface(&chart, self.pad_m)
        } else {
            Surface::lofted(&chart)
        };
        marks.extend(garment::details(
            figure,
            worn,
            &bodice,
            |at| figure.cut_unit_m(at),
            pen,
        ));

        marks.extend(picture::on_trunk(
            figure,
            trunk.context.state,
            Some(worn),
            body,
            pen,
        ));
        Piece {
            kept_region: Some(region),
            marks,
            lining: Some(if worn.open { worn.trim } else { worn.color }),
            ..trunk.piece(Part::Trunk, surface, worn.color)
        }
    }

    /// The shadow that its open front and its hem cast on the layers under it. `region` is what it
    /// covers. Most of that is hidden by the shell itself, and is left out.
    fn shadow(&self, trunk: &Trunk, region: &Region) -> Region {
        let context = trunk.context;
        let shadow = context.cast_shadow(region, context.figure.girth_m * SHADOW_GAP);
        shadow.difference(&region.offset(-self.pad_m))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_is_outside_the_last_but_they_do_not_pile_up() {
        let mut pad_m = 0.0;
        for _ in 0..5 {
            let next_m = next_pad_m(pad_m, 0.04, 1.0);
            assert!(next_m > pad_m);
            pad_m = next_m;
        }
        assert!(pad_m < MAX_PAD + 5.0 * MIN_SHELL_GAP);
    }
}
