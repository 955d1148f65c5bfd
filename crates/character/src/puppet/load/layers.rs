//! Walks the layers of a drawing, and gives each shape the roles of those that it is in.

use super::{Contents, Dot, no_character};
use crate::names::Name;
use crate::puppet::role::{
    EyePart, Feature, Landmark, Lips, ROLE_NAMES, Role, Scope, Section, Segment, View,
};
use crate::puppet::shapes::{Art, Bounds, Effect, Leaf};
use crate::recognition::Refusal;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_formats::layers::{Content, Layer, LayeredDrawing};
use reelwright_spec::doc::RigChoice;
use reelwright_spec::limits;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A shape with the name of a joint is a dot if it is smaller than this share of the page.
const MAX_DOT_SIZE: f32 = 0.025;
/// A shape with the name of a feature is a dot if it is smaller than this share of the page.
const MAX_FEATURE_DOT_SIZE: f32 = 0.004;
/// A first shape that has no role and covers this share of the page is the page's own colour.
const MIN_BACKGROUND_AREA: f32 = 0.9;

const LOOKED_FOR: &str = "the drawing has no layer named Head or Body, no limb such as Left Arm, \
                          and no dots named for joints, such as leftShoulder";

pub fn read(drawing: &LayeredDrawing, choice: &RigChoice) -> Result<Contents, Refusal> {
    let mut names = Vec::new();
    collect_names(&drawing.root, &mut names);
    let must_exist = |keys: [&str; 2], name: &String| match names.contains(&name.as_str()) {
        true => Ok(()),
        false => Err(Refusal::unknown(keys, "layer", name, names.iter().copied())),
    };
    let mut given = BTreeMap::new();
    for (key, name) in &choice.layers {
        let role = given_role(key).ok_or_else(|| {
            Refusal::unknown(["layers", key], "role", key, ROLE_NAMES.split(", "))
        })?;
        must_exist(["layers", key], name)?;
        given.insert(name.as_str(), role);
    }
    for (index, name) in choice.hide.iter().enumerate() {
        must_exist(["hide", &index.to_string()], name)?;
    }
    let mut reader = Reader {
        given,
        hidden: &choice.hide,
        page_size: drawing.size,
        layer_count: 0,
        has_body: false,
        contents: Contents::default(),
    };
    reader.walk(&drawing.root, Inherited::default());
    if has_too_many_clips(&reader.contents.leaves) {
        let limit = limits::PUPPET_CLIP_SEGMENTS;
        return Err(Refusal::NoCharacter {
            reason: format!(
                "its clips, counted for each shape in them, have over {limit} segments"
            ),
            help: "simplify the clips, or put fewer shapes in them",
        });
    }
    reader.finish()
}

fn has_too_many_clips(leaves: &[Leaf]) -> bool {
    let effects = leaves.iter().flat_map(|leaf| &leaf.effects);
    let clips = effects.flat_map(|effect| &effect.clips);
    let contours = clips.flat_map(|clip| &clip.path.contours);
    let counts = contours.map(|contour| contour.knots.len());
    // The count stops at the limit, since it could itself take long.
    let mut totals = counts.scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    totals.any(|total| total > limits::PUPPET_CLIP_SEGMENTS)
}

fn given_role(key: &str) -> Option<Role> {
    let scope = Scope {
        side: None,
        is_in_mouth: true,
    };
    Role::of(&Name::new(key), scope)
}

fn collect_names<'a>(layer: &'a Layer, names: &mut Vec<&'a str>) {
    names.push(&layer.name);
    for child in layer.children() {
        collect_names(child, names);
    }
}

/// What a layer takes from those that it is in.
#[derive(Clone, Default)]
struct Inherited {
    scope: Scope,
    segment: Option<Segment>,
    view: Option<View>,
    feature: Option<Feature>,
    is_in_joints: bool,
    effects: Vec<Arc<Effect>>,
}

