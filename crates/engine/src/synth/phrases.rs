//! Holds the phrases from which synthetic posts and profiles are built.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

/// Sentences that name no place, although some contain a surname or common word that matches a place name.
pub(super) const FILLER_SENTENCES: [&str; 24] = [
    "おはようございます。",
    "今日もいい天気ですね。",
    "電車が少し遅れているみたい。",
    "お昼はラーメンにしました！",
    "そろそろ帰ろうかな。",
    "会議が長引いてお腹がすいた。",
    "新しいカフェを見つけた。",
    "急に雨が降ってきたけど傘がない。",
    "明日は早起きしないといけない。",
    "久しぶりに友だちと会えてうれしい。",
    "この曲ずっと聴いてる。",
    "レポートがまだ終わらない。",
    "人が多くてびっくりした。",
    "コーヒーを飲んでひと休み。",
    "夕焼けがきれいだった。",
    "山口さんに本を借りた。",
    "風が冷たくなってきましたね。",
    "行列に並んで三十分たった。",
    "写真をたくさん撮りました。",
    "今夜は鍋にしよう。",
    "道に迷ったかもしれない。",
    "宮崎先生の話がおもしろかった。",
    "買い物しすぎて荷物が重い。",
    "おつかれさまでした。",
];

/// Phrases that follow the name of the author's current location.
pub(super) const LOCAL_SUFFIXES: [&str; 6] =
    ["に着いた。", "でランチ。", "に来ています。", "は晴れ。", "を散歩中。", "で待ち合わせ。"];

/// Phrases that follow the name of a place where the author is not.
pub(super) const REMOTE_SUFFIXES: [&str; 3] = ["に行きたい。", "のお土産をもらった。", "のニュースを見た。"];

/// Profile locations that give no information about a home.
pub(super) const UNINFORMATIVE_LOCATIONS: [&str; 8] =
    ["日本", "Japan", "地球", "布団の中", "画面の向こう", "ひみつ", "127.0.0.1", "どこかの山奥"];

pub(super) const DESCRIPTIONS: [&str; 6] =
    ["", "", "猫とコーヒーが好きです。", "日々のことをつぶやきます。", "写真と散歩。", "社会人3年目。"];

pub(super) fn sample_phrase(phrases: &[&'static str], rng: &mut ChaCha8Rng) -> &'static str {
    phrases[rng.random_range(0..phrases.len() as u32) as usize]
}
