//! Moves a model's vertices with its bones and its morph targets.

use super::Skinned;
use super::clips;
use super::roles::Roles;
use super::tree::{compose, subtree};
use crate::pose::Joint;
use crate::posed::Posed;
use glam::{Affine2, Affine3A, Mat3A, Vec3, Vec3A};
use reelwright_formats::model::rigged::{Property, RiggedModel, SkinVertex};
use reelwright_util::math::lerp;
use std::collections::BTreeMap;

/// Vertices that are within this share of the model's size are taken to be one point.
const WELD_DISTANCE: f32 = 1e-5;

/// An edge between two triangles.
pub struct Edge {
    pub vertices: [u32; 2],
    pub triangles: [u32; 2],
    pub part: u32,
}

/// How a model's triangles meet. Files split a vertex wherever its normal or its texture changes.
pub struct Topology {
    /// Those of the parts that are solid, which alone have ink.
    pub edges: Vec<Edge>,
    /// For each vertex, the mean normal of all the triangles at its point.
    smooth_normals: Vec<Vec3>,
    pub is_on_head: Vec<bool>,
    /// For each bone, the vertices that stand out furthest. They cast its shadow.
    extremes: Vec<Vec<u32>>,
}

pub fn main_bone(vertex: &SkinVertex) -> usize {
    let slots = (0..4).rev();
    let slot = slots.max_by(|a, b| vertex.weights[*a].total_cmp(&vertex.weights[*b]));
    vertex.bones[slot.unwrap_or_default()] as usize
}

/// Takes the mesh of each bone to where its node is.
pub fn bone_transforms(model: &RiggedModel, nodes: &[Affine3A]) -> Vec<Affine3A> {
    let each = model.bones.iter();
    each.map(|bone| nodes[bone.node] * bone.node_from_mesh)
        .collect()
}

/// Linear blend skinning.
fn blended(vertex: &SkinVertex, bones: &[Affine3A]) -> Affine3A {
    let mut sum = Affine3A {
        matrix3: Mat3A::ZERO,
        translation: Vec3A::ZERO,
    };
    for (bone, weight) in vertex.bones.into_iter().zip(vertex.weights) {
        if weight != 0.0 {
            sum.matrix3 += bones[bone as usize].matrix3 * weight;
            sum.translation += bones[bone as usize].translation * weight;
        }
    }
    sum
}

pub fn skinned_position(vertex: &SkinVertex, bones: &[Affine3A]) -> Vec3 {
    blended(vertex, bones).transform_point3(vertex.position)
}

impl Topology {
    /// Also gives a normal to each vertex that has none.
    pub(super) fn new(model: &mut RiggedModel, roles: &Roles) -> Topology {
        let local = |node: usize| model.nodes[node].parent_from_node;
        let bones = bone_transforms(model, &compose(&model.nodes, Affine3A::IDENTITY, local));
        let points = Vec::from_iter(model.vertices.iter().map(|it| skinned_position(it, &bones)));
        let welded = welded(model, &points);
        let mut sums = vec![Vec3::ZERO; points.len()];
        for triangle in &model.triangles {
            let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            for vertex in triangle {
                sums[welded[*vertex as usize] as usize] += normal;
            }
        }
        let mut smooth_normals = Vec::with_capacity(points.len());
        for (vertex, first) in model.vertices.iter_mut().zip(&welded) {
            let mesh_from_model = blended(vertex, &bones).matrix3.inverse();
            let normal = (mesh_from_model * sums[*first as usize]).normalize_or(Vec3::Y);
            smooth_normals.push(normal);
            vertex.normal = vertex.normal.normalize_or(normal);
        }
        let head = roles
            .node(Joint::Head)
            .map_or(0..0, |head| subtree(&model.nodes, head));
        let is_on_head = |vertex| head.contains(&model.bones[main_bone(vertex)].node);
        Topology {
            edges: edges(model, &welded),
            smooth_normals,
            is_on_head: model.vertices.iter().map(is_on_head).collect(),
            extremes: extremes(model, &points),
        }
    }
}

/// For each vertex, the first that is at the same point and moves with the same node.
fn welded(model: &RiggedModel, points: &[Vec3]) -> Vec<u32> {
    let (min, max) = super::rest::bounds(points.iter().copied());
    let cell = (max - min).max_element() * WELD_DISTANCE;
    let mut firsts = BTreeMap::new();
    let each = model.vertices.iter().zip(points).zip(0..);
    let first_of = |((vertex, point), index): ((&SkinVertex, &Vec3), u32)| {
        let place = (*point / cell).round().as_ivec3().to_array();
        *firsts
            .entry((place, model.bones[main_bone(vertex)].node))
            .or_insert(index)
    };
    each.map(first_of).collect()
}

