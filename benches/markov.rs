//! The workloads of the peer comparison, under criterion. Save them first, all or some:
//!
//! ```sh
//! benches/peers/run --write-only
//! cargo bench --features full --bench markov
//! ```

#[path = "peers/jobs.rs"]
mod jobs;

use std::cell::LazyCell;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use jobs::Workload;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/workloads");

/// Every workload is asked for its mean, and these for more.
const OTHER_TASKS: [(&str, &str); 4] = [
    ("dense-2000", "elimination"),
    ("classic", "cdf"),
    ("far-jumps-1e5", "cdf"),
    ("classic", "exact"),
];

fn saved_workloads() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(FOLDER).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "mtx" || ending == "json"));
    paths.sort();
    if paths.is_empty() {
        eprintln!("No workloads in {FOLDER}: save them with `benches/peers/run --write-only`.");
    }
    paths
}

fn workloads(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("markov");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    for path in saved_workloads() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        // Read only if the filter on the command line lets a benchmark of it run.
        let workload = LazyCell::new(|| Workload::read(&path).unwrap());
        let others = OTHER_TASKS.iter().filter(|(workload, _)| *workload == name);
        for task in ["mean"].into_iter().chain(others.map(|&(_, task)| task)) {
            group.bench_function(BenchmarkId::new(task, &name), |bencher| {
                let workload = &*workload;
                bencher.iter(|| black_box(workload).run(task).unwrap());
            });
        }
    }
    group.finish();
}

criterion_group!(benches, workloads);
criterion_main!(benches);
