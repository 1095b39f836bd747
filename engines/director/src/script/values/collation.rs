//! How Director 4 orders and equates characters, as measured on the original for each platform.

use std::cmp::Ordering;
use std::sync::LazyLock;

use crate::format::Platform;

/// Characters in ascending order; those in one word are equal. Control characters come first and
/// all that are not named follow, each by its code.
const MAC_ORDER: &str = "! \"«»“” # $ % & '‘’ ( ) * + , - . / 0 1 2 3 4 5 6 7 8 9 : ; < = > ? @ \
    AÁÀÂÄÃÅaáàâäãå Ææ Bb CÇcç Dd EÉÈÊËeéèêë Ff ﬁ ﬂ Gg Hh IÍÌÎÏiıíìîï Jj Kk Ll Mm NÑnñ OÓÒÔÖÕØoóòôöõø Œœ \
    Pp Qq Rr Ss ß Tt UÚÙÛÜuúùûü Vv Ww Xx YyÿŸ Zz";
const WINDOWS_ORDER: &str = "! \"«» # $ % & '‘’ ( ) * + , - . / 0 1 2 3 4 5 6 7 8 9 : ; < = > ? @ \
    AÁÀÂÄÃÅÆaáàâäãåæ Bb CÇcç DÐdð EÉÈÊËeéèêë Ff Gg Hh IÍÌÎÏiíìîï Jj Kk Ll Mm NÑnñ OÓÒÔÖÕØŒoóòôöõøœ \
    Pp Qq Rr SŠsšß Tt UÚÙÛÜuúùûü Vv Ww Xx YÝŸyýÿ Zz";
const WINDOWS_LAST: &str = "× Þþ ÷";

pub struct Collation {
    /// The same for characters that are equal.
    letter: [u8; 256],
    /// Decides between strings that are equal.
    rank: [u8; 256],
}

impl Collation {
    pub fn of(platform: Platform) -> &'static Self {
        static MAC: LazyLock<Collation> = LazyLock::new(|| {
            let mut collation = Collation::new(Platform::Mac, MAC_ORDER, "");
            // The dotless i does not even rank apart.
            collation.rank[0xf5] = collation.rank[usize::from(b'i')];
            collation
        });
        static WINDOWS: LazyLock<Collation> =
            LazyLock::new(|| Collation::new(Platform::Windows, WINDOWS_ORDER, WINDOWS_LAST));
        match platform {
            Platform::Mac => &MAC,
            Platform::Windows => &WINDOWS,
        }
    }

    fn new(platform: Platform, first: &str, last: &str) -> Self {
        let groups =
            |order: &str| order.split_whitespace().map(|word| platform.encode(word)).collect::<Vec<_>>();
        let mut order: Vec<Vec<u8>> = (0..b' ').map(|control| vec![control]).collect();
        order.push(platform.encode(" \u{a0}"));
        order.extend(groups(first));
        let last = groups(last);
        let named = [order.concat(), last.concat()].concat();
        order.extend((0..=255).filter(|byte| !named.contains(byte)).map(|byte| vec![byte]));
        order.extend(last);

        let mut collation = Self { letter: [0; 256], rank: [0; 256] };
        let characters =
            order.iter().enumerate().flat_map(|(letter, group)| group.iter().map(move |&b| (letter, b)));
        for (rank, (letter, byte)) in characters.enumerate() {
            collation.letter[usize::from(byte)] = letter as u8;
            collation.rank[usize::from(byte)] = rank as u8;
        }
        collation
    }

    fn by<'a>(table: &'a [u8; 256], text: &'a [u8]) -> impl Iterator<Item = u8> + 'a {
        text.iter().map(|&byte| table[usize::from(byte)])
    }

    pub fn equal(&self, left: &[u8], right: &[u8]) -> bool {
        left.len() == right.len() && Self::by(&self.letter, left).eq(Self::by(&self.letter, right))
    }

    /// Equal strings can still be ordered: `"a" > "A"` and `"a" = "A"` are both true.
    pub fn order(&self, left: &[u8], right: &[u8]) -> Ordering {
        let compare = |table| Self::by(table, left).cmp(Self::by(table, right));
        compare(&self.letter).then_with(|| compare(&self.rank))
    }

    pub fn find(&self, text: &[u8], part: &[u8]) -> Option<usize> {
        if part.is_empty() {
            Some(0)
        } else {
            text.windows(part.len()).position(|here| self.equal(here, part))
        }
    }
}
