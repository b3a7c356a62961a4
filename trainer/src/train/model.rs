//! The network in floating point, from which the engine's is rounded after every step.

use bratec::internals::eval::nnue::kernels::SparseInputs;
use bratec::internals::eval::nnue::simd::F32x16;
use bratec::internals::eval::nnue::{
    ACTIVATION_SCALE, DenseLayers, Head, Heads, Network, PIECE_FEATURES, Shape,
};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::format_1;

/// An accumulator's 1.0.
pub const ONE: f32 = ACTIVATION_SCALE as f32;
/// A pairwise product's 1.0.
pub const PRODUCT_ONE: f32 = 127.0;
/// Neurons in a head's first layer.
pub const NEURONS: usize = F32x16::LANES;

/// Also holds whatever has one number for each weight, such as the optimiser's averages.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub shape: Shape,
    /// For each row of a piece, a threat and then a pawn pair, what it adds to its shared row.
    pub rows: Vec<f32>,
    /// The factoriser: through these, what one row learns also teaches those like it. There is one
    /// for each piece feature, whatever the king bucket; and one for each kind of threat or pawn pair,
    /// wherever it is.
    pub shared: Vec<f32>,
    pub biases: Vec<f32>,
    pub heads: Vec<FloatHead>,
}

#[derive(Clone, PartialEq)]
pub struct FloatHead {
    /// For each sixteen inputs, their weights to each neuron.
    pub first: Vec<[F32x16; NEURONS]>,
    pub dense: DenseLayers,
}

impl FloatHead {
    pub fn zeroed(width: usize) -> Self {
        Self { first: vec![[F32x16::ZERO; _]; 2 * width / F32x16::LANES], dense: DenseLayers::zeroed() }
    }

    pub fn weight(&mut self, input: usize, neuron: usize) -> &mut f32 {
        &mut self.first[input / F32x16::LANES][neuron].0[input % F32x16::LANES]
    }

    pub fn lists(&self) -> [&[f32]; 2] {
        [cast_slice(&self.first), cast_slice(std::slice::from_ref(&self.dense))]
    }

    pub fn lists_mut(&mut self) -> [&mut [f32]; 2] {
        [cast_slice_mut(&mut self.first), cast_slice_mut(std::slice::from_mut(&mut self.dense))]
    }

    /// Each neuron gets the scale at which its largest weight just fits in a byte.
    pub fn round_into(&self, head: &mut Head) {
        head.dense = self.dense;
        for neuron in 0..NEURONS {
            let weights = || self.first.iter().flat_map(|block| block[neuron].0);
            let unit = weights().fold(1e-6, |most, weight| weight.abs().max(most)) / 127.0;
            head.scales.0[neuron] = unit / PRODUCT_ONE;
            for (input, weight) in weights().enumerate() {
                cast_slice_mut(&mut head.weights)[SparseInputs::weight_index(input, neuron)] =
                    nearest(weight / unit) as i8;
            }
        }
    }
}

/// Adding 1.5 times 2^23 leaves the nearest integer in the low bits; unlike a cast, it vectorises.
#[inline(always)]
pub fn nearest(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}

/// The rows of one kind of threat, one for each square; and of one kind of pawn pair, one for each file.
const THREAT_SHARERS: usize = 64;
const PAWN_PAIR_SHARERS: usize = 8;

/// The shared row that a row adds to.
pub fn shared_row(shape: &Shape, row: usize) -> usize {
    let Some(threat) = row.checked_sub(shape.piece_rows()) else { return row % PIECE_FEATURES };
    let pawn_pair = threat.saturating_sub(shape.threat_rows());
    PIECE_FEATURES + (threat - pawn_pair) / THREAT_SHARERS + pawn_pair / PAWN_PAIR_SHARERS
}

/// The rows that add to a shared row.
pub fn sharers(shape: &Shape, shared: usize) -> impl Iterator<Item = usize> + use<> {
    let Some(kind) = shared.checked_sub(PIECE_FEATURES) else {
        return (shared..shape.piece_rows()).step_by(PIECE_FEATURES);
    };
    let first_row = |kind: usize| {
        let pawn_pair = kind.saturating_sub(shape.threat_rows() / THREAT_SHARERS);
        shape.piece_rows() + (kind - pawn_pair) * THREAT_SHARERS + pawn_pair * PAWN_PAIR_SHARERS
    };
    (first_row(kind)..first_row(kind + 1)).step_by(1)
}

impl Model {
    pub fn zeroed(shape: Shape) -> Self {
        let length = 2 * shape.width;
        Self {
            shape,
            rows: vec![0.0; shape.rows() * length],
            shared: vec![0.0; (shared_row(&shape, shape.rows() - 1) + 1) * length],
            biases: vec![0.0; length],
            heads: vec![FloatHead::zeroed(shape.width); shape.output_buckets],
        }
    }

