//! A model's own animations, which are called *clips*.

use super::data::Morph;
use super::lenient::{AnimationJson, Interpolation, PathJson};
use crate::model::ModelError;
use crate::model::vertices::Accessors;
use glam::Vec4;
use gltf::json::Index;
use std::collections::BTreeMap;

/// The values of all of a model's clips. Many channels may share one list, so each use is counted.
const MAX_VALUES: usize = 8_000_000;

pub struct Clip {
    pub name: String,
    pub duration_sec: f32,
    pub channels: Vec<Channel>,
}

/// What a channel moves. Each has the index of a node, or of a morph target.
#[derive(Clone, Copy)]
pub enum Property {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    MorphWeight(usize),
}

pub struct Channel {
    pub property: Property,
    /// There is at least one.
    times_sec: Vec<f32>,
    /// One for each time, or for a spline three: a tangent, the value, and a tangent.
    values: Vec<Vec4>,
    interpolation: Interpolation,
}

impl Channel {
    /// Its value at a time. A rotation is a quaternion that still needs normalising.
    pub fn at(&self, time_sec: f32) -> Vec4 {
        let next = self
            .times_sec
            .partition_point(|&key_sec| key_sec <= time_sec);
        let from = next.saturating_sub(1);
        let to = next.min(self.times_sec.len() - 1);
        let span_sec = self.times_sec[to] - self.times_sec[from];
        let share = if span_sec > 0.0 {
            ((time_sec - self.times_sec[from]) / span_sec).clamp(0.0, 1.0)
        } else {
            0.0
        };

        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear => {
                // `q` and `-q` are one rotation, and the nearer gives the short way round.
                let start = self.values[from];
                let end = self.values[to];
                let is_far = matches!(self.property, Property::Rotation(_)) && start.dot(end) < 0.0;
                start.lerp(if is_far { -end } else { end }, share)
            }
            Interpolation::CubicSpline => {
                // A Hermite spline is the Bézier curve with handles a third of each tangent long.
                let start = self.values[3 * from + 1];
                let end = self.values[3 * to + 1];
                let leaving = start + self.values[3 * from + 2] * span_sec / 3.0;
                let arriving = end - self.values[3 * to] * span_sec / 3.0;
                let middle = leaving.lerp(arriving, share);
                let first_half = start.lerp(leaving, share).lerp(middle, share);
                first_half.lerp(middle.lerp(arriving.lerp(end, share), share), share)
            }
        }
    }
}

/// `node_of` takes a node's index in the file to its index in the model.
pub(super) fn read_all(
    animations: &[AnimationJson],
    node_of: &BTreeMap<usize, usize>,
    morphs: &[Morph],
    accessors: &mut Accessors,
) -> Result<Vec<Clip>, ModelError> {
    let mut value_count = 0;
    let mut clips = Vec::new();
    for (number, animation) in animations.iter().enumerate() {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let node = channel.target.node.and_then(|node| node_of.get(&node));
            let Some((&node, sampler)) = node.zip(animation.samplers.get(channel.sampler)) else {
                continue;
            };
            let times = accessors.read(Index::new(sampler.input))?;
            let values = accessors.read(Index::new(sampler.output))?;
            value_count += times.len() + values.len();
            if value_count > MAX_VALUES {
                return Err(ModelError::TooMuchMotion);
            }

            // A channel of weights has a value for each of its mesh's targets in turn.
            let per_key = if sampler.interpolation == Interpolation::CubicSpline {
                3
            } else {
                1
            };
            let stride = values.len().checked_div(times.len() * per_key).unwrap_or(0);
            for (property, offset) in properties(channel.target.path, node, morphs) {
                if offset < stride {
                    let own = values.iter().skip(offset).step_by(stride);
                    channels.push(Channel {
                        property,
                        times_sec: times.iter().map(|time| time[0]).collect(),
                        values: own.copied().map(Vec4::from).collect(),
                        interpolation: sampler.interpolation,
                    });
                }
            }
        }

        let ends_sec = channels
            .iter()
            .filter_map(|channel| channel.times_sec.last().copied());
        clips.push(Clip {
            name: animation.name.clone().unwrap_or_else(|| number.to_string()),
            duration_sec: ends_sec.fold(0.0, f32::max),
            channels,
        });
    }
    Ok(clips)
}

/// What a channel of the file moves, each with its place among the values of one key.
fn properties(path: PathJson, node: usize, morphs: &[Morph]) -> Vec<(Property, usize)> {
    match path {
        PathJson::Translation => vec![(Property::Translation(node), 0)],
        PathJson::Rotation => vec![(Property::Rotation(node), 0)],
        PathJson::Scale => vec![(Property::Scale(node), 0)],
        PathJson::Weights => (morphs.iter().enumerate())
            .filter(|(_, morph)| morph.node == node)
            .map(|(index, morph)| (Property::MorphWeight(index), morph.index))
            .collect(),
        PathJson::Other => Vec::new(),
    }
}
