//! A character that is its author's own rigged model.
//!
//! [`roles`] finds which bone is which, and [`rest`] stands the model in character space. For each
//! frame, [`retarget`] and [`clips`] move its bones, [`face`] weights its morph targets, and
//! [`mesh`] moves its vertices.

mod clips;
mod face;
mod measure;
mod mesh;
mod report;
mod rest;
mod retarget;
mod roles;

mod tree;

pub(crate) use mesh::PosedMesh;

use crate::animal::Quadruped;
use crate::figure::Figure;
use crate::measures::Measures;
use crate::posed::Posed;
use crate::recognition::{Recognition, Refusal};
use clips::Clips;
use face::FaceShapes;
use glam::{Affine3A, Vec3};
use mesh::Topology;
use reelwright_formats::model::rigged::RiggedModel;
use reelwright_spec::doc::RigChoice;
use rest::Rest;
use roles::Roles;

enum Build {
    TwoLegs(Measures),
    FourLegs(Quadruped),
}

pub struct Skinned {
    pub(crate) model: RiggedModel,
    pub(crate) topology: Topology,
    roles: Roles,
    rest: Rest,
    build: Build,
    face: FaceShapes,
    clips: Clips,
}

impl Skinned {
    /// Finds the bones and the face of a model. `gestures` are the ids that `clips` may have.
    pub fn new(
        mut model: RiggedModel,
        choice: &RigChoice,
        height_m: Option<f32>,
        gestures: &[&str],
    ) -> Result<(Skinned, Recognition), Refusal> {
        let names = || model.nodes.iter().map(|node| node.name.as_str());
        for (index, name) in choice.hide.iter().enumerate() {
            if !names().any(|own| own == name) {
                return Err(Refusal::unknown(
                    ["hide", &index.to_string()],
                    "mesh",
                    name,
                    names(),
                ));
            }
        }
        let roles = Roles::find(&model, choice)?;
        let rest = Rest::new(&model, &roles, height_m)?;
        let skinned = Skinned {
            topology: Topology::new(&mut model, &roles),
            build: measure::build(&model, &roles, &rest),
            face: FaceShapes::find(&model),
            clips: Clips::new(&model, &roles, &rest, choice, gestures)?,
            model,
            roles,
            rest,
        };
        let recognition = report::recognition(&skinned);
        Ok((skinned, recognition))
    }

    pub fn has_four_legs(&self) -> bool {
        self.rest.has_four_legs
    }

    pub(crate) fn fit(&self, figure: &mut Figure) {
        match &self.build {
            Build::TwoLegs(measures) => {
                figure.quadruped = None;
                figure.fit_to(measures);
            }
            Build::FourLegs(body) => figure.stand_on_four_legs(body.clone()),
        }
    }

    pub(crate) fn has_mouth(&self) -> bool {
        self.face.can_speak() || self.roles.jaw.is_some()
    }

    pub(crate) fn rest_nodes(&self) -> &[Affine3A] {
        &self.rest.nodes
    }

    /// Takes each node to character space, in a pose.
    pub(crate) fn nodes(&self, posed: Posed) -> Vec<Affine3A> {
        let mut nodes = retarget::body(self, posed);
        clips::play(self, posed, &mut nodes);
        retarget::neck(self, posed, &mut nodes);
        retarget::face(self, posed, &mut nodes);
        nodes
    }

    /// Where the bones that have roles are, in character space.
    pub(crate) fn joints_m(&self, posed: Posed) -> Vec<Vec3> {
        let nodes = self.nodes(posed);
        let each = self.roles.body.iter().flatten();
        each.map(|node| nodes[*node].translation.into()).collect()
    }
}
