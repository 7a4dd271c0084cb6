//! Works out what is fixed before play: options, cards, zones and the starting pieces.

use super::Plan;
use crate::compile::Settings;
use crate::compile::ir::{Node, NodeKind};
use crate::compile::lower::{Env, Lowerer};
use crate::compile::optimise::Builder;
use crate::model::{
    BitSet, Bits, Card, Item, NONE, Place, Placement, Problem, Seat, Site, Sort, Template, Type,
    Word, ZoneInfo, did_you_mean, limits, listed,
};
use crate::types::{GameOption, Rules, Term};
use crate::vm::StartingPiece;

pub fn settle(plan: &mut Plan, rules: &Rules, settings: &Settings) -> Result<(), Problem> {
    set_options(plan, rules, settings)?;
    print_cards(plan, rules)?;
    if let Some(position) = &settings.position {
        plan.components.placements.clone_from(&position.placements);
        for placement in &position.placements {
            plan.components.kinds[placement.kind.index()].in_play = true;
        }
        for field in position.fen.iter().flat_map(|fen| &fen.fields) {
            plan.components.templates.push(Template {
                parts: vec![field.clone()],
                holes: Vec::new(),
            });
        }
    }
    make_room(plan, rules, settings.piece_room)?;
    name_zones(plan, rules);
    size_sets(plan, rules)?;
    place_pieces(plan)?;
    stack_deck(plan, &settings.stack)
}

fn lowered(plan: &Plan, rules: &Rules, term: &Term) -> Node {
    let mut lowerer = Lowerer::unoptimised(rules, plan);
    lowerer.suspends = false;
    let env = Env::outside(&lowerer);
    lowerer.term(term, &env)
}

fn unsettled(site: Site) -> Problem {
    Problem::at(site.span, "this must be known before play starts")
        .hint("use numbers, earlier options, and definitions made of those")
}

fn set_options(plan: &mut Plan, rules: &Rules, settings: &Settings) -> Result<(), Problem> {
    let names = || rules.options.iter().map(|option| option.name.as_str());
    if let Some((unknown, _)) = settings
        .options
        .iter()
        .find(|(name, _)| !names().any(|known| known.eq_ignore_ascii_case(name)))
    {
        let hint = if rules.options.is_empty() {
            "it has none".into()
        } else {
            format!("its options are {}", listed(names(), "and"))
        };
        return Err(Problem::new(format!("this game has no option `{unknown}`"))
            .hint(hint)
            .maybe_hint(did_you_mean(unknown, names())));
    }
    for option in &rules.options {
        let value = match settings
            .options
            .iter()
            .rfind(|(name, _)| option.name.eq_ignore_ascii_case(name))
        {
            Some((_, text)) => chosen_value(plan, rules, option, text)?,
            None => lowered(plan, rules, &option.default)
                .word()
                .ok_or_else(|| unsettled(option.site))?,
        };
        plan.options.push(value);
    }
    Ok(())
}

fn chosen_value(
    plan: &Plan,
    rules: &Rules,
    option: &GameOption,
    text: &str,
) -> Result<Word, Problem> {
    let (components, sort) = (&plan.components, option.default.ty.sort());
    let value = match sort {
        Sort::Number => text.trim().parse().ok(),
        Sort::Truth => components.named(
            sort,
            &text
                .to_lowercase()
                .replace("on", "yes")
                .replace("off", "no"),
        ),
        _ => components.named(sort, text),
    };
    let allowed = option
        .allowed
        .as_ref()
        .map(|allowed| lowered(plan, rules, allowed));
    let (fits, choices) = match allowed {
        None if sort == Sort::Number => (true, "a whole number".into()),
        Some(range) if range.kind == NodeKind::Numbers => {
            let (low, high) = range.children[0]
                .word()
                .zip(range.children[1].word())
                .ok_or_else(|| unsettled(option.site))?;
            (
                value.is_some_and(|value| (low..=high).contains(&value)),
                format!("from {low} to {high}"),
            )
        }
        _ => {
            let builder = Builder::new(plan, false);
            let items = builder.items(&allowed.unwrap_or_else(|| builder.every(sort)));
            let values: Option<Vec<_>> =
                items.and_then(|items| items.iter().map(Node::word).collect());
            let values = values.ok_or_else(|| unsettled(option.site))?;
            (
                value.is_some_and(|value| values.contains(&value)),
                listed(
                    values.iter().map(|&value| components.name(sort, value)),
                    "or",
                ),
            )
        }
    };
    value.filter(|_| fits).ok_or_else(|| {
        Problem::new(format!("the option `{}` cannot be `{text}`", option.name))
            .hint(format!("it can be {choices}"))
    })
}

