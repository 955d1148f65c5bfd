//! One frame as a flat list of marks. Targets are written out where they are read, and groups are dissolved.

use super::flatten::{inside, painted};
use super::mark::{Mark, Paint, Placement, UvMesh};
use super::picture::Source;
use super::{Loss, Tolerance};
use glam::{Affine2, Mat3, Vec2, Vec3};
use reelwright_draw::art::{Art, Brush, FillRule, Filter, GradientShape, Group, Node};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::{Blend, Frame, ItemId, Pass, Path, Post, TargetName, frame};
use reelwright_util::polygon::clip_into;
use reelwright_util::{SizePx, Srgba};
use std::collections::BTreeSet;

/// A vignette darkens by the square of the distance, which so many even steps follow to within a byte.
const VIGNETTE_STEPS: u8 = 10;

pub struct Still {
    pub(super) marks: Vec<Mark>,
    pub(super) losses: BTreeSet<Loss>,
}

impl Still {
    pub fn of(frame: &Frame, size: SizePx, tolerance: Tolerance) -> Still {
        let size_px = Vec2::new(size.width as f32, size.height as f32);
        let mut sheet = Sheet {
            passes: &frame.passes,
            size_px,
            tolerance,
            marks: Vec::new(),
            losses: BTreeSet::new(),
        };
        if let Some(
            Pass::Art { target, .. } | Pass::View { target, .. } | Pass::Post { target, .. },
        ) = frame.passes.last()
        {
            sheet.target(*target, &[]);
        }
        for pass in &frame.passes {
            if let Pass::Gather { gather, .. } = pass {
                sheet
                    .losses
                    .extend((gather.occlusion.strength > 0.0).then_some(Loss::Occlusion));
                sheet.losses.extend(gather.bounce.map(|_| Loss::Bounce));
            }
        }
        sheet.losses.extend(
            sheet
                .marks
                .iter()
                .any(|mark| mark.blend == Blend::Add)
                .then_some(Loss::AddedLight),
        );
        Still {
            marks: sheet.marks,
            losses: sheet.losses,
        }
    }
}

pub(super) struct Sheet<'a> {
    passes: &'a [Pass],
    size_px: Vec2,
    pub tolerance: Tolerance,
    pub marks: Vec<Mark>,
    pub losses: BTreeSet<Loss>,
}

/// Where some art falls on the frame.
#[derive(Clone, Copy)]
struct Space {
    px_from_own: Mat3,
    px_per_unit: f32,
    /// A card that is drawn larger than it is shown has wider lines.
    px_per_texel: f32,
}

impl Space {
    fn point_px(&self, point: Vec2) -> Vec2 {
        let projected = self.px_from_own * point.extend(1.0);
        projected.truncate() / projected.z
    }

    /// As a node's transform, if one can say it.
    fn placement(&self) -> Option<Placement> {
        Placement::of(Affine2::from_mat3(self.px_from_own))
            .filter(|_| self.px_from_own.row(2) == Vec3::Z)
    }

    /// A mark with the outline as it is, if that can be placed; or else with the outline as it is seen.
    fn mark(&self, key: ItemId, path: &Path, paints: Vec<Paint>, tolerance: Tolerance) -> Mark {
        if let Some(placement) = self.placement() {
            return Mark {
                placement,
                ..Mark::new(key, path.clone(), paints)
            };
        }
        if self.px_from_own.row(2) == Vec3::Z {
            return Mark::new(
                key,
                path.clone().mapped(|point| self.point_px(point)),
                paints,
            );
        }
        // In perspective a cubic is no longer one.
        let seen = path.contours.iter().flat_map(|contour| {
            let points = contour.flattened(tolerance.merging_px() / self.px_per_unit);
            let (projected, mut kept): (Vec<_>, _) = (
                points
                    .iter()
                    .map(|point| self.px_from_own * point.extend(1.0))
                    .collect(),
                Vec::new(),
            );
            clip_into(
                &projected,
                &mut kept,
                |point| (point.z - NEAR_M).into(),
                |a, b, share| a.lerp(b, share as f32),
            );
            let points_px = kept.into_iter().map(|point| point.truncate() / point.z);
            if contour.closed {
                Path::polygon(points_px)
            } else {
                Path::polyline(points_px)
            }
            .contours
        });
        Mark::new(
            key,
            Path {
                contours: seen.filter(|contour| !contour.knots.is_empty()).collect(),
            },
            paints,
        )
    }
}

