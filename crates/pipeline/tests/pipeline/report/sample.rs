//! The stored sample in `static/sample` equals what the engine computes.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs, io};

use idokoro_engine::{DataRequirements, NoProgress, Task};
use idokoro_pipeline::{FileProvider, load_data};
use idokoro_report::map::Geometry;
use idokoro_report::sample::{SampleResult, create_initial_job, create_sample_setup};
use idokoro_schema::{Input, InputKind};
use idokoro_text::Dictionary;
use pollster::block_on;

const OUTDATED_MESSAGE: &str = "static/sample is out of date: run ./x sample";

struct NoFiles;

impl FileProvider for NoFiles {
    fn open(&self, _: InputKind, _: &str) -> io::Result<Input> {
        Err(io::ErrorKind::NotFound.into())
    }

    async fn load_dictionary(&self) -> Option<Arc<Dictionary>> {
        None
    }
}

/// Reads a stored file. If `UPDATE_SAMPLE` is set, the file is first replaced with `current`.
fn read_stored(file_name: &str, current: &[u8]) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../static/sample").join(file_name);
    if env::var_os("UPDATE_SAMPLE").is_some() {
        fs::write(&path, current).expect("the sample directory is writable");
    }
    fs::read(path).expect(OUTDATED_MESSAGE)
}

#[test]
fn stored_sample_is_current() {
    let setup = create_sample_setup();
    let loaded =
        block_on(load_data(&setup, Task::Homes, DataRequirements::WHOLE_GRAPH, &NoFiles, &NoProgress))
            .expect("the sample loads");
    let evaluation = block_on(loaded.data.evaluate(&create_initial_job(Task::Homes).study, &NoProgress))
        .expect("the sample is evaluated");
    let atlas = loaded.data.get_atlas();

    let map =
        postcard::to_vec(&(atlas.table(), Geometry::new(atlas).without_detail())).expect("encoding succeeds");
    let result =
        postcard::to_vec(&(&loaded.import, &evaluation.report, evaluation.compute_default_breakdown()))
            .expect("encoding succeeds");
    let (stored_map, stored_result) = (read_stored("map.bin", &map), read_stored("result.bin", &result));
    assert!(stored_map == map, "{OUTDATED_MESSAGE}");

    // The last bits of a p-value depend on the platform, so floats are compared to nine decimals.
    let format_rounded = |bytes: &[u8]| {
        format!("{:.9?}", postcard::from_bytes::<SampleResult>(bytes).expect(OUTDATED_MESSAGE))
    };
    assert!(format_rounded(&stored_result) == format_rounded(&result), "{OUTDATED_MESSAGE}");
}
