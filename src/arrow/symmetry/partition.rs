//! Colour refinement of two graphs at once, with undo.

use std::ops::Range;

use petgraph::graph::DiGraph;

/// The nodes of two graphs, split into classes so that an isomorphism can only map a node of the
/// first to one of its own class in the second. A class has as many nodes in each graph.
pub(super) struct Partition {
    sides: [Side; 2],
    classes: Vec<Class>,
    /// The classes that others have yet to be split by.
    pending: Vec<u32>,
    /// How many nodes and edges have been visited.
    pub(super) work: u64,
}

struct Class {
    /// Where its nodes are in each side's `order`.
    places: Range<usize>,
    /// The class that it was split from, whose places end where these begin.
    parent: u32,
}

struct Side {
    /// Successors, then predecessors.
    neighbours: [Adjacency; 2],
    order: Vec<u32>,
    place: Vec<u32>,
    class: Vec<u32>,
    /// All zero between calls.
    edges_seen: Vec<u32>,
    touched: Vec<Touched>,
}

/// A node with edges to the class that splits.
#[derive(Clone, Copy)]
struct Touched {
    class: u32,
    edges: u32,
    node: u32,
}

impl Touched {
    fn kind(&self) -> (u32, u32) {
        (self.class, self.edges)
    }
}

/// Lists of neighbours, end to end: refinement reads them many times.
struct Adjacency {
    bounds: Vec<u32>,
    nodes: Vec<u32>,
}

impl Adjacency {
    fn new(node_count: usize, edges: impl Iterator<Item = [usize; 2]> + Clone) -> Self {
        let mut bounds = vec![0; node_count + 1];
        edges.clone().for_each(|[from, _]| bounds[from] += 1);
        for node in 0..node_count {
            bounds[node + 1] += bounds[node];
        }
        let mut nodes = vec![0; bounds[node_count] as usize];
        for [from, to] in edges {
            bounds[from] -= 1;
            nodes[bounds[from] as usize] = to as u32;
        }
        Self { bounds, nodes }
    }

    fn of(&self, node: u32) -> &[u32] {
        &self.nodes[self.bounds[node as usize] as usize..self.bounds[node as usize + 1] as usize]
    }
}

impl Side {
    fn new<N>(graph: &DiGraph<N, ()>) -> Self {
        let nodes = graph.node_count();
        let edges =
            graph.raw_edges().iter().map(|edge| [edge.source().index(), edge.target().index()]);
        let reversed = edges.clone().map(|[from, to]| [to, from]);
        Self {
            neighbours: [Adjacency::new(nodes, edges), Adjacency::new(nodes, reversed)],
            order: (0..nodes as u32).collect(),
            place: (0..nodes as u32).collect(),
            class: vec![0; nodes],
            edges_seen: vec![0; nodes],
            touched: Vec::new(),
        }
    }

    /// Lists the neighbours of the nodes at `places`, sorted by kind, and returns the work done.
    fn touch(&mut self, places: Range<usize>, way: usize) -> usize {
        let mut work = places.len();
        self.touched.clear();
        for &member in &self.order[places] {
            let neighbours = self.neighbours[way].of(member);
            work += neighbours.len();
            for &node in neighbours {
                if self.edges_seen[node as usize] == 0 {
                    self.touched.push(Touched { class: self.class[node as usize], edges: 0, node });
                }
                self.edges_seen[node as usize] += 1;
            }
        }
        for touched in &mut self.touched {
            touched.edges = std::mem::take(&mut self.edges_seen[touched.node as usize]);
        }
        self.touched.sort_unstable_by_key(|touched| (touched.kind(), touched.node));
        work
    }

    fn move_to(&mut self, node: u32, place: usize, class: u32) {
        let (old_place, displaced) = (self.place[node as usize], self.order[place]);
        self.order.swap(old_place as usize, place);
        self.place[displaced as usize] = old_place;
        self.place[node as usize] = place as u32;
        self.class[node as usize] = class;
    }
}

impl Partition {
    /// One class of all nodes, of which the graphs must have the same number.
    pub(super) fn new<M, N>(first: &DiGraph<M, ()>, second: &DiGraph<N, ()>) -> Self {
        Self {
            sides: [Side::new(first), Side::new(second)],
            classes: vec![Class { places: 0..first.node_count(), parent: 0 }],
            pending: vec![0],
            work: 0,
        }
    }

    /// The nodes of the second graph that `node` of the first may map to.
    pub(super) fn images(&self, node: u32) -> &[u32] {
        let class = self.sides[0].class[node as usize];
        &self.sides[1].order[self.classes[class as usize].places.clone()]
    }

    /// Maps `node` to `image`, and splits classes until the nodes of each have equally many edges
    /// to and from every class. Returns `false` if that shows that no isomorphism does so.
    pub(super) fn pair(&mut self, node: u32, image: u32) -> bool {
        let class = self.sides[0].class[node as usize];
        if class != self.sides[1].class[image as usize] {
            return false;
        }
        self.split_off(class, [[node, image]].into_iter());
        while let Some(splitter) = self.pending.pop() {
            // Splitting keeps these nodes within these places, even when it splits the splitter.
            let places = self.classes[splitter as usize].places.clone();
            if !(0..2).all(|way| self.split_by(places.clone(), way)) {
                self.pending.clear();
                return false;
            }
        }
        true
    }

    fn split_by(&mut self, places: Range<usize>, way: usize) -> bool {
        let [first, second] = self.sides.each_mut().map(|side| {
            self.work += side.touch(places.clone(), way) as u64;
            std::mem::take(&mut side.touched)
        });
        let agree = first.iter().map(Touched::kind).eq(second.iter().map(Touched::kind));
        if agree {
            let mut images = &second[..];
            for nodes in first.chunk_by(|one, other| one.kind() == other.kind()) {
                let pairs = nodes.iter().zip(images).map(|(node, image)| [node.node, image.node]);
                self.split_off(nodes[0].class, pairs);
                images = &images[nodes.len()..];
            }
        }
        (self.sides[0].touched, self.sides[1].touched) = (first, second);
        agree
    }

    /// Makes a class of some nodes of `parent`, one from each graph in each pair, unless they are
    /// all that it has. The rest need not split others anew: edges to it are those to the old class
    /// less those to the new.
    fn split_off(&mut self, parent: u32, pairs: impl ExactSizeIterator<Item = [u32; 2]>) {
        let class = self.classes.len() as u32;
        let rest = &mut self.classes[parent as usize].places;
        if pairs.len() == rest.len() {
            return;
        }
        let places = rest.end - pairs.len()..rest.end;
        rest.end = places.start;
        for (place, pair) in places.clone().zip(pairs) {
            for (side, node) in self.sides.iter_mut().zip(pair) {
                side.move_to(node, place, class);
            }
        }
        self.classes.push(Class { places, parent });
        self.pending.push(class);
    }

    pub(super) fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// Undoes the latest splits, until there are `class_count` classes.
    pub(super) fn merge_back(&mut self, class_count: usize) {
        while self.classes.len() > class_count
            && let Some(Class { places, parent }) = self.classes.pop()
        {
            for side in &mut self.sides {
                side.order[places.clone()]
                    .iter()
                    .for_each(|&node| side.class[node as usize] = parent);
            }
            self.classes[parent as usize].places.end = places.end;
        }
    }
}
