//! Finds the table that a seated actor has in front of it, for its hands to rest on.

use super::travel::Travel;
use crate::elements::place_element;
use crate::scene::{Actor, PostureCue, Scene, Target};
use glam::Vec3;
use reelwright_character::state::Table;
use reelwright_spec::doc::Posture;
use reelwright_stage::Layout;
use reelwright_stage::{Moves, Placing};
use reelwright_util::Cache;
use reelwright_util::math::heading;

/// A table is looked for at these distances ahead of the hips, and between these heights above the
/// seat.
const PROBE_STEP_M: f32 = 0.04;
const PROBE_STEPS: std::ops::RangeInclusive<u8> = 3..=20;
const ABOVE_SEAT_M: [f32; 2] = [0.12, 0.5];
/// Anything narrower than this is not a table, but something that stands on one.
const MIN_WIDTH_M: f64 = 0.35;

/// For each actor, one for each of its posture keys.
pub fn plan(scene: &Scene, travels: &[Travel], cache: &Cache) -> Vec<Vec<Option<Table>>> {
    let mut at_rest = None;
    let mut tables = Vec::new();
    for (actor, travel) in scene.actors.iter().zip(travels) {
        let mut own = Vec::new();
        for key in actor.posture.keys() {
            let frame = (key.frame + key.blend_frames).max(scene.frames.start);
            own.push(if key.to.posture == Posture::Sit {
                let (layout, placing) = at_rest.get_or_insert_with(|| {
                    let layout = scene.set.layout(cache);
                    let placing = layout.place(&Moves::new());
                    (layout, placing)
                });
                let forward = heading(travel.facing_deg(actor, frame), 0.0);
                table_ahead(
                    placing,
                    seat_m(scene, layout, actor, &key.to, frame),
                    forward,
                )
            } else {
                None
            });
        }
        tables.push(own);
    }
    tables
}

fn seat_m(scene: &Scene, layout: &Layout, actor: &Actor, cue: &PostureCue, frame: u32) -> Vec3 {
    let floor_m = actor.position_m.at(frame);
    match cue.seat {
        Some(Target::Element(index)) => {
            cue.point_on_m(&place_element(scene, layout, index, frame), floor_m)
        }
        Some(Target::PointM(point_m)) => point_m,
        _ => floor_m + Vec3::Y * actor.figure.leg_m / 2.0,
    }
}

/// The table in front of someone whose hips are on `seat_m`.
pub fn table_ahead(placing: &Placing, seat_m: Vec3, forward: Vec3) -> Option<Table> {
    PROBE_STEPS.into_iter().find_map(|step| {
        let ahead_m = f32::from(step) * PROBE_STEP_M;
        let [low_m, high_m] = ABOVE_SEAT_M.map(|up_m| seat_m + forward * ahead_m + Vec3::Y * up_m);
        let bounds = placing.element(placing.collision(high_m, low_m)?)?.bounds;
        let top_y_m = bounds.max_m.y as f32;
        let is_table = bounds.size_m().x.min(bounds.size_m().z) > MIN_WIDTH_M && top_y_m < high_m.y;
        is_table.then_some(Table {
            top_y_m,
            edge_ahead_m: ahead_m,
            weight: 1.0,
        })
    })
}
