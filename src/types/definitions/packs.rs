//! Packs of cards: `cards pack = 1 of A..K, every(suit)` is one copy of each rank in each suit.

use crate::model::{EnumId, Problem, Sort, Type};
use crate::syntax::Expression;
use crate::types::checker::{Checked, Checker, Context, PackDraft, Within};
use crate::types::{Pack, Term};

impl Checker<'_> {
    /// Checks every pack. This comes first, because other code needs to know what faces cards have.
    pub(super) fn check_packs(&mut self) {
        for draft in self.pack_drafts.clone() {
            let frame = Context::new(draft.member.scope, Within::Value);
            let checked = self.in_frame(frame, |checker| checker.check_pack(draft));
            if let Some(pack) = self.report(checked) {
                self.packs.push(pack);
            }
        }
    }

    fn check_pack(&mut self, draft: PackDraft) -> Checked<Pack> {
        let copies = self.check(draft.copies, Type::NUMBER)?;
        let mut faces = Vec::new();
        for face in draft.faces {
            let checked = self.check_pack_face(face, &faces)?;
            faces.push(checked);
        }
        Ok(Pack {
            site: self.site(draft.member.declaration.span),
            copies,
            faces,
        })
    }

    /// Gives the enumeration that one face comes from, and the set of its values in this pack.
    fn check_pack_face(
        &mut self,
        face: &Expression,
        earlier_faces: &[(EnumId, Term)],
    ) -> Checked<(EnumId, Term)> {
        let guide = self
            .first_enum_named_in(face)
            .map(|id| Type::Set(Sort::Enum(id)));
        let values = self.collection(face, guide)?;
        if let Type::Set(Sort::Enum(id)) = values.ty
            && earlier_faces.iter().all(|&(earlier, _)| earlier != id)
        {
            return Ok((id, values));
        }
        let message = "each face of a card comes from an enumeration of its own";
        let hint = "write them as in `cards pack = 1 of A..K, every(suit)`";
        Err(Problem::at(face.span, message).hint(hint).into())
    }
}
