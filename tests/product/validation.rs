//! Quick versions of `docs/validation.md`. A mean passes within four standard errors.

use soupstat::{Estimate, Summary};

use crate::common::summaries;

fn assert_near(ours: Estimate, value: f64, its_se: f64) {
    let se = ours.se.unwrap().hypot(its_se);
    assert!((ours.mean - value).abs() <= 4.0 * se, "{} against {value}, with se {se}", ours.mean);
}

fn population(summary: &Summary, generation: u64) -> Estimate {
    summary.at(generation).unwrap().population
}

#[test]
fn generation_1_has_its_exact_expectation() {
    let both = summaries("runs 20000 generations 2 boundary dead,torus");
    assert_near(population(&both[0], 1), 2811.09375, 0.0);
    assert_near(population(&both[1], 1), 2734.375, 0.0);
    for summary in summaries("runs 5000 generations 2 size 50 boundary torus density 0.1,0.37,0.8")
    {
        let p = summary.condition().density;
        assert_near(population(&summary, 0), 2500.0 * p, 0.0);
        assert_near(
            summary.final_density().unwrap(),
            28.0 * p.powi(3) * (1.0 - p).powi(5) * (3.0 - p),
            0.0,
        );
    }
}

#[test]
fn means_agree_with_independent_programs() {
    let both = summaries("runs 2000 every 100 boundary dead,torus");
    for (generation, dead, torus) in
        [(100, 872.36, 945.6), (500, 459.75, 541.2), (1000, 365.40, 431.3), (2000, 318.63, 349.9)]
    {
        assert_near(population(&both[0], generation), dead, 0.24);
        assert_near(population(&both[1], generation), torus, 0.9);
    }
}

#[test]
fn ash_has_the_published_density() {
    let ash =
        summaries("runs 12 size 512 boundary torus density 0.375 generations 20001 every 1000");
    assert_near(ash[0].final_density().unwrap(), 0.0287115, 0.0);
}

#[test]
fn the_commonest_objects_have_the_published_shares() {
    let census =
        summaries("runs 1500 size 20 boundary plane generations 4001 every 4000 census true")[0]
            .census();
    let stationary = census
        .iter()
        .filter(|kind| kind.apgcode.starts_with("xs") || kind.apgcode.starts_with("xp"));
    let all: u64 = stationary.clone().map(|kind| kind.count).sum();
    let published = [
        ("block", 0.3383),
        ("blinker", 0.3136),
        ("beehive", 0.1800),
        ("loaf", 0.0536),
        ("boat", 0.0496),
        ("ship", 0.0331),
    ];
    assert!(stationary.clone().count() > published.len());
    for (kind, (name, share)) in stationary.zip(published) {
        assert_eq!(kind.name, Some(name));
        let se = (share * (1.0 - share) / all as f64).sqrt();
        // Objects come in constellations of up to four, which doubles the standard error.
        assert!(
            (kind.count as f64 / all as f64 - share).abs() <= 4.0 * 2.0 * se,
            "{kind:?} of {all}"
        );
    }
}

#[test]
fn activity_persists_only_below_the_critical_synchrony() {
    let both = summaries(
        "runs 8 size 64 boundary torus synchrony 0.85,0.96 generations 3001 every 1000 burn-in 2000",
    );
    let [below, above] = [0, 1].map(|condition| both[condition].mean_activity().unwrap().mean);
    assert!(below > 0.05 && above < 0.005, "{below}, {above}");
}

#[test]
fn a_block_lasts_until_two_of_its_cells_fail_together() {
    let blocks = &summaries(
        "pattern block size 6 survival-chance 0.99 runs 1000 generations 1156 every 2000",
    )[0];
    // The last generation is the half-life, ln 2 / (6 × 0.01²). The count's sd is 16.
    assert!(blocks.extinct().abs_diff(500) < 4 * 16, "{}", blocks.extinct());
}

#[test]
fn patterns_settle_on_the_plane_as_in_golly() {
    for (name, settled_at, population) in [
        ("diehard", Some(130), 0),
        ("r_pentomino", Some(1103), 116),
        ("acorn", Some(5206), 633),
        ("boat", Some(0), 5),
        ("block_switch_engine", None, 727),
        ("infinite", None, 760),
    ] {
        let summary = &summaries(&format!("pattern {name} generations 6000"))[0];
        assert_eq!(
            (summary.median_settled_at(), summary.last().max),
            (settled_at, population),
            "{name}"
        );
    }
}

#[test]
fn the_ribbon_covers_the_mean_as_often_as_it_says() {
    let covers = |seed: &u64| {
        let group = summaries(&format!("seed {seed} size 20 boundary torus generations 2"));
        let (low, high) = group[0].last().population.interval.unwrap();
        (low..=high).contains(&(400.0 * 0.2734375))
    };
    let share = (0..2000).filter(covers).count() as f64 / 2000.0;
    assert!((share - 0.95).abs() <= 4.0 * (0.95 * 0.05 / 2000.0f64).sqrt(), "{share}");
}
