//! No bytes may make a pattern reader panic, and what is read must survive an experiment file.
//!
//!     cargo +nightly fuzz run --fuzz-dir .ci/fuzz pattern -- -max_total_time=300
#![no_main]

use soupstat::{Experiment, Pattern};

/// The first byte picks a start that leads to one of the readers.
const STARTS: [&[u8]; 21] = [
    b"",
    b"x = 3, y = 3",
    b"!\n.O\n",
    b". * .\n",
    b"#Life 1.05\n",
    b"#Life 1.06\n",
    b"[[0, 1], ",
    b"[,1] [,2]\n",
    b"0,1,0\n",
    b"x = 0, y = 0, rule = LifeHistory:T9,9\n",
    b"# A title\n#\n.#\n",
    b" # #\n",
    b"3 4\n",
    b",row,col,alive\n",
    b"# x y\n",
    b"[{\"x\": 1, \"y\": 2}",
    b"P1 3 2 ",
    b"P4 9 2",
    b"id,a_0,a_1,a_2,a_3",
    b"\x93NUMPY\x01\0\x37\0{'descr':'>f2','fortran_order':True,'shape':(1,2,2),} \n",
    b"PK\x03\x04",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, rest)) = bytes.split_first() else { return };
    let file = [STARTS[usize::from(choice) % STARTS.len()], rest].concat();
    let Ok(pattern) = Pattern::read(&file[..]) else { return };
    let size = pattern.size();
    if size.width() * size.height() < 100_000
        && size.width().max(size.height()) < 32_768
        && let Ok(experiment) = Experiment::builder().pattern(pattern).build()
    {
        let text = experiment.to_string();
        let cells = text.rsplit("'''").nth(1).expect("the file has cells");
        assert_eq!(Pattern::read(cells.as_bytes()).expect("they can be read").size(), size);
    }
});
