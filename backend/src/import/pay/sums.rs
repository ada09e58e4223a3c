//! Finds which columns add up to another, each taken once, minus once or not at all.
//!
//! Trying every choice would take three to the power of the columns. So the columns are first made triangular, by a
//! QR decomposition. Each sign is then all but fixed by those chosen before it, and the search branches only where the
//! rows cannot tell columns apart. There the caller's costs choose. This is known as sphere decoding.

/// Two cents, and a little for binary arithmetic.
const TOLERANCE: f64 = 0.025;
pub const FORBIDDEN: u32 = 1 << 20;
/// Cheap sums are looked for first, since with few rows there are too many others to try.
const COST_LIMITS: [u32; 9] = [0, 6, 14, 26, 48, 100, 250, 1000, FORBIDDEN - 1];
const STEPS_IN_ONE_SEARCH: usize = 1_000_000;
const STEPS_IN_ONE_FILE: usize = 12_000_000;

pub type Sign = i8;

pub struct Candidate<'a> {
    pub values: &'a [f64],
    /// Of the signs -1, 0 and 1.
    pub costs: [u32; 3],
    /// Of having another sign than the next column. Registers keep their earnings together.
    pub cost_of_change: u32,
}

/// What is left of the time that one file's arithmetic may take.
pub struct Solver {
    steps: usize,
}

pub fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() <= TOLERANCE
}

impl Solver {
    pub fn new() -> Self {
        Self { steps: STEPS_IN_ONE_FILE }
    }

    /// The cheapest signs with which the candidates come to `target` in every row.
    pub fn cheapest(&mut self, candidates: &[Candidate], target: &[f64]) -> Option<Vec<Sign>> {
        self.cheapest_in(&Vec::from_iter(0..target.len()), candidates, target)
    }

    /// The same for most rows, so that a few faulty payslips do not hide the sum.
    pub fn cheapest_for_most(&mut self, candidates: &[Candidate], target: &[f64]) -> Option<Vec<Sign>> {
        let fits_most = |signs: &Vec<Sign>| {
            (0..target.len()).filter(|row| adds_up(candidates, signs, target, *row)).count() * 2 > target.len()
        };
        let shares = [3, 12].into_iter().flat_map(|parts| (0..parts.min(target.len())).map(move |part| (part, parts)));
        let mut shares = shares.map(|(part, parts)| Vec::from_iter((part..target.len()).step_by(parts)));
        let rough = shares.find_map(|rows| self.cheapest_in(&rows, candidates, target).filter(fits_most))?;
        // A column that is empty in that share of the rows may have got any sign, so the rest get their say.
        let mut sound: Vec<_> = (0..target.len()).filter(|row| adds_up(candidates, &rough, target, *row)).collect();
        let mut signs = rough;
        for row in 0..target.len() {
            if !adds_up(candidates, &signs, target, row) {
                sound.push(row);
                match self.cheapest_in(&sound, candidates, target) {
                    Some(better) => signs = better,
                    None => _ = sound.pop(),
                }
            }
        }
        Some(signs)
    }

    fn cheapest_in(&mut self, rows: &[usize], candidates: &[Candidate], target: &[f64]) -> Option<Vec<Sign>> {
        let usable: Vec<_> = (0..candidates.len())
            .filter(|at| candidates[*at].costs[0].min(candidates[*at].costs[2]) < FORBIDDEN)
            .collect();
        self.steps = self.steps.checked_sub(rows.len() * usable.len() * usable.len() / 64)?;
        let allowance = self.steps.min(STEPS_IN_ONE_SEARCH);
        let mut search = Search {
            triangle: triangle(rows, usable.iter().map(|at| candidates[*at].values).chain([target]).collect()),
            // Each row may miss by the tolerance, and each column has a row of its own that does.
            radius: (rows.len() + usable.len()) as f64 * TOLERANCE * TOLERANCE * 1.001,
            signs: vec![0; candidates.len()],
            best: None,
            limit: 0,
            steps: allowance,
            usable,
            rows,
            candidates,
            target,
        };
        let size = search.usable.len();
        for limit in COST_LIMITS {
            search.limit = i64::from(limit);
            search.choose(size, search.triangle[size][size].powi(2), 0);
            if search.best.is_some() {
                break;
            }
        }
        self.steps -= allowance - search.steps;
        search.best
    }
}

fn adds_up(candidates: &[Candidate], signs: &[Sign], target: &[f64], row: usize) -> bool {
    is_near(candidates.iter().zip(signs).map(|(it, sign)| it.values[row] * f64::from(*sign)).sum(), target[row])
}

/// R of the columns' QR decomposition, by modified Gram-Schmidt. The last column is the target. Each of the others
/// gets a small row of its own, so that none is ever a sum of the rest.
fn triangle(rows: &[usize], columns: Vec<&[f64]>) -> Vec<Vec<f64>> {
    let size = columns.len();
    let padded = |(at, column): (usize, &[f64])| {
        let own_row = (0..size - 1).map(|other| if other == at { TOLERANCE } else { 0.0 });
        rows.iter().map(|row| column[*row]).chain(own_row).collect::<Vec<_>>()
    };
    let mut columns: Vec<_> = columns.into_iter().enumerate().map(padded).collect();
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f64>();
    let mut triangle = vec![vec![0.0; size]; size];
    for at in 0..size {
        let column = std::mem::take(&mut columns[at]);
        let length = dot(&column, &column).sqrt();
        triangle[at][at] = length;
        for later in at + 1..size {
            let share = dot(&column, &columns[later]) / length;
            triangle[at][later] = share;
            columns[later].iter_mut().zip(&column).for_each(|(value, own)| *value -= share * own / length);
        }
    }
    triangle
}

struct Search<'a> {
    rows: &'a [usize],
    candidates: &'a [Candidate<'a>],
    target: &'a [f64],
    /// The candidates that may be in the sum.
    usable: Vec<usize>,
    triangle: Vec<Vec<f64>>,
    /// The most that the squares of a true sum's misses come to.
    radius: f64,
    signs: Vec<Sign>,
    best: Option<Vec<Sign>>,
    limit: i64,
    steps: usize,
}

impl Search<'_> {
    /// Chooses signs for the first `open` usable candidates, from the last to the first.
    fn choose(&mut self, open: usize, squared_miss: f64, cost: i64) {
        if squared_miss > self.radius || cost > self.limit || self.steps == 0 {
            return;
        }
        self.steps -= 1;
        let Some(level) = open.checked_sub(1) else {
            if self.rows.iter().all(|row| adds_up(self.candidates, &self.signs, self.target, *row)) {
                (self.best, self.limit) = (Some(self.signs.clone()), cost - 1);
            }
            return;
        };
        let size = self.usable.len();
        let line = &self.triangle[level];
        let rest =
            line[size] - (open..size).map(|later| line[later] * f64::from(self.signs[self.usable[later]])).sum::<f64>();
        let (at, diagonal) = (self.usable[level], line[level]);
        let Candidate { costs, cost_of_change, .. } = self.candidates[at];
        let next = self.usable.get(open).map_or(0, |next| self.signs[*next]);
        let mut choices = [0, 1, -1]
            .map(|sign: Sign| (costs[(sign + 1) as usize] + if sign == next { 0 } else { cost_of_change }, sign));
        choices.sort_by_key(|(cost, _)| *cost);
        for (own_cost, sign) in choices {
            self.signs[at] = sign;
            self.choose(level, squared_miss + (rest - diagonal * f64::from(sign)).powi(2), cost + i64::from(own_cost));
        }
    }
}
