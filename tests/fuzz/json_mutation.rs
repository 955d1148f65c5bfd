//! Changes one value of a JSON document, and leaves it valid JSON.

use crate::random::Random;
use crate::target::EXTREME_NUMBERS;
use serde_json::Value;

/// What a string may gain: the punctuation of cues, colours, paths and the like, and long numbers.
const FRAGMENTS: &str = ". , : + - / # % %0 ( ) e 0 9 1e38 4294967295 99999999999999999999 é 🎬";

/// The largest index that is likely to refer to something.
const MAX_SMALL_NUMBER: usize = 12;

pub(crate) fn mutate(input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut root: Value = serde_json::from_slice(input).ok()?;
    let mut pointers = Vec::new();
    collect_pointers(&root, String::new(), &mut pointers);

    let other = root.pointer(random.pick(&pointers)?)?.clone();
    let value = root.pointer_mut(random.pick(&pointers)?)?;
    if random.below(8) == 0 {
        *value = other;
    } else {
        change(value, other, random)?;
    }
    serde_json::to_vec(&root).ok()
}

/// Adds the JSON Pointers of a value and of all that is in it.
fn collect_pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        collect_pointers(member, format!("{pointer}/{key}"), found);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_pointers(item, format!("{pointer}/{index}"), found);
    }
    found.push(pointer);
}

/// Changes a value and keeps its type. An object may take a member from `other`.
fn change(value: &mut Value, other: Value, random: &mut Random) -> Option<()> {
    let is_removal = random.below(2) == 0;
    match value {
        Value::Null => *value = other,
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(_) if random.below(2) == 0 => {
            *value = random.below(MAX_SMALL_NUMBER + 1).into();
        }
        Value::Number(number) => *number = random.pick(EXTREME_NUMBERS.split(' '))?.parse().ok()?,
        Value::String(text) => {
            let place = text.floor_char_boundary(random.below(text.len() + 1));
            if is_removal && place < text.len() {
                text.remove(place);
            } else {
                text.insert_str(place, random.pick(FRAGMENTS.split(' '))?);
            }
        }
        Value::Array(items) => {
            let index = random.pick(0..items.len())?;
            if is_removal {
                items.remove(index);
            } else {
                items.push(items[index].clone());
            }
        }
        Value::Object(members) if is_removal => {
            let key = random.pick(members.keys())?.clone();
            members.remove(&key);
        }
        Value::Object(members) => {
            let (key, member) = random.pick(other.as_object()?)?;
            members.insert(key.clone(), member.clone());
        }
    }
    Some(())
}
