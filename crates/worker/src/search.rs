//! Searches for areas by any code or name that a label file may use, or by part of one.

use idokoro_areas::{AreaId, Atlas, Lang, Place, Resolution, code, fold_name};
use idokoro_report::items::format_area_name;
use idokoro_report::map::AreaScoped;
use itertools::Itertools;

use idokoro_protocol::AreaMatch;

const MAX_SUGGESTION_COUNT: usize = 8;

pub fn find_areas(atlas: &Atlas, text: &str, lang: Lang) -> Vec<AreaMatch> {
    let (gazetteer, areas, folded) = (atlas.gazetteer(), atlas.table(), fold_name(text));
    let describe_area = |area: AreaId| (format_area_name(areas, area, lang), vec![area]);
    let describe_place = |place: &Place| match place.areas[..] {
        [area] => describe_area(area),
        _ => (place.place_ref.name.get(lang).to_owned(), place.areas.clone()),
    };
    let codes = code::extract_digits(text)
        .into_iter()
        .flat_map(|digits| [code::parse_five_digit_code(&digits), code::parse_six_digit_code(&digits)]);
    let by_code = codes.flatten().chain([text.trim().to_owned()]).filter_map(|code| {
        match gazetteer.resolve_code(&code) {
            Resolution::Area(area) | Resolution::Successor(area) => Some(describe_area(area)),
            _ => None,
        }
    });
    let by_name = gazetteer
        .find_candidates(text)
        .places
        .into_iter()
        .chain(gazetteer.find_by_prefix(text))
        .map(describe_place);
    let by_substring = areas.iter_ids().filter(|&area| {
        let names = [
            areas[area].code.clone(),
            format_area_name(areas, area, Lang::Ja),
            format_area_name(areas, area, Lang::En),
        ];
        !folded.is_empty() && names.iter().any(|name| fold_name(name).contains(&folded))
    });
    let matches =
        by_code.chain(by_name).chain(by_substring.map(describe_area)).filter(|(_, ids)| !ids.is_empty());
    let suggestions = matches.unique_by(|(_, ids)| ids.clone()).take(MAX_SUGGESTION_COUNT);
    suggestions.map(|(name, ids)| AreaMatch { name, areas: AreaScoped::new(areas, ids) }).collect()
}
