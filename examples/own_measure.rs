//! Measures something that soupstat does not record: how far the live cells have spread from the
//! middle of a soup. `Replay::map` calls a function on the world of each run.

use soupstat::{Boundary, Experiment, Frame, Replay};

fn main() -> soupstat::Result<()> {
    let soups = Experiment::builder().size(16, 16).boundary(Boundary::Plane).runs(1000).build()?;
    // The soup covers cells 0 to 15 in each direction, so its middle is at 7.5.
    let reach = |frame: Frame| {
        let distances =
            frame.world.live_cells().map(|(x, y)| (x as f64 - 7.5).hypot(y as f64 - 7.5));
        distances.fold(0.0, f64::max)
    };
    for generation in [0, 10, 100, 1000] {
        let reaches = Replay::new(&soups).generations([generation]).map(reach)?;
        let mean = reaches.iter().sum::<f64>() / reaches.len() as f64;
        println!("generation {generation:4}: the furthest cell is {mean:.1} away on average");
    }
    Ok(())
}
