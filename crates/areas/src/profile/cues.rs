//! Classifies the words around a place name that indicate whether it is the writer's home. The lists are
//! model-written.

/// The writer's relation to a place, as the surrounding words indicate it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    None,
    Home,
    Near,
    /// A place of work or study, or one that is often visited.
    Visited,
    Past,
    /// A place that is negated, wished for or only figurative.
    Elsewhere,
}

/// Each cue, with the words that precede the name and those that follow it. `_` denotes a space.
const CUE_WORDS: [(Cue, &str, &str); 5] = [
    (
        Cue::Elsewhere,
        "心は 気持ちは 魂は 脳内 夢は not not_in heart_in heart_is_in dreaming_of anywhere_but",
        "以外 ではない じゃない ではありません に行きたい へ行きたい 行きたい に住みたい 住みたい に帰りたい に憧れ が好き 好き 大好き ファン 県外 府外",
    ),
    (
        Cue::Past,
        "元 旧 出身 出身は 生まれは 実家は from ex formerly previously born_in raised_in",
        "出身 生まれ 生れ うまれ 育ち そだち 産 から born native",
    ),
    (
        Cue::Visited,
        "たまに ときどき 職場は 勤務地 sometimes often work_in working_in",
        "勤務 在勤 在学 通勤 通学 に出没 出没 で働",
    ),
    (
        Cue::Home,
        "現 現在 今は いまは 現在は now now_in living_in live_in lives_in based_in currently currently_in",
        "在住 住み 住まい 暮らし に住 に在住 based",
    ),
    (
        Cue::Near,
        "ほぼ near around outside outside_of close_to greater",
        "近郊 近辺 周辺 付近 近く の近く の隣 のとなり 寄り 郊外 方面 area suburbs",
    ),
];

impl Cue {
    /// Returns the cue for a name that stands between the texts `before` and `after`.
    pub fn from_context(before: &str, after: &str) -> Self {
        let is_separator = |c: char| !c.is_alphanumeric();
        let before = before.to_lowercase().replace(' ', "_");
        let after = after.to_lowercase();
        let (before, after) =
            (before.trim_end_matches(is_separator), after.trim_start_matches([' ', '-', '(']));
        let precedes = |word: &str| {
            before.strip_suffix(word).is_some_and(|remainder| !is_inside_word(remainder.chars().last(), word))
        };
        let follows = |word: &str| {
            after.strip_prefix(word).is_some_and(|remainder| !is_inside_word(remainder.chars().next(), word))
        };
        // In 大阪出身東京在住, 出身 belongs to the name before it.
        let following_cue = CUE_WORDS.iter().find(|(_, _, words)| words.split(' ').any(follows));
        let find_preceding_cue = || CUE_WORDS.iter().find(|(_, words, _)| words.split(' ').any(precedes));
        following_cue.or_else(find_preceding_cue).map_or(Self::None, |&(cue, ..)| cue)
    }

    /// Returns the probability that a place with this cue is the home, if the text names no other place.
    pub fn get_weight(self) -> f32 {
        match self {
            Self::None | Self::Home => 1.0,
            Self::Near => 0.7,
            Self::Visited => 0.3,
            Self::Past => 0.15,
            Self::Elsewhere => 0.0,
        }
    }

    /// Returns whether the cue is consistent with living in or near the place.
    pub fn is_home(self) -> bool {
        matches!(self, Self::None | Self::Home | Self::Near)
    }
}

/// Returns whether the English `word` is part of a longer word, given the `adjacent` character.
fn is_inside_word(adjacent: Option<char>, word: &str) -> bool {
    word.is_ascii() && adjacent.is_some_and(|c| c.is_ascii_alphanumeric())
}

/// Returns whether `text` ends with a Japanese cue, which the address parser would take for a street.
pub(super) fn ends_with_japanese_suffix_cue(text: &str) -> bool {
    let mut words = CUE_WORDS.iter().flat_map(|(_, _, words)| words.split(' '));
    words.any(|word| !word.is_ascii() && text.ends_with(word))
}

/// Returns whether `text` starts with a cue word that follows a name.
pub(super) fn starts_with_suffix_cue(text: &str) -> bool {
    CUE_WORDS.iter().flat_map(|(_, _, words)| words.split(' ')).any(|word| text.starts_with(word))
}

/// Returns whether `text` ends with a cue word that precedes a name or follows an earlier one.
pub(super) fn ends_with_cue(text: &str) -> bool {
    let mut words = CUE_WORDS.iter().flat_map(|(_, before, after)| before.split(' ').chain(after.split(' ')));
    words.any(|word| text.ends_with(word))
}

/// Returns whether the lowercase English `word` is part of a cue.
pub(super) fn is_cue_word(word: &str) -> bool {
    let mut words =
        CUE_WORDS.iter().flat_map(|(_, before, after)| before.split([' ', '_']).chain(after.split(' ')));
    words.any(|cue_word| cue_word == word)
}
