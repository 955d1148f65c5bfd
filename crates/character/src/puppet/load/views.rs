//! Sorts a drawing into views of the body and of the head, and makes those that it lacks.

use super::sides::MIRROR;
use super::{Contents, binding, features, joints, sides, unnamed_face};
use crate::Side;
use crate::puppet::parts::{BodyView, HeadView, Joints, Part};
use crate::puppet::role::{Feature, Limb, Segment, View};
use crate::puppet::shapes::{Art, Bounds, Leaf, resampled};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_draw::art::Brush;

const QUARTER_DEG: f32 = 45.0;
const PROFILE_DEG: f32 = 90.0;
const BACK_DEG: f32 = 180.0;
/// The views that a drawing may have, with the one to measure first.
const VIEWS: [View; 6] = [
    View::Frontal,
    View::Quarter(Side::Left),
    View::Quarter(Side::Right),
    View::Profile(Side::Left),
    View::Profile(Side::Right),
    View::Back,
];
/// The width of the shadow along a part, as a share of half the part's width.
const HEAD_ROUNDNESS: f32 = 0.22;
const TRUNK_ROUNDNESS: f32 = 0.5;
const LIMB_ROUNDNESS: f32 = 0.9;
/// The size under which a part has no shadow, in widths of its shadow.
const MIN_SHADED_SIZE: f32 = 2.5;
/// A shadow is cut anew for each pose, so the outline that it follows has at most this many points.
const MAX_SILHOUETTE_POINTS: usize = 4000;
/// From behind, shapes on the trunk that are narrower than this share of it do not show.
const MAX_DETAIL_WIDTH: f32 = 0.6;
/// A shape on the head is hair or a hat if it is this share of the face's width.
const MIN_HAIR_WIDTH: f32 = 0.6;
/// How far above the chin a head turns, as a share of the face's height.
const PIVOT_OVER_CHIN: f32 = 0.1;

#[derive(Clone)]
pub struct DrawnBody {
    /// `None` for one that was not drawn.
    pub view: Option<View>,
    pub yaw_deg: f32,
    pub contents: Contents,
    pub joints: Joints,
}

#[derive(Clone)]
pub struct DrawnHead {
    pub view: Option<View>,
    pub yaw_deg: f32,
    pub contents: Contents,
    pub face: Bounds,
    pub pivot_m: Vec2,
}

/// Neither list is empty.
pub struct Views {
    pub bodies: Vec<DrawnBody>,
    pub heads: Vec<DrawnHead>,
}

/// The head or the body, in each view that it is drawn in.
fn by_view(contents: &Contents, is_head: bool) -> Vec<(View, Contents)> {
    let is_wanted = |leaf: &&Leaf| (leaf.segment == Some(Segment::Head)) == is_head;
    let leaves = || contents.leaves.iter().filter(is_wanted);
    let mut views = VIEWS.to_vec();
    views.retain(|view| leaves().any(|leaf| leaf.view == Some(*view)));
    if views.is_empty() {
        views.push(View::Frontal);
    }
    let first = views[0];
    let contents_of = |view: View| {
        let shown = leaves().filter(|leaf| leaf.view.is_none_or(|own| own == view));
        let marked = contents
            .dots
            .iter()
            .filter(|dot| dot.view.unwrap_or(first) == view);
        Contents {
            leaves: shown.cloned().collect(),
            dots: marked.copied().collect(),
        }
    };
    views.into_iter().map(|it| (it, contents_of(it))).collect()
}

/// Programs disagree on which way a "left" view faces, so its nose decides if it has one.
fn yaw_deg(view: View, contents: &Contents) -> f32 {
    let (named_side, angle_deg) = match view {
        View::Frontal => return 0.0,
        View::Back => return BACK_DEG,
        View::Quarter(side) => (side, QUARTER_DEG),
        View::Profile(side) => (side, PROFILE_DEG),
    };
    let head = || {
        contents
            .leaves_of(Segment::Head)
            .filter(|it| it.view == Some(view))
    };
    let nose = Bounds::of(head().filter(|leaf| leaf.feature == Some(Feature::Nose)));
    let front = nose.or_else(|| Bounds::of(head().filter(|leaf| leaf.feature.is_some())));
    let offset = front.zip(Bounds::of(head()));
    let sign = offset.map(|(front, head)| (front.centre().x - head.centre().x).signum());
    angle_deg * sign.unwrap_or(named_side.sign())
}

