//! A character's costume, with everything that it leaves out filled in from the rig's wardrobe.
//!
//! A garment's *trim* is its second colour, used for cuffs, collars, linings and patterns.

use reelwright_spec::doc::rig::{GarmentDesign, Wardrobe};
use reelwright_spec::doc::{Emblem, Garment, GarmentKind, Pattern, Sleeves};
use reelwright_util::Srgba;
use reelwright_util::color::luminance;

/// The two colours that a garment with no trim of its own is contrasted with.
const DARK: Srgba = Srgba::rgb(0x3a2c55);
const LIGHT: Srgba = Srgba::rgb(0xf4ecdc);
/// A default trim is the cloth's colour, mixed with this share of [`DARK`] or [`LIGHT`].
const TRIM_CONTRAST: f32 = 0.2;
/// Cloth with a luminance below these takes a light default trim, and a light default emblem.
const LIGHT_TRIM_BELOW: f32 = 0.07;
const LIGHT_EMBLEM_BELOW: f32 = 0.5;

/// One garment as it is worn.
#[derive(Clone, Debug)]
pub struct WornGarment {
    pub kind: GarmentKind,
    pub design: GarmentDesign,
    pub color: Srgba,
    pub trim: Srgba,
    /// The trim if the costume gives one, or else a colour that stands out from the cloth.
    pub emblem_color: Srgba,
    /// How far down the arm its sleeves reach: 0.5 is the elbow and 1 the wrist.
    pub sleeve_length: f32,
    pub sleeves_rolled: bool,
    /// How far down the leg its legs or its skirt reach: 0.5 is the knee and 1 the ankle.
    pub leg_length: f32,
    /// Whether its front hangs open.
    pub open: bool,
    pub pockets: bool,
    pub pattern: Option<Pattern>,
    pub emblem: Option<Emblem>,
    /// How stained and patched it is, from 0 to 1.
    pub wear: f32,
}

impl WornGarment {
    fn new(garment: &Garment, wardrobe: &Wardrobe) -> WornGarment {
        let kind = garment.kind;
        let design = &wardrobe.garments[&kind];

        let color = garment
            .color
            .or(design.color)
            .map_or(LIGHT, |color| color.0.opaque());
        let given_trim = garment.trim.map(|trim| trim.0.opaque());
        let default_trim = color.mix(contrasting(color, LIGHT_TRIM_BELOW), TRIM_CONTRAST);

        let sleeves = match garment.sleeves.or(design.sleeves) {
            Some(sleeves) if kind.is_top() => sleeves,
            _ => Sleeves::None,
        };
        let leg_lengths = if kind.has_skirt() {
            &wardrobe.skirts
        } else {
            &wardrobe.trouser_legs
        };
        let legs = design.legs.map(|default| garment.legs.unwrap_or(default));

        WornGarment {
            kind,
            design: design.clone(),
            color,
            trim: given_trim.unwrap_or(default_trim),
            emblem_color: given_trim.unwrap_or(contrasting(color, LIGHT_EMBLEM_BELOW)),
            sleeve_length: wardrobe.sleeves[&sleeves],
            sleeves_rolled: sleeves == Sleeves::Rolled,
            leg_length: legs.map_or(0.0, |legs| leg_lengths[&legs]),
            open: kind.is_top() && garment.open.unwrap_or(false),
            pockets: garment.pockets.unwrap_or(design.pockets),
            pattern: garment.pattern,
            emblem: garment.emblem,
            wear: garment.wear.unwrap_or(0.0),
        }
    }
}

/// A light colour for cloth whose luminance is under `light_below`, and otherwise a dark one.
fn contrasting(cloth: Srgba, light_below: f32) -> Srgba {
    if luminance(cloth.linear()) < light_below {
        LIGHT
    } else {
        DARK
    }
}

/// All that a character wears.
#[derive(Clone, Debug)]
pub struct Outfit {
    /// Innermost first.
    pub garments: Vec<WornGarment>,
}

impl Outfit {
    pub fn new(costume: &[Garment], wardrobe: &Wardrobe) -> Outfit {
        let garments = costume
            .iter()
            .map(|garment| WornGarment::new(garment, wardrobe))
            .collect();
        Outfit { garments }
    }

    /// The outermost garment whose kind passes a test.
    pub fn outermost(&self, test: impl Fn(GarmentKind) -> bool) -> Option<&WornGarment> {
        self.garments.iter().rfind(|worn| test(worn.kind))
    }

    /// The outermost shoes or boots.
    pub fn footwear(&self) -> Option<&WornGarment> {
        self.outermost(GarmentKind::is_footwear)
    }

    /// The garments that go round the trunk, innermost first.
    pub fn on_trunk(&self) -> impl Iterator<Item = &WornGarment> {
        self.garments.iter().filter(|worn| worn.kind.is_on_trunk())
    }

    /// Whether trousers or a skirt go over the garment at this index of [`Outfit::on_trunk`].
    pub fn is_covered_at_waist(&self, index: usize) -> bool {
        self.on_trunk()
            .skip(index + 1)
            .any(|over| over.kind.has_legs() || over.kind.wraps_legs())
    }

    /// Whether a closed top hides the belly and the lower chest.
    pub fn has_closed_top(&self) -> bool {
        self.on_trunk().any(|worn| worn.kind.is_top() && !worn.open)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::doc::rig::Rig;

    fn outfit(costume: &str) -> Outfit {
        let costume: Vec<Garment> = serde_json::from_str(costume).unwrap();
        Outfit::new(&costume, &Rig::library(Rig::DEFAULT_ID).unwrap().wardrobe)
    }

    #[test]
    fn a_shirt_is_tucked_in_only_when_the_trousers_come_after_it() {
        let tucked = outfit(r#"[{"kind": "shirt"}, {"kind": "trousers"}]"#);
        let loose = outfit(r#"[{"kind": "trousers"}, {"kind": "shirt"}]"#);
        assert!(tucked.is_covered_at_waist(0));
        assert!(!loose.is_covered_at_waist(1));
    }

    #[test]
    fn black_cloth_takes_a_light_contrast_and_white_a_dark_one() {
        assert_eq!(contrasting(Srgba::BLACK, LIGHT_TRIM_BELOW), LIGHT);
        assert_eq!(contrasting(Srgba::WHITE, LIGHT_TRIM_BELOW), DARK);
    }
}
