// A gate is any function of three words, given by its truth table. Any function f has
// f(a, b, c) = f(0, b, c) ^ a & (f(0, b, c) ^ f(1, b, c)), and so on for b and c.
#define GATE_0(table) ((table) & 1 ? ~0u : 0u)
#define GATE_1(table, c) (GATE_0(table) ^ ((c) & GATE_0((table) ^ (table) >> 1)))
#define GATE_2(table, b, c) (GATE_1(table, c) ^ ((b) & GATE_1((table) ^ (table) >> 2, c)))
#define GATE(table, a, b, c) (GATE_2(table, b, c) ^ ((a) & GATE_2((table) ^ (table) >> 4, b, c)))
