//! Named features, and the fitted models that turn them into a score. `eval/fit.py` makes the models.

use crate::error::{Error, Result};

/// Declares a struct of features, so that no value can part from its name.
macro_rules! features {
    ($(#[$about:meta])* $struct:ident { $($(#[$doc:meta])* $name:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $struct {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl $struct {
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            /// In the order of `NAMES`.
            pub fn values(&self) -> [f32; Self::NAMES.len()] {
                [$(self.$name,)*]
            }
        }
    };
}
pub(crate) use features;

pub fn one_if(condition: bool) -> f32 {
    if condition { 1.0 } else { 0.0 }
}

/// A tree as it is stored: each node's feature, threshold and mean value, level by level. Every tree is complete,
/// so node `n` has the children `2n + 1` and `2n + 2`. A value above the threshold goes to the second.
pub type StoredTree = (Vec<usize>, Vec<f32>, Vec<f32>);

struct Tree {
    splits: Vec<(usize, f32)>,
    /// Of the splits, and then of the leaves.
    values: Vec<f32>,
}

impl Tree {
    /// `None` at a leaf.
    #[inline]
    fn child(&self, node: usize, values: &[f32]) -> Option<usize> {
        let (feature, threshold) = self.splits.get(node)?;
        Some(2 * node + 1 + usize::from(values[*feature] > *threshold))
    }
}

/// A weighted sum of features, corrected by gradient-boosted trees (Friedman 2001).
pub struct Model {
    weights: Vec<f32>,
    trees: Vec<Tree>,
}

impl Model {
    /// `features` is the order in which values will come. The trees number theirs by their places in `weights`.
    pub fn new(features: &[impl AsRef<str>], weights: &[(String, f32)], trees: Vec<StoredTree>) -> Result<Self> {
        let mut model = Model { weights: vec![0.0; features.len()], trees: Vec::new() };
        let mut places = Vec::new();
        for (name, weight) in weights {
            let place = features.iter().position(|feature| feature.as_ref() == name);
            let place = place.ok_or_else(|| Error::Invalid(format!("there is no feature \"{name}\"")))?;
            model.weights[place] = *weight;
            places.push(place);
        }
        for (numbers, thresholds, values) in trees {
            let splits =
                numbers.iter().zip(thresholds).map(|(&number, threshold)| Some((*places.get(number)?, threshold)));
            let splits = splits.collect::<Option<Vec<_>>>().filter(|splits| values.len() == 2 * splits.len() + 1);
            let splits = splits.ok_or_else(|| Error::Invalid("a fitted tree is not complete".into()))?;
            model.trees.push(Tree { splits, values });
        }
        Ok(model)
    }

    pub fn score(&self, values: &[f32]) -> f32 {
        let mut score: f32 = self.weights.iter().zip(values).map(|(weight, value)| weight * value).sum();
        for tree in &self.trees {
            let mut node = 0;
            while let Some(child) = tree.child(node, values) {
                node = child;
            }
            score += tree.values[node];
        }
        score
    }

    /// What each feature adds to the score. A split's feature is credited with the change of the mean at that split.
    pub fn contributions(&self, values: &[f32]) -> Vec<f32> {
        let mut added: Vec<f32> = self.weights.iter().zip(values).map(|(weight, value)| weight * value).collect();
        for tree in &self.trees {
            let mut node = 0;
            while let Some(child) = tree.child(node, values) {
                added[tree.splits[node].0] += tree.values[child] - tree.values[node];
                node = child;
            }
        }
        added
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_sum_of_what_its_features_add() {
        let weights = [("b".to_string(), 2.0), ("a".to_string(), 0.0)];
        let tree = (vec![1, 0, 0], vec![0.5, 1.0, 9.0], vec![0.0, -1.0, 1.0, -2.0, 0.0, 4.0, 8.0]);
        let model = Model::new(&["a", "b"], &weights, vec![tree]).unwrap();
        assert_eq!(model.score(&[1.0, 3.0]), 10.0);
        assert_eq!(model.contributions(&[1.0, 3.0]), [1.0, 9.0]);
        assert_eq!(model.score(&[0.5, 1.0]), 0.0);
    }

    #[test]
    fn a_model_that_names_no_feature_of_ours_is_refused() {
        assert!(Model::new(&["a"], &[("z".to_string(), 1.0)], Vec::new()).is_err());
        assert!(Model::new(&["a"], &[("a".to_string(), 1.0)], vec![(vec![0], vec![0.0], vec![0.0])]).is_err());
    }
}