struct Reader<'a> {
    /// The roles that the character gives to layers, by their names.
    given: BTreeMap<&'a str, Role>,
    hidden: &'a [String],
    page_size: Vec2,
    layer_count: usize,
    has_body: bool,
    contents: Contents,
}

impl Reader<'_> {
    fn walk(&mut self, layer: &Layer, mut inherited: Inherited) {
        if self.hidden.contains(&layer.name) {
            return;
        }
        let name = Name::new(&layer.name);
        let given = self.given.get(layer.name.as_str()).copied();
        let role = given.or_else(|| own_role(&name, layer, &inherited));
        if let Some(landmark) = role.and_then(|role| self.dot_landmark(role, layer, &inherited)) {
            self.add_dot(landmark, layer, inherited.view);
            return;
        }
        if layer.is_hidden && !inherited.is_in_joints && !role.is_some_and(is_shown_in_turn) {
            return;
        }
        inherited.scope.side = name.side.or(inherited.scope.side);
        if let Some(role) = role {
            self.enter(role, &mut inherited);
        }
        self.layer_count += 1;
        if layer.opacity < 1.0 || layer.blend != Blend::Alpha || !layer.clips.is_empty() {
            inherited.effects.push(Arc::new(Effect {
                layer: self.layer_count,
                opacity: layer.opacity,
                blend: layer.blend,
                clips: layer.clips.clone(),
            }));
        }
        for child in layer.children() {
            self.walk(child, inherited.clone());
        }
        if let Some(art) = art_of(layer).filter(|_| !inherited.is_in_joints) {
            self.add_leaf(art, inherited);
        }
    }

    fn enter(&mut self, role: Role, inherited: &mut Inherited) {
        match role {
            Role::Body => self.has_body = true,
            Role::Segment(segment) => {
                inherited.segment = Some(segment);
                inherited.scope.side = segment.limb().map(|limb| limb.side);
                // A head in a view of the body has that view until it names its own.
                inherited.feature = None;
            }
            Role::View(view) => {
                inherited.view = Some(view);
                inherited.scope.side = None;
            }
            Role::Feature(feature) => {
                inherited.segment = Some(Segment::Head);
                inherited.feature = Some(feature);
                inherited.scope.is_in_mouth = matches!(feature, Feature::Mouth(_));
                if let Feature::Eye(side, _) = feature {
                    inherited.scope.side = Some(side);
                }
            }
            Role::Joints => inherited.is_in_joints = true,
            Role::Landmark(_) => {}
        }
    }

    /// What a layer marks, if it is a dot and not art.
    fn dot_landmark(&self, role: Role, layer: &Layer, inherited: &Inherited) -> Option<Landmark> {
        let (landmark, max_size) = match role {
            Role::Landmark(landmark @ (Landmark::Near(_) | Landmark::FaceEdge)) => {
                (landmark, MAX_FEATURE_DOT_SIZE)
            }
            Role::Landmark(landmark) => (landmark, MAX_DOT_SIZE),
            Role::Feature(Feature::Jaw) => (Landmark::FaceEdge, MAX_FEATURE_DOT_SIZE),
            Role::Feature(feature) => (Landmark::Near(feature), MAX_FEATURE_DOT_SIZE),
            _ => return None,
        };
        let is_small = || {
            let size = bounds_of(layer).map_or(0.0, |bounds| bounds.size().max_element());
            size < max_size * self.page_size.max_element()
        };
        let is_hidden_joint = layer.is_hidden && matches!(role, Role::Landmark(_));
        (inherited.is_in_joints || is_hidden_joint || is_small()).then_some(landmark)
    }

    fn add_dot(&mut self, landmark: Landmark, layer: &Layer, view: Option<View>) {
        self.contents
            .dots
            .extend(bounds_of(layer).map(|bounds| Dot {
                landmark,
                view,
                point: bounds.centre(),
            }));
    }

    fn add_leaf(&mut self, art: Art, inherited: Inherited) {
        let is_unpainted =
            matches!(&art, Art::Shape(shape) if shape.fill.is_none() && shape.stroke.is_none());
        let Some(bounds) = art.bounds().filter(|_| !is_unpainted) else {
            return;
        };
        self.contents.leaves.push(Leaf {
            order: self.contents.leaves.len(),
            segment: inherited.segment,
            view: inherited.view,
            feature: inherited.feature,
            art,
            effects: inherited.effects,
            bounds,
        });
    }

    fn finish(mut self) -> Result<Contents, Refusal> {
        let Contents { leaves, dots } = &mut self.contents;
        let is_joint = |dot: &Dot| matches!(dot.landmark, Landmark::Joint(..));
        let has_part = leaves.iter().any(|leaf| leaf.segment.is_some());
        if !self.has_body && !has_part && !dots.iter().any(is_joint) {
            return Err(no_character(LOOKED_FOR));
        }
        if leaves.len() > 1 && is_background(&leaves[0], self.page_size) {
            leaves.remove(0);
        }
        turn_divided_limbs_at_their_joints(leaves);
        Ok(self.contents)
    }
}

