//! Parts, their index, the merge rules and the merge selector.
