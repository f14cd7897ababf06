//! Tests reading population tables. The layouts follow e-Stat and the resident register; the values are fictitious.

use idokoro_areas::{Atlas, Level};
use idokoro_pipeline::Population;
use idokoro_schema::{Input, JobError, ReadErrorKind};

fn read_population(table: &str) -> Result<Population, ReadErrorKind> {
    let (bytes, ..) = encoding_rs::SHIFT_JIS.encode(table);
    Population::from_input(Input::from_bytes("people.csv", bytes.into_owned()), &Atlas::get_japan()).map_err(
        |load_error| {
            let JobError::Read(error) = load_error else { panic!("{load_error}") };
            error.cause
        },
    )
}

#[track_caller]
fn read_two_city_populations(table: &str) -> [Option<u64>; 2] {
    let (atlas, population) = (Atlas::get_japan(), read_population(table).expect("reading succeeds"));
    ["01202", "18201"].map(|code| {
        population.list_by_area(&atlas)[atlas.table().find_by_code(code).expect("a code").index()]
    })
}

#[test]
fn the_total_is_found_in_each_layout() {
    let layouts = [
        "code,population\n1202,250000\n18201,260000\n",
        "北海道函館市,250000\n福井市,260000\n",
        // Wide, under a title, with the whole country first.
        "統計名：,国勢調査\n表題：,男女別人口\n\n調査年 コード,調査年,地域 コード,地域,/項目,A110101_総人口（男）【人】,A1101_総人口【人】\n\
         2020100000,2020年度,00000,全国,,\"60,000,000\",\"126,000,000\"\n\
         2020100000,2020年度,01202,北海道 函館市,,\"110,000\",\"250,000\"\n\
         2020100000,2020年度,18201,福井県 福井市,,\"120,000\",\"260,000\"\n",
        // Long, with a row for each sex.
        "cat01_code,男女,area_code,地域,unit,value\n1,男,01202,函館市,人,110000\n0,総数,01202,函館市,人,250000\n\
         0,総数,18201,福井市,人,260000\n2,女,18201,福井市,人,140000\n",
        // Two rows of headings, and codes with a check digit.
        "団体コード,都道府県名,市区町村名,人口,人口,人口,世帯数\n,,,男,女,計,計\n\
         012025,北海道,函館市,110000,140000,250000,130000\n182010,福井県,福井市,120000,140000,260000,100000\n",
        // Codes before names, and a city as it was before a merger.
        "都道府県名,都道府県・市区町村名,総数,男\n01_北海道,01202_函館市,250000,110000\n\
         01_北海道,01202_（旧：函館市）,240000,100000\n18_福井県,18201_福井市,260000,120000\n",
        // The census, with the codes of an earlier year first.
        "2000年_地域コード,2020年_地域コード,地域名,総数\n01203,01202,0001_函館市,250000\n18201,18201,0002_福井市,260000\n",
        // SSDSE.
        "SSDSE-A-2025,Prefecture,Municipality,A1101,A110101\n年度,年度,年度,2020,2020\n\
         地域コード,都道府県,市区町村,総人口,総人口（男）\nR01202,北海道,函館市,250000,110000\nR18201,福井県,福井市,260000,120000\n",
        // As many prefectures as municipalities.
        "都道府県,市区町村,総人口\n北海道,函館市,250000\n福井県,福井市,260000\n",
    ];
    for table in layouts {
        assert_eq!(read_two_city_populations(table), [Some(250_000), Some(260_000)], "{table}");
    }
}

#[test]
fn rejects_ambiguous_or_missing_population() {
    let two_years = "year,code,population\n2015,18201,265000\n2020,18201,260000\n2020,18202,64000\n";
    assert_eq!(read_population(two_years), Err(ReadErrorKind::SeveralPopulations("18201".into())));
    assert_eq!(read_population("code,men,women\n18201,1,2\n18202,3,4\n"), Err(ReadErrorKind::NoPopulation));
    assert_eq!(read_population("state,population\nOhio,11\nIowa,3\n"), Err(ReadErrorKind::NoPopulation));
}

#[test]
fn a_prefecture_has_its_own_row_or_the_sum_of_all_its_areas() {
    let (areas, prefectures) = (Atlas::get_japan(), Atlas::get_japan().merge_to_level(Level::Prefecture));
    let fukui_areas = areas.table().iter().filter(|(_, area)| area.code.starts_with("18"));
    let rows: String = fukui_areas.map(|(_, area)| format!("{},10\n", area.code)).collect();
    let population =
        read_population(&format!("code,population\n{rows}17201,400\n16000,900\n")).expect("reading succeeds");
    // Toyama, Ishikawa and Fukui.
    assert_eq!(population.list_by_area(&prefectures)[15..18], [Some(900), None, Some(170)]);
}

#[test]
fn stated_unit_scales_counts() {
    for table in [
        "code,総人口（千人）\n01202,250\n18201,260\n",
        "code,\"人口(1,000人)\"\n01202,250.0\n18201,260\n",
        "code,総人口【百万人】\n01202,0.25\n18201,0.26\n",
        "code,population_thousands\n01202,250\n18201,260\n",
        "Population in thousands\ncode,2020\n01202,250\n18201,260\n",
        "人口の推移,,（単位：万人）\ncode,総人口,世帯\n01202,25,13\n18201,26,10\n",
        "code,総人口\n,千人\n01202,250\n18201,260\n",
        "code,unit,value\n01202,千人,250\n18201,万人,26\n",
        "code,unit,value\n01202,Thousand persons,250\n18201,Persons,260000\n",
    ] {
        assert_eq!(read_two_city_populations(table), [Some(250_000), Some(260_000)], "{table}");
    }
}

#[test]
fn unrelated_unit_does_not_scale_counts() {
    for table in [
        "人口5万人以上の市\ncode,総人口\n01202,250000\n18201,260000\n",
        "Cities under 1 million\ncode,population\n01202,250000\n18201,260000\n",
        "code,総人口,出生率（人口千人当たり）,観光客（千人）\n01202,250000,5,900\n18201,260000,7,400\n",
        "単位：千人\ncode,総人口（人）\n01202,250000\n18201,260000\n",
        "code,規模,総人口\n01202,20万人,250000\n18201,20万人,260000\n",
    ] {
        assert_eq!(read_two_city_populations(table), [Some(250_000), Some(260_000)], "{table}");
    }
}

#[test]
fn an_xls_workbook_is_read() {
    let (atlas, input) =
        (Atlas::get_japan(), Input::from_bytes("population.xls", crate::harness::read_xls("population")));
    let residents = Population::from_input(input, &atlas).expect("the table is valid").list_by_area(&atlas);
    assert_eq!(residents.into_iter().flatten().collect::<Vec<_>>(), [250_000, 260_500]);
}