fn own_role(name: &Name, layer: &Layer, inherited: &Inherited) -> Option<Role> {
    let role = Role::of(name, inherited.scope)?;
    let is_named_already = match (role, inherited.feature) {
        // The lips of one mouth shape, or the ball of a closed eye, belong to that.
        (Role::Feature(Feature::Mouth(Lips::Neutral)), Some(Feature::Mouth(_))) => true,
        (Role::Landmark(Landmark::Near(_)), Some(_)) => true,
        (Role::Feature(_), Some(Feature::Eye(_, part))) => part != EyePart::Ball,
        _ => false,
    };
    // Many a layer of hair or clothes is called "back". A view holds parts of its own.
    let is_false_view = role == Role::View(View::Back)
        && (inherited.view.is_some() || !layer.is_hidden && !holds_a_role(layer));
    (!is_named_already && !is_false_view).then_some(role)
}

fn holds_a_role(layer: &Layer) -> bool {
    let has_role = |child: &Layer| Role::of(&Name::new(&child.name), Scope::default()).is_some();
    layer.children().iter().any(has_role)
}

/// Whether a layer is one of several alternatives, of which an author hides all but one.
fn is_shown_in_turn(role: Role) -> bool {
    matches!(
        role,
        Role::View(_)
            | Role::Joints
            | Role::Feature(Feature::Mouth(_) | Feature::Eye(_, EyePart::Blink))
    )
}

fn art_of(layer: &Layer) -> Option<Art> {
    match &layer.content {
        Content::Layers(_) => None,
        Content::Shape(shape) => Some(Art::Shape(shape.clone())),
        Content::Image(image) => Some(Art::Image(image.clone())),
    }
}

fn bounds_of(layer: &Layer) -> Option<Bounds> {
    let inner = layer.children().iter().filter_map(bounds_of);
    let own = art_of(layer).and_then(|art| art.bounds());
    inner.chain(own).reduce(Bounds::union)
}

fn is_background(leaf: &Leaf, page_size: Vec2) -> bool {
    let covered = leaf.solid_region().map_or(0.0, |region| region.area());
    leaf.segment.is_none() && covered > MIN_BACKGROUND_AREA * page_size.element_product()
}

/// In a limb that has a layer for its lower half, the rest is the upper half.
fn turn_divided_limbs_at_their_joints(leaves: &mut [Leaf]) {
    let mut divided = Vec::new();
    for leaf in leaves.iter() {
        if let Some(Segment::Limb(limb, Section::Lower)) = leaf.segment
            && !divided.contains(&(limb, leaf.view))
        {
            divided.push((limb, leaf.view));
        }
    }
    for leaf in leaves {
        if let Some(Segment::Limb(limb, section @ Section::Whole)) = &mut leaf.segment
            && divided.contains(&(*limb, leaf.view))
        {
            *section = Section::Upper;
        }
    }
}
