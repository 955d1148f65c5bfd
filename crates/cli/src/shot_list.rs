//! Prints the shots that were chosen for a job's scenes, a line to each, with no defaults.

use reelwright_compile::Show;
use reelwright_render::Error;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::Shot;
use reelwright_spec::{Code, Diagnostic};
use serde_json::Value;

pub(crate) fn to_json(show: &Show, scene_id: Option<&str>) -> Result<String, Error> {
    let ids: Vec<_> = show.scenes().map(|scene| scene.id.as_str()).collect();
    let Some(id) = scene_id else {
        let mut members = Vec::new();
        for (index, id) in ids.iter().enumerate() {
            let shots = show.shot_list(index)?;
            if !shots.is_empty() {
                members.push(format!(
                    "\n  {}: {}",
                    Value::from(*id),
                    listed(&shots, "  ")
                ));
            }
        }
        return Ok(format!("{{{}\n}}", members.join(",")));
    };
    let Some(index) = ids.iter().position(|other| *other == id) else {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            "",
            format!("there is no scene `{id}`"),
        );
        return Err(problem.with_help(suggest(id, ids)).into());
    };
    Ok(listed(&show.shot_list(index)?, ""))
}

fn listed(shots: &[Shot], indent: &str) -> String {
    let line = |shot: &Shot| {
        // Going through text keeps the shortest digits of each `f32`.
        let text = serde_json::to_string(shot).expect("its keys are all text");
        let mut json = serde_json::from_str(&text).expect("it was just written");
        tidy(&mut json);
        format!("\n{indent}  {json}")
    };
    format!(
        "[{}\n{indent}]",
        shots.iter().map(line).collect::<Vec<_>>().join(",")
    )
}

/// Leaves out what is only a default, and writes frames as numbers.
fn tidy(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => members.retain(|key, value| {
            tidy(value);
            if let ("startFrame" | "frame", Some(Ok(frame))) =
                (key.as_str(), value.as_str().map(str::parse::<u32>))
            {
                *value = frame.into();
            }
            !(value.is_null()
                || *value == false
                || value.as_array().is_some_and(Vec::is_empty)
                || key == "fit" && *value == "width")
        }),
        _ => {}
    }
}
