//! A set as a photographer would take it for a scan: the cameras, what each sees, and what none does.

mod rig;

pub use rig::Rig;

use crate::Player;
use glam::{Vec2, Vec3};
use reelwright_draw::{Camera, Frame, Picture};
use reelwright_formats::splat::Point;
use reelwright_light::Tracer;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::Set;
use reelwright_spec::{Code, Diagnostic};
use reelwright_splat::Eye;
use reelwright_stage::{Moves, Selection, still_surfaces, surface_names};
use reelwright_util::math::sphere_point;
use reelwright_util::{Seed, SizePx};
use rig::Site;
use std::collections::BTreeMap;

/// Points on a sky are put this many times the site's radius away.
const SKY_REACH: f32 = 12.0;
/// What could be seen at all is found by looking in so many directions from so many places.
const LOOKOUTS: usize = 61;
const LOOKS: usize = 400;
/// Outside, only what is within this many times the site's radius counts as a part of it.
const NEARBY: f32 = 1.2;
/// Two rays that end this close together have met the same surface.
const SAME_M: f32 = 0.005;

pub struct Shoot<'a> {
    player: &'a Player,
    set: &'a Set,
    preset: usize,
    site: Site,
    tracer: Tracer,
    pub cameras: Vec<Camera>,
}

/// What no camera sees, of all that someone at the site could.
pub struct Unseen {
    pub share: f32,
    /// Each thing's name with the share of it that is unseen, from the one that is missed most.
    pub things: Vec<(String, f32)>,
}

impl Player {
    /// By default the set is the first scene's, or the first that there is; and the lighting is the set's first.
    pub fn shoot(
        &self,
        set: Option<&str>,
        lighting: Option<&str>,
        rig: Rig,
        views: usize,
    ) -> Result<Shoot<'_>, Box<Diagnostic>> {
        let documents = self.documents();
        let find = |noun: &str, id: Option<&str>, ids: Vec<&String>| {
            let Some(id) = id else { return Ok(0) };
            let unknown = || {
                Diagnostic::new(
                    Code::UnknownReference,
                    "",
                    format!("there is no {noun} `{id}`"),
                )
            };
            ids.iter()
                .position(|known| *known == id)
                .ok_or_else(|| Box::new(unknown().with_help(suggest(id, ids))))
        };
        let set = set.or(documents
            .timeline
            .scenes
            .first()
            .map(|scene| scene.set.as_str()));
        let set = documents.sets.get(find(
            "set",
            set,
            documents.sets.iter().map(|set| &set.id).collect(),
        )?);
        let set = set.ok_or_else(|| {
            Diagnostic::new(Code::MissingField, "/documents", "this job has no `sets`")
        })?;
        let preset = find(
            "lighting preset",
            lighting,
            set.lighting.iter().map(|preset| &preset.id).collect(),
        )?;
        let placing = self.placed(&set.id, Moves::new());
        let (site, tracer) = (
            Site::new(set, &placing),
            Tracer::new(still_surfaces(set, &placing, &Selection::default())),
        );
        let cameras = site.cameras(rig, views, self.job.job().output.size(), &placing, &tracer);
        Ok(Shoot {
            player: self,
            set,
            preset,
            site,
            tracer,
            cameras,
        })
    }
}

impl Shoot<'_> {
    pub fn frame(&self, view: usize) -> Frame {
        Frame {
            passes: self
                .player
                .bare_set(self.set, self.preset, self.cameras[view]),
        }
    }

    /// Points on what a view shows, in the colours of its picture, which may be of any size.
    pub fn points(&self, view: usize, picture: &Picture, count: usize) -> Vec<Point> {
        let (eye, sky_m) = (
            Eye::of(&self.cameras[view]),
            self.site.half_m.length() * SKY_REACH,
        );
        let point = |number: u32| {
            let seed = Seed(view as u32).at(number);
            let share = Vec2::new(seed.at(0).unit(), seed.at(1).unit());
            let pixel = (share * Vec2::new(picture.size.width as f32, picture.size.height as f32))
                .as_ivec2();
            let (way, color) = (
                eye.ray(share * eye.size_px()).normalize(),
                picture.clamped(pixel.x, pixel.y).straight(),
            );
            let distance_m = self
                .tracer
                .first(eye.position, way, sky_m)
                .map_or(sky_m, |hit| hit.distance_m);
            (color.alpha() > 0.0).then_some(Point {
                position: eye.position + way * distance_m,
                color,
            })
        };
        (0..count as u32).filter_map(point).collect()
    }

    pub fn unseen(&self) -> Unseen {
        let (placing, eyes) = (
            self.player.placed(&self.set.id, Moves::new()),
            Vec::from_iter(self.cameras.iter().map(Eye::of)),
        );
        let is_seen = |point_m: Vec3| {
            eyes.iter()
                .filter(|eye| eye.sees(point_m).is_some())
                .any(|eye| {
                    let (way, distance_m) = (point_m - eye.position).normalize_and_length();
                    self.tracer
                        .first(eye.position, way, distance_m + SAME_M)
                        .is_some_and(|hit| hit.distance_m > distance_m - SAME_M)
                })
        };
        let (names, radius_m) = (surface_names(self.set, &placing), self.site.half_m.length());
        // For each thing: the looks that no camera shares, and all of them.
        let mut counts: BTreeMap<&String, [u32; 2]> = BTreeMap::new();
        for lookout in self.site.cameras(
            Rig::Sphere,
            LOOKOUTS,
            SizePx::new(1, 1),
            &placing,
            &self.tracer,
        ) {
            let hits = (0..LOOKS).filter_map(|look| {
                self.tracer
                    .first(lookout.position_m, sphere_point(look, LOOKS), f32::MAX)
            });
            for hit in
                hits.filter(|hit| hit.point_m.distance(self.site.middle_m) < radius_m * NEARBY)
            {
                let [unseen, all] = counts
                    .entry(&names[&self.tracer.surfaces[hit.surface].id])
                    .or_default();
                (*unseen, *all) = (*unseen + u32::from(!is_seen(hit.point_m)), *all + 1);
            }
        }
        let [unseen, all] =
            [0, 1].map(|column| counts.values().map(|counts| counts[column]).sum::<u32>());
        let mut things: Vec<_> = counts
            .into_iter()
            .filter(|(_, [unseen, _])| *unseen > 0)
            .collect();
        things.sort_by_key(|(_, [unseen, _])| std::cmp::Reverse(*unseen));
        let things = things
            .into_iter()
            .map(|(name, [unseen, all])| (name.clone(), unseen as f32 / all as f32));
        Unseen {
            share: unseen as f32 / all.max(1) as f32,
            things: things.collect(),
        }
    }
}