fn print_cards(plan: &mut Plan, rules: &Rules) -> Result<(), Problem> {
    let mut cards = Vec::new();
    for pack in &rules.packs {
        let too_many = || {
            Problem::at(
                pack.site.span,
                format!("this is over the limit of {} cards", limits::MEMBERS),
            )
        };
        let copies = lowered(plan, rules, &pack.copies)
            .word()
            .ok_or_else(|| unsettled(pack.site))?;
        let mut printed = vec![Card {
            name: String::new(),
            faces: Vec::new(),
        }];
        for (id, values) in &pack.faces {
            let values = lowered(plan, rules, values)
                .set()
                .ok_or_else(|| unsettled(pack.site))?;
            let longer = |card: &Card, value| Card {
                name: format!(
                    "{}{}",
                    card.name,
                    plan.components.face(*id, value).shortest()
                ),
                faces: [&card.faces[..], &[(*id, value)]].concat(),
            };
            printed = printed
                .iter()
                .flat_map(|card| values.members().map(|value| longer(card, value)))
                .take(limits::MEMBERS + 1)
                .collect();
        }
        let first = cards.len();
        if first + printed.len() * copies.max(0) as usize > limits::MEMBERS {
            return Err(too_many());
        }
        cards.extend(
            printed
                .iter()
                .flat_map(|card| std::iter::repeat_n(card.clone(), copies.max(0) as usize)),
        );
        plan.packs
            .push(Bits::of(first as Word..cards.len() as Word));
    }
    plan.components.cards = cards;
    Ok(())
}

/// Made pieces can only fill the board, unless there are zones for them to pile up in.
fn make_room(plan: &mut Plan, rules: &Rules, least: usize) -> Result<(), Problem> {
    let components = &mut plan.components;
    let placed = components.placements.len();
    if placed > limits::MEMBERS {
        return Err(Problem::new(format!(
            "this position is over the limit of {} pieces",
            limits::MEMBERS
        )));
    }
    let room = match (
        rules.makes_pieces,
        rules
            .stores
            .iter()
            .any(|store| store.holds == Some(Item::Piece)),
    ) {
        (false, _) => placed,
        (true, false) => (components.board.cells().count() + 1).next_multiple_of(64),
        (true, true) => limits::MEMBERS,
    };
    components.piece_room = room.max(least);
    Ok(())
}

fn name_zones(plan: &mut Plan, rules: &Rules) {
    let components = &mut plan.components;
    for store in &rules.stores {
        plan.first_zones.push(components.zones.len() as Word);
        let Some(holds) = store.holds else { continue };
        let zone = |name, owner| ZoneInfo {
            word: store.name.clone(),
            name,
            holds,
            owner,
        };
        let zones: Vec<_> = match store.keys[..] {
            [(_, sort)] => (0..components.size(sort))
                .map(|key| {
                    let whose = if sort == Sort::Piece {
                        format!("piece{}", key + 1)
                    } else {
                        components.name(sort, key as Word)
                    };
                    zone(
                        format!("{whose}.{}", store.name),
                        (sort == Sort::Player).then(|| Seat::new(key)),
                    )
                })
                .collect(),
            _ => vec![zone(store.name.clone(), None)],
        };
        components.zones.extend(
            zones
                .into_iter()
                .take(crate::vm::BANK.saturating_sub(components.zones.len())),
        );
    }
}

fn size_sets(plan: &mut Plan, rules: &Rules) -> Result<(), Problem> {
    let always = [
        Sort::Player,
        Sort::Piece,
        Sort::Kind,
        Sort::Card,
        Sort::Cell,
    ];
    let keys = rules
        .stores
        .iter()
        .flat_map(|store| &store.keys)
        .map(|&(_, sort)| sort);
    for sort in always
        .into_iter()
        .chain(keys)
        .chain(rules.set_sorts.iter().copied())
    {
        let size = plan.components.size(sort);
        if size > limits::MEMBERS {
            let name = plan.components.type_name(Type::One(sort));
            return Err(Problem::new(format!(
                "this game has {size} of `{name}`, over the limit of {} for a set",
                limits::MEMBERS
            )));
        }
        plan.members = plan.members.max(size);
    }
    Ok(())
}

fn place_pieces(plan: &mut Plan) -> Result<(), Problem> {
    for &Placement { kind, owner, place } in &plan.components.placements {
        let is_hand = |zone: &ZoneInfo| {
            zone.word == "hand" && zone.owner == Some(owner) && zone.holds == Item::Piece
        };
        plan.starts.push(
            match (place, plan.components.zones.iter().position(is_hand)) {
                (Place::Cell(cell), _) => StartingPiece {
                    kind,
                    owner,
                    cell: cell.word(),
                    zone: NONE,
                },
                (Place::Hand, Some(zone)) => StartingPiece {
                    kind,
                    owner,
                    cell: NONE,
                    zone: zone as Word,
                },
                (Place::Hand, None) => {
                    return Err(Problem::new(
                        "this position has pieces in hand, but the game has no hands",
                    )
                    .hint("it needs `zone hand(player) of piece`"));
                }
            },
        );
    }
    Ok(())
}

fn stack_deck(plan: &mut Plan, names: &[String]) -> Result<(), Problem> {
    let cards = &plan.components.cards;
    for name in names {
        let card = plan.components.named(Sort::Card, name).ok_or_else(|| {
            let examples = cards.first().zip(cards.last()).map(|(first, last)| {
                format!(
                    "cards are written as in `{}` or `{}`",
                    first.name, last.name
                )
            });
            Problem::new(format!("this game has no card `{name}` to stack")).maybe_hint(examples)
        })?;
        plan.stack.push(card);
        let copies = cards
            .iter()
            .filter(|other| other.name == cards[card as usize].name)
            .count();
        if plan.stack.iter().filter(|&&other| other == card).count() > copies {
            return Err(Problem::new(format!(
                "the stack names `{name}` too often: the deck has {copies}"
            )));
        }
    }
    Ok(())
}
