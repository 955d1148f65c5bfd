//! Checks that an overlay op has the keys that it needs, and no keys that it ignores.
//!
//! An *op* is a timeline instruction (`draw`, `set`, `animate`, `erase` or `clear`) that changes
//! the named *layers* shown over the picture.

use crate::doc::{Overlay, OverlayOp};
use crate::{Code, Diagnostic, Report, limits};

/// Checks one op. An op in which loading has already found an invalid value is skipped.
pub fn overlay(op: &Overlay, path: &str, report: &mut Report) {
    if report.overlaps_repair(path) {
        return;
    }
    for (key, applies_to) in given_keys(op) {
        if !applies_to.includes(op) {
            let message = format!("this op has no use for `{key}`");
            let problem = Diagnostic::new(Code::NoEffect, format!("{path}/{key}"), message);
            report.warning(problem.with_help(format!("it is for {}", applies_to.describe())));
        }
    }
    check_required_keys(op, path, report);
    check_sizes(op, path, report);
}

/// The ops to which a key applies.
#[derive(Clone, Copy)]
enum AppliesTo {
    AllButClear,
    Draw,
    DrawOfColor,
    DrawOfImage,
    DrawOfImageOrRive,
    DrawOfRive,
    DrawOfText,
    DrawOrSet,
    Animate,
    AnimateOrSet,
}

impl AppliesTo {
    fn includes(self, op: &Overlay) -> bool {
        let content = &op.content;
        let draws = op.op == OverlayOp::Draw;
        let has_picture = content.image.is_some() || content.playback.rive.is_some();
        match self {
            AppliesTo::AllButClear => op.op != OverlayOp::Clear,
            AppliesTo::Draw => draws,
            AppliesTo::DrawOfColor => draws && !has_picture,
            AppliesTo::DrawOfImage => draws && content.image.is_some(),
            AppliesTo::DrawOfImageOrRive => draws && has_picture,
            AppliesTo::DrawOfRive => draws && content.playback.rive.is_some(),
            AppliesTo::DrawOfText => {
                draws && (content.text.is_some() || content.subtitles.is_some())
            }
            AppliesTo::DrawOrSet => draws || op.op == OverlayOp::Set,
            AppliesTo::Animate => op.op == OverlayOp::Animate,
            AppliesTo::AnimateOrSet => matches!(op.op, OverlayOp::Animate | OverlayOp::Set),
        }
    }

    /// Words that follow "it is for".
    fn describe(self) -> &'static str {
        match self {
            AppliesTo::AllButClear => "the other ops; `erase` removes one layer",
            AppliesTo::Draw => "`draw`",
            AppliesTo::DrawOfColor => "a `draw` of colour or text; `tint` colours any layer",
            AppliesTo::DrawOfImage => "an `image`",
            AppliesTo::DrawOfImageOrRive => "an `image` or a `rive` file",
            AppliesTo::DrawOfRive => "a `rive` file",
            AppliesTo::DrawOfText => "`text` and `subtitles`",
            AppliesTo::DrawOrSet => "`draw` and `set`; `animate` takes it in `to`",
            AppliesTo::Animate => "`animate`",
            AppliesTo::AnimateOrSet => "`animate` and `set`",
        }
    }
}

/// Each key that an op was given, with the ops that can use it.
fn given_keys(op: &Overlay) -> Vec<(&'static str, AppliesTo)> {
    use AppliesTo::*;

    let mut given = Vec::new();
    let mut key = |key, is_given: bool, applies_to| {
        if is_given {
            given.push((key, applies_to));
        }
    };
    let Overlay {
        content, values, ..
    } = op;
    key("layer", op.layer.is_some(), AllButClear);
    key("color", content.color.is_some(), DrawOfColor);
    key("image", content.image.is_some(), Draw);
    key("text", content.text.is_some(), Draw);
    key("subtitles", content.subtitles.is_some(), Draw);
    key("blend", content.blend.is_some(), Draw);
    key("rive", content.playback.rive.is_some(), Draw);
    key("fit", content.fit.is_some(), DrawOfImageOrRive);
    key("sourceRect", content.source_rect.is_some(), DrawOfImage);
    key("chromaKey", content.chroma_key.is_some(), DrawOfImage);
    key("font", content.font.is_some(), DrawOfText);
    key("sizePx1080", content.size_px1080.is_some(), DrawOfText);
    key("align", content.align.is_some(), DrawOfText);
    key(
        "verticalAlign",
        content.vertical_align.is_some(),
        DrawOfText,
    );
    key("lineSpacing", content.line_spacing.is_some(), DrawOfText);
    key("outline", content.outline.is_some(), DrawOfText);
    key("alpha", values.alpha.is_some(), DrawOrSet);
    key("rect", values.rect.is_some(), DrawOrSet);
    key("position", values.position.is_some(), DrawOrSet);
    key("scale", values.scale.is_some(), DrawOrSet);
    key("rotationDeg", values.rotation_deg.is_some(), DrawOrSet);
    key("tint", values.tint.is_some(), DrawOrSet);
    key("to", op.to.is_some(), AnimateOrSet);
    key("frames", op.frames.is_some(), Animate);
    key("ease", op.ease.is_some(), Animate);
    key("clock", op.clock.is_some(), Animate);
    key("thenErase", op.then_erase, Animate);
    for setting in content.playback.given_settings() {
        key(setting, true, DrawOfRive);
    }
    given
}

fn check_required_keys(op: &Overlay, path: &str, report: &mut Report) {
    let missing = |message: &str| Diagnostic::new(Code::MissingField, path, message);
    if op.op != OverlayOp::Clear && op.layer.is_none() {
        report.error(missing("the key `layer` is missing"));
    }
    if op.op == OverlayOp::Animate && op.to.is_none() && !op.then_erase {
        report.error(missing("an `animate` needs `to`"));
    }
    if op.op != OverlayOp::Draw {
        return;
    }

    let content = &op.content;
    let sources = [
        &content.image,
        &content.playback.rive,
        &content.text,
        &content.subtitles,
    ];
    match sources.into_iter().flatten().count() {
        0 if content.color.is_none() => {
            report.error(missing(
                "a `draw` needs `color`, `image`, `rive`, `text` or `subtitles`",
            ));
        }
        2.. => {
            let message = "a layer shows only one of `image`, `rive`, `text` and `subtitles`";
            let problem = Diagnostic::new(Code::InvalidValue, path, message);
            report.error(problem.with_help("draw a layer for each"));
        }
        _ => {}
    }
}

fn check_sizes(op: &Overlay, path: &str, report: &mut Report) {
    let text = op.content.text.as_deref().unwrap_or_default();
    if text.len() > limits::LAYER_TEXT_BYTES {
        let message = format!(
            "the limit is {} bytes in one layer",
            limits::LAYER_TEXT_BYTES
        );
        let problem = Diagnostic::new(Code::TooLarge, format!("{path}/text"), message);
        report.error(problem.with_help("share it among several"));
    }

    let rects = [
        ("rect", op.values.rect),
        ("to/rect", op.to.as_ref().and_then(|to| to.rect)),
        ("sourceRect", op.content.source_rect),
    ];
    for (key, rect) in rects {
        if rect.is_some_and(|[_, _, width, height]| width < 0.0 || height < 0.0) {
            let message = "expected `[x, y, width, height]`, with no width or height below 0";
            report.error(Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/{key}"),
                message,
            ));
        }
    }
}
