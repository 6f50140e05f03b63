//! Pairs what two sides deploy, and tells how each pair differs.

use std::collections::BTreeMap;
use std::fmt;

use super::ingredients::{Ingredient, Ingredients};
use super::is_a_database;
use super::release::is_release;
use super::side::{Deployed, GitOpsSide};

/// A database, a release, or a deployer that may reach a database which is not at hand.
pub(super) struct Subject<'a> {
    pub object: &'a Deployed,
    pub side: &'a GitOpsSide,
    pub role: Role,
    ingredients: Ingredients,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Database,
    Release,
    BlindSpot,
}

/// At least one side has it.
pub(super) struct Counterparts<'a> {
    pub old: Option<Subject<'a>>,
    pub new: Option<Subject<'a>>,
    pub change: Option<Alteration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Alteration {
    Added,
    Removed,
    Edited(Ingredient),
}

/// It names what has changed and never shows it, since values may be secret.
impl fmt::Display for Alteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added => write!(f, "is new"),
            Self::Removed => write!(f, "was removed"),
            Self::Edited(Ingredient::Spec) => write!(f, "has changed"),
            Self::Edited(Ingredient::Object { kind, name }) => write!(f, "its {kind} {name} has changed"),
            Self::Edited(Ingredient::File(file) | Ingredient::PossibleFile(file)) => {
                write!(f, "its file {file} has changed")
            }
            Self::Edited(Ingredient::Unseen) => write!(f, "what it deploys has changed"),
            Self::Edited(Ingredient::Influence) => write!(f, "a patch, variable or kustomization of it has changed"),
        }
    }
}

impl<'a> Subject<'a> {
    fn all_of(side: &'a GitOpsSide) -> impl Iterator<Item = Self> {
        let of_object = move |object: &'a Deployed| {
            let document = &object.document;
            let role =
                is_a_database(document).then_some(Role::Database).or(is_release(document).then_some(Role::Release))?;
            Some(Self { object, side, role, ingredients: Ingredients::of(object, side) })
        };
        let of_doubt =
            move |object| Self { object, side, role: Role::BlindSpot, ingredients: Ingredients::of_doubt(object) };
        side.objects.iter().filter_map(of_object).chain(side.blind_spots.iter().map(of_doubt))
    }

    pub fn may_make_a_cluster(&self) -> bool {
        self.role != Role::Release || self.ingredients.may_make_a_cluster()
    }

    /// What tells it from its namesakes in other environments.
    fn place(&self) -> Vec<String> {
        let tree = &self.side.tree;
        match &self.object.route[..] {
            [] => tree.file_of(&self.object.document).map(|file| tree.relative(&file)).into_iter().collect(),
            route => route.iter().map(|hop| hop.folder.clone().unwrap_or_default()).collect(),
        }
    }
}

impl<'a> Counterparts<'a> {
    fn new(old: Option<Subject<'a>>, new: Option<Subject<'a>>) -> Self {
        let change = match (&old, &new) {
            (Some(old), Some(new)) => old.ingredients.difference(&new.ingredients).map(Alteration::Edited),
            // The deployer itself may well be on both sides.
            (Some(own), None) | (None, Some(own)) if own.role == Role::BlindSpot => {
                Some(Alteration::Edited(Ingredient::Unseen))
            }
            (None, _) => Some(Alteration::Added),
            (_, None) => Some(Alteration::Removed),
        };
        Self { old, new, change }
    }

    pub fn sides(&self) -> impl Iterator<Item = &Subject<'a>> {
        self.new.iter().chain(&self.old)
    }
}

/// Those that may make a cluster, in the order of the desired side.
pub(super) fn pairs<'a>(current: &'a GitOpsSide, desired: &'a GitOpsSide) -> Vec<Counterparts<'a>> {
    let key = |subject: &Subject<'a>| (subject.role, subject.object.document.kind(), subject.object.document.name());
    let mut old = BTreeMap::<_, Vec<_>>::new();
    Subject::all_of(current).for_each(|subject| old.entry(key(&subject)).or_default().push(subject));
    let mut paired: Vec<_> = Subject::all_of(desired).map(|new| (None, new)).collect();
    // The place comes first, or two environments that swap their values would seem unchanged.
    let likenesses: [fn(&Subject, &Subject) -> bool; 3] = [
        |old, new| old.place() == new.place(),
        |old, new| old.ingredients.difference(&new.ingredients).is_none(),
        |_, _| true,
    ];
    for is_alike in likenesses {
        for (own, new) in paired.iter_mut().filter(|(own, _)| own.is_none()) {
            let Some(namesakes) = old.get_mut(&key(new)) else { continue };
            let found =
                namesakes.iter().position(|old| old.object.document.may_be(&new.object.document) && is_alike(old, new));
            *own = found.map(|index| namesakes.remove(index));
        }
    }
    let removed = old.into_values().flatten().map(|old| Counterparts::new(Some(old), None));
    let all = paired.into_iter().map(|(old, new)| Counterparts::new(old, Some(new))).chain(removed);
    all.filter(|pair| pair.sides().any(Subject::may_make_a_cluster)).collect()
}
