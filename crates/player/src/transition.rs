//! Transitions: which one is under way at a frame, and the drawing that mixes its two pictures.

use glam::Vec2;
use reelwright_draw::art::{Art, Filter, Group, Node};
use reelwright_draw::{Blend, ItemId, Path, Region, TargetName};
use reelwright_spec::doc::{Shot, TransitionKind};
use reelwright_util::math::{direction_deg, sin_deg, smoothstep};
use reelwright_util::{SizePx, Srgba};
use std::ops::Range;

/// A whip's blur at its fastest, as a share of the frame's width, and the most pixels that are averaged for it.
const WHIP_BLUR: f32 = 0.16;
const WHIP_TAPS: i32 = 64;
const IRIS_CORNERS: u32 = 180;

/// How far one picture has given way to another.
#[derive(Clone, Copy, Debug)]
pub struct Mix {
    pub kind: TransitionKind,
    /// 0 is all the first picture.
    pub share: f32,
}

/// One side of a mix.
#[derive(Clone, Copy)]
pub enum Source {
    Black,
    Target(TargetName),
}

/// The frames of a shot that its transition covers.
pub fn opening(shot: &Shot, frames: &Range<u32>) -> Range<u32> {
    let length = shot
        .transition
        .as_ref()
        .map_or(0, |transition| transition.length());
    frames.start..frames.end.min(frames.start + length)
}

/// The way into a shot, if a frame is part of it. Its first frame is wholly the picture before.
pub fn way_in(shot: &Shot, frames: &Range<u32>, frame: u32) -> Option<Mix> {
    let (opening, kind) = (opening(shot, frames), shot.transition.as_ref()?.kind);
    opening.contains(&frame).then(|| Mix {
        kind,
        share: (frame - opening.start) as f32 / opening.len() as f32,
    })
}

/// The way from black back to the shot, if a frame is part of its fade. Its last frame is wholly black.
pub fn way_out(shot: &Shot, frames: &Range<u32>, frame: u32) -> Option<Mix> {
    let (length, left) = (
        shot.out.as_ref()?.frames.min(frames.len() as u32),
        frames.end.checked_sub(frame + 1)?,
    );
    (left < length).then(|| Mix {
        kind: TransitionKind::Dissolve,
        share: left as f32 / length as f32,
    })
}

impl Mix {
    /// The two pictures are added, each with its own share of every pixel, which keeps alpha right as well.
    pub fn art(self, from: Source, to: Source, size: SizePx) -> Art {
        let (id, size_px) = (
            ItemId::named("transition"),
            Vec2::new(size.width as f32, size.height as f32),
        );
        let (eased, whole) = (
            smoothstep(0.0, 1.0, self.share),
            Path::rectangle(Vec2::ZERO, size_px),
        );
        let added = |source: Source, opacity: f32| match source {
            Source::Target(name) => Node::Target {
                name,
                opacity,
                blend: Blend::Add,
                filter: Filter::None,
            },
            Source::Black => Node::fill(whole.clone(), Srgba::BLACK),
        };
        let parted = |window: Region| {
            let frame = Region::simple(vec![
                Vec2::ZERO,
                size_px.with_y(0.0),
                size_px,
                size_px.with_x(0.0),
            ]);
            let sides = [
                ("from", from, frame.minus(&window)),
                ("to", to, frame.within(&window)),
            ];
            sides
                .map(|(name, source, region)| {
                    Node::Group(Group {
                        clip: Some(region.path()),
                        ..Group::new(id.child(name), vec![added(source, 1.0)])
                    })
                })
                .into()
        };
        let nodes = match (self.kind, from, to) {
            (TransitionKind::Wipe, ..) => {
                let edge = size_px.with_x(size_px.x * eased);
                parted(Region::simple(vec![
                    Vec2::ZERO,
                    edge.with_y(0.0),
                    edge,
                    edge.with_x(0.0),
                ]))
            }
            (TransitionKind::Iris, ..) => {
                let spoke =
                    |corner: u32| direction_deg(360.0 * corner as f32 / IRIS_CORNERS as f32);
                parted(Region::simple(
                    (0..IRIS_CORNERS)
                        .map(|corner| (size_px + spoke(corner) * size_px.length() * eased) / 2.0)
                        .collect(),
                ))
            }
            (TransitionKind::Whip, ..) => self.whip([from, to], size_px),
            // Black is laid over the picture, so that it fills what is clear only by its own share.
            (_, Source::Black, _) => {
                vec![
                    added(to, 1.0),
                    Node::fill(whole.clone(), Srgba::BLACK.faded(1.0 - self.share)),
                ]
            }
            _ => vec![added(from, 1.0 - self.share), added(to, self.share)],
        };
        Art::in_pixels(id, size, nodes)
    }

    /// Both pictures side by side as one strip, panning left, blurred along the pan.
    fn whip(self, sources: [Source; 2], size_px: Vec2) -> Vec<Node> {
        let (width_px, pan_px) = (
            size_px.x as i32,
            (size_px.x * smoothstep(0.0, 1.0, self.share)) as i32,
        );
        // The blur never reaches past either end of the strip.
        let blur_px = ((size_px.x * WHIP_BLUR * sin_deg(180.0 * self.share)) as i32)
            .min(2 * pan_px.min(width_px - pan_px));
        let step_px = blur_px / WHIP_TAPS + 1;
        let taps = blur_px / step_px + 1;
        let first_px = pan_px - (taps - 1) * step_px / 2;
        let node = |(source, start_px): (Source, i32)| match source {
            Source::Target(name) => {
                let filter = Filter::Sweep {
                    first_px: first_px - start_px,
                    step_px,
                    taps: taps as u8,
                };
                Node::Target {
                    name,
                    opacity: 1.0,
                    blend: Blend::Alpha,
                    filter,
                }
            }
            Source::Black => Node::fill(
                Path::rectangle(Vec2::ZERO, size_px.with_x((width_px - first_px) as f32)),
                Srgba::BLACK,
            ),
        };
        let mut nodes: Vec<_> = sources.into_iter().zip([0, width_px]).map(node).collect();
        if let [Node::Target { .. }, Node::Target { blend, .. }] = &mut nodes[..] {
            *blend = Blend::Add;
        }
        nodes
    }
}
