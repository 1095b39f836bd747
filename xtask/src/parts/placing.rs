//! Where everything goes that follows its users.

use super::module::Module;
use super::plan::{Home, PARTS, Part, fixed_homes};
use super::references::References;

const _: () = assert!(PARTS.len() < u32::BITS as usize);

fn bit(home: Home) -> u32 {
    if let Home::Part(part) = home { 2 << part } else { 1 }
}

/// The base and the parts that need a function or a constant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Users(u32);

impl Users {
    fn only(home: Home) -> Self {
        Self(bit(home))
    }

    /// Those that come after `outer` stay, and it stands for any other.
    fn inside(self, outer: Home) -> Self {
        let inner = (0..PARTS.len()).map(Home::Part).filter(|part| part.outer() == outer);
        let kept = self.0 & inner.map(bit).sum::<u32>();
        Self(if kept == self.0 { kept } else { kept | bit(outer) })
    }

    /// Each user has a copy of its own, unless one that is loaded before it has.
    pub fn has_copy_in(self, home: Home) -> bool {
        let earlier = (bit(Home::Base) | bit(home.outer())) & !bit(home);
        self.0 & (earlier | bit(home)) == bit(home)
    }

    /// The part that its stub fetches, or none if the base has it. Where there are several copies, only Director's
    /// inner parts call the stub.
    pub fn part(self) -> Option<usize> {
        let holders = (0..PARTS.len()).filter(|&part| self.has_copy_in(Home::Part(part)));
        holders.max_by_key(|&part| Home::Part(part) == Home::of(Part::Director))
    }
}

/// Gives each function and constant that has no fixed users those of everything that refers to it. `passed` is given
/// its number and a referrer's users.
fn spread(
    module: &Module,
    references: &References,
    mut fixed: Vec<Option<Users>>,
    passed: impl Fn(usize, Users) -> Users,
) -> Vec<Users> {
    let base = Users::only(Home::Base);
    fixed.resize(references.targets.len(), None);
    references.roots.iter().for_each(|&root| _ = fixed[root].get_or_insert(passed(root, base)));
    let mut users = Vec::from_iter(fixed.iter().map(|it| it.unwrap_or_default()));
    let mut waiting = Vec::from_iter((0..fixed.len()).filter(|&it| fixed[it].is_some()));
    while let Some(user) = waiting.pop() {
        let callees = module.functions.get(user).into_iter().flat_map(|it| &it.calls).map(|call| call.callee);
        for used in callees.chain(references.targets[user].iter().copied()).filter(|&it| fixed[it].is_none())
        {
            let both = Users(users[used].0 | passed(used, users[user]).0);
            if std::mem::replace(&mut users[used], both) != both {
                waiting.push(used);
            }
        }
    }
    let or_base = |(number, users)| if users == Users::default() { passed(number, base) } else { users };
    users.into_iter().enumerate().map(or_base).collect()
}

/// Of the functions, and then of the constants. No stub guards a constant, so those follow their users strictly.
pub fn users(module: &Module, references: &References) -> Vec<Users> {
    let (homes, director) = (fixed_homes(module), Home::of(Part::Director));
    // What only its inner parts use of Director goes with them.
    let fixed = homes.iter().map(|home| home.filter(|&home| home != director).map(Users::only)).collect();
    let mut users = spread(module, references, fixed, |number, users| {
        if homes.get(number) == Some(&Some(director)) { users.inside(director) } else { users }
    });
    users.truncate(module.functions.len());
    spread(module, references, users.into_iter().map(Some).collect(), |_, users| users)
}
