//! The sum of regression trees, so that scoring needs no boosting library.

use super::flat_trees::{FlatTrees, MOST_LEAVES, Split, Sums, Tree};
use crate::error::{Result, refuse};
use crate::simd::Isa;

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
    /// Unless a tree has too many leaves.
    flat: Option<FlatTrees>,
    isa: Isa,
}

/// Adds the node's splits and its leaves, which start at `first`. It gives where they end.
fn flatten(nodes: &[Node], at: u32, first: usize, depth: usize, to: &mut Tree) -> Option<usize> {
    let Node { feature, number, children } = nodes[at as usize];
    if children[0] == 0 {
        *to.1.get_mut(first)? = number;
        return Some(first + 1);
    }
    let (depth, own) = (depth.checked_sub(1)?, to.0.len());
    to.0.push(Split { feature, threshold: number, first, middle: first });
    let middle = flatten(nodes, children[0], first, depth, to)?;
    to.0[own].middle = middle;
    flatten(nodes, children[1], middle, depth, to)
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
        let flat = roots.iter().map(|&root| {
            let mut tree = (Vec::new(), [0.0; _]);
            flatten(&nodes, root, 0, MOST_LEAVES, &mut tree).map(|_| tree)
        });
        let flat = flat.collect::<Option<_>>().map(FlatTrees::new);
        Ok(Self { flat, nodes, roots, width, isa: Isa::from_environment()? })
    }

    /// Whether any tree tests this feature.
    pub(super) fn reads(&self, feature: usize) -> bool {
        self.nodes.iter().any(|node| node.children != [0; 2] && node.feature as usize == feature)
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn roots(&self) -> &[u32] {
        &self.roots
    }

    pub fn predict(&self, values: &[f32]) -> Vec<f64> {
        match &self.flat {
            Some(flat) => self.isa.run(Sums { flat, values, width: self.width }),
            None => values.chunks_exact(self.width).map(|row| self.walk(row)).collect(),
        }
    }

    fn walk(&self, row: &[f32]) -> f64 {
        self.roots.iter().fold(0.0, |sum, &root| {
            let mut node = &self.nodes[root as usize];
            while node.children[0] != 0 {
                let above = f64::from(row[node.feature as usize]) > node.number;
                node = &self.nodes[node.children[usize::from(above)] as usize];
            }
            sum + node.number
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    const NUMBERS: &[f64] =
        &[-f64::INFINITY, -2.5, -0.1, -0.0, 0.0, 1e-50, 0.1, 0.5, 1e50, f64::NAN];

    proptest! {
        #![proptest_config(crate::align::naive::seeded())]

        #[test]
        fn flat_trees_equal_the_walk(
            trees in vec(vec((any::<Index>(), 0..2u32, prop_oneof![1 => select(NUMBERS), 9 => -3f64..1.0]), 0..33), 0..30),
            rows in vec(prop::array::uniform3(select(NUMBERS)), 0..300),
        ) {
            let (mut nodes, mut roots) = (Vec::new(), Vec::new());
            let leaf = |at: usize| Node { feature: 0, number: (at as f64).sin(), children: [0; 2] };
            for splits in trees {
                let mut leaves = vec![nodes.len() as u32];
                roots.push(leaves[0]);
                nodes.push(leaf(nodes.len()));
                for (place, feature, number) in splits {
                    let children = [0, 1].map(|it| nodes.len() as u32 + it);
                    let at = leaves.swap_remove(place.index(leaves.len()));
                    nodes[at as usize] = Node { feature, number, children };
                    nodes.extend(children.map(|it| leaf(it as usize)));
                    leaves.extend(children);
                }
            }
            let values: Vec<_> = rows.as_flattened().iter().map(|it| *it as f32).collect();
            let forest = Forest::new(nodes, roots, 3).unwrap();
            let walked: Vec<_> = values.chunks(3).map(|row| forest.walk(row)).collect();
            for isa in Isa::available() {
                prop_assert_eq!(&Forest { isa, ..forest.clone() }.predict(&values), &walked);
            }
        }
    }
}
