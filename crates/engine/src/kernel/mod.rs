//! The innermost loop (the kernel), which applies the rule however the worlds are laid out. It
//! steps a column of words from top to bottom, with one bit for each cell.
//!
//! The kernel knows nothing of layouts or boundaries. Its caller hands it each row as three words,
//! lined up so that bit i of `west` and of `east` are the neighbours of bit i of `cell`.
//!
//! Life-like rules have circuits that are compiled into the loop. All other rules are lists of
//! gates, which an [`Interpreter`] applies to many rows at a time.

mod fused;
mod interpreter;
mod operations;
mod program;
mod row;

pub(crate) use self::interpreter::Interpreter;
pub(crate) use self::program::MOST_ROWS;
pub(crate) use self::row::{Row, Sum, add};
use crate::life::{Family, Rule};
use crate::vector::Vector;

/// A row with the sums of its cells and their two neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Summed<V> {
    row: Row<V>,
    sum: Sum<V>,
}

impl<V: Vector> Summed<V> {
    #[inline(always)]
    fn new(row: Row<V>) -> Self {
        Self { row, sum: add(row.west, row.east, row.cell) }
    }
}

/// A window that slides down a column, two rows at a time. Each row is summed once.
pub(crate) struct Window<V> {
    above: Sum<V>,
    upper: Summed<V>,
}

impl<V: Vector> Window<V> {
    /// Starts at the top of a column. `upper` is the first row, and `above` the row above it.
    #[inline(always)]
    pub(crate) fn new(above: Row<V>, upper: Row<V>) -> Self {
        Self { above: Summed::new(above).sum, upper: Summed::new(upper) }
    }

    /// Takes the next two rows, and gives the next generation of the two rows above `below`.
    #[inline(always)]
    pub(crate) fn slide(&mut self, circuit: &impl Circuit, lower: Row<V>, below: Row<V>) -> [V; 2] {
        let (lower, below) = (Summed::new(lower), Summed::new(below));
        let next = circuit.next(self.above, self.upper, lower, below.sum);
        *self = Self { above: lower.sum, upper: below };
        next
    }
}

/// Counts ones in each lane. Where counting takes several instructions, adders first reduce four
/// vectors to one.
struct Counter<V> {
    /// Uncounted bits that are each worth one.
    ones: V,
    /// Uncounted bits that are each worth two.
    twos: V,
    /// A count of the bits that are each worth four.
    fours: V,
}

impl<V: Vector> Counter<V> {
    #[inline(always)]
    fn new() -> Self {
        Self { ones: V::splat(0), twos: V::splat(0), fours: V::splat(0) }
    }

    #[inline(always)]
    fn add_four(&mut self, [a, b, c, d]: [V; 4]) {
        let first = add(a, b, self.ones);
        let second = add(c, d, first.ones);
        let carries = add(first.twos, second.twos, self.twos);
        *self = Self {
            ones: second.ones,
            twos: carries.ones,
            fours: self.fours + carries.twos.count(),
        };
    }

    #[inline(always)]
    fn total(self) -> V {
        self.fours.shl(2) + self.twos.count().shl(1) + self.ones.count()
    }
}

/// Splits vectors into groups of four for a [`Counter`], and a rest that is counted one by one.
#[inline(always)]
fn in_fours<V: Vector>(cells: &[V]) -> (&[[V; 4]], &[V]) {
    if V::COUNTS_AT_ONCE { (&[], cells) } else { cells.as_chunks() }
}

/// Counts the live cells in each lane, over all the vectors.
#[inline(always)]
pub(crate) fn population<V: Vector>(cells: &[V]) -> V {
    let (fours, rest) = in_fours(cells);
    let mut counter = Counter::new();
    for &four in fours {
        counter.add_four(four);
    }
    let mut population = counter.total();
    for vector in rest {
        population = population + vector.count();
    }
    population
}

/// Counts, in each lane, the cells that differ between two equally long lists of vectors.
#[inline(always)]
pub(crate) fn differences<V: Vector>(these: &[V], those: &[V]) -> V {
    debug_assert_eq!(these.len(), those.len());
    let (these, those) = (in_fours(these), in_fours(those));
    let mut counter = Counter::new();
    for (a, b) in these.0.iter().zip(those.0) {
        counter.add_four([a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]);
    }
    let mut differences = counter.total();
    for (&a, &b) in these.1.iter().zip(those.1) {
        differences = differences + (a ^ b).count();
    }
    differences
}

