//! Divides an arm or a leg into stretches of one colour: skin, cloth, cuffs, gloves and boots.
//!
//! Each stretch is called a [`Sleeve`], on a leg too. Positions run from 0 at the shoulder or the
//! hip to 1 at the wrist or the ankle. *Padding* is how far a stretch stands off the bare limb.

use super::span::Span;
use crate::figure::Figure;
use crate::outfit::WornGarment;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Srgba;

const WHOLE_LIMB: Span = Span::new(0.0, 1.0);

/// The most that cloth pads an arm, in arm radii.
pub const MAX_ARM_PAD: f32 = 0.4;
/// The share of its padding that a sleeve has at the shoulder.
pub const SHOULDER_PAD_SHARE: f32 = 0.6;
/// How much looser a sleeve has grown by the wrist, in arm radii.
const WRIST_SLACK: f32 = 0.14;
/// Where a glove starts, and how far it stands off the sleeves, in arm radii.
const GLOVE_FROM: f32 = 0.9;
const GLOVE_PAD: f32 = 0.26;

/// What a character with nothing on its legs wears, with its padding in leg radii.
const UNDERWEAR_COLOR: Srgba = Srgba::rgb(0xece6da);
const UNDERWEAR_SPAN: Span = Span::new(0.0, 0.12);
const UNDERWEAR_PAD: f32 = 0.03;
/// The padding of trousers at the ankle, in leg radii.
const ANKLE_SLACK: f32 = 0.24;
/// Where a boot starts.
const BOOT_FROM: f32 = 0.76;
/// Its padding, as it would be at the hip and as it is at the ankle, in leg radii.
const BOOT_PAD: Span = Span::new(0.5, 0.1);
/// The padding of the turn-over at its top, in leg radii.
const BOOT_TOP_PAD: f32 = 0.3;

/// The band at the end of a sleeve or a trouser leg.
struct Cuff {
    length: f32,
    /// How far it stands off the cloth, in the limb's radii.
    pad: f32,
}

const PLAIN_CUFF: Cuff = Cuff {
    length: 0.065,
    pad: 0.03,
};
const ROLLED_CUFF: Cuff = Cuff {
    length: 0.1,
    pad: 0.2,
};
const TURN_UP: Cuff = Cuff {
    length: 0.05,
    pad: 0.04,
};

/// One stretch of a limb in one colour.
#[derive(Clone, Copy)]
pub struct Sleeve<'a> {
    pub span: Span,
    pub color: Srgba,
    /// Its padding as it would be at each end of the whole limb, whatever its own span.
    pub pad_m: Span,
    /// The garment whose pattern and wear it shows.
    pub garment: Option<&'a WornGarment>,
    /// A cuff is drawn over its neighbours.
    pub is_cuff: bool,
}

impl<'a> Sleeve<'a> {
    /// A stretch with no pattern and even padding.
    fn plain(span: Span, color: Srgba, pad_m: f32) -> Sleeve<'a> {
        Sleeve {
            span,
            color,
            pad_m: Span::new(pad_m, pad_m),
            garment: None,
            is_cuff: false,
        }
    }

    /// A garment's cloth, from the top of the limb.
    fn cloth(garment: &'a WornGarment, length: f32, pad_m: Span) -> Sleeve<'a> {
        Sleeve {
            span: Span::new(0.0, length),
            color: garment.color,
            pad_m,
            garment: Some(garment),
            is_cuff: false,
        }
    }

    /// The cuff at the end of this stretch.
    fn cuff(&self, cuff: &Cuff, color: Srgba, limb_radius_m: f32) -> Sleeve<'a> {
        Sleeve {
            span: Span::new(self.span.to - cuff.length, self.span.to),
            color,
            pad_m: self.pad_m.shifted(limb_radius_m * cuff.pad),
            garment: None,
            is_cuff: true,
        }
    }
}

