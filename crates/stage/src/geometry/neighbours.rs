//! Finds the neighbours of many things at once, within a budget of work.
//!
//! Contact lines and shadows are worked out for each pair of things that are near each other. In a
//! heap everything is near everything else, so the pairs grow as the square of the things. While
//! the pairs fit the budget, all are found. Past it, the most crowded things are given only the
//! neighbours that look largest from them, which are those that matter most to the picture.

use super::aabb::Aabb;
use super::box_index::BoxIndex;
use glam::DVec3;
use std::ops::ControlFlow;

/// If the pairs do not all fit, only one part in this many of the budget is spent. A crowd hides
/// most of what more pairs would add.
const CROWDED_BUDGET_DIVISOR: usize = 4;
/// What uncrowded searches leave of the budget is shared out again, this many times.
const SHARING_ROUNDS: usize = 3;
/// A search finds this many neighbours, whatever they cost.
const MIN_NEIGHBOURS: usize = 2;

/// One thing's search for its neighbours.
pub(crate) struct Search {
    /// A neighbour's box must touch this.
    region: Aabb,
    centre_m: DVec3,
    /// A more important thing has a larger share of the budget. By default this is the square of
    /// its diagonal.
    importance: f64,
    /// How costly its pairs are, beside those of other searches. A costlier one has a larger share.
    weight: usize,
}

impl Search {
    /// The search of a region, by a thing whose own box is `bounds`.
    pub fn new(bounds: Aabb, region: Aabb) -> Search {
        Search {
            region,
            centre_m: bounds.centre_m(),
            importance: bounds.size_m().length_squared(),
            weight: 1,
        }
    }

    /// The same search, whose pairs cost about this many times the least. It must be above 0.
    pub fn weighted(self, weight: usize) -> Search {
        Search { weight, ..self }
    }

    /// The same search, with another measure of how much its thing matters to the picture.
    pub fn with_importance(self, importance: f64) -> Search {
        Search { importance, ..self }
    }
}

impl BoxIndex {
    /// For each search, the numbers of its neighbours in rising order.
    ///
    /// `cost` takes the index of a search and the number of a box, and gives the work that the pair
    /// will make, in the units of `budget`. It gives `None` for a pair that is of no use.
    pub fn neighbours(
        &self,
        searches: &[Search],
        budget: usize,
        cost: impl Fn(usize, usize) -> Option<usize>,
    ) -> Vec<Vec<u32>> {
        let finder = Finder {
            index: self,
            searches,
            cost,
        };
        let mut lists =
            (finder.all(budget)).unwrap_or_else(|| finder.some(budget / CROWDED_BUDGET_DIVISOR));
        for list in &mut lists {
            list.sort_unstable();
        }
        lists
    }
}

struct Finder<'a, C> {
    index: &'a BoxIndex,
    searches: &'a [Search],
    cost: C,
}

impl<C: Fn(usize, usize) -> Option<usize>> Finder<'_, C> {
    /// Every neighbour of every search, unless they cost more than the budget.
    fn all(&self, mut budget: usize) -> Option<Vec<Vec<u32>>> {
        let mut lists = Vec::with_capacity(self.searches.len());
        for search in 0..self.searches.len() {
            let (list, spent) = self.all_of(search, budget)?;
            budget -= spent;
            lists.push(list);
        }
        Some(lists)
    }

    /// Every neighbour of one search and their cost, unless that is more than `allowance`.
    fn all_of(&self, search: usize, allowance: usize) -> Option<(Vec<u32>, usize)> {
        let mut list = Vec::new();
        let mut spent = 0;
        let region = self.searches[search].region;
        let ending = self.index.try_each_touching(region, |number| {
            if let Some(cost) = (self.cost)(search, number) {
                spent += cost;
                list.push(number as u32);
            }
            if spent > allowance {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        ending.is_continue().then_some((list, spent))
    }

    /// Every neighbour of each search that its share of the budget can pay for, and the largest
    /// neighbours of the others.
    fn some(&self, mut budget: usize) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); self.searches.len()];
        let mut crowded: Vec<_> = (0..self.searches.len()).collect();
        for _ in 0..SHARING_ROUNDS {
            let shares = self.shares(&crowded, budget);
            crowded.clear();
            for (search, share) in shares {
                match self.all_of(search, share) {
                    Some((list, spent)) => {
                        lists[search] = list;
                        budget = budget.saturating_sub(spent);
                    }
                    None => crowded.push(search),
                }
            }
        }
        for (search, share) in self.shares(&crowded, budget) {
            lists[search] = self.largest_of(search, share);
        }
        lists
    }

    /// Each of some searches with its share of a budget. Half is shared by weight and half by
    /// importance, so that a floor has enough for all that stands on it.
    fn shares(&self, searches: &[usize], budget: usize) -> Vec<(usize, usize)> {
        let importance = |search: usize| self.searches[search].importance.max(f64::MIN_POSITIVE);
        let total_importance: f64 = searches.iter().copied().map(importance).sum();
        let weight = |search: usize| self.searches[search].weight as f64;
        let total_weight: f64 = searches.iter().copied().map(weight).sum();
        let share = |search: usize| {
            let fraction =
                (importance(search) / total_importance).midpoint(weight(search) / total_weight);
            (search, (budget as f64 * fraction) as usize)
        };
        searches.iter().copied().map(share).collect()
    }

    /// As many of a search's neighbours as an allowance pays for, from the one that looks largest.
    fn largest_of(&self, search: usize, allowance: usize) -> Vec<u32> {
        let Search {
            region, centre_m, ..
        } = self.searches[search];
        let mut list = Vec::new();
        let mut spent = 0;
        for number in self.index.by_apparent_size(region, centre_m) {
            if let Some(cost) = (self.cost)(search, number) {
                spent += cost;
                if spent > allowance && list.len() >= MIN_NEIGHBOURS {
                    break;
                }
                list.push(number as u32);
            }
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many neighbours each of these has: a floor, a row of 50 cubes that stand apart on it,
    /// and a heap of 200 cubes above it.
    fn neighbour_counts(budget: usize) -> Vec<usize> {
        let floor = Aabb {
            min_m: DVec3::new(-200.0, -1.0, -200.0),
            max_m: DVec3::new(200.0, 0.0, 200.0),
        };
        let row = (0..50).map(|x| DVec3::X * 3.0 * f64::from(x));
        let heap = (0..200).map(|x| DVec3::new(0.001 * f64::from(x), 9.0, 0.0));
        let cubes = row.chain(heap).map(|at_m| Aabb::at(at_m).grown(0.5));
        let boxes: Vec<_> = [floor].into_iter().chain(cubes).collect();

        let searches: Vec<_> = boxes.iter().map(|&own| Search::new(own, own)).collect();
        let index = BoxIndex::new(boxes.into_iter().enumerate());
        let lists = index.neighbours(&searches, budget, |one, other| (one != other).then_some(1));
        lists.iter().map(Vec::len).collect()
    }

    #[test]
    fn pairs_that_just_fit_the_budget_are_all_found() {
        let counts = neighbour_counts(2 * 50 + 200 * 199);
        assert_eq!(counts, [vec![50], vec![1; 50], vec![199; 200]].concat());
    }

    #[test]
    fn past_the_budget_only_the_heap_loses_neighbours() {
        // A quarter is 2,200, of which the floor and the row leave 2,100.
        let counts = neighbour_counts(8800);
        assert_eq!(counts, [vec![50], vec![1; 50], vec![10; 200]].concat());
    }
}
