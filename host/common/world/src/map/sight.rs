//! Which clusters may see which, 64 at a time.

use fragbox_assets::bsp::Visibility;

/// The most that a [`Clusters`] lists.
const MAX_CLUSTERS: usize = 16;
const QUICK_WORDS: usize = 2;

/// A cluster's word in a row, and its bit in that word.
#[inline]
fn locate(cluster: u16) -> (u16, u64) {
    (cluster / 64, 1 << (cluster % 64))
}

/// A row of bits for each cluster.
#[derive(Debug)]
pub(super) struct Sights {
    row_words: usize,
    words: Vec<u64>,
}

impl Sights {
    /// Without visibility data there is one cluster, which sees itself.
    pub fn new(Visibility { clusters, row_bytes, rows }: &Visibility) -> Self {
        if *clusters == 0 {
            return Self { row_words: 1, words: vec![1] };
        }
        let row_words = clusters.div_ceil(64);
        let mut words = vec![0; clusters * row_words];
        for (row, words) in rows.chunks(*row_bytes).zip(words.chunks_mut(row_words)) {
            let used = clusters.div_ceil(8);
            bytemuck::cast_slice_mut(words)[..used].copy_from_slice(&row[..used]);
            for word in words.iter_mut() {
                *word = u64::from_le(*word);
            }
        }
        Self { row_words, words }
    }

    #[inline]
    pub fn from(&self, cluster: u16) -> Sight<'_> {
        Sight(&self.words[usize::from(cluster) * self.row_words..][..self.row_words])
    }
}

/// The clusters that may be seen from one.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a>(&'a [u64]);

impl Sight<'_> {
    #[inline]
    fn among(self, (word, bits): (u16, u64)) -> u64 {
        self.0.get(usize::from(word)).map_or(0, |visible| visible & bits)
    }

    #[inline]
    pub fn includes(self, cluster: u16) -> bool {
        self.among(locate(cluster)) != 0
    }

    #[inline]
    pub fn includes_any(self, clusters: &Clusters) -> bool {
        let quick = clusters.quick().fold(0, |found, part| found | self.among(part));
        (quick != 0) | clusters.is_full | clusters.others().iter().any(|&cluster| self.includes(cluster))
    }
}

/// The clusters that an entity touches. Neighbours have close numbers, so nearly all lie in two words of a row, which
/// are tested with no branch for the processor to guess wrong.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clusters {
    words: [u16; QUICK_WORDS],
    bits: [u64; QUICK_WORDS],
    others: [u16; MAX_CLUSTERS - QUICK_WORDS],
    other_count: u8,
    count: u8,
    /// There were too many to list, so it counts as holding every cluster.
    pub is_full: bool,
}

impl Clusters {
    #[inline]
    fn quick(&self) -> impl Iterator<Item = (u16, u64)> {
        self.words.into_iter().zip(self.bits)
    }

    #[inline]
    fn others(&self) -> &[u16] {
        &self.others[..self.other_count.into()]
    }

    #[inline]
    pub fn insert(&mut self, cluster: u16) {
        let (word, bit) = locate(cluster);
        let quick = self.quick().position(|(held, bits)| held == word || bits == 0);
        if quick.map_or_else(|| self.others().contains(&cluster), |place| self.bits[place] & bit != 0) {
            return;
        } else if usize::from(self.count) == MAX_CLUSTERS {
            self.is_full = true;
            return;
        }
        self.count += 1;
        match quick {
            Some(place) => {
                self.words[place] = word;
                self.bits[place] |= bit;
            }
            None => {
                self.others[usize::from(self.other_count)] = cluster;
                self.other_count += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const CLUSTERS: u16 = 300;

    proptest! {
            #[test]
            fn a_set_is_in_sight_if_any_member_is(
                seen in vec(0..CLUSTERS, 0..40),
                touched in vec(0..CLUSTERS, 0..24),
                padding in 0..9_usize,
            ) {
                let clusters = usize::from(CLUSTERS);
    let eye = 7;
                let row_bytes = clusters.div_ceil(8) + padding;
                let mut rows = vec![0; clusters * row_bytes];
                for &it in seen.iter() {
    rows[usize::from(eye) * row_bytes + usize::from(it / 8)] |= 1 << (it % 8);
    }
                let sights = Sights::new(&Visibility { clusters, row_bytes, rows });
                let mut set = Clusters::default();
                for &cluster in touched.iter().chain(&touched) {
    set.insert(cluster);
    }

                let is_too_many = BTreeSet::from_iter(&touched).len() > MAX_CLUSTERS;
                let expected = is_too_many || touched.iter().any(|cluster| seen.contains(cluster));
                prop_assert_eq!(sights.from(eye).includes_any(&set), expected);
            }
        }
}
