//! Applies the pseudonyms of the exported tables to import reports and explanations.

use std::borrow::Cow;

use idokoro_engine::CaseExplanation;
use idokoro_schema::{IdKind, IdMode, ImportReport, Note};

use super::id_mode::IdFormatter;

/// Returns the value of `note` under `id_mode`. With pseudonyms, a value that is not an id becomes empty, because it
/// may be a whole row, an address or exact coordinates.
pub fn pseudonymize_note(note: &Note, id_mode: IdMode) -> Cow<'_, str> {
    match note.id_kind {
        Some(IdKind::User) => IdFormatter::for_users(id_mode).format_id(&note.value),
        Some(IdKind::Post) => IdFormatter::for_posts(id_mode).format_id(&note.value),
        None if id_mode == IdMode::Ids => note.value.as_str().into(),
        None => "".into(),
    }
}

/// Returns the pairs of similar user ids in `import`, formatted under `id_mode`.
pub fn pseudonymize_lookalikes(import: &ImportReport, id_mode: IdMode) -> Vec<[String; 2]> {
    let format_id = |id: &String| IdFormatter::for_users(id_mode).format_id(id).into_owned();
    import.lookalikes.iter().map(|pair| pair.each_ref().map(format_id)).collect()
}

/// With pseudonyms, replaces the ids in `explanation`, and removes its times and all of its text except place names.
pub fn pseudonymize_explanation(explanation: CaseExplanation, id_mode: IdMode) -> CaseExplanation {
    let format_user_id = |id: &str| IdFormatter::for_users(id_mode).format_id(id).into_owned();
    let format_post_id = |id: &str| IdFormatter::for_posts(id_mode).format_id(id).into_owned();
    if id_mode == IdMode::Ids {
        explanation
    } else {
        explanation.pseudonymize(&format_user_id, &format_post_id)
    }
}
