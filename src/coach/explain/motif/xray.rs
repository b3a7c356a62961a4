//! Motifs along a line: pins, skewers and discovered attacks.

use super::{Motif, attack};
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Color, Position, attacks};
use crate::coach::board::{PAWN, Placed, attacks_from, capture_of, defenders, threat_on, winnings_on};
use crate::coach::line::Step;

/// A slider that aims at one enemy piece through another.
#[derive(Clone, Copy)]
pub struct XRay {
    slider: Placed,
    pub front: Placed,
    behind: Placed,
}

fn sliders(position: &Position, side: Color) -> impl Iterator<Item = Placed> {
    Placed::all(
        position,
        (position.diagonal_sliders() | position.orthogonal_sliders()) & position.by_color(side),
    )
}

fn x_rays(position: &Position, side: Color) -> impl Iterator<Item = XRay> {
    let enemies = position.by_color(!side);
    sliders(position, side).flat_map(move |slider| {
        Placed::all(position, attacks_from(position, slider.square) & enemies).filter_map(move |front| {
            let beyond = attacks::queen(slider.square, position.occupied() ^ front.square);
            let behind = beyond & attacks::ray(slider.square, front.square) & (enemies ^ front.square);
            Some(XRay { slider, front, behind: Placed::on(position, behind.first()?)? })
        })
    })
}

pub fn pins(position: &Position, side: Color) -> impl Iterator<Item = XRay> {
    x_rays(position, side).filter(|XRay { slider, front, behind }| {
        let is_loose = (defenders(position, behind.square) & !Bitboard::of(front.square)).is_empty();
        behind.value() > front.value() && (behind.value() > slider.value() || is_loose)
    })
}

pub fn is_aimed_through(step: &Step, front: Placed, behind: Placed) -> bool {
    x_rays(&step.after, step.side()).any(|ray| (ray.front, ray.behind) == (front, behind))
}

impl XRay {
    fn slider_takes_behind(self, steps: &[Step]) -> bool {
        let mut captures = steps.iter().filter(|step| step.captures_on(self.behind.square));
        captures.next().is_some_and(|step| {
            step.mv.from() == self.slider.square && step.victim() == Some(self.behind.kind)
        })
    }

    /// Whether a pinned piece is lost on its line, or leaves it and exposes the one behind.
    fn pays_off(self, steps: &[Step]) -> bool {
        let line = attacks::ray(self.slider.square, self.front.square) | self.slider.square;
        let falls =
            capture_of(self.front.square, steps).is_some_and(|capture| line.contains(capture.mv.to()));
        let is_broken = steps.first().is_some_and(|reply| {
            reply.captures_on(self.slider.square) && self.front.value() <= self.slider.value()
        });
        !is_broken && (falls && self.front.kind != Pawn || self.slider_takes_behind(steps))
    }
}

/// A new pin, or a new attack on a piece that is pinned.
pub fn pin(steps: &[Step]) -> Option<Motif> {
    let (step, rest) = steps.split_first()?;
    pins(&step.after, step.side()).filter(|pin| pin.pays_off(rest)).find_map(
        |XRay { slider, front, behind }| {
            if slider.square == step.to() {
                Some(Motif::Pin { front, behind })
            } else {
                let is_attacked = attacks_from(&step.after, step.to()).contains(front.square);
                (is_attacked && !rest.first()?.captures_on(step.to()))
                    .then_some(Motif::AttackOnPinned { front, behind })
            }
        },
    )
}

/// A new pin of a piece, a new attack on one that is pinned, or a discovered attack, whatever comes of it.
pub fn pressure(step: &Step) -> Option<Motif> {
    let position = &step.after;
    let is_threatened =
        |piece: Placed| threat_on(position, piece.square) >= winnings_on(&step.before, piece.square) + PAWN;
    let was_pinned = |piece: Placed| pins(&step.before, step.side()).any(|pin| pin.front == piece);
    let mut pins = pins(position, step.side()).filter(|pin| pin.front.kind != Pawn);
    let pin = pins.find_map(|XRay { slider, front, behind }| {
        if slider.square == step.to() {
            let is_held = behind.value() > slider.value()
                && !attacks_from(position, front.square).contains(slider.square);
            (is_held && !was_pinned(front)).then_some(Motif::Pin { front, behind })
        } else {
            let is_attacked = attacks_from(position, step.to()).contains(front.square);
            (is_attacked && is_threatened(front)).then_some(Motif::AttackOnPinned { front, behind })
        }
    });
    pin.or_else(|| {
        let (by, target) =
            unmasked(step).find(|&(_, it)| !matches!(it.kind, Pawn | King) && is_threatened(it))?;
        Some(Motif::DiscoveredAttack { by, target })
    })
}

