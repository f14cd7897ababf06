//! Reads a benchmark's fixed train, dev and test split.

use foldhash::HashMap;
use idokoro_areas::fold_name;
use idokoro_engine::{Data, FixedSplit, Partition, ProgressSink, Stage};
use idokoro_schema::{BenchmarkError, ColumnRole, JobError, Reason, make_excerpt};

use super::case_ids::CaseIds;
use crate::read::Reader;

pub(crate) async fn read_split(
    reader: &mut Reader,
    data: &Data,
    sink: &impl ProgressSink,
) -> Result<FixedSplit, JobError> {
    let (mut ids, mut partitions) = (CaseIds::new(data, reader)?, HashMap::default());
    let read_future = reader.for_each_row(Stage::ReadingLabels, sink, |fields, log| {
        let (id, cell) = (ids.read_id(fields)?, fields.get(ColumnRole::Split));
        let partition =
            parse_partition(cell).ok_or_else(|| BenchmarkError::UnknownPartition(make_excerpt(cell)))?;
        match partitions.insert(id, partition) {
            None => log.kept += 1,
            Some(existing) if existing == partition => {
                return Err(Reason::RepeatedId.with_id(ids.kind, id).into());
            }
            Some(_) => return Err(BenchmarkError::ConflictingPartitions(make_excerpt(id)).into()),
        }
        Ok(())
    });
    read_future.await?;
    ids.check_id_overlap(reader)?;

    let mut split = FixedSplit::default();
    for (id, partition) in partitions {
        match partition {
            Partition::Train => split.train.extend(ids.get_cases(id)),
            Partition::Test => split.test.extend(ids.get_cases(id)),
            Partition::Dev => {}
        }
    }
    Ok(split)
}

fn parse_partition(cell: &str) -> Option<Partition> {
    match &*fold_name(cell) {
        "train" | "training" | "学習" | "訓練" => Some(Partition::Train),
        "dev" | "development" | "val" | "valid" | "validation" | "開発" | "検証" => Some(Partition::Dev),
        "test" | "testing" | "評価" => Some(Partition::Test),
        normalized if normalized == fold_name("テスト") => Some(Partition::Test),
        _ => None,
    }
}
