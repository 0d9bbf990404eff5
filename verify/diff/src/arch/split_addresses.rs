//! Puts together the addresses that code builds in two steps.
//!
//! ```text
//! adrp x19, 0x20000       the page of `total`
//! ..                      calls, branches, perhaps a loop
//! ldr  w0, [x19, #0x48]   the rest
//! ```
//!
//! Both change when `total` moves, and only together do they say what they refer to. So the upper parts are followed
//! through registers and stack slots along the function's branches. A use that is reached with an upper part on one
//! path has the same on all, or the code would be wrong; so each instruction is visited once, by whichever path.

use super::machine::{Code, Flow, Reference};
use super::risc::{self, Address, Location, Reader, Word};
use std::rc::Rc;

/// More than any compiler keeps alive at once.
const MOST_TRACKED: usize = 64;
/// How many upper parts may be copied or compared where paths part and join: for each word, and for a whole function.
/// Past that, addresses show as changed.
const ROOM_OF_WORD: usize = 32;
const MOST_ROOM: usize = 1 << 20;

/// Where upper parts lie, each known by the index of the word that made it. Paths share one until they change it.
type State = Rc<Vec<(Location, usize)>>;

struct Tracer<'a> {
    code: Code<'a>,
    words: Vec<(usize, Word)>,
    is_target: Vec<bool>,
    is_visited: Vec<bool>,
    /// The state in which each target of a branch was first reached.
    entered_with: Vec<State>,
    waiting: Vec<(usize, State)>,
    /// A call may never return, so what follows it is entered by a branch if there is one.
    after_calls: Vec<(usize, State)>,
    /// The state at the last jump through a table, or else call. Code that no branch reaches starts from it.
    hidden_edge: (bool, State),
    /// Pairs of words that make the same upper part on two paths that join.
    twins: Vec<(usize, usize)>,
    found: Vec<Option<Reference>>,
    /// How many more upper parts may be copied or compared.
    room: usize,
}

pub fn find(code: Code, read: Reader) -> Vec<(usize, Reference)> {
    let words: Vec<_> = risc::words(code, read).collect();
    let count = words.len();
    let mut tracer = Tracer {
        code,
        words,
        is_target: vec![false; count],
        is_visited: vec![false; count],
        entered_with: vec![State::default(); count],
        waiting: Vec::new(),
        after_calls: Vec::new(),
        hidden_edge: Default::default(),
        twins: Vec::new(),
        found: vec![None; count],
        room: MOST_ROOM.min(ROOM_OF_WORD * count),
    };
    for index in 0..count {
        if let Some(target) = tracer.target_of(index) {
            tracer.is_target[target] = true;
        }
    }
    for index in 0..count {
        if !tracer.is_visited[index] && !tracer.words[index].1.is_padding {
            tracer.waiting.push((index, tracer.hidden_edge.1.clone()));
            while let Some((start, state)) = tracer.waiting.pop().or_else(|| tracer.after_calls.pop()) {
                tracer.walk(start, state);
            }
        }
    }
    tracer.finish()
}

impl Tracer<'_> {
    fn target_of(&self, index: usize) -> Option<usize> {
        let Word { flow: Flow::Branch | Flow::Jump, address: Address::Whole(target), .. } = self.words[index].1 else {
            return None;
        };
        self.words.binary_search_by_key(&target.wrapping_sub(self.code.address), |word| word.0 as u64).ok()
    }

    fn walk(&mut self, start: usize, mut state: State) {
        let mut follows_call = false;
        for index in start..self.words.len() {
            if self.is_visited[index] {
                return self.join(index, &state);
            }
            if self.is_target[index] {
                if follows_call {
                    return self.after_calls.push((index, state));
                }
                self.entered_with[index] = state.clone();
            }
            self.is_visited[index] = true;
            self.step(index, &mut state);
            let word = &self.words[index].1;
            follows_call = word.flow == Flow::Call || follows_call && word.is_padding;
            if word.flow == Flow::IndirectJump || word.flow == Flow::Call && !self.hidden_edge.0 {
                // A jump with nothing at hand is more likely a tail call than a `switch`.
                if !state.is_empty() {
                    self.hidden_edge = (word.flow == Flow::IndirectJump, state.clone());
                }
            }
            self.waiting.extend(self.target_of(index).map(|target| (target, state.clone())));
            if !word.flow.falls_through() {
                return;
            }
        }
    }

    /// As much of the state as there is still room for.
    fn afford<'s>(&mut self, state: &'s State) -> &'s [(Location, usize)] {
        let count = state.len().min(self.room);
        self.room -= count;
        &state[..count]
    }

    fn join(&mut self, index: usize, state: &State) {
        if Rc::ptr_eq(state, &self.entered_with[index]) {
            return;
        }
        for &(location, high) in self.afford(state) {
            let twin = held_in(&self.entered_with[index], location).filter(|&twin| twin != high);
            self.twins.extend(twin.filter(|&twin| self.upper(twin) == self.upper(high)).map(|twin| (high, twin)));
        }
    }

    fn upper(&self, index: usize) -> Option<(u64, bool)> {
        let Address::High { value, guessed, .. } = self.words[index].1.address else { return None };
        Some((value, guessed))
    }

    fn step(&mut self, index: usize, state: &mut State) {
        let word = &self.words[index].1;
        if let Address::Low { base, offset } = word.address
            && let Some(high) = held_in(state, Location::Register(base))
            && let Some((value, guessed)) = self.upper(high)
            && let target = value.wrapping_add_signed(offset)
            && (!guessed || self.code.program.may_be_address(target))
        {
            self.found[index] = Some(Reference { target, guessed, followed: word.follows });
            self.found[high].get_or_insert(Reference { target, guessed, followed: word.follows });
        }
        let moved = word.moves.map(|copy| copy.map(|(to, from)| (to, held_in(state, from))));
        let (clobbers, address) = (word.clobbers, word.address);
        let is_overwritten = |location: Location| {
            matches!(location, Location::Register(register) if clobbers >> register & 1 == 1)
                || moved.iter().flatten().any(|(to, _)| *to == location)
        };
        let made = match address {
            Address::High { register, .. } => Some((Location::Register(register), index)),
            _ => None,
        };
        let mut added = moved.iter().flatten().filter_map(|&(to, high)| Some((to, high?))).chain(made).peekable();
        if added.peek().is_none() && !state.iter().any(|&(location, _)| is_overwritten(location)) {
            return;
        }
        if Rc::strong_count(state) > 1 {
            *state = Rc::new(self.afford(state).to_vec());
        }
        let state = Rc::make_mut(state);
        state.retain(|&(location, _)| !is_overwritten(location));
        if state.len() >= MOST_TRACKED {
            state.drain(..=state.len() - MOST_TRACKED);
        }
        state.extend(added);
    }

    fn finish(mut self) -> Vec<(usize, Reference)> {
        for &(one, other) in self.twins.iter().chain(self.twins.iter().rev()) {
            self.found[one] = self.found[one].or(self.found[other]);
        }
        let reference = |index: usize| {
            // An upper part that is never completed stands for itself.
            let alone =
                self.upper(index).filter(|(_, guessed)| !guessed).map(|(value, _)| Reference::certain(value, false));
            Some((self.code.position + self.words[index].0, self.found[index].or(alone)?))
        };
        (0..self.words.len()).filter_map(reference).collect()
    }
}

fn held_in(state: &State, location: Location) -> Option<usize> {
    state.iter().find(|held| held.0 == location).map(|held| held.1)
}