impl Views {
    pub fn new(contents: &Contents, height_m: f32) -> Views {
        let mut contents = contents.clone();
        let first_of = |contents: &Contents, is_head| by_view(contents, is_head).swap_remove(0).1;
        let named_face = features::face_of(first_of(&contents, true).leaves.iter());
        let face = named_face.or_else(|| binding::marked_face(&contents));
        let neck = joints::find(&first_of(&contents, false), face, height_m).trunk[2];
        binding::claim_for_head(&mut contents, face, neck);
        if let Some(face) = face {
            unnamed_face::name_by_dots(&mut contents, face);
        }

        let mut heads = Vec::new();
        for (view, head) in by_view(&contents, true) {
            let face = features::face_of(head.leaves.iter());
            let top = Bounds::at(Vec2::new(neck.x, height_m));
            let face = face.unwrap_or(Bounds::at(neck).union(top).grown(f32::EPSILON));
            // Views that are drawn side by side are each on a neck of their own.
            let is_on_neck = (face.min.x..face.max.x).contains(&neck.x);
            let pivot_x = if is_on_neck { neck.x } else { face.centre().x };
            heads.push(DrawnHead {
                view: Some(view),
                yaw_deg: yaw_deg(view, &contents),
                contents: head,
                face,
                pivot_m: Vec2::new(pivot_x, face.min.y + PIVOT_OVER_CHIN * face.size().y),
            });
        }
        let mut bodies = Vec::new();
        for (view, mut body) in by_view(&contents, false) {
            let yaw_deg = yaw_deg(view, &contents);
            if let View::Profile(_) | View::Quarter(_) = view {
                let near = if yaw_deg > 0.0 {
                    Side::Right
                } else {
                    Side::Left
                };
                sides::put_near_limbs_in_front(&mut body, near);
            }
            let own_head = heads.iter().find(|head| head.view == Some(view));
            let face = face.map(|_| own_head.unwrap_or(&heads[0]).face);
            let joints = joints::find(&body, face, height_m);
            binding::bind_body(&mut body, &joints);
            bodies.push(DrawnBody {
                view: Some(view),
                yaw_deg,
                contents: body,
                joints,
            });
        }
        Views { bodies, heads }
    }

    pub fn add_those_not_drawn(&mut self) {
        for body in self.bodies.clone() {
            let yaw_deg = mirrored_yaw_deg(body.yaw_deg);
            if !self.bodies.iter().any(|other| other.yaw_deg == yaw_deg) {
                self.bodies.push(body.turned_to(yaw_deg));
            }
        }
        for head in self.heads.clone() {
            let yaw_deg = mirrored_yaw_deg(head.yaw_deg);
            if !self.heads.iter().any(|other| other.yaw_deg == yaw_deg) {
                self.heads.push(head.turned_to(yaw_deg));
            }
        }
    }

    pub fn finish(self, max_side_m: f32) -> (Vec<BodyView>, Vec<HeadView>) {
        let bodies = self.bodies.into_iter().map(|body| {
            let roundness_m = |segment: Segment| {
                let limb = segment.limb().and_then(|limb| body.joints.limb(limb));
                let trunk_m = body.joints.half_width_m * TRUNK_ROUNDNESS;
                limb.map_or(trunk_m, |limb| limb.radius_m * LIMB_ROUNDNESS)
            };
            BodyView {
                yaw_deg: body.yaw_deg,
                parts: parts(body.contents.leaves, max_side_m, roundness_m),
                joints: body.joints,
            }
        });
        let heads = self.heads.into_iter().map(|head| {
            let roundness_m = head.face.size().x / 2.0 * HEAD_ROUNDNESS;
            HeadView {
                yaw_deg: head.yaw_deg,
                pivot_m: head.pivot_m,
                face: head.face,
                features: features::find(&head.contents.leaves, head.face),
                parts: parts(head.contents.leaves, max_side_m, |_| roundness_m),
            }
        });
        (bodies.collect(), heads.collect())
    }
}

/// The view that a mirror makes of another. It makes a back of a front.
fn mirrored_yaw_deg(yaw_deg: f32) -> f32 {
    match yaw_deg {
        0.0 | BACK_DEG => BACK_DEG,
        side_deg => -side_deg,
    }
}

impl DrawnBody {
    fn turned_to(&self, yaw_deg: f32) -> DrawnBody {
        let mut joints = self.joints.clone();
        let mirror = |point| MIRROR.transform_point2(point);
        joints.trunk = joints.trunk.map(mirror);
        for limb in joints.limbs.iter_mut().flatten() {
            limb.chain = limb.chain.map(mirror);
            limb.end_m = mirror(limb.end_m);
        }
        let contents = if yaw_deg == BACK_DEG {
            // From behind, each limb is itself and not its partner.
            let mut contents = self.contents.clone();
            contents.transform(MIRROR);
            remove_details(&mut contents.leaves, joints.half_width_m);
            contents
        } else {
            joints.limbs = Limb::ALL.map(|limb| joints.limb(limb.opposite()).copied());
            sides::mirrored(&self.contents)
        };
        DrawnBody {
            view: None,
            yaw_deg,
            contents,
            joints,
        }
    }
}

/// Removes buttons, pockets and the like: small shapes that lie within a larger one on the trunk.
fn remove_details(leaves: &mut Vec<Leaf>, half_width_m: f32) {
    let is_on_trunk = |leaf: &Leaf| leaf.segment.is_some_and(|it| it.limb().is_none());
    let is_narrow = |leaf: &Leaf| leaf.bounds.size().x < 2.0 * half_width_m * MAX_DETAIL_WIDTH;
    let mut behind: Option<Bounds> = None;
    leaves.retain(|leaf| {
        if is_on_trunk(leaf) && !is_narrow(leaf) {
            behind = Some(behind.map_or(leaf.bounds, |it| it.union(leaf.bounds)));
            return true;
        }
        !is_on_trunk(leaf) || !behind.is_some_and(|it| it.contains(leaf.bounds.centre()))
    });
}

