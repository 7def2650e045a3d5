//! [`Components`]: the groups of states among which a run can go round, by Tarjan's method.

use super::chain::Chain;

const UNSEEN: u32 = u32::MAX;

/// No edge leads from a component to a later one.
pub struct Components {
    states: Vec<u32>,
    ends: Vec<u32>,
    /// The number of each state's.
    pub of_state: Vec<u32>,
}

impl Components {
    /// Those that the start of `chain` can reach.
    pub fn new(chain: &Chain) -> Self {
        let mut found =
            Self { states: Vec::new(), ends: Vec::new(), of_state: vec![UNSEEN; chain.states()] };
        // The place in `open` of each state that is there, and the walk from the start: each state
        // with its edges that are left, and the lowest such place that it is known to reach.
        let (mut places, mut open, mut walk) =
            (vec![UNSEEN; chain.states()], Vec::new(), Vec::new());
        // Those of `open` whose edges have all been followed, in that order.
        let mut finished = Vec::new();
        for &(first, _) in &chain.start {
            let mut next = Some(first).filter(|&first| places[first as usize] == UNSEEN);
            loop {
                if let Some(state) = next.take() {
                    places[state as usize] = open.len() as u32;
                    walk.push((state, chain.edges_of(state as usize), open.len() as u32));
                    open.push(state);
                }
                let Some((state, edges, lowest)) = walk.last_mut() else { break };
                next = edges.by_ref().map(|edge| chain.targets[edge]).find(|&target| {
                    *lowest = places[target as usize].min(*lowest);
                    places[target as usize] == UNSEEN
                });
                if next.is_some() {
                    continue;
                }
                let (place, lowest) = (places[*state as usize], *lowest);
                finished.push(*state);
                walk.pop();
                if lowest == place {
                    let members = open.len() - place as usize;
                    open.truncate(place as usize);
                    for member in finished.drain(finished.len() - members..) {
                        // Seen, and above any place.
                        places[member as usize] = UNSEEN - 1;
                        found.of_state[member as usize] = found.ends.len() as u32;
                        found.states.push(member);
                    }
                    found.ends.push(found.states.len() as u32);
                } else if let Some((.., before)) = walk.last_mut() {
                    *before = lowest.min(*before);
                }
            }
        }
        found
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Those of one component, each before those that lead to it but for the edges that close a circle.
    pub fn states(&self, component: usize) -> &[u32] {
        let start = component.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.states[start as usize..self.ends[component] as usize]
    }
}
