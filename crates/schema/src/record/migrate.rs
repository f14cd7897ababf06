//! Migrates a run record from an earlier format version to the current one.

use serde_json::{Value, json};

/// The migrations in order. The one at index `i` converts format version `i + 1` to `i + 2`.
const MIGRATIONS: [fn(&mut Value) -> Option<()>; 4] =
    [migrate_v1_to_v2, migrate_v2_to_v3, migrate_v3_to_v4, migrate_v4_to_v5];

pub(super) const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32 + 1;

/// Migrates `record` from `version` to the current format. Returns `None` if it lacks a field of its version.
pub(super) fn migrate_to_current(mut record: Value, version: u32) -> Option<Value> {
    MIGRATIONS.iter().skip(version.checked_sub(1)? as usize).try_for_each(|step| step(&mut record))?;
    record["format_version"] = FORMAT_VERSION.into();
    Some(record)
}

/// Version 2 adds jobs on posts, so `study` is nested in `job`. It also adds a grid, and settings for `learned`.
fn migrate_v1_to_v2(record: &mut Value) -> Option<()> {
    let record = record.as_object_mut()?;
    let mut study = record.remove("study")?;
    let added = [("confidence", json!({ "aim": "area", "least_probability": 0.0 })), ("without", json!([]))];
    study.as_object_mut()?.extend(added.map(|(name, value)| (name.into(), value)));
    record.get_mut("setup")?.as_object_mut()?.insert("grid".into(), Value::Null);
    let job = record.get("job")?.as_str()?.to_owned();
    record.insert("job".into(), json!({ job: study }));
    Some(())
}

/// Version 3 adds revisions, which were all 1 until then, and a digest of each result's predictions. Its `job` has a
/// task and a goal, and its `study` has no nested groups of settings.
fn migrate_v2_to_v3(record: &mut Value) -> Option<()> {
    let (kind, study) = record.get("job")?.as_object()?.iter().next()?;
    let ((task, goal), mut study) = (kind.split_once('-')?, study.as_object()?.clone());
    for group in ["vote_limits", "confidence", "fixed"] {
        if let Some(Value::Object(settings)) = study.remove(group) {
            study.extend(settings);
        }
    }
    let renamed = [
        ("least_neighbours", "min_neighbours"),
        ("most_neighbours", "max_neighbours"),
        ("least_votes", "min_votes"),
        ("least_probability", "min_confidence"),
    ];
    for (old_key, new_key) in renamed {
        if let Some(value) = study.remove(old_key) {
            study.insert(new_key.into(), value);
        }
    }
    record["job"] = json!({ "task": task, "goal": goal, "study": study });
    record.as_object_mut()?.insert("revisions".into(), json!({}));
    for result in record.get_mut("results")?.as_array_mut()? {
        result.as_object_mut()?.extend([("revision".into(), json!(1)), ("digest".into(), Value::Null)]);
    }
    Some(())
}

/// Version 4 names the built-in atlas, and may list a fixed split and imported predictions among its files.
fn migrate_v3_to_v4(record: &mut Value) -> Option<()> {
    let setup = record.get_mut("setup")?.as_object_mut()?;
    setup.extend([("atlas".into(), json!("japan")), ("compared".into(), json!({}))]);
    Some(())
}

/// Version 5 has a time zone. Earlier runs used +09:00 on every atlas, which is now the default only in Japan.
fn migrate_v4_to_v5(record: &mut Value) -> Option<()> {
    let setup = record.get_mut("setup")?.as_object_mut()?;
    let has_custom_areas = setup.get("source")?.pointer("/files/areas").is_some();
    let is_japan = setup.get("atlas")? == "japan" && !has_custom_areas;
    setup.insert("time_zone".into(), if is_japan { Value::Null } else { json!("+09:00") });
    Some(())
}
