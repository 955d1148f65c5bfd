//! A layer that plays a Rive file.

use crate::values::Values;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::rive::Film;
use reelwright_spec::doc::ImageFit;
use reelwright_util::{FrameRate, Srgba};
use std::sync::Arc;

pub struct Playing {
    pub film: Arc<Film>,
    pub fit: ImageFit,
    pub start_frame: u32,
    pub rate: FrameRate,
}

impl Playing {
    pub fn drawn(&self, id: ItemId, frame: u32, values: &Values, rect_px: Vec2) -> Option<Group> {
        let size = self.film.size;
        let scale = Some(self.fit.size_in(size, rect_px) / size)
            .filter(|scale| scale.min_element() > 0.0)?;
        let time_sec = self.rate.seconds_in(frame - self.start_frame);
        let mut art = self
            .film
            .art(id, time_sec, scale.max_element() * values.scale);
        if values.tint.0 != Srgba::WHITE {
            art.tint(values.tint.0);
        }
        let shown = rect_px / scale;
        Some(Group {
            parent_from_group: Affine2::from_scale_angle_translation(
                scale,
                0.0,
                -size * scale / 2.0,
            ),
            clip: (self.fit == ImageFit::Cover)
                .then(|| Path::rectangle((size - shown) / 2.0, (size + shown) / 2.0)),
            ..Group::new(id, vec![Node::Group(art)])
        })
    }
}
