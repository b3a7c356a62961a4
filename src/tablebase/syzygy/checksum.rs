//! The checksum that ends a Syzygy file: a CityHash 1.0.3 of the hashes of its chunks.
//!
//! No crate offers that version's 256-bit CRC variant, so it is here. Its steps and constants are the
//! hash's definition and have no reasons of their own.

use std::num::Wrapping;

pub const BYTES: usize = 16;
const CHUNK_BYTES: usize = 16 << 20;
/// Longer lists of chunk hashes are themselves hashed by the CRC variant.
const MAX_SHORT_LIST_BYTES: usize = 900;

type Word = Wrapping<u64>;

const PRIME: Word = Wrapping(0xc3a5_c85c_97cb_3127);
const STEP_BYTES: usize = 40;
const ROUND_BYTES: usize = 6 * STEP_BYTES;

pub fn is_right(file: &[u8]) -> bool {
    file.split_last_chunk::<BYTES>()
        .is_some_and(|(content, &stored)| checksum(content, CHUNK_BYTES) == u128::from_le_bytes(stored))
}

fn checksum(content: &[u8], chunk_bytes: usize) -> u128 {
    let words = content.chunks(chunk_bytes).flat_map(city_crc_256);
    let hashes: Vec<u8> = words.flat_map(|word| word.0.to_le_bytes()).collect();
    if hashes.len() <= MAX_SHORT_LIST_BYTES {
        // The crate returns the two halves in the other order.
        cityhash_rs::cityhash_103_128(&hashes).rotate_left(64)
    } else {
        let [.., low, high] = city_crc_256(&hashes);
        u128::from(high.0) << 64 | u128::from(low.0)
    }
}

fn city_crc_256(bytes: &[u8]) -> [Word; 4] {
    if bytes.len() >= ROUND_BYTES {
        return hash_rounds(bytes, 0);
    }
    let mut padded = bytes.to_vec();
    padded.resize(ROUND_BYTES, 0);
    hash_rounds(&padded, !(bytes.len() as u32))
}

struct State {
    lanes: [Word; 5],
    /// What the first lane held before the last step.
    carried: Word,
    crcs: [u32; 5],
}

impl State {
    #[inline]
    fn step(&mut self, bytes: &[u8], multiplies: bool) {
        let sources = [self.lanes[1], self.lanes[2], self.lanes[3], self.lanes[4], self.carried];
        self.carried = self.lanes[0];
        for (lane, turn) in [41, 27, 41, 33, 25].into_iter().enumerate() {
            let source = sources[lane].0;
            let stirred = match multiplies {
                true => Wrapping(source.rotate_right(turn)) * PRIME,
                false => Wrapping(source.rotate_right(turn ^ 1)),
            };
            self.lanes[lane] = stirred + word_at(bytes, 8 * lane);
            self.crcs[lane] = !crc32c::crc32c_append(!self.crcs[lane], &self.lanes[lane].0.to_le_bytes());
        }
    }
}

fn hash_rounds(bytes: &[u8], seed: u32) -> [Word; 4] {
    let len = Wrapping(bytes.len() as u64);
    let second = word_at(bytes, 96) + PRIME;
    let salts = [blend(second, len), word_at(bytes, 120) * PRIME + len];
    let last = word_at(bytes, 184) + Wrapping(u64::from(seed));
    let mut state = State {
        lanes: [word_at(bytes, 56) + PRIME, second, salts[0], salts[1], last],
        carried: salts[0] + salts[1],
        crcs: [seed, 0, 0, 0, 0],
    };

    let steps_in_rounds = bytes.len() / ROUND_BYTES * 6;
    for (number, step) in bytes.chunks_exact(STEP_BYTES).enumerate() {
        state.step(step, number % 2 == 1 || number >= steps_in_rounds);
    }
    if !bytes.len().is_multiple_of(STEP_BYTES) {
        state.step(&bytes[bytes.len() - STEP_BYTES..], true);
    }
    finish(&state, salts)
}

fn finish(state: &State, salts: [Word; 2]) -> [Word; 4] {
    let (lanes, crcs) = (state.lanes, state.crcs.map(|crc| Wrapping(u64::from(crc))));
    let joined = [crcs[2] + (crcs[1] << 32), crcs[4] + (crcs[3] << 32)];
    let mixed = [
        blend(lanes[0], joined[1]),
        lanes[1] + joined[0],
        blend(lanes[2], crcs[0]) + crcs[3],
        blend(lanes[3], lanes[4] + salts[0]),
        joined[1] + lanes[4],
        crcs[3] + blend(joined[0], state.carried),
    ];
    let folded = [
        blend(mixed[0], mixed[3]) + mixed[4],
        blend(mixed[1], mixed[2]) + mixed[0],
        blend(mixed[4], mixed[5]) + mixed[2],
    ];
    let scatter = |word: Word| shift_mix(word * PRIME) * PRIME;
    let first = folded[0] + folded[1] + folded[2] + joined[0];
    let second = scatter(mixed[0] + folded[2]) + mixed[1];
    let third = scatter(second) + mixed[2];
    let fourth = scatter(third + folded[0]);
    let sum = first + second + salts[1];
    [first, sum, sum + third, sum + third + fourth]
}

fn blend(low: Word, high: Word) -> Word {
    const MULTIPLIER: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    shift_mix((high ^ shift_mix((low ^ high) * MULTIPLIER)) * MULTIPLIER) * MULTIPLIER
}

fn shift_mix(word: Word) -> Word {
    word ^ (word >> 47)
}

#[inline]
fn word_at(bytes: &[u8], at: usize) -> Word {
    Wrapping(u64::from_le(bytemuck::pod_read_unaligned(&bytes[at..at + 8])))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sums come from the generator's own hash functions. Small chunks stand in for files of gigabytes.
    #[test]
    fn files_of_any_number_of_chunks_get_the_generators_sum() {
        let sums = [
            (64, 0x06f8430b84f4807a1bf931a7f05174f6),
            (1024, 0x69ed32114b3832863aa1b0e31ff876d7),
            (2048, 0x5bd4c2d1398904e7e90703ac59bc4460),
            (4160, 0x2cee0f12d8deee70433707a80ff16d4f),
            (9984, 0x1265311e3d5297bb76b6d7e41c3b2856),
            (28672, 0x6ff2101fd4b4d1a6dc9e41d8ed40bbfb),
            (29696, 0x6b689c7b065847db6080cfccfeb23f6b),
            (39936, 0x8fcb0babbb1e8ea02416827ee41ba35b),
        ];
        for (len, sum) in sums {
            let content: Vec<u8> = (0..len).map(|at: u32| (at * at % 251) as u8).collect();
            assert_eq!(checksum(&content, 1024), sum, "{len}");
        }
    }
}