/// A rule, as logic gates.
pub(crate) trait Circuit {
    /// Whether a cell without live neighbours is known to stay dead.
    const KEEPS_THE_VOID: bool = false;

    /// Gives the next generation of the rows `upper` and `lower`.
    fn next<V: Vector>(
        &self,
        above: Sum<V>,
        upper: Summed<V>,
        lower: Summed<V>,
        below: Sum<V>,
    ) -> [V; 2];
}

/// A rule in the form that the kernel runs. All schedulers and the census step with it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CompiledRule {
    Life,
    Polynomial(Polynomial),
    /// A rule that is not Life-like. Its gates are found when it is first stepped.
    Interpreted(Rule),
}

impl CompiledRule {
    pub(crate) fn new(rule: Rule) -> Self {
        match rule.family() {
            Family::LifeLike if rule == Rule::LIFE => Self::Life,
            Family::LifeLike => Self::Polynomial(Polynomial::new(rule)),
            Family::Isotropic | Family::VonNeumann | Family::Hexagonal => Self::Interpreted(rule),
        }
    }

    /// Whether empty space comes alive (B0).
    pub(crate) fn fills_the_void(self) -> bool {
        match self {
            Self::Life => false,
            Self::Polynomial(polynomial) => {
                matches!(polynomial.coefficients[0], Coefficient::IfDead | Coefficient::Always)
            }
            Self::Interpreted(rule) => rule.fills_the_void(),
        }
    }
}

/// Evaluates the first expression with the [`Circuit`] of a [`CompiledRule`], or the second with
/// its [`Interpreter`]. The first is compiled once for each kind of circuit, so that the choice
/// costs nothing inside its loops.
macro_rules! with_circuit {
    ($rule:expr, |$circuit:ident| $body:expr, |$interpreter:ident| $interpreted:expr $(,)?) => {
        // A copy of the rule tells the compiler that no store to the cells can change it.
        match { $rule } {
            $crate::kernel::CompiledRule::Life => {
                let $circuit = &$crate::kernel::Life;
                $body
            }
            $crate::kernel::CompiledRule::Polynomial(polynomial) => {
                let $circuit = &polynomial;
                $body
            }
            $crate::kernel::CompiledRule::Interpreted(rule) => {
                let mut interpreter = $crate::kernel::Interpreter::new(rule);
                let $interpreter = &mut interpreter;
                let result = $interpreted;
                interpreter.put_away();
                result
            }
        }
    };
}
pub(crate) use with_circuit;

/// The next generation of one row, for a caller that steps too few rows to use a [`Window`].
#[inline(always)]
pub(crate) fn step_row<V: Vector>(circuit: &impl Circuit, [above, row, below]: [Row<V>; 3]) -> V {
    // The compiler drops the gates of the second row, whose result is not used.
    Window::new(above, row).slide(circuit, below, below)[0]
}

/// The rule B3/S23, with one circuit for three-input gates and one for two-input gates. Both were
/// found by search, so their intermediate values have no meaning of their own.
pub(crate) struct Life;

impl Circuit for Life {
    const KEEPS_THE_VOID: bool = true;

    #[inline(always)]
    fn next<V: Vector>(
        &self,
        above: Sum<V>,
        upper: Summed<V>,
        lower: Summed<V>,
        below: Sum<V>,
    ) -> [V; 2] {
        if V::TERNARY {
            [Self::ternary(above, upper.row, lower.sum), Self::ternary(upper.sum, lower.row, below)]
        } else {
            let (a, b) = (upper.sum, lower.sum);
            [Self::binary(a, b, above, upper.row.cell), Self::binary(a, b, below, lower.row.cell)]
        }
    }
}

impl Life {
    /// Steps a row in 8 three-input gates, counting the row's sum. The truth tables are the result
    /// of binary-banter's SAT search (binary-banter.github.io/game-of-life).
    #[inline(always)]
    fn ternary<V: Vector>(above: Sum<V>, row: Row<V>, below: Sum<V>) -> V {
        let partial = add(row.west, row.east, above.ones);
        let first = V::gate::<0x3e>(below.ones, partial.ones, row.cell);
        let second = V::gate::<0x5b>(first, row.cell, partial.twos);
        let third = V::gate::<0x91>(second, below.twos, above.twos);
        V::gate::<0x58>(third, first, second)
    }

