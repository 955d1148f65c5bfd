//! Parses a model's JSON.

use super::error::ModelError;
use super::omission::{Omission, Support};
use gltf::json::Root;
use reelwright_spec::limits;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// The JSON, and the features that it announces and that are not shown.
pub(super) fn parse(json: &[u8]) -> Result<(Root, BTreeSet<Omission>), ModelError> {
    check_size(json)?;
    let mut members: Map<String, Value> =
        serde_json::from_slice(json).map_err(ModelError::NotGltf)?;
    let version = members
        .get("asset")
        .and_then(|asset| asset["version"].as_str());
    match version {
        None => return Err(ModelError::NoVersion),
        Some(version) if !version.starts_with("2.") => {
            return Err(ModelError::WrongVersion(version.into()));
        }
        Some(_) => {}
    }

    let mut omissions = BTreeSet::new();
    // These two lists are never read, and the crate's types would refuse some that are valid.
    members.remove("cameras");
    let animations = members.remove("animations");
    if animations.is_some_and(|list| list.get(0).is_some()) {
        omissions.insert(Omission::Animations);
    }
    let mut document = Value::Object(members);
    let lights = document["extensions"]["KHR_lights_punctual"]["lights"].as_array();
    if lights.is_some_and(|lights| lights.iter().any(|light| light["type"] != "directional")) {
        omissions.insert(Omission::Lamps);
    }
    conform(&mut document);

    let root: Root = serde_json::from_value(document).map_err(ModelError::NotGltf2)?;
    for name in &root.extensions_required {
        if matches!(Support::of(name), Support::NeedsFallback | Support::Unknown) {
            return Err(ModelError::UnsupportedExtension(name.clone()));
        }
    }
    for name in root.extensions_used.iter().chain(&root.extensions_required) {
        if matches!(Support::of(name), Support::LeftOut | Support::Unknown) {
            omissions.insert(Omission::Extension(name.clone()));
        }
    }
    Ok((root, omissions))
}

/// Estimates from its punctuation how much JSON holds, since parsing it takes far more memory.
fn check_size(json: &[u8]) -> Result<(), ModelError> {
    let count = |mark: u8| json.iter().filter(|&&byte| byte == mark).count();
    let objects = count(b'{');
    if (objects + count(b',')) as u64 > limits::VALUES {
        return Err(ModelError::TooManyValues);
    }
    if objects > limits::MODEL_OBJECTS {
        return Err(ModelError::TooManyObjects);
    }
    Ok(())
}

/// Rewrites what glTF allows and the `gltf` crate's types do not.
fn conform(document: &mut Value) {
    remove_extras(document);
    for scene in objects_in(document, "scenes") {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for texture in objects_in(document, "textures") {
        let extensions = texture.get("extensions");
        if let Some(webp) = extensions.and_then(|all| all.pointer("/EXT_texture_webp/source")) {
            let webp = webp.clone();
            texture.entry("source").or_insert(webp);
        }
    }
}

fn objects_in<'a>(
    document: &'a mut Value,
    list: &str,
) -> impl Iterator<Item = &'a mut Map<String, Value>> {
    let list = document.get_mut(list).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// Any object may have `extras` of any type. `serde_json` bounds the depth of this recursion.
fn remove_extras(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.remove("extras");
            members.values_mut().for_each(remove_extras);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_extras),
        _ => {}
    }
}
