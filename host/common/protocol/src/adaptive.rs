//! The adaptive Huffman code, which only `connect` uses. Both ends grow the same tree as they go.

type NodeId = usize;

/// The leaf that announces a byte not seen before.
const ESCAPE: NodeId = 0;

#[derive(Clone, Copy)]
enum Kind {
    Escape,
    Byte(u8),
    Fork([NodeId; 2]),
}

struct Node {
    kind: Kind,
    weight: u32,
    parent: Option<NodeId>,
    /// Its place in `Tree::ranked`.
    rank: usize,
}

struct Tree {
    nodes: Vec<Node>,
    /// Heaviest first, without the escape.
    ranked: Vec<NodeId>,
    root: NodeId,
    leaves: [Option<NodeId>; 256],
}

impl Tree {
    fn new() -> Self {
        let escape = Node { kind: Kind::Escape, weight: 0, parent: None, rank: 0 };
        Self { nodes: vec![escape], ranked: Vec::new(), root: ESCAPE, leaves: [None; 256] }
    }

    /// The link that points at a node: one of its parent's, or the root.
    fn link_to(&mut self, node: NodeId) -> &mut NodeId {
        match self.nodes[node].parent.map(|parent| &mut self.nodes[parent].kind) {
            Some(Kind::Fork(children)) => &mut children[usize::from(children[1] == node)],
            _ => &mut self.root,
        }
    }

    fn add(&mut self, kind: Kind, parent: Option<NodeId>) {
        self.nodes.push(Node { kind, weight: 1, parent, rank: self.ranked.len() });
        self.ranked.push(self.nodes.len() - 1);
    }

    fn count(&mut self, byte: u8) {
        if let Some(leaf) = self.leaves[usize::from(byte)] {
            return self.bump(leaf);
        }
        let fork = self.nodes.len();
        let leaf = self.nodes.len() + 1;
        *self.link_to(ESCAPE) = fork;
        let parent = self.nodes[ESCAPE].parent.replace(fork);
        self.add(Kind::Fork([ESCAPE, leaf]), parent);
        self.add(Kind::Byte(byte), Some(fork));
        self.leaves[usize::from(byte)] = Some(leaf);
        if let Some(parent) = parent {
            self.bump(parent);
        }
    }

    /// Adds one to the weight of a node and of its ancestors, and moves them so that the ranks stay in order of weight.
    fn bump(&mut self, node: NodeId) {
        let Node { weight, rank, parent, .. } = self.nodes[node];
        let peers = self.ranked[..rank].iter().rev().take_while(|&&peer| self.nodes[peer].weight == weight);
        if let Some(&leader) = peers.last() {
            if Some(leader) != parent {
                self.trade_subtrees(node, leader);
            }
            self.trade_ranks(node, leader);
        }
        self.nodes[node].weight += 1;
        if let Some(parent) = self.nodes[node].parent {
            self.bump(parent);
            if self.nodes[parent].rank == self.nodes[node].rank + 1 {
                self.trade_ranks(node, parent);
            }
        }
    }

    fn trade_subtrees(&mut self, a: NodeId, b: NodeId) {
        let parents = (self.nodes[a].parent, self.nodes[b].parent);
        match parents {
            (Some(first), Some(second)) if first == second => {
                if let Kind::Fork(children) = &mut self.nodes[first].kind {
                    children.reverse();
                }
            }
            _ => {
                *self.link_to(a) = b;
                *self.link_to(b) = a;
                self.nodes[b].parent = parents.0;
                self.nodes[a].parent = parents.1;
            }
        }
    }

    fn trade_ranks(&mut self, a: NodeId, b: NodeId) {
        let ranks = (self.nodes[a].rank, self.nodes[b].rank);
        self.ranked.swap(ranks.0, ranks.1);
        self.nodes[b].rank = ranks.0;
        self.nodes[a].rank = ranks.1;
    }

    /// Appends the way from the root to a node.
    fn path(&self, node: NodeId, bits: &mut Vec<bool>) {
        if let Some(parent) = self.nodes[node].parent {
            self.path(parent, bits);
            bits.push(matches!(self.nodes[parent].kind, Kind::Fork([_, second]) if second == node));
        }
    }

    fn read(&self, bits: &mut impl Iterator<Item = bool>) -> Option<u8> {
        let mut node = self.root;
        loop {
            match self.nodes[node].kind {
                Kind::Fork(children) => node = children[usize::from(bits.next()?)],
                Kind::Byte(byte) => return Some(byte),
                Kind::Escape => return (0..8).try_fold(0, |byte, _| Some(byte << 1 | u8::from(bits.next()?))),
            }
        }
    }
}

/// Compresses at most 65535 bytes.
#[doc(alias = "Huff_Compress")]
pub(crate) fn compress(plain: &[u8]) -> Vec<u8> {
    let length = u16::try_from(plain.len()).unwrap_or(u16::MAX);
    let mut tree = Tree::new();
    let mut bits = Vec::new();
    for &byte in &plain[..length.into()] {
        let leaf = tree.leaves[usize::from(byte)];
        tree.path(leaf.unwrap_or(ESCAPE), &mut bits);
        if leaf.is_none() {
            bits.extend((0..8).rev().map(|bit| byte >> bit & 1 != 0));
        }
        tree.count(byte);
    }
    // A stock reader takes bits that end exactly at the end of the last byte for an overrun, so one more is added.
    bits.push(false);
    let packed = bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit)));
    length.to_be_bytes().into_iter().chain(packed).collect()
}

/// Expands the first `limit` bytes, or all if there are fewer. `None` if the data ends too early.
#[doc(alias = "Huff_Decompress")]
pub(crate) fn expand(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let (&length, packed) = packed.split_first_chunk()?;
    let mut bits = packed.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 != 0));
    let mut tree = Tree::new();
    let length = limit.min(u16::from_be_bytes(length).into());
    let mut plain = Vec::new();
    for _ in 0..length {
        let byte = tree.read(&mut bits)?;
        tree.count(byte);
        plain.push(byte);
    }
    Some(plain)
}
