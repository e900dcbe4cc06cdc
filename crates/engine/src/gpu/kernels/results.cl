// What the host reads of the finished runs.

// Completes the series of the settled runs from their cycles. An item is one value.
__kernel void fill_series(ITEMS, __constant Settings *settings, __global const Course *courses,
                          __global const Outcome *outcomes, __global const ulong *history,
                          __global const uint *recorded, __global uint *series) {
    const ulong item = ITEM;
    if (item >= end) return;
    const ulong run = item / COLUMNS;
    const uint column = item - run * COLUMNS, index = column % settings->recorded_count;
    if (index < courses[run].in_series || outcomes[run].is_undecided) return;
    const ulong reading =
        on_cycle(settings, history + run * settings->history_length, outcomes + run, recorded[index]);
    series[item] = count_in(reading, settings->series_of[column / settings->recorded_count]);
}

typedef struct {
    ulong sum, squares_low, squares_high, least, most;
} Total;

// Adds up the runs from `first_run` to `end_run`, but for the undecided ones. An item is one column
// of `RUNS_IN_TOTAL` runs.
__kernel void add_up(ITEMS, __constant Settings *settings, ulong first_run, ulong end_run,
                     __global const Outcome *outcomes, __global const uint *series,
                     __global Total *totals) {
    const ulong item = ITEM;
    if (item >= end) return;
    first_run += item / COLUMNS * RUNS_IN_TOTAL;
    end_run = min(end_run, first_run + RUNS_IN_TOTAL);
    series += item % COLUMNS;
    Total total = {.least = NONE};
    for (ulong run = first_run; run < end_run; run++) {
        const ulong value = series[run * COLUMNS];
        if (outcomes[run].is_undecided) continue;
        const ulong square = value * value;
        total.sum += value;
        total.squares_low += (uint)square;
        total.squares_high += square >> 32;
        total.least = min(total.least, value);
        total.most = max(total.most, value);
    }
    totals[item] = total;
}

// Counts how often each value occurs in each column, for quantiles. An item is one value of the runs
// from `first_run` on. A column's counter for the value v is `counts[origins[column] + v]`.
__kernel void count_values(ITEMS, __constant Settings *settings, ulong first_run,
                           __global const Outcome *outcomes, __global const uint *series,
                           __global const uint *origins, __global uint *counts) {
    const ulong item = ITEM;
    if (item >= end || outcomes[first_run + item / COLUMNS].is_undecided) return;
    atomic_inc(counts + (origins[item % COLUMNS] + series[first_run * COLUMNS + item]));
}

#define PLAIN_WORDS ((WIDTH + 63) / 64)

// Writes each run's wanted world as plain rows. An item is one of their words.
__kernel void give_worlds(ITEMS, __global const Outcome *outcomes, __global const uint *worlds,
                          __global ulong *rows) {
    const ulong item = ITEM;
    if (item >= end) return;
    const ulong run = item / (HEIGHT * PLAIN_WORDS);
    const uint y = item / PLAIN_WORDS % HEIGHT, left = item % PLAIN_WORDS * 64;
    __global const uint *world = WORLD(run, outcomes[run].world_slot);
    ulong cells = 0;
    for (uint x = left; x < min(left + 64, (uint)WIDTH); x++) {
        cells |= (ulong)(world[word_of_row(y, x % WORDS)] >> x / WORDS & 1) << (x - left);
    }
    rows[item] = cells;
}