impl Sheet<'_> {
    /// Gives its place in the list.
    pub(super) fn push(&mut self, mark: Mark, clips: &[usize]) -> usize {
        self.marks.push(Mark {
            clips: clips.into(),
            ..mark
        });
        self.marks.len() - 1
    }

    fn target(&mut self, name: TargetName, clips: &[usize]) {
        for pass in self.passes {
            match pass {
                Pass::Art { target, art } if *target == name => {
                    self.art(art, Mat3::IDENTITY, 1.0, clips)
                }
                Pass::View { target, view } if *target == name => self.view(view, clips),
                Pass::Post { target, post } if *target == name => self.post(post, clips),
                _ => {}
            }
        }
    }

    pub(super) fn card(&mut self, name: TargetName, placement: frame::Placement, clips: &[usize]) {
        let px_per_texel = 1.0 / placement.texels_per_px as f32;
        let px_from_target = Mat3::from_scale_angle_translation(
            Vec2::splat(px_per_texel),
            0.0,
            placement.origin_px.as_vec2(),
        );
        for pass in self.passes {
            match pass {
                Pass::Art { target, art } if *target == name => {
                    self.art(art, px_from_target, px_per_texel, clips)
                }
                _ => {}
            }
        }
    }

    fn art(&mut self, art: &Art, px_from_target: Mat3, px_per_texel: f32, clips: &[usize]) {
        let px_from_own = px_from_target * art.target_from_art;
        self.group(
            &art.root,
            Space {
                px_from_own,
                px_per_unit: art.px_per_unit * px_per_texel,
                px_per_texel,
            },
            clips,
        );
    }

    fn post(&mut self, post: &Post, clips: &[usize]) {
        self.losses.extend(
            post.grain
                .map(|_| Loss::Grain)
                .into_iter()
                .chain(post.grade.as_ref().map(|_| Loss::Grade)),
        );
        if post.vignette > 0.0 {
            let shares =
                (0..=VIGNETTE_STEPS).map(|step| f32::from(step) / f32::from(VIGNETTE_STEPS));
            let stops = shares
                .map(|share| (share, Srgba::BLACK.faded(post.vignette * share * share)))
                .collect();
            let brush = Brush::Gradient {
                shape: GradientShape::Radial,
                from: Vec2::splat(0.5),
                to: Vec2::ONE,
                stops,
            };
            let paints = vec![Paint::Fill {
                rule: FillRule::NonZero,
                brush,
            }];
            let mark = Mark::new(
                ItemId::named("vignette"),
                Path::rectangle(Vec2::ZERO, Vec2::ONE),
                paints,
            );
            self.push(
                Mark {
                    placement: Placement {
                        scale: self.size_px,
                        ..Placement::NONE
                    },
                    ..mark
                },
                clips,
            );
        }
    }

    fn group(&mut self, group: &Group, parent: Space, clips: &[usize]) {
        let (linear, start) = (group.parent_from_group.matrix2, self.marks.len());
        let space = Space {
            px_from_own: parent.px_from_own * Mat3::from(group.parent_from_group),
            px_per_unit: parent.px_per_unit * linear.x_axis.length().max(linear.y_axis.length()),
            ..parent
        };
        let own = group.clip.as_ref().map(|clip| {
            self.clip(space.mark(group.id.child("clip"), clip, Vec::new(), self.tolerance))
        });
        let clips = [clips, own.as_slice()].concat();
        if let [
            Node::Target {
                name: a,
                opacity: a_share,
                blend: Blend::Add,
                ..
            },
            Node::Target {
                name: b,
                opacity: b_share,
                ..
            },
        ] = group.nodes[..]
        {
            // A dissolve. The picture with the lesser share goes on top, where the joints between its marks show least.
            let [under, over] = if a_share >= b_share { [a, b] } else { [b, a] };
            self.target(under, &clips);
            let start = self.marks.len();
            if a_share.min(b_share) > 0.0 {
                self.target(over, &clips);
            }
            return self.lay_as_one(start, a_share.min(b_share), Blend::Alpha);
        }
        group
            .nodes
            .iter()
            .for_each(|node| self.node(node, group.id, space, &clips));
        self.lay_as_one(start, group.opacity, group.blend);
    }

    /// A shape that has just been painted can be the clip too.
    fn clip(&mut self, clip: Mark) -> usize {
        let is_alike = |last: &Mark| {
            last.outline == clip.outline
                && last.placement == clip.placement
                && last
                    .paints
                    .iter()
                    .all(|paint| !matches!(paint, Paint::Picture { .. }))
        };
        if self.marks.last().is_some_and(is_alike) {
            self.marks.len() - 1
        } else {
            self.push(clip, &[])
        }
    }

    fn node(&mut self, node: &Node, key: ItemId, space: Space, clips: &[usize]) {
        let (square, placement) = (Path::rectangle(Vec2::ZERO, Vec2::ONE), space.placement());
        let (path, paint) = match node {
            Node::Group(group) => return self.group(group, space, clips),
            &Node::Target {
                name,
                opacity,
                filter,
                ..
            } => return self.filtered(name, opacity, filter, clips),
            Node::Fill { path, rule, brush } => {
                let mut brush = brush.clone();
                if let (
                    Brush::Gradient {
                        from, to, shape, ..
                    },
                    None,
                ) = (&mut brush, placement)
                {
                    let (start, end) = (space.point_px(*from), space.point_px(*to));
                    // A linear gradient's lines of one colour must stay square to its axis.
                    let level = space.point_px(*from + (*to - *from).perp()) - start;
                    (*from, *to) = (
                        start,
                        if *shape == GradientShape::Linear {
                            start + (end - start).reject_from(level)
                        } else {
                            end
                        },
                    );
                }
                (path, Paint::Fill { rule: *rule, brush })
            }
            Node::Stroke {
                width_px: ..=0.0, ..
            } => return,
            Node::Stroke {
                path,
                width_px,
                color,
            } => (
                path,
                Paint::Stroke {
                    width_px: width_px * space.px_per_texel,
                    color: *color,
                },
            ),
            Node::Image { texture, tint } => {
                let uvs = square.flattened(1.0).concat();
                let mesh = placement.is_none().then(|| {
                    UvMesh {
                        uvs,
                        indices: vec![0, 1, 2, 0, 2, 3],
                    }
                    .into()
                });
                (
                    &square,
                    Paint::Picture {
                        source: Source::tinted(texture, *tint),
                        opacity: tint.alpha(),
                        mesh,
                    },
                )
            }
        };
        let margin_px = if let Paint::Stroke { width_px, .. } = paint {
            width_px
        } else {
            0.0
        };
        let mut mark = space.mark(key, path, vec![paint], self.tolerance);
        let is_picture = |mark: &Mark| matches!(mark.paints[..], [Paint::Picture { .. }]);
        let is_seen = mark.outline_px().bounds().is_some_and(|(least, most)| {
            (most - least).is_finite()
                && most.min_element() > -margin_px
                && least.cmplt(self.size_px + margin_px).all()
        });
        let is_clipped_away = is_seen && !is_picture(&mark) && !clips.is_empty() && {
            let area = painted(&mark, &mark.paints[0], self.tolerance.thinning_px());
            clips.iter().any(|&clip| {
                area.within(&inside(&self.marks[clip], self.tolerance.thinning_px()))
                    .is_empty()
            })
        };
        match self.marks.last_mut() {
            _ if !is_seen
                || is_clipped_away
                || (is_picture(&mark) && mark.outline.contours[0].knots.len() != 4) => {}
            // A fill and the line round it are one shape.
            Some(last)
                if (last.key, last.placement, &last.outline, &last.clips[..])
                    == (key, mark.placement, &mark.outline, clips)
                    && matches!(last.paints[..], [Paint::Stroke { .. }])
                    && !is_picture(&mark) =>
            {
                last.paints.append(&mut mark.paints);
            }
            _ => _ = self.push(mark, clips),
        }
    }

    /// Targets are added together only where one of them is clear, so each is simply laid down.
    fn filtered(&mut self, name: TargetName, opacity: f32, filter: Filter, clips: &[usize]) {
        let start = self.marks.len();
        if let Filter::Sweep {
            first_px,
            step_px,
            taps,
        } = filter
        {
            self.losses.extend((taps > 1).then_some(Loss::WhipBlur));
            let edge = self.push(
                Mark::new(
                    ItemId::named("whip"),
                    Path::rectangle(Vec2::ZERO, self.size_px),
                    Vec::new(),
                ),
                &[],
            );
            self.target(name, &[clips, &[edge]].concat());
            let shift_px = -(first_px + step_px * (i32::from(taps) - 1) / 2) as f32;
            self.marks[start..]
                .iter_mut()
                .for_each(|mark| mark.placement.shift_px.x += shift_px);
        } else {
            self.losses
                .extend((filter != Filter::None).then_some(Loss::Fringes));
            self.target(name, clips);
        }
        self.lay_as_one(start, opacity, Blend::Alpha);
    }
}
