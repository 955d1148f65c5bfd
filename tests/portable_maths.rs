//! Pictures and sound do not depend on the C library's maths functions. Each test renders a job
//! twice, the second time with those functions replaced by ones that give wrong answers.

use crate::preload::reelwright_with;
use crate::support::{add_element, episode, repository, scene};
use crate::work_folder::{CommandOutput, WorkFolder, hashes};
use serde_json::{Value, json};

/// Each function's result is passed through `WRONG`, for `double` and for `float`.
const MATHS: &str = "
#define ONE(name, type) type name(type x) { return WRONG(REAL(name)(x), type); }
#define TWO(name, type) type name(type x, type y) { return WRONG(REAL(name)(x, y), type); }
#define UNARY(name) ONE(name, double) ONE(name##f, float)
#define BINARY(name) TWO(name, double) TWO(name##f, float)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(exp) UNARY(exp2) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(cbrt)
BINARY(atan2) BINARY(pow) BINARY(hypot)
void sincos(double x, double *s, double *c) { *s = sin(x); *c = cos(x); }
void sincosf(float x, float *s, float *c) { *s = sinf(x); *c = cosf(x); }
";

/// Far more than any two C libraries differ by, so that any use of a result shows.
const VERY_WRONG: &str = "#define WRONG(value, type) (value * (type)0.97 + (type)0.01)";

const SHAPES: &str = r##"
<style>circle { stroke: navy } .tilted { transform: rotate(12) }</style>
<linearGradient id="ramp" gradientTransform="rotate(35)">
  <stop stop-color="gold"/><stop offset="1" stop-color="teal"/>
</linearGradient>
<pattern id="dots" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="skewX(20)">
  <circle cx="3" cy="3" r="2" stroke="none"/>
</pattern>
<marker id="arrow" orient="auto-start-reverse" refY="1.5"><path d="M0 0 3 1.5 0 3"/></marker>
<marker id="tick" orient="40"><rect width="3" height="1"/></marker>
<clipPath id="round"><ellipse cx="80" cy="22" rx="16" ry="9"/></clipPath>
<circle cx="2%" cy="30%" r="1.5em" fill="url(#ramp)" stroke-dasharray="4 1"/>
<rect id="tile" x="25" y="3" width="30" height="14" rx="5" fill="url(#dots)" class="tilted"/>
<use href="#tile" transform="rotate(-20 40 20) skewY(9) translate(0 12)"/>
<rect x="60" y="9" width="40" height="20" fill="tomato" clip-path="url(#round)"/>
<path d="M60 36a14 7 25 1 0 20 3C120 0 60 70 110 30" fill="none" stroke="red" stroke-width="1.5"
  marker-start="url(#arrow)" marker-mid="url(#tick)" marker-end="url(#arrow)"/>
<path d="M5 5C30 25 5 25 30 5" fill="none" stroke="black" stroke-width="0.02"/>
<text x="22" y="44" font-size="12" transform="rotate(-8)">Soup</text>
<image width="20" height="20" x="40" y="28" href="data:image/svg+xml,%3Csvg viewBox='0 0 2 2'
  xmlns='http://www.w3.org/2000/svg'%3E%3Ccircle r='1.5'/%3E%3C/svg%3E"/>
"##;

/// A folder whose job shows an SVG file with this content over the whole picture.
fn folder_with_svg(content: &str) -> WorkFolder {
    let mut job = episode(1);
    job["output"] = json!({"width": 512, "height": 256});
    scene(&mut job)["overlays"] = json!([{"op": "draw", "layer": "art", "image": "a.svg"}]);

    let folder = WorkFolder::with(&job);
    let start = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 50">"#;
    folder.write("a.svg", format!("{start}{content}</svg>"));
    folder
}

/// Whether a folder's job gives the same files when `wrong` defines the maths functions' error.
fn is_unchanged_by(wrong: &str, folder: &WorkFolder) -> bool {
    let usual = folder.result("render job.json --out usual");

    let source = [wrong, MATHS].concat();
    let mut command = reelwright_with(folder, &source, "render job.json --out other");
    CommandOutput::of(&mut command).ok();
    hashes(&usual) == hashes(&folder.result_in("other"))
}

#[test]
fn an_svgs_curves_rotations_and_markers_use_none_of_them() {
    assert!(is_unchanged_by(VERY_WRONG, &folder_with_svg(SHAPES)));
}

/// Filters do call the C library, which shows that the replacements take effect. But they round
/// what it gives to 8 or 15 bits.
#[test]
fn a_blur_uses_them_but_not_their_last_bits() {
    // A whole number is exact in every library.
    const WRONG_IN_LAST_BIT: &str = "
        #define WRONG(value, type) ({ type right = value; right == (long)right ? right \
            : right * (1 + (sizeof(type) == 4 ? 0x1p-23 : 0x1p-52)); })";
    let blurred = r#"<filter id="soft"><feGaussianBlur stdDeviation="2"/></filter>
        <circle cx="50" cy="25" r="9" fill="tan" filter="url(#soft)"/>"#;

    assert!(!is_unchanged_by(VERY_WRONG, &folder_with_svg(blurred)));
    assert!(is_unchanged_by(
        WRONG_IN_LAST_BIT,
        &folder_with_svg(blurred)
    ));
}

fn file_in_repository(name: &str) -> Value {
    json!(repository().join(name))
}

#[test]
fn models_animations_scripts_lettering_and_resampled_sound_use_none_of_them() {
    let mut job = episode(3);
    job["output"] = json!({"width": 320, "height": 180, "movie": "a.mkv"});
    let source = "fn on_update(time, args) { this.yawDeg = 40 * sin(1 + time) * exp(time); }";
    job["documents"]["scripts"] = json!([{"id": "turn", "source": source}]);
    let model = json!({
        "id": "chest", "piece": "mesh.gltf", "positionM": [-1, 0.5, 0], "sizeM": [1, 1, 1],
        "params": {"file": file_in_repository("goldens/jobs/chest.glb")},
        "scripts": [{"name": "turn"}, {"name": "bob"}],
    });
    let screen = json!({
        "id": "screen", "piece": "prim.box", "positionM": [1, 1, 0], "sizeM": [1, 1, 1],
        "decals": [
            {"rive": file_in_repository("goldens/jobs/chief.riv")},
            {"text": "Soup", "face": "left"},
        ],
    });
    add_element(&mut job, model);
    add_element(&mut job, screen);
    scene(&mut job)["actors"] = json!([{"id": "pip"}]);
    scene(&mut job)["audio"] = json!([{"file": file_in_repository("tests/sounds/tone.wav")}]);

    assert!(is_unchanged_by(VERY_WRONG, &WorkFolder::with(&job)));
}
