//! One game's samples behind a header. Records stand alone, so files can be appended to and joined.
//!
//! Numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 4 | `BRTD` |
//! | 4 | CRC-32 of the rest of the record |
//! | 2 + 2 | Version, number of positions |
//! | 8 + 8 | Seed, game number |
//! | 28 each | A position: occupied squares (8); four bits for each piece, from a1 up (16); centipawns for the mover (2); side to move (1); result for the mover (1: 0 unknown, 1 loss, 2 draw, 3 win) |
//!
//! A piece is twice its kind (pawn 0 to king 5), plus 1 for Black.

use std::fmt;

use super::Sample;

pub const MAGIC: [u8; 4] = *b"BRTD";
const VERSION: u16 = 1;
/// Magic, checksum of all that follows it, version, number of samples, seed, game number.
const HEADER_BYTES: usize = 4 + 4 + 2 + 2 + 8 + 8;
const CHECKED_FROM: usize = 8;

/// What determines a game, given the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId {
    pub seed: u64,
    pub number: u64,
}

impl GameId {
    pub fn rng(self) -> fastrand::Rng {
        let scrambled_seed = fastrand::Rng::with_seed(self.seed).u64(..);
        fastrand::Rng::with_seed(scrambled_seed ^ self.number).fork()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub id: GameId,
    pub samples: &'a [Sample],
}

impl<'a> Record<'a> {
    pub const MAX_SAMPLES: usize = u16::MAX as usize;

    pub fn to_bytes(self) -> Vec<u8> {
        let count =
            u16::try_from(self.samples.len()).expect("the generator ends a game before its record is full");
        let checked = [
            &VERSION.to_le_bytes()[..],
            &count.to_le_bytes(),
            &self.id.seed.to_le_bytes(),
            &self.id.number.to_le_bytes(),
            bytemuck::cast_slice(self.samples),
        ]
        .concat();
        [&MAGIC[..], &crc32fast::hash(&checked).to_le_bytes(), &checked].concat()
    }

    /// Reads the record at the start of `bytes`.
    fn read(bytes: &'a [u8]) -> Result<Self, Cause> {
        fn field<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N], Cause> {
            bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(Cause::Cut)
        }
        if field(bytes, 0)? != MAGIC {
            return Err(Cause::Foreign);
        }
        match u16::from_le_bytes(field(bytes, 8)?) {
            VERSION => {}
            other => return Err(Cause::Version(other)),
        }
        let count = usize::from(u16::from_le_bytes(field(bytes, 10)?));
        let whole = bytes.get(..HEADER_BYTES + count * size_of::<Sample>()).ok_or(Cause::Cut)?;
        if field(bytes, 4)? != crc32fast::hash(&whole[CHECKED_FROM..]).to_le_bytes() {
            return Err(Cause::Checksum);
        }
        let id = GameId {
            seed: u64::from_le_bytes(field(bytes, 12)?),
            number: u64::from_le_bytes(field(bytes, 20)?),
        };
        Ok(Self { id, samples: bytemuck::cast_slice(&whole[HEADER_BYTES..]) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Foreign,
    Version(u16),
    Cut,
    Checksum,
}

/// A stretch of a file that holds no good record.
#[derive(Debug, PartialEq, Eq)]
pub struct Damage {
    offset: usize,
    length: usize,
    cause: Cause,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped {} bytes at offset {}: ", self.length, self.offset)?;
        match self.cause {
            Cause::Foreign => f.write_str("not Bratec training data"),
            Cause::Version(version) => write!(f, "unknown format version {version}"),
            Cause::Cut => f.write_str("the record is cut short"),
            Cause::Checksum => f.write_str("the checksum does not match"),
        }
    }
}

/// Every record of a file, and the damage between them.
pub fn scan(bytes: &[u8]) -> impl Iterator<Item = Result<Record<'_>, Damage>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let rest = bytes.get(offset..).filter(|rest| !rest.is_empty())?;
        let item = Record::read(rest).map_err(|cause| {
            let next_good = (1..rest.len()).find(|&skip| Record::read(&rest[skip..]).is_ok());
            Damage { offset, length: next_good.unwrap_or(rest.len()), cause }
        });
        offset += item
            .as_ref()
            .map_or_else(|damage| damage.length, |good| HEADER_BYTES + size_of_val(good.samples));
        Some(item)
    })
}

#[cfg(test)]
mod tests {
    use bratec::{Color, Position};

    use super::*;
    use crate::data::GameResult;

    #[test]
    fn a_sample_comes_back_as_it_was_written() {
        let position: Position =
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b - -".parse().unwrap();
        let mut sample = Sample::new(&position, -321);
        assert_eq!(sample.result(), None);
        sample.set_winner(Some(Color::White));
        let bytes = Record { id: GameId { seed: 1, number: 2 }, samples: &[sample] }.to_bytes();
        let read = Record::read(&bytes).unwrap().samples[0];
        assert_eq!(
            (read.position(), read.score(), read.result()),
            (Ok(position), -321, Some(GameResult::Loss))
        );
    }

    #[test]
    fn damage_is_named_with_its_offset_and_the_good_records_are_kept() {
        let samples = [Sample::new(&Position::default(), 20); 3];
        let record = |number| Record { id: GameId { seed: 0, number }, samples: &samples }.to_bytes();
        let mut flipped = record(1);
        flipped[50] ^= 1;
        let bytes =
            [record(0), flipped, record(2), b"junk".to_vec(), record(3), record(4)[..40].to_vec()].concat();
        let found: Vec<_> = scan(&bytes)
            .map(|item| item.map_or_else(|damage| damage.to_string(), |r| r.id.number.to_string()))
            .collect();
        assert_eq!(
            found,
            [
                "0",
                "skipped 112 bytes at offset 112: the checksum does not match",
                "2",
                "skipped 4 bytes at offset 336: not Bratec training data",
                "3",
                "skipped 40 bytes at offset 452: the record is cut short"
            ]
        );
    }
}
