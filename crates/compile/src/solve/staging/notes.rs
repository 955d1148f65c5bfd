//! What every staging check shares: the scene, its `allow` lists and the warnings so far.

use crate::solve::sight::face_points_m;
use glam::Vec2;
use reelwright_draw::Camera;
use reelwright_motion::Sampler;
use reelwright_motion::sample::Body;
use reelwright_motion::scene::Origin;
use reelwright_spec::doc::Allowance;
use reelwright_spec::{Code, Diagnostic};
use std::collections::BTreeMap;

/// When this many bodies are kept, they are all dropped. They take about 10 MB.
const MAX_KEPT_BODIES: usize = 1 << 16;

pub(super) struct Notes<'a> {
    pub sampler: &'a Sampler<'a>,
    pub warnings: Vec<Diagnostic>,
    /// By frame and actor. When a crowd speaks together, each is asked for by all the others.
    bodies: BTreeMap<(u32, usize), Body>,
}

impl<'a> Notes<'a> {
    pub fn new(sampler: &'a Sampler<'a>) -> Notes<'a> {
        Notes {
            sampler,
            warnings: Vec::new(),
            bodies: BTreeMap::new(),
        }
    }

    pub fn body(&mut self, actor: usize, frame: u32) -> Body {
        if self.bodies.len() == MAX_KEPT_BODIES {
            self.bodies.clear();
        }
        let known = self.bodies.entry((frame, actor));
        *known.or_insert_with(|| self.sampler.body(actor, frame))
    }

    /// Whether the scene, the shot at `frame` or any of `origins` allows a fault.
    pub fn allows(&self, fault: Allowance, frame: u32, origins: &[&Origin]) -> bool {
        let scene = self.sampler.scene;
        let enclosing = [&scene.origin, &scene.shot_at(frame).origin];
        enclosing
            .iter()
            .chain(origins)
            .any(|origin| origin.allow.contains(&fault))
    }

    pub fn warn(&mut self, fault: Allowance, path: &str, message: String, fix: &str) {
        let code = Code::from(fault);
        let help = format!("{fix}; or, if it is meant, add \"allow\": [\"{code}\"]");
        self.warnings
            .push(Diagnostic::new(code, path, message).with_help(help));
    }
}

/// Whether any part of an actor's face is within the picture.
pub(super) fn is_in_frame(body: &Body, camera: &Camera) -> bool {
    let size_px = camera.centre_px() * 2.0;
    let is_inside = |pixel: Vec2| pixel.cmpge(Vec2::ZERO).all() && pixel.cmple(size_px).all();
    let face_m = face_points_m(body, camera.position_m);
    body.visible
        && face_m
            .into_iter()
            .filter_map(|point_m| camera.pixel_of(point_m))
            .any(is_inside)
}

/// The range from the first to the last of some sorted frames, worded for a message.
pub(super) fn describe(frames: &[u32]) -> String {
    match frames {
        [] => "no frame".into(),
        [only] => format!("frame {only}"),
        [first, .., last] => format!("frames {first}-{last}"),
    }
}