/// The stretches of an arm that show, from the shoulder down.
pub fn on_arm(figure: &Figure) -> Vec<Sleeve<'_>> {
    let radius_m = figure.arm_radius_m();
    let mut layers = vec![Sleeve::plain(WHOLE_LIMB, figure.skin, 0.0)];

    let mut pad_m = 0.0;
    let garments = figure.outfit.garments.iter();
    for worn in garments.filter(|worn| worn.sleeve_length > 0.0) {
        // A layer squashes those under it, and clears them by only a quarter of its thickness.
        let thickness_m = worn.design.thickness * figure.girth_m;
        pad_m = thickness_m
            .max(pad_m + thickness_m / 4.0)
            .min(radius_m * MAX_ARM_PAD);

        let pads_m = Span::new(pad_m * SHOULDER_PAD_SHARE, pad_m + radius_m * WRIST_SLACK);
        let cloth = Sleeve::cloth(worn, worn.sleeve_length, pads_m);
        let cuff = if worn.sleeves_rolled {
            &ROLLED_CUFF
        } else {
            &PLAIN_CUFF
        };
        layers.extend([cloth, cloth.cuff(cuff, worn.trim, radius_m)]);
    }

    if let Some(gloves) = figure.outfit.outermost(|kind| kind == GarmentKind::Gloves) {
        let span = Span::new(GLOVE_FROM, 1.0);
        layers.push(Sleeve {
            is_cuff: true,
            ..Sleeve::plain(span, gloves.trim, pad_m + radius_m * GLOVE_PAD)
        });
    }
    visible_parts(&layers)
}

/// The stretches of a leg that show, from the hip down.
pub fn on_leg(figure: &Figure) -> Vec<Sleeve<'_>> {
    let radius_m = figure.leg_radius_m();
    let mut layers = vec![
        Sleeve::plain(WHOLE_LIMB, figure.skin, 0.0),
        Sleeve::plain(UNDERWEAR_SPAN, UNDERWEAR_COLOR, radius_m * UNDERWEAR_PAD),
    ];
    for worn in &figure.outfit.garments {
        if worn.kind.has_legs() {
            let thickness_m = worn.design.thickness * figure.girth_m;
            let pads_m = Span::new(thickness_m, radius_m * ANKLE_SLACK);
            let cloth = Sleeve::cloth(worn, worn.leg_length, pads_m);
            layers.extend([cloth, cloth.cuff(&TURN_UP, worn.trim, radius_m)]);
        } else if worn.kind == GarmentKind::Boots {
            layers.extend(boot(worn, radius_m));
        }
    }
    visible_parts(&layers)
}

/// The shaft of a boot, and the turn-over at its top.
fn boot(boots: &WornGarment, leg_radius_m: f32) -> [Sleeve<'static>; 2] {
    let shaft = Sleeve {
        pad_m: Span::new(leg_radius_m * BOOT_PAD.from, leg_radius_m * BOOT_PAD.to),
        ..Sleeve::plain(Span::new(BOOT_FROM, 1.0), boots.color, 0.0)
    };
    let top_span = Span::new(BOOT_FROM, BOOT_FROM + TURN_UP.length);
    let top = Sleeve {
        is_cuff: true,
        ..Sleeve::plain(top_span, boots.trim, leg_radius_m * BOOT_TOP_PAD)
    };
    [shaft, top]
}

/// What shows of layers that are listed innermost first, sorted from the top of the limb down.
fn visible_parts<'a>(layers: &[Sleeve<'a>]) -> Vec<Sleeve<'a>> {
    /// A shorter remnant of an inner layer is dropped.
    const MIN_LENGTH: f32 = 1e-3;
    let mut visible: Vec<Sleeve> = Vec::new();
    for layer in layers.iter().filter(|layer| layer.span.length() > 0.0) {
        for under in std::mem::take(&mut visible) {
            let above = Span::new(under.span.from, under.span.to.min(layer.span.from));
            let below = Span::new(under.span.from.max(layer.span.to), under.span.to);
            for span in [above, below] {
                if span.length() > MIN_LENGTH {
                    visible.push(Sleeve { span, ..under });
                }
            }
        }
        visible.push(*layer);
    }
    visible.sort_by(|one, other| one.span.from.total_cmp(&other.span.from));
    visible
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visible_spans(layers: &[[f32; 2]]) -> Vec<[f32; 2]> {
        let sleeve = |&ends: &[f32; 2]| Sleeve::plain(ends.into(), Srgba::WHITE, 0.0);
        let layers: Vec<_> = layers.iter().map(sleeve).collect();
        let visible = visible_parts(&layers);
        visible.iter().map(|sleeve| sleeve.span.ends()).collect()
    }

    #[test]
    fn a_band_splits_the_layer_under_it() {
        assert_eq!(
            visible_spans(&[[0.0, 1.0], [0.25, 0.5]]),
            [[0.0, 0.25], [0.25, 0.5], [0.5, 1.0]]
        );
    }

    #[test]
    fn a_long_layer_hides_a_short_one() {
        assert_eq!(visible_spans(&[[0.25, 0.5], [0.0, 1.0]]), [[0.0, 1.0]]);
    }
}
