//! The pages of a contact sheet: small frames in rows, each over its number and its shot's name.

use crate::Player;
use crate::burn_in::PLATE;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::{Frame, ItemId, Pass, Path, Picture, TargetName, Texture};
use reelwright_util::{SizePx, Srgba};
use std::sync::Arc;

/// The box that each frame is fitted into, and the room between and under them.
const CELL_PX: Vec2 = Vec2::new(464.0, 400.0);
const GAP_PX: u32 = 12;
const CAPTION_PX: u32 = 28;
const EM_PX: f32 = 19.0;
const PAGE_PX: SizePx = SizePx::new(1920, 1900);
const NUMBER: Srgba = Srgba::rgb(0xffd166);
/// With no frames asked for, a shot has one picture for each of these that it lasts.
const PICTURE_EVERY_SEC: f32 = 2.0;

impl Player {
    /// The size at which a contact sheet shows each frame.
    pub fn thumbnail_size(&self) -> SizePx {
        let output = &self.job.job().output;
        let size_px = Vec2::new(output.width as f32, output.height as f32);
        let size_px = (size_px * (CELL_PX / size_px).min_element())
            .round()
            .max(Vec2::ONE);
        SizePx::new(size_px.x as u32, size_px.y as u32)
    }

    /// The step from one picture to the next, and how many fit across and down a page.
    fn grid(&self) -> (SizePx, SizePx) {
        let size = self.thumbnail_size();
        let step = SizePx::new(
            size.width.max(160) + GAP_PX,
            size.height + CAPTION_PX + GAP_PX,
        );
        (
            step,
            SizePx::new(
                (PAGE_PX.width - GAP_PX) / step.width,
                (PAGE_PX.height - GAP_PX) / step.height,
            ),
        )
    }

    /// The frames on each page.
    pub(crate) fn contact_pages(&self) -> Vec<Vec<u32>> {
        let timeline = &self.documents().timeline;
        let shots = timeline.scenes.iter().flat_map(|scene| {
            scene
                .shots
                .iter()
                .map(|shot| timeline.frames_of_shot(scene, shot))
        });
        let spread = |frames: std::ops::Range<u32>| {
            let length = frames.len() as u64;
            let count = ((length as f32 / timeline.fps.0.hz() / PICTURE_EVERY_SEC).round() as u64)
                .max(1)
                .min(length);
            (0..count)
                .map(move |index| frames.start + (length * (2 * index + 1) / (2 * count)) as u32)
        };
        let frames = if self.job.job().frames.is_some() {
            self.job.frames()
        } else {
            shots.flat_map(spread).collect()
        };
        frames.chunks(self.grid().1.area()).map(Vec::from).collect()
    }

    /// A page of frames that have been drawn, and made [`Player::thumbnail_size`].
    pub fn contact_sheet(&self, thumbnails: Vec<(u32, Picture)>) -> Frame {
        let (id, (step, grid), count) = (
            ItemId::named("contact sheet"),
            self.grid(),
            thumbnails.len() as u32,
        );
        let size = SizePx::new(
            count.min(grid.width) * step.width + GAP_PX,
            count.div_ceil(grid.width) * step.height + GAP_PX,
        );
        let mut nodes = vec![Node::fill(
            Path::rectangle(Vec2::ZERO, Vec2::new(size.width as f32, size.height as f32)),
            PLATE,
        )];
        for ((frame, picture), index) in thumbnails.into_iter().zip(0..) {
            let corner_px = Vec2::new(
                (index % grid.width * step.width + GAP_PX) as f32,
                (index / grid.width * step.height + GAP_PX) as f32,
            );
            let size_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);
            let parent_from_group = Affine2::from_scale_angle_translation(size_px, 0.0, corner_px);
            let image = vec![Node::Image {
                texture: Arc::new(Texture::new(picture)),
                tint: reelwright_util::Srgba::WHITE,
            }];
            nodes.push(Node::Group(Group {
                parent_from_group,
                ..Group::new(id.nth(frame as usize), image)
            }));
            let playing = self.scene_at(frame);
            let [number, name] = [
                format!("{frame}  "),
                format!("{} / {}", playing.scene.id, playing.shot_at(frame).id),
            ]
            .map(|text| reelwright_text::line(&text));
            let em_px = EM_PX.min((step.width - GAP_PX) as f32 / (number.width_em + name.width_em));
            let start_px = corner_px + Vec2::Y * (size_px.y + EM_PX * 1.1);
            for (indent_em, line, color) in
                [(number.width_em, name, Srgba::WHITE), (0.0, number, NUMBER)]
            {
                nodes.push(Node::fill(
                    line.path.mapped(|point| {
                        start_px + Vec2::new(indent_em + point.x, -point.y) * em_px
                    }),
                    color,
                ));
            }
        }
        Frame {
            passes: vec![Pass::Art {
                target: TargetName::Page,
                art: Art::in_pixels(id, size, nodes),
            }],
        }
    }
}
