//! Elements built once, and then placed as often as they move. A placing is cheap, and can be asked what is where.

use crate::backdrop::Painted;
use crate::decal::{self, Print};
use crate::model::{self, Skin};
use crate::world::Aabb;
use crate::{Assets, Scan, piece};
use glam::{Affine3A, Vec3};
use reelwright_draw::Mesh;
use reelwright_spec::doc::{Element, Filter};
use reelwright_util::polygon::sides;
use reelwright_util::{HeapBytes, Srgba};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

/// One solid of one colour, in its element's frame.
pub(crate) struct Built {
    pub mesh: Arc<Mesh>,
    pub convex: bool,
    pub color: Srgba,
    /// Its line's weight, as a share of the set's.
    pub ink_share: f32,
    /// A model's part may glow by itself, and wear a texture.
    pub emissive: f32,
    pub skin: Option<Arc<Skin>>,
}

impl Built {
    /// One with no line.
    pub fn plain(mesh: Arc<Mesh>, color: Srgba) -> Built {
        Built {
            mesh,
            convex: false,
            color,
            ink_share: 0.0,
            emissive: 0.0,
            skin: None,
        }
    }
}

/// Elements whose parents exist and form no cycle.
pub struct Layout {
    pub(crate) elements: Vec<Element>,
    index_of: BTreeMap<String, usize>,
    /// For each element: its body and then its details, and its decals.
    pub(crate) solids: Vec<Vec<Built>>,
    pub(crate) prints: Vec<Vec<Arc<Print>>>,
    /// Its first solid, or all of a model's.
    pub(crate) bodies: Vec<Arc<Mesh>>,
    pub(crate) scans: Vec<Option<Arc<Scan>>>,
    own_bounds: Vec<Aabb>,
    /// The colour behind the set and what is painted on it, which are the same wherever its elements go.
    pub(crate) backdrop: OnceLock<Option<Arc<Painted>>>,
}

/// Where a track or a script has taken an element. What is not given stays as the set has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Move {
    pub position_m: Option<Vec3>,
    pub yaw_deg: Option<f32>,
    pub tilt_deg: Option<f32>,
    /// About its own Z, before the tilt and the yaw.
    pub roll_deg: f32,
    pub hidden: bool,
    /// Of its body.
    pub color: Option<Srgba>,
    /// Multiplies the light of its colours, and of the lamps that hang on it.
    pub brightness: Option<f32>,
}

/// By the element's index.
pub type Moves = BTreeMap<usize, Move>;

/// A plane that the camera must be in front of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    pub point_m: Vec3,
    pub normal: Vec3,
}

/// An element, where it stands.
#[derive(Clone, Debug, Default)]
pub struct PlacedElement {
    pub world_from_element: Affine3A,
    /// Of its body, without trim or rivets.
    pub bounds: Aabb,
    /// The same in its own frame.
    pub own_bounds: Aabb,
    pub hidden: bool,
    /// Its place in the set's list. An interior's ceiling and fourth wall have none.
    pub(crate) index: Option<usize>,
    /// Whether it, or one that it hangs on, was given a move.
    pub(crate) is_live: bool,
    pub(crate) color: Option<Srgba>,
    pub(crate) brightness: Option<f32>,
    /// The inner faces of the wild walls that it is, or hangs on.
    pub(crate) gates: Vec<Gate>,
}

impl PlacedElement {
    /// The middle of its top, where looks and gestures aim.
    pub fn top_centre_m(&self) -> Vec3 {
        self.bounds.centre_m().with_y(self.bounds.max_m.y).as_vec3()
    }

    /// The point of its top that is nearest `point_m`, and at least `inset_m` from its edges if it is wide enough.
    pub fn nearest_on_top_m(&self, point_m: Vec3, inset_m: f32) -> Vec3 {
        let (centre_m, reach_m) = (
            self.own_bounds.centre_m().as_vec3(),
            self.own_bounds.size_m().as_vec3() / 2.0,
        );
        let room_m = (reach_m - inset_m).max(Vec3::ZERO);
        let own_m = self
            .world_from_element
            .inverse()
            .transform_point3(point_m)
            .clamp(centre_m - room_m, centre_m + room_m);
        self.world_from_element
            .transform_point3(own_m)
            .with_y(self.bounds.max_m.y as f32)
    }

