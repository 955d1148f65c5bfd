//! The views of a capture (renders from which a Gaussian splat scan is fitted), and the initial
//! points for the fit.

use super::coverage::{self, Unseen};
use super::site::{Rig, Site};
use crate::player::Player;
use glam::Vec2;
use reelwright_draw::{Camera, Frame, Picture};
use reelwright_formats::splat::Point;
use reelwright_motion::scene::Set;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::{Code, Diagnostic};
use reelwright_splat::PinholeCamera;
use reelwright_stage::Moves;
use reelwright_util::Seed;

/// A point on the sky is put this many times the site's radius away.
const SKY_DISTANCE_RADII: f32 = 12.0;

/// A set at rest, and cameras all round it.
pub struct Capture<'a> {
    pub cameras: Vec<Camera>,
    player: &'a Player,
    set: &'a Set,
    /// An index into the set's lighting presets.
    preset: usize,
    site: Site,
}

impl Player {
    /// Places `view_count` cameras round a set.
    ///
    /// The set defaults to the first scene's, or else the job's first. The lighting preset defaults
    /// to the set's first.
    pub fn capture(
        &self,
        set_id: Option<&str>,
        preset_id: Option<&str>,
        rig: Rig,
        view_count: usize,
    ) -> Result<Capture<'_>, Box<Diagnostic>> {
        let show = self.show();
        let set_id = set_id.or(show.scenes().next().map(|scene| scene.set.id()));
        let set_index = index_or_first(
            "set",
            set_id,
            show.sets.iter().map(|set| set.id()).collect(),
        )?;
        let Some(set) = show.sets.get(set_index) else {
            return Err(Diagnostic::new(
                Code::MissingField,
                "/documents",
                "this job has no `sets`",
            )
            .into());
        };
        let preset_ids = set
            .description
            .lighting
            .iter()
            .map(|preset| preset.id.as_str());
        let preset = index_or_first("lighting preset", preset_id, preset_ids.collect())?;

        let site = Site::new(
            &set.description,
            set.layout(&show.cache).place(&Moves::new()),
        );
        let cameras = site.cameras(rig, view_count, show.output.size());
        Ok(Capture {
            cameras,
            player: self,
            set,
            preset,
            site,
        })
    }
}

fn index_or_first(noun: &str, id: Option<&str>, ids: Vec<&str>) -> Result<usize, Box<Diagnostic>> {
    let Some(id) = id else {
        return Ok(0);
    };
    ids.iter().position(|&known| known == id).ok_or_else(|| {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            "",
            format!("there is no {noun} `{id}`"),
        );
        problem.with_help(suggest(id, ids)).into()
    })
}

impl Capture<'_> {
    /// The draw list of the camera at this index.
    pub fn frame(&self, view: usize) -> Frame {
        Frame {
            passes: self
                .player
                .draw_empty_set(self.set, self.preset, self.cameras[view]),
        }
    }

    /// Up to `count` points at random on what a view shows, to start a fit from.
    ///
    /// They take their colours from the view's `picture`, which may be of any size.
    pub fn points(&self, view: usize, picture: &Picture, count: usize) -> Vec<Point> {
        let eye = PinholeCamera::of(&self.cameras[view]);
        let sky_m = self.site.radius_m() * SKY_DISTANCE_RADII;
        let picture_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);

        let mut points = Vec::new();
        for index in 0..count as u32 {
            let seed = Seed(view as u32).at(index);
            let in_picture = Vec2::new(seed.at(0).unit(), seed.at(1).unit());
            let pixel = (in_picture * picture_px).as_ivec2();
            let color = picture.pixel_clamped(pixel.x, pixel.y).straight();
            if color.alpha() > 0.0 {
                let direction = eye.ray(in_picture * eye.size_px()).normalize();
                let hit = self.site.tracer.first_hit(eye.position, direction, sky_m);
                let position = eye.position + direction * hit.map_or(sky_m, |hit| hit.distance_m);
                points.push(Point { position, color });
            }
        }
        points
    }

    /// What the cameras miss.
    pub fn unseen(&self) -> Unseen {
        coverage::unseen(&self.set.description, &self.site, &self.cameras)
    }
}
