//! Writes `docs/reference.md` from the schemas, so that it can miss no field and go stale in none.

use crate::support::*;
use reelwright::SchemaName;
use serde_json::{Map, Value};

const PREFACE: &str = "# Reference

Every field of a job, a result and a golden suite, as [`schemas/`](../schemas) has them. A field in **bold** is required. A *track* and
*blend keys* are explained in [Jobs](jobs.md#tracks-and-blend-keys), and a *curve* in [Effects](effects.md#writing-an-effect).
";

struct Writer<'a> {
    definitions: &'a Map<String, Value>,
    /// Each type that has been linked to, in the order in which it is to be written.
    named: Vec<&'a str>,
    undescribed: Vec<String>,
}

fn list<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

fn description(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .unwrap_or("")
        .replace('\n', " ")
        .replace('|', "\\|")
}

/// Defaults are `f32`s, which JSON would print with noise in their last digits.
fn plain(value: &Value) -> String {
    match value {
        Value::Number(number) => (number.as_f64().unwrap() as f32).to_string(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(plain).collect::<Vec<_>>().join(", ")
        ),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl<'a> Writer<'a> {
    fn type_of(&mut self, schema: &'a Value) -> String {
        if let Some(name) = schema["$ref"]
            .as_str()
            .map(|to| to.trim_start_matches("#/$defs/"))
        {
            self.named
                .extend((!self.named.contains(&name)).then_some(name));
            return format!("[{name}](#{})", name.to_lowercase());
        }
        let forms: Vec<_> = list(schema, "anyOf")
            .iter()
            .chain(list(schema, "oneOf"))
            .filter(|form| form["type"] != "null")
            .collect();
        let keys = forms.iter().find(|form| {
            form["x-unique"]
                .as_str()
                .is_some_and(|key| key == "frame" || key == "at")
        });
        if let Some(fields) = keys.map(|keys| &keys["items"]["properties"]) {
            if fields["blendFrames"].is_null() {
                return format!(
                    "{} of {}",
                    if fields["at"].is_null() {
                        "track"
                    } else {
                        "curve"
                    },
                    self.type_of(&fields["value"])
                );
            }
            let own = fields
                .as_object()
                .unwrap()
                .iter()
                .filter(|(key, _)| !["frame", "blendFrames"].contains(&key.as_str()));
            let own = own.map(|(key, field)| format!("`{key}`: {}", self.type_of(field)));
            return format!("blend keys of {}", own.collect::<Vec<_>>().join("; "));
        }
        let words = list(schema, "enum")
            .iter()
            .chain(schema.get("const"))
            .map(|word| format!("`{}`", plain(word)));
        let choices: Vec<_> = forms
            .into_iter()
            .map(|form| self.type_of(form))
            .chain(words)
            .collect();
        if !choices.is_empty() {
            return choices.join(" or ");
        }
        let range = match (&schema["minimum"], &schema["maximum"]) {
            (Value::Null, _) | (_, Value::Null) => String::new(),
            (_, most) if *most == reelwright_spec::limits::MAX_FRAME => String::new(),
            (least, most) => format!(" {} to {}", plain(least), plain(most)),
        };
        match schema["type"]
            .as_str()
            .or(schema["type"][0].as_str())
            .unwrap_or("")
        {
            "array" if schema["items"]["type"] == "number" && !schema["maxItems"].is_null() => {
                let [least, most] = ["minItems", "maxItems"].map(|key| plain(&schema[key]));
                if least == most {
                    format!("{most} numbers")
                } else {
                    format!("{least} or {most} numbers")
                }
            }
            "array" => format!("list of {}", self.type_of(&schema["items"])),
            "object" => format!(
                "names, each with {}",
                self.type_of(&schema["additionalProperties"])
            ),
            "string" if description(schema).starts_with("A path") => "path".into(),
            "string" => "text".into(),
            other => format!("{other}{range}"),
        }
    }

    fn section(&mut self, name: &str, schema: &'a Value) -> String {
        let mut text =
            format!("\n## {name}\n\n{}\n\n", description(schema)).replace("\n\n\n\n", "\n\n");
        if let Some(fields) = schema["properties"].as_object() {
            text += "| field | type | default | meaning |\n| --- | --- | --- | --- |\n";
            for (key, field) in fields {
                let mark = if list(schema, "required").iter().any(|needed| needed == key) {
                    "**"
                } else {
                    ""
                };
                let default = Some(plain(&field["default"])).filter(|text| {
                    !["null", "[]", ""].contains(&text.as_str()) && !text.contains('{')
                });
                // A field with nothing of its own to say is explained by its type.
                let referred = field["$ref"]
                    .as_str()
                    .or(field["anyOf"][0]["$ref"].as_str())
                    .map(|to| &self.definitions[to.trim_start_matches("#/$defs/")]);
                let meaning = [Some(field), referred.filter(|own| own["format"].is_null())]
                    .into_iter()
                    .flatten()
                    .map(description)
                    .find(|text| !text.is_empty());
                self.undescribed
                    .extend(meaning.is_none().then(|| format!("{name}.{key}")));
                let default = default.map_or(String::new(), |default| format!("`{default}`"));
                text += &format!(
                    "| {mark}`{key}`{mark} | {} | {default} | {} |\n",
                    self.type_of(field),
                    meaning.unwrap_or_default()
                );
            }
        } else if list(schema, "oneOf")
            .iter()
            .any(|form| !description(form).is_empty())
        {
            for form in list(schema, "oneOf") {
                text += &format!(
                    "- {}\n",
                    [self.type_of(form), description(form)]
                        .join(": ")
                        .trim_end_matches(": ")
                );
            }
        } else if schema["format"].is_null() {
            text += &format!("{}\n", self.type_of(schema));
        }
        format!("{}\n", text.trim_end())
    }
}

#[test]
fn the_reference_describes_every_field_as_the_schemas_have_it() {
    let (mut text, mut undescribed) = (String::from(PREFACE), Vec::new());
    let schemas = [SchemaName::Job, SchemaName::Result, SchemaName::Suite]
        .map(|name| serde_json::from_str::<Value>(&name.to_json()).unwrap());
    let mut named = Vec::new();
    for schema in &schemas {
        let mut next = named.len();
        let mut writer = Writer {
            definitions: schema["$defs"].as_object().unwrap(),
            named,
            undescribed,
        };
        text += &writer.section(schema["title"].as_str().unwrap(), schema);
        while let Some(&name) = writer.named.get(next) {
            text += &writer.section(name, &writer.definitions[name]);
            next += 1;
        }
        (named, undescribed) = (writer.named, writer.undescribed);
    }
    let path = repository().join("docs/reference.md");
    if updating() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(
        undescribed.is_empty(),
        "give these a doc comment: {}",
        undescribed.join(" ")
    );
    assert!(
        std::fs::read_to_string(&path).ok() == Some(text),
        "the reference is stale: test with REELWRIGHT_UPDATE=1"
    );
}
