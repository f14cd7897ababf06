//! Decodes bytes to text. `chardetng` detects the encoding and `encoding_rs` decodes it. Invalid bytes are an error
//! unless the user selected the encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, EUC_JP, Encoding, SHIFT_JIS, UTF_8, WINDOWS_1252};
use idokoro_schema::ReadErrorKind;

/// The encodings that are accepted from detection. A corrupt Japanese file is often detected as some other encoding.
const DETECTABLE_ENCODINGS: [&Encoding; 4] = [UTF_8, SHIFT_JIS, EUC_JP, WINDOWS_1252];

pub(super) struct TextDecoder {
    decoder: Decoder,
    /// Whether the user selected the encoding. Invalid bytes are then replaced with U+FFFD.
    is_user_selected: bool,
}

impl TextDecoder {
    /// Creates a decoder for the encoding `label` that the user selected.
    pub fn from_label(label: &str) -> Result<Self, ReadErrorKind> {
        let encoding = find_encoding(label).ok_or_else(|| ReadErrorKind::UnknownEncoding(label.into()))?;
        Ok(Self { decoder: encoding.new_decoder(), is_user_selected: true })
    }

    /// Detects the encoding of `sample`, which is the end of the file if `is_last`. An unreliable guess falls back to
    /// UTF-8, which fails at the first invalid byte.
    pub fn from_sample(sample: &[u8], is_last: bool) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, is_last);
        let guess = detector.guess(Some(b"jp"), Utf8Detection::Allow);
        let encoding =
            if DETECTABLE_ENCODINGS.contains(&guess) && !is_mostly_utf_8(sample) { guess } else { UTF_8 };
        Self { decoder: encoding.new_decoder(), is_user_selected: false }
    }

    /// Returns the name of the encoding in use. A byte order mark overrides the initial one.
    pub fn get_encoding_name(&self) -> &'static str {
        self.decoder.encoding().name()
    }

    /// Appends the decoded `bytes` to `text`. On failure, `text` ends where the invalid bytes start.
    pub fn decode_chunk(
        &mut self,
        bytes: &[u8],
        text: &mut String,
        is_last: bool,
    ) -> Result<(), ReadErrorKind> {
        // With this capacity, the decoder consumes all of the input.
        text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).ok_or(ReadErrorKind::LineTooLong)?);
        if self.is_user_selected {
            let _ = self.decoder.decode_to_string(bytes, text, is_last);
            return Ok(());
        }
        match self.decoder.decode_to_string_without_replacement(bytes, text, is_last).0 {
            DecoderResult::Malformed(..) => Err(ReadErrorKind::Undecodable(self.get_encoding_name().into())),
            DecoderResult::InputEmpty | DecoderResult::OutputFull => Ok(()),
        }
    }
}

/// Returns whether `sample` is UTF-8 apart from a few bytes. The detector rules out UTF-8 at one invalid byte, and
/// its alternative would garble all other text.
fn is_mostly_utf_8(sample: &[u8]) -> bool {
    let non_ascii_count = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let invalid_count: usize = sample.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    3 * invalid_count <= non_ascii_count
}

/// Returns the encoding for a `label` of the WHATWG Encoding Standard, or for its name in Python or R.
pub fn find_encoding(label: &str) -> Option<&'static Encoding> {
    let label = match label.to_lowercase().replace('_', "-").as_str() {
        "cp932" => "shift-jis".into(),
        "utf-8-sig" | "utf-8-bom" => "utf-8".into(),
        "latin-1" => "latin1".into(),
        label => label.to_owned(),
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}
