use std::io::{Cursor, Write};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rawzip::CompressionMethod;
use soupstat_message::Result;

use super::*;

fn npy(descr: &str, is_fortran: bool, shape: &str, values: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let dict = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &(dict.len() as u16).to_le_bytes()[..], dict.as_bytes(), values].concat()
}

fn npz(names: &[&str], array: &[u8], method: CompressionMethod) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for &name in names {
        let (mut entry, config) =
            archive.new_file(name).compression_method(method).start().unwrap();
        let packer: Box<dyn Write> = match method {
            CompressionMethod::STORE => Box::new(&mut entry),
            _ => Box::new(flate2::write::DeflateEncoder::new(&mut entry, Default::default())),
        };
        let mut writer = config.wrap(packer);
        writer.write_all(array).unwrap();
        let (packer, descriptor) = writer.finish().unwrap();
        drop(packer);
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn worlds(bytes: &[u8]) -> Result<Vec<Vec<u64>>> {
    let mut worlds = Vec::new();
    read_stack(Cursor::new(bytes), "a.npy", &mut |_, rows| {
        worlds.push(rows.to_vec());
        Ok(())
    })?;
    Ok(worlds)
}

#[test]
fn every_type_and_order_gives_the_same_worlds() {
    let types: [(&str, &[u8], &[u8]); 9] = [
        ("'|b1'", &[0], &[255]),
        ("'|b1'", &[0], &[1]),
        ("'|i1'", &[0], &[1]),
        ("'>u2'", &[0; 2], &[0, 1]),
        ("'<f2'", &[0, 0x80], &[0, 0x3c]),
        ("'<i4'", &[0; 4], &1i32.to_le_bytes()),
        ("'>f4'", &(-0f32).to_be_bytes(), &1f32.to_be_bytes()),
        ("'>i8'", &[0; 8], &1i64.to_be_bytes()),
        ("'<f8'", &[0; 8], &1f64.to_le_bytes()),
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (n, height, width) in [(1, 1, 1), (3, 2, 64), (170, 3, 5), (5, 3, 129), (2, 131, 130usize)]
    {
        let cells = height * width;
        let alive: Vec<bool> = (0..n * cells).map(|_| random.next_u32() % 2 == 1).collect();
        let mut expected = vec![vec![0u64; height * width.div_ceil(64)]; n];
        for at in (0..alive.len()).filter(|&at| alive[at]) {
            let (y, x) = (at % cells / width, at % width);
            expected[at / cells][y * width.div_ceil(64) + x / 64] |= 1 << (x % 64);
        }
        for (descr, zero, one) in types {
            for is_fortran in [false, true] {
                let mut values = Vec::new();
                for at in 0..alive.len() {
                    let (world, y, x) = (at % n, at / n % height, at / n / height);
                    let at = if is_fortran { world * cells + y * width + x } else { at };
                    values.extend(if alive[at] { one } else { zero });
                }
                let array = npy(descr, is_fortran, &format!("{n}, {height}, {width}"), &values);
                let stored = npz(&["a.npy"], &array, CompressionMethod::STORE);
                let compressed = npz(&["a.npy"], &array, CompressionMethod::DEFLATE);
                for file in [gzip(&array), gzip(&stored), array, stored, compressed] {
                    assert!(worlds(&file).unwrap() == expected, "{descr} {is_fortran} {width}");
                }
            }
        }
    }
}

#[test]
fn other_arrays_name_their_cause() {
    let good = npy("'|u1'", false, "2, 2", &[0, 1, 1, 0]);
    let zipped = npz(&["a.npy"], &good, CompressionMethod::STORE);
    let mut flipped = zipped.clone();
    flipped[zipped.windows(5).position(|bytes| bytes == b"\n\0\x01\x01\0").unwrap() + 1] = 1;
    let mut late_stray = vec![0; 600 * 6];
    late_stray[500 + 600 * 5] = 2;
    for (file, cause) in [
        (npy("'|O'", false, "2, 2", b"\x80"), "pickled"),
        (b"\x80\x04\x95".to_vec(), "pickle"),
        (npy("'<U1'", false, "1, 1", &[0; 4]), "type <U1"),
        (npy("[('x', '<i4')]", false, "1, 1", &[0; 4]), "records"),
        (npy("'|u1'", false, "2, 1, 2", &[0, 1, 1, 255]), "world 1, row 0, column 1"),
        (npy("'|u1'", true, "600, 2, 3", &late_stray), "world 500, row 1, column 2"),
        (npy("'<f4'", false, "1, 1", &0.5f32.to_le_bytes()), "neither 0 nor 1"),
        (npy("'<i2'", false, "1, 1", &i16::MIN.to_le_bytes()), "neither 0 nor 1"),
        (npy("'|b1'", false, "4,", &[0; 4]), "shape is (4,)"),
        (npy("'|b1'", false, "1, 1, 1, 1", &[0]), "2 or 3 dimensions"),
        (npy("'|b1'", false, "0, 3, 3", &[]), "empty"),
        (npy("'|b1'", false, "1, 40000", &[]), "out of range"),
        (npy("'<f8'", false, "18446744073709551615, 9, 9", &[]), "cut off"),
        (good[..good.len() - 1].to_vec(), "cut off"),
        (good[..20].to_vec(), "cut off"),
        (good.repeat(2), "more arrays"),
        (b"0,1\n".to_vec(), "not a numpy array"),
        (npz(&["a.npy", "b.npy"], &good, CompressionMethod::STORE), "several arrays (a, b)"),
        (npz(&["sheet.xml"], &good, CompressionMethod::STORE), "no numpy array"),
        (zipped[..zipped.len() - 30].to_vec(), "cut off"),
        (flipped, "damaged"),
        (gzip(&good)[..30].to_vec(), "cut off"),
        (gzip(&good[..good.len() - 1]), "cut off"),
        (gzip(&good.repeat(2)), "more arrays"),
        (gzip(b"0,1\n"), "not a numpy array"),
        (npy("'|u1'", false, "1, 5, 3", &[255; 15]), "array[..., 0]"),
        (npy("'|b1'", false, "2, 5, 5, 3", &[0; 150]), "array[..., 0]"),
        (npy("'|b1'", false, "2, 1, 5, 5", &[0; 50]), "array[:, 0]"),
    ] {
        let message = worlds(&file).expect_err(cause).to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_written_header_is_numpys_and_is_read_back() {
    let header = npy_header(&[2, 1, 3]);
    let dict = "{'descr': '|b1', 'fortran_order': False, 'shape': (2, 1, 3), }";
    assert_eq!(header, [b"\x93NUMPY\x01\0v\0", format!("{dict:117}\n").as_bytes()].concat());
    assert_eq!(worlds(&[&header[..], &[1, 0, 0, 0, 1, 1]].concat()).unwrap(), [[0b001], [0b110]]);
}
