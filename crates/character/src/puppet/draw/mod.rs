//! Draws a puppet in a pose.

mod bend;
mod eyes;
mod head;
mod light;
mod mouth;
mod order;
mod paint;
mod stance;
mod turn;

use super::Puppet;
use super::parts::{HeadView, Part};
use super::role::{EyePart, Feature, Limb, LimbKind, Segment};
use super::shapes::{Bounds, Leaf};
use crate::Side;
use crate::art::{Drawing, Lighting, ReachingArm, Subject};
use crate::design::pen::Pen;
use eyes::FacePainter;
use glam::{Affine2, Vec2, Vec3};
use head::PosedHead;
use light::Shader;
use paint::Painter;
use reelwright_draw::art::{FillRule, Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_util::math::smoothstep;
use stance::Stance;
use std::cell::Cell;
use turn::Viewpoint;

/// How far a jaw layer drops for each unit of the rig's, in faces.
const JAW_DROP: f32 = 0.5;
/// How far each side of its pivot a head takes over a shape that it shares with the body, in faces.
const NECK_SPREAD: f32 = 0.2;
/// An arm that is drawn again in front leaves out this much about its shoulder, in upper arms.
const SHOULDER_LEFT_OUT: f32 = 0.55;
/// What is drawn over a held prop, in hands from the palm.
const HAND_RADIUS: f32 = 0.8;

impl Puppet {
    fn posed(&self, subject: &Subject) -> (Stance<'_>, PosedHead<'_>) {
        let toward = Vec3::from(Vec3::AXES.map(|axis| subject.projection.depth_m(axis)));
        let viewpoint = Viewpoint {
            right: Vec3::Y.cross(toward),
            toward,
        };
        let stance = Stance::new(&self.bodies, subject, viewpoint);
        let head = PosedHead::new(&self.heads, subject, viewpoint, stance.scale);
        (stance, head)
    }

    /// Where its joints are on the card.
    pub(crate) fn joints_m(&self, subject: &Subject) -> Vec<Vec2> {
        let (stance, head) = self.posed(subject);
        let limbs = stance.limbs.iter().flatten().map(|limb| &limb.bend);
        let bends = limbs.chain([&stance.trunk]);
        let joints_m = bends.flat_map(|bend| bend.posed.joints_m);
        let pivot_m = head.card_from_drawing.transform_point2(head.view.pivot_m);
        joints_m.chain([pivot_m]).collect()
    }

    pub(crate) fn draw(
        &self,
        id: ItemId,
        subject: &Subject,
        lighting: &Lighting,
        pen: &Pen,
    ) -> Drawing {
        let (stance, head) = self.posed(subject);
        let painter = Painter {
            id,
            pen,
            tone: lighting.tones.lit,
            line_scale: stance.scale.element_product().abs().sqrt(),
            bounds: Cell::new(None),
        };
        let part_painter = PartPainter {
            stance: &stance,
            face: FacePainter {
                painter: &painter,
                head: &head,
                face: &subject.pose.face,
            },
            shader: Shader {
                painter: &painter,
                lighting,
                height_m: subject.figure.height_m,
            },
        };
        let mut parts = Vec::from_iter(stance.view.parts.iter().chain(&head.view.parts));
        stance.sort(&mut parts);
        let painted = Vec::from_iter(
            parts
                .into_iter()
                .map(|part| (part, part_painter.nodes(part))),
        );
        let arms = Side::BOTH.map(|side| DrawnArm::new(side, &stance, &painted));
        let Bounds { min, max } = painter.bounds.get().unwrap_or(Bounds::at(Vec2::ZERO));

        let mut nodes = Vec::from_iter(painted.into_iter().flat_map(|(_, nodes)| nodes));
        let mut near_hands = [None, None];
        let mut reaching_arms = Vec::new();
        for arm in arms.into_iter().flatten() {
            let index = arm.side as usize;
            let outer = || arm.without_shoulder(&painter, Bounds { min, max });
            if arm.is_in_front && arm.is_covered {
                nodes.push(outer());
            }
            if arm.is_in_front && !subject.state.holds.is_empty() {
                let palm_m = subject.projection.point(subject.pose.arms[index].palm_m);
                near_hands[index] = Some(Group {
                    clip: Some(Path::circle(palm_m, subject.figure.hand_m * HAND_RADIUS)),
                    ..painter.group(arm.nodes.clone())
                });
            }
            let depth_m = ReachingArm::depth_of_m(subject, arm.side);
            reaching_arms.extend(
                depth_m
                    .filter(|_| arm.is_in_front)
                    .map(|depth_m| ReachingArm::near(painter.group(vec![outer()]), depth_m)),
            );
        }
        Drawing {
            root: painter.group(nodes).into(),
            bounds_m: (min, max),
            near_hands,
            reaching_arms,
        }
    }
}

struct PartPainter<'a> {
    stance: &'a Stance<'a>,
    face: FacePainter<'a>,
    shader: Shader<'a>,
}