    /// Steps a row in 17 two-input gates, counting the row's sum, where plain adders take 19. The
    /// result is whether `a + b + c` is 3, or 4 with the cell alive. The cell must be counted in
    /// `a` or `b`.
    #[inline(always)]
    fn binary<V: Vector>(a: Sum<V>, b: Sum<V>, c: Sum<V>, cell: V) -> V {
        // These four gates are the same for both rows.
        let (ones, twos, fours) = (a.ones ^ b.ones, a.twos ^ b.twos, a.twos & b.twos);
        let crossed = b.ones ^ twos;

        let ones_differ = ones | a.ones ^ c.ones;
        let odd_or_alive = ones ^ c.ones | cell;
        (odd_or_alive & ((crossed | ones_differ) ^ fours)).and_not(ones_differ ^ twos ^ c.twos)
    }
}

/// Any Life-like rule, as a polynomial over GF(2) in the bits of the neighbour count. Each term
/// costs an AND and an XOR, where a multiplexer would cost three gates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polynomial {
    /// Term i is its coefficient times the bits of the count that are set in i.
    coefficients: [Coefficient; 9],
}

/// A coefficient of a [`Polynomial`], which may depend on the cell's own state. There are only four
/// such functions, so looking one up costs a load and no gate.
#[derive(Clone, Copy, Debug)]
#[repr(usize)]
enum Coefficient {
    Never,
    IfDead,
    IfAlive,
    Always,
}

impl Polynomial {
    fn new(rule: Rule) -> Self {
        let has_term = |is_alive: bool, i: u8| {
            (0..=i).filter(|&n| n & i == n && rule.next_state(is_alive, n)).count() % 2 == 1
        };
        let coefficients =
            std::array::from_fn(|i| match (has_term(false, i as u8), has_term(true, i as u8)) {
                (false, false) => Coefficient::Never,
                (true, false) => Coefficient::IfDead,
                (false, true) => Coefficient::IfAlive,
                (true, true) => Coefficient::Always,
            });
        Self { coefficients }
    }

    #[inline(always)]
    fn evaluate<V: Vector>(&self, above: Sum<V>, row: Row<V>, below: Sum<V>) -> V {
        let ones = add(above.ones, row.west ^ row.east, below.ones);
        let twos = add(above.twos, row.west & row.east, below.twos);
        // The four bits of the neighbour count.
        let (one, two, carry) = (ones.ones, ones.twos ^ twos.ones, ones.twos & twos.ones);
        let (four, eight) = (carry ^ twos.twos, carry & twos.twos);

        let all = V::splat(u64::MAX);
        let values = [V::splat(0), row.cell ^ all, row.cell, all];
        let c = |i: usize| values[self.coefficients[i] as usize];
        let low = c(0) ^ one & c(1) ^ two & (c(2) ^ one & c(3));
        let high = c(4) ^ one & c(5) ^ two & (c(6) ^ one & c(7));
        low ^ four & high ^ eight & c(8)
    }
}

impl Circuit for Polynomial {
    #[inline(always)]
    fn next<V: Vector>(
        &self,
        above: Sum<V>,
        upper: Summed<V>,
        lower: Summed<V>,
        below: Sum<V>,
    ) -> [V; 2] {
        [self.evaluate(above, upper.row, lower.sum), self.evaluate(upper.sum, lower.row, below)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::{Backend, Task};

    /// Runs a circuit on all 4096 blocks of three by four cells.
    struct EveryBlock<C>(C, Rule);

    impl<C: Circuit> Task for EveryBlock<C> {
        type Output = ();

        fn run<V: Vector>(self) {
            for block in 0..1u64 << 12 {
                let cell = |index: usize| V::splat(block >> index & 1);
                let row = |y: usize| Row {
                    west: cell(3 * y),
                    cell: cell(3 * y + 1),
                    east: cell(3 * y + 2),
                };
                let next = Window::new(row(0), row(1)).slide(&self.0, row(2), row(3));
                for (next, around) in next.iter().zip([block, block >> 3]) {
                    let lives = self
                        .1
                        .next_state(around >> 4 & 1 == 1, (around & 0o757).count_ones() as u8);
                    assert_eq!(next.lanes()[0] & 1 == 1, lives, "{} on {block:o}", self.1);
                }
            }
        }
    }

    #[test]
    fn circuits_decide_every_neighbourhood_as_the_rule_does() {
        for backend in Backend::all() {
            backend.run(EveryBlock(Life, Rule::LIFE));
            for rule in Rule::all().step_by(9973) {
                backend.run(EveryBlock(Polynomial::new(rule), rule));
            }
        }
    }
}
