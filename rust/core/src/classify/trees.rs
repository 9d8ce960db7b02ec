//! The sum of regression trees, so that scoring needs no boosting library.

use crate::error::{Result, refuse};

/// A leaf has no children, and its `number` is its value. A branch's `number` is its threshold.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub feature: u32,
    pub number: f64,
    /// For values up to the threshold, and above it. Both are 0 in a leaf.
    pub children: [u32; 2],
}

#[derive(Clone, Debug)]
pub struct Forest {
    nodes: Vec<Node>,
    roots: Vec<u32>,
    pub width: usize,
}

impl Forest {
    /// Children must come after their parent, which rules out a walk without end.
    pub fn new(nodes: Vec<Node>, roots: Vec<u32>, width: usize) -> Result<Self> {
        let sound = |(at, node): (usize, &Node)| {
            let later = |&child: &u32| (at + 1..nodes.len()).contains(&(child as usize));
            (node.feature as usize) < width
                && (node.children == [0; 2] || node.children.iter().all(later))
        };
        if !nodes.iter().enumerate().all(sound)
            || roots.iter().any(|&it| it as usize >= nodes.len())
        {
            refuse!("the trees are not well formed");
        }
        Ok(Self { nodes, roots, width })
    }

    pub fn predict(&self, values: &[f32]) -> Vec<f64> {
        let mut sums = vec![0.0; values.len() / self.width];
        // A few rows go through all the trees, so that both stay in the cache.
        for (sums, rows) in sums.chunks_mut(32).zip(values.chunks(32 * self.width)) {
            for &root in &self.roots {
                for (sum, row) in sums.iter_mut().zip(rows.chunks_exact(self.width)) {
                    let mut node = &self.nodes[root as usize];
                    while node.children[0] != 0 {
                        let above = f64::from(row[node.feature as usize]) > node.number;
                        node = &self.nodes[node.children[usize::from(above)] as usize];
                    }
                    *sum += node.number;
                }
            }
        }
        sums
    }
}