impl PartPainter<'_> {
    fn point(&self, segment: Segment, point_m: Vec2) -> Vec2 {
        match segment {
            Segment::Head => self.face.head.point(point_m),
            Segment::Spread => {
                let HeadView { face, pivot_m, .. } = self.face.head.view;
                let neck_m = NECK_SPREAD * face.size().y;
                let on_limbs: f32 = self.stance.view.joints.weights(point_m).iter().sum();
                let share = smoothstep(-neck_m, neck_m, point_m.y - pivot_m.y) * (1.0 - on_limbs);
                self.stance
                    .point(segment, point_m)
                    .lerp(self.face.head.point(point_m), share)
            }
            Segment::Trunk | Segment::Limb(..) => self.stance.point(segment, point_m),
        }
    }

    fn nodes(&self, part: &Part) -> Vec<Node> {
        let leaves = Vec::from_iter(&part.leaves);
        let mut nodes = Vec::new();
        for run in leaves.chunk_by(|a, b| a.0 == b.0 && a.1.feature == b.1.feature) {
            let (segment, first) = run[0];
            nodes.extend(match first.feature {
                Some(feature) => self.feature(feature, run),
                None => self
                    .face
                    .painter
                    .leaves(run, &|it| self.point(*segment, it)),
            });
        }
        nodes.extend(
            self.shader
                .nodes(part, &|segment, it| self.point(segment, it)),
        );
        nodes
    }

    fn feature(&self, feature: Feature, run: &[&(Segment, Leaf)]) -> Vec<Node> {
        let FacePainter { head, face, .. } = self.face;
        let last_order = run[run.len() - 1].1.order;
        let is_last_of = |features: &[Feature]| {
            let leaves = head.view.parts.iter().flat_map(|part| &part.leaves);
            let mut later = leaves.filter(|(_, leaf)| leaf.order > last_order);
            !later.any(|(_, leaf)| leaf.feature.is_some_and(|it| features.contains(&it)))
        };
        match feature {
            Feature::Brow(side) => self.face.brow(side, run),
            Feature::Eye(side, part) => {
                let open = [EyePart::Ball, EyePart::Pupil].map(|it| Feature::Eye(side, it));
                let is_last = open.contains(&feature) && is_last_of(&open);
                self.face.eye((side, part), run, is_last)
            }
            Feature::Mouth(lips) => self.face.mouth(lips, run, is_last_of(&[feature])),
            Feature::Nose => {
                let nose = head.view.features.nose.unwrap_or(run[0].1.bounds);
                self.face.moved(run, head.card_from_nose(nose.centre()))
            }
            Feature::Jaw => {
                let drop_m = face.mouth.jaw * JAW_DROP * head.view.face.size().y;
                let dropped = Affine2::from_translation(Vec2::NEG_Y * drop_m);
                let warp = |point_m| head.point(dropped.transform_point2(point_m));
                self.face.painter.leaves(run, &warp)
            }
        }
    }
}

/// An arm as it was painted, to be painted again in front of something.
struct DrawnArm {
    side: Side,
    nodes: Vec<Node>,
    joints_m: [Vec2; 3],
    is_in_front: bool,
    /// Whether a part that is not an arm comes after it.
    is_covered: bool,
}

impl DrawnArm {
    fn new(side: Side, stance: &Stance, painted: &[(&Part, Vec<Node>)]) -> Option<DrawnArm> {
        let limb = Limb::new(LimbKind::Arm, side);
        let is_own = |part: &Part| part.segment.limb() == Some(limb);
        let first = painted.iter().position(|(part, _)| is_own(part))?;
        let is_in_front = stance.reaches_in_front(limb);
        let own = painted
            .iter()
            .filter(|(part, _)| is_in_front && is_own(part));
        let is_arm = |part: &Part| {
            part.segment
                .limb()
                .is_some_and(|it| it.kind == LimbKind::Arm)
        };
        Some(DrawnArm {
            side,
            nodes: own.flat_map(|(_, nodes)| nodes.iter().cloned()).collect(),
            joints_m: stance.limb(limb)?.bend.posed.joints_m,
            is_in_front,
            is_covered: painted[first..].iter().any(|(part, _)| !is_arm(part)),
        })
    }

    fn without_shoulder(&self, painter: &Painter, whole: Bounds) -> Node {
        let [shoulder_m, elbow_m, _] = self.joints_m;
        let radius_m = shoulder_m.distance(elbow_m) * SHOULDER_LEFT_OUT;
        let around = whole.grown(radius_m);
        let mut clip = Path::rectangle(around.min, around.max);
        clip.contours
            .extend(Path::circle(shoulder_m, radius_m).contours);
        painter.clipped(clip, FillRule::EvenOdd, self.nodes.clone())
    }
}
