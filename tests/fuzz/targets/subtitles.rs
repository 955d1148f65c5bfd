//! Parses an SRT or WebVTT file.

use crate::target::{Target, accepted, texts};
use reelwright_formats::subtitles;
use reelwright_util::FrameRate;

pub(super) const TARGET: Target = Target {
    name: "subtitles",
    run,
    seeds,
    keywords: r"--> WEBVTT NOTE 00:00:01,000 <i> </i> {\an8} &amp; &lrm; &#x1F3AC; &#",
    mutation: None,
};

const RATE: FrameRate = FrameRate {
    frames: 24_000,
    seconds: 1001,
};

fn run(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let Some(file) = accepted(subtitles::parse("a.srt", &text, RATE)) else {
        return false;
    };

    for subtitle in file.subtitles {
        assert!(subtitle.frames.start < subtitle.frames.end);
    }
    true
}

fn seeds() -> Vec<Vec<u8>> {
    texts(&[
        "1\r\n00:00:01,250 --> 00:00:02,000 X1:4\r\n{\\an8}<b>Ahoy</b> & 1 < 2\r\nthere\r\n\
         2\r\n1:00:00,000 --> 01:00:00,5\r\n{é}",
        "WEBVTT\n\nNOTE a note\n\nfirst\n00:01.250 --> 00:02.000 line:0\n\
         <v Pip>Ahoy &amp; &#33;&rlm;\n\n01:00:00.000 --> 01:00:00.500\nthis --> that\n",
        "00:01 --> 00:02\rAhoy\r\r00:03 --> 00:04\rthere",
    ])
}