    /// All buckets start alike, so that they differ only where the data says so.
    pub fn random(shape: Shape, rng: &mut fastrand::Rng) -> Self {
        let mut scatter = |weights: &mut [f32], spread: f32| {
            weights.fill_with(|| (2.0 * rng.f32() - 1.0) * spread);
        };
        let (mut model, mut head) = (Self::zeroed(shape), FloatHead::zeroed(shape.width));
        scatter(&mut model.shared[..PIECE_FEATURES * 2 * shape.width], 0.08);
        model.biases.fill(0.25);
        scatter(cast_slice_mut(&mut head.first), 2.0 / (shape.width as f32).sqrt());
        scatter(cast_slice_mut(&mut head.dense.second), 0.3);
        scatter(cast_slice_mut(&mut head.dense.output), 0.3);
        scatter(&mut head.dense.skip.0, 0.3);
        (head.dense.first_biases, head.dense.second_biases) = (F32x16([0.2; _]), [F32x16([0.1; _]); 2]);
        model.heads.fill(head);
        model
    }

    /// The same evaluation as a network's, with nothing in the shared rows.
    pub fn of(network: &Network) -> Self {
        let mut model = Self::zeroed(network.shape);
        let units = |list| cast_slice::<_, i16>(list).iter().map(|&weight| f32::from(weight) / ONE);
        let heads = match &network.heads {
            Heads::Pairwise(heads) => heads,
            Heads::Screlu(heads) => {
                let [rows, biases] = [&network.pieces[..], &network.biases].map(|list| units(list).collect());
                return format_1::Weights::new(network.shape, rows, biases, heads).migrate();
            }
        };
        let bytes = [&network.threats[..], &network.pawn_pairs].into_iter().flat_map(cast_slice::<_, i8>);
        let others = bytes.map(|&weight| f32::from(weight) / ONE);
        (model.rows, model.biases) =
            (units(&network.pieces).chain(others).collect(), units(&network.biases).collect());
        for (float, head) in model.heads.iter_mut().zip(heads) {
            float.dense = head.dense;
            for (input, neuron) in
                (0..2 * network.shape.width).flat_map(|input| (0..NEURONS).map(move |it| (input, it)))
            {
                let weight: i8 = cast_slice(&head.weights)[SparseInputs::weight_index(input, neuron)];
                *float.weight(input, neuron) = f32::from(weight) * head.scales.0[neuron] * PRODUCT_ONE;
            }
        }
        model
    }

    pub fn rounded(&self) -> std::io::Result<Network> {
        let (mut network, length) = (Network::zeroed(self.shape)?, 2 * self.shape.width);
        for (index, (mut rounded, row)) in
            RoundedRow::all(&mut network).zip(self.rows.chunks(length)).enumerate()
        {
            rounded.set(row, &self.shared[shared_row(&self.shape, index) * length..][..length]);
        }
        self.round_all_but_rows(&mut network);
        Ok(network)
    }

    pub fn round_all_but_rows(&self, network: &mut Network) {
        for (rounded, bias) in cast_slice_mut(&mut network.biases).iter_mut().zip(&self.biases) {
            *rounded = nearest(bias * ONE);
        }
        for (rounded, head) in network.heads.pairwise_mut().iter_mut().zip(&self.heads) {
            head.round_into(rounded);
        }
    }

    /// Every number, in a fixed order.
    pub fn lists(&self) -> impl Iterator<Item = &[f32]> {
        [&self.rows[..], &self.shared, &self.biases]
            .into_iter()
            .chain(self.heads.iter().flat_map(FloatHead::lists))
    }

    pub fn lists_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let heads = self.heads.iter_mut().flat_map(FloatHead::lists_mut);
        [&mut self.rows[..], &mut self.shared, &mut self.biases].into_iter().chain(heads)
    }
}

/// A row of the engine's network.
pub enum RoundedRow<'a> {
    Piece(&'a mut [i16]),
    /// A threat's or a pawn pair's.
    Narrow(&'a mut [i8]),
}

impl<'a> RoundedRow<'a> {
    pub fn all(network: &'a mut Network) -> impl Iterator<Item = Self> {
        let length = 2 * network.shape.width;
        let pieces = cast_slice_mut(&mut network.pieces).chunks_mut(length).map(Self::Piece);
        let others = [&mut network.threats[..], &mut network.pawn_pairs].into_iter();
        pieces.chain(others.flat_map(move |rows| cast_slice_mut(rows).chunks_mut(length)).map(Self::Narrow))
    }

    /// The largest weight. A piece's leaves the sixteen bits of a sum ample room.
    #[inline(always)]
    pub fn limit(&self) -> f32 {
        match self {
            Self::Piece(_) => 2.0,
            Self::Narrow(_) => f32::from(i8::MAX) / ONE,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, own: &[f32], shared: &[f32]) {
        let limit = self.limit();
        let weights =
            own.iter().zip(shared).map(|(own, shared)| nearest((own + shared).max(-limit).min(limit) * ONE));
        match self {
            Self::Piece(row) => row.iter_mut().zip(weights).for_each(|(rounded, weight)| *rounded = weight),
            Self::Narrow(row) => {
                row.iter_mut().zip(weights).for_each(|(rounded, weight)| *rounded = weight as i8)
            }
        }
    }
}
