//! Exports with one row per area. Small counts are suppressed and the rest rounded, to protect individuals.

use std::io::Write;

use geo::orient::Direction;
use geo::{Orient, Point};
use geojson::{Feature, FeatureCollection, Geometry};
use idokoro_analysis::{
    AreaTotalsView, LocatedCases, MinCount, PublishedArea, PublishedConfusionCounts, Totals, compute_fraction,
};
use idokoro_areas::{AreaId, Atlas, Lang};
use idokoro_engine::{Breakdown, Task, Variant};
use idokoro_schema::JobError;

use super::totals::{format_total, list_headings};
use super::{Sheet, Value};

/// The code of the last row, and the name of the GeoJSON member, that counts the cases without an estimate.
pub(super) const UNLOCATED: &str = "unlocated";

/// The publishable counts for every area of an atlas, for export as a table or as GeoJSON.
pub struct AreaSheet<'a> {
    atlas: &'a Atlas,
    task: Task,
    variant: Variant,
    columns: Vec<&'static str>,
    /// The values of `columns` for each area, indexed by `AreaId`.
    counts: Vec<Vec<Value<'a>>>,
    /// The number of predicted cases without a best guess, unless it is zero or suppressed.
    unlocated: Option<u32>,
}

impl<'a> AreaSheet<'a> {
    /// Builds the per-area counts, recall and precision of an evaluation, suppressing counts below `min`.
    pub fn from_evaluation(
        atlas: &'a Atlas,
        &Breakdown { task, variant, counts: ref confusion_counts, .. }: &Breakdown,
        min: MinCount,
    ) -> Self {
        let published = PublishedConfusionCounts::new(confusion_counts, atlas.table(), min);
        let counts = published.iter_areas().map(|PublishedArea { residents, placed, correct }| {
            let ratios = [residents, placed].map(|total| compute_fraction(correct, total).into());
            [residents, placed, correct].map(Value::from).into_iter().chain(ratios).collect()
        });
        let columns: &[_] = match task {
            Task::Homes => &["residents", "placed", "right", "recall", "precision"],
            Task::Posts => &["sent", "placed", "right", "recall", "precision"],
        };
        Self { atlas, task, variant, columns: columns.into(), counts: counts.collect(), unlocated: None }
    }

    /// Builds the per-area rows for `totals`, which cover a subset of the cases in `located`.
    pub fn from_totals(totals: &Totals, located: &LocatedCases, by_area: AreaTotalsView<'a>) -> Self {
        Self {
            atlas: by_area.atlas,
            task: located.data.get_task(),
            variant: located.variant,
            columns: list_headings(by_area),
            counts: by_area
                .atlas
                .table()
                .iter_ids()
                .map(|area| format_total(by_area, totals, area))
                .collect(),
            unlocated: by_area.publish_unlocated(totals),
        }
    }

    /// Converts the counts to a table with one row per area, named in `lang`, and one for any unlocated cases.
    pub fn into_sheet(self, lang: Lang) -> Sheet<'a> {
        let (areas, method) = (self.atlas.table(), Value::from(self.variant.method.get_info().name));
        let (names, variant) = match self.task {
            Task::Homes => {
                (["method", "relation"], [method, self.variant.relation.map(|it| it.to_string()).into()])
            }
            Task::Posts => (["method", "alpha"], [method, self.variant.alpha.into()]),
        };
        let columns = [&["code", "name", "parent", "lat", "lon"], names.as_slice(), &self.columns].concat();
        let unlocated = self.unlocated.map(|cases| {
            let blank = || Value::from(None::<usize>);
            let mut row = vec![UNLOCATED.into(), blank(), blank(), blank(), blank()];
            row.extend(variant.clone().into_iter().chain([cases.into()]));
            row.resize_with(columns.len(), blank);
            row
        });
        let rows = areas.iter().zip(self.counts).map(move |((_, area), counts)| {
            let names =
                [area.code.as_str(), area.name.get(lang), areas[area.parent].get(lang)].map(Value::from);
            let centre = [area.centre.lat, area.centre.lon].map(Value::from);
            names.into_iter().chain(centre).chain(variant.clone()).chain(counts).collect()
        });
        Sheet::new(columns, rows.chain(unlocated))
    }

    /// Writes one GeoJSON feature per area to `out`. An area without a boundary is written as its centre point.
    ///
    /// `is_synthetic` and a non-empty `changed_settings` each add a property to every feature.
    pub fn write_geojson(
        self,
        lang: Lang,
        is_synthetic: bool,
        changed_settings: &str,
        out: &mut dyn Write,
    ) -> Result<(), JobError> {
        let (atlas, unlocated) = (self.atlas, self.unlocated);
        let build_geometry = |area: AreaId| match atlas.shapes().map(|shapes| shapes.get_outline(area)) {
            Some(outline) if !outline.0.is_empty() => Geometry::from(&outline.orient(Direction::Default)),
            _ => Geometry::from(&Point::from(atlas.table()[area].centre)),
        };
        let rows = atlas.table().iter_ids().zip(
            self.into_sheet(lang)
                .with_changed_settings(changed_settings)
                .with_synthetic_flag(is_synthetic)
                .into_objects(),
        );
        let features = rows.map(|(area, row)| Feature {
            geometry: Some(build_geometry(area)),
            properties: Some(row),
            ..Feature::default()
        });
        let credit =
            atlas.as_built_in().map(|atlas| ("attribution".into(), atlas.get_attribution(lang).into()));
        let members = credit.into_iter().chain(unlocated.map(|cases| (UNLOCATED.into(), cases.into())));
        let collection = FeatureCollection {
            bbox: None,
            features: features.collect(),
            foreign_members: Some(members.collect()),
        };
        serde_json::to_writer(out, &collection).map_err(JobError::from_write_error)
    }
}
