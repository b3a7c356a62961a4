//! `human fit`: fits the policy by stochastic gradient descent on the cross-entropy.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use bratec::internals::front::files::{self, Content, Decoding};
use bratec::internals::policy::{Features, Inputs, Layer, Policy, Situation, softmax};

use super::games::{Example, Examples};
use crate::progress;

const INITIAL_WEIGHT: f32 = 0.015;
/// Squared gradients that every input starts with, which keeps the first steps of rare ones small.
const INITIAL_SQUARES: f32 = 100.0;
/// A move that was not played and is less likely than this teaches little. It is learned from only now and
/// then, as if it had this probability.
const SMALL_PRIOR: f32 = 0.02;
/// The share of examples that lose their last moves, as when a GUI sends only a FEN.
const WITHOUT_HISTORY: f32 = 0.05;
const EXAMPLES_PER_DECAY: usize = 1000;
const MOST_TESTED: usize = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// People's games, with WhiteElo and BlackElo tags
    #[arg(required = true, value_name = "GAMES.pgn")]
    games: Vec<PathBuf>,
    /// The policy to write; Bratec compiles in tables/human.policy
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The most moves that an epoch draws from one file, so that a large file does not drown the others
    #[arg(long, value_name = "N")]
    moves_per_file: Option<NonZero<usize>>,
    /// The learning rate at the start; it falls to zero
    #[arg(long, default_value_t = 0.14, value_parser = parse_share)]
    rate: f32,
    /// The share that all weights lose every 1,000 moves at the start
    #[arg(long, default_value_t = 0.0001, value_parser = parse_share)]
    decay: f32,
    #[command(flatten)]
    decoding: Decoding,
}

fn parse_share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    files::check_outputs([(&arguments.output, Content::Other)], &arguments.games)?;
    let sets = arguments
        .games
        .iter()
        .map(|path| Examples::read(path, arguments.decoding))
        .collect::<Result<Vec<_>, _>>()?;
    let file = fit(&sets, arguments).to_bytes();
    files::save(&arguments.output, Content::Other, |output| output.write_all(&file))?;

    let policy = Policy::from_bytes(&file).expect("a policy reads what it wrote");
    for (path, set) in arguments.games.iter().zip(&sets) {
        let [seen, unseen] = [&set.training, &set.held_out].map(|examples| test(&policy, examples));
        println!("{}: held out, {unseen}; fitted, {seen}", files::input_name(path));
    }
    Ok(())
}

fn fit(sets: &[Examples], arguments: &Arguments) -> Policy {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut learner = Learner::new(&mut rng);
    let per_file = arguments.moves_per_file.map_or(usize::MAX, NonZero::get);
    let per_epoch: usize = sets.iter().map(|set| set.training.len().min(per_file)).sum();
    let total = per_epoch as u64 * u64::from(arguments.epochs);
    let (progress, mut done) = (progress::bar(0, total), 0);
    for _ in 0..arguments.epochs {
        let drawn =
            sets.iter().flat_map(|set| rng.choose_multiple(&set.training, per_file.min(set.training.len())));
        let mut examples: Vec<_> = drawn.collect();
        rng.shuffle(&mut examples);
        for batch in examples.chunks(EXAMPLES_PER_DECAY) {
            let left = 1.0 - done as f32 / total as f32;
            for example in batch {
                learner.learn(example, arguments.rate * left, &mut rng);
            }
            learner.decay(arguments.decay * left);
            done += batch.len() as u64;
            progress.set_position(done);
        }
    }
    progress.finish_and_clear();
    learner.policy
}

/// AdaGrad, with one step size for all weights of an input.
struct Learner {
    policy: Policy,
    squares: Vec<f32>,
}

impl Learner {
    fn new(rng: &mut fastrand::Rng) -> Self {
        let mut policy = Policy::uniform();
        policy.weights.fill_with(|| Layer(std::array::from_fn(|_| INITIAL_WEIGHT * (2.0 * rng.f32() - 1.0))));
        Self { squares: vec![INITIAL_SQUARES; policy.weights.len()], policy }
    }