    pub fn is_seen_from(&self, eye_m: Vec3) -> bool {
        !self.hidden
            && self
                .gates
                .iter()
                .all(|gate| gate.normal.dot(eye_m - gate.point_m) > 0.0)
    }
}

/// Some of a layout's elements. By default it is all of them.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// For each element, if any is left out.
    is_left_out: Arc<[bool]>,
    lacks_shell: bool,
}

impl Selection {
    pub(crate) fn has(&self, element: &PlacedElement) -> bool {
        !element.index.map_or(self.lacks_shell, |index| {
            self.is_left_out.get(index) == Some(&true)
        })
    }
}

/// Every element of a layout, at one moment.
pub struct Placing {
    pub(crate) layout: Arc<Layout>,
    pub(crate) elements: Vec<PlacedElement>,
}

fn corners_m(mesh: &Mesh) -> impl Iterator<Item = Vec3> {
    mesh.faces()
        .iter()
        .flat_map(|face| mesh.corners(face))
        .map(|corner| corner.position_m)
}

impl Layout {
    pub fn new(elements: &[Element], assets: &Assets) -> Layout {
        let build = |(index, element): (usize, &Element)| match assets.model(index) {
            Some(model) => model::build(element, model),
            None => {
                let solids = piece::build(element);
                (solids[0].mesh.clone(), solids)
            }
        };
        let (bodies, solids): (Vec<_>, _) = elements.iter().enumerate().map(build).unzip();
        let scan_of = |(index, element): (usize, &Element)| {
            Some(Arc::new(Scan::new(element, assets.cloud(index)?.clone())))
        };
        let scans: Vec<_> = elements.iter().enumerate().map(scan_of).collect();
        let bounds_of = |(body, scan): (&Arc<Mesh>, &Option<Arc<Scan>>)| match scan {
            Some(scan) => scan.bounds(),
            None => {
                Aabb::around(corners_m(body).map(|corner| corner.as_dvec3())).unwrap_or_default()
            }
        };
        let own_bounds: Vec<_> = bodies.iter().zip(&scans).map(bounds_of).collect();
        let prints_of = |(index, element): (usize, &Element)| {
            let decals = element.decals.iter().zip(assets.decals(index));
            decals
                .map(|(decal, poster)| {
                    Arc::new(decal::print(
                        decal,
                        poster,
                        &bodies[index],
                        own_bounds[index],
                    ))
                })
                .collect()
        };
        Layout {
            elements: elements.into(),
            index_of: elements
                .iter()
                .enumerate()
                .map(|(index, element)| (element.id.clone(), index))
                .collect(),
            prints: elements.iter().enumerate().map(prints_of).collect(),
            solids,
            bodies,
            scans,
            own_bounds,
            backdrop: OnceLock::new(),
        }
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.index_of.get(id).copied()
    }

    pub fn select(&self, Filter { only, except }: &Filter) -> Selection {
        if only.is_none() && except.is_empty() {
            return Selection::default();
        }
        let [named, barred] = [only.as_deref().unwrap_or_default(), except]
            .map(|ids| ids.iter().collect::<BTreeSet<_>>());
        // The nearest of its line that either list names decides.
        let is_left_out = |start: usize| {
            let mut ids = std::iter::successors(Some(start), |&index| self.parent_of(index))
                .map(|index| &self.elements[index].id);
            ids.find(|id| named.contains(id) || barred.contains(id))
                .map_or(only.is_some(), |id| barred.contains(id))
        };
        Selection {
            is_left_out: (0..self.elements.len()).map(is_left_out).collect(),
            lacks_shell: only.is_some(),
        }
    }

    /// Poses each element, with parents worked out before their children.
    pub fn place(self: &Arc<Layout>, moves: &Moves) -> Placing {
        let parent_of = |index: usize| self.parent_of(index);
        let mut placed: Vec<Option<PlacedElement>> = vec![None; self.elements.len()];
        for start in 0..self.elements.len() {
            let lineage = std::iter::successors(Some(start), |&index| parent_of(index));
            let unplaced: Vec<_> = lineage
                .take_while(|&index| placed[index].is_none())
                .collect();
            for index in unplaced.into_iter().rev() {
                let parent = parent_of(index)
                    .and_then(|parent| placed[parent].clone())
                    .unwrap_or_default();
                placed[index] = Some(self.place_one(index, parent, moves.get(&index).copied()));
            }
        }
        Placing {
            layout: self.clone(),
            elements: placed.into_iter().flatten().collect(),
        }
    }

