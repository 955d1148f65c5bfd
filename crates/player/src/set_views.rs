//! The pictures of a `set_views` job: each set with nobody on it.

use crate::Player;
use crate::compose::background;
use crate::film::Reel;
use crate::graph::glass::{Glazier, Lit};
use crate::graph::{Layer, flatten};
use glam::Vec3;
use reelwright_draw::{Camera, Frame, ItemId, Pass, TargetName, View};
use reelwright_spec::doc::Set;
use reelwright_stage::{Dressing, Moves, Placing, Selection, Showing, room_m};
use reelwright_util::SizePx;
use reelwright_util::math::heading;

/// A room is seen through a wide lens from inside it; anything else from outside, through a normal one.
const INSIDE_LENS_MM: f32 = 17.0;
const OUTSIDE_LENS_MM: f32 = 35.0;
const PLAN_LENS_MM: f32 = 70.0;
const EYE_HEIGHT_M: f32 = 1.7;
const OUTSIDE_ELEVATION_DEG: f32 = 16.0;

/// Where a set is seen from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Angle {
    Front,
    Left,
    Right,
    Reverse,
    Plan,
}

impl Angle {
    pub const ALL: [Angle; 5] = [
        Angle::Front,
        Angle::Left,
        Angle::Right,
        Angle::Reverse,
        Angle::Plan,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// From the middle of the set toward the camera.
    fn yaw_deg(self) -> f32 {
        match self {
            Angle::Front | Angle::Plan => 0.0,
            Angle::Left => -50.0,
            Angle::Right => 50.0,
            Angle::Reverse => 180.0,
        }
    }
}

fn camera(set: &Set, placing: &Placing, angle: Angle, size: SizePx) -> Camera {
    let room_m = room_m(set, placing);
    let (low_m, high_m) = room_m
        .or(placing.bounds_of_note_m())
        .unwrap_or((-Vec3::ONE, Vec3::ONE));
    let (middle_m, half_m) = (low_m.midpoint(high_m), (high_m - low_m) / 2.0);
    if room_m.is_some() && angle != Angle::Plan {
        let (way, eye_m) = (
            heading(angle.yaw_deg(), 0.0),
            middle_m.with_y((low_m.y + EYE_HEIGHT_M).min(middle_m.y + half_m.y * 0.5)),
        );
        let to_wall_m = (half_m.x / way.x.abs().max(1e-3)).min(half_m.z / way.z.abs().max(1e-3));
        let aim_m = middle_m.with_y(eye_m.y - half_m.y * 0.15);
        // It backs toward the wall as far as it can with a clear view of the middle.
        let places = (1..=18)
            .rev()
            .map(|step| eye_m + way * to_wall_m * step as f32 / 20.0);
        let is_clear = |&place_m: &Vec3| {
            placing.around(place_m).is_none()
                && placing
                    .obstruction(place_m, place_m.lerp(aim_m, 0.4))
                    .is_none()
        };
        let place_m = places
            .clone()
            .find(is_clear)
            .unwrap_or(eye_m + way * to_wall_m * 0.9);
        return Camera::aimed(place_m, aim_m, 0.0, INSIDE_LENS_MM, size);
    }
    let (way, lens_mm) = if angle == Angle::Plan {
        (Vec3::Y, PLAN_LENS_MM)
    } else {
        (
            heading(angle.yaw_deg(), OUTSIDE_ELEVATION_DEG),
            OUTSIDE_LENS_MM,
        )
    };
    let trial = Camera::aimed(way, Vec3::ZERO, 0.0, lens_mm, size);
    let slopes = trial.centre_px() / trial.focal_px * 0.94;
    let distance_m = |corner: u32| {
        let corner_m =
            half_m * Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        corner_m.dot(way)
            + (corner_m.dot(trial.right).abs() / slopes.x)
                .max(corner_m.dot(trial.up).abs() / slopes.y)
    };
    Camera::aimed(
        middle_m + way * (0..8).map(distance_m).fold(0.1, f32::max),
        middle_m,
        0.0,
        lens_mm,
        size,
    )
}

impl Player {
    /// The set and the lighting preset are given by their places in their lists.
    pub(crate) fn set_view(&self, set: usize, preset: usize, angle: Angle) -> Frame {
        let (set, size) = (&self.documents().sets[set], self.job.job().output.size());
        let passes = self.bare_set(
            set,
            preset,
            camera(set, &self.placed(&set.id, Moves::new()), angle, size),
        );
        let mut reel = Reel {
            passes,
            last: TargetName::Stage,
            size,
        };
        self.develop(&mut reel, 0);
        let preset = set.lighting.get(preset).map(|preset| preset.id.as_str());
        reel.label(
            &[set.id.as_str(), &angle.name()]
                .into_iter()
                .chain(preset)
                .collect::<Vec<_>>()
                .join("  ·  "),
        );
        Frame {
            passes: reel.passes,
        }
    }

    /// The passes that draw a set at rest, with nobody on it and no post.
    pub(crate) fn bare_set(&self, set: &Set, preset: usize, camera: Camera) -> Vec<Pass> {
        let (stage, selection) = (self.staged(set, Moves::new()), &Selection::default());
        let light = stage.preset(preset);
        let scenery = stage.scenery(
            &camera,
            light,
            &[],
            &[],
            &Dressing {
                selection,
                indirect: &|_| None,
            },
        );
        let ((color, solids), glazings) = (
            stage.backdrop(&camera),
            stage.glazings(selection, camera.position_m),
        );
        let veils = Glazier::new(set, Moves::new()).draw(
            self,
            set,
            &glazings,
            &camera,
            Lit {
                presets: ([preset; 2], 1.0),
                baked: None,
            },
        );
        let mut rest = Layer {
            solids,
            veils,
            scans: stage.scans(selection, camera.position_m),
            ..Layer::default()
        };
        rest.add_screens(stage.screens(
            selection,
            Showing {
                id: ItemId::named("view"),
                time_sec: 0.0,
                camera: &camera,
                look: &self.look,
            },
        ));
        let mut passes = std::mem::take(&mut rest.passes);
        let layers = [scenery.into(), rest];
        let items = flatten(layers.iter(), camera.position_m);
        let background = background(color, self.job.job().output.transparent);
        let mut view = View {
            camera,
            background,
            lights: light.lights.clone(),
            look: self.look.cel,
            items,
        };
        self.weave_scans(&mut view, layers.iter());
        passes.push(Pass::View {
            target: TargetName::Stage,
            view,
        });
        passes
    }
}
