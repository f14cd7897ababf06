//! SVG helpers for charts and maps. All styles are presentation attributes, which a strict Content Security Policy
//! allows.

use colorous::Color;
use itertools::Itertools;
use maud::{Html, html};
use unicode_width::UnicodeWidthStr;

pub(crate) const FONT_SIZE: f64 = 12.0;
pub(crate) const LINE_HEIGHT: f64 = 18.0;
pub(crate) const TEXT_COLOUR: &str = "#1f2933";
pub(crate) const MUTED_COLOUR: &str = "#56616d";
pub(crate) const GRID_COLOUR: &str = "#e3e6ea";
/// The margin around a standalone image.
pub(crate) const MARGIN_PX: f64 = 14.0;
const FONTS: &str =
    "'Helvetica Neue', Arial, 'Hiragino Sans', 'Noto Sans CJK JP', 'Yu Gothic', Meiryo, sans-serif";

/// SVG content and its size.
pub(crate) struct SvgImage {
    /// The width, in pixels.
    pub width: f64,
    /// The height, in pixels.
    pub height: f64,
    /// The elements, without an enclosing `svg` element.
    pub content: Html,
}

pub(crate) fn format_hex(colour: Color) -> String {
    format!("#{colour:x}")
}

/// Rounds `value` to a tenth of a pixel, which is precise enough.
pub(crate) fn round_px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// Replaces control characters with spaces, since XML cannot represent most of them.
pub(crate) fn replace_control_chars(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

/// Estimates the width of `text` in pixels. No font metrics are available, so it errs on the wide side.
pub(crate) fn estimate_text_width(text: &str) -> f64 {
    text.width() as f64 * FONT_SIZE * 0.53
}

/// Lays out swatches and their labels in as many rows as they need. A swatch is drawn in an 18 × 12 box.
pub(crate) fn render_legend(items: impl Iterator<Item = (Html, String)>, width: f64) -> SvgImage {
    let (mut x, mut y) = (0.0, 0.0);
    let entries = items.map(|(swatch, label)| {
        let item_width = 34.0 + estimate_text_width(&label);
        if x > 0.0 && x + item_width > width {
            (x, y) = (0.0, y + LINE_HEIGHT);
        }
        x += item_width;
        html! { g transform=(format_translate(x - item_width, y)) { (swatch) text x="22" y="10.5" { (replace_control_chars(&label)) } } }
    });
    let entries = entries.collect_vec();
    let height = if entries.is_empty() { 0.0 } else { y + LINE_HEIGHT };
    SvgImage { width, height, content: html! { @for item in entries { (item) } } }
}

pub(crate) fn format_translate(x: f64, y: f64) -> String {
    format!("translate({} {})", round_px(x), round_px(y))
}

/// Wraps `text` to `width` pixels, at spaces or after any CJK character.
fn wrap_text(text: &str, width: f64) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(|c: char| c == ' ' || c > '\u{2FFF}') {
        match lines.last_mut() {
            Some(line)
                if estimate_text_width(line) + estimate_text_width(word) <= width
                    || word.starts_with(['。', '、', '）']) =>
            {
                line.push_str(word)
            }
            _ => lines.push(word.into()),
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

impl SvgImage {
    /// Adds a white background, `title` above and `footnotes` below, to make a standalone image.
    pub fn with_frame(self, title: &str, footnotes: &[String]) -> Self {
        let title = wrap_text(title, self.width / 1.25);
        let footnote_lines =
            footnotes.iter().flat_map(|text| wrap_text(text, self.width / 0.85)).collect_vec();
        let top = MARGIN_PX + 20.0 * title.len() as f64 + 6.0;
        let bottom = top + self.height + 14.0;
        let content = html! {
            rect width="100%" height="100%" fill="#fff" {}
            @for (index, line) in title.iter().enumerate() {
                text x=(MARGIN_PX) y=(MARGIN_PX + 14.0 + 20.0 * index as f64)
                    font-size="14" font-weight="bold" { (replace_control_chars(line)) }
            }
            g transform=(format_translate(MARGIN_PX, top)) { (self.content) }
            @for (index, line) in footnote_lines.iter().enumerate() {
                text x=(MARGIN_PX) y=(round_px(bottom + 14.0 * index as f64))
                    font-size="10" fill=(MUTED_COLOUR) { (replace_control_chars(line)) }
            }
        };
        Self {
            width: self.width + 2.0 * MARGIN_PX,
            height: bottom + 14.0 * footnote_lines.len() as f64,
            content,
        }
    }

    /// Returns the `svg` element, sized in pixels, with `label` as its accessible name.
    pub fn to_svg(&self, label: &str) -> Html {
        self.to_svg_with_size(label, [self.width, self.height].map(|pixels| pixels.ceil().to_string()))
    }

    /// Returns the `svg` element with the physical width `width_mm`, which layout programs preserve.
    pub fn to_svg_in_mm(&self, label: &str, width_mm: f64) -> Html {
        let height_mm = round_px(width_mm * self.height.ceil() / self.width.ceil());
        self.to_svg_with_size(label, [width_mm, height_mm].map(|length| format!("{length}mm")))
    }

    fn to_svg_with_size(&self, label: &str, [outer_width, outer_height]: [String; 2]) -> Html {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(outer_width) height=(outer_height)
                viewBox={ "0 0 " (width) " " (height) }
                role="img" aria-label=(replace_control_chars(label))
                    font-family=(FONTS) font-size=(FONT_SIZE) fill=(TEXT_COLOUR) { (self.content) }
        }
    }
}
