//! The pages of a contact sheet: small frames in rows, each over its number and its shot's name.

use crate::burn_in::PLATE_COLOR;
use crate::player::Player;
use glam::{Affine2, UVec2, Vec2};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::{Frame, ItemId, Pass, Path, Picture, TargetName, Texture};
use reelwright_util::{SizePx, Srgba};
use std::ops::Range;
use std::sync::Arc;

const LARGEST_PAGE_PX: UVec2 = UVec2::new(1920, 1900);
/// The box that each frame is fitted into.
const LARGEST_THUMBNAIL_PX: Vec2 = Vec2::new(464.0, 400.0);
/// A narrow frame still needs this much room for its caption.
const MIN_CELL_WIDTH_PX: u32 = 160;
const GAP_PX: u32 = 12;
const CAPTION_HEIGHT_PX: u32 = 28;
const CAPTION_EM_PX: f32 = 19.0;
/// Down from the bottom of the thumbnail.
const CAPTION_BASELINE_EM: f32 = 1.1;
const NUMBER_COLOR: Srgba = Srgba::rgb(0xffd166);
/// With no frames asked for, a shot gets one thumbnail for each of these that it lasts.
const SEC_PER_THUMBNAIL: f32 = 2.0;

/// How thumbnails are laid out on a page.
struct Grid {
    /// From one thumbnail to the next, across and down.
    step_px: UVec2,
    /// The most columns and rows.
    cells: UVec2,
}

impl Player {
    /// The size at which a contact sheet shows each frame.
    pub fn thumbnail_size(&self) -> SizePx {
        let output = &self.show().output;
        let full_px = Vec2::new(output.width as f32, output.height as f32);
        let scale = (LARGEST_THUMBNAIL_PX / full_px).min_element();
        let size_px = (full_px * scale).round().max(Vec2::ONE);
        SizePx::new(size_px.x as u32, size_px.y as u32)
    }

    fn grid(&self) -> Grid {
        let size = self.thumbnail_size();
        let step_px = UVec2::new(
            size.width.max(MIN_CELL_WIDTH_PX),
            size.height + CAPTION_HEIGHT_PX,
        ) + GAP_PX;
        Grid {
            step_px,
            cells: (LARGEST_PAGE_PX - GAP_PX) / step_px,
        }
    }

    /// The frames on each page.
    pub(super) fn contact_pages(&self) -> Vec<Vec<u32>> {
        let show = self.show();
        let frames = if show.has_listed_frames() {
            show.frames()
        } else {
            let shots = show.scenes().flat_map(|scene| &scene.shots);
            shots
                .flat_map(|shot| thumbnail_frames(&shot.frames, show.rate.hz()))
                .collect()
        };
        frames
            .chunks(self.grid().cells.element_product() as usize)
            .map(Vec::from)
            .collect()
    }

    /// A page of frames that have been drawn, and resized to [`Player::thumbnail_size`].
    pub fn contact_sheet(&self, thumbnails: Vec<(u32, Picture)>) -> Frame {
        let id = ItemId::named("contact sheet");
        let Grid { step_px, cells } = self.grid();
        let count = thumbnails.len() as u32;
        let page_px = UVec2::new(count.min(cells.x), count.div_ceil(cells.x)) * step_px + GAP_PX;

        let mut nodes = vec![Node::fill(
            Path::rectangle(Vec2::ZERO, page_px.as_vec2()),
            PLATE_COLOR,
        )];
        for ((frame, picture), index) in thumbnails.into_iter().zip(0..) {
            let cell = UVec2::new(index % cells.x, index / cells.x);
            let corner_px = (cell * step_px + GAP_PX).as_vec2();
            let size_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);
            let image = Node::Image {
                texture: Arc::new(Texture::new(picture)),
                tint: Srgba::WHITE,
            };
            nodes.push(Node::Group(Group {
                parent_from_group: Affine2::from_scale_angle_translation(size_px, 0.0, corner_px),
                ..Group::new(id.nth(frame as usize), vec![image])
            }));

            let baseline_px =
                corner_px + Vec2::Y * (size_px.y + CAPTION_EM_PX * CAPTION_BASELINE_EM);
            nodes.extend(self.caption(frame, baseline_px, (step_px.x - GAP_PX) as f32));
        }
        let art = Art::in_pixels(id, SizePx::new(page_px.x, page_px.y), nodes);
        Frame {
            passes: vec![Pass::Art {
                target: TargetName::Page,
                art,
            }],
        }
    }

    /// A frame's number and its shot's name, shrunk if need be to fit `width_px`.
    fn caption(&self, frame: u32, start_px: Vec2, width_px: f32) -> [Node; 2] {
        let show = self.show();
        let scene = show.unsolved_scene(show.scene_index_at(frame));
        let number = reelwright_text::shape_line(&format!("{frame}  "));
        let name =
            reelwright_text::shape_line(&format!("{} / {}", scene.id, scene.shot_at(frame).id));
        let em_px = CAPTION_EM_PX.min(width_px / (number.width_em + name.width_em));

        // A font's y runs up, and a picture's runs down.
        let placed = |path: Path, indent_em: f32| {
            path.mapped(|point_em| {
                start_px + Vec2::new(indent_em + point_em.x, -point_em.y) * em_px
            })
        };
        [
            Node::fill(placed(name.path, number.width_em), Srgba::WHITE),
            Node::fill(placed(number.path, 0.0), NUMBER_COLOR),
        ]
    }
}

/// A shot is cut into equal parts, and the middle frame of each is shown.
fn thumbnail_frames(shot_frames: &Range<u32>, frames_per_sec: f32) -> Vec<u32> {
    let length = shot_frames.len() as u64;
    let wanted_count = (length as f32 / frames_per_sec / SEC_PER_THUMBNAIL).round() as u64;
    let count = wanted_count.max(1).min(length);
    let middle_of = |part: u64| shot_frames.start + (length * (2 * part + 1) / (2 * count)) as u32;
    (0..count).map(middle_of).collect()
}
