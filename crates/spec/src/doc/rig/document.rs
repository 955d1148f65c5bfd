//! The rig document, and how it is merged over a rig from the library.

use super::acting::RigActing;
use super::body::RigBody;
use super::face::RigFace;
use super::hair::Hairstyle;
use super::head::RigHead;
use super::motion::RigMotion;
use super::quadruped::RigQuadruped;
use super::schema::keyed_by;
use super::wardrobe::Wardrobe;
use crate::doc::{Hair, RigChoice};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// The folder of the library that holds rigs.
const SHELF: &str = "rigs";

/// The proportions, motion and artwork that a family of characters shares. Write only what differs
/// from `base`: objects are merged key by key, and a list replaces the whole of the base's list.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("required" = ["id"]))]
pub struct Rig {
    /// Characters name it in `rig.template`. With the id of a library rig, it replaces that rig.
    pub id: String,
    /// The library rig that supplies whatever is left out. By default it is the one with the same
    /// id, or else `biped_toon.v1`.
    #[schemars(schema_with = "library_id_schema")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// Whether its characters are flat drawings, 3D figures, or drawn from files of their own.
    pub drawn_as: DrawnAs,
    /// The trunk, the limbs, the hands and the feet.
    pub body: RigBody,
    /// Postures, gaits, and how the body idles, looks, reaches and gestures.
    pub motion: RigMotion,
    /// The poses that an actor takes without being asked.
    pub acting: RigActing,
    /// The skull and its features.
    pub head: RigHead,
    /// Expressions and mouth shapes.
    pub face: RigFace,
    /// The hair styles that a character's `head.hair` names.
    #[schemars(schema_with = "keyed_by::<Hair, Hairstyle>")]
    pub hair: BTreeMap<Hair, Hairstyle>,
    /// The garments that a character's `costume` names.
    pub wardrobe: Wardrobe,
    /// The body and the gaits of an animal. A rig that has this walks on four legs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quadruped: Option<RigQuadruped>,
}

/// How a posed character is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DrawnAs {
    /// A flat drawing on a card that faces the camera.
    Card,
    /// A 3D figure.
    Figure,
    /// The layered drawing in the character's `rig.file`, on a card.
    Puppet,
    /// The rigged model in the character's `rig.file`.
    Model,
}

impl Rig {
    /// The rig of a character that names none, and the base of a rig that names none.
    pub const DEFAULT_ID: &str = RigChoice::DEFAULT_TEMPLATE;

    /// The rig whose postures and gaits a model takes if it stands on four legs.
    pub const QUADRUPED_ID: &str = "quadruped_toon.v1";

    /// The ids of the library's rigs, in alphabetical order.
    pub fn library_ids() -> Vec<&'static str> {
        reelwright_library::names(SHELF)
    }

    /// The library's own spelling of an id that is written in any letter case.
    pub fn library_id(id: &str) -> Option<&'static str> {
        let mut known = Rig::library_ids().into_iter();
        known.find(|known| known.eq_ignore_ascii_case(id))
    }

    /// The library's rig with this id, in any letter case.
    pub fn library(id: &str) -> Option<Rig> {
        let rig = Rig::from_complete(library_json(id)?);
        Some(rig.expect("the library's rigs are complete"))
    }

    /// Reads JSON that has already been merged over its base.
    fn from_complete(mut json: Value) -> Result<Rig, serde_json::Error> {
        Ok(Rig {
            id: take(&mut json, "id")?,
            base: take(&mut json, "base")?,
            drawn_as: take(&mut json, "drawnAs")?,
            body: take(&mut json, "body")?,
            motion: take(&mut json, "motion")?,
            acting: take(&mut json, "acting")?,
            head: take(&mut json, "head")?,
            face: take(&mut json, "face")?,
            hair: take(&mut json, "hair")?,
            wardrobe: take(&mut json, "wardrobe")?,
            quadruped: take(&mut json, "quadruped")?,
        })
    }
}

