//! Narrows a long list of names to those that may be like one, so that N misses among N names do
//! not cost N² comparisons. Names that differ in one place share their start or their end.

/// How many names are taken on each side of a name's place, in each of the two orders.
const REACH: usize = 24;

pub(super) struct Nearby<T> {
    items: Vec<T>,
    /// Each name's bytes with its item's position, sorted as they are read and as they are reversed.
    /// Both are empty for a list that is short enough to be compared whole.
    orders: [Vec<(Vec<u8>, usize)>; 2],
}

fn both_ways(name: &str) -> [Vec<u8>; 2] {
    [name.bytes().collect(), name.bytes().rev().collect()]
}

impl<T> Nearby<T> {
    /// With no more than `whole` items, all are near every name.
    pub(super) fn new<N: AsRef<str>>(items: Vec<T>, whole: usize, name: impl Fn(&T) -> N) -> Self {
        let mut orders = [Vec::new(), Vec::new()];
        for (position, item) in items.iter().enumerate().filter(|_| items.len() > whole) {
            let keys = both_ways(name(item).as_ref());
            orders.iter_mut().zip(keys).for_each(|(order, key)| order.push((key, position)));
        }
        orders.iter_mut().for_each(|order| order.sort_unstable());
        Self { items, orders }
    }

    /// The items to compare with `name`, in their own order.
    pub(super) fn around(&self, name: &str) -> Vec<&T> {
        if self.orders[0].is_empty() {
            return self.items.iter().collect();
        }
        let near = self.orders.iter().zip(both_ways(name)).flat_map(|(order, key)| {
            let at = order.partition_point(|(each, _)| *each < key);
            &order[at.saturating_sub(REACH)..order.len().min(at + REACH)]
        });
        let mut positions: Vec<usize> = near.map(|(_, position)| *position).collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| &self.items[position]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_at_either_end_finds_its_name_among_thousands() {
        let names = (0..5000).map(|number| format!("orders.{number}.created")).collect();
        let nearby = Nearby::new(names, 100, String::clone);
        for slip in ["orders.2718.createdx", "xorders.2718.created"] {
            let near = nearby.around(slip);
            assert!(near.len() <= 4 * REACH && near.iter().any(|it| *it == "orders.2718.created"));
        }
    }
}
