// Steps the worlds, and writes a reading of each generation into the run's history.
//
// A work-item keeps one band of a world in its registers for a whole round. In each step it swaps
// its top and bottom rows with the bands beside it, through local memory. A work-group holds
// WORLDS_IN_GROUP worlds. All loops over a band are unrolled, so that no register is indexed.

#define GROUP (WORLDS_IN_GROUP * BANDS)
#define FOR_EACH_WORD(j) _Pragma("unroll") for (int j = 0; j < WORDS; j++)
#define FOR_EACH_ROW(y) _Pragma("unroll") for (int y = 1; y <= ROWS; y++)

// The word and the bit of the last column.
#define EAST_WORD ((WIDTH - 1) % WORDS)
#define EAST_BIT ((WIDTH - 1) / WORDS)

INLINE uint west_of(const uint *row, int j) {
    if (j > 0) return row[j - 1];
    return row[WORDS - 1] << 1 | (TORUS ? row[EAST_WORD] >> EAST_BIT : 0);
}

INLINE uint east_of(const uint *row, int j) {
    const uint east = j < WORDS - 1 ? row[j + 1] : row[0] >> 1;
    return TORUS && j == EAST_WORD ? east | (row[0] & 1) << EAST_BIT : east;
}

// The bits of a word in which a birth may stay. Bits past the last column must stay dead, but
// unless the rule fills empty space, only the very next column could come alive.
INLINE uint inside(int j) {
    const int columns = (WIDTH - j + WORDS - 1) / WORDS;
    const bool is_at_risk = FILLS_THE_VOID || j == WIDTH % WORDS;
    return is_at_risk && columns < 32 ? (1u << columns) - 1 : ~0u;
}

INLINE uint apply_rule(const uint *above, const uint *row, const uint *below, int j) {
    return inside(j) & rule(west_of(above, j), above[j], east_of(above, j),
                            west_of(row, j), row[j], east_of(row, j),
                            west_of(below, j), below[j], east_of(below, j));
}

// The cells among `cells` whose draw is not below `bound`. Bit 0 is cell number `first_cell`.
INLINE uint failing(uint cells, uint first_cell, ulong seed, ulong bound) {
    uint failed = 0;
    while (cells != 0) {
        const uint bit = 31 - clz(cells);
        cells ^= 1u << bit;
        if (split_mix(seed, first_cell + bit * WORDS) >= bound) failed |= 1u << bit;
    }
    return failed;
}

// The cells that keep a run with random steps from having settled.
INLINE uint restless(uint now, uint ruled) {
    return (now & ~ruled) | (BIRTHS_HAPPEN ? ~now & ruled : 0) | (SURVIVALS_FAIL ? now & ruled : 0);
}

