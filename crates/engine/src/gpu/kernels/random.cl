// The two random generators. They give the bits of `life/setup.rs` and `life/chance.rs`.

// Output `index`, from 0, of SplitMix64 started at `seed`.
INLINE ulong split_mix(ulong seed, ulong index) {
    ulong z = seed + 0x9e3779b97f4a7c15ul * (index + 1);
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ul;
    z = (z ^ z >> 27) * 0x94d049bb133111ebul;
    return z ^ z >> 31;
}

// The ChaCha8 generator of one run. It makes its outputs in blocks of eight.
typedef struct {
    ulong run;
    uint block;
    ulong outputs[8];
} ChaCha;

#define QUARTER_ROUND(a, b, c, d)                   \
    x[a] += x[b]; x[d] = rotate(x[d] ^ x[a], 16u);  \
    x[c] += x[d]; x[b] = rotate(x[b] ^ x[c], 12u);  \
    x[a] += x[b]; x[d] = rotate(x[d] ^ x[a], 8u);   \
    x[c] += x[d]; x[b] = rotate(x[b] ^ x[c], 7u);

void make_block(ChaCha *generator, __constant uint *key, uint block) {
    const uint start[16] = {
        0x61707865, 0x3320646e, 0x79622d32, 0x6b206574,
        key[0], key[1], key[2], key[3], key[4], key[5], key[6], key[7],
        block, 0, (uint)generator->run, (uint)(generator->run >> 32),
    };
    uint x[16];
    #pragma unroll
    for (int i = 0; i < 16; i++) x[i] = start[i];
    for (int pair = 0; pair < 4; pair++) {
        QUARTER_ROUND(0, 4, 8, 12) QUARTER_ROUND(1, 5, 9, 13)
        QUARTER_ROUND(2, 6, 10, 14) QUARTER_ROUND(3, 7, 11, 15)
        QUARTER_ROUND(0, 5, 10, 15) QUARTER_ROUND(1, 6, 11, 12)
        QUARTER_ROUND(2, 7, 8, 13) QUARTER_ROUND(3, 4, 9, 14)
    }
    #pragma unroll
    for (int i = 0; i < 8; i++) {
        generator->outputs[i] = upsample(x[2 * i + 1] + start[2 * i + 1], x[2 * i] + start[2 * i]);
    }
    generator->block = block;
}

void begin_run(ChaCha *generator, ulong run) {
    generator->run = run;
    generator->block = NONE;
}

// Output `index`, from 0, of a run's generator.
ulong chacha(ChaCha *generator, __constant uint *key, uint index) {
    if (generator->block != index / 8) make_block(generator, key, index / 8);
    return generator->outputs[index % 8];
}
