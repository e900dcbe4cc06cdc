//! A set of a world's 64x64 squares (tiles). Listing or emptying it takes time for its members
//! only, not for the whole world.

#[derive(Default)]
pub(super) struct TileSet {
    /// The members, in the order in which they were inserted.
    members: Vec<u32>,
    is_member: Vec<bool>,
}

impl TileSet {
    /// Adds a tile, and tells whether it is new to the set.
    #[inline]
    pub(super) fn insert(&mut self, number: u32) -> bool {
        if self.is_member.len() <= number as usize {
            self.is_member.resize(number as usize + 1, false);
        }
        let is_new = !std::mem::replace(&mut self.is_member[number as usize], true);
        if is_new {
            self.members.push(number);
        }
        is_new
    }

    pub(super) fn contains(&self, number: u32) -> bool {
        self.is_member.get(number as usize) == Some(&true)
    }

    pub(super) fn members(&self) -> &[u32] {
        &self.members
    }

    /// Takes out the tile that came last.
    pub(super) fn pop(&mut self) -> Option<u32> {
        let number = self.members.pop()?;
        self.is_member[number as usize] = false;
        Some(number)
    }
}
