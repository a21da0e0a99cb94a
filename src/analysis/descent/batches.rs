//! Rows for stochastic descent: shuffled each epoch, the same on every run and machine.

pub struct Batches {
    order: Vec<u32>,
    size: usize,
    next: usize,
    random: fastrand::Rng,
}

impl Batches {
    pub fn new(rows: usize, size: usize, seed: u64) -> Self {
        Self {
            order: (0..rows as u32).collect(),
            size,
            next: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    pub fn per_epoch(&self) -> usize {
        self.order.len().div_ceil(self.size)
    }

    /// The last batch of an epoch may be short. Only the rows drawn are shuffled.
    pub fn draw(&mut self) -> &[u32] {
        let rows = self.order.len();
        let batch = self.next..rows.min(self.next + self.size);
        for index in batch.clone() {
            let chosen = self.random.u32(index as u32..rows as u32);
            self.order.swap(index, chosen as usize);
        }
        self.next = batch.end % rows;
        &self.order[batch]
    }
}
