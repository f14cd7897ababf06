//! Hides most labels of real data sets at random, and compares the estimated totals with the true ones.

mod scenario;
mod score;
mod sets;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use idokoro_analysis::{LocatedCases, Place};
use idokoro_areas::Lang;
use itertools::Itertools;

use self::scenario::{Dataset, SCENARIOS};
use self::score::Score;
use self::sets::{Totals, UserSets};

#[derive(Parser)]
struct Arguments {
    /// The directory that holds fukui-visits, quake-reports, geotext and brightkite-japan
    data_directory: PathBuf,
    /// The number of random draws of the labels
    #[arg(long, default_value_t = 20)]
    seeds: u64,
    /// Run only these scenarios
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Use one of two fixed halves of the users, 0 or 1
    #[arg(long)]
    half: Option<u8>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    println!("| Scenario | Kind | {} |", Score::HEADINGS);
    for scenario in &SCENARIOS {
        if arguments.only.is_empty() || arguments.only.iter().any(|name| name == scenario.name) {
            run_scenario(
                &Dataset::from_directory(scenario, &arguments.data_directory, arguments.half)?,
                arguments.seeds,
            )?;
        }
    }
    Ok(())
}

fn run_scenario(dataset: &Dataset, seed_count: u64) -> Result<()> {
    let (name, sets, complete) = (dataset.scenario.name, UserSets::new(dataset), dataset.locate_cases(None)?);
    let (areas, truth) = (complete.get_areas(), sets.estimate_totals(dataset, &complete));
    let places = match dataset.scenario.by_parent {
        true => areas.iter_parent_ids().map(Place::Parent).collect_vec(),
        false => areas.iter_ids().map(Place::Area).collect_vec(),
    };
    let (mut scores, mut changes, mut shift_count) = (BTreeMap::<_, Score>::new(), Vec::new(), 0);
    for seed in 0..seed_count {
        let located = dataset.locate_cases(Some(seed))?;
        let estimates = sets.estimate_totals(dataset, &located);
        let overall_totals = &estimates[&("everyone", String::new())];
        for (key, true_totals) in &truth {
            let estimate = estimates.get(key).cloned().unwrap_or_default();
            for kind in [key.0, "all"] {
                scores.entry(kind).or_default().add_set(&estimate, true_totals, overall_totals, &places);
            }
        }
        changes.extend(compute_tokyo_change(&estimates, &located));
        shift_count += usize::from(located.has_label_shift());
    }
    for (kind, score) in scores {
        println!("| {name} | {kind} | {} |", score.format_row(seed_count));
    }
    eprintln!("{name}: label shift was detected for {shift_count} of {seed_count} seeds");
    if let Some(true_change) = compute_tokyo_change(&truth, &complete) {
        let mean = changes.iter().sum::<f64>() / changes.len() as f64;
        eprintln!(
            "{name}: Greater Tokyo's share changed by {true_change:+.2} points; the mean estimate is {mean:+.2}"
        );
    }
    Ok(())
}

/// Returns the change in Greater Tokyo's share from 2023 to 2024, in points, if the data has those years.
fn compute_tokyo_change(totals: &Totals, located: &LocatedCases) -> Option<f64> {
    const GREATER_TOKYO: [&str; 4] = ["Saitama", "Chiba", "Tokyo", "Kanagawa"];
    let areas = located.get_areas();
    let compute_share = |year: &str| {
        let totals = totals.get(&("april-to-december", year.to_owned()))?;
        let parents =
            areas.iter_parent_ids().filter(|&parent| GREATER_TOKYO.contains(&areas[parent].get(Lang::En)));
        let count: f64 = parents.map(|parent| totals.get(Place::Parent(parent)).expected).sum();
        Some(100.0 * count / totals.get(Place::Anywhere).expected)
    };
    Some(compute_share("2024")? - compute_share("2023")?)
}
