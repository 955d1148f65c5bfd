//! What a shot of each size must hold of a subject.

use crate::props::prop_index;
use crate::scene::Playing;
use crate::sight::Body;
use glam::Vec3;
use reelwright_spec::doc::ShotSize;
use reelwright_spec::value::Target;

/// One subject at one frame.
pub struct Subject {
    pub actor: Option<usize>,
    /// An actor's eyes, or the middle of a thing.
    pub anchor_m: Vec3,
    /// The way that it faces, if it has a front.
    pub forward: Option<Vec3>,
    /// Balls that must be in frame.
    pub keep_m: Vec<(Vec3, f32)>,
    /// The height of the frame at the subject, for the size asked for.
    pub frame_m: f32,
    /// The floor under it, if the shot shows that.
    pub floor_m: Option<Vec3>,
}

impl Subject {
    pub fn at(
        playing: &Playing,
        target: &Target,
        size: ShotSize,
        bodies: &[Body],
        frame: u32,
    ) -> Subject {
        /// A point is framed as if it were a ball this large.
        const POINT_RADIUS_M: f32 = 0.35;
        let middle_m = || playing.target_m(target, frame);
        match target {
            Target::Actor(id) => {
                let index = playing.actor_index(id);
                Subject::of_actor(index, &bodies[index], playing.figure(index).height_m, size)
            }
            Target::Element(id) => {
                let placed = playing.element(id, frame);
                let corners_m = placed
                    .own_bounds
                    .corners_m()
                    .map(|corner| {
                        (
                            placed.world_from_element.transform_point3(corner.as_vec3()),
                            0.0,
                        )
                    })
                    .into();
                let forward = placed.world_from_element.transform_vector3(Vec3::Z);
                let extent_m = placed
                    .bounds
                    .size_m()
                    .y
                    .max(placed.bounds.size_m().max_element() / 2.0)
                    as f32;
                Subject::of_thing(
                    placed.bounds.centre_m().as_vec3(),
                    Some(forward),
                    corners_m,
                    extent_m,
                    size,
                )
            }
            Target::Prop(id) => {
                let built = playing.built_prop(prop_index(playing.scene, id));
                let (middle_m, radius_m) = (
                    middle_m() - Vec3::Y * built.top_m.y / 2.0,
                    built.half_width_m.max(built.top_m.y / 2.0),
                );
                Subject::of_thing(
                    middle_m,
                    None,
                    vec![(middle_m, radius_m)],
                    2.0 * radius_m,
                    size,
                )
            }
            Target::PointM(_) | Target::Camera => Subject::of_thing(
                middle_m(),
                None,
                vec![(middle_m(), 0.0)],
                2.0 * POINT_RADIUS_M,
                size,
            ),
        }
    }

    fn of_thing(
        anchor_m: Vec3,
        forward: Option<Vec3>,
        keep_m: Vec<(Vec3, f32)>,
        extent_m: f32,
        size: ShotSize,
    ) -> Subject {
        let extents = [3.2, 1.8, 1.5, 1.3, 1.1][size as usize];
        Subject {
            actor: None,
            anchor_m,
            forward,
            keep_m,
            frame_m: extent_m.max(0.02) * extents,
            floor_m: None,
        }
    }

    fn of_actor(index: usize, body: &Body, height_m: f32, size: ShotSize) -> Subject {
        /// The frame's height, in heads, for the closer sizes; and the least that it is for the wider ones.
        const EXTREME_CLOSE_HEADS: f32 = 1.3;
        const CLOSE_HEADS: f32 = 2.7;
        const LEAST_HEADS: f32 = 3.4;
        /// The share of the frame's height from the eyes to the hips in a medium shot, and that a figure fills in a
        /// full one and in a wide one.
        const MEDIUM_SHARE: f32 = 0.62;
        const FULL_SHARE: f32 = 0.92;
        const WIDE_SHARE: f32 = 0.52;
        let head_m = body.head_size_m;
        // The upper ball leaves headroom for hair and a hat.
        let (face, crown) = (
            (body.head_m.lerp(body.eye_m, 0.3), head_m * 0.5),
            (body.head_m + body.up * head_m * 0.26, head_m * 0.58),
        );
        let whole = [
            face,
            crown,
            (body.hips_m, body.half_width_m * 1.6),
            (body.neck_m, body.half_width_m * 1.4),
        ];
        let whole: Vec<_> = whole
            .into_iter()
            .chain(body.feet_m.map(|foot_m| (foot_m, head_m * 0.18)))
            .collect();
        let (keep_m, frame_m) = match size {
            ShotSize::ExtremeClose => (
                vec![(
                    body.head_m.lerp(body.eye_m, 0.5) - body.up * head_m * 0.1,
                    head_m * 0.44,
                )],
                EXTREME_CLOSE_HEADS * head_m,
            ),
            ShotSize::Close => (vec![face, crown], CLOSE_HEADS * head_m),
            ShotSize::Medium => (
                vec![face, crown],
                (body.eye_m.distance(body.hips_m) / MEDIUM_SHARE).max(LEAST_HEADS * head_m),
            ),
            ShotSize::Full => (
                whole,
                ((crown.0.y + crown.1 - body.feet_m[0].y.min(body.feet_m[1].y)) / FULL_SHARE)
                    .max(LEAST_HEADS * head_m),
            ),
            ShotSize::Wide => (whole, height_m / WIDE_SHARE),
        };
        Subject {
            actor: Some(index),
            anchor_m: body.eye_m,
            forward: Some(body.forward),
            keep_m,
            frame_m,
            floor_m: (size <= ShotSize::Full).then_some(body.feet_m[0]),
        }
    }
}
