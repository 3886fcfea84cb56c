fn passes(row: u32, i: u32) -> bool { return predicate(stored_unpack(elements[row]), i); }
