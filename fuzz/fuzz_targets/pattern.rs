//! No bytes may make a pattern reader panic, and what is read must survive an experiment file.
//!
//!     cargo +nightly fuzz run pattern -- -max_total_time=300
#![no_main]

use soupstat::{Experiment, Pattern};

/// The first byte picks a start that leads to one of the readers.
const STARTS: [&[u8]; 9] = [
    b"",
    b"x = 3, y = 3",
    b"!\n.O\n",
    b". * .\n",
    b"#Life 1.05\n",
    b"#Life 1.06\n",
    b"[[0, 1], ",
    b"[,1] [,2]\n",
    b"0,1,0\n",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, rest)) = bytes.split_first() else { return };
    let file = [STARTS[usize::from(choice) % STARTS.len()], rest].concat();
    let Ok(pattern) = Pattern::read(&file[..]) else { return };
    let size = pattern.size();
    if size.width() * size.height() < 100_000
        && let Ok(experiment) = Experiment::builder().pattern(pattern).build()
    {
        let text = experiment.to_string();
        let cells = text.rsplit("'''").nth(1).expect("the file has cells");
        assert_eq!(Pattern::read(cells.as_bytes()).expect("they can be read").size(), size);
    }
});
