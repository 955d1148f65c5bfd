//! Lays the scene's shadow and rim light over a part of a drawing.

use super::paint::Painter;
use crate::art::{Form, Lighting, RIM_WIDTH};
use crate::design::shading::tones_on;
use crate::puppet::parts::Part;
use crate::puppet::role::Segment;
use glam::{Vec2, Vec3};
use reelwright_draw::art::{FillRule, Group, Node};
use reelwright_draw::{Blend, Region};
use reelwright_util::Srgba;
use reelwright_util::polygon::simplified;

/// How far the edge of a shadow may stray from the part's own, in pixels.
const TOLERANCE_PX: f32 = 0.25;
/// The rim light is screened over colours that are not known, so it is kept weak.
const RIM_STRENGTH: f32 = 0.25;

pub struct Shader<'a> {
    pub painter: &'a Painter<'a>,
    pub lighting: &'a Lighting,
    pub height_m: f32,
}

impl Shader<'_> {
    pub fn nodes(&self, part: &Part, warp: &dyn Fn(Segment, Vec2) -> Vec2) -> Vec<Node> {
        // Any colour of a drawing may be skin, which a cool shadow would turn grey.
        let tones = tones_on(Srgba::WHITE, Srgba::WHITE, self.lighting.tones);
        if tones.shade == tones.lit {
            return Vec::new();
        }
        let px_per_m = self.painter.pen.resolution.px_per_m;
        let regions = part.silhouettes.iter().map(|(segment, outlines)| {
            let place = |point_m: &Vec2| self.painter.boiled(warp(*segment, *point_m));
            let posed = outlines.iter().map(|outline| {
                let points_m = Vec::from_iter(outline.iter().map(place));
                simplified(points_m, true, TOLERANCE_PX / px_per_m)
            });
            Region::from_outlines(&Vec::from_iter(posed), FillRule::NonZero)
        });
        let form = Form::new(Region::union_of(regions), Srgba::WHITE, part.roundness_m);
        if form.region.is_empty() {
            return Vec::new();
        }
        let shadow = self.lighting.shadow(&form);
        let rim = self
            .lighting
            .rim(&form, &shadow, self.height_m * RIM_WIDTH, px_per_m);
        let kept = tones.shade / tones.lit.max(Vec3::splat(f32::MIN_POSITIVE));
        let laid = |region: &Region, color: Vec3, blend| {
            let fill = Node::fill(region.path(), Srgba::from_linear(color.min(Vec3::ONE)));
            Node::Group(Group {
                blend,
                ..self.painter.group(vec![fill])
            })
        };
        let mut nodes = vec![laid(&shadow, kept, Blend::Multiply)];
        nodes.extend(rim.map(|rim| laid(&rim, tones.rim * RIM_STRENGTH, Blend::Screen)));
        nodes
    }
}
