//! Checks that each overlay op has what it needs and nothing else, and reads the files that it names.

use super::files;
use super::report::{Report, below};
use crate::doc::{Job, LayerValues, Overlay, OverlayOp, Timeline};
use crate::subtitles::Subtitle;
use crate::{Code, Diagnostic, limits};

/// In place of a file of subtitles, this stands for the text of the dialogue.
const SPEECH: &str = "speech";

pub(super) fn check(job: &mut Job, report: &mut Report) {
    let timeline = &mut job.documents.timeline;
    let (speech, rate) = (speech_of(timeline), timeline.fps.0);
    let mut lists = vec![("/documents/timeline".to_owned(), 0, &mut timeline.overlays)];
    for (index, scene) in timeline.scenes.iter_mut().enumerate() {
        lists.push((
            format!("/documents/timeline/scenes/{index}"),
            scene.start_frame,
            &mut scene.overlays,
        ));
    }
    lists.extend(
        job.variants
            .iter_mut()
            .filter_map(|(name, cut)| Some((below("/variants", name), 0, cut.overlays.as_mut()?))),
    );
    let mut subtitle_count = 0;
    for (path, start_frame, ops) in lists {
        for (index, op) in ops.iter_mut().enumerate() {
            let frame = *op.frame.get_or_insert(start_frame);
            op.path = format!("{path}/overlays/{index}");
            if !report.is_repaired(&op.path) {
                check_fields(op, report);
            }
            let (content, at) = (&mut op.content, |key: &str| below(&op.path, key));
            let file = [
                ("image", &content.image),
                ("rive", &content.playback.rive),
                ("font", &content.font),
            ]
            .into_iter()
            .find_map(|(key, file)| Some((key, file.as_ref()?)));
            content.file = file.and_then(|(key, file)| files::artwork(file, &at(key), report));
            let Some(source) = content
                .subtitles
                .as_ref()
                .filter(|_| subtitle_count <= limits::SUBTITLES)
            else {
                continue;
            };
            let later = |line: Subtitle| Subtitle {
                frames: line.frames.start + frame..line.frames.end + frame,
                ..line
            };
            let lines = match source.eq_ignore_ascii_case(SPEECH) {
                true => speech.clone(),
                false => files::subtitles(source, rate, &at("subtitles"), report)
                    .into_iter()
                    .map(later)
                    .collect(),
            };
            subtitle_count += lines.len();
            if subtitle_count > limits::SUBTITLES
                || lines
                    .iter()
                    .any(|line| line.text.len() > limits::LAYER_TEXT_BYTES)
            {
                let message = format!(
                    "the limits are {} subtitles in a job, and {} bytes in one",
                    limits::SUBTITLES,
                    limits::LAYER_TEXT_BYTES
                );
                report.error(Diagnostic::new(Code::TooLarge, at("subtitles"), message));
            }
            content.lines = Some(lines);
        }
    }
}

fn speech_of(timeline: &Timeline) -> Vec<Subtitle> {
    let lines = timeline
        .scenes
        .iter()
        .flat_map(|scene| &scene.actors)
        .flat_map(|actor| &actor.speech);
    let shown = lines.filter(|line| !line.text.trim().is_empty());
    shown
        .map(|line| Subtitle {
            frames: line.start_frame..line.start_frame + line.frames,
            text: line.text.trim().into(),
        })
        .collect()
}