impl DrawnHead {
    fn turned_to(&self, yaw_deg: f32) -> DrawnHead {
        let mut contents = sides::mirrored(&self.contents);
        let corners = [self.face.min, self.face.max].map(|it| MIRROR.transform_point2(it));
        let face = Bounds::at(corners[0]).union(Bounds::at(corners[1]));
        if yaw_deg == BACK_DEG {
            cover_face(&mut contents.leaves, face);
        }
        DrawnHead {
            view: None,
            yaw_deg,
            contents,
            face,
            pivot_m: MIRROR.transform_point2(self.pivot_m),
        }
    }
}

/// Makes the back of a head from its front. The face takes the colour of the hair, and is drawn
/// over the fringe, so that no hairline shows.
fn cover_face(leaves: &mut Vec<Leaf>, face: Bounds) {
    let face_order = features::face_leaf(leaves.iter()).map(|leaf| leaf.order);
    let is_wide = |leaf: &Leaf| leaf.bounds.size().x > MIN_HAIR_WIDTH * face.size().x;
    let is_on_face = |leaf: &Leaf| {
        let is_in_front = face_order.is_some_and(|order| leaf.order > order);
        is_in_front && !is_wide(leaf) && face.contains(leaf.bounds.centre())
    };
    leaves.retain(|leaf| leaf.feature.is_none() && !is_on_face(leaf));
    let is_hair = |leaf: &&Leaf| {
        let is_high = leaf.bounds.max.y > face.centre().y;
        Some(leaf.order) != face_order && is_wide(leaf) && is_high
    };
    let hair_color = leaves.iter().filter(is_hair).find_map(Leaf::fill_color);
    let skin = leaves.iter().find(|leaf| Some(leaf.order) == face_order);
    let (Some(hair_color), Some(skin), Some(last)) = (hair_color, skin, leaves.last()) else {
        return;
    };
    let mut cover = Leaf {
        order: last.order,
        ..skin.clone()
    };
    if let Art::Shape(shape) = &mut cover.art {
        shape.stroke = None;
        for (paint, _) in shape.fill.iter_mut() {
            paint.brush = Brush::Solid(hair_color);
        }
    }
    leaves.push(cover);
}

fn parts(leaves: Vec<Leaf>, max_side_m: f32, roundness_m: impl Fn(Segment) -> f32) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    let mut next_order = 0;
    for mut leaf in leaves {
        let segment = leaf.segment.unwrap_or(Segment::Trunk);
        leaf.subdivide(max_side_m);
        // Something of the body may be drawn between two shapes of the head, and the reverse.
        let is_next = std::mem::replace(&mut next_order, leaf.order + 1) >= leaf.order;
        match parts.last_mut() {
            Some(part) if is_next && part.segment.limb() == segment.limb() => {
                part.leaves.push((segment, leaf));
            }
            _ => parts.push(Part {
                segment,
                order: leaf.order,
                leaves: vec![(segment, leaf)],
                silhouettes: Vec::new(),
                roundness_m: roundness_m(segment),
            }),
        }
    }
    // A part that would be all shadow, such as a nose that is drawn last, is left as it was drawn.
    let is_large = |part: &&mut Part| {
        let bounds = Bounds::of(part.leaves.iter().map(|(_, leaf)| leaf));
        bounds.is_some_and(|it| it.size().max_element() > MIN_SHADED_SIZE * part.roundness_m)
    };
    for part in parts.iter_mut().filter(is_large) {
        part.silhouettes = silhouettes(&part.leaves, max_side_m);
    }
    parts
}

fn silhouettes(leaves: &[(Segment, Leaf)], max_side_m: f32) -> Vec<(Segment, Vec<Vec<Vec2>>)> {
    let mut segments = Vec::new();
    for (segment, _) in leaves {
        if !segments.contains(segment) {
            segments.push(*segment);
        }
    }
    let silhouette = |segment: Segment| {
        let own = leaves
            .iter()
            .filter(|(it, leaf)| *it == segment && leaf.feature.is_none());
        let region = Region::union_of(own.filter_map(|(_, leaf)| leaf.solid_region()));
        let point_count: usize = region.outlines().iter().map(Vec::len).sum();
        let step = point_count.div_ceil(MAX_SILHOUETTE_POINTS).max(1);
        let thinned = region
            .outlines()
            .iter()
            .map(|it| Vec::from_iter(it.iter().copied().step_by(step)));
        let outlines = thinned
            .filter(|it| it.len() > 2)
            .map(|it| resampled(&it, max_side_m));
        (segment, outlines.collect())
    };
    segments.into_iter().map(silhouette).collect()
}
