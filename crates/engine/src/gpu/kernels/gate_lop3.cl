// A gate is any function of three words, given by its truth table. On NVIDIA's cards it is one
// instruction.
#define GATE(table, a, b, c) \
    ({ uint out; __asm__("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(out) : "r"(a), "r"(b), "r"(c)); out; })
