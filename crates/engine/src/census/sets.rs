//! Disjoint sets of numbers (union-find).

pub(super) struct Sets {
    /// A parent is never greater than its child, so a set's root is its lowest member.
    parents: Vec<u32>,
    count: usize,
}

impl Sets {
    /// Puts each number below `count` in a set of its own.
    pub(super) fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), count }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Joins the sets of `a` and `b`. Returns false if they were in one set already.
    pub(super) fn unite(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.parents[a.max(b) as usize] = a.min(b);
            self.count -= 1;
        }
        a != b
    }

    /// Sorts `members` into one list for each set, dropping duplicates.
    pub(super) fn group(&mut self, members: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let with_root = |member: usize| (self.root(member as u32), member as u32);
        let mut members: Vec<_> = members.into_iter().map(with_root).collect();
        members.sort_unstable();
        members.dedup();
        let sets = members.chunk_by(|a, b| a.0 == b.0);
        sets.map(|set| set.iter().map(|&(_, member)| member as usize).collect()).collect()
    }
}
