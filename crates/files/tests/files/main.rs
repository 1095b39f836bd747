mod archives;
mod discs;
mod folders;
mod hfs;
mod mac;

fn paths(tree: &greenroom_files::Tree) -> Vec<&str> {
    tree.paths().collect()
}
