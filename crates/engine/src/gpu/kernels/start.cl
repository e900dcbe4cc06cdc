// Generation 0 of each run. A start is first a list of plain rows, in which bit i of word j is the
// cell at x = 64j + i. The host writes those of a pattern or a stack, and `draw_soups` the others.

#define START_WORDS ((settings->start_width + 63) / 64)

// An item is a run. The bits are those of `life/soup.rs`, which explains them.
__kernel void draw_soups(ITEMS, __constant Settings *settings, __global const ulong *numbers,
                         __global const ulong *digits, __global ulong *rows) {
    const ulong run = ITEM;
    if (run >= end) return;
    const uint words = START_WORDS * settings->start_height;
    ChaCha generator;
    begin_run(&generator, numbers[run]);
    uint draws = 0;
    for (uint word = 0; word < words; word++) {
        ulong alive = settings->is_full ? ~0ul : 0, undecided = ~0ul;
        for (uint digit = 0; digit < settings->digit_count && undecided != 0; digit++) {
            const ulong random = chacha(&generator, settings->soup_key, draws++);
            alive |= undecided & random & digits[digit];
            undecided &= random ^ digits[digit];
        }
        rows[run * words + word] = alive;
    }
}

// The first cell, in reading order, among a cell's images under the soup's symmetry. Bit m of
// `moves` is set for each turn or reflection m, as `life/symmetry.rs` numbers them.
uint2 original_of(__constant Settings *settings, uint2 cell) {
    uint2 original = cell;
    for (uint move = 1; settings->moves >> move != 0; move++) {
        if ((settings->moves >> move & 1) == 0) continue;
        uint2 image = move & 4 ? cell.yx : cell;
        if (move & 1) image.x = settings->start_width - 1 - image.x;
        if (move & 2) image.y = settings->start_height - 1 - image.y;
        if (image.y < original.y || (image.y == original.y && image.x < original.x)) original = image;
    }
    return original;
}

// An item is one word of a run's world, which gathers its cells from the start's rows.
__kernel void place_starts(ITEMS, __constant Settings *settings, __global const ulong *rows,
                           __global uint *worlds, __global uint *flips) {
    const ulong item = ITEM;
    if (item >= end) return;
    const ulong run = item / (HEIGHT * WORDS);
    const uint y = item / WORDS % HEIGHT, word = item % WORDS;
    // The runs of a pattern share one start.
    rows += (settings->start_count > 1 ? run : 0) * START_WORDS * settings->start_height;

    uint cells = 0;
    for (uint bit = 0; bit < 32; bit++) {
        // A cell above or to the left of the start wraps around to a huge number.
        uint2 cell = (uint2)(word + bit * WORDS - settings->start_x, y - settings->start_y);
        if (cell.x >= settings->start_width || cell.y >= settings->start_height) continue;
        cell = original_of(settings, cell);
        cells |= (uint)(rows[cell.y * START_WORDS + cell.x / 64] >> cell.x % 64 & 1) << bit;
    }
    WORLD(run, START)[word_of_row(y, word)] = cells;
#if NOISE
    for (uint taken = 0; taken < ROUND; taken++) {
        flips[(run * ROUND + taken) * WORLD_WORDS + word_of_row(y, word)] = 0;
    }
#endif
}