    fn learn(&mut self, example: &Example, rate: f32, rng: &mut fastrand::Rng) {
        let (situation, forgets_history) = (example.situation(), rng.f32() < WITHOUT_HISTORY);
        let situation = if forgets_history { Situation::new(situation.position, &[]) } else { situation };
        let shared = situation.inputs(example.elo);
        let (features, base) =
            (Features::new(&situation, &shared), self.policy.accumulate(Layer::ZERO, &shared));
        let moves = situation.position.legal_moves();
        let inputs: Vec<_> = moves.iter().map(|&mv| features.inputs(mv)).collect();
        let layers: Vec<_> = inputs.iter().map(|inputs| self.policy.accumulate(base, inputs)).collect();
        let mut priors = softmax(layers.iter().map(Layer::logit).collect());
        for (prior, &mv) in priors.iter_mut().zip(moves.iter()) {
            if *prior < SMALL_PRIOR && mv != example.played() {
                *prior = if rng.f32() * SMALL_PRIOR < *prior { SMALL_PRIOR } else { 0.0 };
            }
        }

        // The errors must add up to zero. Any rest would push the shared weights one way, example after
        // example, until each gate is always open or always shut.
        let (total, mut shared_gradient) = (priors.iter().sum::<f32>(), Layer::ZERO);
        for (index, prior) in priors.into_iter().enumerate() {
            let error = prior / total - f32::from(moves[index] == example.played());
            if error != 0.0 {
                let gradient = Layer(layers[index].slopes().0.map(|slope| error * slope));
                self.descend(&inputs[index], &gradient, rate);
                shared_gradient.add(1.0, &gradient);
            }
        }
        self.descend(&shared, &shared_gradient, rate);
    }

    fn descend(&mut self, inputs: &Inputs, gradient: &Layer, rate: f32) {
        let square = gradient.squared_length();
        for input in inputs.active() {
            self.squares[input] += square;
            self.policy.weights[input].add(-rate / self.squares[input].sqrt(), gradient);
        }
    }

    fn decay(&mut self, share: f32) {
        self.policy.weights.iter_mut().for_each(|row| row.0 = row.0.map(|weight| weight * (1.0 - share)));
    }
}

/// How often the likeliest move is the person's, and the cross-entropy.
fn test(policy: &Policy, examples: &[Example]) -> String {
    let (mut count, mut hits, mut entropy) = (0.0, 0.0, 0.0);
    for example in examples.iter().step_by(examples.len().div_ceil(MOST_TESTED)) {
        let priors = policy.priors(&example.situation(), example.elo);
        let rank = priors.iter().position(|&(mv, _)| mv == example.played()).expect("the move is legal");
        count += 1.0;
        hits += f64::from(rank == 0);
        entropy -= f64::from(priors[rank].1.ln());
    }
    format!("{:.1}% of {count} moves foreseen, loss {:.3}", 100.0 * hits / count, entropy / count)
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn the_fit_learns_each_ratings_habit_from_the_games_that_are_not_held_out() {
        let folder = tempfile::tempdir().unwrap();
        let [games, output] = ["games.pgn", "human.policy"].map(|name| folder.path().join(name));
        let game = |number: u32| {
            let (elo, mv) = [(900, "Kh1"), (2500, "Rc7")][number as usize % 2];
            let mv = if number.is_multiple_of(16) { "Ra1" } else { mv };
            format!("[WhiteElo \"{elo}\"]\n[FEN \"6k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 30\"]\n30. {mv} *\n\n")
        };
        std::fs::write(&games, (1..=800).map(game).collect::<String>()).unwrap();
        let words = ["fit".as_ref(), games.as_os_str(), "-o".as_ref(), output.as_os_str()];
        let matches = Arguments::augment_args(clap::Command::new("fit")).get_matches_from(words);
        run(&Arguments::from_arg_matches(&matches).unwrap()).unwrap();

        let policy = Policy::from_bytes(&std::fs::read(output).unwrap()).unwrap();
        let situation = Examples::read(&games, Decoding::default()).unwrap().held_out[0].situation();
        let prior = |elo, san| {
            let mv = situation.position.parse_move(san).unwrap();
            policy.priors(&situation, elo).into_iter().find(|it| it.0 == mv).unwrap().1
        };
        assert!(prior(900, "Kh1") > 0.6 && prior(2500, "Rc7") > 0.6 && prior(900, "Ra1") < 0.05);
    }
}
