//! Tests which input slot a dropped file is assigned to, and when the assignment is ambiguous.

use idokoro_pipeline::detect_slots;
use idokoro_schema::Placement::{Ambiguous, Detected, Recorded};
use idokoro_schema::{
    DroppedFile, FileSpec, Input, InputConfig, InputKind, Placement, Slot, Source, plan_placements,
};

const EDGES: &str = "source,target\na,b\n";
const LABELS: &str = "user,area\na,13101\n";
const POSTS: &str = "user,text\na,hello\n";
const LABELS_SLOT: Slot = Slot::Data(InputKind::Labels);
const AREAS_SLOT: Slot = Slot::Data(InputKind::Areas);

/// Plans a drop of `files`, as names and contents, while a record of `recorded_files` is open.
fn plan_drop(files: &[(&str, &str)], recorded_files: &[(InputKind, &str)]) -> Vec<Placement> {
    let detect_file = |&(name, content): &(&str, &str)| DroppedFile {
        name: name.into(),
        tables: detect_slots(|| Input::from_bytes(name, content)).unwrap_or_default(),
    };
    let specs = recorded_files
        .iter()
        .map(|&(kind, name)| (kind, FileSpec { name: name.into(), choice: Default::default() }));
    let record = (!recorded_files.is_empty()).then(|| InputConfig::new(Source::Files(specs.collect())));
    let files: Vec<_> = files.iter().map(detect_file).collect();
    plan_placements(&files, record.as_ref()).into_iter().map(|(_, placement)| placement).collect()
}

#[test]
fn file_matching_two_slots_is_ambiguous() {
    for (content, expected) in [
        ("user,area,probability\na,13101,0.5\n", vec![Slot::Predictions, LABELS_SLOT]),
        ("user,pred_area\na,13101\n", vec![Slot::Predictions, LABELS_SLOT]),
        (
            "code,name,lat,lon,population\n13101,千代田区,35.69,139.75,66000\n",
            vec![Slot::Population, AREAS_SLOT],
        ),
        ("市区町村コード,緯度,経度,総人口\n13101,35.69,139.75,66000\n", vec![Slot::Population, AREAS_SLOT]),
        ("user,location\na,on the moon\n", vec![LABELS_SLOT, Slot::Data(InputKind::Profiles)]),
    ] {
        assert_eq!(plan_drop(&[("1.csv", content)], &[]), [Ambiguous(expected)], "{content}");
    }
}

#[test]
fn file_matching_one_slot_is_detected() {
    for (name, content, expected) in [
        ("1.csv", EDGES, Slot::Data(InputKind::Edges)),
        ("1.csv", LABELS, LABELS_SLOT),
        ("1.csv", "user,home\na,渋谷区\nb,港区\nc,13101\nd,那覇市\n", LABELS_SLOT),
        ("1.csv", "code,name,lat,lon\nA,Alpha,35.69,139.75\n", AREAS_SLOT),
        ("1.csv", "code,population\n13101,66000\n", Slot::Population),
        ("predictions.csv", "user,area,probability\na,13101,0.5\n", Slot::Predictions),
    ] {
        assert_eq!(plan_drop(&[(name, content)], &[]), [Detected(expected)], "{content}");
    }
}

#[test]
fn two_files_for_one_slot_are_both_ambiguous() {
    let posts = Ambiguous(vec![Slot::Data(InputKind::Posts)]);
    let placements = plan_drop(&[("1.csv", POSTS), ("2.csv", EDGES), ("3.csv", POSTS)], &[]);
    assert_eq!(placements, [posts.clone(), Detected(Slot::Data(InputKind::Edges)), posts]);
    let labels = Ambiguous(vec![LABELS_SLOT, Slot::Predictions]);
    assert_eq!(plan_drop(&[("1.csv", LABELS), ("2.csv", LABELS)], &[]), [labels.clone(), labels]);
    let prediction_placements = plan_drop(&[("answers-a.csv", LABELS), ("answers-b.csv", LABELS)], &[]);
    assert_eq!(prediction_placements, [Detected(Slot::Predictions), Detected(Slot::Predictions)]);
}

#[test]
fn recorded_files_are_assigned_to_recorded_slots() {
    let record = [
        (InputKind::Labels, "data/estimates.csv"),
        (InputKind::Predictions(2), r"C:\data\mine.csv"),
        (InputKind::Bots, "x.txt"),
    ];
    let placements = plan_drop(&[("mine.csv", LABELS), ("estimates.csv", LABELS), ("x.txt", "")], &record);
    assert_eq!(placements, [InputKind::Predictions(2), InputKind::Labels, InputKind::Bots].map(Recorded));
    assert_eq!(
        plan_drop(&[("answers.csv", LABELS)], &record),
        [Detected(Slot::Data(InputKind::Predictions(2)))]
    );

    let one_path = [(InputKind::Edges, "data.zip"), (InputKind::Labels, "data.zip")];
    assert_eq!(
        plan_drop(&[("data.zip", "")], &one_path),
        [InputKind::Edges, InputKind::Labels].map(Recorded)
    );
    let two_paths = [(InputKind::Edges, "a/data.csv"), (InputKind::Labels, "b/data.csv")];
    assert_eq!(
        plan_drop(&[("data.csv", LABELS)], &two_paths),
        [Ambiguous(vec![Slot::Data(InputKind::Edges), LABELS_SLOT])]
    );
}
