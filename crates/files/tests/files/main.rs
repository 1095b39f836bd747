mod discs;
mod folders;
mod hfs;
mod mac;
mod zips;

fn paths(tree: &greenroom_files::Tree) -> Vec<&str> {
    tree.paths().collect()
}
