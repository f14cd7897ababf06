//! The queue of the work items of one validation.
//!
//! The main worker takes items from the front and the pool workers take them from the back, so scheduling needs no
//! estimate of an item's duration.

use std::collections::VecDeque;

/// The work items of type `I`, each with its state. A finished item holds a result of type `R`.
pub struct WorkQueue<I, R>(VecDeque<(I, WorkItemState<R>)>);

/// The state of one item of a [`WorkQueue`].
#[derive(Debug, PartialEq)]
pub enum WorkItemState<R> {
    /// No worker has the item.
    Pending,
    /// A pool worker is executing the item.
    Claimed,
    /// A pool worker has submitted this result.
    Done(R),
}

impl<I, R> Default for WorkQueue<I, R> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<I: Copy + PartialEq, R> WorkQueue<I, R> {
    /// Creates a queue in which all `work_items` are pending.
    pub fn new(work_items: Vec<I>) -> Self {
        Self(work_items.into_iter().map(|work_item| (work_item, WorkItemState::Pending)).collect())
    }

    /// Removes and returns the first item, unless a pool worker has claimed it.
    pub fn pop_first(&mut self) -> Option<(I, WorkItemState<R>)> {
        self.0.pop_front_if(|(_, state)| !matches!(state, WorkItemState::Claimed))
    }

    /// Marks the last pending item as claimed and returns it.
    pub fn claim_last(&mut self) -> Option<I> {
        let (work_item, state) =
            self.0.iter_mut().rfind(|(_, state)| matches!(state, WorkItemState::Pending))?;
        *state = WorkItemState::Claimed;
        Some(*work_item)
    }

    /// Stores the result of the claimed `work_item`. If `work_result` is `None`, the item becomes pending again.
    pub fn submit_result(&mut self, work_item: I, work_result: Option<R>) {
        let mut claimed = self.0.iter_mut().filter(|(_, state)| matches!(state, WorkItemState::Claimed));
        if let Some((_, state)) = claimed.rfind(|(other, _)| *other == work_item) {
            *state = work_result.map_or(WorkItemState::Pending, WorkItemState::Done);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn claimed_item_blocks_the_front_until_it_is_submitted() {
        let mut queue = WorkQueue::new(vec![1, 2]);
        assert_eq!(queue.claim_last(), Some(2));
        assert_eq!(queue.pop_first(), Some((1, WorkItemState::Pending)));
        assert_eq!(queue.pop_first(), None);
        queue.submit_result(2, Some("result"));
        assert_eq!(queue.pop_first(), Some((2, WorkItemState::Done("result"))));
    }

    #[test]
    fn failed_item_becomes_pending() {
        let mut queue = WorkQueue::<_, ()>::new(vec![1]);
        assert_eq!([queue.claim_last(), queue.claim_last()], [Some(1), None]);
        queue.submit_result(1, None);
        assert_eq!(queue.pop_first(), Some((1, WorkItemState::Pending)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn yields_each_item_once_in_order_with_its_own_result(operations in prop::collection::vec(0..4_u8, 0..60)) {
            let (mut queue, mut claimed, mut popped) = (WorkQueue::new((0..12).collect()), Vec::new(), Vec::new());
            for operation in operations {
                match operation {
                    0 => claimed.extend(queue.claim_last()),
                    1 => popped.extend(queue.pop_first()),
                    _ => claimed.pop().into_iter().for_each(|item| queue.submit_result(item, (operation == 2).then_some(-item))),
                }
            }
            claimed.into_iter().for_each(|item| queue.submit_result(item, None));
            popped.extend(std::iter::from_fn(|| queue.pop_first()));
            prop_assert_eq!(popped.len(), 12);
            for (expected, (item, state)) in (0_i32..).zip(popped) {
                prop_assert_eq!(item, expected);
                prop_assert!([WorkItemState::Pending, WorkItemState::Done(-item)].contains(&state));
            }
        }
    }
}
