// Follows each run between its rounds: enters the new readings in its series and sums, finds when it
// has settled, and says what its next round is. An item is a run.
//
// Equal worlds have equal readings. So a reading that is new proves that the run has not repeated,
// and an old one proposes when it settled and with which period. The cells then prove the proposal:
//
//     SEARCH   step on, until a reading repeats or the last generation is read
//     REWIND   from the latest copy before it, step to the generation that was proposed
//     LAP      step one period further, and compare the two worlds
//     FETCH    if a later world is wanted, step to its place in the cycle
//
// A run that fails the proof, or whose period may be longer than its history, is left undecided.
// The host does such a run on the CPU.

// Most periods are short. The whole history is searched only once in this many rounds.
#define ROUNDS_BETWEEN_LONG_LOOKS 8

typedef struct {
    __constant Settings *settings;
    __global const ulong *history;
    __global Outcome *outcome;
    Course course;
} Run;

// Plans the next round towards the course's goal.
void head_for_goal(Course *course, uint to) {
    course->steps = min((uint)ROUND, course->goal - course->generation);
    course->to = to;
}

void begin_stage(Course *course, uint stage, uint from, uint goal, uint to) {
    course->stage = stage;
    course->from = from;
    course->generation = course->held[from];
    course->goal = goal;
    head_for_goal(course, to);
}

// Plans the search's next round. If a world is wanted, a round ends there and keeps it.
void search_on(__constant Settings *settings, Course *course) {
    const uint wanted = settings->wanted_generation;
    course->goal = min(settings->search_end, course->generation < wanted ? wanted : NONE);
    head_for_goal(course, RECENT + course->rounds % 3);
    if (course->generation + course->steps == wanted) course->to = WANTED;
}

__kernel void begin_courses(ITEMS, __constant Settings *settings, __global uint *live,
                            __global Course *courses, __global Outcome *outcomes) {
    const ulong run = ITEM;
    if (run >= end) return;
    Course course = {.stage = SEARCH, .from = START, .held = {0, NONE, NONE, NONE, NONE, NONE}};
    search_on(settings, &course);
    const Outcome outcome = {.settled_at = NONE, .world_slot = WANTED};
    courses[run] = course;
    outcomes[run] = outcome;
    live[run] = run;
}

// The reading of any generation from the one in which a run settled.
ulong on_cycle(__constant Settings *settings, __global const ulong *history,
               __global const Outcome *outcome, uint generation) {
    return history[AT(outcome->settled_at + (generation - outcome->settled_at) % outcome->period)];
}

// Enters the last round's readings, up to the last generation.
void enter_readings(Run *run, __global const uint *recorded, __global uint *series) {
    __constant Settings *settings = run->settings;
    const uint from = run->course.entered, to = min(run->course.generation, settings->last + 1);
    for (uint quantity = 0; quantity < QUANTITIES; quantity++) {
        if (from == 0) run->outcome->first[quantity] = count_in(run->history[0], quantity);
        run->outcome->last[quantity] = count_in(run->history[AT(to - 1)], quantity);
        if (settings->sum_from[quantity] >= to) continue;
        ulong sum = 0, squares = 0;
        for (uint generation = max(from, settings->sum_from[quantity]); generation < to; generation++) {
            const ulong count = count_in(run->history[AT(generation)], quantity);
            sum += count;
            squares += count * count;
        }
        run->outcome->sums[quantity] += sum;
        run->outcome->squares[quantity] += squares;
    }
    uint index = run->course.in_series;
    for (; index < settings->recorded_count && recorded[index] < to; index++) {
        for (uint i = 0; i < settings->series_count; i++) {
            series[i * settings->recorded_count + index] =
                count_in(run->history[AT(recorded[index])], settings->series_of[i]);
        }
    }
    run->course.entered = to;
    run->course.in_series = index;
}

// Adds the generations that a settled run need not step to its sums. `fill_series` does its series.
void enter_cycle(Run *run) {
    __constant Settings *settings = run->settings;
    __global Outcome *outcome = run->outcome;
    const uint last = settings->last, period = outcome->period;
    for (uint quantity = 0; quantity < QUANTITIES; quantity++) {
        outcome->last[quantity] = count_in(on_cycle(settings, run->history, outcome, last), quantity);
        const uint from = max(run->course.entered, settings->sum_from[quantity]);
        for (uint generation = from; generation <= last && generation - from < period; generation++) {
            const ulong count = count_in(on_cycle(settings, run->history, outcome, generation), quantity);
            const ulong times = (last - generation) / period + 1;
            outcome->sums[quantity] += count * times;
            outcome->squares[quantity] += count * count * times;
        }
    }
}

void give_up(Run *run) {
    run->outcome->is_undecided = 1;
    run->course.stage = DONE;
}

// A run with random steps has settled once no band could change. Its world then stays as it is.
void look_for_stillness(Run *run, uint round_start) {
    __constant Settings *settings = run->settings;
    uint at = run->course.entered - 1;
    if (run->history[AT(at)] >> FINGERPRINT_SHIFT != 0) return;
    while (at > round_start && run->history[AT(at - 1)] >> FINGERPRINT_SHIFT == 0) at--;
    run->outcome->settled_at = at;
    run->outcome->period = 1;
    if (run->course.held[WANTED] == NONE) run->outcome->world_slot = run->course.from;
    enter_cycle(run);
    run->course.stage = DONE;
}

