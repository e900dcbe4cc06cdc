// What all kernels share. `source.rs` defines the world's size, its layout and the kinds of steps.
//
// Every kernel does the items from `first` to `end` of a job that the host may cut into several
// launches. The types that the host also uses are described in `shared.rs`.

#define ITEMS ulong first, ulong end
#define ITEM (first + get_global_id(0))

#define NONE 0xffffffffu

#define INLINE __attribute__((always_inline))

typedef struct {
    uint soup_key[8], synchrony_key[8], noise_key[8], chance_key[8];
    ulong synchrony_bound, birth_bound, survival_bound;
    uint last, recorded_count, history_length;
    uint mark_shift, mark_count, search_end;
    uint start_x, start_y, start_width, start_height, start_count, moves, digit_count, is_full;
    uint gap_limit_count, wanted_generation;
    uint series_count, series_of[2], sum_from[2];
    uint unused;
} Settings;

typedef struct {
    ulong sums[2], squares[2];
    uint first[2], last[2];
    uint settled_at, period, is_undecided, world_slot;
} Outcome;

// A run has SLOTS places for copies of its world.
#define START 0u
#define RECENT 1u  // The search uses this slot and the next two in turn.
#define SETTLED 4u
#define WANTED 5u

#define SEARCH 0u
#define REWIND 1u
#define LAP 2u
#define FETCH 3u
#define DONE 4u

// How far a run has come, and its next round: `steps` steps from the world in the slot `from`,
// which is of `generation`, into the slot `to`.
typedef struct {
    uint stage, generation, steps, from, to;
    uint goal;         // the generation at which the stage ends
    uint rounds;       // the rounds of the search so far
    uint entered;      // the generations that are in the run's series and sums
    uint in_series;    // the recorded ones among them
    uint held[SLOTS];  // the generation in each slot, or NONE
} Course;

// A reading describes one generation in 64 bits. From the lowest, it has the population, the
// activity if that is counted, and a fingerprint. The readings of a world's bands simply add up.
#define COUNT_BITS 19
#define FINGERPRINT_SHIFT (COUNTS_ACTIVITY ? 2 * COUNT_BITS : COUNT_BITS)
#define QUANTITIES (COUNTS_ACTIVITY ? 2 : 1)

uint count_in(ulong reading, uint quantity) {
    return (uint)(reading >> (quantity * COUNT_BITS)) & ((1u << COUNT_BITS) - 1);
}

// A run's history holds the readings of its latest generations, and wraps around.
#define AT(generation) ((generation) & (settings->history_length - 1))

// A world is cut into bands of rows. The first LONG_BANDS have ROWS rows, and the rest one fewer.
#define WORLD_WORDS (ROWS * WORDS * BANDS)

uint top_of(uint band) {
    return band * (ROWS - 1) + min(band, (uint)LONG_BANDS);
}

// Neighbouring work-items have neighbouring bands, so the bands of a world alternate in memory.
#define WORD_OF_BAND(band, row, word) (((row) * WORDS + (word)) * BANDS + (band))

// Word j of a row has the columns j, j + WORDS, j + 2 WORDS and so on. A cell's neighbours are then
// the same bit of the words beside it, and only the outer two words need a shift.
uint word_of_row(uint y, uint word) {
    uint band = y / ROWS;
#if LONG_BANDS < BANDS
    if (band >= LONG_BANDS) band = (y - LONG_BANDS) / (ROWS - 1);
#endif
    return WORD_OF_BAND(band, y - top_of(band), word);
}

#define WORLD(run, slot) (worlds + ((ulong)(run) * SLOTS + (slot)) * WORLD_WORDS)

// A run's series lie one after the other. They form a row of a table, which has a column for each
// quantity and recorded generation.
#define COLUMNS (settings->series_count * settings->recorded_count)
