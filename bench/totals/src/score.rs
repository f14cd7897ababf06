//! Compares estimated totals with the true ones.

use idokoro_analysis::{MinCount, Place, Totals};

/// Coverage is measured for true counts of at least this size.
const MIN_TRUE_COUNT: f64 = 10.0;

/// Sums over the sets of one kind, and over all seeds.
#[derive(Default)]
pub struct Score {
    set_count: usize,
    case_count: f64,
    /// The absolute errors of the estimates, and those of the labels alone.
    errors: [f64; 2],
    interval_count: usize,
    covering_count: usize,
    /// The number of true cases in the cells that a saved file shows.
    published_count: f64,
}

impl Score {
    pub const HEADINGS: &str = "Sets | Error | Labels alone | Ratio | Coverage | Intervals | Published";

    /// Adds the errors of one set. If the set has no labels, those of `overall_totals` are used.
    pub fn add_set(&mut self, estimate: &Totals, truth: &Totals, overall_totals: &Totals, places: &[Place]) {
        let count_known =
            |totals: &Totals| places.iter().map(|&place| totals.get(place).known.cases).sum::<u32>();
        let labels = if count_known(estimate) > 0 { estimate } else { overall_totals };
        let size: f64 = places.iter().map(|&place| truth.get(place).expected).sum();
        let scale = size / f64::from(count_known(labels));
        self.set_count += 1;
        self.case_count += size;
        for &place in places {
            let (total, true_count) = (estimate.get(place), truth.get(place).expected);
            self.errors[0] += (total.expected - true_count).abs();
            self.errors[1] += (scale * f64::from(labels.get(place).known.cases) - true_count).abs();
            if let Some([low, high]) = total.interval.filter(|_| true_count >= MIN_TRUE_COUNT) {
                self.interval_count += 1;
                self.covering_count += usize::from((low - 1e-6..=high + 1e-6).contains(&true_count));
            }
            if estimate.publish_total(place, MinCount::DEFAULT).expected.is_some() {
                self.published_count += true_count;
            }
        }
    }

    /// Formats the columns of [`HEADINGS`](Self::HEADINGS). An error is a total variation distance.
    pub fn format_row(&self, seed_count: u64) -> String {
        let [error, label_error] = self.errors.map(|sum| sum / self.case_count / 2.0);
        format!(
            "{} | {error:.3} | {label_error:.3} | {:.2} | {:.3} | {} | {:.3}",
            self.set_count as u64 / seed_count,
            error / label_error,
            self.covering_count as f64 / self.interval_count as f64,
            self.interval_count,
            self.published_count / self.case_count,
        )
    }
}