fn edges(model: &RiggedModel, welded: &[u32]) -> Vec<Edge> {
    let mut sides = Vec::new();
    for (part, index) in model.parts.iter().zip(0..) {
        let is_solid = part.is_opaque();
        for face in part
            .faces
            .iter()
            .filter(|face| is_solid && face.piece.is_none())
        {
            let [a, b, c] = model.triangles[face.triangle as usize].map(|it| welded[it as usize]);
            // A triangle with no area faces nowhere, and would look like a fold.
            if a == b || b == c || c == a {
                continue;
            }
            let ends = [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]);
            sides.extend(ends.map(|vertices| (vertices, face.triangle, index)));
        }
    }
    sides.sort_unstable();
    sides.dedup();
    let shared = sides.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1);
    let edge = |sides: &[([u32; 2], u32, u32)]| Edge {
        vertices: sides[0].0,
        triangles: [sides[0].1, sides[1].1],
        part: sides[0].2,
    };
    let mut edges = Vec::from_iter(shared.map(edge));
    edges.sort_by_key(|edge| edge.part);
    edges
}

fn extremes(model: &RiggedModel, points: &[Vec3]) -> Vec<Vec<u32>> {
    // Toward the faces, the edges and the corners of a cube.
    let steps = (0..27).map(|it| Vec3::new((it % 3) as f32, (it / 3 % 3) as f32, (it / 9) as f32));
    let directions = Vec::from_iter(steps.map(|it| it - 1.0).filter(|it| *it != Vec3::ZERO));
    let mut furthest = vec![Vec::new(); model.bones.len()];
    for triangle in &model.triangles {
        // A triangle counts wholly for one bone, so that neighbouring shadows meet.
        let own: &mut Vec<u32> = &mut furthest[main_bone(&model.vertices[triangle[0] as usize])];
        own.resize(directions.len(), triangle[0]);
        for (best, direction) in own.iter_mut().zip(&directions) {
            for vertex in triangle {
                if (points[*vertex as usize] - points[*best as usize]).dot(*direction) > 0.0 {
                    *best = *vertex;
                }
            }
        }
    }
    furthest.retain(|own| !own.is_empty());
    furthest
}

/// A model's vertices in character space.
pub struct PosedMesh {
    pub positions_m: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    bones: Vec<Affine3A>,
    /// How the texture of each material that an expression changes is moved.
    pub texture_moves: BTreeMap<usize, Affine2>,
}

impl Skinned {
    pub(crate) fn posed_mesh(&self, posed: Posed) -> PosedMesh {
        let mut morph_weights = self.played_morph_weights(posed);
        let texture_moves = self.face.apply(posed, &mut morph_weights);
        PosedMesh {
            texture_moves,
            ..self.mesh(&self.nodes(posed), morph_weights)
        }
    }

    pub(crate) fn rest_mesh(&self) -> PosedMesh {
        self.mesh(&self.rest.nodes, self.rest_morph_weights())
    }

    fn rest_morph_weights(&self) -> Vec<f32> {
        self.model.morphs.iter().map(|it| it.rest_weight).collect()
    }

    fn mesh(&self, nodes: &[Affine3A], morph_weights: Vec<f32>) -> PosedMesh {
        let model = &self.model;
        let bones = bone_transforms(model, nodes);
        let mut positions_m = Vec::from_iter(model.vertices.iter().map(|it| it.position));
        for (morph, weight) in model.morphs.iter().zip(morph_weights) {
            for (vertex, offset) in morph.offsets.iter().filter(|_| weight != 0.0) {
                positions_m[*vertex as usize] += offset * weight;
            }
        }
        let mut normals = Vec::with_capacity(positions_m.len());
        for (vertex, position) in model.vertices.iter().zip(&mut positions_m) {
            let transform = blended(vertex, &bones);
            *position = transform.transform_point3(*position);
            normals.push(
                transform
                    .transform_vector3(vertex.normal)
                    .normalize_or(Vec3::Y),
            );
        }
        PosedMesh {
            positions_m,
            normals,
            bones,
            texture_moves: BTreeMap::new(),
        }
    }

    fn played_morph_weights(&self, posed: Posed) -> Vec<f32> {
        let mut weights = self.rest_morph_weights();
        for playing in clips::playing(self, posed).concat() {
            let clip = &self.model.clips[playing.played.clip];
            for channel in &clip.channels {
                if let Property::MorphWeight(morph) = channel.property {
                    let value = channel.at(playing.phase * clip.duration_sec).x;
                    weights[morph] = lerp(weights[morph], value, playing.weight);
                }
            }
        }
        weights
    }

    /// The normal that the ink at a vertex stands out along.
    pub(crate) fn smooth_normal(&self, mesh: &PosedMesh, vertex: usize) -> Vec3 {
        let transform = blended(&self.model.vertices[vertex], &mesh.bones);
        transform
            .transform_vector3(self.topology.smooth_normals[vertex])
            .normalize_or_zero()
    }

    /// For each bone, some points in character space whose hull is near to its skin.
    pub(crate) fn hulls_m(&self, posed: Posed) -> Vec<Vec<Vec3>> {
        let bones = bone_transforms(&self.model, &self.nodes(posed));
        let place = |it: &u32| skinned_position(&self.model.vertices[*it as usize], &bones);
        let each = self.topology.extremes.iter();
        each.map(|own| own.iter().map(place).collect()).collect()
    }
}