    /// Poses one element, and of the others only those that it hangs on.
    pub fn place_only(&self, index: usize, move_of: impl Fn(usize) -> Move) -> PlacedElement {
        let lineage: Vec<_> =
            std::iter::successors(Some(index), |&index| self.parent_of(index)).collect();
        let place = |parent, &index: &usize| self.place_one(index, parent, Some(move_of(index)));
        lineage.iter().rfold(PlacedElement::default(), place)
    }

    fn parent_of(&self, index: usize) -> Option<usize> {
        self.index_of(self.elements[index].parent.as_ref()?)
    }

    fn place_one(&self, index: usize, parent: PlacedElement, moved: Option<Move>) -> PlacedElement {
        let (is_live, moved) = (parent.is_live || moved.is_some(), moved.unwrap_or_default());
        let (element, own_bounds, mut gates) =
            (&self.elements[index], self.own_bounds[index], parent.gates);
        let position_m = moved.position_m.unwrap_or(element.position_m.0);
        let yaw_deg = moved.yaw_deg.unwrap_or(element.yaw_deg);
        let turn = Affine3A::from_rotation_y(yaw_deg.to_radians())
            * Affine3A::from_rotation_x(
                moved
                    .tilt_deg
                    .unwrap_or(element.params.tilt_deg)
                    .to_radians(),
            )
            * Affine3A::from_rotation_z(moved.roll_deg.to_radians());
        let about_pivot = Affine3A::from_translation(position_m + element.pivot_m.0)
            * turn
            * Affine3A::from_translation(-element.pivot_m.0);
        let world_from_element = parent.world_from_element * about_pivot;
        if element.wild {
            let point_m = world_from_element.transform_point3(Vec3::Z * own_bounds.max_m.z as f32);
            gates.push(Gate {
                point_m,
                normal: world_from_element.transform_vector3(Vec3::Z),
            });
        }
        let boxed = self.scans[index].iter().flat_map(|_| 0..8).map(|corner| {
            let is_high = glam::BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            glam::DVec3::select(is_high, own_bounds.max_m, own_bounds.min_m).as_vec3()
        });
        let corners = corners_m(&self.bodies[index])
            .chain(boxed)
            .map(|corner| world_from_element.transform_point3(corner).as_dvec3());
        let origin_m = world_from_element.translation.as_dvec3();
        let bounds = Aabb::around(corners).unwrap_or(Aabb {
            min_m: origin_m,
            max_m: origin_m,
        });
        PlacedElement {
            world_from_element,
            bounds,
            own_bounds,
            hidden: parent.hidden || moved.hidden,
            index: Some(index),
            is_live,
            color: moved.color,
            brightness: moved.brightness,
            gates,
        }
    }
}

impl Placing {
    pub fn element_count(&self) -> usize {
        self.elements.len()
    }

    pub fn element(&self, id: &str) -> Option<&PlacedElement> {
        self.elements.get(*self.layout.index_of.get(id)?)
    }

    /// The box round every element.
    pub fn bounds(&self) -> Option<Aabb> {
        self.elements
            .iter()
            .map(|element| element.bounds)
            .reduce(Aabb::union)
    }

    /// The corners of the box round every element but the ground, which may run on for miles.
    pub fn bounds_of_note_m(&self) -> Option<(Vec3, Vec3)> {
        /// The ground is no thicker than this share of its width and of its depth.
        const GROUND: f64 = 0.04;
        let is_ground =
            |bounds: &Aabb| bounds.size_m().y <= GROUND * bounds.size_m().x.min(bounds.size_m().z);
        let standing = self
            .elements
            .iter()
            .map(|element| element.bounds)
            .filter(|bounds| !is_ground(bounds));
        standing
            .reduce(Aabb::union)
            .or(self.bounds())
            .map(|bounds| (bounds.min_m.as_vec3(), bounds.max_m.as_vec3()))
    }

