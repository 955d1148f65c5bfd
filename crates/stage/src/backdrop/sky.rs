//! A backdrop's broad colours, without its stars, clouds or brush strokes.
//!
//! A daytime sky is a gradient from its own colour at the *zenith*, straight overhead, to a pale
//! haze at the horizon. The other kinds of backdrop have one colour all round.

use super::sphere::RADIUS_M;
use glam::Vec3;
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::Vertex;
use reelwright_spec::doc::{Backdrop, BackdropKind};
use reelwright_style::Look;
use reelwright_util::math::{elevation_deg_of, heading, lerp, ramp};
use reelwright_util::{Digester, Srgba};

/// The colours of a starfield and of a sky, when the set gives no colour.
pub(super) const SPACE: Srgba = Srgba::rgb(0x11142e);
const ZENITH: Srgba = Srgba::rgb(0x5aa7e8);

/// The colour of haze in full daylight.
const HAZE: Srgba = Srgba::rgb(0xf2f6ee);
/// A sky is in full daylight if the brightest channel of its zenith is at least this, out of 255.
const DAYLIGHT_LEVEL: f32 = 200.0;
/// Under the darkest sky, haze is still this fraction of the way to its daylight colour.
const NIGHT_HAZE_FRACTION: f32 = 0.15;

/// A stop of the sky's gradient.
#[derive(Clone, Copy)]
struct Stop {
    elevation_deg: f32,
    /// How much of the sky's colour is haze here.
    haze: f32,
}

const HORIZON_HAZE: f32 = 0.8;
const GRADIENT: [Stop; 7] = [
    stop(-90.0, HORIZON_HAZE),
    stop(0.0, HORIZON_HAZE),
    stop(4.0, 0.6),
    stop(10.0, 0.38),
    stop(20.0, 0.17),
    stop(40.0, 0.0),
    stop(90.0, 0.0),
];

const fn stop(elevation_deg: f32, haze: f32) -> Stop {
    Stop {
        elevation_deg,
        haze,
    }
}

/// How many faces the dome has in each ring.
const DOME_SLICES: u32 = 48;

/// The colour of a backdrop in every direction.
#[derive(Clone, Copy)]
pub struct Sky {
    pub(super) kind: BackdropKind,
    /// The colour of the zenith, or of the whole of a backdrop that has no gradient.
    pub(super) background: Srgba,
    horizon: Srgba,
}

impl Sky {
    /// The colours of a set's backdrop, in a style.
    pub fn of(backdrop: &Backdrop, look: &Look) -> Sky {
        let given = backdrop.color.map(|color| color.0);
        let background = match backdrop.kind {
            BackdropKind::Color => given.unwrap_or(Srgba::BLACK),
            BackdropKind::Starfield => given.unwrap_or(SPACE),
            BackdropKind::Sky => given.unwrap_or(ZENITH).opaque(),
        };
        // If the style fades distant ground into a haze, the sky must meet it in that colour.
        let horizon = if look.cel.haze_per_m > 0.0 {
            look.haze
        } else {
            background.mix(haze_under(background), HORIZON_HAZE)
        };
        Sky {
            kind: backdrop.kind,
            background,
            horizon,
        }
    }

    /// The colour that is seen by looking in a direction.
    pub fn color_toward(&self, direction: Vec3) -> Srgba {
        match self.kind {
            BackdropKind::Sky => self.gradient_at(elevation_deg_of(direction)),
            BackdropKind::Color | BackdropKind::Starfield => self.background,
        }
    }

    fn gradient_at(&self, elevation_deg: f32) -> Srgba {
        let stops_below = GRADIENT.partition_point(|stop| stop.elevation_deg <= elevation_deg);
        let next = stops_below.clamp(1, GRADIENT.len() - 1);
        let below = GRADIENT[next - 1];
        let above = GRADIENT[next];

        let fraction = ramp(below.elevation_deg, above.elevation_deg, elevation_deg);
        let haze = lerp(below.haze, above.haze, fraction);
        self.background.mix(self.horizon, haze / HORIZON_HAZE)
    }

    /// The gradient as a sphere that is seen from inside, with a ring of corners at each stop.
    pub(super) fn dome(&self) -> MeshBuilder {
        let mut mesh = MeshBuilder::default();
        for (&below, &above) in GRADIENT.iter().zip(&GRADIENT[1..]) {
            for slice in 0..DOME_SLICES {
                let corners = [
                    self.dome_vertex(slice + 1, below),
                    self.dome_vertex(slice, below),
                    self.dome_vertex(slice, above),
                    self.dome_vertex(slice + 1, above),
                ];
                let outward: Vec3 = corners.iter().map(|corner| corner.position_m).sum();
                mesh.face(corners, -outward.normalize(), false);
            }
        }
        mesh
    }

    fn dome_vertex(&self, slice: u32, stop: Stop) -> Vertex {
        let yaw_deg = 360.0 * (slice % DOME_SLICES) as f32 / DOME_SLICES as f32;
        Vertex {
            color: self.gradient_at(stop.elevation_deg).premultiplied(),
            ..Vertex::at(heading(yaw_deg, stop.elevation_deg) * RADIUS_M)
        }
    }

    pub(super) fn write_digest(&self, digester: &mut Digester) {
        digester
            .value(self.kind as u8)
            .value(self.background.0)
            .value(self.horizon.0);
    }
}

/// The colour of haze and of clouds under a sky. At night they are only a little lighter than it.
pub(super) fn haze_under(zenith: Srgba) -> Srgba {
    let [red, green, blue, _] = zenith.0;
    let daylight = f32::from(red.max(green).max(blue)) / DAYLIGHT_LEVEL;
    zenith.mix(HAZE, (daylight * daylight).clamp(NIGHT_HAZE_FRACTION, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sky_runs_from_its_horizon_to_its_zenith() {
        let sky = Sky {
            kind: BackdropKind::Sky,
            background: ZENITH,
            horizon: HAZE,
        };
        assert_eq!(sky.color_toward(Vec3::Y), ZENITH);
        assert_eq!(sky.color_toward(Vec3::X), HAZE);
        assert_eq!(sky.color_toward(Vec3::NEG_Y), HAZE);
    }
}
