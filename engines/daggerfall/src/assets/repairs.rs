//! Faults in the game's own blocks that cut rooms off or misplace an exit, mended as Daggerfall Unity mends them.

use crate::format::rdb::{Block, Model, Object, Reference, Resource};

#[derive(Clone, Copy)]
enum Repair {
    /// To this x and z.
    Move(i32, i32),
    X(i32),
    Y(i32),
    Reference(u16),
    Heading(i32),
    Drop,
}

/// A mesh with its tag, place and heading.
type Piece = (&'static str, &'static str, [i32; 3], i32);

struct Fault {
    block: &'static str,
    /// In the game's BLOCKS.BSA, so that another block of the same name is left alone.
    record: usize,
    /// By cell, and by place in the cell's list.
    repairs: &'static [(usize, usize, Repair)],
    lacks: Option<Piece>,
}

#[rustfmt::skip]
const FAULTS: &[Fault] = {
    use Repair::*;
    &[
        Fault { block: "N0000022.RDB", record: 945, repairs: &[(2, 0, Drop)], lacks: None },
        Fault { block: "N0000023.RDB", record: 946, repairs: &[(2, 0, Drop)], lacks: None },
        Fault { block: "N0000035.RDB", record: 958, repairs: &[(0, 36, Y(-300))], lacks: None },
        Fault { block: "N0000052.RDB", record: 975, repairs: &[(0, 24, X(543))], lacks: None },
        Fault {
            block: "N0000071.RDB", record: 994,
            repairs: &[(4, 18, Reference(10)), (4, 18, X(640)), (5, 8, Reference(11))],
            lacks: None,
        },
        Fault {
            block: "W0000009.RDB", record: 1025,
            repairs: &[
                (5, 39, Move(1152, 1664)), (5, 39, Reference(35)), (5, 39, Heading(-512)),
                (8, 0, Move(1152, 1790)), (4, 5, Move(1152, 1664)),
            ],
            lacks: Some(("72100", "DOR", [1152, -1280, 1792], -512)),
        },
        Fault {
            block: "W0000018.RDB", record: 1034,
            repairs: &[
                (4, 38, Reference(10)), (4, 38, Heading(-512)), (5, 40, Reference(10)), (5, 40, Heading(-2560)),
                (2, 0, Reference(23)),
            ],
            lacks: Some(("67000", "C00", [1152, -1792, 1920], -512)),
        },
        Fault {
            block: "W0000020.RDB", record: 1036,
            repairs: &[(4, 15, Reference(5)), (5, 34, Reference(7)), (5, 34, Heading(-512))],
            lacks: Some(("67025", "C0D", [1152, -384, 1408], 512)),
        },
    ]
};

/// What is dropped and added stands apart, so that the ids of the block's own objects stay as saves have them.
#[derive(Debug, Default)]
pub struct Repaired {
    pub block: Block,
    /// By offset.
    pub dropped: Option<i32>,
    pub added: Option<(Reference, Model, [i32; 3])>,
}

/// `record` is the block's place in BLOCKS.BSA, if it came from there.
pub(super) fn repaired(block: Block, name: &str, record: Option<usize>) -> Repaired {
    let mut mended = Repaired { block, ..Repaired::default() };
    let Some(fault) = FAULTS.iter().find(|fault| fault.block == name && Some(fault.record) == record) else {
        return mended;
    };
    for &(cell, index, repair) in fault.repairs {
        let object = mended.block.cells.get_mut(cell).and_then(|cell| cell.get_mut(index));
        let Some(Object { offset, position: [x, y, z], resource }) = object else { continue };
        match (repair, resource) {
            (Repair::Move(east, north), _) => (*x, *z) = (east, north),
            (Repair::X(east), _) => *x = east,
            (Repair::Y(down), _) => *y = down,
            (Repair::Drop, _) => mended.dropped = Some(*offset),
            (Repair::Reference(reference), Resource::Model(model)) => model.reference = reference,
            (Repair::Heading(heading), Resource::Model(model)) => model.angles[1] = heading,
            _ => {}
        }
    }
    mended.added = fault.lacks.map(|(mesh, tag, position, heading)| {
        let model = Model { angles: [0, heading, 0], ..Model::default() };
        (Reference { model: mesh.into(), tag: tag.into() }, model, position)
    });
    mended
}
