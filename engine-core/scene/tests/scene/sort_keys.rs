use loam_scene::SortKey;
use loam_scene::codec::Codec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::stage::seeded;

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn keys_fit_wherever_they_are_inserted(insertions in prop::collection::vec((any::<Index>(), 0..20_usize), 1..40)) {
        let mut keys: Vec<SortKey> = Vec::new();
        for (place, count) in insertions {
            let place = place.index(keys.len() + 1);
            let new = SortKey::spread(keys[..place].last(), keys.get(place), count);
            prop_assert_eq!(new.len(), count);
            keys.splice(place..place, new);
        }
        prop_assert!(keys.is_sorted_by(|a, b| a < b));
        prop_assert_eq!(Vec::from_bytes(&keys.to_bytes()), Ok(keys));
    }
}

#[test]
fn one_gap_never_runs_out_from_either_side() {
    for keeps_low in [true, false] {
        let (mut low, mut high) = (SortKey::from_index(0), SortKey::from_index(1));
        for _ in 0..1000 {
            let middle = SortKey::spread(Some(&low), Some(&high), 1).remove(0);
            assert!(low < middle && middle < high);
            *(if keeps_low { &mut high } else { &mut low }) = middle;
        }
    }
}

#[test]
fn keys_stay_short_when_appended_or_inserted_together() {
    let (low, high) = (SortKey::from_index(0), SortKey::from_index(1));
    let keys = [SortKey::spread(Some(&low), Some(&high), 10_000), SortKey::spread(Some(&high), None, 10_000)].concat();
    assert!(keys.iter().all(|key| key.to_bytes().len() <= 4));
}

#[test]
fn keys_between_equal_neighbours_come_after_both() {
    let tie = SortKey::from_index(3);
    let keys = SortKey::spread(Some(&tie), Some(&tie), 5);
    assert!(tie < keys[0] && keys.is_sorted_by(|a, b| a < b));
}
