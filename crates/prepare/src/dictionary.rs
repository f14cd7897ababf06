//! Compiles IPADIC and the gazetteer into the tokeniser's compressed dictionary.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use brotli::enc::BrotliEncoderParams;
use idokoro_text::{Entry, PLACE_CONTEXT_IDS, Rank, normalize_text};
use itertools::Itertools;
use vibrato::SystemDictionaryBuilder;

use crate::gazetteer::Gazetteer;

const PLACE_CONTEXT_ID: u16 = PLACE_CONTEXT_IDS[0];
/// The context ids of 名詞,固有名詞: general, personal, organisation, place and country names.
const PROPER_NOUNS: RangeInclusive<u16> = 1288..=1294;
/// 名詞,固有名詞,一般: a proper noun that is neither a person's nor an organisation's.
const OTHER_PROPER_NOUN: u16 = 1288;
/// About the mean of IPADIC's own place names.
const DEFAULT_COST: i16 = 8600;
/// A negative cost that makes the tokeniser prefer 千葉市 to 千葉 + 市, and longer official names to shorter ones.
const OFFICIAL_COST_PER_CHARACTER: i16 = -900;

/// The minimum cost of each word in each context. IPADIC's left and right context ids are always equal.
type Lexicon = BTreeMap<(String, u16), i16>;

pub fn build_dictionary(ipadic: &Path, gazetteer: &Gazetteer) -> Result<Vec<u8>> {
    let mut lexicon = read_lexicon(ipadic)?;
    add_missing_names(&mut lexicon, gazetteer);

    let mut rows = String::new();
    for ((word, context), cost) in &lexicon {
        let entry = gazetteer.get(word).filter(|_| *context == PLACE_CONTEXT_ID).map(Entry::to_string);
        let word = word.replace('"', "\"\"");
        writeln!(rows, "\"{word}\",{context},{context},{cost},{}", entry.unwrap_or_default())?;
    }
    let [matrix, characters, unknown] =
        ["matrix.def", "char.def", "unk.def"].map(|name| read_euc_jp(&ipadic.join(name)));
    let dictionary = SystemDictionaryBuilder::from_readers(
        rows.as_bytes(),
        matrix?.as_bytes(),
        characters?.as_bytes(),
        unknown?.as_bytes(),
    )?;

    let mut compiled = Vec::new();
    dictionary.write(&mut compiled)?;
    compress_brotli(&compiled)
}

pub fn compress_brotli(mut bytes: &[u8]) -> Result<Vec<u8>> {
    let mut compressed = Vec::new();
    let params = BrotliEncoderParams { quality: 11, lgwin: 24, ..Default::default() };
    brotli::BrotliCompress(&mut bytes, &mut compressed, &params)?;
    Ok(compressed)
}

/// Reads the IPADIC file at `path`, which is in EUC-JP.
pub fn read_euc_jp(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    Ok(encoding_rs::EUC_JP.decode(&bytes).0.into_owned())
}

fn read_lexicon(ipadic: &Path) -> Result<Lexicon> {
    let mut lexicon = Lexicon::new();
    for file in fs::read_dir(ipadic)? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "csv") {
            continue;
        }
        // Contractions such as 行きゃ are rare, and without them the download is under 4 MB.
        for line in read_euc_jp(&path)?.lines().filter(|line| !line.contains("仮定縮約")) {
            let (word, context, _, cost) = line.split(',').next_tuple().context("a short row in IPADIC")?;
            let (word, cost) = (normalize_text(word).trim().to_owned(), cost.parse()?);
            if !word.is_empty() {
                let min_cost = lexicon.entry((word, context.parse()?)).or_insert(cost);
                *min_cost = cost.min(*min_cost);
            }
        }
    }
    Ok(lexicon)
}

/// Adds the gazetteer's names to `lexicon`, except town names, most of which are also surnames or common nouns.
fn add_missing_names(lexicon: &mut Lexicon, gazetteer: &Gazetteer) {
    let collect_words = |is_selected: fn(u16) -> bool| {
        lexicon
            .keys()
            .filter(|(_, context)| is_selected(*context))
            .map(|(word, _)| word.clone())
            .collect::<BTreeSet<_>>()
    };
    let (known, common) =
        (collect_words(|_| true), collect_words(|context| !PROPER_NOUNS.contains(&context)));
    for (name, entry) in
        gazetteer.iter().filter(|(_, entry)| entry.candidates.iter().any(|meaning| meaning.rank < Rank::Town))
    {
        let (is_current, length) =
            (entry.candidates[0].rank <= Rank::Municipality, name.chars().count() as i16);
        let is_official = is_current && (entry.has_suffix || name.ends_with(['市', '区']));
        // Hiragana alone is more often a run of ordinary words than a minor place.
        let is_new = if is_current {
            !common.contains(name)
        } else {
            !known.contains(name) && !name.chars().all(|c| ('ぁ'..='ん').contains(&c))
        };
        let costs = [
            is_official.then_some(OFFICIAL_COST_PER_CHARACTER * length),
            (is_new && length > 1)
                .then_some(DEFAULT_COST)
                .filter(|_| !lexicon.contains_key(&(name.clone(), PLACE_CONTEXT_ID))),
            lexicon.remove(&(name.clone(), OTHER_PROPER_NOUN)),
            lexicon.get(&(name.clone(), PLACE_CONTEXT_ID)).copied(),
        ];
        lexicon
            .extend(costs.into_iter().flatten().min().map(|cost| ((name.clone(), PLACE_CONTEXT_ID), cost)));
    }
}
