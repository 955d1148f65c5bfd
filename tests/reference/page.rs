//! Lays out the reference page in Markdown: a preface, a table of contents, and a section for each
//! type. An object's section is a table of its fields, and an enumeration's is a list of its words.

use super::chapters::{CHAPTERS, types_by_chapter};
use super::schema::{KeyKind, alternatives, description, keyframes, list};
use super::wording::{default_of, link_to, type_of};
use serde_json::{Map, Value};

const PREFACE: &str = r#"# Reference

Use this page to look up a field: what it means, what values it takes, and what happens if you leave
it out. It has every field of a job and its documents, of `result.json` and of a golden suite. If
you are new to Reelwright, start with [Jobs](jobs.md). This page is generated from the JSON Schemas
in [`schemas/`](../schemas), which give an editor the same descriptions.

## How to read a row

Each kind of JSON object has a table, with a row for each of its fields. These two rows are from
[Sound](#sound):
"#;

/// The type and the fields that the preface shows as its example.
const EXAMPLE_TYPE: &str = "Sound";
const EXAMPLE_FIELDS: [&str; 2] = ["file", "gainDb"];

const AFTER_EXAMPLE: &str = r#"
A field in **bold** is required. The others take their default if they are left out. So
`{"file": "bell.wav"}` plays a bell as it was recorded, and `{"file": "bell.wav", "gainDb": -6}`
plays it more quietly. Where the default is not one fixed value, the meaning says what it is.

| type | what to write |
| --- | --- |
| 3 numbers | a list of that many numbers, such as `[0, 1.5, 5]` |
| path | the path of a JSON file that holds the document, or `library:NAME` |
| extension | a [library document with changes](library.md#changing-a-library-document) |
| map from names to … | an object whose keys you choose |
| track of … | one value, or [keys](jobs.md#tracks-and-blend-keys) of `{frame, value, ease}` |
| blend keys | [keys](jobs.md#tracks-and-blend-keys) with a `frame`, `blendFrames` and more fields |
| curve of … | one value, a list of values, or [keys](effects.md#writing-an-effect) over a life |

The fields of a blend key have rows of their own. For example, `look[].target` is the `target` of
each key in `look`.
"#;

const TABLE_HEAD: &str = "\n| field | type | default | meaning |\n| --- | --- | --- | --- |";

/// Every blend key has these fields, and the preface explains them once.
const SHARED_BLEND_FIELDS: [&str; 2] = ["frame", "blendFrames"];

#[derive(Default)]
pub struct Page {
    pub markdown: String,
    /// The types and the fields that have no description.
    pub undescribed: Vec<String>,
}

/// Writes the page for these schemas, each of which is under its type's name.
pub fn write(types: &Map<String, Value>) -> Page {
    let mut page = Page::default();
    page.add_preface(&types[EXAMPLE_TYPE]);
    page.add_contents();

    for (chapter, names) in CHAPTERS.iter().zip(types_by_chapter(types)) {
        page.add_paragraph(&format!("## {}", chapter.title));
        page.add_paragraph(chapter.introduction);
        for name in names {
            page.add_type(name, &types[name]);
        }
    }
    page
}

impl Page {
    fn add_line(&mut self, line: &str) {
        self.markdown.push_str(line);
        self.markdown.push('\n');
    }

    fn add_paragraph(&mut self, text: &str) {
        self.add_line("");
        self.add_line(text);
    }

    fn add_preface(&mut self, example: &Value) {
        self.markdown.push_str(PREFACE);
        self.add_line(TABLE_HEAD);
        for key in EXAMPLE_FIELDS {
            self.add_row(EXAMPLE_TYPE, example, "", key);
        }
        self.markdown.push_str(AFTER_EXAMPLE);
    }

    fn add_contents(&mut self) {
        self.add_paragraph("## Contents");
        self.add_paragraph("| chapter | written in | main types |\n| --- | --- | --- |");
        for chapter in CHAPTERS {
            let title = link_to(chapter.title);
            let links: Vec<String> = chapter.main_types.iter().copied().map(link_to).collect();
            let links = links.join(", ");
            self.add_line(&format!("| {title} | {} | {links} |", chapter.written_in));
        }
    }

    fn add_type(&mut self, name: &str, schema: &Value) {
        self.add_paragraph(&format!("### {name}"));
        let summary = self.required_description(name, schema);
        self.add_paragraph(&summary);

        let choices = alternatives(schema);
        // A value with a `format`, such as a colour, is text whose description gives its syntax.
        let has_own_syntax = !schema["format"].is_null();
        let is_object = schema["type"] == "object";
        if let Some(fields) = schema["properties"].as_object() {
            self.add_line(TABLE_HEAD);
            for key in fields.keys() {
                self.add_row(name, schema, "", key);
                self.add_blend_key_rows(name, key, &fields[key]);
            }
        } else if choices.iter().any(|choice| has_description(choice)) {
            self.add_choices(choices);
        } else if !has_own_syntax && !is_object {
            self.add_paragraph(&format!("Write {}.", type_of(schema)));
        }
    }

    /// Adds the row for the field `key` of `object`, with `prefix` before its name.
    fn add_row(&mut self, type_name: &str, object: &Value, prefix: &str, key: &str) {
        let field = &object["properties"][key];
        let is_required = list(object, "required").contains(&key.into());
        let bold = if is_required { "**" } else { "" };
        let meaning = self.required_description(&format!("{type_name}.{prefix}{key}"), field);

        let cells = [
            format!("{bold}`{prefix}{key}`{bold}"),
            type_of(field),
            default_of(field),
            meaning.replace('|', "\\|"),
        ];
        self.add_line(&format!("| {} |", cells.join(" | ")));
    }

    /// If a field takes blend keys, adds a row for each thing that such a key can set.
    fn add_blend_key_rows(&mut self, type_name: &str, field_name: &str, field: &Value) {
        let Some((KeyKind::Blend, blend_key)) = keyframes(field) else {
            return;
        };
        for key in blend_key["properties"].as_object().unwrap().keys() {
            if !SHARED_BLEND_FIELDS.contains(&key.as_str()) {
                self.add_row(type_name, blend_key, &format!("{field_name}[]."), key);
            }
        }
    }

    /// Lists the choices that have descriptions, and then those that need none.
    fn add_choices(&mut self, mut choices: Vec<&Value>) {
        choices.sort_by_key(|choice| !has_description(choice));

        self.add_line("");
        for choice in choices {
            let mut item = format!("- {}", type_of(choice));
            if has_description(choice) {
                item = format!("{item}: {}", description(choice));
            }
            self.add_line(&item);
        }
    }

    /// The schema's description. If it has none, `name` is recorded as undescribed.
    fn required_description(&mut self, name: &str, schema: &Value) -> String {
        if !has_description(schema) {
            self.undescribed.push(name.into());
        }
        description(schema)
    }
}

fn has_description(schema: &Value) -> bool {
    schema["description"].is_string()
}
