//! A costume with its defaults filled in.

use crate::rig::{Cut, WARDROBE};
use reelwright_spec::doc::{Emblem, Garment, GarmentKind, Pattern, Sleeves};
use reelwright_util::Srgba;
use reelwright_util::color::luminance;

/// Cloth darker than this takes a lighter trim, and any other a darker one.
const DARK_CLOTH_LUMINANCE: f32 = 0.07;
const TRIM_DARK: Srgba = Srgba::rgb(0x3a2c55);
const TRIM_LIGHT: Srgba = Srgba::rgb(0xf4ecdc);
const TRIM_SHARE: f32 = 0.2;

/// One garment as it is worn.
#[derive(Clone, Debug)]
pub struct Worn {
    pub kind: GarmentKind,
    pub cut: &'static Cut,
    pub color: Srgba,
    pub trim: Srgba,
    /// The colour of its emblem, which must stand out even when no trim is given.
    pub badge: Srgba,
    /// How far down the arm its sleeves reach; the elbow is a half.
    pub sleeve: f32,
    pub rolled: bool,
    /// How far down the leg its legs or its skirt reach; the knee is a half.
    pub length: f32,
    pub open: bool,
    pub pockets: bool,
    pub pattern: Option<Pattern>,
    pub emblem: Option<Emblem>,
    pub wear: f32,
}

/// Garments, innermost first.
#[derive(Clone, Debug)]
pub struct Outfit(pub Vec<Worn>);

impl Outfit {
    pub fn new(costume: &[Garment]) -> Outfit {
        Outfit(costume.iter().map(worn).collect())
    }

    /// The outermost garment of a sort.
    pub fn outermost(&self, is_sort: impl Fn(GarmentKind) -> bool) -> Option<&Worn> {
        self.0.iter().rfind(|worn| is_sort(worn.kind))
    }
}

fn worn(garment: &Garment) -> Worn {
    let cut = &WARDROBE.garments[&garment.kind];
    let color = garment
        .color
        .or(cut.color)
        .map_or(TRIM_LIGHT, |color| color.0.opaque());
    let brightness = luminance(color.linear());
    let toward = if brightness < DARK_CLOTH_LUMINANCE {
        TRIM_LIGHT
    } else {
        TRIM_DARK
    };
    let trim = garment.trim.map(|trim| trim.0.opaque());
    let sleeves = garment
        .sleeves
        .or(cut.sleeves)
        .filter(|_| garment.kind.is_top())
        .unwrap_or(Sleeves::None);
    let lengths = if garment.kind.has_skirt() {
        &WARDROBE.skirts
    } else {
        &WARDROBE.trouser_legs
    };
    Worn {
        kind: garment.kind,
        cut,
        color,
        trim: trim.unwrap_or(color.mix(toward, TRIM_SHARE)),
        badge: trim.unwrap_or(if brightness < 0.5 {
            TRIM_LIGHT
        } else {
            TRIM_DARK
        }),
        sleeve: WARDROBE.sleeves[&sleeves],
        rolled: sleeves == Sleeves::Rolled,
        length: cut
            .legs
            .map_or(0.0, |default| lengths[&garment.legs.unwrap_or(default)]),
        open: garment.kind.is_top() && garment.open.unwrap_or(false),
        pockets: garment.pockets.unwrap_or(cut.pockets),
        pattern: garment.pattern,
        emblem: garment.emblem,
        wear: garment.wear.unwrap_or(0.0),
    }
}
