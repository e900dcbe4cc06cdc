//! Valentine Gilbart's lesson on the Game of Life, redone with soupstat. The lesson builds the game
//! from five functions, and the comments below name the one that each step replaces.
//!
//!     cargo run --example lesson

use std::thread;
use std::time::Duration;

use soupstat::{Boundary, Pattern, Rule, Simulation, Size, World};

fn main() -> soupstat::Result<()> {
    // initialize_universe
    let mut world = World::new(Size::new(10, 10)?, Boundary::Dead);
    world.place(&Pattern::named("infinite")?, 2, 2)?;

    // count_neighbors and survival
    let neighbours = world.live_neighbours(3, 2);
    let lives = Rule::LIFE.next_state(world.is_alive(3, 2), neighbours);
    println!("The cell at 3,2 has {neighbours} live neighbours. Does it live on? {lives}");

    // generation
    println!(
        "{} live cells become {}.\n",
        world.population(),
        world.step(Rule::LIFE)?.population()
    );

    // animate_life
    let mut simulation = Simulation::from_world(&world, Rule::LIFE)?;
    for _ in 0..3 {
        simulation.step()?;
        println!("{}\n", simulation.world());
        thread::sleep(Duration::from_millis(500));
    }
    Ok(())
}