/// A move to a square on which a pinned piece would otherwise take with profit, or a mate that it
/// would otherwise stop.
pub fn pinned_defender(steps: &[Step]) -> Option<Motif> {
    let (step, rest) = steps.split_first()?;
    let (position, mover) = (&step.after, Placed::on(&step.after, step.to())?);
    let is_held = |pin: &XRay| {
        let reach = attacks_from(position, pin.front.square);
        let could_block = position.is_checkmate()
            && pin.front.kind != Pawn
            && (reach & attacks::between(mover.square, position.king(!step.side()))).any();
        let is_guard = (reach.contains(mover.square) || could_block) && pin.slider != mover;
        let would_pay = mover.is_target_for(pin.front, position) || position.is_checkmate();
        let is_taken = rest.first().is_some_and(|reply| reply.captures_on(mover.square));
        let follows_up = |next: &Step| {
            next.is_capture() && next.mv.from() == mover.square || next.captures_on(pin.front.square)
        };
        let is_used = !step.is_quiet() || rest.iter().any(|it| follows_up(it) || it.after.is_checkmate());
        is_guard && would_pay && is_used && (!is_taken || pin.slider_takes_behind(rest))
    };
    let XRay { front, behind, .. } = pins(position, step.side()).find(is_held)?;
    Some(Motif::PinnedDefender { front, behind })
}

pub fn skewer(steps: &[Step]) -> Option<Motif> {
    let (step, rest) = steps.split_first()?;
    let is_skewer = |ray: &XRay| {
        let must_move = ray.front.is_target_for(ray.slider, &step.after) && ray.front.kind != Pawn;
        let gives_way = rest.first().is_some_and(|reply| reply.mv.from() == ray.front.square);
        // Between equals, the front piece may as well stay and be taken.
        let falls = ray.front.value() == ray.behind.value()
            && rest.get(1).is_some_and(|next| next.captures_on(ray.front.square));
        ray.slider.square == step.to()
            && must_move
            && ray.front.value() >= ray.behind.value()
            && (gives_way && ray.slider_takes_behind(rest) || falls)
    };
    let XRay { front, behind, .. } = x_rays(&step.after, step.side()).find(is_skewer)?;
    Some(Motif::Skewer { front, behind })
}

/// Each slider that the move has unmasked, with its target.
pub fn unmasked(step: &Step) -> impl Iterator<Item = (Placed, Placed)> {
    let position = &step.after;
    let others = sliders(position, step.side()).filter(|slider| slider.square != step.to());
    others.filter_map(move |slider| {
        let aimed_at = attacks_from(position, slider.square) & attacks::ray(slider.square, step.mv.from());
        let target = Placed::on(position, (aimed_at & position.by_color(!step.side())).first()?)?;
        attacks::between(slider.square, target.square).contains(step.mv.from()).then_some((slider, target))
    })
}

fn discovered_check(steps: &[Step]) -> Option<Motif> {
    let step = steps.first()?;
    let (by, _) = unmasked(step).find(|(_, target)| target.kind == King)?;
    Some(if step.after.checkers().several() { Motif::DoubleCheck } else { Motif::DiscoveredCheck { by } })
}

pub fn discovery(steps: &[Step]) -> Option<Motif> {
    discovered_check(steps).or_else(|| {
        let [step, _, next, ..] = steps else { return None };
        // Either of the two threats may be the one that is carried out.
        let mover_wins = attack::targets(step).any(|target| next.captures_on(target.square));
        let (by, target) = unmasked(step).find(|(by, target)| {
            let slider_wins =
                capture_of(target.square, &steps[1..]).is_some_and(|it| it.mv.from() == by.square);
            slider_wins || mover_wins && target.kind != Pawn && target.is_target_for(*by, &step.after)
        })?;
        Some(Motif::DiscoveredAttack { by, target })
    })
}
