//! Charts and tables of results in memory, against the files of a folder.

use soupstat::{Chart, Job, Plot};

use crate::common::{Scratch, experiment};

#[test]
fn results_in_memory_give_the_bytes_of_a_folder() {
    let settings = "runs 20 size 24 generations 301 density 0.2,0.5 burn-in 100 census true \
                    measure activity,occupancy";
    let (experiment, scratch) = (experiment(settings), Scratch::new());
    let report = Job::new(&experiment).write_to(scratch.path("o")).unwrap();
    let results = Job::new(&experiment).run().unwrap();

    for table in ["summary", "populations", "runs", "conditions", "census", "occupancy"] {
        assert!(results.table(table).unwrap().to_csv() == scratch.read(&format!("o/{table}.csv")));
    }

    assert_eq!(report.charts.len(), 12);
    for file in &report.charts {
        let chart: Chart = file.file_stem().unwrap().to_str().unwrap().parse().unwrap();
        let plot = Plot::new().chart(chart);
        let bytes = match file.extension().unwrap().to_str() {
            Some("png") => plot.png(&results).unwrap(),
            _ => plot.svg(&results).unwrap().into_bytes(),
        };
        assert!(bytes == std::fs::read(file).unwrap(), "{}", file.display());
    }
    assert!(Plot::new().svg(&results).unwrap() == scratch.read("o/population.svg"));

    scratch.run("plot o --baseline 0 --interval bootstrap --out own.svg");
    let own = Plot::new().set("baseline", "0").unwrap().set("interval", "bootstrap").unwrap();
    assert!(own.svg(&results).unwrap() == scratch.read("own.svg"));

    let error = Plot::new().chart(Chart::Avalanches).png(&results).unwrap_err();
    assert!(error.to_string().contains("there are no avalanches"), "{error}");
}
