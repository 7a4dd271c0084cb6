//! `show` and `region`, which say what players see and change nothing.

use std::collections::HashMap;

use crate::model::{Problem, Site, Sort, Type};
use crate::syntax::{Expression, ShowDecl};
use crate::types::checker::{Checked, Checker};
use crate::types::{Def, DefId, Region, Show, Term};

const DIRECTION: Type = Type::One(Sort::Direction);

impl Checker<'_> {
    /// Checks a `show`, which is a line of text or a mark.
    pub(super) fn check_show(&mut self, site: Site, syntax: &ShowDecl) -> Checked<Show> {
        let each = match &syntax.each {
            Some(clause) => Some(self.for_clause(clause)?),
            None => None,
        };
        let text = if syntax.place.is_some() || syntax.look.is_some() {
            self.any_value_as_text(&syntax.text)?
        } else {
            self.check(&syntax.text, Type::TEXT)?
        };
        let place = match &syntax.place {
            Some(place) => Some(self.marked_place(place)?),
            None => None,
        };
        Ok(Show {
            site,
            text,
            place,
            look: syntax.look,
            each,
            guard: self.guard(&syntax.guard)?,
        })
    }

    fn any_value_as_text(&mut self, expression: &Expression) -> Checked<Term> {
        let value = self.infer(expression, None)?;
        if value.ty == Type::TEXT {
            return Ok(value);
        }
        Ok(self.interpolate(vec![String::new(); 2], vec![value]))
    }

    fn marked_place(&mut self, expression: &Expression) -> Checked<Term> {
        let place = self.infer(expression, Some(Type::CELL))?;
        let components = &self.components;
        let can_be_marked = match place.ty {
            Type::CELL | Type::PIECE => true,
            Type::One(Sort::Enum(id)) => {
                let mut values = components.enums[id.index()].values.iter();
                values.any(|value| components.board.cell_named(&value.name).is_some())
            }
            _ => false,
        };
        if !can_be_marked {
            let problem = self.wrong_type(place.ty, "a cell or a piece", expression.span);
            let hint = "to mark several, write `on cell for cell in ...`";
            return Err(problem.hint(hint).into());
        }
        Ok(place)
    }

    /// Lists each def of which some version is a `region`, with the newest look that it was given.
    pub(super) fn gather_regions(&mut self) {
        let mut places: HashMap<DefId, usize> = HashMap::new();
        for (index, draft) in self.defs.iter().enumerate() {
            let def = DefId::new(index);
            let known = places.get(&draft.oldest).copied();
            let look = draft.declared.and_then(|declared| declared.syntax.region);
            let Some((look, checked)) = look.zip(draft.checked.done()) else {
                if let Some(place) = known {
                    self.regions[place].def = def;
                }
                continue;
            };

            self.problems.extend(fault_in_region(checked));
            let site = checked.site;
            let region = Region { site, def, look };
            if let Some(place) = known {
                self.regions[place] = region;
            } else {
                places.insert(draft.oldest, self.regions.len());
                self.regions.push(region);
            }
        }
    }
}

/// A region is drawn for each value of its parameters, so only some types will do for them.
fn fault_in_region(def: &Def) -> Option<Problem> {
    if def.body.ty != Type::CELLS {
        let message = format!(
            "`{}` is not a set of cells, so it cannot be a region",
            def.name
        );
        return Some(Problem::at(def.site.span, message).hint("choose another name"));
    }
    let types: Vec<Type> = def
        .parameters
        .iter()
        .map(|parameter| parameter.ty)
        .collect();
    match types[..] {
        [] | [Type::PLAYER | DIRECTION] => None,
        [Type::PLAYER, DIRECTION] | [DIRECTION, Type::PLAYER] => None,
        _ => {
            let message = "a region can belong only to a player, to a direction, or to both";
            let hint = "write it as in `region home(player) = ...`, or make it a `def`";
            Some(Problem::at(def.site.span, message).hint(hint))
        }
    }
}