    /// Whether the element `id` is the element `ancestor`, or hangs on it.
    pub fn is_part_of(&self, id: &str, ancestor: &str) -> bool {
        let parent_of = |id: &&str| {
            self.layout.elements[*self.layout.index_of.get(*id)?]
                .parent
                .as_deref()
        };
        std::iter::successors(Some(id), parent_of).any(|id| id == ancestor)
    }

    /// The first element that stops a viewer at `eye_m` seeing `point_m`, and the share of the way at which it does.
    pub fn obstruction(&self, eye_m: Vec3, point_m: Vec3) -> Option<(&str, f32)> {
        /// Anything less opaque than this can be seen through.
        const OPAQUE_FROM: f32 = 0.8;
        let blocks = |index: usize| {
            self.elements[index].is_seen_from(eye_m)
                && (self.layout.elements[index].glass.is_none()
                    || self.layout.elements[index].is_glass_ball())
                && self.layout.solids[index][0].color.alpha() * self.layout.elements[index].opacity
                    >= OPAQUE_FROM
        };
        self.first_crossed(eye_m, point_m, blocks)
    }

    /// The first element, seen or not, whose surface something going from one point to another would pass through.
    pub fn collision(&self, from_m: Vec3, to_m: Vec3) -> Option<&str> {
        self.first_crossed(from_m, to_m, |index| {
            !self.elements[index].hidden && self.elements[index].gates.is_empty()
        })
        .map(|hit| hit.0)
    }

    fn first_crossed(
        &self,
        from_m: Vec3,
        to_m: Vec3,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(&str, f32)> {
        let near = (0..self.elements.len()).filter(|&index| {
            self.elements[index].bounds.is_crossed_by(from_m, to_m) && counts(index)
        });
        let hits = near.filter_map(|index| {
            Some((
                self.layout.elements[index].id.as_str(),
                self.crossing(index, from_m, to_m)?.0,
            ))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The element that a point is inside. A wild wall that is out of sight from there does not count.
    pub fn around(&self, point_m: Vec3) -> Option<&str> {
        /// An arbitrary way out, which lies along no likely face.
        const WAY_OUT: Vec3 = Vec3::new(0.31, 0.89, 0.43);
        let holds = |&index: &usize| {
            let element = &self.elements[index];
            let outside_m = point_m + WAY_OUT * (element.bounds.size_m().length() as f32 + 1.0);
            element.bounds.is_crossed_by(point_m, point_m)
                && element.is_seen_from(point_m)
                && self
                    .crossing(index, point_m, outside_m)
                    .is_some_and(|hit| hit.1)
        };
        (0..self.elements.len())
            .find(holds)
            .map(|index| self.layout.elements[index].id.as_str())
    }

    /// The share of the way at which a segment first meets an element's body, and whether it is then leaving it.
    fn crossing(&self, index: usize, from_m: Vec3, to_m: Vec3) -> Option<(f32, bool)> {
        let (mesh, element_from_world) = (
            &self.layout.bodies[index],
            self.elements[index].world_from_element.inverse(),
        );
        let (from_m, way_m) = (
            element_from_world.transform_point3(from_m),
            element_from_world.transform_vector3(to_m - from_m),
        );
        let hits = mesh.faces().iter().filter_map(|face| {
            let (corners, along) = (mesh.corners(face), face.normal.dot(way_m));
            let share = face.normal.dot(corners.first()?.position_m - from_m) / along;
            let point_m = from_m + way_m * share;
            let inside = || {
                sides(corners).all(|(a, b)| {
                    (b.position_m - a.position_m)
                        .cross(point_m - a.position_m)
                        .dot(face.normal)
                        >= -1e-7
                })
            };
            ((0.0..=1.0).contains(&share) && inside()).then_some((share, along > 0.0))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

impl HeapBytes for Layout {
    fn heap_bytes(&self) -> usize {
        let solids: usize = self
            .solids
            .iter()
            .flatten()
            .map(|solid| solid.mesh.heap_bytes())
            .sum();
        size_of_val(self.elements.as_slice()) + solids
    }
}

impl HeapBytes for Placing {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.elements.as_slice())
    }
}