impl<'de> Deserialize<'de> for Rig {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rig, D::Error> {
        let written = Value::deserialize(deserializer)?;
        let id = written["id"]
            .as_str()
            .ok_or_else(|| D::Error::missing_field("id"))?;

        let base_id = written["base"]
            .as_str()
            .or(Rig::library_id(id))
            .unwrap_or(Rig::DEFAULT_ID);
        let mut json = library_json(base_id)
            .ok_or_else(|| D::Error::custom(format!("the library has no rig `{base_id}`")))?;

        // What the base was itself built on is not inherited.
        json["base"] = Value::Null;
        merge(&mut json, written);
        Rig::from_complete(json).map_err(D::Error::custom)
    }
}

fn library_id_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "string", "enum": Rig::library_ids()})
}

/// The JSON of a library rig, merged over its own base if it has one.
fn library_json(id: &str) -> Option<Value> {
    let text = reelwright_library::text(SHELF, Rig::library_id(id)?)?;
    let own: Value = serde_json::from_str(text).expect("the library's rigs are valid JSON");

    let Some(base_id) = own["base"].as_str() else {
        return Some(own);
    };
    let mut json = library_json(base_id)?;
    merge(&mut json, own);
    Some(json)
}

/// Applies `changes` to `base`. Objects are merged key by key, and anything else is replaced.
fn merge(base: &mut Value, changes: Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            for (key, change) in changes {
                merge(base.entry(key).or_insert(Value::Null), change);
            }
        }
        (base, changes) => *base = changes,
    }
}

/// Takes one key out of an object, and reads its value.
fn take<T: DeserializeOwned>(object: &mut Value, key: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(object[key].take())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Build;
    use serde_json::json;

    fn read(json: Value) -> Rig {
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn objects_merge_and_lists_are_replaced() {
        let sole = json!([{"centre": [0, 0, 0], "radii": [0.2, 0.1, 0.5]}]);
        let body = json!({"builds": {"slim": {"armRadius": 0.04}}, "sole": sole});
        let rig = read(json!({"id": "lanky.v1", "body": body}));
        let base = Rig::library(Rig::DEFAULT_ID).unwrap();

        let slim = &rig.body.builds[&Build::Slim];
        assert_eq!(slim.arm_radius, 0.04);
        assert_eq!(slim.leg_radius, base.body.builds[&Build::Slim].leg_radius);
        assert_eq!(rig.body.builds.len(), base.body.builds.len());
        assert_eq!(rig.body.sole.len(), 1);
    }

    #[test]
    fn the_base_is_the_one_named_or_the_one_with_the_same_id() {
        let drawn_as = |json| read(json).drawn_as;

        assert_eq!(drawn_as(json!({"id": "mine"})), DrawnAs::Card);
        assert_eq!(drawn_as(json!({"id": "BIPED_3D.v1"})), DrawnAs::Figure);
        let named = json!({"id": "mine", "base": "biped_3d.v1"});
        assert_eq!(drawn_as(named), DrawnAs::Figure);
        assert!(serde_json::from_value::<Rig>(json!({"id": "mine", "base": "none"})).is_err());
    }

    #[test]
    fn a_rig_reads_back_as_it_was_written() {
        for id in Rig::library_ids() {
            let written = serde_json::to_value(Rig::library(id).unwrap()).unwrap();

            assert_eq!(written["id"], id);
            assert_eq!(
                serde_json::to_value(read(written.clone())).unwrap(),
                written
            );
        }
    }

    #[test]
    fn the_schema_requires_only_an_id_and_lists_the_bases() {
        let schema = schemars::schema_for!(Rig).to_value();

        assert_eq!(schema["required"], json!(["id"]));
        assert_eq!(
            schema["properties"]["base"]["enum"],
            json!(Rig::library_ids())
        );
        assert!(!schema.to_string().contains("prefixItems"));
    }
}
