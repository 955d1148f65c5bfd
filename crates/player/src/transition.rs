//! Says how far a transition or a fade has got on a frame, and mixes its two pictures.

use glam::Vec2;
use reelwright_draw::art::{Art, Filter, Group, Node};
use reelwright_draw::{Blend, ItemId, Path, Region, TargetName};
use reelwright_motion::scene::Shot;
use reelwright_spec::doc::TransitionKind;
use reelwright_util::math::{direction_deg, sin_deg, smoothstep};
use reelwright_util::{SizePx, Srgba};

/// A whip pan's blur at its fastest, as a fraction of the frame's width.
const WHIP_BLUR_FRACTION: f32 = 0.16;
/// The most pixels that are averaged for that blur. A wider blur skips some.
const WHIP_MAX_TAPS: i32 = 64;
/// An iris is a polygon with this many corners.
const IRIS_CORNERS: u32 = 180;

/// How far one picture has given way to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mix {
    pub kind: TransitionKind,
    /// At 0 there is only the first picture, and at 1 only the second.
    progress: f32,
}

/// The picture that a mix starts from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// Black with the alpha of the other picture, so that what is clear stays clear.
    Black,
    Target(TargetName),
}

impl Mix {
    /// The transition into a shot, if `frame` is part of it. Progress is 0 on its first frame.
    pub fn entering(shot: &Shot, frame: u32) -> Option<Mix> {
        let kind = shot.transition?.kind;
        let frames = shot.opening_frames();
        (frames.contains(&frame)).then(|| Mix {
            kind,
            progress: (frame - frames.start) as f32 / frames.len() as f32,
        })
    }

    /// A shot's fade to black, if a frame is part of it. Its last frame is all black.
    ///
    /// It is given as a mix from black to the shot, which runs backwards.
    pub fn fading_out(shot: &Shot, frame: u32) -> Option<Mix> {
        let length_frames = shot.fade_out_frames?.min(shot.frames.len() as u32);
        let frames_left = shot.frames.end.checked_sub(frame + 1)?;
        (frames_left < length_frames).then(|| Mix {
            kind: TransitionKind::Dissolve,
            progress: frames_left as f32 / length_frames as f32,
        })
    }

    /// Draws the mix of `from` and `to`. Two targets are added with weights that sum to 1 on every
    /// pixel, which keeps alpha right.
    pub fn art(self, from: Source, to: TargetName, size: SizePx) -> Art {
        let id = ItemId::named("transition");
        let size_px = Vec2::new(size.width as f32, size.height as f32);
        let eased_progress = smoothstep(0.0, 1.0, self.progress);
        let nodes = match (self.kind, from) {
            (TransitionKind::Wipe, _) => {
                let window = rectangle(size_px.with_x(size_px.x * eased_progress));
                through_window(&window, from, to, id, size_px)
            }
            (TransitionKind::Iris, _) => {
                through_window(&iris(eased_progress, size_px), from, to, id, size_px)
            }
            (TransitionKind::Whip, _) => self.whip(from, to, id, size_px),
            (_, Source::Black) => darkened(to, 1.0 - self.progress, id, size_px),
            (_, Source::Target(from)) => {
                vec![added(from, 1.0 - self.progress), added(to, self.progress)]
            }
        };
        Art::in_pixels(id, size, nodes)
    }

    /// The two pictures stand side by side as one strip, which slides left and is blurred as it
    /// goes.
    fn whip(self, from: Source, to: TargetName, id: ItemId, size_px: Vec2) -> Vec<Node> {
        let width_px = size_px.x as i32;
        let pan_px = (size_px.x * smoothstep(0.0, 1.0, self.progress)) as i32;
        let wanted_blur_px =
            (size_px.x * WHIP_BLUR_FRACTION * sin_deg(180.0 * self.progress)) as i32;
        // The blur never reaches past either end of the strip.
        let blur_px = wanted_blur_px.min(2 * pan_px.min(width_px - pan_px));
        let step_px = blur_px / WHIP_MAX_TAPS + 1;
        let taps = blur_px / step_px + 1;
        let first_tap_px = pan_px - (taps - 1) * step_px / 2;

        let blurred = |name: TargetName, start_in_strip_px: i32, blend: Blend| Node::Target {
            name,
            opacity: 1.0,
            blend,
            filter: Filter::HorizontalBlur {
                first_px: first_tap_px - start_in_strip_px,
                step_px,
                taps: taps as u8,
            },
        };
        match from {
            Source::Target(from) => vec![
                blurred(from, 0, Blend::Alpha),
                blurred(to, width_px, Blend::Add),
            ],
            Source::Black => {
                let black_px = size_px.with_x((width_px - first_tap_px) as f32);
                let black = Group {
                    clip: Some(Path::rectangle(Vec2::ZERO, black_px)),
                    ..Group::new(id.child("from"), darkened(to, 1.0, id, size_px))
                };
                vec![Node::Group(black), blurred(to, width_px, Blend::Alpha)]
            }
        }
    }
}

fn added(name: TargetName, opacity: f32) -> Node {
    Node::Target {
        name,
        opacity,
        blend: Blend::Add,
        filter: Filter::None,
    }
}

/// A picture that has gone some fraction of the way to black. Multiplying leaves its alpha alone.
fn darkened(name: TargetName, fraction: f32, id: ItemId, size_px: Vec2) -> Vec<Node> {
    let black = Node::fill(
        Path::rectangle(Vec2::ZERO, size_px),
        Srgba::BLACK.faded(fraction),
    );
    let shade = Group {
        blend: Blend::Multiply,
        ..Group::new(id.child("black"), vec![black])
    };
    vec![added(name, 1.0), Node::Group(shade)]
}

fn rectangle(size_px: Vec2) -> Region {
    Region::from_simple_outline(vec![
        Vec2::ZERO,
        size_px.with_y(0.0),
        size_px,
        size_px.with_x(0.0),
    ])
}

/// A circle in the middle of the picture, which reaches its corners when `progress` is 1.
fn iris(progress: f32, size_px: Vec2) -> Region {
    let corner_px = |corner: u32| {
        let spoke = direction_deg(360.0 * corner as f32 / IRIS_CORNERS as f32);
        (size_px + spoke * size_px.length() * progress) / 2.0
    };
    Region::from_simple_outline((0..IRIS_CORNERS).map(corner_px).collect())
}

/// Shows `to` inside a window, and `from` outside it.
fn through_window(
    window: &Region,
    from: Source,
    to: TargetName,
    id: ItemId,
    size_px: Vec2,
) -> Vec<Node> {
    let clipped = |name: &str, nodes: Vec<Node>, region: Region| {
        Node::Group(Group {
            clip: Some(region.path()),
            ..Group::new(id.child(name), nodes)
        })
    };
    let from = match from {
        Source::Target(name) => vec![added(name, 1.0)],
        Source::Black => darkened(to, 1.0, id, size_px),
    };
    let whole = rectangle(size_px);
    vec![
        clipped("from", from, whole.difference(window)),
        clipped("to", vec![added(to, 1.0)], whole.intersection(window)),
    ]
}
