//! A layer of text, or of subtitles, which are text that changes.

use crate::op::TimedOp;
use crate::spans::Spans;
use crate::values::Values;
use glam::Vec2;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::subtitles::Subtitle;
use reelwright_spec::doc::{Align, Outline, VerticalAlign};
use reelwright_spec::{Code, Diagnostic};
use reelwright_text::Font;
use reelwright_util::{SizePx, Srgba};
use std::collections::{BTreeMap, BTreeSet};

const TITLE_PX1080: f32 = 72.0;
const SUBTITLE_PX1080: f32 = 48.0;
const LINE_SPACING_EM: f32 = 1.2;
/// How far below the middle of its line the baseline is, which centres capitals.
const BASELINE_EM: f32 = 0.34;
/// Subtitles keep this share of their rectangle's width and height clear on each side, unless it is given.
const SUBTITLE_MARGIN: Vec2 = Vec2::new(0.08, 0.05);
/// More subtitles than this at once would fill the frame, and the later ones wait.
const MOST_AT_ONCE: usize = 8;

/// By the address of the file's bytes, which are held once.
pub type Fonts = BTreeMap<usize, Option<Font>>;

pub struct Lettering {
    font: Font,
    /// In the order in which they start.
    texts: Vec<Subtitle>,
    shown: Spans,
    em_px: f32,
    spacing_em: f32,
    /// Where it goes in the room that is left over, across and down, from 0 to 1.
    anchor: Vec2,
    margin: Vec2,
    color: Srgba,
    /// Its colour, and how far it reaches in pixels.
    outline: Option<(Srgba, f32)>,
}

impl Lettering {
    pub fn new(
        op: &TimedOp,
        frame: SizePx,
        fonts: &mut Fonts,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Lettering, Box<Diagnostic>> {
        let (content, is_subtitles) = (&op.written.content, op.subtitles.is_some());
        let font = match &op.file {
            Some(bytes) => fonts
                .entry(bytes.as_ptr().addr())
                .or_insert_with(|| Font::from_blob(bytes.clone()))
                .clone(),
            None => Some(Font::bundled()),
        };
        let font = font.ok_or_else(|| {
            let message = format!(
                "cannot use `{}`: it is not a TrueType or OpenType font",
                content.font.as_deref().unwrap_or_default()
            );
            Diagnostic::new(Code::Syntax, format!("{}/font", op.path), message)
        })?;
        let always = content.text.iter().map(|text| Subtitle {
            frames: 0..u32::MAX,
            text: text.clone(),
        });
        let mut texts: Vec<_> = always
            .chain(op.subtitles.iter().flatten().cloned())
            .collect();
        texts.sort_by_key(|text| text.frames.start);

        let words: BTreeSet<_> = texts
            .iter()
            .flat_map(|text| text.text.split_whitespace())
            .collect();
        let missing: BTreeSet<_> = words
            .into_iter()
            .flat_map(|word| font.line(word).missing)
            .collect();
        if !missing.is_empty() {
            let (key, message) = (
                if is_subtitles { "subtitles" } else { "text" },
                format!("the font has no glyph for {:?}", String::from_iter(missing)),
            );
            warnings.push(
                Diagnostic::new(Code::MissingGlyph, format!("{}/{key}", op.path), message)
                    .with_help("give a `font` that has"),
            );
        }
        let across = match content.align.unwrap_or_default() {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let down = match content.vertical_align.unwrap_or(if is_subtitles {
            VerticalAlign::Bottom
        } else {
            VerticalAlign::Middle
        }) {
            VerticalAlign::Top => 0.0,
            VerticalAlign::Middle => 0.5,
            VerticalAlign::Bottom => 1.0,
        };
        let outline = content
            .outline
            .or(is_subtitles.then(Outline::default))
            .filter(|outline| outline.width_px1080 > 0.0);
        Ok(Lettering {
            font,
            shown: Spans::new(texts.iter().map(|text| text.frames.clone()).collect()),
            texts,
            em_px: frame.px_from_px1080(content.size_px1080.unwrap_or(if is_subtitles {
                SUBTITLE_PX1080
            } else {
                TITLE_PX1080
            })),
            spacing_em: content.line_spacing.unwrap_or(LINE_SPACING_EM),
            anchor: Vec2::new(across, down),
            margin: if is_subtitles && op.written.values.rect.is_none() {
                SUBTITLE_MARGIN
            } else {
                Vec2::ZERO
            },
            color: content.color.map_or(Srgba::WHITE, |color| color.0),
            outline: outline
                .map(|outline| (outline.color.0, frame.px_from_px1080(outline.width_px1080))),
        })
    }

    pub fn text_at(&self, frame: u32) -> String {
        self.shown
            .at(frame)
            .take(MOST_AT_ONCE)
            .map(|index| self.texts[index].text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Text that is taller than its rectangle runs over it, as a roll of credits must.
    pub fn drawn(&self, id: ItemId, frame: u32, values: &Values, rect_px: Vec2) -> Option<Group> {
        let room_em = rect_px * (1.0 - 2.0 * self.margin) / self.em_px;
        let (lines, mut path) = (
            self.font.wrapped(&self.text_at(frame), room_em.x),
            Path::default(),
        );
        let top_em = (room_em.y - lines.len() as f32 * self.spacing_em) * self.anchor.y;
        for (row, line) in lines.into_iter().enumerate() {
            let baseline_em = top_em + (row as f32 + 0.5) * self.spacing_em + BASELINE_EM;
            let start_em =
                Vec2::new((room_em.x - line.width_em) * self.anchor.x, baseline_em) - room_em / 2.0;
            path.contours.extend(
                line.path
                    .mapped(|point| (start_em + point * Vec2::new(1.0, -1.0)) * self.em_px)
                    .contours,
            );
        }
        let stroke = |(color, reach_px): (Srgba, f32)| Node::Stroke {
            path: path.clone(),
            width_px: 2.0 * reach_px * values.scale,
            color: values.tinted(color),
        };
        let outline = self.outline.map(stroke);
        (!path.contours.is_empty()).then(|| {
            Group::new(
                id,
                outline
                    .into_iter()
                    .chain([Node::fill(path, values.tinted(self.color))])
                    .collect(),
            )
        })
    }
}