// An item is a band of a run in the list `live`.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void step_round(ITEMS, __constant Settings *settings, __global const ulong *numbers,
                __global const uint *live, __global const Course *courses, __global uint *worlds,
                __global uint *flips, __global ulong *history) {
    // The place after those of the work-items is the dead row beyond an edge.
    __local uint tops[WORDS][GROUP + 1], bottoms[WORDS][GROUP + 1];
    __local ulong readings[GROUP];
    const uint me = get_local_id(0), band = me % BANDS;
    const uint north = band > 0 ? me - 1 : TORUS ? me + BANDS - 1 : GROUP;
    const uint south = band < BANDS - 1 ? me + 1 : TORUS ? me - band : GROUP;
    if (me == 0) FOR_EACH_WORD(j) tops[j][GROUP] = bottoms[j][GROUP] = 0;

    // A work-item without a run must still reach every barrier.
    const bool has_run = ITEM < end;
    const uint run = live[has_run ? ITEM / BANDS : 0];
    const uint generation = courses[run].generation, steps = has_run ? courses[run].steps : 0;
    const bool is_long = LONG_BANDS == BANDS || band < LONG_BANDS;
    const ulong band_factor = split_mix(1, band) | 1;
    history += (ulong)run * settings->history_length;
    ChaCha synchrony_seeds, chance_seeds;
    begin_run(&synchrony_seeds, numbers[run]);
    begin_run(&chance_seeds, numbers[run]);

    // The band is rows 1 to ROWS, between the row above and the row below.
    uint rows[ROWS + 2][WORDS];
    __global const uint *from = WORLD(run, courses[run].from);
    FOR_EACH_ROW(y) FOR_EACH_WORD(j) {
        rows[y][j] = has_run && (y < ROWS || is_long) ? from[WORD_OF_BAND(band, y - 1, j)] : 0;
    }

    for (uint taken = 0; taken < ROUND; taken++) {
        FOR_EACH_WORD(j) {
            tops[j][me] = rows[1][j];
            bottoms[j][me] = is_long ? rows[ROWS][j] : rows[ROWS - 1][j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (taken < steps) {
            FOR_EACH_WORD(j) {
                rows[0][j] = bottoms[j][north];
                rows[ROWS + 1][j] = tops[j][south];
                if (!is_long) rows[ROWS][j] = rows[ROWS + 1][j];
            }
            const ulong synchrony_seed =
                ASYNCHRONOUS ? chacha(&synchrony_seeds, settings->synchrony_key, generation + taken) : 0;
            const ulong chance_seed = BIRTHS_FAIL || SURVIVALS_FAIL
                ? chacha(&chance_seeds, settings->chance_key, generation + taken) : 0;

            uint next[ROWS + 1][WORDS], population = 0, activity = 0, unsettled = 0;
            ulong fingerprint = 0;
            FOR_EACH_ROW(y) FOR_EACH_WORD(j) {
                const uint exists = y < ROWS || is_long ? ~0u : 0;
                const uint now = rows[y][j] & exists;
                const uint ruled = apply_rule(rows[y - 1], rows[y], rows[y + 1], j) & exists;
                population += popcount(now);
                activity += popcount(now ^ ruled);
                unsettled |= restless(now, ruled);
                fingerprint += (ulong)now * (uint)split_mix(0, y * WORDS + j);

                const uint cell = (top_of(band) + y - 1) * WIDTH + j;
                uint cells = ruled;
                if (BIRTHS_FAIL) {
                    cells ^= failing(ruled & ~now, cell, chance_seed, settings->birth_bound);
                }
                if (SURVIVALS_FAIL) {
                    cells ^= failing(ruled & now, cell, chance_seed, settings->survival_bound);
                }
                if (ASYNCHRONOUS) {
                    cells ^= failing(cells ^ now, cell, synchrony_seed, settings->synchrony_bound);
                }
                if (NOISE && exists) {
                    // A flip is cleared as it is used, which leaves its place empty for the next round.
                    __global uint *flip =
                        flips + ((ulong)run * ROUND + taken) * WORLD_WORDS + WORD_OF_BAND(band, y - 1, j);
                    const uint flipped = *flip;
                    if (flipped != 0) *flip = 0;
                    cells ^= flipped;
                }
                next[y][j] = cells;
            }
            FOR_EACH_ROW(y) FOR_EACH_WORD(j) rows[y][j] = next[y][j];

            // With random steps, a repeat means nothing. The fingerprint then counts the bands that
            // could still change.
            fingerprint = RANDOM_STEPS ? unsettled != 0 : fingerprint * band_factor >> FINGERPRINT_SHIFT;
            readings[me] = population + (COUNTS_ACTIVITY ? (ulong)activity << COUNT_BITS : 0)
                + (fingerprint << FINGERPRINT_SHIFT);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (band == 0 && taken < steps) {
            ulong reading = 0;
            for (uint other = 0; other < BANDS; other++) reading += readings[me + other];
            history[AT(generation + taken)] = reading;
        }
    }

    __global uint *to = WORLD(run, courses[run].to);
    if (has_run) FOR_EACH_ROW(y) FOR_EACH_WORD(j) to[WORD_OF_BAND(band, y - 1, j)] = rows[y][j];
}

// Marks the cells that noise flips in the next round. An item is one step of a run in `live`.
//
// Each draw gives the gap to the next flip. The CPU takes a logarithm, which a device would round
// differently. So the host lists, for each length, the draws that give at least such a gap.
__kernel void draw_flips(ITEMS, __constant Settings *settings, __global const ulong *numbers,
                         __global const uint *live, __global const Course *courses,
                         __global const ulong *gap_limits, __global uint *flips) {
    const ulong item = ITEM;
    if (item >= end) return;
    const uint run = live[item / ROUND], taken = item % ROUND;
    if (taken >= courses[run].steps) return;
    ChaCha seeds;
    begin_run(&seeds, numbers[run]);
    const ulong seed = chacha(&seeds, settings->noise_key, courses[run].generation + taken);
    flips += ((ulong)run * ROUND + taken) * WORLD_WORDS;

    for (uint draws = 0, cell = 0;; draws++, cell++) {
        const ulong draw = split_mix(seed, draws) >> 11;
        // The limits fall, and the gap is the number of them that lie above the draw.
        uint gap = 0, longest = settings->gap_limit_count;
        while (gap < longest) {
            const uint middle = (gap + longest) / 2;
            if (draw < gap_limits[middle]) gap = middle + 1;
            else longest = middle;
        }
        cell += gap;
        if (cell >= WIDTH * HEIGHT) return;
        const uint x = cell % WIDTH;
        flips[word_of_row(cell / WIDTH, x % WORDS)] |= 1u << x / WORDS;
    }
}