// Looks for the latest reading among the earlier ones, and begins the proof if it is there.
void look_for_repeat(Run *run) {
    __constant Settings *settings = run->settings;
    Course *course = &run->course;
    const uint now = course->entered - 1;
    // A round may have gone past the last generation, and has then overwritten more of the history.
    const uint oldest = sub_sat(course->generation, settings->history_length);
    const bool looks_far = now == settings->last || course->rounds % ROUNDS_BETWEEN_LONG_LOOKS == 0;
    const uint longest = min(now - oldest, looks_far ? NONE : ROUND);

    const ulong latest = run->history[AT(now)];
    uint period = 0;
    // This loop has no early exit, so that the device can have many of its loads under way.
    for (uint back = longest; back > 0; back--) {
        if (run->history[AT(now - back)] == latest) period = back;
    }
    if (period == 0) return;

    uint at = now - period;
    while (at > oldest && run->history[AT(at - 1)] == run->history[AT(at - 1 + period)]) at--;
    if (at == oldest && oldest > 0) {
        give_up(run);
        return;
    }
    run->outcome->settled_at = at;
    run->outcome->period = period;
    uint best = START;
    for (uint slot = RECENT; slot < SLOTS; slot++) {
        if (course->held[slot] <= at && course->held[slot] > course->held[best]) best = slot;
    }
    begin_stage(course, REWIND, best, at, SETTLED);
}

// Rules out a period that is too long for the history to show.
//
// The readings of evenly spaced generations are kept (marks), and the run goes on past its last
// generation for one such space. If it had repeated by its last generation, then each of these
// further generations equals the one a period earlier, and one of those is a mark.
void compare_with_marks(Run *run, uint round_start, __global ulong *marks) {
    __constant Settings *settings = run->settings;
    bool is_seen = false;
    for (uint generation = round_start; generation < run->course.generation; generation++) {
        const ulong reading = run->history[AT(generation)];
        const uint mark = generation >> settings->mark_shift;
        if (generation > settings->last) {
            for (uint old = 0; old < settings->mark_count; old++) is_seen |= marks[old] == reading;
        } else if (mark << settings->mark_shift == generation) {
            marks[mark] = reading;
        }
    }
    if (is_seen) give_up(run);
}

bool are_equal(__global const uint *world, __global const uint *other) {
    uint differences = 0;
    for (uint word = 0; word < WORLD_WORDS; word++) differences |= world[word] ^ other[word];
    return differences == 0;
}

// Takes a run that has reached the goal of a stage of its proof to the next stage.
void end_stage(Run *run, bool has_repeated) {
    Course *course = &run->course;
    const uint at = run->outcome->settled_at, period = run->outcome->period;
    if (course->stage == REWIND) {
        begin_stage(course, LAP, SETTLED, at + period, RECENT);
    } else if (course->stage == FETCH) {
        course->stage = DONE;
    } else if (!has_repeated) {
        give_up(run);
    } else {
        enter_cycle(run);
        const uint wanted = run->settings->wanted_generation;
        if (wanted == NONE || course->held[WANTED] != NONE) course->stage = DONE;
        else begin_stage(course, FETCH, SETTLED, at + (wanted - at) % period, WANTED);
    }
}

// Lists the runs that need another round in `still_live`. The count of all runs that were ever
// listed is `listed`, and was `listed_before` at the start of this round.
__kernel void end_round(ITEMS, __constant Settings *settings, __global const uint *live,
                        __global uint *still_live, __global uint *listed, ulong listed_before,
                        __global Course *courses, __global Outcome *outcomes,
                        __global const uint *worlds, __global const ulong *history,
                        __global ulong *marks, __global const uint *recorded, __global uint *series) {
    if (ITEM >= end) return;
    const ulong index = live[ITEM];
    Run run = {settings, history + index * settings->history_length, outcomes + index, courses[index]};
    Course *course = &run.course;
    const uint round_start = course->generation;
    course->generation += course->steps;
    course->from = course->to;
    course->held[course->to] = course->generation;

    if (course->stage == SEARCH) {
        course->rounds++;
        if (round_start <= settings->last) {
            enter_readings(&run, recorded, series + index * COLUMNS);
            if (!RANDOM_STEPS) look_for_repeat(&run);
            else if (!NOISE) look_for_stillness(&run, round_start);
        }
        if (course->stage == SEARCH && settings->mark_count > 0) {
            compare_with_marks(&run, round_start, marks + index * settings->mark_count);
        }
        if (course->stage == SEARCH) {
            if (course->generation == settings->search_end) course->stage = DONE;
            else search_on(settings, course);
        }
    } else if (course->generation < course->goal) {
        head_for_goal(course, course->to);
    } else {
        end_stage(&run, course->stage == LAP && are_equal(WORLD(index, SETTLED), WORLD(index, RECENT)));
    }
    courses[index] = *course;
    if (course->stage != DONE) still_live[atomic_inc(listed) - (uint)listed_before] = index;
}