fn check_fields(op: &Overlay, report: &mut Report) {
    let (content, at) = (&op.content, |key: &str| below(&op.path, key));
    let (draws, animates) = (op.op == OverlayOp::Draw, op.op == OverlayOp::Animate);
    let (is_image, is_text) = (
        draws && content.image.is_some(),
        draws && (content.text.is_some() || content.subtitles.is_some()),
    );
    let (draw, image, text, animate) = (
        (draws, "`draw`"),
        (is_image, "an `image`"),
        (is_text, "`text` and `subtitles`"),
        (animates, "`animate`"),
    );
    let (plays, settings) = (
        draws && content.playback.rive.is_some(),
        content.playback.settings(),
    );
    let values = (
        draws || op.op == OverlayOp::Set,
        "`draw` and `set`; `animate` takes it in `to`",
    );
    let uses = [
        (
            "layer",
            op.layer.is_some(),
            (
                op.op != OverlayOp::Clear,
                "the other ops; `erase` removes one layer",
            ),
        ),
        (
            "color",
            content.color.is_some(),
            (
                draws && !is_image && !plays,
                "a `draw` of colour or text; `tint` colours any layer",
            ),
        ),
        ("image", content.image.is_some(), draw),
        ("text", content.text.is_some(), draw),
        ("subtitles", content.subtitles.is_some(), draw),
        ("blend", content.blend.is_some(), draw),
        ("rive", content.playback.rive.is_some(), draw),
        (
            "fit",
            content.fit.is_some(),
            (is_image || plays, "an `image` or a `rive` file"),
        ),
        ("sourceRect", content.source_rect.is_some(), image),
        ("chromaKey", content.chroma_key.is_some(), image),
        ("font", content.font.is_some(), text),
        ("sizePx1080", content.size_px1080.is_some(), text),
        ("align", content.align.is_some(), text),
        ("verticalAlign", content.vertical_align.is_some(), text),
        ("lineSpacing", content.line_spacing.is_some(), text),
        ("outline", content.outline.is_some(), text),
        ("alpha", op.values.alpha.is_some(), values),
        ("rect", op.values.rect.is_some(), values),
        ("position", op.values.position.is_some(), values),
        ("scale", op.values.scale.is_some(), values),
        ("rotationDeg", op.values.rotation_deg.is_some(), values),
        ("tint", op.values.tint.is_some(), values),
        (
            "to",
            op.to.is_some(),
            (animates || op.op == OverlayOp::Set, "`animate` and `set`"),
        ),
        ("frames", op.frames.is_some(), animate),
        ("ease", op.ease.is_some(), animate),
        ("clock", op.clock.is_some(), animate),
        ("thenErase", op.then_erase, animate),
    ];
    let uses = uses
        .into_iter()
        .chain(settings.map(|(key, is_given)| (key, is_given, (plays, "a `rive` file"))));
    for (key, _, (_, users)) in uses.filter(|(_, is_given, (is_used, _))| *is_given && !is_used) {
        let problem = Diagnostic::new(
            Code::NoEffect,
            at(key),
            format!("this op has no use for `{key}`"),
        );
        report.warning(problem.with_help(format!("it is for {users}")));
    }

    let sources = [
        &content.image,
        &content.playback.rive,
        &content.text,
        &content.subtitles,
    ]
    .into_iter()
    .flatten()
    .count();
    let lacks = [
        (
            op.op != OverlayOp::Clear && op.layer.is_none(),
            "the key `layer` is missing",
        ),
        (
            draws && sources == 0 && content.color.is_none(),
            "a `draw` needs `color`, `image`, `rive`, `text` or `subtitles`",
        ),
        (
            animates && op.to.is_none() && !op.then_erase,
            "an `animate` needs `to`",
        ),
    ];
    for (_, message) in lacks.into_iter().filter(|lack| lack.0) {
        report.error(Diagnostic::new(Code::MissingField, &op.path, message));
    }
    if draws && sources > 1 {
        let problem = Diagnostic::new(
            Code::InvalidValue,
            &op.path,
            "a layer shows only one of `image`, `rive`, `text` and `subtitles`",
        );
        report.error(problem.with_help("draw a layer for each"));
    }
    if content
        .text
        .as_ref()
        .is_some_and(|text| text.len() > limits::LAYER_TEXT_BYTES)
    {
        let problem = Diagnostic::new(
            Code::TooLarge,
            at("text"),
            format!(
                "the limit is {} bytes in one layer",
                limits::LAYER_TEXT_BYTES
            ),
        );
        report.error(problem.with_help("share it among several"));
    }
    let rect_of = |values: &LayerValues| values.rect;
    let rects = [
        (at("rect"), op.values.rect),
        (
            format!("{}/rect", at("to")),
            op.to.as_ref().and_then(rect_of),
        ),
        (at("sourceRect"), content.source_rect),
    ];
    for (path, _) in rects
        .into_iter()
        .filter(|(_, rect)| rect.is_some_and(|[_, _, width, height]| width < 0.0 || height < 0.0))
    {
        report.error(Diagnostic::new(
            Code::InvalidValue,
            path,
            "expected `[x, y, width, height]`, with no width or height below 0",
        ));
    }
}
