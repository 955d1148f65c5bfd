//! The built-in scripts that add copies of an element (one object of a set): `grid`, `scatter` and
//! `ring`.

use super::args::Args;
use crate::hooks::{Addition, Additions, Outcome, Script};
use glam::{DVec3, Vec3};
use reelwright_spec::doc::{Element, ScriptUse};
use reelwright_util::Seed;
use reelwright_util::math::heading;

/// How copies are laid out, round the place of the element that they copy.
pub(crate) enum Pattern {
    Grid {
        columns: u32,
        rows: u32,
        spacing_m: f32,
    },
    /// At random in a box that stands on the element's place.
    Scatter { count: u32, size_m: Vec3 },
    /// Each copy faces outward.
    Ring { count: u32, radius_m: f32 },
}

/// Where one copy goes.
struct Slot {
    offset_m: Vec3,
    yaw_deg: f32,
    /// How far ahead its own scripts run, as a fraction of `staggerSec`.
    lead_fraction: f32,
}

pub(super) fn grid(args: &mut Args) -> Outcome<Pattern> {
    let columns = args.count("columns", 3)?;
    let rows = args.count("rows", columns)?;
    let spacing_m = args.number("spacingM", 1.0)? as f32;
    Ok(Pattern::Grid {
        columns,
        rows,
        spacing_m,
    })
}

pub(super) fn scatter(args: &mut Args) -> Outcome<Pattern> {
    let count = args.count("count", 20)?;
    let width_m = args.number("widthM", 4.0)?;
    let depth_m = args.number("depthM", width_m)?;
    let height_m = args.number("heightM", 0.0)?;
    let size_m = DVec3::new(width_m, height_m, depth_m).as_vec3();
    Ok(Pattern::Scatter { count, size_m })
}

pub(super) fn ring(args: &mut Args) -> Outcome<Pattern> {
    let count = args.count("count", 8)?;
    let radius_m = args.number("radiusM", 2.0)? as f32;
    Ok(Pattern::Ring { count, radius_m })
}

impl Pattern {
    fn count(&self) -> u64 {
        match *self {
            Pattern::Grid { columns, rows, .. } => u64::from(columns) * u64::from(rows),
            Pattern::Scatter { count, .. } | Pattern::Ring { count, .. } => count.into(),
        }
    }

    /// `seed` is the copy's own.
    fn slot(&self, index: u32, seed: Seed) -> Slot {
        match *self {
            Pattern::Grid {
                columns,
                rows,
                spacing_m,
            } => {
                let middle = Vec3::new(columns as f32 - 1.0, 0.0, rows as f32 - 1.0) / 2.0;
                let cell =
                    Vec3::new((index % columns) as f32, 0.0, (index / columns) as f32) - middle;
                // A grid of one cell has no distance to its corners.
                let corner_distance = middle.length().max(1e-6);
                Slot {
                    offset_m: cell * spacing_m,
                    yaw_deg: 0.0,
                    // The middle leads, so that a wave spreads out from it.
                    lead_fraction: 1.0 - cell.length() / corner_distance,
                }
            }
            Pattern::Scatter { size_m, .. } => {
                let [x, y, z] = [0, 1, 2].map(|axis| seed.at(axis).unit());
                Slot {
                    offset_m: Vec3::new(x - 0.5, y, z - 0.5) * size_m,
                    yaw_deg: seed.at(3).range(0.0, 360.0),
                    lead_fraction: seed.at(4).unit(),
                }
            }
            Pattern::Ring { count, radius_m } => {
                let fraction = index as f32 / count as f32;
                let yaw_deg = 360.0 * fraction;
                Slot {
                    offset_m: heading(yaw_deg, 0.0) * radius_m,
                    yaw_deg,
                    lead_fraction: fraction,
                }
            }
        }
    }
}

pub(super) struct Generator {
    pattern: Pattern,
    template: Box<Element>,
    stagger_sec: f32,
}

impl Generator {
    pub fn new(pattern: Pattern, written: &ScriptUse) -> Generator {
        Generator {
            pattern,
            template: written
                .element
                .clone()
                .unwrap_or_else(|| small_box(&written.name)),
            stagger_sec: written.stagger_sec,
        }
    }
}

/// What is copied when a generator is given no `element`.
fn small_box(id: &str) -> Box<Element> {
    let json = serde_json::json!({
        "id": id,
        "piece": "prim.box",
        "positionM": [0, 0.15, 0],
        "sizeM": [0.3, 0.3, 0.3],
    });
    serde_json::from_value(json).expect("this is a valid element")
}

impl Script for Generator {
    fn on_scene_load(&self, additions: &mut Additions) -> Outcome {
        let count = self.pattern.count();
        additions.reserve(count)?;
        for index in 0..count as u32 {
            let slot = self.pattern.slot(index, Seed(additions.seed).at(index));
            let mut copy = self.template.clone();
            copy.id = format!("{}.{index}", self.template.id);
            copy.position_m.0 += slot.offset_m;
            copy.yaw_deg += slot.yaw_deg;
            copy.lead_sec += slot.lead_fraction * self.stagger_sec;
            additions.added.push(Addition::Copy(copy));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_centred_and_its_middle_leads() {
        let grid = Pattern::Grid {
            columns: 3,
            rows: 3,
            spacing_m: 2.0,
        };
        let corner = grid.slot(0, Seed(0));
        let middle = grid.slot(4, Seed(0));

        assert_eq!(
            (corner.offset_m, corner.lead_fraction),
            (Vec3::new(-2.0, 0.0, -2.0), 0.0)
        );
        assert_eq!((middle.offset_m, middle.lead_fraction), (Vec3::ZERO, 1.0));
    }

    #[test]
    fn a_quarter_of_the_way_round_a_ring_is_toward_x() {
        let slot = Pattern::Ring {
            count: 4,
            radius_m: 3.0,
        }
        .slot(1, Seed(0));

        assert!(slot.offset_m.abs_diff_eq(Vec3::X * 3.0, 1e-5));
        assert_eq!(slot.yaw_deg, 90.0);
    }
}
