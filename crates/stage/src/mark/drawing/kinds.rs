//! Chooses the drawing and the default colour for each kind of damage mark.

use super::layer::{Layer, Substrate};
use super::shapes::disc;
use super::{crack, dent, scorch, stain};
use glam::Vec2;
use reelwright_spec::doc::{Damage, DamageKind};
use reelwright_util::{Seed, Srgba};

/// The colours of marks that are given none. A crack in anything but glass takes the style's ink.
const GLASS_CRACK: Srgba = Srgba::rgb(0xe4f4ff);
const SOOT: Srgba = Srgba::rgb(0x34180e);
const STAIN: Srgba = Srgba::rgb(0x7a4a26);

/// The layers of a mark, within a circle of radius 1 about the origin.
pub(crate) fn draw(damage: &Damage, substrate: &Substrate) -> Vec<Layer> {
    let seed = Seed(damage.seed).named("mark");
    let color_or = |default: Srgba| damage.color.map_or(default, |color| color.0);
    let mut layers = match damage.kind {
        DamageKind::Crack if substrate.is_glass => crack::in_glass(seed, color_or(GLASS_CRACK)),
        DamageKind::Crack => crack::in_wall(seed, color_or(substrate.ink), substrate),
        DamageKind::Scorch => scorch::draw(seed, color_or(SOOT), substrate),
        DamageKind::Dent => dent::draw(seed, substrate),
        DamageKind::Stain => stain::draw(seed, color_or(STAIN), substrate),
    };

    let limit = disc(Vec2::ZERO, 1.0);
    for layer in &mut layers {
        layer.region = layer.region.intersection(&limit);
    }
    layers
}
